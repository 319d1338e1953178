"""Edits that spend and earn. Each is exact, and none changes what coins are worth."""

from collections import Counter
from typing import Any, ClassVar

from msgspec.structs import replace

from laden.edits import purses
from laden.edits.draft import Draft
from laden.edits.edit import Edit, Which
from laden.edits.gear import Add, bring, inside
from laden.edits.picks import Missing, pick
from laden.edits.stacks import Stack
from laden.model.amounts import Amount, ratio, total
from laden.model.errors import BadInput, Query, Unclear, listed, quoted
from laden.model.party import PARTY, Holder, Thing
from laden.rules import owners, packs
from laden.rules.entries import as_thing
from laden.rules.schema import TREASURE

Sum = str | int | float
"""A number of the standard coin, or text such as `2.5 gp` or `3 gp 4 sp`."""


def _sum(draft: Draft, typed: Sum) -> Amount:
    if not draft.rules.coins:
        raise BadInput(f"{draft.rules.file.name} has no coins.")
    try:
        return draft.rules.value(typed)
    except BadInput:
        from laden.reader.references import sum_of

        return sum_of(str(typed), draft.names)


def _owner(draft: Draft, name: str) -> str:
    """What is an animal's or a place's is the party's."""
    if name.casefold().removeprefix("the ") == PARTY:
        return PARTY
    return owners.usual_owner(draft.rules, draft.party.holder(name))


def _called(owner: str, capital: bool = False) -> str:
    return ("The party" if capital else "the party") if owner == PARTY else owner


def _receive(draft: Draft, owner: str, coins: dict[str, int], holder: Holder) -> None:
    """A person who is here takes their own coins; otherwise `holder` does."""
    holder = next((each for each in draft.party.present if each.name == owner != PARTY), holder)
    purses.pay_in(draft, owner, coins, purses.purse_of(draft, owner, holder))


def _price_asked(name: str, why: str, answers: dict[str, str], draft: Draft) -> Amount | Query:
    key = f"price.{name}"
    given = next((answer for each, answer in answers.items() if each.casefold() == key.casefold()), "")
    return _sum(draft, given) if given else Query(key, "price", name, f"{why} What is the price of one?")


def _settled(prices: list[tuple[Amount | Query, int]]) -> list[Amount]:
    if queries := [price for price, _ in prices if isinstance(price, Query)]:
        raise Unclear.of(list(dict.fromkeys(queries)), None)
    return [price * qty for price, qty in prices if not isinstance(price, Query)]


class Pay(Edit, frozen=True):
    """From someone's own coins, wherever in the party they are carried. `who` and `to` may be `party`."""

    who: str
    amount: Sum
    to: str | None = None

    def make(self, draft: Draft) -> None:
        payer, price = _owner(draft, self.who), _sum(draft, self.amount)
        if not price:
            raise BadInput("Say how much, as in 5 gp.")
        coins, to = purses.pay_out(draft, payer, price), ""
        if self.to is not None:
            payee, holder = _owner(draft, self.to), self._holder(draft, self.to, payer)
            purses.pay_in(draft, payee, coins, purses.purse_of(draft, payee, holder))
            to = f" to {_called(payee) if self.to.casefold().endswith(PARTY) else holder.name}"
        draft.said.append(f"{_called(payer, True)} pays {draft.rules.value_text(price)}{to}.")

    def _holder(self, draft: Draft, to: str, payer: str) -> Holder:
        """What is paid to the party joins its coins; if it has none, the payer carries it."""
        if to.casefold().removeprefix("the ") != PARTY:
            return draft.party.holder(to)
        keepers = (each for each in draft.party.present if purses.coins_of(draft, PARTY, [each]))
        return next(keepers, draft.party.ground if payer == PARTY else draft.party.holder(payer))


