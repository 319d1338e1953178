"""How do we spread what we hold?"""

from msgspec.structs import replace

from laden.engine import allowances
from laden.engine.report import Report
from laden.model.errors import Refused
from laden.planner import goals
from laden.planner.budget import Budget
from laden.planner.goals import Closeness, Terms
from laden.planner.plans import Plan
from laden.planner.questions.base import BaseQuestion, Speed, Tier, ceilings, everyone, source_named
from laden.planner.replay import plan_from
from laden.planner.search import searched
from laden.views.wording import pace_text


class Balance(BaseQuestion, frozen=True):
    """Spread what we hold, kit apart, and all that lies at `source`, with nobody slower than `pace`."""

    source: str | None = None
    up_to: Tier = None
    pace: Speed = None

    def plan(self, report: Report, budget: Budget) -> Plan:
        plan = self._by_tiers(report, budget)
        if (
            self.pace is not None
            or plan.status != "best"
            or not (quicker := self._quicker(report, plan, budget))
        ):
            return plan
        if quicker.goals == plan.goals:
            return quicker
        pace = pace_text(quicker.after, who=False)
        note = f"The party could keep {pace}, with more of its members in a heavier tier."
        return replace(plan, notes=(*plan.notes, note), quicker=quicker.speed)

    def _quicker(self, report: Report, plan: Plan, budget: Budget) -> Plan | None:
        """Where speeds differ, the lowest tiers need not be the best pace: the quick may spare the slow."""
        now, best = plan.speed, None
        for pace in reversed([each for each in allowances.paces(report) if each > now]):
            if (
                max(ceilings(report, self.up_to, str(pace)).values()) < plan.goals[0].figure
                or not budget.left
            ):
                break  # that would be a lower worst tier, and there is none
            try:
                other = replace(self, pace=str(pace))._by_tiers(report, budget.part(0.5))
            except Refused:
                break
            if other.status == "impossible" or other.speed < pace:
                break
            best = other
        return best

    def _by_tiers(self, report: Report, budget: Budget) -> Plan:
        terms = Terms(
            report=report,
            goals=goals.TIERS,
            tops=ceilings(report, self.up_to, self.pace),
            receivers=allowances.receivers(report),
            givers=everyone(report),
            reach=Closeness.VALUABLES,
            source=source_named(report, self.source) if self.source else "",
            take_all=True,
        )
        return plan_from(searched(terms, budget), "Balance the load", report)
