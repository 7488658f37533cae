"""The decision that each card brings: move or shoot."""

import math
import re
from collections.abc import Iterator, Sequence
from typing import Any, ClassVar

from campaigns.engine import Decision, Leg, Order, Unit, View, World, counted, listed, stats
from campaigns.engine.marches import marches
from campaigns.engine.moves import Reading, facings_at, parse_facings, parse_legs
from campaigns.engine.names import find_spot, find_unit, on_table, split_at
from campaigns.engine.tape import tape
from campaigns.errors import Illegal, Unreadable
from campaigns.rules.cards.bases import front, in_arc
from campaigns.rules.cards.deck import cards, shown, to_act
from campaigns.rules.cards.hits import mean
from campaigns.rules.cards.movement import Straight
from campaigns.rules.cards.observation import blind, spotters
from campaigns.rules.cards.orders import Act, Fire, March, Move, Pass, Withdraw, march_on
from campaigns.rules.cards.parsing import with_unit
from campaigns.rules.cards.shooting import attacks
from campaigns.rules.cards.smoke import Smoke, across, smoke_between
from campaigns.table import compass_point


class Activation(Decision, tag="rules.cards.Activation"):
    unit: str

    verbs: ClassVar[dict[str, str]] = {
        "move": "move n 6 | move to mill wood facing nw/e | move i1 i2 toward d4: "
        "units named before their card, or sent 'toward' a place, go on with Enter",
        "fire": "fire | fire xt1 | fire t1 at xt1: shoot instead of moving",
        "face": "face ne | face n/e | face xt1: turn on the spot, which is a move",
        "smoke": "smoke xt1 | smoke 12,20 along e: a mortar or artillery lays a screen",
        "withdraw": "withdraw: leave by your own edge",
        "pass": "pass: do nothing with this card, and end any march",
        "done": "done: the same as pass",
    }

    def stands(self, world: World) -> bool:
        return [unit.id for unit in to_act(world)[:1]] == [self.unit]

    def text(self, view: View) -> str:
        unit = view.units[self.unit]
        hurt = unit.strength < view.rules.types[unit.type].strength
        text = f"{shown(cards(view)[unit.id])} {unit} is up"
        text += f", {counted(unit.strength, 'hit')} left." if hurt else "."
        targets = [
            f"{view.units[shot.target].tag(self.side)} "
            f"({mean(shot.odds(view)):.1f} of its {view.units[shot.target].strength})"
            for shot in self.shots(view)
        ]
        if targets:
            more = [counted(len(targets) - 3, "worse target")] if targets[3:] else []
            return f"{text} Hits to expect on {listed([*targets[:3], *more])}."
        move = view.table.length(tape(view).pace(unit))
        return f"{text} It has no target, and can {f'move {move}' if unit.at else 'lay smoke'}."

    def shots(self, view: View) -> list[Fire]:
        """The best first: the one that should take the most of what its target has left."""

        def promise(order: Fire) -> float:
            target = view.units[order.target]
            return mean(order.odds(view)) / target.strength

        found = [Fire(self.unit, a.target.id) for a in attacks(view, view.units[self.unit])]
        return sorted(found, key=promise, reverse=True)

    def turning(self, view: View) -> Move | None:
        """A turn towards the nearest enemy that only its arc keeps it from seeing."""
        unit = view.units[self.unit]
        unseen = [e for e in view.enemies if unit.at and blind(view, unit, e) == "arc"]
        if enemy := min(unseen, key=lambda e: view.distance(unit, e), default=None):
            return Move(unit.id, unit.spot, (compass_point(unit.spot, enemy.spot),))
        return None

    def default(self, view: View) -> Order | None:
        """An order given for this card; else the best shot, a turn to get one, or the march."""
        onward = march_on(view, view.units[self.unit])
        if onward and marches(view)[self.unit][1] == view.turn:
            return onward
        return next(iter(self.shots(view)), None) or self.turning(view) or onward or Pass(self.unit)

    def idle(self, view: View) -> Order | None:
        return self.default(view)

    def forced(self, view: View) -> Order | None:
        return None if view.units[self.unit].at else super().forced(view)

    def options(self, view: View) -> Sequence[Order]:
        ideas = (order for order in self._ideas(view) if order and self.allows(view, order))
        return list(dict.fromkeys([*self.shots(view), *ideas, Pass(self.unit)]))

    def _ideas(self, view: View) -> Iterator[Act | None]:
        unit = view.units[self.unit]
        if unit.at:
            yield march_on(view, unit)
            yield self.turning(view)
            stride = Straight(view, unit)
            for objective in view.scenario.objectives:
                if view.table.separation(unit.at, objective.at) > objective.radius:
                    near = view.table.lattice.points[view.table.lattice.nearest(objective.at)]
                    yield March(unit.id, (Leg(unit.id, stride.goal(near, (), None)),))
            yield from (Move(unit.id, to) for to in stride.candidates())
            # Any unit may leave, but the menu offers it only where that helps to win.
            if 0 < view.scenario.sides[self.side].exit_turn <= view.turn:
                yield Withdraw(unit.id)
        if "indirect" in stats(view.rules, unit):
            yield from (self._blinding(view, enemy) for enemy in view.enemies)

    def aimed(self, view: View) -> dict[str, str]:
        smokes = "indirect" in stats(view.rules, view.units[self.unit])
        return {"Lay smoke on a spot": "smoke {}"} if smokes else {}

    def _blinding(self, view: View, enemy: Unit) -> Smoke | None:
        """Smoke halfway from an enemy to the nearest unit that could direct it."""
        firer = view.units[self.unit]
        eyes = [u.spot for u in spotters(view, firer) if in_arc(view.rules, u, enemy.spot)]
        if near := min(eyes, key=lambda spot: math.dist(spot, enemy.spot), default=None):
            return smoke_between(firer, near, enemy.spot, math.dist(near, enemy.spot) / 2)
        return None

    def check(self, view: View, order: Order) -> None:
        if not isinstance(order, Act) or order.unit != self.unit:
            raise self._not_up(view)
        order.check(view)

    def _not_up(self, view: View) -> Illegal:
        card, unit = shown(cards(view)[self.unit]), view.units[self.unit]
        return Illegal(f"The {card} is up, for {unit}. Give that unit its order first, or 'pass'.")

    def reach(self, view: View) -> dict[str, Any]:
        unit = view.units[self.unit]
        return {unit.id: Straight(view, unit)} if unit.at else {}

    def read(self, view: View, verb: str, rest: str) -> Order | None:
        unit = view.units[self.unit]
        if verb == "move":
            return self._read_move(view, with_unit(unit, rest))
        first, _, others = rest.partition(" ")
        if first == unit.label:
            rest = others
        if verb == "fire":
            return self._read_fire(view, rest)
        if verb == "smoke":
            return self._read_smoke(view, re.sub(r"^(at|on) ", "", rest))
        if verb == "face":
            return Move(unit.id, on_table(unit).spot, self._read_facings(view, rest))
        if rest and find_unit(view, rest, self.side).id != unit.id:
            raise self._not_up(view)
        return Withdraw(unit.id) if verb == "withdraw" else Pass(unit.id)

    def _read_move(self, view: View, text: str) -> Act:
        reading = view if isinstance(view, Reading) else Reading.of(view)
        legs = parse_legs(reading, text, lambda unit: Straight(view, on_table(unit)), self.side)
        # These orders keep the marches themselves.
        reading.moved.clear()
        reading.short_of_goal.clear()
        if [leg.unit for leg in legs] == [self.unit] and not reading.goals:
            return Move(self.unit, legs[0].to, legs[0].facings)
        goals = reading.goals
        return March(self.unit, tuple(leg.but(to=goals.get(leg.unit, leg.to)) for leg in legs))

    def _read_fire(self, view: View, text: str) -> Fire:
        unit = view.units[self.unit]
        who, whom = split_at(text, ["at", "on"]) if re.search(r"\b(at|on) ", text) else ("", text)
        if re.fullmatch(r"[a-z]+\d+ x[a-z]+\d+", whom):
            who, whom = whom.split()
        if not who and any(whom == friend.label for friend in view.friends):
            who, whom = whom, ""
        if who and find_unit(view, who, self.side).id != unit.id:
            raise self._not_up(view)
        if whom:
            return Fire(unit.id, find_unit(view, whom, 1 - self.side).id)
        if shots := self.shots(view):
            return shots[0]
        raise Illegal(f"{unit} has no target. Name one to hear why, or move, or 'pass'.")

    def _read_facings(self, view: View, text: str) -> tuple[float, ...]:
        unit = view.units[self.unit]
        if not text:
            return (front(view, unit, unit.spot),)
        return facings_at(view, unit.spot, text)

    def _read_smoke(self, view: View, text: str) -> Smoke:
        unit = view.units[self.unit]
        place, _, way = text.partition(" along ")
        if not place:
            raise Unreadable("Say where the smoke goes: 'smoke xt1', or 'smoke 12,20 along e'.")
        at = find_spot(view, place)
        if way:
            return Smoke(unit.id, at, parse_facings(way)[0])
        enemy = next((enemy for enemy in view.enemies if enemy.at == at), None)
        if enemy and (screen := self._blinding(view, enemy)):
            return screen
        near = min((u.spot for u in view.friends), key=lambda s: math.dist(s, at), default=at)
        return Smoke(unit.id, at, across(near, at))
