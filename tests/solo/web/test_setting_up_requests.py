"""What the first screen says of each game, and the forms for a table, armies and house rules."""

from base64 import b64encode
from pathlib import Path

import pytest

from campaigns import rules
from campaigns.collection.file import EXAMPLE, load_collection
from campaigns.files.scenarios import load_scenario
from solo import saves
from solo.game.session import Session
from solo.web import needs
from tests.solo.web.test_games_requests import files
from tests.solo.web.test_page_requests import client

EXAMPLES = Path(__file__).parents[3] / "docs" / "examples"
HOUSE, ARMIES = "/api/editors/house-rules/metsasota", "/api/editors/armies"


def sent(path):
    return {"name": path.name, "content": b64encode(path.read_bytes()).decode()}


def test_everything_on_offer_has_a_picture_and_its_needs():
    page = client()
    offered = page.get("/api/start").json()
    paths = [f"{kind}/{row['id']}" for kind in ("campaign", "scenario") for row in offered[kind]]
    for path in (*paths, "random/cards", "random_campaign/cards"):
        needed = page.get(f"/api/start/{path}/needs").json()["needs"]
        assert "unit" in needed["figures"] and "×" in needed["table"] and all(needed["armies"])
        picture = page.get(f"/api/start/{path}/picture").text
        assert (
            picture.startswith("<svg")
            and "data-unit" not in picture
            and "data-force" not in picture
        )


def test_needs_are_counted_from_the_battle():
    battle = load_scenario("brecourt-manor")
    needed = needs.needs(battle.but(units=battle.units[:12] + battle.units[-4:], turns=15))
    # 15 minutes, and 16 units for 15 turns at 15 seconds.
    assert (needed["figures"], needed["time"]) == ("12 units against 4", "About 1¼ h")
    assert needed["table"] == '48 × 48"'


def test_a_recorded_table_goes_through_the_form_unchanged_and_a_fault_changes_nothing(home):
    home.mkdir()
    saves.collection_path().write_bytes(EXAMPLE.read_bytes())
    page = client()
    file = page.get("/api/my-table").json()["file"]
    assert page.post("/api/my-table", json={"file": file}).json() == {"saved": True}
    assert saves.collection() == load_collection(EXAMPLE)
    assert (home / "my-table.old").read_bytes() == EXAMPLE.read_bytes()
    assert page.get("/api/start/scenario/utrio").json()["mine"][0].endswith('× 24".')
    before = files(home)
    for table in ({"unit": "in", "size": [2, 24]}, {"unit": None}):
        reply = page.post("/api/my-table", json={"file": file | {"table": table}}).json()
        assert reply["refusal"].startswith("Your table")
    assert files(home) == before
    saves.collection_path().write_text("[table")
    assert "not TOML" in page.get("/api/my-table").json()["fault"]


def test_house_rules_apply_only_to_a_game_that_asks_for_them(home):
    page = client()
    changes = page.post(f"{HOUSE}/read", json=sent(EXAMPLES / "club-rules.toml")).json()["changes"]
    assert [["units", "rifle", "range"], 50] in changes and not home.exists()
    page.post(HOUSE, json={"changes": {"units": {"rifle": {"range": 50}}}})
    refused = page.post(HOUSE, json={"changes": {"units": {"rifle": {"range": 5000}}}}).json()
    assert refused["refusal"].startswith("Your house rules: units.rifle.range: should be from")
    assert (
        "for metsasota"
        in page.post(
            "/api/editors/house-rules/cards/read", json=sent(EXAMPLES / "club-rules.toml")
        ).json()["refusal"]
    )
    wanted = {"kind": "campaign", "id": "ilomantsi", "places": False}
    for more, reach in (
        ({}, rules.get("metsasota").tables["units"]["rifle"]["range"]),
        ({"house": True}, 50),
    ):
        key = page.post("/api/games", json=wanted | more).json()["key"]
        assert (
            Session.open(saves.path_of(key)).game.rules.tables["units"]["rifle"]["range"] == reach
        )


def test_an_army_list_is_never_overwritten_by_another(home):
    page = client()
    read = page.post(f"{ARMIES}/read", json=sent(EXAMPLES / "army.csv") | {"rules": "metsasota"})
    listing = {"name": "Mine", "rules": "metsasota", "roster": read.json()["roster"]}
    assert page.post(f"{ARMIES}/lists", json=listing).json() == {"name": "Mine"}
    before = files(home)
    for wrong in ({}, {"name": "../x"}, {"was": "Mine", "roster": [{"name": "A", "type": "ufo"}]}):
        assert "refusal" in page.post(f"{ARMIES}/lists", json=listing | wrong).json()
    assert files(home) == before
    page.post(f"{ARMIES}/lists", json=listing | {"name": "Ours", "was": "Mine"})
    assert page.get(f"{ARMIES}/lists/Ours").json()["roster"] == listing["roster"]
    assert [army["name"] for army in page.get(ARMIES).json()["armies"]] == ["Ours"]


@pytest.mark.parametrize(
    "wrong",
    [
        {"personality": str(EXAMPLES / "club-rules.toml")},
        {"personality": {"personality": "mine", "traits": {"caution": 99.0}}},
        {"personality": "bold", "level": "rush"},
        {"army": "../../army"},
        {"house": True},
    ],
)
def test_a_choice_that_cannot_be_met_starts_no_game(wrong):
    reply = client().post("/api/games", json={"kind": "scenario", "id": "utrio"} | wrong)
    assert reply.status_code in (400, 404) and reply.json()["refusal"] and not saves.games()
