"""What each unit did in a battle, and who did the most."""

from dataclasses import dataclass, field

from campaigns.engine import Unit, listed
from solo.history.phrases import is_numbered, of_side
from solo.history.turning_points import Scene

# Taking an objective counts for as much as knocking out this share of an average enemy unit.
_GROUND = 0.5


@dataclass
class Deeds:
    """`merit` is the enemy's points that it took, an attack by several being shared out."""

    unit: Unit
    merit: float = 0.0
    alone: list[str] = field(default_factory=list)
    shared: list[str] = field(default_factory=list)
    hurt: list[str] = field(default_factory=list)
    places: list[str] = field(default_factory=list)

    def __str__(self) -> str:
        hurt = [name for name in self.hurt if name not in (*self.alone, *self.shared)]
        parts = {
            "knocking out": self.alone,
            "helping to knock out": self.shared,
            "hitting": hurt,
            "taking": self.places,
        }
        said = [f"{verb} {listed(dict.fromkeys(names))}" for verb, names in parts.items() if names]
        joint = ", and " if any(" and " in part for part in said) else " and "
        return joint.join(filter(None, [", ".join(said[:-1]), said[-1]]))


def _victim(unit: Unit) -> str:
    return unit.name if is_numbered(unit.name) else of_side("enemy", unit.name)


def deeds(told: list[Scene]) -> list[Deeds]:
    """Of each unit that did anything, the greatest first."""
    found: dict[str, Deeds] = {}

    def of(unit: Unit) -> Deeds:
        return found.setdefault(unit.id, Deeds(unit))

    for scene in told:
        board = scene.board
        for blow in (*scene.fallen, *scene.hurt):
            for unit in blow.by:
                one = of(unit)
                one.merit += blow.worth / len(blow.by)
                kills = one.alone if len(blow.by) == 1 else one.shared
                (kills if blow in scene.fallen else one.hurt).append(_victim(blow.unit))
        for name, side in scene.taken:
            goal = next(goal for goal in board.scenario.objectives if goal.name == name)
            enemy = [unit for unit in board.scenario.units if unit.side != side]
            there = [
                unit
                for unit in board.army(side)
                if board.rules.claims(unit)
                and board.table.separation(unit.spot, goal.at) <= goal.radius
            ]
            for unit in there:
                of(unit).merit += _GROUND * board.rules.points_of(enemy) / len(enemy) / len(there)
                of(unit).places.append(name)
    return sorted(found.values(), key=lambda one: -one.merit)
