"""The editors' routes: what is saved loads back unchanged, and nothing sent does harm."""

import base64
import copy
import json
from itertools import pairwise
from pathlib import Path
from random import Random

import pytest
from fastapi.testclient import TestClient
from hypothesis import given, settings
from hypothesis import strategies as st

from campaigns import library, rules, theatre
from campaigns.engine import Deployment
from campaigns.files.reading import read_toml
from campaigns.files.scenarios import build_scenario, load_scenario
from campaigns.records import encode
from solo import saves
from solo.game.session import Session
from solo.web.app import create_app
from solo.web.editors.drafts import BUILDERS
from solo.web.open_games import OpenGames
from tests.evening import run

PAGE = TestClient(create_app(OpenGames()), base_url="http://127.0.0.1:8044/api/editors/")
every_rule_set = pytest.mark.parametrize("name", rules.ids())

WORDS = st.text("abÄö東🙂\"'\\<>&#=[]{},.-", min_size=1, max_size=8)
NAMES = st.lists(WORDS, min_size=1, max_size=3).map(" ".join)
PROSE = st.lists(st.one_of(NAMES, st.just("[\n 1,\n]")), min_size=1, max_size=3).map("\n".join)


def tenths(least, most):
    return st.integers(int(least * 10), int(most * 10)).map(lambda n: n / 10)


def some(words):
    return st.lists(st.sampled_from(words), unique=True) if words else st.just([])


@st.composite
def battles(draw):
    book = rules.get(draw(st.sampled_from(rules.ids())))
    width, depth = size = [draw(st.integers(13, 26)), draw(st.integers(17, 26))]
    table = book.table(size)
    spots = st.tuples(tenths(0, width), tenths(0, depth))
    spots = (st.sampled_from(table.cells()) if table.hexes else spots).map(list)
    boxes = st.builds(lambda at, *sides: [*at, *sides], spots, tenths(1, 9), tenths(1, 9))
    paths = st.lists(spots, min_size=2, max_size=5, unique_by=tuple)
    corners = st.tuples(tenths(1, 13), tenths(1, 13)).map(lambda p: [[0, 0], [p[0], 0], list(p)])
    shapes = {"rect": boxes, "oval": boxes, "line": paths, "polygon": corners}
    shapes = {"hexes": paths} if table.hexes else shapes
    terrain = [
        {"kind": draw(st.sampled_from(book.terrain)), "name": f"{draw(NAMES)} {number}"}
        | {shape: draw(shapes[shape])}
        for number, shape in enumerate(draw(st.lists(st.sampled_from(list(shapes)), max_size=4)))
    ]
    units = st.sampled_from([kind for kind in book.types.values() if not kind.support]).flatmap(
        lambda kind: st.fixed_dictionaries(
            {"type": st.just(kind.id)},
            optional={
                "name": NAMES,
                "at": spots,
                "facing": st.integers(0, 359),
                "strength": st.integers(1, kind.strength),
                "state": some(book.states),
                "traits": some(book.traits),
            },
        )
    )
    sides = [
        {"id": key, "name": draw(NAMES), "edge": edge}
        | {"units": draw(st.lists(units, min_size=1, max_size=3))}
        for key, edge in (("blue", "south"), ("red", "north"))
    ]
    flag = {"name": NAMES, "at": spots, "held_by": st.sampled_from(["blue", "red"])}
    return {
        "name": draw(NAMES),
        "rules": book.id,
        "briefing": draw(PROSE),
        "table": {"size": size, "terrain": terrain},
        "objectives": draw(st.lists(st.fixed_dictionaries(flag), max_size=2)),
        "sides": sides,
    }


@st.composite
def wars(draw):
    book = rules.get(draw(st.sampled_from(rules.ids())))
    spots = st.tuples(tenths(-50, 50), tenths(-50, 50))
    places = [
        {"name": f"{number}. {draw(NAMES)}", "at": list(at), "value": draw(st.integers(0, 9))}
        for number, at in enumerate(draw(st.lists(spots, min_size=2, max_size=6, unique=True)))
    ]
    kinds = st.sampled_from([kind.id for kind in book.types.values() if not kind.support])
    troops = st.fixed_dictionaries({"type": kinds}, optional={"count": st.integers(1, 4)})
    sides = []
    for key, home in (("blue", places[0]), ("red", places[-1])):
        home["supplies"] = key
        force = {"name": draw(NAMES), "at": home["name"], "dug_in": draw(st.booleans())}
        force["units"] = draw(st.lists(troops, min_size=1, max_size=3))
        sides.append({"id": key, "name": draw(NAMES), "briefing": draw(PROSE), "forces": [force]})
    roads = [
        {"through": [a["name"], b["name"]], "kind": draw(st.sampled_from(["road", "track"]))}
        for a, b in pairwise(places)
    ]
    about = {"name": draw(NAMES), "rules": book.id, "turns": draw(st.integers(1, 200))}
    return about | {"places": places, "roads": roads, "sides": sides}


