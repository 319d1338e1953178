"""The words, figures and ticks in an inventory's cells, as people write them."""

import re
from collections.abc import Iterable
from typing import Any, NamedTuple

from laden.exchange.exports import FORMULA_START
from laden.exchange.inventories.columns import FIGURES, Columns
from laden.exchange.inventories.grids import Cell, Row, cell_text
from laden.model import maxima
from laden.model.amounts import Amount, Value, Weight, shown
from laden.model.errors import BadInput, quoted
from laden.reader.doubts import Doubts
from laden.rules.ruleset import Rules

_KINDS: dict[str, Any] = dict.fromkeys(("weight", "total weight", "capacity", "free"), Weight)
_KINDS |= dict.fromkeys(("value", "total value"), Value)
_TICKS = dict.fromkeys("yes y x true ✓ ✔ ✅ [x] equipped worn pinned".split(), True)
_TICKS |= dict.fromkeys(("no", "n", "false", "[ ]", "❌", "✗"), False)
_BLANK = re.compile(r"(?i)[-–—?. ]*|n/?a|none|unknown|tbd|varies|priceless")
_ERROR = re.compile(r"#(?:[A-Z/0]{3,}[!?]|N/A)|Err:\d+")
_FORMULA = re.compile(f"'{FORMULA_START}")
_OF_ONE = re.compile(r"(?i)\s*\(?(?:\b(?:each|ea|apiece|per \w+)\b\.?|/\s*(?:(?:each|ea|unit)\b\.?|$))\)?")
_OF_ALL = re.compile(r"(?i)\s*\(?\b(?:total|in all|for all)\b\)?")


class Figure(NamedTuple):
    """`of` is `one` or `all`, if the cell says which."""

    amount: Amount
    of: str = ""


def is_blank(text: str) -> bool:
    """Whether a cell is empty, or says that it is: `-`, `?`, `n/a`."""
    return not text or bool(_BLANK.fullmatch(text))


def check_no_error(text: str) -> None:
    """Raises BadInput for what a spreadsheet shows where a formula failed."""
    if text[:1] in "#E" and _ERROR.fullmatch(text):
        raise BadInput(f"A cell has the error {text}. Mend it, and save the sheet again.")


def tick(text: str) -> bool | None:
    """Yes or no, if that is what a cell says."""
    return _TICKS.get(text.casefold())


def small_count(text: str) -> int | None:
    """The count in a cell that has only digits, and not more than a count may."""
    return int(text) if text.isdecimal() and len(text) < 13 else None


def whole(count: Amount) -> int:
    """Raises BadInput for what cannot be a count of things."""
    if count.denominator != 1 or not 0 <= count <= maxima.FIGURE:
        raise BadInput(f"The quantity must be a whole number, not {shown(count)}.")
    return int(count)


