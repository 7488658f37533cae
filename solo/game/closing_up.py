"""Closing a squad up until its bases touch, as the move that a player would have typed."""

import math
from collections.abc import Sequence
from contextlib import suppress

from campaigns.engine import Decision, Deploy, Position, TapeRules, Unit, View, World, rules_of
from campaigns.engine.names import on_table, spelt
from campaigns.errors import Illegal
from campaigns.table import Point, step

CLOSE_UP = {"close": "close up able | close up r1 r2 r3: they move in until their bases touch"}
# In bases between centres: the least that leaves room for both, and the most that is touching.
_ROOM, _TOUCH = 0.95, 1.05


def close_up(view: View, decision: Decision, units: Sequence[Unit]) -> str:
    """The middle one stays. The others join it, nearest first, as far as moves and points go."""
    movers, rules = decision.reach(view), view.rules
    if not movers or not isinstance(rules, TapeRules):
        raise Illegal("Units close up when they may move, and not on hexes. Give another order.")
    standing = [on_table(unit) for unit in units]
    centre = min(standing, key=lambda unit: sum(view.distance(unit, u) for u in standing)).spot
    spots = {unit.id: unit.spot for unit in view.on_table()}
    body, legs = [centre], list[str]()
    for unit in sorted(standing, key=lambda unit: math.dist(unit.spot, centre)):
        if any(math.dist(unit.spot, at) <= rules.base * _TOUCH for at in body):
            body.append(unit.spot)
            continue
        others = [at for key, at in spots.items() if key != unit.id]
        for to in _free_beside(body, others, rules.base) if unit.id in movers else ():
            if movers[unit.id].allows(to):
                more = [*legs, f"{unit.label} to {spelt(to)}"]
                if decision.allows(view, decision.parse(view, _line(more))):
                    legs, spots[unit.id] = more, to
                    body.append(to)
                break
    if not legs:
        raise Illegal("They are as close as they can get for now. Give another order.")
    return _line(legs)


def closed_up(position: Position[World], line_up: Deploy) -> Deploy:
    """A line-up for the player, with each team's bases touching as far as the ground allows."""
    side, after = line_up.side, position.play(line_up)
    for team in rules_of(after.world).teams(after.world.view(side), side):
        men = [man for man in team if position.world.units[man.id].status == "waiting"]
        decision = after.prompt
        if men[1:] and isinstance(decision, Decision):
            with suppress(Illegal):
                view = after.world.view(side)
                after = after.play(decision.parse(view, close_up(view, decision, men)))
    units = after.world.units
    return line_up.but(legs=tuple(leg.but(to=units[leg.unit].spot) for leg in line_up.legs))


def _line(legs: Sequence[str]) -> str:
    return f"move {' and '.join(legs)}"


def _free_beside(body: Sequence[Point], others: Sequence[Point], base: float) -> list[Point]:
    """The free spots that touch a body of bases, nearest to its first one first."""
    around = dict.fromkeys(step(at, way, base) for at in body for way in range(30, 360, 60))
    free = (to for to in around if all(math.dist(to, at) >= base * _ROOM for at in others))
    return sorted(free, key=lambda to: math.dist(to, body[0]))
