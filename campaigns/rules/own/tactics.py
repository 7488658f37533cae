"""A rulebook as the AI sees it, with the odds that it has learnt so far."""

from collections.abc import Hashable, Iterator, Mapping, Sequence
from functools import cached_property, partial
from typing import ClassVar, cast

import numpy as np

from campaigns.engine import Decision, Leg, Order, Unit, stats
from campaigns.rules.own import markers
from campaigns.rules.own.acting import best_first, open_orders, ready
from campaigns.rules.own.activation import Activation, assaults
from campaigns.rules.own.estimates import Shot, factors, manning, quality
from campaigns.rules.own.fire import aim, defence, spotters, targets
from campaigns.rules.own.orders import Fire, Hold, Move, Withdraw, fire_order
from campaigns.rules.own.results import limits, read_harm
from campaigns.rules.own.rules import Own
from campaigns.table import Point, places
from campaigns.table.lattice import Row
from campaigns.tactics import (
    SIDES,
    UNITS,
    Action,
    Attack,
    Budget,
    Drill,
    Effect,
    Effects,
    Leave,
    Manoeuvre,
    Offer,
    Pick,
    Profile,
    Situation,
    TapeSpace,
    TapeTactics,
    Tempo,
    Victory,
)

_COVERS = ("", "hard", "soft")


class OwnSpace(TapeSpace):
    def covers(self, unit: Unit) -> tuple[str, ...]:
        return _COVERS

    def spotted(self, unit: Unit) -> Row | None:
        if not (eyes := spotters(self.view, unit)):
            return None
        return np.asarray(self.sight(tuple(eye.spot for eye in eyes), unit).max(axis=0) * 1.0)


