import json
import math
from random import Random

import pytest

from campaigns.records import decode, encode
from campaigns.table import Feature, HexBoard, wording
from campaigns.table.countries import countries
from campaigns.table.hex_generator import lay_hexes

BOARD = HexBoard(13, 9, "hex", (Feature("wood", "Mill Wood", "hexes", ((3, 3), (4, 3), (5, 3))),))
TILES = ("wood", "building", "hill", "field", "orchard", "river", "bridge", "fence", "rough")


def test_nine_rows_are_long_and_short_in_turn():
    assert [sum(at[1] == row for at in BOARD.cells()) for row in range(9)] == [13, 12] * 4 + [13]
    assert BOARD.contains((12.0, 0.0))
    assert not any(map(BOARD.contains, [(12, 1), (2.5, 2), (0, 9), (-1, 0)]))


def test_neighbours_are_one_apart_by_count_and_as_drawn():
    for a in BOARD.cells():
        drawn = [b for b in BOARD.cells() if math.isclose(math.dist(BOARD.xy(a), BOARD.xy(b)), 1)]
        assert set(BOARD.neighbours(a)) == set(drawn)
        assert drawn == [b for b in BOARD.cells() if BOARD.distance(a, b) == 1]
    assert BOARD.distance((0, 0), (12, 8)) == 16


@pytest.mark.parametrize(
    ("row", "left", "centre", "right"),
    [(0, range(4), range(4, 9), range(9, 13)), (1, range(4), range(3, 9), range(8, 12))],
)
def test_sections_and_the_far_players_view_of_them(row, left, centre, right):
    def columns(section, edge):
        return [c for c, r in BOARD.cells() if r == row and section in BOARD.sections((c, r), edge)]

    assert columns("left", "south") == columns("right", "north") == list(left)
    assert columns("centre", "south") == list(centre)
    assert columns("right", "south") == list(right)


def test_a_line_cuts_hexes_or_follows_their_edges():
    assert BOARD.between((2, 2), (5, 2)) == (((3, 2), (4, 2)), (), ())
    assert BOARD.between((2, 2), (2, 4)) == ((), ((1, 3),), ((2, 3),))
    assert BOARD.between((2, 2), (3, 2)) == ((), (), ())
    for b in BOARD.cells():
        assert set(BOARD.between((5, 3), b)[0]) == set(BOARD.between(b, (5, 3))[0])


def test_hexes_are_named_and_read_back():
    assert all(BOARD.parse_square(BOARD.square(at)).points == (at,) for at in BOARD.cells())
    assert BOARD.parse_square("m2") is None
    assert wording.where(BOARD, (3, 3)) == "Mill Wood (D4)"
    assert wording.where(BOARD, (2, 3)) == "hex C4 beside Mill Wood"
    assert wording.from_edges(BOARD, (10, 7)) == "row 2 from north, hex 2 from east"
    assert BOARD.centre(BOARD.features[0]) == (4, 3)


@pytest.mark.parametrize("country", sorted(countries()))
def test_a_generated_board_repeats_saves_and_keeps_its_back_rows_clear(country):
    for seed in range(8):
        board = lay_hexes(Random(seed), HexBoard(13, 9, "hex"), country, TILES)
        assert board == lay_hexes(Random(seed), HexBoard(13, 9, "hex"), country, TILES)
        assert decode(json.loads(json.dumps(encode(board)))) == board
        cells = [at for f in board.features if f.kind != "bridge" for at in f.points]
        assert len(cells) == len(set(cells)) > 8
        assert all(board.contains(at) and 0 < at[1] < 8 for at in cells)
