"""The tree of bins as an integer program.

It is kept small by counting: things that pack alike share one variable for each bin, whoever they came from.
Only what stays where it is, and what is left behind, is counted by where it came from.
"""

import math
from collections import Counter, defaultdict
from typing import NamedTuple

from laden.engine.bins import Bin, taken_as
from laden.model.amounts import Amount, divided_up
from laden.planner.bins import ENDLESS
from laden.planner.exact.highs import CONSTANT, Program, Sum, summed
from laden.planner.goals import (
    BEARERS,
    CANNOT_MOVE,
    LAST_RESORT,
    PACE_LOST,
    PAST_THE_LIMIT,
    TIER_SUM,
    TIERS_GAINED,
    WALKING,
    WORST_TIER,
    Goal,
)
from laden.planner.loads import Loads
from laden.planner.piles import LEFT, Pile
from laden.planner.problem import Problem

ANY = math.inf
ALWAYS: Sum = {CONSTANT: 1}
PoolSums = dict[str, Sum]


class _Content(NamedTuple):
    """So many `units` of the likes of `pile`, in some bin."""

    pile: Pile
    units: Sum
    weights: tuple[int, ...]


class _Group(NamedTuple):
    """Piles that no goal tells apart, with variables for those that stay home and those that are left."""

    piles: list[int]
    ends: dict[int, int]


