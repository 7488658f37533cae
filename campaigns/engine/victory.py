"""Objectives, and how a battle ends."""

from campaigns.engine.dice import Dice
from campaigns.engine.position import Agenda, Decision, Order, Step
from campaigns.engine.units import Unit, listed
from campaigns.engine.world import Board, Draft, Result, View
from campaigns.table import HAIR

_PRESENT = ("table", "waiting", "reserve")


def points(board: Board, units: list[Unit]) -> int:
    types = board.rules.types
    return sum(types[unit.type].points for unit in units if not types[unit.type].support)


def fielded(board: Board, side: int) -> int:
    return points(board, [unit for unit in board.scenario.units if unit.side == side])


def losses(board: Board, side: int) -> float:
    """The share of its starting worth that a side has lost, damage included."""
    start = [u for u in board.scenario.units if u.side == side and u.status != "support"]
    before = sum(map(board.rules.worth, start))
    after = sum(board.rules.worth(board.units.get(unit.id, unit)) for unit in start)
    return 1 - after / before if before else 1.0


def escaped(board: Board, side: int) -> int:
    """The points that a rearguard has taken off the table since it was allowed to."""
    turn = board.scenario.sides[side].exit_turn
    return points(board, [u for u in board.army(side, "withdrawn") if turn and u.left >= turn])


def claim_objectives(world: Draft) -> None:
    holders = list(world.holders)
    for index, objective in enumerate(world.scenario.objectives):
        near = [
            unit
            for unit in world.on_table()
            if world.rules.claims(unit)
            and world.table.distance(unit.spot, objective.at) <= objective.radius + HAIR
        ]
        takers = [unit for unit in near if unit.side != holders[index]]
        if not takers:
            continue
        # Taking or denying an objective cannot be done in secret.
        for side in (0, 1):
            there = [unit for unit in near if unit.side == side]
            if there and all(unit.hidden for unit in there):
                world.reveal(there[0], f"stands on {objective.name}")
        if len({unit.side for unit in near}) == 1:
            holders[index] = side = takers[0].side
            world.tell("objective", f"The {world.name(side)} side takes {objective.name}.", side)
    world.set(holders=tuple(holders))


def judge(world: Draft, at_limit: bool) -> Result | None:
    broken = [s for s in (0, 1) if 2 * points(world, world.army(s, "lost")) >= fielded(world, s)]
    broken = [side for side in broken if not world.rules.fights_on(world, side)]
    if len(broken) == 1:
        return Result(1 - broken[0], f"the {world.name(broken[0])} side has lost half its points")
    if broken:
        return by_losses(world, "both sides have lost half their points")
    return by_ground(world, at_limit)


def by_ground(world: Board, at_limit: bool) -> Result | None:
    """The result that a rearguard, an empty table or the turn limit gives."""
    for side, army in enumerate(world.scenario.sides):
        if army.exit_turn and 2 * escaped(world, side) >= fielded(world, side):
            return Result(side, f"the {army.name} rearguard has got half its points away")
        if not any(u.side == side and u.status in _PRESENT for u in world.units.values()):
            return Result(1 - side, f"the {army.name} side has left the table")
        if world.turn < army.exit_turn and set(world.holders) == {1 - side}:
            return Result(1 - side, f"the {army.name} rearguard was overrun too soon")
        if army.exit_turn and at_limit:
            return Result(1 - side, f"the {army.name} rearguard did not get away")
    if not at_limit:
        return None
    held = [world.holders.count(side) for side in (0, 1)]
    if held[0] == held[1]:
        return by_losses(world, "time is up with the objectives even")
    winner = int(held[1] > held[0])
    return Result(winner, f"time is up, with {held[winner]} objectives to {held[1 - winner]}")


def by_losses(world: Board, because: str) -> Result:
    lost = [round(losses(world, side), 6) for side in (0, 1)]
    if lost[0] == lost[1]:
        return Result(None, f"{because}, and the losses are equal")
    winner = int(lost[1] < lost[0])
    return Result(winner, f"{because}, and the {world.name(winner)} side has lost less")


def end_battle(world: Draft, result: Result) -> None:
    who = "A draw" if result.winner is None else f"{world.name(result.winner)} victory"
    world.set(result=result)
    world.tell("result", f"{who}: {result.reason}.", result.winner)


class Judge(Step, tag="engine.Judge"):
    """Ends the battle if one side has already won."""

    at_limit: bool = False

    def run(self, world: Draft, dice: Dice) -> Agenda:
        if result := world.rules.judge(world, self.at_limit):
            end_battle(world, result)
        return ()


def left_behind(board: Board, side: int) -> list[Unit]:
    """Those who could not get away: the stuck, and any nearer the enemy than their own edge."""
    edge, enemies = board.scenario.sides[side].edge, board.army(1 - side)
    return [
        unit
        for unit in board.army(side)
        if board.rules.stuck(unit)
        or any(board.distance(unit, e) < board.table.from_edge(unit.spot, edge) for e in enemies)
    ]


class Concede(Order, tag="engine.Concede"):
    """A side gives up the field, and leaves behind whoever cannot get away."""

    side: int

    def say(self, view: View) -> str:
        return "concede"

    def suits_any(self, decision: Decision) -> bool:
        return decision.side == self.side

    def run(self, world: Draft, dice: Dice) -> Agenda:
        caught = left_behind(world, self.side)
        caught += [rider for unit in caught for rider in world.rules.carried(world, unit)]
        for unit in caught:
            world.lose(unit)
        if caught:
            ids = tuple(unit.id for unit in caught)
            world.tell("loss", f"Left behind: {listed(caught)}.", self.side, units=ids)
        end_battle(world, Result(1 - self.side, f"the {world.name(self.side)} side concedes"))
        return ()
