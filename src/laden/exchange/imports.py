"""Turning files into one change. Nothing that the party has is lost unasked."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction
from typing import Any

from msgspec.structs import asdict, replace

from laden.edits.change import Change, apply
from laden.edits.draft import Draft
from laden.edits.edit import Edit
from laden.edits.gear import Add, Restock, bring
from laden.edits.members import AddPlace, Join
from laden.edits.traits import Modify, Set
from laden.engine.report import Report
from laden.exchange.sheets import Sheet
from laden.exchange.sources import Source
from laden.model.amounts import Amount, shown
from laden.model.errors import BadInput, Refused, hint, listed, quoted
from laden.model.party import Carrier, Entry, Holder, Modifier, Party, Place, Shared, Thing, named, walk
from laden.reader.doubts import Doubts
from laden.reader.likeness import Names
from laden.reader.reading import Reading
from laden.rules import owners
from laden.rules.entries import needs_weight
from laden.rules.names import fold

_FROM_SHEET = " (imported)"


def import_sources(
    report: Report,
    sources: Sequence[Source],
    to: str | None,
    weight: Amount | None,
    answers: Mapping[str, str],
    replacing: bool = False,
) -> Change:
    """All of the sources as one change. A file says what is so, so no load is refused."""
    party, names, doubts = report.party, Names(report.rules, report.party), Doubts(answers)
    files = [each.sheets(names, party, doubts, weight) for each in sources]
    sheets = [sheet for each in files for sheet in _addressed(each, party, to, doubts, replacing)]
    sheets = [_weighed(sheet, names, answers, weight) for sheet in sheets]
    change = Change((), report, report)
    places = _settle_holders(sheets, party, doubts)
    for sheet in () if replacing or any(each.reading.queries for each in sheets) else sheets:
        _ask_about_losses(sheet, report, doubts)
    own = Reading((), tuple(doubts.assumed), (), tuple(doubts.queries.values()))
    found = (replace(each.reading, things=() if each.role else tuple(each.things)) for each in sheets)
    reading = Reading.of_all([*found, own]).settled()
    # Those who are new join first, since others may hold things of theirs.
    known = {each.name.casefold() for each in party.holders}
    new = {
        each.name.casefold(): each
        for each in sheets
        if each.role == "carrier" and each.name.casefold() not in known
    }
    if first := [*(Join(each.name, each.traits) for each in new.values()), *map(AddPlace, places)]:
        change = apply(report, report.rules, first, force=True)
    after, said = change.after, [*change.said[len(new) :]]
    # Sheet by sheet, since one may bring in the holder that the next one adds to.
    for sheet in sorted((each for each in sheets if each.role), key=lambda sheet: sheet.role == "shared"):
        if edits := list(_edits(sheet, after.party)):
            after = apply(after, report.rules, edits, force=True).after
            said.append(_summary(sheet))
        if sheet.stored:
            after = apply(after, report.rules, list(_cross_check(sheet, after)), force=True).after
    draft = Draft(after)
    holders = {each.name.casefold(): each for each in after.party.holders}
    for sheet in (each for each in sheets if each.things and not each.role):
        holder = holders[sheet.name.casefold()]
        stacks = bring(draft, holder, root := draft.open(holder), _heaped(sheet.things))
        said.append(f"{draft.subject(holder)} gains {draft.labels(stacks, root.owner, with_contents=False)}.")
    said += [note for sheet in sheets for note in sheet.notes]
    return Change(tuple(said), report, draft.checked(), reading=reading, is_import=True)


def _addressed(
    sheets: list[Sheet], party: Party, to: str | None, doubts: Doubts, replacing: bool
) -> list[Sheet]:
    """`to` takes what has no owner. It renames a character, but as someone else only if that is meant."""
    if not sheets[0].character:
        return [replace(sheet, name=sheet.name or to or party.ground.name) for sheet in sheets]
    own, other = sheets[0].name, _holder(party, to or "")
    if other and other.name.casefold() != own.casefold():
        question = (
            f"This file is {own}. Replace {other.name} with them, gear and all, or let {own} join as well?"
        )
        is_meant = isinstance(other, Carrier) and (
            replacing or doubts.choose(own, question, "replace", "join") == "replace"
        )
        to = to if is_meant else None
    name = (other.name if other else to) if to else own
    return [replace(sheet, name=sheet.name.replace(own, name, 1)) for sheet in sheets]


def _weighed(sheet: Sheet, names: Names, answers: Mapping[str, str], weight: Amount | None) -> Sheet:
    """Whatever is like nothing and has no weight is asked about, however deep it lies."""
    readings = [sheet.reading]

    def weighed(things: Sequence[Any]) -> Iterator[Thing]:
        for thing in things:
            thing = replace(thing, holds=tuple(weighed(thing.holds))) if thing.holds else thing
            if needs_weight(names.rules, thing):
                from laden.reader.text import read_things

                readings.append(read_things([thing], names, answers, weight))
                yield from readings[-1].things or thing.holds
            else:
                yield thing

    if sheet.reading.things:  # the reader has asked already
        return sheet
    return replace(sheet, things=list(weighed(sheet.things)), reading=Reading.of_all(readings))


def _settle_holders(sheets: list[Sheet], party: Party, doubts: Doubts) -> list[str]:
    """Gives each sheet the name of a holder. Returns those that are to be new places."""
    names = [*(each.name for each in party.holders), *(each.name for each in sheets if each.role)]
    known, strangers = {name.casefold() for name in names}, dict[str, list[Sheet]]()
    for sheet in (each for each in sheets if each.things and each.name.casefold() not in known):
        try:
            sheet.name = (
                party.ground.name if sheet.name.casefold() == "party" else named(sheet.name, names, "holder")
            )
        except BadInput:
            if (bare := sheet.name.partition(" (")[0]).casefold() in known:  # `Kael (for now)`
                sheet.name = bare
            else:
                strangers.setdefault(sheet.name.casefold(), []).append(sheet)
    if not (unknown := [each[0].name for each in strangers.values()]):
        return []
    near = hint(unknown[0], names, list_up_to=0) if len(unknown) == 1 else ""
    question = f"The file gives things to {listed(map(quoted, unknown), most=50)}, who must join first.{near}"
    choice = doubts.choose(
        "unknown holders", f"{question} Or make them places, or put it all on the ground?", "places", "ground"
    )
    for sheet in (sheet for each in strangers.values() for sheet in each if choice == "ground"):
        sheet.name = party.ground.name
    return unknown if choice == "places" else []


def _heaped(things: list[Thing]) -> tuple[Thing, ...]:
    """Rows that are alike but for their count, as one."""
    heaps: dict[object, Thing] = {}
    for n, thing in enumerate(things):
        key = n if thing.holds or thing.worn else replace(thing, qty=1)
        heaps[key] = replace(thing, qty=thing.qty + heaps[key].qty) if key in heaps else thing
    return tuple(heaps.values())


def _holder(party: Party, name: str) -> Holder | None:
    return next((each for each in party.holders if each.name.casefold() == name.casefold()), None)


def _ask_about_losses(sheet: Sheet, report: Report, doubts: Doubts) -> None:
    """A sheet that replaces someone's gear needs a yes if they would lose any."""
    if not (sheet.role and (holder := _holder(report.party, sheet.name))):
        return
    rules, usual = report.rules, owners.usual_owner(report.rules, holder)

    def counted(things: Sequence[Any], whose: str) -> Counter[tuple[object, ...]]:
        """Things differ if their owner or value does; and in an export, which has notes, if those do."""
        counts = Counter[tuple[object, ...]]()
        for thing in things:
            name, owner = rules.find(thing.item) or thing.item, thing.owner or whose
            value = rules.facts(Thing(name, value=thing.value)).value
            labels[key := (fold(name), owner.casefold(), value, thing.note * (not sheet.character))] = name
            counts[key] += thing.qty
            counts.update(counted(thing.holds, owner) if thing.holds else ())
        return counts

    labels: dict[tuple[object, ...], str] = {}
    had = counted(owners.all_of(holder), usual)
    has = counted([*sheet.things, *(_kept_for_others(holder) if sheet.character else ())], usual)
    lost, gained = (
        listed((rules.label(labels[k], n) for k, n in each.items()), most=30)
        for each in (had - has, has - had)
    )
    question = f"{holder.name} would lose {lost}, and gain {gained or 'nothing'}. Go on?"
    if lost and doubts.choose(f"replace {holder.name}", question, "yes", "no") == "no":
        raise Refused("Nothing was imported.")


