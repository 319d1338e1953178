"""A hosted table's own files: taken away whole, brought back, and given house rules."""

import io
import sqlite3
import zipfile
import zlib
from contextlib import chdir, closing
from pathlib import Path
from tempfile import TemporaryDirectory

import tomlrt

from laden.model import maxima
from laden.model.capped import capped
from laden.model.errors import BadInput, Refused
from laden.rules.rule_files import HOUSE_RULES
from laden.store import disk
from laden.store.history import History
from laden.store.snapshot import read

PARTY_FILE, HISTORY = "party.toml", ".party.toml.history"
_FILES = PARTY_FILE, HOUSE_RULES, HISTORY
TABLE_BYTES = 200_000_000
_TOO_MUCH = "That takes far more time or memory to read than any table does."


def size(folder: Path) -> int:
    """In bytes."""
    return sum(each.stat().st_size for each in folder.glob("*") if each.suffix in (".toml", ".history"))


def check_size(folder: Path) -> None:
    """Raises Refused for a table that may grow no more."""
    if size(folder) > TABLE_BYTES:
        advice = f"Download it, and start one from its {PARTY_FILE}."
        raise Refused(f"This table has reached {TABLE_BYTES // 10**6} MB. {advice}")


def packed(folder: Path) -> bytes:
    """A zip file that the command opens as it is. The links are not in it."""
    out = io.BytesIO()
    with disk.locked(str(folder / PARTY_FILE)), zipfile.ZipFile(out, "w", zipfile.ZIP_DEFLATED) as archive:
        for name in (each for each in _FILES if (folder / each).exists()):
            archive.write(folder / name, name)
    return out.getvalue()


def unpack(data: bytes, folder: Path) -> None:
    """Fills a new folder from a download or a party file. Raises BadInput if that is no sound table."""
    capped(_unpack, data, folder, refusal=_TOO_MUCH)


def _unpack(data: bytes, folder: Path) -> None:
    try:
        files = _members(data) if data.startswith(b"PK") else {PARTY_FILE: data}
        for name in files.keys() - {HISTORY}:
            disk.write(str(folder / name), files[name])
        if PARTY_FILE not in files:
            raise BadInput(f"A download has a {PARTY_FILE} in it.")
        read(str(folder / PARTY_FILE))
        if files.get(HISTORY):
            _copy_history(files[HISTORY], folder / HISTORY)
    except (zipfile.BadZipFile, zlib.error, sqlite3.Error, TypeError, RuntimeError) as error:
        raise BadInput(f"This is not a table's download, or it is damaged: {error}.") from None


def _members(data: bytes) -> dict[str, bytes]:
    archive = zipfile.ZipFile(io.BytesIO(data))
    wanted = [each for each in archive.infolist() if each.filename in _FILES]
    maxima.check_bytes("This table", sum(each.file_size for each in wanted), TABLE_BYTES)
    return {each.filename: archive.read(each) for each in wanted}


def _copy_history(data: bytes, path: Path) -> None:
    """Only the rows are kept, since a database can hold code too."""
    with closing(sqlite3.connect(":memory:")) as given, closing(sqlite3.connect(path)) as ours:
        given.deserialize(data)
        History(given), History(ours)
        for table in ("state", "line"):
            for row in given.execute(f"SELECT * FROM {table}"):
                if table == "state":
                    maxima.check_bytes(
                        "A party in its history", len(zlib.decompress(row[-1])), maxima.FILE_BYTES
                    )
                ours.execute(f"INSERT INTO {table} VALUES ({', '.join('?' * len(row))})", row)
        ours.commit()


def set_house_rules(folder: Path, text: str) -> None:
    """The party plays by this rule file from now on. Raises BadInput, and changes nothing, if it cannot."""
    with disk.locked(path := str(folder / PARTY_FILE)):
        document = tomlrt.loads(read(path).data.decode("utf-8-sig"))
        document["rules"] = HOUSE_RULES
        files = {
            HOUSE_RULES: f"{text}\n".encode(errors="replace"),
            PARTY_FILE: tomlrt.dumps(document).encode(),
        }
        capped(_try_out, files, refusal=_TOO_MUCH)
        for name, data in files.items():
            disk.write(str(folder / name), data)


def _try_out(files: dict[str, bytes]) -> None:
    with TemporaryDirectory() as scratch, chdir(scratch):
        for name, data in files.items():
            Path(name).write_bytes(data)
        read(PARTY_FILE)
