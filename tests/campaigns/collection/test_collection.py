from collections import Counter
from itertools import islice

import pytest

from ai.battles import positions
from campaigns import library, theatre
from campaigns.collection import Collection, Piece, fitted
from campaigns.collection.file import EXAMPLE, load_collection
from campaigns.engine import Position
from campaigns.errors import BadFile, Refusal
from campaigns.files.scenarios import load_scenario
from solo.game.session import Session
from tests.evening import refusal, run, say, start, to_battle
from tests.tabletop import Battle, scenario, unit

OWNED = load_collection(EXAMPLE)


def real(table, distance):
    return distance / table.from_tape(1)


def assert_fits(table):
    long, short = sorted((real(table, table.width), real(table, table.depth)), reverse=True)
    assert long <= 36.001
    assert short <= 24.001
    box = Counter((p.kind, *sorted(p.size)) for p in OWNED.pieces if p.shape != "line")
    for feature in (f for f in table.features if f.shape != "line"):
        west, south, east, north = feature.area.bounds
        assert table.contains((round(west, 3), round(south, 3)))
        assert table.contains((round(east, 3), round(north, 3)))
        size = sorted(round(real(table, side), 1) for side in (east - west, north - south))
        box[feature.kind, *size] -= 1
    assert min(box.values()) >= 0
    assert {f.kind for f in table.features if f.shape == "line"} <= {"road", "river"}


@pytest.mark.parametrize("shipped", sorted(library.shipped("scenarios")))
def test_every_shipped_table_fits_and_uses_only_owned_pieces(shipped):
    original = load_scenario(shipped)
    battle = fitted(original, OWNED)
    if battle.table.hexes:
        assert battle.table == original.table
        return
    assert_fits(battle.table)
    assert battle.table.features
    played = islice(positions(battle, ("rush", "hold"), 1), 60)
    assert any(position.world.turn for position in played)


def test_a_campaigns_table_fits_and_the_game_keeps_its_own_copy(tmp_path, home):
    recorded = run("my-table", EXAMPLE).stdout
    assert "4 wood" in recorded
    assert "rifle 4 finnish and 6 soviet, smg 0" in recorded
    session = start(tmp_path, theatre.load_campaign("ilomantsi"))
    assert "Nothing is recorded" in run("my-table", "--forget").stdout
    briefing = say(to_battle(Session.open(session.journal.path)), "fight")
    assert_fits(Session.open(session.journal.path).game.view.table)
    assert '100 cm in the rules is 29.5" on your table' in briefing
    assert "between base centres" in briefing


def test_a_hex_board_uses_only_the_tiles_listed():
    board = next(s for s in map(load_scenario, library.shipped("scenarios")) if s.table.hexes)
    kind = board.table.features[0].kind
    table = fitted(board, Collection(pieces=(Piece(kind, "hexes", (1, 1)),))).table
    assert [(f.kind, len(f.points)) for f in table.features] == [(kind, 1)]


def test_a_river_is_left_out_without_a_bridge_to_cross_it():
    dry = OWNED.but(pieces=tuple(piece for piece in OWNED.pieces if piece.kind != "bridge"))
    for owned, wet in ((OWNED, True), (dry, False)):
        table = fitted(load_scenario("polvikoski"), owned).table
        assert any(feature.kind == "river" for feature in table.features) == wet


def on(collection, south, north):
    battle = Battle("metsasota", south, north)
    world = battle.world.but(scenario=fitted(battle.world.scenario, collection))
    battle.position = Position.begin(world, battle.position.agenda)
    return battle.say(6)


def test_distances_are_shown_and_typed_on_the_players_tape():
    battle = on(
        Collection("in", scale=0.5),
        [unit("rifle", 60, 10), unit("leader", 9, 9)],
        [unit("leader", 1, 89)],
    )
    with pytest.raises(Refusal, match='can move 4"; that is 5'):
        battle.say("move r1 n 5")
    battle.say("move r1 n 2", "move hq1 to 2,3 in")
    assert (battle["s-r1"].at, battle["s-hq1"].at) == ((60, 20.16), (10.16, 15.24))
    assert '2" north' in battle.told(0)


@pytest.mark.parametrize("base, fires", [(0, False), (6, True)])
def test_ranges_may_be_measured_between_base_edges(base, fires):
    battle = on(Collection("cm", base=base), [unit("rifle", 60, 10)], [unit("leader", 60, 53)])
    assert battle.say("done").prompt.key.endswith("fire") == fires


def armies(**owned):
    south = [unit("rifle", count=4), unit("smg", count=2), unit("leader")]
    battle = scenario("metsasota", south, [unit("rifle", count=4), unit("leader")])
    return fitted(battle, Collection(**{key: {"metsasota": value} for key, value in owned.items()}))


def test_no_more_figures_go_on_the_table_than_are_owned_and_a_casualty_frees_one(tmp_path):
    session = start(tmp_path, armies(figures={"rifle": 4}))

    def rifles():
        return [u.id for u in session.game.battle.world.on_table() if u.type == "rifle"]

    say(session, "done")
    assert rifles() == ["s-r1", "s-r2", "n-r1", "n-r2"]
    assert "reserves arrive" in say(session, "remove r1", "done")
    assert rifles() == ["s-r2", "s-r3", "n-r1", "n-r2"]


def test_a_stand_in_is_named_and_comes_only_from_spare_figures():
    battle = armies(figures={"rifle": {"s": 5}, "smg": 0}, stand_ins={"smg": "rifle"})
    assert [u.name for u in battle.units if u.status == "reserve"] == ["SMG 2"]
    assert "a spare Rifle" in battle.briefing
    assert "any spare figure" in armies(figures={"smg": 0}).briefing


@pytest.mark.parametrize(
    "right, wrong, message",
    [
        ("smg = 0", "smj = 0", "Did you mean 'smg'"),
        ('"hill"', '"hil"', "Did you mean 'hill'"),
        ('= "centres"', '= "edges"', "needs the width of a base"),
        ("finnish =", "finish =", "Did you mean 'finnish'"),
        ("size =", "sise =", "Did you mean 'size'"),
    ],
)
def test_a_faulty_record_is_refused_and_not_kept(tmp_path, home, right, wrong, message):
    path = tmp_path / "mine.toml"
    path.write_text(EXAMPLE.read_text().replace(right, wrong))
    with pytest.raises(BadFile, match=message):
        load_collection(path)
    assert message in refusal("my-table", path)
    assert not (home / "my-table.toml").exists()
