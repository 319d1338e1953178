"""Who carries the fallen?"""

from collections.abc import Iterator
from itertools import combinations

from msgspec.structs import replace

from laden.edits.bearers import Carry, PutDown
from laden.edits.change import apply
from laden.edits.edit import Edit
from laden.edits.traits import Set
from laden.engine import allowances
from laden.engine.report import Report
from laden.model.errors import Refused, listed
from laden.planner import goals
from laden.planner.budget import Budget
from laden.planner.goals import Terms
from laden.planner.piles import Closeness
from laden.planner.plans import Plan
from laden.planner.questions.base import BaseQuestion, TierName, everyone, with_way_out
from laden.planner.questions.lift import Lift
from laden.planner.replay import plan_from
from laden.planner.search import searched
from laden.views.wording import pace_text


class Rescue(BaseQuestion, frozen=True):
    """Who carries the fallen, and what is left behind? `body` is their weight, in games that need it.

    Where one bearer would have to give something up, two share the weight if they are then no slower.
    """

    whom: str
    by: str | None = None
    up_to: TierName = None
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
        is_borne = bool(report[fallen].carried_by)
        first += tuple(map(PutDown, hauled))
        # Lifting them and putting them down asks for a missing body, and frees them from any other bearer.
        lifted = apply(report, report.rules, [*first, Carry(rescuers[0], fallen)], force=True).after
        start = apply(lifted, report.rules, PutDown(fallen)).after
        terms = Terms(
            report=start,
            goals=(*goals.GIVING_UP, goals.PACE_LOST),
            tops=allowances.tops(start, self.up_to),
            receivers=allowances.receivers(start) - {fallen},
            givers=everyone(start),
            reach=Closeness.VITAL,
            droppable=lambda _: True,
            fallen=fallen,
            rescuers=tuple(rescuers),
            excused=everyone(start),
        )
        plan = plan_from(searched(terms, budget.part(0.7)), f"Rescue {fallen}", report, first)
        if plan.status == "impossible" or any(each.figure for each in plan.goals[:-1]):
            plan = self._shared(plan, start, rescuers, (*first, *[PutDown(fallen)] * is_borne)) or plan
        if plan.warning:
            plan = self._with_way_out(report, plan, budget)
        elif self.up_to is None and plan.goals and plan.goals[-1].figure:
            plan = replace(plan, notes=(*plan.notes, *self._quicker(report, plan, budget)))
        if plan.status == "impossible":
            return plan
        notes = [f"First put down what {fallen} was sharing: {listed(hauled)}."] if hauled else []
        body = start[fallen].scope.get("body")
        if body is not None and body != report[fallen].scope.get("body"):
            notes.append(f"From now on, {fallen} weighs {report.rules.weight_text(body)} without gear.")
        return replace(plan, notes=(*notes, *plan.notes))

    def _shared(
        self, alone: Plan, start: Report, rescuers: list[str], first: tuple[Edit, ...]
    ) -> Plan | None:
        """The quickest way for two of the roomiest to share the fallen as they are, if it is no slower."""
        roomiest = sorted(rescuers, key=lambda name: start[name].load - start[name].limits[-1])[:4]
        plans = [
            Lift(start[self.whom].name, pair, up_to=self.up_to).plan(start, Budget())
            for pair in combinations(roomiest, 2)
        ]
        best = max((each for each in plans if each.edits), key=lambda each: each.speed, default=None)
        if not best or (alone.edits and best.speed < alone.speed and not alone.warning):
            return None
        before = alone.change.before
        change = apply(before, before.rules, [*first, *best.edits])
        lifts = {name: f"{step} of {start[self.whom].name}" for name, step in best.lifts.items()}
        return replace(best, title=alone.title, change=change, speaks_for_itself=False, lifts=lifts, goals=())

    def _with_way_out(self, report: Report, plan: Plan, budget: Budget) -> Plan:
        slowest = max(plan.after.walkers, key=lambda each: each.rank)
        for tier in slowest.tiers[slowest.rank + 1 : -1][:1]:
            if (other := replace(self, up_to=tier).plan(report, budget)).edits and not other.warning:
                return with_way_out(plan, tier, other.after)
        return plan

    def _quicker(self, report: Report, plan: Plan, budget: Budget) -> Iterator[str]:
        """What it would cost to go a tier lighter, if that can be done and is any quicker."""
        slowest = max(plan.after.walkers, key=lambda each: each.rank)
        if 0 < slowest.rank <= allowances.top(slowest) and budget.left:
            tier = slowest.tiers[slowest.rank - 1]
            other = replace(self, up_to=tier).plan(report, budget)
            pace = pace_text(other.after, who=False)
            if other.edits and pace != pace_text(plan.after, who=False):
                yield f"Up to {tier}, the pace would be {pace}, and {_cost(other)}."


def _cost(plan: Plan) -> str:
    """The dearest thing that a rescue asks of the party."""
    if plan.left:
        return f"{plan.left_figure} would stay behind"
    label = plan.after.rules.label
    if handed := [label(each.item, each.qty) for each in plan.doings if each.source != each.target]:
        return f"{listed(handed, most=8)} would be handed over"
    return "things would only be repacked" if plan.doings else f"{listed(plan.lifts)} would do the carrying"
