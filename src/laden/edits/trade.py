"""Edits that buy and sell. Each is exact, and asks for a price that it does not know."""

import re
from contextlib import suppress
from itertools import count
from typing import Any

from msgspec.structs import replace

from laden.edits import purses
from laden.edits.draft import Draft
from laden.edits.edit import Edit, Which
from laden.edits.gear import Add, bring, inside
from laden.edits.lookup import TREASURE_WORDS, Lookup, Missing, Picked
from laden.edits.members import Join
from laden.edits.money import Sum, each_of, is_party, owner_meant, typed_sum
from laden.edits.picks import pick
from laden.edits.stacks import Stack
from laden.engine import allowances
from laden.engine.report import Report
from laden.model.amounts import Amount, divided_up, ratio, total
from laden.model.errors import BadInput, Query, Unclear, quoted
from laden.model.party import PARTY, Carrier, Entry, Holder, Place, Thing
from laden.rules import owners, packs
from laden.rules.entries import as_thing
from laden.rules.names import is_plural
from laden.rules.ruleset import Rules


class Buy(Edit, frozen=True):
    """At the catalogue's prices, or at a `price` for them all. The rest is as for `Add`.

    If `who` is `everyone`, each person who is here buys the same. An animal or a vehicle joins the party.
    """

    who: str
    things: tuple[str | Thing, ...]
    price: Sum | None = None
    payer: str | None = None
    into: Which | None = None
    answers: dict[str, str] = {}
    facts: dict[str, Any] = {}

    def make(self, draft: Draft) -> None:
        for who in each_of(draft, self.who):
            self._buy(draft, who)

    def _buy(self, draft: Draft, who: str) -> None:
        is_for_party = is_party(who)
        holder = draft.party.ground if is_for_party else draft.party.holder(who)
        buyer = owners.usual_owner(draft.rules, holder)
        payer = owner_meant(draft, self.payer) if self.payer else buyer
        kinds, rest = _carriers_among(draft.rules, self.things)
        if self.price is not None and kinds and len(kinds) + len(rest) > 1:
            raise BadInput(f"With a price, buy the {kinds[0]} by itself.")
        for kind in kinds:
            self._buy_carrier(draft, kind, payer)
        if kinds and not rest:
            return
        target, things = Add(holder.name, rest, self.into, self.answers, self.facts).read(draft, holder)
        if any(thing.item in draft.rules.coins for thing in things):
            raise BadInput("Coins are not bought. To change them for others, exchange them.")
        if self.price is None:
            listed_price = total(_settled([each for thing in things for each in self._prices(draft, thing)]))
            price = divided_up(listed_price, draft.rules.coinage.smallest) * draft.rules.coinage.smallest
        else:
            price = typed_sum(draft, self.price)
            if len(things) == 1 and draft.rules.facts(things[0]).value is None:
                things = (replace(things[0], value=ratio(price, things[0].qty or 1)),)
        purses.pay_out(draft, payer, price)
        stacks = bring(draft, holder, target, things)
        for stack in stacks if buyer == PARTY and not is_for_party else ():
            stack.pass_to(stack.entry.owner or payer)
        bought = f"{draft.labels(stacks, with_contents=False)} for {draft.rules.value_text(price)}"
        whom = "" if payer == holder.name or is_for_party else f", for {holder.name}"
        draft.said.append(f"{owners.called(payer, True)} buys {bought}{whom}{inside(target)}.")

    def _buy_carrier(self, draft: Draft, kind: str, payer: str) -> None:
        price = draft.rules.kinds[kind].value if self.price is None else typed_sum(draft, self.price)
        if price is None:
            (price,) = _settled(
                [(_price_asked(kind, f"{quoted(kind)} has no price.", self.answers, draft), 1)]
            )
        purses.pay_out(draft, payer, price)
        draft.said.append(f"{owners.called(payer, True)} buys {kind} for {draft.rules.value_text(price)}.")
        taken = {each.name.casefold() for each in draft.party.holders}
        names = (kind.capitalize() + (f" {number}" if number > 1 else "") for number in count(1))
        Join(next(name for name in names if name.casefold() not in taken), kind=kind).make(draft)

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


def _carriers_among(
    rules: Rules, things: tuple[str | Thing, ...]
) -> tuple[list[str], tuple[str | Thing, ...]]:
    """The kinds of animal or vehicle that a shopping list names one of, and the rest of the list."""

    def kind(name: str) -> str:
        name = re.sub(r"^(an?|1) ", "", name.strip())
        found = "" if rules.find(name) or is_plural(name) else rules.find_kind(name) or ""
        return "" if rules.kinds[found].role == "person" else found

    kinds, rest = list[str](), list[str | Thing]()
    for thing in things:
        parts = re.split(r", | and ", thing) if isinstance(thing, str) else []
        if found := list(filter(None, map(kind, parts))):
            kinds += found
            rest += filter(None, [", ".join(part for part in parts if not kind(part))])
        else:
            rest.append(thing)
    return kinds, tuple(rest)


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
            draft.said.append(f"{owners.called(owner, True)} sells {draft.labels(theirs)} for {paid}.")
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
            return dict.fromkeys(takings, typed_sum(draft, self.price))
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
        owner = owner_meant(draft, self.who)
        if is_party(self.who):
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


def _receive(draft: Draft, owner: str, coins: dict[str, int], seller: Holder, before: Report) -> Amount:
    """Pays for a sale, and returns the sum that found no room.

    The party's coins slow nobody. A person takes their own up to a last resort, and animals take the rest.
    """
    party, caps = draft.party, {each.name: each.rank for each in before.carriers}
    receivers, people = allowances.receivers(before), set(draft.people_here)
    able = [each for each in party.carriers if each.name in receivers]
    if owner in people or (owner == seller.name and isinstance(seller, Carrier)):
        caps[owner] = max(caps[owner], allowances.top(before[owner]))
        takers = [party.carrier(owner), *(each for each in able if each.name not in people)]
    elif isinstance(seller, Place):
        purses.pay_in(draft, owner, coins, purses.purse_of(draft, owner, seller))
        return 0
    else:
        takers = sorted(able, key=lambda each: (caps[each.name], each.name != seller.name))
    ground, stacks = draft.open(party.ground), [Stack(Entry(*each), owner) for each in coins.items()]
    for stack in stacks:
        ground.put(stack)
    for carrier in takers:
        purses.load(draft, carrier, [each for each in stacks if each.parent is ground], caps)
    return draft.rules.coinage.worth(purses.counts_of(each for each in stacks if each.parent is ground))


def _price_asked(name: str, why: str, answers: dict[str, str], draft: Draft) -> Amount | Query:
    key = f"price.{name}"
    given = next((answer for each, answer in answers.items() if each.casefold() == key.casefold()), "")
    return typed_sum(draft, given) if given else Query(key, "price", name, f"{why} What is the price of one?")


def _settled(prices: list[tuple[Amount | Query, int]]) -> list[Amount]:
    if queries := [price for price, _ in prices if isinstance(price, Query)]:
        raise Unclear.of(list(dict.fromkeys(queries)), None)
    return [price * qty for price, qty in prices if not isinstance(price, Query)]
