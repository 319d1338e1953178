"""Characters with known gear, in each tool's format. What is imported must be what was meant."""

import json
from collections import Counter
from fractions import Fraction
from typing import NamedTuple

import pytest
from damage import damaged
from hypothesis import given
from hypothesis import strategies as st
from parties import held

from laden import BadInput, Source, Table, Unclear


class Item(NamedTuple):
    name: str
    qty: int = 1
    weight: float = 1
    is_packed: bool = False
    is_weapon: bool = False


# The books' own weights, in pounds and in Bulk. Pathbuilder gives none, so its things must be listed.
POUNDS = {"Mace": 4, "Crowbar": 5, "Bedroll": 7, "Zorble": 0.25, "Wyvern Egg": 12.5, "Lucky Pebble": 0}
BULK = {"Longsword": 1, "Cookware": 2, "Bedroll": 0.1, "Compass": 0, "Torch": 0.1}
BAG = Item("Sack", weight=0.5)


def dndbeyond(items, coins, n):
    def row(item):
        sort = "Weapon" if item.is_weapon else "Other Gear"
        definition = {
            "name": item.name,
            "weight": n(item.weight),
            "filterType": sort,
            "isContainer": item is BAG,
        }
        return {
            "id": item.name,
            "quantity": n(item.qty),
            "containerEntityId": "Sack" if item.is_packed else 1,
            "definition": definition,
        }

    rows = [row(each) for each in items]
    stats = {"stats": [{"id": 1, "value": n(12)}], "bonusStats": []}
    return {"name": "Ann", **stats, "weight": n(140), "currencies": coins, "inventory": rows}, rows


def foundry_dnd5e(items, coins, n):
    def row(item):
        system = {"quantity": n(item.qty), "weight": {"value": n(item.weight), "units": "lb"}}
        kind = "container" if item is BAG else "weapon" if item.is_weapon else "loot"
        return {
            "_id": item.name,
            "name": item.name,
            "type": kind,
            "system": system | {"container": "Sack" if item.is_packed else None},
        }

    rows = [row(each) for each in items]
    system = {
        "abilities": {"str": {"value": n(12)}},
        "currency": coins,
        "details": {"weight": "about 140 lbs"},
    }
    return {
        "name": "Ann",
        "type": "character",
        "system": system,
        "items": rows,
        "_stats": {"systemId": "dnd5e"},
    }, rows


def roll20(items, coins, n):
    def fields(values, prefix=""):
        return [{"name": prefix + key, "current": value} for key, value in values.items()]

    def row(number, item):
        sort = "Melee Weapon" if item.is_weapon else "Adventuring Gear"
        values = {
            "name": item.name,
            "count": n(item.qty),
            "weight": n(item.weight),
            "modifiers": f"Item Type: {sort}",
        }
        return fields(values, f"repeating_inventory_-r{number}_item") + fields(
            {"equipped": "0"}, f"repeating_inventory_-r{number}_"
        )

    rows = [row(*each) for each in enumerate(items)]
    own = fields({"strength": n(12), "strength_save_bonus": 1, "weight": "140 lbs", **coins})
    return {"name": "Ann", "attribs": [*own, *(field for each in rows for field in each)]}, rows


def gcs(items, coins, n):
    def row(item):
        weapons = [{"usage": "Swung"}] if item.is_weapon else []
        return {
            "description": item.name,
            "quantity": n(item.qty),
            "weight": f"{item.weight} lb",
            "weapons": weapons,
        }

    rows = {each: row(each) for each in items}
    rows[BAG]["children"] = [rows[each] for each in items if each.is_packed]
    outer = [rows[each] for each in items if not each.is_packed]
    return {"version": 5, "profile": {"name": "Ann", "weight": "140 lb"}, "equipment": outer}, list(
        rows.values()
    )


def foundry_pf2e(items, coins, n):
    def row(item):
        system = {"quantity": n(item.qty), "bulk": {"value": n(0.1 if item is BAG else item.weight)}}
        kind = "backpack" if item is BAG else "weapon" if item.is_weapon else "equipment"
        return {
            "_id": item.name,
            "name": item.name,
            "type": kind,
            "system": system | {"containerId": "Sack" if item.is_packed else None},
        }

    def money(coin, count):
        system = {"quantity": count, "category": "coin", "price": {"value": {coin: 1}}}
        return {"name": "Pieces", "type": "treasure", "system": system}

    rows = [row(each) for each in items]
    gear = [*rows, *(money(*each) for each in coins.items())]
    system = {"abilities": {"str": {"mod": n(1)}}}
    return {
        "name": "Ann",
        "type": "character",
        "system": system,
        "items": gear,
        "_stats": {"systemId": "pf2e"},
    }, rows


