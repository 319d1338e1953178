"""What an edit would do to each receiver, found by trying it."""

from collections import Counter
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from laden.edits.change import Edits, apply
from laden.edits.edit import Pick
from laden.edits.keys import path_of
from laden.edits.moves import Give
from laden.edits.selling import Sell
from laden.engine.bins import lightens
from laden.engine.report import Report, Standing
from laden.model.amounts import Amount
from laden.model.errors import LadenError, Refused, TooMuch
from laden.model.party import Carrier, Holder, counts
from laden.planner.budget import Budget
from laden.web.board import Listing, rows

_MOST_SEARCHED = 200
_SECONDS = 0.5


class Forecast(NamedTuple):
    """Whose standing would change, and how; or why it would be refused, and if that can be overruled."""

    touched: list[tuple[Standing | None, Standing]]
    refusal: str = ""
    final: bool = False
    tried: bool = True

    @property
    def loads(self) -> dict[str, Amount]:
        """Of those who are touched, afterwards."""
        return {now.name: now.load for _, now in self.touched}


class Receiver(NamedTuple):
    """`forecast` is None if the thing is loose there already."""

    holder: Holder
    forecast: Forecast | None
    containers: list[tuple[Listing, Forecast]]


def forecast(report: Report, edits: Edits) -> Forecast:
    try:
        return Forecast(apply(report, report.rules, edits).touched())
    except LadenError as error:
        return Forecast([], str(error), not isinstance(error, TooMuch))


class Sale(NamedTuple):
    """What a sale would bring, and what would go with the thing itself."""

    price: Amount
    extras: Counter[str]


def offer(report: Report, holder: Holder, pick: Pick) -> Sale | None:
    """None if it cannot be sold at the game's rate."""
    try:
        after = apply(report, report.rules, Sell(holder.name, (pick,)), force=True).party
    except LadenError:
        return None
    gain = counts(entry for each in after.holders for entry in each.gear)
    gain.subtract(counts(entry for each in report.party.holders for entry in each.gear))
    gain[pick.item] += pick.qty or 0
    return Sale(report.rules.coinage.worth(+gain), -gain)


def located(report: Report, holder: Holder, pick: Pick) -> tuple[Listing, Listing | None]:
    """The row that a form means, and that of its container."""
    above: list[Listing] = []
    path = path_of(holder.gear, pick.key)
    for row in rows(holder, report.line(holder)):
        above[row.depth :] = [row]
        if row.path == path and row.line.entry.item == pick.item:
            return row, above[-2] if row.depth else None
    raise Refused(f"That {pick.item} has just changed or gone: someone else got there first.")


def receivers(report: Report, source: Holder, pick: Pick, first: str = "") -> Iterator[Receiver]:
    """Everywhere that a thing could go, starting with `first`. In a huge party, not all are tried."""
    (thing, parent), budget = located(report, source, pick), Budget(_SECONDS)

    by_path = Pick(pick.item, pick.qty, thing.path)  # a key would be looked up again for each receiver

    def giving(holder: Holder, bag: Listing | None = None) -> Forecast:
        give = Give(source.name, holder.name, (by_path,), bag and Pick(bag.line.entry.item, at=bag.path))
        return forecast(report, give) if budget.left else Forecast([], tried=False)

    def is_open(holder: Holder) -> bool:
        is_apart = holder.name in report.party.absent and source.name not in report.party.absent
        return holder is source or not (is_apart or (isinstance(holder, Carrier) and holder.is_down))

    holders = sorted(
        filter(is_open, report.party.holders), key=lambda each: each.name != first or each is source
    )
    loose_ones = [giving(holder) if parent or holder is not source else None for holder in holders]
    for holder, loose in zip(holders, loose_ones, strict=True):
        bags = [
            row
            for row in _containers(report, holder)
            if holder is not source or not (row == parent or f"{row.key}.".startswith(f"{thing.key}."))
        ]
        inside = [(row, giving(holder, row)) for row in bags]
        if loose or inside:
            yield Receiver(holder, loose, inside)


def _containers(report: Report, holder: Holder) -> list[Listing]:
    """Those that lighten come first."""
    found = []
    for row in islice(rows(holder, report.line(holder)), _MOST_SEARCHED):
        item = report.rules.facts(row.line.entry)
        if row.line.entry.holds or item.is_container or item.opens:
            found.append((not lightens(item), row))
    return [row for _, row in sorted(found, key=lambda each: each[0])]
