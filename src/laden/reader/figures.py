"""Joining a number to its unit: `2,300gp`, `412 tarnished silver coins`, `Gold: 300`, `50-ft.`, `3 lbs`."""

import re
from fractions import Fraction

from msgspec.structs import replace

from laden.model.amounts import Amount, exact
from laden.reader import english, nouns
from laden.reader.english import CLASSES, Kind
from laden.reader.likeness import Names
from laden.reader.numerals import Numeral, digits, numeral
from laden.reader.tokens import Token, at
from laden.rules.names import fold, is_plural, singular

_MOST_ADJECTIVES = 2
_HEAP_OF_COINS = 100
"""So many `gold somethings` are coins by another name."""


def with_figures(pieces: list[Token], names: Names) -> list[Token]:
    """The same pieces, with one token for each count, sum of money, weight and measure."""
    joiner, index = _Joiner(pieces, names), 0
    while index < len(pieces):
        token, index = joiner.figure(index) or (pieces[index], index + 1)
        joiner.done.append(token)
    return joiner.done


class _Joiner:
    """Each method looks at the pieces from an index on, and gives what it finds with the index after it."""

    def __init__(self, pieces: list[Token], names: Names) -> None:
        self.pieces, self.names, self.rules = pieces, names, names.rules
        self.load_unit = names.rules.file.load.unit.casefold() or "enc"
        self.done: list[Token] = []

    def word(self, index: int) -> str:
        return at(self.pieces, index).word

    @property
    def before(self) -> Token:
        return at(self.done, len(self.done) - 1)

    @property
    def follows_name(self) -> bool:
        return self.before.kind not in (Kind.NONE, Kind.FILLER) and self.before.word not in CLASSES

    def figure(self, start: int) -> tuple[Token, int] | None:
        first, in_dollars = self.pieces[start], self.word(start) == "$"
        number = numeral(self.pieces, start + in_dollars, self.follows_name)
        if (number := number or self.one_unit(start)) is None:
            return self.unit_first(start)
        value, end, doubt = self.with_thousands(start, number)
        unit_at = end + (self.word(end) == "-" and self.pieces[end].start == self.pieces[end - 1].end)
        coin = self.coin(unit_at, value or 0)
        if self.before.word in english.NUMBERED and first.kind is Kind.NUMBER and not coin:
            return replace(first, kind=Kind.WORD), start + 1
        kind, unit = Kind.DICE if value is None else Kind.NUMBER, ""
        if in_dollars or coin:
            kind, (unit, end) = Kind.MONEY, coin or (self.rules.coin, end)
            doubt = "sign" if self.is_negative(first) else doubt
        elif value is not None and (measure := self.measure(unit_at)):
            kind, unit, size, end = measure
            value = exact(value * size)
        word = " ".join(piece.word for piece in self.pieces[start:end])
        return Token(kind, word, first.start, self.pieces[end - 1].end, value, unit, doubt), end

    def one_unit(self, start: int) -> Numeral | None:
        """`a week of`, `half a kilo of`."""
        is_half = self.word(start) == "half"
        unit_at = start + is_half + 1
        has_frame = self.word(unit_at - 1) in ("a", "an") and self.word(unit_at + 1) == "of"
        if not (has_frame and self.measure(unit_at)):
            return None
        return Numeral(Fraction(1, 2) if is_half else 1, unit_at)

    def with_thousands(self, start: int, number: Numeral) -> Numeral:
        """`1 200 gp` is one sum, but `2 100 gp gems` are two gems."""
        last = self.word(start + 1)
        if self.follows_name or not re.fullmatch(r"\d{1,3} \d{3}", f"{self.word(start)} {last}"):
            return number
        coin = self.coin(start + 2, 0)
        is_one = last[0] == "0" or (coin and not self.is_noun(coin[1]))
        return Numeral(int(self.word(start) + last), start + 2) if is_one else number

    def is_negative(self, first: Token) -> bool:
        """`-50 gp`, but not `ruby-50 gp` or `ruby - 50 gp`."""
        sign, earlier = self.before, at(self.done, len(self.done) - 2)
        stands_apart = earlier.kind is Kind.NONE or earlier.end < sign.start
        return sign.word in ("-", "−") and sign.end == first.start and stands_apart

    def unit_first(self, start: int) -> tuple[Token, int] | None:
        """`gp: 129`, `Gold 300`, `Bulk 2`, `weight L`, `light Bulk`."""
        first = self.pieces[start]
        if CLASSES.get(self.before.word) is Kind.WEIGHS and first.word in self.rules.units:
            return replace(first, kind=Kind.WEIGHT, amount=self.rules.units[first.word]), start + 1
        pair = {first.word, self.word(start + 1)}
        if len(pair) == 2 and self.rules.file.load.small_unit and pair <= self.rules.units.keys():
            small = min(self.rules.units[each] for each in pair)
            return replace(first, kind=Kind.WEIGHT, amount=small, end=self.pieces[start + 1].end), start + 2
        index = start + 1 + (self.word(start + 1) in english.COIN_WORDS)
        index += self.word(index) in (":", "=")
        number = at(self.pieces, index)
        in_a_name = self.before.kind is Kind.WORD and self.follows_name
        if number.kind is not Kind.NUMBER or in_a_name or self.is_plain(index + 1):
            return None
        coin = self.coin_called(first.word)
        if not coin and first.word != self.load_unit:
            return None
        kind, word = Kind.MONEY if coin else Kind.WEIGHT, f"{number.word} {first.word}"
        return Token(kind, word, first.start, number.end, digits(number.word), coin), index + 1

    def is_plain(self, index: int) -> bool:
        """Whether this is a word that could be part of a name."""
        word = self.word(index)
        is_small = word in CLASSES or word in english.NUMBERS or f"{word} {self.word(index + 1)}" in CLASSES
        return at(self.pieces, index).kind is Kind.WORD and not is_small

    def is_noun(self, index: int) -> bool:
        """Whether a name goes on here, as after the gold of `2 gold rings` or `2 gold and ruby rings`."""
        word = self.word(index)
        if word in ("and", "or"):
            return self.word(index + 1) in nouns.ADJECTIVES
        is_participle = word.endswith(("ed", "ly")) or word in english.PARTICIPLES
        return self.is_plain(index) and (self.is_plain(index + 1) or not is_participle)

    # Coins

    def coin(self, start: int, count: Amount) -> tuple[str, int] | None:
        """The coin that is named here. A coin of no stated kind has no name."""
        if at(self.pieces, start).kind is not Kind.WORD:
            return None
        if self.word(start) in english.COIN_WORDS and self.word(start + 1) == "of":
            coin = self.coin_called(self.word(start + 2))
            return (coin, start + 3) if coin and not self.is_noun(start + 3) else None
        for index in range(start, start + _MOST_ADJECTIVES + 1):
            if coin := self.minted(index, count):
                return None if fold(self.word(index + 2)) in map(fold, nouns.PURSES) else (coin, index + 2)
            coin = self.coin_called(self.word(index))
            stands_alone = not self.is_noun(index + 1) or self.word(index + 1) in nouns.MONEY
            if coin and index == start and (stands_alone or self.is_symbol(index, coin)):
                return coin, index + 1
            if index == start and self.word(index) in english.COIN_SYMBOLS and self.rules.coins:
                return "", index + 1
            if self.word(index) in ("coin", "coins") and not self.is_noun(index + 1):
                return coin, index + 1
            if not self.is_plain(index):
                break
        return self.initial(start)

    def minted(self, index: int, count: Amount) -> str:
        """A coin's name of two words: `gold pieces`, `silver coins`, `gold crowns`."""
        if any(at(self.pieces, each).kind is not Kind.WORD for each in (index, index + 1)):
            return ""
        metal, noun = self.coin_called(self.word(index)), self.word(index + 1)
        is_repeated = noun in english.COIN_SYMBOLS and self.coin_called(noun) == metal
        if metal and (noun in english.COIN_WORDS or is_repeated or self.is_nickname(index + 1, count)):
            return metal
        return self.coin_called(f"{self.word(index)} {noun}")

    def is_nickname(self, index: int, count: Amount) -> bool:
        """`40 gold crowns` are coins, and so is any `gold something` that a thing is worth."""
        word, is_price = self.word(index), CLASSES.get(self.before.word) is Kind.WORTH
        if word in english.COIN_NICKNAMES:
            return count >= 10 or is_price
        is_listed = self.names.knows(f"{self.word(index - 1)} {word}")
        is_goods = is_listed or singular(word) in nouns.BULLION or self.names.match(word)
        is_many = self.is_plain(index) and is_plural(word)
        return is_many and (is_price or count >= _HEAP_OF_COINS) and not is_goods

    def is_symbol(self, index: int, coin: str) -> bool:
        """`gp` is a coin whatever follows. `gold` may not be."""
        return self.word(index).replace(".", "").rstrip("'s") == coin.casefold().rstrip("s")

    def initial(self, index: int) -> tuple[str, int] | None:
        """`50g` is gold, but not in `weighs 50g`, `50g of saffron` or `area 39c`."""
        coin = {"g": "gp", "s": "sp", "c": "cp"}.get(self.word(index), "")
        is_grams = CLASSES.get(self.before.word) is Kind.WEIGHS or self.rules.file.load.unit == "kg"
        is_other = (is_grams and coin == "gp") or self.before.word in english.NUMBERED
        is_coin = coin in self.rules.coins and not is_other and self.word(index + 1) != "of"
        return (coin, index + 1) if is_coin else None

    def coin_called(self, words: str) -> str:
        listed = self.rules.find(words.replace(".", "").removesuffix("'s")) if words else None
        return listed if listed and listed in self.rules.coins else ""

    # Other units

    def measure(self, index: int) -> tuple[Kind, str, Amount, int] | None:
        """A weight in the game's unit; or a length, a time or a volume, in the smallest unit of its kind."""
        word = self.word(index)
        for wording, end in ((f"{word} {self.word(index + 1)}", index + 2), (word.split("-")[0], index + 1)):
            if wording in english.MEASURES:
                return Kind.MEASURE, *english.MEASURES[wording], end
        one = word.removesuffix("s")
        is_english = one in english.WEIGHT_UNITS or one in english.WEIGHT_UNITS.values()
        if not is_english and len(word) > 3 and self.is_plain(index + 1) and fold(word) in self.names.stems:
            return None  # `2 light crossbows` weigh nothing like 2 L
        for unit in (word, one, english.WEIGHT_UNITS.get(one), f"{word}s"):
            if unit in self.rules.units:
                return Kind.WEIGHT, unit, self.rules.units[unit], index + 1
        if word == self.load_unit:
            return Kind.WEIGHT, word, 1, index + 1
        return (Kind.MEASURE, "foreign weight", 1, index + 1) if is_english else None
