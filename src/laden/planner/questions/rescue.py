"""Who carries the fallen?"""

from collections.abc import Iterator

from msgspec.structs import replace

from laden.edits.bearers import Carry, PutDown
from laden.edits.change import apply
from laden.edits.edit import Edit
from laden.edits.traits import Set
from laden.engine import allowances
from laden.engine.report import Report
from laden.model.amounts import Amount, ratio
from laden.model.errors import Refused, listed
from laden.planner import goals
from laden.planner.budget import Budget
from laden.planner.goals import Closeness, Terms
from laden.planner.plans import Plan
from laden.planner.questions.base import BaseQuestion, Tier, everyone
from laden.planner.replay import plan_from
from laden.planner.search import Search, searched
from laden.views.wording import pace_text


class Rescue(BaseQuestion, frozen=True):
    """Who carries the fallen, and what is left behind? `body` is their weight, in games that need it.

    The kit of those who are standing moves only if less is then left behind.
    """

    whom: str
    by: str | None = None
    up_to: Tier = None
    body: str | int | float | None = None

    def plan(self, report: Report, budget: Budget) -> Plan:
        fallen, receivers = report[self.whom].name, allowances.receivers(report)
        if fallen in report.party.absent:
            raise Refused(f"{fallen} is away.")
        standing = (each for each in report.carriers if each.name in receivers and each.name != fallen)
        able = [each.name for each in standing if fallen not in each.carrier.pulled_by]
        rescuers = [report[self.by].name] if self.by else able
        if not rescuers or rescuers[0] not in able:
            raise Refused(
                f"{rescuers[0]} cannot carry {fallen}." if rescuers else f"Nobody is left to carry {fallen}."
            )
        first: tuple[Edit, ...] = () if self.body is None else (Set(fallen, {"body": self.body}),)
        hauled = [load.name for load in reversed(report.party.shared) if fallen in load.shares]
        first += tuple(map(PutDown, hauled))
        # Lifting them and putting them down asks for a missing body, and frees them from any other bearer.
        lifted = apply(report, report.rules, [*first, Carry(rescuers[0], fallen)], force=True).after
        start = apply(lifted, report.rules, PutDown(fallen)).after
        terms = Terms(
            report=start,
            goals=(*goals.KEEPING, goals.PACE_LOST),
            tops=allowances.tops(start, self.up_to),
            receivers=allowances.receivers(start) - {fallen},
            givers=everyone(start),
            reach=Closeness.VALUABLES,
            droppable=lambda _: True,
            fallen=fallen,
            rescuers=tuple(rescuers),
            excused=everyone(start),
        )
        search = searched(terms, budget.part(0.5))
        if not search.best or search.best.lost:
            deeper = searched(replace(terms, reach=Closeness.KIT), budget)
            search = deeper if _losses(deeper) < _losses(search) or not search.best else search
        plan = plan_from(search, f"Rescue {fallen}", report, first)
        if self.up_to is None and plan.goals and plan.goals[-1].figure:
            plan = replace(plan, notes=(*plan.notes, *self._quicker(report, plan, budget)))
        if hauled and plan.status != "impossible":
            return replace(
                plan, notes=(f"First put down what {fallen} was sharing: {listed(hauled)}.", *plan.notes)
            )
        return plan

    def _quicker(self, report: Report, plan: Plan, budget: Budget) -> Iterator[str]:
        """What it would cost to go a tier lighter, if that can be done and is any quicker."""
        slowest = max(plan.after.walkers, key=lambda each: each.rank)
        if 0 < slowest.rank <= allowances.top(slowest) and budget.left:
            tier = slowest.tiers[slowest.rank - 1]
            other = replace(self, up_to=tier).plan(report, budget)
            if other.edits and (pace := pace_text(other.after, who=False)) != pace_text(
                plan.after, who=False
            ):
                yield f"Up to {tier}, the pace would be {pace}, and {other.left_figure} would stay behind."


def _losses(search: Search) -> tuple[bool, list[Amount]]:
    if not search.best:
        return True, []
    unpriced, value = search.problem.losses(search.best.lost)
    return False, [unpriced, ratio(value, search.problem.value_scale)]
