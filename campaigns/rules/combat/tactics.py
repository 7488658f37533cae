"""COMBAT! as the AI sees it. Everyone moves and fires, so nothing has a cost."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction
from functools import partial
from typing import ClassVar

import numpy as np

from campaigns.engine import Decision, Leg, Order, Unit, stats
from campaigns.rules.combat.firing import Aim, Firing, Volley
from campaigns.rules.combat.models import (
    DISARMED,
    FATAL,
    IMMOBILISED,
    LAMED,
    free_seats,
    has_moved,
    is_vehicle,
    parties,
    passengers,
)
from campaigns.rules.combat.moving import Moving, movers
from campaigns.rules.combat.orders import Move, Withdraw
from campaigns.rules.combat.passengers import step_down
from campaigns.rules.combat.riding import Load, Unload, boarders, riders
from campaigns.rules.combat.shots import bands, chart, weapon_for
from campaigns.rules.combat.targets import beaten, in_order, reach, targets, weapons
from campaigns.table import Point
from campaigns.table.lattice import Row
from campaigns.tactics import (
    DESTROYED,
    TOGETHER,
    Action,
    Attack,
    Drill,
    Effect,
    Effects,
    Leave,
    Manoeuvre,
    Offer,
    Pick,
    Profile,
    Ride,
    Situation,
    TapeSpace,
    TapeTactics,
    Tempo,
    Victory,
)

# The nearest targets that a weapon weighs.
_TARGETS = 8


class SkirmishSpace(TapeSpace):
    # A tank can cross a third of the table, and still fire.
    most_tried, least_chance = 40, 0.35

    def spill(self, distances: Row) -> Row:
        """A burst is shared among bunched men, so that fewer of its shots are wasted."""
        return np.where(distances <= self.rules.tables["fire"]["burst_spread"], 0.1, 0.0)


class CombatTactics(TapeTactics, rules="combat"):
    own_turn: ClassVar[tuple[type[Decision], ...]] = (Moving, Firing)
    space_type: ClassVar[type[TapeSpace]] = SkirmishSpace

    def profile(self, unit: Unit) -> Profile:
        rules, view = self.rules, self.view
        arms = tuple(weapon_for(rules, unit, armour) for armour in (False, True))
        pace, armoured = rules.pace(unit), is_vehicle(rules, unit)
        waits = unit.side != view.side and view.notes.get("first", view.side) == view.side
        return Profile(
            weapon=(arms, unit.traits),
            body=(unit.type if armoured else "", unit.marks & {LAMED, IMMOBILISED, DISARMED}),
            role="line" if any(arms) else "transport",
            pace=pace,
            reach=max((band for arm in arms for band in bands(rules, arm)), default=0.0),
            closes=pace * waits,
            fires=unit.status == "table",
            moves_first=waits and pace > 0,
            lane=int(armoured),
            seats=free_seats(view, unit) if armoured else 0,
            riders=tuple(passengers(view, unit)) if armoured else (),
            carrier=view.units.get(unit.note("carrier")),
            spacing=0.0 if armoured else rules.tables["fire"]["burst_spread"] * 1.5,
        )

    def effect(self, outcome: str, target: Unit) -> Effect:
        if outcome in FATAL or {IMMOBILISED, DISARMED} <= {outcome, *target.marks}:
            return DESTROYED
        return Effect(
            0.0 if outcome in target.marks else self.rules.tables["damage"].get(outcome, 0)
        )

    def _shots(self, firer: Unit, target: Unit, situation: Situation, count: int) -> Effects:
        def add_up() -> Effects:
            one = TapeTactics.attack(self, firer, target, situation)
            each = {0.0: 1 - sum(one.values(), Fraction())} | {e.lost: p for e, p in one.items()}
            total = {0.0: Fraction(1)}
            for _ in range(count):
                before, total = total, {}
                for lost, chance in before.items():
                    for more, odds in each.items():
                        # A second wound is as good as a kill.
                        both = 1.0 if lost and more else max(lost, more)
                        total[both] = total.get(both, Fraction()) + chance * odds
            return {Effect(lost): chance for lost, chance in total.items() if lost}

        band = next((band for band in self.space.bands if situation.range <= band), None)
        both = (self.profile(firer).weapon, self.profile(target).body)
        return self.rules.memo.get((*both, band, situation.ground, count), add_up)

    def attack(self, firer: Unit, target: Unit, situation: Situation) -> Effects:
        weapon = weapon_for(self.rules, firer, is_vehicle(self.rules, target))
        count = chart(self.rules, weapon).get("shots", 1) if weapon else 0
        return self._shots(firer, target, situation, count)

    def victory(self) -> Victory:
        """A side breaks only at both half its points and its share of its models."""
        view, by_points = self.view, super().victory()
        share = self.rules.tables["battle"]["breaks_at"]
        each = sum(by_points.stakes.values()) / len(by_points.stakes)
        models = (sum(u.side == side for u in view.scenario.units) for side in (0, 1))
        south, north = (
            (count * share - len(view.army(side, "lost"))) * each
            for side, count in enumerate(models)
        )
        return Victory(
            {key: (stake + each) / 2 for key, stake in by_points.stakes.items()},
            (max(by_points.margins[0], south), max(by_points.margins[1], north)),
            (by_points, Victory(dict.fromkeys(by_points.stakes, each), (south, north))),
        )

    def tempo(self) -> Tempo:
        return Tempo(TOGETHER)

    def drill(self, unit: Unit) -> Drill:
        drill = super().drill(unit)
        hurt = drill.fresh.mark(DISARMED if is_vehicle(self.rules, unit) else LAMED)
        return drill._replace(hurt=hurt, closes=self.rules.pace(drill.fresh))

    def to_act(self, decision: Decision) -> Mapping[str, int]:
        first = isinstance(decision, Moving) and self.view.notes["first"] == decision.side
        return {enemy.id: 0 for enemy in self.view.enemies if first}

    def parties(self, units: Sequence[Unit]) -> list[list[Unit]]:
        return parties(self.view, units)

    def offers(self, decision: Decision) -> Iterator[Offer]:
        """Men board before a half-track moves, and get out after."""
        if isinstance(decision, Firing):
            yield Offer([*self._volley()])
            return
        yield Offer([*self._loads()])
        yield Offer([*self._moves()])
        yield Offer([*self._unloads()])

    def order(self, decision: Decision, picks: Sequence[Pick]) -> Order:
        if not isinstance(decision, Firing):
            return super().order(decision, picks)
        pairs = [pair for pick in picks if isinstance(o := pick.order, Aim) for pair in o.pairs]
        return Volley(decision.side, in_order(self.view, pairs))

    def _volley(self) -> Iterator[Action]:
        view, rules = self.view, self.rules
        for weapon in weapons(view, view.friends):
            firer, seen = weapon.firer, targets(view, weapon)
            for target in seen[:_TARGETS]:
                far = rules.range(view, firer, target, reach(view, weapon))
                men = Counter(man.id for man in beaten(view, firer, target, seen))
                yield Attack(
                    kind="fire",
                    order=Aim(view.side, ((firer.id, target.id),)),
                    units=(firer,),
                    weapon=weapon_for(rules, *weapon),
                    effects=tuple(
                        (man, self._shots(firer, man, Situation(far, self.space.level(man)), count))
                        for key, count in men.items()
                        for man in [view.units[key]]
                    ),
                )

    def _moves(self) -> Iterator[Action]:
        view, space, rules = self.view, self.space, self.rules
        # A squad has one order a turn: those whom it left behind do not follow on a second.
        ordered = {u.group for u in view.friends if has_moved(view, u) and not is_vehicle(rules, u)}
        for party in parties(view, movers(view)):
            if party[0].group and party[0].group in ordered and not is_vehicle(rules, party[0]):
                continue
            strides = [rules.stride(view, unit) for unit in party]
            masks = [stride.within() for stride in strides]
            lots = [(0, len(party))] * (len(party) > 1) + [(n, n + 1) for n in range(len(party))]
            for first, last in lots:
                units = tuple(party[first:last])
                cells = space.abreast(strides[first:last], masks[first:last])
                order = partial(_abreast, units)
                yield Manoeuvre(kind="move", order=order, units=units, cells=cells, fires=True)
            for stride in strides if view.scenario.sides[view.side].exit_turn else ():
                if not view.ruled("barred", unit := stride.unit) and stride.way_out():
                    yield Leave(kind="withdraw", order=Withdraw((unit.id,)), units=(unit,))

    def _loads(self) -> Iterator[Action]:
        view = self.view
        for carrier in (unit for unit in movers(view) if "seats" in stats(self.rules, unit)):
            for party in parties(view, view.friends):
                willing = [man for man in party if not view.ruled("barred", man)]
                if men := boarders(view, willing, carrier):
                    order = Load(tuple(man.id for man in men), carrier.id)
                    yield Ride(kind="load", order=order, units=(*men, carrier))

    def _unloads(self) -> Iterator[Action]:
        view = self.view
        for man in (man for carrier in view.friends for man in riders(view, carrier)):
            stride, order = step_down(view, man), partial(_unload, man)
            cells = self.space.reach(stride)
            yield Manoeuvre(
                kind="unload", order=order, units=(stride.unit,), cells=cells, fires=True
            )


def _abreast(units: Sequence[Unit], to: Point) -> Order:
    dx, dy = to[0] - units[0].spot[0], to[1] - units[0].spot[1]
    ends = ((round(unit.spot[0] + dx, 2), round(unit.spot[1] + dy, 2)) for unit in units)
    return Move(tuple(Leg(unit.id, end) for unit, end in zip(units, ends, strict=True)))


def _unload(man: Unit, to: Point) -> Order:
    return Unload((Leg(man.id, to),))
