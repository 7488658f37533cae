"""The editors on a phone when something goes wrong: a slip, a lost network, a second tab."""

import json
import shutil

import pytest

from campaigns import rules, theatre
from campaigns.collection.file import EXAMPLE
from solo import saves
from tests.solo.web.test_editors_in_browser import begin, drag, drawn, save, tap

SIDES = [
    {"id": "blue", "name": "Blue", "edge": "south", "units": [{"type": "rifle", "at": [20, 10]}]},
    {"id": "red", "name": "Red", "edge": "north", "units": [{"type": "rifle", "at": [110, 80]}]},
]
BATTLE = {
    "name": "Owl",
    "rules": "metsasota",
    "turns": 8,
    "sides": SIDES,
    "objectives": [{"name": "Owl Wood", "at": [32, 50]}],
    "table": {
        "size": [120, 90],
        "terrain": [
            {"kind": "wood", "name": "Owl Wood", "oval": [30, 50, 24, 20]},
            {"kind": "bridge", "name": "Old Bridge", "rect": [70, 40, 6, 10]},
            {"kind": "road", "name": "Long Road", "line": [[70, 0], [70, 90]], "width": 8},
            {"kind": "hill", "name": "Far Hill", "oval": [105, 30, 20, 20]},
        ],
    },
}


def resume(tablet, file):
    state = {"id": "1", "file": file, "name": "", "saved": None}
    tablet.page.goto(f"{tablet.address}/static/icon.svg")
    tablet.page.evaluate("(s) => (localStorage['solo.draft.scenario'] = s)", json.dumps(state))
    tablet.page.goto(f"{tablet.address}/#/edit/table")
    drawn(tablet)


def draft(tablet, kind="scenario"):
    return tablet.page.evaluate(f"JSON.parse(localStorage['solo.draft.{kind}']).file")


def typing(tablet, label, text):
    """Key by key over what was there. Returns what the field is left with."""
    field = tablet.page.get_by_label(label, exact=True)
    field.select_text()
    field.press_sequentially(text)
    field.press("Enter")
    drawn(tablet)
    return field.input_value()


def chosen(tablet):
    return tablet.page.get_by_label("Name", exact=True).input_value()


def test_slips_on_a_table_are_refused_with_a_reason_or_can_be_put_right(tablet):
    resume(tablet, BATTLE)
    page = tablet.page
    tap(tablet, (70, 40))
    assert chosen(tablet) == "Old Bridge"
    tap(tablet, (70, 40))
    assert chosen(tablet) == "Long Road"
    assert typing(tablet, "Name", "Owl Wood") == "Long Road"
    assert page.get_by_text("Owl Wood is taken. It stays Long Road.").is_visible()
    drag(tablet, (30, 50), (40, 70))
    assert draft(tablet)["objectives"][0]["at"] == pytest.approx((42, 70), abs=1)

    tablet.press("Done")
    tablet.press("Lake")
    tap(tablet, (20, 10))
    tablet.press("1 warning")
    assert "is in Lake" in page.inner_text("dialog")
    tablet.press("Close")
    tablet.press("Undo")

    tablet.press("Battle")
    assert typing(tablet, "Turns", "150") == "8"
    assert page.get_by_text("from 1 to 100. It stays 8.").is_visible()
    assert typing(tablet, "West to east, cm", "80") == "80"
    assert page.locator(".option").all_inner_texts()[0].startswith("Bring back Far Hill")
    assert page.locator(".option").count() == 2 and tablet.too_small() == []
    tablet.press("Bring them all back")
    drawn(tablet)
    file = draft(tablet)
    assert (file["turns"], file["table"]["terrain"][2]["name"]) == (8, "Long Road")
    assert file["table"]["terrain"][3]["oval"] == [70, 30, 20, 20]
    assert page.get_by_text("Ready to play").is_visible()

    tablet.press("Play")
    assert tablet.button("I do").get_attribute("aria-pressed") == "true"
    tablet.press("Close")
    tablet.press("Red")
    tablet.press("Play")
    assert tablet.button("The enemy").get_attribute("aria-pressed") == "true"


