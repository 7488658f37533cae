"""Directions. x runs east from the west edge, y north from the south edge; north is 0 degrees."""

import math

Point = tuple[float, float]

# Coordinates are kept to two decimals, so a move of exactly the limit may measure a hair over.
HAIR = 0.02
EDGES = {"north": 0.0, "east": 90.0, "south": 180.0, "west": 270.0}
_WORDS = {"n": "north", "e": "east", "s": "south", "w": "west"}
_ROSE = "n nne ne ene e ese se sse s ssw sw wsw w wnw nw nnw"
POINTS = {short: index * 22.5 for index, short in enumerate(_ROSE.split())}


def bearing(a: Point, b: Point) -> float:
    return math.degrees(math.atan2(b[0] - a[0], b[1] - a[1])) % 360


def compass_point(a: Point, b: Point) -> float:
    """The bearing from a to b, as the nearest of the eight that can be set by eye."""
    return round(bearing(a, b) / 45) % 8 * 45.0


def heading(degrees: float, points: int = 8) -> str:
    """The nearest of 4, 8 or 16 compass points, in words."""
    index = round(degrees * points / 360) % points * (16 // points)
    return "-".join(_WORDS[letter] for letter in list(POINTS)[index])


def parse_heading(text: str) -> float | None:
    """Degrees for "ne", "north-east" or "North East"."""
    short = text.casefold().replace("-", "").replace(" ", "")
    for letter, word in _WORDS.items():
        short = short.replace(word, letter)
    return POINTS.get(short)


def step(start: Point, degrees: float, distance: float) -> Point:
    angle = math.radians(degrees)
    return (
        round(start[0] + distance * math.sin(angle), 2),
        round(start[1] + distance * math.cos(angle), 2),
    )


def off_arc(facing: float, degrees: float) -> float:
    """How far a bearing lies from a facing, 0 to 180."""
    return abs((degrees - facing + 180) % 360 - 180)


def inward(edge: str) -> float:
    """The bearing from an edge straight across the table."""
    return (EDGES[edge] + 180) % 360


def opposite(edge: str) -> str:
    return heading(inward(edge), 4)
