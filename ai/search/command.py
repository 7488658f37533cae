"""Orders in the model: its own players', within their budget, and real ones."""

from ai.search import arrays
from ai.search.arrays import GONE, ON_TABLE, Array, Item, Model, Orders, State
from ai.search.compiled import inline, inner
from ai.search.moves import weigh
from ai.search.policy import DOWN, give_goals, is_silenced, share_menace, survey
from ai.search.steps import STAY, is_free, share_after
from ai.search.units import ROUTS, put, refresh, remove, watched


@inner
def obey(m: Model, s: State, row: int) -> None:
    """Carry out a unit's `choice`."""
    unit, home = s.units[row], len(s.holders) + s.units[row].side
    unit.ready, unit.fires = False, 1.0
    leaves = unit.goal == home and s.clock[0].turn >= s.sides[unit.side].exit_turn > 0
    if unit.down >= DOWN:
        # One who is held down rallies if he has no shot.
        unit.down *= unit.gain > 0
    elif leaves and not unit.stuck and m.ways[unit.going, home, unit.cell] <= 0.9:
        remove(m, s, row, arrays.AWAY)
    elif unit.choice != STAY:
        unit.fires, unit.moved = share_after(m, unit, unit.choice), True
        put(m, s, row, m.steps[unit.going, unit.cell, unit.choice])
        refresh(m, s, row)
    for other in s.units:
        if other.host == row:
            other.fires = 1.0


@inline
def _cost(m: Model, unit: Item) -> int:
    if is_silenced(m, unit):
        return int(m.tempo[0].rally)
    return max(int(unit.fire_cost), int(unit.move_cost) * (unit.choice != STAY))


@inline
def _spend(m: Model, s: State, side: int, section: int, dice: Array) -> None:
    """On the best gain for its cost, until what is left is worth more if it is saved."""
    tempo, clock, w = m.tempo[0], s.clock[0], m.policy[side]
    while True:
        best, chosen = w.bank * (tempo.saves > 0) / 2 / (1 + s.sides[side].saved / 8), -1
        for row, unit in enumerate(s.units):
            if unit.side == side and unit.ready and 0 < _cost(m, unit) <= clock.budget:
                ordered = not tempo.sections or m.sections[unit.cell] & section
                if ordered and unit.gain / _cost(m, unit) > best:
                    best, chosen = unit.gain / _cost(m, unit), row
        if chosen < 0:
            return
        unit = s.units[chosen]
        clock.budget -= _cost(m, unit)
        if is_silenced(m, unit):
            # A rally ends a pin, and turns a rout into one.
            unit.down, unit.ready = unit.down // 3, False
            unit.fires = 1.0 * (unit.down == 0)
            refresh(m, s, chosen)
        else:
            cell = m.steps[unit.going, unit.cell, unit.choice]
            # Friends may since have taken its spot, or its objective.
            if unit.choice != STAY and (m.objective[cell] >= 0 or not is_free(s, cell)):
                weigh(m, s, unit, dice[chosen, arrays.WHIM])
            obey(m, s, chosen)


@inline
def _best_section(m: Model, s: State, side: int, drawn: int) -> int:
    best, chosen = -1.0, 0
    for section in range(m.tempo[0].sections):
        gain, bit = 0.0, drawn & 1 << section
        for unit in s.units:
            if unit.side == side and unit.ready and m.sections[unit.cell] & bit:
                gain += unit.gain
        if bit and gain > best:
            best, chosen = gain, bit
    return chosen


@inner
def command(m: Model, s: State, side: int, dice: Array) -> None:
    """A side's ready units move: all of them, or the best that its budget pays for."""
    tempo, w, counted = m.tempo[0], m.policy[side], s.sides[side].budgets > 0
    waiting = False
    for unit in s.units:
        waiting |= unit.side == side and unit.ready
    if not waiting:
        return
    survey(m, s, side)
    share_menace(m, s, side)
    give_goals(m, s, side, dice)
    # Where orders go to one section, it has the better of two that are drawn by lot.
    drawn = 1 << int(dice[-1, 1] * tempo.sections) | 1 << int(dice[-1, 2] * tempo.sections)
    for row, unit in enumerate(s.units):
        unit.ready &= not tempo.sections or m.sections[unit.cell] & drawn > 0
        if unit.side == side and unit.ready:
            if is_silenced(m, unit):
                unit.choice, unit.gain = STAY, w.suppression * (1 + unit.down) * unit.worth
            else:
                weigh(m, s, unit, dice[row, arrays.WHIM])
            if not (counted or is_silenced(m, unit)):
                obey(m, s, row)
    if counted:
        _spend(m, s, side, _best_section(m, s, side, drawn), dice)


@inner
def rout(m: Model, s: State, side: int) -> None:
    for row, unit in enumerate(s.units):
        if unit.side == side and unit.status == ON_TABLE and unit.down >= ROUTS:
            if m.shelter[unit.ground, unit.cell] > 0 and not watched(m, s, unit)[1]:
                unit.down = 1.0
            elif m.ways[unit.going, len(s.holders) + side, unit.cell] <= 0.9:
                remove(m, s, row, GONE)
            else:
                put(m, s, row, int(m.back[unit.going, side, unit.cell]))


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
            put(m, s, order.unit, order.cell)
        if order.level >= 0:
            unit.level = order.level
        if order.lane:
            unit.second_aim = order.strike
        else:
            unit.aim = order.strike
        refresh(m, s, order.unit)
        if order.leaves:
            remove(m, s, order.unit, arrays.AWAY)
