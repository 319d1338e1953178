"""From pasted text to passages: without its Markdown, and with lines that a PDF wrapped made whole again."""

import re
from collections.abc import Iterator
from functools import cache
from typing import TYPE_CHECKING, NamedTuple

from laden.reader.english import CLASSES, NUMBERS, Kind
from laden.reader.nouns import ADJECTIVES

if TYPE_CHECKING:
    from markdown_it import MarkdownIt
    from markdown_it.token import Token

_FRONT_MATTER = r"\A\s*---\n(?:[\w -]+:.*\n)(?:.*\n){0,100}?---\n"
_WIKI_LINK = r"!?\[\[(?:[^\[\]|\n]{0,200}\|)?([^\[\]\n]{0,200})\]\]"
_BULLET = r"(?m)^([ \t]*)(?:[•◦▪▸▶►·–—➢✦]|-(?=[^\W\d])|\d{1,2}\.(?=[A-Z]))[ \t]*"
_MARKS = r"^\[(?:.|!\w+)\][+-]?\s*|==|(?<!\S)#[^\W\d]\S*|\*\*"  # checkbox, callout, tag
_SENTENCE_END = r"[^\W\d]{2}[)\]\"”]?[.!?](?:\s+[A-Z]|\s*$)|\)\."
_ARTICLES = (Kind.A, Kind.THE)
_FULL = 0.7
_LEADS_ON = {*_ARTICLES, Kind.OF, Kind.AND, Kind.WITH, Kind.WORTH, Kind.WEIGHS, Kind.HOLDING, Kind.HAS}
_NARROWEST_COLUMN = 24
_DEEPEST_LIST = 40


class Passage(NamedTuple):
    """A paragraph, a heading or a line of a list. `depth` counts the lists that it is in."""

    text: str
    line: int = 1
    depth: int = 0
    heading: bool = False
    struck_out: bool = False


def unlinked(text: str) -> str:
    """With each wiki link as the words that it shows."""
    return re.sub(_WIKI_LINK, r"\1", text)


def passages(text: str) -> Iterator[Passage]:
    """Every paragraph, heading and line of a list, in order. What is struck out is a passage of its own."""
    text = re.sub(r"\r\n?|[\f\v\u2028\u2029]", "\n", text)
    if front := re.match(_FRONT_MATTER, text):
        yield Passage(" ".join(front[0].strip("- \n").split()), heading=True, struck_out=True)
        text = "\n" * front[0].count("\n") + text[front.end() :]
    text = re.sub(_BULLET, r"\1- ", unlinked(text).replace("::", ": ").replace("(s)", "s"))
    depth, heading = 0, False
    for block in _markdown().parse(text):
        if block.type.startswith("list_item"):
            depth += block.nesting
        elif block.type.startswith("heading"):
            heading = block.nesting > 0
        elif block.map and block.type in ("inline", "fence"):
            lines = _lines(block) if block.children else [(line, "") for line in block.content.split("\n")]
            first = block.map[0] + 1 + (block.type == "fence")
            for number, (_, struck) in enumerate(lines, first):
                if struck:
                    yield Passage(struck, number, depth, struck_out=True)
            for offset, line in _unwrapped([" ".join(re.sub(_MARKS, "", line).split()) for line, _ in lines]):
                yield Passage(line, first + offset, depth, heading)


@cache
def _markdown() -> "MarkdownIt":
    from markdown_it import MarkdownIt

    # People indent lists and rule them off without meaning code or a heading by it.
    parser = MarkdownIt("commonmark", {"maxNesting": 4 * _DEEPEST_LIST}).enable("strikethrough")
    return parser.disable(["code", "lheading", "html_block", "reference"])


def _lines(block: "Token") -> list[tuple[str, str]]:
    """Each line's text, and what is struck out of it."""
    lines: list[tuple[list[str], list[str]]] = [([], [])]
    struck = 0
    for part in block.children or ():
        if part.type.endswith("break") or (part.type == "html_inline" and part.content.startswith("<br")):
            lines.append(([], []))
        elif part.type in ("s_open", "s_close"):
            struck += part.nesting
        elif part.type in ("text", "code_inline"):
            lines[-1][struck > 0].append(part.content)
    return [("".join(kept), "".join(gone)) for kept, gone in lines]


def _unwrapped(lines: list[str]) -> Iterator[tuple[int, str]]:
    """A line runs on if it stops in mid-phrase, or if it is a full line of prose."""
    widest = max(map(len, lines))
    is_prose = widest >= _NARROWEST_COLUMN and any(re.search(_SENTENCE_END, line) for line in lines)
    start, parts, brackets = 0, list[str](), 0
    for number, (line, following) in enumerate(zip(lines, [*lines[1:], ""], strict=True)):
        last = line.rpartition(" ")[2].casefold()
        brackets += line.count("(") - line.count(")")
        if last.endswith("-") and last[:-1].isalpha() and following[:1].islower():
            parts.append(line if last[:-1] in ADJECTIVES or last[:-1] in NUMBERS else line[:-1])
            continue
        parts.append(line + " ")
        runs_on = (brackets > 0 and ")" in following) or _stops_in_mid_phrase(line, following)
        if not (following and (runs_on or (is_prose and _is_full(line, following, _FULL * widest)))):
            if whole := "".join(parts).strip():
                yield start, whole
            start, parts, brackets = number + 1, [], 0


def _stops_in_mid_phrase(line: str, following: str) -> bool:
    """`a potion of` does; `a bag of holding` does not."""
    before, last = ["", "", *line.casefold().split()][-2:]
    if line[:1].isdigit() and before.endswith(",") and last.isdigit():  # `2 whips, 3`
        return True
    if last[-1:].isdigit() and re.match(r"[a-z]{2}([,.;)]| and |$)", following):  # `1,200` and then `gp,`
        return True
    is_tail = CLASSES.get(following.partition(" ")[0]) in (Kind.OF, Kind.WORTH, Kind.EACH)
    return is_tail or (CLASSES.get(last) in _LEADS_ON and (before != "of" or CLASSES[last] in _ARTICLES))


def _is_full(line: str, following: str, width: float) -> bool:
    has_no_room = len(line) + len(following.partition(" ")[0]) > width and not line.endswith(":")
    return has_no_room and (
        not following[:1].isupper() or line.endswith((".", ",")) or len(following) > width
    )
