import json
from fractions import Fraction

import pytest
from damage import check_survives, damaged
from hypothesis import given
from hypothesis import strategies as st
from parties import held

from laden import BadInput, Source, Table


def imported(game, data, **options):
    table = game if isinstance(game, Table) else Table.new(game)
    return table.import_files(Source("sheet.json", json.dumps(data).encode()), **options)


def item(name, kind="loot", effects=(), **system):
    return {
        "_id": name,
        "name": name,
        "type": kind,
        "effects": list(effects),
        "system": {"quantity": 1, **system},
    }


def effect(key, mode, value, **more):
    return {"name": "Boon", "transfer": True, "changes": [{"key": key, "mode": mode, "value": value}], **more}


def actor(*items, version="5.0.0", effects=()):
    system = {
        "abilities": {"str": {"value": 10}},
        "traits": {"size": "med"},
        "currency": {"gp": 50, "pp": None},
    }
    stats = {"systemId": "dnd5e", "systemVersion": version}
    return {
        "name": "Ann",
        "type": "character",
        "system": system,
        "items": list(items),
        "effects": list(effects),
        "_stats": stats,
    }


ACTOR = actor(
    item("Backpack", "container", weight={"value": 5, "units": "lb"}, currency={"sp": 100}),
    item(
        "Ingot",
        weight={"value": 2, "units": "kg"},
        quantity=2,
        container="Backpack",
        price={"value": 5, "denomination": "sp"},
    ),
    item("Odd Satchel", "container", weight=1, properties=["weightlessContents"]),
    item("Anvil", weight=90, container="Odd Satchel"),
    item("Stray", weight=3, container="nowhere"),
    item("Eaten", weight=3, quantity=0),
    item("Dwarven Mail", "equipment", weight=50, equipped=True, strength=13),
    item("Fireball", "spell"),
)


def test_a_foundry_actor():
    change = imported("dnd5e", ACTOR)
    ann = change.after["Ann"]
    assert (ann.load, ann.effects["movement"]) == (5 + 2 + 10 + 1 + 3 + 50 + 1, 20)
    assert ann.carrier.gear[0].holds[0].value == 0.5
    assert "Skipped Eaten: they have none." in change.said


def test_a_version_1_actor_is_checked_against_its_stored_load():
    system = actor()["system"] | {"attributes": {"encumbrance": {"value": 99}}}
    old = {
        "name": "Ann",
        "type": "character",
        "data": system,
        "items": [{"name": "Rock", "type": "loot", "data": {"weight": 4, "price": "2"}}],
    }
    assert "Ann's load comes to 5, but the file says 99; the items' is used." in imported("dnd5e", old).said


STRONG = effect("system.abilities.str.value", 4, "20")


@pytest.mark.parametrize(
    ("source", "capacity"),
    [
        (item("Belt", "equipment", [STRONG], equipped=True), 300),
        (item("Belt", "equipment", [STRONG], equipped=False), 150),
        (item("Gauntlets of Ogre Power", "equipment", [STRONG], equipped=True, attunement="required"), 150),
        (item("Potion", "consumable", [STRONG | {"transfer": False}]), 150),
        (item("Feat", "feat", [STRONG | {"disabled": True}]), 150),
        (item("Feat", "feat", [effect("flags.dnd5e.powerfulBuild", 5, "true")]), 300),
        (
            item(
                "Feat",
                "feat",
                [
                    effect("system.attributes.encumbrance.multipliers.overall", 1, "2"),
                    effect("system.attributes.encumbrance.bonuses.maximum", 2, "25"),
                ],
            ),
            325,
        ),
    ],
)
def test_only_effects_in_force_change_the_limits(source, capacity):
    assert imported("dnd5e", actor(source)).after["Ann"].limits[0] == capacity


def test_before_version_3_an_effect_is_on_both_item_and_actor_and_counts_once():
    boon = effect("system.abilities.str.value", 2, "2", origin="Actor.x.Item.Feat")
    assert (
        imported("dnd5e", actor(item("Feat", "feat", [boon]), version="2.4.1", effects=[boon]))
        .after["Ann"]
        .limits[0]
        == 180
    )


def test_containers_in_a_ring_lose_nothing():
    ring = actor(
        item("A", "container", weight=1, container="B"), item("B", "container", weight=2, container="A")
    )
    assert imported("dnd5e", ring).after["Ann"].load == 4


def test_importing_again_updates_and_is_one_edit():
    table = Table.new("dnd5e")
    imported(table, actor(item("Rock", weight=400), item("Feat", "feat", [STRONG])))
    table.pin("Ann", "gp")
    ann = imported(table, actor(item("Rock", weight=400)), accept=True).after["Ann"]
    assert (held(table, "Ann"), ann.tier, ann.carrier.gear[1].pinned) == (
        {"Rock": 1, "gp": 50},
        "overloaded",
        True,
    )
    table.undo()
    assert table.show()["Ann"].limits[0] == 300


