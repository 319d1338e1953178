"""Making the difference between two parties again, to a third."""

from collections import defaultdict
from collections.abc import Mapping
from typing import Any, TypeVar

from msgspec.structs import asdict, replace

from laden.model.party import Entry, Party

_T = TypeVar("_T")
_Gear = tuple[Entry, ...]


class Conflict(Exception):
    """The change needs something that the third party lacks."""


def merged(before: Party, after: Party, onto: Party) -> Party:
    """`onto`, changed as `before` was to make `after`. Raises Conflict."""
    if before.rules != after.rules or not before.unit == after.unit == onto.unit:
        return _whole(before, after, onto)
    sides: dict[str, Any] = {}
    for side in ("carriers", "places", "shared"):
        was, now, ours = (
            {each.name: each for each in getattr(party, side)} for party in (before, after, onto)
        )
        holders = (_holder(was.get(name), now.get(name), ours.get(name)) for name in ours | now | was)
        sides[side] = tuple(filter(None, holders))
    return replace(onto, **sides)


def _whole(was: _T, now: _T, ours: _T) -> _T:
    if was != now and was != ours:
        raise Conflict
    return ours if was == now else now


def _holder(was: Any, now: Any, ours: Any) -> Any:
    if was == now or None in (was, now, ours):
        return _whole(was, now, ours)
    return replace(
        ours,
        **{
            key: _field(key, getattr(was, key), getattr(now, key), each) for key, each in asdict(ours).items()
        },
    )


def _field(key: str, was: Any, now: Any, ours: Any) -> Any:
    if key == "gear":
        return _gear(was, now, ours)
    if key == "entry" and was and now and ours:
        return _entry(was, now, ours)
    if isinstance(ours, Mapping):
        values = {
            name: _whole(was.get(name), now.get(name), ours.get(name)) for name in {**ours, **now, **was}
        }
        return {name: value for name, value in values.items() if value is not None}
    return _whole(was, now, ours)


def _gear(was: _Gear, now: _Gear, ours: _Gear) -> _Gear:
    """Stacks are matched by what they are. Twins are matched in order, and only if none came or went."""
    if was in (now, ours):
        return _whole(was, now, ours)
    old, new, own = map(_by_identity, (was, now, ours))
    results = {key: _twins(old[key], new[key], own[key]) for key in list(own | new | old)}
    in_place = [results[entry.identity].pop(0) for entry in ours if results[entry.identity]]
    return *in_place, *(entry for rest in results.values() for entry in rest)


def _by_identity(gear: _Gear) -> defaultdict[object, list[Entry]]:
    found = defaultdict[object, list[Entry]](list)
    for entry in gear:
        found[entry.identity].append(entry)
    return found


def _twins(was: list[Entry], now: list[Entry], ours: list[Entry]) -> list[Entry]:
    if was in (now, ours):
        return list(_whole(was, now, ours))
    if max(map(len, (was, now, ours))) == 1:
        none = [replace((was + now)[0], qty=0, worn=0, was_worn=0, holds=())]
        was, now, ours = was or none, now or none, ours or none
    if not len(was) == len(now) == len(ours):
        raise Conflict
    return [entry for entry in map(_entry, was, now, ours) if entry.qty]


def _entry(was: Entry, now: Entry, ours: Entry) -> Entry:
    counts = {
        key: getattr(ours, key) + getattr(now, key) - getattr(was, key) for key in ("qty", "worn", "was_worn")
    }
    holds = _gear(was.holds, now.holds, ours.holds)
    if min(counts.values()) < 0 or counts["worn"] > counts["qty"] or (holds and counts["qty"] != 1):
        raise Conflict
    return replace(ours, holds=holds, **counts)
