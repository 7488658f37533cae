"""What happened, in the words that the player reads and the replay keeps."""

from typing import Any

from campaigns.records import Record
from campaigns.table import Point


class Event(Record, tag="engine.Event"):
    """One thing that happened.

    `kind` is "turn" (a heading), "deploy", "move", "order", "shot", "loss", "reveal", "markers",
    "objective", "correction", "result" or "note". `side` did it; with `seen_by`, only that side
    hears of it. `paths` holds a route or a line of fire for each of `units`.

    An enemy event with `wait` needs the player's hands, so play pauses for "done". `vetoes` are
    the corrections that "can't" stands for, one for each of `units`. The game loop gives the
    enemy's orders their `number` in the turn and, where the rules gave none, their `why`.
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

    def known_to(self, side: int | None) -> bool:
        return self.seen_by in (None, side)
