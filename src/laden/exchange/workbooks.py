"""The sheets of an XLSX or ODS file, with what their values alone do not say.

Calamine reads the values. Errors, formulas with no result, struck-out cells and units in number formats are
not among those, so the file's XML is searched for them.
"""

import io
import re
import zipfile
import zlib
from collections.abc import Iterator
from xml.etree import ElementTree
from xml.parsers import expat

from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

from laden.exchange.grids import MOST_CELLS, Cell, Grid, Struck
from laden.model import maxima
from laden.model.errors import BadInput

_DAMAGE = (
    CalamineError,
    zipfile.BadZipFile,
    zlib.error,
    EOFError,
    RuntimeError,
    ValueError,
    OSError,
    KeyError,
)
_CELL = re.compile(rb"<(?:\w+:)?c\s([^<>]{0,300})(?<!/)>(.{0,2000}?)</(?:\w+:)?c>", re.DOTALL)
_UNWORKED = re.compile(rb"""t=["']e["']|</(?:\w+:)?f>\s*(?:<(?:\w+:)?v\s*/>|<v></v>|</)""")
Span = tuple[int, int, int]
"""A merged cell: its first row, its last row and its column."""


def workbook_grids(data: bytes) -> tuple[list[Grid], list[str]]:
    """The sheets that are shown, and the names of those that are hidden."""
    try:
        archive = zipfile.ZipFile(io.BytesIO(data))
        spans = _survey(archive)
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        is_ods = "content.xml" in archive.namelist()
        hidden = [each.name for each in book.sheets_metadata if each.visible != SheetVisibleEnum.Visible]
        grids = []
        for name in (each for each in book.sheet_names if each not in hidden):
            sheet = book.get_sheet_by_name(name, load_merged_cells=not is_ods)
            rows = [
                [cell if isinstance(cell, Cell) else str(cell) for cell in row]
                for row in sheet.to_python(skip_empty_area=False)
            ]
            merged = (
                spans.get(name, [])
                if is_ods
                else [(a[0], b[0], a[1]) for a, b in sheet.merged_cell_ranges or ()]
            )
            for first, last, column in merged:
                for row in rows[first + 1 : last + 1]:
                    if column < len(row) and isinstance(rows[first][column], str):
                        row[column] = rows[first][column]
            grids.append(Grid(rows, name))
        if not is_ods:
            _restyle(archive, grids)
    except (*_DAMAGE, expat.ExpatError, ElementTree.ParseError) as error:
        raise BadInput(f"This is not a readable XLSX or ODS file: {error}.") from None
    return grids, hidden


def _restyle(archive: zipfile.ZipFile, grids: list[Grid]) -> None:
    styles, paths = dict(_styles(archive)), _sheet_paths(archive)
    for grid in grids:
        xml = archive.read(paths[grid.title])
        for attributes, content in _CELL.findall(xml) if styles or _UNWORKED.search(xml) else ():
            given = dict(re.findall(rb"""(\w+)=["']([^"']*)""", attributes))
            if not (place := re.fullmatch(rb"([A-Z]{1,3})(\d+)", given.get(b"r", b""))):
                continue
            if given.get(b"t") != b"str" and _UNWORKED.search(attributes + content + b"</"):
                trouble = (
                    "has an error" if given.get(b"t") == b"e" else "is a formula that was never worked out"
                )
                where = f"sheet {grid.title}: cell {place[0].decode()}"
                raise BadInput(f"{where} {trouble}. Mend it in a spreadsheet program, and save it again.")
            row, column = int(place[2]) - 1, _column(place[1]) - 1
            if (
                (style := styles.get(given.get(b"s", b"")))
                and row < len(grid.rows)
                and column < len(grid.rows[row])
            ):
                (is_struck, unit), cell = style, grid.rows[row][column]
                if isinstance(cell, str):
                    grid.rows[row][column] = Struck(cell) if is_struck else cell
                elif unit:
                    grid.rows[row][column] = f"{cell:.15g} {unit}"


