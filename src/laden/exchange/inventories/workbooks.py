"""The sheets of an XLSX or ODS file, with what their values alone do not say.

Calamine reads the values. Errors, formulas with no result, struck-out cells and units in number formats are
not among those, so `xlsx` and `ods` search the file's XML for them.
"""

import io
import zipfile
import zlib
from xml.etree import ElementTree
from xml.parsers import expat

from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

from laden.exchange.inventories import ods, xlsx
from laden.exchange.inventories.grids import Cell, Grid, Look, Struck
from laden.model import maxima
from laden.model.errors import BadInput

_BAD_ARCHIVE = (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, OSError, KeyError)
_BAD_CONTENT = (CalamineError, ValueError, expat.ExpatError, ElementTree.ParseError)


def workbook_grids(data: bytes) -> tuple[list[Grid], list[str]]:
    """The sheets that are shown, and the names of those that are hidden.

    Raises BadInput for a file that is damaged or too big, and for a cell that has no value to go by.
    """
    try:
        archive = zipfile.ZipFile(io.BytesIO(data))
        if sum(member.file_size for member in archive.infolist()) > maxima.IMPORT_BYTES:
            raise BadInput(f"Unpacked, this is larger than the limit of {maxima.IMPORT_BYTES // 10**6} MB.")
        # Calamine makes a cell for the whole rectangle up to the farthest one, so look before it does.
        is_ods = "content.xml" in archive.namelist()
        looks = ods.looks(archive) if is_ods else xlsx.looks(archive)
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        hidden = [each.name for each in book.sheets_metadata if each.visible != SheetVisibleEnum.Visible]
        grids = []
        for name in (each for each in book.sheet_names if each not in hidden):
            sheet = book.get_sheet_by_name(name, load_merged_cells=not is_ods)
            values = sheet.to_python(skip_empty_area=False)
            grid = Grid(
                [[cell if isinstance(cell, Cell) else str(cell) for cell in row] for row in values], name
            )
            merges = () if is_ods else sheet.merged_cell_ranges or ()
            merged = [Look(row, column, down=last - row) for (row, column), (last, _) in merges]
            for look in (*looks.get(name, ()), *merged):
                _apply(look, grid)
            grids.append(grid)
    except (*_BAD_ARCHIVE, *_BAD_CONTENT) as error:
        raise BadInput(f"This is not a readable XLSX or ODS file: {error}.") from None
    return grids, hidden


def _apply(look: Look, grid: Grid) -> None:
    if look.trouble:
        where = f"sheet {grid.title}: cell {_letters(look.column)}{look.row + 1}"
        raise BadInput(f"{where} {look.trouble}. Mend it in a spreadsheet program, and save it again.")
    if look.row >= len(grid.rows) or look.column >= len(grid.rows[look.row]):
        return
    cell = grid.rows[look.row][look.column]
    if isinstance(cell, str):  # merged words are for each of their rows, but a figure counts once
        for row in grid.rows[look.row : look.row + look.down + 1]:
            row[look.column] = Struck(cell) if look.is_struck else cell
    elif look.unit:
        grid.rows[look.row][look.column] = f"{cell:.15g} {look.unit}"


def _letters(column: int) -> str:
    return (_letters(column // 26 - 1) if column >= 26 else "") + chr(ord("A") + column % 26)
