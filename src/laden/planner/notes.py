"""What the table should know about a plan. A hint is given only if it would work."""

from collections import defaultdict
from collections.abc import Iterator
from fractions import Fraction

from laden.model.amounts import ratio
from laden.model.errors import listed
from laden.planner.loads import Loads
from laden.planner.piles import LEFT, Closeness, Pile
from laden.planner.problem import Problem
from laden.rules.schema import SUPPLY

_MOST = 3


def stuck(problem: Problem) -> tuple[str, ...]:
    """Those who are past the question's tier, and are let off it."""
    terms = problem.terms
    if terms.must_fit or terms.fallen:
        return ()
    return tuple(each.name for each in problem.bearers if each.is_stuck)


def on_failure(problem: Problem) -> Iterator[str]:
    terms, bare = problem.terms, problem.bare
    if problem.fallen is not None:
        weight = problem.body + bare.load[problem.fallen]
        if team := _team(problem, weight, alone=True):
            hint = f"share {terms.fallen}'s weight" if len(team) > 1 else f"carry {terms.fallen} alone"
            yield f"{listed(team)} could {hint}."
    elif terms.must_fit:
        yield f"That much of {terms.must_fit}'s load is clothes, pinned, or not theirs to put down."
    elif past := [problem.bearers[n].name for n in sorted(problem.start.faults) if n < len(problem.bearers)]:
        yield f"Past the tier already: {listed(past)}."
    for pile in (each for each in problem.piles if not each.held and terms.told.get(each.path, (0, 0))[0]):
        yield from _sharing(problem, pile)
    if terms.take_all and terms.source:
        yield "To take only what fits, ask for a plan for loot."


def disarming(loads: Loads) -> str:
    """Who gives up what they fight with, if anyone does."""
    things = defaultdict[str, list[str]](list)
    for pile, at in zip(loads.piles, loads.at, strict=True):
        if pile.closeness == Closeness.VITAL and at.keys() - {pile.home}:
            things[pile.holder].append(pile.entry.item)
    return " ".join(f"{who} gives up what they fight with: {listed(each)}." for who, each in things.items())


def on_plan(problem: Problem, loads: Loads) -> Iterator[str]:
    if names := stuck(problem):
        is_excused = problem.terms.excused.issuperset(names)
        outcome = "and gaining no load" if is_excused else "by what no plan may move"
        yield f"Past the tier already, {outcome}: {listed(names)}."
    if not (problem.rates or problem.terms.fallen):
        yield from _slowed_by_kit(problem, loads)
    left = [pile for pile, at in zip(problem.piles, loads.at, strict=True) if LEFT in at]
    lying = list({pile.entry.item: pile for pile in left if pile.optional and not pile.held}.values())
    for pile in [each for each in lying if each.value is None or not each.is_light][: 10 * _MOST]:
        yield from _sharing(problem, pile)
    for pile in [each for each in lying if each.value is None][:_MOST]:
        yield from _cost_of_bringing(problem, loads, pile)
    if any(pile.value for pile in lying) and (brought := dict.fromkeys(_light_and_unpriced(loads))):
        yield f"With no price to go by, and light, these come before any coins: {listed(brought, most=8)}."
    if dropped := [pile.entry.item for pile in left if pile.held and pile.value is None]:
        yield f"With no value to go by, the plan drops {listed(dict.fromkeys(dropped), most=8)}."
    if supplies := [pile.entry.item for pile in left if pile.held and SUPPLY in pile.item.tags]:
        yield f"This drops supplies: {listed(dict.fromkeys(supplies), most=8)}."
    if pinned := [pile.entry.item for pile in left if pile.entry.pinned]:
        yield f"Pinned, and so staying: {listed(dict.fromkeys(pinned), most=8)}."


def _light_and_unpriced(loads: Loads) -> Iterator[str]:
    """What is picked up whatever it may cost in other loot."""
    for pile, at in zip(loads.piles, loads.at, strict=True):
        is_picked_up = pile.optional and not pile.held and at.keys() - {LEFT}
        if is_picked_up and pile.value is None and pile.is_light and pile.heft:
            yield pile.entry.item


def _sharing(problem: Problem, pile: Pile) -> Iterator[str]:
    if team := _team(problem, pile.weights[0]):
        trouble = f"Nobody can carry the {pile.entry.item} within the tier"
        yield f"{trouble}, but {listed(team)} could share it, in place of other loot."


def _slowed_by_kit(problem: Problem, loads: Loads) -> Iterator[str]:
    kit = [0] * len(problem.bearers)
    for pile in problem.piles:
        if pile.closeness >= Closeness.SPARE_KIT and pile.home < len(kit) and not pile.children:
            kit[pile.home] += pile.home_weights[problem.bearers[pile.home].build] * pile.qty
    names = [
        each.name
        for each, rank, least, own in zip(problem.bearers, loads.ranks, problem.bare.load, kit, strict=True)
        if rank and 0 < least - each.caps[rank - 1] <= own
    ]
    if names:
        yield f"Only giving up kit would get {listed(names)} down a tier. Ask to lighten them for that."


def _team(problem: Problem, weight: int, alone: bool = False) -> list[str]:
    """The fewest who could bear a weight between them; nobody if one could, unless `alone` will do."""
    rooms, team = {n: problem.bare.room(n) for n in problem.open if n < len(problem.bearers)}, []
    for n, room in sorted(rooms.items(), key=lambda each: -each[1]):
        if weight > 0 < room:
            team.append(problem.bearers[n].name)
            weight -= room
    return team if weight <= 0 and (alone or len(team) > 1) else []


def _cost_of_bringing(problem: Problem, loads: Loads, pile: Pile) -> Iterator[str]:
    """By the value of the poorest loot that is carried, weight for weight."""
    rules, name = problem.rules, pile.entry.item
    if pile.weights[0] > max((problem.bare.room(n) for n in problem.open), default=0):
        return
    carried: list[tuple[Fraction, Fraction]] = []
    for other, at in zip(problem.piles, loads.at, strict=True):
        lot = problem.lots.get(other.item.lot)
        each = Fraction(lot.weight, lot.size) if lot else Fraction(other.weights[0])
        if other.optional and other.value is not None and each:
            carried.append((other.value / each, each * (other.qty - at.get(LEFT, 0))))
    need, cost = Fraction(pile.weights[0] - max([0, *map(loads.room, problem.open)])), Fraction(0)
    for density, weight in sorted(carried):
        cost, need = cost + density * max(Fraction(0), min(need, weight)), need - weight
    if need <= 0 < cost:
        weight_text = rules.weight_text(ratio(pile.weights[0], problem.weight_scale))
        price = rules.value_text(ratio(round(cost), problem.value_scale))
        yield f"The {name} ({weight_text}) has no price. Bringing it would leave about {price} more behind."
