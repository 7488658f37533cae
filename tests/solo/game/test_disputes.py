"""Refusing the enemy's orders, and putting the table right, as a player types it."""

import pytest

from campaigns import rules
from campaigns.engine import Decision
from campaigns.errors import Illegal, Unreadable
from campaigns.rules.pips.figures import groups
from solo.game.cards import fired_at
from solo.game.session import Session
from solo.game.verify import verify
from tests.evening import in_full, say, start, until
from tests.solo.game import disputed
from tests.solo.web.tablet import skirmish
from tests.tabletop import Battle, scenario, unit


def own_turn(folder, battle):
    return until(start(folder, battle, level="hold"), lambda g: g.view.turn and not g.paused)


def test_a_base_that_opens_fire_is_refused_and_hidden_again(tmp_path):
    session = start(tmp_path, disputed.ambush(), level="hold")
    disputed.until_shot(session)
    shot = next(p for e in session.recent() for p in fired_at(e) if p[0] == "n-r1")
    assert "can't" in [option.say for option in session.prompt().options]
    told = say(session, "can't xr1", patient=True)
    assert "(xr1) off the table" in told
    assert shot not in [p for e in session.recent() for p in fired_at(e)]
    assert verify(session.journal)


def test_unspotted_fire_is_refused_by_its_target_and_the_real_dice_are_kept(tmp_path):
    south = [unit("rifle", x, 3) for x in (4, 30)]
    north = [unit("rifle", x, 13, facing=180) for x in (4, 30)]
    battle = scenario("pips", south, north, mission="attack")
    session = start(tmp_path, battle, level="hold", dice="all")
    until(session, lambda game: "Unspotted" in getattr(game.position.chance, "text", ""))
    assert in_full(session, "3 3 4 4", patient=True).count("Unspotted fire") == 2
    told = in_full(session, "can't r1", patient=True)
    assert told.count("Unspotted fire") == 1
    assert "(r2)" in told and "rolled 4" in told


def test_a_shelling_is_refused():
    south = [unit("leader", 50, 10), unit("mortar", 55, 10)]
    battle = Battle("metsasota", south, [unit("leader", 50, 70)]).say(6, "shell xhq1", "done")
    before = battle.position
    (veto,) = next(e for e in battle.say("1 1").events if e.kind == "shot").vetoes
    assert "No shell falls" in before.correct(veto).events[1].text


@pytest.mark.parametrize("name", rules.ids())
def test_a_withdrawal_that_is_refused_is_not_given_again(tmp_path, name):
    battle = skirmish(name)
    battle = battle.but(
        sides=tuple(a.but(zone=(0.0, 0.9 if a.zone[1] < 4 else 3.0)) for a in battle.sides)
    )
    session = start(tmp_path, battle, level="hold")

    def leaving(game):
        prompt, view = game.position.prompt, game.view
        if game.paused or not isinstance(prompt, Decision) or "withdraw" not in prompt.verbs:
            return None
        orders = (prompt.parse(view, f"withdraw {view.units[u].label}") for u in prompt.reach(view))
        return next((order for order in orders if prompt.allows(view, order)), None)

    position, order = until(session, leaving).game.position, leaving(session.game)
    (veto,) = next(event for event in position.play(order).events if event.kind == "move").vetoes
    with pytest.raises(Illegal):
        position.correct(veto).play(order)


def test_a_waiting_order_is_shown_again_after_a_correction_an_undo_and_a_restart(tmp_path):
    session = disputed.until_shot(start(tmp_path, disputed.ambush(), level="hold"))
    for line in ("place hq1 at 5,5", "dice program", "undo"):
        assert "North fire:" in say(session, line, patient=True)
        assert any("North fire:" in e.text for e in Session.open(session.journal.path).recent())


def test_the_result_comes_after_the_order_that_brings_it(tmp_path):
    session = disputed.until_shot(start(tmp_path, disputed.last_stand(), level="hold", seed=2))
    assert session.game.paused
    assert all(event.kind != "result" for event in session.recent())
    assert "time is up" in say(session, "", patient=True)
    assert "time is up" in Session.open(session.journal.path).recent()[0].text


