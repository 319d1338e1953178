import json
from fractions import Fraction

import pytest
from damage import check_survives, damaged
from hypothesis import given
from hypothesis import strategies as st

from laden import BadInput, Source, Table
from laden.exchange.characters import FORMATS, dndbeyond
from laden.reader.doubts import Doubts
from laden.reader.likeness import Names


def source(data):
    return Source("ann.json", json.dumps(data).encode())


def imported(data):
    return Table.new("dnd5e").import_files(source(data))


def grant(kind, what, value=None, **more):
    return {"type": kind, "subType": what, "value": value, **more}


def item(name, weight=0, qty=1, inside=1, equipped=False, attuned=False, currency=None, **definition):
    row = {"id": name, "entityTypeId": 7, "quantity": qty, "containerEntityId": inside, "currency": currency}
    definition = {"name": name, "weight": weight, **definition}
    return row | {"equipped": equipped, "isAttuned": attuned, "definition": definition}


def character(*items, strength=10, bonus=None, override=None, **more):
    scores = {"stats": strength, "bonusStats": bonus, "overrideStats": override}
    stats = {key: [{"id": 1, "value": value}] for key, value in scores.items()}
    race = {"sizeId": 4, "weightSpeeds": {"normal": {"walk": 30}}}
    return {"id": 1, "name": "Ann", "race": race, "inventory": list(items), **stats, **more}


def strong(value, **more):
    return grant("bonus", "strength-score", value, **more)


def magic(name, *grants, **more):
    return item(name, canAttune=True, grantedModifiers=grants, **{"equipped": True, "attuned": True} | more)


PLATE = item("Plate", 65, equipped=True, filterType="Armor", armorTypeId=3, strengthRequirement=15)
GIANT = grant("set", "strength-score", 21)
CHAMPION = [strong(4), grant("bonus", "ability-score-maximum", 4, statId=1)]
SOLDIER = {"definition": {"grantedFeats": [{"name": "Ability Scores"}]}}
NOVICE = [{"level": 3, "classFeatures": [{"definition": {"id": 9, "requiredLevel": 4}}]}]
PACKED = character(
    item("Backpack", 5, equipped=True, isContainer=True, capacityWeight=30, currency={"sp": 100}),
    item("Rations (1 day)", 2, 3, "Backpack"),
    item("Odd Satchel", 1, equipped=True, isContainer=True, weightMultiplier=0, capacityWeight=100),
    item("Anvil", 90, inside="Odd Satchel"),
    item("Crossbow Bolts", 1.5, 40, bundleSize=20, cost=1),
    item("Caltrops (bag of 20)", 2, 40, bundleSize=20, cost=1),
    magic("Sash", GIANT, strong(1)),
    currencies={"gp": 50},
    weight=150,
    modifiers={"class": CHAMPION},
    characterValues=[{"typeId": 8, "valueId": "Anvil", "valueTypeId": "7", "value": "Old Faithful"}],
    customItems=[{"id": 5, "name": "Idol", "weight": 4, "quantity": 2}],
)


@pytest.mark.parametrize(
    ("data", "strength"),
    [
        (character(modifiers={key: [strong(1)] for key in ("race", "class", "feat", "background")}), 14),
        (character(strength=19, modifiers={"race": [strong(2)]}), 20),
        (character(strength=19, bonus=2, modifiers={"race": [strong(2)]}), 22),
        (character(strength=20, modifiers={"class": CHAMPION}), 24),
        (character(strength=20, modifiers={"feat": [strong(1, restriction="Maximum of 30")]}), 21),
        (character(classes=NOVICE, modifiers={"class": [strong(2, componentId=9)]}), 10),
        (character(background=SOLDIER, modifiers={"race": [strong(2)], "feat": [strong(1)]}), 11),
        (character(magic("Belt of Hill Giant Strength", GIANT), override=8), 8),
        (character(magic("Belt of Hill Giant Strength", GIANT), modifiers={"item": [GIANT]}), 21),
        (character(magic("Belt of Hill Giant Strength", GIANT, attuned=False)), 10),
        (character(magic("Sash", GIANT, equipped=False)), 10),
        (character(item("Sack"), magic("Sash", GIANT, inside="Sack")), 21),
        (character(magic("Stone", strong(2)), strength=19), 20),
        (character(item("Brew", equipped=True, isConsumable=True, grantedModifiers=[GIANT])), 10),
    ],
)
def test_strength_is_rebuilt_from_its_parts(data, strength):
    assert imported(data).after["Ann"].limits[0] == 15 * strength


def test_an_effect_counts_once_and_ends_with_its_item():
    table = Table.new("dnd5e")
    for _ in range(2):
        table.import_files(source(character(magic("Sash", strong(2)))))
    assert table.show()["Ann"].limits[0] == 180
    table.drop("Ann", "Sash")
    assert table.show()["Ann"].limits[0] == 150


def test_size_and_powerful_build():
    goliath = character(modifiers={"race": [grant("carrying-capacity", "large")]})
    assert imported(goliath).after["Ann"].limits[0] == 300
    assert imported(character(race={"sizeId": 2})).after["Ann"].limits[0] == 75
    chosen = character(race={"sizeId": 10}, modifiers={"race": [grant("size", "small")]})
    assert imported(chosen).after["Ann"].carrier.traits["size"] == "small"


