"""A folder of tables, each a folder with the files that the command uses and its links."""

import secrets
import shutil
import time
from collections import deque
from collections.abc import Iterator
from pathlib import Path
from zlib import crc32

from laden.model.errors import BadInput, Refused, StorageError, quoted
from laden.rules.rule_files import shipped_games
from laden.table import Table
from laden.web import belongings
from laden.web.links import Tokens

NEW_EACH_HOUR = 30
_LINKS = ".links"


class Host:
    """Every id starts with `prefix`, which comes from the folder's name, so that a proxy can route by it."""

    def __init__(self, folder: str, is_public: bool = False) -> None:
        self.folder, self.is_public = Path(folder).resolve(), is_public
        try:
            self.folder.mkdir(0o700, parents=True, exist_ok=True)
        except OSError as error:
            raise StorageError(f"Cannot keep tables in {folder}: {error.strerror}.") from None
        self.prefix = f"{crc32(self.folder.name.encode(errors='replace')):08x}"[:4]
        self.tokens, self._started = Tokens(self.folder / _LINKS), deque[float](maxlen=NEW_EACH_HOUR)

    def opened(self, name: str) -> tuple[Table, Tokens] | None:
        """None if there is no such table."""
        folder = self.folder / name
        if not (name.isalnum() and (folder / _LINKS).is_file()):
            return None
        return Table.open(folder / belongings.PARTY_FILE), Tokens(folder / _LINKS)

    def start(self, game: str, example: bool, upload: bytes, is_stranger: bool) -> tuple[str, Tokens]:
        """A new table of a shipped game, or from an `upload`.

        Its links come last: until then it is not there.
        """
        if is_stranger and len(self._started) == NEW_EACH_HOUR and self._started[0] > time.time() - 3600:
            raise Refused(f"This host starts at most {NEW_EACH_HOUR} tables an hour. Try again later.")
        if not upload and game not in shipped_games():
            raise BadInput(f"There is no game {quoted(game)}. There are: {', '.join(shipped_games())}.")
        self._started.extend([time.time()] * is_stranger)
        (folder := self.folder / f"{self.prefix}{secrets.token_hex(12)}").mkdir(0o700)
        try:
            if upload:
                belongings.unpack(upload, folder)
            else:
                Table.new(game, folder / belongings.PARTY_FILE, example=example)
            return folder.name, Tokens(folder / _LINKS)
        except BadInput as error:
            shutil.rmtree(folder)
            raise BadInput(*(each.replace(f"{folder}/", "") for each in error.problems)) from None

    def tables(self) -> Iterator[tuple[str, int, float]]:
        """Each table's id, its size in bytes, and when it was last opened or changed."""
        for folder in sorted(each.parent for each in self.folder.glob(f"*/{_LINKS}")):
            yield folder.name, belongings.size(folder), folder.stat().st_mtime
