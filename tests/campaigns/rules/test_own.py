"""A player's rulebook: who acts, the orders, the markers, and the results that they report."""

from random import Random

import pytest

from ai.players import choose
from campaigns import rules
from campaigns.engine import Call, Deployment, Throw, worded
from campaigns.engine.correction_parsing import parse_correction
from campaigns.errors import Illegal, Unreadable
from campaigns.rules.own.estimates import Shot, factors
from campaigns.rules.own.results import Harm
from campaigns.tactics import tactics_for
from tests.own_table import battle, rulebook
from tests.tabletop import piece, unit

LINE = [unit("infantry", 20, 10), unit("infantry", 40, 10)]
ENEMY = [unit("infantry", 20, 28), unit("machine-gun", 40, 28), unit("tank", 60, 44)]
WOOD = piece("wood", "Mill Wood", rect=[20, 10, 4, 4])


def acting(game):
    return game.prompt.side, game.world.notes["orders"]


def enemy_fires(book=None):
    game = battle(book or rulebook(), LINE, ENEMY, [WOOD])
    return game.say("done", "fire mg1 at xi1")


def test_side_by_side_each_side_orders_all_its_units():
    game = battle(rulebook(activation="sides"), LINE, ENEMY).say("move i1 n 3", "move i2 n 3")
    assert game.say("done").prompt.side == 1
    assert game.say("done").world.turn == 2


def test_alternating_goes_unit_by_unit_and_the_longer_side_finishes():
    game, sides = battle(rulebook(activation="alternating"), LINE, ENEMY), []
    while game.world.turn == 1:
        sides.append(game.prompt.side)
        game.say("done")
    assert sides == [0, 1, 0, 1, 1]


def test_a_bag_holds_a_token_for_each_unit_that_has_yet_to_act():
    game = battle(rulebook(activation="bag"), LINE, ENEMY)
    assert not game.prompt.always
    assert [float(odds) for odds, _ in game.prompt.branches()] == [0.4, 0.6]
    game.say("enemy", "hold t1")
    assert [float(odds) for odds, _ in game.prompt.branches()] == [0.5, 0.5]
    assert acting(game.say("mine", "done", "mine", "done")) == (1, 1)


def test_a_die_of_points_limits_the_orders():
    game = battle(rulebook(activation="points", command_die=4, command_bonus=0), LINE, ENEMY)
    assert isinstance(game.prompt, Throw) and game.prompt.sides == 4
    with pytest.raises(Illegal, match="You have 1 order"):
        game.say(1, "move i1 i2 n 3")
    assert acting(game.say("hold i1", 3)) == (1, 3)


def test_the_table_names_a_side_or_a_unit_or_ends_the_turn():
    game = battle(rulebook(activation="table"), LINE, ENEMY).say("xmg1")
    with pytest.raises(Illegal):
        game.say("hold t1")
    assert choose("regular", game.view, game.prompt, Random(0)).order.actors() == ("n-mg1",)
    assert game.say("hold mg1", "xmg1").prompt.unit == "n-mg1"
    assert game.say("hold mg1", "end").world.turn == 2


def test_a_move_takes_the_best_order_that_reaches_and_goes_no_further_than_the_longest():
    game = battle(rulebook(), LINE, ENEMY).say("move i1 n 6", "move i2 n 11")
    assert "Advance" in game.told(0) and "Dash" in game.told(0)
    assert {option.actors() for option in game.prompt.options(game.view)} == {(), ("s-i1",)}
    with pytest.raises(Illegal, match='can move 12"'):
        battle(rulebook(), LINE, ENEMY).say("move i1 n 15")
    with pytest.raises(Illegal, match='can move 6"'):
        battle(rulebook(), LINE, ENEMY).say("advance i1 n 9")


def test_the_enemy_names_its_order_its_target_and_the_cover():
    call = enemy_fires().prompt
    assert isinstance(call, Call) and call.always and call.obvious == "nothing"
    assert "(xmg1): Fire at your Infantry 1 (i1), in Mill Wood" in worded(call.text, 0)


