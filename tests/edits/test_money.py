"""Prices are the books'."""

from contextlib import suppress
from fractions import Fraction
from itertools import product

import pytest
from hypothesis import given
from hypothesis import strategies as st
from parties import held, owned

from laden import BadInput, Refused, Split, Table, TooMuch, Unclear


def coins(table):
    return {each.owner: each.coins for each in table.worth()}


@pytest.mark.parametrize(
    ("purse", "amount", "left"),
    [
        ("1 pp", "1 cp", {"gp": 9, "sp": 9, "cp": 9}),
        ("5 gp", "2.5 gp", {"gp": 2, "sp": 5}),
        ("5 gp, 4 sp", "3 gp 4 sp", {"gp": 2}),
        ("200 cp, 5 gp", "1 gp", {"cp": 100, "gp": 5}),
        ("15 cp, 1 gp", 1, {"cp": 15}),
        ("8 cp, 2 gp", "12 cp", {"gp": 1, "sp": 9, "cp": 6}),
        ("1 gp", "five silver", {"sp": 5}),
    ],
)
def test_paying(dnd, purse, amount, left):
    dnd.add("Ann", purse)
    dnd.pay("Ann", amount)
    assert held(dnd, "Ann") == left


def test_one_pays_from_ones_own_coins_wherever_they_are(dnd):
    dnd.add("Ann", "10 gp")
    dnd.add("Ann", "500 gp", owner="party")
    dnd.give("Ann", "Bo", "8 gp", hold=True)
    dnd.pay("Ann", "9 gp", to="Bo")
    assert coins(dnd) == {"Ann": 1, "Bo": 9, "party": 500}
    with pytest.raises(Refused, match="1 gp, which is 1 gp short of 2 gp"):
        dnd.pay("Ann", 2)


@pytest.mark.parametrize("amount", ["0", "-3", "1/3 cp", "a sword", "3 marks"])
def test_what_is_no_sum_is_refused(dnd, amount):
    dnd.add("Ann", "10 gp")
    with pytest.raises(BadInput):
        dnd.pay("Ann", amount)


def test_gains_join_a_pinned_purse(dnd):
    dnd.add("Ann", "45 gp", pinned=True)
    dnd.add("Ann", "20 gp")
    assert [(each.qty, each.pinned) for each in dnd.party.carrier("Ann").gear] == [(65, True)]


def test_change_from_pinned_coins_is_pinned(dnd):
    dnd.add("party", "3 pp", pinned=True)
    assert all(each.pinned for each in dnd.pay("party", "1 sp").party.ground.gear)


def test_ones_own_thing_is_sold_whoever_holds_it_and_a_pack_with_its_contents(dnd):
    dnd.add("Ann", "explorer's pack")
    dnd.give("Ann", "Bo", "pack", hold=True)
    dnd.sell("Ann", "explorer's pack")
    # Backpack 2, bedroll 1, mess kit 0.2, tinderbox 0.5, torches 0.1, rations 5, waterskin 0.2 and rope 1.
    assert (coins(dnd)["Ann"], held(dnd, "Bo")) == (5, {})


def test_buying(dnd):
    dnd.add("Ann", "20 gp")
    assert dnd.buy("Ann", "explorer's pack, 20 arrows, 5 torches").said[0].endswith("for 11 gp 5 cp.")
    dnd.buy("Bo", "idol (2 lb)", price="3 gp", payer="Ann")
    assert (coins(dnd)["Ann"], owned(dnd)["Bo", "idol"]) == (Fraction(595, 100), 1)


@pytest.mark.parametrize(
    ("thing", "error"), [("plate armour", Refused), ("40 iron pots", TooMuch), ("idol (1 lb)", Unclear)]
)
def test_a_purchase_that_fails_changes_nothing(dnd, thing, error):
    dnd.add("Ann", "100 gp")
    before = dnd.text
    with pytest.raises(error):
        dnd.buy("Ann", thing)
    assert dnd.text == before


