"""Compiling a view of a battle, through its rule set's tactics, into the model's arrays."""

from collections.abc import Hashable, Sequence
from functools import cached_property, partial
from typing import Any

import numpy as np

from ai.damage import Prices
from ai.doctrine import doctrine_for
from ai.mind import checksum
from ai.search import arrays
from ai.search.arrays import Array, Model, State, filled
from ai.search.neurons import WIDTH
from ai.search.odds import fire_tables
from ai.search.terrain import Going, Terrain, ground_levels
from ai.search.weights import players, policy_for
from campaigns.engine import Board, Unit, View
from campaigns.engine.scoring import escaped, fielded
from campaigns.table import Point
from campaigns.tactics import Drill, tactics_for

_STATUS = {"table": arrays.ON_TABLE, "support": arrays.SUPPORT, "withdrawn": arrays.AWAY}
_STATUS |= dict.fromkeys(("reserve", "waiting"), arrays.RESERVE)


def _number(known: dict[Hashable, Any], key: Hashable, example: Any) -> int:
    known.setdefault(key, example)
    return list(known).index(key)


def open_view(board: Board) -> View:
    """A whole world, as if one side could see all of it."""
    fields = {name: getattr(board, name) for name in Board._fields}
    return View(**fields, side=0, secret={}, unseen=())


