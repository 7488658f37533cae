"""Squads, their leaders, and the points that they throw and spend."""

import re
from collections.abc import Iterator, Mapping, Sequence

from campaigns.engine import (
    Agenda,
    Board,
    Dice,
    Draft,
    Step,
    Throw,
    Unit,
    counted,
    listed,
    rules_of,
)
from campaigns.errors import Illegal
from campaigns.rules.pips.figures import SUPPRESSED, vehicle

# What an order costs each squad.
Bill = dict[str, int]


def squads(board: Board, side: int) -> dict[str, list[Unit]]:
    """The figures on the table by squad. Those with no `group` make one squad together."""
    found: dict[str, list[Unit]] = {}
    for unit in board.army(side):
        found.setdefault(unit.group, []).append(unit)
    return found


def headquarters(board: Board, side: int) -> str | None:
    """The group under the platoon commander's direct command, if the side has one.

    He is the `commander`, or else a `leader` who is in a group called HQ or outside the squads.
    """
    force = [unit for unit in board.scenario.units if unit.side == side]
    if len({unit.group for unit in force}) < 2:
        return None
    chiefs = [unit for unit in force if "commander" in unit.traits] or [
        unit
        for unit in force
        if "leader" in unit.traits and re.search(r"^$|\b(hq|headquarters)\b", unit.group.casefold())
    ]
    return chiefs[0].group if chiefs else None


def squad_name(board: Board, side: int, squad: str) -> str:
    return squad or ("HQ" if headquarters(board, side) == squad else "The squad")


def leaders(board: Board, unit: Unit) -> list[Unit]:
    """Those who can give a figure orders: its squad's leader and the platoon commander."""
    chiefs = [u for u in board.units.values() if u.side == unit.side and u.at and u.note("leads")]
    return [u for u in chiefs if u.group in (unit.group, board.notes.get(f"hq{unit.side}"))]


def in_command(board: Board, unit: Unit) -> bool:
    radius = board.rules.tables["command"]["radius"]
    return any(board.distance(unit, chief) <= radius for chief in leaders(board, unit))


def points(board: Board, side: int) -> Mapping[str, int]:
    left: Mapping[str, int] = board.notes.get(f"points{side}", {})
    return left


def spare(board: Board, side: int) -> int:
    """What the platoon commander has left to hand on."""
    hq = board.notes.get(f"hq{side}")
    return 0 if hq is None else points(board, side).get(hq, 0)


def purse(board: Board, side: int, squad: str) -> int:
    """The most that a squad can still spend."""
    own = points(board, side).get(squad, 0)
    return own if squad == board.notes.get(f"hq{side}") else own + spare(board, side)


def reorganising(board: Board, unit: Unit) -> bool:
    return unit.group in board.notes.get(f"reorganising{unit.side}", ())


def billed(lots: Sequence[tuple[Sequence[Unit], int]]) -> Bill:
    """Each group's cost, charged to the squad of its first figure."""
    bill: Bill = {}
    for lot, cost in lots:
        bill[lot[0].group] = bill.get(lot[0].group, 0) + cost
    return bill


def after_paying(board: Board, side: int, bill: Bill) -> dict[str, int]:
    """The points left. The platoon commander makes up what a squad lacks, while he can."""
    left, hq = dict(points(board, side)), board.notes.get(f"hq{side}")
    for squad, cost in bill.items():
        own = min(cost, left.get(squad, 0))
        lent = 0 if hq is None or hq == squad else min(cost - own, left.get(hq, 0))
        if own + lent < cost:
            helped = f" and {lent} from the platoon commander" if lent else ""
            raise Illegal(
                f"That costs {counted(cost, 'point')}; {squad or 'the squad'} has {own}{helped}. "
                "Order fewer figures, keep to good going, or type 'done' to fire."
            )
        left[squad] = left.get(squad, 0) - own
        if lent and hq is not None:
            left[hq] -= lent
    return left