class Model:
    """A problem as a `program`, with a cost for each goal. If `soft`, limits may be passed."""

    def __init__(self, problem: Problem, soft: bool = False) -> None:
        self.problem, self.program = problem, Program()
        self.costs: dict[Goal, Sum] = {
            goal: defaultdict(int) for goal in (*problem.goals, *WALKING, TIER_SUM)
        }
        self.upset: Sum = {}
        """A linear likeness of the disturbance."""
        self.excess: Sum = {}
        self._contents: dict[int, list[_Content]] = defaultdict(list)
        self._classes: list[tuple[list[_Group], dict[int, int]]] = []
        self._weighed: dict[tuple[int, int, bool], tuple[Sum, PoolSums]] = {}
        self._packs: dict[tuple[int, bool], tuple[Sum, PoolSums]] = {}
        self._loads: dict[int, Sum] = {}
        self._place_piles()
        self._overs: dict[int, Sum] = {
            number: {self.program.variable(pocket.most - pocket.capacity): 1}
            if pocket.most > pocket.admits
            else {}
            for number, pocket in problem.pockets.items()
        }
        for number in problem.pockets:
            self._limit_pocket(number)
            self._spare_the_fallen(number)
        self._in_team = {n: self.program.variable(1) for n in problem.lifters}
        self._shares = {n: self.program.variable(ANY, whole=False) for n in problem.lifters}
        if problem.lifted is not None:
            self._lift(problem.lifted)
        self._limit_bearers(soft)

    def _place_piles(self) -> None:
        problem = self.problem
        choosy = [bag.item for bag in problem.bags.values() if bag.item.takes]
        down_with_bags = {bag.holder for bag in problem.bags.values() if self._is_down(bag)}
        classes: dict[object, dict[object, list[int]]] = defaultdict(lambda: defaultdict(list))
        for n, pile in enumerate(problem.piles):
            if pile.movable:
                tags = tuple(taken_as(bag, pile.item) for bag in choosy)
                apart = n if pile.upset else None  # handing it over has a cost of its own
                whose = pile.holder if pile.holder in down_with_bags else ""
                packing = pile.weights, pile.item.lot, tags, pile.inside, pile.item.scale, apart, whose
                origin = pile.home, pile.home_weights, pile.closeness, pile.optional, pile.worth
                classes[packing][origin].append(n)
            elif pile.held:
                self._contents[pile.home].append(_Content(pile, {CONSTANT: pile.qty}, pile.home_weights))
        for members in classes.values():
            groups = [self._group(numbers) for numbers in members.values()]
            pile = problem.piles[groups[0].piles[0]]
            most = sum(problem.piles[n].qty for group in groups for n in group.piles)
            bins = [each for each in problem.open if problem.admits(each, pile)]
            puts = {
                each: self._put(pile, each, most, pile.weights)
                for each in bins
                if pile.inside is None or each != pile.home
            }
            for number in puts.keys() - pile.own if pile.upset else ():  # such a pile is a class of its own
                self._charge(pile, puts[number], is_handing=True)
            placed = [*puts.values(), *(variable for group in groups for variable in group.ends.values())]
            self.program.require(most, dict.fromkeys(placed, 1), most)
            self._classes.append((groups, puts))

    def _group(self, numbers: list[int]) -> _Group:
        pile, qty, ends = self.problem.piles[numbers[0]], sum(self.problem.piles[n].qty for n in numbers), {}
        if pile.home != LEFT:
            ends[pile.home] = self._put(pile, pile.home, qty, pile.home_weights)
            self.upset[ends[pile.home]] = -(1 + 1000 * 10**pile.closeness * len(numbers) // qty)
        if pile.optional:
            ends[LEFT] = self.program.variable(qty)
            self._charge(pile, ends[LEFT])
        if len(ends) > 1:
            self.program.require(0, dict.fromkeys(ends.values(), 1), qty)
        return _Group(numbers, ends)

    def _charge(self, pile: Pile, variable: int, is_handing: bool = False) -> None:
        for goal, cost in self.costs.items():
            if goal.loss and goal.is_handing == is_handing:
                cost[variable] += goal.loss(pile)

    def _put(self, pile: Pile, number: int, most: int, weights: tuple[int, ...]) -> int:
        variable = self.program.variable(most)
        self._contents[number].append(_Content(pile, {variable: 1}, weights))
        return variable

    def _limit_pocket(self, number: int) -> None:
        """A bag holds nothing unless it works, and no more than it may."""
        program, pocket, contents = self.program, self.problem.pockets[number], self._contents[number]
        bins = [pocket.bag.home] if pocket.must_stay else list(self._contents)
        works = summed((each.units, 1) for n in bins for each in self._contents[n] if each.pile is pocket.bag)
        for each in contents if works != ALWAYS else ():
            program.require(-ANY, summed([(each.units, 1), (works, -math.ceil(program.most(each.units)))]), 0)
        for tag, most in pocket.takes.items():
            alike = (each for each in contents if taken_as(pocket.bag.item, each.pile.item) == tag)
            program.require(0, summed((each.units, 1) for each in alike), most)
        if pocket.most == ENDLESS:
            return
        weightless = not pocket.rule.scale
        fill = summed([(self._weigh(number, 0, weightless)[0], 1), (self._packed(number, weightless)[0], 1)])
        program.require(-ANY, summed([(fill, 1), (works, -pocket.most)]), 0)
        if over := self._overs[number]:
            is_over, span = program.variable(1), pocket.most - pocket.capacity
            program.require(-ANY, summed([(fill, 1), ({is_over: span}, -1)]), pocket.admits)
            program.require(-ANY, summed([(fill, 1), (over, -1), ({is_over: span}, 1)]), pocket.most)

    def _is_down(self, pile: Pile) -> bool:
        """Whether it starts on someone who is down."""
        return pile.held and self.problem.index[pile.holder] in self.problem.down

    def _spare_the_fallen(self, number: int) -> None:
        """Their bag takes others' things only once it, or a bag that it is in, has left them."""
        bag = self.problem.bags[number]
        if not self._is_down(bag):
            return
        others = _total([each.units for each in self._contents[number] if each.pile.holder != bag.holder])
        moves, outer = list[Sum](), self.problem.bags.get(number)
        while outer:
            at_home = _total([each.units for each in self._contents[outer.home] if each.pile is outer])
            moves.append(summed([(ALWAYS, 1), (at_home, -1)]))
            outer = self.problem.bags.get(outer.home)
        most = math.ceil(self.program.most(others))
        self.program.require(-ANY, summed([(others, 1), (_total(moves), -most)]), 0)

    def _lift(self, lifted: int) -> None:
        """Its whole weight goes to those who are in the team. One who cannot share is in it alone."""
        problem, program = self.problem, self.program
        borne: Sum = dict.fromkeys(self._shares.values(), 1)
        program.require(problem.body, summed([(borne, 1), (self._load(lifted), -1)]), ANY)
        places: Sum = {
            chosen: 1 if n in problem.sharers else problem.most_bearers for n, chosen in self._in_team.items()
        }
        program.require(1 if BEARERS in problem.goals else max(1, len(places)), places, problem.most_bearers)
        for n, chosen in self._in_team.items():
            program.require(-ANY, {self._shares[n]: 1, chosen: -problem.start.lifted_weight}, 0)
        self.costs[BEARERS] = dict.fromkeys(self._in_team.values(), 1)

    def _limit_bearers(self, soft: bool) -> None:
        problem, program = self.problem, self.program
        worst = program.variable(max(max(each.grades) for each in problem.bearers))
        self.costs[WORST_TIER] = self.costs[PACE_LOST] = {worst: 1}
        self.costs[TIERS_GAINED] = self.costs[TIER_SUM]
        for n, bearer in enumerate(problem.bearers):
            if bearer.caps[-1] == ENDLESS:
                continue
            at = {program.variable(1): rank for rank in range(len(bearer.caps))}
            program.require(1, dict.fromkeys(at, 1), 1)
            program.require(-ANY, {**{each: bearer.grades[rank] for each, rank in at.items()}, worst: -1}, 0)
            self.costs[TIER_SUM].update({variable: bearer.sums[rank] for variable, rank in at.items()})
            for variable, rank in at.items():
                if (halt := bearer.halts[rank]) >= problem.last_resort:
                    self.costs[CANNOT_MOVE if halt == problem.immobile else LAST_RESORT][variable] = 1
                elif halt:
                    self.costs[PAST_THE_LIMIT][variable] = halt
            room: Sum = {variable: bearer.caps[rank] for variable, rank in at.items()}
            if soft:
                over = program.variable(ANY)
                room[over] = self.excess[over] = 1
            program.require(-ANY, summed([(self._load(n), 1), (room, -1)]), 0)
            if n in self._in_team:
                too_high = [
                    variable for variable, rank in at.items() if bearer.caps[rank] > bearer.lifts_with
                ]
                program.require(0, dict.fromkeys([*too_high, self._in_team[n]], 1), 1)

    # The engine's sums, as linear ones. Each is at least the true figure, and can be made equal to it.

    def _load(self, n: int) -> Sum:
        if n not in self._loads:
            bearer, program = self.problem.bearers[n], self.program
            weight, pools = self._weigh(n, bearer.build, False)
            parts: list[tuple[Sum, Amount]] = [(self._load(m), part) for m, part in bearer.bears.items()]
            parts += [(ALWAYS, bearer.base), (weight, 1)]
            for name, units in pools.items():
                lot, most = self.problem.lots[name], math.ceil(program.most(units))
                step = max(most, 1) if lot.count == "flat" else lot.size
                lots = program.variable(max(0, divided_up(most - lot.unweighed, step)))
                program.require(-ANY, summed([(units, 1), ({lots: step}, -1)]), lot.unweighed)
                parts.append(({lots: 1}, lot.weight))
            self._loads[n] = summed([*parts, ({self._shares[n]: 1} if n in self._shares else {}, 1)])
        return self._loads[n]

    def _weigh(self, number: int, build: int, in_weightless: bool) -> tuple[Sum, PoolSums]:
        """What the things in a bin count for, and the units of lots that are still to be weighed."""
        if (key := (number, build, in_weightless)) not in self._weighed:
            parts, pools = list[Sum](), defaultdict[str, list[Sum]](list)
            for pile, units, weights in self._contents[number]:
                parts.append(summed([(units, weights[build])]))
                if pile.item.lot:
                    pools[pile.item.lot].append(units)
                if pile.inside is not None:
                    pocket = self.problem.pockets[pile.inside]
                    is_only_place = pocket.must_stay or not pile.movable
                    if not pocket.must_stay or number == pile.home:
                        counted, passed = self._bag(
                            pile.inside, pocket.rule_in(number, in_weightless), build, in_weightless
                        )
                        parts.append(counted if is_only_place else self._if(units, counted))
                        for name, odd in passed.items():
                            pools[name].append(odd if is_only_place else self._if(units, odd))
            self._weighed[key] = _total(parts), {name: _total(each) for name, each in pools.items()}
        return self._weighed[key]

    def _bag(self, number: int, rule: Bin, build: int, in_weightless: bool) -> tuple[Sum, PoolSums]:
        in_weightless, over = in_weightless or not rule.scale, self._overs[number]
        if not rule.scale:
            return over, {}
        weight, pools = self._weigh(number, build, in_weightless)
        if not rule.lightens:
            return weight, pools
        lots, odd = self._packed(number, in_weightless)
        scaled = summed([(weight, rule.scale), (lots, rule.scale), (over, -rule.scale)])
        counted = self.program.variable(self.program.most(scaled), whole=False)
        self.program.require(-ANY, {**scaled, counted: -1}, float(rule.free))
        return {**over, counted: 1}, odd

    def _packed(self, number: int, in_weightless: bool) -> tuple[Sum, PoolSums]:
        """The weight of the lots in a bag, and the odd units that pool outside it."""
        if (key := (number, in_weightless)) not in self._packs:
            program, weight, odd = self.program, Sum(), PoolSums()
            for name, units in self._weigh(number, 0, in_weightless)[1].items():
                lot, odd[name] = self.problem.lots[name], units
                if lot.count != "flat":
                    lots = program.variable(program.most(units) // lot.size + 1)
                    is_started = lot.count == "started"
                    rest = program.variable(0 if is_started else lot.size - 1)
                    program.require(
                        1 - lot.size if is_started else 0, {**units, lots: -lot.size, rest: -1}, 0
                    )
                    weight[lots], odd[name] = lot.weight, {rest: 1}
            self._packs[key] = weight, odd
        return self._packs[key]

    def _if(self, condition: Sum, amount: Sum) -> Sum:
        if not (most := math.ceil(self.program.most(amount))):
            return {}
        gated = self.program.variable(most, whole=False)
        self.program.require(-ANY, summed([(amount, 1), (condition, most), ({gated: 1}, -1)]), most)
        return {gated: 1}

    def solution(self, values: list[int]) -> Loads:
        """The placement that the variables' values mean."""
        problem = self.problem
        placement = list(problem.bare.at)
        for groups, puts in self._classes:
            arrivals = Counter({number: values[variable] for number, variable in puts.items()})
            for group in groups:
                ends = Counter({number: values[variable] for number, variable in group.ends.items()})
                for n in group.piles:
                    placement[n] = _dealt(problem.piles[n], ends, arrivals)
        team = (n for n, chosen in self._in_team.items() if values[chosen])
        return Loads(problem, placement, tuple(team))


def _total(parts: list[Sum]) -> Sum:
    return summed((each, 1) for each in parts)


def _dealt(pile: Pile, ends: Counter[int], arrivals: Counter[int]) -> dict[int, int]:
    counts, left = Counter[int](), pile.qty
    for slots in (ends, arrivals):
        for number in sorted(+slots, key=lambda number: (number != pile.home, -slots[number])):
            count = min(left, slots[number])
            counts[number], slots[number], left = counts[number] + count, slots[number] - count, left - count
    counts[pile.home] += left  # only if the solver's values did not add up
    return dict(+counts)
