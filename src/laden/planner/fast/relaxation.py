"""What no plan can beat: the problem with everyone's room pooled, and each thing as light as it can be.

It is generous wherever it is not exact, so its bounds hold for every party. Most plans meet them.
"""

import math
from collections import Counter, defaultdict
from collections.abc import Iterator
from fractions import Fraction
from functools import cached_property
from itertools import accumulate

from laden.model.amounts import divided_up
from laden.planner.bins import ENDLESS
from laden.planner.fast import tiers
from laden.planner.fast.knapsack import Knapsack, Offer
from laden.planner.fast.subset_sum import FINEST, Units, heaviest, sums, weigh
from laden.planner.fast.tiers import Option
from laden.planner.goals import BEARERS, TIER_SUM, TIERS_GAINED
from laden.planner.loads import Score
from laden.planner.piles import LEFT
from laden.planner.problem import Problem

Haul = dict[int, int]
"""How many of each movable pile are carried."""


class Relaxation:
    """Weights here are in multiples of `unit`.

    If it `is_hopeful`, everyone walks who could. Otherwise it is known that they cannot all.
    """

    def __init__(self, problem: Problem, is_hopeful: bool = True) -> None:
        self.problem, self.bare, piles = problem, problem.bare, problem.piles
        self.is_hopeful = is_hopeful
        least = {n: min(piles[n].weights + piles[n].home_weights) for n in problem.movable}
        self.lots: dict[str, list[int]] = defaultdict(list)
        """The piles of each lot that has weight, the best first."""
        for n in sorted((n for n in least if piles[n].item.lot), key=self._priority):
            if (lot := problem.lots[piles[n].item.lot]).weight and lot.count != "flat":
                self.lots[piles[n].item.lot].append(n)
        self.lifted = problem.least_lifted
        sacks = (int(problem.lots[name].weight) for name in self.lots)
        self.unit = math.gcd(self.lifted, *least.values(), *sacks) or 1
        self.sizes = {n: weight // self.unit for n, weight in least.items() if weight}
        self._measure_rooms()
        self._stock()
        self._trim_rooms()
        self.extra = sum(self.savings)
        self.room = self.extra + sum(each[-1] for each in self.rooms.values()) - weigh(self.musts)
        self.knapsack = Knapsack(self.offers, max(0, self.room))

    @property
    def is_possible(self) -> bool:
        """False is a proof that there is no plan. True proves nothing."""
        if self.room < 0 or self.bare.faults or self._fewest_bearers(self.worst) is None:
            return False
        return max(+self.musts, default=0) <= self._largest()

    def caps(self, n: int) -> list[int]:
        """A bearer's heaviest load at each rank that they may end in."""
        caps = self.problem.bearers[n].caps
        return caps[: self.problem.hoped_rank(n) + 1] if self.is_hopeful else caps

    def _fewest_bearers(self, worst: int) -> int | None:
        """How many it takes to bear the lifted load, with no grade worse than this; None if none can."""
        problem = self.problem
        if problem.lifted is None:
            return 0
        rooms = {}
        for n in problem.lifters:
            bearer = problem.bearers[n]
            caps = [cap for cap, grade in zip(bearer.caps, bearer.grades, strict=True) if grade <= worst]
            rooms[n] = min(max(caps, default=-1), bearer.lifts_with) - self.bare.load[n]
        if max(rooms.values(), default=-1) >= self.lifted:
            return 1
        roomiest = sorted((rooms[n] for n in problem.sharers), reverse=True)[: problem.most_bearers]
        return next(
            (count for count, room in enumerate(accumulate(roomiest), 1) if room >= self.lifted), None
        )

    def _priority(self, n: int) -> tuple[bool, int, bool, int]:
        pile = self.problem.piles[n]
        return pile.optional, -pile.worth, not pile.held, -pile.closeness

    def _measure_rooms(self) -> None:
        """A room at each rank for those whom nobody bears, and the most that each bag can save."""
        problem, bare = self.problem, self.bare
        is_any_shared = any(part != 1 for edges in bare.bears for part in edges.values())
        self.is_lumpy = not is_any_shared and problem.most_bearers <= 1
        """Whether each thing weighs wholly on one bearer, so that their load is a sum of sizes."""
        self.worst = max(max(each.grades) for each in problem.bearers)
        tops = [n for n, above in enumerate(bare.borne_by) if not above and n != problem.lifted]
        rooms = {n: [cap - bare.load[n] for cap in self.caps(n)] for n in tops}
        self.rooms = {n: [self._units(room, self.is_lumpy) for room in each] for n, each in rooms.items()}
        self.savings = []
        for number, pocket in problem.pockets.items():
            is_in_play = number in problem.open or any(problem.piles[n].movable for n in pocket.bag.children)
            if is_in_play and pocket.rule.lightens and (pocket.bag.movable or bare.works(number)):
                self.is_lumpy &= not pocket.rule.scale
                if pocket.rule.scale and bare.where[number] in rooms:
                    for rank, room in enumerate(rooms[bare.where[number]]):  # it needs its bearer's room
                        self.rooms[bare.where[number]][rank] += self._saving(number, room) if room >= 0 else 0
                else:
                    self.savings.append(self._saving(number, ENDLESS))

    def _saving(self, number: int, room: int) -> int:
        """The most weight that a bag can take off a bearer who has so much room."""
        bare, pocket = self.bare, self.problem.pockets[number]
        rule, space = pocket.rule, pocket.most - bare.fill(number)
        if not rule.scale:
            return space // self.unit
        felt = bare.contents(number, self.problem.bearers[bare.top(number)].build, False)[0]
        unused = max(0, rule.free - felt * rule.scale)
        filled = min(space, math.ceil((room + unused) / Fraction(rule.scale)))
        return self._units(min(space, math.ceil(filled * (1 - rule.scale) + unused)), False)

    def _units(self, weight: int, may_round_down: bool) -> int:
        return weight // self.unit if may_round_down or weight < 0 else divided_up(weight, self.unit)

    def _sack(self, name: str) -> int:
        return int(self.problem.lots[name].weight) // self.unit

    def _stock(self) -> None:
        problem, piles = self.problem, self.problem.piles
        self.musts = Units({self.lifted // self.unit: 1} if self.lifted else {})
        self.given: Haul = {n: piles[n].qty for n in problem.movable if not piles[n].optional}
        """What is carried for certain, since it must be or since it costs no room."""
        self.offered: dict[tuple[int, int, str], list[int]] = defaultdict(list)
        counts, largest = Counter[tuple[int, int, str]](), self._largest()
        for n in sorted(problem.movable, key=self._priority):
            pile, size = piles[n], self.sizes.get(n, 0)
            pocket = problem.pockets.get(pile.inside or 0)
            pays_its_way = pocket and not pocket.rule.scale and pocket.most >= size * self.unit
            if pile.item.lot in self.lots:
                continue
            if not pile.optional or pays_its_way or (not size and (pile.worth or pile.held)):
                self.given[n] = pile.qty
                self.musts[size] += pile.qty
            elif pile.worth and size <= largest:
                self.offered[size, pile.worth, ""].append(n)
                counts[size, pile.worth, ""] += pile.qty
        del self.musts[0]
        self.spare_units = {name: self._fill_sacks(name, counts) for name in self.lots}
        self.kinds = [kind for kind, count in counts.items() if count and kind[1]]
        self.offers = [Offer(size, worth, counts[size, worth, name]) for size, worth, name in self.kinds]

    def _fill_sacks(self, name: str, counts: Counter[tuple[int, int, str]]) -> int:
        """Some units of a lot ride for nothing. The rest go in sacks of a lot each, the best first.

        Returns how many units there is space for without any of the sacks that are on offer.
        """
        problem, size, sack = self.problem, self.problem.lots[name].size, self._sack(name)
        piles = [problem.piles[n] for n in self.lots[name]]
        bins = {*problem.open, *(pile.home for pile in piles if pile.held)}
        bins |= {problem.start.top(number) for number in bins} - {LEFT}
        certain = sum(self.bare.spare_units(number, name) for number in bins)
        sacks = max(0, divided_up(sum(pile.qty for pile in piles if not pile.optional) - certain, size))
        self.musts[sack] += sacks
        space = certain = certain + sacks * size
        filled = worth = 0
        for pile in piles:
            left, space = max(0, pile.qty - space), max(0, space - pile.qty)
            if filled + left >= size:
                to_fill = size - filled  # the sack that better piles have started
                worth += to_fill * pile.worth
                counts[sack, worth, name] += 1
                full, left = divmod(left - to_fill, size)
                counts[sack, size * pile.worth, name] += full
                filled = worth = 0
            filled, worth = filled + left, worth + left * pile.worth
        counts[sack, worth, name] += filled > 0
        return certain

    def _trim_rooms(self) -> None:
        """A room is only as big as the heaviest load that the things can make in it."""
        stock = self.musts.copy()
        for n in self.sizes.keys() - self.given.keys():
            stock[self.sizes[n]] += self.problem.piles[n].qty
        for name, numbers in self.lots.items():
            stock[self._sack(name)] += sum(self.problem.piles[n].qty for n in numbers)
        most = max([0, *(each[-1] for each in self.rooms.values())])
        if self.is_lumpy and most <= FINEST:
            reach = sums(list(stock.items()), most)[-1]
            for n, rooms in self.rooms.items():
                self.rooms[n] = [room if room < 0 else heaviest(reach, room) for room in rooms]

    def _largest(self) -> int:
        """The largest thing that anyone could take."""
        rooms = [max(0, each[-1]) for each in self.rooms.values()] + self.savings
        return max(rooms, default=0) if self.is_lumpy else sum(rooms)

    def haul(self, taken: list[int]) -> tuple[Haul, int]:
        """What is carried if so many of each offer are, and its weight."""
        piles, haul, space = self.problem.piles, self.given.copy(), self.spare_units.copy()
        for (size, worth, name), count in zip(self.kinds, taken, strict=True):
            if name:
                space[name] += count * self.problem.lots[name].size
            for n in self.offered.get((size, worth, name), ()) if count else ():
                haul[n] = min(count, piles[n].qty)
                count -= haul[n]
        for name, numbers in self.lots.items():
            for n in numbers:
                haul[n] = min(space[name], piles[n].qty) if piles[n].worth or not piles[n].optional else 0
                space[name] -= haul[n]
        weights = (offer.weight * count for offer, count in zip(self.offers, taken, strict=True))
        return haul, weigh(self.musts) + sum(weights)

    def choices(self, weight: int) -> Iterator[tuple[int, tuple[Option, ...]]]:
        """Each worst grade with room for a weight, with choices of ranks under it.

        Those are the best, and then the ones that are 1, 2, 4 and so on further down.
        """
        for worst in range(max(self.bare.grades), self.worst + 1):
            if self._fewest_bearers(worst) is None:
                continue
            options = [self._options(n, worst) for n in self.rooms]
            if TIER_SUM not in self.problem.terms.goals:
                options = [each[-1:] for each in options]
            ranked = enumerate(tiers.choices(options, weight - self.extra))
            yield from ((worst, each) for place, each in ranked if place.bit_count() <= 1)

    def _options(self, n: int, worst: int) -> list[Option]:
        grades = self.problem.bearers[n].grades
        return [
            Option(rank, room)
            for rank, room in enumerate(self.rooms[n])
            if room >= 0 and grades[rank] <= worst
        ]

    @cached_property
    def bound(self) -> Score:
        """A score that no plan beats.

        Each of its figures assumes that a plan has reached the earlier ones.
        """
        haul, weight = self.haul(self.knapsack.taken)
        piles, knapsack = self.problem.piles, self.knapsack
        lost = sum(piles[n].worth * (piles[n].qty - haul.get(n, 0)) for n in self.problem.movable)
        first = next(self.choices(weight), None) if knapsack.lightest else None
        bare, goals = self.bare.score, self.problem.goals
        halted = bare.halted + (not self.is_hopeful)
        if not first:
            return bare._replace(halted=halted, lost=lost - (knapsack.most - knapsack.worth))
        worst, options = first
        borne = sum(rank for n, rank in enumerate(self.bare.ranks) if n not in self.rooms)
        tier_sum = borne + sum(option.rank for option in options) if TIER_SUM in goals else 0
        bearers = self._fewest_bearers(worst) if BEARERS in goals else 0
        if TIERS_GAINED in goals and bearers == 1:
            tier_sum = self._least_gain_alone(worst)
        return Score(halted, lost, worst, bearers or 0, tier_sum)

    def _least_gain_alone(self, worst: int) -> int:
        """The least that anyone adds to the tiers gained by carrying the fallen, at no worse a grade."""
        bearers = self.problem.bearers
        return min(
            summand
            for n in self.problem.lifters
            for cap, grade, summand in zip(bearers[n].caps, bearers[n].grades, bearers[n].sums, strict=True)
            if grade <= worst and cap >= self.bare.load[n] + self.lifted
        )