def opened(kind, key):
    return PAGE.get(f"{kind}/files/{key}").json()["draft"]


def save(kind, draft, name="mine", **more):
    return PAGE.post(f"{kind}/files", json={"draft": draft, "name": name, **more})


def sketch(kind, draft):
    return PAGE.post(f"{kind}/sketch", json={"draft": draft, "sheet": [-60, -60, 60, 60]})


def loads_back(kind, draft):
    reply = save(kind, draft, replace=True).json()
    assert "path" in reply, reply
    assert read_toml(Path(reply["path"])) == opened(kind, "~mine") == draft


@settings(max_examples=20)
@given(battles())
def test_a_saved_battle_loads_back_unchanged(draft):
    loads_back("scenario", draft)


@settings(max_examples=20)
@given(wars())
def test_a_saved_campaign_loads_back_unchanged_and_so_does_its_graphml(draft):
    loads_back("campaign", draft)
    graphml = PAGE.post("campaign/export", json={"draft": draft}).json()["graphml"]
    assert imported(graphml.encode()).json() == {"draft": draft, "notes": []}


def imported(raw):
    content = base64.b64encode(raw).decode()
    return PAGE.post("campaign/import", json={"content": content, "rules": rules.ids()[0]})


@pytest.mark.parametrize("kind", BUILDERS)
def test_a_shipped_file_that_is_opened_and_saved_is_the_same_game(kind):
    for key, path in library.shipped(f"{kind}s").items():
        saved = Path(save(kind, opened(kind, key), key).json()["path"])
        before, after = (BUILDERS[kind](read_toml(file), file) for file in (path, saved))
        assert encode(after) == encode(before), key


def test_a_bare_map_becomes_a_campaign_and_other_files_are_refused():
    nodes = '<node id="A"/><node id="B"/><edge source="A" target="B"/>'
    bare = f'<graphml><graph edgedefault="undirected">{nodes}</graph></graphml>'
    reply = imported(bare.encode("utf-16")).json()
    assert reply["notes"] and sketch("campaign", reply["draft"]).json()["faults"] == []
    assert imported(b"\xff\x00 no").json()["refusal"].startswith("The map: is not GraphML")


def test_a_file_is_replaced_only_with_leave_and_never_by_a_faulty_one(home):
    draft, path = opened("scenario", "utrio"), home / "scenarios" / "mine.toml"
    save("scenario", draft)
    assert save("scenario", draft | {"name": "Other"}).json() == {"taken": True}
    assert "Did you mean" in save("scenario", draft | {"turn": 3}, replace=True).json()["refusal"]
    assert save("scenario", draft | {"first": "nobody"}, replace=True).status_code == 400
    assert load_scenario(str(path)).name == draft["name"]
    save("scenario", draft | {"name": "Other"}, replace=True)
    assert load_scenario(str(path)).name == "Other"
    assert list(path.parent.iterdir()) == [path]


def test_a_request_names_no_file_outside_the_folder(home, tmp_path):
    draft, outside = opened("scenario", "utrio"), tmp_path / "outside.toml"
    for name in ("../x", str(tmp_path / "x"), "a\\b", "", ".", "a.b", "a\n", "x" * 99, "NUL"):
        assert save("scenario", draft, name).status_code == 400
    assert list(tmp_path.rglob("*")) == []
    Path(save("scenario", draft).json()["path"]).rename(outside)
    (home / "scenarios" / "link.toml").symlink_to(outside)
    for key in ("~link", "~..%2F..%2Foutside", "outside.toml"):
        assert PAGE.get(f"scenario/files/{key}").status_code == 404
    assert PAGE.post("scenario/sketch", json={"draft": {"x": "x" * 1_600_000}}).status_code == 413


def test_every_fault_of_the_check_is_shown_and_the_rest_is_drawn():
    draft = opened("scenario", "utrio")
    draft["table"]["terrain"][0]["kind"] = "wod"
    draft["sides"][0]["units"][0] |= {"state": ["asleep"]}
    with pytest.raises(Exception, match="2 faults") as bad:
        build_scenario(draft, Path("x"))
    reply = sketch("scenario", draft).json()
    assert reply["faults"] == list(bad.value.faults)
    assert draft["table"]["terrain"][1]["name"] in reply["svg"]


