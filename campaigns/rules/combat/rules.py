"""COMBAT! as the engine sees it."""

from collections.abc import Mapping
from random import Random
from typing import Any, ClassVar

from campaigns.engine import (
    Agenda,
    Board,
    Draft,
    Odds,
    Presenter,
    Scenario,
    Stride,
    TapeRules,
    Unit,
    deployments,
    stats,
)
from campaigns.rules.combat import passengers, shots
from campaigns.rules.combat.models import (
    DISARMED,
    GREEN,
    IMMOBILISED,
    LAMED,
    SPENT,
    VETERAN,
    body,
    is_stuck,
    is_vehicle,
)
from campaigns.rules.combat.models import passengers as aboard
from campaigns.rules.combat.presentation import CombatPresenter
from campaigns.rules.combat.sequence import Turn
from campaigns.table import Country, Table
from campaigns.table.routes import Going


class Combat(TapeRules, tag="rules.combat.Combat"):
    id: ClassVar[str] = "combat"
    name: ClassVar[str] = "COMBAT!"
    credit: ClassVar[str] = "The two-page COMBAT!, in MWAN 92 (1998, © Hal Thinglum)"
    presenter_type: ClassVar[type[Presenter]] = CombatPresenter
    unit: ClassVar[str] = "in"
    states: ClassVar[tuple[str, ...]] = (LAMED, IMMOBILISED, DISARMED, SPENT)
    lasting: ClassVar[tuple[str, ...]] = (LAMED, IMMOBILISED, DISARMED)
    traits: ClassVar[tuple[str, ...]] = (GREEN, VETERAN)
    terrain: ClassVar[tuple[str, ...]] = (
        *("wood", "building", "hill", "rocks", "orchard", "field", "hedge", "wall", "trench"),
        *("swamp", "lake", "river", "road", "bridge", "ford"),
    )

    def opening(self, scenario: Scenario) -> Agenda:
        return (*deployments(scenario), Turn())

    def lay_table(self, rng: Random, country: str | Country) -> Table:
        table, width = super().lay_table(rng, country), float(self.tables["battle"]["lining"])
        pieces = (f.but(width=width) if f.kind in ("hedge", "wall") else f for f in table.features)
        return table.but(features=tuple(pieces))

    def muster(self, rng: Random) -> list[dict[str, Any]]:
        army = self.tables["army"]
        squads = zip(army["squads"].items(), rng.choice(army["extras"]), strict=True)
        men = [
            {"type": kind, "group": squad}
            for (squad, kinds), extra in squads
            for kind in (*kinds, extra)
        ]
        return men + [{"type": kind} for kind in rng.choice(army["vehicles"])]

    def going(self, unit: Unit) -> Going:
        going = self.tables["going"][body(self, unit)]
        return Going(tuple(going["slow"].items()), going["barred"])

    def stride(self, board: Board, unit: Unit) -> Stride:
        base = self.tables["battle"]["vehicle_base"] if is_vehicle(self, unit) else self.base
        return Stride(board, unit, self.going(unit), base, stats(self, unit)["speed"])

    def pace(self, unit: Unit) -> float:
        return 0.0 if is_stuck(unit) else float(stats(self, unit)["speed"])

    def shelter(self, unit: Unit) -> Mapping[str, str]:
        kinds: Mapping[str, str] = self.tables["shelter"][body(self, unit)]
        return kinds

    def bands(self, firer: Unit, target: Unit) -> tuple[float, ...]:
        return shots.bands(self, shots.weapon_for(self, firer, is_vehicle(self, target)))

    def shot_odds(self, firer: Unit, target: Unit, distance: float, cover: str) -> Odds:
        shot = shots.shot_at(self, firer, target, distance)
        return shots.odds(self, shot, target, cover) if shot else {}

    def settle(self, world: Draft) -> None:
        passengers.settle(world)

    def fights_on(self, board: Board, side: int) -> bool:
        """A tank may be half a side's points, and one die should not end the battle."""
        fielded = sum(unit.side == side for unit in board.scenario.units)
        return bool(len(board.army(side, "lost")) < fielded * self.tables["battle"]["breaks_at"])

    def fits(self, unit: Unit, state: str) -> bool:
        return state not in ((LAMED,) if is_vehicle(self, unit) else (IMMOBILISED, DISARMED))

    def stuck(self, unit: Unit) -> bool:
        return is_stuck(unit)

    def carried(self, board: Board, unit: Unit) -> list[Unit]:
        return aboard(board, unit)

    def claims(self, unit: Unit) -> bool:
        return DISARMED not in unit.marks

    def worth(self, unit: Unit) -> float:
        worth = super().worth(unit)
        for mark, share in self.tables["damage"].items():
            worth *= 1 - share * (mark in unit.marks)
        return worth
