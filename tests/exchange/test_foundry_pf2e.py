import json
from fractions import Fraction

import pytest

from laden import BadInput, Source, Table
from laden.exchange.characters.foundry_pf2e import FORMAT


def item(name, kind="equipment", bulk=0, carry="worn", **system):
    bulk = bulk if isinstance(bulk, dict) else {"value": bulk}
    equipped = {"carryType": carry, "inSlot": carry == "worn"}
    return {"_id": name, "name": name, "type": kind, "system": {"bulk": bulk, "equipped": equipped, **system}}


def part(kind, name="Part", **system):
    return {"name": name, "type": kind, "system": system}


def actor(*items, kind="character", level=1, **system):
    system["details"] = {"level": {"value": level}}
    items = [*items, part("ancestry", size="med", speed=25)]
    return {"name": "Ann", "type": kind, "system": system, "items": items, "_stats": {"systemId": "pf2e"}}


def imported(data):
    return Table.new("pathfinder-2e").import_files(Source("ann.json", json.dumps(data).encode()))


def carries(more):
    paths = ("inventory.bulk.encumberedAfterAddend", "inventory.bulk.maxAddend")
    return [{"key": "ActiveEffectLike", "mode": "add", "path": path, "value": more} for path in paths]


def faster(value, **more):
    return [{"key": "FlatModifier", "selector": "land-speed", "value": value, **more}]


STR = {"0": {"value": ["str"]}}
BRAWNY = (
    part("ancestry", boosts=STR),
    part("background", boosts={"0": {"value": ["str", "con"], "selected": "str"}}),
    part("class", keyAbility={"value": ["str"], "selected": None}),
)
BUILD = {"attributes": {"boosts": {level: ["str"] for level in ("1", "5", "10")}}}
BELT = {"usage": {"value": "wornbelt"}}
APEX = item("Girdle", apex={"attribute": "str", "selected": True}, **BELT)
PACK = {"value": 0, "heldOrStowed": 0.1, "capacity": 4, "ignored": 2}
POUCH = {"value": 1, "heldOrStowed": 1, "capacity": 25, "ignored": 25}


@pytest.mark.parametrize(
    ("data", "limit"),
    [
        (actor(*BRAWNY, build=BUILD), 9),
        (actor(*BRAWNY, build=BUILD, level=5), 9),
        (actor(*BRAWNY, build=BUILD, level=10), 10),
        (actor(*BRAWNY, APEX, build=BUILD, level=10), 11),
        (actor(APEX), 9),
        (actor(part("ancestry", flaws=STR, voluntary={"flaws": ["str"]})), 3),
        (actor(part("ancestry", flaws=STR, alternateAncestryBoosts=["str", "dex"])), 6),
        (actor(*BRAWNY, abilities={"str": {"mod": 1}}), 6),
        (actor(abilities={"str": {"value": 14}}), 7),
        (actor(part("heritage", rules=[{"key": "CreatureSize", "value": "large"}])), 10),
        (actor(part("feat", "Hefty Hauler", rules=carries(2))), 7),
        (actor(part("effect", "Ant Haul", rules=carries(3))), 8),
        (actor(item("Lifting Belt", rules=carries(1), **BELT)), 6),
        (actor(item("Lifting Belt", rules=carries(2), **BELT)), 7),
        (actor(item("Lifting Belt", carry="stowed", rules=carries(1), **BELT)), 5),
    ],
)
def test_limits(data, limit):
    assert imported(data).after["Ann"].limits[0] == limit


@pytest.mark.parametrize(
    ("items", "load"),
    [
        ([item("Backpack", "backpack", PACK), item("Ore", bulk=3, containerId="Backpack")], "1"),
        ([item("Knapsack", "backpack", PACK), item("Ore", bulk=3, containerId="Knapsack")], "1"),
        ([item("Void", "backpack", POUCH), item("Ore", bulk=20, containerId="Void")], "1"),
        ([item("A", "backpack", 1, containerId="B"), item("B", "backpack", 2, containerId="A")], "3"),
        ([item("Arrows", "ammo", 0.1, quantity=29, price={"per": 10})], "0.2"),
        ([item("Flechas", "ammo", 0.1, slug="arrows", quantity=29, price={"per": 10})], "0.2"),
        ([item("Rounds", "ammo", 0.1, quantity=30, price={"per": 10})], "0.3"),
        ([item("Rounds", "ammo", 0.1, quantity=29, price={"per": 10})], "0.2"),
        ([item("Slugs", "ammo", 0.1, quantity=14, price={"per": 5})], "0.2"),
        ([item("Or", "treasure", 1, quantity=2500, category="coin", price={"value": {"gp": 1}})], "2"),
        ([item("Bastard Sword", "weapon", 1, size="lg")], "2"),
        ([item("Odd Suit", "armor", 2, carry="stowed")], "3"),
        ([item("Splint", bulk=0)], "0"),
        ([item("Attelle", bulk=0, slug="splint")], "0"),
        ([item("Tack", bulk=2)], "2"),
        ([item("Hide", "treasure", 0.1)], "0.1"),
        ([item("Splint", "armor", 3, carry="stowed")], "4"),
        ([item("Chain", "armor", 2, carry="stowed")], "3"),
        ([item("Steel Shield", "armor", 1, carry="stowed", category="shield")], "1"),
        ([item("Ore", bulk=3, carry="dropped"), item("Slag", bulk=3, quantity=0)], "0"),
        ([part("equipment", "Old", weight={"value": "L"}, quantity=3)], "0.3"),
    ],
)
def test_bulk(items, load):
    assert imported(actor(*items)).after["Ann"].load == Fraction(load)


