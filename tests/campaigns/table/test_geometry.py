import math
from itertools import combinations
from random import Random

import numpy as np
import pytest

from campaigns import rules
from campaigns.table import Feature, Table, heading, wording
from campaigns.table.compass import parse_heading
from campaigns.table.countries import countries
from campaigns.table.generator import lay_table
from campaigns.table.routes import Going, ground
from campaigns.table.sight import Sight

BOOK = rules.get("metsasota")
WOOD = Feature("wood", "Mill Wood", "rect", ((40, 40), (60, 60)))
HILL = Feature("hill", "Tar Hill", "oval", ((80, 40), (110, 60)))
RIVER = Feature("river", "Koitajoki", "line", ((0, 20), (120, 20)), 4)
BRIDGE = Feature("bridge", "Old Bridge", "rect", ((96, 15), (104, 25)))
TABLE = Table(120, 90, "cm", (WOOD, HILL, RIVER, BRIDGE))


@pytest.mark.parametrize(
    "a, b, clear",
    [
        ((50, 30), (50, 70), False),
        ((50, 30), (50, 44), True),
        ((50, 44), (50, 70), False),
        ((50, 50), (53, 50), True),
        ((42, 50), (58, 50), False),
        ((95, 30), (95, 70), False),
        ((95, 30), (95, 58), True),
        ((10, 10), (10, 80), True),
    ],
)
def test_sight_lines_are_the_same_both_ways(a, b, clear):
    for ends in ((a, b), (b, a)):
        assert Sight(TABLE, {"wood": 5, "hill": 1000}).clear(*ends) == clear


@pytest.mark.parametrize("seed", range(3))
def test_a_sight_row_agrees_with_exact_lines(seed):
    rng = Random(seed)
    table = BOOK.lay_table(rng, "forest")
    sight, points = BOOK.sight(table), table.lattice.points
    for origin in [(rng.uniform(0, 120), rng.uniform(0, 90)), table.features[-1].centre]:
        exact = np.array([sight.clear(origin, point) for point in points])
        assert (sight.row(origin) == exact).mean() > 0.995
        assert not exact.all()


def test_a_route_goes_by_the_bridge():
    route = ground(TABLE, Going(barred=("river",))).route((20, 10), (20, 30))
    assert max(x for x, _ in route.points) > 96
    assert route.cost == pytest.approx(route.length)
    assert route.cost < 170


def test_a_route_goes_round_slow_ground_when_that_is_quicker():
    going = ground(TABLE, Going(slow=(("wood", 4),)))
    assert going.straight((45, 35), (45, 65)) == pytest.approx(90)
    assert going.route((45, 35), (45, 65)).cost < 38


def test_route_costs_from_between_waypoints_are_close_to_the_tape():
    origin = (30.2, 70.1)
    costs, far = ground(TABLE, Going()).costs(origin), TABLE.lattice.distances(origin)
    assert (costs >= far - 1e-9).all()
    assert (costs <= far * 1.03 + 0.6).all()


def test_a_spot_is_named_by_its_landmark_and_square():
    assert wording.where(TABLE, (50, 41)) == "the south edge of Mill Wood (D3)"
    assert wording.where(TABLE, (50, 70)) == "open ground 10 cm north of Mill Wood (D5)"
    assert wording.from_edges(TABLE, (100, 10)) == "20 cm from east, 10 from south"
    assert TABLE.parse_square("d3").centre == (52.5, 37.5)
    assert TABLE.parse_square("z9") is None


def test_compass_words_read_back():
    for step in range(16):
        assert parse_heading(heading(step * 22.5, 16)) == step * 22.5


@pytest.mark.parametrize("country", sorted(countries()))
def test_generated_tables_are_named_uncluttered_and_passable(country):
    for seed in range(4):
        table = BOOK.lay_table(Random(seed), country)
        assert table == BOOK.lay_table(Random(seed), country)
        assert len({f.name.split()[0] for f in table.features}) == len(table.features) > 7
        pieces = [f for f in table.features if f.shape != "line"]
        assert not any(a.area.intersects(b.area) for a, b in combinations(pieces, 2))
        road = table.features[0].points
        tanks = ground(table, Going(barred=("wood", "swamp", "river", "lake")))
        assert tanks.route(road[0], road[-1]).cost < math.inf


def test_a_dense_table_has_no_more_pieces_than_there_are_names():
    table = lay_table(Random(0), BOOK.table(None), "forest", BOOK.terrain, density=10)
    assert len({f.name.split()[0] for f in table.features}) == len(table.features) == 50
