"""Moves that are too long, standing orders, waiting, and the enemy's move stopped short."""

import math
import re

import pytest
import shapely

from campaigns import rules
from campaigns.engine import Phase
from campaigns.engine.marches import marches
from campaigns.errors import Illegal
from solo.game.session import Session
from solo.game.verify import verify
from tests.evening import say, start, until
from tests.tabletop import piece, scenario, unit

FOOT = {"metsasota": "rifle", "cards": "infantry", "pips": "rifle", "combat": "rifle"}
FOOT["battlecry"] = next(iter(rules.get("battlecry").types))


def lone(name, terrain=(), men=1, **more):
    """The player's men stand in the south-west, and one enemy out of their way."""
    table = rules.get(name).table(None)
    if table.hexes:
        south, north = [unit(FOOT[name], 6, 0)], [unit(FOOT[name], 12, 8)]
    else:
        south = [unit(FOOT[name], 6 + index, 3) for index in range(men)]
        north = [unit(FOOT[name], table.width - 2, table.depth - 2)]
    return scenario(name, south, north, terrain, **more)


def may_move(game):
    prompt = game.position.prompt
    mine = game.view.turn and not game.paused and getattr(prompt, "side", None) == 0
    return mine and hasattr(prompt, "reach") and prompt.reach(game.view)


def ready(folder, battle, level="hold"):
    session = start(folder, battle, level=level)
    return to_move(session)


def to_move(session):
    while not may_move(session.game):
        decision = None if session.game.paused else session.game.position.prompt
        idle = decision and decision.idle(session.game.view)
        say(session, idle.say(session.game.view) if idle else "")
    return session


def me(session):
    return session.game.view.friends[0]


@pytest.mark.parametrize(("typed", "told"), [(20.1, False), (22, False), (22.5, True), (70, True)])
def test_a_long_move_is_a_full_one_and_says_so_beyond_a_tenth(tmp_path, typed, told):
    session = ready(tmp_path, lone("metsasota"))
    assert ("as far as possible" in say(session, f"move r1 n {typed}")) == told
    assert me(session).at == (6, 23)
    assert not marches(session.game.view)


@pytest.mark.parametrize("name", rules.published())
def test_every_rule_set_cuts_a_long_move(tmp_path, name):
    session = ready(tmp_path, lone(name))
    before, table = me(session), session.game.view.table
    far = 6 if table.hexes else table.depth - 6
    told = say(session, f"move {before.label} {'ne' if table.hexes else 'n'} {far:g}")
    assert "as far as possible" in told
    assert 0 < table.distance(before.at, me(session).at) < far
    assert verify(session.journal)


def test_a_move_that_just_misses_cover_gets_there(tmp_path):
    field = piece("field", "Rye Field", rect=[6, 34, 12, 20])
    session = ready(tmp_path, lone("metsasota", [field]))
    assert "full move" in say(session, "move r1 to 6,24.5")
    assert me(session).at == (6, 24.5)
    assert verify(session.journal)
    say(session, "undo", "move r1 to 6,26")
    assert me(session).at[1] <= 23


def test_anyway_still_takes_a_unit_the_whole_way(tmp_path):
    session = ready(tmp_path, lone("metsasota"))
    say(session, "move r1 n 30 anyway")
    assert me(session).at == (6, 33)


@pytest.mark.parametrize("name", ("metsasota", "cards", "pips", "combat"))
def test_a_unit_sent_to_a_piece_that_it_cannot_enter_goes_up_to_it(tmp_path, name):
    session = ready(tmp_path, lone(name, [piece("lake", "Mere", rect=[6, 9, 6, 6])]))
    with pytest.raises(Illegal, match="cannot enter Mere"):
        say(session, f"move {session.game.view.friends[0].label} into mere")
    say(session, f"move {session.game.view.friends[0].label} to mere")
    view = session.game.view
    (mere,), spot = view.table.features, shapely.Point(view.friends[0].at)
    assert 0 < mere.area.distance(spot) <= view.table.spacing * 1.5


def test_a_game_without_the_house_rule_refuses_a_long_move(tmp_path):
    session = ready(tmp_path, lone("metsasota", values={"battle.forgive": None}))
    with pytest.raises(Illegal, match="can move 20 cm"):
        say(session, "move r1 n 20.1")