@pytest.mark.parametrize(
    ("said", "men", "marks"),
    [
        ("nothing", 10, set()),
        ("pin", 10, {"pin 1"}),
        ("2 pins", 10, {"pin 2"}),
        ("3", 7, {"pin 1"}),
        ("2 men and 2 pins, immob", 8, {"pin 2", "immobilised"}),
        ("destroyed", 0, set()),
        ("10", 0, set()),
        ("it failed its order", 10, set()),
    ],
)
def test_a_result_is_one_word(said, men, marks):
    target = enemy_fires().say(said).world.units["s-i1"]
    assert (target.strength, target.marks, target.status == "lost") == (men, marks, not men)


@pytest.mark.parametrize(
    ("said", "why"),
    [
        ("11", "only 10 men"),
        ("7 pins", "at most 6"),
        ("-2", "whole"),
        ("pn", "'pin'"),
        ("1.5", "whole"),
    ],
)
def test_a_result_that_cannot_be_is_refused(said, why):
    with pytest.raises((Illegal, Unreadable), match=why):
        enemy_fires().say(said)


def test_the_player_may_report_a_shot_and_its_result_in_one_line():
    game = battle(rulebook(), LINE, ENEMY).say("fire i1 at xi1: 2 men")
    assert game.world.units["n-i1"].strength == 8
    with pytest.raises(Illegal, match="only 3 men"):
        game.say("fire i2 at xmg1 4")


def test_a_unit_that_failed_its_order_goes_back_and_does_not_fire():
    game = battle(rulebook(), LINE, ENEMY).say("done", "move i1 s 4", "fire i1 at xi1", "failed")
    assert game.world.units["n-i1"].at == (20, 28)
    game.say("move mg1 s 4")
    game.position = game.position.correct(parse_correction(game.world.view(0), "failed"))
    assert game.world.units["n-mg1"].at == (40, 28)
    assert {option.actors() for option in game.prompt.options(game.view)} == {(), ("n-t1",)}


def test_a_marker_with_a_test_is_tested_before_the_enemy_moves():
    game = battle(rulebook(), LINE, ENEMY).say("fire i1 at xi1: pin", "done", "move i1 s 4")
    assert game.say("failed").world.units["n-i1"].at == (20, 28)


def test_a_counted_marker_stops_from_its_count_and_a_rally_takes_it_off():
    book = rulebook(markers=[{"name": "shock", "counted": True, "stops": "move", "stops_at": 2}])
    game = battle(book, LINE, ENEMY).say("fire i1 at xi1: 3 shock", "fire i2 at xmg1: shock")
    with pytest.raises(Illegal, match="cannot move with its markers"):
        game.say("move i1 s 3")
    game.say("move mg1 s 3", "regroup i1", "2")
    assert game.world.units["n-i1"].marks == {"shock 1"}
    fix = parse_correction(game.world.view(0), "set xi1 shock 4")
    assert game.position.correct(fix).world.units["n-i1"].marks == {"shock 4"}


def test_a_marker_that_ends_by_itself_lasts_a_whole_turn():
    book = rulebook(markers=[{"name": "ducked", "stops": ["fire"], "ends": "turn"}])
    game = enemy_fires(book).say("ducked", "done")
    with pytest.raises(Illegal, match="cannot fire"):
        game.say("fire i1 at xi1")
    assert not game.say("done", "done").world.units["s-i1"].marks


def test_an_ambush_fires_once_at_a_unit_that_moves_into_its_sight():
    game = battle(rulebook(), LINE, ENEMY).say("done", "watch mg1", "done", "move i2 n 2")
    assert game.prompt.about == ("n-mg1", "s-i2")
    assert game.say("1", "move i1 n 2").position.chance is None


def test_taking_cover_lasts_until_the_next_order():
    game = battle(rulebook(), LINE, ENEMY, [WOOD]).say("duck i1", "duck i2")
    world = game.world
    assert [world.rules.cover(world, u) for u in world.army(0)] == ["hard", "soft"]
    assert not game.say("done", "move i2 n 1").world.units["s-i2"].marks


def test_an_assault_moves_into_contact_and_asks_what_each_side_lost():
    game = battle(rulebook(), [unit("infantry", 20, 18)], ENEMY).say("dash i1 at xi1", "4", "2")
    mine, theirs = game.world.units["s-i1"], game.world.units["n-i1"]
    assert (mine.at, mine.strength, theirs.strength) == ((20, 25), 8, 6)