def _styles(archive: zipfile.ZipFile) -> Iterator[tuple[bytes, tuple[bool, str]]]:
    """Each style that strikes through or shows a unit, by its number."""
    if "xl/styles.xml" not in archive.namelist():
        return
    styles = ElementTree.fromstring(archive.read("xl/styles.xml"))
    codes = {each.get("numFmtId"): each.get("formatCode", "") for each in styles.iterfind("{*}numFmts/*")}
    strikes = [font.find("{*}strike") for font in styles.iterfind("{*}fonts/*")]
    struck = {
        str(n) for n, each in enumerate(strikes) if each is not None and each.get("val") not in ("0", "false")
    }
    for number, style in enumerate(styles.iterfind("{*}cellXfs/*")):
        words = re.search(r'"\s*([A-Za-z]{1,8})\.?\s*"|\[\$([a-z]p)\b', codes.get(style.get("numFmtId"), ""))
        if words or style.get("fontId") in struck:
            yield b"%d" % number, (style.get("fontId") in struck, (words[1] or words[2]) if words else "")


def _sheet_paths(archive: zipfile.ZipFile) -> dict[str, str]:
    links = ElementTree.fromstring(archive.read("xl/_rels/workbook.xml.rels"))
    targets = {each.get("Id"): each.get("Target", "") for each in links}
    paths = {}
    for sheet in ElementTree.fromstring(archive.read("xl/workbook.xml")).iterfind("{*}sheets/*"):
        target = "".join(targets[value] for key, value in sheet.items() if key.endswith("}id"))
        paths[sheet.get("name", "")] = target[1:] if target.startswith("/") else f"xl/{target}"
    return paths


def _column(letters: bytes) -> int:
    return int(sum((letter - 64) * 26**place for place, letter in enumerate(reversed(letters))))


def _survey(archive: zipfile.ZipFile) -> dict[str, list[Span]]:
    """Refuses what is too big, and returns the merged cells of an ODS file's sheets.

    The reader makes a cell for the whole rectangle up to the farthest one, so look before it does.
    """
    if sum(member.file_size for member in archive.infolist()) > maxima.IMPORT_BYTES:
        raise BadInput(f"Unpacked, this is larger than the limit of {maxima.IMPORT_BYTES // 10**6} MB.")
    merged: dict[str, list[Span]] = {}
    for name in archive.namelist():
        xml = archive.read(name) if name.endswith(".xml") else b""
        if (_ods_span(xml, merged) if name == "content.xml" else _xlsx_span(xml)) > MOST_CELLS:
            raise BadInput(
                f"A sheet here spans more than {MOST_CELLS:,} cells. Is there a stray one far away?"
            )
    return merged


def _xlsx_span(xml: bytes) -> int:
    cells = re.findall(rb"""<(?:\w+:)?c\s[^<>]{0,200}?\br=["']([A-Z]{1,3})(\d{1,9})""", xml)
    columns = max((len(column), column) for column, _ in cells or [(b"A", b"")])[1]
    return _column(columns) * max((int(row) for _, row in cells), default=0)


def _ods_span(xml: bytes, merged: dict[str, list[Span]]) -> int:
    """Of all sheets together, noting what is `merged`. A row or a cell may stand for many."""
    row = column = rows = columns = done = 0
    spans: list[Span] = []

    def start(tag: str, attributes: dict[str, str]) -> None:
        nonlocal row, column, rows, columns, done, spans
        if tag == "table:table":
            done, row, rows, columns = done + rows * columns, 0, 0, 0
            spans = merged.setdefault(attributes.get("table:name", ""), [])
        elif tag == "table:table-row":
            row, column = row + abs(int(attributes.get("table:number-rows-repeated", 1))), 0
        elif tag.endswith("table-cell"):
            if (down := int(attributes.get("table:number-rows-spanned", 1))) > 1:
                spans.append((row - 1, row + down - 2, column))
            column += abs(int(attributes.get("table:number-columns-repeated", 1)))
        if tag == "text:p" or any(key.startswith(("office:", "table:formula")) for key in attributes):
            rows, columns = row, max(columns, column)

    parser = expat.ParserCreate()
    parser.StartElementHandler = start
    parser.Parse(xml, True)
    return done + rows * columns
