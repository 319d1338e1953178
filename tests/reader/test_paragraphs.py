"""Pasted treasure, in the shapes that adventures, generators and players' notes give it."""

import pytest
from reading import found, table

from laden import Loot, Source, Unclear


@pytest.mark.parametrize(
    ("text", "things"),
    [
        ("The trunk holds 900 cp, 40 sp, and a dagger.", "900 cp; 40 sp; dagger"),
        ("300 sp. The second jar holds four agates (worth 10 gp each).", "300 sp; 4 agate=10"),
        ("Within it are 412 tarnished silver coins, and 88 gold coins.", "412 sp; 88 gp"),
        ("Under the floor are stored 20 pp and a pearl (100 gp).", "20 pp; pearl=100"),
        ("The goblins have stolen 120 gp and a lute.", "120 gp; lute"),
        ("There is around 90 gp worth of assorted coins.", "90 gp"),
        ("The desk holds stacks of gold coins totalling 47 gp.", "47 gp"),
        ("The circlet has a value of 180 gp, and the anklet is worth 40 gp.", "circlet=180; anklet=40"),
        ("She wears a ring set with two pearls (250 gp).", "ring set with two pearls=250"),
        ("The throne is set with 4 red gems (500 gp each).", "4 red gem=500"),
        ("Three opals lie in the ashes. Each is worth 25 gp.", "3 opal=25"),
        ("Four rubies worth 100 gp each are set in the door.", "4 ruby=100"),
        ("Three silk shrouds serve as hammocks, each worth 50 gp.", "3 silk shroud=50"),
        ("The cup and the comb are silver, worth 10 gp and 3 gp respectively.", "cup=10; comb=3"),
        ("The plates and forks are worth 110 gp in total.", "plates and forks=110"),
        ("A sage realizes that these powders, which weigh 10 pounds, are worth 500 gp.", "powders=500"),
        ("The rug depicts Ana and Bel, is worth 90 gp, and weighs 30 pounds.", "rug=90"),
        (
            "He carries a symbol of St. Orm (150 gp) and a piece of onyx (10 gp).",
            "symbol of St. Orm=150; onyx=10",
        ),
        ("The priest has a pouch containing five assorted gems (10 gp each).", "pouch[5 assorted gem=10]"),
        ("The rack holds two quivers holding ten arrows each.", "quiver[10 arrow]; quiver[10 arrow]"),
        ("The four guards each carry 15 sp.", "60 sp"),
        ("The ten vases each contain 20 pp (for a total of 200 pp).", "200 pp"),
        ("A search finds three sets of smith's tools.", "3 smith's tools"),
        ("The coins in the pool total 60 cp and 14 gp.", "60 cp; 14 gp"),
        ("The bag contains rune stones. They're worth a total of 25 gp.", "rune stones=25"),
        ("The idol's two eyes are emeralds worth 100 gp each.", "2 emerald=100"),
        ("Four casks of brandy stand in a cart, worth 10 gp per cask.", "4 cask of brandy=10"),
        ("He has a rug depicting a knight and a swan (40 gp).", "rug depicting a knight and a swan=40"),
        ("The urn holds 30 old gold coins worth 5 gp each.", "30 old gold coin=5"),
        ("The urn holds 11 (2d10) gp.", "11 gp"),
        ("The lizard clutches a driftglobe.", "driftglobe"),
        ("A mace lies on the altar. The mace is a mace of disruption.", "mace of disruption"),
        ("Two bottles on the shelf are really potions of heroism.", "2 potion of heroism"),
        ("His cloak has the powers of a cloak of protection.", "cloak of protection"),
        ("One book breaks free and functions as a +1 flail.", "+1 flail=410"),
        ("It holds a key that opens the cell (see area 21s).", "key"),
        (
            "It holds two scrolls that he stole: a scroll of light and a scroll of sleep.",
            "scroll of light; scroll of sleep",
        ),
    ],
)
def test_prose(text, things):
    assert found(text) == things


