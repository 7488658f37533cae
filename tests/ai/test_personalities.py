"""Personalities, doctrine files and the recruit."""

import re
from itertools import islice
from pathlib import Path
from random import Random

import pytest

from ai.battles import positions
from ai.doctrine import TRAITS, doctrine_for, former_names
from ai.mind import Mind
from ai.personalities import load_personality, shipped
from ai.players import choose
from campaigns import rules
from campaigns.files.scenarios import random_scenario
from solo.game.run import commander
from solo.game.session import Session
from tests.evening import ask, refusal, run, say, sensible_line, start
from tests.tabletop import Battle, piece, unit

REAR = [unit("leader", 118, 88), unit("truck", 114, 88)]


def test_every_trait_names_weights_that_exist():
    assert {name for names in TRAITS.values() for name in names} <= set(doctrine_for("cards"))


@pytest.mark.parametrize("name", rules.ids())
def test_a_rule_sets_own_weights_and_the_former_names_are_all_common_ones(name):
    assert {*doctrine_for(name), *former_names(name).values()} == {*doctrine_for("common"), ""}


def test_a_released_file_has_its_former_names_carried_over(tmp_path):
    file = tmp_path / "old.toml"
    file.write_text('personality = "x"\n[weights.pips]\nhidden = 2\nfidget = 3\nteam = 4')
    mine, usual = load_personality(str(file)).doctrine("pips"), doctrine_for("pips")
    changed = {name: mine[name] / usual[name] for name in usual if mine[name] != usual[name]}
    assert changed == pytest.approx({"hidden_risk": 2, "nudge": 3})


def test_the_balanced_file_lists_every_trait_and_changes_nothing():
    balanced = shipped()["balanced"]
    assert list(balanced.traits) == list(TRAITS)
    assert balanced.doctrine("cards") == doctrine_for("cards")


def test_a_file_scales_traits_and_single_weights(tmp_path):
    file = tmp_path / "Mine.toml"
    file.write_text('personality = "x"\n[traits]\ncaution = 2\n[weights.cards]\nharm_risked = 1.5')
    mine = load_personality(str(file))
    for name, factor in (("cards", 3), ("combat", 2)):
        usual = doctrine_for(name)["harm_risked"]
        assert mine.doctrine(name)["harm_risked"] == pytest.approx(factor * usual)


@pytest.mark.parametrize(
    ("text", "told"),
    [
        ('personality = "x"\n[traits]\ncation = 2', "Did you mean 'caution'"),
        ('personality = "x"\n[traits]\ncaution = 0', "traits.caution: should be greater"),
        ('personality = "x"\n[traits]\ncaution = nan', "traits.caution"),
        ('personality = "x"\n[weights.card]\neffort = 2', "Did you mean 'cards'"),
        ('personality = "x"\n[weights.cards]\nefort = 2', "Did you mean 'effort'"),
        ("[traits]\ncaution = 2", "personality: missing"),
        ("personality = ", "is not TOML"),
    ],
)
def test_a_bad_doctrine_file_is_refused_and_no_game_is_made(tmp_path, text, told):
    file, game = tmp_path / "bad.toml", tmp_path / "game.solo"
    file.write_text(text)
    assert told in refusal("check", file)
    assert told in refusal("new", game, "--scenario", "utrio", "--personality", file)
    assert not game.exists()


def test_a_wrong_name_and_a_yardstick_are_refused():
    new = ("new", "game", "--scenario", "utrio")
    assert "Did you mean 'bold'" in refusal(*new, "--personality", "bolt")
    assert "yardstick" in refusal(*new, "--personality", "bold", "--level", "rush")
    assert "yardstick" in refusal("arena", "hold:bold", "rush", "--random", "cards")


def test_a_shipped_personality_is_copied_out_to_edit(tmp_path):
    run("copy", "Bold", tmp_path / "mine.toml")
    assert load_personality(str(tmp_path / "mine.toml")) == shipped()["bold"]


