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
