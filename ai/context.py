"""All that one decision is weighed against: the enemy's fire, the tasks, and who stands where."""

import weakref
from collections.abc import Callable, Collection, Hashable, Iterable, Sequence
from functools import cached_property, partial

import numpy as np

from ai.belief import Suspicion
from ai.curves import ramp
from ai.damage import Prices
from ai.forecast import next_spot
from ai.mind import Mind, checksum
from ai.objectives import turns_left
from ai.tasks import Assignment, Task, turns_to
from ai.threat_map import Fire, ThreatMap
from campaigns.engine import Unit, View
from campaigns.memo import Memo, T
from campaigns.table import Point
from campaigns.table.lattice import Row
from campaigns.tactics import Cells, tactics_for


class Context:
    def __init__(self, view: View, mind: Mind) -> None:
        self.view, self.mind, self.weight = view, mind, mind.doctrine(view)
        self.tactics = tactics_for(view)
        self.space, self.prices = self.tactics.space, Prices(self.tactics, self.weight)
        self.profile, self.turns_left = self.prices.profile, turns_left(view)
        self.suspicion = Suspicion(view, mind.belief)
        # For whatever follows from the view and the mind alone.
        self.kept = Memo(10_000).get

    @cached_property
    def tasks(self) -> dict[str, Task]:
        """Shared out afresh each turn, and when a unit or an objective has changed hands."""
        view, before = self.view, self.mind.tasks
        if self.mind.tasks_in == self.roll_call and all(t.aim != "hunt" for t in before.values()):
            return before
        army = [*view.friends, *view.army(view.side, "waiting")]
        return Assignment(self.prices, self.suspicion, self.mind.plan).tasks(army, before)

    @cached_property
    def roll_call(self) -> int:
        view = self.view
        army = [(unit.id, self.profile(unit).carrier is None) for unit in view.friends]
        return checksum(view.turn, view.holders, army, len(view.enemies), self.mind.plan)

    def standoff(self, unit: Unit) -> float:
        """How far from its objective a unit is content to stay, until the last turns."""
        return self.kept(("standoff", unit.id), lambda: self._standoff(unit))

    def _standoff(self, unit: Unit) -> float:
        view, profile, task = self.view, self.profile(unit), self.tasks[unit.id]
        if profile.role == "line" or profile.riders:
            return 0.0
        mates = (u for u in view.units.values() if self.tasks.get(u.id) == task)
        alone = all(self.profile(mate).role != "line" for mate in mates)
        if view.rules.claims(unit) and (self.turns_left <= 2 or alone):
            return 0.0
        far = min(profile.reach, view.table.depth) * self.weight["standoff"]
        return round(far if profile.role == "support" else view.table.depth / 6, 1)

    def turns(self, unit: Unit) -> Row:
        """The turns that a unit needs from each cell to be at its task."""
        return self.kept(
            ("turns", unit.id, self.profile(unit).pace),
            lambda: turns_to(self.prices, unit, self.tasks[unit.id], self.standoff(unit)),
        )

    @cached_property
    def _threats(self) -> ThreatMap:
        belief, suspects = self.mind.belief, self.suspicion.suspects + self.suspicion.awaited
        forecast = (
            partial(next_spot, self.space, belief) if belief.habits.rushes(self.view) else None
        )
        rooted = partial(belief.is_rooted, self.view)
        return ThreatMap(self.tactics, self.prices, suspects, forecast, rooted)

    @cached_property
    def _drawn(self) -> dict[str, Row]:
        """The fire that each friend draws from each enemy, where it stands."""
        return self._where_they_stand(self.alike(self.view.friends), self._threats.incoming)

    def alike(self, units: Sequence[Unit], facts: int = 3) -> Iterable[list[Unit]]:
        """Units in lots, of which the first can stand for all. They agree in so many `facts` of
        their profiles: weapon, body and role."""
        lots: dict[Hashable, list[Unit]] = {}
        for unit in units:
            key = (unit.type, *self.profile(unit)[:facts]) if self.space.alike else unit.id
            lots.setdefault(key, []).append(unit)
        return lots.values()

    def shots(self, units: Sequence[Unit]) -> dict[str, Row]:
        """This turn's fire by some units, where they stand."""
        return self._where_they_stand(self.alike(units, 1), self.threats.outgoing)

    def _where_they_stand(
        self, lots: Iterable[list[Unit]], fire: Callable[[Unit, Cells], Fire]
    ) -> dict[str, Row]:
        """This turn's fire by or on some units, found at once for each lot."""
        found: dict[str, Row] = {}
        for lot in lots:
            rows = fire(lot[0], np.array([self.space.cell(unit.spot) for unit in lot])).now.T
            found |= {unit.id: row for unit, row in zip(lot, rows, strict=True)}
        return found

    @cached_property
    def importance(self) -> Row:
        """How much more than its own worth each enemy is worth attacking: for its fire, and for
        the objective that it stands on."""
        view, threats, weight = self.view, self._threats, self.weight
        danger = np.max([np.zeros(len(threats.enemies)), *self._drawn.values()], axis=0)
        worth = np.array([self.prices.whole(enemy) for enemy in threats.enemies])
        contests = np.zeros(len(worth))
        for objective in view.scenario.objectives:
            contests += self.space.ranges(objective.at)[threats.cells] <= objective.radius
        late = 1 + 6 * ramp(self.turns_left, 4, 1)
        more = weight["silence"] * danger * (self.turns_left > 1)
        row: Row = 1 + (more + weight["contests"] * late * np.minimum(contests, 1)) / (worth + 1e-9)
        return row

    @cached_property
    def threats(self) -> ThreatMap:
        """With each enemy's prize raised by its importance, and by those who would suffer too."""
        threats, known = self._threats, len(self.view.enemies)
        threats.prizes *= self.importance[:, None]
        spots = np.array([self.view.table.middle(e.spot) for e in self.view.enemies]).reshape(-1, 2)
        spill = self.space.spill(np.linalg.norm(spots[:, None] - spots, axis=2))
        np.fill_diagonal(spill, 1.0)
        threats.prizes[:known] = spill @ threats.prizes[:known]
        return threats

    def engaged(self, lane: int | None = None) -> Row:
        """For each enemy: how many friends besides one are in his range, or a move from it.
        With a `lane`, only those at whom he would fire one weapon."""

        def count() -> Row:
            threats, profile = self._threats, self.profile
            friends = [u for u in self.view.friends if lane in (None, profile(u).lane)]
            gaps = threats.far[:, [self.space.cell(unit.spot) for unit in friends]]
            reach = [min(profile(e).reach, self.view.table.depth / 2) for e in threats.enemies]
            near = gaps <= np.array(reach)[:, None] + [profile(unit).pace for unit in friends]
            return np.asarray(np.maximum(near.sum(axis=1) - 1.0, 0)[:, None])

        return self.kept(("engaged", lane), count)

    @cached_property
    def line(self) -> "FiringLine":
        return FiringLine(self, self._drawn)


