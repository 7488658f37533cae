"""The two decisions of a card: whom to order and move, then whom they fight."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import Any, ClassVar

from campaigns.engine import (
    Agenda,
    Board,
    Decision,
    Dice,
    Draft,
    Leg,
    Order,
    Step,
    Unit,
    View,
    World,
    counted,
    listed,
)
from campaigns.engine.moves import parse_legs
from campaigns.engine.names import find_unit, find_units, on_table, split_at
from campaigns.errors import Illegal, Unreadable
from campaigns.rules.battlecry.actions import (
    Action,
    Call,
    Declare,
    Fire,
    Load,
    Unload,
    attacks,
    exits,
    promise,
    transfers,
)
from campaigns.rules.battlecry.cards import ALL, cannot_order, in_play, leader_of, order, slots
from campaigns.rules.battlecry.engineering import TASKS, Clear, Dig, Task, parse_hex
from campaigns.rules.battlecry.ground import ground, hexes, known_mines
from campaigns.rules.battlecry.movement import (
    Group,
    Move,
    Name,
    UnitOrder,
    Withdraw,
    need_order,
    steps,
)
from campaigns.rules.battlecry.movers import Choices, Steps
from campaigns.rules.battlecry.units import kind

_COMBAT = {
    "fire": "fire r1 at xr2 | fire r1 r2 at xr2 | fire r1 (its best target)",
    "call": "call fo1 at xr2: an observer or an officer asks for off-board fire",
    "load": "load r1 on v1: infantry boards a transport in the next hex, instead of firing",
    "unload": "unload r1 to d4: it gets off into the next hex, instead of firing",
}


def best_attack(board: Board, units: Sequence[Unit]) -> Fire | Call | None:
    """The most promising attack. An officer leads his unit's fire rather than call for guns."""
    ideas = [attack for unit in units for attack in attacks(board, unit)]
    return max(ideas, key=lambda a: (isinstance(a, Fire), promise(board, a)), default=None)


class Several(UnitOrder):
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


class Together(Group):
    """Checks that the card has orders enough for all of them."""

    def check_one(self, board: Board, unit: Unit) -> Unit:
        need_order(board, taker := leader_of(board, unit))
        return taker


def _one(orders: Sequence[UnitOrder]) -> UnitOrder:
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
            raise Unreadable(f"Say where to, such as: {_COMBAT[verb]}")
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


class Phase(Decision):
    """Asked again after each order, until the side is done."""

    def finish(self) -> Order:
        raise NotImplementedError

    def ideas(self, view: View) -> Iterator[UnitOrder]:
        raise NotImplementedError

    def takes(self, order: UnitOrder) -> bool:
        raise NotImplementedError

    def options(self, view: View) -> Sequence[Order]:
        return [self.finish(), *self.ideas(view)]

    def default(self, view: View) -> Order | None:
        return self.finish()

    def forced(self, view: View) -> Order | None:
        return None if next(self.ideas(view), None) else self.finish()

    def check(self, view: View, order: Order) -> None:
        if order == self.finish():
            return
        parts = order.orders if isinstance(order, Several) else (order,)
        units = [view.units.get(unit) for unit in order.actors()]
        own = units and all(unit and unit.side == self.side for unit in units)
        if not own or not all(isinstance(one, UnitOrder) and self.takes(one) for one in parts):
            raise Illegal(f"That is not possible now. {self.remedy(view)}")
        assert isinstance(order, UnitOrder)
        order.check(view)


class Again(Step):
    """Asks a phase again, unless the last order ended it."""

    phase: Phase

    def run(self, world: Draft, dice: Dice) -> Agenda:
        going = world.notes["phase"] == type(self.phase).__name__
        return (self.phase, self) if going and self.phase.stands(world.finish()[0]) else ()


class Begin(Step):
    phase: Phase

    def run(self, world: Draft, dice: Dice) -> Agenda:
        world.notes["phase"] = type(self.phase).__name__
        return (Again(self.phase),)


