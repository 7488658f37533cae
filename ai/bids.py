"""Scoring each kind of action against doing nothing."""

from collections.abc import Collection, Sequence
from itertools import starmap
from typing import NamedTuple

import numpy as np

from ai import considerations as measure
from ai import riding, works
from ai.considerations import Stand
from ai.context import Context
from ai.scoring import Scorer, Terms, total
from ai.targets import FirePlan
from ai.tasks import may_leave
from ai.threat_map import HERE
from campaigns.engine import Decision, Unit
from campaigns.table import Point
from campaigns.table.lattice import Row
from campaigns.tactics import (
    Action,
    Attack,
    Cells,
    Leave,
    Manoeuvre,
    Option,
    Pick,
    Ride,
    Screen,
    Search,
    Work,
)

# Cells are close to exact, so only the best few are put to the rules.
_TRIES = 6
_NIL: Row = np.zeros(1)
# The worth of each of a unit's shots and where it ends, the best first.
Lines = list[tuple[float, Point]]


class Bid(NamedTuple):
    """An action at its best spot, with the named terms that add up to its gain."""

    action: Action
    terms: dict[str, float]
    spot: Point | None = None
    fires: float = 0.0

    @property
    def gain(self) -> float:
        return sum(self.terms.values())

    @property
    def pick(self) -> Pick:
        return Pick(self.action, self.spot)


def bid_at(action: Action, terms: Terms, index: int, spot: Point) -> Bid:
    """The bid for one of an action's cells."""
    found = {name: float(row[index % len(row)]) for name, row in terms.items()}
    fires = np.ravel(getattr(action, "fires", 0.0))
    return Bid(action, found, spot, float(fires[index % len(fires)]))


