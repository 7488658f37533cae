"""What a unit may be told to do. Each takes one of the rulebook's orders, named or the fittest."""

from fractions import Fraction
from typing import ClassVar

from campaigns.engine import (
    Agenda,
    AtUnit,
    Board,
    Call,
    Dice,
    Done,
    Draft,
    ForLegs,
    ForUnit,
    Judge,
    Leg,
    Odds,
    Step,
    Stride,
    Unit,
    View,
    check_legs,
    counted,
    enemy_on_table,
    listed,
    reveal,
    rules_of,
    stats,
    tell_move,
    withdraw,
)
from campaigns.engine.dice import ROLLED
from campaigns.engine.moves import say_legs
from campaigns.engine.names import on_table
from campaigns.engine.tape import tape
from campaigns.errors import Illegal
from campaigns.rules.own.acting import (
    at_table,
    check_open,
    open_orders,
    order_for,
    order_name,
    spend,
    stride_for,
)
from campaigns.rules.own.estimates import ASSAULT
from campaigns.rules.own.fire import Shoot, Spring, aim, has_shot, put_back
from campaigns.rules.own.markers import borne, failure, rallied, stopped_by
from campaigns.table import Point, wording
from campaigns.table.sight import along

_STRAY = "That is not an enemy on the table. Name one, such as xi1."


def mover(board: Board, unit: Unit, named: str = "") -> Stride:
    return stride_for(board, unit, check_open(board, on_table(unit), "move", named))


def _test(world: Draft, unit: Unit, text: str, passes: float) -> Call:
    answers = (("passed", "It passed"), ("failed", "It failed its order"))
    key, weights = f"{world.turn}/{unit.id}/test", {"passed": passes, "failed": 1 - passes}
    call = Call(key, text, unit.side, seen_by=unit.seen_by, answers=answers, obvious="passed")
    return call.weighted(weights)


def _announce(world: Draft, unit: Unit, text: str, gist: str | None = None) -> None:
    """An order that moves nobody. All that is told of a hidden unit's is that it has had one."""
    world.tell("order", text, unit.side, seen_by=unit.seen_by, units=(unit.id,), gist=gist)
    if unit.hidden and world.rules.tables["book"]["activation"] not in ("sides", "points"):
        world.tell("order", "A hidden unit takes its order.", unit.side, seen_by=1 - unit.side)


class Finish(Done, tag="rules.own.Finish"):
    """Where units act one by one, the player need not say which it was that did nothing."""

    caption: ClassVar[str] = "Done: nothing more to report"

    def run(self, world: Draft, dice: Dice) -> Agenda:
        passes = list(world.notes["passes"])
        passes[self.side] += world.notes["orders"]
        world.notes.update(passes=tuple(passes), orders=0)
        return ()


class Move(ForLegs, tag="rules.own.Move"):
    order: str = ""

    def say(self, view: View) -> str:
        return f"move {say_legs(view, self.legs)}{f' as {self.order}' * bool(self.order)}"

    def label(self, view: View) -> str:
        units = [(view.units[leg.unit], leg.to) for leg in self.legs]
        ways = (f"{u} {wording.route_words(view.table, (u.spot, to))}" for u, to in units)
        return f"Move {listed(ways)}"

    def check(self, view: View) -> None:
        check_legs(view, self.legs, lambda board, unit: mover(board, unit, self.order))
        if len(self.legs) > (left := view.notes["orders"]):
            raise Illegal(f"You have {counted(left, 'order')} to give now. Move fewer units.")

    def run(self, world: Draft, dice: Dice) -> Agenda:
        steps = []
        for leg in self.legs:
            unit = world.units[leg.unit]
            order = self.order or order_for(world, unit, leg.to, open_orders(world, unit, "move"))
            steps.append(Go(leg, order))
        return tuple(steps)


