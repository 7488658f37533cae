"""The server, as a page and as a careless client use it."""

import json
import math
from concurrent.futures import ThreadPoolExecutor

import pytest
from fastapi.testclient import TestClient

from campaigns import theatre
from solo import saves
from solo.game.session import Session
from solo.game.state import Settings
from solo.web import history
from solo.web.app import create_app
from solo.web.open_games import OpenGames
from tests.solo.web.tablet import new_game
from tests.tabletop import piece, scenario, unit

GAME = "/api/games/game"


def client(shelf=None, **guard):
    return TestClient(create_app(shelf or OpenGames(), **guard), base_url="http://127.0.0.1:8044")


def say(page, text):
    step = page.get(GAME).json()["state"]["step"]
    return page.post(f"{GAME}/answer", json={"text": text, "step": step}).json()


def farm(name="Test"):
    south = [unit("leader", 20, 10), unit("rifle", 50, 20), unit("rifle", 70, 20)]
    north = [unit("leader", 100, 75), unit("rifle", 110, 75)]
    wood = piece("wood", name, rect=[48, 34, 16, 14])
    return scenario("metsasota", south, north, [wood], name=name)


@pytest.fixture
def page():
    session = new_game(farm(), dice="mine")
    while not session.game.position.world.turn:
        session.answer("")
    session.answer("6")
    return client()


def drag(page, units, to, **more):
    reply = page.post(f"{GAME}/drag", json={"units": units, "to": to, "finger": 12} | more).json()
    return reply.get("plan") or reply


def test_a_drag_that_just_misses_cover_is_pulled_in(page):
    assert drag(page, ["s-r1"], [50, 26])["line"] == "move r1 to 50,28"
    assert drag(page, ["s-r1"], [50, 26], finger=1)["line"] == "move r1 to 50,26"


def test_a_drag_a_little_too_far_stops_at_the_limit(page):
    view = Session.open(saves.path_of("game")).game.view
    limit = view.rules.stride(view, view.units["s-r2"]).limit
    plan = drag(page, ["s-r2"], [70 + limit + 6, 20])
    assert plan["limit"] and math.dist(plan["paths"][0][-1], (70 + limit, 20)) < 0.2
    assert "state" in say(page, plan["line"])


def test_a_drag_much_too_far_goes_as_far_as_it_can_and_is_marched_on(page):
    plan = drag(page, ["s-r2"], [118, 20])
    assert plan["far"] and not plan["legal"]
    assert "next leg" in str(say(page, plan["line"])["state"]["events"])


def test_a_pinned_base_is_dragged_with_the_verb_that_it_needs(page):
    say(page, "set r2 pinned")
    assert drag(page, ["s-r2"], [70, 15])["verb"] == "retire"
    assert drag(page, ["s-r2"], [70, 25])["verb"] == "advance"


def test_the_enemy_is_dragged_only_as_a_correction(page):
    assert "cannot move" in drag(page, ["n-r1"], [90, 60])["refusal"]
    assert drag(page, ["n-r1"], [90, 60], correct=True)["line"] == "place xr1 to 90,60"


def test_an_answer_sent_twice_counts_once_even_across_a_restart(page):
    answer = {"text": "move r2 n 5", "step": page.get(GAME).json()["state"]["step"]}
    first = page.post(f"{GAME}/answer", json=answer).json()["state"]
    for server in (page, client()):
        again = server.post(f"{GAME}/answer", json=answer).json()
        assert "moved on" in again["refusal"]
        assert again["state"]["table"]["units"] == first["table"]["units"]


def test_an_answer_from_the_terminal_reaches_the_page(page):
    step = page.get(GAME).json()["state"]["step"]
    assert page.get(GAME, params={"since": step}).status_code == 204
    Session.open(saves.path_of("game")).answer("move r2 n 5")
    assert page.get(GAME, params={"since": step}).json()["state"]["step"] > step


def test_the_replay_is_drawn_once_a_step_and_play_goes_on_meanwhile(page, monkeypatch):
    drawn, draw = [], history.viewer_html

    def interrupted(chronicle, back):
        if not drawn:
            other_tab = ThreadPoolExecutor(1).submit(say, page, "move r2 n 5")
            assert "state" in other_tab.result(timeout=60)
        drawn.append(draw(chronicle, back))
        return drawn[-1]

    monkeypatch.setattr(history, "viewer_html", interrupted)
    before, after, again = (page.get("/games/game/replay").text for _ in range(3))
    assert drawn == [before, after] and before != after == again
    say(page, "undo")
    assert page.get("/games/game/replay").text == before


@pytest.mark.parametrize(
    "headers",
    [
        {"host": "other.example"},
        {"host": "127.0.0.1.other.example:8044"},
        {"origin": "http://other.example"},
        {"origin": "http://127.0.0.1:9000"},
        {"origin": "null"},
    ],
)
@pytest.mark.parametrize("token", [None, "secret"])
def test_a_foreign_host_or_origin_is_refused(headers, token):
    page = client(token=token)
    assert page.get("/?token=secret", headers={"origin": "http://127.0.0.1:8044"}).is_success
    assert page.get("/?token=secret", headers=headers).status_code == 403


