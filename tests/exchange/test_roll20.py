import json

import pytest
from damage import check_survives, damaged
from hypothesis import given
from hypothesis import strategies as st

from laden import BadInput, Source, Table, Unclear
from laden.exchange.characters import FORMATS, roll20
from laden.reader.doubts import Doubts
from laden.reader.likeness import Names


def source(data):
    return Source("ann.json", json.dumps(data).encode())


def imported(data):
    return Table.new("dnd5e").import_files(source(data))


def item(name, weight="", count=1, **more):
    return {"itemname": name, "itemweight": weight, "itemcount": count, **more}


def character(*items, **more):
    fields = {"strength": "10", "strength_base": 10, "strength_save_bonus": 0, "speed": "30"} | more
    for row, each in enumerate(items):
        fields |= {f"repeating_inventory_-a_{row}_{key}": value for key, value in each.items()}
    return {"name": "Ann", "attribs": [{"name": key, "current": value} for key, value in fields.items()]}


BUILD = {"repeating_traits_-a_name": "Powerful Build"}
PACKED = character(
    item("Rations (1 day)", "2", "3"),
    item("a set of common clothes", 3),
    item("Cheese", "4 lb", 0.5),
    item("Sash", itemmodifiers="Item Type: Gear, Strength +2"),
    gp="40",
    sp=10,
    weight="150 lbs",
    weighttotal=12,
)


def test_things_and_coins_come_to_the_sheets_total():
    change = imported(PACKED)
    ann = change.after["Ann"]
    assert [each.item for each in ann.carrier.gear[:2]] == ["ration", "common clothes"]
    assert (ann.load, ann.carrier.traits["body"]) == (6 + 3 + 2 + 1, 150)
    assert "the file says" not in " ".join(change.said)


def test_a_party_that_plays_in_kilograms():
    (sheet,) = roll20.FORMAT.read(PACKED, Names(Table.new("dnd5e").rules.in_unit("kg")), Doubts({}))
    assert (sheet.stored["load"], sheet.traits["body"], sheet.things[2].weight) == (6, 75, 1)


@pytest.mark.parametrize(
    ("data", "capacity"),
    [
        ({"type": "character", "character": character(size="Tiny")}, 75),
        (character(npc="1", npc_type="Large beast", npc_speed="40 ft., swim 20 ft."), 300),
        (character(**BUILD), 300),
        (character(carrying_capacity_mod="*2"), 300),
        (character(carrying_capacity_mod="*2", **BUILD), 300),
        (character(carrying_capacity_mod="+2"), 180),
        (character(item("Gauntlets of Ogre Power", itemmodifiers="Strength: 19"), strength=19), 285),
        (character(item("Gauntlets of Ogre Power", itemmodifiers="Strength: 19", equipped="0")), 150),
    ],
)
def test_capacity(data, capacity):
    assert imported(data).after["Ann"].limits[0] == capacity


def test_an_effect_counts_once_and_ends_with_its_item():
    table = Table.new("dnd5e")
    table.import_files(source(character(item("Sash", itemmodifiers="Strength +2"), strength=12)))
    assert table.show()["Ann"].limits[0] == 180
    table.drop("Ann", "Sash")
    assert table.show()["Ann"].limits[0] == 150


@pytest.mark.parametrize(
    ("data", "speed"),
    [
        (character(item("Chain Mail", 55)), 20),
        (character(item("Chain Mail", 55, equipped="0")), 30),
        (character(item("Chain Mail", 55), race="Dwarf", speed="25 ft."), 25),
    ],
)
def test_speed_in_heavy_armour(data, speed):
    assert imported(data).after["Ann"].effects["movement"] == speed


@pytest.mark.parametrize(
    ("data", "words"),
    [
        (character(item("Rock", 4), weighttotal="9"), "comes to 4, but the file says 9"),
        (character(item("Bedroll")), "no weight to Bedroll"),
        (character(item("Rock", "heavy")), "is no number"),
        (character(item("Balloon", -5)), "less than nothing"),
        (character(gp="lots"), "is no count of coins"),
        (character(item("Skates", itemmodifiers="Speed +10")), "Speed +10"),
        (character(carrying_capacity_mod="double"), "double"),
    ],
)
def test_what_is_doubtful_is_said(data, words):
    assert words in " ".join(imported(data).said)


def test_no_other_format_claims_it():
    assert [each.key for each in FORMATS if each.recognises(PACKED)] == ["roll20"]


def test_another_games_sheet_is_refused():
    with pytest.raises(BadInput, match="not on the D&D 5e"):
        imported({"name": "Ann", "attribs": [{"name": "strength", "current": 60}]})


@pytest.mark.parametrize("store", [{"integrants": {"integrants": {}}}, '{"integrants": {}}'])
def test_the_2024_sheet_is_refused_by_name_though_it_has_old_fields(store):
    with pytest.raises(BadInput, match="2024 sheet"):
        imported(character(item("Rock", 4), store=store))


@pytest.mark.parametrize(("answer", "load"), [("feet", 20), ("pieces", 1000)])
def test_a_count_that_may_be_a_length_is_asked_about(answer, load):
    table, file = Table.new("dnd5e"), source(character(item("Hempen rope", 10, 100)))
    with pytest.raises(Unclear, match="feet, or pieces"):
        table.import_files(file)
    assert table.import_files(file, answers={"choice.Hempen rope": answer}).after["Ann"].load == load


@given(st.data())
def test_any_damage_gives_a_character_or_our_error(data):
    check_survives(imported, damaged(data, PACKED))
