"""The contract that each rule set fulfils."""

from collections.abc import Collection, Hashable, Mapping, Sequence
from functools import cached_property
from random import Random
from typing import Any, ClassVar

from campaigns.engine.dice import Odds
from campaigns.engine.moves import Mover
from campaigns.engine.names import plain
from campaigns.engine.position import Agenda, Position
from campaigns.engine.scenario import Objective, Scenario
from campaigns.engine.units import HIDDEN, Unit, UnitType
from campaigns.engine.world import Board, Draft, Result, View, World
from campaigns.errors import Unreadable, suggest
from campaigns.memo import Memo
from campaigns.records import Record
from campaigns.table import Feature, Point, Table


class RuleSet(Record, tag="engine.RuleSet"):
    """A rule set with the tables that one game uses, so a save keeps the numbers it began with.

    The engine reads these tables: `units` (name, letter, points, and optionally strength and
    support), `battle` (table, turns, zone, most_units), `options` (each side's defaults),
    `option_ranges` and `army` (what a random force is drawn from: see `muster`).
    """

    tables: dict[str, Any]

    id: ClassVar[str]
    name: ClassVar[str]
    credit: ClassVar[str]
    # A few lines for the player at the table.
    reference: ClassVar[str]
    # The marks that a correction may set, and those that a unit carries into its next battle.
    states: ClassVar[tuple[str, ...]] = ()
    lasting: ClassVar[tuple[str, ...]] = ()
    traits: ClassVar[tuple[str, ...]] = ()
    # Whether play can bring a reserve on before the turn that it is due.
    calls_up_reserves: ClassVar[bool] = False
    # The kinds of terrain that these rules know.
    terrain: ClassVar[tuple[str, ...]]
    odds_tags: ClassVar[tuple[str, ...]]
    bulky: ClassVar[bool] = True

    # What each rule set must supply.

    def opening(self, scenario: Scenario) -> Agenda:
        """The first steps of a battle, deployment included."""
        raise NotImplementedError

    def attack_odds(self, firer: Unit, target: Unit, distance: float, tags: set[str]) -> Odds:
        """The odds for `solo odds`. Raises Illegal for an attack or a tag that cannot apply."""
        raise NotImplementedError

    def odds_now(self, board: Board, firer: Unit, target: Unit) -> Odds:
        """The odds as the two units stand; empty if one cannot harm the other from there."""
        raise NotImplementedError

    def table(self, size: Point | None, features: tuple[Feature, ...] = ()) -> Table:
        raise NotImplementedError

    def lay_table(self, rng: Random, country: str) -> Table:
        """A generated table, for a battle between its south and north edges."""
        raise NotImplementedError

    def objective(self, table: Table, name: str, at: Point, holder: int | None) -> Objective:
        raise NotImplementedError

    def placer(self, board: Board, unit: Unit, zone: tuple[float, float] | None) -> Mover:
        """Where a unit may be stood: within a zone measured from its edge, or anywhere."""
        raise NotImplementedError

    def hiding_place(self, view: View, unit: Unit, rng: Random) -> Point:
        """A spot where an unseen enemy could be."""
        raise NotImplementedError

    # What a rule set may change.

    def setup(self, scenario: Scenario) -> Position[World]:
        # Views share the scenario, so it must not say where anyone started.
        listed = tuple(unit.but(at=None, facing=0.0) for unit in scenario.units)
        units = {unit.id: unit for unit in scenario.units}
        holders = tuple(objective.holder for objective in scenario.objectives)
        world = World(scenario.but(units=listed), 0, units, {}, holders, (), None, ({}, {}))
        for unit in scenario.units:
            if unit.at is not None:
                unit = unit.but(status="table")
                units[unit.id] = unit.mark(HIDDEN) if self.hides(world, unit) else unit
        return Position.begin(world, self.opening(scenario))

    def guess(self, view: View, rng: Random) -> World:
        """One world that fits a view."""
        placed = {
            unit.id: unit.but(status="table", at=self.hiding_place(view, unit, rng)).mark(HIDDEN)
            for unit in view.unseen
        }
        known = view.units | placed
        units = {unit.id: known[unit.id] for unit in view.scenario.units} | known
        return view.but(units=units).as_world(self.guess_secret(view, rng))

    def guess_secret(self, view: View, rng: Random) -> dict[str, Any]:
        """What the enemy's entry in `World.secrets` could be."""
        return {}

    def hides(self, board: Board, unit: Unit) -> bool:
        """Whether a unit deployed where it stands starts hidden."""
        return False

    def settle(self, world: Draft) -> None:
        """Bring the world in line after a deployment or a correction, such as by spotting."""

    def judge(self, world: Draft, at_limit: bool) -> Result | None:
        """The result if the battle is over."""
        from campaigns.engine.victory import judge

        return judge(world, at_limit)

    def fights_on(self, board: Board, side: int) -> bool:
        """Whether a side that has lost half its points stays in the battle all the same."""
        return False

    def victory(self, board: Board) -> str:
        """What `judge` decides by, for the briefing."""
        return "A side that loses half its points is beaten. Otherwise objectives decide."

    def sees(self, board: Board, a: Unit, b: Unit) -> bool:
        """Whether there is a sight line between two units."""
        return True

    def stuck(self, unit: Unit) -> bool:
        """Pinned or immobile, and so left behind when its side concedes."""
        return False

    def carried(self, board: Board, unit: Unit) -> list[Unit]:
        """Those who ride in a unit without standing on the table, and so share its capture."""
        return []

    def claims(self, unit: Unit) -> bool:
        """Whether a unit can take or contest an objective."""
        return True

    def markers(self, unit: Unit) -> tuple[str, ...]:
        """The markers that should lie beside a unit."""
        return tuple(sorted(unit.marks - {HIDDEN}))

    def pose(self, unit: Unit) -> str:
        """How a unit is stood, to follow its place: ", facing north"."""
        return ""

    def facings(self, unit: Unit) -> tuple[float, ...]:
        """The ways that a unit faces, where these rules care."""
        return ()

    def faced(self, unit: Unit, facings: Sequence[float]) -> Unit:
        """A unit turned as an order says: one facing, or one for each of its bases."""
        return unit.but(facing=facings[0])

    def litter(self, view: Board) -> Sequence[Feature]:
        """What the battle has left on the table, to draw: smoke, wrecks, known mines."""
        return ()

    def status(self, view: View) -> Sequence[str]:
        """Short lines that stay on show: points saved, cards in hand."""
        return ()

    def muster(self, rng: Random) -> list[dict[str, Any]]:
        """A random force, as the unit entries of a scenario file.

        `army.core` always comes; `army.draw` is drawn from until `army.points` are spent.
        """
        army = self.tables["army"]
        force = list(army["core"])
        left = army["points"] - sum(self.types[kind].points for kind in force)
        bag = rng.sample(army["draw"], len(army["draw"]))
        for kind in bag:
            if self.types[kind].points <= left:
                force.append(kind)
                left -= self.types[kind].points
        return [{"type": kind} for kind in sorted(force, key=list(self.types).index)]

    # Shared by all.

    @cached_property
    def memo(self) -> Memo:
        """Answers that depend only on the tables, such as odds."""
        return Memo(20_000)

    @cached_property
    def types(self) -> dict[str, UnitType]:
        return {
            kind: UnitType(
                kind,
                row["name"],
                row["letter"],
                self.price(kind),
                row.get("strength", 1),
                row.get("support", False),
            )
            for kind, row in self.tables["units"].items()
        }

    def price(self, kind: str) -> int:
        return int(self.tables["units"][kind]["points"])

    def type_named(self, text: str) -> UnitType:
        wanted = plain(text.replace("_", " "))
        for word in ("id", "name"):
            for kind in self.types.values():
                if wanted == plain(getattr(kind, word)):
                    return kind
        raise Unreadable(f"{self.name} has no unit type '{text}'. {suggest(text, self.types)}")

    def worth(self, unit: Unit) -> float:
        """A unit's points, less its damage."""
        kind = self.types[unit.type]
        return 0.0 if unit.status == "lost" else kind.points * unit.strength / kind.strength

    def profile(self, unit: Unit) -> Hashable:
        """Everything about a unit, its place aside, that can change the odds by or against it."""
        return (unit.type, unit.marks, unit.strength, unit.traits)

    def state(self, unit: Unit) -> list[str]:
        """A unit's state in words."""
        if unit.status in ("lost", "withdrawn"):
            return [unit.status]
        where = [] if unit.status == "table" else [unit.status]
        return [*where, *self.markers(unit), *([HIDDEN] if unit.hidden else [])]

    def odds(self, firer: str, target: str, distance: float, tags: Collection[str] = ()) -> Odds:
        """Exact odds between two fresh units."""
        for tag in tags:
            if tag not in self.odds_tags:
                raise Unreadable(f"{self.name} has no tag '{tag}'. {suggest(tag, self.odds_tags)}")
        a, b = (
            Unit(kind.id, side, kind.id, kind.name, kind.letter, kind.strength)
            for side, kind in enumerate(map(self.type_named, (firer, target)))
        )
        return self.attack_odds(a, b, distance, set(tags))


def stats(rules: RuleSet, unit: Unit) -> Mapping[str, Any]:
    """A unit's row in the table `units`."""
    row: Mapping[str, Any] = rules.tables["units"][unit.type]
    return row
