import json

import pytest
from damage import check_survives, damaged
from hypothesis import given
from hypothesis import strategies as st

from laden import Source, Table
from laden.exchange.characters import foundry_dnd5e

STR, WALK = "system.abilities.str.value", "system.attributes.movement.walk"
BONUS, LIMIT = "system.attributes.movement.bonus", "system.attributes.encumbrance"
MODES = {"custom": 0, "multiply": 1, "add": 2, "downgrade": 3, "upgrade": 4, "override": 5}


def effect(*lines, **more):
    rows = [
        dict(zip(("key", "mode", "value", "priority"), (k, MODES[m], *rest), strict=False))
        for k, m, *rest in lines
    ]
    return {"name": "Boon", "transfer": True, "changes": rows, **more}


def effect_14(*lines):
    rows = [dict(zip(("key", "type", "value", "priority"), line, strict=False)) for line in lines]
    return {"name": "Boon", "transfer": True, "system": {"changes": rows}}


def enchantment(*lines, **more):
    return effect(*lines, **{"type": "enchantment", "origin": "Compendium.x", **more})


def item(name, *effects, kind="equipment", **system):
    return {
        "_id": name,
        "name": name,
        "type": kind,
        "effects": effects,
        "system": {"equipped": True, **system},
    }


def actor(*items, strength=10, effects=(), kind="character", version="5.3.3", **movement):
    system = {
        "abilities": {"str": {"value": strength}},
        "attributes": {"movement": {"walk": "30", **movement}},
    }
    stats = {"systemId": "dnd5e", "systemVersion": version}
    return {
        "name": "Ann",
        "type": kind,
        "system": system,
        "items": items,
        "effects": effects,
        "_stats": stats,
    }


def imported(data):
    table = Table.new("dnd5e")
    return table, " ".join(table.import_files(Source("ann.json", json.dumps(data).encode())).said)


def figures(table):
    ann = table.show()["Ann"]
    return ann.limits[0], ann.effects["movement"]


def gear(table):
    return table.party.holder("Ann").gear


@pytest.mark.parametrize("written", [effect, effect_14])
@pytest.mark.parametrize(
    ("lines", "capacity", "speed"),
    [
        ([(STR, "add", 2)], 180, 30),
        ([(STR, "downgrade", 11), (STR, "add", 2)], 165, 30),
        ([(STR, "override", "21")], 315, 30),
        ([(STR, "override", "6")], 90, 30),
        ([(STR, "add", 2), (STR, "upgrade", 19)], 285, 30),
        ([(STR, "add", 2, 60), (STR, "upgrade", 19)], 315, 30),
        ([(WALK, "add", 10), (WALK, "multiply", 2)], 150, 70),
        ([(BONUS, "add", "5 + 5"), (WALK, "upgrade", 35)], 150, 45),
        ([("system.attributes.movement.speeds.walk", "add", -5)], 150, 25),
        ([("flags.dnd5e.powerfulBuild", "override", True)], 300, 30),
        ([("system.traits.size", "override", "huge")], 600, 30),
        ([(f"{LIMIT}.multipliers.overall", "multiply", 3), (f"{LIMIT}.bonuses.maximum", "add", 25)], 475, 30),
    ],
)
def test_what_a_thing_grants_ends_when_it_is_dropped(written, lines, capacity, speed):
    table, _ = imported(actor(item("Charm", written(*lines))))
    assert figures(table) == (capacity, speed)
    table.give("Ann", "ground", "Charm")
    assert figures(table) == (150, 30)


def test_a_thing_that_is_put_away_keeps_its_effect_for_later():
    table, _ = imported(actor(item("Charm", effect_14((STR, "subtract", 2)), equipped=False)))
    assert figures(table) == (150, 30)
    table.wear("Ann", "Charm")
    assert figures(table) == (120, 30)


@pytest.mark.parametrize(("dropped", "capacity"), [("Stone", 315), ("Girdle", 180)])
def test_one_things_cap_does_not_hold_down_another(dropped, capacity):
    stone = item("Stone", effect((STR, "add", 2), (STR, "downgrade", 20)))
    table, said = imported(actor(stone, item("Girdle", effect((STR, "upgrade", 21)))))
    assert figures(table)[0] == 315
    assert "depend on their order" in said
    table.give("Ann", "ground", dropped)
    assert figures(table)[0] == capacity


def test_a_bonus_is_in_the_sheets_own_units():
    table, _ = imported(actor(effects=[effect((BONUS, "add", "3"))], walk="9", units="m", bonus="1.5"))
    assert figures(table)[1] == 45


@pytest.mark.parametrize(("level", "speed"), [(1, 30), (5, 40), (6, 45)])
def test_a_class_scale_follows_the_level(level, speed):
    steps = {"scale": {"2": {"value": 10}, "6": {"value": 15}}}
    scale = {"type": "ScaleValue", "title": "Swift Feet", "configuration": steps}
    feat = item("Fleet", effect((WALK, "add", "@scale.monk.swift-feet")), kind="feat")
    for advancement in ([scale], {"id": scale}):
        monk = item("Monk", kind="class", levels=level, advancement=advancement)
        assert figures(imported(actor(monk, feat))[0])[1] == speed


