"""The party that there would be, had one line of the log never happened."""

from collections.abc import Callable
from contextlib import suppress

import msgspec

from laden.edits.change import apply
from laden.engine.assessment import assess
from laden.engine.report import Report
from laden.model.errors import BadInput, LadenError, Refused
from laden.rules.invariants import check_party
from laden.store.history import History
from laden.store.merge import Conflict, merged

Reader = Callable[[bytes], Report]
_LONGEST_QUOTE = 120


def without(history: History, number: int, read: Reader) -> tuple[Report, Report]:
    """The party before that line, and the one that the later lines alone make of it.

    Each later edit is made again, and must say what it said. For a hand edit, an import or a plan, the same
    difference is made. Raises Refused, naming the first line that rests on this one.
    """
    if (parent := history.parent(number)) is None:
        raise Refused(f"Line {number} is where the history starts.")
    lines = history.log(since=number)
    if lines[-1].undone:
        raise Refused(f"Line {number} is undone already.")
    start = state = _sound(history, parent, read)
    # A later line that was taken back, and the line that took it back, cancel out.
    cancelled = {each.id for each in lines if each.undone or (each.undoes or 0) > number}
    for later in (each for each in history.after(number) if each not in cancelled):
        try:
            state = _again(history, later, state, read)
        except (LadenError, Conflict):
            what = history.deed(later).what
            what = what if len(what) <= _LONGEST_QUOTE else f"{what[:_LONGEST_QUOTE]}..."
            raise Refused(f"Line {later} rests on line {number}, so undo that first: {what}") from None
    return start, state


def _again(history: History, number: int, state: Report, read: Reader) -> Report:
    deed, parent = history.deed(number), history.parent(number) or 0
    if deed.edits:
        change = apply(state, state.rules, msgspec.json.decode(deed.edits), force=True)
        if " ".join(change.said) != deed.what and not all(edit.takes_what_it_finds for edit in change.edits):
            raise Conflict
        return change.after
    before, after = _sound(history, parent, read), _sound(history, number, read)
    party = merged(before.party, after.party, state.party)
    rules = state.rules if party.rules == state.party.rules else after.rules
    check_party(party, rules)
    return assess(party, rules)


def _sound(history: History, number: int, read: Reader) -> Report:
    """The party at that version; if the file was broken then, at the last one before it that was not."""
    version: int | None = number
    while version is not None:
        with suppress(BadInput):
            return read(history.data(version))
        version = history.parent(version)
    raise Refused(f"The party file had a mistake at line {number}, and at every line before it.")
