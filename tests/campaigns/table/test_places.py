"""Our convention that a building or a small wood is one place."""

from itertools import combinations
from random import Random

import numpy as np
import pytest

from campaigns import rules
from campaigns.errors import Illegal
from campaigns.files.scenarios import random_scenario
from campaigns.table.countries import countries
from campaigns.table.places import cells, ranges, room
from solo.game.session import Session
from tests.evening import run
from tests.own_table import ARMY
from tests.tabletop import Battle, piece, unit

TAPE = ("metsasota", "cards", "pips", "combat")
BARN = piece("building", "Hay Barn", rect=[60, 40, 12, 9])
HOUSE = piece("building", "Manor", rect=[24, 20, 6, 4])


def barn(south, north=(), terrain=(), points=6, **more):
    north = [*north, unit("leader", 119, 89)]
    south = [*south, unit("leader", 1, 1)]
    return Battle("metsasota", south, north, [BARN, *terrain], **more).say(points)


@pytest.mark.parametrize(("on", "alike"), [(True, True), (False, False), (None, False)])
def test_two_bases_in_one_barn_have_the_same_sight_and_range(on, alike):
    south = [unit("rifle", 55, 36), unit("rifle", 65, 44)]
    battle = barn(south, [unit("rifle", 60, 80)], values={"places.on": on})
    world, enemy = battle.world, battle["n-r1"]
    back, front = (
        (world.rules.sees(world, u, enemy), world.apart(u, enemy)) for u in world.army(0)[:2]
    )
    assert (back[0] == front[0], back[1] == front[1]) == (alike, alike)
    assert not on or back == (True, 35.5)


def test_a_large_wood_is_not_one_place():
    woods = [
        piece("wood", "Copse", oval=[20, 20, 20, 12]),
        piece("wood", "Forest", oval=[95, 20, 30, 12]),
    ]
    table = barn([], terrain=woods).world.table
    assert [place.name for place in table.places] == ["Hay Barn", "Copse"]


def test_a_base_never_moves_inside_its_place():
    battle = barn([unit("rifle", 56, 37)])
    for line in ("move r1 e 6", "move r1 to hay barn"):
        with pytest.raises(Illegal, match="already"):
            battle.say(line)
    shaded = battle.prompt.reach(battle.view)["s-r1"].spots()
    assert shaded and not any(map(battle.world.table.place_at, shaded))


def test_a_pinned_base_that_leaves_its_place_is_no_longer_pinned():
    battle = barn([unit("rifle", 56, 36)]).edit("s-r1", "pinned").say("retire r1 s 2")
    assert "pinned" not in battle["s-r1"].marks


def test_a_move_is_measured_to_and_from_the_edge_of_a_place():
    battle = barn([unit("rifle", 60, 16), unit("rifle", 55, 36), unit("rifle", 50, 12)])
    battle.say("move r1 to 64,44", "move r2 to 60,64")
    assert "20 cm north, to Hay Barn" in battle.told(0)
    assert battle.view.viewpoint.move((55, 36), (60, 64)).startswith("20 cm away")
    assert battle.view.viewpoint.move_by((58, 30), (62, 30)) == "4 cm right"
    with pytest.raises(Illegal, match="can move 20 cm"):
        battle.say("move r3 to hay barn")


def test_a_place_has_room_for_so_many_and_the_rest_stand_beside_it():
    battle = barn([unit("rifle", 50 + 4 * index, 28) for index in range(5)])
    table = battle.world.table
    assert room(table, table.places[0]) == 3
    with pytest.raises(Illegal, match="Hay Barn has room for 3"):
        battle.say("move r1 to 55,37 and r2 to 58,37 and r3 to 61,37 and r4 to 64,37")
    battle.say("move r1-r4 to hay barn")
    assert [bool(table.place_at(u.at)) for u in battle.view.friends[:4]] == [True] * 3 + [False]
    assert not any(map(table.place_at, battle.prompt.reach(battle.view)["s-r5"].spots()))
    with pytest.raises(Illegal, match="room for 3"):
        battle.say("move r5 to hay barn")


