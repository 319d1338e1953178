"""Edits that move things: between holders, and on and off."""

from msgspec.structs import replace

from laden.edits.draft import Draft
from laden.edits.edit import Edit, Which
from laden.edits.gear import inside
from laden.edits.picks import container_named, destination, pick
from laden.edits.stacks import Stack
from laden.engine.bins import lightens
from laden.model.errors import Refused, listed
from laden.model.party import PARTY, Carrier, Holder, Place
from laden.rules import owners
from laden.rules.entries import free_slots


def move(draft: Draft, stack: Stack, source: Holder, holder: Holder, target: Stack) -> None:
    """Puts a stack that was taken from `source`, noting what it takes to give it back as it was."""
    is_returning = stack.entry.left_by == holder.name != source.name
    is_owners = stack.owner == source.name and holder.name != source.name
    stack.was_worn += stack.worn if is_owners else 0
    stack.worn = 0
    if is_owners and owners.is_money(draft.rules, stack.entry):
        stack.entry = replace(stack.entry, left_by=source.name)
    elif is_returning or (holder.name != source.name and stack.owner in (PARTY, holder.name)):
        stack.entry = replace(stack.entry, left_by="")
    is_to_hand = isinstance(holder, Place) or owners.is_person(draft.rules, holder)
    if stack.entry.unloaded and not (stack.entry.left_by and is_to_hand):  # it is back, or stowed on purpose
        stack.entry = replace(stack.entry, unloaded=False)
    if is_returning:  # as it was: it does not become pinned by joining a pinned purse
        target.put(stack)
    else:
        draft.put(stack, target)
    if stack.owner == holder.name:
        _wear_again(draft, holder, stack)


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
        whose = (source.name, holder.name, PARTY) if isinstance(source, Carrier) else (holder.name, PARTY)

        def is_elsewhere(stack: Stack) -> bool:
            return stack.parent is not target

        parts = []
        for which in self.things:
            for stack, qty in pick(draft, source, which, usable=is_elsewhere, whose=whose):
                if stack in around:
                    raise Refused(f"The {stack.entry.item} cannot go inside itself.")
                parts.append(part := self._handed_over(draft, stack, qty, source, holder))
                move(draft, part, source, holder, target)
        moved = draft.labels(parts, draft.open(source).owner, holder.name)
        draft.said.append(f"{self._doing(draft, source, holder, moved)}{inside(target)}.")

    def _handed_over(self, draft: Draft, stack: Stack, qty: int, source: Holder, holder: Holder) -> Stack:
        """Takes so many. A gift gets its new owner; a loan remembers the bag that lightened it."""
        draft.check_unbound(source.name, stack)
        bag = stack.parent.entry if stack.parent and stack.parent.parent else None
        part = stack.take(qty)
        is_gift = owners.is_person(draft.rules, holder) and holder is not source and not self.hold
        if is_gift or part.owner == holder.name:
            part.entry = replace(part.entry, was_in="")
        elif part.owner == source.name and bag and lightens(draft.rules.facts(bag)):
            part.entry = replace(part.entry, was_in=bag.item)
        if is_gift and part.owner in (source.name, PARTY):
            part.pass_to(holder.name)
        return part

    def _doing(self, draft: Draft, source: Holder, holder: Holder, moved: str) -> str:
        if not isinstance(source, Carrier) and not isinstance(holder, Carrier):
            whence = "" if holder is source else f" from {source.name}"
            return f"{draft.subject(holder)} gets {moved}{whence}"
        if holder is source:
            return f"{source.name} {'stows' if self.into else 'takes out'} {moved}"
        if holder is draft.party.ground:
            return f"{source.name} drops {moved}"
        if isinstance(holder, Place):
            return f"{source.name} leaves {moved} at {holder.name}"
        to_carry = " to carry" if self.hold and owners.is_person(draft.rules, holder) else ""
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
