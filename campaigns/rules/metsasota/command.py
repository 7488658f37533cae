"""The leader's decision: what to spend points on, until the side fires."""

import re
from collections.abc import Iterator
from functools import partial
from itertools import compress
from typing import Any, ClassVar

from campaigns.engine import (
    Agenda,
    Dice,
    Done,
    Draft,
    Leg,
    Order,
    Phase,
    Stride,
    Unit,
    View,
    counted,
)
from campaigns.engine.moves import MOVE_HELP, parse_facings, parse_legs
from campaigns.engine.names import find_place, find_unit, on_table, split_at
from campaigns.errors import Illegal, Unreadable, passes
from campaigns.rules.metsasota.bases import PANICKING, cost_of, is_pinned, points, spare_moves
from campaigns.rules.metsasota.fire_orders import Burst, Call, Hold, Target, callers
from campaigns.rules.metsasota.missions import is_spotted
from campaigns.rules.metsasota.move_orders import (
    Advance,
    Move,
    Rally,
    Retire,
    Unpin,
    Urge,
    Withdraw,
    can_move,
    stride,
)
from campaigns.rules.metsasota.movement import Flee
from campaigns.rules.metsasota.orders import BaseOrder, Spend
from campaigns.rules.metsasota.volley import Volley, targets
from campaigns.table import Feature, Point, inward

_UNPINS: dict[str, type[Unpin]] = {"retire": Retire, "advance": Advance, "urge": Urge}
_SIMPLE: dict[str, type[BaseOrder]] = {"hold": Hold, "burst": Burst, "rally": Rally}


class OpenFire(Done, tag="rules.metsasota.OpenFire"):
    """Ends the spending. Panicking bases run, missions land, and every base that can fires."""

    def label(self, view: View) -> str:
        return f"Fire, and keep {counted(points(view, self.side), 'point')}"

    def run(self, world: Draft, dice: Dice) -> Agenda:
        missions = world.secrets[self.side].get("missions", ())
        world.keep_secret(self.side, missions=())
        running = [Flee(unit.id) for unit in world.army(self.side) if PANICKING in unit.marks]
        return (*running, *missions, Volley(self.side))


