"""Steps are sentences that a player could read aloud and act on, in order."""

from laden import Balance, Lighten, Loot, Rescue, Table, Thing


def party(game, text):
    return Table.from_text(f'rules = "{game}"\n{text}')


def read_aloud(plan):
    return [each.text for each in plan.instructions]


def test_one_coin_is_counted(dnd):
    dnd.set("Bo", away=True)
    dnd.add("ground", "1 cp")
    assert read_aloud(dnd.plan(Loot(0))) == ["Ann takes 1 cp."]


def test_namesakes_are_told_apart(dnd):
    dnd.set("Bo", away=True)
    dnd.add("ground", *(Thing("statue", weight=100, value=value) for value in (10, 900)))
    assert read_aloud(dnd.plan(Loot(0))) == ["Ann takes the statue worth 900 gp."]


def test_what_is_not_to_come_is_taken_out_before_its_chest_goes(dnd):
    dnd.set("Bo", away=True)
    dnd.add("ground", "chest", holds=["100 cp", "100 gp"])
    assert read_aloud(dnd.plan(Loot(0, take=("chest",), leave=("cp",))))[0] == (
        "Take 100 cp out of the chest and leave them behind."
    )


def test_the_fallen_are_told_to_do_nothing(dnd):
    dnd.join("Cy", strength=20, body=150)
    dnd.add("Cy", "chain mail")
    dnd.set("Cy", down=True)
    assert read_aloud(dnd.plan(Rescue("Cy", by="Ann"))) == [
        "Bo takes the chain mail off Cy.",
        "Ann carries Cy.",
    ]


def test_someone_who_gets_down_to_the_tier_is_not_said_to_be_past_it():
    table = party("dnd5e-variant", "carriers.A.traits.strength = 10\ncarriers.Mule.kind = 'mule'")
    table.add("A", "idol", weight=60, value=100, owner="party")
    plan = table.plan(Loot(0))
    assert (plan.after["A"].tier, plan.stuck, plan.notes) == ("unencumbered", (), ())


def test_someones_own_coins_move_after_their_valuables():
    table = party("dnd5e-variant", "carriers.A.traits.strength = 10\ncarriers.B.traits.strength = 10")
    table.add("A", "2000 gp", Thing("idol", weight=20, value=500))
    assert read_aloud(table.plan(Balance())) == ["A gives the idol to B."]


def test_armour_that_a_sheet_lists_in_a_group_is_armour():
    table = party(
        "gurps",
        """
        carriers.Squire.traits.st = 15
        [carriers.Knight]
        traits.st = 15
        [[carriers.Knight.gear]]
        item = "Medium Warrior"
        weight = 0
        worn = true
        holds = [{ item = "Scale Armor", weight = 35 }, { item = "Mail Leggings", weight = 15 }]
        """,
    )
    assert table.plan(Balance()).moves == ()
    plan = table.plan(Lighten("Knight"))
    assert plan.warning.startswith("Knight gives up what they fight with: Mail Leggings.")
    assert read_aloud(plan) == ["Knight takes off the Mail Leggings and gives them to Squire."]


def test_a_friends_weapon_is_named_as_theirs_and_left_after_cargo():
    table = party(
        "dnd5e-variant", "carriers.A.traits.strength = 10\ncarriers.B = { traits.strength = 10, away = true }"
    )
    table.add("A", Thing("club", owner="B"), Thing("bedroll", owner="B"), "2200 gp")  # 2, 7 and 44 lb
    assert read_aloud(table.plan(Lighten("A"))) == ["A drops B's bedroll."]
    table.remove("A", "bedroll")
    table.add("A", "300 gp")
    assert read_aloud(table.plan(Lighten("A"))) == ["A drops 100 gp."]
