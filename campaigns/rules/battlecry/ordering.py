"""A card's first phase: whom to order, and where they move."""

from collections.abc import Iterator
from typing import ClassVar

from campaigns.engine import Agenda, Dice, Done, Draft, Leg, Order, Step, Unit, View
from campaigns.errors import Illegal
from campaigns.rules.battlecry.actions import Declare
from campaigns.rules.battlecry.attacks import attacks, best_attack
from campaigns.rules.battlecry.card_types import ALL
from campaigns.rules.battlecry.cards import cannot_order, in_play, leader_of, order, slots
from campaigns.rules.battlecry.engineering import TASKS, Clear, Dig, Task
from campaigns.rules.battlecry.ground import hexes, known_mines
from campaigns.rules.battlecry.movement import Move, Name, UnitOrder, Withdraw, steps
from campaigns.rules.battlecry.movers import Steps
from campaigns.rules.battlecry.parsing import COMBAT_VERBS, as_one, read_actions, read_task
from campaigns.rules.battlecry.phases import Begin, CardPhase
from campaigns.rules.battlecry.transports import transfers
from campaigns.rules.battlecry.units import kind


class EndOrders(Done, tag="rules.battlecry.EndOrders"):
    """Spare orders go to those with the best shots, and what was declared is carried out."""

    caption: ClassVar[str] = "Finish moving"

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


class Orders(CardPhase, tag="rules.battlecry.Orders"):
    verbs: ClassVar[dict[str, str]] = {
        "move": "move r1 to d4 | move r1 r2 to mill wood | move t1 ne 2 | move t1 toward xr2",
        "order": "order r1 r2: order them where they stand, and choose targets later",
        **COMBAT_VERBS,
        "dig": "dig s1 | dig r1 r2 r3: a fieldwork, by engineers or on Construct Fieldworks",
        "bridge": "bridge d5 with s1: half a bridge, by engineers",
        "mine": "mine d5 with s1: engineers mine the next hex",
        "clear": "clear d5 with s1: engineers remove mines, known or suspected",
        "withdraw": "withdraw r1 r2: leave by your own edge",
        "done": "done: finish moving; spare orders go to the units with the best shots",
    }

    takes: ClassVar[tuple[type[Order], ...]] = (Move, Name, Withdraw, Declare, Task)

    def finish(self) -> Order:
        return EndOrders(self.side)

    def mover(self, view: View, unit: Unit) -> Steps:
        return steps(view, unit)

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

    def read_order(self, view: View, verb: str, rest: str) -> Order:
        if verb == "move":
            legs = self.read_legs(view, rest)
            return Move(tuple(Leg(leg.unit, _whole(view, leg.to)) for leg in legs))
        if verb in ("order", "withdraw"):
            units = self.read_units(view, rest)
            return Name(units) if verb == "order" else Withdraw(units)
        if verb in COMBAT_VERBS:
            return as_one([Declare(action) for action in read_actions(view, verb, rest)])
        return read_task(view, verb, rest)


def _whole(view: View, at: tuple[float, float]) -> tuple[float, float]:
    return hexes(view).nearest_cell(at) if hexes(view).contains(at) else at


class RunOn(Step, tag="rules.battlecry.RunOn"):
    """Hit and Run: vehicles that terrain or mines have not stopped may move a second time."""

    side: int

    def run(self, world: Draft, dice: Dice) -> Agenda:
        for unit in world.army(self.side):
            ordered = unit.note("ordered") or kind(world, unit).arm == "vehicle"
            world.put(unit.noted(ordered=ordered, moved=False, busy=False, declared=0))
        return (Begin(Orders(self.side)),)
