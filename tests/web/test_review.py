"""Pasted treasure is mended in its rows, and lands as one line."""

import pytest
from playwright.sync_api import expect
from tapping import dialog, tap, told

from laden import Table

HOARD = "The urn holds 2d6 gp, 3 opals (90 gp) and a bronze gong worth 40 gp. "
HOARD += "It does not hold 500 pp. Mind the wasps!"


@pytest.fixture
def table():
    table = Table.new("dnd5e", "party.toml")
    table.join("Ann", strength=15)
    return table


def reviewed(page, text=HOARD):
    tap(page, "More")
    tap(dialog(page), "Import")
    dialog(page).get_by_label("Paste treasure").fill(text)
    tap(dialog(page), "Read it")
    return lambda words: dialog(page).get_by_role("listitem").filter(has=page.locator("q", has_text=words))


def test_each_row_is_mended_in_place_and_all_land_as_one_line(table, server, visit):
    row = reviewed(phone := visit(server.master, phone=True))
    expect(phone.locator("#total")).to_contain_text("3 to fill in")
    tap(dialog(phone), "Accept")
    expect(row("2d6 gp").get_by_label("Count")).to_be_focused()
    row("2d6 gp").get_by_label("Count").fill("7")
    row("opals").get_by_label("The price is for").select_option("in all")
    row("gong").get_by_label("Weight", exact=True).fill("12")
    row("gong").get_by_label("Holder").select_option("Ann")
    tap(row("500 pp"), "Leave out")
    tap(row("wasps"), "wasps")
    row("wasps").get_by_label("Name").fill("torch")
    tap(dialog(phone), "Add a row")
    phone.keyboard.type("dagger")
    expect(phone.locator("#total")).to_have_text("14.14 lb, worth 139 gp 1 cp")
    lines = len(table.log())
    tap(dialog(phone), "Accept")
    told(phone, "Ann gains bronze gong")
    found = {each.item: (each.qty, each.value) for each in table.party.ground.gear}
    assert found == {"gp": (7, None), "opal": (3, 30), "torch": (1, None), "dagger": (1, None)}
    assert len(table.log()) == lines + 1


def test_closing_the_dialog_or_the_page_loses_no_work(table, server, visit):
    row = reviewed(page := visit(server.master))
    row("gong").get_by_label("Name").fill("brass gong")
    page.reload()
    tap(page, "More")
    tap(dialog(page), "Import")
    expect(row("gong").get_by_label("Name")).to_have_value("brass gong")
    assert not table.party.ground.gear


def test_the_api_gives_the_proposal_and_takes_it_back_mended(table, master):
    refused = master.post("/api/import", json={"text": "The chest does not contain 500 gp."})
    assert refused.status_code == 400
    assert not table.party.ground.gear
    rows = [row | {"count": "5"} for row in refused.json()["proposal"]["rows"] if row["name"] == "gp"]
    assert master.post("/api/import", json={"rows": rows}).json()["said"] == ["The ground gains 5 gp."]


def test_a_row_for_someone_who_is_renamed_meanwhile_asks_again(table, server, visit):
    row = reviewed(page := visit(server.master), "Ann:\n40 gp")
    expect(page.locator("#outcome")).to_contain_text("Ann gains 40 gp.")
    table.rename("Ann", "Anna")
    expect(row("40 gp")).to_contain_text("The party has no Ann now.")
    row("40 gp").get_by_label("Holder").select_option("Anna")
    expect(page.locator("#outcome")).to_contain_text("Anna gains 40 gp.")
    tap(dialog(page), "Accept")
    told(page, "Anna gains 40 gp.")


def test_the_forecast_follows_each_answer_about_someone_imported_again(table, server, visit, folder):
    (folder / "party.csv").write_text(table.export())
    table.add("Ann", "mace")
    tap(page := visit(server.master), "More")
    tap(dialog(page), "Import")
    page.get_by_label("Or choose files").set_input_files(folder / "party.csv")
    tap(dialog(page), "Read it")
    expect(page.locator("#outcome")).to_contain_text("no change")
    page.get_by_label("as the file has it").check()
    expect(page.locator("#outcome")).to_contain_text("loses mace")
    tap(dialog(page), "Accept")
    told(page, "loses mace")
