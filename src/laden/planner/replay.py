"""From a placement to a plan, by way of the engine's verdict on its edits. Nothing unjudged is ever shown."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from laden.edits.change import Change, apply
from laden.edits.edit import Edit, Pick, Recount
from laden.edits.moves import Give
from laden.engine.report import Report
from laden.model.amounts import ratio, total
from laden.model.errors import Refused
from laden.model.party import Entry
from laden.planner import disturbance, notes, ways_out
from laden.planner.budget import Budget
from laden.planner.goals import VALUE_LEFT
from laden.planner.loads import Loads
from laden.planner.piles import LEFT, Pile
from laden.planner.plans import Plan, Result
from laden.planner.search import Search
from laden.planner.steps import Instruction, Move, Step
from laden.planner.ways_out import Looser
from laden.rules.schema import PACK, WEAPON

_SHIELD = "shield"


class Prelude(NamedTuple):
    """The party as it was asked about, the edits that led to the one that was searched, and their words."""

    before: Report
    edits: tuple[Edit, ...] = ()
    said: tuple[Instruction, ...] = ()


def impossible(search: Search, title: str, before: Report, looser: Iterable[Looser], budget: Budget) -> Plan:
    """The answer of a search that found no plan. Raises Refused unless it proved that there is none."""
    problem = search.problem
    if not (search.is_impossible and problem.is_whole):
        raise Refused("No plan was found in the time, though there may be one. Allow more seconds.")
    excess = ratio(search.shortfall(), problem.weight_scale)
    said = (*notes.on_failure(problem), ways_out.nearest(problem.terms, looser, budget))
    change = Change((), before, before)
    return Plan(
        title=title, status="impossible", change=change, excess=excess, notes=tuple(filter(None, said))
    )


def plan_from(search: Search, title: str, prelude: Prelude, last: tuple[Edit, ...] = ()) -> Plan:
    """The plan of a search that found one. The `last` edits follow its moves."""
    problem, loads, before = search.problem, search.best, prelude.before
    assert loads
    gives = list(_gives(loads))
    # The gives pick their stacks from the party that was searched, which the prelude may have rearranged.
    recount = [Recount()] if prelude.edits and gives else []
    edits = [*prelude.edits, *recount, *gives, *last]
    change = apply(before, before.rules, edits) if edits else Change((), before, before)
    after = change.after
    # A load may come out lighter: a pack that goes back to its owner is worn again.
    caps = (each.caps[rank] for each, rank in zip(problem.bearers, loads.ranks, strict=True))
    if any(each.load * problem.weight_scale > cap for each, cap in zip(after.carriers, caps, strict=False)):
        raise Refused(
            "The plan that was found does not add up, so it is not shown. That is a fault in Laden."
        )
    left = [(pile, at[LEFT]) for pile, at in zip(problem.piles, loads.at, strict=True) if LEFT in at]
    value_left = total((pile.price or 0) * count for pile, count in left)
    results = tuple(_results(search, loads))
    on_offer = total((pile.price or 0) * pile.qty for pile in problem.piles if not pile.held)
    staying = Counter[tuple[str, str]]()
    for pile, count in left:
        staying[pile.entry.item, _name(loads, pile, LEFT)] += count
    return Plan(
        title=title,
        status="best" if all(each.figure == each.bound for each in results) else "good",
        change=change,
        moves=tuple(_moves(loads)),
        doings=tuple(_steps(loads)),
        opening=prelude.said,
        lifted=problem.terms.lifted,
        left=tuple(Move(item, qty, place, place) for (item, place), qty in staying.items()),
        value_carried=max(0, on_offer - value_left),
        value_left=value_left,
        unpriced=sum(count for pile, count in left if pile.price is None),
        goals=results,
        notes=(*notes.on_the_fallen(after), *notes.on_plan(problem, loads)),
        warning=" ".join(notes.warnings(loads)),
        disarmed=tuple(notes.disarmed(loads)),
        sets_aside=problem.terms.sets_aside and any(each.source != each.target for each in gives),
        offered=tuple(_offered(loads)),
        stuck=notes.past_the_tier(loads),
    )


def _results(search: Search, loads: Loads) -> Iterator[Result]:
    problem = search.problem
    for goal, figure, bound in zip(search.goals, search.figures(loads.score), search.bounds, strict=True):
        scale = problem.value_scale if goal is VALUE_LEFT else problem.weight_scale if goal.is_weight else 1
        yield Result(goal.name, ratio(figure, scale), ratio(min(bound, figure) * problem.is_whole, scale))


def _offered(loads: Loads) -> Iterator[tuple[Entry, int]]:
    coming, entries = Counter[int](), dict[int, Entry]()
    for pile, at in zip(loads.piles, loads.at, strict=True):
        if not pile.held:
            entries[id(pile.entry)] = pile.entry
            coming[id(pile.entry)] += pile.qty - at.get(LEFT, 0)
    return ((entry, coming[key]) for key, entry in entries.items())


def _name(loads: Loads, pile: Pile, to: int) -> str:
    """Who has a thing in the end. What is dropped lies on the ground."""
    if to != LEFT:
        return loads.problem.bearers[loads.top(to)].name
    return loads.problem.report.party.ground.name if pile.held else pile.holder


def _bag(loads: Loads, to: int) -> Pile | None:
    """The container that a bin is the inside of, unless that is a shared load itself."""
    bag = loads.problem.bags.get(to)
    return bag if bag and bag.path else None


def _moves(loads: Loads) -> Iterator[Move]:
    moved = Counter[tuple[str, str, str, str | None]]()
    for n in loads.problem.movable:
        pile = loads.piles[n]
        for to, count in loads.at[n].items():
            if (target := _name(loads, pile, to)) != pile.holder:
                bag = _bag(loads, to)
                moved[pile.entry.item, pile.holder, target, bag.entry.item if bag else None] += count
    return (Move(item, qty, source, target, into) for (item, source, target, into), qty in moved.items())


def _steps(loads: Loads) -> Iterator[Step]:
    piles, rules, marks = loads.piles, loads.problem.rules, _marks(loads)
    for n in loads.problem.movable:
        pile = piles[n]
        for to, count in disturbance.steps(loads, n):
            bag, is_part = _bag(loads, to), count < pile.entry.qty
            is_in_an_outfit = loads.problem.is_in_an_outfit(pile)
            yield Step(
                rules.name_of_one(pile.entry.item) if count == 1 and is_part else pile.entry.item,
                count,
                pile.holder,
                _name(loads, pile, to),
                bag.entry.item if bag else None,
                is_worn=(pile.worn or is_in_an_outfit) and pile.item.slot not in (PACK, WEAPON, _SHIELD),
                out_of="" if is_in_an_outfit else _container(loads, pile),
                is_early=_is_in_what_goes(loads, pile),
                is_part=is_part,
                remark=marks.get(n, "") + _contents(loads, n),
            )
    for pile in _told_to_stay(loads):
        out_of = _container(loads, pile)
        yield Step(pile.entry.item, pile.qty, pile.holder, pile.holder, out_of=out_of, is_early=True)


def _container(loads: Loads, pile: Pile) -> str:
    """The name of what it is in, unless that is a shared load itself."""
    container = None if pile.parent is None else loads.piles[pile.parent]
    return container.entry.item if container and container.path else ""


def _is_in_what_goes(loads: Loads, pile: Pile) -> bool:
    if pile.parent is None:
        return False
    return bool(disturbance.steps(loads, pile.parent)) or _is_in_what_goes(loads, loads.piles[pile.parent])


def _contents(loads: Loads, n: int) -> str:
    """What goes along inside a container."""
    children = loads.piles[n].children
    if not any(loads.within(n) in loads.at[child] for child in children):
        return ""
    is_opened = any(disturbance.steps(loads, child) for child in children)
    return " with the rest inside" if is_opened else " with what is inside"


def _marks(loads: Loads) -> dict[int, str]:
    """For each pile that lies beside a namesake that differs: its value or weight, to tell them apart."""
    problem, namesakes = loads.problem, defaultdict[object, list[int]](list)
    for n, pile in enumerate(problem.piles):
        namesakes[pile.holder, pile.parent, pile.entry.item].append(n)
    marks: dict[int, str] = {}
    for numbers in (each for each in namesakes.values() if len(each) > 1):
        items = {n: problem.piles[n].item for n in numbers}
        if len({item.value for item in items.values()}) > 1:
            marks |= {
                n: f" worth {problem.rules.value_text(item.value)}" for n, item in items.items() if item.value
            }
        elif len({item.weight for item in items.values()}) > 1:
            marks |= {n: f" of {problem.rules.weight_text(item.weight)}" for n, item in items.items()}
    return marks


def _told_to_stay(loads: Loads) -> list[Pile]:
    """What must be taken out of a container that goes without it."""
    return [pile for pile in loads.piles if not (pile.movable or pile.held) and loads.unmoved(pile) != LEFT]


def _gives(loads: Loads) -> Iterator[Give]:
    """Bags come out of things before things go into them, and spare units leave a stack before worn ones."""
    picks: dict[tuple[int, str, str, Pick | None], list[Pick]] = defaultdict(list)
    for n in loads.problem.movable:
        pile = loads.piles[n]
        for to, count in disturbance.steps(loads, n):
            turn, bag = 0 if pile.inside is not None else 1 + pile.worn, _bag(loads, to)
            # A path finds the bag wherever it has got to, but through whoever had it at the start.
            target = bag.holder if bag else _name(loads, pile, to)
            into = Pick(bag.entry.item, 1, bag.path) if bag else None
            picks[turn, pile.holder, target, into].append(Pick(pile.entry.item, count, pile.path))
    for pile in _told_to_stay(loads):
        picks[1, pile.holder, pile.holder, None].append(Pick(pile.entry.item, pile.qty, pile.path))
    aside = loads.problem.terms.sets_aside
    for (_, source, target, into), things in sorted(picks.items(), key=lambda each: each[0][0]):
        yield Give(source, target, tuple(things), into, owed=True, hold=True, aside=aside)
