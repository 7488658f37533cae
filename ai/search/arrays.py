"""A battle as plain arrays. `Model` is the rules and the table, and `State` is played on."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]
# One item of an array of records, which is read and written in place.
Item = Any


def record(**kinds: str) -> np.dtype[Any]:
    """Each keyword is a numpy type, with the names of the fields that have it."""
    fields = [(name, kind) for kind, names in kinds.items() for name in names.split()]
    return np.dtype((np.record, np.dtype(fields, align=True)))


def filled(kind: np.dtype[Any], rows: Sequence[Mapping[str, Any]]) -> Array:
    """Fields that a row lacks are 0."""
    names = kind.names or ()
    return np.array([tuple(row.get(name, 0) for name in names) for row in rows], kind)


GONE, ON_TABLE, SUPPORT, RESERVE, AWAY = range(5)
FRESH, MOVED, SUPPRESSED, HURT, ROUTING = range(FORMS := 5)
# The last index of `Model.harm`: a shot as things stand, one after a move, and strength alone.
DIRECT, CLOSING, LOST = range(3)
# What each of a unit's dice is for in one phase. The last row of dice is the side's.
SHOT, SECOND_SHOT, OBEYS, PLACE, WHIM = range(5)
# A winner, while there is none and when there will be none.
UNDECIDED, DRAWN = -1, 2

# `down` is its turns of suppression, and `pending` those it has been given in this phase. `fires`
# is the share of an attack that it is about to make: by the strikes `aim` and `second_aim`, or else
# at the enemy `named`, or else as it thinks best. `on` is the objective that it stands on, and
# `host` the unit that it goes about with. Each of those is -1 for none. `prize`, `menace`, `aimed`,
# `spotted`, `offered`, `picked`, `choice` and `gain` are its players' working figures.
UNIT = record(
    f4="worth stake other_stake points left down pending fires rank closes on_the_move calls "
    "prize menace aimed gain",
    i2="side status on goal host arrives lane move_cost fire_cost aim second_aim named choice "
    "desk offered picked",
    u2="cell level weapon body going ground",
    b1="hidden ready moved fired shot_at claims stuck shows flies observes leads stands_off "
    "closes_far spotted",
)
# A step that a unit is weighing: its best shot there now and later, and the fire that it draws.
SPOT = record(f4="now later drawn", i2="step", u2="cell level")
# `left` is the share of a fresh unit that one in this form has.
FORM = record(f4="left pace", i2="weapon body going ground", b1="claims")
# A side breaks at two limits, which may be the same. `margin` is to the further one.
SIDE = record(f4="margin other_margin stakes points escaped", i4="saved exit_turn budgets")
# `phase` is 1 while the second side has its part of the turn.
CLOCK = record(i4="turn phase first winner budget")
TEMPO = record(
    f4="scale spotting spill_near spill_far spill_share",
    i4="sequence turns saves rally sections lanes finds_within bands",
    b1="nearest routs slowed holds_down hides_unseen hides_in_sight by_ground",
)
# What the model's players weigh, by the names in a doctrine. `wobble` is the noise in their
# choice of moves, `keen` their liking for any move over none, and `skill` which of `Model.players`.
POLICY = record(
    f4="harm_dealt harm_risked field_of_fire exposure enemy_closes fire_shared overkill cover "
    "advance objective_take claim last_word urgency behind spread contests standoff "
    "leader_safety hidden_risk bank suppression loyalty wobble keen skill"
)
# One unit's part in a real order. A `cell` or a `level` of -1 is no change.
ORDER = record(f4="fires down", i2="unit cell level strike lane", b1="leaves")


class Model(NamedTuple):
    """The last cell is off the table. Goals are the objectives, and then each side's own edge."""

    tempo: Array
    policy: Array  # by side
    players: Array  # by skill: the network that chooses moves
    budgets: Array  # by side: the equally likely ones
    forms: Array  # by unit and form
    lines: Array  # from cell to cell: the range band, plus `bands` if there is no sight
    nearness: Array  # by line: how much a unit so far off counts in a local fight
    xy: Array  # by cell
    objective: Array  # by cell, or -1
    sections: Array  # by cell: a bit for each that it is in, and NO_FIRE
    levels: Array  # by ground and cell
    shelter: Array  # by ground and cell
    ways: Array  # by going, goal and cell: the turns of march
    steps: Array  # by going and cell: the moves worth weighing. Odd ones are too long to fire after
    back: Array  # by going, side and cell: where a push ends
    harm: Array  # by weapon, body, level and line: the share of a unit that an attack is worth
    odds: Array  # by weapon, body, level and band: a row of `throws`
    throws: Array  # by outcome: the chance of it or a worse, the loss, the turns down and the push


NO_FIRE = 128
# A cell has two steps in each of these directions, and then two towards each goal.
DIRECTIONS = 8
# The most that a unit weighs: staying, those in each direction, and those for its own goal.
SPOTS = 2 * DIRECTIONS + 3


class State(NamedTuple):
    units: Array
    sides: Array
    clock: Array
    holders: Array  # by objective, or -1
    loads: Array  # by objective: working figures
    spots: Array  # working figures
    desks: Array  # by desk, spot and cue: working figures. Only fitting needs more than one desk


class Orders(NamedTuple):
    """Real orders to choose from. A strike is some targets, each with its own exact throw."""

    rows: Array
    targets: Array  # by strike, ending with -1
    throws: Array  # by strike and target


NO_ORDERS = Orders(filled(ORDER, []), np.zeros((0, 1), np.int16), np.zeros((0, 1, 1, 4), "f4"))


class Worlds(NamedTuple):
    """`start` is the position, with the units of one world after another in place of its own."""

    start: State
    units: Array
    policies: Array  # by temper and side
    dice: Array  # by sample, phase, unit and purpose
