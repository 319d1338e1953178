"""Edits that spend and earn. Each is exact, and none changes what coins are worth."""

from collections import Counter, defaultdict
from contextlib import suppress
from typing import Any, ClassVar

from msgspec.structs import replace

from laden.edits import purses
from laden.edits.draft import Draft
from laden.edits.edit import Edit, Which
from laden.edits.gear import Add, bring, inside
from laden.edits.lookup import TREASURE_WORDS, Lookup, Missing, Picked
from laden.edits.picks import destination, pick
from laden.edits.stacks import Stack
from laden.engine import allowances
from laden.engine.bins import lightens
from laden.engine.report import Report
from laden.model.amounts import Amount, divided_up, ratio, total
from laden.model.errors import BadInput, Query, Unclear, listed, quoted
from laden.model.party import PARTY, Carrier, Entry, Holder, Place, Thing
from laden.rules import owners, packs
from laden.rules.entries import as_thing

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
    return PARTY if _is_party(name) else owners.usual_owner(draft.rules, draft.party.holder(name))


def _is_party(name: str) -> bool:
    return name.casefold().removeprefix("the ") == PARTY


def _each_of(draft: Draft, who: str) -> list[str]:
    """`everyone` is each person who is here, unless it is someone's name."""
    is_a_name = any(each.name.casefold() == who.casefold() for each in draft.party.holders)
    return (draft.people_here if who.casefold() == "everyone" and not is_a_name else []) or [who]


def _called(owner: str, capital: bool = False) -> str:
    return ("The party" if capital else "the party") if owner == PARTY else owner


def _receive(draft: Draft, owner: str, coins: dict[str, int], seller: Holder, before: Report) -> Amount:
    """Pays for a sale, and returns the sum that found no room.

    The party's coins slow nobody. A person takes their own up to a last resort, and animals take the rest.
    """
    party, caps = draft.party, {each.name: each.rank for each in before.carriers}
    able = [each for each in party.carriers if each.name in allowances.receivers(before)]
    if owner in draft.people_here or (owner == seller.name and isinstance(seller, Carrier)):
        caps[owner] = max(caps[owner], allowances.top(before[owner]))
        takers = [party.carrier(owner), *(each for each in able if each.name not in draft.people_here)]
    elif isinstance(seller, Place):
        purses.pay_in(draft, owner, coins, purses.purse_of(draft, owner, seller))
        return 0
    else:
        takers = sorted(able, key=lambda each: each.name != seller.name)
    ground, stacks = draft.open(party.ground), [Stack(Entry(*each), owner) for each in coins.items()]
    for stack in stacks:
        ground.put(stack)
    for carrier in takers:
        purses.load(draft, carrier, [each for each in stacks if each.parent is ground], caps)
    return draft.rules.coinage.worth(purses.counts_of(each for each in stacks if each.parent is ground))


def _price_asked(name: str, why: str, answers: dict[str, str], draft: Draft) -> Amount | Query:
    key = f"price.{name}"
    given = next((answer for each, answer in answers.items() if each.casefold() == key.casefold()), "")
    return _sum(draft, given) if given else Query(key, "price", name, f"{why} What is the price of one?")


def _settled(prices: list[tuple[Amount | Query, int]]) -> list[Amount]:
    if queries := [price for price, _ in prices if isinstance(price, Query)]:
        raise Unclear.of(list(dict.fromkeys(queries)), None)
    return [price * qty for price, qty in prices if not isinstance(price, Query)]


