"""The last goal: as few steps as can be found, in a fixed amount of work. No step is left that could go."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import combinations_with_replacement, islice

from laden.planner.loads import Loads, Score
from laden.planner.piles import LEFT

_OUTWEIGHS = 10**6
"""Moving a thing disturbs this many times as much as moving one that is a degree less close."""
_TINY, _TRIES = 7, 4000
"""With so few units every placement is tried, up to so many."""
_TEAMS = 50
"""And each is tried with so many teams of bearers, at most."""


def steps(loads: Loads, n: int) -> list[tuple[int, int]]:
    """The bins that someone must carry a pile to, each with a count."""
    unmoved = loads.unmoved(loads.piles[n])
    return [(to, count) for to, count in loads.at[n].items() if to != unmoved]


def of(loads: Loads) -> int:
    return sum(_cost(loads, n) for n in loads.problem.movable)


def merit(loads: Loads) -> tuple[Score, int, int]:
    """Lower is better: the goals decide, then the disturbance, and then the team's tier."""
    return loads.score, of(loads), loads.teams_rank


def _cost(loads: Loads, n: int) -> int:
    """Putting a thing in one's own bag disturbs less than any other step."""
    pile, bags = loads.piles[n], loads.problem.bags
    unmoved, cost = loads.unmoved(pile), 0
    for to in loads.at[n] if pile.movable else ():
        if to != unmoved:
            is_own_bag = to in bags and bool(bags[to].path) and bags[to].holder == pile.holder
            is_own = is_own_bag and pile.held and not pile.worn
            cost += 1 if is_own else _OUTWEIGHS ** (1 + pile.closeness)
    return cost


def lessen(loads: Loads) -> Loads:
    """A placement that scores no worse, and disturbs no more."""
    tidying = _Tidying(loads)
    tidying.drop_steps()
    if tidying.swap_likes():
        tidying.drop_steps()
    is_tiny = sum(loads.piles[n].qty for n in loads.problem.movable) <= _TINY
    loads = _Exhaustion(loads).best if is_tiny and any(tidying.costs) else loads
    _Tidying(loads).spare_the_full()
    return loads


