"""A side's decision: what to spend its points on, until it fires."""

from collections.abc import Iterator, Sequence
from itertools import islice
from typing import Any, ClassVar

from campaigns.engine import Order, Phase, Unit, View, counted
from campaigns.engine.marches import marches
from campaigns.rules.pips.assault import Assault
from campaigns.rules.pips.figures import (
    GRENADE,
    SUPPRESSED,
    allowance,
    did,
    groups,
    has_grenade,
    middle,
    weapon_named,
    weapons,
)
from campaigns.rules.pips.fire_orders import Direct, OpenFire
from campaigns.rules.pips.marches import cannot_move, natural_facing
from campaigns.rules.pips.move_orders import Face, Withdraw, group_move
from campaigns.rules.pips.movement import March, marching
from campaigns.rules.pips.orders import Rally, Spend, Spot, can_spot
from campaigns.rules.pips.parsing import lookout, read_order
from campaigns.rules.pips.spotting import flash_mark, flashes
from campaigns.rules.pips.squads import after_paying, points, purse, squad_name
from campaigns.rules.pips.targets import cannot_fire, targets
from campaigns.rules.pips.volley import Aim
from campaigns.table import Point


def points_left(view: View) -> str:
    left = points(view, view.side)
    if len(left) < 2:
        return counted(sum(left.values()), "point")
    return "points: " + ", ".join(f"{squad_name(view, view.side, s)} {n}" for s, n in left.items())


def suspect_places(view: View) -> list[Point]:
    """Where a search makes sense: the latest unspotted fire, then objectives not yet one's own."""
    if not view.unseen:
        return []
    held = zip(view.scenario.objectives, view.holders, strict=True)
    fired = [flash_mark(view.table, flash.at) for flash in reversed(flashes(view, 1 - view.side))]
    return fired[:3] + [objective.at for objective, holder in held if holder != view.side]


def free_to_move(view: View) -> list[Unit]:
    """The figures that may move, and whose squad has a point to spend."""
    paid = [unit for unit in view.friends if purse(view, view.side, unit.group)]
    return [unit for unit in paid if not cannot_move(view, unit)]


class Command(Phase, tag="rules.pips.Command"):
    verbs: ClassVar[dict[str, str]] = {
        "move": "move r1 r2 to mill wood | move r1+ ne 8 (r1 and all who touch him) | "
        "move r2 to r1 (to touch him) | move r1 toward xr2 facing e: 1 point a group",
        "spread": "spread r1+ | spread r1+ to mill wood: open a group out; 1 point a figure moved",
        "turn": "turn r1 ne | turn r1 to xr2: face another way; costs as a move",
        "assault": 'assault r1 r2 at xr3: up to 15" into base contact; costs as a move',
        "spot": "spot mill wood | spot r1 at d4 | spot (where fire last came from): 1 point",
        "rally": "rally r1: unsuppress him and those who touch him; 2 points",
        "man": "man h1: a crew goes back to its weapon; costs as a move",
        "fire": "fire r1 r2 at xr3 | fire all at xr3: name a target for the volley | "
        "fire r1 r2 r3 at xr3 together: one throws, and up to two support him; free",
        "throw": 'throw r1 at xr3: his one grenade, up to 10"; free',
        "hold": "hold r1 | hold all: they do not fire this turn; free",
        "withdraw": "withdraw r1+: leave by your own edge; costs as a move",
        "volley": "volley r1 r2 at xr3 and l1 at xr4: name targets and end the turn at once",
        "done": "done: everyone fires, at the nearest enemy unless told; spare points are lost",
    }

    takes: ClassVar[tuple[type[Order], ...]] = (Direct, Spend)
    refusal: ClassVar[str] = "That is not an order for your figures."

    def finish(self) -> Order:
        return OpenFire(self.side)

    def text(self, view: View) -> str:
        return f"You have {points_left(view)}. Your orders?"

    def read_order(self, view: View, verb: str, rest: str) -> Order:
        return read_order(view, verb, rest)

    def check(self, view: View, order: Order) -> None:
        super().check(view, order)
        if isinstance(order, Spend):
            after_paying(view, self.side, order.bill(view))

    def reach(self, view: View) -> dict[str, Any]:
        return {unit.id: March(view, unit) for unit in free_to_move(view)}

    def marchers(self, view: View, units: Sequence[str]) -> list[Any]:
        bound, able = marches(view), {unit.id: unit for unit in free_to_move(view)}
        parties: dict[Point, list[Unit]] = {}
        for unit in filter(able.__contains__, units):
            parties.setdefault(bound[unit][0].to, []).append(able[unit])
        return [marching(view, lot) for men in parties.values() for lot in groups(view.rules, men)]

    def aimed(self, view: View) -> dict[str, str]:
        able = any(can_spot(view, u) and purse(view, self.side, u.group) for u in view.friends)
        return {"Search a spot": "spot {}"} if able and view.unseen else {}

    def candidates(self, view: View) -> Iterator[Order]:
        for lot in groups(view.rules, free_to_move(view)):
            yield from self._moves(view, lot)
        for lot in groups(view.rules, [u for u in view.friends if SUPPRESSED in u.marks]):
            yield Rally(tuple(unit.id for unit in lot))
        for at in dict.fromkeys(suspect_places(view)):
            if lot := lookout(view, at, view.friends):
                yield Spot(tuple(unit.id for unit in lot), at)
        for unit in view.friends:
            if not did(view, unit, "aimed") and not cannot_fire(view, unit):
                yield from (Direct(self.side, (aim,)) for aim in self._aims(view, unit))

    def _moves(self, view: View, lot: Sequence[Unit]) -> Iterator[Order]:
        ids, guide = tuple(unit.id for unit in lot), middle(lot)
        yield from (group_move(lot, to) for to in marching(view, lot).candidates())
        if (facing := natural_facing(view, guide, guide.spot)) != guide.facing:
            yield Face(ids, facing)
        reach = allowance(view.rules, guide, "assault")
        near = sorted(view.enemies, key=lambda enemy: view.distance(guide, enemy))[:2]
        yield from (Assault(ids[:3], e.id) for e in near if view.distance(guide, e) <= reach + 1)
        yield Withdraw(ids)

    def _aims(self, view: View, unit: Unit) -> Iterator[Aim]:
        rules = view.rules
        seen = [
            enemy.id for weapon in weapons(rules, unit) for enemy in targets(view, unit, weapon)
        ]
        yield from (Aim(unit.id, enemy) for enemy in dict.fromkeys(seen))
        if has_grenade(rules, unit):
            near = islice(targets(view, unit, weapon_named(rules, GRENADE)), 2)
            yield from (Aim(unit.id, enemy.id, GRENADE) for enemy in near)
        if seen and unit.hidden:
            yield Aim(unit.id)
