"""Each thing that a unit could do with its card, scored against doing nothing."""

from collections.abc import Iterator

import numpy as np

from ai.considerations import total
from ai.goals import may_leave
from ai.planners.activation.facing import best_facings
from ai.planners.activation.firefight import Firefight
from ai.planners.activation.outlook import Outlook
from ai.planners.bid import Bid
from campaigns.engine import Stride, Unit, stats
from campaigns.rules.cards.activation import Activation
from campaigns.rules.cards.bases import faced, in_arc, is_observer
from campaigns.rules.cards.deck import cards
from campaigns.rules.cards.hits import mean
from campaigns.rules.cards.movement import Straight
from campaigns.rules.cards.observation import crosses
from campaigns.rules.cards.orders import Fire, Move, Pass, Withdraw
from campaigns.rules.cards.shooting import Attack
from campaigns.rules.cards.smoke import smoke_between
from campaigns.table import Point


def bids(field: Firefight, unit: Unit) -> list[Bid]:
    """The best first. Passing is always among them."""
    found = [*fire_bids(field, unit), *smoke_bids(field, unit)]
    if unit.at:
        found += move_bids(field, unit)
    found.append(Bid(Pass(unit.id), {}, _why_wait(field, unit)))
    return sorted(found, key=lambda bid: -bid.gain)


def _why_wait(field: Firefight, unit: Unit) -> str:
    if field.lines(unit) or (unit.note("shelled") and field.observed(unit)):
        return "pauses, to shell a new target next turn"
    if unit.at is None:
        return "has no target"
    if field.is_posted(unit):
        return f"holds {field.goals[unit.id].name}"
    if "indirect" in stats(field.rules, unit):
        return "waits for an observer to find it a target"
    return "would lose more than it gained by moving"


def fire_bids(field: Firefight, unit: Unit) -> Iterator[Bid]:
    view, weight = field.view, field.doctrine
    for attack in field.attacks(unit):
        target, shot = attack.target, attack.shot(view)
        kills = field.kills(shot, target)
        terms = {"harm dealt": weight["harm_dealt"] * field.taken(shot, target)}
        danger = field.best_line(target) * (field.horizon + (target.id in cards(view)))
        life = min(mean(shot.odds(view.rules)) / target.strength, 1)
        terms["fire silenced"] = weight["silenced"] * danger * life
        terms["breaks the enemy"] = weight["decisive"] * kills * field.is_decisive(target)
        if any(
            field.table.distance(target.spot, o.at) <= o.radius for o in view.scenario.objectives
        ):
            terms["objective"] = weight["clearing"] * terms["harm dealt"]
        if attack.spotter and not attack.direct and field.horizon:
            # Shelling ties it to this target next turn, where a pause would free it.
            others = (e for e in field.observed(unit) if e.id != target.id)
            rivals = (field.blow(unit, e, bool(field.rules.cover(view, e))) for e in others)
            lost = max(max(rivals, default=0.0) - field.attack_value(attack), 0) * (1 - kills)
            terms["next target"] = -weight["pause"] * field.horizon * field.rate(unit) * lost
        yield Bid(Fire(unit.id, target.id), terms, _why_fire(field, attack, kills))


def _why_fire(field: Firefight, attack: Attack, kills: float) -> str:
    firer, target, _ = attack
    if kills:
        sixths = round(kills * 6)
        return f"finishes it on {sixths} in 6" if sixths < 6 else "cannot fail to finish it"
    exposed = target.id in cards(field.view) and not attack.cover(field.view)
    if exposed and attack.direct and not in_arc(field.rules, target, firer.spot):
        return "has it in the flank, where it cannot evade"
    if len(field.lines(firer)) == 1:
        return "is its only target"
    if all(
        target.strength < field.view.units[e].strength for e in field.lines(firer) if e != target.id
    ):
        return "keeps at the weakest of its targets"
    return "does more harm there than to any other target"


