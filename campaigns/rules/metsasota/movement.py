"""Moving and running away."""

from collections.abc import Sequence

from campaigns.engine import (
    Agenda,
    Dice,
    Draft,
    Step,
    Stride,
    Unit,
    View,
    listed,
    no_exit,
    reveal,
    tell_move,
)
from campaigns.engine.tape import tape
from campaigns.rules.metsasota.bases import PANICKING, PINNED
from campaigns.rules.metsasota.hiding import spot_bases
from campaigns.rules.metsasota.volley import targets
from campaigns.table import HAIR, Point, Table, wording
from campaigns.table.routes import Route
from campaigns.table.waypoints import from_edge

_PACE = 1.0


def _travel(world: Draft, unit: Unit, route: Route) -> tuple[Route, bool]:
    """As much of a route as is made before an ambush, and whether a hidden base is seen on it."""
    rules, near = tape(world), world.rules.tables["fire"]["spotting"]
    enemies, near = world.army(1 - unit.side), near + world.table.gap
    lurking = [
        enemy.spot
        for enemy in enemies
        if enemy.hidden and world.distance(unit, enemy) <= near + route.length
    ]
    seen = False
    for paces, part in enumerate(route.walk(_PACE) if lurking or unit.hidden else ()):
        here = part.points[-1]
        if unit.hidden and not seen and paces % 4 == 3:
            in_open = not world.table.feature_at(here, rules.shelter(unit))
            seen = in_open and rules.watched(world, here, unit.side)
        if any(world.table.separation(here, spot) <= near for spot in lurking):
            return part, seen
    return route, seen


def _move_words(table: Table, moves: Sequence[tuple[Unit, Sequence[Point]]], lead: str) -> str:
    """One sentence for each lot that goes the same way. A `lead` has named the one base."""
    ways: dict[str, list[Unit]] = {}
    for unit, path in moves:
        ways.setdefault(wording.route_words(table, path), []).append(unit)
    lines = (f"Move {'it' if lead else listed(units)} {way}." for way, units in ways.items())
    return lead + "\n".join(lines)


def march(
    world: Draft, routes: list[tuple[Unit, Route]], cost: str, lead: str = "", gist: str = ""
) -> None:
    """Move bases along their routes, and say so to whoever can see them."""
    moves, glimpsed, stopped = [], [], []
    for unit, route in routes:
        made, seen = _travel(world, unit, route)
        cut = made.points[-1] != route.points[-1]
        used = route.cost * made.length / route.length if cut else route.cost
        world.put(unit.but(at=made.points[-1]).noted(moved=round(used, 2), has_moved=True))
        moves.append((unit, made.points, route.points[-1]))
        glimpsed += [unit.id] if seen else []
        stopped += [unit.id] if cut else []
    for hidden in (False, True):
        if lot := [move for move in moves if move[0].hidden == hidden]:
            paths, ends = [(unit, path) for unit, path, _ in lot], [to for _, _, to in lot]
            text = _move_words(world.table, paths, lead)
            for unit in (unit for unit, _, _ in lot if unit.id in stopped):
                text += f"\n{unit} stops short there: it has run into the enemy."
            limit = world.rules.tables["move"]["and_fire"] + HAIR
            silent = [u for u, _, _ in lot if world.units[u.id].note("moved") > limit]
            armed = [u for u in silent if not lead and targets(world, world.units[u.id])]
            manner = "stopped short" if [u.id for u, _ in paths] == stopped else gist
            tell_move(world, text, paths, ends, seen_by=lot[0][0].seen_by, cost=cost, gist=manner)
            if armed:
                text, side = f"Too far to fire this turn: {listed(armed)}.", armed[0].side
                world.tell("note", text, side, seen_by=side, gist=text)
            cost = ""
    for found in glimpsed:
        reveal(world, world.units[found], "is seen crossing open ground on its way")
    spot_bases(world)


class Flee(Step, tag="rules.metsasota.Flee"):
    """A panicking base runs a full move for its own edge, unless it has found somewhere quiet."""

    unit: str

    def run(self, world: Draft, dice: Dice) -> Agenda:
        rules, unit = tape(world), world.units[self.unit]
        if unit.status != "table" or PANICKING not in unit.marks:
            return ()
        view = world.view(unit.side)
        told = {"units": (unit.id,), "seen_by": unit.seen_by, "gist": ""}
        if rules.cover(world, unit) and not any(rules.sees(view, e, unit) for e in view.enemies):
            world.put(unit.unmark(PANICKING).mark(PINNED))
            world.tell("note", f"{unit} stops running, and is pinned.", unit.side, **told)
            return ()
        stride = Stride(view, unit, rules.going(unit), rules.base, rules.tables["move"]["free"])
        if way_out := stride.way_out():
            path = stride.route(way_out).points
            world.lose(unit)
            text = f"{unit} panics, runs off the table and is lost. Take it off."
            details = {"units": (unit.id,), "paths": (path,), "vetoes": (no_exit(unit),)}
            world.tell("loss", text, unit.side, wait=True, **details)
            return ()
        gaps = from_edge(world.table, world.scenario.sides[unit.side].edge)
        here = gaps[world.table.lattice.nearest(unit.spot)]
        if to := stride.best(-gaps - stride.effort().clip(0, 99) / 100, gaps < here):
            march(world, [(unit, stride.route(to))], "", f"{unit} panics and runs. ", "fleeing")
        return ()


def route_label(view: View, unit: Unit, to: Point) -> str:
    return f"{unit} {view.viewpoint.move(unit.spot, to)}"