def test_a_hidden_enemy_takes_up_no_room():
    north = [unit("rifle", x, 43) for x in (56, 60, 64)]
    battle = barn([unit("rifle", 60, 20)], north).say("move r1 to hay barn")
    assert len(battle.world.view(0).enemies) == 4


@pytest.mark.parametrize(("at", "hit"), [("55,36", 2), ("51,37", 0)])
def test_a_shell_takes_in_all_of_a_place_or_none(at, hit):
    north = [unit("rifle", 55, 37), unit("rifle", 65, 41)]
    south = [unit("battery"), unit("rifle", 15, 1)]
    battle = barn(south, north, values={"missions.always_scatter": False})
    battle.say(f"shell {at}", "done", *[6] * hit)
    assert sum("in the blast" in event.text for event in battle.events) == hit


def test_an_objective_in_a_place_is_held_from_any_part_of_it():
    long = piece("building", "Mill", rect=[20, 60, 34, 8])
    battle = barn([unit("rifle", 4, 60)], terrain=[long], objectives=[{"name": "Mill"}])
    assert battle.say("done", 1, "done").world.holders == (0,)


def test_men_in_one_building_fight_only_once_their_bases_touch():
    south, north = [unit("rifle", 21.5, 19), unit("rifle", 24, 18.5)], [unit("rifle", 26.5, 21.5)]
    battle = Battle("pips", south, north, [HOUSE]).say(6)
    with pytest.raises(Illegal, match="one place"):
        battle.say("move r1 n 2")
    assert battle.say("move r2 to r1")["s-r2"].at != (24, 18.5)
    battle.say("assault r1 at xr1")
    assert battle.world.table.distance(battle["s-r1"].at, battle["n-r1"].at) < 1.1


@pytest.mark.parametrize("name", TAPE)
def test_the_rows_agree_with_the_exact_geometry(name):
    book, rng = rules.get(name), Random(1)
    world = book.setup(random_scenario(book, 3)).world
    table, points = world.table, world.table.lattice.points
    inside = [int(cell) for own in cells(table).values() for cell in own[:2]]
    some = inside + rng.sample(range(len(points)), 12)
    assert inside
    for a, b in combinations(some, 2):
        assert ranges(table, points[a])[b] == pytest.approx(table.separation(points[a], points[b]))
        if a in inside:
            sight = book.sight(table)
            assert sight.row(points[a])[b] == sight.clear(points[a], points[b])
            assert sight.row(points[b])[a] == sight.row(points[a])[b]
    for cell in some[:: len(some) // 4]:
        mover = world.army(0, "waiting")[0].but(status="table", at=points[cell])
        stride = book.stride(world.but(units=world.units | {mover.id: mover}), mover)
        reached = np.flatnonzero(stride.reach).tolist()
        tried = [c for c in reached if c in inside] + reached[::15]
        assert all(stride.allows(points[c]) for c in tried)


@pytest.mark.parametrize(
    "words",
    [
        "--scenario utrio",
        "--random cards",
        "--random dice-bag",
        "--random club.toml",
        "--random club.toml --roster army.csv",
        "--scenario utrio --rules club.toml",
    ],
)
def test_a_new_game_has_places_unless_they_are_switched_off(tmp_path, monkeypatch, words):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "club.toml").write_text('name = "Club"\nunit = "cm"')
    (tmp_path / "army.csv").write_text(ARMY)
    for flags, has in (((), True), (("--no-places",), False)):
        run("new", path := tmp_path / f"{has}.solo", "--seed", 1, *words.split(), *flags)
        view = Session.open(path).game.view
        assert bool(view.table.places) == has
        assert (view.rules.name == "Club") == ("club" in words)


@pytest.mark.parametrize("name", rules.ids())
def test_a_generated_table_has_at_most_eight_pieces_and_objectives_on_them(name):
    book = rules.get(name)
    for seed, country in enumerate([*countries()] * 3):
        pieces = book.lay_table(Random(seed), country).features
        assert 7 <= sum(piece.kind not in ("road", "river") for piece in pieces) <= 8
    for battle in (random_scenario(book, seed) for seed in range(6)):
        assert {o.name for o in battle.objectives} <= {
            piece.name for piece in battle.table.features
        }
