"""The sheets of an ODS file. In its XML, a row or a cell may stand for many."""

import re
from collections.abc import Iterator
from xml.etree.ElementTree import Element, TreeBuilder
from xml.parsers import expat
from zipfile import ZipFile

from laden.exchange.inventories.grids import Cell, Grid, Odd, Struck, check_size, merge_down

_WORD = re.compile(r"[^\W\d]{2,}")
_STYLE = "table:style-name"
_DEFAULT_STYLE = "table:default-cell-style-name"


def grids(archive: ZipFile) -> Iterator[Grid]:
    """Raises BadInput if a sheet spans too many cells."""
    parts = [
        _tree(archive.read(name)) for name in ("styles.xml", "content.xml") if name in archive.namelist()
    ]
    struck, worded, hidden = (set[str]() for _ in range(3))
    for style in (each for part in parts for each in part.iter() if each.get("style:name")):
        facts = {key: value for each in style.iter() for key, value in each.items()}
        lines = {facts.get(f"style:text-line-through-{key}") for key in ("style", "type")} - {None}
        bases = {facts.get(f"style:{key}-style-name") for key in ("parent", "data", "apply")}
        if "none" not in lines and (lines or bases & struck):
            struck.add(facts["style:name"])
        if bases & worded or _WORD.search("".join(style.itertext())):
            worded.add(facts["style:name"])
        if facts.get("table:display") == "false":
            hidden.add(facts["style:name"])
    for table in parts[-1].iter("table:table"):
        grid = Grid([], table.get("table:name", ""), is_hidden=table.get(_STYLE, "") in hidden)
        yield grid if grid.is_hidden else _filled(grid, table, struck, worded)


def _tree(xml: bytes) -> Element:
    """With tags as they are written, prefix and all."""
    builder, parser = TreeBuilder(), expat.ParserCreate()
    parser.StartElementHandler, parser.EndElementHandler = builder.start, builder.end
    parser.CharacterDataHandler = builder.data
    parser.Parse(xml, True)
    return builder.close()


def _placed(elements: Iterator[Element], kind: str) -> Iterator[tuple[range, Element]]:
    """Each with the `rows` or `columns` that it stands for."""
    start = 0
    for element in elements:
        stop = start + abs(int(element.get(f"table:number-{kind}-repeated", 1)))
        yield range(start, stop), element
        start = stop


def _filled(grid: Grid, table: Element, struck: set[str], worded: set[str]) -> Grid:
    columns, width, merges = list(_placed(table.iter("table:table-column"), "columns")), 0, []
    for down, row in _placed(table.iter("table:table-row"), "rows"):
        cells = list[Cell]()
        for across, cell in _placed(iter(row), "columns"):
            of_column = "".join(each.get(_DEFAULT_STYLE, "") for at, each in columns if across.start in at)
            style = cell.get(_STYLE) or row.get(_DEFAULT_STYLE) or of_column
            if (value := _value(cell, style, struck, worded)) != "":
                check_size(down.stop, down.stop * (width := max(width, across.stop)))
                cells += [""] * (across.start - len(cells)) + [value] * len(across)
                merges.append((down.start, across.start, int(cell.get("table:number-rows-spanned", 1))))
        if cells:
            grid.rows += [[] for _ in range(len(grid.rows), down.start)] + [cells.copy() for _ in down]
    for merge in merges:
        merge_down(grid, *merge)
    return grid


def _value(cell: Element, style: str, struck: set[str], worded: set[str]) -> Cell:
    """A number, unless the sheet shows it with words."""
    paragraphs = [each for each in cell if each.tag == "text:p"]
    for space in cell.iter("text:s"):
        space.text = " " * int(space.get("text:c", 1))
    text = " ".join("".join(each.itertext()) for each in paragraphs)
    number = cell.get("office:value")
    is_unworked = cell.get("table:formula") and not (paragraphs or cell.get("office:value-type"))
    if is_unworked or cell.get("calcext:value-type") == "error":
        return Odd(text or "no value")
    crossed = ["".join(each.itertext()) for each in cell.iter() if each.get("text:style-name", "") in struck]
    if text and (style in struck or crossed):
        return Struck(text) if style in struck or "".join(crossed) == text else Odd(text)
    if number and ((words := _WORD.findall(text)) or style in worded):
        return f"{number} {words[0]}" if len(words) == 1 and text[0].isdigit() else Odd(text or number)
    return float(number) if number else text
