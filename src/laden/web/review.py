"""Pasted treasure and uploaded files: a person mends their rows, and then accepts it all."""

from contextlib import suppress
from typing import NamedTuple

import msgspec

from laden.edits.change import Change
from laden.engine.assessment import assess
from laden.exchange.sources import Source
from laden.model.errors import TAKE, TAKE_OR_KEEP, BadInput, Query, Unclear
from laden.model.party import GROUND, Entry, Party, Place
from laden.reader.doubts import Doubts
from laden.reader.likeness import Names
from laden.reader.rows import Proposal, Row
from laden.reader.things import Maker
from laden.rules.entries import read_entry
from laden.views import wording
from laden.views.data import to_json
from laden.web.visits import Reply, Visit

MOST_ROWS = 2000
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
        raise BadInput("These rows cannot be read. Read the text again.") from None


def _few(rows: list[Row]) -> list[Row]:
    if len(rows) > MOST_ROWS:
        raise BadInput(f"The page reviews at most {MOST_ROWS:,} rows at once. Import this in parts.")
    return rows


def land(visit: Visit) -> Change:
    """The rows as they were mended stand in for the text and the sheets that they came from."""
    sources, answers, to = _sources(visit), visit.group("answer"), visit["to"] or None
    if not visit["rows"]:
        return visit.table.import_files(*sources, to=to, answers=answers)
    whole = (each for each in sources if each.is_whole)
    return visit.table.import_files(
        *whole, Proposal(tuple(_rows(visit))), to=to, answers=answers | _NEW_PLACES
    )


def review(visit: Visit) -> str:
    """The rows that are proposed, and what any character's file or export would do. Nothing changes."""
    if not (sources := _sources(visit)):
        raise BadInput("Paste a list, or choose a file.")
    table, to = visit.table.acting(dry_run=True), visit["to"] or None
    rows = _few(list(table.propose(*(each for each in sources if not each.is_whole), to=to).rows))
    whole, change, queries = [each for each in sources if each.is_whole], None, list[Query]()
    try:
        change = table.import_files(*whole, to=to) if whole else None
    except Unclear as unclear:
        queries = list(unclear.queries)
        with suppress(Unclear):  # what would come of taking every difference, if nothing else is asked
            taken = {each.key: TAKE for each in queries if each.choices == TAKE_OR_KEEP}
            change = table.import_files(*whole, to=to, answers=taken)
    return visit.render("dialogs/review", rows=to_json(rows).decode(), change=change, queries=queries)


def totals(visit: Visit) -> Reply:
    """What each row means as it now stands, what must still be asked, and what they all come to."""
    report, rows = visit.report, _rows(visit)
    rules, maker = report.rules, Maker(Names(report.rules, report.party), Doubts(visit.group("answer")))
    maker.settle_numbers([row for row in rows if row.name and not row.is_left_out])
    asked, gear = list(maker.doubts.queries.values()), list[Entry]()
    notes = [_note(row, maker, gear) if row.name and not row.is_left_out else _Note() for row in rows]
    weight = assess(Party(report.party.rules, places=(Place(GROUND, tuple(gear)),)), rules).places[0].amount
    total = [rules.weight_text(weight), rules.value_text(wording.worth(rules, tuple(gear)))]
    answer = {
        "notes": notes,
        "total": ", worth ".join(total),
        "queries": visit.render("queries", queries=asked) if asked else "",
    }
    return Reply(to_json(answer), kind="application/json")


def _note(row: Row, maker: Maker, gear: list[Entry]) -> _Note:
    """Adds the row's things to `gear`, unless it has a hole."""
    rules = maker.rules
    maker.doubts.queries.clear()
    try:
        things = maker.made(row)
        for query in maker.doubts.queries.values():
            return _Note(query.text, _field_for(query, row))
        gear += [read_entry(rules, each) for each in things]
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
