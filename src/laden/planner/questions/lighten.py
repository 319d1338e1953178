"""How does one of us get down a tier?"""

from msgspec.structs import replace

from laden.engine import allowances
from laden.engine.report import Report
from laden.model.errors import Refused
from laden.planner import goals
from laden.planner.budget import Budget
from laden.planner.goals import Closeness, Terms
from laden.planner.plans import Plan
from laden.planner.questions.base import BaseQuestion, Tier, everyone
from laden.planner.replay import plan_from
from laden.planner.search import searched


class Lighten(BaseQuestion, frozen=True):
    """Get one carrier down a tier, or down `to` one. Nobody else goes up a tier for it.

    Kit goes only if nothing else will do.
    """

    who: str
    to: Tier = None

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
            goals=goals.KEEPING,
            tops={each.name: min(each.rank, allowances.top(each)) for each in report.carriers}
            | {who.name: target},
            receivers=allowances.receivers(report),
            givers=frozenset(givers),
            reach=Closeness.VALUABLES,
            droppable=lambda _: True,
            must_fit=who.name,
            excused=everyone(report),
        )
        if not (search := searched(terms, budget.part(0.7))).best:
            search = searched(replace(terms, reach=Closeness.KIT), budget)
        plan = plan_from(search, f"Lighten {who.name} to {who.tiers[min(target, who.rank)]}", report)
        return replace(plan, notes=(f"{who.name} is {who.tier} already.",)) if who.rank <= target else plan
