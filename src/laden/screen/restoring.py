"""Putting the secrets back after a player has changed the party that they know.

The trace says which known stacks each stack came from, and the screen says which true stacks lay behind
those. So it is a look-up: nothing is matched by its name, its looks or its place.
"""

from collections.abc import Iterator
from heapq import heappop, heappush
from typing import Any, NamedTuple

from msgspec.structs import replace

from laden.edits import looks
from laden.edits.change import Change
from laden.edits.gear import UNIDENTIFIED
from laden.edits.trace import Origin, Origins
from laden.model.errors import NotAllowed
from laden.model.party import UNKNOWN, Carrier, Entry, Holder, Look, Party, Path, Place, Shared
from laden.rules.owners import all_of, entries_of
from laden.screen.known import Mask, Screen, has_secret, with_gear, without_unknown_effects

_OPEN_FACTS = "pinned", "note", "owner", "was_in", "left_by", "left_after", "unloaded"
"""What is true of a thing whatever it is seen as."""
_LOOK = Look.__struct_fields__
_NO_SECRETS = "Only the game master can keep secrets."
_ARRIVED = float("inf")


class _Part(NamedTuple):
    """A true stack, with the index that it had in the container that it is still in, or else `_ARRIVED`."""

    place: float
    entry: Entry


def restored(screen: Screen, change: Change) -> Party:
    """The true party, but for its hidden places, after a change to the known one.

    A holder whom the change did not touch is the same object. Raises NotAllowed if the change makes a secret
    or alters one. Only the new things of an import may come disguised.
    """
    party = change.party
    if any(place.hidden for place in party.places):
        raise NotAllowed(_NO_SECRETS)
    restorer = _Restorer(screen, change)
    holders = [restorer.true(each) for each in (*party.members, *party.shared)]
    return replace(
        party,
        carriers=tuple(each for each in holders if isinstance(each, Carrier)),
        places=tuple(each for each in holders if isinstance(each, Place)),
        shared=tuple(each for each in holders if isinstance(each, Shared)),
    )