class Bidder:
    """Bids take account of those that have been `place`d."""

    def __init__(self, context: Context) -> None:
        self.context, self.weight, self.view = context, context.weight, context.view
        self.scorer, self.fire = Scorer(context), FirePlan(context)
        self.defaults: dict[tuple[str, str], Attack] = {}
        self._placed: list[Bid] = []
        self._later: dict[tuple[object, ...], Terms] = {}
        self._lasting: dict[tuple[str, frozenset[str], float], Unit] = {}

    def expect(self, actions: Sequence[Action]) -> None:
        """Note the attacks that will be made unless others are ordered."""
        for attack in actions:
            if isinstance(attack, Attack) and attack.default:
                self.defaults[attack.units[0].id, attack.weapon] = attack
                self.fire.place(attack)

    def bid(self, action: Action, company: float = 0.0, by: Decision | None = None) -> Bid | None:
        """None if it cannot be done. With `by`, only at a spot which that decision allows."""
        match action:
            case Manoeuvre():
                bid = self._manoeuvre(action, company, by)
            case Attack():
                bid = self._attack(action)
            case Search():
                bid = self._search(action, by)
            case Work():
                bid = self._best(action, action.cells, works.terms(self.context, action), by)
            case Screen():
                bid = Bid(action, self._screen(action))
            case Ride():
                bid = Bid(action, riding.boarding(self.scorer, action))
            case Leave():
                worth = sum(map(self.context.prices.worth, action.units))
                bid = Bid(action, {"gets away": 3 * worth}) if may_leave(self.view) else None
            case Option():
                bid = Bid(action, dict(action.merit))
        return bid and bid._replace(terms=bid.terms | self._costs(action))

    def place(self, bid: Bid) -> None:
        self._placed.append(bid)
        if isinstance(bid.action, Attack):
            self.fire.place(bid.action)
        elif isinstance(bid.action, Manoeuvre):
            (x, y), units = bid.action.units[0].spot, bid.action.units
            to_x, to_y = bid.spot or (x, y)
            for unit in units:
                at = (unit.spot[0] + to_x - x, unit.spot[1] + to_y - y)
                self.context.line.place(unit, at, bid.fires)

    def lift(self, bid: Bid) -> None:
        self._placed = [other for other in self._placed if other is not bid]
        if isinstance(bid.action, Attack):
            self.fire.lift(bid.action)
            if default := self.defaults.get((bid.action.units[0].id, bid.action.weapon)):
                self.fire.place(default)
        elif isinstance(bid.action, Manoeuvre):
            for unit in bid.action.units:
                self.context.line.put_back(unit.id)

    def _costs(self, action: Action) -> dict[str, float]:
        """What it does to anyone at once, and what it uses up."""
        context, terms = self.context, {}
        if action.spends and context.turns_left > 1:
            terms["worth keeping"] = -self.weight["thrift"] * action.spends
        for unit, effects in () if isinstance(action, Attack) else action.effects:
            name, sign = ("losses", -1) if unit.side == self.view.side else ("harm done", 1)
            terms[name] = terms.get(name, 0.0) + sign * context.prices.value(effects, unit)
        return terms

    def _best(self, action: Action, cells: Cells, terms: Terms, by: Decision | None) -> Bid | None:
        """At the best of some cells that no other bid has taken."""
        space, scores = self.context.space, total(terms) + np.zeros(len(cells))
        for other in self._placed:
            if other.spot and type(other.action) is type(action):
                scores[space.distances(other.spot)[cells] < space.room] = -np.inf
        if isinstance(action, Manoeuvre) and space.table.places:
            moves = [b for b in self._placed if b.spot and isinstance(b.action, Manoeuvre)]
            taken = [b.spot for b in moves if b.spot for _ in b.action.units]
            moving = [u.id for b in moves for u in b.action.units] + [u.id for u in action.units]
            scores[~space.vacant(moving, taken)[cells]] = -np.inf
        for index in np.argsort(-scores, kind="stable")[:_TRIES].tolist():
            spot = space.points[cells[index]]
            if scores[index] == -np.inf:
                break
            if by is None or by.allows(self.view, Pick(action, spot).order):
                return bid_at(action, terms, index, spot)
        return None

    # Moving, and changing where it stands.

    def _manoeuvre(self, action: Manoeuvre, company: float, by: Decision | None) -> Bid | None:
        context, cells = self.context, action.cells
        if cells is not None and not len(cells):
            return None
        gains = self._party_gains(action, company)
        if cells is None:
            found = {name: float(row[0]) for name, row in gains.items()}
            found["effort"] = -self.weight["effort"] * (not np.any(action.fires) or 0.5)
            return Bid(action, found, None, float(np.max(action.fires)))
        if context.profile(action.units[0]).carrier is None:
            return self._best(action, cells, gains | self._effort(action, cells, gains), by)
        # A passenger has no place to compare with. He gets out when riding on would gain little.
        bid = self._best(action, cells, gains, by)
        gain = self.scorer.drive(action.units[0]) * riding.time_to_get_out(context, action.units[0])
        return bid and bid._replace(terms={"time to get out": gain})

    def rated(self, action: Manoeuvre) -> Terms:
        """The terms of a move on foot, in each of its cells."""
        assert action.cells is not None
        gains = self._party_gains(action, 0.0)
        costs = {name: np.full(1, cost) for name, cost in self._costs(action).items()}
        return gains | self._effort(action, action.cells, gains) | costs

    def _party_gains(self, action: Manoeuvre, company: float) -> Terms:
        gains: Terms = {}
        for lot in self.context.alike(action.units):
            for name, row in self._gains(action, lot[0], company).items():
                # One figure is enough to claim an objective.
                join, row = (np.maximum, row) if name == "claim" else (np.add, row * len(lot))
                gains[name] = join(gains[name], row) if name in gains else row
        return gains

    def _gains(self, action: Manoeuvre, unit: Unit, company: float) -> Terms:
        """What one of its units gains in each cell over staying as it is."""
        context, scorer, space = self.context, self.scorer, self.context.space
        before = context.line.units.get(unit.id, unit)
        where = action.cells
        if where is not None and unit is not action.units[0]:
            step = space.cell(unit.spot) - space.cell(action.units[0].spot)
            where = np.clip(where + step, 0, len(space.points) - 1)
        together = [member.id for member in action.units]
        stand = Stand(
            unit, where, action.fires, together, company + len(together) - 1, action.ground
        )
        still = Stand(before, HERE, float(context.profile(before).fires), together, stand.company)
        # Later turns come first, since they chart every cell and this turn can then look them up.
        later, going = self._later_gains(action, stand, before), scorer.this_turn(stand)
        staying = context.line.kept((unit.id, company, *together), lambda: scorer.this_turn(still))
        gains = {name: going.get(name, _NIL) - staying.get(name, _NIL) for name in going | staying}
        if eased := context.profile(before).suppressed - context.profile(unit).suppressed:
            freed = eased * context.prices.prices(unit)[2] * (context.turns_left > 1)
            gains["back in hand"] = np.full(1, freed)
        return gains | later

    def _later_gains(self, action: Manoeuvre, stand: Stand, before: Unit) -> Terms:
        """Later turns are judged by what lasts: its state, but not that it has just moved."""
        unit, ground = stand.unit, action.ground if action.lasting else None
        if (key := (action, unit.id)) not in self._later:
            there = self.scorer.later_turns(
                Stand(self._as(before, unit), stand.where, ground=ground)
            )
            here = self._later_here(self._as(before, unit.but(facing=before.facing)))
            self._later[key] = {name: row - here.get(name, 0.0) for name, row in there.items()}
        return self._later[key]

    def _as(self, before: Unit, after: Unit) -> Unit:
        if (after.marks, after.facing) == (before.marks, before.facing):
            return before
        made = before.but(marks=after.marks, facing=after.facing)
        return self._lasting.setdefault((made.id, made.marks, made.facing), made)

    def _later_here(self, unit: Unit) -> Terms:
        if (key := (unit.id, unit.marks)) not in self._later:
            self._later[key] = self.scorer.later_turns(Stand(unit, HERE))
        return self._later[key]

    def _effort(self, action: Manoeuvre, cells: Cells, gains: Terms) -> Terms:
        """Every move costs the player's hands: more for a nudge, and more for going back."""
        context, weight, unit = self.context, self.weight, action.units[0]
        stand, here, count = Stand(unit, cells), Stand(unit, HERE), len(action.units)
        effort = weight["effort"] * count**0.5
        posted = measure.is_posted(context, unit)
        if posted:
            # To move what has only just been set out is the most galling.
            effort += weight["settled"] * count * (4 if self.view.turn == 1 else 1)
        else:
            effort += weight["dawdling"] * count * self.scorer.drive(unit)
        terms = {
            "effort": np.full(1, -effort),
            "nudge": weight["nudge"] * count * measure.nudge(context, stand),
            "second thoughts": weight["second_thoughts"]
            * count
            * measure.second_thoughts(context, stand),
        }
        # A short leg that is the only way on, as up to a bridge or in a ford, is worth making.
        gone = measure.advance(context, stand) - measure.advance(context, here)
        if not posted and gone.max() > 0 and context.turns_left > 1:
            needful = gone >= gone.max() * 0.9
            nearly_there = measure.advance(context, here)[0] > -0.5 and gains["claim"].max() < 0.1
            if not (nearly_there or (terms["nudge"][gone >= gone.max() / 3] == 0).any()):
                terms["nudge"] = terms["nudge"] * ~needful
            if gone.max() < 0.6:
                risk = np.minimum(gains.get("exposure", 0.0), gains.get("harm risked", 0.0))
                terms["the only way on"] = needful * (risk > -1e-3) * effort
        return terms

    # Fire.

    def _attack(self, action: Attack) -> Bid | None:
        if any(unit.side == self.view.side for unit, _ in action.effects):
            return None  # No player forgives fire on its own men.
        terms = self._attack_terms(action)
        if default := self.defaults.get((action.units[0].id, action.weapon)):
            base = self._attack_terms(default)
            terms = {name: terms.get(name, 0.0) - base.get(name, 0.0) for name in terms | base}
        return Bid(action, terms)

    def _attack_terms(self, action: Attack) -> dict[str, float]:
        context, weight, firer = self.context, self.weight, action.units[0]
        harm = weight["harm_dealt"] * self.fire.adds(action)
        terms = {"harm dealt": harm}
        if context.turns_left == 1:
            return terms
        if action.turns > 1:
            # Its next shot is lost, if the target is still there then.
            terms["later fire"] = -harm * (1 - 1 / (1 + weight["stays_put"] * (action.turns - 1)))
        if action.reveals:
            shown = Stand(firer.unmark("hidden"), HERE, 1.0, [firer.id])
            risk = measure.harm_risked(context, shown)[0] * context.profile(firer).shows
            terms["harm risked"] = weight["harm_risked"] * (1 - weight["hidden_risk"]) * float(risk)
            terms["ambush"] = (
                -weight["ambush"]
                * context.prices.worth(firer)
                * (1 if context.profile(firer).shows else 0.5)
            )
        return terms

    def _screen(self, action: Screen) -> dict[str, float]:
        """The fire that it stops this turn, less its own side's."""
        theirs, ours = self.context.line.kept(action.waiting, lambda: self._lines(action.waiting))

        def spared(spot: Point, lines: Lines) -> float:
            """What the best of some lines of fire from a spot loses."""
            left = (fire for fire, end in lines if not action.blocks(spot, end))
            return lines[0][0] - next(left, 0.0)

        stopped, masked = (sum(starmap(spared, firers)) for firers in (theirs, ours))
        return {
            "fire screened": action.chance * stopped,
            "own fire masked": -action.chance * masked,
            "effort": -self.weight["effort"] * 2,
        }

    def _lines(self, waiting: Collection[str]) -> list[list[tuple[Point, Lines]]]:
        """For the enemy and then its own side: where each stands who has yet to fire, and his
        lines of fire."""
        context, friends, enemies = self.context, self.view.friends, self.view.enemies
        drawn, shots = context.line.drawn, context.shots(friends)

        def best_first(fire: Row, others: Sequence[Unit]) -> Lines:
            ranks = np.argsort(-fire)[: np.count_nonzero(fire)].tolist()
            return [(float(fire[n]), others[n].spot) for n in ranks]

        theirs = (
            (enemy.spot, best_first(drawn[:, n] / context.profile(enemy).readiness, friends))
            for n, enemy in enumerate(enemies)
            if enemy.id in waiting
        )
        ready = (unit for unit in friends if unit.id in waiting)
        ours = ((unit.spot, best_first(shots[unit.id][: len(enemies)], enemies)) for unit in ready)
        return [[(spot, lines) for spot, lines in side if lines] for side in (theirs, ours)]

    def _search(self, action: Search, by: Decision | None) -> Bid | None:
        context = self.context
        left = context.suspicion.density
        for other in self._placed:
            if isinstance(other.action, Search) and other.spot:
                left = left * (1 - other.action.finds(other.spot))
        spots = [suspect.spot for suspect, _ in context.suspicion.suspects]
        found = np.array([action.finds(spot) @ left for spot in spots])
        terms = {
            "enemy found": self.weight["spotting"] * (np.sqrt(1 + 2 * found) - 1),
            "effort": np.full(1, -self.weight["effort"] * 2),
        }
        return self._best(action, np.array([*map(context.space.cell, spots)], np.intp), terms, by)