class _Tidying:
    def __init__(self, loads: Loads) -> None:
        self.loads, self.problem, self.piles, self.score = loads, loads.problem, loads.piles, loads.score
        self.costs = [_cost(loads, n) for n in range(len(self.piles))]

    def drop_steps(self) -> None:
        """Leave out each step that can be, join the parts of split stacks, and move no more than need be."""
        loads, is_changed = self.loads, True
        while is_changed:
            is_changed = False
            for n, to, other in self._ways_back():
                is_changed |= self._spares_a_step(n, to, other)
        for n, to, other in self._ways_back():
            if other == self.piles[n].home and self.piles[n].held and loads.at[n][to] > 1:
                self._trim(n, to, other)

    def swap_likes(self) -> bool:
        """Nobody parts with their own coins where the party's would do. Says whether anything changed."""
        piles, is_changed = self.piles, False
        likes = defaultdict[object, list[int]](list)
        for n in self.problem.movable:
            if not (piles[n].children or piles[n].worn) and piles[n].inside is None:
                likes[piles[n].item.lot, piles[n].weights, piles[n].worth].append(n)
        for numbers in likes.values():
            for n in (each for each in numbers if self.costs[each] and piles[each].closeness):
                for other, where, to in self._stand_ins(n, numbers):
                    is_changed |= self._swaps(n, other, where, to)
        return is_changed

    def _stand_ins(self, n: int, likes: list[int]) -> Iterator[tuple[int, int, int]]:
        """Each pile that could go where this one goes, with the bin that this one would then have."""
        loads, pile = self.loads, self.piles[n]
        home = loads.unmoved(pile)
        for other in (each for each in likes if each != n):
            is_readier = self.piles[other].closeness < pile.closeness
            if home in loads.at[other] and (is_readier or self.piles[other].home != home):
                yield from ((other, home, to) for to, _ in steps(loads, n))
            if is_readier and LEFT in loads.at[n]:
                yield from ((other, where, LEFT) for where in list(loads.at[other]) if where != LEFT)

    def _swaps(self, n: int, other: int, where: int, to: int) -> bool:
        """Send some of the other pile in place of this one, if that disturbs no more."""
        loads, mark, allows = self.loads, len(self.loads.journal), self.problem.allows
        count = min(loads.at[n].get(to, 0), loads.at[other].get(where, 0))
        if not (count and allows(self.piles[n], where) and allows(self.piles[other], to)):
            return False
        loads.shift(other, where, to, count)
        loads.shift(n, to, where, count)
        costs = _cost(loads, n), _cost(loads, other)
        if self._is_fine() and sum(costs) <= self.costs[n] + self.costs[other]:
            self.costs[n], self.costs[other] = costs
            return True
        loads.undo(mark)
        return False

    def spare_the_full(self) -> None:
        """What someone hands over goes to an animal, or else to whoever is lightest and has most room."""
        loads, problem = self.loads, self.problem
        bearers = [each for each in problem.open if each not in problem.pockets]
        for n in (each for each in problem.movable if self.costs[each] and self.piles[each].held):
            for to, count in steps(loads, n):
                if to in bearers and to != problem.index[self.piles[n].holder] and not self._is_opened(n):
                    readier = sorted(
                        (each for each in bearers if each not in loads.at[n]), key=self._readiness
                    )
                    for other in reversed(readier[-3:]):
                        if self._hands_on(n, to, other, count):
                            break

    def _is_opened(self, n: int) -> bool:
        return any(self.costs[child] for child in self.piles[n].children)

    def _readiness(self, number: int) -> tuple[bool, int, int]:
        """Higher is readier: an animal, then a lighter tier, then more room within it."""
        bearer, rank = self.problem.bearers[number], self.loads.ranks[number]
        room = 0 if number in self.loads.team else bearer.caps[rank] - self.loads.load[number]
        return not bearer.is_person, -rank, room

    def _hands_on(self, n: int, to: int, other: int, count: int) -> bool:
        loads, mark = self.loads, len(self.loads.journal)
        before, rank = self._readiness(to), loads.ranks[other]
        loads.send(n, to, other, count)
        if self._is_fine() and loads.ranks[other] == rank and self._readiness(other) > before:
            return True
        loads.undo(mark)
        return False

    def _trim(self, n: int, to: int, home: int) -> None:
        loads, ranks = self.loads, sum(self.loads.ranks)
        loads.pour(n, to, home, loads.at[n][to] - 1, lambda: self._is_fine() and sum(loads.ranks) <= ranks)

    def _ways_back(self) -> Iterator[tuple[int, int, int]]:
        """Each step, the closest first, with each bin that would spare it."""
        loads = self.loads
        for n in sorted(filter(self.costs.__getitem__, self.problem.movable), key=lambda n: -self.costs[n]):
            pile = self.piles[n]
            for to, _ in steps(loads, n):
                for other in dict.fromkeys((loads.unmoved(pile), *loads.at[n])):
                    is_loss = other == LEFT and (pile.worth or not pile.optional)
                    if to in loads.at[n] and other != to and not is_loss:
                        yield n, to, other

    def _spares_a_step(self, n: int, source: int, target: int) -> bool:
        """Send all of a pile that is in one bin to another, if that disturbs less and scores no worse."""
        loads, mark, allows = self.loads, len(self.loads.journal), self.problem.allows
        if allows(self.piles[n], target):
            loads.send(n, source, target, loads.at[n][source])
        shifts = loads.journal[mark:]
        if self._is_fine() and all(allows(self.piles[m], to) for m, _, to, _ in shifts):
            costs = {m: _cost(loads, m) for moved, *_ in shifts for m in (moved, *self.piles[moved].children)}
            if sum(cost - self.costs[m] for m, cost in costs.items()) < 0:
                for m, cost in costs.items():
                    self.costs[m] = cost
                return True
        loads.undo(mark)
        return False

    def _is_fine(self) -> bool:
        return not self.loads.faults and self.loads.score <= self.score


class _Exhaustion:
    """Every placement of a tiny problem, but for those that are already worse than the best."""

    def __init__(self, best: Loads) -> None:
        self.best, self.problem, self.tries = best, best.problem, 0
        self._least = merit(best)
        teams = self.problem.teams(len(best.team)) if best.team else [()]
        for team in islice(teams, _TEAMS):
            self.loads = Loads(self.problem, self.problem.emptied, team)
            self._place(self.problem.movable, 0, 0)

    def _place(self, numbers: list[int], lost: int, cost: int) -> None:
        loads, problem = self.loads, self.problem
        is_over = any(number not in problem.pockets for number in loads.faults)
        hope = max(loads.score._replace(lost=lost), self._least[0]), cost, loads.teams_rank
        if is_over or self.tries > _TRIES or hope >= self._least:
            return
        if not numbers:
            if not loads.faults:
                self.best, self._least = loads.copy(), merit(loads)
            return
        n, pile = numbers[0], problem.piles[numbers[0]]
        bins = [
            each for each in dict.fromkeys([pile.home, *problem.open, LEFT]) if problem.allows(pile, each)
        ]
        for targets in combinations_with_replacement(bins, pile.qty):
            mark, self.tries = len(loads.journal), self.tries + 1
            for target in targets:
                loads.shift(n, LEFT, target, 1)
            self._place(numbers[1:], lost + sum(map(pile.loss_in, targets)), cost + _cost(loads, n))
            loads.undo(mark)
