"""What moves in a plan, and how each player is told their part."""

from collections import Counter, defaultdict
from collections.abc import Iterable

from msgspec import Struct, field

from laden.engine.report import Report
from laden.model.errors import listed
from laden.rules.ruleset import Rules

_Things = Counter[tuple[str, str]]
"""How many of each thing, with what goes along inside it."""


class Move(Struct, frozen=True):
    """So many of a thing going from one holder to another; `into` names a container that lightens them."""

    item: str
    qty: int
    source: str = field(name="from")
    target: str = field(name="to")
    into: str | None = None


class Step(Move, frozen=True):
    """What a player does at once: a stack, part of one, or a container with its contents, to one receiver."""

    is_worn: bool = False
    contents: str = ""
    """What goes along inside it: `what is inside`, `the rest` or nothing."""


def told(report: Report, steps: Iterable[Step], lifts: dict[str, str]) -> dict[str, str]:
    """For each person with something to do: `take 400 sp; give harp to Chiron`."""
    party = report.party
    carriers, shared = [each.name for each in party.carriers], [each.name for each in party.shared]
    down = {each.name for each in party.carriers if each.is_down}
    phrases: dict[str, dict[tuple[str, str], _Things]] = defaultdict(lambda: defaultdict(Counter))
    # What comes out of a container does so before the container goes.
    for step in sorted(steps, key=lambda step: step.source != step.target or bool(step.into)):
        who = next((each for each in (step.source, step.target) if each in carriers), "Someone")
        phrases[who][_phrase(step, carriers, shared)][step.item, step.contents] += step.qty
    lines = {}
    for who in ("Someone", *carriers):
        words = [
            f"{verb} {_listed(report.rules, things)}{end}" for (verb, end), things in phrases[who].items()
        ]
        words += [lifts[who]] if who in lifts else []
        if words:
            lines[who] = ("have someone " if who in down else "") + "; ".join(words)
    return lines


def _listed(rules: Rules, things: _Things) -> str:
    return listed(
        rules.label(item, qty) + (f" with {contents}" if contents else "")
        for (item, contents), qty in things.items()
    )


def _phrase(step: Step, carriers: list[str], shared: list[str]) -> tuple[str, str]:
    """The words before and after the things."""
    bag = step.into or (step.target if step.target in shared and step.target not in carriers else "")
    off = "take off and " if step.is_worn else ""
    if step.source == step.target and not step.into:
        return ("unpack", "") if step.source in carriers else ("tip out", "")
    if step.source not in carriers:
        whence = f" from the {step.source}" if step.source in shared else ""
        return "take", f"{whence} into the {bag}" if bag else whence
    if step.target == step.source or (bag and step.target not in carriers):
        return f"{off}put", f" in the {bag}"
    if step.target not in carriers:
        return f"{off}drop", ""
    return (f"{off}put", f" in {step.target}'s {bag}") if bag else (f"{off}give", f" to {step.target}")
