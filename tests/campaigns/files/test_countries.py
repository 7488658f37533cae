"""Countries and regions: the shipped ones, a file's own, and how each is named, laid and drawn."""

import json
import re
import tomllib
from hashlib import sha256
from pathlib import Path
from random import Random
from xml.etree import ElementTree

import pytest

from campaigns import rules, theatre
from campaigns.collection import Collection, Piece, fitted
from campaigns.collection.file import EXAMPLE, load_collection
from campaigns.errors import BadFile, Refusal
from campaigns.files.scenarios import random_scenario
from campaigns.records import decode, encode
from campaigns.table import KINDS, wording
from campaigns.table.countries import LOOKS, TEMPERATE, countries, regions, sorts
from campaigns.theatre.chart import chart_of, own_kinds
from campaigns.theatre.ground import bare_table, objectives
from campaigns.theatre.loading import build_campaign
from solo.drawing import chart_svg
from solo.drawing.chart import _road
from solo.drawing.country_pieces import PAINTERS
from solo.drawing.ground import ground
from solo.drawing.looks import look_of
from solo.drawing.paper import Paper
from solo.game.starting import Setting
from solo.terminal.table_map import table_map
from tests.warroom import Room, file, force

ABROAD = LOOKS[1:]
MANUAL = (Path(__file__).parents[3] / "docs" / "campaigns.md").read_text("utf-8")
KUBAN = tomllib.loads(re.search(r'```toml\n(region = "kuban".*?)```', MANUAL, re.S)[1])


def war_in(country, **more):
    data = file([force("Ash")], [force("Elm")], **more)
    data["places"][2] = {"name": "Cedar", "at": (20, 0), "country": country}
    return build_campaign(data, Path("test.toml"))


def shapes(table):
    return [(piece.kind, piece.points) for piece in table.features]


@pytest.mark.parametrize("name", rules.ids())
def test_each_country_has_its_own_pieces_and_names_in_kinds_that_the_rules_know(name):
    book = rules.get(name)
    for country in ABROAD:
        table, land = book.lay_table(Random(name), country), countries()[country]
        assert table.look == country and land.staple in {piece.look for piece in table.features}
        assert {piece.kind for piece in table.features} <= set(book.terrain)
        assert {piece.name.split()[0] for piece in table.features} <= set(land.region.names)


@pytest.mark.parametrize("name", ["combat", "battlecry"])
def test_each_country_is_drawn_in_its_own_colours(name):
    assert PAINTERS.keys() == sorts().keys() - KINDS
    assert len({look_of(look).ground for look in LOOKS}) == len(LOOKS)
    for country in ABROAD:
        drawn = ground(Paper(rules.get(name).lay_table(Random(1), country), "south"), ())
        assert ElementTree.fromstring(f"<g>{drawn}</g>")[1].get("fill") == look_of(country).ground


def test_the_first_six_countries_lay_the_tables_that_saved_wars_were_fought_on():
    books = [rules.get(name) for name in ("metsasota", "combat", "battlecry")]
    tables = [book.lay_table(Random(7), country) for book in books for country in TEMPERATE]
    laid = [(f.kind, f.name, f.shape, f.points, f.width) for t in tables for f in t.features]
    assert sha256(repr(laid).encode()).hexdigest()[:12] == "777486e18e10"
    assert not any(table.look for table in tables)


def test_a_region_changes_the_names_and_nothing_else():
    assert all(len(set(region.names)) == len(region.names) >= 24 for region in regions().values())
    home, away = (bare_table(war_in("farmland", **k), "cedar") for k in ({}, {"region": "ukraine"}))
    assert shapes(home) == shapes(away)
    assert {piece.name.split()[0] for piece in away.features} <= set(regions()["ukraine"].names)


def test_an_objective_on_open_ground_is_a_landmark_except_in_a_war_saved_without_countries():
    war = war_in("forest", region="ukraine")
    new, old = (objectives(w, "ash", "south", "attack", 0) for w in (war, war.but(countries={})))
    assert [goal.name for goal in old] == ["Centre Ground", "West Ground", "East Ground"]
    firsts, lasts = zip(*(goal.name.split() for goal in new), strict=True)
    assert len(set(firsts) & set(regions()["ukraine"].names)) == 3
    assert set(lasts) <= {"Well", "Windmill", "Shrine"}


def test_the_manuals_country_is_laid_saved_and_shown_on_the_map():
    war = war_in("floodplain", **KUBAN)
    war = decode(json.loads(json.dumps(encode(war))))
    tables = [war.rules.lay_table(Random(seed), war.countries["floodplain"]) for seed in range(5)]
    pieces = {(f.kind, f.look, f.name.split()[1]) for table in tables for f in table.features}
    assert {("field", "kunai", "Reeds"), ("building", "izba", "Stanitsa")} <= pieces
    assert {look for _, look, _ in pieces} <= {"", "kurgan", "kunai", "izba"}
    assert look_of("steppe").ground in chart_svg(chart_of(theatre.begin(war, 1).world), None)