def appoint(world: Draft, side: int) -> None:
    """Give each squad a leader: its own if he is there, otherwise the senior man left."""
    world.notes[f"hq{side}"] = headquarters(world, side)
    for men in squads(world, side).values():
        chief = max(
            men,
            key=lambda u: (
                "commander" in u.traits,
                "leader" in u.traits,
                bool(u.note("leads")),
                not vehicle(world.rules, u),
            ),
        )
        for unit in men:
            if bool(unit.note("leads")) != (unit is chief):
                world.put(unit.noted(leads=unit is chief))
        if not chief.note("leads") and (world.turn or not chief.traits & {"leader", "commander"}):
            text = f"{chief} takes command."
            world.tell("note", text, side, seen_by=chief.seen_by, gist=text)


def _bonuses(board: Board, side: int, men: Sequence[Unit]) -> Iterator[tuple[str, int]]:
    command = board.rules.tables["command"]
    if change := board.scenario.option(side, "command"):
        yield "command", change
    if any(unit.note("leads") and "elite" in unit.traits for unit in men):
        yield "elite", command["elite"]
    if board.notes.get("defender") == 1 - side:
        yield "attacking", command["attacker"]


class Appoint(Step, tag="rules.pips.Appoint"):
    def run(self, world: Draft, dice: Dice) -> Agenda:
        for side in (0, 1):
            appoint(world, side)
        return ()


class RollPoints(Step, tag="rules.pips.RollPoints"):
    """D6+2 for each squad. One that has lost its leader spends the turn reorganising."""

    side: int

    def run(self, world: Draft, dice: Dice) -> Agenda:
        side, command = self.side, world.rules.tables["command"]
        whose, force = world.name(side), squads(world, side)
        thrown = {}
        for squad, men in force.items():
            count = -(-len(men) // command["squad"])
            text = f"{whose} points: {count}D6 for {squad or 'the squad'}."
            key = f"{world.turn}/{side}/{squad}/points"
            throw = Throw(key, text, side, count, volley=f"{world.turn}/{side}/points")
            thrown[squad] = dice.take(throw)
        fallen = [unit for unit in world.army(side, "lost") if unit.note("leads")]
        leaderless = {unit.group for unit in fallen}
        whole = headquarters(world, side) in leaderless
        halted = tuple(squad for squad in force if whole or squad in leaderless)
        totals, lines = {}, []
        for squad, faces in thrown.items():
            bonuses = list(_bonuses(world, side, force[squad]))
            each = command["added"] + sum(value for _, value in bonuses)
            totals[squad] = sum(max(face + each, 0) for face in faces)
            rolled = ", ".join(f"{face} {command['added']:+d}" for face in faces)
            why = "".join(f" {value:+d} {reason}" for reason, value in bonuses)
            line = f"{squad_name(world, side, squad)}: rolled {rolled}{why}"
            lost = "the platoon commander" if whole else "its leader"
            note = f" It has lost {lost}, and cannot move this turn." if squad in halted else ""
            lines.append(f"{line}, {counted(totals[squad], 'point')}.{note}")
        world.notes.update({f"points{side}": totals, f"reorganising{side}": halted})
        title = f"{whose} turn {world.turn} of {world.scenario.turns}."
        faces = tuple(face for faces in thrown.values() for face in faces)
        idle = "The platoon" if whole else listed(squad_name(world, side, s) for s in halted)
        gist = title + f" {idle} cannot move: leader lost." * bool(halted)
        text = ("\n  " if lines[1:] else " ").join([title, *lines])
        world.tell("turn", text, side, faces=faces, gist=gist)
        for unit in fallen:
            world.put(unit.noted(leads=False))
        appoint(world, side)
        for unit in world.army(side):
            if SUPPRESSED in unit.marks:
                world.put(unit.noted(lost_turn=True))
        rules_of(world).settle(world)
        return ()
