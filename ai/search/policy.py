"""How the model's players see the battle: their targets, their dangers and their goals."""

from ai.search.arrays import CLOSING, ON_TABLE, WHIM, Array, Item, Model, State
from ai.search.compiled import inline, inner

# A unit with so many turns of suppression does nothing. With less, it may fail an order.
DOWN = 0.5
# In turns of march.
_GOAL_WOBBLE = 1.5
LOTS = 1024


@inline
def is_target(unit: Item, side: int) -> bool:
    return bool(unit.side != side and unit.status == ON_TABLE and not unit.hidden and unit.host < 0)


@inline
def is_silenced(m: Model, unit: Item) -> bool:
    return bool(unit.down >= DOWN and not m.tempo[0].holds_down)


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
            enemy.prize = enemy.worth / (0.35 + 0.65 * enemy.left) + contests * (enemy.on >= 0)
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
            enemy.menace = (0.4 if is_silenced(m, enemy) else 1.0) * (0.5 if enemy.hidden else 1.0)
            enemy.menace /= 1 + m.policy[side].fire_shared * max(engaged - 1, 0) / 2


@inline
def lot(die: float, choice: int) -> int:
    """Below LOTS, and unrelated for each choice. Players who never varied could be baited."""
    mixed = (int(die * 65536) + 7919 * (choice + 2)) * 2654435761 % 2**32
    return ((mixed >> 17 ^ mixed) % 2**31 * 1597334677 >> 22) % LOTS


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
                cost += _GOAL_WOBBLE * lot(dice[row, WHIM], 100 + goal) / LOTS
                cost -= w.loyalty * (had == goal)
                if cost < least:
                    unit.goal, least = goal, cost
            if count and not unit.stands_off:
                s.loads[unit.goal] += 6 / m.tempo[0].scale
