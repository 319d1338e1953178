"""Which tier each bearer must go to, for their rooms to add up to a weight."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple


class Option(NamedTuple):
    """One bearer at one tier, with their room in it."""

    rank: int
    room: int


def choices(options: Sequence[Sequence[Option]], weight: int) -> Iterator[tuple[Option, ...]]:
    """An option for each bearer: the roomiest for each sum of tiers, lowest first, if it has the room."""
    best: dict[int, tuple[int, tuple[Option, ...]]] = {0: (0, ())}
    for own in options:
        earlier, best = best, {}
        for tier_sum, (room, chosen) in earlier.items():
            for option in own:
                rival = best.get(tier_sum + option.rank)
                if not rival or room + option.room > rival[0]:
                    best[tier_sum + option.rank] = room + option.room, (*chosen, option)
    return (chosen for _, (room, chosen) in sorted(best.items()) if room >= weight)


def lightest(rooms: list[list[int]], grades: list[list[int]], weight: int, worst_anyway: int) -> list[int]:
    """A rank for each bearer, with room for a weight between them; nothing if there are none.

    `rooms` and `grades` are each bearer's, by rank. The worst grade is as low as can be, but for grades up to
    `worst_anyway`; and then so is the sum of the ranks.
    """
    for worst in sorted({max(grade, worst_anyway) for own in grades for grade in own}):
        options = [
            [Option(rank, room) for rank, room in enumerate(own) if room >= 0 and own_grades[rank] <= worst]
            for own, own_grades in zip(rooms, grades, strict=True)
        ]
        if choice := next(choices(options, weight), None):
            return [option.rank for option in choice]
    return []
