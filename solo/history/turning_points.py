"""The course of a battle, read from its events: who fell to whom, and when it turned."""

from collections.abc import Iterator
from itertools import accumulate
from typing import NamedTuple

from campaigns.engine import Board, Event, Unit
from campaigns.engine.scoring import losses
from solo.history.chronicle import Fought, heard

# All the objectives weigh as much as this share of an army.
_GROUND = 0.4


class Scene(NamedTuple):
    """One moment as a viewer saw it, and how far it moved the battle the first side's way."""

    turn: int
    board: Board
    events: tuple[Event, ...]
    swing: float
    fallen: tuple[tuple[Unit, Unit | None], ...]
    taken: tuple[tuple[str, int], ...]
    hurt: tuple[str, ...] = ()


def scenes(battle: Fought) -> list[Scene]:
    """The battle as fully as it may be known. Each of the fallen has its last attacker."""
    viewer, found = battle.viewers[0], []
    before, lead = battle.moments[0].board(viewer), None
    attackers: dict[str, Unit] = {}
    for moment in battle.moments:
        board, events = moment.board(viewer), tuple(heard(moment.events, viewer))
        attackers.update(pair for event in events for pair in _attacks(before, board, event))
        fallen = tuple(
            (before.units.get(unit.id, unit), attackers.get(unit.id))
            for unit in board.units.values()
            if unit.status == "lost" and getattr(before.units.get(unit.id), "status", "") != "lost"
        )
        held = zip(board.scenario.objectives, before.holders, board.holders, strict=False)
        taken = tuple((o.name, new) for o, old, new in held if new is not None and new != old)
        hurt = tuple(
            unit.id
            for unit in board.on_table()
            if unit.strength < before.units.get(unit.id, unit).strength
        )
        if events or fallen or taken or hurt:
            lead, last = _lead(board), _lead(before) if lead is None else lead
            # A turn's last shot may be told together with the start of the next turn.
            turn = events[0].turn if events else before.turn
            found.append(Scene(turn, board, events, lead - last, fallen, taken, hurt))
        before = board
    return found


def _lead(board: Board) -> float:
    ground = (board.holders.count(0) - board.holders.count(1)) / max(len(board.holders), 1)
    return losses(board, 1) - losses(board, 0) + _GROUND * ground / 2


def _attacks(before: Board, after: Board, event: Event) -> Iterator[tuple[str, Unit]]:
    """Each target's id, with a unit that attacked it."""
    if event.kind != "shot" and not event.target:
        return
    firers = [after.units.get(key) for key in event.units]
    aimed = [(after.units.get(event.target), firers[0])] if firers else []
    if len(firers) == len(event.paths):
        for firer, path in zip(firers, event.paths, strict=True):
            aimed += [(unit, firer) for unit in before.on_table() if path[-1:] == (unit.at,)]
    for target, firer in aimed:
        if target and firer and target.side != firer.side:
            yield target.id, firer


def by_turn(told: list[Scene]) -> dict[int, list[Scene]]:
    turns: dict[int, list[Scene]] = {}
    for scene in told:
        turns.setdefault(max(scene.turn, 1), []).append(scene)
    return turns


def turning_point(told: list[Scene], winner: int | None) -> Scene | None:
    """The heaviest blow of the winner's best turn since it was last behind; in a draw, anyone's."""

    def gain(some: list[Scene]) -> float:
        swing = sum(scene.swing for scene in some)
        return abs(swing) if winner is None else -swing if winner else swing

    turns = list(by_turn(told).values())
    leads = list(accumulate(map(gain, turns)))
    behind = max((index for index, lead in enumerate(leads[:-1]) if lead < 0), default=-1)
    for since in (behind + 1, 0):
        if gain(best := max(turns[since:], key=gain, default=[])) > 0:
            way = sum(scene.swing for scene in best)
            return max(best, key=lambda scene: scene.swing * way)
    return None
