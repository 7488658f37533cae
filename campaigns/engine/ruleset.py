"""The half of a rule set that needs no battle: its tables, its units, and setting up."""

from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from random import Random
from typing import Any, ClassVar

from campaigns.engine.units import Unit, UnitType, plain, stem
from campaigns.errors import Unreadable, suggest
from campaigns.memo import Memo
from campaigns.records import Record
from campaigns.table import Country, Feature, Point, Table


class Objective(Record, tag="engine.Objective"):
    """Held by the last side to end a turn with a unit within `radius`, and no enemy there."""

    name: str
    at: Point
    radius: float
    holder: int | None = None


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
    # The marks that a correction may set, and those that a unit carries into its next battle.
    states: ClassVar[tuple[str, ...]] = ()
    lasting: ClassVar[tuple[str, ...]] = ()
    traits: ClassVar[tuple[str, ...]] = ()
    # Whether play can bring a reserve on before the turn that it is due.
    calls_up_reserves: ClassVar[bool] = False
    # The kinds of terrain that these rules know.
    terrain: ClassVar[tuple[str, ...]]
    bulky: ClassVar[bool] = True

    # What each rule set must supply.

    def table(self, size: Point | None, features: tuple[Feature, ...] = ()) -> Table:
        raise NotImplementedError

    def lay_table(self, rng: Random, country: str | Country) -> Table:
        """A generated table, for a battle between its south and north edges."""
        raise NotImplementedError

    def objective(self, table: Table, name: str, at: Point, holder: int | None) -> Objective:
        raise NotImplementedError

    # What a rule set may change.

    def fits(self, unit: Unit, state: str) -> bool:
        """Whether one of `states` can befall a unit: no rifleman is immobilised."""
        return True

    def stuck(self, unit: Unit) -> bool:
        """Pinned or immobile, and so left behind when its side concedes."""
        return False

    def claims(self, unit: Unit) -> bool:
        """Whether a unit can take or contest an objective."""
        return True

    def facings(self, unit: Unit) -> tuple[float, ...]:
        """The ways that a unit faces, where these rules care."""
        return ()

    def faced(self, unit: Unit, facings: Sequence[float]) -> Unit:
        """A unit turned as an order says: one facing, or one for each of its bases."""
        return unit.but(facing=facings[0])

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

    def lasting_for(self, unit: Unit) -> tuple[str, ...]:
        return tuple(state for state in self.lasting if self.fits(unit, state))

    def price(self, kind: str) -> int:
        return int(self.tables["units"][kind]["points"])

    def type_named(self, text: str) -> UnitType:
        wanted = plain(text.replace("_", " "))
        for spelt in (plain, stem):
            for word in ("id", "name"):
                for kind in self.types.values():
                    if spelt(wanted) == spelt(getattr(kind, word)):
                        return kind
        raise Unreadable(f"{self.name} has no unit type '{text}'. {suggest(text, self.types)}")

    def worth(self, unit: Unit) -> float:
        """A unit's points, less its damage."""
        kind = self.types[unit.type]
        return 0.0 if unit.status == "lost" else kind.points * unit.strength / kind.strength

    def points_of(self, units: Iterable[Unit]) -> int:
        """What some units are worth, as the player is told it on the map and in the history."""
        return round(sum(map(self.worth, units)))


def stats(rules: RuleSet, unit: Unit) -> Mapping[str, Any]:
    """A unit's row in the table `units`."""
    row: Mapping[str, Any] = rules.tables["units"][unit.type]
    return row
