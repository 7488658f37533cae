"""Nick Nascati's rules as the AI sees them. Each squad has a pool of points, and so has HQ."""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from fractions import Fraction
from functools import cached_property, partial
from itertools import islice
from typing import ClassVar

import numpy as np

from campaigns.engine import Decision, Leg, Order, Unit
from campaigns.errors import Illegal
from campaigns.rules.pips.assault import Assault
from campaigns.rules.pips.combat import (
    NONE,
    chances,
    defending,
    fighting,
    firing,
    searching,
)
from campaigns.rules.pips.command import Command, free_to_move
from campaigns.rules.pips.figures import (
    ABANDONED,
    DAMAGED,
    SUPPRESSED,
    WOUNDED,
    allowance,
    can_harm,
    did,
    groups,
    in_teams,
    middle,
    opponents,
    troop,
    vehicle,
    weapon_named,
    weapons,
)
from campaigns.rules.pips.fire_options import STATES, FireOptions
from campaigns.rules.pips.marches import cannot_move, move_charge, natural_facing
from campaigns.rules.pips.move_orders import Face, Withdraw, group_move
from campaigns.rules.pips.movement import March
from campaigns.rules.pips.orders import Rally, Spend, Spot, can_spot
from campaigns.rules.pips.pregame_options import pregame_option
from campaigns.rules.pips.spotting import flash_mark, flashes, overlooked, searches
from campaigns.rules.pips.squad_space import SquadSpace
from campaigns.rules.pips.squads import leaders, points, spare, squads
from campaigns.rules.pips.targets import cannot_fire
from campaigns.table import Point, bearing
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
    Pick,
    Profile,
    Search,
    Situation,
    TapeSpace,
    TapeTactics,
    Tempo,
)

_EFFECTS = {
    "pushed-back": Effect(pushed=1.0),
    SUPPRESSED: Effect(suppressed=1.0, pushed=1.0),
    WOUNDED: Effect(0.55),
    DAMAGED: Effect(0.7),
    "destroyed": DESTROYED,
}
_HQ = "the platoon commander's"
# The most figures that a side can move one by one.
_FEW = 16


