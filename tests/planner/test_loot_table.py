"""What loot is worth, and which rows its table has."""

import shlex

import pytest

from laden import Loot, Table, Thing


@pytest.mark.parametrize(
    ("rival", "taken"),
    [
        (Thing("chain mail"), "silver statue"),  # 75 gp new, and half of that to sell
        (Thing("chain mail", treasure=True), "chain mail"),
        (Thing("chain mail", tags=("magic",)), "chain mail"),
    ],
)
def test_gear_counts_at_what_it_would_fetch(rival, taken):
    table = Table.from_text('rules = "dnd5e"\ncarriers.Ann.traits.strength = 4')
    table.add("ground", rival, Thing("silver statue", weight=55, value=60, treasure=True))
    assert [each.item for each in table.plan(Loot(0)).moves] == [taken]


@pytest.fixture
def wick_and_mule():
    """Wick has 50 lb at 25 ft and 100 at 15. The mule has 140 lb at 40 ft, 280 at 30 and 420 at 20."""
    table = Table.new("dnd5e-variant")
    table.join("Wick", strength=10, size="small", movement=25)
    table.join("Mule", "mule")
    table.add("ground", "40000 sp")
    return table


def test_a_smaller_haul_at_one_pace_says_whom_it_keeps_lighter(wick_and_mule):
    rows = [(plan.speed, plan.value_carried / 5, reason) for plan, reason in wick_and_mule.ask(Loot()).rows]
    assert rows == [
        (25, 50 + 140, "keeps Mule unencumbered"),
        (25, 50 + 280, ""),
        (20, 50 + 420, ""),
        (15, 100 + 420, ""),
        (5, 150 + 420, ""),
    ]


def test_a_tier_that_is_slower_and_poorer_than_another_row_says_so(wick_and_mule):
    assert wick_and_mule.plan(Loot("encumbered")).notes == (
        "The party could go quicker, at speed 20 ft, and still take 2,350 gp, with Mule heavily encumbered.",
    )
    assert wick_and_mule.plan(Loot("unencumbered")).notes == ()


def test_the_hint_under_the_table_asks_the_same_question(laden):
    laden("new dnd5e -f 'our party.toml'")
    for line in ("join Ann strength=10", "place 'old crypt'", "add crypt '900 gp, 5 cp'", "add ground club"):
        laden(f"{line} -f 'our party.toml'")
    table = laden("plan loot --from 'old crypt' --leave cp -f 'our party.toml'")
    hint = shlex.split(table.splitlines()[-1].partition("laden ")[2].replace("TIER", "0"))
    assert "Ann takes 900 gp from old crypt." in laden(shlex.join(hint))


@pytest.mark.parametrize("command", ["plan loot", "plan balance", "split", "reclaim"])
def test_two_places_to_take_from_are_refused(laden, command):
    laden("new dnd5e --example")
    laden("place crypt")
    assert "Give --from once" in laden(f"{command} --from crypt --from ground", exits=2)
