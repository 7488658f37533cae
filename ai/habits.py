"""What a commander expects of the player from earlier battles, and how it meets that."""

from collections.abc import Iterable
from dataclasses import field
from statistics import fmean

from ai.doctrine import Doctrine, tempered
from ai.plan import Plan
from campaigns.engine import Objective, View
from campaigns.records import Record
from campaigns.table import Point

_LEFT = {"south": "west", "west": "north", "north": "east", "east": "south"}
# Defending against a rush, it keeps together and lets him come, for the first half of the battle.
_PATIENT = (("drive", 0.25), ("spread", 0.35))
# One who rushes is sure to close, and unlikely to stay where he is.
_FORESEEN = {"enemy_closes": 1.0, "stays_put": 0.35}
# A defender who never stirs can be worked round, and need not be stormed. These multiply weights.
_METHODICAL = {"advance": 0.5, "urgency": 0.35, "behind": 0.35}
_METHODICAL |= {"fire_shared": 0.7, "field_of_fire": 1.25}
# A move is straight for a goal if this share of it is towards that goal.
STRAIGHT = 0.7


def across(view: View, at: Point) -> float:
    """Where a spot lies as the enemy faces the table: from -1 on his left to 1 on his right."""
    edge = _LEFT[view.scenario.sides[1 - view.side].edge]
    left, right = (view.table.from_edge(at, e) for e in (edge, _LEFT[_LEFT[edge]]))
    return (left - right) / (left + right)


def defends(view: View, side: int) -> bool:
    """Whether a side began the battle holding ground."""
    return any(objective.holder == side for objective in view.scenario.objectives)


def _is_withdrawal(view: View) -> bool:
    return any(army.exit_turn for army in view.scenario.sides)


def goals(view: View) -> list[Point]:
    """What the enemy has to go for: the objectives that he lacks, or else the units he can see."""
    held = zip(view.scenario.objectives, view.holders, strict=True)
    lacking = [objective.at for objective, holder in held if holder != 1 - view.side]
    return lacking or [unit.spot for unit in view.friends if not unit.hidden]


def is_straight(view: View, was: Point, now: Point, aims: Iterable[Point]) -> bool:
    """Whether a move was made, and made for any of some spots."""
    far = view.table.distance
    gains = (far(was, aim) - far(now, aim) for aim in aims)
    return was != now and max(gains, default=0) >= far(was, now) * STRAIGHT


class Habits(Record, tag="ai.Habits"):
    """`flank` is -1 for his left and 1 for his right, `pace` -1 if he waits and 1 if he rushes.

    `armour` has the types that he leads with, and `roads` his marches along each "FROM TO".
    """

    flank: int = 0
    pace: int = 0
    armour: tuple[str, ...] = ()
    roads: dict[str, int] = field(default_factory=dict)

    def rushes(self, view: View) -> bool:
        """Whether he is expected to come straight on. A rearguard has other business."""
        return self.pace > 0 and not _is_withdrawal(view)

    def waits(self, view: View) -> bool:
        """Whether he is expected to stay where he is. An attacker has to come, or lose."""
        return self.pace < 0 and not _is_withdrawal(view) and not defends(view, view.side)

    def besieges(self, view: View) -> bool:
        """Whether it is to attack one who waits."""
        return self.waits(view) and defends(view, 1 - view.side)

    def answer(self, view: View, doctrine: Doctrine) -> Doctrine:
        """It works its way round one who waits, and lies in wait for one who rushes."""
        if self.besieges(view):
            return {name: weight * _METHODICAL.get(name, 1) for name, weight in doctrine.items()}
        if not self.rushes(view):
            return doctrine
        patient = defends(view, view.side) and view.turn <= view.scenario.turns / 2
        return {**tempered(doctrine, _PATIENT if patient else ()), **_FORESEEN}

    def expected(self, view: View) -> int:
        """His flank, unless what can be seen of him says otherwise."""
        if not (self.flank and view.enemies):
            return self.flank
        return self.flank * (fmean(across(view, e.spot) for e in view.enemies) * self.flank > 0)

    def neglected(self, view: View) -> Objective | None:
        """The objective that he is likely to leave alone."""
        objectives, flank = view.scenario.objectives, self.expected(view)
        # One who starts on the objectives need not come at all.
        if not flank or len(objectives) < 3 or objectives[0].holder == 1 - view.side:
            return None
        return min(objectives, key=lambda objective: across(view, objective.at) * flank)

    def stake(self, view: View, objective: Objective, against: float) -> float:
        """One unit will do for the end that he neglects."""
        return 0.1 if against < 0.5 and objective == self.neglected(view) else 1.0

    def plan(self, view: View) -> Plan | None:
        """To meet him on his flank, with the main effort in the centre."""
        if self.neglected(view) is None:
            return None
        line = sorted(view.scenario.objectives, key=lambda o: -across(view, o.at) * self.flank)
        aims = tuple(objective.name for objective in line[: len(line) // 2 + 1])
        return Plan(aims[-1], aims)