class _Restorer:
    def __init__(self, screen: Screen, change: Change) -> None:
        self.screen, self.change, self.rules = screen, change, change.after.rules
        self.first_names = {new: old for old, new in change.renamed.items()}
        self.seen = {each.name: each for each in screen.known.party.holders}

    def true(self, holder: Holder) -> Holder:
        """One holder of the changed party, with each stack as it truly is."""
        if isinstance(holder, Shared) and not holder.entry:
            return holder
        name = self.first_names.get(holder.name, holder.name)
        was_seen, was = self.seen.get(name), self.screen.true_holder(name)
        if was and holder is was_seen and not self.change.trace.has_opened(holder):
            return was
        origins = self.change.trace.origins(holder)
        sources = {name, *(each.holder for some in origins.values() for each in some)}
        had_secrets = not all(map(self.screen.is_open, sources & self.seen.keys()))
        if not (had_secrets or any(map(_is_marked, entries_of([holder])))):
            return was if was == holder else holder
        true = with_gear(holder, self._gear(all_of(holder), (), origins, (name, ())))
        if isinstance(true, Carrier) and isinstance(was_seen, Carrier) and isinstance(was, Carrier):
            is_unchanged = true.modifiers == was_seen.modifiers
            true = replace(true, modifiers=was.modifiers) if is_unchanged else without_unknown_effects(true)
        return was if was and was == true else true

    def _gear(
        self, gear: tuple[Entry, ...], inside: Path, origins: dict[Path, Origins], home: tuple[str, Path]
    ) -> tuple[Entry, ...]:
        """The true stacks of one container, which was at `home`. Those that stayed keep their order.

        A mask's first stack stands where the mask does, so that the players see the order that they left.
        """
        stacks: list[Entry] = []
        waiting: list[tuple[float, int, Entry]] = []
        for index, seen in enumerate(gear):
            path = (*inside, index)
            source = origins[path][0] if origins[path] else None
            if seen.holds and source:
                seen = replace(
                    seen, holds=self._gear(seen.holds, path, origins, (source.holder, source.path))
                )
            first, *others = self._parts(seen, origins[path], home)
            while waiting and waiting[0][0] < first.place:
                stacks.append(heappop(waiting)[-1])
            stacks.append(first.entry)
            for part in others:
                heappush(waiting, (part.place, len(stacks) + len(waiting), part.entry))
        return *stacks, *(entry for *_, entry in sorted(waiting))

    def _parts(self, seen: Entry, origins: Origins, home: tuple[str, Path]) -> list[_Part]:
        """The true stacks that one seen stack is. Its first things are the worn ones."""
        if mask := self._untouched(seen, origins, home):
            return [_Part(index, each.renamed(self.change.renamed)) for index, each in mask.behind.items()]
        parts: dict[object, _Part] = {}
        worn, was_worn = seen.worn, seen.was_worn
        for place, entry, qty in self._things(seen, origins, home):
            entry = replace(entry, qty=qty, worn=min(worn, qty), was_worn=min(was_worn, qty))
            worn -= entry.worn
            was_worn -= entry.was_worn
            key = len(parts) if entry.holds else entry.identity
            like = parts.get(key)
            parts[key] = (
                _Part(min(like.place, place), like.entry.joined(entry)) if like else _Part(place, entry)
            )
        return sorted(parts.values(), key=lambda each: each.place) or [_Part(_ARRIVED, self._new(seen))]

    def _untouched(self, seen: Entry, origins: Origins, home: tuple[str, Path]) -> Mask | None:
        """The mask of a stack that holds nothing, if it is all as it was and where it was."""
        if seen.holds or len(origins) != 1 or (origins[0].holder, origins[0].path[:-1]) != home:
            return None
        mask = self.screen.mask(origins[0].holder, origins[0].path) if origins[0].holder else None
        return mask if mask and mask.seen == seen else None

    def _things(
        self, seen: Entry, origins: Origins, home: tuple[str, Path]
    ) -> Iterator[tuple[float, Entry, int]]:
        """So many of one true stack after another, each with its place, in the order of the seen things."""
        for origin in origins:
            if not origin.holder:
                yield _ARRIVED, self._new(seen), origin.qty
                continue
            mask = self.screen.mask(origin.holder, origin.path)
            has_stayed = (origin.holder, origin.path[:-1]) == home
            for index, qty in _behind(mask, origin):
                yield (
                    index if has_stayed else _ARRIVED,
                    self._changed(mask.behind[index], mask.seen, seen),
                    qty,
                )

    def _new(self, entry: Entry) -> Entry:
        if has_secret(entry) and not self.change.is_import:
            raise NotAllowed(_NO_SECRETS)
        return replace(entry, seen_as="") if entry.seen_as == UNKNOWN else entry

    def _changed(self, true: Entry, was: Entry, now: Entry) -> Entry:
        """A true stack, changed as its mask was."""
        if (now.secret, now.seen_as, now.seen_with) != ("", was.seen_as, None):
            raise NotAllowed(_NO_SECRETS)
        sealed_in = true.holds if looks.is_sealed(true) else ()
        holds = *(each.renamed(self.change.renamed) for each in sealed_in), *now.holds
        true = replace(true, holds=holds, **_differing(was, now, _OPEN_FACTS))
        described = _differing(was, now, ("item", "weight", *_LOOK))
        if described and true.seen_as:
            return self._described(true, was, now, described)
        return replace(true, **described)

    def _described(self, true: Entry, was: Entry, now: Entry, facts: dict[str, Any]) -> Entry:
        """What a player says of a disguised thing is said of its look, but for its weight and true uses."""
        rules = self.rules
        if "uses" in facts and looks.shows_true_uses(rules, true, was):
            del facts["uses"]
            uses = rules.uses(now)
            true = replace(true, uses=None if uses == rules.facts(true).uses else uses)
        if facts and was.seen_as == UNKNOWN:
            raise NotAllowed(UNIDENTIFIED)
        if heavier := rules.facts(now).weight - rules.facts(was).weight:
            true = replace(true, weight=max(0, rules.facts(true).weight + heavier))
        look = replace(true.seen_with or Look(), **{key: facts[key] for key in facts if key in _LOOK})
        seen_as = facts.get("item", true.seen_as)
        is_as_listed = look == Look() and (was.seen_as == UNKNOWN or now.item in rules.items)
        return replace(true, seen_as=seen_as, seen_with=None if is_as_listed else look)


def _is_marked(entry: Entry) -> bool:
    return bool(entry.seen_as) or has_secret(entry)


def _differing(was: Entry, now: Entry, keys: tuple[str, ...]) -> dict[str, Any]:
    return {key: getattr(now, key) for key in keys if getattr(now, key) != getattr(was, key)}


def _behind(mask: Mask, origin: Origin) -> Iterator[tuple[int, int]]:
    """The index of each true stack that has some of these things of a mask, and how many it has."""
    if len(mask.behind) == 1:
        yield from ((index, origin.qty) for index in mask.behind)
        return
    worn = [(index, max(each.worn, each.was_worn)) for index, each in mask.behind.items()]
    spare = [(index, mask.behind[index].qty - count) for index, count in worn]
    start, end = 0, origin.first + origin.qty
    for index, count in (*worn, *spare):
        if (shared := min(start + count, end) - max(start, origin.first)) > 0:
            yield index, shared
        start += count
