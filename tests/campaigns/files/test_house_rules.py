import re
from pathlib import Path

import pytest

from campaigns import rules
from campaigns.engine import Position
from campaigns.errors import BadFile
from campaigns.files.house_rules import load_house_rules, starter
from campaigns.files.scenarios import load_scenario
from campaigns.rules.metsasota.fire_orders import Target
from solo.game.session import Session
from tests.evening import ask, refusal, run
from tests.tabletop import Battle, unit

EXAMPLES = Path(__file__).parents[3] / "docs" / "examples"


def house(tmp_path, text, name="metsasota"):
    (tmp_path / "club.toml").write_text(f'rules = "{name}"\n{text}', "utf-8")
    return tmp_path / "club.toml"


def test_a_changed_range_changes_both_the_odds_and_the_ais_choice(tmp_path):
    path = house(tmp_path, "units.rifle.range = 60")
    shot = ("odds", "metsasota", "rifle", "rifle", "--range", 55)
    assert "reaches 40 cm" in refusal(*shot)
    assert ask(*shot, "--house-rules", path)["outcomes"]["pinned"] == "1/3"
    for book, fires_at_the_gun in ((rules.get("metsasota"), False), (load_house_rules(path), True)):
        north = [unit("commissar", 60, 40), unit("gun", 75, 63), unit("leader", 119, 89)]
        battle = Battle("metsasota", [unit("rifle", 60, 10, state=["immobilised"])], north)
        world = battle.world.but(scenario=battle.world.scenario.but(rules=book))
        battle.position = Position.begin(world, battle.position.agenda)
        assert (battle.say(6).choice().order == Target("s-r1", "n-g1")) == fires_at_the_gun


def test_the_examples_make_a_game_that_keeps_its_own_copy(tmp_path, home):
    club, battle = tmp_path / "club.toml", tmp_path / "battle.toml"
    club.write_text((EXAMPLES / "club-rules.toml").read_text())
    battle.write_text((EXAMPLES / "crossroads.toml").read_text().replace('"smg"', '"sniper"'))
    assert load_scenario(str(EXAMPLES / "crossroads.toml")).turns == 10
    assert "no unit type 'sniper'" in refusal("check", battle)
    assert "sound house-rule file" in run("check", club).stdout
    assert run("new", "g", "--scenario", battle, "--house-rules", club).exit_code == 0
    club.unlink()
    battle.unlink()
    assert run("auto", "g").exit_code == 0
    assert Session.open(home / "g.solo").game.rules.presenter.odds("sniper", "rifle", 70)


@pytest.mark.parametrize("name", rules.ids())
def test_every_shipped_value_can_be_restated_and_a_type_added(tmp_path, name):
    book, path = rules.get(name), tmp_path / "all.toml"
    first = next(iter(book.types))
    uncommented = re.sub(r"^# (?=\w+\.\S+ = )", "", starter(book), flags=re.MULTILINE)
    path.write_text(f'{uncommented}units.guards.like = "{first}"\n', "utf-8")
    tables = load_house_rules(path).tables
    assert tables["units"].pop("guards")["name"] == "Guards"
    assert tables == book.tables


@pytest.mark.parametrize(
    "text, message",
    [
        ("units.rifle.rnage = 60", "units.rifle.rnage: unknown key. Did you mean 'range'"),
        ("units.rifel.range = 60", "Did you mean 'rifle'"),
        ("unit.rifle.range = 60", "Did you mean 'units'"),
        ('units.rifle.range = "far"', "should be a value like 40"),
        ("units.rifle.range = -5", "should be from 0 to 320"),
        ("units.smg.dice = 1000", "should be from 1 to 10"),
        ("missions.blast = 7.5", "should be a whole number"),
        ('units.sniper.like = "rifel"', "Did you mean 'rifle'"),
        ('effects.men = ["none"]', "should be a value like"),
        ('effects.men = ["none", "none", "none", "none", "none", "ded"]', "there is no 'ded'"),
        ("command.bases_a_point = 0", "cannot be played .* command.bases_a_point"),
    ],
)
def test_a_fault_is_named_by_its_key(tmp_path, text, message):
    with pytest.raises(BadFile, match=message):
        load_house_rules(house(tmp_path, text))


def test_house_rules_for_other_rules_are_refused(tmp_path):
    path = house(tmp_path, "", "cards")
    assert "are for cards" in refusal("new", "g", "--scenario", "utrio", "--house-rules", path)


@pytest.mark.parametrize("name", ["utrio", "ilomantsi", "cards"])
def test_a_copy_is_sound_and_never_overwrites(tmp_path, name):
    assert run("copy", name, tmp_path / "mine.toml").exit_code == 0
    assert "is a sound" in run("check", tmp_path / "mine.toml").stdout
    assert "exists already" in refusal("copy", name, tmp_path / "mine.toml")


def test_a_fractional_width_must_be_one_that_a_tape_shows(tmp_path):
    book = load_house_rules(house(tmp_path, "battle.lining = 0.5", "combat"))
    assert book.tables["battle"]["lining"] == 0.5
    with pytest.raises(BadFile, match="too narrow to lay with a tape. Raise battle.lining"):
        load_house_rules(house(tmp_path, "battle.lining = 0.2", "combat"))
