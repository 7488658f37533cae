"""Metsäsota '44 as the engine sees it."""

import math
from collections.abc import Mapping
from typing import ClassVar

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
from campaigns.rules.metsasota.bases import (
    IMMOBILISED,
    PANICKING,
    PINNED,
    RELOADING,
    SHAKEN,
    UNDER_FIRE,
    is_pinned,
    vehicle,
)
from campaigns.rules.metsasota.fire import aim, reach
from campaigns.rules.metsasota.hiding import spot_bases
from campaigns.rules.metsasota.presentation import MetsasotaPresenter
from campaigns.rules.metsasota.sequence import Turn
from campaigns.table import Point
from campaigns.table.routes import Going
from campaigns.table.sight import gap_to_line


class Metsasota(TapeRules, tag="rules.metsasota.Metsasota"):
    id: ClassVar[str] = "metsasota"
    name: ClassVar[str] = "Metsäsota '44"
    credit: ClassVar[str] = "Metsäsota '44, published on its author's blog"
    presenter_type: ClassVar[type[Presenter]] = MetsasotaPresenter
    unit: ClassVar[str] = "cm"
    states: ClassVar[tuple[str, ...]] = (
        PINNED,
        PANICKING,
        SHAKEN,
        IMMOBILISED,
        RELOADING,
        UNDER_FIRE,
    )
    lasting: ClassVar[tuple[str, ...]] = (IMMOBILISED,)
    traits: ClassVar[tuple[str, ...]] = ("green", "mounted", "veteran")
    terrain: ClassVar[tuple[str, ...]] = (
        *("wood", "building", "hill", "rocks", "swamp", "lake", "field"),
        *("river", "road", "bridge", "trench"),
    )

    def opening(self, scenario: Scenario) -> Agenda:
        return (*deployments(scenario), Turn())

    def going(self, unit: Unit) -> Going:
        move = self.tables["move"]
        barred = move["barred"] + (move["vehicles_barred"] if vehicle(self, unit) else ())
        slow = tuple((kind, rate) for kind, rate in move["slow"].items() if kind not in barred)
        return Going(slow, barred, paved=("road", "bridge"))

    def stride(self, board: Board, unit: Unit) -> Stride:
        move, going = self.tables["move"], self.going(unit)
        if UNDER_FIRE in unit.marks or is_pinned(unit):
            return Stride(board, unit, going, self.base, move["under_fire"], "under fire")
        return Stride(board, unit, going, self.base, move["free"])

    def pace(self, unit: Unit) -> float:
        return 0.0 if IMMOBILISED in unit.marks else float(self.tables["move"]["free"])

    def shelter(self, unit: Unit) -> Mapping[str, str]:
        kinds: Mapping[str, str] = self.tables["fire"]["shelter"]
        return kinds

    def clear(self, board: Board, a: Point, b: Point) -> bool:
        if not super().clear(board, a, b):
            return False
        a, b = board.table.middle(a), board.table.middle(b)
        half = self.tables["fire"]["vehicle_width"] / 2
        return not any(
            gap_to_line(spot, a, b) < half < min(math.dist(spot, a), math.dist(spot, b))
            for spot in board.kept("vehicles", lambda: self._vehicles(board))
        )

    def _vehicles(self, board: Board) -> list[Point]:
        return [u.at for u in board.units.values() if u.at and vehicle(self, u) and not u.hidden]

    def bands(self, firer: Unit, target: Unit) -> tuple[float, ...]:
        fire, limit = self.tables["fire"], reach(self, firer, target)
        close = (fire["close_assault"], fire["finish_pinned"], fire["finish_panicking"])
        return (*sorted({band for band in close if band < limit}), limit) if limit else ()

    def shot_odds(
        self, firer: Unit, target: Unit, distance: float, cover: str, burst: bool = False
    ) -> Odds:
        limit = reach(self, firer, target, burst)
        if not limit or distance > limit:
            return {}
        return aim(self, firer, target, distance, cover, burst).odds(self)

    def hides(self, board: Board, unit: Unit) -> bool:
        return bool(self.cover(board, unit))

    @property
    def finds_within(self) -> float:
        return float(self.tables["fire"]["spotting"])

    def settle(self, world: Draft) -> None:
        spot_bases(world)

    def fits(self, unit: Unit, state: str) -> bool:
        return state != IMMOBILISED or bool(vehicle(self, unit))

    def stuck(self, unit: Unit) -> bool:
        return is_pinned(unit) or IMMOBILISED in unit.marks

    def claims(self, unit: Unit) -> bool:
        return PANICKING not in unit.marks and stats(self, unit).get("vehicle") != "unarmoured"
