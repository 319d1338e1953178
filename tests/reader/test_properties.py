from contextlib import suppress

import pytest
from hypothesis import given, note
from hypothesis import strategies as st
from reading import table

from laden import BadInput, LadenError, Source, Table, Thing, shipped_games
from laden.model.party import walk
from laden.reader import english, lexer
from laden.reader.likeness import Names
from laden.reader.reading import Reading
from laden.rules.entries import read_gear
from laden.views.wording import gear_text


def shape(gear):
    """What there is and what it is in, whatever the order and the stacks."""
    counts = {}
    for entry in gear:
        key = entry.item, shape(entry.holds)
        counts[key] = counts.get(key, 0) + entry.qty
    return tuple(sorted(counts.items()))


@st.composite
def parties(draw):
    party = Table.new(draw(st.sampled_from(shipped_games()))).acting(force=True)
    rules = party.rules
    own = ["jade frog", "salt and pepper mill", "key to the vault", "3 wishes", "rusty saw, bent"]
    listed = [name for name in rules.items if not rules.items[name].opens]
    names = st.sampled_from(listed or own) | st.sampled_from([*own, *rules.coins])
    bags = [name for name in listed if rules.items[name].is_container] + own[:1]

    def one(name, **facts):
        return Thing(name, weight=None if name in rules.items else 1, **facts)

    plain = st.builds(one, names, qty=st.integers(1, 3) | st.integers(1, 5000))
    contents = st.lists(plain, min_size=1, max_size=3).map(tuple)
    gear = st.lists(plain | st.builds(one, st.sampled_from(bags), holds=contents), min_size=1, max_size=5)
    party.add("ground", *draw(gear), Thing(own[0], weight=1))
    return party


@given(parties())
def test_what_is_printed_reads_back_as_the_same_things(party):
    gear = party.party.ground.gear
    party.place("copy")
    note(text := gear_text(party.rules, gear))
    party.add("copy", text)
    assert shape(party.party.holder("copy").gear) == shape(gear)


@pytest.mark.parametrize("game", [game for game in shipped_games() if table(game).rules.items])
def test_every_listed_name_reads_back_alone_and_counted(game):
    rules, party = table(game).rules, table(game).acting(dry_run=True, force=True)
    names = [name for name in rules.items if not rules.items[name].opens]
    for qty in (1, 3, 12, 1000):
        gear = party.add("ground", ", ".join(rules.label(name, qty) for name in names)).party.ground.gear
        assert {entry.item: entry.qty for entry in gear} == dict.fromkeys(names, qty)


@given(parties())
def test_the_markdown_export_of_a_place_reads_back_with_its_weight(party):
    copy = Table.from_text(party.text)
    copy.place("copy")
    note(text := party.export("markdown", "ground"))
    copy.import_files(Source("loot.md", text.encode()), to="copy")
    report = copy.show()
    assert report.places[1].amount == report.places[0].amount


WORDS = [
    *sorted(english.CLASSES),
    *"dagger sack gems idol chest gold 2 1d6 ½ x3 +1 lb ft ( ) [ ] , . : - \n".split(" "),
]
soup = st.lists(st.sampled_from(WORDS) | st.sampled_from(WORDS[-22:]), max_size=14)


@given(soup, soup)
def test_a_sum_among_any_words_is_placed_asked_about_or_said_to_be_gone(before, after):
    def outcome(money):
        return table("dnd5e").read(" ".join([*before, f", {money} gp ,", *after]), weight=1)

    with suppress(BadInput):
        one, other = outcome(7919), outcome(7907)
        assert one.queries or one.things != other.things or english.GONE.intersection(before + after)


@given(soup, soup, st.sampled_from(["37 javelins", "37 wolf pelts", "37 dragon bones"]))
def test_a_counted_line_among_any_lines_is_taken_or_asked_about(before, after, line):
    text = "\n\n".join([" ".join(before), f"- {line}", " ".join(after)])
    with suppress(BadInput):
        reading = table("dnd5e").read(text, weight=1)
        gear = read_gear(table("dnd5e").rules, reading.things, "")
        count = sum(entry.qty for _, entry in walk(gear) if line[3:-1] in entry.item)
        assert count >= 37 or any("37" in query.text for query in reading.queries)


@given(st.text(max_size=60) | soup.map(" ".join), st.sampled_from(shipped_games()))
def test_any_text_gives_things_that_a_party_can_hold_or_our_own_error(text, game):
    reading = Reading()
    with suppress(BadInput):
        reading = table(game).read(text, weight=1)
    gear = read_gear(table(game).rules, reading.things, "")
    assert len(gear) == len(reading.things)
    assert all(entry.qty > 0 for _, entry in walk(gear))
    for edit in (table(game).acting(dry_run=True).add, table(game).acting(dry_run=True).remove):
        with suppress(LadenError):
            edit("ground", text)


@pytest.mark.parametrize(
    "piece", ["a ruby (", "the gem worth 5 gp, ", "potion of ", "a sack of ", "1 ", "x: "]
)
def test_ten_times_the_text_takes_no_more_than_twelve_times_the_look_ups(piece, monkeypatch):
    calls = []
    for owner, name in ((Names, "match"), (lexer, "fold")):
        real = getattr(owner, name)
        monkeypatch.setattr(owner, name, lambda *given, real=real: calls.append(1) or real(*given))

    def work(times):
        calls.clear()
        with suppress(BadInput):
            table("dnd5e").read(piece * times)
        return len(calls)

    assert work(1000) <= 12 * work(100)