class Pay(Edit, frozen=True):
    """From someone's own coins, wherever in the party they are carried. `who` and `to` may be `party`.

    If `who` is `everyone`, each person who is here pays that much.
    """

    who: str
    amount: Sum
    to: str | None = None

    def make(self, draft: Draft) -> None:
        if not (price := _sum(draft, self.amount)):
            raise BadInput("Say how much, as in 5 gp.")
        for who in _each_of(draft, self.who):
            self._pay(draft, _owner(draft, who), price)

    def _pay(self, draft: Draft, payer: str, price: Amount) -> None:
        coins, to = purses.pay_out(draft, payer, price), ""
        if self.to is not None:
            payee, holder = _owner(draft, self.to), self._holder(draft, self.to, payer)
            destination(draft, holder, None)  # not every shared load can hold things
            purses.pay_in(draft, payee, coins, purses.purse_of(draft, payee, holder))
            to = f" to {_called(payee) if _is_party(self.to) else holder.name}"
        draft.said.append(f"{_called(payer, True)} pays {draft.rules.value_text(price)}{to}.")

    def _holder(self, draft: Draft, to: str, payer: str) -> Holder:
        """What is paid to the party joins its coins; if it has none, the payer carries it."""
        if not _is_party(to):
            return draft.party.holder(to)
        keepers = (each for each in draft.party.present if purses.coins_of(draft, PARTY, [each]))
        return next(keepers, draft.party.ground if payer == PARTY else draft.party.holder(payer))


class Buy(Edit, frozen=True):
    """At the catalogue's prices, or at a `price` for them all. The rest is as for `Add`.

    If `who` is `everyone`, each person who is here buys the same.
    """

    who: str
    things: tuple[str | Thing, ...]
    price: Sum | None = None
    payer: str | None = None
    into: Which | None = None
    answers: dict[str, str] = {}
    facts: dict[str, Any] = {}

    def make(self, draft: Draft) -> None:
        for who in _each_of(draft, self.who):
            self._buy(draft, who)

    def _buy(self, draft: Draft, who: str) -> None:
        is_for_party = _is_party(who)
        holder = draft.party.ground if is_for_party else draft.party.holder(who)
        buyer = owners.usual_owner(draft.rules, holder)
        payer = _owner(draft, self.payer) if self.payer else buyer
        target, things = Add(holder.name, self.things, self.into, self.answers, self.facts).read(
            draft, holder
        )
        if any(thing.item in draft.rules.coins for thing in things):
            raise BadInput("Coins are not bought. To change them for others, exchange them.")
        if self.price is None:
            listed_price = total(_settled([each for thing in things for each in self._prices(draft, thing)]))
            price = divided_up(listed_price, draft.rules.coinage.smallest) * draft.rules.coinage.smallest
        else:
            price = _sum(draft, self.price)
            if len(things) == 1 and draft.rules.facts(things[0]).value is None:
                things = (replace(things[0], value=ratio(price, things[0].qty or 1)),)
        purses.pay_out(draft, payer, price)
        stacks = bring(draft, holder, target, things)
        for stack in stacks if buyer == PARTY and not is_for_party else ():
            stack.pass_to(stack.entry.owner or payer)
        bought = f"{draft.labels(stacks, with_contents=False)} for {draft.rules.value_text(price)}"
        whom = "" if payer == holder.name or is_for_party else f", for {holder.name}"
        draft.said.append(f"{_called(payer, True)} buys {bought}{whom}{inside(target)}.")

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
        rules, before = draft.rules, draft.report()
        sold = {stack: holder for which in self.things for holder, stack in self._taken(draft, which)}
        if not sold:
            raise BadInput("There is nothing there to sell.")
        for owner, price in self._takings(draft, list(sold)).items():
            theirs = [stack for stack in sold if stack.owner == owner]
            coins, _ = rules.coinage.counted_out(price)
            spare = _receive(draft, owner, coins, sold[theirs[0]], before)
            paid = rules.value_text(rules.coinage.worth(coins))
            draft.said.append(f"{_called(owner, True)} sells {draft.labels(theirs)} for {paid}.")
            if spare:
                draft.said.append(f"For want of room, {rules.value_text(spare)} of that is on the ground.")

    def _takings(self, draft: Draft, sold: list[Stack]) -> dict[str, Amount]:
        """What each owner is due."""
        takings: dict[str, Amount] = {stack.owner: 0 for stack in sold}
        if self.price is not None:
            if len(takings) > 1:
                raise BadInput(
                    "Those have different owners. With a price, sell one owner's things at a time."
                )
            return dict.fromkeys(takings, _sum(draft, self.price))
        prices = _settled([(self._price(draft, stack), stack.qty) for stack in sold])
        for stack, price in zip(sold, prices, strict=True):
            takings[stack.owner] += price
        return takings

    def _taken(self, draft: Draft, which: Which) -> list[tuple[Holder, Stack]]:
        """Takes the things out of the game, each with who had it. Coins among `treasure` or `all` stay."""
        rules, picked = draft.rules, self._picked(draft, which)
        goods = [(stack, qty) for stack, qty in picked if not owners.is_money(rules, stack.entry)]
        if picked and not goods:
            raise BadInput("Coins are not sold. To change them for others, exchange them.")
        taken = []
        for stack, qty in (each for each in goods if draft.has(each[0])):
            holder = draft.holder_of(stack)
            draft.check_unbound(holder.name, stack)
            is_pack = rules.facts(Thing(stack.entry.item)).opens
            for each in stack.within() if is_pack else ():
                if each.owner == stack.owner and not owners.is_money(rules, each.entry):
                    each.spill()
                    taken.append((holder, each.take(each.qty)))
            stack.spill()
            taken.append((holder, stack.take(qty)))
        return taken

    def _picked(self, draft: Draft, which: Which) -> Picked:
        """What `who` has; failing that, what they own and others here have. `treasure` is their own first."""
        if not isinstance(which, str):
            return pick(draft, draft.party.holder(self.who), which)
        owner = _owner(draft, self.who)
        if _is_party(self.who):
            return Lookup.owned_by(draft, PARTY).meant(which)
        if which.strip().casefold() in TREASURE_WORDS and owner != PARTY:
            with suppress(Missing):
                return Lookup.owned_by(draft, owner).meant(which)
        try:
            return pick(draft, draft.party.holder(self.who), which, whose=(owner,))
        except Missing:
            with suppress(Missing):
                return Lookup.owned_by(draft, owner).meant(which)
            raise

    def _price(self, draft: Draft, stack: Stack) -> Amount | Query:
        rules, entry = draft.rules, stack.entry
        if (price := owners.resale_price(rules, entry)) is not None:
            return price
        why = f"{quoted(entry.item)} has no price."
        if (value := rules.facts(entry).value) is not None:
            worth = rules.value_text(value)
            why = f"{quoted(entry.item)} is worth {worth}, but this game has no rate for selling it."
        return _price_asked(entry.item, why, self.answers, draft)


