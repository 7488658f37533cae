"""The assault move, which must end in base contact."""

import math
from collections.abc import Sequence
from typing import ClassVar

from campaigns.engine import (
    Agenda,
    AtUnit,
    Board,
    Dice,
    Draft,
    ForUnits,
    Odds,
    Unit,
    View,
    go_anyway,
    see_anyway,
)
from campaigns.engine.tape import tape
from campaigns.errors import Illegal
from campaigns.rules.pips.combat import fighting, outnumbered
from campaigns.rules.pips.figures import (
    allowance,
    contact,
    group_of,
    named,
    opponents,
    plays,
    vehicle,
)
from campaigns.rules.pips.marches import Path, can_move, march, move_charge
from campaigns.rules.pips.movement import beside, good_ground, open_ground
from campaigns.rules.pips.orders import Charge, Spend, sighted
from campaigns.table import HAIR, Point, bearing, compass_point
from campaigns.table.routes import Route

# Five fit round one base without touching each other.
_APART = 72.0


class Assault(AtUnit, Spend, ForUnits, tag="rules.pips.Assault"):
    verb: ClassVar[str] = "assault"

    def words(self, view: View) -> str:
        return f"Assault {view.units[self.target]} with {named(self.members(view))}"

    def odds(self, view: View) -> Odds:
        """What the target suffers."""
        target, each = view.units[self.target], plays(view.rules, "each_combatant_throws")
        helpers, pairs = 0 if each else len(self.units) - 1, []
        for unit, spot in self.places(view).items():
            charging = view.units[unit].but(at=spot, facing=bearing(spot, target.spot))
            attack = fighting(view, charging.noted(charging=True), target.spot)
            pairs.append((attack.total, fighting(view, target, spot, helpers).total))
        return outnumbered(view.rules, pairs if each else pairs[:1], target)

    def places(self, board: Board) -> dict[str, Point]:
        """Where each figure meets the target, or another of its group."""
        rules, target = tape(board), board.units[self.target]
        foes = sorted(group_of(board, target), key=lambda foe: foe.id != target.id)
        others = [u.spot for u in board.on_table() if u.id not in self.units]
        origin, found = board.units[self.units[0]].spot, dict[str, Point]()
        spots = [
            spot
            for foe in foes
            for spot in beside(board, foe.spot, origin, _APART)
            if all(math.dist(spot, other) >= rules.base * 0.95 for other in others)
        ]
        for unit in self.members(board):
            limit, ground = allowance(rules, unit, "assault"), open_ground(board, unit)
            anyway = board.ruling("anyway", unit)
            # A game that began without the forgiving tape may have had it given again.
            if board.ruled("barred", unit) and "forgive" in rules.tables["battle"] and not anyway:
                raise Illegal(f"The table has stopped {unit} this turn. 'move' it instead.")
            for spot in spots:
                clear = all(math.dist(spot, taken) > contact(rules) for taken in found.values())
                reached = anyway or ground.straight(unit.spot, spot) <= limit + HAIR
                if clear and reached and ground.passable(spot):
                    found[unit.id] = spot
                    break
            else:
                gap = board.distance(unit, target) - rules.base
                far, most = board.table.beyond(gap, limit), board.table.length(limit)
                cause = f"that is {far}" if gap > limit else "there is no way in or no room"
                raise Illegal(
                    f"{unit} can assault {most} in a straight line, to touch {target}; {cause}. "
                    "Move closer, or send fewer figures.",
                    None if anyway else go_anyway(unit),
                    close=limit < gap <= limit + board.table.slack,
                )
        return found

    def charges(self, board: Board) -> list[Charge]:
        places = self.places(board)

        def bad(unit: Unit) -> bool:
            good = good_ground(board, unit)
            easy = good.passable(unit.spot) and good.straight(unit.spot, places[unit.id]) < math.inf
            return not easy

        return [move_charge(board, lot, any(map(bad, lot))) for lot in self.lots(board)]

    def check(self, view: View) -> None:
        rules, target = tape(view), sighted(view, self.target)
        if vehicle(rules, target):
            raise Illegal(f"{target} cannot be fought hand to hand. 'throw' a grenade at it.")
        for unit in (can_move(view, view.units[unit]) for unit in self.units):
            if not allowance(rules, unit, "assault"):
                raise Illegal(f"{unit} cannot assault: only infantry and cavalry do. 'move' it.")
            if opponents(view, unit):
                raise Illegal(f"{unit} is in a melee already. It fights when you type 'done'.")
            if not rules.sees(view, unit, target):
                seen = see_anyway(unit, target)
                raise Illegal(f"{unit} cannot see {target}. Choose another enemy.", seen)

    def run(self, world: Draft, dice: Dice) -> Agenda:
        view = world.view(world.units[self.units[0]].side)
        for unit, spot in self.places(view).items():
            world.put(world.units[unit].noted(charging=spot))
        return super().run(world, dice)

    def carry_out(self, world: Draft, dice: Dice, lot: Sequence[Unit], cost: str) -> None:
        target, paths = world.units[self.target], []
        for unit in lot:
            spot = unit.note("charging")
            route = Route((unit.spot, spot), math.dist(unit.spot, spot))
            paths.append(Path(unit, route, compass_point(spot, target.spot)))
        march(world, paths, cost, f"Assault! Into base contact with {target}:")
