"""Memoir '44 scenarios and GraphML maps, and what any mangled file must not do."""

import json
import re
from pathlib import Path

import networkx as nx
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from campaigns import library, theatre
from campaigns.collection.file import EXAMPLE
from campaigns.files.scenarios import load_scenario
from tests.evening import ask, refusal, run

EXAMPLES = Path(__file__).parents[3] / "docs" / "examples"


def hexagon(row, col, **things):
    return {"row": row, "col": col} | {
        k: {"name": v} if isinstance(v, str) else v for k, v in things.items()
    }


def board(*hexagons, kind="STANDARD"):
    info = {"starting": "PLAYER2", "side_player1": "AXIS", "side_player2": "ALLIES"}
    info |= {"cards_player1": 4, "cards_player2": "7", "victory_player1": 5, "victory_player2": 4}
    labels = [{"row": 1, "col": 3, "text": ["Sainte", "Mère"]}]
    body = {"type": kind, "face": "BEACH", "hexagons": list(hexagons), "labels": labels}
    return json.dumps(
        {
            "meta_data": {},
            "game_info": info,
            "board": body,
            "packs": [],
            "text": {"fr": {"name": "<b>Le&nbsp;Pont</b>"}},
        }
    )


PONT = board(
    hexagon(1, 3, terrain="buildings", obstacle="sand", unit="infger"),
    hexagon(0, 24, unit="tank2ger"),
    hexagon(
        4, 12, terrain="river", rect_terrain="bridge", tags=[{"name": "medal1"}, {"name": "tag2"}]
    ),
    hexagon(4, 14, terrain="curve"),
    hexagon(5, 5, terrain="spaceport"),
    hexagon(8, 0, unit={"name": "inf2us", "badge": "badge4", "nbr_units": "3"}),
    hexagon(7, 23, terrain="lakeA", unit="gunus"),
)


def write(tmp_path, name, text):
    (tmp_path / name).write_text(text, "utf-8")
    return tmp_path / name


def test_a_standard_board_becomes_a_playable_scenario_with_notes(tmp_path):
    out = tmp_path / "pont.toml"
    result = ask("import", write(tmp_path, "pont.m44", PONT), "-o", out)
    assert [unit["type"] for unit in result["units"]] == [
        "rifles-at",
        "gun-medium",
        "rifles",
        "tiger",
    ]
    for left_out in ("spaceport", "sand", "badge4", "tag2", "beach", "hand is 6, not 7"):
        assert any(left_out in note for note in result["notes"]), left_out
    battle = load_scenario(str(out))
    assert (battle.name, battle.sides[battle.first].id) == ("Le Pont", "allies")
    assert [(u.side, u.at, u.strength) for u in battle.units] == [
        (0, (0, 0), 3),
        (0, (11, 1), 2),
        (1, (1, 7), 4),
        (1, (12, 8), 3),
    ]
    assert "Sainte Mère" in [feature.name for feature in battle.table.features_at((1, 7))]
    assert [objective.at for objective in battle.objectives] == [(6, 4)]
    run("new", "g", "--scenario", out, "--seed", 1)
    run("auto", "g")
    assert ask("show", "g")["over"]


def test_a_board_without_units_still_plays(tmp_path):
    result = ask("import", write(tmp_path, "bare.m44", board()), "-o", tmp_path / "bare.toml")
    assert result["units"] == []
    assert run("new", "g", "--scenario", tmp_path / "bare.toml").exit_code == 0


@pytest.mark.parametrize("kind, name", [("OVERLORD", "Overlord"), ("BRKTHRU", "Breakthrough")])
def test_a_large_board_is_refused_by_name(tmp_path, kind, name):
    assert name in refusal("import", write(tmp_path, "big.m44", board(kind=kind)))


@pytest.mark.parametrize("name", sorted(library.shipped("campaigns")))
def test_a_campaign_survives_graphml(tmp_path, name):
    run("export", "map", name, "-o", tmp_path / "map.graphml")
    assert run("import", tmp_path / "map.graphml", "-o", tmp_path / f"{name}.toml").exit_code == 0
    old, new = theatre.load_campaign(name), theatre.load_campaign(str(tmp_path / f"{name}.toml"))
    assert new.links == old.links
    assert new.but(roads=()) == old.but(roads=())


def test_a_bare_graph_becomes_a_campaign(tmp_path):
    nx.write_graphml(nx.path_graph(["Caen", "Bayeux", "Isigny"]), tmp_path / "map.graphml")
    assert "Add --rules" in refusal("import", tmp_path / "map.graphml")
    run("import", tmp_path / "map.graphml", "--rules", "cards", "-o", tmp_path / "war.toml")
    assert run("new", "g", "--campaign", tmp_path / "war.toml").exit_code == 0


def test_a_map_with_a_doctype_is_refused(tmp_path):
    assert "DOCTYPE" in refusal(
        "import", write(tmp_path, "map.graphml", "<!DOCTYPE graphml><graphml/>")
    )


@pytest.mark.parametrize(
    "name, text",
    [("deep.toml", "a = " + "[" * 5000), ("deep.m44", "[" * 200_000)],
    ids=["toml", "m44"],
)
def test_deep_nesting_is_refused(tmp_path, name, text):
    command = "check" if name.endswith("toml") else "import"
    assert "nested too deeply" in refusal(command, write(tmp_path, name, text))


SAMPLES = {
    "battle.toml": (EXAMPLES / "crossroads.toml").read_text("utf-8"),
    "club.toml": (EXAMPLES / "club-rules.toml").read_text("utf-8"),
    "war.toml": library.shipped("campaigns")["ilomantsi"].read_text("utf-8"),
    "mine.toml": EXAMPLE.read_text("utf-8"),
    "army.csv": (EXAMPLES / "army.csv").read_text("utf-8"),
    "pont.m44": PONT,
}
SCRAPS = [
    "",
    "0",
    "-1",
    "1e308",
    "nan",
    "999999",
    '""',
    "[]",
    "{}",
    "true",
    "null",
    '"x"',
    "\x00",
    ",",
    "[1]",
]


@settings(max_examples=200, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(name=st.sampled_from(sorted(SAMPLES)), rng=st.randoms(use_true_random=False))
def test_no_mangled_file_gives_a_traceback(tmp_path, name, rng):
    text = SAMPLES[name]
    for _ in range(rng.randint(1, 2)):
        value = rng.choice(list(re.finditer(r'"[^"\n]*"|\[[\d, ]+\]|\b\d+\b|\b[a-z]+,', text)))
        text = text[: value.start()] + rng.choice(SCRAPS) + text[value.end() :]
    result = run("check" if name.endswith("toml") else "import", write(tmp_path, name, text))
    assert bool(result.stderr) == bool(result.exit_code) != bool(result.stdout)


def test_a_campaign_of_too_many_units_is_refused(tmp_path):
    horde = '{ type = "rifle", count = 200 },' * 10
    text = SAMPLES["war.toml"].replace("replacements = [", f"replacements = [{horde}", 1)
    assert "over the limit of 2000 units" in refusal("check", write(tmp_path, "war.toml", text))
