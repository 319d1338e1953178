"""Tokens, and the first and last steps of making them: cutting text into pieces, and nesting its asides."""

import re
from collections.abc import Iterator

from msgspec import Struct
from msgspec.structs import replace

from laden.model.amounts import Amount
from laden.reader.english import Kind

_PIECES = re.compile(
    r"""(?P<NAME>(?<![\w"])["“][^\W_][^"“”]{0,198}["”](?!\w))
    | (?P<DICE>(?<![\w.])\d{0,3}d\d{1,3}(?!\d)
        (?:\ ?[+-]\ ?\d{1,3}(?![\dd]))?  (?:\ ?[x×*]\ ?\d[\d,]{0,8}(?<!,))?)
    | (?P<TIMES>× | (?<![^\W\d])[x*](?=\ ?\d) | (?<=\d)x(?![a-z]) | (?<=\d\ )x(?=\ |$))
    | (?P<WORD>(?<!\d)[+][1-9](?![\d,.]?\d|\ ?[a-z]p\b)      # a bonus
        | (?<=[a-z]\ )[-−][1-5](?![\d,.]?\d|\ ?[a-z])
        | \d+(?:st|nd|rd|th)\b(?:-\w+)? | \#\d+ | [a-z]\.p\b\.?
        | [^\W\d_](?:[^\W\d_]|['’](?=\w)|-(?=[^\W\d_])|(?<![a-z]p)\d)*(?:(?<=s)['’])?)
    | (?P<NUMBER>\d{1,3}(?:[,'\u202f\u2009]\d{3}(?!\d))+(?:\.\d+)?
        | \d+,\d\d?(?=\ ?(?:kg|lb)) | (?:\d+\ )?\d+/[1-9]\d* | \d*[½¼¾⅓⅔] | \d*\.\d+ | \d+)
    | (?P<FILLER>\S)""",
    re.VERBOSE | re.IGNORECASE,
)
_QUOTES = str.maketrans("’′″”", "''\"\"")
_LEADS_TO_FIGURE = (Kind.WORTH, Kind.WEIGHS, Kind.TOTAL, Kind.HAS, Kind.HOLDING, Kind.IS, Kind.COLON)
_DEEPEST_ASIDE = 40


class Token(Struct, gc=False):
    """`word` is its text in lower case. A figure has an `amount` and a `unit`. An aside has an `inside`."""

    kind: Kind
    word: str
    start: int
    end: int
    amount: Amount | None = None
    unit: str = ""
    doubt: str = ""
    """`range` if it is the low end of one; `point` or `sign` if it could mean two things."""
    inside: "list[Token]" = []

    @property
    def is_unsure(self) -> bool:
        """Dice, or a number that could be read in two ways."""
        return self.amount is None or self.doubt in ("point", "sign")


NOTHING = Token(Kind.NONE, "", 0, 0)
"""What stands before the first token and after the last."""


def at(stream: list[Token], index: int) -> Token:
    """The token at an index; past either end, `NOTHING`."""
    return stream[index] if 0 <= index < len(stream) else NOTHING


def pieces(text: str) -> list[Token]:
    """Words, numbers, dice, names in quotes, and each other sign."""
    return [
        Token(Kind[str(piece.lastgroup)], piece[0].casefold().translate(_QUOTES), *piece.span())
        for piece in _PIECES.finditer(text)
    ]


def nested(flat: list[Token]) -> list[Token]:
    """One token for each aside. After a colon or a dash, it runs to the end of its sentence or bracket."""
    top: list[Token] = []
    opened: list[Token] = []
    for index, token in enumerate(flat):
        closes = token.word in (")", "]") or (token.word == ">" and at(flat, index - 2).word == "<")
        while (closes or token.kind is Kind.STOP) and opened and opened[-1].word == ":":
            opened.pop().end = token.start
        opens = token.word in ("(", "[") or (token.word == "<" and at(flat, index + 2).word == ">")
        level = opened[-1].inside if opened else top
        is_label = token.kind is Kind.COLON and at(flat, index - 1).kind not in _LEADS_TO_FIGURE
        if (is_label or opens) and len(opened) < _DEEPEST_ASIDE:
            level.append(Token(Kind.ASIDE, ":" if is_label else "(", token.start, flat[-1].end))
            opened.append(level[-1])
        elif closes and opened:
            opened.pop().end = token.end
        elif token.kind is Kind.STOP and opened:
            level.append(replace(token, kind=Kind.CLAUSE))
        elif is_label:
            level.append(replace(token, kind=Kind.COMMA))
        elif token.kind not in (Kind.FILLER, Kind.COLON):
            level.append(token)
            if opened and opened[-1].word == ":" and _is_whole_aside(flat, index):
                opened.pop().end = token.end
    return top


def _is_whole_aside(flat: list[Token], index: int) -> bool:
    """The 2 of `sword = 2 axe = 3` and of `rope: 2, tent: 3`."""
    before, token, after = (at(flat, index + n) for n in (-1, 0, 1))
    is_next = before.word == "=" or (before.kind is Kind.COLON and after.kind is Kind.COMMA)
    return token.kind in (Kind.NUMBER, Kind.DICE) and is_next


def every_token(stream: list[Token]) -> Iterator[Token]:
    """With those inside asides."""
    for token in stream:
        yield token
        if token.inside:
            yield from every_token(token.inside)
