"""Command cards: the deck, each side's hand, and whom a card may order."""

from collections import Counter

from campaigns.engine import Agenda, Board, Deal, Dice, Draft, Step, Unit, counted, listed
from campaigns.rules.battlecry.card_types import COUNTER_ATTACK, FIGHT_BACK, Card, Slots
from campaigns.rules.battlecry.ground import edge, ground, hexes, secret
from campaigns.rules.battlecry.units import book, kind


def deck(board: Board, side: int) -> Counter[str]:
    """A side's whole deck. Each side has its own."""
    responds = board.scenario.option(side, "fight_back")
    cards = book(board).cards.values()
    return +Counter({c.id: c.copies for c in cards if responds or c.id != FIGHT_BACK})


def discards(board: Board, side: int) -> tuple[str, ...]:
    return tuple(board.notes.get(f"discards{side}", ()))


def real_cards(board: Board, side: int) -> bool:
    return bool(board.scenario.option(side, "real_cards"))


def hand_size(board: Board, side: int) -> int:
    return int(board.scenario.option(side, "hand") + board.scenario.option(side, "command"))


def hand(board: Board, side: int) -> tuple[str, ...]:
    """What a side may play. The program does not know a hand of real cards, so that is any."""
    if real_cards(board, side):
        return tuple(deck(board, side))
    return tuple(secret(board, side).get("hand", ()))


def spend(world: Draft, side: int, card: str) -> None:
    if not real_cards(world, side):
        held = list(hand(world, side))
        held.remove(card)
        world.keep_secret(side, hand=tuple(held))
        world.notes[f"discards{side}"] = (*discards(world, side), card)


def acts_as(board: Board, side: int, card: str) -> Card:
    """The card itself, or for a Counter-Attack the one that it copies."""
    cards = book(board).cards
    if card != COUNTER_ATTACK:
        return cards[card]
    last = cards[board.notes.get(f"last{1 - side}", card)]
    if swapped := {"left": "right", "right": "left"}.get(last.section):
        return cards[last.id.removesuffix(last.section) + swapped]
    return last


def in_play(board: Board) -> Card:
    return book(board).cards[board.notes["card"]]


class Draw(Step, tag="rules.battlecry.Draw"):
    """Fills a side's hand. The discards are shuffled in when the deck runs out."""

    side: int
    occasion: str = ""

    def run(self, world: Draft, dice: Dice) -> Agenda:
        side, size = self.side, hand_size(world, self.side)
        if real_cards(world, side):
            lot = counted(size, "card")
            text = "Draw a card." if world.turn else f"Shuffle your deck and draw {lot}."
            world.tell("note", text, side, seen_by=side)
            return ()
        held = hand(world, side)
        bag = deck(world, side) - Counter(held)
        if (left := bag - Counter(discards(world, side))).total() >= size - len(held):
            bag = left
        else:
            world.notes[f"discards{side}"] = ()
        if (count := min(size - len(held), bag.total())) <= 0:
            return ()
        key, text = f"{world.turn}/{side}/draw{self.occasion}", f"Draw {counted(count, 'card')}."
        drawn = dice.take(Deal(key, text, side, count, seen_by=side, bag=tuple(bag.elements())))
        cards = book(world).cards
        world.keep_secret(side, hand=tuple(sorted((*held, *drawn), key=list(cards).index)))
        world.tell("note", f"You draw {listed(cards[c].name for c in drawn)}.", side, seen_by=side)
        return ()


def slots(board: Board) -> Slots:
    return tuple(board.notes.get("slots", ()))


def sections(board: Board, unit: Unit) -> tuple[str, ...]:
    return hexes(board).sections(unit.spot, edge(board, unit.side))


def suits(board: Board, card: Card, unit: Unit) -> bool:
    """Whether a unit is of the sort that a card orders."""
    if card.arm == "officer":
        return bool(ground(board).officer_with(unit)) and not ground(board).aboard(unit)
    return card.arm in ("", kind(board, unit).arm)


def cannot_order(board: Board, card: Card, unit: Unit) -> str:
    """Why the card has no order for a unit, or "". One that has its order needs no other."""
    if unit.status != "table":
        return f"{unit} is not on the board ({unit.status})."
    if unit.note("ordered"):
        return ""
    if board.notes.get("named"):
        return f"{unit} was not ordered this turn."
    if not suits(board, card, unit):
        return f"{card.name} orders {card.whom}, and {unit} is not among them."
    if len(slots(board)) >= card.orders:
        return f"{card.name} orders {card.whom}, and none is left for {unit}."
    if not card.fits((*slots(board), where := sections(board, unit))):
        return f"{card.name} orders {card.whom}, and {unit} is in your {' and '.join(where)}."
    return ""


def order(world: Draft, unit: Unit) -> Unit:
    """Spend an order on a unit, unless it has one."""
    if unit.note("ordered"):
        return unit
    world.notes["slots"] = (*slots(world), sections(world, unit))
    return world.put(unit.noted(ordered=True))


def leader_of(board: Board, unit: Unit) -> Unit:
    """Who takes the order for a unit's combat action: an attached figure shares its unit's."""
    if unit.status != "table" or unit.note("ordered") or not kind(board, unit).calls:
        return unit
    front = ground(board).stack(unit).front
    return unit if cannot_order(board, in_play(board), front) else front
