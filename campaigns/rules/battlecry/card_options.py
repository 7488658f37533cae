"""What each card in its hand offers the AI, and what it would be worth later."""

from collections.abc import Callable, Iterator
from fractions import Fraction
from functools import partial
from random import Random

from campaigns.engine import Unit, View
from campaigns.rules.battlecry import cards, specials
from campaigns.rules.battlecry.calls import request_odds
from campaigns.rules.battlecry.card_types import Card
from campaigns.rules.battlecry.ground import edge
from campaigns.rules.battlecry.sequence import Play, orderable
from campaigns.rules.battlecry.units import book, kind
from campaigns.table.hexes import SECTIONS
from campaigns.tactics import (
    DESTROYED,
    Action,
    Effect,
    Effects,
    Offer,
    Option,
)

_ARMS = ("infantry", "vehicle", "gun")
# What each card that orders nobody would be worth later, in orders.
KEPT = {"counter-attack": 3.0, "fight-back": 1.9, "rally": 3.0, "short-of-supplies": 1.9}

Harm = tuple[tuple[Unit, Effects], ...]


def playable(view: View) -> list[str]:
    """Standing in for a player whose real hand is unknown, the AI deals itself one."""
    side = view.side
    hand = cards.hand(view, side)
    if cards.real_cards(view, side):
        deck = list(cards.deck(view, side).elements())
        lot = Random(f"{view.scenario.id}/{side}/{view.turn}")
        hand = tuple(lot.sample(deck, min(cards.hand_size(view, side), len(deck))))
    return list(dict.fromkeys(hand))


def play_option(view: View, name: str, orders: Callable[[View], Offer]) -> Action:
    """`orders` gives what could be ordered once a card is in play."""
    own = book(view).cards[name]
    card, play = cards.acts_as(view, view.side, name), Play(view.side, name)
    # A card with nobody to order is worth nothing later, and only clogs the hand.
    lots = {u.spot: cards.sections(view, u) for u in orderable(view, view.side, own)}.values()
    most = max((sum(name in lot for lot in lots) for name in SECTIONS), default=0)
    given = min(most if own.section == "one" else len(lots), own.orders)
    kept = (1 + own.bonus / 3) * (own.shots or 0.3) * sum(0.8**n for n in range(given))
    option = partial(Option, kind="card", order=play, spends=KEPT.get(name, kept))
    if not card.orders:
        return option(effects=_special(view, card))
    return option(unlocks=partial(orders, view.but(notes=view.notes | {"card": card.id})))


def _special(view: View, card: Card) -> Harm:
    side, hits = view.side, view.rules.tables["die"]["hits"]
    odds = {arm: request_odds(view, (hits[arm],)) for arm in hits}
    found: list[tuple[Unit, Effects]] = []
    if card.id == "rally":
        for arm in _ARMS:
            hurt = specials.Recovery(side, arm).units(view)
            each = min(cards.hand_size(view, side) * odds[arm] / (len(hurt) + 1), Fraction(1))
            found += [(unit, {Effect(-1 / unit.strength): each}) for unit in hurt]
    elif card.id == "reinforcements":
        comers = ((specials.newcomer(view, side, arm), odds[arm]) for arm in _ARMS)
        found += [(unit, {Effect(-0.5): chance}) for unit, chance in comers if unit]
    elif card.id == "sharpshooter":
        prey = specials.Sharpshooter(side).units(view)[:1]
        found += [(unit, {DESTROYED: odds["officer"]}) for unit in prey]
    elif card.id == "short-of-supplies":
        sent = (_sent_back(view, u) for u in specials.Shortage(side).units(view) if u.side != side)
        found += sorted(sent, key=lambda pair: -max(pair[1]).pushed)[:1]
    return tuple(found)


def _sent_back(view: View, unit: Unit) -> tuple[Unit, Effects]:
    leaves = view.scenario.sides[unit.side].exit_turn
    rows = view.table.from_edge(unit.spot, edge(view, unit.side))
    rows = -rows if leaves and view.turn + 3 >= leaves else rows
    return unit, {Effect(pushed=rows / (kind(view, unit).move or 0.5)): Fraction(1)}


def special_options(view: View, decision: specials.PickUnit) -> Iterator[Action]:
    for order in decision.options(view):
        assert isinstance(order, specials.OnUnit)
        unit, effects = view.units.get(order.unit), Harm()
        if unit and isinstance(decision, specials.Shortage):
            effects = (_sent_back(view, unit),)
        elif unit:
            does = Effect(-1 / unit.strength) if unit.side == decision.side else DESTROYED
            effects = ((unit, {does: Fraction(1)}),)
        yield Option(kind=order.verb, order=order, effects=effects)
