"""How to split one load among those who lift it."""

import math
from collections.abc import Sequence
from fractions import Fraction

from laden.edits.bearers import Share
from laden.edits.change import Change, apply
from laden.edits.edit import Which
from laden.engine import allowances
from laden.engine.report import Report, Standing
from laden.model.amounts import Amount, exact, ratio, total
from laden.model.errors import BadInput, Refused
from laden.model.party import GROUND
from laden.planner.budget import Budget
from laden.planner.fast import tiers
from laden.planner.fast.tiers import Option
from laden.planner.goals import TIER_SUM, WORST_TIER
from laden.planner.plans import Plan, Result
from laden.planner.questions.base import BaseQuestion, TierName


class Lift(BaseQuestion, frozen=True, tag="share"):
    """How do we split this load?"""

    what: Which
    names: tuple[str, ...]
    source: str = GROUND
    up_to: TierName = None

    def plan(self, report: Report, budget: Budget) -> Plan:
        rules, names = report.rules, self._lifters(report)
        # Lift it evenly, to have the engine say what it weighs and what else each of them has.
        even: dict[str, Amount] = dict.fromkeys(names, 1)
        trial = apply(report, rules, Share(self.what, even, self.source), force=True)
        load, line = trial.shared()
        weight, tops, title = line.amount, allowances.tops(report, self.up_to), f"Share {load.name}"
        own = {name: trial.after[name].load - Fraction(weight) / len(names) for name in names}
        edges = [limit.edge for name in names for limit in report[name].bounds]
        # So fine that staying strictly below a limit costs nothing that could have been lifted.
        scale = math.lcm(*(each.denominator for each in (weight, *own.values(), *edges)))
        scale *= 10 ** len(str(len(names)))

        options = [_options(report[name], own[name], tops[name], scale) for name in names]
        if not (chosen := _lightest(options, int(weight * scale))):
            rooms = (report[n].bounds[tops[n]].most(rules.file.load.grain) - own[n] for n in names)
            excess = exact(weight - total(max(room, Fraction(0)) for room in rooms))
            return Plan(title=title, status="impossible", change=Change((), report, report), excess=excess)

        parts = _rounded(weight, [ratio(option.room, scale) for option in chosen], scale)
        edit = Share(self.what, dict(zip(names, parts, strict=True)), self.source)
        change = apply(report, rules, edit)
        ranks, bounds = [change.after[name].rank for name in names], [option.rank for option in chosen]
        goals = (
            Result(WORST_TIER.name, max(ranks), max(bounds)),
            Result(TIER_SUM.name, sum(ranks), sum(bounds)),
        )
        borne = {name: ratio(weight * part, total(parts)) for name, part in edit.shares.items()}
        lifts = {name: f"bear {rules.weight_text(part)}" for name, part in borne.items()}
        return Plan(
            title=title, status="best", change=change, speaks_for_itself=True, lifts=lifts, goals=goals
        )

    def _lifters(self, report: Report) -> list[str]:
        names = list(dict.fromkeys(report[name].name for name in self.names))
        if len(names) < 2:
            raise BadInput("It takes two or more to share a load.")
        able = allowances.receivers(report)
        if unable := [name for name in names if name not in able]:
            raise Refused(f"{unable[0]} is down, away, carried or parked, and takes nothing on.")
        return names


def _options(lifter: Standing, carried: Amount, top: int, scale: int) -> list[Option]:
    """Each rank that they may end in, with how much of the load they could bear in it."""
    rooms = [int((limit.edge - carried) * scale) - limit.strict for limit in lifter.bounds]
    now = next((rank for rank, room in enumerate(rooms) if room >= 0), len(rooms))
    return [Option(rank, rooms[rank]) for rank in range(now, top + 1)] or [Option(now, 0)]


def _lightest(options: list[list[Option]], weight: int) -> Sequence[Option]:
    """An option for each, which together bear the weight: the lowest worst rank, then the lowest sum."""
    for worst in range(max(each[0].rank for each in options), max(each[-1].rank for each in options) + 1):
        allowed = [[option for option in each if option.rank <= worst] for each in options]
        if choice := next(tiers.choices(allowed, weight), None):
            return choice
    return ()


def _rounded(weight: Amount, rooms: list[Amount], scale: int) -> list[Amount]:
    """Shares in proportion to the rooms, in the roundest figures that fit."""
    if not weight:
        return [1] * len(rooms)
    for parts in (1, 2, 4, 10, 20, 100, scale):
        most, whole = [math.floor(room * parts) for room in rooms], weight * parts
        if whole.denominator == 1 and sum(most) >= whole:
            break
    counts = [int(whole) * each // sum(most) for each in most]
    by_remainder = sorted(range(len(most)), key=lambda n: -(int(whole) * most[n] % sum(most)))
    for n in by_remainder[: int(whole) - sum(counts)]:
        counts[n] += 1
    return [ratio(count, parts if parts <= 100 else 1) for count in counts]
