"""The chart of the balance, for the page."""

from collections.abc import Sequence

from solo.debrief.balance import TITLE, largest_swings
from solo.drawing import svg
from solo.drawing.svg import COLOURS, GOLD, INK, PAPER, stroke, text, through

_LEFT, _TOP, _RIGHT, _BOTTOM = 96.0, 76.0, 760.0, 356.0


def balance_svg(values: Sequence[float]) -> str:
    def at(turn: float, value: float) -> tuple[float, float]:
        x = _LEFT + (_RIGHT - _LEFT) * turn / (len(values) - 1)
        return x, _BOTTOM - (_BOTTOM - _TOP) * value

    box, last = (0.0, 0.0, 800.0, _BOTTOM + 60), len(values) - 1
    parts = [svg.rect(box, PAPER), text(TITLE, (400, 28), 25)]
    for value in (0, 0.25, 0.5, 0.75, 1):
        rule = through([at(0, value), at(last, value)])
        parts.append(stroke(rule, INK, 1.2, opacity=None if value == 0.5 else 0.18))
        parts.append(text(f"{value:.0%}", (_LEFT - 20, at(0, value)[1]), 24, text_anchor="end"))
    parts.append(text("turn", (_LEFT - 20, _BOTTOM + 36), 24, text_anchor="end"))
    parts += [
        text(str(t), (at(t, 0)[0], _BOTTOM + 36), 24) for t in range(0, last + 1, last // 16 + 1)
    ]
    points = [at(turn, value) for turn, value in enumerate(values)]
    parts.append(
        svg.shape(through([at(0, 0.5), *points, at(last, 0.5)], True), COLOURS[0], opacity=0.15)
    )
    parts.append(stroke(through(points), COLOURS[0], 4))
    parts += [
        svg.pill(x, points[turn], 26, GOLD, INK) for turn, x in largest_swings(values).items()
    ]
    return svg.picture(box, TITLE, "".join(parts))