def test_terrain_slows_bars_and_blinds_as_the_rulebook_says():
    field = piece("field", "Corn", rect=[30, 19, 50, 8])
    book = rulebook(terrain={"field": {"foot": 0.25, "vehicles": 0, "sight": 2}})
    game = battle(book, LINE, ENEMY, [field])
    for line, why in (("fire i1 at xi1", "cannot see"), ("move i1 n 9", "counts as")):
        with pytest.raises(Illegal, match=why):
            game.say(line)
    with pytest.raises(Illegal, match="cannot enter Corn"):
        game.say("done", "move t1 to 50,22")


def test_a_mortar_fires_by_an_observers_sight():
    hill = piece("hill", "Knoll", rect=[20, 19, 8, 6])
    alone = battle(rulebook(), [unit("mortar", 20, 10)], ENEMY, [hill])
    with pytest.raises(Illegal, match="cannot see"):
        alone.say("fire m1 at xi1")
    seen = battle(rulebook(), [unit("mortar", 20, 10), unit("observer", 2, 28)], ENEMY, [hill])
    assert seen.say("fire m1 at xi1: 1").world.units["n-i1"].strength == 9


def test_a_unit_in_cover_is_hidden_until_it_fires():
    copse = piece("wood", "Copse", rect=[40, 28, 5, 5])
    game = battle(rulebook(hidden=True), LINE, ENEMY, [copse])
    assert "n-mg1" not in game.world.view(0).units
    assert "n-mg1" in game.say("done", "fire mg1 at xi2").world.view(0).units


@pytest.mark.parametrize(
    ("changes", "winner"), [({}, 1), ({"victory": "losses"}, 0), ({"breaks_at": 10}, 0)]
)
def test_the_rulebook_says_how_long_a_battle_is_and_how_it_is_won(changes, winner):
    farm = [{"name": "Farm", "at": [20, 28]}]
    game = battle(rulebook(turns=1, **changes), LINE, ENEMY, objectives=farm)
    game.say("fire i2 at xmg1: destroyed")
    while game.prompt:
        game.say("done")
    assert game.world.result.winner == winner


def test_a_type_takes_what_it_does_not_say_from_its_role():
    book = rulebook(
        unit="cm",
        table=[180, 120],
        units=[{"name": "Tiger", "armour": 4}, {"name": "Fire team", "role": "infantry", "men": 5}],
    )
    tiger, team = book.tables["units"]["tiger"], book.tables["units"]["fire-team"]
    assert (tiger["like"], tiger["points"], tiger["range"]) == ("tank", 200, 120)
    assert (team["strength"], team["points"], team["vs_men"]) == (5, 50, 0.75)
    kills = [book.presenter.odds("gun", kind, 10)["destroyed"] for kind in ("tiger", "tank")]
    assert kills[0] < 0.6 * kills[1]
    assert {"type": "fire-team"} in book.muster(Random(0))


# A rulebook that its ratings misjudge: machine guns are twice as deadly, and cover is worthless.


def secret_result(shot, rng):
    deadly = 2 if shot.firer.type == "machine-gun" else 1
    odds = shot._replace(learned={}, cover="", share=shot.share * deadly).odds()
    return rng.choices(list(odds), list(odds.values()))[0]


def test_the_estimates_and_the_choices_move_toward_a_hidden_combat_table():
    book, rng = rulebook(markers=[]), Random(1)
    trench = piece("trench", "Pit", rect=[30, 10, 5, 5])
    south = [unit("infantry", 30, 10), unit("infantry", 44, 12), unit("machine-gun", 8, 2)]
    north = [unit("machine-gun", 30, 26), unit("infantry", 36, 26)]

    def skirmish(learned):
        return battle(book, south, north, [trench], learned=learned).say("done")

    def choice(learned):
        """Between a squad in a trench at close range, and one in the open at long range."""
        ranged = [unit("infantry", 30, 10), unit("infantry", 48, 18)]
        game = battle(
            book, ranged, [unit("machine-gun", 30, 26)], [trench], learned=learned, turns=1
        )
        game.say("done")
        return choose("regular", game.view, game.prompt, Random(0)).order.aim()

    learned = {}
    for number in range(40):
        game = skirmish(learned)
        for line in (f"fire mg1 at xi{1 + number % 2}", f"fire i1 at xi{2 - number % 2}"):
            world, (firer, target) = game.say(line).world, game.prompt.about
            pair = world.units[firer], world.units[target]
            game.say(secret_result(Shot(book, {}, *pair, world.apart(*pair), ""), rng))
        learned = game.world.learned
    weapons, covers = factors(book, learned)
    assert factors(book, {}).covers["men/hard"] == 0.4
    assert 0.8 <= covers["men/hard"] <= 1.2
    assert 1.6 <= weapons["men/machine-gun/men"] <= 2.4
    assert 0.8 <= weapons["men/infantry/men"] <= 1.25
    assert (choice({}), choice(learned)) == ("s-i2", "s-i1")


