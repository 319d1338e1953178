"""The questions. In JSON, each is an object whose `ask` is the class's name in lower case."""

from collections import Counter
from collections.abc import Iterator

from msgspec.structs import replace

from laden.edits.bearers import Carry, PutDown
from laden.edits.change import apply
from laden.edits.draft import Draft
from laden.edits.edit import Edit, Which
from laden.edits.people import Set
from laden.edits.picks import pick
from laden.engine import allowances
from laden.engine.report import Report
from laden.model.amounts import Amount, ratio
from laden.model.errors import BadInput, Refused, listed
from laden.model.party import GROUND, Holder, Path, Record, walk
from laden.planner import goals
from laden.planner.budget import Budget
from laden.planner.goals import Closeness, Terms
from laden.planner.plans import Move, Plan, Step
from laden.planner.problem import Problem
from laden.planner.replay import plan_from
from laden.planner.search import Search
from laden.rules.schema import SUPPLY
from laden.views.wording import pace_text

Tier = str | int | None
_KEEPING = goals.UNPRICED_DROPPED, goals.VALUE_LEFT
_TIERS = goals.WORST_TIER, goals.TIER_SUM


class _Question(Record, frozen=True, tag_field="ask", tag=str.lower):
    pass


def _search(terms: Terms, budget: Budget) -> Search:
    if not terms.report.carriers:
        raise Refused("Nobody is in the party yet.")
    before, problem = budget.left, Problem(terms)
    # Replaying the plan takes a few times as long as reading the party did.
    return Search(problem, budget.part(1, less=min(budget.left / 2, 4 * (before - budget.left)))).run()


def _everyone(report: Report) -> frozenset[str]:
    """All who are here and on the move, with the loads that they share."""
    moving = frozenset(each.name for each in report.carriers if not each.parked) - report.party.absent
    shares = {load.name: report.party.shares_now(load) for load in report.party.shared if load.entry}
    return moving | {name for name, sharers in shares.items() if sharers and moving >= sharers.keys()}


def _source(report: Report, name: str) -> str:
    """A place, or a parked vehicle."""
    holder = report.party.holder(name)
    is_parked = any(each.parked and each.carrier is holder for each in report.carriers)
    return holder.name if is_parked else allowances.place(report.party, name).name


class Balance(_Question, frozen=True):
    """Spread what we hold, kit apart, and all that lies at `source`."""

    source: str | None = None
    up_to: Tier = None

    def plan(self, report: Report, budget: Budget) -> Plan:
        terms = Terms(
            report=report,
            goals=_TIERS,
            tops=allowances.tops(report, self.up_to),
            receivers=allowances.receivers(report),
            givers=_everyone(report),
            reach=Closeness.VALUABLES,
            source=_source(report, self.source) if self.source else "",
            take_all=True,
        )
        return plan_from(_search(terms, budget), "Balance the load", report)


class Loot(_Question, frozen=True):
    """Take the most treasure with nobody past a tier, moving only the party's things.

    With `repack`, people's own things may move too, kit apart; with `ditch`, they may be left for better.
    What is named in `take` must come, and what is named in `leave` must not.
    """

    up_to: Tier = None
    source: str = GROUND
    ditch: bool = False
    repack: bool = False
    take: tuple[Which, ...] = ()
    leave: tuple[Which, ...] = ()

    def plan(self, report: Report, budget: Budget) -> Plan:
        tops, source = allowances.tops(report, self.up_to), _source(report, self.source)
        highest = max(
            report.carriers, key=lambda each: (tops[each.name], not each.carrier.kind), default=None
        )
        tier, repacks = highest.tiers[tops[highest.name]] if highest else "", self.repack or self.ditch
        terms = Terms(
            report=report,
            goals=(goals.UNPRICED_DROPPED, goals.LIGHT_LEFT, goals.VALUE_LEFT, goals.UNPRICED_LEFT, *_TIERS),
            tops=tops,
            receivers=allowances.receivers(report),
            givers=_everyone(report),
            reach=Closeness.VALUABLES if repacks else Closeness.PARTYS,
            droppable=lambda item: self.ditch and SUPPLY not in item.tags,
            source=source,
            told=self._told(report, source),
            excused=frozenset() if repacks else _everyone(report),
        )
        return replace(plan_from(_search(terms, budget), f"Loot, up to {tier}", report), tier=tier)

    def _told(self, report: Report, source: str) -> dict[Path, tuple[int, int]]:
        """What is said of a container holds for its contents, unless they are named themselves."""
        must, must_not = (_named(report, source, each) for each in (self.take, self.leave))
        told: dict[Path, tuple[int, int]] = {}
        for path, entry in walk(report.party.holder(source).gear) if must or must_not else ():
            comes, stays = min(must[path], entry.qty), min(must_not[path], entry.qty)
            if comes + stays > entry.qty:
                raise BadInput(f"The {entry.item} cannot be both taken and left.")
            above = told.get(path[:-1], (0, 0))
            told[path] = (comes, stays) if comes or stays else (entry.qty * above[0], entry.qty * above[1])
        return told

    def options(self, report: Report, budget: Budget) -> list[Plan]:
        """A plan for each tier that is not a last resort, the lightest first. None is worse than the last."""
        count = 1 + max((allowances.top(each) for each in report.carriers), default=0)
        plans: list[Plan] = []
        for rank in range(count):
            name = next((each.tiers[rank] for each in report.carriers if allowances.top(each) >= rank), 0)
            plan = replace(self, up_to=name).plan(report, budget.part(1 / (count - rank)))
            if plan.status == "good" and plans and plans[-1].goals and _figures(plans[-1]) < _figures(plan):
                figures = zip(plan.goals, plans[-1].goals, strict=True)  # time ran out on the looser row
                results = tuple(
                    replace(own, figure=last.figure, bound=min(own.bound, last.figure))
                    for own, last in figures
                )
                plan = replace(plans[-1], title=plan.title, tier=plan.tier, status="good", goals=results)
            plans.append(plan)
        return plans


