"""The silhouettes on counters, each within 40 by 20 about the origin and facing right.

A rule set picks one for each unit type with the key `symbol` in its table of units.
"""

from solo.drawing.svg import shape

_TRACKS = "M-17 2h33l-4 6h-25z"
_WHEEL = "a3.4 3.4 0 1 0 .1 0z"

SYMBOLS = {
    "infantry": "M-14-8h28v16h-28zM-14-8v16h28v-16zM-14-8l28 16zM-14 8l28-16z",
    "rifle": "M-19 0l10-2h17v2h-13l-4 2-10 4zM8-2h11zM-4 0v3z",
    "smg": "M-15-3l8-1h15v4h-13l-10 4zM8-3h6zM1 0h2v8h-2zM-6 0l-1 5z",
    "pistol": "M-8-6h18v3h-11l-2 10h-6l2-9zM0-3v3h-3z",
    "lmg": "M-19-3l9 0h16v3h-15l-10 3zM6-2h13zM12-2l-4 9zM12-2l4 9zM-3-3l1-5h3l-1 5zM-7 0l-1 5z",
    "hmg": "M-13-7h9v1h16v4h-25zM12-4h6zM-13-5h-4zM-4-2l-11 10zM-4-2l9 10zM-4-2v5z",
    "grenade": "M-12 7l14-8zM1-4l8-5 4 6-8 5z",
    "rocket": "M-18-4l4 1h22l4-3 7 4-7 4-4-3h-22l-4 1zM-2-1v7zM-8-1v5z",
    "flame": "M-18 1h14zM-12 1v5zM-1 1q7-9 19-8q-5 3-3 5l4 1q-8 9-20 2z",
    "mortar": "M-8 6l13-15 3 2-13 15zM3-3l7 11zM-13 8h11z",
    "gun": f"M-5 0l19-9 1 2-18 10zM-2 3l-15 5zM0 1{_WHEEL}",
    "at-gun": f"M-7-3h11v2h-11zM4-2h15zM2-8l3 9zM-2 3l-16 5zM0 1{_WHEEL}",
    "aa-gun": "M-4 2l10-12zM0 3l10-12zM-6 0h9v5h-9zM-14 8l6-3h13l7 3z",
    "tank": f"{_TRACKS}M-15-2h27l3 2h-30zM-8-8h11l2 4h-14zM4-6h15z",
    "tank-destroyer": f"{_TRACKS}M-15 0l2-6h15l11 6zM4-4h16z",
    "armoured-car": f"M-16-2h24l8 3v2h-32zM-6-8h8l1 4h-10zM3-6h9zM-9 2{_WHEEL}M9 2{_WHEEL}",
    "half-track": f"M-17-6h20l4 3h9v5h-33zM-16 4h18l-2 4h-14zM11 2{_WHEEL}M-3-6v-3h7z",
    "truck": f"M-17-8h19v10h-19zM5-6h6l2 4h4v4h-12zM-10 2{_WHEEL}M10 2{_WHEEL}",
    "jeep": f"M-14-3h7l2 3h7l1-3h11v6h-28zM3-3l-2-5zM-8 2{_WHEEL}M9 2{_WHEEL}",
    "leader": "M-8-9v18zM-8-8h19l-5 5 5 5h-19z",
    "commissar": "M0-9l2.4 6.4 6.6.2-5.2 4.2 1.8 6.6-5.6-3.8-5.6 3.8 1.8-6.6-5.2-4.2 6.6-.2z",
    "observer": "M-8-7h4l1 14h-8zM8-7h-4l-1 14h8zM-4-2h8z",
    "engineer": "M-13 6v-11h26v11h-2v-9h-10v9h-2v-9h-10v9z",
    "aircraft": "M-15-5l4 4h24l3 1-3 2h-27zM-1 0l1-9h3l3 9-3 9h-3z",
}


def symbol(name: str, colour: str) -> str:
    """A silhouette. A type with no symbol, or one that is not known, is drawn as infantry."""
    boxed = name == "infantry" or name not in SYMBOLS
    return shape(SYMBOLS["infantry" if boxed else name], "none" if boxed else colour, colour, 1.8)