def test_of_two_files_for_one_character_the_last_is_used_and_that_is_said():
    table = Table.new("dnd5e")
    files = (Source("a.json", json.dumps(actor(item(name, weight=1))).encode()) for name in ("Rock", "Shell"))
    assert "only the last is used" in table.import_files(*files).said[-1]
    assert held(table, "Ann") == {"Shell": 1, "gp": 50}


def row(name, weight, **more):
    return {"description": name, "quantity": 1, "weight": weight, **more}


def sheet(*equipment, **more):
    attributes = [{"attr_id": "st", "calc": {"value": 11}}, {"attr_id": "basic_move", "calc": {"value": 6}}]
    return {
        "version": 5,
        "profile": {"name": "Ann", "weight": "1,100 lb"},
        "attributes": attributes,
        "equipment": list(equipment),
        **more,
    }


def change(weight, stage="to_original_weight", **more):
    return {"weight": weight, "weight_type": stage, **more}


SHEET = sheet(
    row("Bag", "1 lb", children=[row("Gem", "8 oz", quantity=4, value="1,000")], modifiers=[change("+1 lb")]),
    other_equipment=[row("Bed", "80 lb")],
    calc={"lifting_st_bonus": 1, "basic_lift": "29 lb"},
)


def test_a_gcs_sheet():
    report = imported("gurps", SHEET, to="Anna").after
    assert (report["Anna"].load, report["Anna"].limits[0], report["Anna"].effects["movement"]) == (4, 29, 6)
    assert (report.places[1].label, report.places[1].amount) == ("Anna's stash", 80)


HALF_LESS_ONE = [{"type": "contained_weight_reduction", "reduction": each} for each in ("50%", "1 lb")]


@pytest.mark.parametrize(
    ("equipment", "load"),
    [
        (row("A", "10 lb", modifiers=[change("+2 lb"), change("+50%"), change("+9 lb", disabled=True)]), 17),
        (
            row("A", "9 lb", modifiers=[change("+1 kg", "to_base_weight"), change("x2/3", "to_base_weight")]),
            8,
        ),
        (row("A", "8", modifiers=[{"children": [change("x50%", "to_final_weight")]}]), 4),
        (row("A", "1 lb", level=3, modifiers=[change("+2 lb", weight_is_per_level=True)]), 7),
        (row("A", "1 lb", modifiers=[change("-5 lb")]), 0),
        (row("A", "4 lb", quantity=2.5), 10),
        (row("A", "5 lb", quantity=2, children=[row("B", "6 lb")], features=HALF_LESS_ONE), 14),
        (row("A", "", quantity=2, base_weight="self.level * 3", calc={"extended_weight": "9 lb"}), 9),
    ],
)
def test_gcs_weights(equipment, load):
    assert imported("gurps", sheet(equipment)).after["Ann"].load == load


def test_a_basic_lift_from_rules_that_we_lack_is_kept():
    assert imported("gurps", sheet(calc={"basic_lift": "25.5 lb"})).after["Ann"].limits[0] == Fraction(51, 2)


@pytest.mark.parametrize(
    ("game", "data", "message"),
    [
        ("nephilim", ACTOR, "the party plays Nephilim"),
        ("dnd5e", SHEET, "a character from GCS"),
        ("dnd5e", ACTOR | {"_stats": {"systemId": "pf2e"}}, "pf2e"),
        ("gurps", SHEET | {"version": 9}, "formats 2 to 5"),
        ("gurps", sheet(row("A", "1 lb", quantity=10**9, children=[row("B", "1")])), "100,000 entries"),
        ("gurps", [1], "does not read this kind"),
    ],
)
def test_other_files_are_refused_in_words(game, data, message):
    with pytest.raises(BadInput, match=message):
        imported(game, data)


def test_import_starts_a_party_for_the_right_game_unless_it_fails(laden, folder):
    (folder / "ann.json").write_text(json.dumps(actor(item("Monk", "class", source={"rules": "2024"}))))
    (folder / "bad.txt").write_text("a whatsit")
    laden("import ann.json bad.txt", exits=2)
    assert not (folder / "party.toml").exists()
    laden("import ann.json")
    assert Table.open().party.rules == "dnd5e-2024"


@given(
    st.data(),
    st.sampled_from(
        [("dnd5e", ACTOR), ("dnd5e", actor(item("Belt", "equipment", [STRONG]))), ("gurps", SHEET)]
    ),
)
def test_any_damage_to_a_sheet_gives_a_character_or_our_error(data, sample):
    check_survives(lambda file: imported(sample[0], file), damaged(data, sample[1]))


def test_half_an_emoji_in_a_name_is_replaced():
    assert "x?" in " ".join(imported("dnd5e", actor(item("x\ud83d", quantity=0))).said)