FAST = {"class": [grant("bonus", "speed", 10, restriction="when not in heavy armor")]}
MONK = {"class": [grant("bonus", "unarmored-movement", 10)]}


@pytest.mark.parametrize(
    ("data", "speed"),
    [
        (character(PLATE), 20),
        (character(PLATE | {"equipped": False}), 30),
        (character(PLATE, modifiers={"race": [grant("ignore", "heavy-armor-speed-reduction")]}), 30),
        (character(PLATE, race={"fullName": "Hill Dwarf", "weightSpeeds": {"normal": {"walk": 25}}}), 25),
        (character(item("Mithral Plate", 65, equipped=True, strengthRequirement=15)), 30),
        (character(item("Carapace", 50, equipped=True, strengthRequirement=13)), 20),
        (character(modifiers=FAST), 40),
        (character(PLATE, strength=15, modifiers=FAST), 30),
        (character(modifiers=MONK), 40),
        (character(item("Shield", 6, equipped=True, filterType="Armor"), modifiers=MONK), 30),
        (character(modifiers={"race": [grant("set", "innate-speed-walking", 35)]}), 35),
        (character(modifiers=FAST, customSpeeds=[{"movementId": 1, "distance": 15}]), 15),
    ],
)
def test_speed(data, speed):
    assert imported(data).after["Ann"].effects["movement"] == speed


def test_containers_bundles_coins_and_custom_items():
    ann = imported(PACKED).after["Ann"]
    assert ann.load == (5 + 2 + 6) + 1 + 3 + 4 + 8 + 1
    assert [(each.item, each.qty) for each in ann.carrier.gear[0].holds] == [("ration", 3), ("sp", 100)]
    assert [(each.item, each.qty) for each in ann.carrier.gear[2:4]] == [
        ("crossbow bolt", 40),
        ("caltrops", 2),
    ]


def test_a_party_that_plays_in_kilograms():
    (sheet,) = dndbeyond.FORMAT.read(PACKED, Names(Table.new("dnd5e").rules.in_unit("kg")), Doubts({}))
    satchel = sheet.things[1]
    assert (sheet.traits["body"], satchel.weight, satchel.capacity) == (75, Fraction(1, 2), 50)


@pytest.mark.parametrize(
    ("name", "listed"),
    [
        ("Rope, Hempen (50 feet)", "hempen rope"),
        ("Crossbow, Light", "light crossbow"),
        ("Oil (flask)", "oil"),
    ],
)
def test_a_listed_thing_is_known_and_keeps_the_files_weight(name, listed):
    (entry,) = imported(character(item(name, 7))).after["Ann"].carrier.gear
    assert (entry.item, entry.weight) == (listed, 7)


def test_a_players_own_name_weight_and_cost():
    own = [(8, 7, "Biter"), (22, 7, 0), (19, 7, 99), (8, 6, "Something else's")]
    values = [{"typeId": kind, "valueId": "Dagger", "valueTypeId": of, "value": v} for kind, of, v in own]
    (entry,) = imported(character(item("Dagger", 1), characterValues=values)).after["Ann"].carrier.gear
    assert (entry.item, entry.like, entry.weight, entry.value) == ("Biter", "dagger", 0, 99)


def test_nothing_is_lost_or_doubled():
    ring = item("A", 1, inside="B"), item("B", 2, inside="A")
    idol = item("Idol", 4, id=5, isCustomItem=True)
    data = character(*ring, idol, customItems=[{"id": 5, "name": "Idol", "weight": 4}])
    assert imported(data).after["Ann"].load == 7


@pytest.mark.parametrize(
    ("data", "words"),
    [
        (character(currencies={"gp": 1}, preferences={"ignoreCoinWeight": True}), "coins are counted"),
        (character(preferences={"encumbranceType": 3}), "dnd5e-variant"),
        (character(item("Chest", 25, isContainer=True)), "not equipped"),
        (character(item("Vial", qty=0)), "Skipped Vial"),
        (character(item("Balloon", -5)), "less than nothing"),
        (character(modifiers={"feat": [grant("bonus", "speed", 10, restriction="at night")]}), "at night"),
    ],
)
def test_what_differs_from_the_site_is_said(data, words):
    assert words in " ".join(imported(data).said)


def test_the_edition_is_that_of_the_class_or_species():
    modern = character(classes=[{"definition": {"sources": [{"sourceId": 145}]}}])
    assert (source({"data": modern}).game(), source({"character": PACKED}).game()) == ("dnd5e-2024", "dnd5e")


def test_no_other_format_claims_it():
    assert [each.key for each in FORMATS if each.recognises({"data": PACKED})] == ["dndbeyond"]


def test_a_character_needs_a_strength():
    with pytest.raises(BadInput, match="no Strength"):
        imported(character(strength=None))


@given(st.data())
def test_any_damage_gives_a_character_or_our_error(data):
    check_survives(imported, damaged(data, PACKED))