class Compiler:
    """Every unit has a row, hidden ones too: the view says what they are, though not where."""

    def __init__(self, view: View) -> None:
        self.view, self.tactics = view, tactics_for(view)
        self.space, self.tempo = self.tactics.space, self.tactics.tempo()
        known = {unit.id: unit for unit in view.unseen} | view.units
        self.units = sorted(known.values(), key=lambda unit: (unit.side, unit.id))
        self.index = {unit.id: row for row, unit in enumerate(self.units)}
        self.drills = [self.tactics.drill(unit) for unit in self.units]
        victory, scenario = self.tactics.victory(), view.scenario
        limits = victory.limits or (victory, victory)
        self._limits = [sorted(limits, key=lambda v: -v.margins[side]) for side in (0, 1)]
        aims = (scenario.objectives, *(army.edge for army in scenario.sides))
        tables = view.rules.memo.get("checksum", lambda: checksum(view.rules.tables))
        self.terrain_key = ("terrain", tables, aims, self.space.routes(self.units[0])[0])
        self.terrain = view.table.kept.get(
            self.terrain_key, lambda: Terrain(self.space, scenario, self.tempo.finds_within)
        )
        self._firers: dict[Hashable, tuple[Unit, float]] = {}
        self._targets: dict[Hashable, Unit] = {}
        self._goings: dict[Hashable, Going] = {}
        self._grounds: dict[Hashable, Unit] = {}
        rows = [row for drill in self.drills for row in self._forms(drill)]
        self.forms = filled(arrays.FORM, rows).reshape(-1, arrays.FORMS)

    def _forms(self, drill: Drill) -> list[dict[str, Any]]:
        found: dict[int, dict[str, Any]] = {}
        states = (drill.fresh, drill.moved, drill.suppressed, drill.hurt, drill.routing)
        forms = [unit or drill.fresh for unit in states]
        for unit in (unit for unit in forms if id(unit) not in found):
            profile, left = self.tactics.profile(unit), self.tactics.left(unit)
            going = Going(unit, profile.pace, min(drill.closes, profile.pace))
            shelter = (self.space.routes(unit)[0], hash(self.space.shelter(unit).tobytes()))
            firer = (unit, going.closes or going.pace)
            found[id(unit)] = {
                "left": left,
                "pace": profile.pace,
                "claims": self.view.rules.claims(unit),
                "weapon": _number(self._firers, (profile.weapon, firer[1]), firer),
                "going": _number(self._goings, (shelter, *going[1:]), going),
                "ground": _number(self._grounds, (unit.side, unit.type, shelter), unit),
            }
            if not self.view.rules.types[unit.type].support:
                found[id(unit)]["body"] = _number(self._targets, (profile.body, left), unit)
        return [found[id(unit)] for unit in forms]

    def model(self, moves: bool = True) -> Model:
        """Without `moves` it is quick to make, and good only for valuing the position."""
        terrain, space, tempo = self.terrain, self.space, self.tempo
        kept, goings = terrain.kept, self._goings.items()
        steps = back = np.zeros((0, 0, 0), np.int16)
        ways = [kept(("ways", key), partial(terrain.ways, going)) for key, going in goings]
        if moves:
            shelters = ((key, going, space.shelter(going.unit)) for key, going in goings)
            both = [kept(k, partial(terrain.steps, g, s, tempo.push)) for k, g, s in shelters]
            steps, back = map(np.array, zip(*both, strict=True))
        armies = [self.view.army(side) for side in (1, 0)]
        grounds, most = self._grounds.values(), max(*map(len, tempo.orders), 1)
        firers, targets = [*self._firers.values()], [*self._targets.values()]
        return Model(
            self._tempo(),
            filled(arrays.POLICY, [policy_for(self.view.rules.id)] * 2),
            players(),
            np.array([[*lot, *[0] * (most - len(lot))] for lot in tempo.orders], np.int32),
            self.forms,
            self._lines(moves),
            terrain.nearness,
            np.pad(space.middles, ((0, 1), (0, 0))).astype(np.float32),
            terrain.objective,
            self._sections(),
            np.array([ground_levels(space, unit, armies[unit.side]) for unit in grounds]),
            np.array([np.append(space.shelter(unit), 0) for unit in grounds], np.float32),
            np.array(ways),
            steps,
            back,
            *terrain.kept_briefly(
                (*self._firers, *self._targets),
                partial(fire_tables, self.tactics, terrain, firers, targets),
            ),
        )

    def _sections(self) -> Array:
        sections = np.zeros(self.terrain.size + 1, np.uint8)
        for bit, cells in enumerate(self.tempo.sections):
            sections[:-1][cells] |= 1 << bit
        if self.tempo.no_fire is not None:
            sections[:-1][self.tempo.no_fire] |= arrays.NO_FIRE
        return sections

    def _tempo(self) -> Array:
        gaps = np.linspace(0, self.terrain.across / 10, 100)
        spill, view = self.space.spill(gaps), self.view
        facts = self.tempo._asdict() | {
            "turns": view.scenario.turns,
            "scale": sum(u.status != "support" for u in self.units) / 2,
            "sections": len(self.tempo.sections),
            "lanes": 1 + any(self.tactics.profile(drill.fresh).lane for drill in self.drills),
            "finds_within": np.count_nonzero(self.terrain.bands <= self.tempo.finds_within),
            "bands": len(self.terrain.bands),
            "spill_near": gaps[spill >= 1].max(initial=-1),
            "spill_far": gaps[spill > 0].max(initial=-1),
            "spill_share": spill[spill < 1].max(initial=0),
        }
        return filled(arrays.TEMPO, [facts])

    def _lines(self, moves: bool) -> Array:
        """The table's, but exact to and from where the units in view stand."""
        view, space, terrain = self.view, self.space, self.terrain
        if not moves:
            return self.exactly(terrain.no_lines(), view, known=False)
        lines = terrain.all_lines.copy()
        for enemy in view.enemies:
            row = terrain.lines(space.ranges(enemy.spot), space.sight((enemy.spot,), enemy)[0])
            lines[space.cell(enemy.spot), :-1] = lines[:-1, space.cell(enemy.spot)] = row
        return self.exactly(lines, view)

    def vacate(self, lines: Array, unit: Unit, to: Point) -> None:
        """Corrects the lines from where a unit may move, since it is no longer in its own way."""
        space, cell = self.space, self.space.cell(to)
        cells = [space.cell(enemy.spot) for enemy in self.view.enemies]
        row = self.terrain.lines(space.ranges(to), space.sight((to,), unit)[0])
        lines[cell, cells] = lines[cells, cell] = row[cells]

    def exactly(self, lines: Array, board: View, known: bool = True) -> Array:
        """With the rules' own word on the lines between the units on a board.

        If the lines are `known`, those that terrain blocks between two waypoints are left alone.
        """
        space, units = tactics_for(board).space, board.on_table()
        cells = np.array([space.cell(unit.spot) for unit in units], np.intp)
        sides = np.array([unit.side for unit in units])
        asked = np.tri(len(units), k=-1, dtype=bool)
        if known:
            loose = np.array([space.points[space.cell(u.spot)] != u.at for u in units], dtype=bool)
            clear = self.terrain.all_lines[np.ix_(cells, cells)] < len(self.terrain.bands)
            doubtful = clear | loose | loose[:, None] | bool(board.rulings)
            asked &= doubtful & (sides != sides[:, None])
        first, second = np.nonzero(asked)
        pairs = [(units[a], units[b]) for a, b in zip(first, second, strict=True)]
        far = np.array([board.distance(a, b) for a, b in pairs])
        seen = np.array([a.side != b.side and space.sees(a, b) for a, b in pairs], dtype=bool)
        ends = cells[first], cells[second]
        lines[ends] = lines[ends[::-1]] = self.terrain.lines(far, seen)
        return lines

    @cached_property
    def _rows(self) -> list[dict[str, Any]]:
        """All that does not depend on where a hidden unit is guessed to be."""
        types, doctrine = self.view.rules.types, doctrine_for(self.view.rules.id)
        prices = Prices(self.tactics, doctrine)
        rows = []
        for unit, drill in zip(self.units, self.drills, strict=True):
            profile, row = self.tactics.profile(unit), drill._asdict()
            row |= {"side": unit.side, "arrives": unit.arrives, "points": types[unit.type].points}
            stakes = (limit.stakes.get(unit.id, 0.0) for limit in self._limits[unit.side])
            row["stake"], row["other_stake"] = stakes
            row["worth"] = prices.plain_worth(unit)
            row |= {"down": profile.suppressed, "lane": profile.lane, "shows": profile.shows}
            row |= {"leads": profile.role == "leader", "stands_off": profile.role != "line"}
            row["closes_far"] = drill.closes >= self.tactics.profile(drill.fresh).pace
            row |= {"stuck": not profile.pace, "fires": profile.fires}
            row["left"] = self.tactics.left(unit)
            row |= dict.fromkeys(("aim", "second_aim", "host", "named", "goal"), -1)
            rows.append(row | self._place(unit, profile.carrier))
        # A leader who shares a unit's very spot is attached to it.
        for row in (row for row in rows if row["leads"] and row["status"] == arrays.ON_TABLE):
            hosts = (n for n, r in enumerate(rows) if r["at"] == row["at"] and not r["leads"])
            row["host"] = next(hosts, -1)
        return rows

    def _place(self, unit: Unit, carrier: Unit | None = None) -> dict[str, Any]:
        """A passenger is taken to be on foot beside his carrier."""
        view, space, at = self.view, self.space, unit.at or (carrier and carrier.at)
        status = arrays.ON_TABLE if at else _STATUS.get(unit.status, arrays.GONE)
        found = {"status": status, "at": at, "cell": self.terrain.size, "on": -1}
        if at:
            near = [view.table.separation(at, o.at) <= o.radius for o in view.scenario.objectives]
            found |= {"cell": space.cell(at), "on": near.index(True) if any(near) else -1}
            found |= {"level": space.level(unit) if unit.at else 0, "hidden": unit.hidden}
        elif status == arrays.RESERVE:
            edge = unit.edge or view.scenario.sides[unit.side].edge
            middle = (view.table.width / 2, view.table.depth / 2)
            found["cell"] = space.cell(view.table.on_edge(middle, edge))
        return found

    def state(self, phase: int, guessed: Sequence[Unit] = ()) -> State:
        """`guessed` are the hidden enemies, in the places where they might be."""
        view, rows = self.view, list(self._rows)
        for unit in guessed:
            rows[self.index[unit.id]] = rows[self.index[unit.id]] | self._place(unit)
        sides = [
            {
                "margin": self._limits[side][0].margins[side],
                "other_margin": self._limits[side][1].margins[side],
                "stakes": sum(row["stake"] for row in rows if row["side"] == side) or 1.0,
                "points": fielded(view, side) or 1.0,
                "escaped": escaped(view, side),
                "saved": self.tactics.saved(side) * self.tempo.saves,
                "exit_turn": army.exit_turn,
                "budgets": len(self.tempo.orders[side]),
            }
            for side, army in enumerate(view.scenario.sides)
        ]
        clock = {"turn": max(view.turn, 1), "phase": phase, "first": view.scenario.first}
        return State(
            filled(arrays.UNIT, rows),
            filled(arrays.SIDE, sides),
            filled(arrays.CLOCK, [clock | {"winner": arrays.UNDECIDED}]),
            np.array([-1 if side is None else side for side in view.holders], np.int16),
            np.zeros(len(view.holders), np.float32),
            np.zeros(arrays.SPOTS, arrays.SPOT),
            np.zeros((1, arrays.SPOTS + 2, WIDTH), np.float32),
        )
