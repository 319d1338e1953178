"""What every character format has: a purse, a body, and a flat list of items that name their containers."""

import math
import re
from collections import defaultdict
from collections.abc import Iterable
from typing import Generic, NamedTuple, TypeVar

from msgspec.structs import replace

from laden.exchange.characters.fields import Json, as_number, field, number, tidy
from laden.exchange.sheets import Sheet
from laden.model import maxima
from laden.model.errors import quoted
from laden.model.party import Thing
from laden.rules.names import fold
from laden.rules.ruleset import Rules

T = TypeVar("T")
_WEIGHT = re.compile(r"(?i)(?<![\d.,])\d{1,4}(\.\d{1,3})? ?(lb|pound|kg)")


class Packed(NamedTuple, Generic[T]):
    """An item, how many containers it lies in, and what lies in it."""

    item: T
    depth: int
    inside: "list[Packed[T]]"


def packed(links: Iterable[tuple[T, str, str]]) -> list[Packed[T]]:
    """The outermost items, given each with its id and its container's. Each item is in the tree once.

    One whose container is missing, or that is in a ring of containers, goes on top.
    """
    unplaced = dict(enumerate(links))
    ids = {own for _, own, _ in unplaced.values() if own}
    inside: dict[str | None, list[int]] = defaultdict(list)
    for index, (_, _, container) in unplaced.items():
        inside[container if container in ids else None].append(index)

    def trees(indexes: list[int], depth: int) -> list[Packed[T]]:
        found = []
        for index in indexes:
            if index in unplaced:
                maxima.check_depth(depth)
                item, own, _ = unplaced.pop(index)
                found.append(Packed(item, depth, trees(inside.pop(own, []), depth + 1)))
        return found

    return trees([*inside.pop(None, []), *unplaced], 0)


def coins(purse: Json, rules: Rules, sheet: Sheet) -> list[Thing]:
    """A purse that has a key for each coin. A count that makes no sense is noted on the sheet."""
    found = []
    for coin in rules.coins:
        written, count = field(purse, coin), number(purse, coin)
        if count and count > 0:
            found.append(Thing(coin, math.ceil(count)))
        elif written and count != 0:
            sheet.notes.append(f"Skipped {sheet.name}'s {coin}: {quoted(written)} is no count of coins.")
    return found


def unless_unreadable(thing: Thing, weight: object) -> Thing:
    """With no weight if the file's is one such as `heavy`, so that the catalogue's is used or it is asked."""
    is_written = isinstance(weight, float) or (isinstance(weight, str) and weight.strip("-–— Ll"))
    return replace(thing, weight=None) if is_written and as_number(weight) is None else thing


def body(written: object, rules: Rules) -> Json:
    """The trait for what a character weighs, from free text such as `about 150 lbs`; or no trait."""
    weight = as_number(written, rules.in_unit("").units)
    if weight is None and (found := _WEIGHT.search(str(written))):
        weight = as_number(found[0], rules.in_unit("").units)
    return {"body": tidy(weight * rules.scale)} if weight and weight > 0 else {}


def boosted(boosts: int) -> int:
    """A Pathfinder modifier after so many boosts, less flaws. Above +4, it takes two to gain one."""
    return min(boosts, 4 + (boosts - 4) // 2)


def feat_switches(rules: Rules) -> dict[str, str]:
    """The game's traits that are on or off, by the folded name of the feat that turns each on."""
    return {fold(name): name for name, trait in rules.file.traits.items() if trait.switch}
