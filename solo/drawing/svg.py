"""Writing SVG. Only presentation attributes are used, so it shows under any security policy."""

import html
import re
from collections.abc import Iterable

from campaigns.table import Point

INK, PAPER, WHITE, GOLD = "#2b2a24", "#f6f1df", "#fffdf6", "#f4c542"
SANS = (
    "'Avenir Next Condensed','Roboto Condensed','Arial Narrow','DejaVu Sans Condensed',sans-serif"
)
SERIF = "Georgia,'Noto Serif','DejaVu Serif Condensed',serif"
# For each side: its colour on the map, the face of its counters, and what is printed on them.
# One is dark and one is pale, so that they differ in grey too.
COLOURS = ("#1f4f8f", "#b3261e")
FACES = ("#1f4f8f", "#fbe3d3")
PRINTS = (WHITE, "#8c1a13")

Box = tuple[float, float, float, float]

_UNPRINTABLE = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


def escape(words: str) -> str:
    return html.escape(_UNPRINTABLE.sub("", words))


def number(value: float) -> str:
    return f"{round(value, 1) + 0.0:g}"


def tag(name: str, inside: str = "", /, **attributes: object) -> str:
    """An element. `inside` is markup; `stroke_width` gives stroke-width, and `class_` class."""
    written = "".join(
        f' {key.rstrip("_").replace("_", "-")}="'
        f'{number(value) if isinstance(value, float) and value >= 1 else _plain(value)}"'
        for key, value in attributes.items()
        if value is not None
    )
    return f"<{name}{written}>{inside}</{name}>" if inside else f"<{name}{written}/>"


def _plain(value: object) -> str:
    return f"{round(value, 2):g}" if isinstance(value, float) else escape(str(value))


def picture(box: Box, label: str, inside: str) -> str:
    """A whole picture, which shows what lies between the corners of a box."""
    left, top, right, bottom = box
    return tag(
        "svg",
        inside,
        xmlns="http://www.w3.org/2000/svg",
        viewBox=" ".join(map(number, (left, top, right - left, bottom - top))),
        role="img",
        aria_label=label,
        font_family=SANS,
        text_anchor="middle",
        stroke_linecap="round",
        stroke_linejoin="round",
    )


def title(words: str) -> str:
    return tag("title", escape(words))


def through(points: Iterable[Point], closed: bool = False) -> str:
    """Path data for straight lines through points."""
    return "M" + " ".join(f"{number(x)} {number(y)}" for x, y in points) + "z" * closed


def stroke(data: str, colour: str, width: float, **more: object) -> str:
    if not data:
        return ""
    return tag("path", d=data, fill="none", stroke=colour, stroke_width=width, **more)


def shape(data: str, fill: str, rim: str | None = None, width: float = 1.5, **more: object) -> str:
    if not data:
        return ""
    return tag("path", d=data, fill=fill, stroke=rim, stroke_width=width if rim else None, **more)


def rect(box: Box, fill: str, **more: object) -> str:
    left, top, right, bottom = box
    return tag("rect", x=left, y=top, width=right - left, height=bottom - top, fill=fill, **more)


def moved(inside: str, at: Point, **more: object) -> str:
    return tag("g", inside, transform=f"translate({number(at[0])} {number(at[1])})", **more)


def text(words: str, at: Point, size: float, fill: str = INK, **more: object) -> str:
    """One line, with its middle at a point."""
    x, y = at
    return tag("text", escape(words), x=x, y=y + size * 0.35, font_size=size, fill=fill, **more)


def haloed(words: str, at: Point, size: float, fill: str = INK, **more: object) -> str:
    """Text that can be read over anything."""
    halo = {"stroke": PAPER, "stroke_width": size / 5, "paint_order": "stroke"}
    return text(words, at, size, fill, **halo, **more)


def pill(words: str, at: Point, size: float, fill: str, ink: str, rim: str = WHITE) -> str:
    box = around(at, text_width(words, size) + size * 0.8, size * 1.25)
    plate = rect(box, fill, rx=size * 0.4, stroke=rim, stroke_width=1.5)
    return plate + text(words, at, size, ink, font_weight="bold")


def text_width(words: str, size: float) -> float:
    """A guess on the wide side, because the font is the reader's."""
    return size * sum(0.32 if c in "iljtfr.,'\" " else 0.85 if c in "mwMW" else 0.6 for c in words)


def shortened(words: str, most: int) -> str:
    return words if len(words) <= most else words[: most - 1].rstrip() + "…"


def around(at: Point, width: float, height: float) -> Box:
    return (at[0] - width / 2, at[1] - height / 2, at[0] + width / 2, at[1] + height / 2)


def shifted(box: Box, by: Point) -> Box:
    return (box[0] + by[0], box[1] + by[1], box[2] + by[0], box[3] + by[1])
