"""The frames of the replay. A reel is the map or one battle, as one viewer saw it."""

import re
from collections.abc import Sequence
from typing import Any

from campaigns.engine import Event, worded
from campaigns.theatre.chart import chart_of
from solo.drawing import chart_svg
from solo.drawing.table import layers, opening
from solo.game import notes
from solo.history.account import NORTH_UP
from solo.history.chronicle import Chronicle
from solo.history.fought import Fought


class Pool:
    """Keeps each piece of markup or text once. Frames refer to pieces by their numbers."""

    def __init__(self) -> None:
        self.numbers: dict[Any, int] = {}

    def __call__(self, piece: Any) -> int:
        return self.numbers.setdefault(piece, len(self.numbers))


def chapters(chronicle: Chronicle, pool: Pool) -> list[dict[str, Any]]:
    """The map, then each battle. A chapter has a reel only for those who may see it."""
    found = [_map(chronicle, pool)] if chronicle.war else []
    return found + [_battle(chronicle, b, pool) for b in chronicle.battles]


def _key(viewer: int | None) -> str:
    return "all" if viewer is None else str(viewer)


def _worded(text: str, viewer: int | None) -> str:
    """An onlooker gets the counters' labels too, or "Move Rifle 5 9 cm" could not be read."""
    if viewer is not None:
        return worded(text, viewer)
    # To a third side every unit is an enemy, whose label starts with x.
    return re.sub(r"\(x(?=[a-z]+\d+\))", "(", worded(text, 2))


def _lines(events: Sequence[Event], viewer: int | None, pool: Pool) -> list[int]:
    return [
        pool(
            (
                e.kind,
                e.side,
                _worded(e.text, viewer),
                tuple(map(str, e.faces)),
                _worded(e.why, viewer),
                e.target if e.kind == notes.KIND else "",
            )
        )
        for e in events
    ]


def _map(chronicle: Chronicle, pool: Pool) -> dict[str, Any]:
    places = {id(moment.war): index for index, moment in enumerate(chronicle.war)}
    reels = {}
    for viewer in chronicle.viewers:
        frames = []
        for step in chronicle.map_steps(viewer):
            picture = chart_svg(chart_of(step.front(viewer)), viewer, step.site)
            lines = _lines(step.events, viewer, pool)
            frames.append([places[id(step.war)], step.war.turn, lines, pool(picture), step.battle])
        reels[_key(viewer)] = {"frames": frames}
    if len(reels) == 1:
        _untime(reels)
    last = chronicle.war[-1].war
    dates = [last.campaign.dated(turn) for turn in range(last.turn + 1)]
    return {"number": 0, "title": "The campaign", "reels": reels, "dates": dates}


def _battle(chronicle: Chronicle, battle: Fought, pool: Pool) -> dict[str, Any]:
    reels: dict[str, Any] = {}
    places = {id(moment.world): index for index, moment in enumerate(battle.moments)}
    table, steps = opening(battle.moments[0].world, NORTH_UP), []
    for viewer in battle.viewers:
        reels[_key(viewer)] = {"table": pool(table), "frames": []}
        steps += [(places[id(step.world)], viewer, step) for step in battle.steps(viewer)]
    # All viewers' frames of one moment go in together, which is what lets them compress.
    for place, viewer, step in sorted(steps, key=lambda entry: entry[0]):
        marks, lines, units, labels = layers(step.board(viewer), step.events, NORTH_UP)
        pieces = [pool(piece) for piece in (marks, lines, *units.values(), labels) if piece]
        frame = [place, step.world.turn, _lines(step.events, viewer, pool), pieces]
        reels[_key(viewer)]["frames"].append(frame)
    if len(reels) == 1:
        _untime(reels)
    return {
        "number": battle.number,
        "title": battle.scenario.name,
        "verdict": battle.verdict,
        "winner": battle.record.winner if battle.record else None,
        "reels": reels,
    }


def _untime(reels: dict[str, Any]) -> None:
    """A frame's time lines it up with other reels. Alone, its gaps would count secret orders."""
    for reel in reels.values():
        for index, frame in enumerate(reel["frames"]):
            frame[0] = index
