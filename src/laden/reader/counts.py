"""How many of a find there are, and what one of them weighs and is worth."""

import math
from fractions import Fraction

from msgspec.structs import replace

from laden.model.amounts import Amount, exact, ratio, shown
from laden.model.errors import quoted
from laden.model.party import Thing
from laden.reader.doubts import Doubts
from laden.reader.english import Kind
from laden.reader.finds import Find, Mark, Role
from laden.reader.lexer import unit_of
from laden.reader.likeness import Names
from laden.reader.phrases import Figure
from laden.rules.names import PAIRS, fold, is_plural, plural

_ROUNDING = Fraction(1, 200)
"""A weight this near to the book's is the book's, printed to two places."""
_LOOSE_PIECES = 10
"""Fewer than this many of something that is sold by the bag are bags."""


def is_for_each(find: Find) -> bool:
    """`each guard has 5 sp`; `eight quivers holding 20 bolts each`."""
    group = find.group
    if group.role not in (Role.OBJECT, Role.CONTENTS) or group.verb is not Kind.HAS:
        return bool(find.phrase.money) and find.phrase.spread == "each"
    if group.link == "of" and group.owner and group.owner.number > 1 and (find.count or find.phrase.money):
        return True  # `2 bags of 50 sp`
    return group.each or find.phrase.spread == "each" or bool(group.owner and group.owner.phrase.each)


def bearers(find: Find, doubts: Doubts) -> int | None:
    """How many there are that each have this. None while that is being asked."""
    if not is_for_each(find) or (find.phrase.money and find.phrase.money.is_unsure):
        return 1  # what the dice came to is asked, in all
    bearer = find.group.owner if find.group.role is not Role.SUBJECT else None
    count = bearer and (bearer.count or bearer.meant.count)
    if count and not count.is_unsure:
        return int(count.amount or 0)
    about = bearer.text if bearer else find.text
    return doubts.count(about, f"How many are there, that each have {quoted(find.text)}?")


def count_of(find: Find, doubts: Doubts, typed: bool) -> int | None:
    """None while it is being asked about. In text that was `typed`, a number is never a label."""
    about, count = find.text, find.count
    how_many = f"How many are {quoted(about)}?"
    if (count and count.is_unsure) or Mark.PARTLY_GONE in find.marks:
        return doubts.count(about, how_many)
    if find.number.denominator != 1 and not (find.match and find.match.item.per):
        return doubts.count(about, f"{how_many} A count is a whole number.")
    if count and not typed and _may_be_label(find):
        return doubts.count(about, f"Is {shown(find.number)} a count in {quoted(about)}? How many are there?")
    if not find.is_counted and _needs_count(find, typed):
        return doubts.count(about, how_many)
    if _is_one_priced_each(find):
        return doubts.count(about, f"{quoted(about)} is priced for each of several. How many are there?")
    if count and count.doubt == "range":
        doubts.assume_low_end(about)
    if find.is_many and not (find.is_counted or find.figures or find.measure):
        doubts.assume(f"{quoted(about)} has no count, so it is one.")
    number = ratio(find.number, 2) if is_one_pair(find) else find.number
    return max(0, math.ceil(number - find.fewer))


def is_one_pair(find: Find) -> bool:
    """`a pair of boots` is one thing, and `a pair of daggers` two. So are earrings that are priced each."""
    is_priced_each = not find.count and any(each.spread == "each" for each in find.figures.values())
    return find.phrase.pair and plural(find.head) in PAIRS and not is_priced_each


def _needs_count(find: Find, typed: bool) -> bool:
    if find.phrase.each or (find.is_coin and not (typed and find.match and find.name == find.match.base)):
        return True
    if not is_plural(find.name):
        return False
    if find.figures:
        return any(figure.spread == "each" and figure.tokens for figure in find.figures.values())
    return find.phrase.det is Kind.SOME and (typed or find.is_magic or find.is_treasure)


def _is_one_priced_each(find: Find) -> bool:
    price = find.figures.get("value")
    if not price or price.spread != "each" or price in find.phrase.before:
        return False
    is_one_of_several = find.count or find.phrase.pair or find.part_of or Mark.SHARES_PRICE in find.marks
    return not (is_one_of_several or is_for_each(find) or (find.inside and find.inside.is_many))