class EndOrders(Order):
    """Spare orders go to those with the best shots, and what was declared is carried out."""

    side: int

    def say(self, view: View) -> str:
        return "done"

    def label(self, view: View) -> str:
        return "Finish moving"

    def run(self, world: Draft, dice: Dice) -> Agenda:
        while len(slots(world)) < in_play(world).orders and not world.notes.get("named"):
            now = world.finish()[0]
            idle = [u for u in now.army(self.side) if not leader_of(now, u).note("ordered")]
            if (attack := best_attack(now, idle)) is None:
                break
            order(world, leader_of(now, now.units[attack.unit]))
        plans = tuple(world.notes.get("plans", ()))
        world.notes.update(phase="", named=True, plans=())
        return plans


class Orders(Phase):
    verbs: ClassVar[dict[str, str]] = {
        "move": "move r1 to d4 | move r1 r2 to mill wood | move t1 ne 2 | move t1 toward xr2",
        "order": "order r1 r2: order them where they stand, and choose targets later",
        **_COMBAT,
        "dig": "dig s1 | dig r1 r2 r3: a fieldwork, by engineers or on Construct Fieldworks",
        "bridge": "bridge d5 with s1: half a bridge, by engineers",
        "mine": "mine d5 with s1: engineers mine the next hex",
        "clear": "clear d5 with s1: engineers remove mines, known or suspected",
        "withdraw": "withdraw r1 r2: leave by your own edge",
        "done": "done: finish moving; spare orders go to the units with the best shots",
    }

    def finish(self) -> Order:
        return EndOrders(self.side)

    def takes(self, order: UnitOrder) -> bool:
        return not isinstance(order, Action)

    def text(self, view: View) -> str:
        card = in_play(view)
        if view.notes.get("named"):
            return f"{card.name}: your vehicles may move again."
        free = [u for u in view.friends if not (u.note("ordered") or cannot_order(view, card, u))]
        if not free:
            return f"{card.name}: all its orders are given. Any more moves or targets?"
        left = card.orders - len(slots(view))
        many = "any" if card.orders >= ALL else f"{left} more" if slots(view) else f"up to {left}"
        verb = "dig in" if card.digs else "order"
        return f"{card.name}: {verb} {many} of {', '.join(unit.label for unit in free)}."

    def reach(self, view: View) -> dict[str, Any]:
        movers: dict[str, Steps] = {}
        for unit in view.friends:
            with suppress(Illegal):
                movers[unit.id] = steps(view, unit)
        return movers

    def ideas(self, view: View) -> Iterator[UnitOrder]:
        movers = self.reach(view)
        for unit in view.friends:
            if cannot_order(view, in_play(view), leader_of(view, unit)):
                continue
            if mover := movers.get(unit.id):
                yield from (Move((Leg(unit.id, to),)) for to in mover.spots())
            ideas: list[UnitOrder] = [Withdraw((unit.id,))] if mover else []
            if not view.notes.get("named"):
                ideas += map(Declare, (*attacks(view, unit), *transfers(view, unit)))
                ideas += self._tasks(view, unit)
            yield from (idea for idea in ideas if idea.allowed(view))

    def forced(self, view: View) -> Order | None:
        """Targets for units that have their orders can as well be chosen in the fight."""
        for idea in self.ideas(view):
            unit = leader_of(view, view.units[idea.actors()[0]])
            if not (isinstance(idea, Declare) and unit.note("ordered")):
                return None
        return self.finish()

    def _tasks(self, view: View, unit: Unit) -> Iterator[Task]:
        yield Dig(unit.id, unit.spot)
        if kind(view, unit).builds:
            for at in (unit.spot, *hexes(view).neighbours(unit.spot)):
                yield from (TASKS[verb](unit.id, at) for verb in ("bridge", "mine"))
                if at in known_mines(view, self.side):
                    yield Clear(unit.id, at)

    def check(self, view: View, order: Order) -> None:
        super().check(view, order)
        if view.notes.get("named") and not isinstance(order, Move | Withdraw | EndOrders):
            raise Illegal("The fighting is over for this turn. Move, or type 'done'.")

    def read(self, view: View, verb: str, rest: str) -> Order | None:
        if verb == "done" or (verb == "fire" and not rest):
            return self.finish()
        if verb == "move":
            legs = parse_legs(view, rest, lambda unit: steps(view, unit), self.side)
            return Move(tuple(Leg(leg.unit, _whole(view, leg.to)) for leg in legs))
        if verb in ("order", "withdraw"):
            units = tuple(unit.id for unit in find_units(view, rest, self.side))
            return Name(units) if verb == "order" else Withdraw(units)
        if verb in _COMBAT:
            return _one([Declare(action) for action in read_actions(view, verb, rest)])
        return self._read_task(view, verb, rest)

    def _read_task(self, view: View, verb: str, rest: str) -> Order:
        where, _, who = rest.removeprefix("in ").partition(" with ")
        if verb == "dig" and not hexes(view).parse_square(where):
            units = map(on_table, find_units(view, where, self.side))
            return _one([Dig(unit.id, unit.spot) for unit in units])
        at = parse_hex(view, where)
        able = [u for u in view.friends if kind(view, u).builds or (verb == "dig" and u.at == at)]
        if not (who or able):
            raise Illegal("Only engineers do that, and you have none. Choose another order.")
        named = [find_unit(view, who, self.side)] if who else able
        tasks = [TASKS[verb](unit.id, at) for unit in named]
        return next((task for task in tasks if task.allowed(view)), tasks[0])


