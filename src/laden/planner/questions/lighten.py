"""How does one of us get down a tier?"""

from msgspec.structs import replace

from laden.engine import allowances
from laden.engine.report import Report
from laden.model.errors import Refused
from laden.planner import goals
from laden.planner.budget import Budget
from laden.planner.goals import Terms
from laden.planner.piles import Closeness
from laden.planner.plans import Plan
from laden.planner.questions.base import BaseQuestion, TierName, everyone, with_way_out
from laden.planner.replay import plan_from
from laden.planner.search import searched


class Lighten(BaseQuestion, frozen=True):
    """Get one carrier down a tier, or down `to` one. Nobody else goes up a tier for it."""

    who: str
    to: TierName = None

    def plan(self, report: Report, budget: Budget) -> Plan:
        who = report[self.who]
        if who.parked:
            raise Refused(f"{who.name} is parked; hitch a team to it first.")
        if who.name in report.party.absent:
            raise Refused(f"{who.name} is away.")
        lower = max(0, min(who.rank - 1, allowances.top(who)))
        target = lower if self.to is None else allowances.rank(report, self.to, [who.carrier.kind])
        givers, edges = [who.name], {each.name: each.bears for each in report.carriers}
        for name in givers:  # what they bear weighs on them too
            givers += [edge.name for edge in edges.get(name, ()) if edge.name not in givers]
        terms = Terms(
            report=report,
            goals=goals.GIVING_UP,
            tops={each.name: min(each.rank, allowances.top(each)) for each in report.carriers}
            | {who.name: target},
            receivers=allowances.receivers(report),
            givers=frozenset(givers),
            reach=Closeness.VITAL,
            droppable=lambda _: True,
            must_fit=who.name,
            excused=everyone(report),
        )
        title = f"Lighten {who.name} to {who.tiers[min(target, who.rank)]}"
        plan = plan_from(searched(terms, budget), title, report)
        if plan.warning:
            others = (replace(self, to=rank).plan(report, budget) for rank in range(target + 1, who.rank))
            armed = next((each.after for each in others if each.edits and not each.warning), report)
            return with_way_out(plan, armed[who.name].tier, armed)
        return replace(plan, notes=(f"{who.name} is {who.tier} already.",)) if who.rank <= target else plan
