"""How long lines are broken for a narrow terminal."""

import pytest

from campaigns import rules, theatre
from campaigns.files.scenarios import random_scenario
from solo.terminal.screen import Screen, map_of
from tests.evening import say, start

ORDER = "1. Move Rifle 7 (xr7) 14 cm north-west, to the edge of Ivy Cottage (F5).   [1 point]"


def test_a_line_breaks_at_no_label_length_or_cost(capsys):
    screen = Screen()
    for width in range(30, len(ORDER)):
        screen.console.width = width
        screen.say(ORDER)
        shown = capsys.readouterr().out
        assert max(map(len, shown.split("\n"))) <= width
        assert all(
            words in shown for words in ("Rifle 7 (xr7)", "14 cm", "Cottage (F5)", "[1 point]")
        )


@pytest.mark.parametrize("shown", ["it moves or shoots.", "\n  tanks      "])
def test_the_quick_reference_has_whole_sentences_and_keeps_its_chart(tmp_path, shown):
    assert shown in say(start(tmp_path, random_scenario(rules.get("cards"), 1)), "rules")


def test_the_campaign_map_and_its_forces_fit_the_width(tmp_path):
    game = start(tmp_path, theatre.load_campaign("ilomantsi")).game
    assert max(map(len, map_of(game, 60).plain.split("\n"))) <= 60
