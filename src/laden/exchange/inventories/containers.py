"""One holder's rows as a tree, by the containers that they name."""

import re
from collections import defaultdict
from typing import NamedTuple

from laden.exchange.sheets import filled
from laden.model import maxima
from laden.model.decoder import Problems
from laden.model.errors import BadInput, quoted
from laden.model.party import Thing
from laden.rules.names import fold
from laden.rules.ruleset import Rules


class Stowed(NamedTuple):
    """A thing, the number of its row, and what that row says it is in."""

    row: int
    thing: Thing
    container: str


def nested(rows: list[Stowed], rules: Rules, problems: Problems, notes: list[str]) -> list[Thing]:
    """`sack #2` is the second row called sack. A listed container that has no row is added, and noted."""
    if not any(each.container for each in rows):
        return [each.thing for each in rows]
    rows_called: dict[str, list[int]] = defaultdict(list)
    for index, each in enumerate(rows):
        rows_called[fold(each.thing.item)].append(index)

    def container_of(stowed: Stowed) -> int:
        match = re.fullmatch(r"(.+) #([1-9]\d{0,5})", stowed.container, re.DOTALL)
        name, nth = (match[1], int(match[2])) if match else (stowed.container, 1)
        listed = rules.find(name)
        twins = rows_called[fold(listed or name)]
        if listed and not twins:
            twins.append(len(rows))
            rows.append(Stowed(stowed.row, Thing(listed), ""))
            notes.append(f"Added the {listed} that row {stowed.row} names as its container.")
        if len(twins) < nth or (len(twins) > 1 and not match):
            why = f'say which, as in "{name} #2"' if twins else "give it a row of its own, with a weight"
            raise BadInput(f"There are {len(twins) or 'no'} containers called {quoted(name)}; {why}.")
        return twins[nth - 1]

    inside: dict[int | None, list[int]] = defaultdict(list)
    for index, each in enumerate(rows):  # which grows by the containers that are added
        try:
            inside[container_of(each) if each.container else None].append(index)
        except BadInput as error:
            problems.add(f"row {each.row}", str(error))
            inside[None].append(index)

    def contents(parent: int | None, depth: int) -> list[Thing]:
        things: list[Thing] = []
        for index in inside.pop(parent, []):
            maxima.check_depth(depth)
            things += filled(rows[index].thing, contents(index, depth + 1))
        return things

    things = contents(None, 0)
    for indexes in inside.values():
        problems.add(f"row {rows[indexes[0]].row}", "Its container ends up inside itself.")
    return things
