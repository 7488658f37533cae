"""The event deck: weather, delays and windfalls."""

from random import Random

from campaigns.theatre.campaign import Card
from campaigns.theatre.chart import effects
from campaigns.theatre.fog import search
from campaigns.theatre.upkeep import draw_replacements
from campaigns.theatre.war import War, WarDraft


def draw_event(war: WarDraft) -> None:
    """One card a turn from the second on. The deck is shuffled again when it runs out."""
    deck = war.campaign.deck
    war.set(weather=None)
    if war.turn < 2 or not deck or not war.campaign.plays("events"):
        return
    shuffles, index = divmod(war.turn - 2, len(deck))
    card = Random(f"{war.seed}/deck/{shuffles}").sample(deck, len(deck))[index]
    rng = Random(f"{war.seed}/event/{war.turn}")
    sides = _sides(war, card, rng)
    whose = f" ({war.name(sides[0])})" if len(sides) == 1 else ""
    war.tell("note", f"{card.name}{whose}. {card.text}".strip() + effects(card))
    if effects(card):
        war.set(weather=card)
    for side in sides:
        if card.delays:
            force = war.change(rng.choice(war.army(side)), delayed=True)
            war.confide("note", f"{force.name} ({force.label}) cannot march this turn.", side)
        if card.replacements and not draw_replacements(
            war, side, war.army(side), card.replacements
        ):
            war.confide("note", "No replacement can be sent.", side)
        if card.reveals:
            search(war, side, war.campaign.places)
            war.confide("note", "Your map now shows every enemy force as it is.", side)


def _sides(war: War, card: Card, rng: Random) -> list[int]:
    lead = war.score(0) - war.score(1)
    if card.side == "behind" and lead:
        return [int(lead > 0)]
    if card.side in ("either", "behind"):
        return [rng.randrange(2)]
    return [side for side in (0, 1) if card.side in ("", war.campaign.sides[side].id)]
