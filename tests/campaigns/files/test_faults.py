"""Files that must be refused plainly, with their real faults only."""

from pathlib import Path

import pytest

from campaigns import library
from campaigns.collection.file import EXAMPLE
from campaigns.files.house_rules import load_house_rules
from campaigns.files.scenarios import load_scenario
from campaigns.files.text import parse_toml
from tests.evening import refusal, run

BATTLE = (Path(__file__).parents[3] / "docs" / "examples" / "crossroads.toml").read_text("utf-8")
FILES = {
    "battle": BATTLE,
    "wide": BATTLE.replace("[90, 60]", "[300, 60]").replace("[25, 22,", "[250, 22,"),
    "long": BATTLE.replace("turns = 10", "turns = 90").replace("arrives = 3", "arrives = 80"),
    "war": library.shipped("campaigns")["ilomantsi"].read_text("utf-8"),
    "table": EXAMPLE.read_text("utf-8").replace('"centres" ', '"edges"\nbase = 1 '),
}


def saved(tmp_path, text):
    (tmp_path / "mine.toml").write_text(text, "utf-8")
    return tmp_path / "mine.toml"


@pytest.mark.parametrize(
    "name, right, wrong, key",
    [
        ("battle", "[65, 15],", "[65, 15]," * 198, "table.terrain[4].polygon"),
        ("battle", "polygon =", "poligon =", "table.terrain[4].poligon"),
        ("battle", "[52, 42, 12, 9]", "[52, 42, 0, 9]", "table.terrain[1].rect[3]"),
        ("battle", '"Red Farm", held', '"Gate", at = [1, "x"], held', "objectives[1].at[2]"),
        ("battle", 'name = "Red Farm", rect', "rect", "table.terrain[1].name"),
        ("battle", 'id = "soviet"', "", "sides[2].id"),
        ("battle", "leader_die = 8", '"$" = "set"', "sides[1].options.$"),
        ("battle", '"Maxim",', '"Maxim", facing = "up",', "sides[2].units[3].facing"),
        ("wide", "[300, 60]", "[3000, 60]", "table.size[1]"),
        ("long", "turns = 90", "turns = 900", "turns"),
        ("war", "leader_die = 8", '"$" = "x"', "sides[1].options.$"),
        ("war", 'name = "Utrio", ', "", "places[7].name"),
        ("war", 'id = "soviet"', "", "sides[2].id"),
        ("table", "[9, 6]", "[9, -6]", "terrain[1].oval[2]"),
        ("table", "base = 1 ", "base = 99 ", "table.base"),
    ],
    ids=range(15),
)
def test_one_slip_is_one_fault(tmp_path, name, right, wrong, key):
    path = saved(tmp_path, FILES[name].replace(right, wrong, 1))
    (fault,) = refusal("check", path).splitlines()
    assert fault.startswith(f"{path}: {key}: ")


@pytest.mark.parametrize(
    "line",
    [
        "a." * 40_000 + "a = 1",
        "[" + '"=" . ' * 40_000 + "a]",
        "a = " + "{ a.a.a.a.a.a.a.a.a.a = " * 150 + "1" + " }" * 150,
    ],
    ids=["key", "header", "inline"],
)
def test_deep_keys_are_refused(tmp_path, line):
    assert "nested too deeply" in refusal("check", saved(tmp_path, f"{line}\n{BATTLE}"))


def test_dots_in_text_and_numbers_are_not_nesting():
    dots = "." * 50
    text = f'a = "\\"{dots}" # {dots}\nb = """\n{dots}""""\nc = \'{dots}\'\nd = {[0.5] * 50}'
    assert parse_toml(text) == {"a": f'"{dots}', "b": f'{dots}"', "c": dots, "d": [0.5] * 50}


def test_a_compass_point_does_for_a_facing_or_an_edge(tmp_path):
    text = BATTLE.replace('"Maxim",', '"Maxim", facing = "n",').replace('"south"', '"S"')
    text = text.replace("12, 9] }", '12, 9], facing = "South-west" }')
    battle = load_scenario(str(saved(tmp_path, text)))
    assert (battle.units[-1].facing, battle.table.features[0].facing) == (0, 225)
    assert battle.sides[0].edge == "south"


@pytest.mark.parametrize("name", ['3" Mortar', "3″ Mortar", ".50 cal", "No. 4 Mk I*"])
def test_a_house_ruled_type_may_have_any_plain_name(tmp_path, name):
    text = f"rules = 'metsasota'\n[units.3-inch]\nlike = 'mortar'\nname = '{name}'"
    assert load_house_rules(saved(tmp_path, text)).type_named(name).name == name


def test_a_type_name_has_no_control_character(tmp_path):
    path = saved(tmp_path, 'rules = "metsasota"\nunits.mortar.name = "a\\u001b[2J"')
    assert "units.mortar.name: should be a value like" in refusal("check", path)


def test_a_fault_quotes_an_escape_as_text(tmp_path):
    assert r"\x1b[2J: unknown key" in refusal(
        "check", saved(tmp_path, f'"\\u001b[2J" = 1\n{BATTLE}')
    )


def test_an_endless_number_is_refused(tmp_path):
    assert "too long" in refusal("check", saved(tmp_path, "rules = 0x" + "f" * 5000))


def test_an_empty_file_is_called_empty(tmp_path):
    assert "has nothing in it" in refusal("check", saved(tmp_path, "# To do"))


def test_check_says_when_it_guessed_the_encoding(tmp_path):
    (path := tmp_path / "mine.toml").write_text(BATTLE.replace("The Crossroads", "Мост"), "cp1251")
    note, verdict = run("check", path).stdout.splitlines()
    assert "Windows-1251" in note
    assert verdict.endswith("Мост.")


@pytest.mark.parametrize("path", ["~nobody/x.toml", "x" * 300 + "/y", "loop/x", "folder.toml"])
@pytest.mark.parametrize(
    "command",
    [
        "check",
        "import",
        "my-table",
        "export map",
        "new g --scenario",
        "new g --campaign",
        "new g --scenario utrio --roster",
        "new g --scenario utrio --house-rules",
        "new g --scenario utrio --personality",
    ],
)
def test_a_path_that_cannot_be_read_is_refused(tmp_path, monkeypatch, command, path):
    monkeypatch.chdir(tmp_path)
    Path("loop").symlink_to("loop")
    Path("folder.toml").mkdir()
    assert "cannot be read" in refusal(*command.split(), path)
