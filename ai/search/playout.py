"""The model's turn: orders, moves, fire, hiding, objectives and the end of the battle."""

import math

from ai.search import arrays
from ai.search.arrays import GONE, ON_TABLE, SUPPORT, UNDECIDED, Array, Item, Model, Orders, State
from ai.search.compiled import inline, inner
from ai.search.policy import (
    DOWN,
    STAY,
    give_goals,
    is_free,
    is_target,
    line_of_fire,
    share_after,
    share_menace,
    survey,
    weigh,
)
from campaigns.tactics import SIDES, TOGETHER

_DEAD, _ROUTING = 0.02, 2.0


@inline
def refresh(m: Model, s: State, row: int) -> None:
    """After any change in a unit's state."""
    unit, forms = s.units[row], m.forms[row]
    hurt = unit.left <= forms[arrays.HURT].left + 0.01 and forms[arrays.HURT].left < 1
    form = forms[arrays.HURT if hurt else arrays.MOVED if unit.moved else arrays.FRESH]
    unit.weapon, unit.going, unit.ground = form.weapon, form.going, form.ground
    unit.stuck |= form.pace == 0
    down = max(unit.down, unit.pending)
    state = forms[arrays.SUPPRESSED] if down >= DOWN else form
    state = forms[arrays.ROUTING] if down >= _ROUTING and m.tempo[0].routs else state
    unit.body = form.body if state.body == forms[arrays.FRESH].body else state.body
    unit.claims = form.claims and state.claims and unit.status == ON_TABLE


@inline
def _put(m: Model, s: State, row: int, cell: int) -> None:
    unit = s.units[row]
    unit.cell, unit.on, unit.level = cell, m.objective[cell], m.levels[unit.ground, cell]
    for other in s.units:
        if other.host == row:
            other.cell, other.on = cell, unit.on


@inner
def _remove(m: Model, s: State, row: int, status: int) -> None:
    unit, side = s.units[row], s.sides[s.units[row].side]
    unit.status, unit.on, unit.claims, unit.ready = status, -1, False, False
    side.margin -= unit.stake * (status == GONE)
    side.escaped += unit.points * (status != GONE)
    for other in s.units:
        if other.host == row:
            other.host, other.level = -1, m.levels[other.ground, other.cell]


@inner
def _suffer(m: Model, s: State, row: int, throw: Array, die: float) -> None:
    unit = s.units[row]
    if unit.status != ON_TABLE:
        return
    unit.shot_at = True
    for outcome in throw:
        if die < outcome[0]:
            unit.left, unit.hidden = min(unit.left - outcome[1], 1.0), False
            more = outcome[2]
            unit.pending = max(unit.pending, more) if more >= DOWN else unit.pending + more
            for _ in range(math.ceil(outcome[3])):
                _put(m, s, row, int(m.back[unit.going, unit.side, unit.cell]))
            if m.tempo[0].sequence != TOGETHER:
                _settle(m, s, row)
            return


@inline
def _settle(m: Model, s: State, row: int) -> None:
    if s.units[row].status == ON_TABLE and s.units[row].left <= _DEAD:
        _remove(m, s, row, GONE)
    refresh(m, s, row)


@inline
def _target(m: Model, s: State, unit: Item, lane: int) -> int:
    """Whom it fires at, or -1."""
    w, best, chosen = m.policy[unit.side], 0.0, -1
    for row, enemy in enumerate(s.units):
        if is_target(enemy, unit.side) and enemy.lane == lane:
            line = line_of_fire(m, unit, unit.cell, enemy)
            harm = m.harm[unit.weapon, enemy.body, enemy.level, line, arrays.DIRECT]
            merit = harm * enemy.prize / (1 + w.overkill * 3 * enemy.aimed)
            if harm > 0 and m.tempo[0].nearest and unit.status == ON_TABLE:
                here, there = m.xy[unit.cell], m.xy[enemy.cell]
                merit = 1 / (1 + (here[0] - there[0]) ** 2 + (here[1] - there[1]) ** 2)
            if harm > 0 and row == unit.named and not unit.moved:
                return row
            if merit > best:
                best, chosen = merit, row
    return chosen


