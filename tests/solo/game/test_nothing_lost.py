import pytest

from campaigns import rules
from campaigns.engine import scoring
from campaigns.errors import Refusal
from campaigns.files.scenarios import random_scenario
from campaigns.rules.metsasota import sequence
from campaigns.table import wording
from solo.game.session import Session
from solo.game.verify import verify
from tests.evening import run, start, until
from tests.soak import killed_and_unbroken, rough_game


def test_a_killed_game_ends_exactly_as_an_unbroken_one(tmp_path):
    resumed, unbroken, kills = killed_and_unbroken(tmp_path, "cards", 1, most_kills=4, turns=5)
    assert kills >= 2
    assert (resumed.game, resumed.step) == (unbroken.game, unbroken.step)
    assert resumed.game.result


@pytest.mark.parametrize("name", rules.ids())
def test_a_game_with_undo_and_corrections_reopens_as_it_was_and_verifies(tmp_path, name):
    session = rough_game(tmp_path / "g.solo", name, 2, most_lines=80)
    assert Session.open(session.journal.path).game == session.game
    assert verify(session.journal) > 20


def test_verify_names_the_first_answer_that_the_rules_now_treat_differently(tmp_path, monkeypatch):
    session = rough_game(tmp_path / "g.solo", "metsasota", 2, most_lines=10)
    monkeypatch.setattr(sequence, "_penalties", lambda board, side: [("mud", -1)])
    with pytest.raises(Refusal, match=r"Answer \d+ \(battle 1, turn 1\) differs: .* -1 mud"):
        verify(session.journal)


def test_verify_passes_a_game_that_the_rules_only_word_differently(tmp_path, monkeypatch):
    path = rough_game(tmp_path / "g.solo", "metsasota", 2, most_lines=10).journal.path
    monkeypatch.setattr(wording, "from_edges", lambda table, point: "just here")
    result = run("replay", path, "--verify")
    assert result.exit_code == 0
    assert "Only the wording has changed" in result.stdout
    assert "just here" in result.stdout


def test_verify_passes_a_result_whose_reason_is_only_worded_differently(tmp_path, monkeypatch):
    battle = random_scenario(rules.get("cards"), 1)
    battle = battle.but(turns=1, objectives=(battle.objectives[0].but(holder=0),))
    with monkeypatch.context() as released:
        released.setattr(scoring, "counted", lambda number, noun: f"{number} {noun}s")
        session = until(start(tmp_path, battle, level="hold"), lambda game: game.result)
    assert "1 objectives" in session.game.result.reason
    assert verify(session.journal, reworded := [])
    assert "1 objective to 0" in reworded[0]
