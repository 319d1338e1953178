"""One row of an inventory as a thing: its name, how many, and what one weighs and is worth."""

import re
from collections import Counter
from fractions import Fraction
from typing import Any

import msgspec
from msgspec.structs import replace

from laden.exchange import cells
from laden.exchange.cells import Figure
from laden.exchange.columns import FIGURES, Columns, heading
from laden.exchange.exports import FORMULA_START
from laden.exchange.grids import Cell, Struck
from laden.exchange.sheets import against_catalogue
from laden.model import maxima
from laden.model.amounts import Amount, Value, Weight, ratio, shown
from laden.model.decoder import decode
from laden.model.errors import BadInput, quoted
from laden.model.party import Modifier, Thing
from laden.reader.doubts import Doubts
from laden.reader.likeness import Names
from laden.reader.text import read, read_cell

Row = list[Cell]
_KINDS = {
    "weight": Weight,
    "value": Value,
    "total weight": Weight,
    "total value": Value,
    "capacity": Weight,
    "free": Weight,
}
_MARKS = {"worn", "pinned", "owner", "days left", "note", "tags", "modifiers", "scale", "capacity", "free"}
_MONEY = re.compile(r"(?i)(\w+ )?(coins?|money|cash|funds?)")
_FORMULA = re.compile(f"'{FORMULA_START}")


