"""Which tier each bearer must go to, for their rooms to add up to a weight."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

_NONE = -(10**90)


class Option(NamedTuple):
    """One bearer at one tier: their room, and how much they would mind what they must shed."""

    rank: int
    room: int
    upset: int = 0


class Choice(NamedTuple):
    """An option for each of some bearers, with their totals."""

    upset: int = 0
    room: int = 0
    options: tuple[Option, ...] = ()


Front = list[Choice]
"""Choices with the same sum of tiers. Each upsets more than the one before it, but has more room."""


def choices(options: Sequence[Sequence[Option]], weight: int) -> Iterator[Front]:
    """For each sum of tiers that has the room, lowest first: the choices that trade upset for room."""
    # roomiest[n][s] is the most room that the bearers from n on have, with tiers that sum to s.
    roomiest = [[0]]
    for own in reversed(options):
        later = roomiest[0]
        row = [_NONE] * (len(later) + max((option.rank for option in own), default=0))
        for rank, room, _ in own:
            row[rank : rank + len(later)] = map(max, row[rank:], (room + each for each in later))
        roomiest.insert(0, row)
    for tier_sum, room in enumerate(roomiest[0]):
        if room >= weight:
            yield _front(options, roomiest, tier_sum, weight)


def _front(
    options: Sequence[Sequence[Option]], roomiest: list[list[int]], tier_sum: int, weight: int
) -> Front:
    fronts = {tier_sum: [Choice()]}  # by how much of the sum is still to go
    for own, later in zip(options, roomiest[1:], strict=True):
        grown: dict[int, Front] = {}
        for to_go, front in fronts.items():
            for option in own:
                if 0 <= to_go - option.rank < len(later):
                    least = weight - later[to_go - option.rank] - option.room
                    grown.setdefault(to_go - option.rank, []).extend(
                        Choice(upset + option.upset, room + option.room, (*chosen, option))
                        for upset, room, chosen in front
                        if room >= least
                    )
        fronts = {}
        for to_go, found in grown.items():
            most_room = _NONE
            for choice in sorted(found, key=lambda choice: (choice.upset, -choice.room)):
                if choice.room > most_room:
                    fronts.setdefault(to_go, []).append(choice)
                    most_room = choice.room
    return fronts[0]
