"""Steps that every turn sequence uses."""

from campaigns.engine.battle_rules import presenter, rules_of
from campaigns.engine.deployment import entry_spot, setting_out
from campaigns.engine.dice import Dice
from campaigns.engine.position import Agenda, Step
from campaigns.engine.resiting import no_room
from campaigns.engine.victory import Judge, claim_objectives
from campaigns.engine.world import Draft
from campaigns.table import inward


def begin_turn(world: Draft) -> None:
    world.set(turn=world.turn + 1)
    bring_on_reserves(world)


def bring_on_reserves(world: Draft) -> None:
    """Those that are due, and have a figure free."""
    for side in (0, 1):
        arrived = []
        for unit in world.army(side, "reserve"):
            out = sum(other.type == unit.type for other in world.army(side))
            room = out < world.scenario.figures.get(f"{side}/{unit.type}", out + 1)
            if 0 < unit.arrives <= world.turn and room:
                facing = inward(unit.edge or world.scenario.sides[side].edge)
                # From the side's view, or the spot chosen would point to a hidden enemy.
                spot = entry_spot(world.view(side), unit)
                arrived.append(world.put(unit.but(status="table", at=spot, facing=facing)))
        if arrived:
            text = f"{world.name(side)} reserves arrive:\n{setting_out(world, arrived)}"
            ids = tuple(unit.id for unit in arrived)
            gist, edge = f"{world.name(side)} reserves arrive.", world.scenario.sides[side].edge
            depth = max(world.table.from_edge(u.spot, u.edge or edge) for u in arrived)
            vetoes = no_room(arrived, (0, depth + world.table.slack))
            world.tell("deploy", text, side, units=ids, wait=True, gist=gist, vetoes=vetoes)
            rules_of(world).settle(world)


class Markers(Step, tag="engine.Markers"):
    """Tells the player which markers have changed since they were last told."""

    def run(self, world: Draft, dice: Dice) -> Agenda:
        changes: dict[int | None, list[str]] = {}
        for unit in world.on_table():
            if (markers := presenter(world).markers(unit)) == unit.marked:
                continue
            parts = [f"remove {marker}" for marker in unit.marked if marker not in markers]
            parts += [f"add {marker}" for marker in markers if marker not in unit.marked]
            changes.setdefault(unit.seen_by, []).append(f"  {unit}: {', '.join(parts)}")
            world.put(unit.but(marked=markers))
        for side in (0, 1):
            if lines := changes.get(None, []) + changes.get(side, []):
                world.tell("markers", "\n".join(["Markers:", *lines]), seen_by=side)
        return ()


class EndTurn(Step, tag="engine.EndTurn"):
    """Objectives change hands, and the battle may end."""

    def run(self, world: Draft, dice: Dice) -> Agenda:
        claim_objectives(world)
        return (Markers(), Judge(at_limit=world.turn >= world.scenario.turns))
