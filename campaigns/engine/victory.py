"""Objectives, and how a battle ends."""

from campaigns.engine.battle_rules import rules_of
from campaigns.engine.dice import Dice
from campaigns.engine.hiding import reveal
from campaigns.engine.position import Agenda, Decision, Order, Step
from campaigns.engine.units import Unit, listed
from campaigns.engine.world import Board, Draft, Result, View
from campaigns.table import HAIR


def claim_objectives(world: Draft) -> None:
    holders = list(world.holders)
    for index, objective in enumerate(world.scenario.objectives):
        near = [
            unit
            for unit in world.on_table()
            if world.rules.claims(unit)
            and world.table.separation(unit.spot, objective.at) <= objective.radius + HAIR
        ]
        takers = [unit for unit in near if unit.side != holders[index]]
        if not takers:
            continue
        # Taking or denying an objective cannot be done in secret.
        for side in (0, 1):
            there = [unit for unit in near if unit.side == side]
            if there and all(unit.hidden for unit in there):
                reveal(world, there[0], f"stands on {objective.name}")
        if len({unit.side for unit in near}) == 1:
            holders[index] = side = takers[0].side
            world.tell("objective", f"The {world.name(side)} side takes {objective.name}.", side)
    world.set(holders=tuple(holders))


def end_battle(world: Draft, result: Result) -> None:
    who = "A draw" if result.winner is None else f"{world.name(result.winner)} victory"
    world.set(result=result)
    world.tell("result", f"{who}: {result.reason}.", result.winner)


class Judge(Step, tag="engine.Judge"):
    """Ends the battle if one side has already won."""

    at_limit: bool = False

    def run(self, world: Draft, dice: Dice) -> Agenda:
        if result := rules_of(world).judge(world, self.at_limit):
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
        caught += [rider for unit in caught for rider in rules_of(world).carried(world, unit)]
        for unit in caught:
            world.lose(unit)
        if caught:
            ids = tuple(unit.id for unit in caught)
            world.tell("loss", f"Left behind: {listed(caught)}.", self.side, units=ids)
        end_battle(world, Result(1 - self.side, f"the {world.name(self.side)} side concedes"))
        return ()
