"""The skirmish rules: fire, its results, melee and spotting. The firer's die comes first."""

import pytest

from campaigns.engine import Measure, no_sight
from campaigns.errors import Illegal, Unreadable
from campaigns.rules.pips.command import Command
from campaigns.rules.pips.squads import points
from tests.tabletop import NO_PLACES, Battle, piece, unit

# Enough men out of the way that one casualty does not end the battle.
RESERVE = unit("pistol", count=20, arrives=50)
RIFLE = unit("rifle", 24, 10)
HOUSE = piece("building", "Mill House", rect=[24, 26, 6, 4])


def battle(south, north, **more):
    return Battle("pips", [*south, RESERVE], [*north, RESERVE], **more).say(6)


def spotted(game):
    return game.edit(enemy(game).id, marks=frozenset())


def duel(kind="rifle", target="rifle", y=25, **more):
    return spotted(battle([unit(kind, 24, 10)], [unit(target, 24, y)], **more))


def enemy(game):
    return game.world.units[next(u.id for u in game.world.scenario.units if u.side == 1)]


def defence(game):
    """The target's sum, as the prompt for its die gives it."""
    return game.say("done", 1).prompt.text.partition("D6 ")[2].rstrip(".")


@pytest.mark.parametrize(
    ("dice", "y", "marks"),
    [
        *(("3 3", 25, set()), ("1 6", 25, set()), ("4 3", 35, set())),
        *(("5 3", 35, {"suppressed"}), ("6 3", 35, {"suppressed"}), ("6 2", 25, {"wounded"})),
    ],
)
def test_the_difference_in_scores_decides_and_only_the_target_suffers(dice, y, marks):
    game = duel().say("done", *dice.split())
    assert (enemy(game).at, enemy(game).marks) == ((24, y), marks)
    assert (game["s-r1"].at, game["s-r1"].marks) == ((24, 10), set())


def test_a_doubled_score_and_a_second_wound_destroy():
    assert enemy(duel().say("done", 5, 1)).status == "lost"
    game = duel().edit("n-r1", "wounded").say("done", 6, 2)
    assert "9 (rolled 6 +3 rifle) against 5" in game.told(0)
    assert enemy(game).status == "lost"


def test_a_wounded_figure_moves_and_fires_at_half():
    game = duel("lmg").edit("s-l1", "wounded")
    with pytest.raises(Illegal, match='can move 5"'):
        game.say("move l1 n 6")
    assert "D6 +3 LMG, halved" in game.say("done").prompt.text


def test_a_push_back_stops_at_the_edge():
    assert enemy(duel("lmg", y=44).say("done", 2, 3)).at == (24, 48)


def test_suppression_costs_a_full_turn_and_then_lifts():
    game = duel(y=20).say("done", 5, 3, 6)
    with pytest.raises(Illegal, match="suppressed"):
        game.say("move r1 s 2")
    assert "points" in game.say("done").prompt.text
    assert defence(game.say(6)) == "+3 rifle -1 suppressed"
    assert not enemy(game.say(6)).marks


def test_two_points_unsuppress_a_figure_or_his_group_at_once():
    game = battle([RIFLE, unit("rifle", 25, 10)], [unit("rifle", 24, 25)])
    game.edit("s-r1", "suppressed").edit("s-r2", "suppressed").say("rally r1", "move all n 2")
    assert points(game.world, 0) == {"": 5}
    assert not game["s-r2"].marks


@pytest.mark.parametrize(
    ("kind", "added"),
    [
        *(("wood", "+1 soft cover"), ("building", "+2 hard cover"), ("trench", "+2 hard cover")),
        *(("bunker", "+3 bunker"), ("hill", "+1 uphill")),
    ],
)
def test_the_ground_adds_to_the_targets_score(kind, added):
    assert defence(duel(terrain=[HOUSE | {"kind": kind}])) == f"+3 rifle {added}"


def test_moving_and_a_shot_from_behind_each_cost_one():
    game = battle([RIFLE], [unit("smg", 24, 25, facing=0)]).say("move r1 n 2", "done")
    assert "+3 rifle -1 moved" in game.prompt.text
    assert "+4 SMG -1 behind" in game.say(1).prompt.text


def test_two_firers_at_most_support_a_third_and_the_volley_is_one_block():
    game = battle([unit("rifle", 18 + 3 * n, 10) for n in range(4)], [unit("rifle", 24, 25)])
    assert defence(game.say("fire all at xr1 together")) == "+3 rifle -2 support"
    assert game.say(6, 1).prompt.text.endswith("D6 +3 rifle.")
    (shot,) = (event for event in game.say(6).events if event.kind == "shot")
    assert shot.wait
    assert len(shot.units) == len(shot.vetoes) == 4


def test_fire_goes_to_the_nearest_unless_a_target_is_named_or_held():
    def sides():
        return battle([RIFLE], [unit("rifle", 24, 30), unit("rifle", 26, 20)])

    assert sides().say("done").prompt.about == ("s-r1", "n-r2")
    assert sides().say("fire r1 at xr1", "done").prompt.about == ("s-r1", "n-r1")
    assert sides().say("volley all at xr1").prompt.about == ("s-r1", "n-r1")
    assert "points" in sides().say("hold r1", "done").prompt.text


