"""Combat actions and tasks as players type them."""

from collections.abc import Sequence

from campaigns.engine import Agenda, Board, Dice, Draft, Order, Unit, View
from campaigns.engine.moves import parse_legs
from campaigns.engine.names import find_unit, find_units, on_table, split_at
from campaigns.errors import Illegal, Unreadable
from campaigns.rules.battlecry.actions import Action, Fire
from campaigns.rules.battlecry.attacks import best_attack
from campaigns.rules.battlecry.calls import Call
from campaigns.rules.battlecry.cards import leader_of
from campaigns.rules.battlecry.engineering import TASKS, Dig
from campaigns.rules.battlecry.ground import ground, hexes, parse_hex
from campaigns.rules.battlecry.movement import Group, UnitOrder, need_order
from campaigns.rules.battlecry.movers import Choices
from campaigns.rules.battlecry.transports import Load, Unload, exits, transfers
from campaigns.rules.battlecry.units import kind

COMBAT_VERBS = {
    "fire": "fire r1 at xr2 | fire r1 r2 at xr2 | fire r1 (its best target)",
    "call": "call fo1 at xr2: an observer or an officer asks for off-board fire",
    "load": "load r1 on v1: infantry boards a transport in the next hex, instead of firing",
    "unload": "unload r1 to d4: it gets off into the next hex, instead of firing",
}


class Several(UnitOrder, tag="rules.battlecry.Several"):
    """Orders of one kind for several units, typed as one."""

    orders: tuple[UnitOrder, ...]

    def actors(self) -> tuple[str, ...]:
        return tuple(unit for one in self.orders for unit in one.actors())

    def say(self, view: View) -> str:
        return "; ".join(one.say(view) for one in self.orders)

    def check(self, view: Board) -> None:
        for one in self.orders:
            one.check(view)
        Together(self.actors()).check(view)

    def run(self, world: Draft, dice: Dice) -> Agenda:
        return self.orders


class Together(Group, tag="rules.battlecry.Together"):
    """Checks that the card has orders enough for all of them."""

    def check_one(self, board: Board, unit: Unit) -> Unit:
        need_order(board, taker := leader_of(board, unit))
        return taker


def as_one(orders: Sequence[UnitOrder]) -> UnitOrder:
    return orders[0] if len(orders) == 1 else Several(tuple(orders))


def _target(view: View, text: str) -> Unit:
    if square := hexes(view).parse_square(text):
        stack = ground(view).stacks.get(square.points[0])
        if stack is None or stack.front.side == view.side:
            raise Illegal(f"There is no enemy in {square.name}. Choose another hex.")
        return stack.front
    return find_unit(view, text, 1 - view.side)


def read_actions(view: View, verb: str, rest: str) -> list[Action]:
    who, whom = split_at(rest, ["at", "on", "onto", "to", "in", "into"])
    units = [on_table(unit) for unit in find_units(view, who, view.side)]
    if verb == "load":
        if whom:
            return [Load(units[0].id, find_unit(view, whom, view.side).id)]
        if loads := [way for way in transfers(view, units[0]) if isinstance(way, Load)]:
            return [loads[0]]
        raise Illegal(f"{units[0]} cannot load now. Name the transport: 'load r1 on v1'.")
    if verb == "unload":
        rider = ground(view).stack(units[0]).passenger or units[0]
        if not whom:
            raise Unreadable(f"Say where to, such as: {COMBAT_VERBS[verb]}")
        mover = Choices(view, rider, exits(view, rider))
        whom = f"to {whom}" if whom != rest.partition(" ")[2] or whom[-1].isdigit() else whom
        return [
            Unload(rider.id, parse_legs(view, f"{rider.label} {whom}", lambda _: mover, None)[0].to)
        ]
    actions: list[Action] = []
    for unit in units:
        calls = verb == "call" or kind(view, unit).calls
        if whom:
            actions.append((Call if calls else Fire)(unit.id, _target(view, whom).id))
        elif attack := best_attack(view, [unit]):
            actions.append(attack)
        else:
            Action(unit.id).actor(view, fires=True)
            raise Illegal(f"{unit} has no target in range and sight. Choose another unit.")
    return actions


def read_task(view: View, verb: str, rest: str) -> Order:
    where, _, who = rest.removeprefix("in ").partition(" with ")
    if verb == "dig" and not hexes(view).parse_square(where):
        units = map(on_table, find_units(view, where, view.side))
        return as_one([Dig(unit.id, unit.spot) for unit in units])
    at = parse_hex(view, where)
    able = [u for u in view.friends if kind(view, u).builds or (verb == "dig" and u.at == at)]
    if not (who or able):
        raise Illegal("Only engineers do that, and you have none. Choose another order.")
    named = [find_unit(view, who, view.side)] if who else able
    tasks = [TASKS[verb](unit.id, at) for unit in named]
    return next((task for task in tasks if task.allowed(view)), tasks[0])
