"""Which hauls, tiers and rescuers to try to pack, and in what order."""

from collections.abc import Iterator
from itertools import islice

from laden.planner import disturbance
from laden.planner.budget import Budget
from laden.planner.fast.packing import Packing
from laden.planner.fast.relaxation import Haul, Relaxation
from laden.planner.goals import TIER_SUM
from laden.planner.loads import Loads
from laden.planner.problem import Problem

_RESCUERS = 4


def first_plan(relaxation: Relaxation, budget: Budget) -> Loads | None:
    """The best haul in the lowest tiers, or failing that the nearest to it that could be packed."""
    problem = relaxation.problem
    haul, weight = relaxation.haul(relaxation.knapsack.taken)
    for _, choice in islice(relaxation.choices(weight), 16 if budget.left else 2):
        aims = {
            n: problem.bearers[n].caps[each.rank] for n, each in zip(relaxation.rooms, choice, strict=True)
        }
        if loads := packed(problem, haul, aims, problem.rescuers, budget):
            return loads
    with_no_offers = relaxation.haul([0] * len(relaxation.offers))[0]
    only_musts = {n: problem.piles[n].qty for n in problem.movable if not problem.piles[n].optional}
    tries = (packed(problem, each, {}, problem.rescuers, budget) for each in (with_no_offers, only_musts))
    return next(filter(None, tries), None)


def packed(
    problem: Problem, haul: Haul, aims: dict[int, int], rescuers: list[int], budget: Budget
) -> Loads | None:
    """A haul packed within some loads, with the rescuer who upsets the party least and ends lightest."""
    found = []
    for rescuer in _likeliest(problem, aims, rescuers) if rescuers else [None]:
        for each in _gentlest_first(problem, aims, rescuer):
            packing = Packing(problem, haul, each, rescuer)
            if loads := packing.run():
                packing.top_up()
                found.append(loads)
                break
        if found and not budget.left:
            break
    return min(found, key=lambda each: (*disturbance.merit(each), sum(each.ranks)), default=None)


def _likeliest(problem: Problem, aims: dict[int, int], rescuers: list[int]) -> list[int]:
    """Those who would shed least, and then end lightest. A cart or a mule comes before a person."""
    start, bare, fallen = problem.start, problem.bare, problem.fallen or 0
    tops = {n: aims.get(n, problem.bearers[n].caps[-1]) for n in rescuers}

    def burden(n: int) -> tuple[int, int, bool, int]:
        bearer, load = problem.bearers[n], start.load[n] + problem.body + start.load[fallen]
        rank = sum(load > cap for cap in bearer.caps)
        return max(0, load - tops[n]), rank, bearer.is_person, load - tops[n]

    able = [n for n in rescuers if bare.load[n] + problem.body + bare.load[fallen] <= tops[n]]
    return sorted(able, key=burden)[:_RESCUERS]


def _gentlest_first(problem: Problem, aims: dict[int, int], rescuer: int | None) -> Iterator[dict[int, int]]:
    """Where tiers are no goal, first try with no bystander going up one."""
    if TIER_SUM not in problem.terms.goals:
        ends = {n: problem.bearers[n].caps[: problem.start.ranks[n] + 1][-1] for n in aims if n != rescuer}
        if (gentle := aims | {n: min(aims[n], end) for n, end in ends.items()}) != aims:
            yield gentle
    yield aims
