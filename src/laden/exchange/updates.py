"""Importing someone again: a person takes or keeps each way in which the file differs from the party."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any, NamedTuple

from msgspec.structs import replace

from laden.edits.change import apply
from laden.edits.traits import Set
from laden.engine.report import Report
from laden.exchange.sheets import Sheet
from laden.model.errors import KEEP, TAKE_OR_KEEP, listed
from laden.model.party import Carrier, Holder, Thing
from laden.reader.doubts import Doubts
from laden.rules import owners
from laden.rules.entries import as_written
from laden.rules.names import fold
from laden.rules.ruleset import Rules
from laden.views.differences import trait_changes
from laden.views.wording import thing_facts, uses_text


class _Stock(NamedTuple):
    """What someone has of one name: with all that could differ, and as a count alone."""

    in_full: str = ""
    in_short: str = ""


def updated(sheet: Sheet, holder: Holder, report: Report, doubts: Doubts | None) -> Sheet:
    """The sheet, with what is to be kept as the party has it. With no `doubts`, every difference is taken.

    A question's key says what the party has, so one that was answered is asked again if that changes.
    """

    is_empty_place = not (isinstance(holder, Carrier) or holder.gear)

    def is_kept(about: str, text: str) -> bool:
        if doubts is None or is_empty_place:
            return False
        return doubts.choose(f"{holder.name}: {about}", f"{holder.name}: {text}?", *TAKE_OR_KEEP) == KEEP

    rules, traits, things = report.rules, dict(sheet.traits), sheet.things
    for key, value in sheet.traits.items() if isinstance(holder, Carrier) else ():
        after = apply(report, rules, Set(holder.name, {key: value}), force=True).party.carrier(holder.name)
        for change in trait_changes(report[holder.name].carrier, after):
            if is_kept(change, change):
                traits.pop(key, None)
    ours = [replace(as_written(rules, each), worn=each.worn) for each in owners.all_of(holder)]
    usual, others = owners.usual_owner(rules, holder), list[Thing]()
    if sheet.character:  # their file knows nothing of pins, loans, or what they have put down
        others = [
            replace(each, worn=0) for each in _outermost(ours, lambda each: each.owner not in ("", usual))
        ]
        ours = _without(ours, lambda each: each.qty * (each.owner not in ("", usual)), spill=False)
        things = _pinned(_without_what_is_elsewhere(things, ours, holder, report), ours, rules)
    had, has = (_by_name(rules, each, with_notes=not sheet.character) for each in (ours, things))
    kept = set[str]()
    for name in had | has:
        old, new = had.get(name, _Stock()), has.get(name, _Stock())
        if old.in_full != new.in_full and is_kept(old.in_full or f"no {name}", _difference(old, new)):
            kept.add(name)
    things = _without(things, lambda each: each.qty * (_key(rules, each) in kept))
    returned = _without(ours, lambda each: each.qty * (_key(rules, each) not in kept))
    return replace(sheet, traits=traits, things=[*things, *returned, *others])


def _difference(old: _Stock, new: _Stock) -> str:
    if not new.in_full:
        return f"lose {old.in_short}"
    if not old.in_full:
        return f"gain {new.in_short}"
    if old.in_short != new.in_short:
        return f"{old.in_short} → {new.in_short}"
    return f"{old.in_full} → {new.in_full}"


def _key(rules: Rules, thing: Thing) -> str:
    return fold(rules.find(thing.item) or thing.item)


def _all(things: Iterable[Any]) -> Iterator[Thing]:
    for thing in things:
        yield from (thing, *_all(thing.holds))


def _outermost(things: Iterable[Any], is_meant: Callable[[Thing], bool]) -> Iterator[Thing]:
    for thing in things:
        yield from [thing] if is_meant(thing) else _outermost(thing.holds, is_meant)


def _without(things: Iterable[Any], fewer: Callable[[Thing], int], spill: bool = True) -> list[Thing]:
    """With so many `fewer` of each. What was in one that is gone is loose, if it is to `spill`."""
    left = list[Thing]()
    for thing in things:
        qty, holds = thing.qty - fewer(thing), _without(thing.holds, fewer, spill)
        worn = thing.worn if isinstance(thing.worn, bool | None) else min(thing.worn, qty)
        left += [replace(thing, qty=qty, worn=worn, holds=tuple(holds))] if qty else holds * spill
    return left


def _without_what_is_elsewhere(
    things: list[Thing], ours: list[Thing], holder: Holder, report: Report
) -> list[Thing]:
    """What the file has and they lack is not new, as far as they own it somewhere else."""
    rules, elsewhere, surplus = report.rules, Counter[str](), Counter[str]()
    for other in (each for each in report.party.holders if each.name != holder.name):
        for entry, owner in owners.with_owners(rules, other):
            elsewhere[fold(entry.item)] += entry.qty * (owner == holder.name)
    for sign, some in ((1, things), (-1, ours)):
        for thing in _all(some):
            surplus[_key(rules, thing)] += sign * thing.qty
    due = elsewhere & surplus

    def fewer(thing: Thing) -> int:
        due[_key(rules, thing)] -= (count := min(thing.qty, due[_key(rules, thing)]))
        return count

    return _without(things, fewer)


def _pinned(things: Sequence[Any], ours: list[Thing], rules: Rules) -> list[Thing]:
    names = {_key(rules, each) for each in _all(ours) if each.pinned}

    def pin(things: Sequence[Any]) -> list[Thing]:
        return [
            replace(each, pinned=_key(rules, each) in names, holds=tuple(pin(each.holds))) for each in things
        ]

    return pin(things)


def _by_name(rules: Rules, things: list[Thing], with_notes: bool) -> dict[str, _Stock]:
    stacks, labels = defaultdict[str, Counter[str]](Counter), dict[str, str]()
    for thing in _all(things):
        one = replace(thing, item=rules.find(thing.item) or thing.item, qty=1, note=thing.note * with_notes)
        facts = (
            thing_facts(rules, one),
            "" if one.uses is None else uses_text(rules, one),
            one.owner * with_notes,
        )
        stacks[fold(one.item)][", ".join(filter(None, facts))] += thing.qty
        labels[fold(one.item)] = one.item
    stocks = {}
    for name, counts in stacks.items():
        texts = (
            rules.label(labels[name], qty) + (f" ({about})" if about else "")
            for about, qty in sorted(counts.items())
        )
        stocks[name] = _Stock(listed(texts, most=len(counts)), rules.label(labels[name], counts.total()))
    return stocks
