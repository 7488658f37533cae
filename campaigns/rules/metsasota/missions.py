"""Artillery and air strikes: a spot is named, and every base near it is diced for."""

import math

from campaigns.engine import (
    Agenda,
    Board,
    Dice,
    Draft,
    Overrule,
    RuleSet,
    Step,
    Throw,
    Unit,
    reveal,
    stats,
)
from campaigns.engine.events import spot_mention
from campaigns.engine.tape import tape
from campaigns.rules.metsasota.bases import PANICKING, leader
from campaigns.rules.metsasota.fire import attack
from campaigns.rules.metsasota.hiding import note_fire
from campaigns.rules.metsasota.volley import shot_at
from campaigns.table import HAIR, Point, heading, step, wording
from campaigns.table.places import in_blast
from campaigns.table.sight import gap_to_line


def spotters(board: Board, side: int) -> list[Unit]:
    """The bases near enough to the leader to call fire, himself included."""
    chief, near = leader(board, side), board.rules.tables["missions"]["spotter"]
    army = [unit for unit in board.army(side) if PANICKING not in unit.marks]
    return [unit for unit in army if chief and board.distance(unit, chief) <= near]


def is_spotted(board: Board, side: int, at: Point) -> bool:
    rules = tape(board)
    standing = next((unit for unit in board.army(1 - side) if unit.at == at), None)
    return any(
        rules.sees(board, unit, standing) if standing else rules.clear(board, unit.spot, at)
        for unit in spotters(board, side)
    )


def scattered(at: Point, way: int, reach: int) -> Point:
    """Where a shot falls: one die is the bearing (1 north, then clockwise), one is D6+1 cm."""
    return step(at, (way - 1) * 60, reach + 1)


def is_caught(board: Board, spot: Point, at: Point, run: float | None) -> bool:
    """Whether a base is under a mission. One that falls on a place takes all who are in it."""
    table = board.table
    return in_blast(table, spot, at, 0) or is_under(board.rules, table.middle(spot), at, run)


def is_under(rules: RuleSet, spot: Point, at: Point, run: float | None) -> bool:
    """Whether a spot is in the blast, or under an aircraft flying on the bearing `run`."""
    missions = rules.tables["missions"]
    if run is None:
        return bool(math.dist(spot, at) <= missions["blast"] + HAIR)
    length, width = missions["strip"]
    if math.dist(spot, at) > (length + width) / 2:
        return False
    start, end = step(at, run, -length / 2), step(at, run, length / 2)
    across = gap_to_line(spot, start, end)
    along = math.sqrt(max(math.dist(spot, at) ** 2 - across**2, 0))
    return bool(across <= width / 2 + HAIR and along <= length / 2 + HAIR)


class Mission(Step, tag="rules.metsasota.Mission"):
    """Called with leader points, and landing when the side fires."""

    firer: str
    at: Point
    by_eye: bool
    run_in: float | None = None

    def run(self, world: Draft, dice: Dice) -> Agenda:
        firer, table = world.units[self.firer], world.table
        vouched = world.ruling("spotted", firer) == self.at
        off = firer.status == "lost" or self.at in world.ruled("barred", firer)
        if off or not (vouched or is_spotted(world, firer.side, self.at)):
            where = wording.where(table, self.at)
            text = f"Nobody near the leader can see {where} now. No shell falls."
            world.tell("note", text, firer.side)
            return ()
        if firer.hidden:
            reveal(world, firer, "opens fire")
            return (self,)
        firer = note_fire(world, firer)
        verb = "shells" if self.run_in is None else f"flies {heading(self.run_in)} over"
        text, at = f"{firer} {verb} {wording.where(table, self.at)}.", self.at
        faces: tuple[int, ...] = ()
        if not self.by_eye or world.rules.tables["missions"].get("always_scatter"):
            ask = f"{text} Scatter: one die for the direction, then one for the distance."
            key = f"{world.turn}/{firer.id}/scatter"
            faces = dice.take(Throw(key, ask, firer.side, count=2, ordered=True))
            at = scattered(at, *faces)
            drift = f"{table.length(faces[1] + 1)} {heading((faces[0] - 1) * 60, 16)}"
            text += f"\nScatter {faces[0]}, {faces[1]}: it falls {drift} of that."
        world.notes[f"shelled{1 - firer.side}"] = True
        caught = [unit for unit in world.on_table() if is_caught(world, unit.spot, at, self.run_in)]
        if all(unit.hidden for unit in caught):
            text += " No base in sight is under it."
        veto = Overrule("barred", (firer.id,), self.at, "no spotter can see that spot")
        details = {"units": (firer.id,), "paths": ((self.at, at),), "vetoes": (veto,)}
        gist = f"{firer} {'shells' if self.run_in is None else 'strafes'} {spot_mention(at)}."
        world.tell("shot", text, firer.side, faces=faces, wait=True, gist=gist, **details)
        return tuple(Blast(firer.id, unit.id) for unit in caught)


class Blast(Step, tag="rules.metsasota.Blast"):
    """One base under a mission, friend or foe."""

    firer: str
    unit: str

    def run(self, world: Draft, dice: Dice) -> Agenda:
        firer, target = world.units[self.firer], world.units[self.unit]
        if target.status != "table":
            return ()
        what = "strafed" if stats(world.rules, firer)["weapon"] == "aircraft" else "in the blast"
        text = f"{target} is {what}."
        throw = Throw(
            f"{world.turn}/{firer.id}/blast/{target.id}",
            text,
            firer.side,
            seen_by=target.seen_by,
            volley=f"{world.turn}/{firer.side}",
        )
        shot = shot_at(world, firer, target, math.inf, burst=False)
        result, faces = attack(world, dice, shot, target, throw, target.side != firer.side)
        after = world.units[target.id]
        secret = after.seen_by if PANICKING not in after.marks else None
        if target.hidden and secret is None and after.status == "table":
            reveal(world, after, "breaks cover")
        details = {"units": (firer.id,), "target": target.id, "faces": faces}
        world.tell("shot", f"{text}\n{result}", firer.side, seen_by=secret, **details)
        return ()
