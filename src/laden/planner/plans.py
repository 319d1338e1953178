"""A plan: what to do, what it leads to, and how sure we are that nothing is better."""

from typing import Any, Literal

from msgspec import Struct

from laden.edits.change import Change
from laden.edits.edit import Edit
from laden.engine.report import MOVEMENT, Report
from laden.model.amounts import Amount, plain, shown
from laden.model.errors import listed
from laden.model.party import Entry
from laden.planner.goals import VALUE_LEFT
from laden.planner.steps import Move, Step, told
from laden.views.data import report_view
from laden.views.wording import effect_text


class Result(Struct, frozen=True):
    """How a plan does on one goal. No plan that is as good on the earlier goals does better than `bound`."""

    goal: str
    figure: Amount
    bound: Amount


class Plan(Struct, frozen=True, kw_only=True):
    """If `best`, value and tiers are proven. If `good`, see `gaps`. If `impossible`, it does nothing."""

    title: str
    status: Literal["best", "good", "impossible"]
    change: Change
    """A dry run of its edits."""
    speaks_for_itself: bool = False
    """Whether it is one edit, whose own words say more than steps would."""
    moves: tuple[Move, ...] = ()
    """All that changes hands, with what goes along inside a container."""
    doings: tuple[Step, ...] = ()
    lifts: dict[str, str] = {}
    """What each is to do that is not a move: carry someone, or take a share."""
    left: tuple[Move, ...] = ()
    """What stays behind: not picked up, or dropped."""
    value_carried: Amount = 0
    """The haul: what is picked up, less what is dropped for it."""
    value_left: Amount = 0
    goals: tuple[Result, ...] = ()
    excess: Amount = 0
    """If impossible, the least weight that does not fit."""
    notes: tuple[str, ...] = ()
    warning: str = ""
    """To be read before the steps: someone gives up what they fight with."""
    offered: tuple[tuple[Entry, int], ...] = ()
    """Each stack that lay at the source, with how many of it come."""
    unpriced: int = 0
    """How many of the things that stay behind have no value to go by."""
    stuck: tuple[str, ...] = ()
    """Those who are past the tier already, and are let off it."""
    tier: str = ""
    """For loot, the tier that nobody goes past."""
    pace: Amount | None = None
    """For loot, the pace that was asked for, if one was."""
    quicker: Amount = 0
    """A better pace that could be asked for, at some cost in tiers."""

    @property
    def edits(self) -> tuple[Edit, ...]:
        """What carrying it out sends: the very edits that were tried."""
        return self.change.edits

    @property
    def after(self) -> Report:
        """The party as it would be."""
        return self.change.after

    @property
    def choices(self) -> list["Plan"]:
        """As `Options` has: here there is only the one."""
        return [self]

    @property
    def speed(self) -> Amount:
        """The party's pace afterwards. In a game without speeds it is 0."""
        pace = self.after.pace
        return (pace and pace.movement) or 0

    @property
    def limit(self) -> str:
        """For loot, what was asked for: a tier, or a pace."""
        return self.tier if self.pace is None else effect_text(self.after.rules, MOVEMENT, self.pace)

    @property
    def gaps(self) -> list[str]:
        """For each goal that is not proven: how far from the best it may be."""
        text = self.after.rules.value_text
        return [
            f"{text(each.figure)} stays behind; at least {text(each.bound)} must"
            if each.goal == VALUE_LEFT.name
            else f"{each.goal} {shown(each.figure)}; it cannot be below {shown(each.bound)}"
            for each in self.goals
            if each.bound < each.figure
        ]

    @property
    def verdict(self) -> str:
        """The status, as a sentence."""
        if self.status == "impossible":
            return f"Impossible: it is at least {self.after.rules.weight_text(self.excess)} too much."
        if self.status == "best":
            return "Proven best." if self.edits else "Nothing to do: no plan is better."
        gaps = f": {'. '.join(self.gaps)}" if self.gaps else ""
        return f"Good, but not proven best{gaps}."

    @property
    def steps(self) -> dict[str, str]:
        """For each person with something to do: `take 400 sp; give harp to Chiron`."""
        return told(self.after, self.doings, self.lifts)

    @property
    def left_text(self) -> str:
        """`2 spears and sword (worth 120 sp)`."""
        rules = self.after.rules
        things = [rules.label(each.item, each.qty) for each in self.left]
        value = rules.value_text(self.value_left)
        text = listed(things, most=20)
        return f"{text} (worth {value})" if self.value_left and text != value else text

    @property
    def left_figure(self) -> str:
        """`1,200 sp + 3 unpriced`."""
        value = self.after.rules.value_text(self.value_left)
        return f"{value} + {self.unpriced:,} unpriced" if self.unpriced else value

    def view(self) -> dict[str, Any]:
        """What `laden plan --json` prints."""
        moves = [{"item": m.item, "qty": m.qty, "from": m.source, "to": m.target} for m in self.moves]
        return {
            "status": self.status,
            **({"tier": self.tier} if self.tier else {}),
            "verdict": self.verdict,
            "warning": self.warning,
            "moves": moves,
            "steps": self.steps,
            "goals": self.goals,
            "excess": self.excess,
            "value_carried": self.value_carried,
            "value_left": self.value_left,
            "left": [{"item": each.item, "qty": each.qty} for each in self.left],
            "notes": self.notes,
            "stuck": self.stuck,
            "edits": plain(self.edits),
            "after": report_view(self.after),
        }


class Options(Struct, frozen=True):
    """A loot plan for each tier, the lightest first; and where speeds differ, one for each other pace."""

    plans: tuple[Plan, ...]
    by_pace: tuple[Plan, ...] = ()

    @property
    def choices(self) -> list[Plan]:
        """Those worth choosing among, the quickest first. One that is slower and brings no more is not."""
        possible = [each for each in (*self.plans, *self.by_pace) if each.status != "impossible"]
        kept: list[Plan] = []
        for plan in sorted(possible, key=lambda each: -each.speed):
            if not any(
                each.value_left <= plan.value_left and each.unpriced <= plan.unpriced for each in kept
            ):
                kept.append(plan)
        return [each for each in self.plans if each.status == "impossible"] + kept

    def view(self) -> dict[str, Any]:
        """What `laden plan loot --json` prints."""
        return {
            "options": [each.view() for each in self.plans],
            "by_pace": [each.view() for each in self.by_pace],
        }
