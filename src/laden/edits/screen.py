"""The game master's screen: the party as the players know it, and the way back from what they do to that."""

from collections import defaultdict
from collections.abc import Iterator

from msgspec import Struct
from msgspec.structs import replace

from laden.edits.change import Change
from laden.edits.gear import Mark
from laden.engine.assessment import assess
from laden.engine.report import Report
from laden.model.errors import NotAllowed
from laden.model.party import UNKNOWN, Carrier, Entry, Holder, Party, Path, Place, Shared, walk
from laden.rules.owners import all_of, entries_of, settled
from laden.rules.ruleset import Rules

_Gear = tuple[Entry, ...]
_TRUTH = "item weight value tags capacity scale free modifiers like treasure seen_as".split()
"""What a disguise stands in for."""


def known(report: Report, earlier: Report | None = None) -> Report:
    """The party as the players know it. Every answer to a player is made from this alone.

    It has no hidden place and no secret note. A disguised thing is an unpriced one of its true weight, and
    its effects are its wearer's. `earlier` only saves weighing again.
    """
    party, rules = report.party, report.rules

    def seen(holder: Holder) -> Holder:
        if not any(entry.seen_as or entry.secret for entry in entries_of([holder])):
            return holder
        if isinstance(holder, Carrier):
            worn = (entry for entry in holder.gear if entry.worn and entry.seen_as)
            effects = (each for entry in worn for each in rules.facts(entry).modifiers if not each.off)
            holder = replace(
                holder, modifiers=(*holder.modifiers, *(replace(each, name=UNKNOWN) for each in effects))
            )
        return _with_gear(holder, _seen_gear(rules, all_of(holder)))

    places = (each for each in party.places if not each.hidden)
    holders: list[Holder] = [*party.carriers, *places, *party.shared]
    public = _with_holders(party, list(map(seen, holders)))
    return report if public == party else assess(public, rules, earlier)


def _seen_gear(rules: Rules, gear: _Gear) -> _Gear:
    """Stacks that only a secret kept apart are one."""
    stacks, first = list[Entry](), dict[object, tuple[int, bool]]()
    for entry in gear:
        seen, is_secret = _seen(rules, entry), bool(entry.seen_as or entry.secret)
        index, was_secret = first.setdefault(
            len(stacks) if seen.holds else seen.identity, (len(stacks), is_secret)
        )
        if index < len(stacks) and (is_secret or was_secret):
            stacks[index] = stacks[index].joined(seen)
        else:
            stacks.append(seen)
    return tuple(stacks)


def _seen(rules: Rules, entry: Entry) -> Entry:
    entry = replace(entry, secret="", holds=_seen_gear(rules, entry.holds))
    if not entry.seen_as:
        return entry
    from laden.reader.likeness import Names

    truth, match = rules.facts(entry), Names(rules).match(entry.seen_as)
    like = match.base if match and match.base in rules.items and match.base not in rules.coins else ""
    looks = rules.facts(Entry(entry.seen_as, like=like))
    seen = replace(
        entry,
        item=f"{entry.seen_as} (odd)" if entry.seen_as in rules.coins else entry.seen_as,
        like=like,
        weight=truth.weight,
        value=None,
        tags=(truth.lot,) if truth.lot else (),
        modifiers=tuple(replace(each, off=True) for each in looks.modifiers),
        uses=None if rules.uses(entry) == looks.uses else rules.uses(entry),
        seen_as=UNKNOWN,
        **{
            key: getattr(truth, key) if getattr(truth, key) != getattr(looks, key) else None
            for key in ("capacity", "scale", "free")
        },
    )
    return settled(rules, seen, False)


def _with_gear(holder: Holder, gear: _Gear) -> Holder:
    return replace(holder, entry=gear[0]) if isinstance(holder, Shared) else replace(holder, gear=gear)


def _with_holders(party: Party, holders: list[Holder]) -> Party:
    carriers = tuple(each for each in holders if isinstance(each, Carrier))
    party = replace(
        party, carriers=carriers, places=tuple(each for each in holders if isinstance(each, Place))
    )
    return party.sharing(each for each in holders if isinstance(each, Shared))


