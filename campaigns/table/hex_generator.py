"""Lays out a hex board from a seed, with the same countries and names as any other table."""

from collections.abc import Collection, Sequence
from random import Random

from campaigns.table.compass import Point
from campaigns.table.generator import countries, namer, plan
from campaigns.table.hexes import HexBoard
from campaigns.table.pieces import Feature

# What stands in for a kind that a game's tiles lack, and the most hexes in one piece.
_LIKE = {"rocks": "rough", "hedge": "fence", "wall": "fence"}
_LARGEST = {"wood": 3, "hill": 3, "field": 2, "orchard": 2, "swamp": 2, "fence": 2}


def lay_hexes(
    rng: Random, bare: HexBoard, country: str, kinds: Collection[str], most: int = 0
) -> HexBoard:
    """Terrain of the given kinds, for a battle fought from south to north.

    It has at `most` so many pieces besides the river, if there is a limit.
    """
    mix, layout = countries()[country], _Layout(rng, bare)
    if "river" in kinds and rng.random() < mix["river"]:
        layout.river()
    if most:
        like = {k if k in kinds else _LIKE.get(k, k): n for k, n in mix["pieces"].items()}
        spare = most - sum(piece.kind == "bridge" for piece in layout.laid)
        for kind, spot in plan(rng, mix | {"pieces": like}, kinds, spare):
            layout.near(kind, spot)
        return bare.but(features=tuple(layout.laid))
    middle = [at for at in bare.cells() if abs(at[1] - bare.depth // 2) <= 1]
    for _ in range(mix["buildings"]):
        layout.piece("building", middle, 1)
    inland = [at for at in bare.cells() if 0 < at[1] < bare.depth - 1]
    for wanted, pairs in mix["pieces"].items():
        kind = wanted if wanted in kinds else _LIKE.get(wanted, wanted)
        for _ in range(pairs if kind in kinds else 0):
            size = rng.randint(1, _LARGEST.get(kind, 1))
            # Each piece has a twin as far from the other edge, so neither side has all the cover.
            if first := layout.piece(kind, inland, size):
                row = bare.depth - 1 - first[0][1]
                layout.piece(kind, [at for at in inland if at[1] == row], size)
    return bare.but(features=tuple(layout.laid))


class _Layout:
    def __init__(self, rng: Random, bare: HexBoard) -> None:
        self.rng, self.board, self.name = rng, bare, namer(rng)
        self.laid: list[Feature] = []
        self.taken: dict[Point, str] = {}

    def _lay(self, kind: str, cells: Sequence[Point]) -> None:
        self.laid.append(Feature(kind, self.name(kind), "hexes", tuple(cells)))
        self.taken |= dict.fromkeys(cells, kind)

    def river(self) -> None:
        """From west to east about the middle row, with a bridge in each half."""
        board, middle = self.board, int(self.board.depth // 2)
        course: list[Point] = [(0, middle)]
        while board.from_edge(course[-1], "east"):
            here = course[-1]
            onward = [
                at
                for at in board.neighbours(here)
                if board.xy(at)[0] > board.xy(here)[0]
                and abs(at[1] - middle) <= 1
                and (len(course) < 2 or board.distance(at, course[-2]) == 2)
            ]
            weights = [4 if at[1] == middle else 1 for at in onward]
            course += self.rng.choices(onward, weights)
        self._lay("river", course)
        half = len(course) // 2
        for stretch in (course[1:half], course[half + 1 : -1]):
            self._lay("bridge", [self.rng.choice(stretch)])

    def near(self, kind: str, shares: Point) -> None:
        """One of the largest of its kind, as near to a spot as there is room for it."""
        board = self.board
        wanted = (round((board.width - 1) * shares[0]), round((board.depth - 1) * shares[1]))
        for off in (1, 2, 3):
            starts = [at for at in board.cells() if board.distance(at, wanted) <= off]
            inland = [at for at in starts if 0 < at[1] < board.depth - 1]
            if self.piece(kind, inland, _LARGEST.get(kind, 1)):
                return

    def piece(self, kind: str, starts: Sequence[Point], size: int) -> list[Point]:
        board, taken = self.board, self.taken

        def free(at: Point) -> bool:
            # Pieces of a kind stay apart, so that each name means one; a bridge keeps its way on.
            beside = [taken.get(near) for near in board.neighbours(at)]
            barred = ("rough", "lake", "bridge") if kind in ("rough", "lake") else (kind,)
            return at not in taken and not any(other in barred for other in beside)

        cells: list[Point] = []
        while len(cells) < size and (choices := list(filter(free, starts))):
            cells.append(self.rng.choice(choices))
            starts = [
                near
                for at in cells
                for near in board.neighbours(at)
                if near not in cells
                and 0 < near[1] < board.depth - 1
                and (kind != "fence" or near[1] == at[1])
            ]
        if cells:
            self._lay(kind, cells)
        return cells