def _figures(plan: Plan) -> list[Amount]:
    return [each.figure for each in plan.goals]


def _named(report: Report, source: str, things: tuple[Which, ...]) -> Counter[Path]:
    """How many are meant of the thing at each path."""
    draft, holder, counts = Draft(report), report.party.holder(source), Counter[Path]()
    for which in things:
        for stack, qty in pick(draft, holder, which, whole=True):
            if not (paths := [path for path, each in draft.paths[source].items() if each is stack]):
                raise BadInput(f"The {stack.entry.item} is part of a pack. Name the pack.")
            counts[paths[0]] += qty
    return counts


class Lighten(_Question, frozen=True):
    """Get one carrier down a tier, or down `to` one. Nobody else goes up a tier for it.

    Kit goes only if nothing else will do.
    """

    who: str
    to: Tier = None

    def plan(self, report: Report, budget: Budget) -> Plan:
        who = report[self.who]
        if who.parked:
            raise Refused(f"{who.name} is parked; hitch a team to it first.")
        if who.name in report.party.absent:
            raise Refused(f"{who.name} is away.")
        lower = max(0, min(who.rank - 1, allowances.top(who)))
        target = lower if self.to is None else allowances.rank(report, self.to, [who.carrier.kind])
        givers, edges = [who.name], {each.name: each.bears for each in report.carriers}
        for name in givers:  # what they bear weighs on them too
            givers += [edge.name for edge in edges.get(name, ()) if edge.name not in givers]
        terms = Terms(
            report=report,
            goals=_KEEPING,
            tops={each.name: min(each.rank, allowances.top(each)) for each in report.carriers}
            | {who.name: target},
            receivers=allowances.receivers(report),
            givers=frozenset(givers),
            reach=Closeness.VALUABLES,
            droppable=lambda _: True,
            must_fit=who.name,
            excused=_everyone(report),
        )
        if not (search := _search(terms, budget.part(0.7))).best:
            search = _search(replace(terms, reach=Closeness.KIT), budget)
        return plan_from(search, f"Lighten {who.name} to {who.tiers[min(target, who.rank)]}", report)


