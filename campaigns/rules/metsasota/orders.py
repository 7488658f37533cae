"""What leader points buy."""

import math
from collections.abc import Sequence
from typing import ClassVar

from campaigns.engine import (
    Agenda,
    Board,
    Dice,
    Draft,
    Leg,
    Odds,
    Order,
    Overrule,
    Throw,
    Unit,
    View,
    counted,
    listed,
)
from campaigns.engine.moves import say_legs
from campaigns.engine.names import on_table, spelt
from campaigns.errors import Illegal
from campaigns.rules.metsasota.bases import (
    IMMOBILISED,
    PANICKING,
    PINNED,
    SHAKEN,
    cost_of,
    is_pinned,
    points,
    spare_moves,
    stats,
    tape,
)
from campaigns.rules.metsasota.fire import reach
from campaigns.rules.metsasota.missions import Mission, is_spotted
from campaigns.rules.metsasota.movement import march, route_label
from campaigns.rules.metsasota.volley import cannot_fire, shot_at, targets
from campaigns.table import Point, heading


class Spend(Order):
    """An order paid for with leader points. The side then gives its next one."""

    def cost(self, board: Board) -> int:
        raise NotImplementedError

    def check(self, view: View) -> None:
        raise NotImplementedError

    def carry_out(self, world: Draft, dice: Dice, cost: str) -> None:
        raise NotImplementedError

    def run(self, world: Draft, dice: Dice) -> Agenda:
        from campaigns.rules.metsasota.command import Command

        units = [world.units[unit] for unit in self.actors()]
        side = units[0].side
        cost = self.cost(world.view(side))
        world.notes[f"points{side}"] = points(world, side) - cost
        paid = counted(cost, "point") if cost else ""
        if cost and all(unit.hidden for unit in units):
            world.tell("note", f"{paid} spent out of your sight.", side, seen_by=1 - side)
        self.carry_out(world, dice, paid)
        return (Command(side),)


def _priced(order: Spend, view: View, text: str) -> str:
    return f"{text} ({counted(cost, 'point') if (cost := order.cost(view)) else 'free'})"


def can_move(unit: Unit, pinned: bool = False) -> None:
    """Refuse a base that may not move. `pinned` says which kind of move is meant."""
    on_table(unit)
    if unit.note("has_moved"):
        raise Illegal(f"{unit} has moved this turn. Move another base, or 'undo'.")
    if IMMOBILISED in unit.marks:
        raise Illegal(f"{unit} is immobilised. It can only fire.")
    if PANICKING in unit.marks:
        raise Illegal(f"{unit} is panicking. 'rally {unit.label}' turns that into a pin.")
    if unit.note("busy") or unit.note("rises"):
        raise Illegal(f"{unit} has its orders for this turn. Move another base, or 'undo'.")
    if is_pinned(unit) and not pinned:
        raise Illegal(f"{unit} is pinned. It can 'retire' for 1 point or 'advance' for 2.")
    if pinned and not is_pinned(unit):
        raise Illegal(f"{unit} is not pinned. Just 'move' it.")


def _move_cost(board: Board, bases: int) -> int:
    each = board.rules.tables["command"]["bases_a_point"]
    return math.ceil(max(bases - spare_moves(board), 0) / int(each))


def _use_moves(world: Draft, bases: int) -> None:
    bought = _move_cost(world, bases) * world.rules.tables["command"]["bases_a_point"]
    world.notes["spare"] = spare_moves(world) + bought - bases


class Move(Spend):
    """One point moves two bases, together or one after the other."""

    legs: tuple[Leg, ...]

    def actors(self) -> tuple[str, ...]:
        return tuple(leg.unit for leg in self.legs)

    def say(self, view: View) -> str:
        return f"move {say_legs(view, self.legs)}"

    def label(self, view: View) -> str:
        ways = (route_label(view, view.units[leg.unit], leg.to) for leg in self.legs)
        return _priced(self, view, f"Move {'; '.join(ways)}")

    def cost(self, board: Board) -> int:
        return _move_cost(board, len(self.legs))

    def check(self, view: View) -> None:
        for leg in self.legs:
            unit = view.units[leg.unit]
            can_move(unit)
            if leg.to == unit.at:
                raise Illegal(f"{unit} is there already. Name somewhere else.")
            tape(view).stride(view, unit).check(leg.to)

    def carry_out(self, world: Draft, dice: Dice, cost: str) -> None:
        units = [world.units[leg.unit] for leg in self.legs]
        routes = [
            (unit, tape(world).stride(world, unit).route(leg.to))
            for unit, leg in zip(units, self.legs, strict=True)
        ]
        _use_moves(world, len(units))
        march(world, routes, cost or "on the last point")


