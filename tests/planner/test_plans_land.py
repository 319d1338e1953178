"""A plan takes the very things that it promised."""

import pytest

from laden import Loot, Table, Thing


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
