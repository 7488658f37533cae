"""The fire that a unit would give and take in each cell, from the rule set's own exact odds.

Arrays have a row for each enemy and a column for each cell. Their values are in worth.
"""

from collections.abc import Hashable, Sequence
from typing import NamedTuple

import numpy as np

from ai.damage import Prices, expected
from campaigns.engine import Unit
from campaigns.table.lattice import Row
from campaigns.tactics import Cells, Situation, Tactics

# A unit's own place, exactly, and not the cell nearest to it.
HERE = None
EVERYWHERE = slice(None)
Where = Cells | slice | None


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
        for column, band in enumerate((*space.bands, np.inf)):
            if mine.reach > (space.bands[column - 1] if column else 0):
                for level in range(space.levels):
                    situation = Situation(min(band, mine.reach), level)
                    found[level, column] = expected(tactics.attack(firer, target, situation))
        return found * (np.array((*space.bands, np.inf)) <= mine.reach)[:, None]

    return tactics.view.rules.memo.get(("chart", mine.weapon, prices.profile(target).body), draw)


class ThreatMap:
    """`enemies` are those in view, then those off the table, then the `suspects`."""

    def __init__(
        self, tactics: Tactics, prices: Prices, suspects: Sequence[tuple[Unit, float]] = ()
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
        self._placed = _column([enemy.at is not None for enemy in self.enemies])
        self._ready = self.counts * _column([profile.readiness for profile in profiles])
        self._rate = self.counts * _column([profile.rate for profile in profiles])
        self._closes = weight["enemy_closes"] * _column([p.closes > 0 for p in profiles])
        self._moves_first = _column([profile.moves_first for profile in profiles]) > 0
        self.lanes = np.array([profile.lane for profile in profiles], dtype=np.intp)
        self._spots = tuple(enemy.at or space.points[0] for enemy in self.enemies)
        self.cells = np.array([space.cell(spot) for spot in self._spots], dtype=np.intp)
        self.far, self._bands, self._rows = self._survey()
        # What each enemy is worth to attack. The planner raises it for those that matter most.
        self.prizes = np.array([prices.prices(enemy) for enemy in self.enemies]).reshape(-1, 4)
        self._kept: dict[Hashable, Row | Fire] = {}

    def _survey(self) -> tuple[Row, Cells, Row]:
        """Each enemy's distances; its range bands for a shot at it, for its own, and for its own
        after a move; and its arc, its sight after that move, and what others spot for it."""
        space, size = self.space, len(self.space.points)
        far = np.zeros((len(self.enemies), size))
        bands, rows = np.zeros((3, *far.shape), dtype=np.intp), np.zeros((3, *far.shape))
        for row, enemy in enumerate(self.enemies):
            if (spotted := space.spotted(enemy)) is not None:
                rows[2, row] = spotted
            if enemy.at:
                profile, arc = self.prices.profile(enemy), space.arc(enemy)
                step = profile.closes or profile.pace
                nearer, rows[1, row] = space.approach(enemy, step)
                far[row], rows[0, row] = space.ranges(enemy.at), 1.0 if arc is None else arc
                bands[:2, row] = self._banded(enemy, far[row])
                bands[2, row] = np.searchsorted(space.bands, nearer - space.table.gap)
        return far, bands, rows

    def _banded(self, enemy: Unit, far: Row) -> Cells:
        """It counts on no range that is only just made, nor on one that is only just avoided."""
        space = self.space

        def band() -> Cells:
            ranges = far - space.table.gap
            return np.searchsorted(space.bands, [ranges + space.margin, ranges - space.margin])

        return space.table.rows.get(("bands", enemy.at), band)

    def incoming(self, unit: Unit, where: Where, ground: int | None = None) -> Fire:
        """What each enemy would take from a unit, were it his only target."""
        profile = self.prices.profile(unit)
        key = ("in", profile.body, self.prices.prices(unit).tobytes(), ground)
        if known := self._known(key, unit, where):
            return known
        seen, cells, bands = self._lines(unit, where)
        levels = self.space.ground_at(unit, self.enemies)[:, cells]
        if where is HERE and not self._is_on_cell(unit):
            levels = np.array([[self.space.level(unit, enemy.at)] for enemy in self.enemies])
        levels = levels if ground is None else levels * 0 + ground
        if ("threats", key[1:3]) not in self._kept:
            charts = np.array([chart(self.prices, enemy, unit) for enemy in self.enemies])
            self._kept["threats", key[1:3]] = charts @ self.prices.prices(unit)
        table = self._kept["threats", key[1:3]]
        arc, glimpse, spotted = self._rows[:, :, cells]
        direct, moved = _look_up(table, levels, bands[1]), _look_up(table, levels, bands[2])
        moved *= glimpse
        now = np.maximum(direct * np.maximum(seen * arc, spotted), self._closes * moved)
        later = np.maximum(direct * np.maximum(seen, spotted), self.weight["enemy_closes"] * moved)
        return self._keep(key, unit, where, Fire(now * self._ready, later * self._rate))

    def outgoing(self, unit: Unit, where: Where) -> Fire:
        """What one of a unit's attacks would take from each enemy."""
        profile, space = self.prices.profile(unit), self.space
        if known := self._known(key := ("out", profile.weapon), unit, where):
            return known
        if space.alike and isinstance(where, np.ndarray):
            return Fire(*(rows[:, where] for rows in self.outgoing(unit, EVERYWHERE)))
        seen, cells, bands = self._lines(unit, where)
        levels = space.ground_of(self.enemies, unit)
        levels = levels if levels.shape[1] == 1 else levels[:, cells]
        if ("shots", profile.weapon) not in self._kept:
            charts = np.array([chart(self.prices, unit, enemy) for enemy in self.enemies])
            self._kept["shots", profile.weapon] = np.einsum("elbm,em->elb", charts, self.prizes)
        table, stays = self._kept["shots", profile.weapon], self.weight["stays_put"]
        if where is HERE and (arc := space.arc(unit)) is not None:
            seen = seen * (arc[self.cells, None] == 1)
        if (spotted := space.spotted(unit)) is not None:
            seen = np.maximum(seen, spotted[self.cells, None])
        direct = _look_up(table, levels, bands[0]) * seen
        moved = _look_up(table, levels, bands[2]) * self._rows[1][:, cells]
        later = (stays * direct + (1 - stays) * moved) * self._placed * np.minimum(self.counts, 1)
        now = np.where(self._moves_first, later, direct) * self._in_view
        return self._keep(key, unit, where, Fire(now, later * profile.rate))

    def _is_on_cell(self, unit: Unit) -> bool:
        """Whether its cell tells all about where it stands."""
        on_cell = self.space.points[self.space.cell(unit.spot)] == unit.at
        return on_cell and not self.view.rulings_on(unit)

    def _lines(self, unit: Unit, where: Where) -> tuple[Row, Cells | slice, Cells]:
        """Sight to each enemy, the columns for a place, and the range bands there."""
        cells = np.array([self.space.cell(unit.spot)]) if where is HERE else where
        seen = self.space.sight(self._spots, unit)[:, cells] * self._placed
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
        return (key, self.space.alike or unit.id)

    def _known(self, key: Hashable, unit: Unit, where: Where) -> Fire | None:
        if not self.enemies:
            size = 1 if where is HERE else len(np.zeros(len(self.space.points))[where])
            return Fire(np.zeros((0, size)), np.zeros((0, size)))
        known = self._kept.get(self._key(key, unit, where))
        if not isinstance(known, Fire):
            return None
        return known if where is HERE else Fire(known.now[:, where], known.later[:, where])

    def _keep(self, key: Hashable, unit: Unit, where: Where, fire: Fire) -> Fire:
        if where is HERE or where is EVERYWHERE:
            self._kept[self._key(key, unit, where)] = fire
        return fire


def _column(values: Sequence[float]) -> Row:
    return np.array(values, dtype=float)[:, None]


def _look_up(table: Row | Fire, levels: Cells, bands: Cells) -> Row:
    """Each enemy's entry for a ground level and a range band."""
    assert isinstance(table, np.ndarray)
    enemies, _, width = table.shape
    starts = np.arange(enemies)[:, None] * table[0].size
    return np.asarray(table.take(starts + levels * width + bands))
