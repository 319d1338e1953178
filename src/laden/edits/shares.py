"""Dividing the party's coins."""

from collections import Counter

from laden.edits import purses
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

    With no `shares`, each person who is here has one. A place's share stays the party's. Everyone carries
    theirs as far as it puts nobody in a worse tier, or past `up_to`; pack animals take what they
    can of the rest.
    """

    shares: dict[str, Amount] = {}
    source: str | None = None
    up_to: str | int | None = None

    def make(self, draft: Draft) -> None:
        rules, sharers, caps = draft.rules, self._sharers(draft), self._caps(draft)
        place = allowances.place(draft.party, self.source) if self.source else draft.party.ground
        sources = (place,) if self.source else draft.party.present
        coins = [each for each in purses.coins_of(draft, PARTY, sources) if not each.is_pinned]
        if not (whole := rules.coinage.worth(purses.counts_of(coins))):
            raise Refused(
                f"The party has no unpinned coins to split{f' at {place.name}' * bool(self.source)}."
            )
        smallest, parts = rules.coinage.smallest, total(part for _, part in sharers)
        dues = [ratio(whole * part, parts) // smallest * smallest for _, part in sharers]
        if not any(dues):
            raise Refused(f"The party has only {rules.value_text(whole)}, which does not divide.")
        _deal(draft, coins, sharers, dues, place)
        _carry(draft, [holder for holder, _ in sharers], (*draft.party.present, place), place, caps)
        draft.said += [_told(draft, holder, due) for (holder, _), due in zip(sharers, dues, strict=True)]
        if rest := whole - total(dues):
            draft.said.append(f"{rules.value_text(rest)} does not divide, and is still the party's.")
        held = (stack for each in sources for stack in draft.open(each).within() if stack.owner == PARTY)
        if things := [each for each in held if _is_worth_selling(draft, each)]:
            draft.said.append(f"Left to sell or hand out: {draft.labels(things, with_contents=False)}.")

    def _sharers(self, draft: Draft) -> list[tuple[Holder, Amount]]:
        rules, party = draft.rules, draft.party
        if not rules.coins:
            raise BadInput(f"{rules.file.name} has no coins to split.")
        here: dict[str, Amount] = {each.name: 1 for each in party.present if owners.is_person(rules, each)}
        shares = {party.holder(name).name: part for name, part in self.shares.items()} or here
        if not any(shares.values()) or min(shares.values()) < 0:
            raise BadInput(
                "A share is 0 or more, and someone must have one."
                if shares
                else "There is nobody to split among."
            )
        for holder in map(party.holder, shares):
            if not (isinstance(holder, Place) or owners.is_person(rules, holder)):
                raise BadInput(
                    f"{holder.name} can own nothing. A share is for a person, or a place as the party's fund."
                )
        return [(party.holder(name), part) for name, part in shares.items() if part]

    def _caps(self, draft: Draft) -> dict[str, int]:
        report = draft.report()
        tops = {} if self.up_to is None else allowances.tops(report, self.up_to)
        return {each.name: max(each.rank, tops.get(each.name, 0)) for each in report.carriers}


def _is_worth_selling(draft: Draft, stack: Stack) -> bool:
    item = draft.rules.facts(stack.entry)
    is_spare_arms = item.slot not in ("", PACK) and not stack.worn
    is_prize = owners.is_treasure(draft.rules, stack.entry) or MAGIC in item.tags or is_spare_arms
    return is_prize and not owners.is_money(draft.rules, stack.entry)


def _deal(
    draft: Draft, coins: list[Stack], sharers: list[tuple[Holder, Amount]], dues: list[Amount], place: Place
) -> None:
    """Each kind of coin goes round, so that the weight is fair too. What is left over is changed."""
    coinage, stock = draft.rules.coinage, purses.counts_of(coins)
    parts, left = total(part for _, part in sharers), coinage.worth(stock) - total(dues)
    spot = draft.open(place)
    for (holder, part), due in zip(sharers, dues, strict=True):
        owner, root = owners.usual_owner(draft.rules, holder), draft.open(holder)
        wanted = Counter({name: int(count * part // parts) for name, count in stock.items()})
        wanted = wanted if coinage.worth(wanted) <= due else Counter()
        change, _ = coinage.counted_out(due - coinage.worth(wanted))
        for stack in sorted(
            coins, key=lambda each: root not in each.containers()
        ):  # those that they carry first
            if qty := min(wanted[stack.entry.item], stack.qty):
                wanted[stack.entry.item] -= qty
                share = stack.apart(qty)
                coins = [each for each in coins if each is not share]
                share.pass_to(owner)
                if isinstance(holder, Place):
                    root.put(share.take(qty))
        purses.pay_in(draft, owner, change, root if isinstance(holder, Place) else spot)
    for stack in coins:
        stack.take(stack.qty)
    purses.pay_in(draft, PARTY, coinage.counted_out(left)[0], spot)


def _carry(
    draft: Draft, sharers: list[Holder], sources: tuple[Holder, ...], place: Place, caps: dict[str, int]
) -> None:
    sources = tuple({each.name: each for each in sources}.values())
    absent, able = draft.party.absent, allowances.receivers(draft.report())
    people = [each for each in sharers if isinstance(each, Carrier) and each.name not in absent]
    is_mixed = any(stack.owner != each.name for each in people for stack in draft.open(each).within())
    for carrier in people * (1 + is_mixed):  # those who carried others' shares have room once those are gone
        purses.fetch(draft, carrier, carrier.name, sources, caps)
    for carrier in draft.party.carriers:
        if carrier.name in able and not owners.is_person(draft.rules, carrier):
            rest = [stack for each in sharers for stack in purses.coins_of(draft, each.name, [place])]
            purses.load(draft, carrier, rest, caps)


def _told(draft: Draft, holder: Holder, due: Amount) -> str:
    text = draft.rules.value_text
    if isinstance(holder, Place):
        return f"The party's fund at {holder.name} gets {text(due)}."
    elsewhere = []
    for other in (each for each in draft.party.holders if each.name != holder.name):
        if coins := purses.coins_of(draft, holder.name, [other]):
            where = (
                "on the ground"
                if other is draft.party.ground
                else f"{'at' if isinstance(other, Place) else 'with'} {other.name}"
            )
            elsewhere.append(f"{text(draft.rules.coinage.worth(purses.counts_of(coins)))} {where}")
    return f"{holder.name} gets {text(due)}" + (f", and has {listed(elsewhere)}." if elsewhere else ".")
