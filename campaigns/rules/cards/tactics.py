"""The card rules as the AI sees them. A card pays for one action."""

import math
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property, partial
from itertools import combinations
from typing import ClassVar

import numpy as np
from numpy.typing import NDArray

from campaigns.engine import Decision, Leg, Order, Unit, View, stats
from campaigns.rules.cards import shooting
from campaigns.rules.cards.activation import Activation
from campaigns.rules.cards.bases import EVADING, arcs, class_of, faced, facings, front, is_observer
from campaigns.rules.cards.deck import cards
from campaigns.rules.cards.evasion import Evade, KeepCard, Response
from campaigns.rules.cards.hits import Shot, aim, reach
from campaigns.rules.cards.movement import Straight
from campaigns.rules.cards.observation import (
    blind,
    crosses,
    flak,
    has_flak,
    is_behind,
    protection,
    screens,
    sight_range,
    spotters,
)
from campaigns.rules.cards.orders import Fire, Move, Pass, Withdraw
from campaigns.rules.cards.shooting import laid_on
from campaigns.rules.cards.smoke import smoke_between
from campaigns.table import EDGES, Point, bearing, off_arc
from campaigns.table.lattice import Mask, Row, off_arcs
from campaigns.table.waypoints import inside
from campaigns.tactics import (
    UNITS,
    Action,
    Attack,
    Budget,
    Cells,
    Drill,
    Effect,
    Effects,
    Leave,
    Manoeuvre,
    Offer,
    Option,
    Pick,
    Profile,
    Screen,
    Situation,
    TapeSpace,
    TapeTactics,
    Tempo,
)

# A ground level is the sum of these.
_HALVED, _ROOFED, _FLAK = 1, 2, 4
# How many of the nearest enemies a gun thinks of blinding.
_SMOKED = 5
_ONE_CARD = Budget([{"": 1}])
_POINTS = np.arange(8) * 45.0
# Bases set side by side are given by their front alone; the rest are spread wider.
_APART = [(a, b) for a, b in combinations(range(8), 2) if off_arc(_POINTS[a], _POINTS[b]) > 90]


