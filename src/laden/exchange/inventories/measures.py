"""What one of a row's things weighs and is worth, from figures that may be for one or for all."""

from collections import Counter
from contextlib import suppress
from fractions import Fraction

from laden.exchange.inventories.cells import Cells, Figure, small_count
from laden.exchange.inventories.counts import Counts
from laden.exchange.inventories.grids import Row
from laden.model.amounts import Amount, amount, exact, ratio, shown
from laden.model.errors import BadInput, quoted
from laden.model.party import Thing
from laden.reader.doubts import Doubts
from laden.rules.ruleset import Rules

_VOTERS = 200


def _share(total: Amount, count: int) -> Amount:
    """Exact if a party file can hold that, as it can 1/3; otherwise to twelve places."""
    try:
        return amount(ratio(total, count))
    except ValueError:
        return exact(round(Fraction(total, count), 12))


class Measure:
    """One of `weight` and `value`, with its column of totals. What it assumes, it says."""

    def __init__(self, column: str, cells: Cells, counts: Counts, rules: Rules, doubts: Doubts) -> None:
        self._column, self._total = column, f"total {column}"
        self._cells, self._counts, self._rules, self._doubts = cells, counts, rules, doubts
        self._is_of_one = column in cells.columns.of_one or cells.columns.is_export
        self._usual_sense = ""

    def of_one(self, row: Row, thing: Thing, lot: int) -> Amount | None:
        """None if the row does not say. A name such as `Arrows (20)` is of a `lot` of so many."""
        given, total = self._cells.figure(row, self._column), self._cells.figure(row, self._total)
        if given and lot > 1 and not given.of and self._by_catalogue(thing, lot, given.amount) != "one":
            self._doubts.assume(f"A {self._column} beside a name with a count in it is for that many.")
            given = Figure(_share(given.amount, lot), "one")
        if total:
            return (
                self._agreed(thing, given.amount, total.amount) if given else _share(total.amount, thing.qty)
            )
        if not given:
            return None
        is_of_all = thing.qty > 1 and (given.of or self._sense(thing, given.amount)) == "all"
        return _share(given.amount, thing.qty) if is_of_all else given.amount

    def _agreed(self, thing: Thing, given: Amount, total: Amount) -> Amount:
        """A total may be rounded, or be in both columns. Any other difference is asked about."""
        column, each = self._column, _share(total, thing.qty)
        if abs(Fraction(given - each)) * 100 <= max(each, 1):
            return given
        if given == total and getattr(self._rules.facts(thing), column) == each:
            return each
        doubt = f"has a {column} of {shown(given)} but {shown(total)} in all, for {thing.qty:,}"
        question = f"{quoted(thing.item)} {doubt}. Which holds?"
        choice = self._doubts.choose(f"{column} of {thing.item}", question, column, "total")
        return each if choice == "total" else given

    def _sense(self, thing: Thing, figure: Amount) -> str:
        """Whether a bare figure is of `one` or of `all`: by the catalogue, or by the column's other rows."""
        if self._is_of_one or not figure:
            return "one"
        if sense := self._by_catalogue(thing, thing.qty, figure):
            return sense
        if not self._usual_sense:
            votes = Counter(map(self._vote, self._cells.rows[:_VOTERS]))
            self._usual_sense, word = ("all", "all") if votes["all"] > votes["one"] else ("one", "each")
            self._doubts.assume(f"A {self._column} beside several things is for {word} of them.")
        return self._usual_sense

    def _vote(self, row: Row) -> str:
        name, count = self._cells.text(row, "item"), small_count(self._cells.text(row, "qty"))
        with suppress(BadInput):  # a figure that is wrong is its own row's to complain of
            if name and count and (given := self._cells.figure(row, self._column)):
                return given.of or self._by_catalogue(self._counts.called(name, True), count, given.amount)
        return ""

    def _by_catalogue(self, thing: Thing, qty: int, figure: Amount) -> str:
        usual: Amount | None = getattr(self._rules.facts(thing), self._column)
        if not usual or qty < 2 or thing.item in self._rules.coins:
            return ""
        return {usual: "one", usual * qty: "all"}.get(figure, "")