def test_why_speaks_of_whatever_the_enemy_did_last(tmp_path):
    session = start(tmp_path, disputed.duel())
    assert "Set out the North units. Why: that is the enemy's secret" in say(session, "why")


def test_a_casualty_comes_back_as_it_was(tmp_path):
    session = own_turn(tmp_path, disputed.duel(unit("tank", 20, 3), unit("tank", 30, 3)))
    say(session, "set t1 hits 5", "remove t1", "set t2 hits 1", "place t1 at 10,5")
    say(session, "remove t2; place t2 at 20,5")
    assert [tank.strength for tank in session.game.view.friends] == [9, 13, 14]


def test_a_unit_is_told_to_face_an_enemy(tmp_path):
    session = own_turn(tmp_path, disputed.duel())
    say(session, "place xt1 at 30,5", "move t1 n 2 facing xt1")
    assert session.game.view.units["s-t1"].facing == 90
    with pytest.raises(Unreadable, match="not a direction.*a unit or a place"):
        say(session, "place t1 at 5,5 facing xt9")


def test_a_squad_closes_up_as_far_as_its_points_go(tmp_path):
    men = [unit("rifle", 10 + 1.5 * n, 5, group="Able") for n in range(12)]
    session = own_turn(tmp_path, scenario("pips", men, [unit("rifle", 3, 47)], mission="meeting"))
    (points,) = session.game.view.notes["points0"].values()
    before = {man.id: man.at for man in session.game.view.friends}
    say(session, "close up able")
    after = session.game.view
    moved = [man for man in after.friends if man.at != before[man.id]]
    assert len(moved) == points < 11
    assert max(map(len, groups(after.rules, after.friends))) >= points + 1


def test_the_program_throws_the_rest_of_some_dice(tmp_path):
    south = [unit("leader", 50, 10), unit("mortar", 55, 10)]
    session = start(tmp_path, scenario("metsasota", south, [unit("leader", 50, 70)]), dice="mine")
    until(session, lambda game: game.position.chance)
    assert "Scatter 5, " in in_full(session, "6", "shell xhq1", "done", "5 roll")


def test_a_tank_that_is_put_back_takes_its_wreck_with_it(tmp_path):
    battle = scenario("cards", [unit("tank", 10, 3)], [unit("tank", x, 12) for x in (10, 20, 30)])
    session = until(start(tmp_path, battle, level="hold", dice="all"), disputed.dealing)
    say(session, "set xt1 strength 1", "ks 2d 3d 4d", "fire t1 at xt1", patient=True)
    until(session, lambda game: game.view.units["n-t1"].status == "lost")
    assert session.game.view.notes["wrecks"] == ((10, 12),)
    assert "take its wreck away" in say(session, "place xt1 at 12,12", patient=True)
    assert session.game.view.notes["wrecks"] == ()
    assert verify(session.journal)


def test_the_players_squad_is_lined_up_in_teams_that_touch_however_small_the_force(tmp_path):
    men = [unit("rifle", group="Able") for _ in range(7)]
    session = start(tmp_path, scenario("pips", men, [unit("rifle", 3, 47)], mission="meeting"))
    view = until(session, lambda game: game.view.friends).game.view
    assert min(map(len, groups(view.rules, view.friends))) >= 3


def test_a_suggested_search_is_no_nearer_to_a_hidden_firer_than_the_map_says(tmp_path):
    session = disputed.until_shot(start(tmp_path, disputed.sniper(), level="hold"))
    until(session, lambda game: not game.paused and "spot" in game.position.prompt.verbs)
    aims = [option.aim for option in session.prompt().options if option.say.startswith("spot")]
    bare = session.game.position.prompt.parse(session.game.view, "spot")
    assert {*aims, bare.at} == {(15, 15)} and session.game.battle.world.units["n-r1"].at == (13, 13)