class Command(Phase, tag="rules.metsasota.Command"):
    verbs: ClassVar[dict[str, str]] = {
        "move": f"{MOVE_HELP}: 1 point for two bases",
        "fire": "fire r1 at xr2: 1 point unless it is the nearest; 2 more if r1 is pinned",
        "hold": "hold r1: it does not fire, and so stays hidden; 1 point",
        "burst": "burst h1: two dice now and none next turn; free",
        "retire": "retire r1 | retire r1 to mill wood: a pinned base falls back; 1 point",
        "advance": "advance r1 n 10: a pinned base gets up and moves; 2 points",
        "urge": "urge r1 n 10: as advance, with a commissar near; free, but a 6 wipes it out",
        "rally": "rally r1: panic becomes a pin; 2 points",
        "shell": "shell xr2 | shell 42,30 | shell mill wood with m1: 3 points",
        "air": "air xr2 | air 42,30 heading ne: a Soviet air strike; 4 points",
        "withdraw": "withdraw r1 r2: leave by your own edge; 1 point for two bases",
        "done": "done: every base fires at its nearest target, and spare points are saved",
    }

    one_by_one: ClassVar[tuple[str, ...]] = (*_SIMPLE, "retire")

    takes: ClassVar[tuple[type[Order], ...]] = (Spend,)
    refusal: ClassVar[str] = "That is not an order for one of your bases."

    def finish(self) -> Order:
        return OpenFire(self.side)

    def mover(self, view: View, unit: Unit) -> Stride:
        return stride(view, unit)

    def text(self, view: View) -> str:
        spare = f" and {counted(spare_moves(view), 'paid move')}" if spare_moves(view) else ""
        return f"You have {counted(points(view, self.side), 'leader point')}{spare}. Your orders?"

    def check(self, view: View, order: Order) -> None:
        super().check(view, order)
        cost = order.cost(view) if isinstance(order, Spend) else 0
        if cost and cost > (left := points(view, self.side)):
            raise Illegal(
                f"That costs {counted(cost, 'leader point')}, and you have {left}. "
                "Order less, or type 'done' to fire and save what is left."
            )

    def candidates(self, view: View) -> Iterator[Order]:
        left = points(view, self.side)
        for unit in view.friends:
            yield from (Burst(unit.id), Hold(unit.id), Rally(unit.id))
            if left and not unit.note("aimed"):
                yield from (Target(unit.id, enemy.id) for enemy in targets(view, unit))
            if passes(can_move, unit, is_pinned(unit)):
                for to in stride(view, unit, is_pinned(unit)).candidates():
                    if is_pinned(unit):
                        yield from (kind(unit.id, to) for kind in _UNPINS.values())
                    else:
                        yield Move((Leg(unit.id, to),))
                yield Withdraw((unit.id,))
        for weapon, run_in in (("gun", None), ("aircraft", self._forward(view))):
            for firer in callers(view, weapon)[:1]:
                yield from (Call(firer.id, enemy.spot, False, run_in) for enemy in view.enemies)

    def aimed(self, view: View) -> dict[str, str]:
        missions = (("shell", "gun", "Shell a spot"), ("air", "aircraft", "Strafe a spot"))
        return {
            f"{words} ({counted(cost, 'point')})": f"{verb} near {{}}"
            for verb, weapon, words in missions
            if callers(view, weapon) and (cost := cost_of(view, verb)) <= points(view, self.side)
        }

    def _forward(self, view: View) -> float:
        return inward(view.scenario.sides[self.side].edge)

    def reach(self, view: View) -> dict[str, Any]:
        return super().reach(view) if points(view, self.side) or spare_moves(view) else {}

    def read_order(self, view: View, verb: str, rest: str) -> Order:
        if verb == "move":
            return Move(self.read_legs(view, rest))
        if verb == "withdraw":
            return Withdraw(self.read_units(view, rest))
        if verb in _UNPINS:
            if verb == "retire" and " " not in rest:
                rest = f"{rest} {view.scenario.sides[self.side].edge}"
            first, *others = parse_legs(view, rest, partial(stride, view, pinned=True), self.side)
            if others:
                raise Unreadable(f"One base at a time: '{verb} r1 ...; {verb} r2 ...'.")
            return _UNPINS[verb](first.unit, first.to)
        if verb in _SIMPLE:
            return _SIMPLE[verb](find_unit(view, rest, self.side).id)
        if verb == "fire":
            who, whom = split_at(rest, ["at", "on"])
            firer = on_table(find_unit(view, who, self.side))
            if not whom and not targets(view, firer):
                raise Illegal(f"{firer} has no enemy in sight and range. Move it first.")
            target = find_unit(view, whom, 1 - self.side) if whom else targets(view, firer)[0]
            return Target(firer.id, target.id)
        return self._read_call(view, verb, rest)

    def _read_call(self, view: View, verb: str, rest: str) -> Call:
        rest, _, named = rest.partition(" with ")
        rest, _, way = rest.partition(" heading ")
        able = callers(view, "gun" if verb == "shell" else "aircraft")
        if not named and not able:
            what = "battery, mortar, gun or tank" if verb == "shell" else "aircraft"
            raise Illegal(f"You have no {what} free to fire. Spend the points on something else.")
        firer = find_unit(view, named, self.side) if named else able[0]
        run_in = parse_facings(way)[0] if way else self._forward(view)
        rest = re.sub(r"^(at|on) ", "", rest)
        place = find_place(view, rest.removeprefix("near "), unit_first=True)
        at = _in_sight(view, place) if isinstance(place, Feature) else place
        by_eye = bool(re.match(r"[\d.]+[, ]+\d", rest))
        return Call(firer.id, at, by_eye, run_in if verb == "air" else None)


def _in_sight(view: View, piece: Feature) -> Point:
    """The spot nearest the middle of a piece that a spotter can see, if there is one."""
    lattice = view.table.lattice
    spots = [piece.centre, *compress(lattice.points, lattice.inside(piece.area))]
    spots.sort(key=lambda spot: view.table.distance(spot, piece.centre))
    return next((spot for spot in spots if is_spotted(view, view.side, spot)), piece.centre)