@inner
def _shoot(m: Model, s: State, unit: Item, row: int, die: float) -> None:
    """A share of an attack is the same attack with less chance."""
    tempo, enemy, together = m.tempo[0], s.units[row], m.tempo[0].sequence == TOGETHER
    line, at = line_of_fire(m, unit, unit.cell, enemy), m.xy[enemy.cell]
    die /= unit.fires * (unit.calls if line != m.lines[unit.cell, enemy.cell] else 1.0)
    enemy.aimed += m.harm[unit.weapon, enemy.body, enemy.level, line, arrays.DIRECT] * together
    spills = tempo.spill_far >= 0
    for number in range(0 if spills else row, len(s.units) if spills else row + 1):
        other, share = s.units[number], 1.0 * (number == row)
        if number != row and is_target(other, unit.side):
            gap = math.sqrt((m.xy[other.cell, 0] - at[0]) ** 2 + (m.xy[other.cell, 1] - at[1]) ** 2)
            share = 1.0 if gap <= tempo.spill_near else tempo.spill_share * (gap <= tempo.spill_far)
        if share > 0:
            throw = m.throws[m.odds[unit.weapon, other.body, other.level, line]]
            _suffer(m, s, number, throw, die / share)


@inline
def _is_firing(unit: Item) -> bool:
    return bool(unit.fires > 0 or unit.aim >= 0 or unit.second_aim >= 0)


@inner
def _fire(m: Model, s: State, row: int, orders: Orders, dice: Array) -> None:
    unit, tempo = s.units[row], m.tempo[0]
    if unit.status != ON_TABLE and unit.status != SUPPORT:
        return
    for lane in range(tempo.lanes):
        strike, die = unit.second_aim if lane else unit.aim, dice[row, lane]
        if strike >= 0:
            for number in range(orders.targets.shape[1]):
                if orders.targets[strike, number] >= 0:
                    _suffer(
                        m,
                        s,
                        int(orders.targets[strike, number]),
                        orders.throws[strike, number],
                        die,
                    )
                    unit.fired = True
        elif unit.fires > 0:
            target = _target(m, s, unit, lane)
            if target >= 0:
                _shoot(m, s, unit, target, die)
                unit.fired = True
    unit.hidden &= not (unit.fired and unit.shows)
    unit.fires, unit.aim, unit.second_aim, unit.named = 0.0, -1, -1, -1


@inner
def _volley(m: Model, s: State, side: int, orders: Orders, dice: Array) -> None:
    _look(m, s)
    survey(m, s, side)
    for last in range(1 + m.tempo[0].nearest):
        for row, unit in enumerate(s.units):
            if unit.side == side and _is_firing(unit):
                waits = m.tempo[0].nearest and _watched(m, s, unit)[0] < m.tempo[0].finds_within
                if last or not waits:
                    _fire(m, s, row, orders, dice)


@inner
def _look(m: Model, s: State) -> None:
    """The hidden are found when an enemy comes close, or sees them in the open."""
    tempo = m.tempo[0]
    for unit in s.units:
        if unit.hidden and unit.status == ON_TABLE:
            exposed = unit.moved and m.shelter[unit.ground, unit.cell] == 0
            near, seen = _watched(m, s, unit)
            unit.hidden = not (near < tempo.finds_within or (seen and exposed))


@inline
def _watched(m: Model, s: State, unit: Item) -> tuple[int, bool]:
    """The range band of the nearest enemy, and whether any sees it."""
    bands, near, seen = m.tempo[0].bands, 99, False
    for enemy in s.units:
        if enemy.side != unit.side and enemy.status == ON_TABLE:
            line = int(m.lines[enemy.cell, unit.cell])
            near, seen = min(near, line if line < bands else line - bands), seen or line < bands
    return near, seen


@inner
def _obey(m: Model, s: State, row: int) -> None:
    """Carry out a unit's `choice`."""
    unit, home = s.units[row], len(s.holders) + s.units[row].side
    unit.ready, unit.fires = False, 1.0
    leaves = unit.goal == home and s.clock[0].turn >= s.sides[unit.side].exit_turn > 0
    if leaves and not unit.stuck and m.ways[unit.going, home, unit.cell] <= 0.9:
        _remove(m, s, row, arrays.AWAY)
    elif unit.choice != STAY:
        unit.fires, unit.moved = share_after(m, unit, unit.choice), True
        _put(m, s, row, m.steps[unit.going, unit.cell, unit.choice])
        refresh(m, s, row)
    for other in s.units:
        if other.host == row:
            other.fires = 1.0


@inline
def _cost(m: Model, unit: Item) -> int:
    if unit.down >= DOWN:
        return int(m.tempo[0].rally)
    return max(int(unit.fire_cost), int(unit.move_cost) * (unit.choice != STAY))


