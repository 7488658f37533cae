"""The deck: a card for each unit, played from the highest down."""

import math
import re

from campaigns.engine import Agenda, Board, Chance, Deal, Dice, Draft, Faces, Step, Unit
from campaigns.errors import Unreadable

_SUITS = {"S": "♠", "H": "♥", "D": "♦", "C": "♣"}
_WORDS = {"ace": "a", "jack": "j", "queen": "q", "king": "k", "ten": "10", "of": ""}
_WORDS |= {"spade": "s", "heart": "h", "diamond": "d", "club": "c"}
_CARD = re.compile(r"[\s,;]*(10|[1-9atjqk])\s*([shdc])")


def shown(card: str) -> str:
    return card[:-1] + _SUITS[card[-1]]


def is_red(card: str) -> bool:
    return card[-1] in "HD"


def cards(board: Board) -> dict[str, str]:
    """The card of each unit that has yet to act, in the order of play."""
    held: dict[str, str] = board.notes.get("cards", {})
    return held


def to_act(board: Board) -> list[Unit]:
    units = (board.units[unit] for unit in cards(board))
    return [unit for unit in units if unit.status in ("table", "support")]


def spend_card(world: Draft, unit: Unit) -> None:
    world.notes["cards"] = {key: card for key, card in cards(world).items() if key != unit.id}


class UnitDeal(Deal, tag="rules.cards.UnitDeal"):
    """One card for each of `takers`, who are named in the order that the cards are typed."""

    takers: tuple[str, ...] = ()

    def asking(self) -> "UnitDeal":
        order = ", ".join(self.takers)
        return self.but(text=f"Deal a card each, and type them (ks 10h 2d) in this order: {order}.")

    def parse(self, text: str) -> Faces:
        line = text.casefold().replace("\ufe0f", "")
        line = re.sub(rf"\b({'|'.join(_WORDS)})s?\b", lambda word: _WORDS[word[1]], line)
        line = line.translate({ord(pip): suit.lower() for suit, pip in _SUITS.items()})
        typed, read = [], 0
        while card := _CARD.match(line, read):
            typed.append(({"t": "10", "1": "a"}.get(card[1], card[1]) + card[2]).upper())
            read = card.end()
        if left := re.findall(r"[^\s,;]+", line[read:]):
            raise Unreadable(
                f"'{left[0]}' is not a card. Type its rank (a, 2 to 10, j, q, k) and its suit "
                "(s, h, d, c), such as qh."
            )
        if dealt := [card for card in typed if card not in self.bag]:
            raise Unreadable(f"{shown(dealt[0])} has been dealt already. Check that card again.")
        return super().parse(" ".join(typed))

    def rest(self, given: Faces) -> Chance:
        left = super().rest(given)
        assert isinstance(left, UnitDeal)
        return left.but(takers=self.takers[len(given) :]).asking()


class DealCards(Step, tag="rules.cards.DealCards"):
    def run(self, world: Draft, dice: Dice) -> Agenda:
        ranks, suits = (world.rules.tables["deck"][part] for part in ("ranks", "suits"))
        units = [u for u in world.units.values() if u.status in ("table", "support")]
        if not units:
            return ()
        deck = tuple(rank + suit for suit in suits for rank in ranks)
        deal = UnitDeal(
            f"{world.turn}/deal",
            count=len(units),
            bag=deck * math.ceil(len(units) / len(deck)),
            takers=tuple(map(str, units)),
        )
        faces = dice.take(deal.asking())
        command = [world.scenario.option(side, "command") for side in (0, 1)]
        dealt = sorted(
            zip(units, faces, strict=True),
            key=lambda pair: (
                -ranks.index(pair[1][:-1]) - command[pair[0].side],
                -suits.index(pair[1][-1]),
            ),
        )
        idle = [u.id for u, card in dealt if u.status == "support" and not is_red(card)]
        world.notes["cards"] = {unit.id: card for unit, card in dealt if unit.id not in idle}
        order = (f"{shown(c)} {u}{' (black: no fire)' * (u.id in idle)}" for u, c in dealt)
        text = f"Cards: {', '.join(order)}."
        for side in (side for side in (0, 1) if command[side]):
            text += f"\n{world.name(side)} command: its cards count {command[side]:+d} in rank."
        gist = f"Order: {', '.join(str(unit) for unit, _ in dealt if unit.id not in idle)}."
        world.tell("note", text, faces=faces, gist=gist)
        return ()
