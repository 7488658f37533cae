"""The turn: play a card, order units and move them all, fight one at a time, and draw."""

from collections.abc import Sequence
from typing import ClassVar

from campaigns.engine import (
    Agenda,
    Board,
    Decision,
    Dice,
    Draft,
    EndTurn,
    Judge,
    Order,
    Step,
    Unit,
    View,
    begin_turn,
)
from campaigns.engine.marches import marches
from campaigns.engine.names import pick
from campaigns.engine.units import plain
from campaigns.errors import Illegal, Refusal
from campaigns.rules.battlecry.card_types import Card
from campaigns.rules.battlecry.cards import Draw, acts_as, cannot_order, hand, real_cards, spend
from campaigns.rules.battlecry.fighting import Fight
from campaigns.rules.battlecry.losses import flags_needed, flags_won
from campaigns.rules.battlecry.ordering import Orders, RunOn
from campaigns.rules.battlecry.phases import Begin
from campaigns.rules.battlecry.specials import SPECIALS
from campaigns.rules.battlecry.units import book


def score(board: Board) -> str:
    sides = (f"{board.name(s)} {flags_won(board, s)} of {flags_needed(board, s)}" for s in (0, 1))
    return f"Flags: {', '.join(sides)}."


class Turn(Step, tag="rules.battlecry.Turn"):
    def run(self, world: Draft, dice: Dice) -> Agenda:
        begin_turn(world)
        first, second = world.scenario.first, 1 - world.scenario.first
        return (
            *(Open(first), Lead(first), Close(first), Judge(), Draw(first)),
            *(Open(second), Lead(second), Close(second), EndTurn(), Draw(second)),
            Turn(),
        )


class Open(Step, tag="rules.battlecry.Open"):
    side: int

    def run(self, world: Draft, dice: Dice) -> Agenda:
        world.notes["active"] = self.side
        title = f"{world.name(self.side)} turn {world.turn} of {world.scenario.turns}."
        world.tell("turn", f"{title} {score(world)}", self.side, gist=title)
        return ()


class Close(Step, tag="rules.battlecry.Close"):
    """Orders lapse. Only a half-built bridge is remembered."""

    side: int

    def run(self, world: Draft, dice: Dice) -> Agenda:
        for unit in list(world.units.values()):
            if unit.notes and unit.status != "lost":
                half = unit.note("bridging")
                world.put(unit.but(notes={"bridging": half} if half else None))
        for note in ("card", "slots", "named", "plans", "phase"):
            world.notes.pop(note, None)
        return ()


def orderable(board: Board, side: int, card: Card) -> list[Unit]:
    return [unit for unit in board.army(side) if not cannot_order(board, card, unit)]


class Play(Order, tag="rules.battlecry.Play"):
    side: int
    card: str

    def say(self, view: View) -> str:
        return f"play {self.card}"

    def _words(self, board: Board) -> str:
        held, card = book(board).cards[self.card], acts_as(board, self.side, self.card)
        return f"{held.name}{'' if card == held else f', as {card.name}'}: {card.effect}"

    def label(self, view: View) -> str:
        card = acts_as(view, self.side, self.card)
        labels = " ".join(unit.label for unit in orderable(view, self.side, card))
        return self._words(view) + (f" ({labels or 'you have none'})" if card.orders else "")

    def run(self, world: Draft, dice: Dice) -> Agenda:
        side, card = self.side, acts_as(world, self.side, self.card)
        text = f"The {world.name(side)} side plays {self._words(world)}."
        world.tell("order", text, side, gist=f"Card: {card.name}.")
        spend(world, side, self.card)
        world.notes.update({"card": card.id, f"last{side}": card.id})
        if card.id in SPECIALS:
            return (SPECIALS[card.id](side),)
        if not card.orders:
            return ()
        return (Begin(Orders(side)), Begin(Fight(side)), *[RunOn(side)] * card.runs)


class Lead(Decision, tag="rules.battlecry.Lead"):
    """Which card to play."""

    verbs: ClassVar[dict[str, str]] = {
        "play": "play probe left | probe l | pl: a card by its name, the start of it, or initials",
    }

    def text(self, view: View) -> str:
        return "Name the card that you play." if real_cards(view, self.side) else "Play a card."

    def options(self, view: View) -> Sequence[Play]:
        return [Play(self.side, card) for card in dict.fromkeys(hand(view, self.side))]

    def idle(self, view: View) -> Order | None:
        """The card that takes on the most marching units, or else the one least worth keeping."""
        bound = marches(view)

        def merit(play: Play) -> tuple[int, int]:
            card = acts_as(view, self.side, play.card)
            marching = sum(unit.id in bound for unit in orderable(view, self.side, card))
            return min(marching, card.orders), -card.orders

        plays = [p for p in self.options(view) if acts_as(view, self.side, p.card).orders]
        return None if real_cards(view, self.side) else max(plays, key=merit, default=None)

    def parse(self, view: View, text: str) -> Order:
        line = plain(text).replace("center", "centre").removeprefix("play").strip()
        cards = book(view).cards
        held = [cards[option.card] for option in self.options(view)]
        initials = [c for c in held if line == "".join(word[0] for word in c.id.split("-"))]
        if len(initials) == 1:
            return Play(self.side, initials[0].id)
        try:
            return Play(self.side, pick(line, {c.name: c.id for c in held}, "card in your hand"))
        except Refusal:
            verb = line.partition(" ")[0]
            if verb in Orders.verbs and not any(c.id.startswith(verb) for c in held):
                raise Illegal(f"Play a card first. {self.remedy(view)}") from None
            raise
