"""The course of a battle, read from its events: who fell to whom, and when it turned."""

from collections import Counter
from collections.abc import Iterator
from itertools import accumulate
from typing import NamedTuple

from campaigns.engine import Board, Event, Unit, counted, listed
from campaigns.engine.scoring import losses
from campaigns.table import Point
from solo.history.fought import Fought, heard
from solo.history.phrases import Phrasebook, joined, of_side
from solo.history.tally import strength

# All the objectives weigh as much as this share of an army.
_GROUND = 0.4


class Blow(NamedTuple):
    """`unit` is as it was just before. `by` made the last attack on it in that turn, if any did.

    `turns` counts those in which it had been attacked.
    """

    unit: Unit
    by: tuple[Unit, ...]
    worth: float
    turns: int
    fled: bool = False


class Scene(NamedTuple):
    """One moment as a viewer saw it, and how far it moved the battle the first side's way."""

    turn: int
    board: Board
    events: tuple[Event, ...]
    swing: float
    fallen: tuple[Blow, ...]
    taken: tuple[tuple[str, int], ...]
    hurt: tuple[Blow, ...] = ()


def scenes(battle: Fought) -> list[Scene]:
    """The battle as fully as it may be known. A casualty that was put back never fell."""
    viewer, found = battle.viewers[0], []
    boards = [moment.board(viewer) for moment in battle.moments]
    changes = list(zip([boards[0], *boards], boards, strict=False))
    fell = {key: index for index, pair in enumerate(changes) for key in _newly_lost(*pair)}
    lost = {unit.id for side in (0, 1) for unit in boards[-1].army(side, "lost")}
    attackers: dict[str, tuple[Unit, ...]] = {}
    attacked: dict[str, set[int]] = {}
    lead = _lead(boards[0])
    for index, (moment, (before, board)) in enumerate(zip(battle.moments, changes, strict=True)):
        events = tuple(heard(moment.events, viewer))
        # A turn's last shot may be told together with the start of the next turn.
        turn = events[0].turn if events else before.turn
        if any(event.kind == "correction" or is_rout(event) for event in events):
            attackers.clear()
        for event in events:
            for key, by in _attacks(before, board, event).items():
                attackers[key] = by
                attacked.setdefault(key, set()).add(event.turn)
        fallen, hurt = [], []
        for unit in board.units.values():
            if (old := before.units.get(unit.id, unit)) is unit and fell.get(unit.id) != index:
                continue
            worth = board.rules.worth(old) - board.rules.worth(unit)
            turns = attacked.get(unit.id, set())
            by = attackers.get(unit.id, ()) if max(turns, default=-1) >= turn else ()
            fled = any(_is_flight(event) and unit.id in event.units for event in events)
            blow = Blow(old, () if fled else by, worth, len(turns), fled)
            if unit.id in lost and fell.get(unit.id) == index:
                fallen.append(blow)
            elif unit.status == "table" and old.status == "table" and _is_harmed(board, old, unit):
                hurt.append(blow)
        held = zip(board.scenario.objectives, before.holders, board.holders, strict=False)
        taken = tuple((o.name, new) for o, old, new in held if new is not None and new != old)
        if events or fallen or taken or hurt:
            lead, last = _lead(board), lead
            found.append(Scene(turn, board, events, lead - last, tuple(fallen), taken, tuple(hurt)))
    return found


def is_rout(event: Event) -> bool:
    """Whether it tells of those whom a side left behind when it conceded."""
    return event.kind == "loss" and event.text.startswith("Left behind")


def _is_flight(event: Event) -> bool:
    return event.kind == "loss" and " panics" in event.text


def _newly_lost(before: Board, after: Board) -> Iterator[str]:
    for key, unit in after.units.items():
        if unit.status == "lost" and getattr(before.units.get(key), "status", "") != "lost":
            yield key


def _is_harmed(board: Board, old: Unit, new: Unit) -> bool:
    return new.strength < old.strength or not (new.marks - old.marks).isdisjoint(
        board.rules.lasting
    )


def _lead(board: Board) -> float:
    ground = (board.holders.count(0) - board.holders.count(1)) / max(len(board.holders), 1)
    return losses(board, 1) - losses(board, 0) + _GROUND * ground / 2


