"""An impossible plan names the nearest thing that would work."""

from laden import Balance, Lift, Lighten, Loot, Rescue, Table, Thing


def way_out(table, question):
    plan = table.plan(question)
    assert plan.status == "impossible"
    return plan.notes[-1]


def test_a_heavier_tier_comes_first():
    table = Table.new("nephilim", example=True)
    assert (
        way_out(table, Lift("cart", ("Zenith", "Barissador"), up_to="hard")) == "It would work up to arduous."
    )


def test_a_slower_pace():
    table = Table.from_text('rules = "dnd5e-variant"\ncarriers.Ann.traits.strength = 10')
    table.add("ground", "anvil", weight=90)
    assert way_out(table, Balance("ground", pace=30)) == "It would work at speed 20 ft."


def test_the_tier_that_someone_could_get_down_to():
    table = Table.from_text('rules = "dnd5e-variant"\ncarriers.Ann.traits.strength = 10')
    table.add("Ann", Thing("idol", weight=60, pinned=True), Thing("anvil", weight=60))
    assert way_out(table, Lighten("Ann", to=0)) == "Ann could get down to encumbered."
    table.remove("Ann", "anvil")
    assert way_out(table, Lighten("Ann")) == "It would work if you unpinned the idol."


def test_the_fewest_helpers(dnd):
    dnd.join("Cy", strength=4)
    dnd.join("Dee", strength=8)
    dnd.add("ground", "statue", weight=400)
    assert way_out(dnd, Lift("statue", ("Ann", "Bo"))) == "It would work with help from Dee."
    assert (
        way_out(dnd, Rescue("Cy", by="Dee", body=200))
        == "Ann and Bo could carry Cy together. Let the plan choose the bearers."
    )


def test_more_bearers_than_a_rescue_would_ask():
    people = "\n".join(f"carriers.{name}.traits.strength = 10" for name in "ABCDEF")
    table = Table.from_text(f'rules = "dnd5e"\n{people}')
    assert way_out(table, Rescue("F", body=601)) == "It would work if A, B, C, D and E shared F."
    assert table.plan(Lift("F", tuple("ABCDE"), body=601)).status == "best"


def test_the_cheapest_things_to_take_out_of_the_load(dnd):
    dnd.add("ground", Thing("coffer", weight=20, holds=("10000 gp", "5000 cp")))  # 320 lb, against 300
    assert (
        way_out(dnd, Lift("coffer", ("Ann", "Bo"))) == "It would work if you took 1,000 cp out of the coffer."
    )


def test_what_lies_there_is_left_before_what_people_have(dnd):
    dnd.add("Ann", "bedroll")  # 7 lb
    dnd.add("ground", "15000 gp")  # 300 lb
    assert way_out(dnd, Balance("ground")) == "It would work if you left 350 gp behind."
    assert way_out(dnd, Loot(0, take=("gp",))) == "It would work if you left 350 gp behind."


def test_a_last_resort_comes_last(dnd):
    dnd.add("ground", "statue", weight=400)
    assert way_out(dnd, Lift("statue", ("Ann", "Bo"))) == "It would work up to dragging."
