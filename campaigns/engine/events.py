"""What happened, in the words that the player reads and the replay keeps."""

import re
from typing import Any

from campaigns.records import Record
from campaigns.table import Point
from campaigns.table.viewpoint import Viewpoint

_SPOT = re.compile("\ue003(-?[0-9.]+),(-?[0-9.]+)\ue004")


class Event(Record, tag="engine.Event"):
    """One thing that happened.

    `kind` is "turn" (a heading), "deploy", "move", "order", "shot", "loss", "reveal", "markers",
    "objective", "correction", "result" or "note". `side` did it; with `seen_by`, only that side
    hears of it. `paths` holds a route or a line of fire for each of `units`.

    An enemy event with `wait` needs the player's hands, so play pauses for "done". `vetoes` are
    the corrections that "can't" stands for: one for each of `units`, or none, and a `Resite` for
    each unit that it stands somewhere. The game loop gives the enemy's orders their `number` in
    the turn and, where the rules gave none, their `why`.

    `text` is the whole record. At the table the game loop words what has changed itself, and keeps
    the events as the `parts` of a card, to be read on request. `gist` is what is shown besides: for
    a move, the word before its place ("back"); for a shot, an effect that is not on the table yet;
    for anything else, a shorter text, or "" if it can wait to be asked for.
    """

    kind: str
    text: str
    side: int | None = None
    seen_by: int | None = None
    units: tuple[str, ...] = ()
    target: str = ""
    paths: tuple[tuple[Point, ...], ...] = ()
    faces: tuple[Any, ...] = ()
    cost: str = ""
    wait: bool = False
    vetoes: tuple[Any, ...] = ()
    turn: int = 0
    number: int = 0
    why: str = ""
    gist: str | None = None
    parts: tuple[Any, ...] = ()

    def known_to(self, side: int | None) -> bool:
        return self.seen_by in (None, side)


def spot_mention(at: Point) -> str:
    """A spot in a gist, which is worded from the reader's edge: "behind Mill Wood"."""
    return f"\ue003{at[0]:f},{at[1]:f}\ue004"


def spots_worded(text: str, seen: Viewpoint) -> str:
    return _SPOT.sub(lambda match: seen.place((float(match[1]), float(match[2]))), text)
