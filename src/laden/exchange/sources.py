"""A file to import: what kind it is, and its sheets."""

import json
import re
import unicodedata
from collections.abc import Iterator
from functools import cached_property

from laden.exchange.characters import FORMATS
from laden.exchange.characters.fields import Json
from laden.exchange.sheets import Format, Sheet
from laden.model import maxima
from laden.model.amounts import Amount
from laden.model.decoder import read_bytes, within
from laden.model.errors import BadInput, listed, quoted
from laden.model.party import Party
from laden.reader.doubts import Doubts
from laden.reader.likeness import Names

KINDS = (
    f"characters from {listed(each.title for each in FORMATS)}; and CSV, XLSX, ODS, Markdown and plain text"
)
_UNKNOWN = f"Laden does not read this kind of file. It reads {KINDS}."
_NO_HEADER = "has no header row with a column called item or name"
_MOST_PARTS = 1_000_000
_COLOUR = re.compile(r"\x1b\[[\d;]*m")  # from a generator that printed to a terminal
_DATA = re.compile(r'\s*(\{|\[\s*[{"\]]|<(?!!--)[?!\w])')  # a note may start with a link or a checkbox


class Source:
    """A file to import. Its kind is told from its contents; `name` is only for messages."""

    def __init__(self, name: str, data: bytes, encoding: str = "utf-8-sig") -> None:
        if len(data) > maxima.IMPORT_BYTES:
            raise BadInput(f"{name} is larger than the limit of {maxima.IMPORT_BYTES // 10**6} MB.")
        self.name, self.data, self.encoding = name, data, encoding
        self._is_workbook = data.startswith(b"PK\x03\x04")

    @classmethod
    def at(cls, path: str, encoding: str = "utf-8-sig") -> "Source":
        """The file at a path. Raises BadInput if there is none, or it is too big."""
        return cls(path, read_bytes(path, maxima.IMPORT_BYTES), encoding)

    @cached_property
    def _text(self) -> str:
        try:
            text = self.data.decode(self.encoding)
        except UnicodeError:
            text = "\0"
        except (LookupError, ValueError):
            raise BadInput(
                f"There is no text encoding {quoted(self.encoding)}; try cp1252 or utf-16."
            ) from None
        if "\0" in text:
            raise BadInput(
                "This is not text in the expected encoding, nor an XLSX or ODS file. Save it as UTF-8, "
                "or name its encoding (--encoding cp1252 for Excel's plain CSV, utf-16 for its Unicode text)."
            )
        text = unicodedata.normalize("NFC", text.removeprefix("\N{ZERO WIDTH NO-BREAK SPACE}"))
        return _COLOUR.sub("", text)

    @cached_property
    def _character(self) -> tuple[Format, Json] | None:
        if self._is_workbook:
            return None
        if not (_DATA.match(self._text) or self.name.casefold().endswith(".json")):
            return None
        if self._text.lstrip().startswith("<"):
            raise BadInput(_UNKNOWN)
        if sum(map(self._text.count, "[{")) > _MOST_PARTS:
            raise BadInput(f"A character's file may have at most {_MOST_PARTS:,} lists and tables.")
        try:
            data = json.loads(self._text)
        except (ValueError, RecursionError) as error:
            raise BadInput(f"This is not valid JSON: {str(error)[:80]}.") from None
        for each in FORMATS:
            if isinstance(data, dict) and each.recognises(data):
                return each, data
        raise BadInput(_UNKNOWN)

    def game(self) -> str | None:
        """The shipped game that a character's file is for. An inventory does not say."""
        with within(self.name):
            return self._character and self._character[0].game(self._character[1])

    def sheets(self, names: Names, party: Party, doubts: Doubts, weight: Amount | None) -> list[Sheet]:
        """At least one. What is in doubt is added to `doubts`, or to a sheet's own reading.

        Raises BadInput, naming the file, if it cannot be read, is for another game, or has no things.
        """
        with within(self.name):
            if self._character:
                (form, data), game = self._character, names.rules.file
                if form.key not in game.imports:
                    raise BadInput(f"This is a character from {form.title}, and the party plays {game.name}.")
                return form.read(data, names, doubts)
            if self._is_workbook:
                sheets, lack = (
                    list(self._workbook(names, party, doubts)),
                    f"This {_NO_HEADER}, with things under it.",
                )
            else:
                sheets, lack = (
                    self._of_text(names, party, doubts, weight),
                    "There is nothing in this to import.",
                )
            if doubts.queries or any(each.things or each.role or each.reading.queries for each in sheets):
                return sheets or [Sheet()]
            raise BadInput(lack)

    def _workbook(self, names: Names, party: Party, doubts: Doubts) -> Iterator[Sheet]:
        from laden.exchange.inventories import tables, workbooks

        grids, hidden = workbooks.workbook_grids(self.data)
        yield Sheet(notes=[f"Skipped the sheet {name}: it is hidden." for name in hidden])
        for grid in grids:
            with within(f"sheet {grid.title}"):
                found = tables.read(grid, names, party, doubts, tables.holder_in(grid.title, party))
            yield from found or [Sheet(notes=[f"Skipped the sheet {grid.title}: it {_NO_HEADER}."])]

    def _of_text(self, names: Names, party: Party, doubts: Doubts, weight: Amount | None) -> list[Sheet]:
        from laden.exchange.inventories import columns, grids, markdown, notes, tables

        is_csv = self.name.casefold().endswith((".csv", ".tsv"))
        has_tables = markdown.has_tables(self._text)
        grid = None if has_tables else grids.csv_grid(self._text, columns.headings)
        # A pasted list may well start with "Treasure", so one heading makes a table only in a CSV file.
        if grid and (is_csv or max(map(columns.headings, grid.rows[: grids.HEADER_ROWS])) > 1):
            return tables.read(grid, names, party, doubts) or []
        if is_csv and not has_tables:
            raise BadInput(f"This {_NO_HEADER}.")
        return notes.read_note(self._text, names, party, doubts, weight)
