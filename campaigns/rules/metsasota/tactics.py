"""Metsäsota '44 as the AI sees it. Costs are in moves, of which a leader point buys two."""

import math
from collections.abc import Iterator, Mapping
from fractions import Fraction
from functools import cached_property, partial
from itertools import combinations, product
from typing import ClassVar

import numpy as np

from campaigns.engine import Decision, Leg, Order, Unit, stats
from campaigns.errors import passes
from campaigns.rules.metsasota.bases import (
    IMMOBILISED,
    PANICKING,
    PINNED,
    RELOADING,
    SHAKEN,
    cost_of,
    is_pinned,
    leader,
    points,
    spare_moves,
)
from campaigns.rules.metsasota.command import Command
from campaigns.rules.metsasota.fire_orders import Burst, Call, Hold, Target, callers
from campaigns.rules.metsasota.hiding import last_seen
from campaigns.rules.metsasota.missions import is_spotted, is_under, scattered
from campaigns.rules.metsasota.move_orders import (
    Advance,
    Move,
    Rally,
    Retire,
    Urge,
    Withdraw,
    can_move,
    commissar_near,
)
from campaigns.rules.metsasota.volley import cannot_fire, shot_at, targets
from campaigns.table import Point
from campaigns.table.lattice import Row
from campaigns.tactics import (
    DESTROYED,
    Action,
    Attack,
    Budget,
    Clue,
    Drill,
    Effect,
    Effects,
    Hiding,
    Leave,
    Manoeuvre,
    Offer,
    Profile,
    TapeSpace,
    TapeTactics,
    Tempo,
    maybe,
)

# The turns that each state costs a base. One that panics is likely to run off the table.
_LOST_TURNS = {PANICKING: 3.0, PINNED: 1.0, SHAKEN: 0.6}
_EFFECTS = {
    "shaken": Effect(suppressed=_LOST_TURNS[SHAKEN]),
    "pinned": Effect(suppressed=_LOST_TURNS[PINNED]),
    "panic": Effect(suppressed=_LOST_TURNS[PANICKING]),
    "immobilised": Effect(0.55),
    "blown-up": DESTROYED,
    "wiped-out": DESTROYED,
}
_KEEPS_PIN = Effect(suppressed=0.6)
_STATES = frozenset({*_LOST_TURNS, IMMOBILISED})
# The nearest targets that a base weighs, and the most aiming points for a fire mission.
_TARGETS, _AIMS = 6, 12
# The furthest that a scatter and a blast or a strafing run can reach from the spot named.
_DANGER = 17.5
_FALLS = [scattered((0, 0), *faces) for faces in product(range(1, 7), repeat=2)]


class ForestSpace(TapeSpace):
    def spill(self, distances: Row) -> Row:
        """Only a shell takes two bases, and few attacks are shells."""
        return np.where(distances <= self.rules.tables["missions"]["blast"], 0.1, 0.0)