class Rows:
    def __init__(
        self, columns: Columns, rows: list[Row], separator: str, names: Names, doubts: Doubts
    ) -> None:
        self.columns, self.at = columns, columns.at
        self.names, self.rules, self.doubts = names, names.rules, doubts
        self.is_export, self._has_marks = "about holder" in self.at, not _MARKS.isdisjoint(self.at)
        figures = [index for column, index in self.at.items() if column in FIGURES]
        self._decimal = cells.decimal_mark((row[index] for row in rows for index in figures), separator)
        self._named: dict[tuple[str, bool], Thing] = {}
        self._figures: dict[tuple[str, Cell], Figure | None] = {}
        self._votes = {column: Counter[str]() for column in ("weight", "value")}
        self._rows = rows

    def text(self, row: Row, column: str) -> str:
        if (index := self.at.get(column)) is None or not (cell := row[index]):
            return "0" if index is not None and row[index] == 0 and row[index] is not False else ""
        text = f"{cell:.15g}" if isinstance(cell, float) else str(cell).strip(" \xa0")
        return text[1:] if text[:1] == "'" and _FORMULA.match(text) else text

    def figure(self, row: Row, column: str, index: int | None = None) -> Figure | None:
        if (index := self.at.get(column) if index is None else index) is None or (cell := row[index]) == "":
            return None
        if (key := (column, cell)) not in self._figures:
            cell = cell.strip(" \xa0") if isinstance(cell, str) else cell
            unit = self.columns.units.get(column, "")
            try:
                self._figures[key] = cells.figure(cell, _KINDS.get(column), unit, self._decimal, self.rules)
            except BadInput:
                if column not in ("weight", "value") or re.search(r"[\d#]", str(cell)):
                    raise
                self.doubts.assume(f"{quoted(cell)} is no {column}, so it is passed over.")
                self._figures[key] = None
        return self._figures[key]

    def coins(self, row: Row) -> list[Thing]:
        """From columns that are each for one coin."""
        counts = {coin: self.figure(row, "coins", index) for index, coin in self.columns.coins.items()}
        return [Thing(coin, _whole(count.amount)) for coin, count in counts.items() if count and count.amount]

    def several(self, row: Row, name: str) -> tuple[Thing, ...]:
        """The things of a row that is a list: of listed things with no figures, or of coins in its note."""
        is_money = bool(_MONEY.fullmatch(name)) and not self.text(row, "qty")
        is_list = "," in name and not any(self.text(row, column) for column in FIGURES)
        if self.is_export or not (is_money or is_list):
            return ()
        reading = read(
            self.text(row, "note") if is_money else name, self.names, self.doubts.answers, typed=True
        )
        known = [each for each in reading.things if each.like or self.rules.find(each.item)]
        if (
            not any(each.item in self.rules.coins for each in known)
            if is_money
            else len(known) < 2 or reading.skipped
        ):
            return ()
        self.doubts.queries |= {query.key: query for query in reading.queries}
        for sentence in (*reading.assumed, *(f"{quoted(each)} is passed over." for each in reading.skipped)):
            self.doubts.assume(sentence)
        return reading.things

    def thing(self, row: Row, name: str) -> Thing | None:
        """None if there are none of it."""
        cells.check(name)
        if len(name) > maxima.NAME_LENGTH:
            raise BadInput(f"A thing's name may have at most {maxima.NAME_LENGTH} characters.")
        thing, qty = self._counted(row, name)
        if qty is not None and (used := self._used(row)):
            qty = max(0, qty - used)
        if qty == 0 or thing.qty == 0:
            return None
        # A count in the name makes a lot, and a figure for one is then for one lot.
        lot = thing.qty if qty != thing.qty else 1
        if qty is not None and qty not in (1, thing.qty):
            thing = replace(thing, qty=_whole(thing.qty * qty))
        if thing.item not in self.rules.coins:  # sheets weigh coins by the one, by the hundred or in all
            weight, value = (
                self._of_one(row, "weight", thing, lot),
                self._of_one(row, "value", thing, lot),
            )
            if weight is not None or value is not None:
                thing = replace(
                    thing,
                    weight=thing.weight if weight is None else weight,
                    value=thing.value if value is None else value,
                )
        thing = self._marked(row, thing) if self._has_marks else thing
        is_plain = thing.weight is thing.value is None and not self._has_marks
        return thing if is_plain else against_catalogue(self.rules, thing)

    def is_listed(self, name: str) -> bool:
        """Whether a name is of a listed thing or its like, and not the word for a sort, as `Weapons` is."""
        thing = self._called(name[: maxima.NAME_LENGTH], False) if name else Thing("?")
        return bool(thing.like or self.rules.find(thing.item)) and not heading(name)[0]

    def _called(self, name: str, is_counted: bool, like: str = "") -> Thing:
        """In an export of our own, a name is exactly what it was."""
        if self.is_export or like:
            return Thing(self.rules.find(name) or name, like=like)
        if (key := (name, is_counted)) not in self._named:
            coin = (
                re.fullmatch(r"(?i)(?:coins?|money)\W+(\w+)\)?|(\w+)[\w ]*\((\w+)\)", name)
                if name[-1] == ")"
                else None
            )
            found = self.rules.find(coin[1] or coin[3]) if coin else None
            is_coin = found in self.rules.coins and coin and (coin[1] or self.rules.find(coin[2]) == found)
            self._named[key] = Thing(found) if found and is_coin else read_cell(name, self.names, is_counted)
        return self._named[key]

    def _counted(self, row: Row, name: str) -> tuple[Thing, int | None]:
        text = self.text(row, "qty")
        try:
            count = self.figure(row, "qty")
        except BadInput:
            cells.check(text)
            return self._counted_in_words(name, text)
        thing = self._called(name, count is not None, self.text(row, "like"))
        if count:
            return thing, _whole(count.amount)
        if thing.item in self.rules.coins and thing.qty == 1 and not name[0].isdigit():
            return thing, self._coins_by_value(row, name, thing.item)
        return thing, None

    def _counted_in_words(self, name: str, text: str) -> tuple[Thing, int | None]:
        """`x3`, `50 ft`, `350 gp`, `5 days`: the reader is given the count and the name together."""
        alone, coins = self._called(name, True), self.rules.coins
        is_money = alone.item in coins or _MONEY.fullmatch(name)
        if is_money and (money := read_cell(text, self.names)).item in coins:
            return money, None
        for phrase in (f"{text} {name}", f"{text} of {name}", f"{name} {text}"):
            thing = read_cell(phrase, self.names)
            is_counted = thing.qty > 1 or re.search(r"(?i)\d|^one$", text)
            if is_counted and thing.item == alone.item and not thing.note[len(alone.note) :]:
                return replace(thing, qty=1), thing.qty
        if counted := re.fullmatch(
            r"(?i)(?:[x×] ?)?(\d{1,9}) ?(?:[x×]|sets?|pairs?|vials?|pcs?|pieces?|left)?", text
        ):
            return alone, int(counted[1])
        return alone, self.doubts.count(name, f"How many is {quoted(text)} of {quoted(name)}?") or 0

    def _coins_by_value(self, row: Row, name: str, coin: str) -> int:
        for column in ("total value", "value"):
            worth, is_in_coins = self.figure(row, column), re.search(r"[^\W\d]", self.text(row, column))
            if worth and (is_in_coins or self.columns.units[column] or self.rules.coins[coin] == 1):
                return _whole(ratio(worth.amount, self.rules.coins[coin]))
        return self.doubts.count(name, f"How many {quoted(name)} are there? The row does not say.") or 0

    def _of_one(self, row: Row, column: str, thing: Thing, lot: int) -> Amount | None:
        given, whole = self.figure(row, column), self.figure(row, f"total {column}")
        if (
            given
            and lot > 1
            and not given.of
            and self._by_catalogue(column, thing, lot, given.amount) != "one"
        ):
            self.doubts.assume(f"A {column} beside a name with a count in it is for that many.")
            given = Figure(ratio(given.amount, lot), "one")
        if whole is not None:
            each = ratio(whole.amount, thing.qty)
            if given is None or abs(Fraction(given.amount - each)) * 100 <= max(each, 1):
                return each if given is None else given.amount
            if given.amount == whole.amount and getattr(self.rules.facts(thing), column) == each:
                return each
            doubt = (
                f"has a {column} of {shown(given.amount)} but {shown(whole.amount)} in all, for {thing.qty:,}"
            )
            choice = self.doubts.choose(
                f"{column} of {thing.item}", f"{quoted(thing.item)} {doubt}. Which holds?", column, "total"
            )
            return each if choice == "total" else given.amount
        if given is None:
            return None
        is_of_all = thing.qty > 1 and (given.of or self._sense(column, thing, given.amount)) == "all"
        return ratio(given.amount, thing.qty) if is_of_all else given.amount

    def _sense(self, column: str, thing: Thing, amount: Amount) -> str:
        """Whether a bare figure is of `one` or of `all`: by the catalogue, or by the column's other rows."""
        if column in self.columns.of_one or self.is_export or not amount:
            return "one"
        if sense := self._by_catalogue(column, thing, thing.qty, amount):
            return sense
        if not (votes := self._votes[column]):
            votes["counted"] = 1
            for row in (each for each in self._rows[:200] if self.text(each, "item")):
                if (
                    (count := self.text(row, "qty")).isdecimal()
                    and len(count) < 13
                    and (other := self._quiet(row, column))
                ):
                    named = self._called(self.text(row, "item")[: maxima.NAME_LENGTH], True)
                    votes[other.of or self._by_catalogue(column, named, int(count), other.amount)] += 1
        if votes["all"] > votes["one"]:
            self.doubts.assume(f"A {column} beside several things is for all of them.")
            return "all"
        self.doubts.assume(f"A {column} beside several things is for each of them.")
        return "one"

    def _quiet(self, row: Row, column: str) -> Figure | None:
        """A figure that its own row will complain of, if it is wrong."""
        try:
            return self.figure(row, column)
        except BadInput:
            return None

    def _by_catalogue(self, column: str, thing: Thing, qty: int, amount: Amount) -> str:
        usual: Amount | None = getattr(self.rules.facts(thing), column)
        if not usual or qty < 2 or thing.item in self.rules.coins:
            return ""
        return "one" if amount == usual else "all" if amount == usual * qty else ""

    def _marked(self, row: Row, thing: Thing) -> Thing:
        try:
            modifiers = msgspec.json.decode(self.text(row, "modifiers") or "[]")
        except (msgspec.DecodeError, RecursionError):
            raise BadInput("The modifiers must be as Laden exported them.") from None
        found = {key: self.figure(row, key) for key in ("scale", "capacity", "free")}
        figures: dict[str, Any] = {key: each.amount for key, each in found.items() if each}
        days = self.figure(row, "days left")
        return replace(
            thing,
            **figures,
            worn=cells.switch(self.text(row, "worn"), "worn"),
            pinned=bool(cells.switch(self.text(row, "pinned"), "pinned")),
            owner="" if cells.is_blank(owner := self.text(row, "owner")) else owner,
            days_left=days and max(1, int(days.amount)),
            note=", ".join(filter(None, (thing.note, self.text(row, "note")))),
            tags=thing.tags + tuple(filter(None, map(str.strip, self.text(row, "tags").split(",")))),
            modifiers=thing.modifiers
            + (decode(modifiers, tuple[Modifier, ...], self.rules.hook) if modifiers else ()),
        )

    def is_gone(self, row: Row) -> bool:
        """Struck out, sold or used up."""
        if "item" in self.at and isinstance(row[self.at["item"]], Struck) and row[self.at["item"]]:
            return True
        if "gone" in self.at and not cells.is_blank(text := self.text(row, "gone")) and not self._used(row):
            return text.casefold() not in ("no", "n", "false", "0", "[ ]")
        return bool(_GONE.match(self.text(row, "status"))) or any(
            _GONE.fullmatch(self.text(row, column)) for column in ("who", "where") if column in self.at
        )

    def _used(self, row: Row) -> int:
        """How many of the row's count are gone, if its cell says so in figures."""
        text = self.text(row, "gone") if "gone" in self.at else ""
        return int(text) if text.isdecimal() and len(text) < 13 and self.text(row, "qty") else 0


_GONE = re.compile(
    r"(?i)\W*(sold|used( up)?|consumed|lost|spent|destroyed|gone|given away|traded|returned)\b"
)


def _whole(count: Amount) -> int:
    if count.denominator != 1 or not 0 <= count <= maxima.FIGURE:
        raise BadInput(f"The quantity must be a whole number, not {shown(count)}.")
    return int(count)
