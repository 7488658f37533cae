"""Playing by one's own rulebook: its file, an army list, an evening, and a campaign."""

import base64

import pytest
from fastapi.testclient import TestClient

from campaigns import library, rules, theatre
from campaigns.engine import Call, Report, rules_of
from campaigns.errors import Illegal
from campaigns.exchange.rosters import read_roster
from campaigns.rules.own.roles import guess_role
from campaigns.theatre.battle_setup import clash_at, stage
from solo import saves
from solo.game.session import Session
from solo.game.starting import Setting, setting_for
from solo.web.app import create_app
from solo.web.open_games import OpenGames
from tests.evening import ask, refusal, run, say, start, to_battle, until
from tests.own_table import ARMY, rulebook, scenario
from tests.tabletop import piece, unit


@pytest.fixture
def army(tmp_path):
    (path := tmp_path / "army.csv").write_text(ARMY)
    return path


def under_fire(tmp_path, **settings):
    """The enemy's hidden machine gun has opened up on the player's squad."""
    south = [unit("infantry", 30, 10), unit("tank", 70, 2)]
    copse = piece("wood", "Copse", rect=[30, 26, 5, 5])
    made = scenario(rulebook(hidden=True), south, [unit("machine-gun", 30, 26)], [copse])
    session = start(tmp_path, made, level="rush", **settings)
    return until(session, lambda game: isinstance(game.position.chance, Call))


def test_the_player_resolves_a_shot_in_one_answer_and_can_undo_it(tmp_path):
    session = under_fire(tmp_path)
    assert (session.prompt().kind, session.prompt().default) == ("call", "nothing")
    before = session.game
    with pytest.raises(Illegal, match="only 10 men"):
        session.answer("12")
    assert session.game == before == Session.open(session.journal.path).game
    session.answer("3")
    assert session.prompt().kind == "battle"
    assert session.game.view.units["s-i1"].strength == 7 and session.game.view.learned
    session.answer("undo")
    assert session.game == before
    say(session, "pin", "set i1 pins 3", "finish")
    assert Report.of(session.game.battle.world).learned
    assert run("replay", session.journal.path, "--verify").exit_code == 0
    assert "Fire at" in run("replay", session.journal.path, "--battle", 1).stdout
    assert "enemy" in run("debrief", session.journal.path).stdout


def test_a_shot_that_the_table_does_not_allow_is_taken_back(tmp_path):
    session = under_fire(tmp_path)
    session.answer("can't")
    assert getattr(session.game.position.chance, "about", ()) != ("n-mg1", "s-i1")
    assert session.game.view.units["s-i1"].strength == 10


@pytest.mark.parametrize(("dice", "kind"), [("program", {"battle", "pause"}), ("mine", {"call"})])
def test_the_program_draws_from_the_bag_unless_the_dice_are_the_players(tmp_path, dice, kind):
    made = scenario(
        rulebook(activation="bag"), [unit("infantry", 2, 2)], [unit("infantry", 70, 46)]
    )
    session = until(start(tmp_path, made, dice=dice), lambda game: game.position.world.turn)
    assert session.prompt().kind in kind


def test_a_starter_is_copied_checked_and_played_by_its_path(tmp_path):
    path = tmp_path / "Club.toml"
    run("copy", "dice-bag", path)
    path.write_text(path.read_text() + '[[units]]\nname = "Tiger"\narmour = 4\n')
    assert "sound rulebook: Dice bag" in run("check", path).stdout
    assert "tiger" in [row["id"] for row in ask("list", "units", "--rules", path)]
    assert "destroyed" in ask("odds", path, "gun", "tiger", "--range", 9)["outcomes"]
    assert run("new", tmp_path / "a.solo", "--random", path).exit_code == 0
    sides = '[[sides]]\nid = "{0}"\nname = "{0}"\nedge = "{0}"\nunits = [{{ type = "tiger" }}]\n'
    (file := tmp_path / "battle.toml").write_text(
        'name = "B"\nrules = "Club.toml"\n[table]\n' + sides.format("south") + sides.format("north")
    )
    assert "sound scenario" in run("check", file).stdout
    assert "solo copy dice-bag" in refusal("new", "b", "--random", "bolt-action")