class PipsTactics(TapeTactics, rules="pips"):
    own_turn: ClassVar[tuple[type[Decision], ...]] = (Command,)
    space_type: ClassVar[type[TapeSpace]] = SquadSpace

    def profile(self, unit: Unit) -> Profile:
        rules, view, arms = self.rules, self.view, weapons(self.rules, unit)
        down = SUPPRESSED in unit.marks
        leads = unit.note("leads") or unit.traits & {"leader", "commander"}
        marches = troop(rules, unit) in ("infantry", "cavalry")
        return Profile(
            weapon=(unit.type, unit.marks & STATES - {SUPPRESSED}, did(view, unit, "moved")),
            body=(unit.type, unit.marks & STATES),
            role="leader" if leads and not vehicle(rules, unit) else self._role(unit),
            pace=rules.pace(unit),
            reach=max((weapon.range for weapon in arms), default=0.0),
            closes=0.0 if down else rules.pace(unit) * 0.7,
            readiness=(0.3 if down and not unit.note("lost_turn") else 1.0)
            * self._has_turn_left(unit),
            fires=unit.side == view.side and unit.at is not None and not cannot_fire(view, unit),
            suppressed=1.0 * down,
            shows=False,
            spacing=rules.base * marches,
        )

    def effect(self, outcome: str, target: Unit) -> Effect:
        return _EFFECTS.get(outcome, Effect())

    def attack(self, firer: Unit, target: Unit, situation: Situation) -> Effects:
        rules, total = self.rules, dict[Effect, Fraction]()
        defence = defending(rules, target).total + situation.ground
        for weapon in weapons(rules, firer):
            if weapon.least <= situation.range <= weapon.range and can_harm(rules, weapon, target):
                score = firing(rules, firer, weapon, did(self.view, firer, "moved")).total
                odds = self._effects(chances(rules, score, defence, target), target)
                # A tank's second weapon is counted against what its first has left unharmed.
                spared = 1 - sum(total.values())
                total |= {e: total.get(e, 0) + chance * spared for e, chance in odds.items()}
        return total

    def tempo(self) -> Tempo:
        view, rules, command = self.view, self.rules, self.rules.tables["command"]

        def rolls(side: int) -> list[int]:
            force = Counter(unit.group for unit in view.scenario.units if unit.side == side)
            dice = sum(-(-men // command["squad"]) for men in force.values())
            added = command["added"] + view.scenario.option(side, "command")
            return [max(round(face + 3.5 * (dice - 1) + added * dice), 0) for face in range(1, 7)]

        # A rifleman's search for another in soft cover.
        man, value = Unit("", 0, "rifle", "", ""), weapon_named(rules, "rifle").value
        missed = chances(rules, value, value + rules.tables["modifiers"]["soft-cover"], man)
        return Tempo(
            orders=(rolls(0), rolls(1)),
            rally=command["costs"]["rally"],
            hides_unseen=True,
            finds_within=rules.finds_within,
            spotting=1 - float(missed.get(NONE, 0)),
        )

    def drill(self, unit: Unit) -> Drill:
        drill, rules, command = super().drill(unit), self.rules, self.rules.tables["command"]
        fresh = drill.fresh
        crewed = troop(rules, fresh) == "crew"
        return drill._replace(
            moved=fresh.noted(moved=self.view.turn),
            suppressed=fresh.mark(SUPPRESSED),
            hurt=fresh.mark(DAMAGED if vehicle(rules, unit) else WOUNDED),
            closes=rules.pace(fresh),
            move_cost=command["costs"]["move"] * (command["doubled"] if crewed else 1),
            calls=any(weapon.indirect for weapon in weapons(rules, fresh)),
        )

    def parties(self, units: Sequence[Unit]) -> list[list[Unit]]:
        """Those who touch. Before they deploy, only a force that has too few points to move its
        men singly is cut into teams, since a team suffers as one."""
        found = groups(self.rules, [unit for unit in units if unit.at])
        teams: dict[tuple[str, str], list[Unit]] = {}
        for unit in (unit for unit in units if not unit.at):
            alone = len(units) <= _FEW or not self.profile(unit).spacing or unit.marks
            key = (unit.group, unit.id if alone else troop(self.rules, unit))
            teams.setdefault(key, []).append(unit)
        for men in teams.values():
            found += in_teams(men)
        return found

    def deploy(self, unit: Unit, at: Point, placed: Sequence[Leg]) -> Leg | None:
        """Bases may touch."""
        clear = all(
            self.view.table.distance(at, leg.to) >= self.rules.base * 0.95 for leg in placed
        )
        return super().deploy(unit, at, ()) if clear and self.has_room(at, placed) else None

    def preferences(self, unit: Unit) -> Mapping[str, Row]:
        """Beyond its leader's voice, each move costs double."""
        chiefs = [] if unit.note("leads") else leaders(self.view, unit)
        if not chiefs:
            return {}
        gaps = np.min([self.space.distances(chief.spot) for chief in chiefs], axis=0)
        return {"command": 0.03 * (gaps < self.rules.tables["command"]["radius"])}

    def hiding(self) -> Hiding:
        view, space = self.view, self.space
        cleared = np.zeros(len(space.points))
        levels = space.ground_at(view.unseen[0], ())[0]
        for look in searches(view):
            area = overlooked(view, look.eye, look.at) & (levels < look.margin)
            cleared[area] = max(1 - 0.1 * (view.turn - look.turn), 0.0)
        types = self.rules.types
        clues = [
            Clue(flash_mark(view.table, f.at), f.turn, f.weapon if f.weapon in types else "rifle")
            for f in flashes(view, 1 - view.side)
        ]
        return Hiding(super().hiding().places, clues, cleared)

    def offers(self, decision: Decision) -> Iterator[Offer]:
        view = self.view
        if not isinstance(decision, Command):
            yield Offer(
                [pregame_option(view, self.space, o) for o in decision.options(view)], must=True
            )
            return
        hq, pool = view.notes.get(f"hq{view.side}"), spare(view, view.side)
        own = {squad: left for squad, left in points(view, view.side).items() if squad != hq}
        if pool or any(own.values()):
            budget = Budget([own | {_HQ: pool}])
            yield Offer([*self._looks(own, pool)], budget)
            yield Offer([*self._spending()], budget)
        yield Offer([*self._fire.shots()])

    def order(self, decision: Decision, picks: Sequence[Pick]) -> Order:
        if not isinstance(decision, Command) or (picks and isinstance(picks[0].order, Spend)):
            return super().order(decision, picks)
        return self._fire.volley(picks)

    def throws(self, attacks: Sequence[Attack], unit: Unit) -> list[Effects]:
        joint, rest = self._fire.together(attacks, unit)
        return joint + super().throws(rest, unit)

    @cached_property
    def _fire(self) -> FireOptions:
        return FireOptions(self.view, self._effects)

    def _spending(self) -> Iterator[Action]:
        view, rules, costs = self.view, self.rules, self.rules.tables["command"]["costs"]
        for lot in groups(rules, free_to_move(view)):
            guide = middle(lot)
            yield from self._moves([guide, *(unit for unit in lot if unit is not guide)], lot)
            for unit in lot if lot[1:] else ():
                yield from self._moves([unit], [unit])
            yield from self._assaults(lot)
        down = [u for u in view.friends if SUPPRESSED in u.marks and not view.ruling("no rally", u)]
        for lot in groups(rules, down):
            risen, order = tuple(unit.unmark(SUPPRESSED) for unit in lot), Rally(_ids(lot))
            paid = partial(Manoeuvre, cost=costs["rally"], pools=(lot[0].group, _HQ))
            yield paid(kind="rally", order=order, units=risen, fires=True)

    def _looks(self, own: Mapping[str, int], pool: int) -> Iterator[Action]:
        """They come first, since what they find changes every move. Each is charged for the move
        that its point would have bought, by how short of points the squad is."""
        view, rules, cost = self.view, self.rules, self.rules.tables["command"]["costs"]["spot"]
        for squad, men in squads(view, view.side).items() if view.unseen else ():
            movers = groups(rules, [unit for unit in men if not cannot_move(view, unit)])
            short = min(len(movers) / (own.get(squad, 0) + pool or 1), 2.0)
            look = partial(Search, kind="spot", cost=cost, pools=(squad, _HQ), spends=cost * short)
            for lot in groups(rules, [unit for unit in men if can_spot(view, unit)]):
                yield look(order=partial(Spot, _ids(lot)), finds=self._finder(lot))

    def _moves(self, units: Sequence[Unit], lot: Sequence[Unit]) -> Iterator[Action]:
        """`units` are `lot`, with the one whom its move is measured by first."""
        view, space, guide = self.view, self.space, units[0]
        strides = [March(view, unit) for unit in units]
        cheap, dear = (move_charge(view, lot, bad).cost for bad in (False, True))
        pay = partial(Manoeuvre, units=tuple(units), pools=(guide.group, _HQ), fires=True)

        def move(to: Point) -> Order:
            return group_move(lot, to, (natural_facing(view, guide, to),))

        within = [stride.within() for stride in strides]
        go = partial(pay, kind="move", units=tuple(u.noted(moved=view.turn) for u in units))
        cells = space.abreast(strides, within)
        if cheap < dear:
            easy = [mask & stride.easy() for mask, stride in zip(within, strides, strict=True)]
            yield go(order=move, cost=cheap, cells=(level := space.abreast(strides, easy)))
            cells = np.setdiff1d(cells, level, assume_unique=True)
        yield go(order=move, cost=dear, cells=cells)
        facing = natural_facing(view, guide, guide.spot)
        if view.enemies and facing != guide.facing and not vehicle(self.rules, guide):
            turned = tuple(unit.but(facing=facing) for unit in units)
            yield pay(kind="turn", order=Face(_ids(lot), facing), units=turned, cost=cheap)
        if ABANDONED in guide.marks and not lot[1:] and guide.note("weapon_at"):
            at = guide.note("weapon_at")
            order = move(at if strides[0].allows(at) else strides[0].toward(at, ()))
            regained = ((guide, {Effect(-0.4): Fraction(1)}),)
            yield from self._priced(pay, "man", order, effects=regained)
        if view.scenario.sides[view.side].exit_turn:
            leave = partial(Leave, units=tuple(units), pools=(guide.group, _HQ))
            yield from self._priced(leave, "withdraw", Withdraw(_ids(lot)))

    def _priced(
        self, make: Callable[..., Action], kind: str, order: Order, **more: object
    ) -> list[Action]:
        """The action for an order, at what the rules charge, if they allow it."""
        assert isinstance(order, Spend)
        try:
            order.check(self.view)
            return [make(kind=kind, order=order, cost=sum(order.bill(self.view).values()), **more)]
        except Illegal:
            return []

    def _assaults(self, lot: Sequence[Unit]) -> Iterator[Action]:
        """Against the two nearest enemies in reach, by up to three of a group."""
        view, rules = self.view, self.rules
        party = [unit for unit in lot if allowance(rules, unit, "assault")][:3]
        if not party or opponents(view, lead := party[0]):
            return
        far = allowance(rules, lead, "assault")
        foes = [e for e in view.enemies if not vehicle(rules, e) and view.distance(lead, e) <= far]
        foes.sort(key=lambda foe: (SUPPRESSED not in foe.marks, view.distance(lead, foe)))
        for foe in islice((foe for foe in foes if rules.sees(view, lead, foe)), 2):
            order = Assault(_ids(party), foe.id)
            try:
                at = order.places(view)[lead.id]
            except Illegal:
                continue
            charging = lead.but(at=at, facing=bearing(at, foe.spot)).noted(charging=True)
            mine = fighting(view, charging, foe.spot).total
            theirs = fighting(view, foe, at, len(party) - 1).total
            won = chances(rules, mine, theirs, foe)
            effects = [(unit, self._effects(won, unit)) for unit in self._fire.lots[foe.id]]
            effects.append((lead, self._effects(chances(rules, theirs, mine, lead), lead)))
            cells, pools = np.array([self.space.cell(at)]), (lead.group, _HQ)
            charge = partial(Manoeuvre, units=tuple(party), pools=pools, cells=cells)
            kind = "charge" if troop(rules, lead) == "cavalry" else "assault"
            yield from self._priced(charge, kind, order, effects=tuple(effects))

    def _finder(self, lot: Sequence[Unit]) -> Callable[[Point], Row]:
        view, man = self.view, lot[0].but(type="rifle", marks=frozenset())
        scores = (searching(view, unit, len(lot) - 1) for unit in lot)
        mine, theirs = max((a.total, b.total) for a, b in scores)

        def odds() -> Row:
            each = (chances(self.rules, mine, theirs + n, man) for n in range(self.space.levels))
            return np.array([1 - float(results.get(NONE, 0)) for results in each])

        found = self.rules.memo.get(("finds", mine, theirs), odds)[self.space.ground_at(man, ())[0]]

        def finds(at: Point) -> Row:
            row: Row = found * overlooked(view, man.spot, at)
            return row

        return finds


def _ids(units: Sequence[Unit]) -> tuple[str, ...]:
    return tuple(unit.id for unit in units)
