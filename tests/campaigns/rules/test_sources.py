"""What is the author's and what is ours, in the tables and on the pages."""

import re
from pathlib import Path

import pytest

from campaigns import rules
from campaigns.errors import Illegal
from campaigns.files.house_rules import load_house_rules, starter
from tests.evening import refusal, run
from tests.hexboard import at, ordered
from tests.tabletop import with_values

PAGES = Path(__file__).parents[3] / "docs" / "rules"


def house(tmp_path, name, text):
    (tmp_path / "club.toml").write_text(f'rules = "{name}"\n{text}', "utf-8")
    return tmp_path / "club.toml"


@pytest.mark.parametrize(
    ("name", "key"),
    [
        ("cards", "units.artillery.carried"),
        ("cards", "units.aa-gun.carried"),
        ("combat", "units.m3-halftrack.armour"),
        ("combat", "units.panther.armour"),
        ("battlecry", "units.battery-light.name"),
        ("battlecry", "units.battery-medium.name"),
        ("metsasota", "fire.vehicles_exempt"),
        ("pips", "units.tank.weapons"),
    ],
)
def test_what_we_corrected_or_added_is_marked_as_ours(name, key):
    (line,) = (line for line in starter(rules.get(name)).splitlines() if f"# {key} =" in line)
    assert line.endswith("# ours")


def test_a_house_rule_file_may_give_the_hull_as_it_was_printed(tmp_path):
    book = load_house_rules(house(tmp_path, "combat", "units.panther.armour = [5.0, 3.0, 15.0]"))
    assert book.tables["units"]["panther"]["armour"] == (5, 3, 15)


def test_a_range_beyond_sight_is_noted_by_check_and_refused_by_odds(tmp_path):
    path = house(tmp_path, "cards", "units.tank.range = 18\n")
    checked = run("check", path)
    assert checked.exit_code == 0
    assert "units.tank.range is 18" in checked.stdout
    shot = ("odds", "cards", "tank", "tank", "--range", 15, "--house-rules", path)
    assert 'sees only 12"' in refusal(*shot)
    house(tmp_path, "cards", "units.tank.range = 18\nfire.observation = 18\n")
    assert "Note" not in run("check", path).stdout
    assert run(*shot).exit_code == 0


def test_a_game_is_told_where_it_differs_from_the_reference():
    assert not any(rules.get(name).presenter.remarks() for name in rules.ids())
    assert "one die a side" in with_values(rules.get("pips"), {"play": None}).presenter.remarks()[0]
    older = with_values(rules.get("metsasota"), {"fire.hidden_unless_firing": None})
    assert "only deployment hides" in older.presenter.remarks()[0]


@pytest.mark.parametrize("kind", ["observer", "officer"])
def test_an_attached_figure_outlives_a_unit_that_retreats_off_the_board(kind):
    def fates(**more):
        battle = ordered("rifles g8", f"rifles g9, {kind} g9, hmg a9", **more)
        battle.fire("fire r1 at xr1", "flag")
        return [unit.at for unit in battle.world.units.values()][1:3]

    assert fates() == [None, at("g9")]
    assert fates(values={"fire.attached_survive": None}) == [None, None]


def test_engineers_mine_their_own_hex_and_leave_it_unharmed():
    battle = ordered("engineers g4", "rifles a9").say("mine g4", "done").skip()
    battle.turn("all-out-offensive", "move s1 to g3")
    assert battle.world.notes["mines"] == (at("g4"),)
    assert (battle.hex("s-s1"), "Mines in" in battle.told(0)) == ("g3", False)
    with pytest.raises(Illegal, match="not an empty hex"):
        ordered("engineers g4", "rifles a9", values={"mines.under_friends": None}).say("mine g4")


def test_the_battle_cry_page_prints_the_dice_that_are_played():
    kinds, printed = rules.get("battlecry").kinds, set()
    for line in (PAGES / "battlecry.md").read_text("utf-8").splitlines():
        cells = line.split("|")[1:-1]
        ids = re.findall(r"`([a-z][\w-]+)`", cells[0]) if len(cells) == 6 else []
        for kind in (kind for kind in ids if not kinds[kind].indirect):
            rows = [[n for n in row if n >= 0] for row in (kinds[kind].at, kinds[kind].he)]
            assert [[int(n) for n in cell.split()] for cell in cells[4:]] == rows, kind
            printed.add(kind)
    assert printed == {kind for kind in kinds if not kinds[kind].indirect}


@pytest.mark.parametrize("firer", ["m8", "pak-36"])
def test_a_light_gun_throws_one_die_at_light_armour_four_hexes_away(firer):
    assert set(rules.get("battlecry").presenter.odds(firer, "m8", 4)) == {"0", "1"}