def test_gear_sells_at_half_and_treasure_in_full_to_its_owner(dnd):
    dnd.add("Ann", "longsword, sack (torch)")
    dnd.add("Ann", "ruby (100 gp), idol (2 lb, 40 gp)", owner="party")
    dnd.sell("Ann", "longsword", "ruby", "sack")
    dnd.sell("party", "idol")
    assert coins(dnd) == {"Ann": Fraction(15, 2), "Bo": 0, "party": 140}
    assert held(dnd, "Ann")["torch"] == 1


def test_with_no_rate_the_price_is_asked():
    table = Table.new("ose-detailed")
    table.join("Ann")
    table.add("Ann", "2 swords")
    with pytest.raises(Unclear, match="worth 10 gp, but this game has no rate"):
        table.sell("Ann", "swords")
    table.sell("Ann", "swords", answers={"price.sword": "4 gp"})
    assert held(table, "Ann") == {"gp": 8}


def test_old_school_treasure_sells_for_its_value():
    table = Table.new("ose-detailed")
    table.add("ground", "gem (100 gp)")
    assert table.sell("party", "gem").said == ("The party sells gem for 100 gp.",)


@pytest.fixture
def laden_party(dnd):
    dnd.add("ground", "ruby (100 gp), 3 pearls (50 gp each), longsword, 7 gp")
    dnd.give("ground", "Ann", "ruby", "pearl", "gp", hold=True)
    dnd.give("ground", "Bo", "pearls", "longsword", hold=True)
    dnd.add("Bo", "opal (9 gp)")
    return dnd


@pytest.mark.parametrize(
    ("what", "price"),
    [("treasure", 250), ("gems", 250), ("ruby, pearls", 250), ("2 pearls", 100), ("all", Fraction(515, 2))],
)
def test_the_partys_things_are_sold_whoever_carries_them(laden_party, what, price):
    laden_party.sell("party", what)
    assert (coins(laden_party)["party"], owned(laden_party)["Bo", "opal"]) == (7 + price, 1)


def test_worth_lists_the_partys_treasure(laden_party):
    assert laden_party.worth()[-1].treasures == {"ruby": 1, "pearl": 3}


def test_what_a_sale_brings_goes_to_those_who_have_room(dnd):
    dnd.add("Ann", "crown (1 lb, 20000 gp)", owner="party")
    change = dnd.sell("party", "crown")
    # Each carries 150 lb, at fifty coins to the pound.
    assert [held(dnd, name)["gp"] for name in ("Ann", "Bo", "ground")] == [7500, 7500, 5000]
    assert "5,000 gp of that is on the ground" in change.said[1]


def test_the_partys_takings_do_not_go_to_someone_who_is_down(dnd):
    dnd.add("Ann", "ruby (100 gp)", owner="party")
    dnd.set("Ann", down=True)
    dnd.sell("party", "ruby")
    assert (held(dnd, "Ann"), held(dnd, "Bo")) == ({}, {"gp": 100})


def test_ones_treasure_is_sold_wherever_it_is(dnd):
    dnd.add("Ann", "5 gp, opal (9 gp), backpack")
    dnd.add("Bo", "ruby (100 gp)", owner="Ann")
    dnd.add("Ann", "pearl (50 gp)", owner="party", into="backpack")
    dnd.sell("Ann", "treasure")
    dnd.sell("party", "pearl in backpack")
    assert coins(dnd) == {"Ann": 114, "Bo": 0, "party": 50}


def test_the_money_changer_takes_nothing_out_of_a_bag_of_holding(dnd):
    dnd.add("Ann", "bag of holding (500 pp, 500 ep), 700 pp")
    assert dnd.exchange().after["Ann"].load == 15 + 14


def test_coins_that_are_lifted_together_must_be_put_down_to_be_used(dnd):
    dnd.add("ground", "3000 gp")
    dnd.add("Ann", "5 sp")
    dnd.share("3000 gp", {"Ann": 1, "Bo": 1})
    with pytest.raises(Refused, match="put them down first"):
        dnd.split()
    with pytest.raises(BadInput, match="Only a single container"):
        dnd.pay("Ann", "1 sp", to="gp")


def test_a_mule_that_is_bought_joins_the_party(dnd):
    dnd.add("Ann", "20 gp")
    dnd.buy("Ann", "a mule")
    after = dnd.buy("Ann", "donkey").after
    assert (coins(dnd)["Ann"], after["Mule"].limits[0], after["Mule 2"].carrier.kind) == (4, 420, "mule")


