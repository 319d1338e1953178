"""How to split one load among those who lift it."""

import math
from fractions import Fraction

from laden.edits.bearers import Share
from laden.edits.change import Change, apply
from laden.edits.edit import Which
from laden.engine import allowances
from laden.engine.report import Report
from laden.model.amounts import Amount, exact, ratio, total
from laden.model.errors import BadInput, Refused
from laden.planner.fast import tiers
from laden.planner.fast.tiers import Option
from laden.planner.goals import TIER_SUM, WORST_TIER
from laden.planner.plans import Plan, Result


def best_shares(
    report: Report, what: Which, names: tuple[str, ...], source: str, up_to: str | int | None
) -> Plan:
    rules, names = report.rules, tuple(dict.fromkeys(report[name].name for name in names))
    if len(names) < 2:
        raise BadInput("It takes two or more to share a load.")
    if unable := [name for name in names if name not in allowances.receivers(report)]:
        raise Refused(f"{unable[0]} is down, carried or parked, and takes nothing on.")
    # Lift it evenly, to have the engine say what it weighs and what else each of them has.
    even: dict[str, Amount] = dict.fromkeys(names, 1)
    trial = apply(report, rules, Share(what, even, source), force=True)
    load, line = trial.shared(even)
    weight, tops, title = line.amount, allowances.tops(report, up_to), f"Share {load.name}"
    sharers = [trial.after[name] for name in names]
    own = [each.load - Fraction(weight) / len(names) for each in sharers]
    edges = [limit.edge for each in sharers for limit in each.bounds]
    # So fine that staying strictly below a limit costs nothing that could have been lifted.
    scale = math.lcm(*(each.denominator for each in (weight, *own, *edges))) * 10 ** len(str(len(names)))
    options = []
    for sharer, carried in zip(sharers, own, strict=True):
        rooms = [int((limit.edge - carried) * scale) - limit.strict for limit in sharer.bounds]
        now = next((rank for rank, room in enumerate(rooms) if room >= 0), len(rooms))
        options.append(
            [Option(rank, rooms[rank]) for rank in range(now, tops[sharer.name] + 1)] or [Option(now, 0)]
        )
    for worst in range(max(each[0].rank for each in options), max(each[-1].rank for each in options) + 1):
        if front := next(
            tiers.choices([[s for s in each if s.rank <= worst] for each in options], int(weight * scale)),
            None,
        ):
            parts = _rounded(weight, [ratio(option.room, scale) for option in front[0].options], scale)
            edit = Share(what, dict(zip(names, parts, strict=True)), source)
            change = apply(report, rules, edit)
            ranks = [change.after[name].rank for name in names]
            goals = (
                Result(WORST_TIER.name, max(ranks), worst),
                Result(TIER_SUM.name, sum(ranks), sum(s.rank for s in front[0].options)),
            )
            lifts = {
                name: f"bear {rules.weight_text(ratio(weight * part, total(parts)))}"
                for name, part in edit.shares.items()
            }
            return Plan(title=title, status="best", change=change, edits=(edit,), lifts=lifts, goals=goals)
    most = total(
        max(Fraction(0), each.bounds[tops[each.name]].most(rules.file.load.grain) - carried)
        for each, carried in zip(sharers, own, strict=True)
    )
    return Plan(
        title=title, status="impossible", change=Change((), report, report), excess=exact(weight - most)
    )


def _rounded(weight: Amount, rooms: list[Amount], scale: int) -> list[Amount]:
    """Shares in proportion to the rooms, in the roundest figures that fit."""
    if not weight:
        return [1] * len(rooms)
    for parts in (1, 2, 4, 10, 20, 100, scale):
        most, whole = [math.floor(room * parts) for room in rooms], weight * parts
        if whole.denominator == 1 and sum(most) >= whole:
            break
    counts = [int(whole) * each // sum(most) for each in most]
    for n in sorted(range(len(most)), key=lambda n: -(int(whole) * most[n] % sum(most)))[
        : int(whole) - sum(counts)
    ]:
        counts[n] += 1
    return [ratio(count, parts if parts <= 100 else 1) for count in counts]
