"""The card rules as the engine sees them."""

import math
from collections.abc import Hashable, Mapping, Sequence
from typing import ClassVar

from campaigns.engine import (
    Agenda,
    Board,
    Odds,
    Scenario,
    Stride,
    TapeRules,
    Unit,
    View,
    counted,
    deployments,
    stats,
)
from campaigns.errors import Illegal
from campaigns.rules.cards import bases
from campaigns.rules.cards.bases import EVADING, class_of, is_whole
from campaigns.rules.cards.deck import cards, shown, to_act
from campaigns.rules.cards.hits import aim, reach
from campaigns.rules.cards.movement import Straight, cover_kinds
from campaigns.rules.cards.observation import crosses, protection, sight_range, smoke, wrecks
from campaigns.rules.cards.sequence import Turn
from campaigns.rules.cards.shooting import attack_on
from campaigns.table import Feature, Point
from campaigns.table.routes import Going


class Cards(TapeRules, tag="rules.cards.Cards"):
    id: ClassVar[str] = "cards"
    name: ClassVar[str] = "Cards"
    credit: ClassVar[str] = "Peter's 2019 campaign rules, after Neil Thomas's One-Hour Wargames"
    unit: ClassVar[str] = "in"
    states: ClassVar[tuple[str, ...]] = (EVADING,)
    traits: ClassVar[tuple[str, ...]] = ("veteran",)
    terrain: ClassVar[tuple[str, ...]] = (
        *("wood", "building", "field", "hill", "swamp", "lake", "river", "road", "bridge", "ford"),
        *("orchard", "hedge", "wall", "trench"),
    )
    odds_tags: ClassVar[tuple[str, ...]] = ("cover", "hull-down", EVADING, "aa")
    reference: ClassVar[str] = """\
Each turn every unit gets a card. From king down to ace (spades, hearts, diamonds, clubs) it moves
  or shoots. Batteries and aircraft fire only on red.
Move straight: infantry 6", armoured cars 18", others 12" (6" once their transport is lost), and
  at most 6" into cover. Only infantry enters woods. Cross rivers at bridges and fords.
A unit sees and shoots 12", in a 90 degree arc from each base; a gun has one arc. Mortars and
  artillery reach 48" if infantry or an armoured car sees the target, and pause between targets.
Hits are one die, rounded up at each step:      v infantry   v gun   v armour
  infantry, half-tracks, armoured cars, AA          D6         D6      -50%
  mortars, artillery, batteries                    +50%        D6      -50%
  AT guns, tank destroyers, aircraft               -50%       -50%     +50%
  tanks                                             D6         D6      +50%
Halve once for infantry in cover or behind armour, a tank on a hill, a unit behind a wreck, or
  evading. Halve again against aircraft with an AA gun within 12".
A target in the open that faces its attacker may give up an unplayed card to evade.
7 hits take a base, 14 the unit."""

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
        return super().clear(board, a, b) and not any(crosses(s, a, b) for s in smoke(board))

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

    def attack_odds(self, firer: Unit, target: Unit, distance: float, tags: set[str]) -> Odds:
        if not class_of(self, target):
            raise Illegal(f"The {target.name} is off the table. Choose a target that is on it.")
        if distance > (limit := reach(self, firer)):
            raise Illegal(
                f'The {firer.name} reaches {limit:g}"; that is {distance:g}. Give a shorter range.'
            )
        if "hull-down" in tags and "hull_down" not in stats(self, target):
            raise Illegal("Only a tank can be hull-down. Leave out 'hull-down'.")
        if "aa" in tags and "flies" not in stats(self, firer):
            raise Illegal("An AA gun only hinders aircraft. Leave out 'aa'.")
        overhead = limit == math.inf or distance > self.tables["fire"]["observation"]
        if "cover" in tags and overhead and class_of(self, target) == "armoured":
            raise Illegal(
                "Armour has cover only from direct fire, behind a wreck. Leave out 'cover'."
            )
        return aim(self, firer, target, min(tags - {"aa"}, default=""), "aa" in tags).odds(self)

    def profile(self, unit: Unit) -> Hashable:
        return (unit.type, unit.strength, unit.traits)

    def markers(self, unit: Unit) -> tuple[str, ...]:
        taken = (self.types[unit.type].strength - unit.strength) % self.tables["bases"]["hits"]
        return (*[counted(taken, "hit")] * (taken > 0), *super().markers(unit))

    def state(self, unit: Unit) -> list[str]:
        halved = unit.status in ("table", "waiting", "reserve") and not is_whole(self, unit)
        return ["one base"] * halved + super().state(unit)

    def pose(self, unit: Unit) -> str:
        return bases.pose(self, unit)

    def facings(self, unit: Unit) -> tuple[float, ...]:
        return bases.facings(self, unit)

    def faced(self, unit: Unit, facings: Sequence[float]) -> Unit:
        return bases.faced(self, unit, facings)

    def litter(self, view: Board) -> Sequence[Feature]:
        half = self.tables["fire"]["screen"]
        burnt = (((x - half, y - half), (x + half, y + half)) for x, y in wrecks(view))
        return [
            *(Feature("wreck", "Wreck", "oval", corners) for corners in burnt),
            *(Feature("smoke", "Smoke", "line", screen, 1.0) for screen in smoke(view)),
        ]

    def status(self, view: View) -> Sequence[str]:
        order = [f"{shown(cards(view)[u.id])} {u.tag(view.side)}" for u in to_act(view)]
        return [f"Cards to play: {', '.join(order)}."] if order else []
