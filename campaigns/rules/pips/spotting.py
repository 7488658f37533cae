"""Hiding, and being found."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from campaigns.engine import Board, Dice, Draft, Throw, Unit, View, hide, listed
from campaigns.engine.deployment import setting_out
from campaigns.engine.events import spot_mention
from campaigns.engine.tape import tape
from campaigns.engine.units import HIDDEN
from campaigns.rules.pips.combat import searching
from campaigns.rules.pips.figures import contact, groups, named
from campaigns.table import HAIR, Point, Table, wording
from campaigns.table.lattice import Mask
from campaigns.table.places import ranges

_COVERS = ("soft-cover", "hard-cover", "bunker")


class Flash(NamedTuple):
    """Roughly where a hidden figure fired from, as both sides are told."""

    at: Point
    turn: int
    weapon: str


class Search(NamedTuple):
    """A throw that was won: from where, at what, when and by how much."""

    eye: Point
    at: Point
    turn: int
    margin: int


def defender(board: Board) -> int | None:
    """The side that deploys hidden even in the open; none in a meeting engagement."""
    scenario = board.scenario
    if "defender" in board.notes:
        chosen: int | None = board.notes["defender"]
        return chosen
    if scenario.mission == "meeting":
        return None
    claims = [
        (army.exit_turn, sum(o.holder == side for o in scenario.objectives), side != scenario.first)
        for side, army in enumerate(scenario.sides)
    ]
    return int(claims[1] > claims[0])


def flashes(board: Board, side: int) -> list[Flash]:
    """Where a side's figures have fired from and not been found."""
    return [Flash(*entry) for entry in board.notes.get(f"flashes{side}", ())]


def searches(view: View) -> list[Search]:
    return [Search(*entry) for entry in view.secret.get("searches", ())]


def give_away(world: Draft, firer: Unit, weapon: str) -> None:
    """A hidden figure has fired. It stays hidden, but the enemy knows where to look."""
    at = flash_spot(world, firer)
    older = [f for f in flashes(world, firer.side) if f.at != at and f.turn > world.turn - 3]
    world.notes[f"flashes{firer.side}"] = (*map(tuple, older), (at, world.turn, weapon))


def flash_spot(board: Board, firer: Unit) -> Point:
    return board.table.lattice.points[board.table.lattice.nearest(firer.spot)]


def flash_mark(table: Table, at: Point) -> Point:
    """Where the map shows a flash: in the middle of the piece and square that the words name."""
    square = table.parse_square(table.square(at))
    assert square is not None
    piece = next((f for f in table.features_at(at) if f.shape != "line"), square)
    named_ground = square.area & piece.area
    middle = (named_ground if named_ground.area else square.area).centroid
    return (round(middle.x, 2), round(middle.y, 2))


def show(world: Draft, units: Sequence[Unit], why: str) -> None:
    """Put hidden figures of one side on the table, all in one go."""
    found = [world.put(world.units[u.id].unmark(HIDDEN)) for u in units if world.units[u.id].hidden]
    if not found:
        return
    side, ids = found[0].side, tuple(unit.id for unit in found)
    spots = [flash_spot(world, unit) for unit in found]
    if old := flashes(world, side):
        world.notes[f"flashes{side}"] = tuple(tuple(f) for f in old if f.at not in spots)
    place = f"{why}. Place:\n{setting_out(world, found)}"
    world.tell("reveal", place, side, seen_by=1 - side, units=ids, wait=True)
    world.tell("reveal", f"{why}: {listed(found)}.", side, seen_by=side, units=ids)


def lose_sight(world: Draft, side: int) -> None:
    """Figures that moved into cover last turn, and that no enemy can see, are hidden again."""
    rules = tape(world)

    def gone(unit: Unit) -> bool:
        moved = unit.note("moved") == world.turn - 1
        return moved and not any(rules.sees(world, e, unit) for e in world.army(1 - side))

    hide_unseen(world, [unit for unit in world.army(side) if not unit.hidden and gone(unit)])


