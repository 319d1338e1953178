import pytest

from laden import NotAllowed, Table

FILE = """\
# Our campaign
rules = 'mazes-and-minotaurs'

[carriers.Pyros]  # the spearman
traits = {Might=13,   initiative=13}
gear = [
    "Helm",  # dented
    "javelin x3",  # from the temple
    {item='sack', weight=0.0, holds=["1,200 SP", "GEM"]},
]

# Where we left things
[places.Ground]
gear = []
"""


@pytest.mark.parametrize(
    ("edit", "old", "new"),
    [
        (lambda table: table.set("pyros", might=14), "Might=13", "Might=14"),
        (lambda table: table.remove("pyros", "javelin"), '"javelin x3"', '"2 javelins"'),
        (lambda table: table.remove("pyros", "200 sp"), '"1,200 SP"', '"1,000 sp"'),
        (lambda table: table.remove("pyros", "helmet"), '    "Helm",  # dented\n', ""),
        (lambda table: table.add("ground", "harp"), "gear = []", 'gear = ["harp"]'),
        (lambda table: table.stow("pyros", "helmet"), '"Helm"', '{ item = "helmet", worn = false }'),
    ],
)
@pytest.mark.parametrize(("start", "newline"), [("", "\n"), ("\ufeff", "\r\n")], ids=["plain", "notepad"])
def test_only_what_changed_is_rewritten(folder, edit, old, new, start, newline):
    path = folder / "party.toml"
    path.write_bytes((start + FILE).replace("\n", newline).encode())
    edit(Table.open(path))
    assert path.read_bytes() == (start + FILE.replace(old, new)).replace("\n", newline).encode()


@pytest.mark.parametrize(
    "layout",
    [
        'carriers = { Ann = { traits = { might = 9 }, gear = ["harp"] } }',
        'carriers.Ann.traits.might = 9\ncarriers.Ann.gear = ["harp"]',
        '[carriers.Ann.traits]\nmight = 9\n[[carriers.Ann.gear]]\nitem = "harp"',
        'shared = []\n[carriers.Ann]\ntraits.might = 9\ngear = [{\n  item = "harp",\n}]',
    ],
)
def test_any_layout_of_toml_can_be_edited(layout):
    table = Table.from_text('rules = "mazes-and-minotaurs"\n' + layout)
    table.join("Bo", might=9)
    table.add("Ann", "sword", "2 helmets")
    table.stow("Ann", "sword", into="harp")
    table.set("Ann", might=10, down=False, movement=50)
    table.drop("Ann", "all")
    table.share("harp", {"Ann": 1, "Bo": 1})
    table.add("harp", "gem")
    assert table.leave("Ann").after.places[0].amount == 5


def test_thirds_are_written_exactly(mazes):
    mazes.add("Pyros", "3 loaves", weight="1/3")
    assert Table.from_text(mazes.text).show()["Pyros"].load == 20


def test_the_ground_need_not_be_written_before_another_place():
    table = Table.from_text('rules = "cairn"\n[places.camp]\ngear = ["axe"]\n')
    assert table.give("camp", "ground", "axe").party.ground.gear[0].item == "axe"


def test_a_heading_stays_and_a_comment_goes_with_its_thing():
    table = Table.from_text(
        'rules = "cairn"\n[carriers.Bo]\ngear = ["rope"]\n'
        '[carriers.Ann]\ngear = [\n  # weapons\n  "axe", # from her aunt\n  "bow",\n  # last\n  "torch",\n]\n'
    )
    table.give("Ann", "Bo", "axe", "torch")
    assert '"axe", worn = false }, # from her aunt\n' in table.text.split("[carriers.Ann]")[0]
    assert table.text.endswith('[\n  # weapons\n  # last\n  "bow",\n]\n')


def test_someone_can_leave_and_join_again_in_one_edit(mazes):
    again = [{"do": "leave", "name": "Pyros"}, {"do": "join", "name": "Pyros", "traits": {"might": 9}}]
    with pytest.raises(NotAllowed):
        mazes.acting(player=True).apply(again)
    assert [each.name for each in mazes.apply(again).after.carriers] == ["Madros", "Chiron", "Pyros"]


COMMENTED = """rules = "dnd5e"
[carriers.Ann]
traits = { strength = 10 }
gear = [
  "sack",
  "9 gp",  # owed to the guild
  { item = "backpack", holds = [
    # for the cliff
    "hempen rope",  # frayed
  ] },
]
[carriers.Bo]
traits = { strength = 10 }
"""


def test_comments_follow_things_into_containers_and_inside_them():
    table = Table.from_text(COMMENTED)
    table.stow("Ann", "gp", into="sack")
    table.give("Ann", "Bo", "backpack", "sack")
    lines = table.text.partition("[carriers.Bo]")[2].splitlines()
    assert any("9 gp" in line and "owed to the guild" in line for line in lines)
    assert any("rope" in line and "frayed" in line for line in lines)
    assert table.text.count("for the cliff") == 1


def test_comments_last_through_being_lifted_together():
    table = Table.from_text(COMMENTED.replace("] },", "  # and that is all\n  ] },  # trapped"))
    table.share("backpack", {"Ann": 1, "Bo": 1}, source="Ann")
    table.put_down("backpack")
    assert all(each in table.text for each in ("for the cliff", "frayed", "trapped"))


def test_comments_on_an_entry_that_is_a_table_of_its_own_move_with_it():
    table = Table.from_text(COMMENTED + '[[carriers.Bo.gear]]  # stolen\nitem = "lute"  # out of tune\n')
    table.give("Bo", "Ann", "lute")
    assert '"lute",  # stolen; out of tune' in table.text.replace(", #", ",  #")


def test_two_loads_are_shared_in_one_change(dnd):
    dnd.add("ground", "chest, barrel")
    dnd.apply([{"do": "share", "what": what, "shares": {"Ann": 1, "Bo": 1}} for what in ("chest", "barrel")])
    assert [load.name for load in Table.from_text(dnd.text).party.shared] == ["chest", "barrel"]