def test_every_fault_of_a_rulebook_is_named_by_its_key(tmp_path):
    (path := tmp_path / "bad.toml").write_text(
        """name = "Bad"\nactivation = "cards"\ntrns = 6
        orders = [{ name = "Go", move = 1 }, { name = "go", assault = true }]
        markers = [{ name = "nothing" }, { name = "pin", stops_at = 2 }]
        units = [{ name = "Zeppelin" }, { name = "Squad", men = 0 }]
        terrain.wod.foot = 1"""
    )
    faults = [line.split(":")[0].strip() for line in refusal("check", path).splitlines()[1:]]
    assert set(faults) == {
        *("activation", "trns", "orders", "orders[2].name", "orders[2].move", "markers[1].name"),
        *("markers[2]", "units[1].role", "units[2].men", "terrain.wod"),
    }


def test_roles_are_guessed_from_the_usual_words():
    guesses = {
        "infantry": "Infantry squad, Panzergrenadiers, SMG section, Sniper team, Tank riders",
        "machine-gun": "MMG team, HMG, MG42 team, Heavy machine gun",
        "mortar": "Light mortar, 81mm Mortar Team",
        "anti-tank": "PIAT, Bazooka team, Anti-tank rifle, AT team, Tank hunters",
        "gun": "6pdr, Anti-tank gun, Light howitzer, PaK 40",
        "tank": "Medium tank, Panzer IV, T-34/85, Tank destroyer, Assault gun",
        "scout-car": "Armored car, Scout car",
        "transport": "Truck, Half-track, Bren carrier",
        "leader": "Second Lieutenant, Platoon HQ, Officer",
        "observer": "Forward artillery observer, Mortar spotter",
    }
    for role, words in guesses.items():
        assert {word: guess_role(word) for word in words.split(", ")} == dict.fromkeys(
            words.split(", "), role
        )
    assert [guess_role(role) for role in guesses] == list(guesses)


def test_an_army_list_is_read_as_it_stands_and_its_guesses_are_listed(army, tmp_path):
    told = ask("import", army, "--rules", "own", "-o", kept := tmp_path / "army.toml")
    assert [u["type"] for u in told["units"]] == ["infantry", "machine-gun", "tank", "anti-tank"]
    assert "'Bazooka team' is taken as anti-tank." in told["notes"]
    for path in (army, kept):
        roster = read_roster(path, rules.get("dice-bag"))
        kinds = [roster.book.types[line.type] for line in roster.lines]
        assert [(k.strength, k.points) for k in kinds] == [(10, 118), (4, 60), (1, 195), (2, 48)]
        assert [line.traits for line in roster.lines] == [[], [], ["veteran"], ["green"]]


def test_a_type_that_cannot_be_placed_is_refused_by_name_until_it_has_a_role(army):
    army.write_text("name,type,men,role\nAlf,Goliath,2,\nBert,Rifle squad,many,\n")
    said = refusal("import", army, "--rules", "own")
    assert "line 2: 'Goliath' names no role" in said and "line 3: the men 'many'" in said
    army.write_text("name,type,men,role\nAlf,Goliath,1.2E+01,anti-tank\n")
    assert read_roster(army, rules.get("own")).lines[0].men == 12
    assert ask("import", army, "--rules", "own")["units"][0]["type"] == "anti-tank"


def test_a_generated_enemy_matches_a_list_on_any_scale_of_points(army):
    army.write_text("type,count,points\nRifle squad,9,4\nSherman,2,9\n")
    setting = Setting("random", "dice-bag", 1)
    setting.bring(read_roster(army, setting.start.rules), 0)
    theirs = sum(setting.start.rules.worth(u) for u in setting.start.units if u.side)
    assert 48 <= theirs <= 60


