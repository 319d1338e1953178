"""Numbers as people write them: `2,300`, `two hundred and ten`, `a dozen`, `20-25`, `3d6 (11)`."""

import re
from typing import NamedTuple

from laden.model.amounts import Amount, amount
from laden.reader.english import MULTIPLES, NUMBERS, Kind
from laden.reader.tokens import Token, at

_HALF_DOZENS = ("half a dozen", "a half dozen", "half dozen", "a half-dozen", "half-dozen")


class Numeral(NamedTuple):
    """`value` is None for dice, and past all limits. The pieces before `end` are used up."""

    value: Amount | None
    end: int
    doubt: str = ""


def numeral(pieces: list[Token], start: int, follows_name: bool) -> Numeral | None:
    """The number that starts here, if one does. After a name, `2 - 50` is a label and a price."""
    first = at(pieces, start)
    if first.kind is Kind.DICE:
        rolled = _in_brackets(pieces, start + 1, Kind.NUMBER)
        return Numeral(digits(rolled.word), start + 4) if rolled else Numeral(None, start + 1)
    found = _in_digits(pieces, start) if first.kind is Kind.NUMBER else _in_words(pieces, start)
    if found and at(pieces, found.end).word in ("-", "–", "to", "or") and not follows_name:
        high = found.end + 1
        upper = _in_digits(pieces, high) if at(pieces, high).kind is Kind.NUMBER else _in_words(pieces, high)
        if upper and at(pieces, high).kind is first.kind:
            return Numeral(found.value, upper.end, "range")
    return found


def digits(word: str) -> Amount | None:
    """The number that these digits make; None if they make none, or one past the limits."""
    try:
        word = re.sub(r"^(\d+),(\d\d?)$", r"\1.\2", word)  # a decimal comma
        return amount(re.sub(r"['\u202f\u2009]", ",", word))
    except ValueError:
        return None


def _in_brackets(pieces: list[Token], start: int, kind: Kind) -> Token | None:
    opening, inner, closing = (at(pieces, start + n) for n in range(3))
    return inner if (opening.word, inner.kind, closing.word) == ("(", kind, ")") else None


def _in_digits(pieces: list[Token], start: int) -> Numeral:
    word, following = pieces[start].word, at(pieces, start + 1).word
    value = digits(word)
    if value is not None and _in_brackets(pieces, start + 1, Kind.DICE):
        return Numeral(value, start + 4)
    if value is not None and following in MULTIPLES:
        return Numeral(value * MULTIPLES[following], start + 2)
    return Numeral(value, start + 1, "point" if re.fullmatch(r"[1-9]\d{0,2}\.\d{3}", word) else "")


def _in_words(pieces: list[Token], start: int) -> Numeral | None:
    ahead = [piece.word for piece in pieces[start : start + 3]]
    for size in (1, 2, 3):
        if " ".join(ahead[:size]) in _HALF_DOZENS:
            return Numeral(6, start + size)
    first = end = start + (ahead[:1] == ["a"] and at(pieces, start + 1).word in MULTIPLES)
    thousands = part = 0
    while True:
        word, following = at(pieces, end).word, at(pieces, end + 1).word
        small = _small_number(word)
        if word in MULTIPLES and word != "k" and (end > start or word == "dozen") and part < 10**6:
            part = (part or 1) * MULTIPLES[word]
            if MULTIPLES[word] >= 1000:
                thousands, part = thousands + part, 0
        elif small is not None and (not part or (part % 10 == 0 and part >= 20 and part > small)):
            part += small
        elif not (word == "and" and thousands + part >= 100 and _small_number(following)):
            return Numeral(thousands + part, end) if end > first else None
        end += 1


def _small_number(word: str) -> int | None:
    """`seven`, `twenty-six`."""
    parts = word.split("-")
    return sum(NUMBERS[each] for each in parts) if all(each in NUMBERS for each in parts) else None
