"""The fire that a unit would give and take in each cell, from the rule set's own exact odds.

Arrays have a row for each enemy and a column for each cell. Their values are in worth.
"""

from collections.abc import Callable, Hashable, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ai.damage import Prices, attacks, expected
from campaigns.engine import Unit
from campaigns.table import Point
from campaigns.table.lattice import Mask, Row
from campaigns.tactics import Cells, Tactics

# A unit's own place, exactly, and not the cell nearest to it.
HERE = None
EVERYWHERE = slice(None)
Where = Cells | slice | None
# These rows are the bulk of the arithmetic, and need few digits.
_SHORT = np.float32
Bands = NDArray[np.int8]
# Where an enemy will be after a move of some length.
Forecast = Callable[[Unit, float], Point]


class Fire(NamedTuple):
    """`now` is before its side next acts, and `later` in each turn after that."""

    now: Row
    later: Row


def chart(prices: Prices, firer: Unit, target: Unit) -> Row:
    """What one attack is expected to do, by ground level, range band and measure."""
    tactics, mine = prices.tactics, prices.profile(firer)
    space = tactics.space

    def draw() -> Row:
        found = np.zeros((space.levels, len(space.bands) + 1, 4))
        for level, column, effects in attacks(tactics, firer, target, mine.reach):
            found[level, column] = expected(effects)
        return found

    return tactics.view.rules.memo.get(("chart", mine.weapon, prices.profile(target).body), draw)


