"""A campaign's map as GraphML, for a graph editor, and back."""

import io
import tomllib
import warnings
from itertools import pairwise
from pathlib import Path
from random import Random
from typing import Any

import networkx as nx

from campaigns.engine import RuleSet
from campaigns.errors import BadFile, Refusal
from campaigns.files.reading import decoded, read_bytes
from campaigns.files.writing import as_toml
from campaigns.theatre.building import place_id

_PLACE = ("value", "held_by", "supplies", "country")
MOST_PLACES = 500


def as_graphml(data: dict[str, Any]) -> str:
    """From a sound campaign file's data. What is not map rides along as TOML in `solo`."""
    rest = {key: value for key, value in data.items() if key not in ("places", "roads")}
    graph: nx.Graph[str] = nx.Graph(solo=as_toml(rest))
    for place in data["places"]:
        more = {key: place[key] for key in _PLACE if key in place}
        more |= {"table": as_toml(place["table"])} if "table" in place else {}
        x, y = map(float, place["at"])
        graph.add_node(place_id(place["name"]), label=place["name"], x=x, y=y, **more)
    for road in data["roads"]:
        graph.add_edges_from(
            pairwise(map(place_id, road["through"])), kind=road.get("kind", "road")
        )
    out = io.BytesIO()
    nx.write_graphml_xml(graph, out)
    return out.getvalue().decode()


def read_graphml(path: Path, book: RuleSet | None) -> tuple[dict[str, Any], list[str]]:
    """A campaign file's data, and notes on what had to be made up."""
    graph, notes = _graph(path), []
    try:
        rest = tomllib.loads(graph.graph.get("solo", ""))
        tables = {
            node: tomllib.loads(text)
            for node, about in graph.nodes.items()
            if (text := about.get("table"))
        }
    except (ValueError, TypeError, AttributeError, RecursionError):
        raise BadFile(
            str(path), ["its 'solo' or 'table' data is not TOML. Export it again."]
        ) from None
    names = {
        node: str(about.get("label") or about.get("name") or node)
        for node, about in graph.nodes.items()
    }
    spots = {node: [about.get("x"), about.get("y")] for node, about in graph.nodes.items()}
    if any(None in spot for spot in spots.values()):
        laid = nx.spring_layout(graph, seed=0, scale=20, center=(20, 20), iterations=30)
        spots = {node: [round(float(value), 2) for value in spot] for node, spot in laid.items()}
        notes.append("Not every place had an x and a y, so the map was laid out afresh.")
    places = {
        node: {"name": names[node], "at": spots[node]}
        | {key: about[key] for key in _PLACE if key in about}
        | ({"table": tables[node]} if node in tables else {})
        for node, about in graph.nodes.items()
    }
    known = {*_PLACE, "label", "name", "x", "y", "table", "kind", "id"}
    abouts = [*graph.nodes.values(), *graph.edges.values()]
    notes += [
        f"'{key}' was not used." for key in sorted({k for about in abouts for k in about} - known)
    ]
    roads = [
        {"through": [names[a], names[b]], "kind": kind}
        for a, b, kind in graph.edges(data="kind", default="road")
    ]
    if not rest:
        if book is None:
            raise Refusal(f"{path} is a bare map. Add --rules RULES to make a campaign of it.")
        rest = _bare_war(path, book, graph, places)
        notes.append("Each side was given one force and a supply source, at opposite ends.")
    elif book and book.id != rest.get("rules"):
        raise Refusal(f"{path} is a campaign for other rules. Leave out --rules.")
    return rest | {"places": list(places.values()), "roads": roads}, notes


def _graph(path: Path) -> "nx.Graph[str]":
    text = decoded(read_bytes(path))
    # An entity could name another file, or unfold into gigabytes.
    if "<!DOCTYPE" in text or "<!ENTITY" in text:
        raise BadFile(str(path), ["has a DOCTYPE, which a map does not need. Take it out."])
    try:
        with warnings.catch_warnings(action="ignore"):
            graph: nx.Graph[str] = nx.Graph(nx.parse_graphml(text.lstrip()))
    except Exception as error:  # networkx passes on whatever the XML parser raises.
        raise BadFile(str(path), [f"is not GraphML ({error}). Export it again."]) from None
    if not 2 <= len(graph) <= MOST_PLACES:
        raise BadFile(str(path), [f"has {len(graph)} places. A map has 2 to {MOST_PLACES}."])
    return graph


def _bare_war(
    path: Path, book: RuleSet, graph: "nx.Graph[str]", places: dict[str, dict[str, Any]]
) -> dict[str, Any]:
    ends = [next(iter(graph))]
    for _ in range(2):
        hops = nx.single_source_shortest_path_length(graph, ends[-1])
        ends.append(max(hops, key=lambda node: hops[node]))
    sides = []
    for name, home, goal in (("Blue", ends[1], ends[2]), ("Red", ends[2], ends[1])):
        places[home] |= {"supplies": name.lower(), "held_by": name.lower()}
        force = {
            "name": f"{name} Force",
            "at": places[home]["name"],
            "units": book.muster(Random(0)),
        }
        sides.append(
            {"id": name.lower(), "name": name, "goals": [places[goal]["name"]], "forces": [force]}
        )
    return {"name": path.stem, "rules": book.id, "turns": 12, "sides": sides}
