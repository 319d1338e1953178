"""The JSON API, and what holds when several use the table at once."""

import json
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
from parties import held

from laden import Pick
from laden.edits.keys import keys
from laden.model.amounts import plain


def edit(client, *edits, **headers):
    return client.post(
        "/api/edits", json={"edits": edits}, headers={k.replace("_", "-"): v for k, v in headers.items()}
    )


def adding(thing, who="ground"):
    return {"do": "add", "who": who, "things": [thing]}


def test_the_party_is_as_the_command_shows_it(table, master, laden):
    laden("give ground Chiron '2 bronze tripods'")
    assert master.get("/api/party").json() == json.loads(laden("show --json"))
    assert master.get("/api/explain?who=pyros").json() == json.loads(laden("explain Pyros --json"))
    assert master.get("/api/log").json() == json.loads(laden("log --json"))


def test_a_plans_edits_are_applied_only_to_the_party_that_it_was_made_for(table, master):
    asked = master.post("/api/plan", json={"question": {"ask": "loot", "up_to": "encumbered"}})
    plan, stamp = asked.json(), asked.headers["etag"]
    table.add("ground", "harp")
    assert edit(master, *plan["edits"], if_match=stamp).status_code == 409
    assert master.post("/api/undo").json()["said"] == ["Undone: The ground gains harp."]
    assert edit(master, *plan["edits"], if_match=stamp).json()["after"] == plan["after"]
    assert len(master.post("/api/plan", json={"question": {"ask": "loot"}}).json()["options"]) == 3


def test_a_retried_request_acts_once(table, master):
    with ThreadPoolExecutor(5) as pool:
        answers = list(pool.map(lambda _: edit(master, adding("harp"), idempotency_key="a").json(), range(5)))
    assert all(each == answers[0] for each in answers)
    edit(master, adding("harp"), idempotency_key="b")
    assert held(table, "ground")["harp"] == 2


def test_of_two_grabs_for_the_last_potion_one_wins_and_the_other_is_told(table, master):
    table.add("ground", "potion", weight=0)
    pick = plain(Pick("potion", 1, key=list(keys(table.party.ground.gear))[-1]))
    grabs = [
        {"do": "give", "source": "ground", "target": who, "things": [pick]} for who in ("Pyros", "Madros")
    ]
    with ThreadPoolExecutor(2) as pool:
        won, lost = sorted(
            pool.map(lambda each: edit(master, each), grabs), key=lambda each: each.status_code
        )
    assert (won.status_code, lost.status_code) == (200, 409)
    assert "someone else got there first" in lost.text
    assert sum(held(table, who).get("potion", 0) for who in ("Pyros", "Madros", "ground")) == 1


def test_edits_from_the_page_and_the_library_at_once_all_land(table, master):
    def add(number):
        edit(master, adding("gem")).raise_for_status() if number % 2 else table.add("ground", "gem")

    with ThreadPoolExecutor(10) as pool:
        list(pool.map(add, range(40)))
    assert held(table, "ground")["gem"] == 40


def test_a_broken_file_pauses_edits_until_it_is_undone(table, master, folder):
    table.add("ground", "harp")
    (folder / "party.toml").write_text(table.text.replace('"helmet"', '"helmte"', 1))
    for response in (master.get("/api/party"), edit(master, adding("gem"))):
        assert response.status_code == 503
        assert "Did you mean helmet?" in response.text
    master.post("/api/undo").raise_for_status()
    edit(master, adding("gem")).raise_for_status()


@pytest.mark.parametrize(
    ("path", "body", "words"),
    [
        ("edits", b"{", "not valid JSON"),
        ("edits", b'{"edits": [], "forse": true}', "Did you mean force?"),
        ("edits", b'{"edits": [{"do": "fly"}]}', "fly"),
        ("edits", b"[" * 100_000, "not valid JSON"),
        ("plan", b'{"question": {"ask": "loot"}, "seconds": 999}', "<= 30"),
        ("plan", b'{"question": {"ask": "lighten", "who": "Pyro"}}', "Did you mean Pyros?"),
    ],
    ids=range(6),
)
def test_bad_input_is_a_400_in_words(table, master, path, body, words):
    response = master.post(f"/api/{path}", content=body)
    assert response.status_code == 400
    assert words in " ".join(response.json()["problems"])


def test_an_edit_lands_while_a_plan_is_being_worked_out(table, monkeypatch):
    from forms import create_app
    from starlette.testclient import TestClient

    from laden.web.links import Tokens

    thinking, edited, tokens = threading.Event(), threading.Event(), Tokens()
    monkeypatch.setattr(
        "laden.planner.fast.attempts.first_plan", lambda *_: thinking.set() or (edited.wait(60) and None)
    )
    headers = {"authorization": f"Bearer {tokens.master}"}
    with (
        TestClient(create_app(table, tokens), "http://127.0.0.1", headers=headers) as client,
        ThreadPoolExecutor() as pool,
    ):
        plan = pool.submit(client.post, "/api/plan", json={"question": {"ask": "balance"}})
        assert thinking.wait(60)
        assert edit(client, adding("gem")).status_code == 200
        assert not plan.done()
        edited.set()


def test_money_worth_and_undo_by_number(table, master, player):
    assert edit(player, {"do": "pay", "who": "Chiron", "amount": "30 sp", "to": "Pyros"}).status_code == 200
    number = player.get("/api/log").json()[0]["id"]
    edit(master, {"do": "divide", "shares": {"Madros": 1}})
    assert player.post("/api/undo", json={"number": number + 1}).status_code == 403
    assert player.post("/api/undo", json={"number": number}).json() == {
        "said": ["Undone: Chiron pays 30 sp to Pyros."]
    }
    assert [each["coins"] for each in player.get("/api/worth").json()] == [0, 19_000, 300, 0]
