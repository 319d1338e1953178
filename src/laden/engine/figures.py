"""A carrier's traits, figures and limits: all that does not depend on the load."""

import math
from collections.abc import Iterable
from fractions import Fraction

from msgspec import Struct

from laden.engine.lines import FormulaLine, Line
from laden.model.amounts import Amount, amount, exact, shown
from laden.model.decoder import within
from laden.model.errors import BadInput, listed
from laden.model.party import Carrier, Modifier
from laden.rules.formulas import Formula, Scope
from laden.rules.ruleset import Rules
from laden.rules.traits import as_number


class Limit(Struct, frozen=True):
    """Where a tier ends. `value` is the game's figure; loads fit up to `edge`, or below it if `strict`."""

    value: Amount
    edge: Amount
    strict: bool

    @classmethod
    def of(cls, rules: Rules, value: Amount, below: bool = False) -> "Limit":
        """The game's figure as a limit. Where loads are rounded down, the edge is the next whole one."""
        if rules.file.load.round == "down":
            return cls(value, math.ceil(value) if below else math.floor(value) + 1, True)
        return cls(value, value, below)

    def admits(self, load: Amount) -> bool:
        """Whether a load is within this limit."""
        return load < self.edge if self.strict else load <= self.edge

    def most(self, grain: Amount) -> Amount:
        """The heaviest load that fits, where loads come in steps of `grain`."""
        return exact((math.ceil(self.edge / Fraction(grain)) - 1) * grain) if self.strict else self.edge


def figures(rules: Rules, carrier: Carrier, team: Amount = 0) -> tuple[Scope, tuple[FormulaLine, ...]]:
    """The value of every trait and figure, and a line for each that took any working out."""
    kind, file = rules.kinds[carrier.kind], rules.file
    changes: dict[str, list[tuple[str, Modifier]]] = {}
    for source, modifier in _active(rules, carrier):
        changes.setdefault(modifier.target, []).append((source, modifier))
    scope: dict[str, Amount] = {"team": team}
    lines = []

    def settle(name: str, value: Amount | None, formula: Formula | None = None, spent: Amount = 0) -> None:
        if value is None:
            return
        before = {each: scope[each] for each in formula.names} if formula else {}
        steps = modified(value, changes.get(name, []), file.caps.get(name))
        if spent and steps:
            steps.append(Line("spent", steps[-1].amount - spent, f"less {shown(spent)}"))
        scope[name] = steps[-1].amount if steps else value - spent
        # A trait that cannot be given as negative cannot be made so either.
        least = file.traits[name].min if name in file.traits else None
        if least is not None and scope[name] < 0 <= least:
            steps.append(Line("the least", 0, "never below 0"))
            scope[name] = 0
        if steps or formula:
            start = (Line("to begin with", value),) if steps else ()
            lines.append(FormulaLine(name, scope[name], "", (*start, *steps), formula=formula, scope=before))

    pools = {spend.pool for spend in file.spends.values()}
    for name, trait in file.traits.items():
        given = carrier.traits.get(name, kind.traits.get(name))
        if (
            given is not None
            and name in pools
            and trait.default
            and (full := trait.default(scope)) is not None
        ):
            settle(name, full, spent=full - as_number(trait, given))  # modifiers change the full pool
        elif given is not None:
            settle(name, as_number(trait, given))
        elif trait.default and trait.default.text in trait.words:
            settle(name, as_number(trait, trait.default.text))
        else:
            settle(name, trait.default(scope) if trait.default else 0 if trait.switch else None)
    for name, formula in kind.figures.items():
        settle(name, formula(scope), formula)
    return scope, tuple(lines)


def _active(rules: Rules, carrier: Carrier) -> Iterable[tuple[str, Modifier]]:
    worn = [
        (entry.item, each) for entry in carrier.gear if entry.worn for each in rules.facts(entry).modifiers
    ]
    own = [(each.name or "modifier", each) for each in carrier.modifiers]
    return [(source, each) for source, each in own + worn if not each.off]


def modified(value: Amount, changes: list[tuple[str, Modifier]], cap: Amount | None = None) -> list[Line]:
    """A line for each step that changes a value, with the running result."""
    steps = []
    for source, change in changes:
        if change.add:
            steps.append(Line(source, value := exact(value + change.add), f"adds {shown(change.add)}"))
    for source, change in changes:
        if change.times != 1:
            with within("These modifiers go too far"):
                steps.append(
                    Line(source, value := amount(value * change.times), f"times {shown(change.times)}")
                )
    for source, change in changes:
        if change.at_least is not None and value < change.at_least:
            steps.append(Line(source, value := change.at_least, f"at least {shown(value)}"))
    for source, change in changes:
        if change.at_most is not None and value > change.at_most:
            steps.append(Line(source, value := change.at_most, f"at most {shown(value)}"))
    if cap is not None and value > cap:
        steps.append(Line("the most", cap, f"never above {shown(cap)}"))
    return steps


def limits(rules: Rules, carrier: Carrier, scope: Scope) -> tuple[Limit, ...]:
    """Where each tier ends. None ends after the next one does, however it was modified."""
    found: list[Limit] = []
    for tier in reversed(rules.kinds[carrier.kind].tiers.values()):
        if tier.limit:
            if (value := tier.limit(scope)) is None:
                missing = listed(name for name in tier.limit.names if name not in scope)
                raise BadInput(f"{carrier.name}'s limits cannot be worked out without {missing}.")
            limit = Limit.of(rules, exact(max(value, 0) * rules.scale), tier.below)
            if found and (limit.edge, not limit.strict) > (found[-1].edge, not found[-1].strict):
                limit = found[-1]
            found.append(limit)
    return tuple(reversed(found))
