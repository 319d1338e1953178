"""Dividing the party's coins: who has a share, and what each is told."""

from collections import Counter

from laden.edits import purses
from laden.edits.deal import Deal, Sharer
from laden.edits.draft import Draft
from laden.edits.edit import Edit
from laden.edits.stacks import Stack
from laden.engine import allowances
from laden.model.amounts import Amount, ratio, total
from laden.model.errors import BadInput, Refused, listed
from laden.model.party import PARTY, Carrier, Holder, Place
from laden.rules import owners
from laden.rules.schema import MAGIC, PACK


class Divide(Edit, frozen=True):
    """The party's coins become their sharers' own: those on the ground or carried, or only those at `source`.

    With no `shares`, each person who is here has their usual one; so does one whose share is None. A place's
    share stays the party's. Everyone carries theirs as far as it puts nobody in a worse tier, or past
    `up_to`; pack animals take what they can of the rest.
    """

    shares: dict[str, Amount | None] = {}
    source: str | None = None
    up_to: str | int | None = None

    def make(self, draft: Draft) -> None:
        rules, shares = draft.rules, self._shares(draft)
        place = allowances.place(draft.party, self.source) if self.source else draft.party.ground
        sources = (place,) if self.source else draft.party.present
        coins = [each for each in purses.coins_of(draft, PARTY, sources) if not each.is_pinned]
        if not (whole := rules.coinage.worth(purses.counts_of(coins))):
            where = f" at {place.name}" if self.source else ""
            why = purses.lifted_hint(draft) or " What someone took is their own."
            raise Refused(f"The party has no unpinned coins to split{where}.{why}")
        smallest, parts = rules.coinage.smallest, total(shares.values())
        sharers = [
            Sharer(draft.party.holder(name), ratio(whole * part, parts) // smallest * smallest)
            for name, part in shares.items()
        ]
        if not any(each.due for each in sharers):
            raise Refused(f"The party has only {rules.value_text(whole)}, which does not divide.")

        before, count = _whereabouts(draft), sum(each.qty for each in coins)
        Deal(draft, sharers, place, self._caps(draft)).make(coins)
        gains = _whereabouts(draft) - before

        draft.said += [_told(draft, sharer, gains) for sharer in sharers]
        if gains and 2 * sum(rules.coinage.fewest(whole).values()) < count:
            draft.said.append(
                "In town, changing the party's coins for fewer first would make shares lighter."
            )
        if passed_over := [name for name in draft.people_here if name not in shares]:
            draft.said.append(f"No share for {listed(passed_over, 'or', most=8)}.")
        if rest := whole - total(each.due for each in sharers):
            draft.said.append(f"{rules.value_text(rest)} does not divide, and is still the party's.")
        held = (stack for each in sources for stack in draft.open(each).within() if stack.owner == PARTY)
        if things := [each for each in held if _is_worth_selling(draft, each)]:
            draft.said.append(f"Left to sell or hand out: {draft.labels(things, with_contents=False)}.")

    def _shares(self, draft: Draft) -> dict[str, Amount]:
        """By the holder's name, in the party's order. None of them is 0."""
        rules, party = draft.rules, draft.party
        if not rules.coins:
            raise BadInput(f"{rules.file.name} has no coins to split.")
        named = {party.holder(name).name: part for name, part in self.shares.items()}
        others = [name for name in draft.people_here if name not in named]
        if others and _are_exceptions(named, others):
            named = dict.fromkeys(draft.people_here) | named
        if not named:
            raise BadInput("There is nobody to split among.")
        shares = {name: _share(draft, party.holder(name), part) for name, part in named.items()}
        if not any(shares.values()) or min(shares.values()) < 0:
            raise BadInput("A share is 0 or more, and someone must have one.")
        return {each.name: shares[each.name] for each in party.holders if shares.get(each.name)}

    def _caps(self, draft: Draft) -> dict[str, int]:
        report = draft.report()
        tops = {} if self.up_to is None else allowances.tops(report, self.up_to)
        return {each.name: max(each.rank, tops.get(each.name, 0)) for each in report.carriers}


def _are_exceptions(named: dict[str, Amount | None], others: list[str]) -> bool:
    """Whether the others have their usual shares too: if none is named, or only the likes of retainers."""
    parts = [1 if part is None else part for part in named.values()]
    if len(parts) <= 1:  # one name alone would get all, whatever its figure
        return parts != [1]
    if max(parts) >= 1:
        return False
    if total(parts) == 1:
        raise BadInput(
            f"Is that all of it for {listed(named)}, or a share for {listed(others, most=8)} too? "
            "Name everyone, with 0 for no share."
        )
    return True


def _share(draft: Draft, holder: Holder, given: Amount | None) -> Amount:
    if not (isinstance(holder, Place) or owners.is_person(draft.rules, holder)):
        raise BadInput(
            f"{holder.name} can own nothing. A share is for a person, or a place as the party's fund."
        )
    usual = holder.share if isinstance(holder, Carrier) else 1
    return usual if given is None else given


def _is_worth_selling(draft: Draft, stack: Stack) -> bool:
    item = draft.rules.facts(stack.entry)
    is_spare_arms = item.slot not in ("", PACK) and not stack.worn
    is_prize = owners.is_treasure(draft.rules, stack.entry) or MAGIC in item.tags or is_spare_arms
    return is_prize and not owners.is_money(draft.rules, stack.entry)


def _whereabouts(draft: Draft) -> Counter[tuple[str, str, str]]:
    """People's coins that are not on them, by owner, holder and kind."""
    counts = Counter[tuple[str, str, str]]()
    for holder in draft.party.holders:
        for stack in draft.open(holder).within():
            if stack.owner not in (PARTY, holder.name) and owners.is_money(draft.rules, stack.entry):
                counts[stack.owner, holder.name, stack.entry.item] += stack.qty
    return counts


def _told(draft: Draft, sharer: Sharer, gains: Counter[tuple[str, str, str]]) -> str:
    rules, name = draft.rules, sharer.holder.name
    if isinstance(sharer.holder, Place):
        return f"The party's fund at {name} gets {rules.value_text(sharer.due)}."
    elsewhere = []
    for holder in map(draft.party.holder, {holder: None for owner, holder, _ in gains if owner == name}):
        worth = rules.coinage.worth({coin: gains[name, holder.name, coin] for coin in rules.coins})
        where = f"at {holder.name}" if isinstance(holder, Place) else f"with {holder.name}"
        where = "on the ground" if holder is draft.party.ground else where
        elsewhere.append(f"{rules.value_text(worth)} is {where}")
    of_which = f", of which {listed(elsewhere)}" if elsewhere else ""
    return f"{name} gets {rules.value_text(sharer.due)}{of_which}."