def pathbuilder(items, coins, n):
    rows = [
        {"name": each.name, "qty": n(each.qty)}
        if each.is_weapon
        else [each.name, n(each.qty), *(["bag"] if each.is_packed else [])]
        for each in items
    ]
    build = {"name": "Ann", "ancestry": "Human", "abilities": {"str": n(12)}, "money": coins}
    build["weapons"] = [each for each in rows if isinstance(each, dict)]
    build["equipment"] = [each for each in rows if isinstance(each, list)]
    return {"build": build | {"equipmentContainers": {"bag": {"containerName": "Sack"}}}}, rows


GAMES = {dndbeyond: "dnd5e", foundry_dnd5e: "dnd5e", roll20: "dnd5e", gcs: "gurps"}
GAMES |= {foundry_pf2e: "pathfinder-2e", pathbuilder: "pathfinder-2e"}
each_tool = pytest.mark.parametrize("tool", GAMES)


def made_up(tool, random):
    """Items and coins, the file that has them, and its part for each item."""
    weights, case = (
        BULK if GAMES[tool] == "pathfinder-2e" else POUNDS,
        random.choice([str, str.lower, str.upper]),
    )
    names = random.sample(list(weights), random.randint(1, len(weights)))
    items = [Item(case(name), random.randint(1, 30), weights[name], random.random() < 0.4) for name in names]
    items.insert(random.randint(0, len(items)), BAG)
    coins = (
        {}
        if tool is gcs
        else {coin: random.randint(0, 3000) for coin in random.sample(["gp", "sp", "cp", "pp"], 2)}
    )

    def n(figure):
        return random.choice([figure, float(figure), str(figure)])

    file, parts = tool(items, {coin: n(count) for coin, count in coins.items()}, n)
    for part in (file, *parts):
        if isinstance(part, dict) and random.random() < 0.3:
            part["addedByAModule"] = {"weight": 99, "quantity": 99}
    return items, coins, file, parts


def imported(tool, file):
    table = Table.new(GAMES[tool])
    table.import_files(Source("ann.json", json.dumps(file).encode()))
    return table


def counts(table):
    return Counter({item.lower(): qty for item, qty in held(table, "Ann").items()})


@each_tool
@given(st.randoms(use_true_random=False))
def test_a_character_has_the_things_and_the_load_that_their_file_means(tool, random):
    items, coins, file, _ = made_up(tool, random)
    table = imported(tool, file)
    assert counts(table) == Counter({each.name.lower(): each.qty for each in items} | coins)
    gear, purse = (
        sum(each.qty * Fraction(str(each.weight)) for each in items if each is not BAG),
        sum(coins.values()),
    )
    is_bulk = GAMES[tool] == "pathfinder-2e"
    load = gear + (Fraction(1, 10) + purse // 1000 if is_bulk else Fraction(1, 2) + Fraction(purse, 50))
    assert table.show()["Ann"].load == load
    if tool is not roll20:  # whose sheet has no containers
        (sack,) = (each for each in table.party.carrier("Ann").gear if each.item.lower() == "sack")
        assert {each.item.lower() for each in sack.holds} == {
            each.name.lower() for each in items if each.is_packed
        }


@each_tool
@given(st.randoms(use_true_random=False), st.data())
def test_with_one_item_damaged_the_others_are_right_or_the_file_is_refused(tool, random, data):
    items, coins, file, parts = made_up(tool, random)
    number = random.choice([n for n, each in enumerate(items) if each is not BAG])
    junked = damaged(data, parts[number], times=1)
    if tool is roll20:
        file["attribs"] = [each for each in file["attribs"] if each not in parts[number]] + junked
    elif isinstance(junked, dict):
        parts[number] |= junked
    else:
        parts[number][:] = junked
    try:
        table = imported(tool, file)
    except BadInput as error:
        assert str(error)
    else:
        others = {each.name.lower(): each.qty for each in items if each is not items[number]} | coins
        assert {name: counts(table)[name] for name in others} == others


@each_tool
def test_an_unlisted_weapon_stays_when_packs_are_dropped(tool):
    file, _ = tool([BAG, Item("Zinger (offhand)", is_weapon=True), Item("Doodad")], {}, str)
    table = Table.new(GAMES[tool])
    table.import_files(Source("ann.json", json.dumps(file).encode()), weight=1)
    table.unload()
    assert held(table, "Ann") == {"Zinger (offhand)": 1}


@pytest.mark.parametrize("tool", [dndbeyond, foundry_dnd5e, roll20, gcs])
def test_a_character_can_be_carried_at_the_weight_that_their_file_gives(tool):
    table = imported(tool, tool([BAG], {}, str)[0]).acting(force=True)
    table.join("Bo", **{"st" if tool is gcs else "strength": 18})
    assert table.carry("Bo", "Ann").after["Bo"].load == Fraction(281, 2)


@pytest.mark.parametrize("tool", [dndbeyond, foundry_dnd5e, foundry_pf2e])
@pytest.mark.parametrize("weight", ["heavy", float("nan")])
def test_a_weight_that_is_no_number_is_asked_for(tool, weight):
    with pytest.raises(Unclear, match="Zorble"):
        imported(tool, tool([BAG, Item("Zorble", weight=weight)], {}, lambda figure: figure)[0])
