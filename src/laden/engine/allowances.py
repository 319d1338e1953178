"""Who may take things on, and how laden a plan or a split may leave them."""

from laden.engine.report import Report, Standing
from laden.model.errors import BadInput
from laden.model.party import Party, Place, named


def receivers(report: Report) -> frozenset[str]:
    able = (
        each.name for each in report.carriers if not (each.carrier.down or each.carried_by or each.parked)
    )
    return frozenset(able) - report.party.absent


def place(party: Party, name: str) -> Place:
    places = {each.name: each for each in party.places}
    if name.casefold() in (each.name.casefold() for each in party.holders if not isinstance(each, Place)):
        raise BadInput(f"{name} is not a place. Drop the things on the ground first, and plan from there.")
    return places[named(name, places, "place")]


def rank(report: Report, tier: str | int, kinds: list[str]) -> int:
    """A tier's rank, by the first of these kinds of carrier that has a tier of that name."""
    rules = report.rules
    for kind in kinds:
        try:
            found = rules.rank(tier, kind)
        except BadInput:
            continue
        if found == len(rules.kinds[kind].tiers) - 1:
            raise BadInput(f"Nobody can move when {list(rules.kinds[kind].tiers)[-1]}; name a lighter tier.")
        return found
    return rules.rank(tier, kinds[0])


def top(standing: Standing, asked: int | None = None) -> int:
    """The highest rank for one carrier. A last resort is allowed only if it is the very rank asked for."""
    tiers = list(standing.rules.kinds[standing.carrier.kind].tiers.values())[:-1]
    allowed = [
        rank
        for rank, tier in enumerate(tiers)
        if rank == asked or not (tier.last_resort or (asked is not None and rank > asked))
    ]
    return max(allowed, default=0)


def tops(report: Report, up_to: str | int | None) -> dict[str, int]:
    kinds = ["", *(each.carrier.kind for each in report.carriers)]
    asked = None if up_to is None else rank(report, up_to, kinds)
    return {each.name: top(each, asked) for each in report.carriers}
