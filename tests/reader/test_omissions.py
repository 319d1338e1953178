"""What could be a thing is taken or asked about. It is never only skipped."""

import pytest
from reading import found, table


def asked(text, game="dnd5e"):
    return [query.about for query in table(game).read(text, weight=1).queries]


@pytest.mark.parametrize(
    ("text", "things"),
    [
        ("9 gp\n2 Flasks Swamp Water\n3 Scrolls Sleep", "9 gp; 2 Flask of Swamp Water; 3 Scroll of Sleep"),
        ("- 3 wyvern bones\n- Camp table\n- Glass dust", "3 wyvern bone; Camp table; Glass dust"),
        ("He has 4 gp, a camp chair and a boar's head.", "4 gp; camp chair; boar's head"),
        ("- Loot: fangs, ichor, bone, horn", "fangs; ichor; bone; horn"),
        ("- 2 magic items\n- 4 pieces of art", "2 magic item; 4 piece of art"),
        ("- Idol (2 lb)\n  - backpack", "Idol; backpack"),
        ("idol (holding pot)", "idol[iron pot]"),
        ("2 daggers, 3\njavelins", "2 dagger; 3 javelin"),
        ("- Otter pelts: 3", "3 Otter pelt"),
        ("- Bone Whistle: can call one dog\n- 5 gp", "Bone Whistle; 5 gp"),
        ("- Odd Prism: given light, it hums\n- 5 gp", "Odd Prism; 5 gp"),
        ("- Mirror (used for scrying)\n- Lute (given by Ann)", "steel mirror; lute"),
        ("Ogre Hide +1, a dagger", "Ogre Hide +1=4010; dagger"),
        ("Scrolls: web, light, shield", "Scroll of web; Scroll of light; Scroll of shield"),
        ("2 potions (healing, climbing)", "potion of healing; potion of climbing"),
        (
            "potions of healing, climbing and flying",
            "potion of healing; potion of climbing; potion of flying",
        ),
        ("2 potions of healing and 1 of climbing", "2 potion of healing; potion of climbing"),
        ("- Opal 50gp x2\n- cup inlaid with pearls x3", "2 Opal=50; 3 cup inlaid with pearls"),
        ("- light crossbow with bolts (20)", "light crossbow; 20 crossbow bolt"),
        ("silk (2 bolts; 50 gp each)", "2 silk=50"),
        ("darts (3, worth 15 gp each)", "3 dart=15"),
        ("a torc of 8 opals (10 gp each)", "torc; 8 opal=10"),
        ("a torc and a brooch (25 gp each)", "torc=25; brooch=25"),
        ("2 sacks of 50 sp", "sack[50 sp]; sack[50 sp]"),
        ("- gem - topaz (130 gp)", "topaz=130"),
        ("- ruby dust for the rite (25 gp)", "ruby dust for the rite=25"),
        ("loose platinum (10 pp)", "10 pp"),
        ("Gems (x3, worth 30 gp in all)", "3 gem=10"),
        ("- cup (from the lair - origin unknown)", "cup"),
    ],
)
def test_a_thing_is_taken_whatever_it_is_called(text, things):
    assert found(text) == things


@pytest.mark.parametrize(
    ("text", "about", "thing"),
    [
        ("Three otter pelts hang from the wall.", "Three otter pelts", "3 otter pelt"),
        ("The orc swings a greataxe.", "a greataxe", "greataxe"),
        ("A squat idol sits on the shelf.", "A squat idol", "squat idol"),
        ("The vault holds a wyvern bone.", "a wyvern bone", "wyvern bone"),
        ("The rat sleeps beside a longsword.", "a longsword", "longsword"),
        ("She gasps at the silver chalice.", "the silver chalice", "silver chalice"),
        ("- Stuffed wolf", "Stuffed wolf", "Stuffed wolf"),
        ("- Blood money", "Blood money", "Blood money"),
        ("- Idol: heavy", "Idol: heavy", "Idol"),
        ("The Longsword", "The Longsword", "longsword"),
    ],
)
def test_what_could_be_a_thing_is_asked_about(text, about, thing):
    text = f"- 5 gp\n\n{text}"
    assert asked(text) == [about]
    assert found(text, answers={f"choice.{about}": "thing"}) == f"5 gp; {thing}"
    assert found(text, answers={f"choice.{about}": "skip"}) == "5 gp"


@pytest.mark.parametrize(
    "text",
    [
        "Four goblins guard the door.",
        "A DC 15 check using thieves' tools opens it.",
        "A mural depicts three crowns and a ruby.",
        "She knows these spells: shield, sleep.",
        "- 200 XP",
        "- Ogre: 120 XP",
    ],
)
def test_people_pictures_and_rules_are_skipped_with_no_question(text):
    assert found(f"- 5 gp\n\n{text}") == "5 gp"


@pytest.mark.parametrize(
    ("text", "answers", "things"),
    [
        ("a mace or a flail", {"choice.a flail": "skip"}, "mace"),
        ("5 torches (2 used)", {"count.5 torches (2 used)": "3"}, "3 torch"),
        ("opal (50 gp each)", {"count.opal (50 gp each)": "4"}, "4 opal=50"),
        ("3 opals, x50", {"choice.3 opals, x50": "skip"}, "3 opal"),
        ("an opal (50)", {"choice.an opal (50)": "price"}, "opal=50"),
        ("3 sacks (100 gp each)", {"choice.3 sacks (100 gp each)": "coins"}, "300 gp; 3 sack"),
    ],
)
def test_a_figure_that_does_not_fit_is_asked_about(text, answers, things):
    assert [query.key for query in table("dnd5e").read(text).queries] == list(answers)
    assert found(text, answers=answers) == things


@pytest.mark.parametrize("line", ["dagger (0)", "0 daggers", "dagger x0"])
def test_a_count_of_none_is_said_to_be_skipped(dnd, line):
    change = dnd.add("Ann", f"torch, {line}")
    assert (change.after["Ann"].load, change.reading.skipped) == (1, (line,))
