"""Noun phrases and figures: what `chunks` makes of a sentence."""

from functools import lru_cache
from typing import Literal

from msgspec import Struct

from laden.model.amounts import Amount
from laden.reader import nouns
from laden.reader.english import Kind
from laden.reader.tokens import Token
from laden.rules.names import singular
from laden.rules.ruleset import Rules

Spread = Literal["each", "all", ""]


class Figure(Struct, gc=False):
    """A price or a weight; or the load that an export says a thing counts for, which is neither.

    A `stated` one says that it is one. Any other sum of money could be coins.
    """

    kind: Literal["value", "weight", "load"]
    amount: Amount
    tokens: list[Token]
    spread: Spread = ""
    stated: bool = True
    per: str = ""
    """The noun in `10 gp per cask`."""

    @property
    def words(self) -> str:
        """The figure's tokens, in lower case."""
        return " ".join(token.word for token in self.tokens)


class Phrase(Struct, eq=False, gc=False):
    """A noun phrase, a sum of `money`, or a `figure`. It stands from `start` to `end` in its passage."""

    links: list[Token] = []
    """What leads to it from the phrase before."""
    start: int = -1
    end: int = -1
    det: Kind | None = None
    each: bool = False
    """As in `each gem`."""
    spread: Spread = ""
    """As in `5 gp each`, `20 bolts each`, `300 gp in all`."""
    count: Token | None = None
    times: bool = False
    pair: bool = False
    partitive: bool = False
    """As in `two of the gems`."""
    measure: Token | None = None
    words: list[Token] = []
    money: Token | None = None
    figure: Figure | None = None
    before: list[Figure] = []
    """Figures in front of the noun, as in `a 50 gp gem`."""
    asides: list[Token] = []

    @property
    def name(self) -> str:
        """Its words, in lower case."""
        return " ".join(token.word for token in self.words)

    @property
    def kinds(self) -> list[Kind]:
        """The kind of each of its links."""
        return [link.kind for link in self.links]

    @property
    def has_substance(self) -> bool:
        """It has a name, a count or a figure, and not only small words."""
        return bool(self.words or self.money or self.count or self.measure or self.before)

    @property
    def is_pronoun(self) -> bool:
        """`it`, `they` and the like."""
        return self.det in (Kind.IT, Kind.THEY)

    @property
    def is_bare(self) -> bool:
        """With no article, count or figure before it."""
        return not (self.det or self.count or self.pair or self.money or self.before or self.measure)


@lru_cache(maxsize=4096)
def head_of(name: str) -> str:
    """The noun that a name is about, in the singular: `tool` in `two sets of smith's tools +1`."""
    parts = [[word for word in part.split() if word[0].isalpha()] for part in name.casefold().split(" of ")]
    heads = [singular(words[-1]) for words in parts if words] or [""]
    return heads[1] if heads[1:] and heads[0] in nouns.PIECES - nouns.SMALL_VESSELS else heads[0]


def worth_of(money: Token, rules: Rules) -> Amount | None:
    """None if the number or the coin is not known."""
    if money.amount is None or money.is_unsure or (rules.coins and not money.unit):
        return None
    return money.amount * rules.coins.get(money.unit, 1)


def is_small_change(figure: Figure, larger: Figure, rules: Rules) -> bool:
    """Whether one figure goes on with another, as in `3 gp 4 sp` and `1 Bulk 2 L`."""
    unit = larger.tokens[-1].unit
    return figure.kind == larger.kind and figure.amount < rules.coins.get(unit, rules.units.get(unit, 0))


def as_figure(token: Token, rules: Rules, marker: Kind | None = None) -> Figure | None:
    """One token as a price or a weight. After the `marker` `worth` or `weighing`, a bare number will do."""
    is_weight = token.kind is Kind.WEIGHT or (token.kind is Kind.NUMBER and marker is Kind.WEIGHS)
    is_decimal = is_weight and token.doubt == "point"  # 1.125 may be a thousand coins, but not of pounds
    if token.amount is None or (token.is_unsure and not is_decimal):
        return None
    if is_weight:
        return Figure("weight", token.amount, [token])
    if token.kind is Kind.MONEY and not token.unit and "coin" in rules.units and marker:
        return Figure("weight", token.amount * rules.units["coin"], [token])
    if token.kind not in (Kind.MONEY, Kind.NUMBER) or marker is Kind.WEIGHS:
        return None
    value = token.amount if token.kind is Kind.NUMBER else worth_of(token, rules)
    return None if value is None else Figure("value", value, [token])
