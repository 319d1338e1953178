"""What a row's thing is, and how many there are: by its count, its name or its worth."""

import re

from msgspec.structs import replace

from laden.exchange.inventories.cells import Cells, check_no_error, whole
from laden.exchange.inventories.grids import Row
from laden.model import maxima
from laden.model.amounts import ratio
from laden.model.errors import BadInput, quoted
from laden.model.party import Thing
from laden.reader.doubts import Doubts
from laden.reader.likeness import Names
from laden.reader.text import read_cell

MONEY = re.compile(r"(?i)(?:\w+ )?(?:coins?|money|cash|funds?|currency)(?: ?[(:] ?(?P<sums>\d.*?)\)?)?")
"""A word for coins of any kind, perhaps with their `sums`: `Currency (6 gp, 2 sp)`."""
_BRACKETED = re.compile(r"(\w+)[\w ]*\((\w+)\)")
_DRESSED_COUNT = re.compile(r"(?i)(?:[x×] ?)?(\d{1,9}) ?(?:[x×]|sets?|pairs?|vials?|pcs?|pieces?|left)?")


class Counts:
    """Reads each different name once."""

    def __init__(self, cells: Cells, names: Names, doubts: Doubts) -> None:
        self._cells, self._names, self._rules, self._doubts = cells, names, names.rules, doubts
        self._named: dict[tuple[str, bool], Thing] = {}

    def counted(self, row: Row, name: str) -> tuple[Thing, int | None]:
        """The thing as its name counts it, and the row's own count of that, if it has one."""
        try:
            count = self._cells.figure(row, "qty")
        except BadInput:
            check_no_error(text := self._cells.text(row, "qty"))
            return self._in_words(name, text)
        # In an export of our own, a name is exactly what it was.
        if (like := self._cells.text(row, "like")) or self._cells.columns.is_export:
            thing = Thing(self._rules.find(name) or name, like=like)
        else:
            thing = self.called(name, count is not None)
        if count:
            return thing, whole(count.amount)
        if thing.item in self._rules.coins and thing.qty == 1 and not name[0].isdigit():
            return thing, self._coins_by_value(row, name, thing.item)
        return thing, None

    def called(self, name: str, is_counted: bool) -> Thing:
        """What a name means. If the row `is_counted` elsewhere, a figure at the name's end is no count."""
        if (key := (name, is_counted)) not in self._named:
            name = name[: maxima.NAME_LENGTH]
            coin = self._coin_in_brackets(name) if name.endswith(")") else None
            self._named[key] = Thing(coin) if coin else read_cell(name, self._names, is_counted)
        return self._named[key]

    def _coin_in_brackets(self, name: str) -> str | None:
        """`Coins (gp)`, `Gold pieces (gp)`."""
        if not (match := _BRACKETED.fullmatch(name)):
            return None
        coin = self._rules.find(match[2])
        is_meant = MONEY.fullmatch(match[1]) or self._rules.find(match[1]) == coin
        return coin if coin in self._rules.coins and is_meant else None

    def _in_words(self, name: str, text: str) -> tuple[Thing, int | None]:
        """`x3`, `50 ft`, `350 gp`, `5 days`: the reader is given the count and the name together."""
        alone, coins = self.called(name, True), self._rules.coins
        is_money = alone.item in coins or MONEY.fullmatch(name)
        if is_money and (money := read_cell(text, self._names)).item in coins:
            return money, None
        for phrase in (f"{text} {name}", f"{text} of {name}", f"{name} {text}"):
            thing = read_cell(phrase, self._names)
            is_counted = thing.qty > 1 or re.search(r"(?i)\d|^one$", text)
            if is_counted and thing.item == alone.item and len(thing.note) <= len(alone.note):
                return replace(thing, qty=1), thing.qty
        if counted := _DRESSED_COUNT.fullmatch(text):
            return alone, int(counted[1])
        return alone, self._doubts.count(name, f"How many is {quoted(text)} of {quoted(name)}?") or 0

    def _coins_by_value(self, row: Row, name: str, coin: str) -> int:
        """A bare value beside silver may be in silver or in gold, so it is not used."""
        cells, rate = self._cells, self._rules.coins[coin]
        for column in ("total value", "value"):
            worth, names_a_coin = cells.figure(row, column), re.search(r"[^\W\d]", cells.text(row, column))
            if worth and (names_a_coin or cells.columns.units[column] or rate == 1):
                return whole(ratio(worth.amount, rate))
        return self._doubts.count(name, f"How many {quoted(name)} are there? The row does not say.") or 0
