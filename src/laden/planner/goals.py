"""What a question allows and wants, in the party's own terms."""

from collections.abc import Callable
from enum import IntEnum
from typing import TYPE_CHECKING

from msgspec import Struct

from laden.engine.report import Report
from laden.model.party import Path
from laden.rules.schema import Item

if TYPE_CHECKING:
    from laden.planner.piles import Pile


class Closeness(IntEnum):
    """How much someone minds parting with a thing. One step of a kind outweighs any number of those below."""

    PARTYS = 0
    CAMP_GEAR = 1
    VALUABLES = 2
    KIT = 3


class Goal(Struct, frozen=True):
    """Something to make small: a `loss` for each unit left behind, or else a tier's measure."""

    name: str
    loss: "Callable[[Pile], int] | None" = None


UNPRICED_DROPPED = Goal("unpriced things dropped", lambda pile: pile.value is None and pile.held)
LIGHT_LEFT = Goal("light unpriced things left", lambda p: p.value is None and p.is_light and not p.held)
VALUE_LEFT = Goal("value left", lambda pile: pile.value or 0)
UNPRICED_LEFT = Goal("unpriced things left", lambda p: p.value is None and not (p.is_light or p.held))
WORST_TIER = Goal("worst tier")
PACE_LOST = Goal("pace lost")
TIER_SUM = Goal("sum of tiers")
KEEPING = UNPRICED_DROPPED, VALUE_LEFT
TIERS = WORST_TIER, TIER_SUM


class Terms(Struct, frozen=True, kw_only=True):
    """A question as data: where each thing may go, and what that costs."""

    report: Report
    goals: tuple[Goal, ...]
    """In order: any losses, then the worst tier or the pace, then the sum of tiers."""
    tops: dict[str, int]
    """The highest rank that each carrier may end in."""
    receivers: frozenset[str]
    givers: frozenset[str]
    reach: Closeness
    """The closest things that may move."""
    droppable: Callable[[Item], bool] = lambda _: False
    source: str = ""
    """The place, or the parked vehicle, to take things from."""
    take_all: bool = False
    told: dict[Path, tuple[int, int]] = {}
    """For some things at the source: how many must come, and how many must not."""
    fallen: str = ""
    rescuers: tuple[str, ...] = ()
    excused: frozenset[str] = frozenset()
    """Those who need not shed anything if they are past their tier already."""
    must_fit: str = ""
    """Someone who must reach their tier, or else there is no plan."""