class Buy(Edit, frozen=True):
    """At the catalogue's prices, or at a `price` for them all. The rest is as for `Add`."""

    who: str
    things: tuple[str | Thing, ...]
    price: Sum | None = None
    payer: str | None = None
    into: Which | None = None
    answers: dict[str, str] = {}
    facts: dict[str, Any] = {}

    def make(self, draft: Draft) -> None:
        is_for_party = self.who.casefold() == PARTY
        holder = draft.party.ground if is_for_party else draft.party.holder(self.who)
        buyer = owners.usual_owner(draft.rules, holder)
        payer = _owner(draft, self.payer) if self.payer else buyer
        target, things = Add(holder.name, self.things, self.into, self.answers, self.facts).read(
            draft, holder
        )
        if any(thing.item in draft.rules.coins for thing in things):
            raise BadInput("Coins are not bought. To change them for others, exchange them.")
        if self.price is None:
            listed_price = total(_settled([each for thing in things for each in self._prices(draft, thing)]))
            price = -(-listed_price // draft.rules.coinage.smallest) * draft.rules.coinage.smallest
        else:
            price = _sum(draft, self.price)
            if len(things) == 1 and draft.rules.facts(things[0]).value is None:
                things = (replace(things[0], value=ratio(price, things[0].qty or 1)),)
        purses.pay_out(draft, payer, price)
        stacks = bring(draft, holder, target, things)
        for stack in stacks if buyer == PARTY and not is_for_party else ():
            stack.pass_to(stack.entry.owner or payer)
        bought = f"{draft.labels(stacks, with_contents=False)} for {draft.rules.value_text(price)}"
        whom = "" if payer == holder.name or is_for_party else f" {holder.name}"
        draft.said.append(f"{_called(payer, True)} buys{whom} {bought}{inside(target)}.")

    def _prices(self, draft: Draft, thing: Thing) -> list[tuple[Amount | Query, int]]:
        """An equipment pack has a price of its own, which covers what it comes with."""
        rules, pack = draft.rules, Thing(thing.item)
        is_pack = packs.is_closed(rules, pack)
        value, usual = (
            rules.facts(pack if is_pack else thing).value,
            packs.contents(rules, pack) if is_pack else (),
        )
        why = f"{quoted(thing.item)} has no price."
        price = _price_asked(thing.item, why, self.answers, draft) if value is None else value
        extras = (as_thing(rules, each) for each in thing.holds if each not in usual)
        return [(price, thing.qty), *(each for extra in extras for each in self._prices(draft, extra))]


class Sell(Edit, frozen=True):
    """At the game's rate, or at a `price` for them all. Each thing's owner gets the coins.

    `who` has the things, or owns them. What is in a container stays behind, unless that is an equipment pack.
    """

    who: str
    things: tuple[Which, ...]
    price: Sum | None = None
    answers: dict[str, str] = {}

    def make(self, draft: Draft) -> None:
        rules, sold = draft.rules, [each for which in self.things for each in self._taken(draft, which)]
        if self.price is None:
            prices = _settled([(self._price(draft, stack), stack.qty) for _, stack in sold])
        elif len({stack.owner for _, stack in sold}) > 1:
            raise BadInput("Those have different owners. With a price, sell one owner's things at a time.")
        else:
            prices = [_sum(draft, self.price), *[0] * len(sold)]
        for owner in dict.fromkeys(stack.owner for _, stack in sold):
            theirs = [
                (*each, price) for each, price in zip(sold, prices, strict=False) if each[1].owner == owner
            ]
            coins, _ = rules.coinage.counted_out(total(price for _, _, price in theirs))
            _receive(draft, owner, coins, theirs[0][0])
            what, price = draft.labels(stack for _, stack, _ in theirs), rules.coinage.worth(coins)
            draft.said.append(f"{_called(owner, True)} sells {what} for {rules.value_text(price)}.")
        if not sold:
            raise BadInput("There is nothing there to sell.")

    def _taken(self, draft: Draft, which: Which) -> list[tuple[Holder, Stack]]:
        holder, picked = self._picked(draft, which)
        if any(owners.is_money(draft.rules, stack.entry) for stack, _ in picked) and which not in (
            "all",
            "everything",
        ):
            raise BadInput("Coins are not sold. To change them for others, exchange them.")
        taken = []
        for stack, qty in (each for each in picked if not owners.is_money(draft.rules, each[0].entry)):
            draft.check_unbound(holder.name, stack)
            if not draft.rules.facts(Thing(stack.entry.item)).opens:
                stack.spill()
            for each in stack.within():  # an equipment pack is sold with what is in it
                is_sold = each.owner == stack.owner and not owners.is_money(draft.rules, each.entry)
                if is_sold:
                    each.spill()
                    taken.append((holder, each.take(each.qty)))
            stack.spill()
            taken.append((holder, stack.take(qty)))
        return taken

    def _picked(self, draft: Draft, which: Which) -> tuple[Holder, list[tuple[Stack, int]]]:
        """What `who` has; failing that, what is theirs and someone else here has."""
        owner = _owner(draft, self.who)
        first = [] if self.who.casefold() == PARTY else [draft.party.holder(self.who)]
        missing = []
        for holder in (*first, *draft.party.present):
            try:
                picked = pick(draft, holder, which, whose=(owner,))
            except Missing as error:
                missing.append(error)
                continue
            if holder in first or (picked and all(stack.owner == owner for stack, _ in picked)):
                return holder, picked
        name = which if isinstance(which, str) else which.item
        raise missing[0] if first else Missing(f"The party has no {quoted(name)} of its own to hand.")

    def _price(self, draft: Draft, stack: Stack) -> Amount | Query:
        rules, entry = draft.rules, stack.entry
        item, resale = rules.facts(entry), rules.file.resale
        tags = {*item.tags, TREASURE} if owners.is_treasure(rules, entry) else set(item.tags) - {TREASURE}
        rate = resale.about(tags, {}) if resale else None
        if item.value is None:
            return _price_asked(entry.item, f"{quoted(entry.item)} has no price.", self.answers, draft)
        if rate is None:
            worth = rules.value_text(item.value)
            why = f"{quoted(entry.item)} is worth {worth}, but this game has no rate for selling."
            return _price_asked(entry.item, why, self.answers, draft)
        return item.value * rate


class Exchange(Edit, frozen=True):
    """At the money-changer: the same worth in the fewest coins. With no name, for everyone and the party.

    Coins stay with whoever carries them.
    """

    takes_what_it_finds: ClassVar[bool] = True
    who: str | None = None

    def make(self, draft: Draft) -> None:
        rules, told = draft.rules, len(draft.said)
        here = [each.name for each in draft.party.present if owners.is_person(rules, each)]
        for owner in [_owner(draft, self.who)] if self.who else [*here, PARTY]:
            given, got = Counter[str](), Counter[str]()
            for holder in purses.within_reach(draft, owner):
                stacks = purses.coins_of(draft, owner, [holder])
                purse = purses.counts_of(stacks)
                fewest = rules.coinage.fewest(worth := rules.coinage.worth(purse))
                if rules.coinage.worth(fewest) == worth and sum(fewest.values()) < purse.total():
                    _swap(draft, stacks, fewest, purses.purse_of(draft, owner, holder))
                    given, got = given + purse, got + Counter(fewest)
            if given:
                new = listed(
                    rules.label(name, got[name]) for name in sorted(got, key=lambda name: -rules.coins[name])
                )
                draft.said.append(f"{_called(owner, True)} changes {given.total():,} coins for {new}.")
        if len(draft.said) == told:
            draft.said.append("No coins can be changed for fewer.")


def _swap(draft: Draft, stacks: list[Stack], coins: dict[str, int], spot: Stack) -> None:
    """A pinned purse stays pinned."""
    for stack in stacks:
        stack.take(stack.qty)
    pinned = any(stack.entry.pinned for stack in stacks)
    purses.pay_in(draft, stacks[0].owner, coins, spot, pinned)
