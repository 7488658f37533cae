"""GraphML as yEd, Gephi and other programs write it."""

import os
import subprocess
import sys
import tomllib
from pathlib import Path

import networkx as nx
import pytest

from campaigns import library
from tests.evening import ask, refusal, run

KEYS = "".join(
    f'<key id="{key}" for="node" attr.name="{key}"/>' for key in ("label", "x", "y", "held_by")
)
ROADS = '<edge source="a" target="b"/><edge source="b" target="c"/>'
BARE = '<node id="a"/><node id="b"/><node id="c"/>'


def graphml(tmp_path, body, keys="", encoding="utf-8"):
    text = (
        f'<?xml version="1.0" encoding="{encoding}"?>'
        '<graphml xmlns="http://graphml.graphdrawing.org/xmlns" '
        'xmlns:y="http://www.yworks.com/xml/graphml">'
        f'{KEYS}{keys}<key id="g" for="all" yfiles.type="nodegraphics"/>'
        f'<graph edgedefault="undirected">{body}</graph></graphml>'
    )
    (tmp_path / "map.graphml").write_bytes(text.encode(encoding))
    return tmp_path / "map.graphml"


def imported(path, book="cards"):
    notes = ask("import", path, "--rules", book, "-o", path.with_suffix(".toml"))["notes"]
    return tomllib.loads(path.with_suffix(".toml").read_text("utf-8")), " ".join(notes)


def node(name, box=None, shown="", **data):
    inner = "".join(f'<data key="{key}">{value}</data>' for key, value in data.items())
    if box:
        geometry = '<y:Geometry x="{}" y="{}" width="{}" height="20"/>'.format(*box)
        label = f"<y:NodeLabel>{shown}</y:NodeLabel>"
        inner += f'<data key="g"><y:ShapeNode>{geometry}{label}</y:ShapeNode></data>'
    return f'<node id="{name}">{inner}</node>'


def spots(war):
    return {place["name"]: place["at"] for place in war["places"]}


def test_a_yed_drawing_has_north_at_the_top(tmp_path):
    nodes = node("a", (0, 0, 20), "Top") + node("b", (0, 100, 80), label="Kept")
    group = f'<node id="G"><graph>{node("c", (50, 300, 20), "Foot", label="Old")}</graph></node>'
    label = "<y:PolyLineEdge><y:EdgeLabel>Track</y:EdgeLabel></y:PolyLineEdge>"
    track = f'<edge source="a" target="c"><data key="g">{label}</data></edge>'
    war, notes = imported(graphml(tmp_path, nodes + group + ROADS + track))
    assert spots(war) == {"Top": [10, 300], "Kept": [40, 200], "Foot": [60, 0]}
    assert {"through": ["Top", "Foot"], "kind": "track"} in war["roads"]
    assert "A group is not a place" in notes


def test_nodes_that_yed_has_heaped_keep_their_own_places(tmp_path):
    nodes = "".join(node(n, (5, 5, 20), label=n * 2, x=i, y=-i) for i, n in enumerate("abc"))
    war, _ = imported(graphml(tmp_path, nodes + ROADS))
    assert spots(war) == {"aa": [0, 0], "bb": [1, -1], "cc": [2, -2]}


@pytest.mark.parametrize("name", sorted(library.shipped("campaigns")))
def test_a_map_without_its_graph_attributes_has_the_sides_of_its_nodes(tmp_path, name):
    graph = nx.parse_graphml(run("export", "map", name).stdout)
    old = tomllib.loads(graph.graph.pop("solo"))
    nx.write_graphml(graph, tmp_path / "map.graphml")
    war, _ = imported(tmp_path / "map.graphml", old["rules"])
    assert {side["id"] for side in war["sides"]} == {side["id"] for side in old["sides"]}
    sources = {place["name"]: place.get("supplies") for place in war["places"]}
    assert sources == {about["label"]: about.get("supplies") for about in graph.nodes.values()}
    assert all(sources[side["forces"][0]["at"]] == side["id"] for side in war["sides"])


def test_one_named_side_gets_an_enemy_and_three_are_one_fault(tmp_path):
    three = "".join(node(name, held_by=name) for name in "abc")
    message = refusal("import", graphml(tmp_path, three + ROADS), "--rules", "cards")
    assert message.endswith("name the sides 'a', 'b' and 'c'. Keep two.\n")
    war, _ = imported(graphml(tmp_path, node("a") + node("b") + node("c", held_by="Poles") + ROADS))
    homes = {side["id"]: side["forces"][0]["at"] for side in war["sides"]}
    assert homes == {"poles": "c", "blue": "a"}


@pytest.mark.parametrize("kinds", [("road", "bog"), ("bog", "road")])
def test_all_that_a_file_says_is_honoured_or_noted(tmp_path, kinds):
    keys = '<key id="k" for="edge" attr.name="kind"><default>track</default></key>'
    keys += (
        '<key id="v" for="node" attr.name="Value" attr.type="double"><default>3.0</default></key>'
    )
    keys += '<key id="w" attr.name="weight"><default>1</default></key>'
    edges = "".join(f'<edge source="a" target="b"><data key="k">{k}</data></edge>' for k in kinds)
    edges += '<edge source="b" target="c" directed="true"/><edge source="c" target="c"/>'
    war, notes = imported(graphml(tmp_path, f"{BARE}{edges}<hyperedge/>", keys))
    assert [road["kind"] for road in war["roads"]] == ["road", "track"]
    assert [place["value"] for place in war["places"]] == [3, 3, 3]
    for noted in ("parallel bog", "both ways", "c to itself", "Hyperedges", "'weight'"):
        assert noted in notes


def test_the_declared_encoding_is_used(tmp_path):
    nodes = node("a", label="Plzeň") + node("b") + node("c")
    assert "Plzeň" in spots(imported(graphml(tmp_path, nodes + ROADS, encoding="iso-8859-2"))[0])


@pytest.mark.parametrize("what, source", [("map", "war.toml"), ("roster", "g")])
def test_a_redirected_export_is_utf_8_on_any_system(tmp_path, what, source):
    text = library.shipped("campaigns")["ilomantsi"].read_text("utf-8")
    text = text.replace("Utrio", "Łódź").replace("Sissi Patrol", "Łódź")
    (tmp_path / "war.toml").write_text(text, "utf-8")
    (tmp_path / "army.csv").write_text("name,type\nŁódź,rifle\n", "utf-8")
    run("new", "g", "--scenario", "utrio", "--roster", tmp_path / "army.csv")
    env = os.environ | {"PYTHONIOENCODING": "cp1252", "PYTHONPATH": str(Path(__file__).parents[3])}
    command = [sys.executable, "-m", "solo", "export", what, source]
    written = subprocess.run(command, env=env, cwd=tmp_path, capture_output=True, check=True)
    assert "Łódź" in written.stdout.decode("utf-8")
