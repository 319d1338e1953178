"""Dividing the party's coins: who has a share, and what each is told."""

from laden.edits import here, purses
from laden.edits.deal import collect, deal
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
    """The party's coins become their sharers' own: those that are here, or those at `source`.

    With no `shares`, each person who is here has their usual one; so does one whose share is None. A place's
    share stays the party's. Each takes theirs as far as it slows nobody further, or takes nobody past
    `up_to`, and the rest stays where it lay.
    """

    shares: dict[str, Amount | None] = {}
    source: str | None = None
    up_to: str | int | None = None

    def make(self, draft: Draft) -> None:
        rules, shares = draft.rules, self._shares(draft)
        sources, smallest = here.reach(draft, PARTY, self.source), rules.coinage.smallest
        coins = [each for each in purses.coins_of(draft, PARTY, sources) if not each.is_pinned]
        if not (whole := purses.worth_of(draft, coins)):
            again = here.command(
                "split", *(name if n is None else f"{name}={n}" for name, n in self.shares.items())
            )
            raise purses.too_little(draft, PARTY, sources, "no unpinned coins to split", smallest, again)
        parts = total(shares.values())
        dues = {name: ratio(whole * part, parts) // smallest * smallest for name, part in shares.items()}
        if not any(dues.values()):
            raise Refused(f"The party has only {rules.value_text(whole)}, which does not divide.")

        count, caps = sum(each.qty for each in coins), self._caps(draft)
        floor = draft.open(sources[0] if isinstance(sources[0], Place) else draft.party.ground)
        dealt = deal(draft, coins, {name: due for name, due in dues.items() if due}, floor, caps)
        left = collect(draft, dealt, caps)
        draft.said += [_told(draft, name, due, left.get(name, [])) for name, due in dues.items()]
        if any(left.values()) and 2 * sum(rules.coinage.fewest(whole).values()) < count:
            draft.said.append(
                "In town, changing the party's coins for fewer first would make shares lighter."
            )
        if passed_over := [name for name in draft.people_here if name not in shares]:
            draft.said.append(f"No share for {listed(passed_over, 'or', most=8)}.")
        if rest := whole - total(dues.values()):
            odd = (each for each in purses.coins_of(draft, PARTY, sources) if not each.is_pinned)
            where = listed(here.by_place(draft, odd))
            draft.said.append(f"{rules.value_text(rest)} does not divide, and is still the party's, {where}.")
        held = (stack for each in sources for stack in draft.open(each).within() if stack.owner == PARTY)
        if things := [each for each in held if _is_worth_selling(draft, each)]:
            draft.said.append(f"Left to sell or hand out: {draft.labels(things, with_contents=False)}.")

    def _shares(self, draft: Draft) -> dict[str, Amount]:
        """By the holder's name, in the party's order. None of them is 0."""
        rules, party = draft.rules, draft.party
        rules.need_coins()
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
    """Whether those who are not named have their usual shares too.

    They do if nobody is named, if one is named with a share other than 1, or if every named share is below 1.
    """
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
    if isinstance(holder, Carrier) and holder.dead and given != 0:
        raise Refused(f"{holder.name} is dead, and takes no share.")
    usual = holder.share if isinstance(holder, Carrier) else 1
    return usual if given is None else given


def _is_worth_selling(draft: Draft, stack: Stack) -> bool:
    item = draft.rules.facts(stack.entry)
    is_spare_arms = item.slot not in ("", PACK) and not stack.worn
    is_prize = owners.is_treasure(draft.rules, stack.entry) or MAGIC in item.tags or is_spare_arms
    return is_prize and not owners.is_money(draft.rules, stack.entry)


def _told(draft: Draft, name: str, due: Amount, left: list[Stack]) -> str:
    text = draft.rules.value_text
    if isinstance(draft.party.holder(name), Place):
        return f"The party's fund at {name} gets {text(due)}."
    worths = {where: purses.worth_of(draft, each) for where, each in here.by_place(draft, left).items()}
    sums = listed(f"{'all' if worth == due else text(worth)} is {where}" for where, worth in worths.items())
    return f"{name} gets {text(due)}{f', of which {sums}' if left else ''}."
