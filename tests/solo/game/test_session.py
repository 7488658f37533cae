"""A battle through the game loop: typing, dice, the enemy's orders, corrections and undo."""

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from campaigns import rules
from campaigns.errors import Refusal
from campaigns.files.scenarios import load_scenario, random_scenario
from campaigns.store import Stale
from solo.game.reports import situation
from solo.game.session import Session
from solo.terminal.screen import texts
from tests.evening import in_full, say, sensible_line, start
from tests.tabletop import piece, scenario, unit

TERRAIN = [
    piece("wood", "Mill Wood", rect=[30, 28, 20, 12]),
    piece("building", "Möhkö Farm", rect=[100, 70, 10, 10]),
]
SOUTH = [unit("rifle", 30, 12), unit("rifle", 36, 12), unit("hmg", 60, 10), unit("leader", 50, 3)]


def skirmish(folder, north=(), **settings):
    """The player's first orders, with eight points."""
    north = [*north, unit("leader", 116, 86), unit("truck", 110, 86), unit("commissar", 100, 70)]
    battle = scenario(
        "metsasota",
        SOUTH,
        north,
        TERRAIN,
        ({"leader_die": 8}, {}),
        objectives=[{"name": "Cross", "at": [60, 45]}],
    )
    session = start(folder, battle, dice="mine", **settings)
    while session.prompt().kind != "dice":
        say(session, "")
    say(session, "8", "dice program")
    return session


def at(session, unit_id):
    return session.game.battle.world.units[unit_id].at


def under(session, unit_id):
    return [f.name for f in session.game.view.table.features_at(at(session, unit_id))]


@pytest.mark.parametrize(
    "line, spots",
    [
        ("move r1 to 42,20", {"s-r1": (42, 20)}),
        ("MOVE R1 NE 15", {"s-r1": (40.61, 22.61)}),
        ("move  r1 15 cm north-east", {"s-r1": (40.61, 22.61)}),
        ("move r1 r2 e 5", {"s-r1": (35, 12), "s-r2": (41, 12)}),
        ("move r1-r2 e 5", {"s-r1": (35, 12), "s-r2": (41, 12)}),
        ("move rifle 1 to 42, 20", {"s-r1": (42, 20)}),
        ("move r1 w 5, h1 to 60,15", {"s-r1": (25, 12), "s-h1": (60, 15)}),
        ("move r1 w 5; move h1 n 5", {"s-r1": (25, 12), "s-h1": (60, 15)}),
        ("move r1 w 5 move h1 n 5", {"s-r1": (25, 12), "s-h1": (60, 15)}),
        ("move r1 n 25 anyway", {"s-r1": (30, 37)}),
    ],
)
def test_moves_are_short_and_forgiving(tmp_path, line, spots):
    session = skirmish(tmp_path)
    say(session, line)
    assert {unit_id: at(session, unit_id) for unit_id in spots} == spots


def test_a_loose_move_finds_room_for_each_unit(tmp_path):
    session = skirmish(tmp_path)
    say(session, "move r1 r2 to mill wood", "move h1 to d2", "move hq1 toward mohko")
    assert under(session, "s-r1") == under(session, "s-r2") == ["Mill Wood"]
    assert at(session, "s-r1") != at(session, "s-r2")
    assert session.game.view.table.square(at(session, "s-h1")) == "D2"
    assert at(session, "s-hq1")[1] > 12


@pytest.mark.parametrize(
    "line, message",
    [
        ("mvoe r1 n 5", "Did you mean 'move'"),
        ("move r1 to mil wod", "Did you mean 'Mill Wood'"),
        ("move r1 to m", "could be Mill Wood or Möhkö Farm"),
        ("move r9 n 5", "You have no unit 'r9'"),
        ("move r1 to 500,5", "off the table"),
        ("move r1 to z9", "They run from A1 to H6"),
        ("move r1 w 5; move r2 s 27", "off the table"),
        ("move", "Say which unit goes where"),
        ("fire r1 at xg1", "no unit 'xg1'"),
        ("can't", "no enemy order"),
    ],
)
def test_a_bad_line_gets_its_cause_and_changes_nothing(tmp_path, line, message):
    session = skirmish(tmp_path)
    before = situation(session)
    with pytest.raises(Refusal, match=message):
        session.answer(line)
    assert situation(session) == situation(Session.open(session.journal.path)) == before