def test_with_a_token_every_request_needs_it(page):
    phone = client(token="secret")
    paths = ["/", "/static/js/main.js", GAME, "/games/game/sheet", "/api/start"]
    for query in ("", "?token=wrong", "?token=sécret"):
        assert {phone.get(path + query).status_code for path in paths} == {403}
    phone.get("/?token=secret")
    assert {phone.get(path).status_code for path in paths} == {200}


def test_a_request_names_no_other_file(tmp_path, home):
    served, other = tmp_path / "served.solo", tmp_path / "other.solo"
    for path in (served, other):
        Session.create(path, farm(), Settings())
    (tmp_path / "mine.toml").write_text("")
    shelf = OpenGames(served)
    page = client(shelf)
    assert page.get(f"/api/games/{shelf.key(served)}").is_success
    for key in (shelf.key(other), "..%2Fother", "other.solo", str(other)):
        assert page.get(f"/api/games/{key}").status_code == 404
    wanted = {"kind": "scenario", "id": str(tmp_path / "mine.toml")}
    assert page.post("/api/games", json=wanted).status_code == 404
    assert page.get("/static/..%2Fapp.py").status_code == 404


@pytest.mark.parametrize(
    ("route", "body", "status"),
    [
        ("answer", json.dumps({"text": "x" * 70_000, "step": 1}), 413),
        ("answer", iter([b"{}"]), 411),
        ("answer", "{", 422),
        ("answer", b"\xff\xfe{", 400),
        ("answer", "[" * 50_000, 400),
        ("answer", '{"text": "done"}', 422),
        ("answer", '{"text": "done", "step": 1, "bottom": "up"}', 422),
        ("drag", '{"units": [], "to": [1, 1]}', 422),
        ("drag", '{"units": ["s-r1"], "to": [NaN, 1]}', 422),
    ],
    ids=lambda value: str(value)[:12] if isinstance(value, str | int) else "bytes",
)
def test_a_bad_request_gets_a_reason_and_changes_nothing(page, route, body, status):
    before = page.get(GAME).json()
    reply = page.post(f"{GAME}/{route}", content=body, headers={"content-type": "application/json"})
    assert reply.status_code == status and reply.json()["refusal"]
    assert page.get(GAME).json() == before


def test_a_form_post_is_refused(page):
    assert page.post(f"{GAME}/answer", data={"text": "done"}).status_code == 415


def test_a_damaged_game_is_listed_with_its_fault(page, home):
    (home / "bad.solo").write_text("not a game " * 20)
    games = {game["key"]: game for game in page.get("/api/start").json()["games"]}
    assert "not a Solo game" in games["bad"]["fault"] and "fault" not in games["game"]
    assert page.get("/api/games/bad").status_code == 400


def test_replies_are_the_same_wherever_a_hidden_enemy_is(home):
    def replies(x):
        south = [unit("leader", 20, 10), unit("rifle", 50, 20)]
        north = [unit("leader", 100, 50), unit("rifle", x, 72)]
        wood = piece("wood", "Long Wood", rect=[60, 72, 100, 14])
        session = new_game(scenario("metsasota", south, north, [wood]), seed=987654)
        session.answer("done", patient=False)
        assert session.game.position.world.units["n-r1"].at == (x, 72)
        page = client()
        seen = [page.get(GAME).text, page.get("/games/game/sheet").text]
        seen += [say(page, line) for line in ("log", "why", "hint", "units", "setup", "odds")]
        seen += [page.get(f"{GAME}/reach?unit=s-r1&unit=n-r1").json()]
        seen += [drag(page, [who], [30, 72], correct=True) for who in ("s-r1", "n-r1")]
        (home / "game.solo").unlink()
        return seen

    assert (first := replies(30)) == replies(80)
    assert "987654" not in json.dumps(first)


def test_no_reply_names_an_enemy_force_that_is_not_sighted():
    war = new_game(theatre.load_campaign("ilomantsi")).game.war.world
    seen = {sighting.name for sighting in war.view(0).sightings}
    unseen = [force for force in war.army(1) if force.name not in seen]
    state = client().get(GAME).json()["state"]
    shown = json.dumps([state["war"], state["prompt"]], ensure_ascii=False)
    assert unseen and not any(force.id in shown or force.name in shown for force in unseen)


def test_typed_names_stay_text():
    new_game(farm("<script>alert(1)</script>"))
    page = client()
    for markup in (
        page.get(GAME).json()["state"]["table"]["svg"],
        page.get("/games/game/sheet").text,
    ):
        assert "&lt;script&gt;" in markup and "<script>alert" not in markup


def test_left_and_right_are_told_and_read_from_the_edge_that_the_map_is_turned_to(page):
    step = page.get(GAME).json()["state"]["step"]
    given = {"text": "move r2 left 15", "step": step, "bottom": "north"}
    assert "15 cm left" in str(page.post(f"{GAME}/answer", json=given).json()["state"]["events"])
    assert Session.open(saves.path_of("game")).game.view.units["s-r2"].at == (85, 20)
    assert "15 cm away" in str(page.get(f"{GAME}?bottom=west").json()["state"]["events"])
    assert "15 cm right" in str(page.get(GAME).json()["state"]["events"])
