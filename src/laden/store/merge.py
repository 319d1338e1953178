"""Making the difference between two parties again, to a third."""

from collections import Counter, defaultdict
from collections.abc import Mapping
from functools import reduce
from typing import Any, TypeVar

from msgspec.structs import asdict, replace

from laden.model.party import Entry, Party

_T = TypeVar("_T")
_Gear = tuple[Entry, ...]


class Conflict(Exception):
    """The difference cannot be made. `thing` names the stack that is missing, if that is why."""

    def __init__(self, thing: str = "") -> None:
        self.thing = thing


def merged(before: Party, after: Party, onto: Party) -> Party:
    """`onto`, changed as `before` was to make `after`. Raises Conflict."""
    if not (before.rules, before.unit) == (after.rules, after.unit) == (onto.rules, onto.unit):
        return _whole(before, after, onto)
    sides: dict[str, Any] = {}
    for side in ("carriers", "places", "shared"):
        was, now, ours = (
            {each.name: each for each in getattr(party, side)} for party in (before, after, onto)
        )
        names = list(ours | was)
        for index, name in enumerate(now):  # someone who comes back has their old place
            names[index:index] = [] if name in ours or name in was else [name]
        holders = (_holder(was.get(name), now.get(name), ours.get(name)) for name in names)
        sides[side] = tuple(filter(None, holders))
    return replace(onto, **sides)


def _whole(was: _T, now: _T, ours: _T) -> _T:
    """For a value that is taken whole: the changed one, unless ours has changed too. Raises Conflict."""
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
    if key == "entry" and was and now and ours and was.identity == now.identity == ours.identity:
        return _entry(was, now, ours)
    if isinstance(ours, Mapping):
        values = {
            name: _whole(was.get(name), now.get(name), ours.get(name)) for name in {**ours, **now, **was}
        }
        return {name: value for name, value in values.items() if value is not None}
    return _whole(was, now, ours)


def _gear(was: _Gear, now: _Gear, ours: _Gear) -> _Gear:
    """Stacks are matched by what they are, and keep their order."""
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
    """Containers of one sort are told apart by what they hold.

    Where that leaves one of each, it is that one.
    """
    if was in (now, ours):
        return list(_whole(was, now, ours))
    same = Counter(was) & Counter(now)
    was, now = (list((Counter(each) - same).elements()) for each in (was, now))
    found = Counter(was) <= Counter(ours)
    kept = Counter(ours) - Counter(was) if found else Counter(ours) & same
    rest = list((Counter(ours) - kept).elements())
    if found and any(each.holds for each in (*was, *now, *ours)):
        return [*kept.elements(), *now]
    if found:  # plain stacks, which join
        kept, rest = Counter(), ours
    none = replace((now + was + ours)[0], qty=0, worn=0, was_worn=0, holds=())
    entry = _entry(*(_heap(each, none) for each in (was, now, rest)))
    return [*kept.elements(), *([entry] if entry.qty else [])]


def _heap(twins: list[Entry], none: Entry) -> Entry:
    if len(twins) > 1 and any(each.holds for each in twins):
        raise Conflict(none.item)
    return reduce(Entry.joined, twins or [none])


def _entry(was: Entry, now: Entry, ours: Entry) -> Entry:
    def count(key: str) -> int:
        return int(getattr(ours, key) + getattr(now, key) - getattr(was, key))

    qty, holds = count("qty"), _gear(was.holds, now.holds, ours.holds)
    if qty < 0 or (holds and qty != 1):
        raise Conflict(ours.item)
    worn, was_worn = (max(0, min(count(key), qty)) for key in ("worn", "was_worn"))
    return replace(ours, qty=qty, worn=worn, was_worn=was_worn, holds=holds)
