"""How two parties differ, in words."""

from collections.abc import Iterator
from itertools import islice

from msgspec.structs import replace

from laden.model.amounts import shown
from laden.model.errors import listed
from laden.model.party import Carrier, Holder, Party, counts, walk
from laden.rules.ruleset import Rules
from laden.views.wording import trait_text

_MOST_SENTENCES = 12


def differences(before: Party, after: Party, rules: Rules) -> str:
    """A sentence for each of the first few holders that are new, gone or changed. It may be empty."""
    return " ".join(islice(_sentences(before, after, rules), _MOST_SENTENCES))


def _sentences(before: Party, after: Party, rules: Rules) -> Iterator[str]:
    if (before.rules, before.unit) != (after.rules, after.unit):
        yield f"The game is now {rules.file.name}, in {rules.file.load.unit or 'its own units'}."
    was, now = ({each.name: each for each in party.holders} for party in (before, after))
    for name in was | now:
        if name not in now:
            yield f"{name} is gone."
        elif name not in was:
            yield f"{name} is new."
        elif was[name] != now[name]:
            yield f"{name}: {'; '.join(holder_changes(was[name], now[name], rules)) or 'changed'}."


def holder_changes(was: Holder, now: Holder, rules: Rules, most: int = 8) -> Iterator[str]:
    """`strength 10 → 12`, `gains 2 torches`, and so on. A list names `most` things, and counts the rest."""
    if isinstance(was, Carrier) and isinstance(now, Carrier):
        yield from trait_changes(was, now)
        for key in ("down", "dead", "away", "carries", "pulled_by", "modifiers", "spent"):
            if (value := getattr(now, key)) != getattr(was, key):
                yield {True: key, False: f"not {key}"}.get(value, f"new {key.replace('_', ' ')}")
    old, new = counts(was.gear), counts(now.gear)
    for verb, things in (("gains", new - old), ("loses", old - new)):
        if things:
            yield f"{verb} {listed((rules.label(*each) for each in things.items()), most=most)}"
    kept = {replace(entry, holds=()) for _, entry in walk(was.gear)}
    altered = {
        entry.item: None
        for _, entry in walk(now.gear)
        if old[entry.item] == new[entry.item] and replace(entry, holds=()) not in kept
    }
    if altered:
        yield f"changes to {listed(altered, most=most)}"


def trait_changes(before: Carrier, after: Carrier) -> list[str]:
    """`strength 10 → 12`, for each trait that differs, and for the kind."""
    was, now = (
        {"kind": each.kind or "person", "share": shown(each.share)}
        | {name: trait_text(value) for name, value in each.traits.items()}
        for each in (before, after)
    )
    return [
        f"{name} {f'{was[name]} → ' if name in was else ''}{now.get(name, 'as usual')}"
        for name in was | now
        if was.get(name) != now.get(name)
    ]
