"""Pasted treasure and uploaded files: read for review first, and only then made to land."""

from laden.edits.change import Change
from laden.exchange.sources import Source
from laden.model.errors import BadInput, TooMuch, Unclear
from laden.reader.reading import Reading
from laden.table import Table
from laden.web.visits import Visit


def land(visit: Visit, table: Table | None = None) -> Change:
    sources = [Source(name, data, visit["encoding"] or "utf-8") for name, data in visit.uploads]
    if visit["text"]:
        sources.append(Source("The list", visit["text"].encode()))
    if not sources:
        raise BadInput("Paste a list, or choose a file.")
    to, weight, answers = visit["to"] or None, visit["weight"] or None, visit.group("answer")
    return (table or visit.table).import_files(*sources, to=to, weight=weight, answers=answers)


def review(visit: Visit) -> str:
    """What was found, assumed and skipped, and what must be asked. Nothing changes."""
    change, reading, objection = None, Reading(), ""
    try:
        change = land(visit, visit.table.acting(dry_run=True))
    except Unclear as error:
        reading = Reading.of_all([error.reading or Reading(), Reading(queries=tuple(error.queries))])
    except TooMuch as error:
        objection = str(error)
        change = land(visit, visit.table.acting(dry_run=True, force=True)) if visit.master else None
    reading = change.reading if change else reading
    return visit.render(
        "dialogs/review", rules=visit.report.rules, reading=reading, change=change, objection=objection
    )