def _attacks(before: Board, after: Board, event: Event) -> dict[str, tuple[Unit, ...]]:
    """By each target's id, the units that attacked it."""
    if event.kind != "shot" and not event.target:
        return {}
    firers, aimed = [after.units.get(key) for key in event.units], []
    if len(firers) == len(event.paths):
        for firer, path in zip(firers, event.paths, strict=True):
            aimed += [(unit, firer) for unit in before.on_table() if path[-1:] == (unit.at,)]
    if firers and (named := after.units.get(event.target)):
        aimed += [(named, firers[0])] * all(unit.id != named.id for unit, _ in aimed)
    found: dict[str, dict[str, Unit]] = {}
    for target, firer in aimed:
        if firer and target.side != firer.side:
            found.setdefault(target.id, {})[firer.id] = firer
    return {key: tuple(by.values()) for key, by in found.items()}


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


def strengths(told: list[Scene], side: int) -> dict[int, int]:
    """A side's points at the start, which is turn 0, and after each turn."""
    board = told[0].board
    start = board.rules.points_of(unit for unit in board.scenario.units if unit.side == side)
    return {0: start} | {t: strength(some[-1].board, side) for t, some in by_turn(told).items()}


def turning_words(battle: Fought, told: list[Scene], point: Scene) -> str:
    """The same words in the diary and the debrief."""
    book, board, gainer = Phrasebook(battle.number), point.board, int(point.swing < 0)
    turn, result = max(point.turn, 1), battle.end.result
    key = "turning.drawn" if result is None or result.winner is None else "turning.won"
    sentences = [book.say(key, turn=turn, blow=_heaviest(point, gainer))]
    series = [strengths(told, side) for side in (gainer, 1 - gainer)]
    paid, lost = (points[max(t for t in points if t < turn)] - points[turn] for points in series)
    if lost > 0:
        sides = {"gainer": board.name(gainer), "loser": board.name(1 - gainer)}
        blows = (b for scene in by_turn(told)[turn] for b in (*scene.fallen, *scene.hurt))
        little = "less than a point" if any(b.unit.side == gainer for b in blows) else "nothing"
        price = counted(paid, "point") if paid > 0 else little
        sentences.append(book.say("turning.toll", lost=counted(lost, "point"), paid=price, **sides))
    return joined(sentences)


def _heaviest(point: Scene, gainer: int) -> str:
    board = point.board
    fallen, hurt = ([b for b in lot if b.unit.side != gainer] for lot in (point.fallen, point.hurt))
    if any(map(is_rout, point.events)):
        return f"the {board.name(1 - gainer)} side gave up the field"
    if blows := fallen or ([] if point.taken else hurt):
        blow = max(blows, key=lambda blow: blow.worth)
        victims = named(
            board, [other.unit for other in blows if (other.by, other.fled) == (blow.by, blow.fled)]
        )
        by = named(board, list(blow.by))
        if fallen:
            what = f"fell to {by}" if by else "fled" if blow.fled else "went down"
        else:
            what = f"took hits from {by}" if by else "took hits"
        return f"{victims} {what}{f' near {landmark(board, blow.unit.at)}' if blow.unit.at else ''}"
    if places := [name for name, side in point.taken if side == gainer]:
        return f"the {board.name(gainer)} side took {listed(places)}"
    return f"the {board.name(gainer)} side gained the most"


def named(board: Board, units: list[Unit]) -> str:
    """ "the Soviet Maxim and Rifle 1"."""
    lots = {side: [unit.name for unit in units if unit.side == side] for side in (0, 1)}
    return listed(of_side(board.name(side), listed(lot)) for side, lot in lots.items() if lot)


def objective_near(board: Board, at: Point) -> str:
    """The objective that a spot is near enough to be part of the fight for, or ""."""
    table = board.table
    away = {goal.name: table.distance(at, goal.at) for goal in board.scenario.objectives}
    nearest = min(away, key=away.__getitem__, default="")
    return nearest if nearest and away[nearest] <= min(table.width, table.depth) / 3 else ""


def landmark(board: Board, at: Point) -> str:
    table = board.table
    pieces = table.features_at(at) or sorted(
        (piece for piece in table.features if piece.shape != "line"),
        key=lambda piece: table.distance(at, table.centre(piece)),
    )
    return objective_near(board, at) or (pieces[0].name if pieces else table.square(at))


def nearest_objectives(board: Board, side: int) -> Counter[str]:
    """How many of a side's units are nearest to each objective."""
    goals = board.scenario.objectives
    return Counter(
        min(goals, key=lambda goal: board.table.distance(unit.spot, goal.at)).name
        for unit in (board.army(side) if goals else ())
    )
