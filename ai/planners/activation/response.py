"""Evade or keep the card: the hits saved, against the activation lost."""

import numpy as np

from ai.planners.activation.bids import best_spots, bids
from ai.planners.activation.facing import best_facings
from ai.planners.activation.firefight import Firefight
from ai.planners.activation.outlook import Outlook
from ai.planners.bid import Bid
from campaigns.engine import Leg
from campaigns.rules.cards.deck import cards
from campaigns.rules.cards.evasion import Evade, KeepCard, Response
from campaigns.rules.cards.hits import mean
from campaigns.rules.cards.orders import Fire, Pass


def responses(field: Firefight, decision: Response) -> list[Bid]:
    """Both answers, the better first."""
    view, weight = field.view, field.doctrine
    attack = decision.attack(view)
    unit, (full, halved) = attack.target, (attack.shot(view, evades) for evades in (False, True))
    # What follows is judged with the firer's card already played.
    left = {key: card for key, card in cards(view).items() if key != decision.firer}
    after = Firefight(view.but(notes=view.notes | {"cards": left}), weight)

    best = bids(after, unit)[0]
    keep = {"activation": weight["activation"] * best.gain * (1 - field.kills(full, unit))}
    use = "shot" if isinstance(best.order, Fire) else "move"
    saved = mean(full.odds(view.rules)) - mean(halved.odds(view.rules))
    why_keep = f"its {use} is worth more than the {saved:.1f} hits that evading would save"

    retreat = decision.retreat(view)
    cells = np.flatnonzero(retreat.reach) if retreat else np.empty(0, dtype=np.intp)
    outlook = Outlook(after, unit, cells, evading=True)
    order, index = decision.evasion(view), -1
    for spot, place in best_spots(outlook, retreat, 1) if retreat else ():
        order, index = Evade(Leg(unit.id, spot, best_facings(after, unit, spot))), place
    exposed = Outlook(after, unit, cells[:0]).terms
    lives = 1 - field.kills(halved, unit)
    terms = {
        name: lives * float(row[index] - exposed[name][-1]) for name, row in outlook.terms.items()
    }
    terms["hits saved"] = weight["harm_risked"] * (
        field.taken(full, unit) - field.taken(halved, unit)
    )
    lost = "had no use for its card" if isinstance(best.order, Pass) else f"can spare its {use}"
    evade = Bid(order, terms, f"saves about {saved:.1f} hits, and {lost}")
    if isinstance(best.order, Pass):
        why_keep = "would not give up its ground"
    return sorted([Bid(KeepCard(unit.id), keep, why_keep), evade], key=lambda bid: -bid.gain)
