"""What the player is shown of these rules: the reference, unit states and odds."""

import math
from collections.abc import Sequence
from typing import ClassVar

from campaigns.engine import Board, Odds, Presenter, TapeRules, Unit, View, counted, stats
from campaigns.errors import Illegal
from campaigns.rules.cards import bases
from campaigns.rules.cards.bases import EVADING, class_of, is_whole
from campaigns.rules.cards.deck import cards, shown, to_act
from campaigns.rules.cards.hits import aim, reach
from campaigns.rules.cards.observation import smoke, wrecks
from campaigns.table import Feature


class CardsPresenter(Presenter):
    rules: TapeRules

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

    def attack_odds(self, firer: Unit, target: Unit, distance: float, tags: set[str]) -> Odds:
        if not class_of(self.rules, target):
            raise Illegal(f"The {target.name} is off the table. Choose a target that is on it.")
        if distance > (limit := reach(self.rules, firer)):
            raise Illegal(
                f'The {firer.name} reaches {limit:g}"; that is {distance:g}. Give a shorter range.'
            )
        sight = self.rules.tables["fire"]["observation"]
        if distance > sight and self._outranges_sight(firer.type):
            raise Illegal(
                f'The {firer.name} sees only {sight:g}"; that is {distance:g}. Give a shorter '
                "range, or raise fire.observation in your house rules."
            )
        if "hull-down" in tags and "hull_down" not in stats(self.rules, target):
            raise Illegal("Only a tank can be hull-down. Leave out 'hull-down'.")
        if "aa" in tags and "flies" not in stats(self.rules, firer):
            raise Illegal("An AA gun only hinders aircraft. Leave out 'aa'.")
        overhead = limit == math.inf or distance > sight
        if "cover" in tags and overhead and class_of(self.rules, target) == "armoured":
            raise Illegal(
                "Armour has cover only from direct fire, behind a wreck. Leave out 'cover'."
            )
        return aim(self.rules, firer, target, min(tags - {"aa"}, default=""), "aa" in tags).odds(
            self.rules
        )

    def _outranges_sight(self, kind: str) -> bool:
        tables = self.rules.tables
        row = tables["units"][kind]
        direct = not {"indirect", "flies"} & row.keys()
        return direct and bool(row.get("range", 0) > tables["fire"]["observation"])

    def remarks(self) -> Sequence[str]:
        sight = self.rules.tables["fire"]["observation"]
        return [
            f"units.{kind}.range is {row['range']:g}, but a unit fires only at what it sees, and "
            f'sight stops at {sight:g}". Raise fire.observation as well.'
            for kind, row in self.rules.tables["units"].items()
            if self._outranges_sight(kind)
        ]

    def markers(self, unit: Unit) -> tuple[str, ...]:
        taken = (self.rules.types[unit.type].strength - unit.strength) % self.rules.tables["bases"][
            "hits"
        ]
        return (*[counted(taken, "hit")] * (taken > 0), *super().markers(unit))

    def figures(self, unit: Unit) -> str:
        return "both bases" if is_whole(self.rules, unit) else "one base"

    def state(self, unit: Unit) -> list[str]:
        halved = unit.status in ("table", "waiting", "reserve") and not is_whole(self.rules, unit)
        return ["one base"] * halved + super().state(unit)

    def pose(self, unit: Unit) -> str:
        return bases.pose(self.rules, unit)

    def litter(self, view: Board) -> Sequence[Feature]:
        half = self.rules.tables["fire"]["screen"]
        burnt = (((x - half, y - half), (x + half, y + half)) for x, y in wrecks(view))
        return [
            *(Feature("wreck", "Wreck", "oval", corners) for corners in burnt),
            *(Feature("smoke", "Smoke", "line", screen, 1.0) for screen in smoke(view)),
        ]

    def status(self, view: View) -> Sequence[str]:
        order = [f"{shown(cards(view)[u.id])} {u.tag(view.side)}" for u in to_act(view)]
        return [f"Cards to play: {', '.join(order)}."] if order else []
