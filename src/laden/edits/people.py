"""Edits to who is in the party, and what they are like."""

from typing import Any, ClassVar, TypeVar

from msgspec.structs import replace

from laden.edits.bearers import PutDown, release, to_ground
from laden.edits.draft import Draft
from laden.edits.edit import Edit
from laden.engine.figures import figures
from laden.model.amounts import Amount, amount, exact, ratio, shown
from laden.model.errors import BadInput, Refused, listed
from laden.model.party import PARTY, Carrier, Entry, Modifier, Name, Party, Place, Shared, named
from laden.rules import owners
from laden.rules.traits import read_traits, switch, trait_name
from laden.views.wording import modifier_text, trait_text

_Member = TypeVar("_Member", Carrier, Place)
_STATES = {"down": ("down", "up"), "away": ("away", "back")}


class Join(Edit, frozen=True):
    """Add a carrier. `traits` may also have what `Set` takes."""

    says_what_is_so: ClassVar[bool] = True
    name: Name
    traits: dict[str, Any] = {}
    kind: str = ""

    def make(self, draft: Draft) -> None:
        rules, kind = draft.rules, draft.rules.kind(self.kind)
        namesake = rules.find_kind(self.name) or ""
        if not (kind or self.traits) and rules.kinds[namesake].role != "person":
            kind = namesake  # `join mule`
        carrier = Carrier(draft.claim(self.name), kind)
        draft.party = replace(draft.party, carriers=(*draft.party.carriers, carrier))
        _set(draft, carrier, self.traits)
        draft.said.append(f"{carrier.name} joins the party.")


class AddPlace(Edit, frozen=True):
    name: Name

    def make(self, draft: Draft) -> None:
        place = Place(draft.claim(self.name))
        draft.party = replace(draft.party, places=(*draft.party.places, place))
        draft.said.append(f"Things can now be left at {place.name}.")


class Leave(Edit, frozen=True):
    """A carrier leaves, or a place is given up. What was there goes to the ground.

    What was their own is now the party's, unless they go `taking` it. What they carried for others stays
    those others'.
    """

    name: str
    taking: bool = False

    def make(self, draft: Draft) -> None:
        leaver = draft.party.holder(self.name)
        if leaver is draft.party.ground or isinstance(leaver, Shared):
            raise Refused(
                f"Only a carrier, or a place other than the ground, can leave; {leaver.name} is neither."
            )
        own = [
            each
            for holder in draft.party.holders
            for each in draft.open(holder).within()
            if each.owner == leaver.name
        ]
        bound = [each for each in draft.open(leaver).within() if draft.rules.facts(each.entry).bound]
        for stack in dict.fromkeys(bound + own * self.taking):
            stack.spill()
            stack.take(stack.qty)
        to_ground(draft, gear := draft.close(leaver))
        release(draft, leaver.name)
        for load in reversed(draft.party.shared):
            if leaver.name in load.shares:
                PutDown(load.name).make(draft)
        draft.leavers.append(leaver.name)
        party = draft.frozen()
        carriers, places = (
            [each for each in side if each.name != leaver.name] for side in (party.carriers, party.places)
        )
        party = replace(party, carriers=tuple(carriers), places=tuple(places))
        draft.restart(_reowned(draft, party, leaver.name, PARTY), draft.rules)
        fate = (", with what was theirs" if self.taking else "; what was theirs is the party's") * bool(own)
        draft.said.append(f"{leaver.name} is gone{fate}{'; the gear is on the ground' * bool(gear)}.")


class Rename(Edit, frozen=True):
    """Give a carrier or a place a new name. Whatever names them follows."""

    says_what_is_so: ClassVar[bool] = True
    old: str
    new: Name

    def make(self, draft: Draft) -> None:
        holder = draft.party.holder(self.old)
        if holder is draft.party.ground or isinstance(holder, Shared):
            raise Refused(
                "Only a carrier, or a place other than the ground, can be renamed. For a thing, use mark."
            )
        old, new, party = holder.name, draft.claim(self.new, but=holder.name), draft.frozen()

        def name(each: str) -> str:
            return new if each == old else each

        carriers = [
            replace(
                each,
                name=name(each.name),
                carries=tuple(map(name, each.carries)),
                pulled_by=tuple(map(name, each.pulled_by)),
            )
            for each in party.carriers
        ]
        places = [replace(each, name=name(each.name)) for each in party.places]
        shared = [
            replace(each, name=name(each.name), shares={name(who): part for who, part in each.shares.items()})
            for each in party.shared
        ]
        party = replace(party, carriers=tuple(carriers), places=tuple(places)).sharing(shared)
        draft.restart(_reowned(draft, party, old, new) if isinstance(holder, Carrier) else party, draft.rules)
        draft.renamed[next((first for first, last in draft.renamed.items() if last == old), old)] = new
        draft.said.append(f"{old} is now called {new}.")


