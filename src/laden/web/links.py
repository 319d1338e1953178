"""The two keys to a table, which last from one start to the next."""

import os
import re
import secrets
from contextlib import suppress
from hashlib import sha256
from pathlib import Path
from tempfile import NamedTemporaryFile

import platformdirs

from laden.model.errors import StorageError

MASTER, PLAYER = "master", "player"
PLAYERS_PATH = "/players"
"""Below a table's own path. Whatever is asked there is answered as to a player, whoever's browser asks."""


class Tokens:
    """With a `path`, they are kept there, readable by this user alone. Otherwise they last for this run."""

    def __init__(self, path: Path | None = None) -> None:
        self._path, self.master, self.player = path, "", ""
        self._read()
        if not self.master:
            self.renew()

    def _read(self) -> None:
        """Another process may have revoked them."""
        with suppress(OSError):
            if kept := self._path and re.fullmatch(
                rb"([0-9a-f]{32}) ([0-9a-f]{32})", self._path.read_bytes()
            ):
                self.master, self.player = kept[1].decode(), kept[2].decode()

    @classmethod
    def of(cls, party_file: str) -> "Tokens":
        """Those of one party file. They are never beside it, since people commit that folder."""
        name = sha256(os.fsencode(os.path.realpath(party_file))).hexdigest()[:32]
        return cls(platformdirs.user_state_path("laden", appauthor=False) / "links" / name)

    def renew(self) -> None:
        """Revoke both links, and make new ones."""
        master, player = secrets.token_hex(16), secrets.token_hex(16)
        if self._path:
            try:
                self._path.parent.mkdir(0o700, parents=True, exist_ok=True)
                with NamedTemporaryFile(dir=self._path.parent, delete=False) as file:
                    file.write(f"{master} {player}".encode())
                    file.flush()
                    os.fsync(file.fileno())
                os.replace(file.name, self._path)
            except OSError as error:
                raise StorageError(f"Cannot keep the links in {self._path}: {error.strerror}.") from None
        self.master, self.player = master, player

    def link(self, table: str, role: str) -> str:
        """To the table at that address. A browser sends no part after the `#`, so no proxy can log it."""
        if role == MASTER:
            return f"{table}/#token={self.master}"
        return f"{table}{PLAYERS_PATH}/#token={self.player}"

    def role(self, offered: str) -> str:
        """Whose token that is, or nothing."""
        self._read()
        data = offered.encode(errors="replace")
        roles = {MASTER: self.master, PLAYER: self.player}
        return "".join(role for role, token in roles.items() if secrets.compare_digest(data, token.encode()))