class Exchange(Edit, frozen=True):
    """At the money-changer: the same worth in the fewest coins. With no name, for everyone and the party.

    Coins stay with whoever carries them, and in any bag that lightens them.
    """

    takes_what_it_finds: ClassVar[bool] = True
    who: str | None = None

    def make(self, draft: Draft) -> None:
        rules, told = draft.rules, len(draft.said)
        for owner in [_owner(draft, self.who)] if self.who else [*draft.people_here, PARTY]:
            given, got = Counter[str](), Counter[str]()
            for stacks in _purses(draft, owner):
                purse = purses.counts_of(stacks)
                fewest = rules.coinage.fewest(worth := rules.coinage.worth(purse))
                if rules.coinage.worth(fewest) == worth and sum(fewest.values()) < purse.total():
                    _swap(draft, stacks, fewest)
                    given, got = given + purse, got + Counter(fewest)
            if given:
                new = listed(
                    rules.label(name, got[name]) for name in sorted(got, key=lambda name: -rules.coins[name])
                )
                draft.said.append(f"{_called(owner, True)} changes {given.total():,} coins for {new}.")
        if len(draft.said) == told:
            draft.said.append("No coins can be changed for fewer.")


def _purses(draft: Draft, owner: str) -> list[list[Stack]]:
    """An owner's coins by who has them; those in a bag that lightens them are a purse of their own."""
    found: dict[Stack, list[Stack]] = defaultdict(list)
    for stack in purses.coins_of(draft, owner, purses.within_reach(draft, owner)):
        *bags, holder = stack.containers()
        found[next((each for each in bags if lightens(draft.rules.facts(each.entry))), holder)].append(stack)
    return list(found.values())


def _swap(draft: Draft, stacks: list[Stack], coins: dict[str, int]) -> None:
    """The new coins go where most of the old ones were. A pinned purse stays pinned."""
    spot = max(stacks, key=lambda each: each.qty).parent
    assert spot
    for stack in stacks:
        stack.take(stack.qty)
    purses.pay_in(draft, stacks[0].owner, coins, spot, any(stack.entry.pinned for stack in stacks))
