"""Turning files into one change. Nothing that the party has is lost unasked."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction
from typing import Any

from msgspec.structs import replace

from laden.edits.change import Change, apply
from laden.edits.draft import Draft
from laden.edits.edit import Edit
from laden.edits.gear import Restock, bring
from laden.edits.members import AddPlace, Join
from laden.edits.traits import Modify, Set
from laden.engine.report import Report
from laden.exchange.holders import addressed, by_name, settle_holders
from laden.exchange.sheets import Sheet, Ties
from laden.exchange.sources import Source
from laden.exchange.updates import updated
from laden.model.amounts import Amount, shown
from laden.model.errors import BadInput, listed
from laden.model.party import Carrier, Holder, Modifier, Place, Shared, Thing
from laden.reader.doubts import Doubts
from laden.reader.likeness import Names
from laden.reader.rows import Proposal, Proposed, Row, tidied
from laden.reader.things import Maker
from laden.reader.weights import spelled_out
from laden.reader.writing import proposal
from laden.rules.entries import read_entry

_FROM_SHEET = " (imported)"


def proposed_rows(
    sources: Sequence[Source | Proposal], names: Names, to: str | None
) -> tuple[list[Row], bool]:
    """The rows of lists, notes and sheets, and whether they are sure. `to` has what has no holder."""
    found = [(list(each.rows), True) if isinstance(each, Proposal) else each.rows(names) for each in sources]
    rows = [replace(row, holder=to) if to and not row.holder else row for rows, _ in found for row in rows]
    return rows, all(is_sure for _, is_sure in found)


def import_sources(
    report: Report,
    whole_files: Sequence[Source],
    sources: Sequence[Source | Proposal],
    to: str | None,
    weight: Amount | None,
    answers: Mapping[str, str],
    replacing: bool = False,
    accepting: bool = False,
) -> Change:
    """Characters, exports and the `sources` of rows, as one change.

    A file says what is so, so no load is refused.
    Unless `accepting`, raises `Proposed` for rows that are not sure. Raises `Unclear`, with all that must be
    asked, until `answers` settles it. If `replacing`, every difference in someone who is here is taken.
    """
    party, names, doubts = report.party, Names(report.rules, report.party), Doubts(answers)
    rows, is_sure = proposed_rows(sources, names, to)
    if not (is_sure or accepting):
        raise Proposed(proposal(rows, names))
    files = [each.sheets(names, doubts) for each in whole_files]
    sheets = [sheet for each in files for sheet in addressed(each, party, to, doubts, replacing)]
    for sheet in sheets:
        sheet.name = sheet.name or party.ground.name
        sheet.things = _weighed(sheet, sheet.things, names, doubts, weight)
    maker, by_holder = Maker(names, doubts, weight), defaultdict[str, list[Row]](list)
    for row in tidied(rows):
        by_holder[row.holder or party.ground.name].append(row)
    sheets += [Sheet(holder, maker.things(each)) for holder, each in by_holder.items()]
    places, holders = settle_holders(sheets, party, doubts), by_name(party)
    whole = _latest(sheets)
    for index, sheet in enumerate(whole):
        if holder := holders.get(sheet.name.casefold()):
            whole[index] = updated(sheet, holder, report, None if replacing else doubts)
    added = [each for each in sheets if each.things and not each.role]
    reading = maker.reading(thing for each in added for thing in each.things)
    comments = tuple(row.words for each in by_holder.values() for row in each if row.words and not row.name)
    reading = replace(reading, skipped=comments + reading.skipped).settled()
    if not (whole or added):
        raise BadInput("There is nothing in this to import.")

    draft = Draft(_replaced(report, whole, places))
    draft.said += [f"Things can now be left at {name}." for name in places]
    draft.said += [
        _summary(each, holders)
        for each in whole
        if each.things or each.name.casefold() in by_name(draft.party)
    ]
    _tie(draft, whole)
    _add(draft, added)
    said = (*draft.said, *(note for sheet in sheets for note in dict.fromkeys(sheet.notes)))
    return Change(said, report, draft.checked(), reading=reading, is_import=True)


def _weighed(
    sheet: Sheet, things: Sequence[Any], names: Names, doubts: Doubts, weight: Amount | None
) -> list[Thing]:
    """Whatever is like nothing and has no weight is asked about, however deep it lies.

    A character's things are treasure only where their file says so.
    """
    found = list[Thing]()
    for thing in things:
        holds = _weighed(sheet, thing.holds, names, doubts, weight)
        treasure = bool(thing.treasure) if sheet.character else thing.treasure
        thing = replace(thing, holds=tuple(holds), treasure=treasure)
        found += spelled_out(thing, names, doubts, weight) or holds
    return found


def _latest(sheets: list[Sheet]) -> list[Sheet]:
    """The sheets that have all there is of a holder. Of two for one holder the later stands, and says so."""
    latest: dict[str, Sheet] = {}
    for sheet in (each for each in sheets if each.role):
        if (earlier := latest.get(sheet.name.casefold())) and earlier.things:
            sheet.notes.append(f"{sheet.name} is in the files more than once; only the last is used.")
        latest[sheet.name.casefold()] = sheet
    return list(latest.values())


def _replaced(report: Report, sheets: list[Sheet], places: list[str]) -> Report:
    """With the new `places`, and with each carrier and place as their sheet has them."""

    def after(report: Report, edits: list[Edit]) -> Report:
        return apply(report, report.rules, edits, force=True).after if edits else report

    holders, edits = by_name(report.party), list[Edit](map(AddPlace, places))
    for sheet in (each for each in sheets if each.role != "shared"):
        edits += _edits(sheet, holders.get(sheet.name.casefold()))
    report = after(report, edits)
    return after(report, [edit for each in sheets if each.stored for edit in _cross_check(each, report)])


def _edits(sheet: Sheet, holder: Holder | None) -> Iterator[Edit]:
    name, things = sheet.name, tuple(sheet.things)
    if holder and not isinstance(holder, Carrier if sheet.role == "carrier" else Place):
        raise BadInput(f"In the file, {name} is a {sheet.role}; in the party, that name is something else's.")
    if sheet.role == "carrier":
        yield Set(holder.name, sheet.traits) if holder else Join(name, sheet.traits)
    elif not holder:
        if sheet.character and not things:
            return
        yield AddPlace(name, "hidden" in sheet.traits)
    if sheet.character and holder:
        for modifier in holder.modifiers if isinstance(holder, Carrier) else ():
            if modifier.name.endswith(_FROM_SHEET):
                yield Modify(name, modifier.name, remove=True)
    for number, modifier in enumerate(sheet.modifiers):
        is_repeat = any(each.name == modifier.name for each in sheet.modifiers[:number])
        label = f"{modifier.name} {number + 1}" if is_repeat else modifier.name
        yield Modify(name, label + _FROM_SHEET, modifier)
    yield Restock(name, things)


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


def _summary(sheet: Sheet, earlier: Mapping[str, Holder]) -> str:
    def count(things: Sequence[Any]) -> int:
        return len(things) + sum(count(thing.holds) for thing in things if thing.holds)

    entries, done = count(sheet.things), "Updated" if sheet.name.casefold() in earlier else "Imported"
    return f"{done} {sheet.name}, with {entries:,} {'entry' if entries == 1 else 'entries'}."


def _tie(draft: Draft, sheets: list[Sheet]) -> None:
    """An export's modifiers, riders, teams and shared loads. Ties to anyone who is not here are noted."""
    carriers, holders = {each.name for each in draft.party.carriers}, by_name(draft.party)
    loads = {each.name: each for each in draft.party.shared}
    for sheet in sheets:
        known_as = sheet.ties.imported_as if sheet.ties else sheet.imported_as
        if known_as and isinstance(carrier := holders.get(sheet.name.casefold()), Carrier):
            draft.update(carrier, imported_as=known_as)
    for sheet in (each for each in sheets if each.ties or each.role == "shared"):
        ties = sheet.ties or Ties(shares=loads[sheet.name].shares if sheet.name in loads else {})
        if absent := listed(sorted({*ties.carries, *ties.pulled_by, *ties.shares} - carriers)):
            sheet.notes.append(f"{sheet.name} is tied to nobody, as {absent} must join first.")
            ties = Ties(ties.modifiers, ties.spent)
        if isinstance(carrier := holders.get(sheet.name.casefold()), Carrier):
            names = {each.name for each in ties.modifiers}
            modifiers = (*ties.modifiers, *(each for each in carrier.modifiers if each.name not in names))
            draft.update(
                carrier, modifiers=modifiers, spent=ties.spent, carries=ties.carries, pulled_by=ties.pulled_by
            )
            if ties.shares:
                loads[carrier.name] = Shared(carrier.name, ties.shares)
        elif sheet.role == "shared" and ties.shares and len(sheet.things) == 1:
            load = read_entry(draft.rules, replace(sheet.things[0], worn=0))
            loads[sheet.name] = Shared(sheet.name, ties.shares, load)
        elif sheet.role == "shared":
            sheet.notes.append(f"The {sheet.name} is on the ground: share it again.")
            sheet.name, sheet.role = draft.party.ground.name, ""
    draft.reshare(list(loads.values()))


def _add(draft: Draft, sheets: list[Sheet]) -> None:
    holders = by_name(draft.party)
    for sheet in sheets:
        holder = holders[sheet.name.casefold()]
        stacks = bring(draft, holder, root := draft.open(holder), tuple(sheet.things))
        gained = draft.labels(stacks, root.owner, with_contents=False)
        draft.said.append(f"{draft.subject(holder)} gains {gained}.")
