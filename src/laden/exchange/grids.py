"""Rows of cells, from a CSV file or from the tables of a Markdown note."""

import csv
import io
import re
from collections.abc import Callable, Iterator

from msgspec import Struct

from laden.model import maxima
from laden.model.errors import BadInput
from laden.reader.layout import unlinked

Cell = str | float | int | bool
MOST_CELLS = 5_000_000
_END = "\0"
_RULE = r"(?m)^[ >]*\|?\s*:?-+:?\s*(\|\s*:?-+:?\s*)+\|?\s*$|^[ >]*\|\s*:?-+:?\s*\|\s*$"
_HEADING = re.compile(r" {0,3}(#{1,6}) +(.*)|\*\*([^*|]{1,100})\*\*:?\s*|([^-*|:#\s][^|:]{0,60}):\s*")


class Struck(str):
    """A cell that is struck through."""


class Bold(str):
    """A cell that is all in bold, as a heading inside a table is."""


class Grid(Struct):
    """`title` is a sheet's name, or the heading over a table. A table in a note starts with its header."""

    rows: list[list[Cell]]
    title: str = ""
    separator: str = ","
    is_in_note: bool = False


class Section(Struct):
    """A stretch of a note. `titles` are the headings over it, the nearest last."""

    titles: tuple[str, ...]
    text: str


def csv_grid(text: str, headings: Callable[[list[str]], int]) -> Grid | None:
    """The separator is the one under which an early row has the most known headings."""

    def split(lines: str, separator: str) -> list[list[Cell]]:
        rows = csv.reader(io.StringIO(lines, newline=""), delimiter=separator, skipinitialspace=True)
        return list(rows)  # type: ignore[arg-type]

    if max(map(text.count, "\r\n")) > 2 * maxima.ENTRIES or sum(map(text.count, ",;\t|")) > MOST_CELLS:
        raise BadInput(f"This is too long: a party may have at most {maxima.ENTRIES:,} entries.")
    try:
        starts = {each: split(text[:20_000], each)[:50] for each in ",;\t|"}
        scores = {
            each: max((headings(list(map(str, row))) for row in rows), default=0)
            for each, rows in starts.items()
        }
        if not scores[separator := max(scores, key=scores.__getitem__)]:
            return None
        *rows, last = split(f"{text}\n{_END}", separator)
    except csv.Error as error:
        raise BadInput(f"This cannot be read as a table: {error}.") from None
    if last != [_END]:
        raise BadInput(f"Row {len(rows) + 1} opens a quotation mark that is never closed.")
    return Grid(rows, separator=separator)


def has_tables(text: str) -> bool:
    return "|" in text and bool(re.search(_RULE, text))


def sections(text: str) -> Iterator[Section]:
    """A note, cut before each heading. A line that is all bold, or ends in a colon, is a lesser one."""
    titles: dict[int, str] = {}
    lines: list[str] = []
    for line in text.splitlines():
        if heading := _HEADING.fullmatch(line):
            yield Section(tuple(titles.values()), "\n".join(lines))
            level = len(heading[1]) if heading[1] else 7
            titles, lines = {n: each for n, each in titles.items() if n < level}, []
            titles[level] = unlinked(heading[2] or heading[3] or heading[4] or "").strip("*_: ")
        lines.append(line)
    yield Section(tuple(titles.values()), "\n".join(lines))


def tables(section: Section) -> tuple[list[Grid], str]:
    """Its Markdown tables, with their cells as plain text; and what is left of it without them."""
    if not has_tables(section.text):
        return [], section.text
    from markdown_it import MarkdownIt

    grids, rest = list[Grid](), section.text.split("\n")
    parser = MarkdownIt("commonmark").enable(["table", "strikethrough"]).disable(["code", "lheading"])
    is_in_table = False
    for token in parser.parse(unlinked(section.text)):  # a link's bar would otherwise end its cell
        if token.type == "table_open" and token.map:
            rest[slice(*token.map)] = [""] * (token.map[1] - token.map[0])
            grids.append(Grid([], "".join(section.titles[-1:]), "|", is_in_note=True))
        is_in_table = token.type == "table_open" or (is_in_table and token.type != "table_close")
        if token.type == "tr_open":
            grids[-1].rows.append([])
        elif token.type == "inline" and is_in_table:
            kept, struck, depth = "", "", 0
            for part in token.children or ():
                depth += part.nesting * (part.tag == "s")
                words = (
                    part.content
                    if part.type in ("text", "code_inline")
                    else " " * (part.type == "html_inline")
                )
                kept, struck = (kept, struck + words) if depth else (kept + words, struck)
            kept = re.sub(r"^\[.\] |^:?-{3,}:?$", "", " ".join(kept.split()))  # a checkbox, or a rule
            is_bold = re.fullmatch(r"\*\*[^*]+\*\*", token.content)
            grids[-1].rows[-1].append(Bold(kept) if is_bold else kept or Struck(struck.strip()))
    return grids, "\n".join(rest)
