"""What a unit may do with its card."""

from collections.abc import Mapping
from typing import ClassVar

from campaigns.engine import (
    Agenda,
    AtUnit,
    Dice,
    Draft,
    ForLegs,
    ForUnit,
    Judge,
    Leg,
    Odds,
    Order,
    Unit,
    View,
    enemy_on_table,
    listed,
    rules_of,
    withdraw,
)
from campaigns.engine.marches import halt, marches, send
from campaigns.engine.moves import say_legs
from campaigns.engine.names import on_table
from campaigns.engine.tape import tape
from campaigns.errors import Illegal
from campaigns.rules.cards.bases import arcs, pose
from campaigns.rules.cards.deck import cards, shown, spend_card
from campaigns.rules.cards.evasion import Response, may_evade
from campaigns.rules.cards.hits import mean, reach
from campaigns.rules.cards.movement import Straight, arrived, travel
from campaigns.rules.cards.observation import sight_range
from campaigns.rules.cards.shooting import Shoot, attack_on, refusal
from campaigns.table import Point, wording


class Act(ForUnit, tag="rules.cards.Act"):
    """An order for the unit whose card is up."""

    def play_card(self, world: Draft) -> tuple[Unit, str]:
        """Spend the card. Returns the unit, and the card as it is shown."""
        unit, card = world.units[self.unit], shown(cards(world)[self.unit])
        spend_card(world, unit)
        return unit, card


def check_leg(view: View, leg: Leg) -> None:
    unit = on_table(view.units[leg.unit])
    if len(leg.facings) > arcs(view.rules, unit):
        most = "one arc" if arcs(view.rules, unit) == 1 else "two bases"
        raise Illegal(f"{unit} has {most}. Give no more facings than that.")


class Pass(Act, tag="rules.cards.Pass"):
    def say(self, view: View) -> str:
        return "done"

    def label(self, view: View) -> str:
        unit = view.units[self.unit]
        return f"{unit} {'stays put' if unit.at else 'holds its fire'}"

    def run(self, world: Draft, dice: Dice) -> Agenda:
        unit, card = self.play_card(world)
        halt(world, unit.side, unit.id)
        text = f"{card} {unit} {'stays put' if unit.at else 'does not fire'}."
        world.tell("order", text, unit.side, units=(unit.id,), gist="")
        return ()


class Move(Act, tag="rules.cards.Move"):
    """A straight move, turning as it likes. To turn on the spot is a move too."""

    to: Point
    facings: tuple[float, ...] = ()

    @property
    def leg(self) -> Leg:
        return Leg(self.unit, self.to, self.facings)

    def rerouted(self, ends: Mapping[str, Point]) -> Order:
        return self.but(to=ends.get(self.unit, self.to))

    def say(self, view: View) -> str:
        return f"move {say_legs(view, [self.leg])}"

    def label(self, view: View) -> str:
        unit = view.units[self.unit]
        if self.to == unit.at:
            return f"Turn {unit}{pose(view.rules, arrived(view, unit, self.leg))}"
        return f"Move {unit} {view.viewpoint.move(unit.spot, self.to)}"

    def check(self, view: View) -> None:
        check_leg(view, self.leg)
        if self.to != (unit := view.units[self.unit]).at:
            Straight(view, unit).check(self.to)

    def run(self, world: Draft, dice: Dice) -> Agenda:
        unit, card = self.play_card(world)
        bound = marches(world.view(unit.side)).get(unit.id)
        if bound and (self.to == bound[0].to or self != march_on(world.view(unit.side), unit)):
            halt(world, unit.side, unit.id)
        travel(world, unit, self.leg, f"{card} {'Turn' if self.to == unit.at else 'Move'} {unit}")
        return ()


def march_on(view: View, unit: Unit) -> Move | None:
    """The next move of a unit's march, if it has one and can get any nearer."""
    if unit.id not in marches(view) or unit.at is None:
        return None
    leg, _ = marches(view)[unit.id]
    to = Straight(view, unit).nearer(leg.to)
    return Move(unit.id, to, leg.facings[: arcs(view.rules, unit)]) if to else None


class March(ForLegs, Act, tag="rules.cards.March"):
    """Says where units are bound. Each goes a move nearer when its card is answered with Enter,
    and the one whose card is up goes at once."""

    def say(self, view: View) -> str:
        return super().say(view).replace(" to ", " toward ")

    def label(self, view: View) -> str:
        ways = (f"{view.units[leg.unit]} {view.viewpoint.move(None, leg.to)}" for leg in self.legs)
        return f"March {listed(ways)}"

    def check(self, view: View) -> None:
        for leg in self.legs:
            check_leg(view, leg)
            unit = view.units[leg.unit]
            if unit.side != view.side or not view.table.contains(leg.to):
                raise Illegal(f"{unit} cannot be sent there. Name a place on the table.")
            if unit.id == self.unit and not Straight(view, unit).nearer(leg.to):
                raise Illegal(f"{unit} can get no nearer to that. Name somewhere else, or 'pass'.")

    def run(self, world: Draft, dice: Dice) -> Agenda:
        unit = world.units[self.unit]
        # One that has had its card will carry this out next turn.
        bound = {leg.unit: (leg, world.turn + (leg.unit not in cards(world))) for leg in self.legs}
        send(world, unit.side, bound)
        if later := [leg for leg in self.legs if leg.unit != unit.id]:
            ways = listed(
                f"{world.units[leg.unit]} for {wording.where(world.table, leg.to)}" for leg in later
            )
            world.tell("note", f"Waiting for a card: {ways}.", unit.side, seen_by=unit.side)
        move = march_on(world.view(unit.side), unit) if unit.id in bound else None
        return (move,) if move else ()


class Withdraw(Act, tag="rules.cards.Withdraw"):
    verb: ClassVar[str] = "withdraw"

    def label(self, view: View) -> str:
        return f"Withdraw {view.units[self.unit]}"

    def check(self, view: View) -> None:
        unit = on_table(view.units[self.unit])
        Straight(view, unit).check_way_out()

    def run(self, world: Draft, dice: Dice) -> Agenda:
        unit, card = self.play_card(world)
        withdraw(world, [unit], f"{card} Withdraw {unit}")
        return (Judge(),)


class Fire(AtUnit, Act, tag="rules.cards.Fire"):
    verb: ClassVar[str] = "fire"

    def label(self, view: View) -> str:
        target = view.units[self.target]
        hits = f"{mean(self.odds(view)):.1f} hits expected, {target.strength} left"
        return f"{view.units[self.unit]} fires at {target}: {hits}"

    def odds(self, view: View) -> Odds:
        return rules_of(view).odds_now(view, view.units[self.unit], view.units[self.target])

    def check(self, view: View) -> None:
        stray = "That is not an enemy on the table. Name one, such as xi1."
        firer, target = view.units[self.unit], enemy_on_table(view, self.target, stray)
        if attack_on(view, firer, target) is None:
            raise refusal(view, firer, target)

    def run(self, world: Draft, dice: Dice) -> Agenda:
        firer, target = world.units[self.unit], world.units[self.target]
        attack = attack_on(world, firer, target)
        if attack and attack.spotter:
            limit = min(sight_range(world), reach(world.rules, attack.spotter))
            if not tape(world).measure(world, dice, attack.spotter, target, limit):
                return (self,)
        if attack is None or not may_evade(world, attack):
            return (Shoot(firer.id, target.id),)
        text = f"{shown(cards(world)[firer.id])} {firer} takes aim at {target}."
        world.tell("order", text, firer.side, gist="", **attack.details())
        return (Response(target.side, firer.id, target.id), Shoot(firer.id, target.id))