def slots(value):
    keys = (
        range(len(value)) if isinstance(value, list) else value if isinstance(value, dict) else ()
    )
    for key in keys:
        yield value, key
        yield from slots(value[key])


@pytest.mark.parametrize("kind", BUILDERS)
def test_no_mangled_draft_fails_the_server(kind):
    rng, odd = Random(1), [None, [], {}, "", "x", -1, 0, 999, 1e308, float("nan"), "\ud800", [[]]]
    drafts = [on_the_table(name) for name in rules.ids()]
    drafts = drafts if kind == "scenario" else [opened(kind, library.FIRST_CAMPAIGN)]
    for _ in range(40):
        draft = copy.deepcopy(rng.choice(drafts))
        holder, key = rng.choice(list(slots(draft)))
        holder[key] = rng.choice(odd)
        body = json.dumps({"draft": draft, "sheet": [0, 0, 40, 30], "name": "x", "replace": True})
        for route in ("sketch", "files"):
            headers = {"content-type": "application/json"}
            reply = PAGE.post(f"{kind}/{route}", content=body, headers=headers)
            assert reply.status_code == 200 or reply.json()["refusal"]


def on_the_table(name):
    """Two small forces, face to face, with the enemy's in a wood."""
    book = rules.get(name)
    table = book.table(None)
    troops = [entry for entry in book.muster(Random(0)) if not book.types[entry["type"]].support]
    rows = {
        key: [
            table.nearest_spot((table.width * (0.4 + 0.1 * n), table.depth * y)) for n in range(3)
        ]
        for key, y in (("blue", 0.1), ("red", 0.8))
    }
    wood = {"hexes" if table.hexes else "line": list(map(list, rows["red"]))}
    sides = [
        {"id": key, "name": key.title(), "edge": edge}
        | {"units": [unit | {"at": list(at)} for unit, at in zip(troops, rows[key], strict=False)]}
        for key, edge in (("blue", "south"), ("red", "north"))
    ]
    return {
        "name": "Taken up",
        "rules": name,
        "first": "red",
        "table": {"terrain": [{"kind": "wood", "name": "Wood"} | wood]},
        "sides": sides,
    }


@every_rule_set
def test_a_game_on_the_table_is_taken_up_as_it_stands_with_the_enemy_to_move(
    name, home, monkeypatch
):
    monkeypatch.setattr("secrets.randbelow", lambda most: 1)
    home.mkdir()
    owned = 'terrain = [{kind = "hill", oval = [9, 6]}]\n[table]\nunit = "in"\nsize = [24, 18]'
    saves.collection_path().write_text(owned)
    draft = on_the_table(name)
    assert sketch("scenario", draft).json()["svg"].count("data-unit") == 6
    key = PAGE.post("scenario/games", json={"draft": draft, "under_way": True}).json()["key"]
    session = Session.open(saves.path_of(key))
    start, *entries = reversed(list(session.journal.back()))
    view = session.journal.state(entries[0].parent).view
    assert [list(unit.at) for unit in view.on_table()] == [
        unit["at"] for side in draft["sides"] for unit in side["units"]
    ]
    assert [piece.name for piece in view.table.features] == ["Wood"]
    assert not isinstance(session.game.position.prompt, Deployment)
    assert not [
        event for entry in (start, *entries) for event in entry.events if event.kind == "deploy"
    ]
    assert any(entry.by == "ai" for entry in entries) and session.game.view.turn == 1
    assert view.table.from_tape(1) == PAGE.get(f"rules/{name}").json()["tape"]["per"]


def test_the_players_own_pieces_are_offered_in_the_rules_units(home):
    home.mkdir()
    owned = 'terrain = [{kind = "wood", oval = [10, 5], count = 2}]\n[table]\nunit = "in"'
    saves.collection_path().write_text(owned)
    assert PAGE.get("rules/metsasota").json()["owned"] == [
        {"kind": "wood", "shape": "oval", "count": 2, "size": [25.4, 12.7]}
    ]


def test_a_campaign_starts_from_its_draft():
    draft = opened("campaign", library.FIRST_CAMPAIGN)
    key = PAGE.post("campaign/games", json={"draft": draft, "side": 1}).json()["key"]
    prompt = Session.open(saves.path_of(key)).game.position.prompt
    assert isinstance(prompt, theatre.MapOrders) and prompt.side == 1


def test_a_saved_file_starts_from_the_command_line_by_its_path():
    path = save("scenario", opened("scenario", "utrio") | {"name": "Mine"}).json()["path"]
    run("new", "evening", "--scenario", path)
    assert Session.open(saves.path_of("evening")).game.name == "Mine"