def test_a_mule_may_be_on_a_shopping_list(dnd):
    dnd.add("Ann", "20 gp")
    assert dnd.buy("Ann", "saddlebags, a mule and 2 rations").after["Mule"].load == 0
    assert held(dnd, "Ann") == {"gp": 7, "saddlebags": 1, "ration": 2}


def test_everyone_buys_and_pays(dnd):
    for name in ("Ann", "Bo"):
        dnd.add(name, "5 gp")
    dnd.buy("everyone", "2 rations")
    dnd.pay("everyone", "2 gp")
    assert held(dnd, "Ann") == held(dnd, "Bo") == {"gp": 2, "ration": 2}


def test_the_money_changer_gives_no_electrum(dnd):
    dnd.add("Ann", "1,256 cp")
    dnd.exchange()
    assert held(dnd, "Ann") == {"pp": 1, "gp": 2, "sp": 5, "cp": 6}


def test_worth_tells_the_partys_treasure_from_its_gear(dnd):
    dnd.add("ground", "50 sp, 2 rubies (100 gp each), longsword, potion of healing, trinket")
    party = dnd.worth()[-1]
    assert (party.coins, party.treasure, party.gear, party.unpriced) == (5, 200, 65, 1)


def test_the_remainder_is_changed_into_smaller_coins(dnd):
    for name in ("Cy", "Di"):
        dnd.join(name, strength=10)
    dnd.add("ground", "3 gp, 4 sp, opal (9 gp)")
    assert dnd.split().said[-1] == "Left to sell or hand out: opal."
    assert all(held(dnd, name) == {"sp": 8, "cp": 5} for name in ("Ann", "Bo", "Cy", "Di"))


def test_shares_may_be_unequal_and_a_place_may_have_one(dnd):
    dnd.place("fund")
    dnd.add("ground", "70 gp")
    dnd.split({"Ann": 2, "Bo": 0.5, "fund": 1})
    assert (coins(dnd), held(dnd, "fund")) == ({"Ann": 40, "Bo": 10, "party": 20}, {"gp": 20})
    with pytest.raises(Refused, match="no unpinned coins"):
        dnd.split()


@pytest.fixture
def with_retainers():
    table = Table.new("ose-detailed")
    for name in ("Ann", "Bo", "Hob", "Wat"):
        table.join(name)
    table.add("ground", "420 gp")
    return table


def test_a_retainers_half_share_is_kept(with_retainers):
    for name in ("Hob", "Wat"):
        with_retainers.set(name, share="1/2")
    table = Table.from_text(with_retainers.text)
    table.split()
    assert coins(table) == {"Ann": 140, "Bo": 140, "Hob": 70, "Wat": 70, "party": 0}


def test_a_half_share_is_beside_the_others_whole_ones(with_retainers):
    with pytest.raises(BadInput, match="a share for Ann and Bo too"):
        with_retainers.split({"Hob": 0.5, "Wat": 0.5})
    with_retainers.split({"Hob": 0.5})
    assert coins(with_retainers) == {"Ann": 120, "Bo": 120, "Hob": 60, "Wat": 120, "party": 0}


def test_those_with_no_share_are_named(with_retainers):
    assert "No share for Hob or Wat." in with_retainers.split({"Ann": 1, "Bo": 1}).said


def test_each_leaves_as_much_behind(dnd):
    dnd.add("ground", "100 gp, 20000 cp")
    dnd.give("ground", "Ann", "100 gp", "7400 cp", hold=True)
    dnd.give("ground", "Bo", "7500 cp", hold=True)
    assert dnd.split().said[:2] == tuple(
        f"{name} gets 150 gp, of which 25 gp 5 sp is on the ground." for name in ("Ann", "Bo")
    )


def test_a_split_leaves_ones_savings_on_the_mule(dnd):
    dnd.join("Mule", "mule")
    dnd.add("Mule", "500 gp", owner="Ann")
    dnd.add("ground", "20 gp")
    dnd.split()
    assert (held(dnd, "Ann"), held(dnd, "Mule")) == ({"gp": 10}, {"gp": 500})


