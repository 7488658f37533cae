"""A line chart of both sides' strength."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from solo.drawing import svg
from solo.drawing.svg import COLOURS, INK, PAPER, stroke, text, through

_LEFT, _TOP, _RIGHT, _BOTTOM = 84.0, 64.0, 970.0, 330.0
_MARKS = ("m-6-6h12v12h-12z", "m0-8l8 8-8 8-8-8z")


class Series(NamedTuple):
    name: str
    values: Sequence[float]


def strength_svg(sides: Sequence[Series], turns: Sequence[int], unit: str) -> str:
    """Each side has a value for each turn. The second side's line is dashed."""
    most = max(1.0, *(value for side in sides for value in side.values))
    power = 10.0 ** math.floor(math.log10(most / 4))
    step = next(n * power for n in (1, 2, 2.5, 5, 10) if 4 * n * power >= most)

    def x(turn: int) -> float:
        return _LEFT + 14 + (_RIGHT - _LEFT - 14) * turn / max(turns[-1], 1)

    def y(value: float) -> float:
        return _BOTTOM - (_BOTTOM - _TOP) * value / (4 * step)

    box = (0.0, 0.0, 1000.0, _BOTTOM + 52)
    parts = [svg.rect(box, PAPER), text("turn", (_LEFT - 12, _BOTTOM + 30), 24, text_anchor="end")]
    for value in (step * n for n in range(5)):
        rule = through([(_LEFT, y(value)), (_RIGHT, y(value))])
        parts.append(stroke(rule, INK, 1.2, opacity=0.18 if value else None))
        parts.append(text(f"{value:g}{unit}", (_LEFT - 12, y(value)), 24, text_anchor="end"))
    parts += [text(str(t), (x(t), _BOTTOM + 30), 24) for t in turns[:: len(turns) // 16 + 1]]
    for side, (name, values) in enumerate(sides):
        points = [(x(turn), y(value)) for turn, value in zip(turns, values, strict=True)]
        key = _LEFT + 14 + side * 440
        lines = through(points) + through([(key, 26), (key + 60, 26)])
        marks = "".join(through([point]) + _MARKS[side] for point in (*points, (key + 30, 26)))
        parts += [
            stroke(lines, COLOURS[side], 4, stroke_dasharray=(None, "10 9")[side]),
            svg.shape(marks, svg.FACES[side], COLOURS[side], 2.5),
            text(svg.shortened(name, 26), (key + 72, 26), 25, text_anchor="start"),
        ]
    return svg.picture(box, "Both sides' strength, turn by turn", "".join(parts))
