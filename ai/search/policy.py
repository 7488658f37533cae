"""How the model's players choose: `regular`'s main considerations, over a few moves for each unit."""

import math

from ai.search.arrays import (
    CLOSING,
    DIRECT,
    DIRECTIONS,
    NO_FIRE,
    ON_TABLE,
    SUPPORT,
    Item,
    Model,
    State,
)
from ai.search.compiled import inner

# A unit with so many turns of suppression does nothing. With less, it may fail an order.
DOWN = 0.5
STAY = -1


@inner
def is_target(unit: Item, side: int) -> bool:
    return bool(unit.side != side and unit.status == ON_TABLE and not unit.hidden and unit.host < 0)


@inner
def line_of_fire(m: Model, firer: Item, cell: int, target: Item) -> int:
    """The line from a cell, which is clear if the firer can shell what others see."""
    line, bands = int(m.lines[cell, target.cell]), int(m.tempo[0].bands)
    if firer.calls > 0 and line >= bands and (target.spotted or firer.flies):
        return line - bands
    return line


@inner
def survey(m: Model, s: State, side: int) -> None:
    """What each enemy is worth as a target, how his fire is shared, and who has him in sight."""
    w, bands = m.policy[side], m.tempo[0].bands
    late = 1 + 6 / (1 + m.tempo[0].turns - s.clock[0].turn) ** 2
    for enemy in s.units:
        if enemy.side == side or enemy.status != ON_TABLE:
            continue
        engaged, enemy.spotted, enemy.aimed = 0, False, 0.0
        for unit in s.units:
            if unit.side == side and unit.status == ON_TABLE:
                line = m.lines[enemy.cell, unit.cell]
                enemy.spotted |= line < bands and unit.observes
                engaged += m.harm[enemy.weapon, unit.body, unit.level, line, CLOSING] > 0
        enemy.prize = enemy.worth / (0.5 + 0.5 * enemy.left) + w.contests * late * (enemy.on >= 0)
        enemy.menace = (0.4 if enemy.down >= DOWN else 1.0) * (0.5 if enemy.hidden else 1.0)
        enemy.menace /= 1 + w.fire_shared * max(engaged - 1, 0) / 2


@inner
def give_goals(m: Model, s: State, side: int) -> None:
    """Each goes for a near objective that is short of men. A rearguard sets off in time."""
    w, clock, count = m.policy[side], s.clock[0], len(s.holders)
    left, exit_turn = m.tempo[0].turns - clock.turn + 1, s.sides[side].exit_turn
    for goal in range(count):
        s.loads[goal] = 0.0
    for unit in s.units:
        if unit.side != side or unit.status != ON_TABLE:
            continue
        home = m.ways[unit.going, count + side, unit.cell]
        unit.goal, least = count + 1 - side, 1e9
        if exit_turn and (clock.turn + min(home, 2) >= exit_turn or home * 1.2 + 1 >= left):
            unit.goal = count + side
        elif not 0 < s.sides[1 - side].exit_turn <= clock.turn:
            for goal in range(count):
                turns = m.ways[unit.going, goal, unit.cell]
                cost = turns + 5 * (turns > left) + w.spread * 4 * s.loads[goal]
                cost += (s.holders[goal] == side) * (s.loads[goal] > 0) - 2 * (unit.on == goal)
                if cost < least:
                    unit.goal, least = goal, cost
            if count and not unit.stands_off:
                s.loads[unit.goal] += 6 / m.tempo[0].scale


@inner
def _exchange(m: Model, s: State, unit: Item, cell: int, level: int) -> tuple[float, float, float]:
    """In a cell: its best shot now, its best later, and the fire that it would draw."""
    w, now, later, drawn = m.policy[unit.side], 0.0, 0.0, 0.0
    for enemy in s.units:
        if enemy.side == unit.side or enemy.status != ON_TABLE or enemy.host >= 0:
            continue
        theirs = m.harm[enemy.weapon, unit.body, level, m.lines[enemy.cell, cell]]
        drawn += enemy.menace * max(theirs[DIRECT], w.enemy_closes * theirs[CLOSING])
        mine = m.harm[unit.weapon, enemy.body, enemy.level, line_of_fire(m, unit, cell, enemy)]
        later = max(later, enemy.prize * (0.7 * mine[DIRECT] + 0.3 * mine[CLOSING]))
        if not enemy.hidden:
            now = max(now, enemy.prize * mine[DIRECT])
    return now, later, drawn / (1 + drawn / 2)


