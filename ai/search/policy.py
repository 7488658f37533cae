"""How the model's players choose: `regular`'s main considerations, over a few moves a unit."""

import math

import numpy as np

from ai.search.arrays import (
    CLOSING,
    DIRECT,
    DIRECTIONS,
    NO_FIRE,
    ON_TABLE,
    SUPPORT,
    WHIM,
    Array,
    Item,
    Model,
    State,
)
from ai.search.compiled import inline, inner

# A unit with so many turns of suppression does nothing. With less, it may fail an order.
DOWN = 0.5
STAY = -1
# In turns of march.
_GOAL_WOBBLE = 1.5
# The chances that an enemy will be where he is a turn from now, and that he will not.
_STAYS, _MOVES = np.float32(0.7), np.float32(0.3)


@inline
def is_target(unit: Item, side: int) -> bool:
    return bool(unit.side != side and unit.status == ON_TABLE and not unit.hidden and unit.host < 0)


@inline
def sign(whose: int, side: int) -> int:
    """1 if something is a side's, -1 if it is the other's, and 0 if it is nobody's."""
    return int(whose == side) - int(whose == 1 - side)


@inline
def line_of_fire(m: Model, firer: Item, cell: int, target: Item) -> int:
    """The line from a cell, which is clear if the firer can shell what others see."""
    line, bands = int(m.lines[cell, target.cell]), int(m.tempo[0].bands)
    if firer.calls > 0 and line >= bands and (target.spotted or firer.flies):
        return line - bands
    return line


@inner
def survey(m: Model, s: State, side: int) -> None:
    """What each enemy is worth as a target, and whether an observer has him in sight."""
    late, bands = 1 + 6 / (1 + m.tempo[0].turns - s.clock[0].turn) ** 2, m.tempo[0].bands
    contests, has_guns = m.policy[side].contests * late, False
    for unit in s.units:
        has_guns |= unit.side == side and unit.calls > 0
    for enemy in s.units:
        if enemy.side != side and enemy.status == ON_TABLE:
            enemy.prize = enemy.worth / (0.5 + 0.5 * enemy.left) + contests * (enemy.on >= 0)
            enemy.spotted, enemy.aimed, lines = False, 0.0, m.lines[enemy.cell]
            for row in range(len(s.units) * has_guns):
                unit = s.units[row]
                if unit.side == side and unit.status == ON_TABLE and unit.observes:
                    enemy.spotted |= lines[unit.cell] < bands


@inner
def share_menace(m: Model, s: State, side: int) -> None:
    """Each enemy fires once, so his menace is shared among all whom he could reach."""
    for enemy in s.units:
        if enemy.side != side and enemy.status == ON_TABLE:
            engaged, lines, harm = 0, m.lines[enemy.cell], m.harm[enemy.weapon]
            for unit in s.units:
                if unit.side == side and unit.status == ON_TABLE:
                    engaged += harm[unit.body, unit.level, lines[unit.cell], CLOSING] > 0
            enemy.menace = (0.4 if enemy.down >= DOWN else 1.0) * (0.5 if enemy.hidden else 1.0)
            enemy.menace /= 1 + m.policy[side].fire_shared * max(engaged - 1, 0) / 2


@inline
def _wobble(die: float, choice: int) -> float:
    """From -0.5 to 0.5, and unrelated for each choice. Players who never varied could be baited."""
    mixed = (int(die * 65536) + 7919 * (choice + 2)) * 2654435761 % 65521
    return mixed * mixed % 1021 / 1021 - 0.5


@inner
def give_goals(m: Model, s: State, side: int, dice: Array) -> None:
    """Each goes for a near objective that is short of men. A rearguard sets off in time."""
    w, clock, count = m.policy[side], s.clock[0], len(s.holders)
    left, exit_turn = m.tempo[0].turns - clock.turn + 1, s.sides[side].exit_turn
    for goal in range(count):
        s.loads[goal] = 0.0
    for row, unit in enumerate(s.units):
        if unit.side != side or unit.status != ON_TABLE:
            continue
        had, home = unit.goal, m.ways[unit.going, count + side, unit.cell]
        unit.goal, least = count + 1 - side, 1e9
        if exit_turn and (clock.turn + min(home, 2) >= exit_turn or home * 1.2 + 1 >= left):
            unit.goal = count + side
        elif not 0 < s.sides[1 - side].exit_turn <= clock.turn:
            for goal in range(count):
                turns = m.ways[unit.going, goal, unit.cell]
                cost = turns + 5 * (turns > left) + w.spread * 4 * s.loads[goal]
                cost += (s.holders[goal] == side) * (s.loads[goal] > 0) - 2 * (unit.on == goal)
                cost += _GOAL_WOBBLE * _wobble(dice[row, WHIM], -3 - goal) - w.loyalty * (
                    had == goal
                )
                if cost < least:
                    unit.goal, least = goal, cost
            if count and not unit.stands_off:
                s.loads[unit.goal] += 6 / m.tempo[0].scale


