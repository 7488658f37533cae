"""The player's own dice."""

import pytest

from campaigns.errors import Refusal
from tests.evening import in_full
from tests.solo.game.mill_wood import volley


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
