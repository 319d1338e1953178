"""Edits that move things: between holders, on and off, down before a fight and back again."""

from typing import ClassVar

from msgspec.structs import replace

from laden.edits import purses
from laden.edits.draft import Draft
from laden.edits.edit import Edit, Which
from laden.edits.gear import inside
from laden.edits.picks import container_named, destination, pick
from laden.edits.stacks import Stack
from laden.engine import allowances
from laden.engine.bins import lightens
from laden.model.errors import Refused, listed
from laden.model.party import GROUND, PARTY, Carrier, Holder, Place
from laden.rules import owners
from laden.rules.entries import free_slots
from laden.rules.schema import SUPPLY


def move(draft: Draft, stack: Stack, source: Holder, holder: Holder, target: Stack) -> None:
    """Puts a stack that was taken from `source`, noting what it takes to give it back as it was."""
    is_returning = stack.entry.left_by == holder.name
    is_owners = stack.owner == source.name and holder.name != source.name
    stack.was_worn, stack.worn = stack.was_worn + stack.worn * is_owners, 0
    if is_owners and owners.is_money(draft.rules, stack.entry):
        stack.entry = replace(stack.entry, left_by=source.name)
    elif stack.entry.left_by and holder.name != source.name and stack.owner in (PARTY, holder.name):
        stack.entry = replace(stack.entry, left_by="")
    target.put(stack) if is_returning else draft.put(stack, target)
    if stack.owner == holder.name:
        _wear_again(draft, holder, stack)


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


def _wear_again(draft: Draft, holder: Holder, stack: Stack) -> None:
    root, wanted, stack.was_worn = draft.open(holder), stack.was_worn, 0
    if wanted and isinstance(holder, Carrier) and stack.parent is root:
        slot, slots = draft.rules.facts(stack.entry).slot, draft.rules.kinds[holder.kind].slots or {}
        stack.worn = (
            max(0, min(wanted, free_slots(draft.rules, slots, root.gear())[slot])) if slot else wanted
        )


class Give(Edit, frozen=True):
    """Move things. A person who is given the giver's own things, or the party's, then owns them.

    With `hold`, they only carry them. What is `owed` goes even to someone who is down.
    """

    source: str
    target: str
    things: tuple[Which, ...]
    into: Which | None = None
    owed: bool = False
    hold: bool = False

    def make(self, draft: Draft) -> None:
        source, holder = draft.party.holder(self.source), draft.party.holder(self.target)
        target = destination(draft, holder, self.into)
        around = [target, *target.containers()]
        if holder is not source and not self.owed:
            draft.burden(holder)
        is_gift = owners.is_person(draft.rules, holder) and holder is not source and not self.hold
        whose = (source.name, holder.name, PARTY) if isinstance(source, Carrier) else (holder.name, PARTY)
        parts = []
        for which in self.things:
            for stack, qty in pick(
                draft, source, which, usable=lambda each: each.parent is not target, whose=whose
            ):
                if stack in around:
                    raise Refused(f"The {stack.entry.item} cannot go inside itself.")
                draft.check_unbound(source.name, stack)
                bag = stack.parent.entry if stack.parent and stack.parent.parent else None
                parts.append(part := stack.take(qty))
                is_lent = part.owner == source.name != holder.name and not is_gift
                was_in = (
                    bag.item if bag and is_lent and lightens(draft.rules.facts(bag)) else part.entry.was_in
                )
                part.entry = replace(
                    part.entry, was_in=was_in if part.owner != holder.name and not is_gift else ""
                )
                if is_gift and part.owner in (source.name, PARTY):
                    part.pass_to(holder.name)
                move(draft, part, source, holder, target)
        moved = draft.labels(parts, draft.open(source).owner, holder.name)
        draft.said.append(f"{self._doing(draft, source, holder, moved)}{inside(target)}.")

    def _doing(self, draft: Draft, source: Holder, holder: Holder, moved: str) -> str:
        if not isinstance(source, Carrier) and not isinstance(holder, Carrier):
            return f"{draft.subject(holder)} gets {moved}" + f" from {source.name}" * (holder is not source)
        if holder is source:
            return f"{source.name} {'stows' if self.into else 'takes out'} {moved}"
        if holder is draft.party.ground:
            return f"{source.name} drops {moved}"
        if isinstance(holder, Place):
            return f"{source.name} leaves {moved} at {holder.name}"
        to_carry = " to carry" * (self.hold and owners.is_person(draft.rules, holder))
        if not isinstance(source, Carrier):
            return f"{holder.name} takes {moved}{to_carry}"
        return f"{source.name} gives {moved} to {holder.name}{to_carry}"


