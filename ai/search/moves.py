"""How the model's players move: a small network chooses among a unit's steps.

It is told `regular`'s main considerations, as its doctrine weighs them. One set of weights imitates
`regular`, and another has gone on to improve by practice.
"""

import math

import numpy as np

from ai.search.arrays import DIRECTIONS, ON_TABLE, SUPPORT, Array, Item, Model, State
from ai.search.compiled import inline, inner
from ai.search.neurons import dot, neurons
from ai.search.policy import LOTS, lot, sign
from ai.search.steps import STAY, exchange, is_free, list_spots, share_after

# The cues for a step. Up to LONG they are what it changes, and a unit has them for where it stands.
SHOT, FIELD, RISK, COVER, CLAIM, MARCH, TOTAL, TO_GOAL, TO_HOME, ON_GROUND = range(10)
LONG, FOR_GOAL, DANGER, WORSE_TRADE, WORSE, FAR_WORSE = range(10, STEP_CUES := 16)
# A unit's cues go on with these. The network has a row for each cue of a step and of a unit, then
# its biases, and then what each neuron counts for.
DRIVE, WORTH, ORDERS, HIDDEN, STANDS_OFF, LEADS, CLOSES, PAYS_TO_FIRE = range(10, 18)
SAVES, SECTIONS, FIRST_TURN, LATE, GUARDED, AHEAD, TO_ACT, GOAL_HELD = range(18, 26)
UNIT_CUES = GOAL_HELD + 1
# With this noise on each, the highest score is a fair draw from the network's chances.
_GUMBEL = -np.log(-np.log((np.arange(LOTS, dtype=np.float32) + 0.5) / LOTS))
# The worth of one point of the network's score.
_POINT = 0.05
# The points for taking an objective on the last turn, which no real player leaves to chance.
_LAST_WORD = 12.0


@inline
def _squashed(worth: float) -> float:
    """From -1 to 1, and most sensitive to the small amounts that usually decide a move."""
    return float(np.float32(worth) / (np.float32(0.3) + abs(np.float32(worth))))