def _kept_for_others(holder: Holder) -> Iterator[Thing]:
    """What a character carries for someone else is on no sheet of theirs."""

    def as_thing(entry: Entry) -> Thing:
        return replace(Thing(**asdict(entry)), worn=False, holds=tuple(map(as_thing, entry.holds)))

    def within(gear: Sequence[Entry]) -> Iterator[Thing]:
        for entry in gear:
            yield from within(entry.holds) if entry.owner in ("", holder.name) else [as_thing(entry)]

    return within(holder.gear)


def _edits(sheet: Sheet, party: Party) -> Iterator[Edit]:
    holder = _holder(party, sheet.name)
    if sheet.role == "shared":
        if isinstance(holder, Shared):
            yield Restock(holder.name, tuple(each for thing in sheet.things for each in thing.holds))
        elif sheet.things:
            sheet.notes.append(f"The {sheet.name} is on the ground: share it again.")
            yield Add(party.ground.name, tuple(sheet.things))
        return
    if holder and not isinstance(holder, Carrier if sheet.role == "carrier" else Place):
        raise BadInput(
            f"In the file, {sheet.name} is a {sheet.role}; in the party, that name is something else's."
        )
    if sheet.role == "carrier":
        yield Set(holder.name, sheet.traits) if holder else Join(sheet.name, sheet.traits)
    elif not holder:
        if sheet.character and not sheet.things:
            return
        yield AddPlace(sheet.name)
    if sheet.character and isinstance(holder, Carrier):
        yield from (
            Modify(sheet.name, m.name, remove=True) for m in holder.modifiers if m.name.endswith(_FROM_SHEET)
        )
    for number, modifier in enumerate(sheet.modifiers):
        again = (
            f" {number + 1}" if any(each.name == modifier.name for each in sheet.modifiers[:number]) else ""
        )
        yield Modify(sheet.name, modifier.name + again + _FROM_SHEET, modifier)
    if sheet.character and holder:
        yield Restock(sheet.name, (*_still_pinned(sheet.things, holder), *_kept_for_others(holder)))
    else:
        yield Restock(sheet.name, tuple(sheet.things))


