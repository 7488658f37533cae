"""The shots that one unit would give and take from each spot that it could end its card on."""

import math
from functools import cached_property

import numpy as np

from ai.considerations import Cells
from ai.planners.activation.firefight import Firefight
from campaigns.engine import Unit, stats
from campaigns.rules.cards.bases import EVADING
from campaigns.rules.cards.deck import cards
from campaigns.rules.cards.observation import (
    faces,
    has_flak,
    is_behind,
    protection,
    screens,
    spotters,
)
from campaigns.table.lattice import Mask, Row, off_arcs
from campaigns.table.waypoints import inside


class Exchanges:
    """Each row has a value for each of `cells`, and last for where the unit stands now.

    A unit moves or shoots, so whoever walks into range is shot first: a spot is judged by the
    cards that each side will get to fire from now to the horizon.
    """

    def __init__(self, field: Firefight, unit: Unit, cells: Cells, evading: bool = False) -> None:
        self.field, self.unit, self.view = field, unit, field.view
        self.cells = np.append(cells, field.here(unit))
        self.x = np.append(field.lattice.x[cells], unit.spot[0])
        self.y = np.append(field.lattice.y[cells], unit.spot[1])
        self.evading = evading or EVADING in unit.marks
        self.enemies = field.view.enemies
        self.far = {e.id: np.hypot(self.x - e.spot[0], self.y - e.spot[1]) for e in self.enemies}
        self._nearest = {enemy: row.min() for enemy, row in self.far.items()}
        self.seen = {enemy.id: self._seen(enemy) for enemy in self.enemies}

    def _seen(self, enemy: Unit) -> Mask:
        field = self.field
        if self._is_remote(enemy, max(map(field.rules.pace, (enemy, self.unit)))):
            return np.ones(len(self.cells), dtype=bool)
        seen: Mask = field.sight.row(enemy.spot)[self.cells]
        seen[-1] = field.rules.sees(self.view, self.unit, enemy)
        return seen

    def _is_remote(self, enemy: Unit, moves: float) -> bool:
        """Whether moving that far would leave the enemy out of range of every cell."""
        return bool(self._nearest[enemy.id] > self.field.range + moves + self.field.table.slack)

    def _within(self, enemy: Unit, margin: float) -> Mask:
        """In sight and range. Only where it stands is the range known to the last half inch."""
        field = self.field
        near = self.far[enemy.id] <= field.range + margin
        near[-1] = field.rules.range(self.view, self.unit, enemy, field.range) <= field.range
        mask: Mask = near & self.seen[enemy.id]
        return mask

    def _in_arc(self, enemy: Unit) -> Mask:
        ways = np.degrees(np.arctan2(self.x - enemy.spot[0], self.y - enemy.spot[1]))
        half = self.field.rules.tables["bases"]["arc"] / 2 + self.field.doctrine["arc_margin"]
        mask = np.zeros(len(ways), dtype=bool)
        for facing in self.field.rules.facings(enemy):
            mask |= off_arcs(facing, ways) <= half
        mask[-1] = faces(self.view, enemy, self.unit)
        return mask

    def _moves_to_engage(self, mover: Unit, enemy: Unit) -> Row:
        """The cards that a unit needs before it and an enemy are in range and sight."""
        gap = np.maximum(self.far[enemy.id] - self.field.range, 0.0)
        moves: Row = np.maximum(np.ceil(self.field.moves(mover, gap)), 1)
        return moves + self.field.doctrine["round_corner"] * ~self.seen[enemy.id]

    @cached_property
    def sheltered(self) -> Mask:
        mask: Mask = self.field.sheltered(self.unit)[self.cells]
        mask[-1] = bool(self.field.rules.cover(self.view, self.unit))
        return mask

    def _screened(self, enemy: Unit) -> Mask:
        mask = self.sheltered
        for spot, _ in self._own_screens:
            mask = mask | is_behind(self.field.rules, spot, (self.x, self.y), enemy.spot)
        return mask

    @cached_property
    def _own_screens(self) -> list[tuple[tuple[float, float], str]]:
        rules = self.field.rules
        fire = rules.tables["fire"]
        near = rules.pace(self.unit) + fire["behind"] + fire["screen"]
        return [s for s in screens(self.view, self.unit) if math.dist(s[0], self.unit.spot) <= near]

    def _shot_at(self, enemy: Unit) -> Row:
        """What one direct shot at an enemy would be worth, were it in range."""
        field = self.field
        covered = np.full(len(self.cells), protection(self.view, enemy, None) not in ("", EVADING))
        for spot, _ in screens(self.view, enemy):
            if math.dist(spot, enemy.spot) < field.range / 2:
                covered |= is_behind(field.rules, spot, enemy.spot, (self.x, self.y))
        return np.where(covered, *(field.blow(self.unit, enemy, c) for c in (True, False)))

    @cached_property
    def engaged(self) -> dict[str, Mask]:
        return {e.id: self._within(e, -self.field.table.slack / 2) for e in self.enemies}

    @cached_property
    def prospects(self) -> dict[str, Row]:
        """For each enemy, the harm that the unit could do it in the turns to come."""
        field, weight, found = self.field, self.field.doctrine, {}
        # Guns and garrisons wait for the enemy to come to them.
        posted = self.unit.type in weight.standoff or field.is_posted(self.unit)
        closing = 0.0 if posted else weight["closing"]
        for enemy in self.enemies:
            if self._is_remote(
                enemy, field.rules.pace(self.unit) * max(field.horizon - 1, 0) * (closing > 0)
            ):
                found[enemy.id] = np.zeros(len(self.cells))
                continue
            waits = np.where(self.engaged[enemy.id], 0, self._moves_to_engage(self.unit, enemy))
            shots = np.maximum(field.horizon - waits, 0) * np.where(waits, closing, 1)
            found[enemy.id] = self._shot_at(enemy) * shots
        if "indirect" in stats(field.rules, self.unit):
            for enemy in field.observed(self.unit):
                covered = bool(field.rules.cover(self.view, enemy))
                shelling = field.blow(self.unit, enemy, covered) * field.horizon
                found[enemy.id] = np.maximum(found[enemy.id], shelling)
        return found

    def _exchange(self, firer: Unit, covered: Mask, now: Row, later: Row) -> Row:
        """The harm from one enemy that gets `now` shots this turn and `later` shots after it.

        Two rows: what comes before the unit's next card, and what it could still move away from.
        """
        field, weight = self.field, self.field.doctrine
        if not (now.any() or later.any()):
            return np.zeros((2, len(self.cells)))
        flak = "flies" in stats(field.rules, firer) and has_flak(self.view, self.unit)
        halved, full = (field.blow(firer, self.unit, cover, flak) for cover in (True, False))
        each = np.where(covered, halved, full)
        # It shoots one target, and would shoot a friend instead. Counting all of its fire against
        # everyone would freeze us.
        rivals = [v for target, v in field.lines(firer).items() if target != self.unit.id]
        backing = weight["backing"] * field.backing(self.unit, firer) if firer.at else 0.0
        share = each / (each + weight["fire_shared"] * sum(rivals) + backing + 1e-9)
        share *= 1 - weight["displaced"] * np.minimum(max(rivals, default=0.0) / (each + 1e-9), 1)
        first = np.clip(later - field.horizon * field.rate(firer) + field.rate(firer), 0, 1) / 2
        first = np.minimum(first, later)
        soon = (halved if self.evading else each) * now + each * first
        return np.stack([share * soon, share * each * (later - first)])

    @cached_property
    def threats(self) -> dict[str, Row]:
        """For each enemy, the harm that it is expected to do the unit."""
        field, weight, found = self.field, self.field.doctrine, {}
        held, watched = cards(self.view), {}
        for enemy in self.enemies:
            if self._is_remote(enemy, field.rules.pace(enemy)):
                watched[enemy.id] = np.zeros(len(self.cells), dtype=bool)
                found[enemy.id] = np.zeros((2, len(self.cells)))
                continue
            inside_it = self._within(enemy, field.table.slack / 4)
            watched[enemy.id] = bears = inside_it & self._in_arc(enemy)
            waits = np.where(inside_it, 1.0 * ~bears, self._moves_to_engage(enemy, enemy))
            card = float(enemy.id in held)
            later = np.clip(field.horizon + card - waits, 0, field.horizon)
            # An enemy that is two moves away can be dealt with when it has made one of them.
            later = later * np.where(inside_it, 1, weight["enemy_closes"] * (waits < 2))
            found[enemy.id] = self._exchange(
                enemy, self._screened(enemy), np.where(bears, card, 0.0), later
            )
        for firer in field.active(1 - self.unit.side):
            row = stats(field.rules, firer)
            if "flies" in row:
                open_to_it = ~inside(field.table, field.rules.tables["fire"]["no_air"])[self.cells]
            elif "indirect" in row:
                eyes = [watched[u.id] for u in spotters(self.view, firer) if u.id != firer.id]
                open_to_it = np.any([np.zeros(len(self.cells), dtype=bool), *eyes], axis=0)
            else:
                continue
            now = open_to_it * float(firer.id in held)
            later = open_to_it * field.horizon * field.rate(firer)
            harm = self._exchange(firer, self.sheltered, now, later)
            found[firer.id] = np.maximum(found.get(firer.id, 0.0), harm)
        return found
