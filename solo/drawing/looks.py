"""The colours of each country's ground, and of the ordinary pieces on it."""

from typing import NamedTuple


class Look(NamedTuple):
    """`tuft` is the figure that is scattered over the ground, as path data."""

    ground: str = "#dfe0b4"
    tuft: str = "v-5m-3 5l-2-4m8 4l2-4"
    tufts: str = "#c3c892"
    hill: tuple[str, str, str] = ("#d9cc98", "#cfbb84", "#c4ab72")
    contour: str = "#9c7f4c"
    # A wood's floor, and its trees' leaves and highlights.
    wood: tuple[str, str, str] = ("#7da260", "#6f9a55", "#8fb56b")
    birch: str = "#b4c777"
    crops: tuple[str, ...] = ("#ecdc9c", "#e6d48c", "#e9e0a8")
    road: tuple[str, str] = ("#f1e6c6", "#a8905e")
    roof: str = "#c79877"
    water: str = "#9cc7dc"


GRASS = Look()
_LOOKS = {
    "desert": Look(
        *("#f0deb0", "m-9 0q4-4 9 0t9 0", "#dcc48c", ("#e3c48c", "#d6b072", "#c79c5c"), "#9a7038"),
        road=("#f8eed2", "#bd9c62"),
        roof="#f6ecd6",
    ),
    "steppe": Look(
        *("#e9dfa4", "q0-6 5-9m-2 9q1-4 5-5m-11 5q0-4 2-6", "#c9bb72"),
        hill=("#ddcd88", "#d2be76", "#c5ad64"),
        road=("#d3c1a0", "#77664a"),
        roof="#d6bd76",
    ),
    "snow": Look(
        *("#f3f6f8", "m-9 0q8-5 18 0", "#cbd8e2", ("#e9e8e6", "#dddbd7", "#cfccc6"), "#8d8778"),
        wood=("#dbe5e4", "#a9bcb4", "#f7fafb"),
        birch="#d5dcd8",
        crops=("#ebece4",),
        road=("#dcd8d0", "#8d8a84"),
        roof="#eef2f5",
        water="#b4cfdf",
    ),
    "town": Look(
        *("#dad6cb", "m-8 0h16m-12-5h12m-6 0v5m-5 0v5", "#bfbaad"),
        road=("#b9b7b2", "#6f6d68"),
        roof="#b9796a",
    ),
    "bocage": Look(
        *("#c8dca0", GRASS.tuft, "#a4c07a", ("#c6cf8c", "#b9c27a", "#abb369"), "#7c8548"),
        crops=("#dfe29a", "#d3dd92"),
        roof="#9aa0a8",
    ),
    "mountain": Look(
        *("#d9d6bf", "m-4 2l3-5 4 5m3 1l2-3 2 3", "#b3af97", ("#c9c0a4", "#b8ad92", "#a69b84")),
        contour="#6f6552",
        roof="#cf8a62",
    ),
    "jungle": Look(
        *(
            "#bfd29a",
            "q-1-7-7-8m7 8v-10m0 10q1-7 7-8",
            "#93b171",
            ("#b5bd7c", "#a5ad6a", "#949d5a"),
        ),
        contour="#69703c",
        wood=("#4f8250", "#478049", "#6fa863"),
        road=("#ddb991", "#96633a"),
        roof="#cdb26a",
        water="#a3bfae",
    ),
}


def look_of(name: str) -> Look:
    return _LOOKS.get(name, GRASS)
