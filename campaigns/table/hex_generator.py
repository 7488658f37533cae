"""Lays out a hex board from a seed, with the same countries and names as any other table."""

from collections.abc import Collection, Sequence
from random import Random

from campaigns.table.compass import Point
from campaigns.table.countries import Country, Namer, Sort, country_of
from campaigns.table.generator import pieces_under, plan
from campaigns.table.hexes import HexBoard
from campaigns.table.pieces import Feature

# The most hexes in one piece.
_LARGEST = {"wood": 3, "hill": 3, "field": 2, "orchard": 2, "swamp": 2, "fence": 2}


def lay_hexes(
    rng: Random, bare: HexBoard, country: str | Country, kinds: Collection[str], most: int = 0
) -> HexBoard:
    """Terrain of the given kinds, for a battle fought from south to north.

    It has at `most` so many pieces besides the river, if there is a limit.
    """
    country = country_of(country)
    layout = _Layout(rng, bare, Namer(rng, country.region))
    pieces = pieces_under(country.pieces, kinds, hexes=True)
    if "river" in kinds and rng.random() < country.river:
        layout.river()
    if most:
        spare = most - sum(piece.kind == "bridge" for piece in layout.laid)
        for sort, spot in plan(rng, country, pieces, spare):
            layout.near(sort, spot)
        return bare.but(features=tuple(layout.laid), look=country.look)
    middle = [at for at in bare.cells() if abs(at[1] - bare.depth // 2) <= 1]
    for _ in range(round(country.house.count)):
        layout.piece(country.house, middle, 1)
    inland = [at for at in bare.cells() if 0 < at[1] < bare.depth - 1]
    for sort in pieces:
        for _ in range(round(sort.count)):
            size = rng.randint(1, _LARGEST.get(sort.kind, 1))
            # Each piece has a twin as far from the other edge, so neither side has all the cover.
            if first := layout.piece(sort, inland, size):
                row = bare.depth - 1 - first[0][1]
                layout.piece(sort, [at for at in inland if at[1] == row], size)
    return bare.but(features=tuple(layout.laid), look=country.look)


class _Layout:
    def __init__(self, rng: Random, bare: HexBoard, name: Namer) -> None:
        self.rng, self.board, self.name = rng, bare, name
        self.laid: list[Feature] = []
        self.taken: dict[Point, str] = {}

    def _lay(self, what: Sort | str, cells: Sequence[Point]) -> None:
        kind, look = (what, "") if isinstance(what, str) else (what.kind, what.look)
        self.laid.append(Feature(kind, self.name(what), "hexes", tuple(cells), look=look))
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

    def near(self, sort: Sort, shares: Point) -> None:
        """One of the largest of its kind, as near to a spot as there is room for it."""
        board = self.board
        wanted = (round((board.width - 1) * shares[0]), round((board.depth - 1) * shares[1]))
        for off in (1, 2, 3):
            starts = [at for at in board.cells() if board.distance(at, wanted) <= off]
            inland = [at for at in starts if 0 < at[1] < board.depth - 1]
            if self.piece(sort, inland, _LARGEST.get(sort.kind, 1)):
                return

    def piece(self, sort: Sort, starts: Sequence[Point], size: int) -> list[Point]:
        board, taken, kind = self.board, self.taken, sort.kind

        def free(at: Point) -> bool:
            # Pieces of a kind stay apart, so that each name means one; a bridge keeps its way on.
            beside = [taken.get(near) for near in board.neighbours(at)]
            barred = ("rough", "lake", "bridge") if kind in ("rough", "lake") else (kind,)
            return at not in taken and not any(other in barred for other in beside)

        cells: list[Point] = []
        while self.name.left and len(cells) < size and (choices := list(filter(free, starts))):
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
            self._lay(sort, cells)
        return cells