def test_fire_that_is_reported_only_when_it_hits_does_not_look_deadlier():
    book, rng, learned = rulebook(), Random(2), {}
    world = battle(book, LINE, ENEMY).world
    shot = Shot(book, {}, world.units["s-i1"], world.units["n-i1"], 18, "", 0.5)
    odds = shot.odds()
    for face in rng.choices(list(odds), list(odds.values()), k=300):
        men = int(face[0]) if face[0].isdecimal() else 0
        harm = Harm(men, (("pin", 1),) * ("pin" in face))
        learned = shot._replace(learned=learned).taught(harm, only_hits=True)
    assert 0.8 <= factors(book, learned).weapons["men/infantry/men"] <= 1.2


def test_the_enemy_enters_the_players_building_only_by_an_assault():
    barn, goal = piece("building", "Barn", rect=[30, 24, 6, 6]), {"name": "Barn", "at": [30, 24]}
    book = rulebook(orders=[{"name": "Dash", "move": 2}, {"name": "Fire", "fire": 1}])
    south, north = [unit("infantry", 28, 22)], [unit("infantry", 30, 34)]
    game = battle(book, south, north, [barn], objectives=[goal]).say("done")
    (offer, *_) = (offer for offer in tactics_for(game.view).offers(game.prompt) if offer.actions)
    (move,) = (action for action in offer.actions if action.kind == "move")
    table = game.view.table
    assert table.places and not any(table.place_at(table.lattice.points[n]) for n in move.cells)


def test_a_unit_may_assault_an_enemy_in_its_own_building():
    barn = piece("building", "Barn", rect=[30, 24, 6, 6])
    game = battle(rulebook(), [unit("infantry", 28, 22)], [unit("infantry", 32, 26)], [barn])
    assert game.say("assault i1 at xi1", "2", "nothing").world.units["n-i1"].strength == 8


def test_an_assault_from_the_doorstep_goes_inside():
    barn = piece("building", "Barn", rect=[30, 24, 6, 6])
    game = battle(rulebook(), [unit("infantry", 30, 20)], [unit("infantry", 30, 26)], [barn])
    world = game.say("assault i1 at xi1", "2", "nothing").world
    assert world.table.place_at(world.units["s-i1"].at).name == "Barn"


def test_the_enemy_assaults_one_who_is_already_in_contact():
    game = battle(rulebook(), [unit("machine-gun", 30, 20)], [unit("infantry", 30, 23)]).say("done")
    order = choose("regular", game.view, game.prompt, Random(0)).order
    assert order.say(game.view) == "assault i1 at xmg1"


def test_only_a_vehicle_is_offered_a_vehicles_marker():
    for target, offered in (("xi1", False), ("xt1", True)):
        game = battle(rulebook(), [unit("gun", 30, 10)], ENEMY).say(f"fire g1 at {target}")
        assert ("immobilised" in dict(game.prompt.answers)) == offered


def test_the_stand_in_combat_teaches_nothing():
    game = enemy_fires()
    assert game.play(game.prompt.sample(Random(0))).world.learned == {}
    assert enemy_fires().say("nothing").world.learned


@pytest.mark.parametrize("starter", rules.starters())
def test_rush_fires_and_moves(starter):
    far, farm = [unit("infantry", 30, 46)], [{"name": "Farm", "at": [30, 24]}]
    game = battle(rules.get(starter), LINE, far, objectives=farm)
    rng = Random(0)
    while game.world.turn < 3 and (prompt := game.prompt):
        if isinstance(prompt, Call | Throw):
            game.play(prompt.sample(rng))
        elif not isinstance(prompt, Deployment):
            game.play(choose("rush", game.view, prompt, rng).order)
    kinds = {event.kind for event in game.events}
    assert {"shot", "move"} <= kinds