@pytest.mark.parametrize("name", library.shipped("campaigns"))
def test_every_campaign_converts_by_role(name):
    old, new = (
        theatre.load_campaign(name),
        Setting("campaign", name, 1, rulebook=rules.get("alternating")).start,
    )
    assert new.rules.name == "Alternating" and new.places.keys() == old.places.keys()
    for side in (0, 1):
        assert [f.name for f in new.sides[side].formations] == [
            f.name for f in old.sides[side].formations
        ]
    tanks = [
        sum(
            war.rules.tables["units"][u.type]["symbol"].startswith("tank")
            for u in war.units.values()
        )
        for war in (old, new)
    ]
    assert tanks[0] == tanks[1]


def test_only_a_rulebook_stands_in_for_a_campaigns_rules():
    assert "converts only to a rulebook" in refusal(
        "new", "a", "--campaign", "crete", "--rules", "cards"
    )


@pytest.mark.parametrize("what", [("--campaign", "normandy", "--rules"), ("--random-campaign",)])
def test_a_squad_keeps_its_losses_and_the_enemy_what_it_has_learnt(tmp_path, army, what):
    army.write_text("name,type,men,count\nSection,Infantry squad,10,12\n")
    path = tmp_path / "war.solo"
    assert run("new", path, *what, "side-by-side", "--roster", army, "--seed", 2).exit_code == 0
    game = to_battle(Session.open(path)).game
    battle, units = game.engagement, game.engagement.scenario.units
    squad = next(unit for unit in units if unit.name.startswith("Section"))
    ended = tuple(unit.but(strength=6) if unit is squad else unit for unit in units)
    learned = {"men/tank/men/": (1.0, 4.0)}
    war = game.war.play(battle.settle(Report(None, "dusk", 8, ended, learned)))
    assert war.chance.count == 4
    war = war.play((1, 6, 2, 1))
    assert (
        rules.get("own").presenter.state(war.world.unit(squad.id).but(type="infantry"))[0]
        == "7 men"
    )
    assert (squad.strength, war.world.unit(squad.id).strength) == (10, 7)
    assert (
        stage(
            game.war.world.but(learned=war.world.learned), clash_at(game.war.world, battle.site)
        ).learned
        == learned
    )


def test_the_page_asks_about_a_type_and_keeps_the_rulebook():
    page = TestClient(create_app(OpenGames()), base_url="http://127.0.0.1/api/")
    content = base64.b64encode(b"type,men\nGoliath,2\nRifle squad,8\n").decode()
    wanted = {
        "answers": {"name": "../Club", "unit": "cm", "move": 8},
        "army": {"name": "a.csv", "content": content},
    }
    found = page.post("editors/rulebooks/army", json=wanted).json()
    assert (found["types"], found["fault"]) == ([["Goliath", ""], ["Rifle squad", "infantry"]], "")
    assert (
        "a.csv: line 2: 'Goliath'"
        in page.post("editors/rulebooks/games", json=wanted).json()["refusal"]
    )
    assert not list(saves.home().glob("**/*.*"))
    wanted["army"]["roles"] = {"Goliath": "anti-tank"}
    key = page.post("editors/rulebooks/games", json=wanted | {"play": "crete"}).json()["key"]
    assert Session.open(saves.path_of(key)).game.rules.tables["units"]["infantry"]["move"] == 20
    assert page.get("start").json()["rulebooks"] == [{"id": "club.toml", "name": "../Club"}]
    for stray in ({"kept": "../club.toml"}, {"play": "../war.toml"}):
        assert page.post("editors/rulebooks/games", json=stray).status_code == 404


@pytest.mark.parametrize("name", ["sikrenvaara", "lingevres", "la-fiere", "juvelize", "singling"])
def test_a_scenario_of_any_rule_set_converts_to_a_rulebook(name):
    old = setting_for("scenario", name, 1, "", None).start
    new = setting_for("scenario", name, 1, "", None, rulebook=rules.get("dice-bag")).start
    assert new.rules.id == "own" and rules_of(new).setup(new).prompt
    assert {unit.side for unit in new.units} == {0, 1} and new.objectives
    if not old.table.hexes:
        for was, now in zip(old.objectives, new.objectives, strict=True):
            assert (was.name, was.holder) == (now.name, now.holder)
            assert now.at[0] / new.table.width == pytest.approx(was.at[0] / old.table.width, 0.01)