class Wear(Edit, frozen=True):
    """Put things on, or with `worn` false take them off."""

    who: str
    things: tuple[Which, ...]
    worn: bool = True

    def make(self, draft: Draft) -> None:
        carrier = draft.party.carrier(self.who)
        things, into = (self.things, None) if self.worn else container_named(draft, carrier, self.things)
        if into:
            Give(carrier.name, carrier.name, things, into).make(draft)
            return
        changed = [
            draft.rules.label(stack.entry.item, count)
            for which in things
            for stack, qty in pick(
                draft, carrier, which, usable=lambda each: each.worn != each.qty * self.worn
            )
            if (count := self._change(draft, carrier, stack, qty))
        ]
        verb = "now uses" if self.worn else "stops using"
        draft.said.append(f"{carrier.name} {verb} {listed(changed, most=11) or 'nothing'}.")

    def _change(self, draft: Draft, carrier: Carrier, stack: Stack, qty: int) -> int:
        rules, root = draft.rules, draft.open(carrier)
        qty = min(qty, stack.qty - stack.worn if self.worn else stack.worn)
        if qty and stack.parent is not root:
            root.put(stack := stack.take(qty))
        stack.worn += qty if self.worn else -qty
        slot, slots = rules.facts(stack.entry).slot, rules.kinds[carrier.kind].slots or {}
        if self.worn and qty and slot and free_slots(rules, slots, root.gear())[slot] < 0:
            most = f"only {slots[slot]}" if slots.get(slot) else "no"
            draft.objections.append(f"{carrier.name} can have {most} {slot} in use at a time.")
        return qty


def _people(draft: Draft, names: tuple[str, ...]) -> list[Carrier]:
    """Those named; or else every person who is here and on their feet."""
    if names:
        return [
            draft.party.carrier(name)
            for name in dict.fromkeys(draft.party.carrier(each).name for each in names)
        ]
    here = (each for each in draft.party.present if isinstance(each, Carrier))
    return [each for each in here if owners.is_person(draft.rules, each) and not each.down]


class Unload(Edit, frozen=True):
    """Before a fight: drop packs, with all that is in them, and cargo. Kit and pinned things stay."""

    takes_what_it_finds: ClassVar[bool] = True
    who: tuple[str, ...] = ()
    at: str = GROUND

    def make(self, draft: Draft) -> None:
        place, told = allowances.place(draft.party, self.at), len(draft.said)
        for carrier in _people(draft, self.who):
            cargo = [stack for stack in draft.open(carrier).inside if _is_cargo(draft, carrier, stack)]
            dropped = draft.labels(cargo, draft.open(carrier).owner, with_contents=False)
            kit = {
                each.entry.item: None
                for stack in cargo
                for each in stack.within()
                if _is_missed(draft, carrier, each)
            }
            for stack in cargo:
                move(draft, stack.take(stack.qty), carrier, place, draft.open(place))
                if stack.owner == PARTY:
                    stack.entry = replace(stack.entry, left_by=carrier.name)
            if cargo:
                verb = (
                    f"drops {dropped}" if place is draft.party.ground else f"leaves {dropped} at {place.name}"
                )
                draft.said.append(
                    f"{carrier.name} {verb}" + (f", with {listed(kit, most=5)} inside." if kit else ".")
                )
        if len(draft.said) == told:
            draft.said.append("Nobody has anything to drop but their kit.")


def _is_own_kit(draft: Draft, carrier: Carrier, stack: Stack) -> bool:
    return stack.owner == carrier.name and owners.is_kit(draft.rules, replace(stack.entry, worn=stack.worn))


def _is_missed(draft: Draft, carrier: Carrier, stack: Stack) -> bool:
    """Spare torches and arrows are not worth a warning."""
    return _is_own_kit(draft, carrier, stack) and SUPPLY not in draft.rules.facts(stack.entry).tags


def _is_cargo(draft: Draft, carrier: Carrier, stack: Stack) -> bool:
    rules, item = draft.rules, draft.rules.facts(stack.entry)
    if any(each.entry.pinned or rules.facts(each.entry).bound for each in (stack, *stack.within())):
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
    """Everyone's own things come back, worn if they were, and so does the party's cargo that they unloaded.

    They come from the ground and from other carriers, or only from the place `source`. Coins that they never
    had on them, such as a share that was left on the mule, come only as far as they slow nobody. What is
    pinned on another carrier stays there.
    """

    takes_what_it_finds: ClassVar[bool] = True
    who: tuple[str, ...] = ()
    source: str | None = None

    def make(self, draft: Draft) -> None:
        sources = (allowances.place(draft.party, self.source),) if self.source else draft.party.present
        people, found = _people(draft, self.who), dict[str, list[Stack]]()
        for carrier in people:
            found[carrier.name] = self._take_back(draft, carrier, sources)
            _repack(draft, carrier, found[carrier.name])
        caps = {each.name: each.rank for each in draft.report().carriers}
        for carrier in people:
            found[carrier.name] += purses.fetch(draft, carrier, carrier.name, sources, caps)
            if stacks := found[carrier.name]:
                draft.burden(carrier)
                draft.said.append(
                    f"{carrier.name} takes back {draft.labels(stacks, carrier.name, with_contents=False)}."
                )
        if not any(found.values()):
            draft.said.append("There is nothing to take back.")

    def _take_back(self, draft: Draft, carrier: Carrier, sources: tuple[Holder, ...]) -> list[Stack]:
        root, taken = draft.open(carrier), []
        for source in (each for each in sources if each.name != carrier.name):
            for stack in draft.open(source).within():
                is_share = owners.is_money(draft.rules, stack.entry) and not stack.entry.left_by
                is_theirs = stack.entry.left_by == carrier.name or (
                    stack.owner == carrier.name and not is_share
                )
                stays = draft.rules.facts(stack.entry).bound or (
                    isinstance(source, Carrier) and stack.is_pinned
                )
                if is_theirs and not stays and root not in stack.containers():
                    move(draft, stack.take(stack.qty), source, carrier, root)
                    taken.append(stack)
        return taken