class Cells:
    """A table's cells by their column. One that the table lacks is empty."""

    def __init__(
        self, columns: Columns, rows: list[Row], separator: str, rules: Rules, doubts: Doubts
    ) -> None:
        self.columns, self.rows, self._at = columns, rows, columns.at
        self._rules, self._doubts = rules, doubts
        indexes = [index for column, index in columns.at.items() if column in FIGURES]
        self._decimal = _decimal_mark((row[index] for row in rows for index in indexes), separator)
        self._figures: dict[tuple[str, Cell], Figure | None] = {}

    def text(self, row: Row, column: str) -> str:
        """Without the apostrophe that keeps a spreadsheet from running it."""
        if column not in self._at:
            return ""
        text = cell_text(row[self._at[column]])
        return text[1:] if text[:1] == "'" and _FORMULA.match(text) else text

    def name(self, row: Row, column: str) -> str:
        """The same, but empty for `-` or `none`. In our own export, those are names."""
        text = self.text(row, column)
        return "" if text and not self.columns.is_export and is_blank(text) else text

    def switch(self, row: Row, column: str) -> bool | int | None:
        """Yes, no, a count or nothing. Raises BadInput for anything else."""
        text = self.text(row, column)
        if tick(text) is not None or is_blank(text):
            return tick(text)
        if (count := small_count(text)) is None:
            raise BadInput(f"{column} is yes or no, not {quoted(text)}.")
        return count

    def figure(self, row: Row, column: str) -> Figure | None:
        """In the party's units. Raises BadInput if it has digits and is no figure."""
        return self.read(row[self._at[column]], column) if column in self._at else None

    def read(self, cell: Cell, column: str) -> Figure | None:
        """The figure in one cell of a column."""
        if (key := (column, cell)) not in self._figures:
            try:
                self._figures[key] = self._parse(cell, column)
            except BadInput:
                if column not in ("weight", "value") or re.search(r"[\d#]", str(cell)):
                    raise
                self._doubts.assume(f"{quoted(cell_text(cell))} is no {column}, so it is passed over.")
                self._figures[key] = None
        return self._figures[key]

    def _parse(self, cell: Cell, column: str) -> Figure | None:
        text, of = cell_text(cell), ""
        check_no_error(text)
        if is_blank(text):
            return None
        # Spreadsheets write very small and very large figures with an exponent.
        if not isinstance(cell, str) or re.fullmatch(r"\d(\.\d+)?E[-+]\d\d", text):
            text = f"{float(cell):.9f}"
        else:
            text, of = _one_or_all(text)
            text = self._with_point(text, is_count=column not in _KINDS)
        if text[-1:].isdigit():
            text += f" {self.columns.units.get(column, '')}"
        try:
            return Figure(self._rules.hook(_KINDS.get(column), text.strip()), of)
        except ValueError as error:
            raise BadInput(str(error)) from None

    def _with_point(self, text: str, is_count: bool) -> str:
        """A figure as it is written in English, with no sign of currency."""
        text = text.replace("\xa0", " ").strip("$€£~≈ ")
        text = re.sub(r"(?<=\d)[\s'’](?=\d{3}\b(?!/))", "", text)
        if is_count and re.fullmatch(r"[1-9]\d{0,2}([.,]\d{3})+", text):
            return re.sub("[.,]", "", text)
        if not self._decimal and re.search(r"\d[.,]\d", text):
            raise BadInput(f"{quoted(text)} is thousands or a decimal: write it like 1200 or 1,2.")
        return text.replace(".", "").replace(",", ".") if self._decimal == "," else text


def _one_or_all(text: str) -> tuple[str, str]:
    """The first figure alone, and what it is of. `50 gp (150 gp in all)` says that by its second."""
    first = re.sub(r"\s*\(.*\d.*\)$", "", text) or text
    bare = _OF_ALL.sub("", _OF_ONE.sub("", first))
    for words, pattern, of in (
        (first, _OF_ONE, "one"),
        (first, _OF_ALL, "all"),
        (text, _OF_ONE, "all"),
        (text, _OF_ALL, "one"),
    ):
        if pattern.search(words):
            return bare, of
    return bare, ""


def _decimal_mark(cells: Iterable[Cell], separator: str) -> str:
    """A point or a comma, if some figure in the file shows which; `1,200` alone does not."""
    text = " | ".join({cell for cell in cells if isinstance(cell, str)})

    def is_decimal(mark: str) -> bool:
        not_thousands, after_zero = rf"\d\{mark}(\d{{1,2}}|\d{{4,}})\b", rf"\b0\{mark}\d"
        after_the_other = rf"\d[.,]\d{{3}}(?<!\{mark}...)\{mark}\d"
        return bool(re.search(f"{not_thousands}|{after_zero}|{after_the_other}", text))

    marks = "".join(filter(is_decimal, ".,"))
    if len(marks) == 2:
        raise BadInput("Some figures here have a decimal point and some a decimal comma. Use only one.")
    return marks or ("" if separator == ";" else ".")
