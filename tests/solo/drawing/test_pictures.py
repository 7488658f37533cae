"""The table, the campaign map and the set-up sheet, read back as XML."""

import itertools
import re
from random import Random
from xml.etree import ElementTree

import numpy as np
import pytest
import shapely

from campaigns import rules, theatre
from campaigns.engine import Event
from campaigns.files.scenarios import random_scenario
from campaigns.table import EDGES, KINDS, Feature, wording
from campaigns.theatre.chart import chart_of
from solo.drawing import chart_svg, drawn_at, setup_sheet, table_svg
from solo.drawing.counters import SIZE
from solo.drawing.symbols import SYMBOLS
from tests.tabletop import Battle, piece, unit

NASTY = "<script>&\"'</svg>"
WOOD = piece("wood", "Mill Wood", oval=[60, 70, 30, 20])


def placed(svg):
    """Each element, with the matrix that takes its coordinates to the picture's."""

    def walk(element, matrix):
        for name, words in re.findall(r"(\w+)\(([^)]*)\)", element.get("transform", "")):
            n = [float(word) for word in words.split()]
            if name != "rotate":
                six = {"translate": [1, 0, 0, 1, *n], "scale": [n[0], 0, 0, n[0], 0, 0]}.get(
                    name, n
                )
                matrix = matrix @ [six[0::2], six[1::2], [0, 0, 1]]
        yield element, matrix
        for child in element:
            yield from walk(child, matrix)

    return list(walk(ElementTree.fromstring(svg), np.eye(3)))


def words(svg):
    return [e.text for e, _ in placed(svg) if e.tag.endswith("text")]


def counters(svg):
    """Where each unit's counter is in the picture, by its id."""
    found = placed(svg)
    ids = [e.get("data-unit") for e, _ in found if e.get("class") == "unit"]
    spots = [m[:2, 2] for e, m in found if e.get("class") == "counter"]
    return dict(zip(ids, spots, strict=True))


def over_counters(svg):
    (arrows,) = (e for e, _ in placed(svg) if e.get("class") == "arrows")
    return arrows.iter()


def pills(svg):
    """The plates that distances are written on."""
    rects = (e for e in over_counters(svg) if e.tag.endswith("rect"))
    sizes = ([float(e.get(key)) for key in ("x", "y", "width", "height")] for e in rects)
    return [shapely.box(x, y, x + width, y + height) for x, y, width, height in sizes]


def skirmish(south=(), north=(), terrain=(WOOD,), **more):
    south, north = [unit("rifle", 20, 10), *south], [unit("rifle", 100, 60), *north]
    return Battle("metsasota", south, north, terrain, **more)


def lone_unit(name):
    scenario = random_scenario(rules.get(name), 1)
    world = scenario.rules.setup(scenario).world
    first = next(u for u in scenario.units if u.side == 0 and u.status != "support")
    first = first.but(status="table", at=(6, 5))
    return world.but(units={first.id: first}).view(0), first


@pytest.mark.parametrize("name", rules.ids())
@pytest.mark.parametrize("bottom", EDGES)
def test_a_counter_lies_on_its_spot_with_the_players_edge_nearest_and_text_upright(name, bottom):
    view, alone = lone_unit(name)
    svg = table_svg(view, bottom=bottom)
    (table,) = (matrix for e, matrix in placed(svg) if e.get("id") == "table")
    assert counters(svg)[alone.id] == pytest.approx(
        (table @ [*drawn_at(view.table, alone.at), 1])[:2], abs=0.1
    )
    toward = {"south": (0, -1), "north": (0, 1), "west": (-1, 0), "east": (1, 0)}[bottom]
    across, down = table[:2, :2] @ toward
    assert across == 0 < down
    assert np.linalg.det(table) < 0
    for element, matrix in placed(svg):
        if element.tag.endswith("text"):
            assert matrix[0, 0] > 0 and matrix[:2, :2] == pytest.approx(np.eye(2) * matrix[0, 0])
    assert " style=" not in svg and "<style" not in svg


@pytest.mark.parametrize("name", rules.ids())
def test_every_unit_type_names_a_symbol_that_exists(name):
    assert {row["symbol"] for row in rules.get(name).tables["units"].values()} <= set(SYMBOLS)


