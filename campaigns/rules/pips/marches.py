"""What every move has in common: who may make it, its cost, ambushes, and being seen."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from campaigns.engine import Board, Draft, Unit, rules_of, tell_move
from campaigns.engine.names import on_table
from campaigns.engine.tape import tape
from campaigns.errors import Illegal
from campaigns.rules.pips.figures import (
    ABANDONED,
    DAMAGED,
    SUPPRESSED,
    did,
    facing_for,
    middle,
    named,
    plays,
    shifted,
    troop,
)
from campaigns.rules.pips.orders import Charge
from campaigns.rules.pips.spotting import hide_unseen, show
from campaigns.rules.pips.squads import in_command, reorganising
from campaigns.table import EDGES, Point, heading, wording
from campaigns.table.routes import Route


def cannot_move(board: Board, unit: Unit) -> str:
    """Why a figure may not move now, with the remedy; or ""."""
    if did(board, unit, "ordered"):
        return "has moved this turn. Move another figure, or 'undo'."
    if DAMAGED in unit.marks:
        return "is damaged and cannot move. Move another figure."
    if SUPPRESSED in unit.marks:
        return f"is suppressed. 'rally {unit.label}' lifts that for 2 points."
    if reorganising(board, unit):
        return "cannot move while its squad replaces a lost leader. It may still spot and fire."
    return ""


def can_move(board: Board, unit: Unit) -> Unit:
    if why := cannot_move(board, on_table(unit)):
        raise Illegal(f"{unit} {why}")
    return unit


def move_charge(board: Board, lot: Sequence[Unit], bad: bool = False) -> Charge:
    """A point for the group, doubled once however many reasons there are."""
    command = board.rules.tables["command"]
    why = "bad going" if bad else ""
    if any(troop(board.rules, unit) == "crew" for unit in lot):
        why = "crewed weapon"
    elif not bad and not any(in_command(board, unit) for unit in lot):
        why = "out of command"
    return Charge(lot, command["costs"]["move"] * (command["doubled"] if why else 1), why)


def natural_facing(board: Board, unit: Unit, at: Point) -> float:
    """Towards the nearest enemy in sight, else the nearest spotted, else the enemy's edge."""
    enemies = [enemy.spot for enemy in board.army(1 - unit.side) if not enemy.hidden]
    enemies.sort(key=lambda spot: math.dist(at, spot))
    if not enemies:
        return EDGES[board.scenario.sides[1 - unit.side].edge]
    seen = next((spot for spot in enemies[:6] if tape(board).clear(board, at, spot)), enemies[0])
    return facing_for(board.rules, at, seen)


class Path(NamedTuple):
    unit: Unit
    route: Route
    facing: float


def _ambushed(world: Draft, paths: Sequence[Path]) -> list[Path] | None:
    """The paths cut short where the first of them runs into a hidden enemy."""
    near, gap = world.rules.tables["spotting"]["found"], world.table.separation
    lurking = [enemy.spot for enemy in world.army(1 - paths[0].unit.side) if enemy.hidden]
    reach = max(path.route.length for path in paths) + near + len(paths)
    if not (lurking := [at for at in lurking if gap(at, paths[0].unit.spot) <= reach]):
        return None
    walks = [list(path.route.walk(0.5)) for path in paths]
    for pace in range(max(map(len, walks))):
        parts = [walk[min(pace, len(walk) - 1)] for walk in walks]
        if any(gap(part.points[-1], at) <= near for part in parts for at in lurking):
            return [path._replace(route=part) for path, part in zip(paths, parts, strict=True)]
    return None


def _breaks_cover(world: Draft, path: Path) -> bool:
    shelter = tape(world).shelter(path.unit)
    spots = [part.points[-1] for part in path.route.walk(2.0)]
    exposed = [spot for spot in spots if not world.table.feature_at(spot, shelter)]
    return any(tape(world).watched(world, spot, path.unit.side) for spot in exposed)


def _unwatched(world: Draft, paths: Sequence[Path]) -> bool:
    """Whether a move began out of every enemy's sight, and crossed no open ground in it."""
    return not any(
        tape(world).watched(world, path.unit.spot, path.unit.side) or _breaks_cover(world, path)
        for path in paths
    )


def march(world: Draft, paths: Sequence[Path], cost: str, lead: str = "") -> None:
    """Move one group, and say so in one order to whoever can see it."""
    side, table, lot = paths[0].unit.side, world.table, [path.unit for path in paths]
    bound_for = [path.route.points[-1] for path in paths]
    paths = (cut := _ambushed(world, paths)) or paths
    ends, ids = [path.route.points[-1] for path in paths], tuple(unit.id for unit in lot)
    hidden = all(unit.hidden for unit in lot)
    seen = hidden and (bool(lead) or any(_breaks_cover(world, path) for path in paths))
    if not hidden:
        show(world, lot, "Seen moving")
    ways: dict[str, list[Unit]] = {}
    notes = ["That is as far as the move goes: it runs into the enemy."] if cut else []
    centre = lot.index(middle(lot))
    rigid = all(
        math.dist(a, b) < 0.05 for a, b in zip(shifted(lot, ends[centre]), ends, strict=True)
    )
    for path, end in zip(paths, ends, strict=True):
        guide = paths[centre] if rigid else path
        way = f"{wording.route_words(table, guide.route.points)}, facing {heading(path.facing)}"
        ways.setdefault(way, []).append(path.unit)
        unit = world.units[path.unit.id].but(at=end, facing=path.facing)
        unit = unit.noted(ordered=world.turn, moved=world.turn)
        if ABANDONED in unit.marks and math.dist(end, unit.note("weapon_at", end)) <= table.slack:
            unit = unit.unmark(ABANDONED)
            notes.append(f"{unit} mans its weapon again.")
        world.put(unit)
    together = ", bases touching," if rigid and lot[1:] else ""
    lines = [f"Move {named(units)}{together} {way}." for way, units in ways.items()]
    text = "\n".join([lead] * bool(lead) + lines + notes)
    moves = [(path.unit, path.route.points) for path in paths]
    gist = "stopped short" if cut else "assaulting" if lead else None
    tell_move(world, text, moves, bound_for, seen_by=side if hidden else None, cost=cost, gist=gist)
    if seen:
        show(world, lot, "Seen charging" if lead else "Seen crossing open ground")
    elif not (hidden or lead) and plays(world.rules, "all_hide") and _unwatched(world, paths):
        hide_unseen(world, [world.units[unit] for unit in ids])
    rules_of(world).settle(world)
