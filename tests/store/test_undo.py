"""Taking back one line, and what the log says."""

import os
import signal
import sqlite3
import subprocess
import sys
import time
from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st
from parties import held

from laden import BadInput, LadenError, NotAllowed, Refused, StorageError, Table, Thing, TooMuch
from laden.store import disk
from laden.store.history import History


def last(table):
    return table.log(1)[0].id


@pytest.fixture
def kept():
    table = Table.new("dnd5e", "party.toml")
    table.join("Ann", strength=10)
    table.join("Bo", strength=10)
    return table


def test_one_line_is_taken_back_as_a_new_line(dnd):
    dnd.add("Ann", "backpack (5 torches)")
    dnd.remove("Ann", "torch")
    mistake = last(dnd)
    dnd.unload()
    assert dnd.acting("Zoe").undo(mistake) == "Ann uses up torch."
    assert held(dnd, "ground")["torch"] == 5
    assert [(each.undoes, each.state) for each in dnd.log(3)] == [
        (mistake, ""),
        (None, ""),
        (None, "undone by Zoe"),
    ]
    with pytest.raises(Refused, match="undone already"):
        dnd.undo(mistake)
    dnd.undo()
    assert held(dnd, "ground")["torch"] == 4


@pytest.mark.parametrize("later", [("give", "Ann", "Bo", "gp"), ("pay", "Ann", 90), ("rename", "Ann", "Cy")])
def test_what_rests_on_a_line_is_named(dnd, later):
    if later[0] == "rename":
        dnd.join("Cy", strength=3)
        dnd.leave("Cy")
    else:
        dnd.add("Ann", "100 gp")
    line = last(dnd)
    getattr(dnd, later[0])(*later[1:])
    with pytest.raises(Refused, match=f"Line {line + 1} rests on line {line}"):
        dnd.undo(line)


def test_a_purchase_is_undone_past_its_undone_sale_and_a_fight(dnd):
    dnd.add("Ann", "100 gp")
    dnd.buy("Ann", "longbow")
    line = last(dnd)
    dnd.sell("Ann", "longbow")
    dnd.add("Bo", "dagger")
    dnd.undo(line + 1)
    dnd.unload()
    dnd.reclaim()
    dnd.undo(line)
    assert held(dnd, "Ann") == {"gp": 100}


def test_a_hand_edit_says_what_changed_and_can_be_passed_or_taken_back(kept, folder):
    kept.add("Ann", "3 torches")
    line = last(kept)
    text = kept.text.replace("strength = 10", "strength = 12", 1) + 'gear = ["dagger"]  # new\n'
    (folder / "party.toml").write_text(text)
    assert kept.log(1)[0].what == "Ann: strength 10 → 12. Bo: gains dagger."
    kept.undo(line)
    assert (held(kept, "Ann"), held(kept, "Bo"), "# new" in kept.text) == ({}, {"dagger": 1}, True)
    kept.undo(line + 1)
    assert (held(kept, "Bo"), kept.party.carrier("Ann").traits) == ({}, {"strength": 10})


def test_someone_who_left_comes_back_in_their_place(kept):
    kept.leave("Ann")
    line = last(kept)
    kept.add("Bo", "torch")
    kept.undo(line)
    assert [each.name for each in kept.party.carriers] == ["Ann", "Bo"]


def test_a_player_takes_back_only_their_own_lines(dnd):
    ann, bo = (dnd.acting(name, player=True) for name in ("Ann", "Bo"))
    ann.add("Ann", "torch")
    line = last(dnd)
    for number in (None, line):
        with pytest.raises(NotAllowed, match="not yours"):
            bo.undo(number)
    bo.add("Bo", "torch")
    ann.undo(line)
    assert (held(dnd, "Ann"), held(dnd, "Bo")) == ({}, {"torch": 1})


def test_a_limit_that_was_passed_before_the_line_stops_nobody(dnd):
    dnd.acting(force=True).add("Ann", Thing("anvil", weight=400))
    ann = dnd.acting("Ann", player=True)
    ann.drop("Ann", "anvil")
    line = last(dnd)
    dnd.add("Bo", "torch")
    ann.acting(dry_run=True).undo(line)
    dnd.add("Ann", "torch")
    with pytest.raises(NotAllowed):
        ann.undo(line)
    with pytest.raises(TooMuch):
        dnd.undo(line)


WHO = st.sampled_from(["Ann", "Bo", "ground"])
WHAT = st.sampled_from(["torch", "2 rations", "chain mail", "3 gp", "sack", "all"])
STEP = st.one_of(
    st.tuples(st.sampled_from(["add", "remove", "drop", "pin"]), WHO, WHAT),
    st.tuples(st.just("give"), WHO, WHO, WHAT),
    st.tuples(st.just("pay"), WHO, st.just("7 sp")),
    st.tuples(st.sampled_from(["unload", "reclaim", "camp", "split"])),
)