@pytest.mark.parametrize(
    ("text", "things"),
    [
        ("3 x jasper (50 gp)", "3 jasper=50"),
        ("a purse of 4 spinels (15 gp each)", "purse[4 spinel=15]"),
        ("8 tiger eyes (10gp ea)\n20 gems (50 gp each = 1,000 gp)", "8 tiger eye=10; 20 gem=50"),
        ("510cp + 420sp + 95gp\n410 GP | 7 SP", "510 cp; 427 sp; 505 gp"),
        ("Treasure: 8 sp; 12 cp; 19 cp; 14 sp", "22 sp; 31 cp"),
        ("16 gp; Topaz (315 gp); hoard total 331 gp", "16 gp; Topaz=315"),
        (
            "[155 gp] masterwork buckler\n[500 gp] gold chess set",
            "masterwork buckler=155; gold chess set=500",
        ),
        ("Gems\nAmber (90 gp)\nOnyx (50 gp)\nTotal value = 140 gp", "Amber=90; Onyx=50"),
        ("Gold 190cp 100sp", "190 cp; 100 sp"),
        ("140 gp in coin:\n110 gp\n300 sp", "110 gp; 300 sp"),
        ("10 gp gems (×3):\nAzurite\nMoss agate, ×2", "Azurite=10; 2 Moss agate=10"),
        ("potion: jump (50 gp)", "potion (jump)=50"),
        ("- Bomb Launcher (Level 1) - 10 gp - worn", "Bomb Launcher=10"),
        ("- scroll found on a corpse", "scroll"),
        ("6 x Honey (4 sp, 4 lb) Total value = 2 gp 4 sp", "6 Honey=0.4"),
        ("1000 gp worth diamond dust", "diamond dust=1000"),
        ("a 200 gold reward", "200 gp"),
        ("a flask (it smells of grass; it's a potion of keen senses)", "potion of keen senses"),
        ("Bag of holding\nLantern", "bag of holding; hooded lantern"),
        ("A gold brooch. (1200gp).", "gold brooch=1200"),
        ("- Spell Scroll: Fireball (PHB p.241)", "Spell Scroll (Fireball)"),
        ("- parchment (one sheet) (x10)\n- ink (1 ounce bottle)", "10 parchment; ink"),
        ("- Fur-trimmed pouch (25 gp)", "Fur-trimmed pouch=25"),
        ("a steel rod marked with a star (wand of bless)", "wand of bless"),
        ("300 gp (200 gp, 1,000 sp)", "200 gp; 1000 sp"),
        ("20 gp in silver", "200 sp"),
        ("- a pair of boots", "boots"),
        ("- Sigil of Ash: a badge that opens the gate", "Sigil of Ash"),
        ("1,200 cp (12 gp)", "1200 cp"),
        ("Spell Scroll (Light) (common, dmg 200)", "Spell Scroll (Light)"),
        ("Adamantine Armor (Breastplate)", "Adamantine Breastplate=800"),
        ("Silver armlet, 135 gp.", "Silver armlet=135"),
        ("Small bag of gold (35gp)", "Small bag[35 gp]"),
        ("Topaz (45 gp)\nOpal (20 gp) - Sold\n~~Longbow~~ - Returned", "Topaz=45"),
        ("[[Ledger]]:\n40 gp", "40 gp"),
        (
            "---\ntags: [loot]\n---\n- [[Potion of Healing]]\n- ~~Longbow~~\n- **Shield**",
            "potion of healing; shield",
        ),
        ("- [x] [[Gear/Rope|Rope]] [gp::2]", "hempen rope=2"),
        (
            "# Money\n\n- **Gold Pieces (GP):** 260 GP\n- **Opals (6):** 50 GP each (**300 GP Total**)",
            "260 gp; 6 Opal=50",
        ),
        ("- Backpack\n  - 3 torches\n  - 10 gp", "backpack[3 torch; 10 gp]"),
        ("- **Candelabrum**: odd design, worth 500gp", "Candelabrum=500"),
        ("- 500 gp in gems: three rubies (150 gp each) and an opal (50 gp)", "3 ruby=150; opal=50"),
        ("* Four silver torcs, rather plain (value: 20 - 25 gp each)", "4 silver torc=20"),
        (
            "The old chest contains 60 gp, a potion of\nhealing, "
            "two silver gob-\nlets (25 gp each), and a\ndagger.",
            "60 gp; potion of healing; 2 silver goblet=25; dagger",
        ),
    ],
)
def test_lists_generators_and_notes(text, things):
    assert found(text) == things


@pytest.mark.parametrize(
    "text",
    [
        "The baron offers 100 gp for the ogre's head.",
        "They paid the ferryman 5 sp.",
        "Take a ruby or 50 gp.",
        "-50 gp",
        "The chest is empty; the 400 gp it once held was stolen.",
    ],
)
def test_money_that_may_not_be_there_is_asked_about(dnd, text):
    with pytest.raises(Unclear):
        dnd.import_files(Source("hoard", text.encode()), weight=0)
    assert not dnd.party.ground.gear


def test_prose_that_names_no_treasure_is_skipped_and_said_to_be():
    reading = table("dnd5e").read("The lid is trapped with a poison needle. Inside are 40 gp.")
    assert [thing.item for thing in reading.things] == ["gp"]
    assert reading.skipped[0].startswith("The lid is trapped with a poison needle")


def test_a_pasted_hoard_can_be_planned(dnd):
    text = (
        "The dragon sleeps on 2,200 cp, 1,900 gp and five moonstones (50 gp each). Among the coins lie "
        "a large tapestry worth 250 gp that weighs 50 pounds, a +1 longsword, and two potions of healing."
    )
    dnd.import_files(Source("hoard", text.encode()))
    assert dnd.show().places[0].amount == 44 + 38 + 50 + 3 + 1
    assert dnd.plan(Loot("unencumbered")).value_carried == 22 + 1900 + 250 + 250 + 415 + 100
