"""The player's own orders, as they are typed."""

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from campaigns.errors import Refusal
from campaigns.files.scenarios import load_scenario
from campaigns.store import Stale
from solo.game.reports import situation
from solo.game.session import Session
from tests.evening import say, sensible_line, start
from tests.solo.game.mill_wood import at, skirmish, under
from tests.tabletop import unit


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


@pytest.fixture
def facing_one_rifle(tmp_path):
    return skirmish(tmp_path, [unit("rifle", 60, 50)])


@settings(max_examples=150, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(
    words=st.lists(st.sampled_from(WORDS.split()) | st.text(max_size=4), min_size=1, max_size=6),
    verb=st.sampled_from(WORDS.split()[:17]),
)
def test_no_typed_line_gives_a_traceback(facing_one_rifle, words, verb):
    session = facing_one_rifle
    before = session.game
    try:
        session.answer(" ".join([verb, *words]))
    except Refusal as refusal:
        assert "\ue000" not in str(refusal)
    else:
        while session.game != before:
            session.undo()
        assert Session.open(session.journal.path).game == before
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


def test_an_answer_to_an_old_prompt_is_refused(tmp_path):
    one = skirmish(tmp_path)
    two, step = Session.open(one.journal.path), one.step
    one.answer("move r1 w 5", step)
    for late in (one, two):
        with pytest.raises(Stale):
            late.answer("move r2 e 5", step)
    assert at(two, "s-r1") == (25, 12)


@pytest.mark.parametrize("shipped", ["polvikoski", "lingevres"])
def test_a_shipped_battle_takes_at_most_150_typed_lines(tmp_path, shipped):
    session, typed = start(tmp_path, load_scenario(shipped)), 0
    while not session.game.result:
        line = sensible_line(session)
        typed += bool(line)
        session.answer(line, patient=False)
    assert 5 < typed <= 150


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