class Withdraw(Spend):
    """Leaving by one's own edge is a move like any other."""

    units: tuple[str, ...]

    def actors(self) -> tuple[str, ...]:
        return self.units

    def say(self, view: View) -> str:
        return f"withdraw {' '.join(view.units[unit].label for unit in self.units)}"

    def label(self, view: View) -> str:
        return _priced(self, view, f"Withdraw {listed(view.units[u] for u in self.units)}")

    def cost(self, board: Board) -> int:
        return _move_cost(board, len(self.units))

    def check(self, view: View) -> None:
        for unit in (view.units[unit] for unit in self.units):
            can_move(unit)
            if not (tape(view).stride(view, unit).way_out() or view.ruling("anyway", unit)):
                edge = view.scenario.sides[unit.side].edge
                raise Illegal(
                    f"{unit} cannot reach the {edge} edge this turn. Move it {edge} first.",
                    Overrule("anyway", (unit.id,), True),
                )

    def carry_out(self, world: Draft, dice: Dice, cost: str) -> None:
        _use_moves(world, len(self.units))
        units = [world.units[unit] for unit in self.units]
        edge = world.scenario.sides[units[0].side].edge
        text = f"Withdraw {listed(units)} off the {edge} edge."
        world.tell("move", text, units[0].side, units=self.units, cost=cost, wait=True)
        for unit in units:
            world.withdraw(unit)


class BaseOrder(Spend):
    """An order for one base."""

    unit: str

    verb: ClassVar[str]
    wording: ClassVar[str]

    def actors(self) -> tuple[str, ...]:
        return (self.unit,)

    def say(self, view: View) -> str:
        return f"{self.verb} {view.units[self.unit].label}"

    def label(self, view: View) -> str:
        return _priced(self, view, self.wording.format(view.units[self.unit]))

    def cost(self, board: Board) -> int:
        return cost_of(board, self.verb)

    def announce(self, world: Draft, text: str, cost: str) -> None:
        unit = world.units[self.unit]
        world.tell("order", text, unit.side, seen_by=unit.seen_by, units=(unit.id,), cost=cost)


class Unpin(BaseOrder):
    """A pinned base gets up and moves, and does not fire this turn."""

    to: Point

    def say(self, view: View) -> str:
        return f"{super().say(view)} to {spelt(self.to)}"

    def label(self, view: View) -> str:
        way = route_label(view, view.units[self.unit], self.to)
        return _priced(self, view, f"{self.verb.capitalize()} {way}")

    def check(self, view: View) -> None:
        unit = view.units[self.unit]
        can_move(unit, pinned=True)
        tape(view).stride(view, unit).check(self.to)

    def carry_out(self, world: Draft, dice: Dice, cost: str, lead: str = "") -> None:
        unit = world.units[self.unit]
        route = tape(world).stride(world, unit).route(self.to)
        unit = world.put(unit.unmark(PINNED, SHAKEN).noted(busy="has only just got up"))
        march(world, [(unit, route)], cost, lead or f"{self.wording.format(unit)}. ")


class Retire(Unpin):
    verb: ClassVar[str] = "retire"
    wording: ClassVar[str] = "{} retires, and is no longer pinned"

    def check(self, view: View) -> None:
        super().check(view)
        unit, edge = view.units[self.unit], view.scenario.sides[view.side].edge
        if view.table.from_edge(self.to, edge) >= view.table.from_edge(unit.spot, edge):
            raise Illegal(f"{unit} must retire towards the {edge} edge. Otherwise 'advance' it.")


class Advance(Unpin):
    verb: ClassVar[str] = "advance"
    wording: ClassVar[str] = "{} gets up, and is no longer pinned"


def commissar_near(board: Board, unit: Unit) -> bool:
    near = board.rules.tables["command"]["commissar"]
    return bool(board.scenario.option(unit.side, "soviet")) and any(
        other.type == "commissar"
        and other.id != unit.id
        and PANICKING not in other.marks
        and board.distance(unit, other) <= near
        for other in board.army(unit.side)
    )


