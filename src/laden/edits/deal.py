"""Dealing out coins, so that each gets their due and can carry as much of it as may be."""

from collections import Counter
from collections.abc import Container, Mapping
from fractions import Fraction

from msgspec import Struct

from laden.edits import purses
from laden.edits.draft import Draft
from laden.edits.stacks import Stack
from laden.engine import allowances
from laden.model import maxima
from laden.model.amounts import Amount, divided_up, total
from laden.model.party import PARTY, Carrier, Holder, Place
from laden.rules import owners


class Sharer(Struct):
    """Someone with a share, or a place as the party's fund. They are `due` a sum in the standard coin."""

    holder: Holder
    due: Amount


class Deal:
    """Each kind of coin goes round, so that the weight is fair too.

    Coins that are being carried must still be so afterwards. So then one who has no room for their part takes
    dearer coins, and what nobody has room for goes round by itself. Nobody passes their rank in `caps`.
    """

    def __init__(self, draft: Draft, sharers: list[Sharer], place: Place, caps: Mapping[str, int]) -> None:
        self.draft, self.sharers, self.place, self.caps = draft, sharers, place, caps
        self.coinage, absent = draft.rules.coinage, draft.party.absent
        holders = (each.holder for each in sharers)
        self.people = [each for each in holders if isinstance(each, Carrier) and each.name not in absent]
        self.owed = {each.holder.name: each.due for each in sharers}
        self.floor, self.endless = draft.open(place), dict.fromkeys(self.owed, maxima.FIGURE**2)
        self.sources = list({each.name: each for each in (*draft.party.present, place)}.values())
        self._earlier = {stack for name in self.owed for stack in purses.coins_of(draft, name, self.sources)}

    def make(self, coins: list[Stack]) -> None:
        """The coins get their new owners, and go to them. What is left over is changed."""
        remainder = self.coinage.worth(purses.counts_of(coins)) - total(self.owed.values())
        count, carried = sum(each.qty for each in coins), self._pooled(coins)
        rooms = self._rooms(count) if carried else self.endless
        surplus, lying = self._cheapest(
            [each for each in coins if each not in carried], count - sum(rooms.values())
        )
        undealt, _ = self._go_round(surplus, self.endless, {})
        undealt, was_carried = self._go_round([*carried, *lying, *undealt], rooms, carried)
        self._give_change(undealt, remainder)
        self._carry(was_carried)

    def _pooled(self, coins: list[Stack]) -> dict[Stack, None]:
        """The sharers put down the coins that they carry, or two who are full could not swap."""
        roots = {self.draft.open(each) for each in self.people}
        carried = dict.fromkeys(each for each in coins if not roots.isdisjoint(each.containers()))
        for stack in carried:
            self.floor.put(stack.take(stack.qty))
        return carried

    def _rooms(self, count: int) -> dict[str, int]:
        """How many coins each can carry. Room for all of them twice over is as good as any more."""
        return self.endless | {
            each.name: purses.room(self.draft, each, 2 * count, self.caps) for each in self.people
        }

    def _give_change(self, undealt: list[Stack], remainder: Amount) -> None:
        """The odd coins become what each is still owed, and the party's remainder."""
        draft = self.draft
        for stack in undealt:
            stack.take(stack.qty)
        for holder in (each.holder for each in self.sharers):
            change, _ = self.coinage.counted_out(self.owed[holder.name])
            spot = draft.open(holder) if isinstance(holder, Place) else self.floor
            purses.pay_in(draft, owners.usual_owner(draft.rules, holder), change, spot)
        purses.pay_in(draft, PARTY, self.coinage.counted_out(remainder)[0], self.floor)

    def _cheapest(self, coins: list[Stack], count: int) -> tuple[list[Stack], list[Stack]]:
        """So many of the cheapest coins, and the others."""
        cheapest, others = [], []
        for stack in sorted(coins, key=lambda each: self.coinage.values[each.entry.item]):
            part = stack.apart(count) if count > 0 else None
            if part:
                cheapest.append(part)
                count -= part.qty
            if part is not stack:
                others.append(stack)
        return cheapest, others

    def _go_round(
        self, coins: list[Stack], rooms: Mapping[str, int], carried: Container[Stack]
    ) -> tuple[list[Stack], list[Stack]]:
        """Those with least room choose first. Returns the coins not dealt, and those dealt of `carried`."""
        dealt, parts = [], total(each.due for each in self.sharers)
        paid = (each for each in self.sharers if each.due)
        for sharer in sorted(paid, key=lambda each: Fraction(rooms[each.holder.name], each.due)):
            name, stock = sharer.holder.name, purses.counts_of(coins)
            wanted = self._part(stock, Fraction(sharer.due, parts), self.owed[name])
            change, _ = self.coinage.counted_out(self.owed[name] - self.coinage.worth(wanted))
            self._trade_up(wanted, stock, rooms[name] - sum(change.values()))
            self.owed[name] -= self.coinage.worth(wanted)
            parts -= sharer.due
            for stack in list(coins):
                if qty := min(wanted[stack.entry.item], stack.qty):
                    wanted[stack.entry.item] -= qty
                    share = self._hand_over(stack.apart(qty), sharer.holder)
                    coins = [each for each in coins if each is not share]
                    dealt += [share] if stack in carried else []
        return coins, dealt

    def _part(self, stock: Counter[str], part: Fraction, owed: Amount) -> Counter[str]:
        """That part of each kind of coin, the dearest first, as far as it is owed."""
        wanted = Counter[str]()
        for coin in sorted(stock, key=self.coinage.values.__getitem__, reverse=True):
            wanted[coin] = min(int(stock[coin] * part), owed // self.coinage.values[coin])
            owed -= wanted[coin] * self.coinage.values[coin]
        return wanted

    def _trade_up(self, wanted: Counter[str], stock: Counter[str], room: int) -> None:
        """Swap cheap coins for dear ones of the same worth, until they fit."""
        values = self.coinage.values
        kinds = sorted(stock, key=values.__getitem__)
        for cheap in kinds:
            for dear in (each for each in reversed(kinds) if values[each] > values[cheap]):
                given, got = Fraction(values[dear], values[cheap]).as_integer_ratio()
                needed = divided_up(wanted.total() - room, given - got)
                swaps = max(0, min(needed, wanted[cheap] // given, (stock[dear] - wanted[dear]) // got))
                wanted[cheap] -= swaps * given
                wanted[dear] += swaps * got

    def _hand_over(self, share: Stack, holder: Holder) -> Stack:
        share.pass_to(owners.usual_owner(self.draft.rules, holder))
        if isinstance(holder, Place):
            self.draft.open(holder).put(share.take(share.qty))
        return share

    def _carry(self, was_carried: list[Stack]) -> None:
        """What was being carried is taken up first, by its owner or else by another, so none is lost."""
        draft = self.draft

        def still_down(owner: str | None = None) -> list[Stack]:
            return [each for each in was_carried if each.parent is self.floor and owner in (None, each.owner)]

        able = allowances.receivers(draft.report())
        animals = [
            each
            for each in draft.party.carriers
            if each.name in able and not owners.is_person(draft.rules, each)
        ]
        for carrier in self.people:  # their own, of what was carried
            purses.load(draft, carrier, still_down(carrier.name), self.caps)
        for carrier in (*animals, *self.people):  # anyone's, of what was carried
            purses.load(draft, carrier, [each for each in still_down() if each.owner != PARTY], self.caps)
        for carrier in self.people:  # the rest of their own
            others = [each for each in self.sources if each.name != carrier.name]
            purses.load(draft, carrier, self._share_with(others, carrier.name), self.caps)
        for carrier in animals:  # whatever still lies there
            rest = [stack for name in self.owed for stack in self._share_with([self.place], name)]
            purses.load(draft, carrier, rest, self.caps)

    def _share_with(self, holders: list[Holder], owner: str) -> list[Stack]:
        """What they owned before stays where they put it."""
        return [each for each in purses.coins_of(self.draft, owner, holders) if each not in self._earlier]
