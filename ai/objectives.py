"""Who is likely to hold each objective when the battle ends."""

import math

from campaigns.engine import Board, Objective, TapeRules, Unit

# The weight of each of `signs`, fitted by tests/benchmarks/fit_holding.py.
_WEIGHTS = (3.67, 0.0, 1.04, 2.78, 3.47)


def logistic(x: float) -> float:
    return 0.5 + math.tanh(x / 2) / 2


def turns_left(board: Board) -> int:
    """This one included."""
    return board.scenario.turns - max(board.turn, 1) + 1


def turns_to(board: Board, unit: Unit, distance: float) -> float:
    """About how long a unit needs to go so far."""
    rules = board.rules
    pace = rules.pace(unit) if isinstance(rules, TapeRules) else float(not rules.stuck(unit))
    return max(distance, 0.0) / pace if pace else math.inf if distance > 0 else 0.0


def signs(board: Board, objective: Objective, holder: int | None) -> tuple[float, ...]:
    """For the first side: the strength that can get there in time, who holds it and who stands
    on it. All count for more as the end nears."""
    left, rules = turns_left(board), board.rules
    pull, there = [0.0, 0.0], [False, False]
    for unit in board.on_table():
        gap = board.table.separation(unit.spot, objective.at) - objective.radius - 0.02
        if (turns := turns_to(board, unit, gap)) <= left:
            pull[unit.side] += rules.worth(unit) * math.exp(-turns / (0.6 + 0.15 * left))
            there[unit.side] |= gap <= 0 and rules.claims(unit)
    lead = (pull[0] - pull[1]) / (sum(pull) + 0.5)
    held, late = 0 if holder is None else 1 - 2 * holder, 1 / (1 + left)
    return lead, lead * late, held, held * late, (there[0] - there[1]) * late


def holding(board: Board, side: int) -> list[float]:
    """A side's chance of ending with each objective."""
    found = []
    for objective, holder in zip(board.scenario.objectives, board.holders, strict=True):
        lead = sum(w * x for w, x in zip(_WEIGHTS, signs(board, objective, holder), strict=True))
        found.append(logistic(-lead if side else lead))
    return found