class Urge(Unpin):
    """A commissar gets a pinned base up for no points, at a risk."""

    verb: ClassVar[str] = "urge"

    def cost(self, board: Board) -> int:
        return 0

    def check(self, view: View) -> None:
        if not commissar_near(view, on_table(unit := view.units[self.unit])):
            near = view.rules.tables["command"]["commissar"]
            raise Illegal(f"{unit} has no Soviet commissar within {near} cm. 'advance' it instead.")
        super().check(view)

    def carry_out(self, world: Draft, dice: Dice, cost: str, lead: str = "") -> None:
        unit, fails = world.units[self.unit], world.rules.tables["command"]["commissar_fails_on"]
        text = f"The commissar urges {unit} on: a {fails} wipes it out."
        key = f"{world.turn}/{unit.id}/commissar"
        (face,) = dice.take(Throw(key, text, unit.side, seen_by=unit.seen_by))
        if face < fails:
            super().carry_out(world, dice, cost, f"{text} Rolled {face}. ")
            return
        world.lose(unit)
        text = f"{text} Rolled {face}: wiped out. Take it off."
        world.tell("loss", text, unit.side, units=(unit.id,), faces=(face,), wait=True)


class Rally(BaseOrder):
    verb: ClassVar[str] = "rally"
    wording: ClassVar[str] = "Rally {}"

    def check(self, view: View) -> None:
        if PANICKING not in on_table(unit := view.units[self.unit]).marks:
            raise Illegal(f"{unit} is not panicking, so there is nothing to rally.")

    def carry_out(self, world: Draft, dice: Dice, cost: str) -> None:
        unit = world.put(world.units[self.unit].unmark(PANICKING).mark(PINNED))
        self.announce(world, f"{unit} rallies: it is pinned instead of panicking.", cost)


def _can_fire(view: View, unit: Unit, pinned_too: bool = True) -> None:
    if why := cannot_fire(view, on_table(unit), pinned_too):
        raise Illegal(f"{unit} {why}, so it has no shot this turn. Choose another base.")


class Hold(BaseOrder):
    verb: ClassVar[str] = "hold"
    wording: ClassVar[str] = "{} holds its fire"

    def check(self, view: View) -> None:
        _can_fire(view, unit := view.units[self.unit])
        if unit.note("holds") or not targets(view, unit):
            raise Illegal(f"{unit} will not fire as things stand. Keep the point.")

    def carry_out(self, world: Draft, dice: Dice, cost: str) -> None:
        unit = world.put(world.units[self.unit].noted(holds=True))
        self.announce(world, f"{self.wording.format(unit)}.", cost)


class Burst(BaseOrder):
    verb: ClassVar[str] = "burst"
    wording: ClassVar[str] = "{} fires a burst: two dice, and none next turn"

    def cost(self, board: Board) -> int:
        return 0

    def check(self, view: View) -> None:
        _can_fire(view, unit := view.units[self.unit])
        if "burst" not in stats(view.rules, unit):
            raise Illegal(f"{unit} has no machine gun. Only an LMG, an HMG or a tank fires bursts.")
        if unit.note("burst"):
            raise Illegal(f"{unit} has that order already. Type 'done' to fire.")
        if not targets(view, unit, burst=True):
            raise Illegal(f"{unit} has no target for a burst. Move it first, or keep its fire.")

    def carry_out(self, world: Draft, dice: Dice, cost: str) -> None:
        unit = world.put(world.units[self.unit].noted(burst=True, holds=False))
        text = f"{unit} will fire a burst."
        world.tell("order", text, unit.side, seen_by=unit.side, units=(unit.id,))


