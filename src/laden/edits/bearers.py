"""Edits to who bears whom: carrying a friend, sharing a load, pulling a vehicle."""

from collections.abc import Iterable

from msgspec.structs import replace

from laden.edits.draft import Draft
from laden.edits.edit import Edit, Which
from laden.edits.picks import pick
from laden.edits.stacks import Stack
from laden.model.amounts import Amount, shown
from laden.model.errors import BadInput, listed
from laden.model.party import GROUND, PARTY, Carrier, Shared, named
from laden.rules.names import fold


class Carry(Edit, frozen=True):
    """Take someone up, from their feet or from whoever had them."""

    who: str
    whom: str

    def make(self, draft: Draft) -> None:
        whom = draft.party.carrier(self.whom).name
        release(draft, whom)
        bearer = _standing(draft, self.who)
        draft.update(bearer, carries=(*bearer.carries, whom))
        draft.said.append(f"{bearer.name} carries {whom}.")


class PutDown(Edit, frozen=True):
    """Put down a person or a shared load."""

    what: str

    def make(self, draft: Draft) -> None:
        loads = {load.name: load for load in draft.party.shared if load.entry}
        name = named(self.what, [*draft.party.bearers(), *loads], "carried person or shared load")
        if (load := loads.get(name)) and load.entry:
            stack = Stack(replace(load.entry, holds=()), PARTY)
            stack.inside = dict.fromkeys(draft.close(load))
            for each in stack.inside:
                each.parent = stack
            to_ground(draft, [stack])
            draft.reshare([each for each in draft.party.shared if each is not load])
        else:
            release(draft, name)
        draft.said.append(f"The {name} is put down." if load else f"{name} is put down.")


class Share(Edit, frozen=True):
    """Lift a thing or a person together, or change the shares of a load that is lifted."""

    what: Which
    shares: dict[str, Amount]
    source: str = GROUND

    def make(self, draft: Draft) -> None:
        shares = {_standing(draft, name).name: part for name, part in self.shares.items()}
        name = fold(self.what) if isinstance(self.what, str) else ""
        item = draft.rules.find(self.what) if isinstance(self.what, str) else None
        lifted = [each for each in draft.party.shared if fold(each.name) == name or each.name == item]
        if lifted and (fold(lifted[0].name) == name or shares.keys() & lifted[0].shares.keys()):
            load, verb = replace(lifted[0], shares=shares), "was lifted already, and has new shares"
            draft.reshare([load if each is lifted[0] else each for each in draft.party.shared])
        else:
            load, verb = self._new_load(draft, name, shares), "is shared"
            draft.reshare([*draft.party.shared, load])
        split = listed(f"{name} {shown(part)}" for name, part in shares.items())
        draft.said.append(f"{f'The {load.entry.item}' if load.entry else load.name} {verb}: {split}.")

    def _new_load(self, draft: Draft, folded: str, shares: dict[str, Amount]) -> Shared:
        if person := self._person(draft, folded):
            release(draft, person)
            return Shared(person, shares)
        picked = pick(draft, draft.party.holder(self.source), self.what)
        if len(picked) != 1:
            raise BadInput("Name one thing to share; put several in a container first.")
        ((stack, qty),) = picked
        draft.check_unbound(self.source, stack)
        return Shared("", shares, replace(stack.take(qty).frozen(PARTY), worn=0))

    def _person(self, draft: Draft, folded: str) -> str:
        """The carrier of that name. One word of it will do, unless a thing there has that word too."""
        names = {fold(each.name): each.name for each in draft.party.carriers}
        near = [name for key, name in names.items() if folded in key.split()]
        if folded in names or len(near) != 1:
            return names.get(folded, "")
        things = draft.open(draft.party.holder(self.source)).within()
        return "" if any(folded in fold(stack.entry.item).split() for stack in things) else near[0]


class Hitch(Edit, frozen=True):
    """Say who pulls a vehicle. With nobody, it is parked."""

    vehicle: str
    team: tuple[str, ...] = ()

    def make(self, draft: Draft) -> None:
        vehicle = draft.party.carrier(self.vehicle)
        if draft.rules.kinds[vehicle.kind].role != "vehicle":
            raise BadInput(
                f"{vehicle.name} is not a vehicle. Name the vehicle first, then those who pull it."
            )
        team = tuple(dict.fromkeys(_standing(draft, name).name for name in self.team))
        for name in team:
            release(draft, name)
        draft.update(vehicle, pulled_by=team)
        draft.said.append(f"{vehicle.name} is {f'pulled by {listed(team)}' if team else 'parked'}.")


def release(draft: Draft, name: str) -> None:
    """Put someone back on their own feet: not carried, and not in harness."""
    for carrier in draft.party.carriers:
        if name in carrier.carries or name in carrier.pulled_by:
            carries, team = (
                tuple(each for each in ties if each != name) for ties in (carrier.carries, carrier.pulled_by)
            )
            draft.update(carrier, carries=carries, pulled_by=team)
    draft.reshare([load for load in draft.party.shared if load.entry or load.name != name])


def to_ground(draft: Draft, stacks: Iterable[Stack]) -> None:
    for stack in stacks:
        stack.worn = 0
        draft.open(draft.party.ground).put(stack)


def _standing(draft: Draft, name: str) -> Carrier:
    carrier = draft.party.carrier(name)
    draft.burden(carrier)
    return carrier