def _reowned(draft: Draft, party: Party, old: str, new: str) -> Party:
    """The same party, with what was one owner's now another's."""

    def entry(was: Entry, usual: str) -> Entry:
        owner, is_gone = (
            new if was.owner == old else was.owner,
            new == PARTY and old in (was.owner, was.left_by),
        )
        holds = tuple(entry(each, owner or usual) for each in was.holds)
        if is_gone:
            return replace(
                was, owner="" if owner == usual else owner, holds=holds, left_by="", was_in="", was_worn=0
            )
        return replace(was, owner=owner, holds=holds, left_by=new if was.left_by == old else was.left_by)

    def member(holder: _Member) -> _Member:
        return replace(
            holder, gear=tuple(entry(each, owners.usual_owner(draft.rules, holder)) for each in holder.gear)
        )

    shared = tuple(replace(load, entry=load.entry and entry(load.entry, PARTY)) for load in party.shared)
    return replace(
        party,
        carriers=tuple(map(member, party.carriers)),
        places=tuple(map(member, party.places)),
        shared=shared,
    )


class Set(Edit, frozen=True):
    """Change traits, `down`, `away`, `share` or `kind`. One that is set to nothing has its default again."""

    says_what_is_so: ClassVar[bool] = True
    name: str
    traits: dict[str, Any]

    def make(self, draft: Draft) -> None:
        before = draft.party.carrier(self.name)
        _set(draft, before, self.traits)
        after = draft.party.carrier(self.name)
        states = [
            words[not getattr(after, state)]
            for state, words in _STATES.items()
            if getattr(after, state) != getattr(before, state)
        ]
        changes = trait_changes(before, after)
        if states:
            draft.said.append(f"{after.name} is {listed(states)}.")
        if changes or not states:
            draft.said.append(f"{after.name}: {', '.join(changes) or 'no change'}.")


def trait_changes(before: Carrier, after: Carrier) -> list[str]:
    """`strength 10 → 12`, for each trait that differs, and for the kind."""
    was, now = (
        {"kind": each.kind or "person", "share": shown(each.share)}
        | {name: trait_text(value) for name, value in each.traits.items()}
        for each in (before, after)
    )
    return [
        f"{name} {f'{was[name]} → ' if name in was else ''}{now.get(name, 'unset')}"
        for name in was | now
        if was.get(name) != now.get(name)
    ]


def _set(draft: Draft, carrier: Carrier, changes: dict[str, object]) -> None:
    changes = {key.casefold(): value for key, value in changes.items()}
    own = [state for state in _STATES if state not in draft.rules.file.traits]
    states = {state: switch(state, changes.pop(state, getattr(carrier, state))) for state in own}
    kind = draft.rules.kind(str(changes.pop("kind", carrier.kind) or ""))
    share = carrier.share if "share" in draft.rules.file.traits else changes.pop("share", carrier.share)
    unset = {trait_name(draft.rules, key) for key, value in changes.items() if value in (None, "")}
    try:
        given = read_traits(
            draft.rules, {key: each for key, each in changes.items() if each not in (None, "")}
        )
    except BadInput as error:
        raise BadInput(*(f"{carrier.name}: {problem}" for problem in error.problems)) from None
    traits = {key: value for key, value in carrier.traits.items() if key not in unset} | given
    if kind != carrier.kind:  # things keep their owners, though their holder may now be an animal
        draft.open(carrier).owner = owners.usual_owner(draft.rules, replace(carrier, kind=kind))
    draft.update(carrier, traits=traits, kind=kind, share=_share(share), **states)


def _share(typed: object) -> Amount:
    try:
        return 1 if typed in (None, "") else amount(typed)
    except ValueError as error:
        raise BadInput(f"share: {error}") from None