@pytest.mark.parametrize(
    ("items", "speed"),
    [
        ([item("Full Plate", "armor", 4, strength=4, speedPenalty=-10)], 15),
        ([item("Odd Suit", "armor", 2, strength=0, speedPenalty=-10)], 20),
        ([item("Odd Suit", "armor", 2, speedPenalty=-10), part("feat", "Unburdened Iron")], 25),
        ([part("feat", rules=faster(5)), item("Clogs", rules=faster(5), **BELT)], 35),
        ([item("Clogs", carry="stowed", rules=faster(5), **BELT)], 25),
    ],
)
def test_speed(items, speed):
    assert imported(actor(*items)).after["Ann"].effects["movement"] == speed


@pytest.mark.parametrize("rules", [faster("@actor.level"), faster(10, predicate=["rage"])])
def test_a_rule_that_is_not_a_plain_sum_is_noted(rules):
    change = imported(actor(part("feat", "Dash", rules=rules)))
    assert change.after["Ann"].effects["movement"] == 25
    assert "Left out what Dash does" in change.said[-1]


def test_runes_set_the_price():
    sword = item("Longsword", "weapon", 1, price={"value": {"gp": 1}}, runes={"potency": 1, "striking": 1})
    (entry,) = imported(actor(sword)).after["Ann"].carrier.gear
    assert (entry.item, entry.like, entry.value) == ("+1 striking Longsword", "longsword", 100)


@pytest.mark.parametrize(
    ("more", "value"),
    [
        ({}, 4),
        ({"size": "tiny"}, 2),
        ({"price": {"value": {"gp": 2}, "sizeSensitive": True}}, 4),
        ({"price": {"value": {"gp": 2}, "sizeSensitive": False}}, 2),
        ({"traits": {"value": ["magical"]}}, 2),
        ({"runes": {"potency": 1}}, 35),
    ],
)
def test_a_big_thing_is_dearer_unless_it_is_magic_or_the_file_fixes_its_price(more, value):
    system = {"size": "lg", "price": {"value": {"gp": 2}}} | more
    after = imported(actor(item("Greatsword", "weapon", 2, **system))).after
    assert after.rules.facts(after["Ann"].carrier.gear[0]).value == value


def test_the_price_of_its_size_does_not_make_gear_treasure():
    pots = item("Cookware", bulk=2, size="huge", price={"value": {"gp": 1}})
    (entry,) = imported(actor(pots)).after["Ann"].carrier.gear
    assert (entry.value, entry.treasure) == (4, None)


def test_a_namesake_of_listed_armour_is_not_that_armour():
    (entry,) = imported(actor(item("Splint"))).after["Ann"].carrier.gear
    assert (entry.item, entry.like) == ("Splint (equipment)", "")


def test_an_unidentified_item_keeps_its_secret():
    hidden = {"status": "unidentified", "unidentified": {"name": "Dagger"}}
    knife = item(
        "Doom", "weapon", 0.1, price={"value": {"gp": 900}}, identification=hidden, rules=faster("?")
    )
    change = imported(actor(knife))
    (entry,) = change.after["Ann"].carrier.gear
    assert (entry.item, entry.seen_as, entry.value) == ("Doom", "Dagger", 900)


@pytest.mark.parametrize("kind", ["party", "loot"])
def test_a_stash_is_a_place(kind):
    place = imported(actor(item("Ore", bulk=3), kind=kind)).after.places[-1]
    assert (place.label, place.amount) == ("Ann", 3)


def test_other_files():
    assert not FORMAT.recognises(actor() | {"_stats": {"systemId": "dnd5e"}})
    assert not FORMAT.recognises({"system": {}, "items": [part("weapon", equipped=True)]})
    assert FORMAT.recognises(actor() | {"_stats": None})
    with pytest.raises(BadInput, match="not a character"):
        imported(actor(kind="hazard"))


@pytest.mark.parametrize(("carry", "other", "speed"), [("worn", 5, 35), ("worn", 15, 40), ("stowed", 15, 35)])
def test_of_item_bonuses_to_speed_only_the_best_that_is_worn_counts(carry, other, speed):
    anklets = item("Anklets", carry=carry, rules=faster(other, type="item"), usage={"value": "wornanklets"})
    shoes = item("Swift Clogs", rules=faster(10, type="item"), usage={"value": "wornshoes"})
    assert imported(actor(anklets, shoes)).after["Ann"].effects["movement"] == speed


def test_what_is_dropped_is_not_carried_though_it_names_a_container_that_is_gone():
    assert imported(actor(item("Anvil", bulk=4, carry="dropped", containerId="gone"))).after["Ann"].load == 0