def test_a_game_keeps_its_own_copy_of_the_file(tmp_path):
    file, game = tmp_path / "mine.toml", tmp_path / "game.solo"
    file.write_text('personality = "stubborn"\n[traits]\ntenacity = 3')
    assert "sound doctrine: stubborn" in run("check", file).stdout
    run("new", game, "--random", "cards", "--personality", file, "--seed", 1)
    file.unlink()
    ask("do", game, "done")
    assert Session.open(game).game.mind.personality.traits == {"tenacity": 3}


def test_each_commander_draws_a_personality_in_secret(tmp_path):
    session = start(tmp_path, random_scenario(rules.get("cards"), 1))
    told = [say(session, sensible_line(session)) for _ in range(4)]
    told += [say(session, line) for line in ("why", "why 1", "log", "units")]
    assert session.game.mind.personality.name not in "\n".join(told)
    game = session.game.but(mind=None)
    minds = (commander(game.but(settings=game.settings.but(seed=seed))) for seed in range(30))
    assert {mind.personality.name for mind in minds} == set(shipped())


def test_the_bold_go_further_into_fire_than_the_cautious():
    def advance(personality):
        south = [unit("rifle", 57, 20), unit("rifle", 63, 20), unit("leader", 2, 2)]
        north = [unit("hmg", 60, 78), *REAR]
        cross = [{"name": "Cross", "at": [60, 45]}]
        battle = Battle("metsasota", south, north, objectives=cross).say(3)
        battle.ai_orders(f"regular:{personality}")
        return battle["s-r1"].at[1] + battle["s-r2"].at[1]

    assert advance("bold") > advance("cautious")


def test_the_cunning_mass_against_one_flank():
    scenario = random_scenario(rules.get("metsasota"), 1)
    position = scenario.rules.setup(scenario)
    view = position.world.view(position.prompt.side)
    plan = choose("regular:cunning", view, position.prompt, Random(1)).mind.plan
    line = [o.name for o in sorted(scenario.objectives, key=lambda o: o.at[0])]
    assert plan.effort in (line[0], line[-1])
    assert set(plan.aims) == {plan.effort, line[1]}


def test_near_equal_choices_vary_in_a_real_game_and_not_in_the_arena():
    played = positions(random_scenario(rules.get("cards"), 3), ("regular", "regular"), 1)
    asked = [p for p in islice(played, 36) if p.world.turn and not p.chance and p.prompt]

    def varied(mind):
        return sum(
            len({choose("regular", view, p.prompt, Random(n), mind).order for n in range(3)}) > 1
            for p in asked
            for view in [p.world.view(p.prompt.side)]
        )

    assert varied(None) == 0
    assert 0 < varied(Mind()) < len(asked) / 2


@pytest.mark.parametrize("name", rules.ids())
def test_the_recruit_gives_legal_orders_that_differ_from_regulars(name):
    scenario = random_scenario(rules.get(name), 1)
    games = [list(islice(positions(scenario, (p, p), 1), 14)) for p in ("recruit", "regular")]
    assert games[0] != games[1]


def test_the_recruit_never_walks_off_its_objective_or_charges_with_its_leader():
    farm = [piece("building", "Farm", rect=[60, 45, 12, 9])]
    aims = [{"name": "Farm", "held_by": "s"}, {"name": "Far", "at": [60, 85], "held_by": "n"}]
    south = [unit("rifle", 58.5, 46.5), unit("leader", 61.5, 43.5)]
    battle = Battle("metsasota", south, REAR, farm, objectives=aims).say(6)
    assert battle.choice("rush").order.actors()
    assert not [seed for seed in range(20) if "obvious" in battle.choice("recruit", seed).reason]


def test_the_worked_doctrine_file_loads(tmp_path):
    page = (Path(__file__).parents[2] / "docs" / "ai.md").read_text("utf-8")
    (file := tmp_path / "stubborn.toml").write_text(re.search(r"```toml\n(.*?)```", page, re.S)[1])
    doctrine = load_personality(str(file)).doctrine("metsasota")
    assert doctrine["objective_keep"] == 2 * doctrine_for("metsasota")["objective_keep"]
    assert doctrine["saving"] > doctrine_for("metsasota")["saving"]
