"""Laying a smoke screen instead of shooting."""

import math

from campaigns.engine import Agenda, AtSpot, Board, Dice, Draft, Overrule, Throw, Unit, View, stats
from campaigns.engine.names import spelt
from campaigns.errors import Illegal
from campaigns.rules.cards.deck import cards, shown, spend_card
from campaigns.rules.cards.hits import reach
from campaigns.rules.cards.observation import Screen, sight_range, smoke, spotter_of_spot
from campaigns.rules.cards.orders import Act
from campaigns.table import Point, compass_point, heading, step, wording
from campaigns.table.sight import along


class Smoke(AtSpot, Act, tag="rules.cards.Smoke"):
    """A screen centred on `at`, lying on the bearing `along`."""

    along: float

    def say(self, view: View) -> str:
        return f"smoke {spelt(self.at)} along {self.along:g}"

    def label(self, view: View) -> str:
        return f"{view.units[self.unit]} lays smoke {view.viewpoint.place(self.at)}"

    def screen(self, board: Board) -> Screen:
        half = board.rules.tables["smoke"]["length"] / 2
        return (step(self.at, self.along, -half), step(self.at, self.along, half))

    def check(self, view: View) -> None:
        firer = view.units[self.unit]
        if "indirect" not in stats(view.rules, firer):
            raise Illegal(f"{firer} has no smoke. Only mortars, artillery and batteries lay it.")
        if firer.at and math.dist(firer.at, self.at) > (limit := reach(view.rules, firer)):
            raise Illegal(f"{firer} reaches {view.table.length(limit)}. Choose a nearer spot.")
        if view.ruling("anyway", firer):
            return
        seen = view.table.contains(self.at) and spotter_of_spot(view, firer, self.at)
        if not seen or self.at in view.ruled("barred", firer):
            raise Illegal(
                f"Neither {firer} nor an observer has that spot in view. Choose one within "
                f"{view.table.length(sight_range(view))} of infantry or an armoured car, and in "
                "its arc.",
                Overrule("anyway", (firer.id,), True, f"{firer} may lay smoke there"),
            )

    def run(self, world: Draft, dice: Dice) -> Agenda:
        firer, table, rule = world.units[self.unit], world.table, world.rules.tables["smoke"]
        if firer.status not in ("table", "support"):
            return ()
        card = shown(cards(world)[firer.id])
        text = f"{card} {firer} fires smoke at {wording.where(table, self.at)}."
        needs = f"One die: {rule['needs']} or more lays it."
        (face,) = dice.take(Throw(f"{world.turn}/{firer.id}/fire", f"{text} {needs}", firer.side))
        spend_card(world, firer)
        result = "it fails to build up."
        if laid := face >= rule["needs"]:
            world.notes["smoke"] = (*smoke(world), self.screen(world))
            result = (
                f"lay {table.length(rule['length'])} of smoke from {heading(self.along + 180)} to "
                f"{heading(self.along)}, its centre {wording.from_edges(table, self.at)}."
            )
        veto = Overrule("barred", (firer.id,), self.at, f"{firer} cannot lay smoke there")
        world.tell(
            "shot",
            f"{text}\n{needs} Rolled {face}: {result}",
            firer.side,
            units=(firer.id,),
            paths=(self.screen(world),),
            faces=(face,),
            wait=laid,
            gist=None if laid else f"The smoke of {firer} fails.",
            vetoes=(veto,),
        )
        return ()


def smoke_between(firer: Unit, friend: Point, enemy: Point, out: float) -> Smoke:
    """A screen across the line between two spots, `out` from the first."""
    x, y = along(friend, enemy, out)
    return Smoke(firer.id, (round(x * 2) / 2, round(y * 2) / 2), across(friend, enemy))


def across(a: Point, b: Point) -> float:
    """The bearing of a screen that lies across the line between two spots."""
    return (compass_point(a, b) + 90) % 180