def test_a_figure_fires_only_within_its_arc():
    game = battle([RIFLE], [unit("rifle", 35, 20)])
    with pytest.raises(Illegal, match="outside its arc"):
        game.say("fire r1 at xr1")
    assert game.say("turn r1 to xr1", "done").prompt.text.endswith("D6 +3 rifle.")


def test_a_close_range_is_put_to_the_tape():
    game = duel(y=34.5).say("done")
    assert isinstance(game.prompt, Measure)
    assert game.say("yes").prompt.about == ("s-r1", "n-r1")


def test_a_shot_that_the_player_disputes_is_not_taken():
    game = duel().say("done")
    game.position = game.position.correct(no_sight(game["s-r1"], game["n-r1"]))
    assert "points" in game.prompt.text


def test_figures_in_base_contact_suffer_as_one():
    north = [unit("rifle", x, 25) for x in (24, 25, 26, 28)]
    game = battle([RIFLE], north).say("done", 6, 1)
    assert [game[f"n-r{n}"].status for n in (1, 2, 3, 4)] == ["lost", "lost", "lost", "table"]


@pytest.mark.parametrize(
    ("kind", "width"),
    [
        *(("lmg", 3), ("hmg", 5), ("grenade", 4), ("rocket", 3)),
        *(("tank-gun", 5), ("mortar", 4), ("flamethrower", 4)),
    ],
)
def test_a_burst_takes_in_everyone_in_its_area(kind, width):
    y = 18 if kind == "grenade" else 23
    north = [unit("rifle", x, y) for x in (24, 24 + width / 2, 23.8 - width / 2)]
    game = battle([unit(kind, 24, 10)], north).say("done", 6, 1, 1)
    assert [game[f"n-r{n}"].status for n in (1, 2, 3)] == ["lost", "lost", "table"]


def test_nobody_fires_into_his_own_men_unless_told_to():
    def sides():
        return battle([unit("hmg", 24, 5), unit("jeep", 26, 25)], [unit("rifle", 24, 25)])

    assert "points" in sides().say("done").prompt.text
    assert sides().say("volley h1 at xr1", 6, 6, 1)["s-j1"].status == "lost"


def test_a_mortar_fires_at_what_a_friend_can_see_but_not_inside_twelve_inches():
    wood, north = piece("wood", "Wood", rect=[24, 15, 6, 4]), [unit("rifle", 24, 30)]
    with pytest.raises(Illegal, match="cannot see"):
        battle([unit("mortar", 24, 10)], north, terrain=[wood]).say("fire m1 at xr1")
    game = battle([unit("mortar", 24, 10), unit("pistol", 5, 30)], north, terrain=[wood])
    assert game.say("done").prompt.about == ("s-m1", "n-r1")
    with pytest.raises(Illegal, match='from 12"'):
        duel("mortar", y=20).say("fire m1 at xr1")


def test_a_rifleman_has_one_grenade_which_can_damage_a_tank():
    game = duel(target="tank", y=18)
    with pytest.raises(Illegal, match="cannot harm"):
        game.say("fire r1 at xt1")
    assert enemy(game.say("throw r1 at xt1", "done", 6, 2)).marks == {"damaged"}
    with pytest.raises(Illegal, match="no spare grenade"):
        game.say(1, "hold all", "done", 1, "throw r1 at xt1")


def test_a_tank_fires_both_weapons_until_damage_stops_it_and_its_gun():
    game = duel("tank").say("done", 1, 6, 1, 6)
    assert "+5 gun" in game.told(0) and "+5 LMG" in game.told(0)
    game = duel("tank").edit("s-t1", "damaged")
    with pytest.raises(Illegal, match="damaged"):
        game.say("move t1 n 2")
    assert "gun" not in game.say("done", 1, 6).told(0)


def test_a_vehicle_shrugs_off_lesser_results_and_is_wrecked_by_a_second_hit():
    tank = enemy(duel("tank-gun", "tank").say("done", 6, 3))
    assert (tank.at, tank.marks) == ((24, 25), set())
    game = duel("tank-gun", "tank").edit("n-t1", "damaged").say("done", 6, 2)
    assert [wreck.centre for wreck in game.world.rules.presenter.litter(game.world)] == [(24, 25)]


def test_a_crew_that_is_pushed_back_abandons_its_weapon_until_it_returns():
    game = duel(target="hmg").say("done", 4, 1)
    assert (enemy(game).at, enemy(game).marks) == ((24, 31), {"weapon abandoned"})
    with pytest.raises(Illegal, match="pistol"):
        game.say(6, "fire h1 at xr1")
    assert (enemy(game.say("man h1")).at, enemy(game).marks) == ((24, 25), set())


def test_an_assault_goes_fifteen_inches_and_must_end_in_contact():
    game = duel(y=26).say("assault r1 at xr1")
    assert game["s-r1"].at == (24, 25)
    with pytest.raises(Illegal, match='can assault 15"'):
        duel(y=27).say("assault r1 at xr1")
    with pytest.raises(Illegal, match="'assault'"):
        duel(y=18).say("move r1 n 7")


