"""What a commander carries from one decision to the next. The game keeps it, in secret."""

import zlib
from dataclasses import field
from random import Random

from ai.belief import Belief
from ai.doctrine import Doctrine, Factors, tempered
from ai.personality import Personality
from ai.plan import Plan, opening_plan, revised
from ai.scored import Scored
from ai.tasks import Task
from ai.weak_points import weak_points
from campaigns.engine import Decision, LineUp, Order, View
from campaigns.records import Record
from campaigns.table import Point
from campaigns.tactics import tactics_for

# Too slight to change a clear choice, and enough to decide between near-equal ones.
_WHIM = 0.06


class Trail(Record, tag="ai.Trail"):
    """Where a unit is, where its last two moves began, and the turn by which it had made them."""

    at: Point
    came_from: tuple[Point, ...] = ()
    turn: int = 0
    has_ridden: bool = False


class Intent(Record, tag="ai.Intent"):
    """An order decided on and not yet given, for units in the state that `of` sums up."""

    order: Order
    reason: str
    weighed: tuple[Scored, ...]
    of: int


def checksum(*facts: object) -> int:
    """It is the same in any process."""
    return zlib.crc32(repr(facts).encode())


class Mind(Record, tag="ai.Mind"):
    """`stance` and the traits of its `mood` were settled on `turn`, and last for that turn.

    `tasks` and `trails` are by unit. One that is `steady` has no whims. Those who are `idle` were
    found to have nothing worth doing, and its `intents` were formed, in the situation that
    `idle_in` sums up. `tasks_in` does the same for its tasks. It has played out so many `futures`
    this turn.
    """

    personality: Personality = Personality()
    plan: Plan | None = None
    belief: Belief = Belief()
    turn: int = 0
    stance: str = ""
    mood: Factors = ()
    tasks: dict[str, Task] = field(default_factory=dict)
    trails: dict[str, Trail] = field(default_factory=dict)
    steady: bool = False
    idle: frozenset[str] = frozenset()
    idle_in: int = 0
    intents: tuple[Intent, ...] = ()
    tasks_in: int = 0
    futures: int = 0

    def doctrine(self, view: View) -> Doctrine:
        own = tempered(self.personality.doctrine(view.rules.id), self.mood)
        return self.belief.habits.answer(view, own)

    def opening(self, view: View, rng: Random) -> "Mind":
        plan = opening_plan(view, self.personality.flanks, rng)
        return self.but(plan=self.answering(view) or plan)

    def answering(self, view: View) -> Plan | None:
        """The opening plan that the player's habits call for, if they do."""
        if self.belief.habits.besieges(view):
            return revised(view, None, weak_points(view, self.belief))
        return self.belief.habits.plan(view)

    def is_stale(self, view: View, decision: Decision) -> bool:
        """Whether this is the first decision of a turn of its own."""
        return view.turn != self.turn and isinstance(decision, tactics_for(view).own_turn)

    def prepared(self, view: View, decision: Decision, rng: Random) -> "Mind":
        """Ready for a decision. A new turn brings a new look at its plan, and a new whim."""
        mind = self._tracking(view)
        if isinstance(decision, LineUp):
            return mind.opening(view, rng)
        if not self.is_stale(view, decision):
            return mind
        traits = () if self.steady else ("caution", "aggression", "drive")
        whim = tuple((trait, 1 + rng.choice((-_WHIM, _WHIM))) for trait in traits)
        belief = self.belief.after(view)
        plan = revised(view, self.plan, weak_points(view, belief))
        return mind.but(plan=plan, belief=belief, turn=view.turn, stance="", mood=whim, futures=0)

    def _tracking(self, view: View) -> "Mind":
        moved = {}
        for unit in view.friends:
            if (trail := self.trails.get(unit.id)) is None:
                moved[unit.id] = Trail(unit.spot, turn=view.turn)
            elif trail.at != unit.at:
                began = (*trail.came_from[-1:], trail.at)
                moved[unit.id] = trail.but(at=unit.spot, came_from=began, turn=view.turn)
        return self.but(trails=self.trails | moved) if moved else self
