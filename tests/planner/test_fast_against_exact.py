"""On parties too big for brute force, the solver alone referees the fast path's bounds."""

import os
from random import Random

import pytest
from brute import ordinary
from msgspec.structs import replace
from tiny import tiny_party

from laden import Balance, Lighten, Loot, Rescue, TooMuch, apply, shipped_games
from laden.planner.fast.relaxation import Relaxation
from laden.planner.loads import Score

SEEDS = range(int(os.environ.get("FIRST_SEED", 0)), int(os.environ.get("SEEDS", 2)))
QUESTIONS = Balance("ground"), Loot(0), Loot(ditch=True), Lighten("A"), Rescue("A")


def parties(game):
    return [tiny_party(game, Random(f"middling {game} {seed}"), "ABCDE", 30) for seed in SEEDS]


def outcome(plan):
    return plan.status, plan.excess, [each.figure for each in plan.goals]


def disagreements(game):
    for table in parties(game):
        fast = [outcome(table.plan(question, 60)) for question in QUESTIONS]
        with pytest.MonkeyPatch.context() as patch:
            patch.setattr("laden.planner.fast.attempts.first_plan", lambda *_: None)
            patch.setattr(Relaxation, "bound", Score())
            patch.setattr(Relaxation, "is_possible", True)
            exact = [outcome(table.plan(question, 60)) for question in QUESTIONS]
        yield from (
            (*each, table.text) for each in zip(QUESTIONS, fast, exact, strict=True) if each[1] != each[2]
        )


@pytest.mark.parametrize("game", shipped_games())
def test_the_fast_path_agrees_with_the_solver(game):
    assert not list(disagreements(game))


def test_a_false_bound_is_caught(monkeypatch):
    """Round each room down to an even figure, as if no thing had an odd weight."""
    monkeypatch.setattr(Relaxation, "_units", lambda self, weight, _: weight // self.unit // 2 * 2)
    monkeypatch.setattr("laden.planner.fast.packing.Packing.top_up", lambda _: None)
    assert next(disagreements("mazes-and-minotaurs"), None)


@pytest.mark.parametrize("game", shipped_games())
def test_no_step_of_a_balance_could_be_left_out(game):
    for table in parties(game):
        report, plan = table.show(), table.plan(Balance())
        best = [each.figure for each in plan.goals]
        for n, give in enumerate(plan.edits):
            for pick in give.things:
                rest = replace(give, things=tuple(each for each in give.things if each is not pick))
                try:
                    after = apply(report, report.rules, [*plan.edits[:n], rest, *plan.edits[n + 1 :]]).after
                except TooMuch:
                    continue
                here = [
                    each for each in after.carriers if not (each.parked or each.name in table.party.absent)
                ]
                ranks = [each.rank for each in here]
                gainers = [each for each in here if each.load > plan.after[each.name].load]
                is_barred = any(
                    each.rank > ordinary(each)
                    or each.carried_by
                    or each.carrier.down
                    or each.name in plan.stuck
                    for each in gainers
                )
                assert is_barred or [max(ranks), sum(ranks)] > best, (pick, table.text)