@pytest.mark.parametrize("kind", [*KINDS, "smoke", "mines", "wreck", "something new"])
def test_every_kind_is_painted_in_every_shape_however_small(kind):
    tape, hexes = lone_unit("metsasota")[0], lone_unit("battlecry")[0]
    shapes = [
        (tape, "rect", ((10, 10), (40, 30))),
        (tape, "oval", ((10, 10), (10.2, 10.2))),
        (tape, "polygon", ((0, 0), (30, 2), (5, 25))),
        (tape, "line", ((0, 5), (30, 9), (60, 40))),
        (hexes, "hexes", ((0, 0),)),
        (hexes, "hexes", ((4, 4), (5, 4), (9, 1))),
    ]
    for view, shape, points in shapes:
        table = view.table.but(features=(Feature(kind, "The Piece", shape, points, 2.0),))
        svg = table_svg(view.but(scenario=view.scenario.but(table=table)))
        (group,) = (e for e, _ in placed(svg) if len(e) and e[0].text == "The Piece")
        assert any(e.get("d") for e in group.iter())
        assert "nan" not in " ".join(e.get("d", "") for e in group.iter())


def test_the_table_shows_names_the_grid_the_scale_labels_and_markers():
    view = skirmish().edit("s-r1", "pinned").world.view(0)
    assert {"Mill Wood", "A", "6", "15 cm", "r1", "xr1", "pinned"} <= set(words(table_svg(view)))


def test_a_changed_unit_is_drawn_afresh():
    battle = skirmish()
    assert "pinned" not in words(table_svg(battle.world.view(0)))
    assert "pinned" in words(table_svg(battle.edit("s-r1", "pinned").world.view(0)))


def test_sides_differ_in_shape():
    groups = (e for e, _ in placed(table_svg(skirmish().world)) if e.get("class") == "counter")
    first, second = (group.find("{*}path").get("d") for group in groups)
    assert first != second


def test_zones_are_shown_only_while_deploying():
    assert table_svg(lone_unit("metsasota")[0].but(turn=0)).count('class="zone"') == 2
    assert 'class="zone"' not in table_svg(skirmish().world.but(turn=1))


def test_a_hidden_enemy_and_its_secret_move_leave_no_trace():
    creep = Event("move", "", 1, seen_by=1, paths=(((50, 70), (60, 70)),))
    worlds = [skirmish(north=[unit("hmg", x, 70)]).edit("n-h1", "hidden").world for x in (55, 65)]
    assert table_svg(worlds[0].view(0), arrows=[creep]) == table_svg(worlds[1].view(0))
    assert setup_sheet(worlds[0].view(0)) == setup_sheet(worlds[1].view(0))
    assert "n-h1" in counters(table_svg(worlds[0].view(1)))


def test_arrows_carry_the_distance_along_their_route():
    view = skirmish().world.view(0)
    march = Event("move", "", 0, paths=(((10, 10), (10, 22), (19, 22)),))
    volley = Event("shot", "", 0, paths=(((70, 60), (100, 60)), ((100, 20), (100, 60))))
    assert {"21 cm", "30–40 cm"} <= set(words(table_svg(view, arrows=[march, volley])))
    step = Event("move", "", 0, paths=(((3, 2), (3, 3), (4, 4)),))
    assert "2 hexes" in words(table_svg(lone_unit("battlecry")[0], arrows=[step]))


def test_a_squad_that_moves_one_distance_is_measured_once():
    paths = tuple(((x, 10), (x, 22)) for x in (10, 20, 30))
    march = Event("move", "", 0, paths=(*paths, ((40, 10), (40, 17))))
    written = words(table_svg(skirmish().world.view(0), arrows=[march]))
    assert (written.count("12 cm"), written.count("7 cm")) == (1, 1)


def test_no_counter_hides_another_in_a_crowded_corner():
    battle, rng = skirmish(south=[unit("rifle", 30 + 5 * n, 10) for n in range(9)]), Random(1)
    units = {
        k: u.but(at=(rng.randint(0, 4), rng.randint(0, 4))) for k, u in battle.world.units.items()
    }
    spots = counters(table_svg(battle.world.but(units=units))).values()
    assert min(abs(a - b).max() for a, b in itertools.combinations(spots, 2)) >= SIZE * 0.9


