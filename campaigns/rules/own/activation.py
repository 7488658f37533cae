"""A side's chance to act: with one unit, with all, or with as many as it has points for."""

import re
from collections.abc import Iterator
from contextlib import suppress
from typing import ClassVar

from campaigns.engine import Board, Leg, Mover, Order, Phase, Unit, View, World, counted, stats
from campaigns.engine.moves import MOVE_HELP, parse_legs
from campaigns.engine.names import find_unit, pick, split_at
from campaigns.engine.units import plain
from campaigns.errors import Illegal, Unreadable
from campaigns.rules.own.acting import open_orders, ready
from campaigns.rules.own.fire import targets
from campaigns.rules.own.orders import Assault, Finish, Fire, Hold, Move, Withdraw, mover
from campaigns.rules.own.results import limits, read_harm


class Activation(Phase, tag="rules.own.Activation"):
    """With a `unit`, the table has said that only that one acts."""

    unit: str = ""

    verbs: ClassVar[dict[str, str]] = {
        "move": f"{MOVE_HELP}: or start with the name of any order in your rulebook",
        "fire": "fire i1 at xi2 | fire i1 at xi2: 2 men: a shot that did something",
        "assault": "assault i1 at xi2: move into contact, and fight",
        "hold": "hold i1 | hold i1 as ORDER: stay, or rally, take cover or wait in ambush",
        "withdraw": "withdraw i1: leave by your own edge",
        "done": "done: nothing more to report",
    }
    one_by_one: ClassVar[tuple[str, ...]] = ("hold", "withdraw")
    takes: ClassVar[tuple[type[Order], ...]] = (Move, Fire, Assault, Hold, Withdraw)

    def able(self, board: Board) -> list[Unit]:
        """Those who may be given an order."""
        units = ready(board, self.side) if board.notes["orders"] else []
        return [unit for unit in units if self.unit in ("", unit.id)]

    def firing(self, board: Board) -> list[Unit]:
        """Those who have moved, and may still fire."""
        return [u for u in board.army(self.side) if u.note("shot") and targets(board, u)]

    def stands(self, world: World) -> bool:
        return bool(self.able(world) or self.firing(world))

    def text(self, view: View) -> str:
        if not self.able(view):
            return "Report any fire that did something."
        left, way = view.notes["orders"], view.rules.tables["book"]["activation"]
        who = {"sides": "your units", "points": f"up to {counted(left, 'unit')}"}.get(
            way, "one unit"
        )
        who = str(view.units[self.unit]) if self.unit else who
        return f"Act with {who}. Report moves, and any fire that did something."

    def finish(self) -> Order:
        return Finish(self.side)

    def forced(self, view: View) -> Order | None:
        return None

    def accepts(self, view: View, order: Order) -> bool:
        return super().accepts(view, order) and (not self.unit or order.actors() == (self.unit,))

    def mover(self, view: View, unit: Unit) -> Mover:
        if self.unit not in ("", unit.id):
            raise Illegal(f"It is {view.units[self.unit]} that acts. Give it its order first.")
        return mover(view, unit)

    def candidates(self, view: View) -> Iterator[Order]:
        able, army = self.able(view), view.scenario.sides[self.side]
        for unit in (*self.firing(view), *able):
            yield from (Fire(unit.id, target.id) for target in targets(view, unit))
        for unit in able:
            yield from assaults(view, unit)
            orders = view.rules.tables["orders"]
            yield from (Hold(unit.id, key) for key in orders if not orders[key]["move"])
            if 0 < army.exit_turn <= view.turn:
                yield Withdraw(unit.id)
            with suppress(Illegal):
                goals = (objective.at for objective in view.scenario.objectives)
                goal = min(goals, key=lambda at: view.table.distance(at, unit.spot), default=None)
                if goal and (to := mover(view, unit).nearer(goal)):
                    yield Move((Leg(unit.id, to),))

    def parse(self, view: View, text: str) -> Order:
        """An order may start with its name in the rulebook: "dash i1 to d4", "duck i1"."""
        line, orders = " ".join(text.casefold().split()), view.rules.tables["orders"]
        for key in sorted(orders, key=len, reverse=True):
            named = re.fullmatch(
                rf"(?:{re.escape(orders[key]['name'].casefold())}|{key}) (.+)", line
            )
            if named and key not in self.verbs:
                row, rest = orders[key], named[1]
                if re.search(r"(?:\b(?:at|on)|\d) x[a-z]+\d", rest):
                    line = f"{'fire' if row['fire'] or not row['assault'] else 'assault'} {rest}"
                else:
                    line = f"{'move' if row['move'] else 'hold'} {rest} as {key}"
                break
        return super().parse(view, line)

    def read_order(self, view: View, verb: str, rest: str) -> Order:
        order, orders = "", view.rules.tables["orders"]
        if verb in ("move", "hold") and " as " in rest:
            rest, _, name = rest.rpartition(" as ")
            order = pick(name, {plain(key): key for key in orders}, "order")
        if verb == "move":
            legs = parse_legs(view, rest, lambda unit: mover(view, unit, order), self.side)
            return Move(tuple(leg.but(facings=()) for leg in legs), order)
        if verb in ("hold", "withdraw"):
            unit = find_unit(view, rest, self.side).id
            return Hold(unit, order) if verb == "hold" else Withdraw(unit)
        who, whom = split_at(rest, ["at", "on"])
        if not (found := re.fullmatch(r"(x?[a-z]+\d+|[^:]+)(?:[:,]? (.+))?", whom)):
            raise Unreadable(f"Name the unit and its target: '{verb} i1 at xi2'.")
        unit, target = find_unit(view, who, self.side).id, find_unit(view, found[1], 1 - self.side)
        if verb == "assault":
            if found[2]:
                raise Unreadable(
                    "An assault has two results. Give the order, and you will be asked."
                )
            return Assault(unit, target.id)
        left = target.strength
        said = read_harm(found[2], left, limits(view.rules)).say(left) if found[2] else ""
        return Fire(unit, target.id, said)


def assaults(view: View, unit: Unit) -> list[Assault]:
    """Those that may be in reach. Men do not assault without a weapon, nor do vehicles at all."""
    row, orders = stats(view.rules, unit), open_orders(view, unit, "assault").values()
    far = max((order["move"] for order in orders), default=0) * row["move"]
    if row["vehicle"] or not (far and row["range"]):
        return []
    far += view.rules.tables["battle"]["base"]
    return [
        Assault(unit.id, enemy.id) for enemy in view.enemies if view.distance(unit, enemy) <= far
    ]