class ThreatMap:
    """`enemies` are those in view, then those off the table, then the `suspects`. Those
    who are `rooted` are expected not to move."""

    def __init__(
        self,
        tactics: Tactics,
        prices: Prices,
        suspects: Sequence[tuple[Unit, float]] = (),
        forecast: Forecast | None = None,
        rooted: Callable[[Unit], bool] = lambda enemy: False,
    ) -> None:
        view, space, weight = tactics.view, tactics.space, prices.doctrine
        self.view, self.space, self.prices, self.weight = view, space, prices, weight
        guns = [u for u in view.army(1 - view.side, "support") if prices.profile(u).reach]
        guns = [unit for unit in guns if prices.profile(unit).rate]
        self.enemies = [*view.enemies, *guns, *(unit for unit, _ in suspects)]
        self.index = {enemy.id: row for row, enemy in enumerate(self.enemies)}
        profiles = [prices.profile(enemy) for enemy in self.enemies]
        counts = [1.0] * (len(view.enemies) + len(guns))
        self.counts = _column(counts + [weight["suspected"] * count for _, count in suspects])
        self._in_view = _column([row < len(view.enemies) for row in range(len(profiles))])
        self._placed = _column([enemy.at is not None for enemy in self.enemies]) > 0
        self._present = self._placed * np.minimum(self.counts, 1)
        self._ready = self.counts * _column([profile.readiness for profile in profiles])
        self._rate = self.counts * _column([profile.rate for profile in profiles])
        mobile = _column([not rooted(enemy) for enemy in self.enemies])
        self._comes = weight["enemy_closes"] * mobile
        self._closes = self._comes * _column([profile.closes > 0 for profile in profiles])
        self._leaves = (1 - weight["stays_put"]) * mobile
        self._moves_first = _column([profile.moves_first for profile in profiles]) > 0
        self.lanes = np.array([profile.lane for profile in profiles], dtype=np.intp)
        self._spots = tuple(enemy.at or space.points[0] for enemy in self.enemies)
        self.cells = np.array([space.cell(spot) for spot in self._spots], dtype=np.intp)
        self.far, self._bands, self._rows = self._survey(forecast)
        # What each enemy is worth to attack. The planner raises it for those that matter most.
        self.prizes = np.array([prices.prices(enemy) for enemy in self.enemies]).reshape(-1, 4)
        self._weapons = _kinds(self.enemies, [profile.weapon for profile in profiles])
        self._bodies = _kinds(self.enemies, [profile.body for profile in profiles])
        self._tables: dict[Hashable, Row] = {}
        self._kept: dict[Hashable, Fire] = {}

    def charts_of(self, target: Unit) -> Row:
        """Each enemy's `chart` against a unit."""
        firers, kinds = self._weapons
        return np.array([chart(self.prices, firer, target) for firer in firers])[kinds]

    def charts_against(self, firer: Unit) -> Row:
        """A unit's `chart` against each enemy."""
        targets, kinds = self._bodies
        return np.array([chart(self.prices, firer, target) for target in targets])[kinds]

    def _survey(self, forecast: Forecast | None) -> tuple[Row, Bands, Row]:
        """Each enemy's distances; its range bands for a shot at it, for its own, and for its own
        after a move; and its arc, its sight after that move, and what others spot for it."""
        space, size = self.space, len(self.space.points)
        far = np.zeros((len(self.enemies), size))
        bands = np.zeros((3, *far.shape), dtype=np.int8)
        rows = np.zeros((3, *far.shape), dtype=_SHORT)
        for row, enemy in enumerate(self.enemies):
            if (spotted := space.spotted(enemy)) is not None:
                rows[2, row] = spotted
            if enemy.at:
                arc = space.arc(enemy)
                far[row], bands[:, row], rows[1, row] = self._around(enemy)
                rows[0, row] = 1.0 if arc is None else arc
            if enemy.at and forecast:
                at, trust = forecast(enemy, self._step(enemy)), self.weight["forecast"]
                gaps = space.ranges(at) - 2 * space.margin - space.table.gap
                bands[2, row] = np.searchsorted(space.bands, gaps)
                rows[1, row] += trust * (space.sight((at,), enemy)[0] - rows[1, row])
        return far, bands, rows

    def _step(self, enemy: Unit) -> float:
        profile = self.prices.profile(enemy)
        return profile.closes or profile.pace

    def _around(self, enemy: Unit) -> tuple[Row, Bands, Row]:
        space, step = self.space, self._step(enemy)

        def measure() -> tuple[Row, Bands, Row]:
            far, (nearer, glimpse) = space.ranges(enemy.spot), space.approach(enemy, step)
            # It counts on no range that is only just made, nor on one that is only just avoided.
            ranges = np.array([far + space.margin, far - space.margin, nearer]) - space.table.gap
            return far, np.searchsorted(space.bands, ranges).astype(np.int8), glimpse

        if not space.alike:
            return measure()
        return space.table.rows.get(("around", enemy.at, step, space.routes(enemy)[0]), measure)

    def incoming(self, unit: Unit, where: Where, ground: int | None = None) -> Fire:
        """What each enemy would take from a unit, were it his only target."""
        body, prices = self.prices.profile(unit).body, self.prices.prices(unit)
        key = ("in", body, prices.tobytes(), ground)
        if known := self._known(key, unit, where):
            return known
        seen, cells, bands = self._lines(unit, where)
        if where is HERE and not self._is_on_cell(unit):
            levels = np.array([[self.space.level(unit, enemy.at)] for enemy in self.enemies])
        else:
            levels = self.space.ground_at(unit, self.enemies)[:, cells]
        levels = levels if ground is None else levels * 0 + ground
        if key[:3] not in self._tables:
            self._tables[key[:3]] = (self.charts_of(unit) @ prices).astype(_SHORT)
        arc, glimpse, spotted = self._rows[:, :, cells]
        direct, moved = _look_up(self._tables[key[:3]], levels, bands[1:])
        moved *= glimpse
        now = np.maximum(direct * np.maximum(seen * arc, spotted), self._closes * moved)
        later = np.maximum(direct * np.maximum(seen, spotted), self._comes * moved)
        return self._keep(key, unit, where, Fire(now * self._ready, later * self._rate))

    def outgoing(self, unit: Unit, where: Where) -> Fire:
        """What one of a unit's attacks would take from each enemy."""
        profile, space = self.prices.profile(unit), self.space
        if known := self._known(key := ("out", profile.weapon), unit, where):
            return known
        seen, cells, bands = self._lines(unit, where)
        levels = space.ground_of(self.enemies, unit)
        levels = levels if levels.shape[1] == 1 else levels[:, cells]
        if key not in self._tables:
            charts = self.charts_against(unit)
            self._tables[key] = np.einsum("elbm,em->elb", charts, self.prizes).astype(_SHORT)
        if where is HERE and (arc := space.arc(unit)) is not None:
            seen = seen & (arc[self.cells, None] == 1)
        direct, moved = _look_up(self._tables[key], levels, bands[::2])
        spotted = space.spotted(unit)
        direct *= seen if spotted is None else np.maximum(seen, spotted[self.cells, None])
        moved *= self._rows[1][:, cells]
        later = (direct + self._leaves * (moved - direct)) * self._present
        now = np.where(self._moves_first, later, direct) * self._in_view
        return self._keep(key, unit, where, Fire(now, later * profile.rate))

    def _is_on_cell(self, unit: Unit) -> bool:
        """Whether its cell tells all about where it stands."""
        on_cell = self.space.points[self.space.cell(unit.spot)] == unit.at
        return on_cell and not self.view.rulings_on(unit)

    def _lines(self, unit: Unit, where: Where) -> tuple[Mask, Cells | slice, Bands]:
        """Sight to each enemy, the columns for a place, and the range bands there."""
        cells = np.array([self.space.cell(unit.spot)]) if where is HERE else where
        seen = self.space.sight(self._spots, unit)[:, cells] & self._placed
        bands = self._bands[:, :, cells]
        if where is HERE and not self._is_on_cell(unit):
            known = len(self.view.enemies)
            bands[:2, :known, 0], seen[:known, 0] = self._exactly(unit)
        return seen, cells, bands

    def _exactly(self, unit: Unit) -> tuple[Cells, list[bool]]:
        """The range band and the sight from a unit's own place to each enemy in view."""
        view, space = self.view, self.space

        def look() -> tuple[Cells, list[bool]]:
            bands = np.searchsorted(space.bands, [view.apart(unit, e) for e in view.enemies])
            near = zip(view.enemies, (bands < len(space.bands)).tolist(), strict=True)
            return bands, [close and space.sees(unit, enemy) for enemy, close in near]

        return view.kept(("lines", unit.id, unit.at, view.rules.facings(unit)), look)

    def _key(self, key: Hashable, unit: Unit, where: Where) -> Hashable:
        if where is HERE:
            return (key, unit.id, unit.at, self.view.rules.facings(unit))
        return (
            key,
            self.space.alike or unit.id,
            where is EVERYWHERE or np.asarray(where).tobytes(),
        )

    def _known(self, key: Hashable, unit: Unit, where: Where) -> Fire | None:
        if not self.enemies:
            size = 1 if where is HERE else len(np.zeros(len(self.space.points))[where])
            return Fire(np.zeros((0, size)), np.zeros((0, size)))
        known = self._kept.get(self._key(key, unit, where))
        if known or not isinstance(where, np.ndarray):
            return known
        whole = self._kept.get(self._key(key, unit, EVERYWHERE))
        return whole and self._keep(
            key, unit, where, Fire(*(rows.take(where, 1) for rows in whole))
        )

    def _keep(self, key: Hashable, unit: Unit, where: Where, fire: Fire) -> Fire:
        self._kept[self._key(key, unit, where)] = fire
        return fire


def _kinds(units: Sequence[Unit], keys: Sequence[Hashable]) -> tuple[list[Unit], list[int]]:
    """One unit for each different key, and which of those stands for each unit."""
    samples = dict(zip(keys, units, strict=True))
    places = {key: place for place, key in enumerate(samples)}
    return list(samples.values()), [places[key] for key in keys]


def _column(values: Sequence[float]) -> Row:
    return np.array(values, dtype=_SHORT)[:, None]


def _look_up(table: Row, levels: Cells, bands: Bands) -> Row:
    """Each enemy's entry for a ground level and each of some range bands."""
    enemies, _, width = table.shape
    starts = np.arange(enemies)[:, None] * table[0].size
    return np.asarray(table.take(starts + levels * width + bands, mode="clip"))
