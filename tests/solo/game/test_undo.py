"""Going back, across dice and whole battles."""

from solo.game.reports import situation
from tests.evening import in_full, say
from tests.solo.game.mill_wood import skirmish
from tests.tabletop import unit


def test_undo_crosses_dice_and_never_rerolls_a_shot(tmp_path):
    session = skirmish(tmp_path, [unit("rifle", 55, 35), unit("tank", 5, 88)])
    before, step = session.game, session.step
    first = in_full(session, "done")
    assert "Put " in say(session, "undo")
    assert (session.game, session.step > step) == (before, True)
    assert in_full(session, "done") == first
    say(session, "undo", "move hq1 w 3")
    shot = next(line for line in first.split("\n") if "Rolled" in line)
    assert shot in in_full(session, "done")


def test_finish_resolves_the_battle_from_here(tmp_path):
    session = skirmish(tmp_path, [unit("rifle", 60, 85)])
    before = session.game
    assert "victory" in say(session, "finish")
    assert situation(session)["over"]
    say(session, "undo")
    assert session.game == before


def test_undo_after_finishing_at_an_enemy_order_goes_back_to_that_order(tmp_path):
    session = skirmish(tmp_path, [unit("rifle", 60, 85)])
    say(session, "", patient=True)
    before = session.game
    say(session, "finish", "undo")
    assert before.paused
    assert session.game == before


def test_undo_names_the_markers_to_put_back(tmp_path):
    session = skirmish(tmp_path)
    say(session, "set r1 pinned", "set r1 ok")
    assert "Markers on your Rifle 1 (r1): pinned." in say(session, "undo")
    assert "Markers on your Rifle 1 (r1): none." in say(session, "undo")