class CardSpace(TapeSpace):
    def __init__(self, view: View) -> None:
        super().__init__(view)
        self.levels, self._sees = 8, sight_range(view) + view.table.gap + self.margin

    def sight(self, spots: tuple[Point, ...], mover: Unit) -> Mask:
        def look() -> Mask:
            near = np.array([self.distances(spot) <= self._sees for spot in spots], dtype=bool)
            seen = TapeSpace.sight(self, spots, mover)
            return np.asarray(seen & near.reshape(seen.shape))

        return self.view.kept(("observed", spots), look)

    def sees(self, unit: Unit, other: Unit) -> bool:
        return blind(self.view, unit, other) in ("", "arc")

    def approach(self, unit: Unit, distance: float) -> tuple[Row, Row]:
        far, chance = super().approach(unit, distance)
        return far, chance * (far <= self._sees)

    def arc(self, unit: Unit) -> Row:
        ways = facings(self.rules, unit)

        def sweep() -> Row:
            off = [off_arcs(way, self.lattice.bearings(unit.spot)) for way in ways]
            # A few degrees outside an arc may prove to be inside it on the table.
            half = self.rules.tables["bases"]["arc"] / 2
            return np.where(np.min(off, axis=0) <= half + 5, 1.0, 0.0)

        return self.table.rows.get(("arc", unit.spot, ways), sweep)

    def spotted(self, unit: Unit) -> Row | None:
        row = stats(self.rules, unit)
        if "flies" in row:
            return np.ones(len(self.points))
        if "indirect" not in row:
            return None

        def look() -> Row:
            eyes = [u for u in spotters(self.view, unit.but(status="support")) if u.at]
            seen = self.sight(tuple(u.spot for u in eyes), unit)
            arcs = np.array([self.arc(u) for u in eyes]).reshape(seen.shape)
            return np.asarray((seen * arcs).max(axis=0, initial=0))

        return self.view.kept(("spotted", unit.side), look)

    def level(self, unit: Unit, source: Point | None = None) -> int:
        view = self.view
        halved = protection(view, unit, source) not in ("", EVADING)
        roofed = view.table.feature_at(unit.spot, self.rules.tables["fire"]["no_air"])
        return _HALVED * halved + _ROOFED * bool(roofed) + _FLAK * has_flak(view, unit)

    def ground_at(self, unit: Unit, firers: Sequence[Unit]) -> Cells:
        key = ("ground at", unit.type, unit.side, len(firers))
        return self.view.kept(key, lambda: self._ground_at(unit, firers))

    def _ground_at(self, unit: Unit, firers: Sequence[Unit]) -> Cells:
        fire, kind = self.rules.tables["fire"], class_of(self.rules, unit)
        level = self._cover(unit) + _ROOFED * inside(self.table, fire["no_air"], self.margin)
        level |= _FLAK * ("anti_air" in stats(self.rules, unit))
        key = ("sheltered", unit.side, kind == "infantry", len(firers))
        sheltered = self.view.kept(key, lambda: self._sheltered(unit, firers))
        return np.asarray(level.astype(np.int16) | sheltered)

    def _sheltered(self, unit: Unit, firers: Sequence[Unit]) -> NDArray[np.int16]:
        """The levels that flak, wrecks and armour give."""
        view, fire, (x, y) = self.view, self.rules.tables["fire"], (self.lattice.x, self.lattice.y)
        levels = np.zeros((len(firers), len(x)), dtype=np.int16)
        for gun in flak(view, unit.side):
            levels[:, self.distances(gun.spot) <= fire["aa_range"] - self.margin] = _FLAK
        direct = np.flatnonzero([firer.at is not None for firer in firers])
        spots = [spot for spot, _ in screens(view, unit)]
        if len(direct) and spots:
            near = np.array([*map(self.distances, spots)]) <= fire["behind"] + fire["screen"]
            screen, cells = np.nonzero(near)
            at, sources = np.array(spots)[screen], np.array([f.at for f in firers if f.at])
            ends = (x[cells], y[cells]), (sources[:, :1], sources[:, 1:])
            firer, pair = np.nonzero(is_behind(self.rules, (at[:, 0], at[:, 1]), *ends))
            levels[direct[firer], cells[pair]] |= _HALVED
        return levels


