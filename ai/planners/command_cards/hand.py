"""Which card to play: what each does now, less what it would be worth if it were kept."""

from random import Random

from ai.choice import Choice, scored
from ai.planners.command_cards.field import Field
from ai.planners.command_cards.plans import Planner
from ai.planners.command_cards.prospects import Prospects
from ai.planners.command_cards.stakes import Stakes
from campaigns.engine import Unit, View
from campaigns.rules.battlecry import cards
from campaigns.rules.battlecry.calls import request_odds
from campaigns.rules.battlecry.card_types import Card
from campaigns.rules.battlecry.fire import shots
from campaigns.rules.battlecry.ground import edge
from campaigns.rules.battlecry.sequence import Play, orderable
from campaigns.rules.battlecry.specials import Sharpshooter, Shortage, missing, newcomer
from campaigns.rules.battlecry.units import book, kind

_ARMS = ("infantry", "vehicle", "gun")


def held(view: View) -> list[str]:
    """Standing in for a player whose real hand is unknown, the AI deals itself one."""
    hand = cards.hand(view, view.side)
    if cards.real_cards(view, view.side):
        deck = list(cards.deck(view, view.side).elements())
        lot = Random(f"{view.scenario.id}/{view.side}/{view.turn}")
        hand = tuple(lot.sample(deck, min(cards.hand_size(view, view.side), len(deck))))
    return list(dict.fromkeys(hand))


def orders_given(view: View, card: Card) -> int:
    """How many units a card could order."""
    units = orderable(view, view.side, card)
    lots = {unit.spot: cards.sections(view, unit) for unit in units}.values()
    counts = [sum(name in lot for lot in lots) for name in ("left", "centre", "right")]
    if card.section == "each":
        return min(sum(map(bool, counts)), len(lots))
    return max(counts) if card.section == "one" else min(len(lots), card.orders)


def sent_back(stakes: Stakes, unit: Unit) -> float:
    """What Short of Supplies gains against an enemy: its ground, and the shots that it had."""
    view, here, weight = stakes.view, stakes.ground, stakes.doctrine
    rows = here.table.from_edge(unit.spot, edge(view, unit.side))
    if view.scenario.sides[unit.side].exit_turn:
        rows = rows if view.turn + 3 < view.scenario.sides[unit.side].exit_turn else -rows
    pace = kind(view, unit).move
    threat = max((stakes.harm_now(mine)[shot.dice] for mine, shot in shots(here, unit)), default=0)
    lost = weight["sent_back"] * rows / (pace or 0.5) * weight.worth.get(unit.type, 1.0)
    return float(lost + threat / 2 + 2 * weight["objective"] * (unit.spot in stakes.objectives))


def _special(field: Field, card: Card) -> dict[str, float]:
    view, side, weight = field.view, field.side, field.doctrine
    hits = view.rules.tables["die"]["hits"]
    odds = {arm: float(request_odds(view, (hits[arm],))) for arm in hits}
    if card.id == "rally":
        gain = 0.0
        for arm in _ARMS:
            hurt = [u for u in view.friends if kind(view, u).arm == arm and missing(view, u) > 0]
            thrown, gaps = (
                cards.hand_size(view, side) * odds[arm],
                sum(missing(view, u) for u in hurt),
            )
            gain += max(map(field.figure, hurt), default=0) * min(
                thrown, gaps * thrown / (1 + thrown)
            )
        return {"restores figures": gain}
    if card.id == "reinforcements":
        comes = sum(odds[arm] for arm in _ARMS if newcomer(view, side, arm))
        return {"may bring on a unit": weight["reinforcement"] * comes}
    if card.id == "sharpshooter":
        prey = max(map(field.left, Sharpshooter(side).units(view)), default=0)
        return {"may kill an officer": prey * odds["officer"]}
    if card.id == "short-of-supplies":
        gains = (sent_back(field, u) for u in Shortage(side).units(view) if u.side != side)
        return {"sends an enemy back": max([0.0, *gains])}
    return {}


def _kept(field: Field, card: Card) -> float:
    """A card with nobody to order is worth nothing, and only clogs the hand."""
    view, weight = field.view, field.doctrine
    if view.turn >= view.scenario.turns:
        return 0.0
    if not card.orders:
        return weight.weights.get(f"keep_{card.id.replace('-', '_')}", 0.0)
    force = (1 + card.bonus / 3) * (card.shots or 0.3)
    return weight["keep_order"] * force * sum(0.8**n for n in range(orders_given(view, card)))


def choose_card(field: Field) -> Choice:
    view, prospects, weighed = field.view, Prospects(field), []
    for name in held(view):
        own, card = book(view).cards[name], cards.acts_as(view, view.side, name)
        terms = _special(field, card)
        reason = next(iter(terms), "")
        if card.orders:
            plan = Planner(prospects, card).best()
            terms = {"fire now": sum(bid.fire for bid in plan.bids)}
            terms["better ground"] = plan.gain - terms["fire now"]
            if plan.bids:
                reason = f"{plan.bids[0].unit} {plan.bids[0].reason(field)}"
        if sum(terms.values()) <= 0:
            reason = "makes room for a better card"
        terms["worth keeping"] = -_kept(field, own)
        weighed.append((scored(f"Play {own.name}", terms, True), sum(terms.values()), name, reason))
    weighed.sort(key=lambda entry: -entry[1])
    (played, _, name, reason), *others = weighed
    if cards.real_cards(view, view.side):
        reason += ", if you hold that card"
    shown = (played.but(secret=False), *(entry[0] for entry in others))
    return Choice(Play(view.side, name), reason, shown)
