"""The order in which a plan gives things up: a case for each step, and for what lies between them."""

import pytest

from laden import Lighten, Loot, Rescue, Table


def party(game, text):
    return Table.from_text(f'rules = "{game}"\n{text}')


def given_up(plan):
    return {(each.item, each.target) for each in plan.moves}


def test_pyros_gives_up_the_silver_and_one_spare_piece():
    table = Table.new("mazes-and-minotaurs", example=True)
    table.carry_out(table.plan(Loot("encumbered")))
    assert {each.item for each in table.plan(Lighten("Pyros")).moves} == {"sp", "helmet"}


def test_barissador_keeps_her_weapon_and_zeniths_boots_go_to_whoever_has_room():
    table = Table.new("nephilim", example=True)
    assert {each.item for each in table.plan(Lighten("Barissador")).moves} == {"metal helmet", "metal boots"}
    assert {each.target for each in table.plan(Lighten("Zenith")).moves} == {"Guntra"}


def test_the_pack_and_the_javelins_go_on_the_mule_and_the_plate_stays_on():
    gear = '["plate", "longsword", "shield", "amulet", "5 javelins", "explorer\'s pack"]'
    table = party(
        "dnd5e-variant",
        f"carriers.A = {{ traits.strength = 15, gear = {gear} }}\ncarriers.Mule.kind = 'mule'",
    )
    assert given_up(table.plan(Lighten("A"))) == {("explorer's pack", "Mule"), ("javelin", "Mule")}


def test_ones_own_pack_comes_before_a_friend():
    table = party(
        "pathfinder-2e",
        """
        carriers.Friend.traits.strength = 4
        [carriers.Cleric]
        traits.strength = 0
        gear = ["chain mail", "scimitar", "steel shield", "healer's toolkit", "backpack",
                { item = "idol", weight = 1, pinned = true }]
        """,
    )
    assert table.plan(Lighten("Cleric")).steps == {
        "Cleric": "Cleric puts the healer's toolkit in their backpack."
    }


@pytest.fixture
def old_school():
    return party("ose-detailed", 'carriers.A.gear = ["plate mail", "shield", "sword"]')


def test_the_shield_goes_before_the_sword(old_school):
    plan = old_school.plan(Lighten("A"))
    assert (given_up(plan), plan.warning) == ({("shield", "ground")}, "")


def test_a_plan_that_disarms_says_so_and_offers_the_tier_at_which_it_need_not(old_school):
    plan = old_school.plan(Lighten("A", to=0))
    assert plan.warning.startswith("A gives up what they fight with: plate mail.")
    assert plan.warning.endswith("A could keep it all and be lightly encumbered, at movement 90'.")


def test_a_pin_overrules_the_order(old_school):
    old_school.pin("A", "shield")
    assert given_up(old_school.plan(Lighten("A"))) == {("sword", "ground")}


def test_loot_leaves_room_for_a_dropped_pack():
    dropped, kept = (Table.new("dnd5e-variant", example=True) for _ in range(2))
    dropped.unload("Brannoc")
    plan, usual = dropped.plan(Loot(1)), kept.plan(Loot(1))
    assert plan.instructions[0].text.startswith("Brannoc takes back")
    assert (plan.speed, plan.value_carried) == (usual.speed, usual.value_carried)
    dropped.carry_out(plan)
    assert dropped.reclaim().said == ("Nothing is set aside, so there is nothing to take back.",)


def test_two_share_the_fallen_sooner_than_one_takes_off_his_armour():
    armed = '{ traits = { strength = 12, body = 150 }, gear = ["chain mail", "longsword"] }'
    table = party(
        "dnd5e",
        f"carriers.A = {armed}\ncarriers.B = {armed}\ncarriers.C.traits = {{ strength = 9, body = 150 }}",
    )
    table.set("C", down=True)
    plan = table.plan(Rescue("C"))
    assert (plan.after.party.shared[0].shares, plan.moves) == ({"A": 75, "B": 75}, ())
    assert table.carry_out(plan).party == plan.after.party


def test_between_rescuers_who_cost_the_same_pace_the_one_who_ends_lighter_carries():
    table = party(
        "gurps",
        """
        carriers.Fallen.traits = { st = 10, body = 140 }
        carriers.Laden = { traits = { st = 12, basic_move = 6 }, gear = [{ item = "sack", weight = 100 }] }
        carriers.Strong = { traits = { st = 15, basic_move = 4 }, gear = [{ item = "sack", weight = 70 }] }
        """,
    )
    table.set("Fallen", down=True)
    for name in ("Laden", "Strong"):
        table.pin(name, "sack")
    assert table.plan(Rescue("Fallen", by="Laden")).speed == table.plan(Rescue("Fallen", by="Strong")).speed
    assert table.plan(Rescue("Fallen")).steps == {"Strong": "Strong carries Fallen."}


def test_a_quicker_rescue_that_leaves_nothing_says_what_is_handed_over():
    table = party(
        "dnd5e-variant",
        """
        carriers.A = { traits.strength = 20, gear = ["longsword", "shield"] }
        carriers.B = { traits.strength = 4, gear = [] }
        carriers.C.traits = { strength = 8, body = 95 }
        """,
    )
    table.set("C", down=True)
    together = table.plan(Rescue("C"))
    assert (together.speed, together.after["C"].carried_by, together.moves) == (30, ("A", "B"), ())
    assert table.plan(Rescue("C", by="A")).notes[-1].endswith("30 ft, but people would hand over shield.")