@pytest.mark.parametrize(("kind", "target"), [("hmg", "rifle"), ("jeep", "rifle"), ("smg", "tank")])
def test_crews_and_vehicles_take_no_part_in_assaults(kind, target):
    with pytest.raises(Illegal, match="cannot"):
        duel(kind, target, y=14).say(f"assault all at x{target[0]}1")


@pytest.mark.parametrize(
    ("kind", "traits", "russian", "value"),
    [
        *(("rifle", [], False, "+4 infantry"), ("rifle", ["elite"], False, "+5 elite")),
        *(("rifle", [], True, "+5 elite"), ("rifle", ["militia"], False, "+2 militia")),
        *(("hmg", [], False, "+3 crew"), ("rifle", ["mounted"], False, "+4 cavalry")),
        ("rifle", ["veteran"], False, "+4 infantry +1 veteran"),
        ("rifle", ["green"], False, "+4 infantry -1 green"),
    ],
)
def test_melee_values(kind, traits, russian, value):
    game = battle([RIFLE], [unit(kind, 24, 20, traits=traits)], options=({}, {"russian": russian}))
    assert defence(game.say(f"assault r1 at x{kind[0]}1")) == value


def test_either_side_can_lose_a_melee_and_a_tie_fights_on():
    assert enemy(duel().say("assault r1 at xr1", "done", 6, 1)).status == "lost"
    assert duel().say("assault r1 at xr1", "done", 1, 3)["s-r1"].marks == {"suppressed"}
    assert "in melee" in duel().say("assault r1 at xr1", "done", 3, 3, 1, "done").prompt.text


def test_a_group_assaults_for_one_point_and_only_the_defender_has_cover():
    south = [unit("rifle", x, 14) for x in (23, 24, 25)]
    game = battle(south, [unit("rifle", 24, 26)], terrain=[HOUSE | {"kind": "trench"}])
    spotted(game)
    assert points(game.say("assault r1+ at xr1").world, 0) == {"": 7}
    assert game.say("done").prompt.text.endswith("D6 +4 infantry.")
    assert game.say(1).prompt.text.endswith("+4 infantry +2 hard cover.")


def attack(south=(RIFLE,), north=(), terrain=(HOUSE,), **more):
    return battle(south, [unit("rifle", 24, 25), *north], terrain=terrain, mission="attack", **more)


def test_the_defender_deploys_hidden_even_in_the_open():
    assert enemy(attack()).hidden
    assert not attack()["s-r1"].hidden
    assert enemy(attack(terrain=[])).hidden
    assert not enemy(duel()).hidden


def test_a_hidden_figure_cannot_be_fired_at_even_after_it_fires():
    game = attack().say("done", 1, "done", 1, 6, 6)
    assert "Unspotted fire from Mill House" in game.told(0)
    assert "xr1" not in game.told(0)
    with pytest.raises(Unreadable):
        game.say("fire r1 at xr1")
    assert not enemy(game.say("spot", 5, 3)).hidden


def test_spotting_costs_a_point_and_must_beat_a_rifleman_in_that_cover():
    game = attack(north=[unit("hmg", 28, 24), unit("rifle", 34, 24)]).say("spot mill house", 5, 3)
    assert points(game.world, 0) == {"": 7}
    assert [game[man].hidden for man in ("n-r1", "n-h1", "n-r2")] == [True, False, True]
    with pytest.raises(Illegal, match="has searched"):
        game.say("spot r1 at mill house")


def test_a_figure_may_spot_and_fire_in_one_turn_and_the_enemy_stays_in_view():
    game = attack().say("spot r1 at mill house", 6, 3, "done")
    assert game.prompt.about == ("s-r1", "n-r1")
    assert not enemy(game.say(1, 6, 1, "hold all", "done", 1)).hidden


def test_a_failed_search_reads_the_same_whether_or_not_anyone_is_there():
    def told(x):
        game = battle([RIFLE], [unit("rifle", x, 25)], terrain=[HOUSE], mission="attack")
        return game.say("spot mill house", 4, 3).told(0)

    assert told(24) == told(40)


def test_a_hidden_figure_is_seen_when_it_moves_in_the_open_or_is_walked_into():
    assert not enemy(attack().say("done", 1, "move r1 s 4")).hidden
    assert enemy(attack(values=NO_PLACES).say("done", 1, "move r1 e 2")).hidden
    game = attack([unit("rifle", 24, 18)], terrain=[]).say("move r1 n 10")
    assert (game["s-r1"].at, enemy(game).hidden) == ((24, 23), False)


def test_a_figure_that_moves_out_of_sight_into_cover_is_hidden_again():
    wood = piece("wood", "Deep Wood", rect=[24, 30, 20, 12])
    game = duel(terrain=[wood]).say("hold all", "done", 1, "move r1 n 6", "done", 1, "done", 1)
    assert isinstance(game.prompt, Command)
    assert enemy(game).hidden
    assert "Take off the table" in game.told(0)