@inner
def _command(m: Model, s: State, side: int, dice: Array) -> None:
    """A side's ready units move: all of them, or the best that its budget pays for."""
    tempo, clock, w, counted = m.tempo[0], s.clock[0], m.policy[side], s.sides[side].budgets > 0
    waiting = False
    for unit in s.units:
        waiting |= unit.side == side and unit.ready
    if not waiting:
        return
    survey(m, s, side)
    share_menace(m, s, side)
    give_goals(m, s, side, dice)
    first, second = 0.0, 0.0
    one, other = (
        1 << int(dice[-1, 1] * tempo.sections),
        1 << int(dice[-1, 2] * tempo.sections),
    )
    for row, unit in enumerate(s.units):
        unit.ready &= not tempo.sections or m.sections[unit.cell] & (one | other) > 0
        if unit.side == side and unit.ready:
            if unit.down >= DOWN:
                unit.choice, unit.gain = STAY, w.suppression * (1 + unit.down) * unit.worth
            else:
                weigh(m, s, unit, dice[row, arrays.WHIM])
            if not counted and unit.down < DOWN:
                _obey(m, s, row)
            first += unit.gain * (m.sections[unit.cell] & one > 0)
            second += unit.gain * (m.sections[unit.cell] & other > 0)
    section = one if first >= second else other
    while counted:
        best, chosen = w.bank * (tempo.saves > 0) / 2 / (1 + s.sides[side].saved / 8), -1
        for row, unit in enumerate(s.units):
            if unit.side == side and unit.ready and 0 < _cost(m, unit) <= clock.budget:
                ordered = not tempo.sections or m.sections[unit.cell] & section
                if ordered and unit.gain / _cost(m, unit) > best:
                    best, chosen = unit.gain / _cost(m, unit), row
        if chosen < 0:
            break
        unit = s.units[chosen]
        clock.budget -= _cost(m, unit)
        if unit.down >= DOWN:
            unit.down, unit.ready = unit.down // 3, False
            unit.fires = 1.0 * (unit.down == 0)
            refresh(m, s, chosen)
        else:
            cell = m.steps[unit.going, unit.cell, unit.choice]
            # Friends may since have taken its spot, or its objective.
            if unit.choice != STAY and (m.objective[cell] >= 0 or not is_free(s, cell)):
                weigh(m, s, unit, dice[chosen, arrays.WHIM])
            _obey(m, s, chosen)


@inner
def _run(m: Model, s: State, side: int) -> None:
    for row, unit in enumerate(s.units):
        if unit.side == side and unit.status == ON_TABLE and unit.down >= _ROUTING:
            if m.shelter[unit.ground, unit.cell] > 0 and not _watched(m, s, unit)[1]:
                unit.down = 1.0
            elif m.ways[unit.going, len(s.holders) + side, unit.cell] <= 0.9:
                _remove(m, s, row, GONE)
            else:
                _put(m, s, row, int(m.back[unit.going, side, unit.cell]))


@inner
def _one_by_one(m: Model, s: State, orders: Orders, dice: Array) -> None:
    for side in range(2):
        survey(m, s, side)
        share_menace(m, s, side)
        give_goals(m, s, side, dice)
    for row, unit in enumerate(s.units):
        if _is_firing(unit):
            _fire(m, s, row, orders, dice)
    while s.sides[0].margin > 0 and s.sides[1].margin > 0:
        first, chosen = 1e9, -1
        for row, unit in enumerate(s.units):
            if unit.ready and unit.status != GONE and unit.rank + dice[row, arrays.PLACE] < first:
                first, chosen = unit.rank + dice[row, arrays.PLACE], row
        if chosen < 0:
            return
        unit = s.units[chosen]
        unit.ready = False
        if unit.down < DOWN:
            if unit.calls > 0:
                survey(m, s, unit.side)
            weigh(m, s, unit, dice[chosen, arrays.WHIM])
            _obey(m, s, chosen)
            if m.tempo[0].finds_within:
                _look(m, s)
            _fire(m, s, chosen, orders, dice)


@inline
def acting(m: Model, s: State) -> int:
    """The side whose part of the turn it is, or -1 if the sides do not take turns."""
    return int(s.clock[0].first ^ s.clock[0].phase) if m.tempo[0].sequence == SIDES else -1