class Rescue(_Question, frozen=True):
    """Who carries the fallen, and what is left behind? `body` is their weight, in games that need it.

    The kit of those who are standing moves only if less is then left behind.
    """

    whom: str
    by: str | None = None
    up_to: Tier = None
    body: str | int | float | None = None

    def plan(self, report: Report, budget: Budget) -> Plan:
        fallen, receivers = report[self.whom].name, allowances.receivers(report)
        if fallen in report.party.absent:
            raise Refused(f"{fallen} is away.")
        standing = (each for each in report.carriers if each.name in receivers and each.name != fallen)
        able = [each.name for each in standing if fallen not in each.carrier.pulled_by]
        rescuers = [report[self.by].name] if self.by else able
        if not rescuers or rescuers[0] not in able:
            raise Refused(
                f"{rescuers[0]} cannot carry {fallen}." if rescuers else f"Nobody is left to carry {fallen}."
            )
        first: tuple[Edit, ...] = () if self.body is None else (Set(fallen, {"body": self.body}),)
        hauled = [load.name for load in reversed(report.party.shared) if fallen in load.shares]
        first += tuple(map(PutDown, hauled))
        # Lifting them and putting them down asks for a missing body, and frees them from any other bearer.
        lifted = apply(report, report.rules, [*first, Carry(rescuers[0], fallen)], force=True).after
        start = apply(lifted, report.rules, PutDown(fallen)).after
        terms = Terms(
            report=start,
            goals=(*_KEEPING, goals.PACE_LOST),
            tops=allowances.tops(start, self.up_to),
            receivers=allowances.receivers(start) - {fallen},
            givers=_everyone(start),
            reach=Closeness.VALUABLES,
            droppable=lambda _: True,
            fallen=fallen,
            rescuers=tuple(rescuers),
            excused=_everyone(start),
        )
        search = _search(terms, budget.part(0.5))
        if not search.best or search.best.lost:
            deeper = _search(replace(terms, reach=Closeness.KIT), budget)
            search = deeper if _losses(deeper) < _losses(search) or not search.best else search
        plan = plan_from(search, f"Rescue {fallen}", report, first)
        if self.up_to is None and plan.goals and plan.goals[-1].figure:
            plan = replace(plan, notes=(*plan.notes, *self._quicker(report, plan, budget)))
        if hauled and plan.status != "impossible":
            return replace(
                plan, notes=(f"First put down what {fallen} was sharing: {listed(hauled)}.", *plan.notes)
            )
        return plan

    def _quicker(self, report: Report, plan: Plan, budget: Budget) -> Iterator[str]:
        """What it would cost to go a tier lighter, if that can be done and is any quicker."""
        slowest = max(plan.after.walkers, key=lambda each: each.rank)
        if 0 < slowest.rank <= allowances.top(slowest) and budget.left:
            tier = slowest.tiers[slowest.rank - 1]
            other = replace(self, up_to=tier).plan(report, budget)
            if other.edits and (pace := pace_text(other.after, who=False)) != pace_text(
                plan.after, who=False
            ):
                yield f"Up to {tier}, the pace would be {pace}, and {other.left_figure} would stay behind."


def _losses(search: Search) -> tuple[bool, list[Amount]]:
    if not search.best:
        return True, []
    unpriced, value = search.problem.losses(search.best.lost)
    return False, [unpriced, ratio(value, search.problem.value_scale)]


class Lift(_Question, frozen=True, tag="share"):
    """How do we split this load?"""

    what: Which
    names: tuple[str, ...]
    source: str = GROUND
    up_to: Tier = None

    def plan(self, report: Report, _: Budget) -> Plan:
        from laden.planner.lifts import best_shares

        return best_shares(report, self.what, self.names, self.source, self.up_to)


class Split(_Question, frozen=True):
    """Divide the party's coins: those on the ground or carried, or only those at `source`.

    `names` have a share each, and `shares` what they say. With neither, each person who is here has one.
    """

    names: tuple[str, ...] = ()
    source: str | None = None
    up_to: Tier = None
    shares: dict[str, int | float | str] = {}

    def plan(self, report: Report, _: Budget) -> Plan:
        shares = dict.fromkeys(self.names, 1) | self.shares
        change = apply(
            report,
            report.rules,
            [{"do": "divide", "shares": shares, "source": self.source, "up_to": self.up_to}],
        )
        place = allowances.place(change.party, self.source or GROUND)
        left = _coins(report, place)
        gains = {
            each.name: _coins(report, each) - _coins(report, report[each.name].carrier)
            for each in change.party.carriers
        }
        taken = [(name, coin, qty) for name, coins in gains.items() for coin, qty in coins.items()]
        return Plan(
            title="Split the coins",
            status="best",
            change=change,
            edits=change.edits,
            moves=tuple(Move(coin, qty, place.name, name) for name, coin, qty in taken),
            doings=tuple(Step(coin, qty, place.name, name) for name, coin, qty in taken),
            left=tuple(Move(coin, qty, place.name, place.name) for coin, qty in left.items()),
            value_left=report.rules.coinage.worth(left),
            notes=change.said,
        )


def _coins(report: Report, holder: Holder) -> Counter[str]:
    counts = Counter[str]()
    for _, entry in walk(holder.gear):
        counts[entry.item] += entry.qty * (entry.item in report.rules.coins)
    return +counts


Question = Balance | Loot | Lighten | Rescue | Lift | Split
