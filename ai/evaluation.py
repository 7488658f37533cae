"""Who is winning: a few measures of a position, added into the odds of victory."""

import math
import tomllib
from functools import cache
from importlib.resources import files

from ai.damage import expected
from ai.objectives import holding, logistic, majority, turns_left, turns_to
from campaigns.engine import Board, Unit, View
from campaigns.engine.scoring import escaped, fielded
from campaigns.tactics import Situation, Tactics, tactics_for

# The log-odds that stand for a battle that is over.
WON = 3.5
_PRESENT = ("table", "reserve", "waiting", "withdrawn")

# The share of a unit's worth that each turn of suppression is counted as.
_SUPPRESSED = 0.2

Measures = dict[str, float]


def _tactics(board: Board) -> Tactics:
    """A whole world is judged as if one side could see all of it."""
    if not isinstance(board, View):
        fields = {name: getattr(board, name) for name in Board._fields}
        board = vars(board).setdefault("_open", View(**fields, side=0, secret={}, unseen=()))
    return tactics_for(board)


@cache
def weights(rules: str) -> Measures:
    fitted = tomllib.loads(files(__package__).joinpath("evaluation.toml").read_text("utf-8"))
    found: Measures = fitted.get(rules, fitted["any"])
    return found


def standing(board: Board, unit: Unit) -> float:
    """A unit's worth, less what its markers say that it has suffered."""
    if unit.status not in _PRESENT:
        return 0.0
    worth = board.rules.worth(unit)
    if not (unit.marks and unit.at):
        return worth
    return worth * max(1 - _SUPPRESSED * _tactics(board).profile(unit).suppressed, 0)


def _lateness(board: Board) -> float:
    return 1 / (1 + turns_left(board) / 3)


def material(board: Board) -> Measures:
    """The measures that need no tape. Like all, they are the first side's less the second's."""
    whole, left, count, alive = [0.0, 0.0], [0.0, 0.0], [0, 0], [0, 0]
    for start in board.scenario.units:
        if start.status != "support":
            now = standing(board, board.units.get(start.id, start))
            whole[start.side] += board.rules.worth(start)
            left[start.side] += now
            count[start.side] += 1
            alive[start.side] += now > 0

    def margins(have: list[float] | list[int], had: list[float] | list[int]) -> float:
        """A side breaks at half, so its last units before that count the most."""
        a, b = (max(have[side] / (had[side] or 1) - 0.5, 0) + 0.15 for side in (0, 1))
        return math.log(a / b)

    strength = math.log((left[0] + 1) / (left[1] + 1))
    return {
        "strength": strength,
        # With little time left, an edge in men can no longer be turned into ground.
        "time to use it": strength * (1 - _lateness(board)),
        "morale": margins(left, whole),
        "numbers": margins(alive, count),
    }


def _fire(board: Board, side: int) -> float:
    """The worth that a side would take if each unit fired its best shot from where it stands."""
    tactics, targets = _tactics(board), [unit for unit in board.army(1 - side) if not unit.hidden]

    def shot(firer: Unit, target: Unit) -> float:
        far = board.apart(firer, target)
        if far > tactics.profile(firer).reach or not tactics.space.sees(firer, target):
            return 0.0
        effects = tactics.attack(
            firer, target, Situation(far, tactics.space.level(target, firer.at))
        )
        lost, _, suppressed, _ = expected(effects).tolist()
        return float(lost + _SUPPRESSED * suppressed) * standing(board, target)

    def best(firer: Unit) -> float:
        near = sorted(targets, key=lambda target: board.distance(firer, target))[:4]
        return max((shot(firer, target) for target in near), default=0.0)

    return sum(map(best, board.army(side)))


def _sheltered(board: Board, side: int) -> float:
    space = _tactics(board).space
    army = (unit for unit in board.army(side) if space.shelter(unit)[space.cell(unit.spot)])
    return sum(map(board.rules.worth, army))


def _getaway(board: Board, side: int) -> float:
    """A rearguard's chance of holding on until its turn, and then getting half away."""
    army, left = board.scenario.sides[side], turns_left(board)
    away = float(escaped(board, side))
    for unit in board.army(side):
        turns = turns_to(board, unit, board.table.from_edge(unit.spot, army.edge))
        away += standing(board, unit) * logistic(left - 1.5 * turns) * 0.9
    chance = logistic(8 * (away / (fielded(board, side) or 1) - 0.5))
    if board.turn < army.exit_turn and board.holders:
        early = board.but(turn=board.scenario.turns - (army.exit_turn - 1 - board.turn))
        chance *= 1 - math.prod(holding(early, 1 - side))
    return chance


def _ground(board: Board) -> float:
    """The first side's chance of winning by the battle's aims, if neither side breaks."""
    for side, army in enumerate(board.scenario.sides):
        if army.exit_turn:
            return abs(side - _getaway(board, side))
    return majority(holding(board, 0))


def measures(board: Board) -> Measures:
    chance = min(max(_ground(board), 0.02), 0.98)
    ground = math.log(chance / (1 - chance))
    size = sum(map(board.rules.worth, board.on_table())) / 2 or 1.0
    saved = _tactics(board).saved
    return material(board) | {
        "ground": ground,
        "late ground": ground * _lateness(board),
        "fire": (_fire(board, 0) - _fire(board, 1)) / size,
        "cover": (_sheltered(board, 0) - _sheltered(board, 1)) / size,
        "saved": math.sqrt(saved(0) + 1) - math.sqrt(saved(1) + 1),
    }


def _summed(board: Board, side: int, found: Measures) -> float:
    weight = weights(board.rules.id)
    lead = sum(weight[name] * value for name, value in found.items())
    return -lead if side else lead


def _decided(board: Board, side: int) -> float:
    assert board.result is not None
    winner = board.result.winner
    return 0.0 if winner is None else WON if winner == side else -WON


def edge(board: Board, side: int) -> float:
    """The log-odds that a side wins."""
    return _decided(board, side) if board.over else _summed(board, side, measures(board))


def tally(board: Board, side: int) -> float:
    """The part of `edge` that a throw of the dice changes, which is quick to work out."""
    lead = _summed(board, side, material(board))
    return _decided(board, side) + lead / 10 if board.over else lead


def winning_chance(board: Board, side: int) -> float:
    lead = edge(board, side)
    return 0.5 + lead / WON / 2 if board.over else logistic(lead)
