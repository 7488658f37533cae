"""The attacks that are open to a unit, and the one that Enter makes."""

from collections.abc import Sequence

from campaigns.engine import Board, Unit
from campaigns.rules.battlecry.actions import Fire, cannot_fire
from campaigns.rules.battlecry.calls import Call, batteries, request_odds
from campaigns.rules.battlecry.cards import cannot_order, in_play, leader_of
from campaigns.rules.battlecry.dice import loss_odds
from campaigns.rules.battlecry.fire import shots
from campaigns.rules.battlecry.ground import ground
from campaigns.rules.battlecry.units import book, kind


def attacks(board: Board, unit: Unit) -> list[Fire | Call]:
    """Every attack that a unit could make now, given an order."""
    card, here = in_play(board), ground(board)
    if cannot_order(board, card, leader_of(board, unit)) or cannot_fire(board, card, unit):
        return []
    if not kind(board, unit).calls:
        return [Fire(unit.id, target.id) for target, _ in shots(here, unit, card)]
    targets = here.fronts(1 - unit.side) if batteries(board, unit.side) else []
    return [call for target in targets if (call := Call(unit.id, target.id)).allowed(board)]


def promise(board: Board, attack: Fire | Call) -> float:
    """How much of its target an attack should take, with a kill counting twice."""
    target = board.units[attack.target]
    odds = loss_odds(book(board), target, attack.shot(board).dice)
    share = sum(int(lost) * float(p) for lost, p in odds.items()) / target.strength
    comes = request_odds(board, attack.wanted(board)) if isinstance(attack, Call) else 1
    return float(comes) * (share + float(odds.get(str(target.strength), 0)))


def best_attack(board: Board, units: Sequence[Unit]) -> Fire | Call | None:
    """The most promising attack. An officer leads his unit's fire rather than call for guns."""
    ideas = [attack for unit in units for attack in attacks(board, unit)]
    return max(ideas, key=lambda a: (isinstance(a, Fire), promise(board, a)), default=None)