class Modify(Edit, frozen=True):
    """Replace a carrier's modifier of this name, or add it; with no `modifier`, only switch or remove it."""

    says_what_is_so: ClassVar[bool] = True
    who: str
    name: Name
    modifier: Modifier | None = None
    off: bool | None = None
    remove: bool = False

    def make(self, draft: Draft) -> None:
        carrier = draft.party.carrier(self.who)
        names = [each.name.casefold() for each in carrier.modifiers]
        modifiers, replaced = list(carrier.modifiers), ""
        if self.modifier:
            index = names.index(self.name.casefold()) if self.name.casefold() in names else len(names)
            replaced = "".join(
                f", which replaces {modifier_text(each)}" for each in modifiers[index : index + 1]
            )
            modifiers[index : index + 1] = [
                replace(self.modifier, name=self.name, target=self.modifier.target.casefold())
            ]
        else:
            index = names.index(named(self.name, (each.name for each in modifiers), "modifier").casefold())
        if self.off is not None:
            modifiers[index] = replace(modifiers[index], off=self.off)
        if self.remove:
            draft.said.append(f"{carrier.name} loses {modifiers.pop(index).name}.")
        else:
            draft.said.append(f"{carrier.name} has {modifier_text(modifiers[index])}{replaced}.")
        draft.update(carrier, modifiers=tuple(modifiers))


class Spend(Edit, frozen=True):
    """Spend a point of a pool, to lift the load's penalties until the next turn."""

    who: str
    what: str

    def make(self, draft: Draft) -> None:
        carrier, spends = draft.party.carrier(self.who), draft.rules.file.spends
        if not spends:
            raise BadInput(f"In {draft.rules.file.name} there is nothing to spend against a load.")
        meant = [name for name in spends if name.casefold().startswith(self.what.casefold())]
        what = meant[0] if len(meant) == 1 else named(self.what, spends, "thing to spend")
        pool = spends[what].pool
        left = figures(draft.rules, carrier)[0].get(pool, 0)
        if left < 1:
            raise Refused(f"{carrier.name} has no {what} left; set {pool} when some comes back.")
        if what in carrier.spent:
            raise Refused(
                f"{carrier.name} has already spent {what} this turn; another point would do nothing."
            )
        unmodified = figures(draft.rules, replace(carrier, modifiers=(), gear=()))[0].get(pool, 0)
        traits = {**carrier.traits, pool: carrier.traits.get(pool, unmodified) - 1}
        draft.update(carrier, traits=traits, spent=(*carrier.spent, what))
        draft.said.append(
            f"{carrier.name} spends {what} ({shown(left - 1)} left): no penalties until the next turn."
        )


class NextTurn(Edit, frozen=True):
    def make(self, draft: Draft) -> None:
        spenders = [carrier for carrier in draft.party.carriers if carrier.spent]
        for carrier in spenders:
            draft.update(carrier, spent=())
        again = f": penalties apply again to {listed(each.name for each in spenders)}" if spenders else ""
        draft.said.append(f"Next turn{again}.")


class PlayIn(Edit, frozen=True):
    """Play in another unit of weight. Every weight that the party gives itself is converted."""

    says_what_is_so: ClassVar[bool] = True
    unit: str

    def make(self, draft: Draft) -> None:
        rules, party = draft.rules.in_unit(self.unit), draft.frozen()
        factor = ratio(rules.scale, draft.rules.scale)

        def weight(figure: Amount | None) -> Amount | None:
            return figure and exact(figure * factor)

        def entry(old: Entry) -> Entry:
            figures = {key: weight(getattr(old, key)) for key in ("weight", "capacity", "free")}
            return replace(old, holds=tuple(map(entry, old.holds)), **figures)

        def member(old: _Member) -> _Member:
            if isinstance(old, Carrier) and "body" in old.traits:
                old = replace(old, traits={**old.traits, "body": weight(old.traits["body"])})
            return replace(old, gear=tuple(map(entry, old.gear)))

        shared = tuple(replace(load, entry=load.entry and entry(load.entry)) for load in party.shared)
        carriers, places = tuple(map(member, party.carriers)), tuple(map(member, party.places))
        draft.restart(replace(party, carriers=carriers, places=places, shared=shared, unit=rules.unit), rules)
        draft.said.append(f"Weights are now in {rules.file.load.unit}.")
