"""The model's turn: its phases, recovery, objectives and the end of the battle."""

import math

from ai.search import arrays
from ai.search.arrays import GONE, ON_TABLE, SUPPORT, UNDECIDED, Array, Model, Orders, State
from ai.search.command import command, obey, rout
from ai.search.compiled import inline, inner
from ai.search.fire import fire, is_firing, volley
from ai.search.moves import weigh
from ai.search.policy import DOWN, give_goals, is_silenced, share_menace, sign, survey
from ai.search.units import ROUTS, look, put, refresh, settle, watched
from campaigns.tactics import SIDES, TOGETHER


@inline
def acting(m: Model, s: State) -> int:
    """The side whose part of the turn it is, or -1 if the sides do not take turns."""
    return int(s.clock[0].first ^ s.clock[0].phase) if m.tempo[0].sequence == SIDES else -1


@inner
def open_phase(m: Model, s: State, dice: Array) -> None:
    """Reserves come on, the budget is thrown, and units are made ready."""
    tempo, clock, side = m.tempo[0], s.clock[0], acting(m, s)
    for row, unit in enumerate(s.units):
        if unit.status == arrays.RESERVE and 0 < unit.arrives <= clock.turn:
            unit.status = ON_TABLE
            put(m, s, row, unit.cell)
            refresh(m, s, row)
        acts = unit.status in (ON_TABLE, SUPPORT) and side != 1 - unit.side and unit.host < 0
        unit.ready = acts and not dice[row, arrays.OBEYS] < unit.down < DOWN
        unit.fires = unit.ready and unit.down < DOWN and not unit.fire_cost and side >= 0
        unit.rank = 0.0
    if side >= 0 and s.sides[side].budgets:
        thrown = m.budgets[side, int(dice[-1, 0] * s.sides[side].budgets)]
        clock.budget, looks = s.sides[side].saved + thrown, 2 * (tempo.spotting > 0)
        # It spends up to two points on spotting, with better luck against those who have fired.
        for row, unit in enumerate(s.units):
            if looks and unit.side != side and unit.hidden and watched(m, s, unit)[1]:
                found = tempo.spotting * (1.0 if unit.fired else 0.3)
                unit.hidden = dice[row, arrays.OBEYS] >= found
                looks, clock.budget = looks - 1, max(clock.budget - 1, 0)


@inner
def play_phase(m: Model, s: State, orders: Orders, dice: Array) -> None:
    """All that is left of a phase: a side's part of the turn, or else the whole turn."""
    side, clock = acting(m, s), s.clock[0]
    if side >= 0:
        command(m, s, side, dice)
        if m.tempo[0].routs:
            rout(m, s, side)
        lot = m.tempo[0].saves
        s.sides[side].saved = clock.budget // lot * lot if lot else 0
        volley(m, s, side, orders, dice)
    elif m.tempo[0].sequence == TOGETHER:
        first = int(dice[-1, 0] * 2)
        for each in range(2):
            command(m, s, first ^ each, dice)
        for each in range(2):
            volley(m, s, each, orders, dice)
    else:
        _one_by_one(m, s, orders, dice)
    _recover(m, s, side)
    ends = side < 0 or clock.phase == 1
    if ends:
        _claim(s)
    clock.winner = _judge(m, s, ends and clock.turn >= m.tempo[0].turns)
    clock.turn, clock.phase = clock.turn + ends, 0 if ends else 1


@inner
def _one_by_one(m: Model, s: State, orders: Orders, dice: Array) -> None:
    for side in range(2):
        survey(m, s, side)
        share_menace(m, s, side)
        give_goals(m, s, side, dice)
    for row, unit in enumerate(s.units):
        if is_firing(unit):
            fire(m, s, row, orders, dice)
    while s.sides[0].margin > 0 and s.sides[1].margin > 0:
        first, chosen = 1e9, -1
        for row, unit in enumerate(s.units):
            if unit.ready and unit.status != GONE and unit.rank + dice[row, arrays.PLACE] < first:
                first, chosen = unit.rank + dice[row, arrays.PLACE], row
        if chosen < 0:
            return
        unit = s.units[chosen]
        unit.ready = False
        if not is_silenced(m, unit):
            if unit.calls > 0:
                survey(m, s, unit.side)
            weigh(m, s, unit, dice[chosen, arrays.WHIM])
            obey(m, s, chosen)
            if m.tempo[0].finds_within:
                look(m, s)
            fire(m, s, chosen, orders, dice)


@inner
def _recover(m: Model, s: State, side: int) -> None:
    """Suppression lifts after an enemy turn that has not renewed it, and quiet units hide."""
    tempo = m.tempo[0]
    for row, unit in enumerate(s.units):
        if unit.side != side:
            lingers = unit.down * 0.7 if unit.down < DOWN else unit.down - 1
            stays = unit.down >= (DOWN if tempo.holds_down else ROUTS if tempo.routs else math.inf)
            lingers = unit.down if stays else lingers
            renewed = 1.0 if DOWN <= unit.pending < 1 and not tempo.holds_down else unit.pending
            unit.down, unit.pending = max(lingers, renewed, 0.0), 0.0
            unit.fired = False
        if unit.side != 1 - side and unit.status == ON_TABLE:
            covered = m.shelter[unit.ground, unit.cell] > 0 and unit.down < DOWN
            if covered and not unit.hidden and (tempo.hides_in_sight or tempo.hides_unseen):
                near, seen = watched(m, s, unit)
                quiet = tempo.hides_in_sight and not unit.fired
                unit.hidden = near >= tempo.finds_within and (quiet or not seen)
            unit.shot_at = False
        unit.moved, unit.ready = False, False
        settle(m, s, row)


@inner
def _claim(s: State) -> None:
    for goal in range(len(s.holders)):
        present = 0
        for unit in s.units:
            if unit.on == goal and unit.claims:
                present |= 1 << unit.side
                unit.hidden &= s.holders[goal] == unit.side
        if present in (1, 2):
            s.holders[goal] = present - 1


@inner
def _judge(m: Model, s: State, at_limit: bool) -> int:
    broken, lead, losses = (s.sides[0].margin <= 0) + 2 * (s.sides[1].margin <= 0), 0, 0.0
    if broken in (1, 2):
        return int(2 - broken)
    for holder in s.holders:
        lead += sign(holder, 0)
    for number, side in enumerate(s.sides):
        if side.exit_turn and 2 * side.escaped >= side.points:
            return number
        overrun = len(s.holders) > 0 and lead * (2 * number - 1) == len(s.holders)
        if side.exit_turn and (at_limit or (overrun and s.clock[0].turn < side.exit_turn)):
            return 1 - number
    if not (at_limit or broken):
        return UNDECIDED
    if lead and m.tempo[0].by_ground and not broken:
        return int(lead < 0)
    for unit in s.units:
        lost = 1.0 if unit.status == GONE else 1 - unit.left
        losses += unit.points * lost / s.sides[unit.side].points * (1 - 2 * unit.side)
    return arrays.DRAWN if abs(losses) < 1e-5 else int(losses > 0)
