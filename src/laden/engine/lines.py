"""The explanation. Each figure in a report is the amount of one of these lines."""

from collections.abc import Callable

from msgspec import Struct

from laden.model.amounts import Amount
from laden.model.party import Entry


class Line(Struct, frozen=True, gc=False):
    """A figure, with how it came about. In a load, a line with parts is their sum."""

    label: str
    amount: Amount
    # A function where the words cost more than the sum: most reports never show them.
    why: str | Callable[[], str] = ""
    parts: "tuple[Line, ...]" = ()

    @property
    def how(self) -> str:
        """In words; nothing if the label says it all."""
        return self.why if isinstance(self.why, str) else self.why()


class GearLine(Line, frozen=True, kw_only=True):
    """An entry's line. `each` is what one counts for; `fill` is what it holds, before any discount."""

    entry: Entry
    each: Amount
    lot: str = ""
    fill: Amount = 0
    excess: str = ""


def gear_lines(line: Line) -> list[GearLine]:
    """The entries directly under a line, without its base, lots and discounts."""
    return [part for part in line.parts if isinstance(part, GearLine)]


def all_gear(line: Line) -> list[GearLine]:
    """Every entry under a line, however deep."""
    lines = gear_lines(line)
    for each in lines:  # the list grows as containers are opened
        if each.parts:
            lines += gear_lines(each)
    return lines
