"""Edits that pay and change coins. Each is exact, and none changes what coins are worth."""

from collections import Counter, defaultdict
from typing import ClassVar

from laden.edits import purses
from laden.edits.draft import Draft
from laden.edits.edit import Edit
from laden.edits.picks import destination
from laden.edits.stacks import Stack
from laden.engine.bins import lightens
from laden.model.amounts import Amount
from laden.model.errors import BadInput, listed
from laden.model.party import PARTY, Holder
from laden.rules import owners

Sum = str | int | float
"""A number of the standard coin, or text such as `2.5 gp` or `3 gp 4 sp`."""


def typed_sum(draft: Draft, typed: Sum) -> Amount:
    """In the standard coin. Raises BadInput if it is no sum of this game's money."""
    if not draft.rules.coins:
        raise BadInput(f"{draft.rules.file.name} has no coins.")
    try:
        return draft.rules.value(typed)
    except BadInput:
        from laden.reader.references import sum_of

        return sum_of(str(typed), draft.names)


def owner_meant(draft: Draft, name: str) -> str:
    """What is an animal's or a place's is the party's."""
    return PARTY if is_party(name) else owners.usual_owner(draft.rules, draft.party.holder(name))


def is_party(name: str) -> bool:
    return name.casefold().removeprefix("the ") == PARTY


def each_of(draft: Draft, who: str) -> list[str]:
    """`everyone` is each person who is here, unless it is someone's name."""
    is_a_name = any(each.name.casefold() == who.casefold() for each in draft.party.holders)
    return (draft.people_here if who.casefold() == "everyone" and not is_a_name else []) or [who]


class Pay(Edit, frozen=True):
    """From someone's own coins, wherever in the party they are carried. `who` and `to` may be `party`.

    If `who` is `everyone`, each person who is here pays that much.
    """

    who: str
    amount: Sum
    to: str | None = None

    def make(self, draft: Draft) -> None:
        if not (price := typed_sum(draft, self.amount)):
            raise BadInput("Say how much, as in 5 gp.")
        for who in each_of(draft, self.who):
            self._pay(draft, owner_meant(draft, who), price)

    def _pay(self, draft: Draft, payer: str, price: Amount) -> None:
        coins, to = purses.pay_out(draft, payer, price), ""
        if self.to is not None:
            payee, holder = owner_meant(draft, self.to), self._holder(draft, self.to, payer)
            destination(draft, holder, None)  # not every shared load can hold things
            purses.pay_in(draft, payee, coins, purses.purse_of(draft, payee, holder))
            to = f" to {owners.called(payee) if is_party(self.to) else holder.name}"
        draft.said.append(f"{owners.called(payer, True)} pays {draft.rules.value_text(price)}{to}.")

    def _holder(self, draft: Draft, to: str, payer: str) -> Holder:
        """What is paid to the party joins its coins; if it has none, the payer carries it."""
        if not is_party(to):
            return draft.party.holder(to)
        keepers = (each for each in draft.party.present if purses.coins_of(draft, PARTY, [each]))
        return next(keepers, draft.party.ground if payer == PARTY else draft.party.holder(payer))


class Exchange(Edit, frozen=True):
    """At the money-changer: the same worth in the fewest coins. With no name, for everyone and the party.

    Coins stay with whoever carries them, and in any bag that lightens them.
    """

    takes_what_it_finds: ClassVar[bool] = True
    who: str | None = None

    def make(self, draft: Draft) -> None:
        rules, told = draft.rules, len(draft.said)
        for owner in (
            [owner_meant(draft, who) for who in each_of(draft, self.who)]
            if self.who
            else [*draft.people_here, PARTY]
        ):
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
                draft.said.append(f"{owners.called(owner, True)} changes {given.total():,} coins for {new}.")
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