@inline
def _describe_unit(m: Model, s: State, unit: Item, x: Array) -> tuple[float, float]:
    """Gives what a turn's march towards its goal is worth, and what standing on it is."""
    w, tempo, turn, count = m.policy[unit.side], m.tempo[0], s.clock[0].turn, len(s.holders)
    left, goal, budgets = tempo.turns - turn + 1, unit.goal, s.sides[unit.side].budgets
    lead, guards, friends, waiting = 0, -int(unit.on == goal and unit.claims), 0, 0
    for holder in s.holders:
        lead += sign(holder, unit.side)
    for other in s.units:
        friends += other.side == unit.side and other.status == ON_TABLE
        waiting += other.side != unit.side and other.ready
        guards += other.side == unit.side and other.on == goal and other.claims
    late = min(max(1 - (left - 2 * m.ways[unit.going, goal, unit.cell]) / 6, 0), 1)
    behind = (1.0 if lead < 0 else 0.5 if lead == 0 else 0.0) * turn / tempo.turns
    drive = w.advance * math.sqrt(unit.worth) * (1 + w.behind * behind) * (1 + w.urgency * late)
    drive = 0.5 * unit.worth if goal == count + unit.side else drive
    orders = m.budgets[unit.side, budgets // 2] / max(friends, 1) if budgets else 1.0
    x[DRIVE], x[WORTH], x[ORDERS] = _squashed(drive), _squashed(unit.worth / 6), min(orders, 1.0)
    x[HIDDEN], x[STANDS_OFF], x[LEADS] = unit.hidden, unit.stands_off, unit.leads
    x[CLOSES], x[PAYS_TO_FIRE], x[SAVES] = unit.closes > 0, unit.fire_cost > 0, tempo.saves > 0
    x[SECTIONS], x[FIRST_TURN], x[LATE] = tempo.sections > 0, turn == 1, 1 / left
    x[GUARDED], x[AHEAD] = guards > 0, lead / max(count, 1)
    x[TO_ACT] = min(waiting / tempo.scale, 1)
    x[GOAL_HELD] = sign(s.holders[goal], unit.side) if 0 <= goal < count else 0
    return drive, w.objective_take + (w.claim + w.last_word / left**2) * 0.2**guards


@inner
def describe(m: Model, s: State, unit: Item) -> None:
    """Fills in its desk: a row of cues for the unit, and one for each step that it is `offered`."""
    w, tempo, count, desk = m.policy[unit.side], m.tempo[0], len(s.holders), s.desks[unit.desk]
    left, goal, unit.offered = tempo.turns - s.clock[0].turn + 1, unit.goal, list_spots(m, s, unit)
    spots, lasts = s.spots[: unit.offered], min(left - 1, 2) / 2
    exchange(m, s, unit, spots)
    drive, stake = _describe_unit(m, s, unit, desk[0])
    ways, home = m.ways[unit.going, goal], m.ways[unit.going, count + unit.side]
    content = 4 * w.standoff * unit.stands_off * (left > 2) * (goal < count)
    risk = unit.worth * (w.harm_risked + lasts * w.exposure) * (1 + w.leader_safety * unit.leads)
    here, best, best_trade = desk[0], -1e9, -1e9
    for number, spot in enumerate(spots):
        step, cell, x = int(spot.step), spot.cell, desk[number]
        on, shelter = m.objective[cell] if number else unit.on, m.shelter[unit.ground, cell]
        x[SHOT] = w.harm_dealt * spot.now * (share_after(m, unit, step) if number else 1.0)
        x[RISK] = risk * spot.drawn / (1 + spot.drawn / 2)
        if shelter > 0 and (unit.hidden or tempo.hides_in_sight) and not (x[SHOT] and unit.shows):
            x[RISK] *= w.hidden_risk
        x[FIELD] = lasts * w.field_of_fire * spot.later
        x[COVER] = lasts * w.cover * shelter * unit.worth
        x[CLAIM] = stake * (on == goal and unit.claims)
        x[MARCH] = drive * max(ways[cell] - content, 0) * lasts
        x[TOTAL] = x[SHOT] + x[FIELD] - x[RISK] + x[COVER] + x[CLAIM] - x[MARCH]
        x[TO_GOAL], x[TO_HOME], x[ON_GROUND] = ways[cell] / 4, home[cell] / 4, 0.25 * (on >= 0)
        best, best_trade = max(best, x[TOTAL]), max(best_trade, x[SHOT] - x[RISK])
    for number in range(1, len(spots)):
        x, step = desk[number], spots[number].step
        x[LONG], x[FOR_GOAL], x[DANGER] = step % 2, step >= 2 * DIRECTIONS, _squashed(x[RISK])
        x[WORSE_TRADE] = _squashed((best_trade - x[SHOT] + x[RISK]) / 2)
        x[WORSE], x[FAR_WORSE] = _squashed(best - x[TOTAL]), _squashed((best - x[TOTAL]) / 6)
        for cue in range(LONG):
            x[cue] = _squashed(x[cue] - here[cue])
    here[TOTAL] = best - here[TOTAL]
    for cue in range(TO_HOME):
        here[cue] = _squashed(here[cue])
    here[TO_HOME] = min(here[TO_HOME], 2.0)


@inner
def weigh(m: Model, s: State, unit: Item, whim: float) -> None:
    """Sets a unit's `choice` of a step, or STAY, and what an order for it would `gain`."""
    w, desk = m.policy[unit.side], s.desks[unit.desk]
    network, shared, levels = m.players[int(w.skill)], desk[-1], desk[-2]
    describe(m, s, unit)
    unit.picked, unit.gain = 0, w.harm_dealt * s.spots[0].now * (unit.fire_cost > 0)
    unit.gain *= unit.calls if unit.status == SUPPORT else 1.0
    neurons(network[STEP_CUES:-2], desk[0], network[-2], -1e9, shared)
    best = idle = w.wobble * _GUMBEL[lot(whim, STAY)] - w.keen
    claiming = _LAST_WORD * (s.clock[0].turn >= m.tempo[0].turns)
    for number in range(1, unit.offered):
        neurons(network[:STEP_CUES], desk[number], shared, 0.0, levels)
        spot = s.spots[number]
        score = dot(levels, network[-1]) + w.wobble * _GUMBEL[lot(whim, int(spot.step))]
        score += claiming * desk[number, CLAIM]
        if score > best and is_free(s, spot.cell):
            unit.picked, best = number, score
            unit.gain = max(unit.gain, w.harm_dealt * spot.now * share_after(m, unit, spot.step))
    unit.choice = s.spots[unit.picked].step
    # The network has already weighed a move against saving the points for it.
    unit.gain += _POINT * (best - idle) + w.bank / 2 * (unit.choice != STAY)
