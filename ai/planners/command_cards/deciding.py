"""`regular`: plans afresh for each decision of a turn, so that a correction is no trouble."""

from random import Random

from ai.choice import Choice, scored
from ai.doctrine import Doctrine
from ai.planners.command_cards.field import Field
from ai.planners.command_cards.fighting import next_attack, respond, retreat
from ai.planners.command_cards.hand import choose_card, sent_back
from ai.planners.command_cards.plans import Planner
from ai.planners.command_cards.prospects import Prospects
from ai.planners.command_cards.setting_up import deploy, hide_mines
from ai.planners.command_cards.stakes import Stakes
from campaigns.engine import Decision, LineUp, View
from campaigns.rules.battlecry.cards import in_play
from campaigns.rules.battlecry.fight_back import Response
from campaigns.rules.battlecry.fighting import Fight
from campaigns.rules.battlecry.hits import Retreat
from campaigns.rules.battlecry.minefield import Minefield
from campaigns.rules.battlecry.movement import Name
from campaigns.rules.battlecry.ordering import Orders
from campaigns.rules.battlecry.sequence import Lead
from campaigns.rules.battlecry.specials import PickUnit, Recovery, SendBack, Shortage


def regular(view: View, decision: Decision, doctrine: Doctrine, rng: Random) -> Choice:
    match decision:
        case LineUp():
            return deploy(view, decision, doctrine, rng)
        case Minefield():
            return hide_mines(view, decision, rng)
        case Lead():
            return choose_card(Field(view, doctrine))
        case Orders():
            return _next_order(Field(view, doctrine), decision)
        case Fight():
            return next_attack(Stakes(view, doctrine), decision)
        case Response():
            return respond(Stakes(view, doctrine), decision)
        case Retreat():
            return retreat(Field(view, doctrine), decision)
    assert isinstance(decision, PickUnit)
    return _pick(Stakes(view, doctrine), decision)


def _next_order(field: Field, decision: Orders) -> Choice:
    view = field.view
    if decision.forced(view):
        return Choice(decision.finish())
    planner = Planner(Prospects(field), in_play(view))
    bids = [bid for bid in planner.best(openings=3).bids if bid.order.allowed(view)]
    if not bids:
        return Choice(decision.finish())
    # Those who stay where they are go last, in one order, since the moves may open other shots.
    first = next((bid for bid in bids if bid.spot), bids[0])
    order = first.order if first.spot else Name(tuple(bid.unit.id for bid in bids))
    others = [bid for bid in planner.bids(planner.start) if bid.unit != first.unit]
    weighed = tuple(scored(b.order.label(view), b.terms(field)) for b in (first, *others[:3]))
    if not first.spot:
        return Choice(order, "the best shots are from where they stand", weighed)
    return Choice(order, first.reason(field), weighed)


def _pick(stakes: Stakes, decision: PickUnit) -> Choice:
    view = stakes.view
    units = decision.units(view)
    if isinstance(decision, Shortage):
        gains = {u.id: sent_back(stakes, u) for u in units if u.side != view.side}
        reason = "it has the most to lose by it"
        if max(gains.values(), default=0) <= 0:
            return Choice(SendBack(""))
    elif isinstance(decision, Recovery):
        gains = {u.id: stakes.figure(u) * (1 + 1 / u.strength) for u in units}
        reason = "it needs the figure most"
    else:
        gains, reason = {u.id: stakes.left(u) for u in units}, "an officer is worth a flag"
    ranked = sorted(gains, key=lambda unit: -gains[unit])[:4]
    weighed = (scored(decision.answer(u).label(view), {"worth": gains[u]}) for u in ranked)
    return Choice(decision.answer(ranked[0]), reason, tuple(weighed))
