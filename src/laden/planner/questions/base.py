"""What all questions have in common."""

from msgspec.structs import replace

from laden.engine import allowances
from laden.engine.report import Report
from laden.model.amounts import amount
from laden.model.decoder import within
from laden.model.party import Record
from laden.planner.budget import Budget
from laden.planner.plans import Options, Plan
from laden.views.wording import pace_text

TierName = str | int | None
Speed = str | int | float | None


class BaseQuestion(Record, frozen=True, tag_field="ask", tag=str.lower):
    """A value that says what is asked, and knows how to answer it."""

    def plan(self, report: Report, budget: Budget) -> Plan:
        """One plan, which the engine has checked. Nothing changes."""
        raise NotImplementedError

    def answer(self, report: Report, budget: Budget) -> Plan | Options:
        """A plan; or, where the question leaves a choice to the table, one for each way to choose."""
        return self.plan(report, budget)


def ceilings(report: Report, up_to: TierName, pace: Speed) -> dict[str, int]:
    """The highest rank that each carrier may end in."""
    with within("pace"):
        speed = None if pace is None else amount(pace)
    return allowances.tops(report, up_to, speed)


def with_pace_note(plan: Plan, pace: Speed) -> Plan:
    """Says so, if someone is slower than the pace that was asked for whatever a plan does."""
    if pace is None or plan.status == "impossible" or plan.speed >= amount(pace):
        return plan
    return replace(plan, notes=(f"That pace cannot be kept: it is {pace_text(plan.after)}.", *plan.notes))


def with_way_out(plan: Plan, tier: str, armed: Report) -> Plan:
    """Adds to a plan's warning the tier, and the pace, at which nobody need be disarmed."""
    way_out = f"At {tier}, with {pace_text(armed, who=False)}, nobody need."
    return replace(plan, warning=f"{plan.warning} {way_out}")


def everyone(report: Report) -> frozenset[str]:
    """All who are here and on the move, with the loads that they share."""
    moving = frozenset(each.name for each in report.carriers if not each.parked) - report.party.absent
    shares = {load.name: report.party.shares_now(load) for load in report.party.shared if load.entry}
    return moving | {name for name, sharers in shares.items() if sharers and moving >= sharers.keys()}


def source_named(report: Report, name: str) -> str:
    """A place, or a parked vehicle."""
    holder = report.party.holder(name)
    is_parked = any(each.parked and each.carrier is holder for each in report.carriers)
    return holder.name if is_parked else allowances.place(report.party, name).name
