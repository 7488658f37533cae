"""The card rules as the engine sees them."""

from collections.abc import Mapping, Sequence
from typing import ClassVar

from campaigns.engine import (
    Agenda,
    Board,
    Odds,
    Presenter,
    Scenario,
    Step,
    Stride,
    TapeRules,
    Unit,
    deployments,
    stats,
)
from campaigns.rules.cards import bases
from campaigns.rules.cards.bases import EVADING, class_of, is_whole
from campaigns.rules.cards.hits import aim, reach
from campaigns.rules.cards.movement import Straight, cover_kinds
from campaigns.rules.cards.observation import (
    ClearWreck,
    crosses,
    protection,
    sight_range,
    smoke,
    wrecks,
)
from campaigns.rules.cards.presentation import CardsPresenter
from campaigns.rules.cards.sequence import Turn
from campaigns.rules.cards.shooting import attack_on
from campaigns.table import Point
from campaigns.table.routes import Going


class Cards(TapeRules, tag="rules.cards.Cards"):
    id: ClassVar[str] = "cards"
    name: ClassVar[str] = "Cards"
    credit: ClassVar[str] = "Peter's 2019 campaign rules, after Neil Thomas's One-Hour Wargames"
    presenter_type: ClassVar[type[Presenter]] = CardsPresenter
    unit: ClassVar[str] = "in"
    states: ClassVar[tuple[str, ...]] = (EVADING,)
    traits: ClassVar[tuple[str, ...]] = ("green", "veteran")
    terrain: ClassVar[tuple[str, ...]] = (
        *("wood", "building", "field", "hill", "swamp", "lake", "river", "road", "bridge", "ford"),
        *("orchard", "hedge", "wall", "trench"),
    )

    def opening(self, scenario: Scenario) -> Agenda:
        return (*deployments(scenario), Turn())

    def going(self, unit: Unit) -> Going:
        move = self.tables["move"]
        on_foot = class_of(self, unit) == "infantry"
        return Going(
            (), move["barred"] + (() if on_foot else move["infantry_only"]), move["crossings"]
        )

    def stride(self, board: Board, unit: Unit) -> Stride:
        return Straight(board, unit)

    def pace(self, unit: Unit) -> float:
        row = stats(self, unit)
        walks = "carried" in row and not is_whole(self, unit)
        return float(self.tables["move"]["on_foot"] if walks else row.get("move", 0))

    def shelter(self, unit: Unit) -> Mapping[str, str]:
        kind = class_of(self, unit)
        if kind == "armoured":
            return {"hill": "hull-down"} if "hull_down" in stats(self, unit) else {}
        kinds = cover_kinds(self) if kind == "infantry" else self.tables["fire"]["prepared"]
        return dict.fromkeys(kinds, "cover")

    def clear(self, board: Board, a: Point, b: Point) -> bool:
        ends = board.table.middle(a), board.table.middle(b)
        return super().clear(board, a, b) and not any(crosses(s, *ends) for s in smoke(board))

    def bands(self, firer: Unit, target: Unit) -> tuple[float, ...]:
        return (reach(self, firer),) if class_of(self, target) else ()

    def shot_odds(self, firer: Unit, target: Unit, distance: float, cover: str) -> Odds:
        if distance > reach(self, firer) or not class_of(self, target):
            return {}
        return aim(self, firer, target, cover).odds(self)

    def odds_now(self, board: Board, firer: Unit, target: Unit) -> Odds:
        if attack := attack_on(board, firer, target):
            return attack.shot(board).odds(self)
        # Sight and arc aside: what the shot would do once it is lined up.
        limit = min(reach(self, firer), sight_range(board))
        if firer.at is None or target.at is None or self.range(board, firer, target, limit) > limit:
            return {}
        return aim(self, firer, target, protection(board, target, firer.at)).odds(self)

    def revived(self, before: Board, now: Board, unit: Unit) -> list[Step]:
        fell = unit.note("fell")
        return [ClearWreck(fell)] if fell in wrecks(now) and fell not in wrecks(before) else []

    def facings(self, unit: Unit) -> tuple[float, ...]:
        return bases.facings(self, unit)

    def faced(self, unit: Unit, facings: Sequence[float]) -> Unit:
        return bases.faced(self, unit, facings)