class MetsasotaTactics(TapeTactics, rules="metsasota"):
    own_turn: ClassVar[tuple[type[Decision], ...]] = (Command,)
    space_type: ClassVar[type[TapeSpace]] = ForestSpace

    @cached_property
    def _point(self) -> int:
        return int(self.rules.tables["command"]["bases_a_point"])

    def _cost(self, order: str) -> int:
        return cost_of(self.view, order) * self._point

    def profile(self, unit: Unit) -> Profile:
        rules, marks = self.rules, unit.marks
        down = max(turns * (mark in marks) for mark, turns in _LOST_TURNS.items())
        silent = PANICKING in marks or RELOADING in marks or not self._has_turn_left(unit)
        return Profile(
            weapon=(unit.type, SHAKEN in marks),
            body=(unit.type, marks & _STATES, unit.traits),
            role=self._role(unit),
            pace=rules.pace(unit),
            reach=stats(rules, unit).get("range", 0.0),
            closes=0.0 if rules.stuck(unit) else rules.tables["move"]["and_fire"],
            # A pinned base fires only if its leader pays for it.
            readiness=0.0 if silent else 0.3 if PINNED in marks else 1.0,
            rate=0.3 if PANICKING in marks else 0.7 if PINNED in marks else 1.0,
            fires=not (cannot_fire(self.view, unit) or unit.note("holds")),
            suppressed=down,
        )

    def effect(self, outcome: str, target: Unit) -> Effect:
        effect = _EFFECTS.get(outcome, Effect())
        if outcome == "immobilised" and IMMOBILISED in target.marks:
            return DESTROYED
        if PANICKING in target.marks:
            return effect._replace(suppressed=0.0)
        return _KEEPS_PIN if is_pinned(target) and effect <= _EFFECTS["pinned"] else effect

    def hiding(self) -> Hiding:
        seen = ((last_seen(self.view, unit), unit.id) for unit in self.view.unseen)
        return super().hiding()._replace(clues=[Clue(*last, key) for last, key in seen if last])

    def saved(self, side: int) -> int:
        return points(self.view, side)

    def tempo(self) -> Tempo:
        option = self.view.scenario.option

        def rolls(side: int) -> list[int]:
            faces = range(1, option(side, "leader_die") + 1)
            return [max(face + option(side, "command"), 0) * self._point for face in faces]

        return Tempo(
            orders=(rolls(0), rolls(1)),
            saves=self._point,
            rally=self._cost("advance"),
            nearest=True,
            slowed=True,
            routs=True,
            hides_in_sight=self.rules.tables["fire"].get("hidden_unless_firing", False),
            finds_within=self.rules.finds_within,
        )

    def drill(self, unit: Unit) -> Drill:
        drill = super().drill(unit)
        if unit.status == "support":
            flies = stats(self.rules, unit).get("weapon") == "aircraft"
            caught = sum(is_under(self.rules, (0, 0), to, 0 if flies else None) for to in _FALLS)
            cost = self._cost("air" if flies else "shell")
            return drill._replace(fire_cost=cost, calls=caught / len(_FALLS))
        return drill._replace(
            suppressed=drill.fresh.mark(PINNED),
            routing=drill.fresh.mark(PANICKING),
            hurt=drill.fresh.mark(IMMOBILISED) if self.rules.fits(unit, IMMOBILISED) else None,
            closes=self.rules.tables["move"]["and_fire"],
        )

    def left(self, unit: Unit) -> float:
        return 1 - _EFFECTS["immobilised"].lost * (IMMOBILISED in unit.marks)

    def preferences(self, unit: Unit) -> Mapping[str, Row]:
        called = [self.space.distances(m.at) for m in self.view.secret.get("missions", ())]
        return {"own shells": -9.0 * (np.min(called, axis=0) <= _DANGER)} if called else {}

    def offers(self, decision: Decision) -> Iterator[Offer]:
        view = self.view
        budget = points(view, view.side) * self._point + spare_moves(view)
        actions: list[Action] = [*self._missions()] if budget else []
        for unit in view.friends:
            actions += self._shots(unit)
            if budget or commissar_near(view, unit):
                actions += self._moves(unit)
        yield Offer(actions, Budget([{"": budget}], saves=self._point))

    def _moves(self, unit: Unit) -> Iterator[Action]:
        view, space, move = self.view, self.space, self.rules.tables["move"]
        if PANICKING in unit.marks and not view.ruling("no rally", unit):
            calm = unit.unmark(PANICKING).mark(PINNED)
            yield Manoeuvre(
                kind="rally", order=Rally(unit.id), units=(calm,), cost=self._cost("rally")
            )
        if not passes(can_move, unit, is_pinned(unit)):
            return
        stride, army = self.rules.stride(view, unit), view.scenario.sides[unit.side]
        cells = space.reach(stride)
        if not is_pinned(unit):
            near = stride.effort()[cells] <= move["and_fire"] - space.margin
            fires = near * float(not cannot_fire(view, unit))
            order = partial(_move, unit)
            yield Manoeuvre(
                kind="move", order=order, units=(unit,), cost=1, cells=cells, fires=fires
            )
            if len(deep := space.beyond(stride)):
                wade = partial(Manoeuvre, kind="move", units=(unit,), cost=1, cells=deep)
                yield wade(order=lambda to: _move(unit, stride.onward(to) or to))
            if army.exit_turn and stride.way_out():
                yield Leave(kind="withdraw", order=Withdraw((unit.id,)), units=(unit,), cost=1)
            return
        # Only a move that lifts the pin is worth its points.
        least, sheltered = move.get("unpin", 0) + space.margin, space.shelter(unit)[cells] > 0
        far = space.distances(unit.spot)[cells] >= least
        cells = cells[far | (~sheltered & (stride.effort()[cells] >= least))]
        back = space.from_edge(army.edge)[cells] < view.table.from_edge(unit.spot, army.edge) - 0.1
        rise = partial(Manoeuvre, units=(unit.unmark(PINNED, SHAKEN),))
        for kind, ends in ((Retire, cells[back]), (Advance, cells)):
            cost = self._cost(kind.verb)
            yield rise(kind=kind.verb, order=partial(kind, unit.id), cost=cost, cells=ends)
        if commissar_near(view, unit):
            fails = Fraction(7 - self.rules.tables["command"]["commissar_fails_on"], 6)
            price = ((unit, {DESTROYED: fails}),)
            yield rise(kind="urge", order=partial(Urge, unit.id), cells=cells, effects=price)

    def _shot(self, firer: Unit, target: Unit, burst: bool) -> tuple[tuple[Unit, Effects], ...]:
        shot = shot_at(self.view, firer, target, self.view.apart(firer, target), burst)
        return ((target, self._effects(shot.odds(self.rules), target)),)

    def _shots(self, unit: Unit) -> Iterator[Action]:
        view = self.view
        if cannot_fire(view, unit, pinned_too=False) or unit.note("holds"):
            return
        if not (seen := targets(view, unit, most=_TARGETS)):
            return
        attack = partial(Attack, units=(unit,), reveals=unit.hidden)
        down, burst = bool(cannot_fire(view, unit)), bool(unit.note("burst"))
        aimed = view.units.get(unit.note("target")) or seen[0]
        if not down:
            effects = self._shot(unit, aimed, burst)
            yield attack(
                kind="fire", order=Target(unit.id, aimed.id), effects=effects, default=True
            )
            if not burst and aimed in targets(view, unit, burst=True, most=_TARGETS):
                effects = self._shot(unit, aimed, True)
                yield attack(kind="burst", order=Burst(unit.id), effects=effects, turns=2)
        if unit.note("aimed") or burst:
            return
        for target in seen[0 if down else 1 :]:
            cost = self._cost("shoot") * down + self._cost("target") * (target is not seen[0])
            effects = self._shot(unit, target, False)
            yield attack(
                kind="target", order=Target(unit.id, target.id), effects=effects, cost=cost
            )
        if unit.hidden and not down:
            yield Attack(kind="hold", order=Hold(unit.id), units=(unit,), cost=self._cost("hold"))

    def _missions(self) -> Iterator[Action]:
        view = self.view
        if not view.enemies or leader(view, view.side) is None:
            return
        for weapon, kind, runs in (("gun", "shell", [None]), ("aircraft", "air", [0, 45, 90, 135])):
            able = [unit for unit in callers(view, weapon) if not unit.hidden]
            if not able or (weapon == "aircraft" and not view.scenario.option(view.side, "soviet")):
                continue
            firer, blasts = able[0], dict[str, Effects]()
            for at, run in product(self._aiming_points, runs):
                under = [(u, odds) for u in view.on_table() if (odds := self._caught(u, at, run))]
                under.sort(key=lambda pair: (pair[0].side == view.side, -pair[1]))
                for unit, _ in under:
                    if unit.id not in blasts:
                        shot = shot_at(view, firer, unit, math.inf, False)
                        blasts[unit.id] = self._effects(shot.odds(self.rules), unit)
                yield Attack(
                    kind=kind,
                    order=Call(firer.id, at, False, run),
                    units=(firer,),
                    cost=self._cost(kind),
                    effects=tuple((unit, maybe(odds, blasts[unit.id])) for unit, odds in under),
                )

    @cached_property
    def _aiming_points(self) -> list[Point]:
        """Each enemy and the middle of each close pair, the thickest first, if they are seen."""
        view, blast = self.view, self.rules.tables["missions"]["blast"]
        spots = [enemy.spot for enemy in view.enemies if is_spotted(view, view.side, enemy.spot)]
        if not spots:
            return []
        pairs = (pair for pair in combinations(spots, 2) if math.dist(*pair) <= blast * 2)
        aims = spots + [(round((a + c) / 2, 1), round((b + d) / 2, 1)) for (a, b), (c, d) in pairs]
        gaps = np.linalg.norm(np.array(aims)[:, None] - np.array(spots), axis=2)
        thickness = np.maximum(1 - gaps / (blast * 2.5), 0).sum(axis=1)
        ranked = [aims[index] for index in np.argsort(-thickness, kind="stable")[: _AIMS * 2]]
        return [at for at in ranked if is_spotted(view, view.side, at)][:_AIMS]

    def _caught(self, unit: Unit, at: Point, run: float | None) -> Fraction:
        """The chance that a base is under a mission, once it has scattered."""
        x, y = self.view.table.middle(unit.spot)
        offset = (round(x - at[0], 1), round(y - at[1], 1))

        def count() -> Fraction:
            caught = sum(is_under(self.rules, offset, to, run) for to in _FALLS)
            return Fraction(caught, len(_FALLS))

        far = math.hypot(*offset) > _DANGER
        return Fraction() if far else self.rules.memo.get(("caught", offset, run), count)


def _move(unit: Unit, to: Point) -> Order:
    return Move((Leg(unit.id, to),))