class OwnTactics(TapeTactics, rules="own"):
    own_turn: ClassVar[tuple[type[Decision], ...]] = (Activation,)
    space_type: ClassVar[type[TapeSpace]] = OwnSpace

    @cached_property
    def _learnt(self) -> dict[str, Hashable]:
        """By role: all that has been learnt about its fire, since the AI caches odds by weapon."""
        weapons, covers = factors(self.rules, self.view.learned)
        return {
            role: (*covers.values(), *(item for item in weapons.items() if f"/{role}/" in item[0]))
            for role in {row["like"] for row in self.rules.tables["units"].values()}
        }

    @cached_property
    def _way(self) -> str:
        return str(self.rules.tables["book"]["activation"])

    def profile(self, unit: Unit) -> Profile:
        rules, view, row = self.rules, self.view, stats(self.rules, unit)
        grade = quality(rules, unit)
        silent, obeys = markers.stopped_by(rules, unit, "fire"), 1 - markers.failure(rules, unit)
        firing = [o["move"] for o in open_orders(view, unit, "move").values() if o["fire"]]
        if self._way in ("sides", "points"):
            readiness = float(self._has_turn_left(unit))
        else:
            # Its order for this turn, and an even chance of acting first in the next.
            readiness = (unit.note("acted") != view.turn) + (view.turn < view.scenario.turns) / 2
        guns = (u for u in view.friends if stats(rules, u)["indirect"])
        return Profile(
            weapon=(unit.type, manning(rules, unit), grade, self._learnt[row["like"]]),
            body=(row["armour"], unit.strength, grade, self._is_marked(unit)),
            role=self._role(unit),
            pace=rules.pace(unit),
            reach=row["range"],
            closes=row["move"] * max(firing, default=0),
            readiness=0.0 if silent else readiness * obeys,
            rate=0.5 if silent else obeys,
            suppressed=markers.hindrance(rules, unit),
            spots_for=tuple(guns) if row["spots"] and unit.side == view.side else (),
        )

    def _is_marked(self, unit: Unit) -> bool:
        """Whether one more of the marker that fire leaves would change nothing."""
        return any(markers.count(unit, key) >= most for key, most in self._limits[:1])

    @cached_property
    def _limits(self) -> tuple[tuple[str, int], ...]:
        return limits(self.rules)

    def effect(self, outcome: str, target: Unit) -> Effect:
        harm, rows = read_harm(outcome, target.strength, self._limits), self.rules.tables["markers"]
        burden = sum(markers.burden(self.rules, rows[key]) for key, _ in harm.markers)
        return Effect(harm.men / target.strength, burden * (not self._is_marked(target)))

    def _harm(self, shot: Shot, fails: float = 0.0) -> Effects:
        target = shot.target
        key = ("effects", shot.means(), fails, target.strength, self._is_marked(target))
        return self.rules.memo.get(key, lambda: self._effects(shot.odds(fails), target))

    def attack(self, firer: Unit, target: Unit, situation: Situation) -> Effects:
        if situation.range > stats(self.rules, firer)["range"]:
            return {}
        cover = _COVERS[situation.ground]
        return self._harm(
            Shot(self.rules, self.view.learned, firer, target, situation.range, cover)
        )

    def victory(self) -> Victory:
        south, north = (cast(Own, self.rules).margin(self.view, side) for side in (0, 1))
        return super().victory()._replace(margins=(south, north))

    def tempo(self) -> Tempo:
        book, option = self.rules.tables["book"], self.view.scenario.option

        def rolls(side: int) -> list[int]:
            faces = range(1, book["command_die"] + 1) if self._way == "points" else ()
            return [max(n + book["command_bonus"] + option(side, "command"), 1) for n in faces]

        # The first marker is the one that fire leaves.
        pins = [self.rules.tables["markers"][key] for key, _ in self._limits[:1]]
        stops = {deed for pin in pins if pin["ends"] == "rally" for deed in pin["stops"]}
        return Tempo(
            SIDES if self._way in ("sides", "points") else UNITS,
            (rolls(0), rolls(1)),
            holds_down="move" in stops and "fire" not in stops,
            finds_within=self.rules.finds_within,
            by_ground=book["victory"] != "losses",
        )

    def drill(self, unit: Unit) -> Drill:
        drill, row = super().drill(unit), stats(self.rules, unit)
        fresh, orders = drill.fresh, self.rules.tables["orders"].values()
        moving = [(o["fire"], o["move"]) for o in orders if o["fire"] and o["move"]]
        share, far = max(moving, default=(0.0, 0.0))
        return drill._replace(
            hurt=fresh.but(strength=(fresh.strength + 1) // 2),
            closes=row["move"] * far,
            on_the_move=share,
            fire_cost=1,
            calls=float(row["indirect"]),
            observes=row["spots"],
        )

    def to_act(self, decision: Decision) -> Mapping[str, int]:
        sides = [decision.side] if self._way in ("sides", "points") else [0, 1]
        waiting = [unit for side in sides for unit in ready(self.view, side)]
        return {unit.id: 0 for unit in waiting}

    def offers(self, decision: Decision) -> Iterator[Offer]:
        """Shots left over from moves come first. Where every unit will get an order, they are
        weighed one at a time, since weighing them all at each token would be too slow."""
        if not isinstance(decision, Activation):
            return
        view = self.view
        if firing := decision.firing(view):
            yield Offer([shot for unit in firing for shot in self._shots(unit)])
        able = self._queue(decision)
        if self._way == "points":
            lots = [able]
        elif self._way == "sides":
            lots = [[unit] for unit in able if self._shots(unit)]
            lots.append([unit for unit in able if not self._shots(unit)])
        else:
            lots = [able[:1]]
        for lot in filter(None, lots):
            actions = [action for unit in lot for action in self._actions(unit)]
            yield Offer(actions, Budget([{"": min(view.notes["orders"], len(lot))}]))

    def _queue(self, decision: Activation) -> list[Unit]:
        """The best shot first. The rest gain by seeing the enemy move, and the nearest most."""

        def urgency(unit: Unit) -> tuple[float, float]:
            harms = (
                self.rules.worth(target) * sum(e.lost * float(p) for e, p in effects.items())
                for shot in self._shots(unit)
                for target, effects in shot.effects
            )
            gap = min((self.view.distance(unit, enemy) for enemy in self.view.enemies), default=0)
            return max(harms, default=0.0), gap

        view = self.view
        return view.kept("queue", lambda: sorted(decision.able(view), key=urgency, reverse=True))

    def _shots(self, unit: Unit) -> list[Attack]:
        view, share, fails = self.view, unit.note("shot"), 0.0
        if not share:
            if not open_orders(view, unit, "fire"):
                return []
            share = self.rules.tables["orders"][fire_order(view, unit)]["fire"]
            fails = markers.failure(self.rules, unit)
        attack = partial(
            Attack, kind="fire", units=(unit,), cost=int(not unit.note("shot")), reveals=unit.hidden
        )

        def find() -> list[Attack]:
            harms = ((t, self._harm(aim(view, unit, t, share), fails)) for t in targets(view, unit))
            return [attack(order=Fire(unit.id, t.id), effects=((t, h),)) for t, h in harms if h]

        return view.kept(("shots", unit.id), find)

    def _actions(self, unit: Unit) -> Iterator[Action]:
        view, rules = self.view, self.rules
        manoeuvre = partial(Manoeuvre, units=(unit,), cost=1)
        yield from self._shots(unit)
        if (orders := open_orders(view, unit, "move")) and stats(rules, unit)["move"]:

            def move(to: Point) -> Order:
                return Move((Leg(unit.id, to),))

            stride, armed = rules.stride(view, unit), bool(open_orders(view, unit, "fire"))
            # Most rulebooks let a unit into the enemy's building only by an assault.
            held = (view.table.place_at(enemy.spot) for enemy in view.enemies)
            cells = self.space.reach(stride)
            cells = cells[places.outside(view.table, held)[cells]]
            far, fires = stride.effort()[cells] / stats(rules, unit)["move"], np.zeros(len(cells))
            for key in reversed(best_first(orders)):
                fires[far <= orders[key]["move"]] = orders[key]["fire"] * armed
            yield manoeuvre(kind="move", order=move, cells=cells, fires=fires)
            if view.scenario.sides[unit.side].exit_turn and stride.way_out():
                yield Leave(kind="withdraw", order=Withdraw(unit.id), units=(unit,), cost=1)
        for order in (order for order in assaults(view, unit) if order.allowed(view)):
            if not view.ruled("barred", unit):
                # A step into contact is no nudge, so it is weighed as made from where it stands.
                to, effects = order.contact(view), self._assault(unit, view.units[order.target])
                step = view.table.distance(unit.spot, to) <= self.space.nudge * 1.5
                there = None if step else np.array([self.space.cell(to)])
                yield manoeuvre(kind="assault", order=order, cells=there, effects=effects)
        if (steady := markers.rallied(rules, unit)) != unit:
            for key in list(open_orders(view, unit, "rally"))[:1]:
                yield manoeuvre(kind="rally", order=Hold(unit.id, key), units=(steady,))
        for key in list(open_orders(view, unit, "cover"))[:1]:
            level = _COVERS.index(rules.cover(view, unit.mark(key)))
            yield manoeuvre(kind="cover", order=Hold(unit.id, key), ground=level)

    def _assault(self, unit: Unit, target: Unit) -> tuple[tuple[Unit, Effects], ...]:
        """The blow, and the answer of whoever is likely to be left."""
        view, blow = self.view, aim(self.view, unit, target, close=True)
        left = target.but(strength=max(round(target.strength - blow.means()[0]), 1))
        reply = self._harm(aim(view, left, unit, defence(view, target), close=True))
        stands = 1 - blow.odds().get("destroyed", 0)
        return (target, self._harm(blow)), (unit, {e: p * stands for e, p in reply.items()})

    def order(self, decision: Decision, picks: Sequence[Pick]) -> Order:
        """A unit with nothing better to do waits in ambush, or else rallies."""
        if picks or not isinstance(decision, Activation):
            return super().order(decision, picks)
        view, singly = self.view, self._way not in ("sides", "points")
        for unit in self._queue(decision):
            waits = stats(self.rules, unit)["range"] and (
                singly or not markers.has_stance(self.rules, unit, "ambush")
            )
            keys = [
                *open_orders(view, unit, "rally"),
                *(open_orders(view, unit, "ambush") if waits else ()),
            ]
            for order in (Hold(unit.id, key) for key in keys + [""] * singly):
                if order.allowed(view):
                    return order
        return decision.finish()
