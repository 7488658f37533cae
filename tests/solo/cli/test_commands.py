"""The command line and its JSON, which scripts depend on."""

import os
import subprocess
import sys

import pytest

from ai import battles
from ai.strategy import wars
from campaigns import library, rules
from tests.evening import ask, refusal, run


def solo(*words, **env):
    command = [sys.executable, "-m", "solo", *words]
    done = subprocess.run(
        command, stdin=subprocess.DEVNULL, capture_output=True, env=os.environ | env
    )
    assert done.returncode == 0, done.stderr
    return done.stdout.decode()


@pytest.mark.parametrize("what", ["rules", "scenarios", "campaigns", "games", "units"])
def test_lists(what):
    if what == "games":
        run("new", "one", "--scenario", "utrio")
    rows = ask("list", what, "--rules", "metsasota")
    assert rows
    assert all({"id", "name", "rules"} <= set(row) and row["rules"] == "metsasota" for row in rows)
    assert all(("points" in row) == (what == "units") for row in rows)
    assert rows[0]["id"] in run("list", what).stdout


def test_odds_are_exact_fractions():
    odds = ask("odds", "metsasota", "rifle", "rifle", "--range", 30, "--when", "cover")
    assert odds == {"outcomes": {"none": "2/3", "pinned": "1/3"}}


def test_new_never_overwrites(home):
    assert run("new", "war", "--random", "metsasota", "--side", "RED").exit_code == 0
    saved = (home / "war.solo").read_bytes()
    assert "exists already" in refusal("new", "war", "--scenario", "utrio")
    assert (home / "war.solo").read_bytes() == saved
    assert ask("show")["side"] == "red"


@pytest.mark.parametrize(
    "words, message",
    [
        ("show", "no game yet"),
        ("show nothing", "There is no game 'nothing'"),
        ("restore nothing", "There is no game 'nothing'"),
        ("my-table mine.toml --forget", "do not go together"),
        ("new g", "exactly one of"),
        ("new g --scenario utroi", "Did you mean 'utrio'"),
        ("new g --scenario missing.toml", "cannot be read"),
        ("new g --random chess", "no rule set 'chess'"),
        ("new g --scenario utrio --side german", "no side 'german'"),
        ("new g --scenario utrio --level genius", "no player 'genius'"),
        ("new ../g --scenario utrio", "cannot name a game"),
        ("odds metsasota rifle rifle --range 41", "reaches 40 cm"),
        ("odds metsasota rifle rifle --range nan", "cannot be nan"),
        ("odds metsasota rifel rifle --range 4", "Did you mean 'rifle'"),
        ("arena --scenario nowhere rush hold", "no scenario 'nowhere'"),
        ("arena --random cards rush hold --tactics rush", "Add --campaign"),
        ("arena --campaign crete rush hold --tactics rash", "Did you mean 'rush'"),
    ],
)
def test_a_refusal_is_one_message_and_makes_no_game(home, words, message):
    said = refusal(*words.split())
    assert message in said
    assert said.count("\n") == 1
    assert not list(home.glob("*.solo"))


@pytest.mark.parametrize("name", rules.published())
@pytest.mark.parametrize("dice", ["program", "all"])
def test_do_accepts_any_say_and_undo_goes_back(name, dice):
    run("new", "g", "--random", name, "--seed", 3, "--dice", dice, "--level", "rush")
    shown = ask("show", "g")
    assert {"step", "over", "winner", "side", "prompt", "units"} <= set(shown)
    for turn in range(7):
        options = [o for o in shown["prompt"]["options"] if o["say"] != "can't"]
        before, shown = shown, ask("do", "g", options[turn * 7 % len(options)]["say"])
        assert shown["step"] != before["step"]
        assert shown["prompt"]["kind"] != "pause"
        assert all(isinstance(text, str) for text in shown["events"])
    assert all({"id", "side", "type", "at", "state"} <= set(unit) for unit in shown["units"])
    assert run("undo").exit_code == 0
    again = ask("show")
    assert (again["prompt"], again["units"]) == (before["prompt"], before["units"])
    assert "answers give what was recorded" in run("replay", "--verify").stdout


def test_auto_fights_a_number_of_battles_and_replay_reports_them():
    run("new", "war", "--campaign", "ilomantsi", "--seed", 2)
    assert run("auto", "war", "--battles", 1).exit_code == 0
    (battle,) = ask("replay", "war")["battles"]
    assert set(battle) == {"place", "rules", "winner", "turns", "units"}
    assert all(set(unit) == {"id", "side", "before", "after"} for unit in battle["units"])
    assert battle["place"] in run("replay").stdout
    assert "Leader points" in run("replay", "--battle", 1).stdout
    assert not ask("show")["over"]


def test_the_same_seed_gives_the_same_game_in_any_process(home):
    for name in "ab":
        run("new", name, "--scenario", "la-fiere", "--seed", 5)
    solo("auto", "a", PYTHONHASHSEED="1")
    run("auto", "b")
    assert ask("show", "a") == ask("show", "b")
    assert ask("show", "a")["prompt"] is None


def test_the_arena_gives_the_same_result_with_any_jobs():
    match = ("arena", "--random", "battlecry", "rush", "hold", "--games", 3, "--seed", 4)
    one, two = (ask(*match, "--jobs", jobs) for jobs in (1, 2))
    assert sum(one["wins"]) + one["draws"] == one["games"] == 3
    assert one["interval"][0] <= one["score"] <= one["interval"][1]
    assert [set(turn) for turn in one["turn_seconds"]] == [{"median", "p95"}] * 2
    assert (one["wins"], one["score"]) == (two["wins"], two["score"])


def test_the_arena_can_give_every_battle_of_a_war_to_one_player(monkeypatch):
    fighters = set()

    def fight(scenario, levels, seed):
        fighters.add(tuple(levels))
        return battles.fight(scenario.but(turns=1), levels, seed)

    monkeypatch.setattr(wars, "fight", fight)
    match = ("arena", "--campaign", "highway", "rush", "hold", "--games", 1, "--jobs", 1)
    assert (ask(*match, "--tactics", "estimate")["games"], fighters) == (1, set())
    assert (ask(*match, "--tactics", "random")["games"], fighters) == (1, {("random", "random")})


def test_without_a_terminal_solo_prints_the_first_briefing_and_prompt(home):
    shown = solo()
    assert "You command the Finnish side" in shown
    assert "orders for turn 1" in shown
    assert [path.name for path in home.glob("*.solo")] == ["ilomantsi.solo"]


def test_play_goes_on_after_a_bad_line_and_saves_at_the_end_of_input():
    run("new", "g", "--scenario", "utrio", "--seed", 1)
    result = run("play", typed="\n\nmvoe [bold]r1\nmove r1 n 5\n")
    assert result.exit_code == 0
    assert "Did you mean 'move'" in result.stderr
    assert "Lay the table" in result.stdout
    assert "5 cm away" in result.stdout


@pytest.mark.parametrize("kind", ["scenarios", "campaigns"])
def test_every_shipped_file_passes_check(kind):
    for path in library.shipped(kind).values():
        assert "is a sound" in run("check", path).stdout


def test_help_loads_nothing_slow():
    probe = (
        "import sys, solo.cli; print({'numpy', 'sqlmodel', 'rich', 'pydantic'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", probe], text=True).strip() == "set()"