class Go(Step, tag="rules.own.Go"):
    """One unit's move, after any test that its markers call for. It may end in an assault."""

    leg: Leg
    order: str
    target: str = ""

    def run(self, world: Draft, dice: Dice) -> Agenda:
        unit, to, name = world.units[self.leg.unit], self.leg.to, order_name(world, self.order)
        if not unit.at or to in world.ruled("barred", unit):
            return ()
        if (fails := failure(world.rules, unit)) and not at_table(world, unit.side):
            test = _test(world, unit, f"{unit}: {name}. Does it pass its test?", 1 - fails)
            if dice.take(test)[0].endswith("failed"):
                _announce(world, unit, put_back(world, spend(world, unit)))
                return ()
        row = world.rules.tables["orders"][self.order]
        path = stride_for(world, unit, {self.order: row}).route(to).points or (unit.spot, to)
        shot = 0 if self.target else row["fire"]
        world.put(spend(world, unit, self.order).but(at=to).noted(shot=shot))
        text = f"{unit}: {name} {wording.route_words(world.table, path)}."
        tell_move(world, text, [(unit, path)], [to], seen_by=unit.seen_by, gist=f"({name})")
        rules_of(world).settle(world)
        if not world.units[unit.id].hidden:
            world.notes["moved"] = unit.id
        rally = [Rally(unit.id, self.order)] * row["rally"]
        assault = [Shoot(unit.id, self.target, ASSAULT, self.order)] * bool(self.target)
        return (Spring(unit.id), *rally, *assault)


class Failed(Step, tag="rules.own.Failed"):
    """A correction: by the player's rules, a unit that has moved did not obey."""

    unit: str

    def run(self, world: Draft, dice: Dice) -> Agenda:
        world.tell("correction", put_back(world, world.units[self.unit]), units=(self.unit,))
        return ()


class Fire(AtUnit, ForUnit, tag="rules.own.Fire"):
    """`said` is its result, where the player gives that in the same line."""

    said: str = ""

    verb: ClassVar[str] = "fire"

    def say(self, view: View) -> str:
        return f"{super().say(view)}{f': {self.said}' * bool(self.said)}"

    def label(self, view: View) -> str:
        return f"{view.units[self.unit]} fires at {view.units[self.target]}"

    def odds(self, view: View) -> Odds:
        """Roughly, since the player's own rules have the last word."""
        firer, brief = view.units[self.unit], dict[str, Fraction]()
        shot = aim(view, firer, view.units[self.target], firer.note("shot") or 1.0)
        for face, chance in shot.odds().items():
            key = "losses" if face[0].isdecimal() else face
            brief[key] = brief.get(key, Fraction(0)) + chance
        return brief

    def check(self, view: View) -> None:
        firer, target = on_table(view.units[self.unit]), enemy_on_table(view, self.target, _STRAY)
        if not firer.note("shot") or stopped_by(view.rules, firer, "fire"):
            check_open(view, firer, "fire")
        if not (limit := stats(view.rules, firer)["range"]):
            raise Illegal(f"{firer} has no weapon. Choose another unit.")
        if not has_shot(view, firer, target):
            tape(view).check_shot(view, firer, target, limit)

    def run(self, world: Draft, dice: Dice) -> Agenda:
        firer = reveal(world, world.units[self.unit], "opens fire")
        if firer.note("shot"):
            return (Shoot(firer.id, self.target, "moved", firer.note("order"), self.said),)
        return (Shoot(firer.id, self.target, "order", fire_order(world, firer), self.said),)


def fire_order(board: Board, unit: Unit) -> str:
    orders = open_orders(board, unit, "fire")
    return max(orders, key=lambda key: (orders[key]["fire"], -orders[key]["move"]))