@pytest.mark.parametrize(
    ("boon", "note"),
    [
        (effect((WALK, "downgrade", 0), statuses=["grappled"]), "will pass"),
        (effect(statuses=["restrained"]), "restrained"),
        (effect((STR, "upgrade", 25), duration={"seconds": 3600}), "will pass"),
        (effect((WALK, "add", "1d4")), "cannot work out"),
        (effect((WALK, "custom", 5)), "cannot work out"),
        (effect(("system.attributes.movement.all", "custom", "*2")), "cannot work out"),
    ],
)
def test_what_is_left_out_is_told(boon, note):
    table, said = imported(actor(effects=[boon]))
    assert figures(table) == (150, 30)
    assert note in said


LIGHTER = (
    ("name", "override", "Airy {}"),
    ("system.strength", "override", "0"),
    ("system.weight.value", "multiply", "0.5"),
    ("system.price.value", "add", "400"),
)


def plate(*effects, **more):
    return item("Plate Armor", *effects, weight={"value": 64}, price={"value": 1500}, strength=15, **more)


def test_an_enchantment_changes_its_item():
    table, _ = imported(actor(plate(enchantment(*LIGHTER))))
    (armour,) = gear(table)
    assert (armour.item, armour.like, armour.weight, armour.value) == (
        "Airy Plate Armor",
        "plate armour",
        32,
        1900,
    )
    assert figures(table)[1] == 30


@pytest.mark.parametrize("why", [{"origin": None}, {"disabled": True}, {"duration": {"rounds": 10}}])
def test_an_enchantment_that_is_not_on_for_good_does_not(why):
    table, _ = imported(actor(plate(enchantment(*LIGHTER, **why))))
    assert (gear(table)[0].item, figures(table)[1]) == ("plate armour", 20)


@pytest.mark.parametrize(("mask", "name"), [("Old harness", "Old harness"), ("", "Unidentified equipment")])
def test_an_unidentified_thing_keeps_its_secrets(mask, name):
    curse = effect((STR, "add", 2), (WALK, "add", "@curse"), name="Curse")
    table, said = imported(
        actor(plate(curse, enchantment(*LIGHTER), identified=False, unidentified={"name": mask}))
    )
    assert gear(table)[0].seen_as == name
    table = table.acting(player=True)
    said = table.log(), table.party.carriers[0].modifiers
    assert (gear(table)[0].item, gear(table)[0].value, figures(table)) == (name, None, (180, 30))
    assert not any(secret in f"{said} {gear(table)}".casefold() for secret in ("plate", "airy", "curse"))


def test_before_version_3_nothing_was_hidden():
    assert gear(imported(actor(plate(identified=False), version="2.4.1"))[0])[0].item == "plate armour"


def test_bullion_is_not_money():
    (gold,) = gear(imported(actor(item("Gold", kind="loot", quantity=10, weight=1, price=50)))[0])
    assert (gold.item, gold.qty, gold.weight, gold.value) == ("Gold (trade goods)", 10, 1, 50)


@pytest.mark.parametrize("kind", ["group", "vehicle"])
def test_a_group_or_a_vehicle_is_a_place(kind):
    table, _ = imported(actor(plate(), kind=kind))
    assert (table.party.carriers, gear(table)[0].worn) == ((), 0)


def test_an_actor_may_be_wrapped():
    assert figures(imported({"exportedAt": "today", "actor": actor(strength=14)})[0]) == (210, 30)


def test_pathfinder_actors_are_not_ours():
    bare = {"system": {"details": {}}, "items": [item("Rope", bulk={"value": 1})]}
    stamped = bare | {"items": [], "_stats": {"systemId": "pf2e"}}
    assert not any(map(foundry_dnd5e.FORMAT.recognises, (bare, stamped, {"actor": stamped})))


@given(st.data())
def test_any_damage_gives_a_character_or_our_error(data):
    boon = effect_14(
        (WALK, "multiply", 2, 5), (BONUS, "add", "@scale.monk.x"), (f"{LIMIT}.multipliers.overall", "add", 1)
    )
    scale = {"type": "ScaleValue", "configuration": {"identifier": "x", "scale": {"1": {"value": 5}}}}
    monk = item("Monk", kind="class", levels=2, advancement=[scale])
    whole = actor(
        monk, plate(boon, enchantment(*LIGHTER)), effects=[effect((STR, "override", 12))], bonus="5"
    )
    check_survives(
        lambda file: Table.new("dnd5e-variant").import_files(Source("a.json", json.dumps(file).encode())),
        damaged(data, whole),
    )


def test_armour_in_a_bag_of_holding_stays_there_though_it_is_ticked_as_equipped():
    bag = item("Bag of Holding", kind="container", weight=15, properties=["weightlessContents"])
    plate = item("Plate Armor", weight=65, strength=15, container="Bag of Holding")
    (standing,) = (
        Table.new("dnd5e")
        .import_files(Source("a.json", json.dumps(actor(bag, plate)).encode()))
        .after.carriers
    )
    assert (standing.load, standing.effects["movement"]) == (15, 30)
