"""Keeping a party and its history. Every change goes through `Keeper.change`."""

import sqlite3
import zlib
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from fractions import Fraction
from itertools import islice
from threading import RLock
from typing import TypeVar
from weakref import finalize

import msgspec
import tomlrt
from msgspec.structs import replace

from laden.edits.change import Change
from laden.edits.screen import known, restored
from laden.engine.assessment import assess
from laden.engine.report import Report
from laden.model import maxima
from laden.model.amounts import Amount, total
from laden.model.errors import BadInput, Refused, StorageError
from laden.store import undo
from laden.store.disk import ages
from laden.store.history import Deed, History, Summary, Version
from laden.store.manner import Manner
from laden.store.public import PublicLog, told
from laden.store.snapshot import Snapshot, read
from laden.store.summaries import summary
from laden.store.toml_patch import Patcher
from laden.views.differences import differences

_T = TypeVar("_T")
Check = Callable[[Change, Report], None]
_HAND = "by hand"


class Keeper(ABC):
    """A party's text and its history, which change together or not at all. Threads may share one."""

    def __init__(self, path: str) -> None:
        self.path = path
        self._queue = RLock()  # threads queue here, in place of polling the file's lock
        self._last: Snapshot | None = None
        self._known: tuple[Report, Report] | None = None
        self._patcher = Patcher()
        self._ages: list[object] = []
        self._notices: list[str] = []

    @abstractmethod
    def data(self) -> bytes:
        """The party file's bytes as they are now, sound or not."""

    @abstractmethod
    def _write(self, data: bytes, old: bytes) -> None: ...

    @abstractmethod
    def _history(self) -> AbstractContextManager[History]:
        """The history, with the sole right to write."""

    def read(self) -> Snapshot:
        """The party as it is now. It is parsed again only if it or its rules have changed."""
        with self._queue:
            data, last = self.data(), self._last
            if not (last and last.data == data and self._ages == ages(last.report.rules.sources)):
                self._last = last = read(self.path, data)
                self._ages = ages(last.report.rules.sources)
            return last

    def known(self, report: Report) -> Report:
        """The party as the players know it: the very same report for as long as that does not change."""
        with self._queue:
            if not self._known or self._known[0] is not report:
                last = self._known and self._known[1]
                seen = known(report, last)
                is_same = last and seen is not report and (last.party, last.rules) == (seen.party, seen.rules)
                self._known = report, last if last and is_same else seen
            return self._known[1]

    def stamp(self, player: bool) -> str:
        """A short text that changes when the file does; for a player, when the party that they know does."""
        if not player:
            return stamp(self.data())
        return stamp(msgspec.msgpack.encode(self.known(self.read().report).party, enc_hook=str))

    def change(self, make: Callable[[Report], Change], who: str = "", player: bool = False) -> Change:
        """Lock, read again, make the change, check the new text, write it, and only then return."""
        with self._writing() as history:
            old = self.read()
            change = make(old.report)
            if change.party != old.report.party:
                seen = Change((), self.known(change.before), self.known(change.after))
                deed = Deed(who, " ".join(change.said), told(change, seen, player), change.renamed)
                self._noticed(history, old.data)
                new = Snapshot(self._text(old, change.after), change.after)
                line = self._keep(history, old.data, new.data, deed)
                self._last, change = new, replace(change, line=history.spoken() if player else line)
            return replace(change, said=(*change.said, *self.notices())) if self._notices else change

    def turn_over(self, number: int | None, back: bool, manner: Manner, check: Check) -> str:
        """Undo a line, or redo it, and say what it was. With no `number`, it is the latest.

        `check` is given the change, and the party that the line itself led from or to.
        """
        if back and number is None and not manner.player and (said := self._restored(manner.dry_run)):
            return said
        with self._writing() as history:
            self._noticed(history, old := self.data())
            manner.check_seen(manner.seen and self.stamp(manner.player))
            player = undo.Player(manner.who, PublicLog(history)) if manner.player else None
            try:
                if number is None:
                    number = undo.latest(history, back, player)
                elif player:
                    number = player.log.true_number(number)
            except Refused as error:
                raise type(error)(" ".join([str(error), *self.notices()])) from None
            turn = undo.Turnover(history, number, back, player, self._report)
            new = self._turned(turn, old, check)
            if not manner.dry_run:
                self._keep(history, old, new, Deed(manner.who, renamed=turn.renamed, turns=turn.line.id))
            return turn.shown(turn.line).what

    def _turned(self, turn: undo.Turnover, old: bytes, check: Check) -> bytes:
        """If nothing else has changed, it is the very text that there was, even if either is broken."""
        if old == turn.history.data(turn.start):
            new = turn.history.data(turn.goal)
            with suppress(BadInput):
                check(Change((), turn.read(old), goal := turn.read(new), renamed=turn.renamed), goal)
            return new
        now = self.read()
        before = self.known(now.report) if turn.player else now.report
        party, goal = turn.party(before), turn.sides[1]
        is_same_game = (party.rules, party.unit) == (before.party.rules, before.party.unit)
        after = assess(party, before.rules, before) if is_same_game else assess(party, goal.rules)
        check(change := Change((), before, after, renamed=turn.renamed), goal)
        if turn.player:
            after = restored(now.report, change, undo.sound(turn.history, turn.goal, self._report))
        return self._text(now, after) if party.rules == before.party.rules else turn.history.data(turn.goal)

    def log(self, most: int, owner: str = "", player: bool = False) -> list[Version]:
        """The latest lines, newest first; with an `owner`, those that changed their money."""

        def lines(history: History) -> list[Version]:
            shown = (
                PublicLog(history).lines.items() if player else ((each.id, each) for each in history.log())
            )
            if not owner:
                return [line for _, line in islice(shown, min(most, maxima.FIGURE))]
            gains = (
                (line, self._gain(history, history.line(n), owner)) for n, line in shown if not line.undoes
            )
            return list(islice((replace(each, money=gain) for each, gain in gains if gain), most))

        return self._consult(lines)

    def _gain(self, history: History, line: Version, owner: str) -> Amount:
        state, gist = history.state(line), history.summary(line.id)
        if not gist:
            before, after = (
                undo.sound(history, each, self._report) for each in (history.parent(state), state)
            )
            gist = summary(before, after, {}) if after else Summary()
        names = history.renamed(state)
        return total(Fraction(gain) for name, gain in gist.money.items() if names.get(name, name) == owner)

    def lines_by(self, who: str, most: int) -> set[int]:
        """A player's own among the latest lines that they see, by the numbers that they know."""

        def own(history: History) -> set[int]:
            lines = islice(PublicLog(history).lines.items(), most)
            return {shown.id for number, shown in lines if undo.is_by(history, history.line(number), who)}

        return self._consult(own)

    def called_now(self, name: str) -> str:
        """The present name of whoever once had this one."""
        return self._consult(lambda history: history.called_now(name))

    def latest(self, player: bool = False) -> Version | None:
        """The line that was last made, undone or redone; None if a player may not see it."""

        def line(history: History) -> Version | None:
            last = next(history.by_turn())
            gist = history.summary(last.id) or Summary()
            if not player or (gist.public is None and not (last.undone or last.redone_by)):
                return last
            return PublicLog(history).lines.get(last.id)

        return self._consult(line)

    def version(self, number: int) -> bytes:
        """The party file's bytes after that line."""
        return self._consult(lambda history: history.data(history.state(history.line(number))))

    def notices(self) -> list[str]:
        """What the user has yet to be told of their files. Each is given once."""
        notices, self._notices = self._notices, []
        return notices

    @contextmanager
    def _writing(self) -> Iterator[History]:
        self.data()  # so that a wrong path leaves no lock or history behind
        with self._queue, self._history() as history:
            yield history

    def _consult(self, ask: Callable[[History], _T]) -> _T:
        """A hand edit that has no line yet gets one first."""
        with self._writing() as history:
            return ask(self._noticed(history, self.data()))

    def _report(self, data: bytes) -> Report:
        return read(self.path, data).report

    def _restored(self, dry_run: bool) -> str:
        """If the party is gone but its history is not, brings it back and says so."""
        return ""

    def _intended(self, data: bytes) -> Deed | None:
        """What a writer meant by this text, if it was stopped before it could say."""
        return None

    def _noticed(self, history: History, data: bytes) -> History:
        """Keeps the file as it is now, if it is not as Laden left it."""
        if (head := history.head) is None:
            history.record(data, Deed("", " ".join(["The party as Laden first saw it.", *self._notices])))
        elif (old := history.data(head)) != data:
            history.record(data, self._intended(data) or self._edited(old, data))
        history.commit()
        return history

    def _edited(self, old: bytes, new: bytes) -> Deed:
        try:
            after = self._report(new)
        except BadInput:
            return Deed(_HAND, "The file was edited, and has a mistake.")
        try:
            before = self._report(old)
        except BadInput:
            return Deed(_HAND, "The file was mended.")
        what = (
            differences(before.party, after.party, after.rules)
            or "The file was edited; the party is the same."
        )
        return Deed(
            _HAND, what, told(Change((what,), before, after), Change((), known(before), known(after)))
        )

    def _keep(self, history: History, old: bytes, new: bytes, deed: Deed) -> int:
        line = history.record(new, deed)
        with self._intending(new, deed):
            self._write(new, old)
            history.commit()
        return line

    @contextmanager
    def _intending(self, data: bytes, deed: Deed) -> Iterator[None]:
        yield

    def _text(self, old: Snapshot, after: Report) -> bytes:
        with suppress(tomlrt.TOMLError, BadInput):
            data = self._patcher.patched(old.data, old.report.party, after.party, after.rules)
            if len(data) > maxima.FILE_BYTES:
                raise StorageError(
                    f"That would take {self.path} past the limit of 10 MB. Nothing has changed."
                )
            if read(self.path, data, after.rules).report.party == after.party:
                return data
        raise StorageError(
            f"That change cannot be written into {self.path} as it is laid out. Nothing has changed."
        )


def stamp(data: bytes) -> str:
    """A short name for one version of a party file."""
    return f"{len(data):x}-{zlib.crc32(data):x}"


class MemoryKeeper(Keeper):
    """`path` is where the party would be: a rule file is looked for from there."""

    def __init__(self, data: bytes, path: str = "party") -> None:
        super().__init__(path)
        self._data, self._db = data, sqlite3.connect(":memory:", check_same_thread=False)
        finalize(self, self._db.close)

    def data(self) -> bytes:
        """As the last change left them."""
        return self._data

    def _write(self, data: bytes, old: bytes) -> None:
        self._data = data

    @contextmanager
    def _history(self) -> Iterator[History]:
        try:
            yield History(self._db)
        finally:
            self._db.rollback()
