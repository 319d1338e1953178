"""What users stored opens, whole, in every later release. Never change the files in tests/formats."""

import shutil
from fractions import Fraction
from pathlib import Path
from zlib import crc32

import pytest
from parties import held

from laden import NotAllowed, Refused, Table
from laden.rules.names import blurred


def opened(folder, name):
    shutil.copytree(Path(__file__).parent / "formats" / name, folder, dirs_exist_ok=True)
    (folder / "history.sqlite").rename(".party.toml.history")
    return Table.open()


def test_a_party_its_rule_file_and_its_history_of_format_1_open(folder, laden):
    shutil.copytree(Path(__file__).parent / "formats" / "1", folder, dirs_exist_ok=True)
    (folder / "history.sqlite").rename(".party.toml.history")
    assert "1 of 1 cases hold" in laden("rules --check house.toml")
    table = Table.open()
    ann = table.show()["Ann"]
    # Base 1, mail 10 worn and 20 spare, the pack 2 + (3 + 1) / 2 - 1, flasks 1, Bo 20 + 1, and log 8 / 4.
    assert (ann.load, ann.limits, ann.tier) == (58, [Fraction(109, 2), 109], "heavy")
    assert ann.effects == {"movement": 3, "dice": 0, "target": 5}
    assert [table.show()[name].load for name in ("Ox", "Wain")] == [1 + 6 + 31, 50]
    assert [(each.who, each.undone) for each in table.log()] == [
        ("terminal", True),
        ("by hand", False),
        ("terminal", False),
        ("", False),
    ]
    table.redo()
    assert held(table, "inn") == {}
    for _ in range(3):
        table.undo()
    assert held(table, "camp") == {"magic sack": 1, "twine": 1}


def test_a_history_of_format_2_opens(folder):
    table = opened(folder, "2")
    assert [(each.id, each.undoes, each.state) for each in table.log(4)] == [
        (8, None, "undone by Zoe"),
        (7, 4, ""),
        (6, None, ""),
        (5, None, ""),
    ]
    table.undo(5)
    table.reclaim()
    assert [(each.item, each.worn, each.holds[0].qty) for each in table.party.carrier("Ann").gear] == [
        ("backpack", 1, 2)
    ]


def test_a_party_with_a_retainer_and_a_pack_that_is_down_opens():
    table = Table.from_text((Path(__file__).parent / "formats" / "0.2.0" / "party.toml").read_text())
    table.reclaim()
    table.split()
    assert held(table, "Ann") == {"sword": 1, "gp": 230, "backpack": 1, "torch": 3}
    assert (held(table, "Hob"), held(table, "Mule")) == ({"gp": 100}, {"rope": 1})


def test_a_line_that_an_old_history_took_back_stands_or_does_not(folder):
    table = opened(folder, "2")
    before = table.party
    with pytest.raises(Refused, match="Line 4 is undone already"):
        table.undo(4)
    what = table.undo(7)
    with pytest.raises(Refused, match="Line 4 stands already"):
        table.undo(7)
    assert (table.undo(), table.party) == (what, before)


@pytest.mark.parametrize(("commit", "load", "lines"), [("ff6ea5f", "63", 9), ("4407b0c", "72.69", 13)])
def test_what_an_earlier_release_wrote_opens_with_every_line_of_its_history(folder, commit, load, lines):
    """Each folder was written by the commands of that commit, and the figures are what it printed."""
    table = opened(folder, commit)
    stored = table.party
    assert [table.show()[name].load for name in ("Ann", "Mule")] == [Fraction(load), 6]
    assert [each.undone for each in table.log()] == [True] + [False] * (lines - 1)
    table.redo()
    assert table.show()["Ann"].load == Fraction(load) + 1  # the house rule has 100 coins to the pound
    for _ in range(lines - 1):
        table.undo()
    assert not table.party.carriers
    for _ in range(lines - 2):
        table.redo()
    assert table.party == stored


def test_a_name_that_the_catalogue_no_longer_lists_still_opens(folder):
    name, listed = "Odo's salve", "healing salve"
    digest = crc32(blurred(name).encode())
    (folder / "house.toml").write_text(
        f'extends = "dnd5e"\nitems."{listed}" = {{ weight = 2, formerly = [{digest}] }}'
    )
    (folder / "party.toml").write_text(f'rules = "house.toml"\n[places.ground]\ngear = ["2 {name.lower()}s"]')
    assert held(Table.open(), "ground") == {listed: 2}


def test_a_history_of_format_3_keeps_its_secrets_its_renaming_and_its_undone_line(folder):
    table = opened(folder, "3")
    assert table.show()["Ann"].load == 55 + 1 + 2  # chain mail, 100 coins by the house rule, two torches
    assert [(each.money, each.undone) for each in table.log(money="Ann")] == [(-30, True), (100, False)]
    assert len(table.log()) - len(table.acting(player=True).log()) == 4  # the crypt's three, and an undone
    table.redo(9)
    table.undo(8)
    assert (held(table, "Ann")["gp"], [each.name for each in table.party.carriers]) == (70, ["Ann", "Bo"])


def test_a_line_of_format_2_is_undone_across_a_renaming(folder):
    """Ann got a torch and became Cy, which was undone, and then Anna. Bo's becoming Boris is undone."""
    table = opened(folder, "4407b0c-renamed")
    table.undo(4)
    table.redo(9)
    table.undo(8)
    table.undo(6)
    assert (held(table, "Ann"), held(table, "Boris")) == ({"dagger": 1}, {})
    table.redo(4)
    assert held(table, "Ann") == {"dagger": 1, "torch": 1}


def test_a_history_that_0_3_0_took_over_keeps_its_renamings_its_seats_and_the_players_numbers(folder):
    """It goes on from the one above: Anna's player moved a poison that was then disguised, and found 5 gp."""
    table = opened(folder, "bb23534")
    player = table.acting("Annika, a player", player=True)
    assert [each.id for each in player.log(4)] == [14, 13, 12, 11]
    assert "Boris gains potion of poison." not in [each.what for each in player.log()]
    assert player.undo() == "Anna gains 5 gp."
    with pytest.raises(NotAllowed):
        player.undo(14)
    table.undo(4)
    table.undo(8)
    assert (held(table, "Annika"), held(table, "Boris")) == ({"dagger": 1, "potion of poison": 1}, {})


def test_a_history_of_format_4_keeps_the_players_history_and_who_has_left(folder):
    """A player priced a disguised poison. A dagger was disguised, and a new inn took the old one's name."""
    table = opened(folder, "4")
    player = table.acting("Anna, a player", player=True)
    assert (player.worth()[0].gear, held(player, "ground")) == (75, {"box": 1})
    assert not any("dagger" in each.what for each in player.log())
    assert player.undo() == "Ann has new value for potion of healing."
    with pytest.raises(Refused, match="Line 10 is in the way"):
        table.undo(5)
