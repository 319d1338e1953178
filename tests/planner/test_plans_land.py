"""A plan takes the very things that it promised."""

import pytest

from laden import Loot, Pick, Rescue, Table, Thing


@pytest.fixture
def after_a_fight():
    """The packs lie on the ground, before anything that is found now."""
    table = Table.new("dnd5e-variant", example=True)
    table.abandon()
    table.unload()
    return table


def test_loot_takes_the_statue_that_it_promised(after_a_fight):
    table = after_a_fight
    table.add("ground", Thing("statue", weight=300, value=10), Thing("statue", weight=300, value=900))
    plan = table.plan(Loot(up_to=0))
    table.carry_out(plan)
    assert plan.value_carried == 900
    assert [each.value for each in table.party.ground.gear] == [10]
    assert table.party == plan.after.party


def test_loot_lands_after_the_packs_are_taken_back(after_a_fight):
    table = after_a_fight
    table.add("ground", "500 gp, 2000 sp, 3 torches, longsword")
    plan = table.plan(Loot(up_to=0))
    table.apply(plan.view()["edits"])
    assert table.party == plan.after.party
    assert not table.party.ground.gear


def test_what_is_to_be_left_is_the_stack_that_was_seen_before_the_packs_were_taken_back(after_a_fight):
    table = after_a_fight
    table.add("ground", *(Thing("statue", weight=1, value=value) for value in (10, 90, 900)))
    dearest = Pick("statue", at=(len(table.party.ground.gear) - 1,))
    table.carry_out(table.plan(Loot(up_to=0, leave=(dearest,))))
    assert [each.value for each in table.party.ground.gear] == [900]


def test_a_rescue_says_so_if_it_changes_what_someone_weighs():
    table = Table.new("dnd5e", example=True)
    assert "From now on, Wick weighs 45 lb without gear." in table.plan(Rescue("Wick", body=45)).notes
