"""A campaign's map as GraphML, for a graph editor, and back."""

import io
from itertools import pairwise
from pathlib import Path
from typing import Any

import networkx as nx

from campaigns.engine import RuleSet, listed
from campaigns.errors import BadFile, Refusal
from campaigns.exchange.drawn_maps import DrawnMap, number, read_drawn_map
from campaigns.files.text import parse_toml
from campaigns.files.writing import as_toml
from campaigns.table.countries import countries
from campaigns.theatre.campaign import default_tables
from campaigns.theatre.generator import Shape, generated
from campaigns.theatre.loading import place_id

_PLACE = ("value", "held_by", "supplies", "country")
_FARTHEST = 10_000
_MOST_FORCES, _MOST_TURNS = 8, 40
Entry = dict[str, Any]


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
    """A campaign file's data, and notes on what had to be made up or left out."""
    drawn = read_drawn_map(path)
    try:
        rest = parse_toml(drawn.about.get("solo", ""))
        places = {node: _place(node, about) for node, about in drawn.nodes.items()}
    except ValueError:
        raise BadFile(
            str(path), ["its 'solo' or 'table' data is not TOML. Export it again."]
        ) from None
    own = rest.get("road_kinds")
    graph = _roads(drawn, places, list(own) if isinstance(own, dict) else [])
    for node, spot in _spots(drawn, graph).items():
        places[node]["at"] = spot
    unused = {key for about in drawn.nodes.values() for key in about}
    unused -= {*_PLACE, "label", "name", "x", "y", "table", "id"}
    unused |= {key for *_, about in drawn.edges for key in about} - {"kind", "label", "id"}
    unused |= drawn.about.keys() - {"solo", "name"}
    drawn.notes.extend(f"{key!r} was not used." for key in sorted(unused))
    roads: list[Entry] = [
        {"through": [places[a]["name"], places[b]["name"]], "kind": about["kind"]}
        for a, b, about in graph.edges(data=True)
    ]
    if not rest:
        if book is None:
            raise Refusal(f"{path} is a bare map. Add --rules RULES to make a campaign of it.")
        rest = {"name": drawn.about.get("name", path.stem), "rules": book.id}
        rest |= _armies(path, book, graph, places, drawn.notes)
        for place in places.values():
            if "country" in place and place["country"] not in countries():
                country = place.pop("country")
                drawn.notes.append(f"{place['name']}: {country!r} is no country, so it is forest.")
        if new := sorted({road["kind"] for road in roads} - default_tables()["road_kinds"].keys()):
            rest["road_kinds"] = {kind: {} for kind in new}
            drawn.notes.extend(f"{kind!r} is played as a road: see road_kinds." for kind in new)
    elif book and book.id != rest.get("rules"):
        raise Refusal(f"{path} is a campaign for other rules. Leave out --rules.")
    return rest | {"places": list(places.values()), "roads": roads}, drawn.notes


def _place(node: str, about: dict[str, str]) -> Entry:
    place: Entry = {"name": about.get("label") or about.get("name") or node, "at": None}
    place |= {key: about[key] for key in _PLACE if key in about}
    if (value := number(about.get("value"))) is not None and value.is_integer():
        place["value"] = int(value)
    return place | ({"table": parse_toml(about["table"])} if "table" in about else {})


def _roads(drawn: DrawnMap, places: dict[str, Entry], own_kinds: list[str]) -> "nx.Graph[str]":
    """Two places have one road between them: of several, the easiest."""
    kinds = default_tables()["road_kinds"]

    def effort(kind: str) -> tuple[float, ...]:
        going = kinds.get(kind, kinds["road"])
        return going["foot"], going["heavy"] or float("inf"), -going["frontage"]

    graph: nx.Graph[str] = nx.Graph()
    graph.add_nodes_from(places)
    notes = []
    for a, b, about in drawn.edges:
        label = about.get("label", "").casefold()
        shown = label in kinds or label in own_kinds
        kind = label if shown else about.get("kind", "road").casefold()
        ends = f"{places[a]['name']} to {places[b]['name']}"
        if label and not shown:
            notes.append(f"The label {about['label']!r} is no kind of road, and was not used.")
        if a == b:
            notes.append(f"The {kind} from {places[a]['name']} to itself was left out.")
            continue
        if graph.has_edge(a, b) and graph.edges[a, b]["kind"] != kind:
            kind, other = sorted((graph.edges[a, b]["kind"], kind), key=effort)
            notes.append(f"From {ends} the {kind} was kept, and a parallel {other} left out.")
        graph.add_edge(a, b, kind=kind)
    drawn.notes.extend(dict.fromkeys(notes))
    return graph