def _still_pinned(things: Sequence[Any], holder: Holder) -> tuple[Thing, ...]:
    """Other tools have no pins, so an update keeps ours."""
    pinned = {entry.item for _, entry in walk(holder.gear) if entry.pinned}

    def pin(things: Sequence[Any]) -> tuple[Thing, ...]:
        return tuple(replace(each, pinned=each.item in pinned, holds=pin(each.holds)) for each in things)

    return pin(things) if pinned else tuple(things)


def _cross_check(sheet: Sheet, report: Report) -> Iterator[Edit]:
    """Our load stands, and a difference is told. A limit may rest on rules that we lack, so theirs stands."""
    standing = report[sheet.name]
    for figure, theirs in sheet.stored.items():
        ours = standing.load if figure == "load" else standing.scope.get(figure, theirs)
        if abs(Fraction(ours - theirs)) > Fraction(1, 20):
            what = figure.replace("_", " ")
            used = "the items' is used" if figure == "load" else "the file's is used"
            sheet.notes.append(
                f"{sheet.name}'s {what} comes to {shown(ours)}, but the file says {shown(theirs)}; {used}."
            )
            if figure != "load":
                yield Modify(sheet.name, what + _FROM_SHEET, Modifier(figure, add=theirs - ours))


def _summary(sheet: Sheet) -> str:
    def count(things: Sequence[Any]) -> int:
        return sum(1 + count(thing.holds) for thing in things)

    entries = count(sheet.things)
    return f"Imported {sheet.name}, with {entries:,} {'entry' if entries == 1 else 'entries'}."