def _whole(view: View, at: tuple[float, float]) -> tuple[float, float]:
    return hexes(view).nearest_cell(at) if hexes(view).contains(at) else at


class Hold(Group):
    def say(self, view: View) -> str:
        return f"hold {self.labels(view)}"

    def label(self, view: View) -> str:
        return f"Hold the fire of {listed(view.units[unit] for unit in self.units)}"

    def check_one(self, board: Board, unit: Unit) -> Unit:
        return leader_of(board, Action(unit.id).actor(board, fires=False))

    def run(self, world: Draft, dice: Dice) -> Agenda:
        for unit in self.units:
            world.put(world.units[unit].noted(busy=True))
        return ()


class FireAtWill(Order):
    """Each unit that still may takes its best shot, one at a time."""

    side: int

    def say(self, view: View) -> str:
        return "done"

    def label(self, view: View) -> str:
        return "All fire at their best targets"

    def run(self, world: Draft, dice: Dice) -> Agenda:
        world.notes["phase"] = ""
        now = world.finish()[0]
        attack = best_attack(now, now.army(self.side))
        return (attack, self) if attack else ()


class Fight(Phase):
    verbs: ClassVar[dict[str, str]] = {
        **_COMBAT,
        "hold": "hold r1: it does not fire",
        "done": "done: all who have not fought fire at their best targets",
    }

    def finish(self) -> Order:
        return FireAtWill(self.side)

    def takes(self, order: UnitOrder) -> bool:
        return isinstance(order, Action | Hold)

    def ideas(self, view: Board) -> Iterator[UnitOrder]:
        for unit in view.army(self.side):
            if leader_of(view, unit).note("ordered"):
                yield from (found := attacks(view, unit))
                yield from transfers(view, unit)
                if found:
                    yield Hold((unit.id,))

    def stands(self, world: World) -> bool:
        return next(self.ideas(world), None) is not None

    def text(self, view: View) -> str:
        ready = dict.fromkeys(view.units[idea.actors()[0]].label for idea in self.ideas(view))
        return f"{counted(len(ready), 'unit')} to fight: {', '.join(ready)}. Choose targets."

    def read(self, view: View, verb: str, rest: str) -> Order | None:
        if verb == "done" or (verb == "fire" and not rest):
            return self.finish()
        if verb == "hold":
            return Hold(tuple(unit.id for unit in find_units(view, rest, self.side)))
        return _one(read_actions(view, verb, rest))


class RunOn(Step):
    """Hit and Run: vehicles that terrain or mines have not stopped may move a second time."""

    side: int

    def run(self, world: Draft, dice: Dice) -> Agenda:
        for unit in world.army(self.side):
            ordered = unit.note("ordered") or kind(world, unit).arm == "vehicle"
            world.put(unit.noted(ordered=ordered, moved=False, busy=False, declared=0))
        return (Begin(Orders(self.side)),)
