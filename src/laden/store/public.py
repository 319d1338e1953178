"""The log as the players know it: with no line about a secret, and numbered as if there were none."""

import re
from contextlib import suppress

from msgspec.structs import replace

from laden.edits.change import Change, apply
from laden.edits.members import Reveal
from laden.model.errors import BadInput, LadenError
from laden.model.party import Party, Place, counts
from laden.rules.owners import all_of, entries_of
from laden.store.history import History, Summary, Version
from laden.store.summaries import summary
from laden.views.differences import differences


def told(change: Change, seen: Change, by_a_player: bool = False) -> Summary:
    """A line's summary, with what the players are told. `seen` is the change as they know it."""
    gist = summary(change.before, change.after, change.renamed)
    if seen.before is change.before and seen.after is change.after:
        return gist
    veiled = set() if by_a_player else _veiled(change, seen)
    words = "The game master has changed something." if veiled else _words(change, seen, by_a_player)
    money = summary(seen.before, seen.after, change.renamed).money
    return replace(gist, money=money, public=words, veiled=tuple(veiled))


def _words(change: Change, seen: Change, by_a_player: bool) -> str:
    """Its own, if they can give nothing away; else those of the same edits made to the known party."""
    was, now = change.before.party, change.party
    if seen.before.party == seen.party:
        return ""
    is_open = _hidden(was) == _hidden(now) and not _disguised(was) and not _disguised(now)
    if by_a_player or is_open or (change.edits and all(isinstance(each, Reveal) for each in change.edits)):
        return " ".join(change.said)
    with suppress(LadenError):
        again = apply(seen.before, seen.before.rules, change.edits, force=True)
        if again.party == seen.party:
            return " ".join(again.said)
    return differences(seen.before.party, seen.party, seen.after.rules) or "Things are put in another order."


def _veiled(change: Change, seen: Change) -> set[str]:
    """The names of the things and places that the players knew, and that are now hidden or disguised."""
    was, hidden, disguised = change.before.party, _hidden(change.party), _disguised(change.party)
    if (_hidden(was), _disguised(was)) == (hidden, disguised):
        return set()
    knew, know = (
        counts(entry for each in side.party.holders for entry in all_of(each)) for side in (seen.before, seen)
    )
    things = {*(knew - know)} & {*disguised, *(entry.item for entry in entries_of(hidden))}
    return things | ({each.name for each in hidden} & {each.name for each in seen.before.party.places})


def _hidden(party: Party) -> list[Place]:
    return [each for each in party.places if each.hidden]


def _disguised(party: Party) -> list[str]:
    return sorted(entry.item for entry in entries_of(party.found) if entry.seen_as)


class PublicLog:
    """`lines` has the players' version of each line that they may see, by its true number, newest first."""

    def __init__(self, history: History) -> None:
        spoken = [(line, gist) for line, gist in history.summarised() if gist.public != ""]
        self.lines, veiled = dict[int, Version](), set[str]()
        for number, (line, gist) in zip(range(len(spoken), 0, -1), spoken, strict=True):
            what = gist.public or line.what
            if not any(
                name in gist.things or re.search(rf"(?<![A-Za-z]){re.escape(name)}", what) for name in veiled
            ):
                self.lines[line.id] = replace(line, id=number, what=what)
            veiled.update(gist.veiled)

    def true_number(self, number: int) -> int:
        """Raises BadInput if the players have no such line."""
        for true, line in self.lines.items():
            if line.id == number:
                return true
        raise BadInput(f"The log has no line {number}.")