class FiringLine:
    """Where each friend stands or is about to, with the fire that it draws and gives there."""

    def __init__(self, context: Context, drawn: dict[str, Row]) -> None:
        # A cycle would keep every decision's arrays until the next full garbage collection.
        self.context: Context = weakref.proxy(context)
        threats, friends = context.threats, context.view.friends
        self.units = {unit.id: unit for unit in friends}
        self.spots: dict[str, Point] = {unit.id: unit.spot for unit in friends}
        self._rows = {key: row for row, key in enumerate(self.units)}
        self._lanes = np.array([context.profile(unit).lane for unit in friends])
        self._whole = threats.prizes[:, :2].sum(axis=1) + 1e-9
        self.drawn = np.array([drawn[key] for key in self.units]).reshape(
            len(friends), len(self._whole)
        )
        self.aimed = np.zeros_like(self.drawn)
        firers = [unit for unit in friends if context.profile(unit).fires]
        for key, shots in context.shots(firers).items():
            self.aimed[self._rows[key]] = self._spread(shots)
        self._start = (dict(self.spots), self.drawn.copy(), self.aimed.copy())
        self._kept = Memo(10_000)

    def kept(self, key: Hashable, find: Callable[[], T]) -> T:
        """Something that holds until anyone is placed or put back."""
        return self._kept.get(key, find)

    def _spread(self, shots: Row) -> Row:
        """One attack, spread over the enemies by how it likes them, as a share of each."""
        row: Row = shots**3 / (shots @ shots + 1e-12) / self._whole
        return row

    def place(self, unit: Unit, at: Point, fires: float) -> None:
        self.spots[unit.id], self._kept = at, Memo(10_000)
        if (row := self._rows.get(unit.id)) is not None:
            threats, cell = self.context.threats, np.array([self.context.space.cell(at)])
            self.drawn[row] = threats.incoming(unit, cell).now[:, 0]
            self.aimed[row] = fires and fires * self._spread(threats.outgoing(unit, cell).now[:, 0])

    def put_back(self, key: str) -> None:
        (spots, drawn, aimed), self._kept = self._start, Memo(10_000)
        if (row := self._rows.get(key)) is None:
            self.spots.pop(key, None)
        else:
            self.spots[key], self.drawn[row], self.aimed[row] = spots[key], drawn[row], aimed[row]

    def others(self, unit: Unit, without: Collection[str]) -> tuple[Row, Row]:
        """For each enemy: the fire that the rest draw from the weapon that would fire at a unit,
        and the share of him that their own fire takes."""
        lane = self.context.profile(unit).lane

        def add_up() -> tuple[Row, Row]:
            rest = np.ones(len(self._rows))
            rest[[self._rows[key] for key in without if key in self._rows]] = 0
            drawn, aimed = rest * (self._lanes == lane) @ self.drawn, rest @ self.aimed
            return drawn[:, None], aimed[:, None]

        return self.kept(("others", lane, *without), add_up)

    def is_under_fire(self, unit: Unit) -> bool:
        return bool(self.drawn[self._rows[unit.id]].any())

    def share(self, shots: Row) -> Row:
        """Shots as shares of their targets."""
        shares: Row = shots / self._whole[:, None]
        return shares

    def middles(self, without: Collection[str]) -> Row:
        """Where the rest stand, with all in one place at its middle."""
        middle = self.context.view.table.middle
        return self.kept(
            ("middles", *without),
            lambda: np.array([middle(spot) for _, spot in self.rest(without)]).reshape(-1, 2),
        )

    def rest(self, without: Collection[str]) -> Sequence[tuple[str, Point]]:
        return [(key, spot) for key, spot in self.spots.items() if key not in without]
