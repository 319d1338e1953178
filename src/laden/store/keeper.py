"""Keeping a party and its history. Every change goes through `Keeper.change`."""

import os
import sqlite3
import zlib
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from itertools import islice
from threading import RLock
from weakref import finalize

import tomlrt
from msgspec.structs import replace

from laden.edits.change import Change
from laden.engine.report import Report
from laden.model import maxima
from laden.model.errors import BadInput, Refused, StorageError
from laden.store.history import Deed, History, Version
from laden.store.snapshot import Snapshot, read
from laden.store.toml_patch import patched

_MOST_SENTENCES = 12


class Keeper(ABC):
    """A party's text and its history, which change together or not at all. Threads may share one."""

    def __init__(self, path: str) -> None:
        self.path = path
        self._turn = RLock()  # threads queue here, in place of polling the file's lock
        self._last: Snapshot | None = None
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
        with self._turn:
            data, last = self.data(), self._last
            if not (last and last.data == data and self._ages == _ages(last)):
                self._last = last = read(self.path, data)
                self._ages = _ages(last)
            return last

    def change(self, make: Callable[[Report], Change], who: str = "") -> Change:
        """Lock, read again, make the change, check the new text, write it, and only then return."""
        with self._writing() as history:
            old = self.read()
            change = make(old.report)
            if change.party != old.report.party:
                deed = Deed(who, " ".join(change.said), change.replayable)
                self._keep(self._noticed(history, old.data), old, change.after, deed)
            return replace(change, said=(*change.said, *self.notices())) if self._notices else change

    def step(self, back: bool, check: Callable[[bytes, Deed], None], who: str, dry_run: bool) -> str:
        """Undo or redo, if `check` passes the text arrived at, and say what. The file may be a broken one."""
        if back and (restored := self._restored(check, dry_run)):
            return restored
        with self._writing() as history:
            self._noticed(history, old := self.data())
            try:
                data, deed = history.back(who) if back else history.forward(who)
            except Refused as error:
                raise Refused(" ".join([str(error), *self.notices()])) from None
            check(data, deed)
            if not dry_run:
                self._replace(history, old, data, Deed(who, f"{'Undone' if back else 'Redone'}: {deed.what}"))
            return deed.what

    def take_back(
        self, number: int, check: Callable[[Change, Report, Deed], None], who: str, dry_run: bool
    ) -> str:
        """Undo one line as a new line, and say what it was. `check` also gets the party before that line."""
        from laden.store.rewind import without

        with self._writing() as history:
            old = self.read()
            deed = self._noticed(history, old.data).deed(number)
            start, result = without(history, number, lambda data: read(self.path, data).report)
            if (
                start.party.unit != old.report.party.unit
                and history.after(number)
                and result.party.unit == start.party.unit
            ):
                raise Refused(
                    f"Later weights are in the unit that line {number} set. Change the unit instead."
                )
            check(Change((), old.report, result), start, deed)
            if not dry_run:
                self._keep(
                    history, old, result, Deed(who, f"Took back line {number}: {deed.what}", undoes=number)
                )
            return deed.what

    def log(self, most: int) -> list[Version]:
        """The latest lines, newest first. A hand edit that has none yet gets one."""
        with self._writing() as history:
            return self._noticed(history, self.data()).log(most)

    def version(self, number: int) -> bytes:
        """The party file's bytes after that line."""
        with self._writing() as history:
            return self._noticed(history, self.data()).data(number)

    def notices(self) -> list[str]:
        """What the user has yet to be told of their files. Each is given once."""
        notices, self._notices = self._notices, []
        return notices

    @contextmanager
    def _writing(self) -> Iterator[History]:
        self.data()  # so that a wrong path leaves no lock or history behind
        with self._turn, self._history() as history:
            yield history

    def _restored(self, check: Callable[[bytes, Deed], None], dry_run: bool) -> str:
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
            history.record(data, self._intended(data) or Deed("by hand", self._edited(old, data)))
        history.commit()
        return history

    def _edited(self, old: bytes, new: bytes) -> str:
        from laden.store.differences import differences

        try:
            after = read(self.path, new).report
        except BadInput:
            return "The file was edited, and has a mistake."
        try:
            before = read(self.path, old).report
        except BadInput:
            return "The file was mended."
        sentences = list(islice(differences(before.party, after.party, after.rules), _MOST_SENTENCES))
        return " ".join(sentences) or "The file was edited; the party is the same."

    def _keep(self, history: History, old: Snapshot, after: Report, deed: Deed) -> None:
        data = self._text(old, after)
        history.record(data, deed)
        self._replace(history, old.data, data, deed)
        self._last = Snapshot(data, after)

    def _replace(self, history: History, old: bytes, new: bytes, deed: Deed) -> None:
        with self._intending(new, deed):
            self._write(new, old)
            history.commit()

    @contextmanager
    def _intending(self, data: bytes, deed: Deed) -> Iterator[None]:
        yield

    def _text(self, old: Snapshot, after: Report) -> bytes:
        with suppress(tomlrt.TOMLError, BadInput):
            data = patched(old.data, old.report.party, after.party, after.rules)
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


def _ages(snapshot: Snapshot) -> list[object]:
    stats = [os.stat(path) for path in snapshot.report.rules.sources if os.path.exists(path)]
    return [(each.st_mtime_ns, each.st_size) for each in stats]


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
