"""The search for better weights, and its command."""

import math

from ai import tuning
from ai.personalities import load_personality
from ai.personality import Personality
from ai.tuning import Tuner
from campaigns.files.scenarios import random_battle
from tests.evening import refusal, run


def test_it_climbs_towards_what_wins_and_is_checked_on_other_battles():
    fought = []

    def fault(personality):
        return abs(math.log(personality.weights.get("cards", {}).get("harm_risked", 1) / 2))

    def judge(trials):
        fought.extend(trial.battle for trial in trials)
        return [float(fault(trial.challenger) < fault(trial.holder)) for trial in trials]

    tuner = Tuner("cards", Personality(), 32, 1)
    for _ in range(15):
        tuner.step(judge, 2)
    assert fault(tuner.best) < fault(Personality()) / 3
    assert tuner.check(judge, 5) == 1
    assert len(fought) == len(set(fought)) == 15 * 16 * 2 + 5


def test_the_command_writes_a_doctrine_that_loads_and_overwrites_nothing(tmp_path, monkeypatch):
    monkeypatch.setattr(tuning, "random_battle", lambda *args: random_battle(*args).but(turns=1))
    out = tmp_path / "tuned.toml"
    short = ("--generations", 1, "--population", 3, "--pairs", 1, "--check", 1, "--jobs", 1)
    told = run("tune", "battlecry", "-o", out, *short).stdout
    assert "Tuned on 4 games" in told
    assert "in 2 unseen games, which does not show" in told
    assert "harm_risked" in load_personality(str(out)).weights["battlecry"]
    assert "exists already" in refusal("tune", "battlecry", "-o", out)
    assert "no rule set" in refusal("tune", "chess", "-o", tmp_path / "other.toml")