def test_a_draft_survives_a_cut_network_and_a_second_tab(tablet, home):
    resume(tablet, BATTLE)
    page = tablet.page
    page.route("**/api/**", lambda route: route.abort())
    tablet.press("Save")
    tablet.press("Save")
    tablet.button("Try again").wait_for()
    assert "nothing was saved" in page.inner_text("dialog")
    assert page.inner_text("#offline").endswith("Your draft is on this device only.")
    tablet.press("Close")
    bar, banner = (page.locator(part).bounding_box() for part in (".bar", "#offline"))
    assert banner["y"] >= bar["y"] + bar["height"]
    tablet.press("Battle")
    page.get_by_label("Turns").fill("9")
    tablet.press("Save")
    tablet.button("Try again").wait_for()
    page.unroute("**/api/**")
    tablet.press("Try again")
    page.get_by_label("File name").press("Enter")
    tablet.press("Keep editing")
    assert "turns = 9" in (home / "scenarios" / "owl.toml").read_text()
    assert all("ERR_FAILED" in error for error in tablet.errors)
    tablet.errors.clear()

    other = page.context.new_page()
    other.goto(page.url)
    other.get_by_role("button", name="Battle", exact=True).click()
    other.get_by_label("Name", exact=True).fill("Second")
    other.close()
    page.get_by_role("heading", name="Second").wait_for()
    page.get_by_label("Turns").fill("7")
    assert [draft(tablet)[key] for key in ("name", "turns")] == ["Second", 7]


def test_a_new_table_is_the_recorded_one_and_an_officer_joins_his_unit(tablet):
    saves.collection_path().parent.mkdir(parents=True)
    shutil.copy(EXAMPLE, saves.collection_path())
    resume(
        tablet,
        BATTLE | {"table": {"terrain": [{"kind": "lake", "name": "Mere", "oval": [60, 45, 9, 9]}]}},
    )
    tablet.press("1 warning")
    assert "nothing to lay for Mere" in tablet.page.inner_text("dialog")
    tablet.press("Close")

    def afresh(name):
        tablet.press("New or open")
        tablet.press(tablet.page.locator("dialog .tile").filter(has_text=name).first)

    afresh(rules.get("cards").name)
    tablet.press("Replace it")
    drawn(tablet)
    tablet.press("Photo")
    sides = [tablet.page.get_by_label(f"{way}, in") for way in ("West to east", "South to north")]
    assert [side.input_value() for side in sides] == ["36", "24"]

    afresh("Battle Cry")
    tablet.page.get_by_role("button", name="Rub out").wait_for()
    drawn(tablet)
    tablet.press("Units")
    for kind, spots in (("Rifles", [(2.5, 0.58)]), ("Officer", [(2.5, 0.58), (6.5, 0.58)])):
        tablet.press(tablet.page.locator(".brush").filter(has_text=kind).first)
        tap(tablet, *spots)
    drag(tablet, (6.5, 0.58), (2.5, 0.58))
    assert [unit["at"] for unit in draft(tablet)["sides"][0]["units"]] == [[2, 0], [2, 0], [6, 0]]


def test_a_country_is_defined_and_chosen_and_an_import_asks_first(tablet, home):
    begin(tablet, "campaign", "Hell's Highway")
    page = tablet.page
    tablet.press("Campaign")
    tablet.press("Define a country")
    page.get_by_label("Name of the country").fill("Polder")
    page.get_by_label("Like", exact=True).select_option(label="Snow")
    page.get_by_label("Add a piece").select_option(label="Sunflowers")
    page.get_by_label("Pines").fill("0")
    page.get_by_label("Names of your own for the terrain").fill("Zomer, Winter")
    assert tablet.too_small() == []
    tablet.press("Places")
    tap(tablet, (14, 15))
    page.get_by_label("Country").select_option(label="Polder")

    tablet.press("Map")
    with page.expect_download() as download:
        tablet.press("Export GraphML")
    page.set_input_files("[accept*=graphml]", download.value.path())
    tablet.press("Keep it")
    save(tablet, "dykes")
    saved = theatre.load_campaign(str(home / "campaigns" / "dykes.toml"))
    polder = saved.countries[saved.places["son"].country]
    assert polder.look == "snow" and {"Zomer", "Molen"} < set(polder.region.names)
    assert [sort.id for sort in polder.pieces] == [
        "birches",
        "hill",
        "drift",
        "balka",
        "sunflowers",
    ]