def far_field(name):
    table = rules.get(name).table(None)
    shape = {"hexes": [[6, 4]]} if table.hexes else {"rect": [7, table.depth * 0.55, 8, 6]}
    return [piece("field", "Far Field", **shape)]


@pytest.mark.parametrize("name", rules.published())
def test_enter_takes_a_unit_on_to_a_far_place(tmp_path, name):
    session = ready(tmp_path, lone(name, far_field(name)))
    assert "next leg" in say(session, f"move {me(session).label} to far field")
    assert not marches(session.game.position.world.view(1))
    session = Session.open(session.journal.path)
    while marches(session.game.view):
        to_move(session)
        if isinstance(session.game.position.prompt, Phase):
            assert session.prompt().default == "march"
        say(session, "")
    assert session.game.view.table.features_at(me(session).at)
    assert verify(session.journal)


def test_a_group_marches_as_one_for_one_point(tmp_path):
    session = ready(tmp_path, lone("pips", far_field("pips"), men=4))
    say(session, "move all to far field")
    assert "(1 point)" in to_move(session).prompt().options[0].label
    until(session, lambda game: not marches(game.view))
    men = session.game.view.friends
    assert all(session.game.view.table.features_at(man.at) for man in men)
    assert math.dist(men[0].at, men[3].at) == pytest.approx(3)


@pytest.mark.parametrize("line", ["halt", "halt r1", "move r1 e 5"])
def test_a_halt_or_another_move_ends_a_march(tmp_path, line):
    session = ready(tmp_path, lone("metsasota", far_field("metsasota")))
    say(session, "move r1 toward far field")
    say(to_move(session), line)
    assert not marches(session.game.view)
    with pytest.raises(Illegal, match="Nobody can march on"):
        say(session, "march")


@pytest.mark.parametrize("name", rules.published())
def test_wait_passes_quiet_turns_and_one_undo_takes_them_back(tmp_path, name):
    session = ready(tmp_path, lone(name, turns=5))
    # A side without a leader gets a marker in its first turn, which is news.
    say(session, *["wait"] * (name == "metsasota"))
    before = session.game
    assert re.match(r"You wait \d turns", told := say(session, "wait", patient=True))
    assert "r1" not in told
    assert session.game.result
    assert verify(session.journal)
    say(session, "undo")
    assert session.game == before


def test_wait_lists_the_moves_and_stops_on_arrival(tmp_path):
    session = ready(tmp_path, lone("combat", far_field("combat")))
    say(session, "move r1 to far field")
    told = say(session, "wait", patient=True)
    assert re.match(r"You wait 3 turns.\nRifle 1 \(r1\) 13.5. away", told)
    assert not session.game.result
    assert session.game.view.table.features_at(me(session).at)


def test_wait_stops_when_a_unit_is_hurt(tmp_path):
    battle = scenario("cards", [unit("infantry", 18, 3)], [unit("tank", 18, 33)])
    session = ready(tmp_path, battle, level="rush")
    say(session, "wait", patient=True)
    view = session.game.view
    assert view.turn > 1
    assert not session.game.result


def enemy_move(session):
    def moves():
        return [e for card in session.recent() for e in card.parts if e.kind == "move" and e.side]

    until(session, lambda game: game.paused and moves())
    return moves()[-1]


@pytest.mark.parametrize("name", ["metsasota", "cards", "pips", "combat"])
def test_cant_first_stops_a_move_short_and_never_ends_an_advance(tmp_path, name):
    table = rules.get(name).table(None)
    goal = {"name": "Ford", "at": [table.width - 6, 8]}
    session = start(tmp_path, lone(name, objectives=[goal]), level="regular")
    (path,) = enemy_move(session).paths
    assert "as far as it can" in say(session, "can't", patient=True)
    (shorter,) = enemy_move(session).paths
    parts = math.dist(path[0], shorter[-1]) + math.dist(shorter[-1], path[-1])
    assert shorter[-1] != path[-1]
    assert parts == pytest.approx(math.dist(path[0], path[-1]), abs=0.1)
    assert "as far as it can" not in say(session, "can't", patient=True)
    turn = session.game.view.turn
    until(session, lambda game: game.view.turn > turn + 2 or game.result)
    (enemy,) = session.game.view.enemies
    assert math.dist(enemy.at, goal["at"]) < math.dist(path[-1], goal["at"])
    assert verify(session.journal)