def test_one_with_little_room_takes_the_dearer_coins(dnd):
    dnd.add("Ann", "anvil (148 lb)")
    dnd.add("Bo", "100 gp, 1000 sp", owner="party")
    dnd.split()
    assert (held(dnd, "Ann")["gp"], held(dnd, "Bo")) == (100, {"sp": 1000})


@given(st.lists(st.tuples(st.integers(1, 9), st.sampled_from(["cp", "sp", "gp"])), min_size=2, max_size=4))
def test_a_split_puts_down_nothing_that_was_carried_but_change(loads):
    table = Table.new("dnd5e")
    for number, (strength, coin) in enumerate(loads):
        table.join(f"P{number}", strength=strength)
        table.add(f"P{number}", f"{750 * strength} {coin}", owner="party")
    table.split()
    assert sum(held(table, "ground").values()) <= 30 * len(loads)


def test_a_share_slows_nobody_and_what_is_left_is_still_theirs():
    table = Table.new("dnd5e-variant", example=True)
    before = table.show()
    plan = table.plan(Split())
    after = table.carry_out(plan).after
    assert [each.rank for each in after.carriers] == [each.rank for each in before.carriers]
    assert after["Thistle"].load > before["Thistle"].load
    assert coins(table)["party"] < Fraction(3, 100)
    table.unload()
    assert [each.load for each in table.reclaim().after.carriers] == [each.load for each in after.carriers]


purses = st.dictionaries(st.sampled_from(["pp", "gp", "ep", "sp", "cp"]), st.integers(1, 3), min_size=1)


@given(purses, st.integers(1, 3500))
def test_a_payment_is_exact_and_breaks_no_coin_unless_it_must(purse, coppers):
    table, price = Table.new("dnd5e"), Fraction(coppers, 100)
    table.join("Ann", strength=10)
    table.add("Ann", *(f"{n} {coin}" for coin, n in purse.items()))
    worth, before = table.rules.coinage.worth, coins(table)["Ann"]
    if price > before:
        return
    table.pay("Ann", price)
    assert coins(table)["Ann"] == before - price
    counts = product(*(range(n + 1) for n in purse.values()))
    if any(worth(dict(zip(purse, each, strict=True))) == price for each in counts):
        assert all(n <= purse.get(coin, 0) for coin, n in held(table, "Ann").items())


NAMES = st.sampled_from(["Ann", "Bo", "party"])
STEPS = st.one_of(
    st.tuples(st.just("pay"), NAMES, st.sampled_from(["7 cp", "2.5 gp", "41 gp"]), NAMES),
    st.tuples(st.just("exchange"), NAMES),
    st.tuples(st.just("split"), st.dictionaries(st.sampled_from(["Ann", "Bo", "ground"]), st.integers(1, 7))),
    st.tuples(
        st.just("give"),
        st.just("ground"),
        st.sampled_from(["Ann", "Mule"]),
        st.sampled_from(["sack", "9 sp"]),
    ),
)


@given(
    st.sampled_from(["dnd5e-variant", "ose-detailed", "pathfinder-2e"]),
    st.integers(1, 9000),
    st.lists(STEPS, max_size=5),
)
def test_money_is_conserved_and_each_gets_what_is_said(game, count, steps):
    table = Table.new(game)
    for name in ("Ann", "Bo"):
        table.join(name, **{trait: 3 for trait in table.rules.file.traits if trait == "strength"})
    table.join(
        "Mule",
        next(name for name, kind in table.rules.kinds.items() if kind.role == "animal" and kind.traits),
    )
    table.add("ground", f"{count} sp, 3 pp, sack (11 gp, 7 cp)")
    whole = sum(coins(table).values())
    for verb, *arguments in steps:
        with suppress(Refused, BadInput):
            before = coins(table)
            change = (
                table.pay(*arguments[:2], to=arguments[2])
                if verb == "pay"
                else getattr(table, verb)(*arguments)
            )
            for name in ("Ann", "Bo") if verb == "split" else ():
                gain = coins(table)[name] - before[name]
                assert not gain or f"{name} gets {table.rules.value_text(gain)}" in " ".join(change.said)
                assert change.after[name].rank <= change.before[name].rank
        assert sum(coins(table).values()) == whole
