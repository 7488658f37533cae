"""Intentions in terms of places: what to cover, from where, and where to fall back to."""

import numpy as np

from campaigns.engine import Board, Unit, View
from campaigns.sealed.groups import Group, Intention, place_words
from campaigns.table import Point, heading
from campaigns.table.compass import EDGES
from campaigns.tactics import tactics_for

Place = tuple[str, Point]
_SHELTER = ("wood", "building", "orchard", "rocks", "hill", "trench", "bunker")
_APPROACHES = (*_SHELTER, "road", "bridge", "ford", "field")


def fronts(board: Board) -> dict[str, Point]:
    """Where the player may be pressing: the objectives, or without any the thirds of the table."""
    if objectives := board.scenario.objectives:
        return {objective.name: objective.at for objective in objectives}
    table, edge = board.table, board.scenario.sides[0].edge
    middle = (table.width / 2, table.depth / 2)
    flanks = (heading(EDGES[edge] + turn, 4) for turn in (90, 270))
    found = {
        f"the {flank} flank": between(board, middle, table.on_edge(middle, flank), 0.66)
        for flank in flanks
    }
    return found | {"the centre": table.nearest_spot(middle)}


def pressed(board: Board) -> str:
    """The front at which the player last said that they were pressing, if any."""
    return str(board.notes.get("pressing", ""))


def between(board: Board, start: Point, end: Point, share: float) -> Point:
    x, y = (a + (b - a) * share for a, b in zip(start, end, strict=True))
    return board.table.nearest_spot((x, y))


def _toward(view: View, side: int, at: Point, kinds: tuple[str, ...]) -> Place | None:
    """The nearest piece that lies well on the way from a spot to a side's edge."""
    table, edge = view.table, view.scenario.sides[side].edge
    limit = table.from_edge(at, edge) - table.depth / 9
    pieces = [(f.name, table.centre(f)) for f in table.features if f.kind in kinds]
    near = [
        (name, spot)
        for name, spot in pieces
        if table.from_edge(spot, edge) <= limit and table.distance(at, spot) <= table.depth / 2
    ]
    return min(near, key=lambda place: table.distance(at, place[1]), default=None)


def _refuge(view: View, at: Point) -> Place:
    """Shelter to the rear of a spot, or failing that the square halfway to its own edge."""
    rim = view.table.on_edge(at, view.scenario.sides[view.side].edge)
    behind = between(view, at, rim, 0.5)
    return _toward(view, view.side, at, _SHELTER) or (view.table.square(behind), behind)


def _vantage(view: View, unit: Unit, start: Point, target: Point) -> Point:
    """A spot with range and sight to a target: sheltered if it can be, and not far to go."""
    tactics = tactics_for(view)
    space, gaps = tactics.space, tactics.space.distances(target)
    reach = min(tactics.profile(unit).reach, view.table.depth / 2)
    fits = space.sight((target,), unit)[0] & (gaps <= reach) & (gaps >= reach / 3)
    merit = 4.0 * fits + space.shelter(unit) - 3 * space.distances(start) / view.table.depth
    return space.points[int(np.argmax(merit))]


def _own_place(view: View, group: Group, aim: str) -> Place:
    """Where a group waits, retires to or leaves by."""
    edge, old = view.scenario.sides[view.side].edge, group.intention
    if aim == "leave":
        return "its own edge", view.table.nearest_spot(view.table.on_edge(group.at, edge))
    if aim == "retire" and old:
        return (old.place, old.goal) if old.aim == aim else old.refuge
    return place_words(view, view.side, group.at), group.at


def _why(view: View, aim: str, name: str) -> str:
    """Only what the player has told it, since any more would give its plan away."""
    if aim == "retire":
        return "it is at half strength"
    if name == pressed(view):
        return "you are pressing there"
    owners = zip(view.scenario.objectives, view.holders, strict=True)
    lost = any(o.name == name and o.holder != holder == 1 - view.side for o, holder in owners)
    return "you have taken it" * lost


def intend(view: View, group: Group, aim: str, place: Place | None) -> Intention:
    """A group's orders for an aim. They stand word for word while its aim and place do."""
    (name, goal), old = place or _own_place(view, group, aim), group.intention
    if old and (old.aim, old.place) == (aim, name):
        return old
    army, rear = view.scenario.sides[view.side], between(view, group.at, goal, 0.5)
    if aim == "cover":
        rear = goal = _vantage(view, view.units[group.units[0]], group.at, goal)
    refuge = _refuge(view, goal if aim == "keep" else rear)
    ahead, _ = _toward(view, 1 - view.side, goal, _APPROACHES) or ("the way from your edge", goal)
    fallback = f"At half strength, fall back to {refuge[0]}."
    text = {
        "take": f"Take {name}, then cover {ahead}. {fallback}",
        "keep": f"Hold {name}, and cover {ahead}. {fallback}",
        "cover": f"Set up {place_words(view, view.side, goal)}, and cover {name}. {fallback}",
        "hunt": f"Attack your nearest units, toward {name}. {fallback}",
        "wait": f"Wait in reserve {name}. {fallback}",
        "shell": f"Shell your units at {name}. With none there, shell the nearest in sight.",
        "retire": f"Fall back to {name}, and hold. If assaulted, leave the table.",
        "leave": f"Make for {name}, and leave from turn {army.exit_turn}. "
        "If cut off, hold the nearest cover.",
    }[aim]
    return Intention(aim, name, goal, text, refuge, _why(view, aim, name))
