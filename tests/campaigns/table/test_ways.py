"""Waypoints never hide a legal way, and a reserve arrives where it can get out."""

import math
from random import Random

import numpy as np
import pytest
import shapely
from scipy.sparse.csgraph import dijkstra

from campaigns import rules
from campaigns.engine.deployment import entry_spot
from campaigns.table.countries import countries
from campaigns.table.routes import Going, ground
from tests.tabletop import Battle, piece, scenario, unit

UNITS = {
    "metsasota": ("rifle", "tank"),
    "pips": ("hmg", "tank"),
    "cards": ("infantry", "tank"),
    "combat": tuple(
        next(k for k, row in rules.get("combat").tables["units"].items() if test(row))
        for test in (lambda row: "armour" not in row, lambda row: "armour" in row)
    ),
}


def awkward(book, rng):
    """Tables with one thin thing across the middle, which anyone can pass somewhere."""
    table = book.table(None)
    wide, pitch = table.width, table.spacing
    x, y = wide * rng.uniform(0.2, 0.6), table.depth * rng.uniform(0.45, 0.55)
    lean, gap = rng.uniform(-2, 2) * pitch, pitch * rng.uniform(0.2, 0.9)

    def across(kind, width):
        return piece(kind, "Water", line=[[0, y], [wide, y]], width=width)

    def way(kind, *stops):
        return piece(kind, "Way", line=[[x + dx, y + dy * pitch] for dx, dy in stops], width=gap)

    def lake(name, west, east, depth):
        corners = [[west, y - depth], [east, y - depth], [east, y + depth], [west, y + depth]]
        return piece("lake", name, polygon=corners)

    yield [across("river", pitch * 1.3), way("bridge", (0, -1), (0, 1))]
    yield [across("lake", pitch * 0.3), way("bridge", (0, -1), (0, 1))]
    yield [across("lake", pitch * 8), way("bridge", (-lean, -5), (lean, 5))]
    yield [across("lake", pitch * 6), way("bridge", (0, -4), (0, -1), (9, 1), (9, 4))]
    yield [lake("West", 0, x, pitch * 2), lake("East", x + gap, wide, pitch * 3)]
    yield [lake("Long", gap, wide, pitch)]


def walk(built, start, goal, step):
    """Moves the first unit by `step` until that gives no move, and says where it ends."""
    book, world = built.rules, built.rules.setup(built).world
    walker = world.units[built.units[0].id].but(status="table", at=start)
    for _ in range(60):
        stride = book.stride(world.but(units=world.units | {walker.id: walker}), walker)
        if math.dist(walker.spot, goal) <= stride.base * 1.5 or not (to := step(stride, goal)):
            break
        stride.check(to)
        walker = walker.but(at=to)
    return walker.spot


def toward(stride, goal):
    return stride.toward(goal, ())


def down_the_graph(stride, goal):
    """As the AI goes: the cheapest waypoint in reach, which the exact check must then allow."""
    lattice = stride.table.lattice
    way = dijkstra(stride.ground.graph, indices=lattice.nearest(goal))
    return stride.best(-way)


def crosses(built, start, goal):
    reach = built.rules.base * 3
    return all(
        math.dist(walk(built, start, goal, s), goal) <= reach for s in (toward, down_the_graph)
    )


@pytest.mark.parametrize("name", UNITS)
def test_a_unit_finds_its_way_over_a_narrow_bridge_or_through_a_gap(name):
    book, rng = rules.get(name), Random(name)
    for terrain in awkward(book, rng):
        for kind in UNITS[name]:
            built = scenario(name, [unit(kind)], [unit(kind)], terrain)
            width, depth = built.table.width, built.table.depth
            start, goal = ((rng.uniform(2, width - 2), depth * share) for share in (0.2, 0.8))
            assert crosses(built, start, goal), (kind, terrain, start, goal)


@pytest.mark.parametrize("name", UNITS)
@pytest.mark.parametrize("country", sorted(countries()))
def test_a_unit_reaches_any_spot_that_it_legally_can(name, country):
    book, rng = rules.get(name), Random(f"{name}/{country}")
    table = book.lay_table(rng, country)
    for kind in UNITS[name]:
        built = scenario(name, [unit(kind)], [unit(kind)]).but(table=table)
        going = book.going(built.units[0])
        barred, paved = (
            shapely.union_all([f.area for f in table.features if f.kind in kinds])
            for kinds in (going.barred, going.paved)
        )
        free = shapely.box(0, 0, table.width, table.depth).difference(barred.difference(paved))
        joined = max(shapely.get_parts(free.buffer(-0.1)), key=lambda part: part.area)
        spots = [(rng.uniform(0, table.width), rng.uniform(0, table.depth)) for _ in range(40)]
        spots = sorted((s for s in spots if shapely.contains_xy(joined, *s)), key=lambda s: s[1])
        assert crosses(built, spots[0], spots[-1]), (kind, spots[0], spots[-1])


def test_every_hop_costs_what_the_tape_says():
    table = rules.get("metsasota").lay_table(Random(1), "river")
    going = ground(table, Going((("river", 4), ("wood", 2), ("building", 2)), ("swamp",)))
    hops, points = going.graph.tocoo(), table.lattice.points
    picked = np.arange(0, hops.nnz, 13)
    taped = [going.straight(points[hops.row[n]], points[hops.col[n]]) for n in picked]
    assert hops.data[picked] == pytest.approx(taped, abs=1e-4)


@pytest.mark.parametrize("marks", [(), ("under fire",)])
def test_infantry_wades_a_brook_and_a_swamp_even_at_half_pace(marks):
    water = [
        piece("river", "Brook", line=[[0, 44], [120, 44]], width=4),
        piece("swamp", "Bog", line=[[0, 58], [120, 58]], width=10),
    ]
    built = scenario("metsasota", [unit("rifle")], [unit("rifle")], water)
    built = built.but(units=(built.units[0].mark(*marks), built.units[1]))
    assert math.dist(walk(built, (66, 22), (60, 75), toward), (60, 75)) < 5


def moated(name, **more):
    """The middle of the south edge is shut in, with the west corner."""
    table = rules.get(name).table(None)
    if table.hexes:
        kind, cells = "rifles", [[x, 2] for x in range(9)] + [[9, 0], [9, 1], [8, 1]]
        moat, goal = piece("lake", "Moat", hexes=cells), [6, 6]
    else:
        kind, x, y = UNITS[name][1], table.width * 0.7, table.depth * 0.25
        moat = piece("lake", "Moat", line=[[0, y], [x, y], [x, 0]], width=3)
        goal = [table.width / 2, table.depth * 0.7]
    more = {"objectives": [{"name": "Post", "at": goal}]} | more
    battle = Battle(name, [unit(kind), unit(kind, arrives=9)], [unit(kind)], [moat], **more)
    return entry_spot(battle.world.view(0), battle.world.army(0, "reserve")[0]), table


@pytest.mark.parametrize("name", [*UNITS, "battlecry"])
def test_a_reserve_arrives_where_it_can_get_out_but_not_in_an_older_game(name):
    for more in ({}, {"objectives": []}):
        (x, y), table = moated(name, **more)
        assert x > table.width * 0.7
        assert y <= table.spacing * 3
    (x, _), table = moated(name, values={"battle.reserves_get_out": None})
    assert x < table.width * 0.6
