"""Bids to spot, to unsuppress, and to assault."""

from collections.abc import Iterator, Sequence
from functools import cached_property, partial

import numpy as np

from ai.planners.squad_points.appraisal import MOVE, RALLY, SPOT, Bid, Skirmish, bid
from ai.planners.squad_points.moves import move_bids
from ai.planners.squad_points.picture import harm, protection
from campaigns.engine import Unit
from campaigns.errors import Illegal
from campaigns.rules.pips.assault import Assault
from campaigns.rules.pips.combat import NONE, chances, fighting, searching
from campaigns.rules.pips.figures import SUPPRESSED, allowance, groups, opponents, vehicle
from campaigns.rules.pips.marches import cannot_move
from campaigns.rules.pips.orders import Rally, Spend, Spot, can_spot
from campaigns.rules.pips.spotting import flashes, keenest, overlooked, searches
from campaigns.table import Point, bearing, step
from campaigns.table.lattice import Row
from campaigns.table.waypoints import distances, from_edge


class Hunch:
    """Where the hidden enemy may be, from the ground, its fire and the searches already made."""

    def __init__(self, field: Skirmish) -> None:
        self.field, self.view = field, field.view
        self.cover = protection(field.view)[0]
        self.fired = flashes(self.view, 1 - self.view.side)[-len(self.view.unseen) :]

    @cached_property
    def belief(self) -> Row:
        """The hidden figures expected at each waypoint."""
        field, view = self.field, self.view
        army = view.scenario.sides[1 - view.side]
        depth = from_edge(field.table, army.edge)
        likely = np.where(depth <= army.zone[1], 1.0, 0.3 * (depth <= army.zone[1] + 6 * view.turn))
        likely *= np.where(self.cover > 0, 1.0, 0.03)
        for objective in view.scenario.objectives:
            likely *= 1 + 5 * (distances(field.table, objective.at) <= objective.radius * 2)
        belief = likely / (likely.sum() or 1) * (len(view.unseen) - len(self.fired))
        cleared = [
            (look.turn, overlooked(view, look.eye, look.at) & (self.cover < look.margin))
            for look in searches(view)
        ]
        for turn, area in cleared:
            belief[area] *= min(0.1 * (view.turn - turn), 1.0)
        for flash in self.fired:
            cell = field.lattice.nearest(flash.at)
            after = flash.turn + (view.side == view.scenario.first)
            if not any(turn >= after and area[cell] for turn, area in cleared):
                # A machine gun is more worth finding than a rifle.
                size = (
                    view.rules.types[flash.weapon].points if flash.weapon in view.rules.types else 1
                )
                belief[cell] += (size + 0.5) / max(view.turn - flash.turn, 1)
        return np.asarray(belief)

    @cached_property
    def areas(self) -> tuple[list[Point], Row]:
        """A few spots worth searching round, and the figures expected near each by waypoint."""
        field, radius = self.field, self.view.rules.tables["spotting"]["radius"]
        left, spots, rows = self.belief.copy(), list[Point](), []
        while len(spots) < 6 and left.max() > 1e-3:
            near = distances(field.table, field.lattice.points[int(left.argmax())]) <= radius * 0.8
            middle = [
                float(np.average(axis[near], weights=left[near]))
                for axis in (field.lattice.x, field.lattice.y)
            ]
            spots.append((float(round(middle[0])), float(round(middle[1]))))
            area = distances(field.table, spots[-1]) <= radius - 0.5
            rows.append(self.belief * area)
            left[area | near] = 0
        return spots, np.array(rows).reshape(len(rows), len(left))

    def _finds(self, lot: Sequence[Unit]) -> Row:
        """The figures that a group expects to find in each area."""
        field, eye = self.field, keenest(self.view, lot)
        mine, theirs = (score.total for score in searching(self.view, eye, len(lot) - 1))
        man, levels = eye.but(type="rifle"), range(self.cover.min(), self.cover.max() + 1)
        odds = [1 - float(chances(field.rules, mine, theirs + b, man).get(NONE, 0)) for b in levels]
        seen = np.array(odds)[self.cover - levels[0]] * field.sight.row(eye.spot)
        # An enemy who is too far off to shoot at can wait.
        near = np.where(distances(field.table, eye.spot) <= 30, 1.0, 0.4)
        return np.asarray(self.areas[1] @ (seen * near))

    def bids(self, squad: Sequence[Unit]) -> Iterator[list[Bid]]:
        """For each area, a search by whoever in a squad is best placed."""
        view, weight = self.view, self.field.doctrine
        lots = groups(view.rules, [unit for unit in squad if can_spot(view, unit)])
        if not lots or not self.areas[0]:
            return
        finds = np.array([self._finds(lot) for lot in lots])
        cost = view.rules.tables["command"]["costs"]["spot"]
        for index, at in enumerate(self.areas[0]):
            best = int(finds[:, index].argmax())
            found = weight["spotted"] * float(np.sqrt(1 + 2 * finds[best, index]) - 1)
            order = Spot(tuple(unit.id for unit in lots[best]), at)
            terms = {"enemy found": found, "effort": -weight["effort"] * 2}
            yield [bid(cost, terms, SPOT, partial(self._search, order))]

    def _search(self, order: Spot) -> tuple[Spend, str]:
        radius = self.view.rules.tables["spotting"]["radius"]
        if any(self.view.table.distance(f.at, order.at) <= radius for f in self.fired):
            return order, "looks for whoever fired from there"
        return order, "that is likely ground for an enemy to hide in"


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