@inner
def _is_free(s: State, cell: int) -> bool:
    taken = False
    for other in s.units:
        taken |= other.cell == cell and other.status == ON_TABLE
    return not taken


@inner
def share_after(m: Model, unit: Item, step: int) -> float:
    """The share of its fire that a unit keeps after one of its steps."""
    cell, far = m.steps[unit.going, unit.cell, step], step % 2 and not unit.closes_far
    if not unit.closes or far or m.sections[cell] & NO_FIRE:
        return 0.0
    return float(unit.on_the_move)


@inner
def weigh(m: Model, s: State, unit: Item, whim: float) -> None:
    """Sets a unit's `choice` of a step, or STAY, and what an order for it would `gain`."""
    w, tempo, count = m.policy[unit.side], m.tempo[0], len(s.holders)
    left, goal = tempo.turns - s.clock[0].turn + 1, unit.goal
    if unit.status == SUPPORT:
        shot = _exchange(m, s, unit, unit.cell, 0)[0] * unit.calls
        unit.choice, unit.gain = STAY, w.harm_dealt * shot
        return
    lead, guards, lasts = 0, 0, min(left - 1, 2) / 2
    for holder in s.holders:
        lead += (holder == unit.side) - (holder == 1 - unit.side)
    for other in s.units:
        guards += other.side == unit.side and other.on == goal and other.claims
    guards -= unit.on == goal and unit.claims
    ways = m.ways[unit.going, goal]
    late = min(max(1 - (left - 2 * ways[unit.cell]) / 6, 0), 1)
    behind = (1.0 if lead < 0 else 0.5 if lead == 0 else 0.0) * s.clock[0].turn / tempo.turns
    drive = w.advance * math.sqrt(unit.worth) * (1 + w.behind * behind) * (1 + w.urgency * late)
    drive = 0.5 * unit.worth if goal == count + unit.side else drive
    content = 4 * w.standoff * unit.stands_off * (left > 2) * (goal < count)
    stake = w.objective_take + (w.claim + w.last_word / left**2) * 0.2**guards
    risk = unit.worth * (w.harm_risked + lasts * w.exposure) * (1 + w.leader_safety * unit.leads)
    idle, best, unit.choice = 0.0, -1e9, STAY
    for tried in range(-1, 0 if unit.stuck else 2 * DIRECTIONS + 2):
        step = tried if tried < 2 * DIRECTIONS else tried + 2 * goal
        cell = unit.cell if step == STAY else m.steps[unit.going, unit.cell, step]
        if step != STAY and (cell < 0 or (step % 2 and unit.shot_at and tempo.slowed)):
            continue
        level = unit.level if step == STAY else m.levels[unit.ground, cell]
        on = unit.on if step == STAY else m.objective[cell]
        now, later, drawn = _exchange(m, s, unit, cell, level)
        shelter = m.shelter[unit.ground, cell]
        now *= w.harm_dealt * (1.0 if step == STAY else share_after(m, unit, step))
        if shelter > 0 and (unit.hidden or tempo.hides_in_sight) and not (now and unit.shows):
            drawn *= w.hidden_risk
        score = lasts * (w.field_of_fire * later + w.cover * shelter * unit.worth) - risk * drawn
        score += stake * (on == goal and unit.claims) - drive * max(ways[cell] - content, 0) * lasts
        if step == STAY:
            idle = score + now * (unit.fire_cost == 0)
        else:
            score -= w.effort
            if whim < w.whim and tried == int(whim / w.whim * (2 * DIRECTIONS + 2)):
                score = max(score, best) + 1.0 - now
        if score + now > best and (step == STAY or _is_free(s, cell)):
            unit.choice, best = step, score + now
    unit.gain = best - idle
