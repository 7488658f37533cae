"""The nodes and edges of a GraphML file, as a graph editor saved them.

networkx's reader will not do: it lets yEd's drawing overwrite a node's own data, applies no
defaults, and drops nested graphs in silence.
"""

import re
from pathlib import Path
from typing import NamedTuple
from xml.etree.ElementTree import Element, ParseError, fromstring

from campaigns.engine import counted
from campaigns.errors import BadFile
from campaigns.files.text import decoded, read_bytes

MOST_PLACES, MOST_KEYS = 500, 200
Data = dict[str, str]


class DrawnMap(NamedTuple):
    """`drawn` has the x and y of each node's middle in a yEd drawing, with y running north."""

    about: Data
    nodes: dict[str, Data]
    edges: list[tuple[str, str, Data]]
    drawn: dict[str, tuple[float, float]]
    notes: list[str]


def read_drawn_map(path: Path) -> DrawnMap:
    root, notes = _xml(path)
    if not (graphs := root.findall("{*}graph")):
        raise BadFile(str(path), ["is not GraphML (it has no graph). Export it again."])
    if len(root.findall("{*}key")) > MOST_KEYS:
        raise BadFile(str(path), [f"has over {MOST_KEYS} attributes. Export it with fewer."])
    graph, keys = graphs[0], _Keys(root)
    found = DrawnMap(keys.data(root, "graphml") | keys.data(graph, "graph"), {}, [], {}, notes)
    if len(graphs) > 1:
        notes.append(f"Only the first of its {len(graphs)} graphs was read.")
    if graph.find(".//{*}hyperedge") is not None:
        notes.append("Hyperedges were left out: a road joins two places.")
    groups = set()
    for node in graph.iterfind(".//{*}node"):
        name = node.get("id", "")
        if name in found.nodes:
            raise BadFile(str(path), [f"has two nodes with the id {name!r}. Change one."])
        if node.find("{*}graph") is not None:
            groups.add(name)
            continue
        found.nodes[name] = keys.data(node, "node")
        if (box := node.find("{*}data//{*}Geometry")) is not None:
            x, y, wide, high = (number(box.get(key)) or 0 for key in ("x", "y", "width", "height"))
            found.drawn[name] = (x + wide / 2, -(y + high / 2))
    if groups:
        notes.append("A group is not a place: its places were read, but no road to the group.")
    arrows = False
    for edge in graph.iterfind(".//{*}edge"):
        a, b = edge.get("source", ""), edge.get("target", "")
        if not groups & {a, b}:
            found.edges.append((a, b, keys.data(edge, "edge")))
            for end in (a, b):
                found.nodes.setdefault(end, {})
            arrows |= edge.get("directed", graph.get("edgedefault")) in ("true", "directed")
    if arrows:
        notes.append("Every road runs both ways, whatever its arrow.")
    if not 2 <= len(found.nodes) <= MOST_PLACES:
        places = counted(len(found.nodes), "place")
        raise BadFile(str(path), [f"has {places}. A map has 2 to {MOST_PLACES}."])
    return found


def number(text: str | None) -> float | None:
    try:
        value = float((text or "").replace(",", "."))
    except ValueError:
        return None
    return value if abs(value) < 1e15 else None


def _xml(path: Path) -> tuple[Element, list[str]]:
    raw = read_bytes(path)
    declared = re.match(rb"""\s*<\?xml[^>]*encoding=["']([\w-]+)""", raw)
    text, notes = decoded(raw, declared[1].decode() if declared else "utf-8")
    # An entity could name another file, or unfold into gigabytes.
    if "<!DOCTYPE" in text or "<!ENTITY" in text:
        raise BadFile(str(path), ["has a DOCTYPE, which a map does not need. Take it out."])
    try:
        return fromstring(text.lstrip()), notes
    except (ParseError, ValueError) as error:
        raise BadFile(str(path), [f"is not GraphML ({error}). Export it again."]) from None


class _Keys:
    def __init__(self, root: Element) -> None:
        self.names: Data = {}
        self.defaults: dict[str, Data] = {kind: {} for kind in ("graphml", "graph", "node", "edge")}
        for key in root.iterfind("{*}key"):
            name = (key.get("attr.name") or key.get("id", "")).strip().casefold()
            self.names[key.get("id", "")] = name = name.replace(" ", "_")
            default = key.findtext("{*}default", "").strip()
            for kind, defaults in self.defaults.items():
                if default and key.get("for", "all") in (kind, "all"):
                    defaults[name] = default

    def data(self, element: Element, kind: str) -> Data:
        """An element's values by name. A label that yEd shows outranks one that it only keeps."""
        data = dict(self.defaults[kind])
        for entry in element.iterfind("{*}data"):
            if text := (entry.text or "").strip():
                data[self.names.get(key := entry.get("key", ""), key)] = text
        labels = element.iterfind(f"{{*}}data//{{*}}{kind.title()}Label")
        if shown := next(filter(None, ((label.text or "").split() for label in labels)), None):
            data["label"] = " ".join(shown)
        return data
