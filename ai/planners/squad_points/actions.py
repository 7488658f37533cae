"""Bids to unsuppress and to assault."""

from collections.abc import Iterator, Sequence
from functools import partial

import numpy as np

from ai.planners.squad_points.appraisal import Skirmish
from ai.planners.squad_points.bids import MOVE, RALLY, Bid, bid
from ai.planners.squad_points.moves import move_bids
from ai.planners.squad_points.picture import harm
from campaigns.engine import Unit
from campaigns.errors import Illegal
from campaigns.rules.pips.assault import Assault
from campaigns.rules.pips.combat import fighting
from campaigns.rules.pips.figures import SUPPRESSED, allowance, opponents, vehicle
from campaigns.rules.pips.marches import cannot_move
from campaigns.rules.pips.orders import Rally, Spend
from campaigns.table import bearing, step


def rally_bids(field: Skirmish, lot: Sequence[Unit], budget: int) -> list[Bid]:
    """Two points buy back a turn's fire, a point of defence, a claim, and the chance to move."""
    view, weight = field.view, field.doctrine
    cost = view.rules.tables["command"]["costs"]["rally"]
    risen = [unit.unmark(SUPPRESSED) for unit in lot]
    terms = {
        "objective": float(field.claim(risen)[field.here(lot[0])]),
        "effort": -weight["effort"],
    }
    if field.enemy.sources:
        terms["harm dealt"] = weight["harm_dealt"] * sum(field.shot_from_here(u)[0] for u in risen)
        # Much of the fire that it no longer draws will only go to a friend.
        terms["harm risked"] = weight["fire_spared"] * sum(
            float(
                field.danger(down, here, len(lot), lot)[0]
                - field.danger(up, here, len(lot), lot)[0]
            )
            for down, up in zip(lot, risen, strict=True)
            for here in [np.array([field.here(up)])]
        )
    order = Rally(tuple(unit.id for unit in lot))
    why = {
        "objective": "is needed to hold the objective",
        "harm dealt": "has a shot that is worth two points",
        "harm risked": "is too easy a mark while suppressed",
    }
    reason = why[max(why, key=lambda name: terms.get(name, 0.0))]
    found = [bid(cost, terms, RALLY, lambda: (order, reason))]
    if budget > cost and not any(cannot_move(view, unit) for unit in risen):
        if field.goals[lot[0].id].aim == "leave":
            terms = terms | {"objective": weight["leave"] * sum(map(field.worth, lot))}
        for onward in move_bids(field, risen, risen, budget - cost):
            both = terms | {"the move that follows": onward.gain}
            found.append(
                bid(cost + onward.cost, both, RALLY, lambda: (order, "has to get up and move"))
            )
    return found


def assault_bids(field: Skirmish, lot: Sequence[Unit], among: Sequence[Unit]) -> Iterator[Bid]:
    """Against the two likeliest enemies: the melee both ways, and where it leaves the attackers."""
    view, rules, weight = field.view, field.rules, field.doctrine
    party = [u for u in lot if allowance(rules, u, "assault")][:3]
    if not party or not view.enemies or field.goals[party[0].id].aim == "leave":
        return
    lead, here = party[0], field.here(party[0])
    far = field.enemy.far[: len(view.enemies), here]
    near = (far <= allowance(rules, lead, "assault")) & field.enemy.seen[: len(far), here]
    foes = [view.enemies[i] for i in np.flatnonzero(near) if not vehicle(rules, view.enemies[i])]
    foes.sort(key=lambda e: (SUPPRESSED not in e.marks, view.distance(lead, e) / field.worth(e)))
    for foe in foes[:2] if not opponents(view, lead) else ():
        at = step(foe.spot, bearing(foe.spot, lead.spot), rules.base)
        charging = lead.but(at=at, facing=bearing(at, foe.spot)).noted(charging=True)
        mine = fighting(view, charging, foe.spot).total
        theirs = fighting(view, foe, at, len(party) - 1 + len(opponents(view, foe))).total
        stake = sum(map(field.worth, field.enemy.lots[foe.id]))
        terms = {
            "melee won": harm(rules, weight, mine, theirs, foe) * stake,
            "melee lost": -harm(rules, weight, theirs, mine, lead) * field.worth(lead),
            "effort": -weight["effort"],
        }
        promise = sum(terms.values()) + field.claim(party)[field.lattice.nearest(at)]
        if promise < field.shot_from_here(lead)[0] + weight["effort"] * 2:
            continue
        for unit in party:
            cells = np.array([field.lattice.nearest(at), field.here(unit)])
            for name, row in field.standing(unit, cells, len(among), party).items():
                there = 0.0 if name == "harm dealt" else row[0]
                terms[name] = terms.get(name, 0.0) + float(there - row[1])
        terms["field of fire"] = min(terms.get("field of fire", 0.0), 0.0)
        if sum(terms.values()) > 0:
            order = Assault(tuple(unit.id for unit in party), foe.id)
            try:
                order.check(view)
                cost = sum(order.bill(view).values())
            except Illegal:
                continue
            state = "while it is suppressed" if SUPPRESSED in foe.marks else "at good odds"
            reason = f"goes in on {foe} {state}"
            if terms["objective"] > terms["melee won"]:
                reason = f"has to throw {foe} off that ground"
            yield bid(cost, terms, MOVE, partial(_given, order, reason))


def _given(order: Spend, reason: str) -> tuple[Spend, str]:
    return order, reason
