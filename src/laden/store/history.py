"""Every version that a party has had. Undo only moves a pointer, so no version is ever discarded."""

import sqlite3
import time
import zlib
from typing import Any

from msgspec import Struct

from laden.model.errors import BadInput, Refused, StorageError

_MIGRATIONS = (
    """
    CREATE TABLE version (id INTEGER PRIMARY KEY, parent INTEGER, time REAL, who TEXT, what TEXT, data BLOB);
    CREATE INDEX children ON version (parent);
    CREATE TABLE head (id INTEGER);
    INSERT INTO head VALUES (NULL);
    """,
    """
    ALTER TABLE version ADD COLUMN edits TEXT NOT NULL DEFAULT '';
    ALTER TABLE version ADD COLUMN undoes INTEGER;
    ALTER TABLE version ADD COLUMN stepped_by TEXT NOT NULL DEFAULT '';
    """,
)
FORMAT = len(_MIGRATIONS)
_LARGEST = 2**62


class Version(Struct, frozen=True):
    """One line of the log. `time` is in seconds since 1970.

    `undoes` is the line that this one took back. `undone_by` and `redone_by` say who last did either to it.
    """

    id: int
    time: float
    who: str
    what: str
    undone: bool = False
    undoes: int | None = None
    undone_by: str = ""
    redone_by: str = ""

    @property
    def state(self) -> str:
        """`undone by Ann`, `redone by Bo`, or nothing."""
        if self.undone:
            return f"undone by {self.undone_by}" if self.undone_by else "undone"
        return self.redone_by and f"redone by {self.redone_by}"


class Deed(Struct, frozen=True):
    """What a new line says. `edits` is their JSON, if they would mean the same to another party."""

    who: str
    what: str
    edits: str = ""
    undoes: int | None = None


class History:
    """Changes are in one open transaction until `commit`."""

    def __init__(self, database: sqlite3.Connection) -> None:
        self._db = database
        (written,) = database.execute("PRAGMA user_version").fetchone()
        if written > FORMAT:
            raise StorageError(
                "The history was written by a newer Laden. Upgrade Laden to change this party."
            )
        if steps := "".join(_MIGRATIONS[written:]):
            database.executescript(f"BEGIN; {steps} PRAGMA user_version = {FORMAT}; COMMIT;")

    def commit(self) -> None:
        """Make what has been recorded last."""
        self._db.commit()

    @property
    def head(self) -> int | None:
        """The version that the party file should be, or None if none is recorded yet."""
        head: int | None = self._db.execute("SELECT id FROM head").fetchone()[0]
        return head

    def data(self, version: int) -> bytes:
        """The party file's bytes at a version. Raises BadInput if there is no such line."""
        return zlib.decompress(self._row("data", version)[0])

    def deed(self, version: int) -> Deed:
        """What a line says, and who did it."""
        return Deed(*self._row("who, what, edits, undoes", version))

    def parent(self, version: int) -> int | None:
        """The version that this one was made from; None for the first."""
        parent: int | None = self._row("parent", version)[0]
        return parent

    def record(self, data: bytes, deed: Deed) -> None:
        """Add a version after the head, and make it the head."""
        query = (
            "INSERT INTO version (parent, time, who, what, edits, undoes, data) VALUES (?, ?, ?, ?, ?, ?, ?)"
        )
        row = self.head, time.time(), deed.who, deed.what, deed.edits, deed.undoes, zlib.compress(data, 1)
        self._move(self._db.execute(query, row).lastrowid)

    def back(self, who: str) -> tuple[bytes, Deed]:
        """Step back; return the version arrived at, and what was undone."""
        if (head := self.head) is None or (parent := self.parent(head)) is None:
            raise Refused("There is nothing to undo.")
        return self._step(head, parent, who)

    def forward(self, who: str) -> tuple[bytes, Deed]:
        """Step to the head's newest child; return that version, and what was redone."""
        query = "SELECT id FROM version WHERE parent = ? ORDER BY id DESC"
        if (row := self._db.execute(query, (self.head,)).fetchone()) is None:
            raise Refused("There is nothing to redo.")
        return self._step(row[0], row[0], who)

    def log(self, most: int = _LARGEST, since: int = 0) -> list[Version]:
        """The latest lines, newest first.

        One is undone if the present does not descend from it, or if a later line that stands took it back.
        """
        versions, ancestor, taken_back = [], self.head, dict[int | None, str]()
        query = """SELECT id, parent, time, who, what, undoes, stepped_by FROM version
            WHERE id >= ? ORDER BY id DESC LIMIT ?"""
        for number, parent, when, who, what, undoes, stepper in self._db.execute(
            query, (since, min(most, _LARGEST))
        ).fetchall():
            if number != ancestor or number in taken_back:
                versions.append(
                    Version(number, when, who, what, True, undoes, taken_back.get(number, stepper))
                )
            else:
                versions.append(Version(number, when, who, what, False, undoes, redone_by=stepper))
                taken_back[undoes] = who
            ancestor = parent if number == ancestor else ancestor
        return versions

    def after(self, version: int) -> list[int]:
        """The versions that lead from this one to the present, the oldest first."""
        found, number = [], self.head
        while number is not None and number > version:
            found.append(number)
            number = self.parent(number)
        return found[::-1]

    def _row(self, columns: str, version: int) -> tuple[Any, ...]:
        query = f"SELECT {columns} FROM version WHERE id = ?"
        row: tuple[Any, ...] | None = self._db.execute(query, (max(0, min(version, _LARGEST)),)).fetchone()
        if row is None:
            raise BadInput(f"The log has no line {version}.")
        return row

    def _step(self, line: int, to: int, who: str) -> tuple[bytes, Deed]:
        self._db.execute("UPDATE version SET stepped_by = ? WHERE id = ?", (who, line))
        self._move(to)
        return self.data(to), self.deed(line)

    def _move(self, version: int | None) -> None:
        self._db.execute("UPDATE head SET id = ?", (version,))