class CardTactics(TapeTactics, rules="cards"):
    own_turn: ClassVar[tuple[type[Decision], ...]] = (Activation,)
    space_type: ClassVar[type[TapeSpace]] = CardSpace

    def profile(self, unit: Unit) -> Profile:
        rules = self.rules
        return Profile(
            weapon=(unit.type, unit.traits),
            body=(class_of(rules, unit), unit.strength),
            role=self._role(unit),
            pace=rules.pace(unit),
            reach=reach(rules, unit),
            # Its card for this turn, and an even chance of the higher card next turn.
            readiness=(unit.id in cards(self.view)) + self._rate(unit) * self._goes_on / 2,
            rate=self._rate(unit),
            spots_for=self._guns
            if unit.side == self.view.side and is_observer(rules, unit)
            else (),
        )

    @cached_property
    def _guns(self) -> tuple[Unit, ...]:
        army = (*self.view.friends, *self.view.army(self.view.side, "support"))
        return tuple(unit for unit in army if "indirect" in stats(self.rules, unit))

    def _rate(self, unit: Unit) -> float:
        """Off the table, only a red card fires."""
        return 0.5 if unit.status == "support" else 1.0

    @property
    def _goes_on(self) -> bool:
        return self.view.turn < self.view.scenario.turns

    def effect(self, outcome: str, target: Unit) -> Effect:
        return Effect(min(int(outcome) / target.strength, 1.0))

    def _hits(self, shot: Shot, target: Unit) -> tuple[tuple[Unit, Effects], ...]:
        return ((target, self._effects(shot.odds(self.rules), target)),)

    def attack(self, firer: Unit, target: Unit, situation: Situation) -> Effects:
        flies, level = "flies" in stats(self.rules, firer), situation.ground
        safe = not class_of(self.rules, target) or (flies and level & _ROOFED)
        if safe or situation.range > reach(self.rules, firer):
            return {}
        cover, shot_at = "cover" * (level & _HALVED), flies and bool(level & _FLAK)
        return self._hits(aim(self.rules, firer, target, cover, shot_at), target)[0][1]

    def tempo(self) -> Tempo:
        return Tempo(UNITS)

    def drill(self, unit: Unit) -> Drill:
        drill, row = super().drill(unit), stats(self.rules, unit)
        return drill._replace(
            hurt=drill.fresh.but(
                strength=min(self.rules.tables["bases"]["hits"], drill.fresh.strength)
            ),
            calls=self._rate(unit) * ("indirect" in row or "flies" in row),
            flies="flies" in row,
            observes=is_observer(self.rules, drill.fresh),
        )

    def to_act(self, decision: Decision) -> Mapping[str, int]:
        return {key: place for place, key in enumerate(cards(self.view))}

    def preferences(self, unit: Unit) -> Mapping[str, Row]:
        """Two bases do not fit on the very rim of the table."""

        def rim() -> Row:
            room = np.min([self.space.from_edge(edge) for edge in EDGES], axis=0)
            return np.asarray(-0.1 * (room < self.rules.base / 2))

        return {"room to stand": self.view.table.kept.get("rim", rim)}

    def deploy(self, unit: Unit, at: Point, placed: Sequence[Leg]) -> Leg | None:
        """Straight ahead, which is quick to set out, unless an enemy is close already."""
        leg, view = super().deploy(unit, at, placed), self.view
        close = any(math.dist(at, enemy.spot) <= sight_range(view) for enemy in view.enemies)
        return leg.but(facings=self._facings(unit, at)) if leg and close else leg

    def offers(self, decision: Decision) -> Iterator[Offer]:
        if isinstance(decision, Response):
            yield self._responses(decision)
        elif isinstance(decision, Activation):
            yield self._activation(decision)

    def order(self, decision: Decision, picks: Sequence[Pick]) -> Order:
        if isinstance(decision, Activation) and not picks:
            return Pass(decision.unit)
        return super().order(decision, picks)

    def _activation(self, decision: Activation) -> Offer:
        view, unit = self.view, self.view.units[decision.unit]
        actions: list[Action] = [*self._smoke(decision, unit)]
        for attack in shooting.attacks(view, unit):
            order, hits = Fire(unit.id, attack.target.id), attack.shot(view)
            effects = self._hits(hits, attack.target)
            kind = "fire" if attack.direct else "shell" if attack.spotter else "air"
            actions.append(Attack(kind=kind, order=order, units=(unit,), cost=1, effects=effects))
        # A gun that is laid on one target needs a turn's pause before it may shell another.
        for attack in (
            shooting.attacks(view, unit.noted(shelled=("", 0))) if laid_on(view, unit) else ()
        ):
            if not attack.direct and attack.target.id != laid_on(view, unit):
                pause = partial(Attack, kind="pause", order=Pass(unit.id), units=(unit,), cost=1)
                actions.append(pause(effects=self._hits(attack.shot(view), attack.target), turns=2))
        if unit.at:
            actions += self._moves(unit)
        return Offer(actions, _ONE_CARD)

    def _moves(self, unit: Unit) -> Iterator[Action]:
        view, stride = self.view, Straight(self.view, unit)

        def move(to: Point) -> Order:
            return Move(unit.id, to, self._facings(unit, to))

        cells = self.space.reach(stride)
        yield Manoeuvre(kind="move", order=move, units=(unit,), cost=1, cells=cells)
        turned = faced(self.rules, unit, self._facings(unit, unit.spot))
        turns = facings(self.rules, turned) != facings(self.rules, unit)
        if turns and view.enemies and not view.ruled("barred", unit):
            yield Manoeuvre(kind="turn", order=move(unit.spot), units=(turned,), cost=1)
        if view.scenario.sides[unit.side].exit_turn and stride.way_out():
            yield Leave(kind="withdraw", order=Withdraw(unit.id), units=(unit,), cost=1)

    def _facings(self, unit: Unit, at: Point) -> tuple[float, ...]:
        return self.view.kept(("facings", unit.id, at), lambda: self._best_facings(unit, at))

    def _best_facings(self, unit: Unit, at: Point) -> tuple[float, ...]:
        """The compass points that watch the most: targets first, then whoever could come next."""
        rules, view, watch = self.rules, self.view, []
        for enemy in view.enemies:
            moves = max(math.dist(at, enemy.spot) - sight_range(view), 0) / (rules.pace(enemy) or 1)
            in_view = not moves and rules.clear(view, at, enemy.spot)
            stake = self._stake(unit, enemy)
            watch.append((bearing(at, enemy.spot), stake * (in_view or 0.3 / (1 + moves) ** 2)))
        if not watch:
            return (front(view, unit, at),)
        ways, stakes = np.array(watch).T
        off, half = off_arcs(_POINTS[:, None], ways), rules.tables["bases"]["arc"] / 2
        choices: list[tuple[int, ...]] = [(way,) for way in range(8)]
        spare = half * arcs(rules, unit) - off
        if arcs(rules, unit) == 2:
            choices += _APART
            spare = np.vstack([spare, half - off[np.array(_APART)].min(axis=1)])
        # An enemy on the very edge of an arc may prove to be outside it on the table.
        covered = np.clip(spare / 10, 0, 1) + np.maximum(spare, 0) / 500
        return tuple(float(_POINTS[way]) for way in choices[int((covered @ stakes).argmax())])

    def _stake(self, unit: Unit, enemy: Unit) -> float:
        rules = self.rules
        return rules.memo.get(
            ("stake", unit.type, unit.traits, enemy.type, enemy.traits),
            lambda: aim(rules, unit, enemy).hits(4) + aim(rules, enemy, unit).hits(4) / 2,
        )

    def _smoke(self, decision: Activation, unit: Unit) -> Iterator[Action]:
        """Across the line of each enemy who has yet to fire, near one end or the other."""
        view = self.view
        if "indirect" not in stats(self.rules, unit) or not view.friends:
            return
        waiting = frozenset(cards(view)) - {unit.id}
        chance = (7 - self.rules.tables["smoke"]["needs"]) / 6
        spots, near = [u.spot for u in view.friends], [e for e in view.enemies if e.id in waiting]
        near.sort(key=lambda enemy: min(map(partial(math.dist, enemy.spot), spots)))
        for enemy in near[:_SMOKED]:
            for attack in [attack for attack in shooting.attacks(view, enemy) if attack.direct][:2]:
                gap = view.distance(enemy, attack.target)
                for out in (min(1.5, gap / 2), max(gap - 1.5, gap / 2)):
                    order = smoke_between(unit, attack.target.spot, enemy.spot, out)
                    if decision.allows(view, order):
                        blocks = partial(crosses, order.screen(view))
                        screen = partial(Screen, blocks=blocks, waiting=waiting, chance=chance)
                        yield screen(kind="smoke", order=order, units=(unit,), cost=1)

    def _responses(self, decision: Response) -> Offer:
        view, attack = self.view, decision.attack(self.view)
        unit, retreat = attack.target, decision.retreat(view)
        full, halved = (self._hits(attack.shot(view, evades), unit) for evades in (False, True))
        later = partial(self._activation, Activation(unit.side, unit.id))
        evade = partial(Manoeuvre, kind="evade", units=(unit,), effects=halved, ground=_HALVED)

        def retire(to: Point) -> Order:
            return Evade(Leg(unit.id, to, self._facings(unit, to)))

        actions = [
            Option(
                kind="keep", order=KeepCard(unit.id), units=(unit,), effects=full, unlocks=later
            ),
            evade(order=retire, cells=cells)
            if retreat and len(cells := np.flatnonzero(retreat.reach))
            else evade(order=decision.evasion(view)),
        ]
        return Offer(actions, must=True)
