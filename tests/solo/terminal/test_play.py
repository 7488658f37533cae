"""The terminal's loop."""

import pytest

from solo.game.prompts import Prompt
from solo.terminal.play import steadied
from solo.terminal.screen import Screen


@pytest.mark.parametrize(
    ("before", "seconds", "taken"),
    [("pause", 0.1, "move r1 n 5"), ("pause", 2.0, ""), ("battle", 0.1, "")],
)
def test_an_enter_too_many_does_not_pass_the_players_turn(before, seconds, taken):
    lines, times = iter(["", "", "move r1 n 5"]), iter([0, 10, 10 + seconds])
    read = steadied(lambda game, prompt: next(lines), Screen(), lambda: next(times))
    assert read(None, Prompt(before, "", ())) == ""
    assert read(None, Prompt("battle", "", ())) == taken
