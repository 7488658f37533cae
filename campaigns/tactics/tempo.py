"""How later turns go, in few enough words for the AI to play thousands of them in its head."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from campaigns.engine import Unit
from campaigns.table.lattice import Mask

# Each side moves and fires in its turn; both move and then both fire; or units act one by one.
SIDES, TOGETHER, UNITS = range(3)


class Tempo(NamedTuple):
    """The turn, for both sides alike unless there is a value for each."""

    sequence: int = SIDES
    # Each side's equally likely budgets for a turn. With none, every unit acts.
    orders: Sequence[Sequence[int]] = ((), ())
    # What one saved point adds to a later budget, and what it costs to end a unit's suppression.
    saves: int = 0
    rally: int = 0
    # The cells that one turn's orders may be confined to, and those that a mover cannot fire from.
    sections: Sequence[Mask] = ()
    no_fire: Mask | None = None
    # Whether fire goes at the nearest enemy, with those who have closed in firing last.
    nearest: bool = False
    # Whether a unit that has been shot at moves only as far as it could and still fire.
    slowed: bool = False
    # Whether one that has lost two turns or more runs for its own edge, until it is out of sight.
    routs: bool = False
    # Whether suppression stops only a unit's moves, and lasts until it takes a turn to rally.
    holds_down: bool = False
    # The furthest that one push takes a unit, if that is less than its move.
    push: float = math.inf
    # Whether a quiet unit in cover hides again: when no enemy sees it, or even when one does.
    hides_unseen: bool = False
    hides_in_sight: bool = False
    # How near an enemy finds a hidden unit, and his chance in a turn of spotting one that he sees.
    finds_within: float = 0.0
    spotting: float = 0.0
    # Whether objectives count when time is up.
    by_ground: bool = True


class Drill(NamedTuple):
    """What one unit can do in any turn.

    It is `fresh` at full strength with no markers. `moved`, `suppressed`, `hurt` and `routing` are
    the same unit in those states, where the rules make it fight differently.
    """

    fresh: Unit
    moved: Unit | None = None
    suppressed: Unit | None = None
    hurt: Unit | None = None
    routing: Unit | None = None
    # How far it can move and still attack, and with what share of its fire.
    closes: float = 0.0
    on_the_move: float = 1.0
    # One order pays for both a move and a shot, at the dearer of these.
    move_cost: int = 1
    fire_cost: int = 0
    # Its chance of attacking what only a friend who `observes` sees. One that `flies` needs none.
    calls: float = 0.0
    flies: bool = False
    observes: bool = True