class Assault(AtUnit, ForUnit, tag="rules.own.Assault"):
    verb: ClassVar[str] = "assault"

    def label(self, view: View) -> str:
        return f"{view.units[self.unit]} assaults {view.units[self.target]}"

    def contact(self, board: Board) -> Point:
        unit, target, table = board.units[self.unit], board.units[self.target], board.table
        together = table.middle(unit.spot) == table.middle(target.spot)
        if together or table.distance(unit.spot, target.spot) <= tape(board).base:
            return unit.spot
        x, y = along(target.spot, unit.spot, tape(board).base)
        return round(x, 2), round(y, 2)

    def check(self, view: View) -> None:
        unit = on_table(view.units[self.unit])
        enemy_on_table(view, self.target, _STRAY)
        stride = stride_for(view, unit, check_open(view, unit, "assault"))
        if (to := self.contact(view)) != unit.at:
            stride.check(to)

    def run(self, world: Draft, dice: Dice) -> Agenda:
        unit, to = reveal(world, world.units[self.unit], "assaults"), self.contact(world)
        order = order_for(world, unit, to, open_orders(world, unit, "assault"))
        return (Go(Leg(unit.id, to), order, self.target),)


class Hold(ForUnit, tag="rules.own.Hold"):
    """An order carried out where the unit stands; with none, it does nothing this turn."""

    order: str = ""

    verb: ClassVar[str] = "hold"

    def say(self, view: View) -> str:
        return f"{super().say(view)}{f' as {self.order}' * bool(self.order)}"

    def label(self, view: View) -> str:
        unit = view.units[self.unit]
        return f"{unit}: {order_name(view, self.order)}" if self.order else f"{unit} stays put"

    def check(self, view: View) -> None:
        unit, row = on_table(view.units[self.unit]), view.rules.tables["orders"].get(self.order, {})
        deeds = [deed for deed in ("rally", "cover", "ambush") if row.get(deed)]
        if self.order and not deeds:
            raise Illegal(
                f"That order needs a place or a target: '{self.order} {unit.label} to d4'."
            )
        if deeds or unit.note("acted") == view.turn or not view.notes["orders"]:
            check_open(view, unit, deeds[0] if deeds else "move")
        if deeds == ["rally"] and rallied(view.rules, unit) == unit:
            raise Illegal(f"{unit} has no marker that a rally removes. Give it another order.")

    def run(self, world: Draft, dice: Dice) -> Agenda:
        before = world.units[self.unit]
        text, unit = f"{self.label(world.view(before.side))}.", spend(world, before, self.order)
        if self.order and world.rules.tables["orders"][self.order]["rally"]:
            return (Rally(unit.id, self.order),)
        # A new marker says it all.
        _announce(world, unit, text, "" if unit.marks - before.marks else None)
        return ()


class Rally(Step, tag="rules.own.Rally"):
    unit: str
    order: str

    def run(self, world: Draft, dice: Dice) -> Agenda:
        unit, rules = world.units[self.unit], world.rules
        if not (
            most := max((n for _, r, n in borne(rules, unit) if r["ends"] == "rally"), default=0)
        ):
            return ()
        text = f"{unit}: {order_name(world, self.order)}."
        test = _test(world, unit, f"{text} Does it rally?", rules.tables["combat"]["rallies"])
        some = [(str(number), f"{number} off") for number in range(1, most)]
        face = dice.take(test.but(answers=(*test.answers, *some)))[0].removeprefix(ROLLED)
        if face != "failed":
            world.put(rallied(rules, unit, int(face) if face.isdecimal() else most))
        _announce(world, unit, f"{text} It {'fails' if face == 'failed' else 'rallies'}.")
        return ()


class Withdraw(ForUnit, tag="rules.own.Withdraw"):
    verb: ClassVar[str] = "withdraw"

    def label(self, view: View) -> str:
        return f"Withdraw {view.units[self.unit]}"

    def check(self, view: View) -> None:
        mover(view, view.units[self.unit]).check_way_out()

    def run(self, world: Draft, dice: Dice) -> Agenda:
        unit = spend(world, world.units[self.unit])
        withdraw(world, [unit], f"Withdraw {unit}", wait=not unit.hidden)
        return (Judge(),)
