"""What the players see."""

import json

import pytest
from parties import held

from laden import NotAllowed, Source, Thing

SEALED_CHEST = {
    "name": "Cy",
    "type": "character",
    "_stats": {"systemId": "dnd5e", "systemVersion": "6.0.0"},
    "system": {"abilities": {"str": {"value": 10}}},
    "items": [
        {
            "_id": "a",
            "name": "Chest of the Lich",
            "type": "container",
            "system": {
                "identified": False,
                "unidentified": {"name": "Sealed Chest"},
                "properties": ["unidentifiedContents"],
                "weight": {"value": 25, "units": "lb"},
                "currency": {"pp": 300},
            },
        },
        {
            "_id": "b",
            "name": "Phylactery",
            "type": "loot",
            "system": {"container": "a", "weight": {"value": 1}},
        },
    ],
}


@pytest.fixture
def player(dnd):
    return dnd.acting("Ann", player=True)


def test_seen_as_a_listed_thing_it_is_that_thing_price_and_all(dnd, player):
    dnd.add("Ann", "2 potions of healing", Thing("potion of poison", seen_as="potion of healing"))
    assert [(each.item, each.qty) for each in player.party.carrier("Ann").gear] == [("potion of healing", 3)]
    assert player.worth()[0].gear == 150
    player.sell("Ann", "3 potions of healing")
    assert held(dnd, "Ann") == {"gp": 75}


def test_seen_as_anything_else_it_has_no_price(dnd, player):
    dnd.add("Ann", "potion of poison", seen_as="red potion")
    assert (player.worth()[0].gear, player.worth()[0].unpriced) == (0, 1)
    with pytest.raises(NotAllowed):
        player.sell("Ann", "red potion", price=5)


def test_an_empty_bag_is_what_it_is_seen_as_and_a_filled_one_is_felt(dnd, player):
    dnd.add("Ann", "bag of holding", seen_as="sack")
    dnd.add("ground", "crowbar")
    sack = player.rules.facts(player.party.carrier("Ann").gear[0])
    assert (sack.weight, sack.capacity, sack.scale) == (15, 30, 1)
    assert player.acting(dry_run=True).give("ground", "Ann", "crowbar", into="sack").after["Ann"].load == 20
    assert player.give("ground", "Ann", "crowbar", into="sack").after["Ann"].load == 15


def test_armour_has_none_of_the_effects_of_its_look(dnd, player):
    dnd.add("Ann", "leather armor", seen_as="plate armor")
    assert player.show()["Ann"].effects == dnd.show()["Ann"].effects == {"movement": 30}


@pytest.mark.parametrize("is_disguised_first", [True, False])
def test_what_came_out_of_a_disguised_bag_does_not_name_it_and_goes_back_in(dnd, player, is_disguised_first):
    dnd.add("Ann", "bag of holding (crowbar)")
    steps = [lambda: dnd.mark("Ann", "bag of holding", seen_as="sack"), lambda: dnd.drop("Ann", "crowbar")]
    for step in steps if is_disguised_first else reversed(steps):
        step()
    assert "holding" not in player.export() + repr(player.party)
    player.reclaim()
    assert [each.item for each in dnd.party.carrier("Ann").gear[0].holds] == ["crowbar"]


@pytest.mark.parametrize("by_a_player", [False, True])
def test_what_is_in_a_sealed_chest_is_not_seen_but_weighs(dnd, player, by_a_player):
    file = Source("cy.json", json.dumps(SEALED_CHEST).encode())
    seat = player if by_a_player else dnd
    seat.import_files(file)
    assert (held(player, "Cy"), player.show()["Cy"].load) == ({"Sealed Chest": 1}, 25 + 1 + 6)
    assert not any(each in player.export() + str(player.log()) for each in ("Lich", "Phylactery", "pp"))
    assert seat.import_files(file).line == 0
    player.give("Cy", "Bo", "chest")
    dnd.reveal("Bo", "Sealed Chest")
    assert held(player, "Bo") == {"Chest of the Lich": 1, "Phylactery": 1, "pp": 300}