@pytest.mark.parametrize("seed", range(12))
def test_in_a_crowd_no_counter_hides_an_orders_arrow_its_landmark_or_another(seed):
    barn, rng = piece("building", "Hay Barn", rect=[60, 45, 6, 6]), Random(seed)
    battle = skirmish(north=[unit("rifle", 5 * n, 80) for n in range(1, 20)], terrain=[barn])
    spots = {k: (rng.uniform(55, 65), rng.uniform(40, 50)) for k in battle.world.units}
    view = battle.world.but(units={k: u.but(at=spots[k]) for k, u in battle.world.units.items()})
    (x, y), reach = spots["n-r1"], rng.choice((2, 6, 25))
    order = Event("move", "Into Hay Barn.", 1, paths=(((x - reach, y), (x, y)),), wait=True)
    svg = table_svg(view.view(0), arrows=[order])
    found = placed(svg)
    (table,) = (m for e, m in found if e.get("id") == "table")
    (name,) = (e for e, _ in found if e.tag.endswith("text") and e.text == "Hay Barn")
    in_sight = [(table @ [*at, 1])[:2] for at in ((60, 45), (x - reach, y), (x - reach * 0.7, y))]
    in_sight += [
        np.array([float(name.get("x")) + dx, float(name.get("y")) - 8]) for dx in (-40, 40)
    ]
    middles = list(counters(svg).values())
    assert min(abs(at - middle).max() for at in in_sight for middle in middles) > SIZE / 2
    assert min(abs(a - b).max() for a, b in itertools.combinations(middles, 2)) >= SIZE
    assert svg.index('class="arrows"') > svg.rindex('class="counter"')
    assert not any(box.intersects(shapely.Point(at)) for box in pills(svg) for at in in_sight[3:])


@pytest.mark.parametrize("seed", range(6))
def test_in_a_crowd_no_distance_or_shot_hides_a_counter(seed):
    battle, rng = skirmish(north=[unit("rifle", 5 * n, 80) for n in range(1, 12)]), Random(seed)
    spots = {k: (rng.uniform(50, 70), rng.uniform(40, 55)) for k in battle.world.units}
    view = battle.world.but(units={k: u.but(at=spots[k]) for k, u in battle.world.units.items()})
    move = Event("move", "", 1, paths=tuple(((x, y + 6), (x, y)) for x, y in spots.values()))
    fire = Event("shot", "", 1, paths=tuple((at, (60, 10)) for at in spots.values()))
    svg = table_svg(view.view(0), arrows=[move, fire])
    dashes = (e.get("d") for e in over_counters(svg) if e.get("stroke-dasharray"))
    legs = (np.array(leg.split(), float) for data in dashes for leg in data.split("M")[1:])
    covered = [*pills(svg), *(shapely.LineString(leg.reshape(-1, 2)) for leg in legs)]
    middles = shapely.points(list(counters(svg).values()))
    assert shapely.distance(middles, shapely.union_all(covered)).min() > SIZE * 0.45


def test_typed_names_stay_text():
    terrain = [WOOD | {"name": NASTY}]
    view = skirmish([unit("hmg", 40, 10, name=NASTY)], terrain=terrain, name=NASTY).world.view(0)
    assert NASTY in words(table_svg(view))
    assert "<script" not in table_svg(view) + setup_sheet(view)
    chart = chart_of(theatre.begin(theatre.load_campaign("ilomantsi"), 1).world)
    places = (chart.places[0]._replace(name=f"{NASTY}\x07"), *chart.places[1:])
    assert NASTY in words(chart_svg(chart._replace(places=places), None))


def test_the_map_has_each_place_and_each_force_that_a_side_knows_of():
    war = theatre.begin(theatre.load_campaign("ilomantsi"), 1).world
    chart = chart_of(war.view(0))
    found = [e for e, _ in placed(chart_svg(chart, 0))]
    assert [e.get("data-place") for e in found if e.get("data-place")] == list(war.campaign.places)
    assert [e.get("data-force") for e in found if e.get("data-force")] == [
        f.id for f in chart.forces
    ]


@pytest.mark.parametrize("spots", [[(0, 0), (0, 0)], [(0, 0), (0, 9)], [(0, 0), (9, 0)]])
def test_a_map_of_two_places_is_drawn(spots):
    chart = chart_of(theatre.begin(theatre.load_campaign("ilomantsi"), 1).world)
    places = tuple(
        p._replace(at=at, holder=n)
        for n, (p, at) in enumerate(zip(chart.places, spots, strict=False))
    )
    road = chart.roads[0].but(a=places[0].id, b=places[1].id)
    assert places[1].name in words(
        chart_svg(chart._replace(places=places, roads=(road,), forces=()), 0)
    )


def test_the_sheet_measures_each_piece_and_unit_and_has_a_label_for_each_base():
    view = skirmish().edit("s-r1", "pinned").world.view(0)
    sheet = setup_sheet(view)
    assert wording.placing(view.table, view.table.features[0]) in sheet
    assert re.search("20 cm from west, 10 from south.*pinned", sheet)
    assert "20 cm from east, 30 from north" in sheet
    assert sheet.count('class="label"') == 2