WORDS = """
move fire hold burst retire advance urge rally shell air withdraw place set remove odds why dice
r1 r2 h1 hq1 xr1 xv1 b1 to toward at with heading near n ne 5 0 -3 1e9 nan 42,30 999999999999
, ; and mill d4 no sight in range cover can't anyway pinned hits strength not facing ² ٣ @ 1@2
. r1-r9"""


@settings(max_examples=150, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(
    words=st.lists(st.sampled_from(WORDS.split()) | st.text(max_size=4), min_size=1, max_size=6),
    verb=st.sampled_from(WORDS.split()[:17]),
)
def test_no_typed_line_gives_a_traceback(tmp_path, words, verb):
    path = tmp_path / "game.solo"
    session = Session.open(path) if path.exists() else skirmish(tmp_path, [unit("rifle", 60, 50)])
    before = session.game
    try:
        session.answer(" ".join([verb, *words]))
    except Refusal as refusal:
        assert "\ue000" not in str(refusal)
    else:
        while session.game != before:
            session.undo()
    assert session.game == before


def test_anyway_gives_the_order_that_was_just_refused(tmp_path):
    session = skirmish(tmp_path, [unit("rifle", 110, 85)])
    with pytest.raises(Refusal, match="add 'anyway'"):
        session.answer("fire r1 at xr1")
    assert "will fire at" in say(session, "anyway")


def test_anyway_makes_in_full_the_move_that_was_just_cut_short(tmp_path):
    session = skirmish(tmp_path)
    say(session, "move r1 e 27", "anyway")
    assert at(session, "s-r1") == (57, 12)


def test_the_enemys_orders_come_as_one_card_with_a_reason_and_one_stop(tmp_path):
    session = skirmish(tmp_path, [unit("rifle", x, 85) for x in (40, 50, 60, 70)])
    told = say(session, "", patient=True)
    assert ("\n1. " in told, "\n2. " in told, told.count("Why: ")) == (True, False, 1)
    assert "toward you" in told and "south" not in told
    assert [option.say for option in session.prompt().options] == ["done", "can't", "all"]
    assert told.endswith(
        "\n".join(texts(session.game, Session.open(session.journal.path).recent()))
    )
    assert " cm south" in say(session, "details")
    assert say(session, "", patient=True) == ""
    assert session.prompt().kind == "battle"


def test_cant_takes_the_order_back_and_the_enemy_thinks_again(tmp_path):
    session = skirmish(tmp_path, [unit("rifle", 60, 85)])
    say(session, "set xhq1 immobilised; set xv1 immobilised", "")
    wanted = at(session, "n-r1")
    assert wanted != (60, 85)
    assert "cannot go there" in say(session, "cant xr1")
    assert at(session, "n-r1") != wanted
    say(session, "undo")
    assert at(session, "n-r1") == wanted


def shot_at(tmp_path):
    """Just after the enemy's shot at the HMG."""
    session = skirmish(tmp_path, [unit("rifle", 60, 45)])
    say(session, "set xr1 immobilised", "hold h1")
    while "(xr1) fires" not in in_full(session, "", patient=True):
        pass
    return session


@pytest.mark.parametrize("ruling", ["no sight", "can't", "out of range", "no sight h1 xr1"])
def test_a_ruling_on_the_enemys_shot_takes_the_shot_back(tmp_path, ruling):
    session = shot_at(tmp_path)
    told = in_full(session, ruling)
    assert "Corrected" in told
    assert "(xr1) fires at your HMG" not in told
    assert not session.game.view.units["s-h1"].marks


def test_in_cover_has_the_shot_thrown_again_with_the_same_die(tmp_path):
    session = shot_at(tmp_path)
    (face,) = next(e.faces for e in reversed(session.answer("details")) if e.kind == "shot")
    assert f"at -2 (in cover): a 5 or 6 pins. Rolled {face}" in in_full(session, "in cover")


def test_corrections_place_set_and_remove_units(tmp_path):
    session = skirmish(tmp_path, [unit("rifle", 60, 85)])
    say(session, "place xr1 at 20,80", "place r1 in mill wood", "set r2 pinned", "remove h1")
    states = {unit["id"]: unit["state"] for unit in situation(session)["units"]}
    assert (at(session, "n-r1"), under(session, "s-r1")) == ((20, 80), ["Mill Wood"])
    assert (states["s-r2"], states["s-h1"]) == (["pinned"], ["lost"])
    say(session, "place h1 at 60,10", "set r2 not pinned")
    assert not any(unit["state"] for unit in situation(session)["units"])


def test_i_can_see_it_allows_a_shot_that_the_program_thought_blocked(tmp_path):
    session = skirmish(tmp_path, [unit("rifle", 30, 45)])
    with pytest.raises(Refusal, match="cannot see"):
        session.answer("fire r1 at xr1")
    assert "will fire at Rifle 1 (xr1)" in say(session, "i can see it")


def volley(tmp_path):
    session = skirmish(tmp_path, [unit("rifle", 55, 35), unit("tank", 5, 88)])
    say(session, "dice mine", "done")
    return session


def test_real_dice_are_typed_a_volley_to_a_line(tmp_path):
    session = volley(tmp_path)
    assert "fires at Rifle 1 (xr1)" in session.prompt().text
    told = in_full(session, "1 2 3 4 4")
    assert [f"Rolled {face}:" in told for face in (1, 2, 3)] == [True] * 3
    assert told.index("Not used: 4, 4") < told.index("North turn")
    assert "add pinned" in told


@pytest.mark.parametrize("line", ["7", "0", "1 2 x", "three"])
def test_an_impossible_die_is_refused(tmp_path, line):
    session = volley(tmp_path)
    step = session.step
    with pytest.raises(Refusal, match="cannot show"):
        session.answer(line)
    assert session.step == step


def test_the_player_switches_dice_at_any_prompt(tmp_path):
    session = volley(tmp_path)
    assert in_full(session, "1").count("Rolled") == 1
    assert "Your Rifle 2 (r2) fires" in in_full(session, "dice program")
    assert session.prompt().kind == "battle"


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


def test_an_answer_to_an_old_prompt_is_refused(tmp_path):
    one = skirmish(tmp_path)
    two, step = Session.open(one.journal.path), one.step
    one.answer("move r1 w 5", step)
    for late in (one, two):
        with pytest.raises(Stale):
            late.answer("move r2 e 5", step)
    assert at(two, "s-r1") == (25, 12)


def test_questions_change_nothing(tmp_path):
    session = skirmish(tmp_path, [unit("rifle", 60, 45)])
    step = session.step
    assert "wiped-out 17%" in say(session, "odds h1 xr1")
    assert "no sight" in say(session, "help")
    assert "xr1" in say(session, "map")
    assert "Mill Wood: 20 x 12 cm rectangle, centre 30 cm from west, 28 from south" in say(
        session, "setup"
    )
    hint = say(session, "hint", "units", "options", "rules", "log", "why")
    assert session.step == step
    say(session, hint.split("Type: ")[1].split("\n")[0])
    assert session.step > step


def test_a_hidden_enemy_is_in_nothing_shown_until_the_battle_is_over(tmp_path):
    session = start(tmp_path, load_scenario("sikrenvaara"))
    told = say(session, "", "", "why 1")
    told += say(session, "units", "map", "log", "setup", "odds", "options") + str(
        situation(session)
    )
    world = session.game.battle.world
    seen_before = world.notes.get("last_seen", {})
    hidden = [unit for unit in world.army(1) if unit.hidden and unit.id not in seen_before]
    assert hidden
    assert not [unit for unit in hidden if f"x{unit.label}" in told or unit.id in told]
    say(session, "concede")
    afterwards = say(session, "why 1")
    assert "withheld" in told
    assert any(f"x{unit.label}" in afterwards for unit in hidden)


def test_finish_resolves_the_battle_from_here(tmp_path):
    session = skirmish(tmp_path, [unit("rifle", 60, 85)])
    before = session.game
    assert "victory" in say(session, "finish")
    assert situation(session)["over"]
    say(session, "undo")
    assert session.game == before


@pytest.mark.parametrize("shipped", ["polvikoski", "lingevres"])
def test_a_shipped_battle_takes_at_most_150_typed_lines(tmp_path, shipped):
    session, typed = start(tmp_path, load_scenario(shipped)), 0
    while not session.game.result:
        line = sensible_line(session)
        typed += bool(line)
        session.answer(line, patient=False)
    assert 5 < typed <= 150


def test_undo_after_finishing_at_an_enemy_order_goes_back_to_that_order(tmp_path):
    session = skirmish(tmp_path, [unit("rifle", 60, 85)])
    say(session, "", patient=True)
    before = session.game
    say(session, "finish", "undo")
    assert before.paused
    assert session.game == before


def test_a_shot_that_killed_is_taken_again_with_the_players_real_die(tmp_path):
    session = volley(tmp_path)
    say(session, "6", patient=True)
    assert at(session, "n-r1") is None
    told = in_full(session, "in cover xr1", patient=True)
    assert "Put Rifle 1 (xr1) back" in told
    assert "Rolled 6: pinned" in told


def test_cant_keeps_a_correction_made_at_the_same_pause(tmp_path):
    session = skirmish(tmp_path, [unit("rifle", 60, 85)])
    say(session, "set xhq1 immobilised; set xv1 immobilised")
    told = say(session, "", patient=True)
    while "Why: " not in told:
        told = say(session, "", patient=True)
    say(session, "place r2 at 5,5", patient=True)
    assert "(r2)" not in say(session, "can't", patient=True)
    assert at(session, "s-r2") == (5, 5)


def test_anyway_belongs_to_its_own_order_and_lists_are_given_one_by_one(tmp_path):
    session = skirmish(tmp_path, [unit("rifle", 55, 35), unit("tank", 5, 88)])
    assert "(r2) went as far" in say(session, "move r1 e 30 anyway; move r2 e 30")
    assert at(session, "s-r1") == (60, 12)
    say(session, "undo")
    with pytest.raises(Refusal, match="Name one unit from each side"):
        session.answer("in range")
    assert say(session, "hold r1 r2").count("holds its fire") == 2
    say(session, "remove xv1, xr1")
    assert at(session, "n-v1") is at(session, "n-r1") is None


def test_a_move_that_gives_up_a_shot_says_so(tmp_path):
    session = skirmish(tmp_path, [unit("rifle", 55, 35)])
    assert "Too far to fire this turn: h1" in say(session, "move h1 e 12")


def test_follow_gives_the_order_that_the_hint_showed(tmp_path):
    session = skirmish(tmp_path, [unit("rifle", 60, 85)])
    say(session, say(session, "hint").split("Type: ")[1].split("\n")[0])
    typed = session.game
    say(session, "undo", "follow")
    assert session.game == typed


def test_help_and_log_keep_to_what_is_asked(tmp_path):
    session = skirmish(tmp_path)
    assert say(session, "help undo").strip().startswith("undo: ")
    assert "roster" not in say(session, "help")
    say(session, "", "")
    assert sum(event.kind == "turn" for event in session.answer("log")) == 2
    assert "Lay the table" not in say(session, "log")


def test_why_explains_the_shot_just_shown_and_not_an_older_order(tmp_path):
    session = shot_at(tmp_path)
    last = next(entry for entry in session.journal.back() if entry.by == "ai")
    assert not last.events
    assert say(session, "why").startswith(f"Turn {last.turn}: {last.reasons.label}.")


def test_what_is_done_out_of_sight_is_told_only_on_request(tmp_path):
    forest = [piece("wood", "Forest", rect=[60, 70, 118, 38])]
    north = [unit("rifle", x, 85) for x in range(20, 101, 10)] + [unit("leader", 60, 88)]
    aims, command = [{"name": "Cross", "at": [60, 30]}], ({}, {"command": 3})
    built = scenario("metsasota", SOUTH, north, forest, command, objectives=aims)
    session = start(tmp_path, built, level="rush")
    assert "out of your sight" not in say(session, "", "")
    assert "1 point spent out of your sight" in say(session, "details")


def test_the_briefing_names_no_edge_that_a_roll_may_change(tmp_path):
    session = start(tmp_path, random_scenario(rules.get("pips"), 1), dice="all")
    assert "You command the Blue side; the edges are diced for." in session.recent()[0].text


def test_undo_names_the_markers_to_put_back(tmp_path):
    session = skirmish(tmp_path)
    say(session, "set r1 pinned", "set r1 ok")
    assert "Markers on your Rifle 1 (r1): pinned." in say(session, "undo")
    assert "Markers on your Rifle 1 (r1): none." in say(session, "undo")