@inline
def list_spots(m: Model, s: State, unit: Item) -> int:
    """Where it stands, and then the steps open to it. Gives their number."""
    steps, count, slowed = m.steps[unit.going, unit.cell], 1, unit.shot_at and m.tempo[0].slowed
    s.spots[0].step, s.spots[0].cell, s.spots[0].level = STAY, unit.cell, unit.level
    for tried in range((2 * DIRECTIONS + 2) * (unit.status == ON_TABLE and not unit.stuck)):
        step = tried + 2 * unit.goal * (tried >= 2 * DIRECTIONS)
        if steps[step] >= 0 and not (slowed and step % 2):
            spot, count = s.spots[count], count + 1
            spot.step, spot.cell = step, steps[step]
            spot.level = m.levels[unit.ground, spot.cell]
    return count


@inline
def exchange(m: Model, s: State, unit: Item, spots: Array) -> None:
    """The fire that it would give and take in each spot. Most of a search's time is spent here."""
    closes, bands = m.policy[unit.side].enemy_closes, np.uint8(m.tempo[0].bands)
    for spot in spots:
        spot.now, spot.later, spot.drawn = 0.0, 0.0, 0.0
    for enemy in s.units:
        if enemy.side == unit.side or enemy.status != ON_TABLE or enemy.host >= 0:
            continue
        lines, theirs = m.lines[enemy.cell], m.harm[enemy.weapon, unit.body]
        mine, menace = m.harm[unit.weapon, enemy.body, enemy.level], enemy.menace
        prize, seen = enemy.prize, enemy.prize * np.float32(not enemy.hidden)
        shells = unit.calls > 0 and (enemy.spotted or unit.flies)
        for spot in spots:
            line = lines[spot.cell]
            threat = theirs[spot.level, line]
            spot.drawn += menace * max(threat[DIRECT], closes * threat[CLOSING])
            shot = mine[np.uint8(line - bands)] if shells and line >= bands else mine[line]
            spot.now = max(spot.now, seen * shot[DIRECT])
            spot.later = max(spot.later, prize * (_STAYS * shot[DIRECT] + _MOVES * shot[CLOSING]))


@inline
def is_free(s: State, cell: int) -> bool:
    taken = False
    for other in s.units:
        taken |= other.cell == cell and other.status == ON_TABLE
    return not taken


@inline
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
    spots = s.spots[: list_spots(m, s, unit)]
    exchange(m, s, unit, spots)
    if unit.status == SUPPORT:
        unit.choice, unit.gain = STAY, w.harm_dealt * spots[0].now * unit.calls
        return
    lead, guards, lasts = 0, 0, min(left - 1, 2) / 2
    for holder in s.holders:
        lead += sign(holder, unit.side)
    for other in s.units:
        guards += other.side == unit.side and other.on == goal and other.claims
    guards -= int(unit.on == goal and unit.claims)
    ways = m.ways[unit.going, goal]
    late = min(max(1 - (left - 2 * ways[unit.cell]) / 6, 0), 1)
    behind = (1.0 if lead < 0 else 0.5 if lead == 0 else 0.0) * s.clock[0].turn / tempo.turns
    drive = w.advance * math.sqrt(unit.worth) * (1 + w.behind * behind) * (1 + w.urgency * late)
    drive = 0.5 * unit.worth if goal == count + unit.side else drive
    content = 4 * w.standoff * unit.stands_off * (left > 2) * (goal < count)
    stake = w.objective_take + (w.claim + w.last_word / left**2) * 0.2**guards
    risk = unit.worth * (w.harm_risked + lasts * w.exposure) * (1 + w.leader_safety * unit.leads)
    idle, best, unit.choice = 0.0, -1e9, STAY
    fancied = int(whim / w.whim * len(spots)) if whim < w.whim else -1
    for number, spot in enumerate(spots):
        step, cell, now, later = int(spot.step), spot.cell, spot.now * 1.0, spot.later
        on = unit.on if step == STAY else m.objective[cell]
        drawn = spot.drawn / (1 + spot.drawn / 2)
        shelter = m.shelter[unit.ground, cell]
        now *= w.harm_dealt * (1.0 if step == STAY else share_after(m, unit, step))
        if shelter > 0 and (unit.hidden or tempo.hides_in_sight) and not (now and unit.shows):
            drawn *= w.hidden_risk
        score = lasts * (w.field_of_fire * later + w.cover * shelter * unit.worth) - risk * drawn
        score += stake * (on == goal and unit.claims) - drive * max(ways[cell] - content, 0) * lasts
        if step == STAY:
            idle = score + now * (unit.fire_cost == 0)
        else:
            score += w.wobble * unit.worth * _wobble(whim, step) - w.effort
            if number == fancied:
                score = max(score, best) + 1.0 - now
        if score + now > best and (step == STAY or is_free(s, cell)):
            unit.choice, best = step, score + now
    unit.gain = best - idle
