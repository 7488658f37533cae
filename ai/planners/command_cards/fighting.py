"""Sharing out the dice once all have moved, fighting back, and choosing a way to retreat."""

import numpy as np

from ai.choice import Choice, scored
from ai.planners.command_cards.field import Field
from ai.planners.command_cards.prospects import measure
from ai.planners.command_cards.stakes import MOST_DICE, SHUT, Stakes
from campaigns.rules.battlecry.actions import Fire
from campaigns.rules.battlecry.attacks import attacks
from campaigns.rules.battlecry.calls import Call, request_odds
from campaigns.rules.battlecry.cards import real_cards
from campaigns.rules.battlecry.fight_back import Decline, FightBack, Response
from campaigns.rules.battlecry.fighting import Fight
from campaigns.rules.battlecry.ground import known_mines
from campaigns.rules.battlecry.hits import Retreat


def next_attack(stakes: Stakes, decision: Fight) -> Choice:
    view = stakes.view
    ideas = [attack for unit in view.friends for attack in attacks(view, unit)]
    # An officer's die is worth more to his unit than his slim chance of a barrage.
    leading = {view.units[a.unit].at for a in ideas if isinstance(a, Fire)}
    ideas = [
        attack
        for attack in ideas
        for unit in [view.units[attack.unit]]
        if not (unit.type == "officer" and unit.at in leading and _leads(stakes, attack))
    ]
    if not ideas:
        return Choice(decision.finish())
    tables = {attack.target: stakes.harm_now(view.units[attack.target]) for attack in ideas}
    dice = {attack: attack.shot(view).dice for attack in ideas}
    comes: dict[Fire | Call, float] = {
        a: float(request_odds(view, a.wanted(view))) for a in ideas if isinstance(a, Call)
    }

    def adds(attack: Fire | Call, plan: dict[str, Fire | Call]) -> float:
        others = (a for a in plan.values() if a.unit != attack.unit and a.target == attack.target)
        aimed = min(sum(dice[a] for a in others if a not in comes), MOST_DICE)
        row = tables[attack.target]
        return float(row[min(aimed + dice[attack], MOST_DICE)] - row[aimed]) * comes.get(attack, 1)

    by_unit = {a.unit: [b for b in ideas if b.unit == a.unit] for a in ideas}
    plan: dict[str, Fire | Call] = {}
    for _ in range(2):
        for unit, own in by_unit.items():
            plan[unit] = max(own, key=lambda attack: adds(attack, plan))
    # Those with no other target fire first, and then the farthest, whom a retreat would leave idle.
    first = min(
        plan.values(),
        key=lambda a: (
            a in comes,
            len(by_unit[a.unit]) > 1,
            -view.distance(view.units[a.unit], view.units[a.target]),
        ),
    )
    ranked = sorted(by_unit[first.unit], key=lambda a: (a != first, -adds(a, plan)))[:4]
    weighed = tuple(scored(a.label(view), {"harm dealt": adds(a, plan)}) for a in ranked)
    joined = sum(attack.target == first.target for attack in plan.values()) > 1
    return Choice(first, _why(stakes, first, joined, len(ranked) > 1), weighed)


def _leads(stakes: Stakes, call: Fire | Call) -> bool:
    host = stakes.ground.stack(stakes.view.units[call.unit]).front
    shots = (attack.shot(stakes.view) for attack in attacks(stakes.view, host))
    return any(why == "officer" for shot in shots for why, _ in shot.modifiers)


def _why(stakes: Stakes, attack: Fire | Call, joined: bool, choice: bool) -> str:
    target = stakes.view.units[attack.target]
    room = stakes.room(target.spot, target.side)
    if target.strength == 1:
        return "one hit wins a flag"
    if room == SHUT or (room.off and not room.steps):
        return "the target has no room to retreat"
    if joined:
        return "masses its fire on one unit"
    return "the shot that does most harm" if choice else "its only target"


def respond(stakes: Stakes, decision: Response) -> Choice:
    """Declining gives no reason and shows nothing, or the card would be known."""
    view, answer = stakes.view, FightBack(decision.unit, decision.attacker)
    harm = float(stakes.harm_now(view.units[decision.attacker])[answer.shot(view).dice])
    keep = stakes.doctrine["keep_fight_back"] * (view.turn < view.scenario.turns)
    if harm <= keep or real_cards(view, view.side):
        return Choice(Decline())
    terms = {"harm dealt": harm, "worth keeping": -keep}
    return Choice(answer, "has a good shot back", (scored(answer.label(view), terms),))


def retreat(field: Field, decision: Retreat) -> Choice:
    view, unit = field.view, field.view.units[decision.unit]
    ways, mined = decision.options(view), known_mines(view, view.side)
    ends = [way.path[-1] if way.path else unit.spot for way in ways]
    reach, rated = measure(field, unit, [unit.spot, *ends]), []
    for number, way in enumerate(ways, 1):
        terms = {name: float(row[number]) for name, row in reach.terms.items()}
        dead = way.off or way.blocked >= unit.strength
        terms["losses"] = -2 * field.left(unit) if dead else -field.figure(unit) * way.blocked
        # Its own mines are a secret, so they steer it without being named.
        rated.append((sum(terms.values()) - any(at in mined for at in way.path), terms))
    best = int(np.argmax([score for score, _ in rated]))
    weighed = (
        scored(way.label(view), terms, bool(view.secret.get("mines")))
        for way, (_, terms) in zip(ways, rated, strict=True)
    )
    return Choice(ways[best], "the best ground behind it", tuple(weighed))