def played(steps):
    """The table, and the steps that made a line."""
    table, made = Table.new("dnd5e"), {}
    table.apply([{"do": "join", "name": name, "traits": {"strength": 20}} for name in ("Ann", "Bo")])
    table.add("Ann", "sack (2 torches), 5 rations, 9 gp")
    for verb, *arguments in steps:
        with suppress(LadenError):
            change = getattr(table, verb)(*arguments)
            if change.party != change.before.party:
                made[last(table)] = (verb, *arguments)
    return table, made


@given(st.lists(STEP, min_size=2, max_size=7), st.data())
def test_undoing_a_line_gives_what_the_other_edits_alone_would(steps, data):
    table, made = played(steps)
    if made:
        number = data.draw(st.sampled_from(sorted(made)))
        try:
            table.undo(number)
        except Refused as refusal:
            assert "rests on" in str(refusal) and number < max(made)
        else:
            assert table.party == played([step for line, step in made.items() if line != number])[0].party


def test_the_log_says_who_undid_and_redid(dnd):
    dnd.acting("Ann").add("Ann", "torch")
    dnd.acting("Bo").undo()
    assert (dnd.log(1)[0].who, dnd.log(1)[0].state) == ("Ann", "undone by Bo")
    dnd.acting("Cy").redo()
    assert dnd.log(1)[0].state == "redone by Cy"


def test_a_deleted_file_comes_back(kept, laden):
    text = kept.text
    os.remove("party.toml")
    assert "laden undo" in laden("show", exits=2)
    assert "party.toml was deleted" in laden("undo")
    assert kept.text == text


def test_a_damaged_history_is_said_to_be(kept, folder):
    (folder / ".party.toml.history").write_bytes(b"junk" * 100)
    assert "history was damaged" in kept.add("Ann", "torch").said[-1]


@pytest.mark.parametrize(("name", "advice"), [(".party.toml.lock", "chown"), ("", "copy the party file")])
def test_what_cannot_be_written_is_a_clear_refusal(kept, folder, monkeypatch, name, advice):
    monkeypatch.setattr(
        os, "access", lambda path, _: os.path.realpath(path) != os.path.realpath(folder / name)
    )
    with pytest.raises(StorageError, match=advice):
        kept.add("Ann", "torch")


def test_ctrl_c_stops_a_wait_for_the_lock(kept):
    with disk.locked("party.toml"):
        script = "import laden; table = laden.Table.open(); print(flush=True); table.add('Ann', 'torch')"
        with subprocess.Popen(
            [sys.executable, "-c", script], stdout=subprocess.PIPE, stderr=subprocess.DEVNULL
        ) as waiter:
            waiter.stdout.readline()
            time.sleep(0.5)
            waiter.send_signal(signal.SIGINT)
            assert waiter.wait(disk.PATIENCE / 2) == -signal.SIGINT


def test_an_edit_whose_writer_was_stopped_is_logged_in_its_own_words(kept, monkeypatch):
    real = History.commit

    def commit(history):
        if "torch" in kept.text:
            raise sqlite3.OperationalError
        real(history)

    with monkeypatch.context() as patch:
        patch.setattr(History, "commit", commit)
        kept.acting("Zoe").add("Ann", "torch")
    assert (kept.log(1)[0].who, kept.log(1)[0].what) == ("Zoe", "Ann gains torch.")


@pytest.mark.parametrize("edit", [("give", "Wick", "Bo", "gp"), ("leave", "Wick")])
def test_a_comment_moves_with_its_entry(edit):
    table = Table.from_text(
        'rules = "cairn"\n[carriers.Wick]\ngear = [\n  "100 gp", # owed to the guild\n]\n'
        '[carriers.Bo]\ngear = ["5 gp"]\n'
    )
    getattr(table, edit[0])(*edit[1:])
    assert "# owed to the guild" in table.text


def test_an_old_version_goes_down_a_pipe_as_its_own_bytes(kept):
    kept.join("Łucja", strength=9)
    line = [sys.executable, "-m", "laden", "log", "--show", str(last(kept))]
    assert (
        subprocess.check_output(line, env={**os.environ, "PYTHONIOENCODING": "cp1252"}) == kept.text.encode()
    )


def test_no_control_character_reaches_a_terminal(kept, laden):
    kept.add("Ann", Thing("a\x1b[2Jb\x9bc", weight=1))
    assert not {"\x1b", "\x9b"} & set(laden("show --json") + kept.export("markdown"))


def test_a_line_that_is_not_there(dnd):
    with pytest.raises(BadInput, match="no line 99"):
        dnd.undo(99)
