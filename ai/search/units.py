"""What befalls one unit in the model: being moved, hurt, lost or found."""

from ai.search import arrays
from ai.search.arrays import GONE, ON_TABLE, Item, Model, State
from ai.search.compiled import inline, inner
from ai.search.policy import DOWN

_DEAD = 0.02
# Or rounding could leave a sliver of a margin that has just been used up.
_ROUNDED_UP = 1.00001
# A unit with so many turns of suppression runs, where the rules have routs.
ROUTS = 2.0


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
    state = forms[arrays.ROUTING] if down >= ROUTS and m.tempo[0].routs else state
    unit.body = form.body if state.body == forms[arrays.FRESH].body else state.body
    unit.claims = form.claims and state.claims and unit.status == ON_TABLE


@inline
def put(m: Model, s: State, row: int, cell: int) -> None:
    unit = s.units[row]
    if cell < 0:
        return  # No such step. Compiled code does not check its indices, and would crash.
    unit.cell, unit.on, unit.level = cell, m.objective[cell], m.levels[unit.ground, cell]
    for other in s.units:
        if other.host == row:
            other.cell, other.on = cell, unit.on


@inline
def rank_limits(s: State, side: int) -> None:
    army = s.sides[side]
    if army.margin < army.other_margin:
        army.margin, army.other_margin = army.other_margin, army.margin
        for unit in s.units:
            if unit.side == side:
                unit.stake, unit.other_stake = unit.other_stake, unit.stake


@inner
def remove(m: Model, s: State, row: int, status: int) -> None:
    unit, side = s.units[row], s.sides[s.units[row].side]
    unit.status, unit.on, unit.claims, unit.ready = status, -1, False, False
    if status == GONE:
        side.margin -= unit.stake * _ROUNDED_UP
        side.other_margin -= unit.other_stake * _ROUNDED_UP
        rank_limits(s, unit.side)
    side.escaped += unit.points * (status != GONE)
    for other in s.units:
        if other.host == row:
            other.host, other.level = -1, m.levels[other.ground, other.cell]


@inline
def settle(m: Model, s: State, row: int) -> None:
    if s.units[row].status == ON_TABLE and s.units[row].left <= _DEAD:
        remove(m, s, row, GONE)
    refresh(m, s, row)


@inline
def watched(m: Model, s: State, unit: Item) -> tuple[int, bool]:
    """The range band of the nearest enemy, and whether any sees it."""
    bands, near, seen = m.tempo[0].bands, 99, False
    for enemy in s.units:
        if enemy.side != unit.side and enemy.status == ON_TABLE:
            line = int(m.lines[enemy.cell, unit.cell])
            near, seen = min(near, line if line < bands else line - bands), seen or line < bands
    return near, seen


@inner
def look(m: Model, s: State) -> None:
    """The hidden are found when an enemy comes close, or sees them in the open."""
    tempo = m.tempo[0]
    for unit in s.units:
        if unit.hidden and unit.status == ON_TABLE:
            exposed = unit.moved and m.shelter[unit.ground, unit.cell] == 0
            near, seen = watched(m, s, unit)
            unit.hidden = not (near < tempo.finds_within or (seen and exposed))
