"""Lifting together, a rescue by several, and getting it all back afterwards."""

import pytest

from laden import Lift, Lighten, Loot, Rescue, Table, Thing


def party(game, text):
    return Table.from_text(f'rules = "{game}"\n{text}')


def gear(table):
    return {each.name: set(each.gear) for each in table.party.carriers}


@pytest.mark.parametrize("is_guntra_away", [False, True])
def test_zenith_and_barissador_lift_the_cart_put_it_down_and_take_their_gear_back(is_guntra_away):
    table = Table.new("nephilim", example=True)
    table.set("Guntra", away=is_guntra_away)
    before = gear(table)
    table.carry_out(table.plan(Lift("cart", ("Zenith", "Barissador"))))
    assert [table.show()[name].tier for name in ("Zenith", "Barissador")] == ["arduous", "arduous"]
    table.put_down("cart")
    table.reclaim()
    assert gear(table) == before


def test_lifters_leave_cargo_before_they_hand_over_a_weapon(dnd):
    dnd.add("Ann", "longsword", "2000 cp")  # 3 lb and 40 lb
    dnd.add("ground", "statue", weight=287)
    plan = dnd.plan(Lift("statue", ("Ann", "Bo")))
    assert [(each.item, each.qty) for each in plan.left] == [("cp", 1500)]


@pytest.fixture
def heavy_friend():
    """Ann can bear 150 lb and Bo 120. Cy is 200, with 65 of plate and 55 of chain."""
    return party(
        "dnd5e",
        """
        carriers.Ann.traits.strength = 10
        carriers.Bo.traits.strength = 8
        carriers.Cy = { traits = { strength = 18, body = 200 }, down = true, gear = ["plate", "chain mail"] }
        """,
    )


def test_two_share_someone_once_his_cheaper_armour_is_off(heavy_friend):
    plan = heavy_friend.plan(Rescue("Cy"))
    assert (plan.status, plan.after["Cy"].carried_by) == ("best", ("Ann", "Bo"))
    assert [each.item for each in plan.left] == ["chain mail"]
    assert plan.instructions[1].text == "Ann and Bo carry Cy together."


def test_sharing_a_person_by_name_is_planned_alike(heavy_friend):
    assert [each.item for each in heavy_friend.plan(Lift("Cy", ("Ann", "Bo"))).left] == ["chain mail"]


@pytest.mark.parametrize(("body", "bearers"), [(150, 1), (151, 2), (301, 3), (600, 4)])
def test_it_takes_the_fewest_bearers_who_can(body, bearers):
    people = "\n".join(f"carriers.{name}.traits.strength = 10" for name in "ABCDEF")
    assert len(party("dnd5e", people).plan(Rescue("F", body=body)).after["F"].carried_by) == bearers


def test_a_rescue_warns_if_it_leaves_the_fallens_only_weapon():
    table = Table.new("mazes-and-minotaurs", example=True)
    table.leave("Chiron")
    table.set("Madros", down=True)
    assert table.plan(Rescue("Madros")).warning.startswith("Madros will have no weapon")


def test_a_rescue_packs_nothing_on_the_fallen(dnd):
    dnd.add("Bo", "bag of holding", pinned=True)
    dnd.add("Bo", "torch")
    dnd.add("Ann", "idol", weight=60, value=900)
    dnd.set("Bo", body=100, down=True)
    assert [each.item for each in dnd.plan(Rescue("Bo")).left] == ["idol"]


def test_the_fallens_bag_can_be_filled_once_the_rescuer_has_it(dnd):
    dnd.add("Bo", "bag of holding")
    dnd.add("Ann", "idol", weight=60, value=900)
    dnd.set("Bo", body=100, down=True)
    assert [each.text for each in dnd.plan(Rescue("Bo")).instructions] == [
        "Ann takes the bag of holding off Bo.",
        "Ann puts the idol in their bag of holding.",
        "Ann carries Bo.",
    ]


def test_what_lighten_hands_over_comes_back_packed_as_it_was():
    table = party(
        "dnd5e-variant",
        """
        carriers.Mule.kind = "mule"
        [carriers.Ann]
        traits.strength = 12
        gear = ["scale mail",
                { item = "backpack", holds = ["spellbook", { item = "sack", holds = ["9 rations"] }] }]
        """,
    )
    before = gear(table)
    table.carry_out(table.plan(Lighten("Ann")))
    assert gear(table) != before
    table.reclaim("Ann")
    assert gear(table) == before


def test_a_bag_comes_back_before_what_was_taken_out_of_it_later(dnd):
    dnd.add("Ann", Thing("sack", holds=("crowbar", "torch")))
    before = gear(dnd)
    dnd.drop("Ann", "sack")
    dnd.give("ground", "Bo", "crowbar", hold=True)
    dnd.drop("Bo", "crowbar")
    dnd.reclaim("Ann")
    assert {each.item for each in next(iter(gear(dnd)["Ann"])).holds} == {"crowbar", "torch"}
    assert len(gear(dnd)["Ann"]) == len(before["Ann"])


def test_loot_leaves_alone_what_a_rescue_handed_over():
    table = Table.new("dnd5e-variant", example=True)
    table.set("Brannoc", down=True)
    table.carry_out(table.plan(Rescue("Brannoc")))
    quickest = table.ask(Loot()).choices[0]
    assert quickest.speed == 25
    assert {each.source for each in quickest.moves} == {"ground"}


def test_what_was_unpacked_for_its_container_to_go_is_packed_again(dnd):
    dnd.add("Ann", "trunk", weight=149, value=1, holds=["dagger"])
    dnd.set("Ann", strength=9)
    dnd.set("Bo", strength=1)
    before = gear(dnd)
    dnd.carry_out(dnd.plan(Lighten("Ann")))
    dnd.set("Ann", strength=10)
    dnd.reclaim()
    assert gear(dnd) == before


def test_nobody_gets_back_the_partys_coins_that_they_were_stuck_under(dnd):
    dnd.add("Ann", "10000 sp", owner="party")  # 200 lb: dragging
    dnd.carry_out(dnd.plan(Lighten("Ann")))
    assert dnd.reclaim().said == ("Nothing is set aside, so there is nothing to take back.",)


@pytest.fixture
def under_the_cart():
    table = Table.new("nephilim", example=True)
    table.carry_out(table.plan(Lift("cart", ("Zenith", "Barissador"))))
    return table


def test_a_lift_says_so_if_the_load_is_lifted_already(under_the_cart):
    assert under_the_cart.plan(Lift("cart", ("Zenith", "Barissador"))).edits == ()
    steps = under_the_cart.plan(Lift("cart", ("Zenith", "Guntra"))).steps
    assert "The wooden cart is lifted already, and gets new shares." in steps["Zenith"]


def test_whoever_is_left_under_a_shared_load_is_told_so_and_given_nothing(under_the_cart):
    under_the_cart.set("Zenith", down=True)
    advice = "Barissador bears the wooden cart: share that anew, or put it down."
    assert under_the_cart.plan(Lighten("Barissador")).notes == (advice,)
    loot = under_the_cart.plan(Loot())
    assert loot.warning.endswith(advice)
    assert "Barissador" not in {each.target for each in loot.moves}