class Target(BaseOrder):
    """Names a base's target. The nearest is free, and a pinned base pays to fire at all."""

    target: str

    verb: ClassVar[str] = "fire"

    def aim(self) -> str:
        return self.target

    def say(self, view: View) -> str:
        return f"{super().say(view)} at {view.units[self.target].tag(view.side)}"

    def label(self, view: View) -> str:
        return _priced(self, view, f"{view.units[self.unit]} fires at {view.units[self.target]}")

    def odds(self, view: View) -> Odds:
        firer, target = view.units[self.unit], view.units[self.target]
        burst = bool(firer.note("burst"))
        distance = tape(view).range(view, firer, target, reach(view.rules, firer, target, burst))
        return shot_at(view, firer, target, distance, burst).odds(view.rules)

    def _is_nearest(self, board: Board) -> bool:
        return [u.id for u in targets(board, board.units[self.unit])[:1]] == [self.target]

    def cost(self, board: Board) -> int:
        unit = board.units[self.unit]
        rising = PINNED in unit.marks and not unit.note("rises")
        return cost_of(board, "shoot") * rising + cost_of(board, "target") * (
            not self._is_nearest(board)
        )

    def check(self, view: View) -> None:
        rules, firer = tape(view), view.units[self.unit]
        _can_fire(view, firer, pinned_too=False)
        target = view.units.get(self.target)
        if target is None or on_table(target).side == firer.side:
            raise Illegal("That is not an enemy in sight. Name one, such as xr1.")
        limit, pair = reach(rules, firer, target), (firer.id, target.id)
        if (distance := rules.range(view, firer, target, limit)) > limit:
            raise Illegal(
                f"{firer} reaches {limit:g} cm against {target}; that is {math.ceil(distance)}. "
                "Move closer first.",
                Overrule("range", pair, (True, None)),
                close=distance <= limit + view.table.slack,
            )
        if not rules.sees(view, firer, target):
            raise Illegal(
                f"{firer} cannot see {target}. Choose another target.",
                Overrule("sight", pair, True),
            )

    def carry_out(self, world: Draft, dice: Dice, cost: str) -> None:
        unit = world.units[self.unit]
        named = None if self._is_nearest(world) else self.target
        unit = unit.noted(target=named, holds=False, aimed=True, rises=PINNED in unit.marks)
        world.put(unit)
        pinned = ", though pinned," if PINNED in unit.marks else ""
        self.announce(world, f"{unit}{pinned} will fire at {world.units[self.target]}.", cost)


class Call(BaseOrder):
    """Artillery, or with `run_in` an air strike. A spot estimated `by_eye` does not scatter."""

    at: Point
    by_eye: bool = False
    run_in: float | None = None

    def aim(self) -> Point:
        return self.at

    def cost(self, board: Board) -> int:
        return cost_of(board, "shell" if self.run_in is None else "air")

    def say(self, view: View) -> str:
        at = f"{'' if self.by_eye else 'near '}{spelt(self.at)}"
        firer = f"with {view.units[self.unit].label}"
        if self.run_in is None:
            return f"shell {at} {firer}"
        return f"air {at} heading {self.run_in:g} {firer}"

    def label(self, view: View) -> str:
        there = [str(u) for u in view.enemies if u.at == self.at] or [view.table.where(self.at)]
        verb = "shells" if self.run_in is None else f"flies {heading(self.run_in)} over"
        return _priced(self, view, f"{view.units[self.unit]} {verb} {there[0]}")

    def check(self, view: View) -> None:
        firer = view.units[self.unit]
        weapon = stats(view.rules, firer).get("weapon")
        if weapon != ("gun" if self.run_in is None else "aircraft"):
            raise Illegal(f"{firer} cannot make that attack. Leave out 'with' to use what can.")
        if weapon == "aircraft" and not view.scenario.option(view.side, "soviet"):
            raise Illegal("Only a Soviet side calls air strikes. Try 'shell'.")
        if firer.status != "support":
            _can_fire(view, firer)
        elif firer.note("busy"):
            raise Illegal(f"{firer} {firer.note('busy')}. It can fire again next turn.")
        if not view.table.contains(self.at) or not is_spotted(view, view.side, self.at):
            near = view.rules.tables["missions"]["spotter"]
            raise Illegal(
                f"No base within {near} cm of your leader can see that spot. Move one first."
            )

    def carry_out(self, world: Draft, dice: Dice, cost: str) -> None:
        unit = world.put(world.units[self.unit].noted(busy="has a fire mission", has_moved=True))
        mission = Mission(unit.id, self.at, self.by_eye, self.run_in)
        called = world.secrets[unit.side].get("missions", ())
        world.keep_secret(unit.side, missions=(*called, mission))
        what = "artillery" if self.run_in is None else "an air strike"
        self.announce(world, f"The leader calls {what} on {world.table.where(self.at)}.", cost)


def callers(view: View, weapon: str) -> Sequence[Unit]:
    """Who could fire a mission now: off-table support first, which gives nothing away."""
    able = [unit for unit in view.army(view.side, "support") if not unit.note("busy")]
    able += [unit for unit in view.friends if not cannot_fire(view, unit)]
    return [unit for unit in able if stats(view.rules, unit).get("weapon") == weapon]
