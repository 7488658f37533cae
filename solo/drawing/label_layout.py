"""Keeping labels and counters from hiding each other."""

from collections.abc import Iterable, Sequence
from functools import lru_cache

import numpy as np

from campaigns.table import Point
from solo.drawing.svg import Box, around, shifted


def overlap(a: Box, b: Box) -> float:
    across = min(a[2], b[2]) - max(a[0], b[0])
    return across * max(min(a[3], b[3]) - max(a[1], b[1]), 0) if across > 0 else 0.0


class Room:
    """Finds places for labels where they cover the least."""

    def __init__(self, within: Box, taken: Iterable[Box] = ()) -> None:
        self.within, self.taken = within, list(taken)

    def clash(self, box: Box) -> float:
        """The share of a box that is outside the picture or over something else."""
        area = overlap(box, box) or 1.0
        left, top, right, bottom = box
        near = (
            b for b in self.taken if b[0] < right and b[2] > left and b[1] < bottom and b[3] > top
        )
        covered = sum(overlap(box, other) for other in near)
        return round((covered + 3 * (area - overlap(box, self.within))) / area, 2)

    def take(self, spots: Iterable[Point], width: float, height: float) -> Point:
        """The first of the clearest spots, which is then no longer free."""
        clashes = {}
        for spot in spots:
            clashes[spot] = self.clash(around(spot, width, height))
            if not clashes[spot]:
                break
        best = min(clashes, key=clashes.__getitem__)
        self.taken.append(around(best, width, height))
        return best


@lru_cache(maxsize=64)
def spread(boxes: tuple[Box, ...], within: Box, clear: tuple[Box, ...] = ()) -> list[Point]:
    """How far to nudge each box: into the picture, off the others, and off those kept `clear`."""
    nudges, taken, homeless = _jostled(boxes, within), list(clear), []
    for index, box in enumerate(boxes):
        box = shifted(box, nudges[index])
        inner = (box[0] + 1, box[1] + 1, box[2] - 1, box[3] - 1)
        if any(overlap(inner, other) for other in taken):
            homeless.append(index)
        else:
            taken.append(box)
    for index in homeless:
        nudges[index] = _nearest_gap(boxes[index], taken, within) or nudges[index]
        taken.append(shifted(boxes[index], nudges[index]))
    return nudges


def _nearest_gap(box: Box, taken: Sequence[Box], within: Box) -> Point | None:
    others = np.array(taken)
    for reach, pitch in ((72, 6), (1000, 18)):
        steps = np.arange(-reach, reach + 1, pitch)
        dx, dy = (grid.ravel() for grid in np.meshgrid(steps, steps))
        left, top, right, bottom = box[0] + dx, box[1] + dy, box[2] + dx, box[3] + dy
        free = (left >= within[0]) & (top >= within[1])
        free &= (right <= within[2]) & (bottom <= within[3])
        across = (left[:, None] < others[:, 2]) & (right[:, None] > others[:, 0])
        free &= ~(across & (top[:, None] < others[:, 3]) & (bottom[:, None] > others[:, 1])).any(1)
        if free.any():
            best = np.where(free, dx**2 + dy**2, np.inf).argmin()
            return (int(dx[best]), int(dy[best]))
    return None


def _jostled(boxes: Sequence[Box], within: Box) -> list[Point]:
    """Nudges that push overlapping boxes apart evenly. In a crowd some may overlap still."""
    # Each is its left, top, width and height. Two on the very same spot must start a little apart.
    places = [[a + n * 1e-3, b, c - a, d - b] for n, (a, b, c, d) in enumerate(boxes)]
    for _ in range(40):
        crowded = False
        for place in places:
            place[0] = min(max(place[0], within[0]), within[2] - place[2])
            place[1] = min(max(place[1], within[1]), within[3] - place[3])
        row = sorted(places)
        for index, a in enumerate(row):
            for b in row[index + 1 :]:
                if (across := a[0] + a[2] - b[0]) <= 1:
                    break
                up, down = a[1] + a[3] - b[1], b[1] + b[3] - a[1]
                if up > 1 and down > 1:
                    axis = int(min(up, down) < across)
                    push = 0.6 * ((up if up < down else -down) if axis else across)
                    a[axis], b[axis], crowded = a[axis] - push, b[axis] + push, True
        if not crowded:
            break
    return [(round(p[0] - b[0]), round(p[1] - b[1])) for p, b in zip(places, boxes, strict=True)]
