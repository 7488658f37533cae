"""The event deck: weather, delays and windfalls."""

from random import Random

from campaigns.engine import listed
from campaigns.theatre.campaign import Card, Fixture
from campaigns.theatre.chart import effects
from campaigns.theatre.fog import search
from campaigns.theatre.fuel import drain
from campaigns.theatre.upkeep import draw_replacements
from campaigns.theatre.war import War, WarDraft


def draw_event(war: WarDraft, fixed: list[Fixture]) -> None:
    """The calendar's events, and then one card a turn from the second on."""
    cards = []
    for fixture in fixed:
        assert fixture.card is not None
        cards.append(fixture.card)
        if war.passed[fixture.key] == war.turn:
            _play(war, fixture.card, Random(f"{war.seed}/{fixture.key}"), fixture.lasts)
    deck = war.campaign.deck
    if war.turn > 1 and deck and war.campaign.plays("events"):
        # The deck is shuffled again when it runs out.
        shuffles, index = divmod(war.turn - 2, len(deck))
        card = Random(f"{war.seed}/deck/{shuffles}").sample(deck, len(deck))[index]
        # A blank such as "Clear skies" would contradict the calendar's weather.
        if card != Card(card.name) or not any(map(effects, cards)):
            cards.append(card)
            _play(war, card, Random(f"{war.seed}/event/{war.turn}"))
    war.set(weather=_combined(list(filter(effects, cards))))


def _combined(cards: list[Card]) -> Card | None:
    """One turn's weather, from every card in force that has any."""
    if len(cards) < 2:
        return next(iter(cards), None)
    return Card(
        listed(dict.fromkeys(card.name for card in cards)),
        slows=tuple(dict.fromkeys(kind for card in cards for kind in card.slows)),
        blinds=any(card.blinds for card in cards),
        grounds_aircraft=any(card.grounds_aircraft for card in cards),
    )


def _play(war: WarDraft, card: Card, rng: Random, lasts: int = 1) -> None:
    sides = _sides(war, card, rng)
    whose = f" ({war.name(sides[0])})" if len(sides) == 1 else ""
    spell = f" This lasts {lasts} turns." if lasts > 1 else ""
    war.tell("note", f"{card.name}{whose}. {card.text}".strip() + effects(card) + spell)
    for side in sides:
        if card.delays:
            force = war.change(rng.choice(war.army(side)), delayed=True)
            war.confide("note", f"{force.name} ({force.label}) cannot march this turn.", side)
        if card.replacements and not draw_replacements(
            war, side, war.army(side), card.replacements
        ):
            war.confide("note", "No replacement can be sent.", side)
        if card.drains:
            drain(war, side, card.drains)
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
