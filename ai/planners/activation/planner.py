"""`regular`: the best bid for the card that is up."""

from random import Random

from ai.choice import Choice, scored
from ai.doctrine import Doctrine
from ai.planners.activation.bids import bids
from ai.planners.activation.firefight import Firefight
from ai.planners.activation.line_up import line_up
from ai.planners.activation.response import responses
from campaigns.engine import Decision, View
from campaigns.rules.cards.activation import Activation
from campaigns.rules.cards.evasion import Response


def regular(view: View, decision: Decision, doctrine: Doctrine, rng: Random) -> Choice:
    field = Firefight(view, doctrine)
    if isinstance(decision, Response):
        ranked = responses(field, decision)
    elif isinstance(decision, Activation):
        ranked = bids(field, view.units[decision.unit])
    else:
        return line_up(field, rng) or Choice(decision.options(view)[0])
    weighed = tuple(scored(bid.order.label(view), bid.terms) for bid in ranked[:5])
    return Choice(ranked[0].order, ranked[0].reason, weighed)
