"""Putting packs and cargo down before a fight, and getting things back."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import ClassVar

from msgspec.structs import replace

from laden.edits import purses
from laden.edits.draft import Draft
from laden.edits.edit import Edit
from laden.edits.moves import move
from laden.edits.stacks import Stack
from laden.engine import allowances
from laden.engine.scales import Scales
from laden.model.amounts import total
from laden.model.errors import listed
from laden.model.party import GROUND, Carrier, Holder, Place
from laden.rules import owners
from laden.rules.schema import SUPPLY

_PURSE = 100
"""So many coins of their own are a purse, which nobody drops to fight."""


def _people(draft: Draft, names: tuple[str, ...]) -> list[Carrier]:
    """Those named; or else every person who is here and on their feet."""
    named = {each.name: each for each in map(draft.party.carrier, names)}
    return list(named.values()) or [
        each for each in map(draft.party.carrier, draft.people_here) if not each.down
    ]


class Unload(Edit, frozen=True):
    """Before a fight: drop packs, with all that is in them, and cargo. Kit, purses and pinned things stay."""

    takes_what_it_finds: ClassVar[bool] = True
    who: tuple[str, ...] = ()
    at: str = GROUND

    def make(self, draft: Draft) -> None:
        place = allowances.place(draft.party, self.at)
        said = [_unload(draft, carrier, place) for carrier in _people(draft, self.who)]
        draft.said += list(filter(None, said)) or ["Nobody has anything to drop but their kit."]


def _unload(draft: Draft, carrier: Carrier, place: Place) -> str:
    root, purse = draft.open(carrier), _purse(draft, carrier)
    cargo = [stack for stack in root.inside if stack not in purse and _is_cargo(draft, carrier, stack)]
    dropped = draft.labels(cargo, root.owner, with_contents=False)
    inside = (each for stack in cargo for each in stack.within())
    kit = {each.entry.item: None for each in inside if _is_missed(draft, carrier, each)}
    for stack in cargo:
        move(draft, stack.take(stack.qty), carrier, place, draft.open(place))
        stack.entry = replace(stack.entry, left_by=carrier.name, unloaded=True)
    verb = f"drops {dropped}" if place is draft.party.ground else f"leaves {dropped} at {place.name}"
    warning = f", with {listed(kit, most=5)} inside" if kit else ""
    return f"{carrier.name} {verb}{warning}." if cargo else ""


def _purse(draft: Draft, carrier: Carrier) -> list[Stack]:
    """Their own loose coins, if those are few."""
    own = (each for each in draft.open(carrier).inside if each.owner == carrier.name)
    coins = [each for each in own if owners.is_money(draft.rules, each.entry)]
    return coins if sum(each.qty for each in coins) <= _PURSE else []


def _is_own_kit(draft: Draft, carrier: Carrier, stack: Stack) -> bool:
    return stack.owner == carrier.name and owners.is_kit(draft.rules, replace(stack.entry, worn=stack.worn))


def _is_missed(draft: Draft, carrier: Carrier, stack: Stack) -> bool:
    """Spare torches and arrows are not worth a warning."""
    return _is_own_kit(draft, carrier, stack) and SUPPLY not in draft.rules.facts(stack.entry).tags


def _is_cargo(draft: Draft, carrier: Carrier, stack: Stack) -> bool:
    rules, item = draft.rules, draft.rules.facts(stack.entry)
    if stack.is_fixed(rules):
        return False
    is_in_use = stack.worn > 0 and owners.is_kit(rules, replace(stack.entry, worn=stack.worn))
    is_weightless = not (item.weight or item.lot or stack.inside)
    is_case = (
        bool(stack.inside)
        and not stack.worn
        and all(_is_own_kit(draft, carrier, each) for each in stack.inside)
    )
    return not (is_in_use or is_weightless or is_case or _is_own_kit(draft, carrier, stack))


class Reclaim(Edit, frozen=True):
    """Everyone's own things come back, worn if they were: from the ground and from other carriers.

    After an `Unload` each has again what they put down, and the mule keeps its load.
    With a `source`, things come from that place alone. Coins that they never had on them, such as a share on
    the mule, come only as far as they slow nobody. What is pinned on another carrier stays there.
    """

    takes_what_it_finds: ClassVar[bool] = True
    who: tuple[str, ...] = ()
    source: str | None = None

    def make(self, draft: Draft) -> None:
        sources = (allowances.place(draft.party, self.source),) if self.source else draft.party.present
        people = _people(draft, self.who)
        lying = (stack for each in sources if isinstance(each, Place) for stack in draft.open(each).within())
        unloaders = {each.entry.left_by for each in lying if each.entry.unloaded}
        gather = _after_unload if any(each.name in unloaders for each in people) else _all_their_own
        found = gather(draft, people, sources)
        for carrier in (each for each in people if found[each.name]):
            draft.burden(carrier)
            things = draft.labels(found[carrier.name], carrier.name, with_contents=False)
            draft.said.append(f"{carrier.name} takes back {things}.")
        if not any(found.values()):
            draft.said.append("There is nothing to take back.")


def _all_their_own(draft: Draft, people: list[Carrier], sources: Sequence[Holder]) -> dict[str, list[Stack]]:
    found = {
        each.name: _take_back(draft, each, sources, partial(_comes_back, draft, each)) for each in people
    }
    caps = {each.name: each.rank for each in draft.report().carriers}
    return {each.name: found[each.name] + purses.fetch(draft, each, sources, caps) for each in people}


def _after_unload(draft: Draft, people: list[Carrier], sources: Sequence[Holder]) -> dict[str, list[Stack]]:
    found = {each.name: _take_back(draft, each, sources, partial(_was_unloaded_by, each)) for each in people}
    places = [each for each in sources if isinstance(each, Place)]
    for carrier in people:
        found[carrier.name] += _take_back(draft, carrier, places, partial(_was_let_fall, draft, carrier))
    return found


def _is_theirs(draft: Draft, carrier: Carrier, stack: Stack) -> bool:
    """Coins that they never had on them are not taken back whole."""
    is_share = owners.is_money(draft.rules, stack.entry) and not stack.entry.left_by
    return stack.entry.left_by == carrier.name or (stack.owner == carrier.name and not is_share)


def _comes_back(draft: Draft, carrier: Carrier, stack: Stack) -> bool:
    """What they could hardly move with stays on the mule or the cart."""
    if not _is_theirs(draft, carrier, stack):
        return False
    holder = draft.holder_of(stack)
    is_stowed = isinstance(holder, Carrier) and not owners.is_person(draft.rules, holder)
    return not is_stowed or _can_walk_with(draft, carrier, stack)


def _was_unloaded_by(carrier: Carrier, stack: Stack) -> bool:
    return stack.entry.unloaded and stack.entry.left_by == carrier.name


def _was_let_fall(draft: Draft, carrier: Carrier, stack: Stack) -> bool:
    """A thrown dagger is picked up with the pack, but not what they could hardly move with."""
    if not _is_theirs(draft, carrier, stack) or any(
        each.entry.unloaded for each in (stack, *stack.containers())
    ):
        return False
    return _can_walk_with(draft, carrier, stack)


def _can_walk_with(draft: Draft, carrier: Carrier, stack: Stack) -> bool:
    standing = draft.report()[carrier.name]
    weight = total(line.amount for line in Scales(draft.rules, standing.scope).weigh([stack.frozen("")]))
    return standing.bounds[allowances.top(standing)].admits(standing.load + weight)


def _take_back(
    draft: Draft, carrier: Carrier, sources: Sequence[Holder], is_wanted: Callable[[Stack], bool]
) -> list[Stack]:
    root, taken = draft.open(carrier), []
    for source in (each for each in sources if each.name != carrier.name):
        for stack in draft.open(source).within():
            stays = draft.rules.facts(stack.entry).bound or (isinstance(source, Carrier) and stack.is_pinned)
            if not stays and root not in stack.containers() and is_wanted(stack):
                move(draft, stack.take(stack.qty), source, carrier, root)
                taken.append(stack)
    _repack(draft, carrier, [each for each in taken if each.owner == carrier.name])
    return taken


def _repack(draft: Draft, carrier: Carrier, stacks: list[Stack]) -> None:
    """What came out of a bag that lightened it goes back in, if there is room."""
    root = draft.open(carrier)
    for stack in (each for each in stacks if each.entry.was_in):
        name, stack.entry = stack.entry.was_in, replace(stack.entry, was_in="")
        bags = (
            each for each in root.inside if each.entry.item == name and each.qty == 1 and each is not stack
        )
        if bag := next(bags, None):
            bag.put(stack.take(stack.qty))
            if purses.is_overfull(draft, bag):
                root.put(stack.take(stack.qty))
