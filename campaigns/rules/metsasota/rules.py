"""Metsäsota '44 as the engine sees it."""

import math
from collections.abc import Hashable, Mapping, Sequence
from typing import ClassVar

from campaigns.engine import (
    Agenda,
    Board,
    Draft,
    Odds,
    Scenario,
    Stride,
    TapeRules,
    Unit,
    View,
    deployments,
    stats,
)
from campaigns.errors import Illegal
from campaigns.rules.metsasota.bases import (
    IMMOBILISED,
    PANICKING,
    PINNED,
    RELOADING,
    SHAKEN,
    UNDER_FIRE,
    is_pinned,
    leader,
    points,
    vehicle,
)
from campaigns.rules.metsasota.fire import aim, exempt, reach
from campaigns.rules.metsasota.hiding import last_seen, spot_bases
from campaigns.rules.metsasota.sequence import Turn
from campaigns.table import Point
from campaigns.table.lattice import Mask
from campaigns.table.routes import Going
from campaigns.table.sight import gap_to_line
from campaigns.table.waypoints import distances, inside

_TELLING = frozenset({PINNED, SHAKEN, PANICKING, IMMOBILISED})


class Metsasota(TapeRules, tag="rules.metsasota.Metsasota"):
    id: ClassVar[str] = "metsasota"
    name: ClassVar[str] = "Metsäsota '44"
    credit: ClassVar[str] = "Metsäsota '44, published on its author's blog"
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
    traits: ClassVar[tuple[str, ...]] = ("mounted", "veteran")
    terrain: ClassVar[tuple[str, ...]] = (
        *("wood", "building", "hill", "rocks", "swamp", "lake", "field"),
        *("river", "road", "bridge", "trench"),
    )
    odds_tags: ClassVar[tuple[str, ...]] = ("cover", "prepared", "pinned", "panicking", "burst")
    reference: ClassVar[str] = """\
Each turn: roll leader points, spend them, then every base fires at its nearest visible enemy.
Move 20 cm; 10 cm under fire or to fire as well. Half in woods, buildings and rocks; a quarter in
  swamp and rivers. Vehicles need a road for woods, swamp and rivers.
Range: rifle and LMG 40, SMG 20, HMG 50, mortar, gun and tank 80. Small arms harm armour within 10.
Against men: 3-4 pinned, 5 panic, 6 wiped out. Within 5 cm: 3 pinned, 4-6 wiped out.
Small arms against vehicles: 5 pinned, 6 immobilised.
Guns against vehicles: 3 shaken, 4 pinned, 5 immobilised, 6 blown up.
Cover -2, prepared -3, pinned -2, panicking +1, unarmoured +2.
Infantry wipes out the pinned within 5 cm and the panicking within 10: pin them, then close in.
A pin lifts after an enemy turn in which nobody shoots at the base.
A base in cover is hidden unless it fires, is seen in the open, or has an enemy within 10 cm."""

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

    def attack_odds(self, firer: Unit, target: Unit, distance: float, tags: set[str]) -> Odds:
        row, burst = stats(self, firer), "burst" in tags
        weapon = row.get("weapon", "small-arms" * ("range" in row))
        if not weapon:
            raise Illegal(f"A {firer.name} does not fire. Choose another firer.")
        if self.types[target.type].support:
            raise Illegal(f"A {target.name} is off the table. Choose a target that is on it.")
        if burst and ("burst" not in row or weapon != "small-arms"):
            raise Illegal("Only an LMG or an HMG fires a burst here. Leave out 'burst'.")
        if (states := tags & {PINNED, PANICKING}) and exempt(self, target):
            raise Illegal("'pinned' and 'panicking' change only fire at men. Leave them out.")
        if len(states) > 1:
            raise Illegal("A base is pinned or panicking, never both. Leave one out.")
        # Beyond direct range, guns fire indirectly.
        if weapon == "small-arms" and distance > (limit := reach(self, firer, target)):
            raise Illegal(
                f"A {firer.name} reaches {limit:g} cm against a {target.name}; that is "
                f"{distance:g}. Give a shorter range."
            )
        cover = next((tag for tag in ("prepared", "cover") if tag in tags), "")
        target = target.mark(*states)
        return aim(self, firer, target, distance, cover, burst).odds(self)

    def hides(self, board: Board, unit: Unit) -> bool:
        return bool(self.cover(board, unit))

    def hiding_places(self, view: View, unit: Unit) -> Mask:
        if not (seen := last_seen(view, unit)):
            return super().hiding_places(view, unit)
        spot, turn = seen
        # It hid as its own turn ended, and a side that moves second has yet to move again.
        turns = max(view.turn - turn - (unit.side != view.scenario.first), 0)
        near: Mask = distances(view.table, spot) <= self.base + self.pace(unit) * turns
        for friend in view.friends:
            near &= distances(view.table, friend.spot) > self.finds_within
        covered = near & inside(view.table, tuple(self.shelter(unit)))
        return covered if covered.any() else near

    @property
    def finds_within(self) -> float:
        return float(self.tables["fire"]["spotting"])

    def settle(self, world: Draft) -> None:
        spot_bases(world)

    def stuck(self, unit: Unit) -> bool:
        return is_pinned(unit) or IMMOBILISED in unit.marks

    def claims(self, unit: Unit) -> bool:
        return PANICKING not in unit.marks and stats(self, unit).get("vehicle") != "unarmoured"

    def markers(self, unit: Unit) -> tuple[str, ...]:
        return tuple(marker for marker in super().markers(unit) if marker != UNDER_FIRE)

    def state(self, unit: Unit) -> list[str]:
        under_fire = unit.status == "table" and UNDER_FIRE in unit.marks
        return super().state(unit) + [UNDER_FIRE] * under_fire

    def profile(self, unit: Unit) -> Hashable:
        return (unit.type, unit.marks & _TELLING, unit.traits)

    def status(self, view: View) -> Sequence[str]:
        chief = leader(view, view.side)
        mine, theirs = points(view, view.side), points(view, 1 - view.side)
        led = f" {chief} commands." if chief and chief.type != "leader" else ""
        return [f"Leader points: you have {mine}, the enemy {theirs}.{led}"]
