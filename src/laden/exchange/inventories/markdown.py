"""A Markdown note as sections under headings, and a section's tables as grids."""

import re
from collections.abc import Iterator
from itertools import pairwise

from msgspec import Struct

from laden.exchange.inventories.grids import Bold, Grid, Struck
from laden.reader.layout import passages, unlinked

_RULE = r"(?m)^[ >]*\|?\s*:?-+:?\s*(\|\s*:?-+:?\s*)+\|?\s*$|^[ >]*\|\s*:?-+:?\s*\|\s*$"
_HEADING = re.compile(r" {0,3}(#{1,6}) +(.*)|\*\*([^*|]{1,100})\*\*:?\s*|([^-*|:#\s][^|:]{0,60}):\s*")
_MARKED_UP = re.compile(r"[*_<`\\&]|~~|\].")


class Section(Struct):
    """A stretch of a note, from a heading on. `titles` are the headings over it, the nearest last."""

    titles: tuple[str, ...]
    text: str


def has_tables(text: str) -> bool:
    """Whether some line is the rule under a table's header."""
    return "|" in text and bool(re.search(_RULE, text.replace("\r", "\n")))


def sections(text: str) -> Iterator[Section]:
    """A note, cut before each heading. A line that is all bold, or ends in a colon, is a lesser one."""
    titles: dict[int, str] = {}
    lines: list[str] = []
    for line in text.splitlines():
        if heading := _HEADING.fullmatch(unlinked(line)):
            yield Section(tuple(titles.values()), "\n".join(lines))
            level = len(heading[1]) if heading[1] else 7
            titles, lines = {n: each for n, each in titles.items() if n < level}, []
            titles[level] = (heading[2] or heading[3] or heading[4] or "").strip("*_: ")
        lines.append(line)
    yield Section(tuple(titles.values()), "\n".join(lines))


def tables(section: Section) -> tuple[list[Grid], list[str]]:
    """Its tables, with their cells as plain text; and its lines, with those of tables left empty."""
    grids, lines = list[Grid](), section.text.split("\n")
    if not has_tables(section.text):
        return grids, lines
    from markdown_it import MarkdownIt

    parser = MarkdownIt("commonmark").enable("table").disable(["code", "lheading", "inline"])
    tokens = parser.parse(unlinked(section.text))  # a link's bar would otherwise end its cell
    for token, following in pairwise(tokens):
        if token.type == "table_open" and token.map:
            lines[slice(*token.map)] = [""] * (token.map[1] - token.map[0])
            grids.append(Grid([], "".join(section.titles[-1:]), "|", is_in_note=True))
        elif token.type == "tr_open":
            grids[-1].rows.append([])
        elif token.type in ("th_open", "td_open"):
            grids[-1].rows[-1].append(_cell(following.content))
    return grids, lines


def plain(text: str) -> str:
    """As the reader sees it, without its Markdown. If all of it is struck out, it is `Struck`."""
    parts = list(passages(text))
    kept = " ".join(each.text for each in parts if not each.struck_out)
    return kept or Struck(" ".join(each.text.strip() for each in parts))


def _cell(text: str) -> str:
    if re.fullmatch(r":?-{3,}:?", text):  # people rule off the parts of a table
        return ""
    text = re.sub(r"(?<=\S) \[.\]$", "", text)  # a box to tick after a name
    if not _MARKED_UP.search(text):  # `#` and `-` alone are no Markdown here
        return " ".join(text.split())
    return Bold(plain(text)) if re.fullmatch(r"\*\*[^*]+\*\*", text) else plain(text)
