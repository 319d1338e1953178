"""What each line keeps beside its two states, so that the log need not read them to be searched."""

from collections import Counter
from collections.abc import Mapping
from typing import Any

from msgspec.structs import replace

from laden.engine.report import Report
from laden.engine.wealth import wealth
from laden.model.party import Party
from laden.rules.owners import entries_of
from laden.store.history import Summary


def summary(before: Report | None, after: Report, renamed: Mapping[str, str]) -> Summary:
    """Of a line that leads from one party to another. The first leads from nothing."""
    old = before.party.renamed(renamed) if before else Party(after.party.rules)
    gone, come = _apart_from(old, after.party), _apart_from(after.party, old)
    money = {each.owner: each.coins for each in wealth(after.rules, come)}
    for each in wealth((before or after).rules, gone):
        money[each.owner] = money.get(each.owner, 0) - each.coins
    things = {entry.item for entry in entries_of((*gone.holders, *come.holders))}
    return Summary(tuple(sorted(things)), {owner: str(gain) for owner, gain in money.items() if gain})


def _apart_from(party: Party, other: Party) -> Party:
    """A party without the gear that the other has in the same place."""
    theirs = {each.name: each for each in other.members}

    def rest(holder: Any) -> Any:
        twin = theirs.get(holder.name)
        same = twin.gear if twin and getattr(twin, "kind", 0) == getattr(holder, "kind", 0) else ()
        return replace(
            holder,
            gear=() if same == holder.gear else tuple((Counter(holder.gear) - Counter(same)).elements()),
        )

    shared = tuple(each for each in party.shared if each not in other.shared)
    return replace(
        party, carriers=tuple(map(rest, party.carriers)), places=tuple(map(rest, party.places)), shared=shared
    )