def restored(true: Report, change: Change, earlier: Report | None = None) -> Report:
    """The true party after a change that a player made to the known one.

    What they bring back by an undo has its secrets from the `earlier` party. Raises NotAllowed if the change
    has secrets of its own, unless it is an import.
    """
    party, rules = change.party, change.after.rules
    is_prying = any(each.secret or each.seen_as not in ("", UNKNOWN) for each in entries_of(party.holders))
    if any(place.hidden for place in party.places) or (is_prying and not change.is_import):
        raise NotAllowed("Only the game master can keep secrets.")
    if party == change.before.party:
        return true
    if change.before is true and not (earlier and known(earlier) is not earlier):
        return change.after
    if party.unit != true.party.unit:
        raise NotAllowed("Only the game master can change the unit.")
    was = true.party.renamed(change.renamed)
    dealer = _Dealer(change, was, earlier.party if earlier else None)
    holders = [*map(dealer.true, party.members), *map(dealer.true, party.shared)]
    taken, after = {each.name.casefold() for each in holders}, _with_holders(party, holders)
    places = list(after.places)
    for index, place in enumerate(was.places):
        while place.hidden and place.name.casefold() in taken:  # a player has chosen that name too
            place = replace(place, name=f"{place.name} (hidden)")
        places[index:index] = [place] if place.hidden else []
    return assess(replace(after, places=tuple(places)), rules, true)


class _Truth(Struct):
    """So many of a true stack that are yet to be found again, and where players saw them."""

    entry: Entry
    spot: object
    left: int


def _spots(party: Party) -> Iterator[tuple[tuple[str, Path], object, Entry]]:
    """Each entry that is not in a hidden place, with its address and with how its place looks."""
    for holder in party.found:
        for path, entry in walk(all_of(holder)):
            who = "" if isinstance(holder, Shared) else holder.name
            yield (holder.name, path), (who, len(path), entry.note, entry.owner, entry.pinned), entry


def _look(entry: Entry) -> tuple[str, bool]:
    return (entry.seen_as if entry.seen_as not in ("", UNKNOWN) else entry.item), bool(entry.seen_as)


class _Dealer:
    """Matches each stack that the players see after a change to the true stacks that look like it.

    Stacks that have not moved are matched first, then those that have, and last any that were renamed.
    """

    def __init__(self, change: Change, was: Party, earlier: Party | None) -> None:
        self.rules, self.dealt = change.after.rules, defaultdict[tuple[str, Path], list[Entry]](list)
        truths = defaultdict[tuple[str, bool], list[_Truth]](list)
        for _, spot, entry in sorted(_spots(was), key=lambda each: (not each[2].worn, not each[2].secret)):
            truths[_look(entry)].append(_Truth(entry, spot, entry.qty))
        for _, spot, entry in _spots(earlier) if earlier else ():
            truths[_look(entry)] += [_Truth(entry, spot, entry.qty)] if entry.seen_as or entry.secret else []
        after = list(_spots(change.party))
        for address, spot, entry in after:
            self._deal(address, entry, [each for each in truths[_look(entry)] if each.spot == spot])
        for address, _, entry in after:
            self._deal(address, entry, truths[_look(entry)])
        new_names = {each.name for each in change.edits if isinstance(each, Mark)}
        for address, _, entry in (each for each in after if each[2].item in new_names):
            self._deal(
                address, entry, [each for some in truths.values() for each in some if not each.entry.seen_as]
            )

    def _deal(self, address: tuple[str, Path], seen: Entry, truths: list[_Truth]) -> None:
        for truth in truths:
            if count := min(truth.left, seen.qty - sum(each.qty for each in self.dealt[address])):
                self.dealt[address].append(replace(truth.entry, qty=count))
                truth.left -= count

    def true(self, holder: Holder) -> Holder:
        """With each stack as it truly is."""
        if isinstance(holder, Carrier):
            holder = replace(
                holder, modifiers=tuple(each for each in holder.modifiers if each.name != UNKNOWN)
            )
        gear = self._gear(holder.name, all_of(holder), ())
        return holder if gear == all_of(holder) else _with_gear(holder, gear)

    def _gear(self, name: str, gear: _Gear, inside: Path) -> _Gear:
        stacks = list[Entry]()
        for index, seen in enumerate(gear):
            path = (*inside, index)
            seen = replace(seen, holds=self._gear(name, seen.holds, path))
            truths = [each for each in self.dealt[name, path] if each.seen_as or each.secret]
            for truth in truths:
                worn, was_worn = min(seen.worn, truth.qty), min(seen.was_worn, truth.qty)
                stacks.append(
                    self._unmasked(replace(seen, qty=truth.qty, worn=worn, was_worn=was_worn), truth)
                )
                seen = replace(
                    seen, qty=seen.qty - truth.qty, worn=seen.worn - worn, was_worn=seen.was_worn - was_worn
                )
            stacks += (
                [replace(seen, seen_as=seen.seen_as.removeprefix(UNKNOWN))] if seen.qty or not truths else []
            )
        return tuple(stacks)

    def _unmasked(self, seen: Entry, truth: Entry) -> Entry:
        if not truth.seen_as:
            return replace(seen, secret=truth.secret)
        uses, facts = self.rules.uses(seen), {key: getattr(truth, key) for key in _TRUTH}
        return replace(
            seen, secret=truth.secret, uses=truth.uses if uses == self.rules.uses(truth) else uses, **facts
        )
