"""Finding an owner's coins, paying from them, and carrying as many as fit."""

from collections import Counter
from collections.abc import Iterable, Mapping

from msgspec.structs import replace

from laden.edits.draft import Draft
from laden.edits.stacks import Stack
from laden.engine.bins import lightens
from laden.engine.lines import Line, all_gear
from laden.engine.report import Report
from laden.engine.scales import Scales
from laden.model.amounts import Amount, ratio, total
from laden.model.errors import BadInput, Refused, listed
from laden.model.party import PARTY, Carrier, Entry, Holder
from laden.rules import owners, packs
from laden.rules.schema import COINS

_MOST_BAGS = 1000


def coins_of(draft: Draft, owner: str, holders: Iterable[Holder]) -> list[Stack]:
    """A closed bag of their coins is opened, since its coins are wanted."""
    rules, found = draft.rules, []
    for root in map(draft.open, holders):
        for pack in [
            each for each in root.within() if each.owner == owner and packs.is_closed(rules, each.entry)
        ]:
            if all(thing.item in rules.coins for thing in packs.contents(rules, pack.entry)):
                for _ in range(min(pack.qty, _MOST_BAGS)):
                    draft.unpacked(pack.apart(1))
        found += [
            each for each in root.within() if each.owner == owner and owners.is_money(rules, each.entry)
        ]
    return found


def counts_of(stacks: Iterable[Stack]) -> Counter[str]:
    counts = Counter[str]()
    for stack in stacks:
        counts[stack.entry.item] += stack.qty
    return counts


def within_reach(draft: Draft, owner: str) -> list[Holder]:
    """Where someone's coins may be, the nearest first. The party's may be in a fund at any place."""
    party = draft.party
    themselves = [each for each in party.carriers if each.name == owner]
    holders = [*themselves, *party.present, *(party.places if owner == PARTY else ())]
    return list({each.name: each for each in holders}.values())


def pay_out(draft: Draft, owner: str, price: Amount) -> dict[str, int]:
    """Takes a sum from an owner's coins, giving them change. Returns coins that are worth that sum."""
    coinage, text = draft.rules.coinage, draft.rules.value_text
    stacks = coins_of(draft, owner, within_reach(draft, owner))
    purse = counts_of(stacks)
    if (has := coinage.worth(purse)) < price:
        raise Refused(_too_little(draft, owner, has, price))
    paid, over = coinage.paying(purse, price)
    change, rest = coinage.counted_out(over)
    if rest:
        raise BadInput(f"No coins make {text(price)} exactly.")
    due, spot, pinned = dict(paid), None, False
    for stack in sorted(stacks, key=lambda each: coinage.values[each.entry.item]):
        if qty := min(stack.qty, due[stack.entry.item]):
            due[stack.entry.item], spot = due[stack.entry.item] - qty, stack.parent
            pinned = stack.take(qty).entry.pinned
    if spot:
        pay_in(draft, owner, change, spot, pinned)
    return coinage.counted_out(price)[0] if over else {name: count for name, count in paid.items() if count}


def _too_little(draft: Draft, owner: str, has: Amount, price: Amount) -> str:
    text, near = draft.rules.value_text, {each.name for each in within_reach(draft, owner)}
    short = f"{text(has)}, which is {text(price - has)} short of" if has else "no money towards"
    far = [
        each.name for each in draft.party.holders if each.name not in near and coins_of(draft, owner, [each])
    ]
    elsewhere = f" More is out of reach: {listed(far)}." if far else ""
    return f"{owners.called(owner, True)} has {short} {text(price)}.{elsewhere}{lifted_hint(draft)}"


def lifted_hint(draft: Draft) -> str:
    """The end of a message about missing money, if some is itself a shared load."""
    is_lifted = any(load.entry and owners.is_money(draft.rules, load.entry) for load in draft.party.shared)
    return " To use coins that are lifted together, put them down first." if is_lifted else ""


def pay_in(draft: Draft, owner: str, counts: Mapping[str, int], spot: Stack, pinned: bool = False) -> None:
    """New coins go into `spot`; or, if that would overfill it, into the nearest thing around it that fits."""
    stacks = [Stack(Entry(name, count, pinned=pinned), owner) for name, count in counts.items() if count]
    for target in (spot, *spot.containers()):
        for stack in stacks:
            draft.put(stack, target)
        if not any(is_overfull(draft, each) for each in (target, *target.containers())):
            return
        for stack in stacks:
            stack.take(stack.qty)


