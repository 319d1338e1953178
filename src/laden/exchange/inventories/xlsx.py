"""How the cells of an XLSX file look."""

import re
from collections.abc import Iterator
from xml.etree import ElementTree
from zipfile import ZipFile

from laden.exchange.inventories.grids import ERROR, UNWORKED, Look, check_span

_PLACE = re.compile(rb"""<(?:\w+:)?c\s[^<>]{0,200}?\br=["']([A-Z]{1,3})(\d{1,9})""")
_CELL = re.compile(rb"<(?:\w+:)?c\s([^<>]{0,300})(?<!/)>(.{0,2000}?)</(?:\w+:)?c>", re.DOTALL)
_NO_VALUE = re.compile(rb"""t=["']e["']|</(?:\w+:)?f>\s*(?:<(?:\w+:)?v\s*/>|<v></v>|</)""")
_UNIT = re.compile(r'"\s*([A-Za-z]{1,8})\.?\s*"|\[\$([a-z]p)\b')


def looks(archive: ZipFile) -> dict[str, list[Look]]:
    """Each sheet's cells that are not plain values. Raises BadInput if a sheet spans too many."""
    for name in archive.namelist():
        if name.endswith(".xml") and (places := _PLACE.findall(archive.read(name))):
            check_span(
                max(_column(letters) for letters in {letters for letters, _ in places})
                * max(int(row) for _, row in places)
            )
    styles, struck = _styles(_part(archive, "styles.xml")), _struck_strings(archive)
    links = {each.get("Id"): each.get("Target", "") for each in _part(archive, "_rels/workbook.xml.rels")}
    found = {}
    for sheet in _part(archive, "workbook.xml").iterfind("{*}sheets/*"):
        target = "".join(links[value] for key, value in sheet.items() if key.endswith("}id"))
        xml = archive.read(target[1:] if target.startswith("/") else f"xl/{target}")
        if styles or struck or _NO_VALUE.search(xml):
            found[sheet.get("name", "")] = list(_cells(xml, styles, struck))
    return found


def _cells(xml: bytes, styles: dict[bytes, tuple[bool, str]], struck: set[bytes]) -> Iterator[Look]:
    for attributes, content in _CELL.findall(xml):
        given = dict(re.findall(rb"""(\w+)=["']([^"']*)""", attributes))
        if not (place := re.fullmatch(rb"([A-Z]{1,3})([1-9]\d*)", given.get(b"r", b""))):
            continue
        kind, (is_struck, unit) = given.get(b"t"), styles.get(given.get(b"s", b""), (False, ""))
        is_struck |= kind == b"s" and re.sub(rb"<[^<>]*>", b"", content) in struck
        trouble = ""
        if kind != b"str" and _NO_VALUE.search(attributes + content + b"</"):
            trouble = ERROR if kind == b"e" else UNWORKED
        if is_struck or unit or trouble:
            yield Look(int(place[2]) - 1, _column(place[1]) - 1, is_struck, unit, trouble)


def _part(archive: ZipFile, name: str) -> ElementTree.Element:
    return ElementTree.fromstring(
        archive.read(f"xl/{name}") if f"xl/{name}" in archive.namelist() else "<none/>"
    )


def _styles(styles: ElementTree.Element) -> dict[bytes, tuple[bool, str]]:
    """Each style that strikes through or shows a unit, by its number."""
    codes = {each.get("numFmtId"): each.get("formatCode", "") for each in styles.iterfind("{*}numFmts/*")}
    struck = {str(n) for n, font in enumerate(styles.iterfind("{*}fonts/*")) if _strikes(font)}
    found = {}
    for number, style in enumerate(styles.iterfind("{*}cellXfs/*")):
        unit, is_struck = _UNIT.search(codes.get(style.get("numFmtId"), "")), style.get("fontId") in struck
        if unit or is_struck:
            found[b"%d" % number] = is_struck, (unit[1] or unit[2]) if unit else ""
    return found


def _struck_strings(archive: ZipFile) -> set[bytes]:
    """The numbers of the shared strings whose words were selected and struck out, all of them."""
    found = set()
    for number, string in enumerate(_part(archive, "sharedStrings.xml")):
        runs = [run for run in string.iterfind("{*}r") if run.findtext("{*}t", "").strip()]
        if runs and all(map(_strikes, runs)):
            found.add(b"%d" % number)
    return found


def _strikes(font: ElementTree.Element) -> bool:
    return any(each.get("val") not in ("0", "false") for each in font.iterfind(".//{*}strike"))


def _column(letters: bytes) -> int:
    return int(sum((letter - 64) * 26**place for place, letter in enumerate(reversed(letters))))
