"""The planner's questions, asked from the page."""

from collections.abc import Callable

from laden.model.errors import BadInput
from laden.model.party import GROUND
from laden.planner.plans import Options, Plan
from laden.planner.questions.kinds import Balance, Lighten, Loot, Question, Rescue, Split
from laden.web.visits import Visit


def _propose(visit: Visit, plan: Plan) -> tuple[str, Plan]:
    return visit.venue.proposals.keep(plan, visit.report.party), plan


def loot(visit: Visit) -> str:
    report, source = visit.report, visit["source"] or GROUND
    take, leave = visit.every("take"), visit.every("leave")
    ditch, repack = bool(visit["ditch"]), bool(visit["repack"])
    found = visit.table.ask(Loot(visit["up_to"] or None, source, ditch, repack, take, leave))
    options = found.choices if isinstance(found, Options) else [found]
    return visit.render(
        "dialogs/loot", rules=report.rules, options=[_propose(visit, each) for each in options]
    )


def _asking(question: Callable[[Visit], Question]) -> Callable[[Visit], str]:
    def answer(visit: Visit) -> str:
        rules = visit.report.rules
        number, plan = _propose(visit, visit.table.plan(question(visit)))
        return visit.render("dialogs/plan", rules=rules, number=number, plan=plan)

    return answer


def _split(visit: Visit) -> Split:
    shares: dict[str, int | float | str] = {
        name: str(visit.figure(f"shares.{name}", f"{name}'s share")) for name in visit.group("shares")
    }
    if set(shares.values()) <= {"0"}:
        raise BadInput("Give at least one of them a share.")
    return Split((), visit["source"] or None, visit["up_to"] or None, shares)


QUESTIONS = {
    "loot": loot,
    "balance": _asking(lambda v: Balance(v["source"] or None, v["up_to"] or None, v["pace"] or None)),
    "lighten": _asking(lambda v: Lighten(v["who"], v["to"] or None)),
    "rescue": _asking(lambda v: Rescue(v["who"], v["by"] or None, v["up_to"] or None, v["body"] or None)),
    "split": _asking(_split),
}