def is_overfull(draft: Draft, stack: Stack) -> bool:
    lines = Scales(draft.rules).weigh([stack.frozen(stack.owner)]) if stack.parent else []
    return any(getattr(line, "excess", "") for line in lines)


def purse_of(draft: Draft, owner: str, holder: Holder) -> Stack:
    """Where on this holder an owner keeps most of their money."""
    stacks = [
        each
        for each in draft.open(holder).within()
        if each.owner == owner and owners.is_money(draft.rules, each.entry)
    ]
    most = max(stacks, key=lambda each: each.qty * draft.rules.coins[each.entry.item], default=None)
    return (most and most.parent) or draft.open(holder)


# Carrying


def fetch(draft: Draft, carrier: Carrier, sources: Iterable[Holder], caps: Mapping[str, int]) -> list[Stack]:
    """Moves a carrier's own coins to them, the dearest first, while nobody passes their cap of rank."""
    others = (each for each in sources if each.name != carrier.name)
    coins = [each for each in coins_of(draft, carrier.name, others) if not each.is_pinned]
    return load(draft, carrier, coins, caps)


def load(draft: Draft, carrier: Carrier, coins: list[Stack], caps: Mapping[str, int]) -> list[Stack]:
    """The same, for any coins. They go into bags that lighten them, and then loose."""
    rules, root, taken = draft.rules, draft.open(carrier), list[Stack]()
    waiting = sorted(coins, key=lambda each: rules.coins[each.entry.item])
    for spot in (*_bags(draft, carrier), purse_of(draft, carrier.name, carrier), root) if waiting else ():
        space = _room(draft, carrier, spot, sum(stack.qty for stack in waiting), caps) if waiting else 0
        while space:
            part = waiting[-1].take(min(space, waiting[-1].qty))
            if part is waiting[-1]:
                waiting.pop()
            space -= part.qty
            part.entry = part.entry.at_home()
            draft.put(part, spot)
            taken.append(part)
    return taken


def room(draft: Draft, carrier: Carrier, most: int, caps: Mapping[str, int]) -> int:
    """About how many more coins a carrier can `load`, of at `most` so many."""
    spots = (*_bags(draft, carrier), draft.open(carrier))
    return min(most, sum(_room(draft, carrier, spot, most, caps) for spot in spots))


def _bags(draft: Draft, carrier: Carrier) -> list[Stack]:
    return [
        each
        for each in draft.open(carrier).inside
        if each.qty == 1 and lightens(draft.rules.facts(each.entry))
    ]


def _room(draft: Draft, carrier: Carrier, spot: Stack, most: int, caps: Mapping[str, int]) -> int:
    """How many coins fit there. It is found by trying, starting from a guess."""
    before = draft.report()
    spot.put(trial := Stack(Entry(draft.rules.coin), PARTY))

    def fits(count: int) -> bool:
        trial.qty = count
        return _is_no_worse(before, draft.report(), caps)

    guess = _guess(before, carrier, spot, caps)
    tries, low, high = [most, guess, guess + 1], 0, most + 1
    while high - low > 1:
        count = tries.pop(0) if tries else (low + high) // 2
        if low < count < high:
            low, high = (count, high) if fits(count) else (low, count)
    trial.take(trial.qty)
    return low


def _guess(report: Report, carrier: Carrier, spot: Stack, caps: Mapping[str, int]) -> int:
    rules, standing, lot = report.rules, report[carrier.name], report.rules.file.lots.get(COINS)
    limit = standing.bounds[min(caps[carrier.name], len(standing.bounds) - 1)]
    room = limit.most(rules.file.load.grain) - standing.load
    if spot.parent and (capacity := rules.facts(spot.entry).capacity) is not None:
        space = capacity - Scales(rules).weigh([replace(spot.frozen(""), holds=spot.gear()[:-1])])[0].amount
        room = min(room, space + rules.facts(spot.entry).weight)
    return int(ratio(room * lot.size, lot.weight)) if lot and lot.weight else 0


def _is_no_worse(before: Report, after: Report, caps: Mapping[str, int]) -> bool:
    for was, now in zip(before.carriers, after.carriers, strict=True):
        if now is was:
            continue
        is_too_heavy = (
            now.load > was.load and (now.overloaded or now.rank > caps[now.name]) and not now.parked
        )
        if is_too_heavy or _overfilled(now.weighed) > _overfilled(was.weighed):
            return False
    return True


def _overfilled(line: Line) -> Amount:
    return total(each.fill for each in all_gear(line) if each.excess)
