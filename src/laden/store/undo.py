"""Undo: taking back a line applies the reverse of its difference, or names the line in the way."""

from collections.abc import Callable
from contextlib import suppress
from functools import cached_property
from typing import NamedTuple

from laden.edits.screen import known
from laden.engine.report import Report
from laden.model.errors import BadInput, NotAllowed, Refused
from laden.model.party import Party
from laden.rules.invariants import check_party
from laden.store.history import History, Version
from laden.store.merge import Conflict, merged
from laden.store.public import PublicLog

Reader = Callable[[bytes], Report]
_LONGEST_QUOTE = 120


class Player(NamedTuple):
    """One who may turn only their own lines, and knows only the public `log`."""

    name: str
    log: PublicLog


def sound(history: History, state: int | None, read: Reader) -> Report | None:
    """The party in that state; if the file was broken then, in the last one before it that was not."""
    while state is not None:
        with suppress(BadInput):
            return read(history.data(state))
        state = history.parent(state)
    return None


def latest(history: History, back: bool, player: Player | None) -> int:
    """The line that a plain undo or redo means, among a `player`'s own if one asks.

    Undo takes the last that was made or redone. Redo takes the last that was undone, unless one was made
    since.
    """

    def is_theirs(line: Version) -> bool:
        return player is None or (line.id in player.log.lines and is_by(history, line, player.name))

    newest = next(filter(is_theirs, history.log()), None)
    for line in filter(is_theirs, history.by_turn(0 if back or not newest else history.state(newest))):
        if line.undone != back and line.id > 1:
            return line.id
    if player is not None:
        raise NotAllowed(
            f"You have nothing to {'undo' if back else 'redo'}: the other changes are not yours."
        )
    raise Refused(f"There is nothing to {'undo' if back else 'redo'}.")


def is_by(history: History, line: Version, who: str) -> bool:
    """A signature begins with a name, and follows the renaming of whoever had that."""
    name, comma, rest = line.who.partition(", ")
    names = {old.casefold(): new for old, new in history.renamed(history.state(line) - 1).items()}
    return who == line.who or who.casefold() == (names.get(name.casefold(), name) + comma + rest).casefold()


class Turnover:
    """Undoing one line, if `back`, or else redoing it. It leads from the state `start` to `goal`.

    Raises Refused if the line is that way round already, and NotAllowed if it is not the `player`'s.
    """

    def __init__(
        self, history: History, number: int, back: bool, player: Player | None, read: Reader
    ) -> None:
        line = history.line(number)
        while line.undoes:  # to take back a taking back is to make that line stand again
            line, back = history.line(line.undoes), not back
        self.history, self.line, self.back, self.player = history, line, back, player
        self._read, self._made, self._number = read, history.state(line), self.shown(line).id
        if (before := history.parent(self._made)) is None:
            raise Refused(f"Line {self._number} is where the history starts.")
        if player is not None and not is_by(history, line, player.name):
            raise NotAllowed("That change is not yours: only the game master can take back someone else's.")
        if line.undone == back:
            raise Refused(f"Line {self._number} {'is undone' if back else 'stands'} already.")
        self.start, self.goal = (self._made, before) if back else (before, self._made)
        self._own_names = history.renamed(self._made - 1, self._made)
        self.renamed = {new: old for old, new in self._own_names.items()} if back else self._own_names

    def read(self, data: bytes) -> Report:
        """A state, as whoever asks knows it."""
        return known(self._read(data)) if self.player else self._read(data)

    def shown(self, line: Version) -> Version:
        """A line, as whoever asks knows it."""
        return self.player.log.lines[line.id] if self.player else line

    @cached_property
    def sides(self) -> tuple[Report, Report]:
        """The party at the start and at the goal."""
        start, goal = (sound(self.history, each, self.read) for each in (self.start, self.goal))
        if not (start and goal):
            raise Refused(f"The party file had a mistake at every line before line {self._number}.")
        return start, goal

    def party(self, now: Report) -> Party:
        """The present party with this difference made. Raises Refused, naming the line in the way."""
        try:
            return self._onto(now, self.history.head or 0)
        except Conflict as conflict:
            raise self._refusal(conflict.thing) from None

    def _onto(self, report: Report, state: int) -> Party:
        start, goal = (each.party for each in self.sides)
        if self.back:
            goal = _renamed(goal, self._own_names)
        else:
            start = _renamed(start, self._own_names)
        since = self.history.renamed(self._made, state)
        party = merged(_renamed(start, since), _renamed(goal, since), report.party)
        if not self.renamed.keys() <= {each.name for each in party.members}:
            raise Conflict
        try:
            check_party(party := _renamed(party, self.renamed), report.rules)
        except (BadInput, Refused):
            raise Conflict from None
        return party

    def _refusal(self, thing: str) -> Refused:
        """Looks back for the latest line before which `thing` was no obstacle."""
        history, state, verb = self.history, self.history.head or 0, "undone" if self.back else "redone"
        while state > self._made and (before := history.parent(state)):
            summary = history.summary(number := history.line_of(state))
            if self.player:
                could_be = number in self.player.log.lines
            else:
                could_be = not (thing and summary and thing not in summary.things)
            if could_be and number != self.line.id and self._obstacle(before) != thing:
                other = self.shown(history.line(number))
                what = other.what[:_LONGEST_QUOTE] + "..." * (len(other.what) > _LONGEST_QUOTE)
                why = "was undone, so redo" if other.undone else "is in the way, so undo"
                return Refused(
                    f"Line {self._number} cannot be {verb}. Line {other.id} {why} that first: {what}"
                )
            state = before
        return Refused(f"Line {self._number} cannot be {verb}: the party no longer has what it changed.")

    def _obstacle(self, state: int) -> str | None:
        try:
            self._onto(sound(self.history, state, self.read) or self.sides[0], state)
        except Conflict as conflict:
            return conflict.thing
        return None


def _renamed(party: Party, names: dict[str, str]) -> Party:
    party = party.renamed(names)
    if len({each.name.casefold() for each in party.members}) < len(party.members):
        raise Conflict
    return party