def _spots(drawn: DrawnMap, graph: "nx.Graph[str]") -> dict[str, list[float]]:
    """As drawn in yEd, or else by each node's x and y, or else laid out afresh."""
    given = {
        node: (x, y)
        for node, about in drawn.nodes.items()
        if (x := number(about.get("x"))) is not None and (y := number(about.get("y"))) is not None
    }
    # yEd heaps the nodes of a file that it has not drawn on one spot.
    if len(set(drawn.drawn.values())) == len(graph):
        south = min(y for _, y in drawn.drawn.values())
        given = {node: (x, round(y - south, 2)) for node, (x, y) in drawn.drawn.items()}
    elif len(given) < len(graph):
        laid = nx.spring_layout(graph, seed=0, scale=20, center=(20, 20), iterations=30)
        given = {node: (round(float(x), 2), round(float(y), 2)) for node, (x, y) in laid.items()}
        drawn.notes.append("Not every place had an x and a y, so the map was laid out afresh.")
    elif drawn.drawn:
        drawn.notes.append("Not every place was drawn apart, so each lies at its own x and y.")
    scale = min(1, _FARTHEST / (max(abs(n) for spot in given.values() for n in spot) + 1))
    if scale < 1:
        drawn.notes.append(f"The map was scaled down, to within {_FARTHEST:,} each way.")
    return {node: [x * scale, y * scale] for node, (x, y) in given.items()}


def _armies(
    path: Path, book: RuleSet, graph: "nx.Graph[str]", places: dict[str, Entry], notes: list[str]
) -> Entry:
    """The sides that a bare map's nodes name, with forces and turns to suit its size."""

    def having(key: str, side: str) -> list[str]:
        return [node for node, place in places.items() if place.get(key, "").casefold() == side]

    def farthest(start: str, among: list[str]) -> str:
        hops = nx.single_source_shortest_path_length(graph, start)
        return max(among, key=lambda node: hops.get(node, -1))

    words = (place.get(key, "") for key in ("supplies", "held_by") for place in places.values())
    named = list(dict.fromkeys(word.casefold() for word in words if word))
    if len(named) > 2:
        fault = f"its places name the sides {listed(map(repr, named))}. Keep two."
        raise BadFile(str(path), [fault])
    ids = list(dict.fromkeys([*named, "blue", "red"]))[:2]
    free = [node for node, place in places.items() if not place.keys() & {"supplies", "held_by"}]
    homes = [next(iter(graph))]
    for side in ids:
        among = having("supplies", side) or having("held_by", side) or free or list(places)
        homes.append(farthest(homes[-1], [n for n in among if n not in homes[1:]] or among))
    kinds = default_tables()["road_kinds"]
    supply = nx.subgraph_view(
        graph, filter_edge=lambda a, b: kinds.get(graph[a][b]["kind"], kinds["road"])["supply"]
    )
    hops = [nx.single_source_shortest_path_length(graph, home) for home in homes[1:]]
    count = min(max(round(len(places) ** 0.5 * 0.75), 2), _MOST_FORCES)
    turns = min(max(round(hops[0].get(homes[2], 0) * 1.5) + 2, 6), _MOST_TURNS)
    made, _ = generated(book, 0, Shape(4, 3, count, turns))
    for side, home in zip(ids, homes[1:], strict=True):
        places[home] |= {"supplies": side, "held_by": side}
    for index, (side, entry) in enumerate(zip(ids, made["sides"], strict=True)):
        home, goal, own, other = homes[1 + index], homes[2 - index], hops[index], hops[1 - index]
        if not named:
            # Each begins with its own end of the map, short of a strip that neither holds.
            for node in (node for node in own if own[node] < other.get(node, 0) - 1):
                places[node]["held_by"] = side
        fed = nx.node_connected_component(supply.subgraph(having("held_by", side)), home)
        front = sorted((node for node in own if node in fed), key=lambda node: other.get(node, 0))
        posts = [home, *(front * count)]
        for force, post in zip(entry["forces"], posts, strict=False):
            force["at"] = places[post]["name"]
        goals = [places[goal]["name"]] * nx.has_path(supply, home, goal)
        entry |= {"id": side, "name": side.title(), "goals": goals}
        del entry["briefing"]
        at = places[home]["name"]
        notes.append(
            f"The {side.title()} side was given {count} forces, and is supplied from {at}."
        )
    return {key: made[key] for key in ("turns", "numbers", "sides")}