def _may_be_label(find: Find) -> bool:
    """`21 Empty` and `Mule 2` have a number, and a name that is not plural."""
    if find.number <= 1 or is_plural(find.name) or find.phrase.times or find.figures or find.is_listed:
        return False
    is_title = find.start == 0 and find.name.istitle() and not find.match
    return find.count_is_last or (is_title and plural(find.name) != find.name)


def of_one(find: Find, figure: Figure, qty: int, doubts: Doubts) -> Amount:
    """A figure for one of them, asking whether it was for each or for all where nothing says."""
    if any(token.doubt == "range" for token in figure.tokens):
        doubts.assume_low_end(figure.words)
    spread: str = figure.spread
    usual = getattr(find.match.item, figure.kind) if find.match else None
    if qty > 1 and figure.amount and not spread:
        is_a_set = find.phrase.pair or (find.inside and find.inside.head == "set")
        if is_a_set or (usual and usual * qty == figure.amount):
            spread = "all"
        elif not (find.phrase.times or usual == figure.amount):
            question = f"In {quoted(find.text)}, is {figure.words} for each of them, or for all?"
            spread = doubts.choose(f"{find.text}: {figure.words}", question, "each", "all")
    times = qty if spread == "all" else 1
    if (
        usual
        and figure.amount
        and figure.kind == "weight"
        and abs(usual * times - figure.amount) <= _ROUNDING
    ):
        return exact(usual)
    return _storable(ratio(figure.amount, times))


def measured(find: Find, thing: Thing, names: Names, doubts: Doubts) -> Thing:
    """`100 ft of rope` is two; `40 caltrops` are two bags; `10 lb of rations` are five."""
    item = names.rules.facts(replace(thing, weight=None))
    unit, measure = unit_of(item, names), find.measure
    lot = names.rules.file.lots.get(item.lot)
    each_weighs = ratio(lot.weight, lot.size) if lot else item.weight
    is_an_amount = thing.item in names.rules.items and not (find.count or find.phrase.det)
    is_by_weight = is_an_amount or bool(unit and unit.kind is Kind.WEIGHT)
    if is_by_weight and each_weighs and thing.weight and find.figures.get("weight") in find.phrase.before:
        qty = math.ceil(thing.qty * ratio(thing.weight, each_weighs))
        return _recounted(replace(thing, weight=None), qty, find)
    if unit and unit.amount and measure and measure.amount and measure.unit == unit.unit:
        units = ratio(measure.amount, unit.amount)
        if units.denominator == 1 or measure.unit != "inches":
            return _recounted(thing, thing.qty * math.ceil(units), find)
        thing = _cut(thing, units, names)
    elif unit and unit.amount and _are_loose(find, thing.qty, item.sold_in):
        bags = math.ceil(ratio(thing.qty, unit.amount))
        doubts.assume(f"{quoted(find.text)} is {shown(bags)} × a {item.sold_in} of {item.per}.")
        return _recounted(thing, bags, find)
    words = find.passage.text[measure.start : measure.end] if measure else ""
    if words in thing.note + thing.item:
        return thing
    return replace(thing, note=", ".join(filter(None, (words, thing.note))))


def _are_loose(find: Find, qty: int, bag: str) -> bool:
    return bool(bag) and qty >= _LOOSE_PIECES and fold(bag) not in fold(find.name).split()


def _cut(thing: Thing, part: Amount, names: Names) -> Thing:
    """30 ft of a rope that is listed at 50 weighs and costs its part, unless the game counts slots."""
    item = names.rules.facts(thing)
    if thing.weight is None and not (item.lot or names.rules.file.load.default_weight):
        thing = replace(thing, weight=_storable(item.weight * part))
    if thing.value is None and item.value is not None:
        thing = replace(thing, value=_storable(item.value * part))
    return thing


def _recounted(thing: Thing, qty: int, find: Find) -> Thing:
    """The same goods in other units. Figures that the text gave keep their totals."""
    stated = {key: figure for key in find.figures if (figure := getattr(thing, key)) is not None}
    each = {key: _storable(ratio(figure * thing.qty, qty or 1)) for key, figure in stated.items()}
    return replace(thing, qty=qty, **each)


def _storable(figure: Amount) -> Amount:
    """A party file holds no fraction finer than a billionth."""
    return exact(Fraction(figure).limit_denominator(10**9))
