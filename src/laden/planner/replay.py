"""From a placement to a plan, by way of the engine's verdict on its edits. Nothing unjudged is ever shown."""

from collections import Counter, defaultdict
from collections.abc import Iterator

from laden.edits.bearers import Carry
from laden.edits.change import Change, apply
from laden.edits.edit import Edit, Pick, Recount
from laden.edits.moves import Give
from laden.engine.report import Report
from laden.model.amounts import ratio, total
from laden.model.errors import Refused
from laden.model.party import Entry
from laden.planner import disturbance, notes
from laden.planner.goals import VALUE_LEFT
from laden.planner.loads import Loads
from laden.planner.piles import LEFT, Pile
from laden.planner.plans import Plan, Result
from laden.planner.search import Search
from laden.planner.steps import Move, Step


def plan_from(search: Search, title: str, before: Report, first: tuple[Edit, ...] = ()) -> Plan:
    """`first` are edits that led from `before` to the party that was searched."""
    problem, loads = search.problem, search.best
    if loads is None:
        if not (search.is_impossible and problem.is_whole):
            raise Refused("No plan was found in the time, though there may be one. Allow more seconds.")
        excess, said = ratio(search.shortfall(), problem.weight_scale), tuple(notes.on_failure(problem))
        return Plan(
            title=title, status="impossible", change=Change((), before, before), excess=excess, notes=said
        )
    gives = list(_gives(loads))
    # The gives pick their stacks from the party that was searched, which `first` may have rearranged.
    edits = [*first, Recount(), *gives] if first and gives else [*first, *gives]
    lifts = {}
    if loads.rescuer is not None:
        edits.append(Carry(rescuer := problem.bearers[loads.rescuer].name, problem.terms.fallen))
        lifts[rescuer] = f"carry {problem.terms.fallen}"
    change = apply(before, before.rules, edits) if edits else Change((), before, before)
    after = change.after
    # A load may come out lighter: a pack that goes back to its owner is worn again.
    caps = (each.caps[rank] for each, rank in zip(problem.bearers, loads.ranks, strict=True))
    if any(each.load * problem.weight_scale > cap for each, cap in zip(after.carriers, caps, strict=False)):
        raise Refused(
            "The plan that was found does not add up, so it is not shown. That is a fault in Laden."
        )
    left = [(pile, at[LEFT]) for pile, at in zip(problem.piles, loads.at, strict=True) if LEFT in at]
    value_left = total((pile.item.value or 0) * count for pile, count in left)
    results = tuple(_results(search, loads))
    on_offer = total((pile.item.value or 0) * pile.qty for pile in problem.piles if not pile.held)
    staying = Counter[tuple[str, str]]()
    for pile, count in left:
        staying[pile.entry.item, _name(loads, pile, LEFT)] += count
    return Plan(
        title=title,
        status="best" if all(each.figure == each.bound for each in results) else "good",
        change=change,
        moves=tuple(_moves(loads)),
        doings=tuple(_steps(loads)),
        lifts=lifts,
        left=tuple(Move(item, qty, place, place) for (item, place), qty in staying.items()),
        value_carried=max(0, on_offer - value_left),
        value_left=value_left,
        unpriced=sum(count for pile, count in left if pile.item.value is None),
        goals=results,
        notes=tuple(notes.on_plan(problem, loads)),
        warning=notes.disarming(loads),
        offered=tuple(_offered(loads)),
        stuck=notes.stuck(problem),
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
    rules = loads.problem.rules
    for n in loads.problem.movable:
        pile = loads.piles[n]
        for to, count in disturbance.steps(loads, n):
            bag, name = _bag(loads, to), pile.entry.item
            riding = [loads.within(n) in loads.at[child] for child in pile.children]
            is_opened = any(disturbance.steps(loads, child) for child in pile.children)
            contents = "" if not any(riding) else "the rest" if is_opened else "what is inside"
            name = rules.name_of_one(name) if count == 1 < pile.entry.qty else name
            into = bag.entry.item if bag else None
            yield Step(name, count, pile.holder, _name(loads, pile, to), into, pile.worn, contents)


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
    for pile in loads.piles:
        is_told_to_stay = not (pile.movable or pile.held)
        if is_told_to_stay and loads.unmoved(pile) != LEFT:  # its container goes without it
            picks[1, pile.holder, pile.holder, None].append(Pick(pile.entry.item, pile.qty, pile.path))
    aside = bool(loads.problem.terms.fallen)
    for (_, source, target, into), things in sorted(picks.items(), key=lambda each: each[0][0]):
        yield Give(source, target, tuple(things), into, owed=True, hold=True, aside=aside)