@inner
def open_phase(m: Model, s: State, dice: Array) -> None:
    """Reserves come on, the budget is thrown, and units are made ready."""
    tempo, clock, side = m.tempo[0], s.clock[0], acting(m, s)
    for row, unit in enumerate(s.units):
        if unit.status == arrays.RESERVE and unit.arrives <= clock.turn:
            unit.status = ON_TABLE
            _put(m, s, row, unit.cell)
            refresh(m, s, row)
        acts = unit.status in (ON_TABLE, SUPPORT) and side != 1 - unit.side and unit.host < 0
        unit.ready = acts and not dice[row, arrays.OBEYS] < unit.down < DOWN
        unit.fires = unit.ready and unit.down < DOWN and not unit.fire_cost and side >= 0
        unit.rank = 0.0
    if side >= 0 and s.sides[side].budgets:
        thrown = m.budgets[side, int(dice[-1, 0] * s.sides[side].budgets)]
        clock.budget, looks = s.sides[side].saved + thrown, 2 * (tempo.spotting > 0)
        for row, unit in enumerate(s.units):
            if looks and unit.side != side and unit.hidden and _watched(m, s, unit)[1]:
                found = tempo.spotting * (1.0 if unit.fired else 0.3)
                unit.hidden = dice[row, arrays.OBEYS] >= found
                looks, clock.budget = looks - 1, max(clock.budget - 1, 0)


@inner
def play_phase(m: Model, s: State, orders: Orders, dice: Array) -> None:
    """All that is left of a phase: a side's part of the turn, or else the whole turn."""
    side, clock = acting(m, s), s.clock[0]
    if side >= 0:
        _command(m, s, side, dice)
        if m.tempo[0].routs:
            _run(m, s, side)
        lot = m.tempo[0].saves
        s.sides[side].saved = clock.budget // lot * lot if lot else 0
        _volley(m, s, side, orders, dice)
    elif m.tempo[0].sequence == TOGETHER:
        first = int(dice[-1, 0] * 2)
        for each in range(2):
            _command(m, s, first ^ each, dice)
        for each in range(2):
            _volley(m, s, each, orders, dice)
    else:
        _one_by_one(m, s, orders, dice)
    _recover(m, s, side)
    ends = side < 0 or clock.phase == 1
    if ends:
        _claim(s)
    clock.winner = _judge(m, s, ends and clock.turn >= m.tempo[0].turns)
    clock.turn, clock.phase = clock.turn + ends, 0 if ends else 1


@inner
def _recover(m: Model, s: State, side: int) -> None:
    """Suppression lifts after an enemy turn that has not renewed it, and quiet units hide."""
    tempo = m.tempo[0]
    for row, unit in enumerate(s.units):
        if unit.side != side:
            lingers = unit.down * 0.7 if unit.down < DOWN else unit.down - 1
            lingers = unit.down if tempo.routs and unit.down >= _ROUTING else lingers
            renewed = 1.0 if DOWN <= unit.pending < 1 else unit.pending
            unit.down, unit.pending = max(lingers, renewed, 0.0), 0.0
            unit.fired = False
        if unit.side != 1 - side and unit.status == ON_TABLE:
            covered = m.shelter[unit.ground, unit.cell] > 0 and unit.down < DOWN
            if covered and not unit.hidden and (tempo.hides_in_sight or tempo.hides_unseen):
                near, seen = _watched(m, s, unit)
                quiet = tempo.hides_in_sight and not unit.fired
                unit.hidden = near >= tempo.finds_within and (quiet or not seen)
            unit.shot_at = False
        unit.moved, unit.ready = False, False
        _settle(m, s, row)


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
        lead += (holder == 0) - (holder == 1)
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


@inner
def give(m: Model, s: State, orders: Orders, plan: Array) -> None:
    """Carry out the moves among some real orders, and note their attacks for the fire to come."""
    for number in plan:
        if number < 0:
            return
        order = orders.rows[number]
        unit = s.units[order.unit]
        unit.ready, unit.fires, unit.down = False, order.fires, order.down
        if order.cell >= 0:
            unit.moved, unit.host = True, -1
            _put(m, s, order.unit, order.cell)
        if order.level >= 0:
            unit.level = order.level
        if order.lane:
            unit.second_aim = order.strike
        else:
            unit.aim = order.strike
        refresh(m, s, order.unit)
        if order.leaves:
            _remove(m, s, order.unit, arrays.AWAY)
