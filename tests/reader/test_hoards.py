"""Hoards that are known, written out in many ways. Truthful answers must bring back exactly the hoard."""

from collections import Counter
from typing import NamedTuple

from hypothesis import given, note
from hypothesis import strategies as st
from reading import table

from laden.rules.entries import as_thing

# The word that tells each thing from the others, its singular and its plural.
GOODS = [
    ("javelin", "javelin", "javelins"),
    ("crowbar", "crowbar", "crowbars"),
    ("healing", "potion of healing", "potions of healing"),
    ("dagger", "rusty dagger", "rusty daggers"),
    ("garnet", "garnet", "garnets"),
    ("cup", "silver cup", "silver cups"),
    ("ring", "ring set with pearls", "rings set with pearls"),
    ("idol", "gold idol of a bull", "gold idols of a bull"),
    ("silk", "bolt of silk", "bolts of silk"),
    ("pelt", "wolf pelt", "wolf pelts"),
    ("astrolabe", "bronze astrolabe", "bronze astrolabes"),
    ("bone", "dragon bone", "dragon bones"),
    ("stool", "folding stool", "folding stools"),
    ("water", "vial of swamp water", "vials of swamp water"),
    ("spider", "jade spider", "jade spiders"),
]
NUMBERS = {2: "two", 3: "three", 7: "seven", 12: "a dozen", 25: "twenty-five"}
ONE = ["a {one}", "one {one}"]
MANY = ["{n} {many}", "{words} {many}"]
ONE_IN_LIST = [*ONE, "{one}", "1 {one}", "{one} x1"]
MANY_IN_LIST = [*MANY, "{n}x {one}", "{n} x {many}", "{one} x{n}", "{many} ({n})", "{one} (x{n})"]
PRICE_OF_ONE = [" ({each} gp)", " worth {each} gp", " (worth {each:,}gp)", " valued at {each} gold pieces"]
PRICE_OF_MANY = [
    " ({each} gp each)",
    " worth {each:,} gp apiece",
    ", each worth {each} gp",
    " ({all} gp total)",
    " worth {all:,} gp in all",
    " ({each} gp each, {all} gp total)",
]
WEIGHT_OF_ONE = [" ({each} lb)", " weighing {each} pounds"]
WEIGHT_OF_MANY = [" ({each} lb each)", " weighing {all} pounds in all"]
METALS = {"cp": "copper", "sp": "silver", "gp": "gold"}
SUMS = ["{n} {coin}", "{n:,}{coin}", "{n} {metal} pieces", "{n:,} {metal} coins"]
LEAD_INS = ["The vault holds", "Under the bed are", "Treasure:", "A search reveals", "He carries", "You find"]
SCENERY = [
    "",
    "The room smells of damp.",
    "A DC 15 check spots the trap.",
    "Four goblins sleep here.",
    "The door to area 12 is stuck.",
    "The ceiling is 20 feet high.",
    "Anyone who touches it takes 2d6 fire damage.",
]
TITLES = ["", "Loot:", "## Treasure", "**Session 4**"]


class Lot(NamedTuple):
    text: str
    word: str
    qty: int
    value: int | None = None
    weight: int | None = None


@st.composite
def goods(draw, names, in_list):
    word, one, many = names
    qty = draw(st.sampled_from([1, 1, *NUMBERS]))
    counts = (ONE_IN_LIST, MANY_IN_LIST) if in_list else (ONE, MANY)
    text = draw(st.sampled_from(counts[qty > 1])).format(one=one, many=many, n=qty, words=NUMBERS.get(qty))
    forms = {"value": (PRICE_OF_ONE, PRICE_OF_MANY), "weight": (WEIGHT_OF_ONE, WEIGHT_OF_MANY)}
    if not (kind := draw(st.sampled_from(["", "value", "value", "weight"]))):
        return Lot(text, word, qty)
    each = draw(st.integers(2, 2000))
    figure = draw(st.sampled_from(forms[kind][qty > 1])).format(each=each, all=each * qty)
    return Lot(text + figure, word, qty, **{kind: each})


@st.composite
def coins(draw, coin):
    n = draw(st.integers(2, 30_000))
    return Lot(draw(st.sampled_from(SUMS)).format(n=n, coin=coin, metal=METALS[coin]), coin, n)


@st.composite
def lots(draw, in_list):
    kinds = draw(st.lists(st.sampled_from([*GOODS, *METALS, *METALS]), min_size=1, max_size=6, unique=True))
    return [draw(coins(kind) if kind in METALS else goods(kind, in_list)) for kind in kinds]


def truthful(query, hoard):
    """What someone who knows the hoard says, if the question is about any of it."""
    lot = next((lot for lot in hoard if lot.word not in METALS and lot.word in query.about.casefold()), None)
    if query.kind == "count":
        return str(lot.qty if lot else 0)
    if "thing" in query.choices:
        return "thing" if lot else "skip"
    is_coins = any(lot.word in METALS and lot.text in query.about for lot in hoard)
    return "coins" if is_coins else "price"


def every(rules, things):
    for thing in (as_thing(rules, each) for each in things):
        yield thing
        yield from every(rules, thing.holds)


def check(text, hoard):
    note(text)
    party = table("dnd5e")
    queries = party.read(text, weight=1).queries
    reading = party.read(text, weight=1, answers={each.key: truthful(each, hoard) for each in queries})
    counts = Counter()
    for thing in every(party.rules, reading.settled().things):
        name, facts = thing.item.casefold(), party.rules.facts(thing)
        (lot,) = [lot for lot in hoard if (lot.word == name if lot.word in METALS else lot.word in name)]
        assert lot.value == facts.value if lot.value else thing.value is None
        assert lot.weight == facts.weight if lot.weight else thing.weight in (None, 1)
        counts[lot.word] += thing.qty
    assert counts == {lot.word: lot.qty for lot in hoard}


@given(lots(in_list=False), st.data())
def test_a_paragraph(hoard, data):
    cut = data.draw(st.integers(0, len(hoard)))
    sentences = [data.draw(st.sampled_from(SCENERY))]
    for part in filter(None, (hoard[:cut], hoard[cut:])):
        *others, last = (lot.text for lot in part)
        things = (
            ", ".join(others) + data.draw(st.sampled_from([" and ", ", and ", ", "])) * bool(others) + last
        )
        sentences += [
            f"{data.draw(st.sampled_from(LEAD_INS))} {things}.",
            data.draw(st.sampled_from(SCENERY)),
        ]
    check(" ".join(sentences).strip(), hoard)


@given(
    lots(in_list=True),
    st.sampled_from(TITLES),
    st.sampled_from(["- ", "* ", "• ", "1. ", "- [ ] ", ""]),
    st.sampled_from([str, str.title]),
)
def test_a_list_of_lines(hoard, title, bullet, case):
    hoard = [lot._replace(text=case(lot.text)) for lot in hoard]
    check("\n".join([title, *(bullet + lot.text for lot in hoard)]), hoard)


@given(lots(in_list=True), st.sampled_from([", ", "; "]))
def test_a_list_in_one_line(hoard, comma):
    check(comma.join(lot.text for lot in hoard), hoard)