@pytest.mark.parametrize(
    ("written", "fault"),
    [
        ("region = 'ukrain'", "region: there is no region 'ukrain'. Did you mean 'ukraine'?"),
        ("countries.own.like = 'dessert'", "countries.own.like: there is no country 'dessert'"),
        ("countries.own.look = 'ice'", "countries.own.look: there is no look 'ice'"),
        ("countries.own.rivers = 1", "countries.own.rivers: unknown key. Did you mean 'river'?"),
        ("countries.own.river = 20", "countries.own.river: should be less than or equal to 1"),
        ("countries.own.house = 'dune'", "countries.own.house: there is no building 'dune'"),
        ("countries.own.staple = 'dune'", "countries.own.staple: there is no piece 'dune'"),
        ("countries.own.pieces.dunes = 2", "countries.own.pieces.dunes: there is no piece"),
        ("countries.own.pieces.dune = 'two'", "countries.own.pieces.dune.count: should be a"),
        ("countries.own.pieces.dune.kind = 'road'", "countries.own.pieces.dune.kind: there is no"),
        ("countries.own.pieces.dune.sise = 1", "countries.own.pieces.dune.sise: unknown key. Did"),
        ("countries.own.pieces.wall = 1", "countries.own.pieces.wall: Metsäsota '44 has no"),
        ("countries.own = { buildings = 0, pieces.lake = 1 }", "countries.own: it has nothing to"),
        ("regions.own.names = ['A', 'B']", "regions.own.names: a table needs 14 names"),
        (
            "regions.own = { like = 'italy', names = ['La A', 'La B'] }",
            "regions.own.names: La A and",
        ),
        ("regions.own = { like = 'italy', words.hil = ['Monte'] }", "regions.own.words.hil: there"),
    ],
)
def test_a_fault_in_a_country_or_a_region_is_named_once(written, fault):
    given = {"countries": {"own": {}}} | tomllib.loads(written)
    with pytest.raises(BadFile) as bad:
        war_in("own", **given)
    (found,) = bad.value.faults
    assert found.startswith(fault)


def test_a_generated_game_is_set_in_the_country_that_is_asked_for():
    war = Setting("random_campaign", "pips", 1, "long", country="Desert").start
    assert {place.country for place in war.places.values()} == {"desert"}
    assert {place.name for place in war.places.values()} <= set(regions()["africa"].names)
    battle = Setting("random", "pips", 1, country="desert").start
    assert "wadi (" in table_map(battle.rules.setup(battle).world.view(0), 80).plain
    for kind, name, why in (("random", "pips", "Did you mean"), ("scenario", "utrio", "generated")):
        with pytest.raises(Refusal, match=why):
            Setting(kind, name, 1, country="dessert")


def test_a_spare_model_stands_in_for_a_piece_that_the_player_lacks():
    battle = random_scenario(rules.get("metsasota"), 1, country="mountain")
    laid = fitted(battle, load_collection(EXAMPLE)).table.features
    assert [(f.name, f.kind) for f in laid] == [(f.name, f.kind) for f in battle.table.features]
    assert not any(f.stand_in for f in laid if f.kind in ("hill", "building"))
    scree = next(f for f in laid if f.look == "scree")
    assert wording.titled(scree) == f"{scree.name} (rocks: use a spare wood)"
    board = random_scenario(rules.get("battlecry"), 1, country="desert")
    tiles = fitted(board, Collection(pieces=(Piece("wood", "hexes", (5, 5)),))).table.features
    assert sum(len(f.points) for f in tiles) == 5 and any(f.stand_in == "wood" for f in tiles)


def test_a_files_own_kinds_of_road_are_each_drawn_their_own_way():
    kinds = {"railway": {}, "ice": {}, "piste": {}}
    chart = chart_of(Room([force("Ash")], [force("Elm")], fen="ice", road_kinds=kinds).war)
    assert own_kinds(chart) == ["ice"]
    drawn = {_road((0, 0), (9, 9), kind, list(kinds)) for kind in ("road", "track", *kinds)}
    assert len(drawn) == 5


def test_the_defender_sees_its_attacker_at_the_battle_and_no_other_force_move():
    east = [force("Dale"), force("Elm")]
    room = Room([force("Cedar")], east).turn("", "attack f1 Cedar; move f2 Dale")
    seen = [f.place for f in chart_of(room.war.view(0)).forces if f.side == 1]
    assert room.prompt.site == "cedar" and sorted(seen) == ["cedar", "elm"]