def hide_unseen(world: Draft, unseen: Sequence[Unit]) -> None:
    """Hide each group of these figures that is wholly in cover, with no enemy at arm's length."""
    if not unseen:
        return
    rules, side, ids = tape(world), unseen[0].side, {unit.id for unit in unseen}
    near = rules.tables["spotting"]["found"] + HAIR

    def can_hide(unit: Unit) -> bool:
        sheltered = unit.id in ids and bool(rules.cover(world, unit))
        return sheltered and all(world.distance(unit, e) > near for e in world.army(1 - side))

    lots = groups(rules, [unit for unit in world.army(side) if not unit.hidden])
    units = [unit for lot in lots if all(map(can_hide, lot)) for unit in lot]
    hide(world, units, "Moved out of your sight", "Out of the enemy's sight")


def find_close(world: Draft) -> None:
    """Nobody stays hidden from an enemy at arm's length, or while touching a man in view."""
    near, touch = world.rules.tables["spotting"]["found"] + HAIR, contact(world.rules)
    for side in (0, 1):
        army = world.army(side)
        if not (hidden := [unit for unit in army if unit.hidden]):
            continue
        enemies, seen = world.army(1 - side), [unit.spot for unit in army if not unit.hidden]
        found = {u.id for u in hidden if any(world.distance(u, e) <= near for e in enemies)}
        found |= {u.id for u in hidden if any(math.dist(u.spot, at) <= touch for at in seen)}
        if found:
            lots = [lot for lot in groups(world.rules, hidden) if found & {u.id for u in lot}]
            show(world, [unit for lot in lots for unit in lot], "Found at close quarters")


def overlooked(board: Board, eye: Point, at: Point) -> Mask:
    """The waypoints that a look from one spot at the area round another takes in."""
    area: Mask = ranges(board.table, at) <= board.rules.tables["spotting"]["radius"]
    return area & tape(board).sight(board.table).row(eye)


def keenest(board: Board, lot: Sequence[Unit]) -> Unit:
    return max(lot, key=lambda unit: searching(board, unit)[0].total)


def _concealment(world: Draft, unit: Unit) -> int:
    """What a hidden figure adds to the assumed rifleman's score."""
    tables = world.rules.tables
    cover: int = tables["modifiers"].get(tape(world).cover(world, unit), 0)
    last_turn = world.turn - (unit.side != world.scenario.first)
    return cover + (tables["spotting"]["fired"] if unit.note("fired") == last_turn else 0)


def search(world: Draft, dice: Dice, lot: Sequence[Unit], at: Point, cost: str) -> None:
    """One throw for the area. It finds each figure in sight whose cover it beats."""
    rules, table, side = tape(world), world.table, lot[0].side
    eye, radius = keenest(world, lot), rules.tables["spotting"]["radius"]
    mine, theirs = searching(world, eye, len(lot) - 1)
    text = f"{named(lot)} {'search' if lot[1:] else 'searches'} {wording.where(table, at)}"
    key, secret = f"{world.turn}/{eye.id}/spot", eye.seen_by
    (a,) = dice.take(Throw(key, f"{text}: {mine.words()}.", side, seen_by=secret, volley=key))
    hider = f"Whoever hides there: {theirs.words()}, plus cover."
    (b,) = dice.take(Throw(f"{key}/hider", hider, 1 - side, seen_by=secret, volley=key))
    margin = a + mine.total - b - theirs.total
    found = [
        enemy
        for enemy in world.army(1 - side)
        if enemy.hidden
        and table.separation(enemy.spot, at) <= radius
        and margin > _concealment(world, enemy)
        and any(rules.sees(world, unit, enemy) for unit in lot)
    ]
    beaten = [c.replace("-", " ") for c in _COVERS if margin > rules.tables["modifiers"][c]]
    result = f"enough for {listed(['open ground', *beaten])}" if margin > 0 else "not enough"
    result += "" if found else ". Nothing is seen"
    for unit in lot:
        world.put(unit.noted(searched=world.turn))
    if margin > 0:
        looks = (*world.secrets[side].get("searches", ()), (eye.spot, at, world.turn, margin))
        world.keep_secret(side, searches=looks[-24:])
    world.tell(
        "order",
        f"{text}: {mine.words(a)} against {theirs.words(b)}, {result}.",
        side,
        seen_by=secret,
        units=tuple(unit.id for unit in lot),
        faces=(a, b),
        gist="" if found else f"{eye} searches {spot_mention(at)}: nothing.",
        cost=cost,
    )
    show(world, found, "Spotted")
    find_close(world)
