"""Who can fire at whom, and how a side's fire is shared out when nobody says."""

from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

from campaigns.engine import Board, Odds, Unit, View
from campaigns.engine.names import on_table
from campaigns.engine.tape import tape
from campaigns.errors import Illegal
from campaigns.rules.combat.models import ABOARD, DISARMED, FATAL, SPENT, is_vehicle
from campaigns.rules.combat.shots import bands, chart, weapon_for
from campaigns.table import HAIR

# A firer's id and its target's.
Pair = tuple[str, str]
# The share of a target that an outcome takes.
Severity = Callable[[str, Unit], float]


class Weapon(NamedTuple):
    """A model fires once at men and once at `armour`, if it has a weapon for each."""

    firer: Unit
    armour: bool


def weapons(board: Board, units: Iterable[Unit]) -> list[Weapon]:
    both = (Weapon(unit, armour) for unit in units for armour in (True, False))
    return [weapon for weapon in both if weapon_for(board.rules, *weapon)]


def slot(board: Board, pair: Pair) -> tuple[str, bool]:
    """Which of the firer's weapons a shot uses up."""
    return pair[0], is_vehicle(board.rules, board.units[pair[1]])


def reach(board: Board, weapon: Weapon) -> float:
    return max(bands(board.rules, weapon_for(board.rules, *weapon)), default=0.0)


def targets(board: Board, weapon: Weapon) -> list[Unit]:
    """The enemies that a weapon can see, reach and is meant for, nearest first."""
    rules, firer, limit = tape(board), weapon.firer, reach(board, weapon)
    near = [
        enemy
        for enemy in board.army(1 - firer.side)
        if limit
        and is_vehicle(rules, enemy) == weapon.armour
        and rules.range(board, firer, enemy, limit) <= limit
        and rules.sees(board, firer, enemy)
    ]
    return sorted(near, key=lambda enemy: board.distance(firer, enemy))


def beaten(board: Board, firer: Unit, target: Unit, seen: Sequence[Unit]) -> list[Unit]:
    """Whom each shot goes at: the target, then in turn men in sight who are bunched with him."""
    rules = board.rules
    shots = chart(rules, weapon_for(rules, firer, is_vehicle(rules, target))).get("shots", 1)
    if shots == 1:
        return [target]
    spread = rules.tables["fire"]["burst_spread"] + HAIR
    near = [man for man in seen if man.id != target.id and board.distance(man, target) <= spread]
    men = [target]
    for man in sorted(near, key=lambda man: board.distance(man, target)):
        if all(board.distance(man, other) <= spread for other in men):
            men.append(man)
    return [men[shot % len(men)] for shot in range(shots)]


class Fireplan:
    """Shares out fire for the greatest expected loss, so that ten men do not shoot at one.

    `prize` is what a whole target is worth, and `severity` how much of it an outcome takes.
    """

    def __init__(
        self,
        board: Board,
        prize: Callable[[Unit], float] | None = None,
        severity: Severity | None = None,
    ) -> None:
        self.board, self.rules = board, tape(board)
        self.prize = prize or board.rules.worth
        self.severity = severity or self._damage
        self.pairs: list[Pair] = []
        # The share of each target that the shots so far are expected to leave.
        self.left: dict[str, float] = {}
        self._harms: dict[tuple[int, str], tuple[Odds, float]] = {}
        self._covers: dict[str, str] = {}

    def _damage(self, outcome: str, target: Unit) -> float:
        damage = 0.0 if outcome in target.marks else self.rules.tables["damage"].get(outcome, 0.0)
        return 1.0 if outcome in FATAL else damage

    def harm(self, firer: Unit, target: Unit, distance: float) -> float:
        if target.id not in self._covers:
            self._covers[target.id] = self.rules.cover(self.board, target)
        odds = self.rules.shot_odds(firer, target, distance, self._covers[target.id])
        # The rules hand out one object for the same odds. Keeping it keeps its id unique.
        if (key := (id(odds), target.id)) not in self._harms:
            harm = sum(float(p) * self.severity(outcome, target) for outcome, p in odds.items())
            self._harms[key] = odds, harm
        return self._harms[key][1]

    def weigh(
        self, weapon: Weapon, target: Unit, seen: Sequence[Unit]
    ) -> tuple[float, dict[str, float]]:
        """What firing at a target would add, and the share of each man that it would leave."""
        firer, gain, left = weapon.firer, 0.0, dict[str, float]()
        distance = self.rules.range(self.board, firer, target, reach(self.board, weapon))
        for man in beaten(self.board, firer, target, seen):
            before = left.get(man.id, self.left.get(man.id, 1.0))
            left[man.id] = before * (1 - self.harm(firer, man, distance))
            gain += (before - left[man.id]) * self.prize(man)
        return gain, left

    def add(self, weapon: Weapon, target: Unit, seen: Sequence[Unit]) -> None:
        self.left |= self.weigh(weapon, target, seen)[1]
        self.pairs.append((weapon.firer.id, target.id))

    def share(self, free: Iterable[Weapon], among: Sequence[Unit] = ()) -> list[Pair]:
        """Those with the least choice pick first. A shot that can do nothing is not fired,
        unless the player has named the targets to choose `among`."""
        choices = [(weapon, targets(self.board, weapon)) for weapon in free]
        for weapon, seen in sorted(choices, key=lambda choice: len(choice[1])):
            allowed = [target for target in seen if not among or target in among]
            gains = [self.weigh(weapon, target, seen)[0] for target in allowed]
            if gains and (among or max(gains) > 0):
                self.add(weapon, allowed[gains.index(max(gains))], seen)
        return self.pairs


def in_order(board: Board, pairs: Iterable[Pair]) -> tuple[Pair, ...]:
    """As the army is listed, which is how the player's eye runs along it."""
    ranks = {unit: rank for rank, unit in enumerate(board.units)}
    return tuple(sorted(pairs, key=lambda pair: (ranks[pair[0]], not slot(board, pair)[1])))


def no_weapon(firer: Unit, name: str, armour: bool) -> str:
    """Why a model has nothing to fire at a kind of target."""
    if DISARMED in firer.marks:
        return f"{name} is disarmed. Choose another firer."
    if armour and SPENT in firer.marks:
        return f"{name} has fired his one round. He has a rifle: choose a man."
    if armour:
        return f"{name} has only small arms, which do not harm armour. Choose a man as the target."
    return f"{name} fires only at vehicles. Choose a vehicle as the target."


def check_shot(view: View, firer: Unit, target: Unit) -> None:
    rules = tape(view)
    if ABOARD in (firer.status, target.status):
        raise Illegal("A passenger neither fires nor is fired at. Name his half-track instead.")
    weapon = Weapon(on_table(firer), is_vehicle(rules, on_table(target)))
    if not (limit := reach(view, weapon)):
        raise Illegal(no_weapon(firer, str(firer), weapon.armour))
    rules.check_shot(view, firer, target, limit)
