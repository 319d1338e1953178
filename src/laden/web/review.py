"""Pasted treasure and uploaded files: a person mends their rows, and then accepts it all."""

from typing import NamedTuple
from zlib import crc32

import msgspec
from msgspec.structs import replace

from laden.edits.change import Change
from laden.engine.scales import Scales
from laden.exchange.holders import holder_meant
from laden.exchange.sources import Source
from laden.model.amounts import total
from laden.model.errors import TAKE_OR_KEEP, BadInput, Query, Refused, Unclear, listed
from laden.model.party import Party
from laden.reader.doubts import Doubts
from laden.reader.likeness import Names
from laden.reader.rows import Proposal, Row
from laden.reader.things import Maker
from laden.rules.entries import read_entry
from laden.table import Table
from laden.views import wording
from laden.views.data import to_json
from laden.web.previews import Order, Preview, accept, preview
from laden.web.visits import Reply, Visit

MOST_ROWS = 2000
_UNREADABLE = "These rows cannot be read. Read the text again."
_NEW_PLACES = {"choice.unknown holders": "places"}
"""A row's holder is chosen from a list, which says so of one that would be a new place."""


class _Note(NamedTuple):
    """What is said under a row. `hole` is the field that must be filled or mended, if one must."""

    text: str = ""
    hole: str = ""


def _sources(visit: Visit) -> list[Source]:
    sources = [Source(name, data, visit["encoding"] or "utf-8") for name, data in visit.uploads]
    return sources + ([Source("The list", visit["text"].encode())] if visit["text"] else [])


def _rows(visit: Visit) -> list[Row]:
    try:
        return _few(msgspec.json.decode(visit["rows"], type=list[Row]))
    except (msgspec.DecodeError, UnicodeError):
        raise BadInput(_UNREADABLE) from None


def _few(rows: list[Row]) -> list[Row]:
    if len(rows) > MOST_ROWS:
        raise BadInput(f"The page reviews at most {MOST_ROWS:,} rows at once. Import this in parts.")
    return rows


def _strays(visit: Visit, rows: list[Row]) -> set[str]:
    """The holders of rows who are not in the party now, and were not shown as new places either."""
    try:
        places = msgspec.json.decode(visit["places"] or "[]", type=list[str])
    except (msgspec.DecodeError, UnicodeError):
        raise BadInput(_UNREADABLE) from None
    names = {"", *places, *(each.name for each in visit.report.party.holders)}
    return {row.holder for row in rows if row.name and not row.is_left_out} - names


def _order(visit: Visit, whole: list[Source], rows: list[Row]) -> Order:
    """The rows, as they were mended, stand in for the text and the sheets that they came from.

    Each lands where it says. A difference that has no answer has its usual one, as the page shows it.
    """
    if strays := _strays(visit, rows):
        raise Refused(f"{_gone(listed(sorted(strays), most=5))} Nothing was done.")
    ground, to = visit.report.party.ground.name, visit.holder("to") if whole else ""
    proposal = Proposal(tuple(replace(row, holder=row.holder or ground) for row in rows))
    answers = {key: answer for key, answer in sorted(visit.group("answer").items()) if answer} | _NEW_PLACES

    def give(table: Table) -> Change:
        return table.import_files(*whole, proposal, to=to or None, answers=answers, accept=True)

    return Order(([crc32(each.data) for each in whole], proposal.rows, to, answers), give)


def _gone(name: str) -> str:
    return f"The party has no {name} now. Say who gets what was for them."


def land(visit: Visit) -> Change:
    """Accept the review. Without one, the files are imported as the command would import them."""
    sources = _sources(visit)
    if not visit["rows"]:
        return visit.table.import_files(
            *sources, to=visit.holder("to") or None, answers=visit.group("answer")
        )
    return accept(visit, _order(visit, [each for each in sources if each.is_whole], _rows(visit)))