def smoke_bids(field: Firefight, unit: Unit) -> Iterator[Bid]:
    """A screen is worth the shots that it stops this turn, less our own that it stops."""
    view, held = field.view, cards(field.view)
    if "indirect" not in stats(field.rules, unit):
        return
    waiting = [u for side in (0, 1) for u in field.active(side) if u.id in held and u.id != unit.id]
    plans = [found for u in waiting if (found := field.attacks(u))]
    lines = {
        (a.spotter.id, a.target.id): (a.target.spot, a.spotter.spot)
        for found in plans
        for a in found
        if a.spotter and a.firer.side != unit.side
    }
    chance = (7 - field.rules.tables["smoke"]["needs"]) / 6
    for friend, enemy in lines.values():
        gap = field.table.distance(friend, enemy)
        for out in (min(1.5, gap / 2), max(gap - 1.5, gap / 2)):
            order = smoke_between(unit, friend, enemy, out)
            if not Activation(unit.side, unit.id).allows(view, order):
                continue
            screen, stopped = order.screen(view), [0.0, 0.0]
            for found in plans:
                values = field.lines(found[0].firer)
                left = (
                    values[a.target.id]
                    for a in found
                    if not (a.spotter and crosses(screen, a.spotter.spot, a.target.spot))
                )
                stopped[found[0].firer.side] += max(values.values()) - max(left, default=0.0)
            terms = {
                "fire screened": chance * stopped[1 - unit.side],
                "own fire masked": -chance * stopped[unit.side],
                "effort": -field.doctrine["effort"],
            }
            yield Bid(order, terms, "screens its side from units that have yet to fire")


def best_spots(outlook: Outlook, stride: Stride, most: int) -> Iterator[tuple[Point, int]]:
    """The best few spots that are well apart, each with its place in the outlook's rows."""
    field = outlook.field
    scores = np.full(len(field.lattice), -np.inf)
    cells = outlook.cells[:-1]
    scores[cells] = (total(outlook.terms) - outlook.effort())[:-1]
    scores[cells] -= np.minimum(stride.effort()[cells], 99) / 1000
    for _ in range(most):
        if (spot := stride.best(scores)) is None:
            return
        yield spot, int(np.searchsorted(cells, field.lattice.nearest(spot)))
        scores[field.lattice.distances(spot) < field.table.grid] = -np.inf


def move_bids(field: Firefight, unit: Unit) -> Iterator[Bid]:
    view, effort = field.view, {"effort": -field.doctrine["effort"]}
    stride = Straight(view, unit)
    if may_leave(view) and stride.way_out():
        yield Bid(Withdraw(unit.id), {"objective": field.worth(unit) * 3}, "gets away while it can")
    cells = np.flatnonzero(stride.reach)
    outlook = Outlook(field, unit, cells[cells != field.here(unit)])
    # The outlook takes its arcs to be well set, which a move makes them.
    ways = best_facings(field, unit, unit.spot)
    turned = _gain_by_turning(outlook, faced(field.rules, unit, ways))
    if turned > 0 and not view.ruled("barred", unit):
        terms = {"arc": turned} | effort
        yield Bid(Move(unit.id, unit.spot, ways), terms, "turns to face the enemy")
    for spot, index in best_spots(outlook, stride, 2):
        gains = outlook.gains(index)
        order = Move(unit.id, spot, best_facings(field, unit, spot))
        reason = outlook.reason(index, gains) if sum(gains.values()) > 0 else "faces the enemy"
        gains |= {"arc": max(turned, 0), "effort": -float(outlook.effort()[index])}
        yield Bid(order, gains, reason)


def _gain_by_turning(outlook: Outlook, turned: Unit) -> float:
    field, unit = outlook.field, outlook.unit

    def watched(posed: Unit) -> float:
        seen = [e for e in outlook.enemies if in_arc(field.rules, posed, e.spot)]
        best = max((float(outlook.prospects[e.id][-1]) for e in seen), default=0.0)
        eyes = is_observer(field.rules, unit) and any(outlook.engaged[e.id][-1] for e in seen)
        return best * (1 + 0.2 * eyes)

    return field.doctrine["turning"] * (watched(turned) - watched(unit))