def review(visit: Visit) -> str:
    """The rows that are proposed, and what any character's file or export would do. Nothing changes."""
    if not (sources := _sources(visit)):
        raise BadInput("Paste a list, or choose a file.")
    whole, lists = (
        [each for each in sources if each.is_whole],
        [each for each in sources if not each.is_whole],
    )
    rows = _few(list(visit.table.propose(*lists, to=visit.holder("to") or None).rows))
    places = _settle_holders(rows, visit.report.party)
    queries = _questions(visit, whole)
    return visit.render(
        "dialogs/review",
        rows=to_json(rows).decode(),
        places=to_json(places).decode(),
        has_whole=bool(whole),
        queries=queries,
        outcome=preview(visit, _order(visit, whole, [])) if whole and not rows else Preview(),
    )


def _settle_holders(rows: list[Row], party: Party) -> list[str]:
    """Each name is looked up this once, so that a row shows where it lands. Returns those of new places."""
    names, meant = [each.name for each in party.holders], dict[str, str]()
    for row in (each for each in rows if each.holder):
        if row.holder.casefold() not in meant:
            meant[row.holder.casefold()] = holder_meant(row.holder, names, party) or row.holder
        holder = meant[row.holder.casefold()]
        row.holder = "" if holder == party.ground.name else holder
    return [each for each in meant.values() if each not in names]


def _questions(visit: Visit, whole: list[Source]) -> list[Query]:
    """What these files leave open, and every difference, answered or not. Raises if a file is wrong."""
    answers = {key: answer for key, answer in visit.group("answer").items() if answer not in TAKE_OR_KEEP}
    try:
        if whole:
            visit.acting(dry_run=True).import_files(*whole, to=visit.holder("to") or None, answers=answers)
    except Unclear as unclear:
        return list(unclear.queries)
    return []


def outcome(visit: Visit) -> Reply:
    """A dry run of accepting the review as it now stands, and what its rows come to."""
    whole = [each for each in _sources(visit) if each.is_whole]
    tried = preview(visit, _order(visit, whole, _rows(visit)))
    answer = {
        "outcome": visit.render("dialogs/outcome", outcome=tried),
        "queries": visit.render("queries", queries=_questions(visit, whole)),
        "total": _total(tried.change) if tried.change and tried.change.reading.things else "",
    }
    return Reply(to_json(answer), kind="application/json")


def _total(change: Change) -> str:
    rules = change.after.rules
    gear = tuple(read_entry(rules, each) for each in change.reading.things)
    weight = total(line.amount for line in Scales(rules).weigh(gear))
    return f"{rules.weight_text(weight)}, worth {rules.value_text(wording.worth(rules, gear))}"


def notes(visit: Visit) -> Reply:
    """What each row means as it now stands, what must still be asked, and who could be a row's holder."""
    report, rows = visit.report, _rows(visit)
    maker, strays = (
        Maker(Names(report.rules, report.party), Doubts(visit.group("answer"))),
        _strays(visit, rows),
    )
    maker.settle_numbers([row for row in rows if row.name and not row.is_left_out])
    asked = list(maker.doubts.queries.values())

    def note(row: Row) -> _Note:
        if not row.name or row.is_left_out:
            return _Note()
        return _Note(_gone(row.holder), "holder") if row.holder in strays else _note(row, maker)

    answer = {
        "notes": list(map(note, rows)),
        "queries": visit.render("queries", queries=asked) if asked else "",
        "holders": [each.name for each in report.party.holders if each is not report.party.ground],
    }
    return Reply(to_json(answer), kind="application/json")


def _note(row: Row, maker: Maker) -> _Note:
    rules = maker.rules
    maker.doubts.queries.clear()
    try:
        things = maker.made(row)
        for query in maker.doubts.queries.values():
            return _Note(query.text, _field_for(query, row))
        for thing in things:
            read_entry(rules, thing)
    except BadInput as error:
        return _Note(str(error), "any")
    facts = [f"like {each.like}" for each in things[:1] if each.like]
    facts += [wording.thing_facts(rules, each) for each in things[:1]]
    return _Note(" · ".join(filter(None, facts)))


def _field_for(query: Query, row: Row) -> str:
    if query.kind != "choice":
        return query.kind
    if "each" not in query.choices:
        return "name"
    return (
        "price_for" if row.price and query.about.endswith(row.price) and not row.price_for else "weight_for"
    )
