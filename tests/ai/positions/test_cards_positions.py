"""Positions that the opponent must weigh under the card rules."""

from random import Random

import pytest

from ai.battles import fight
from ai.players import choose
from campaigns.engine import Deal, worded
from campaigns.engine.dice import seeded
from campaigns.engine.tables import merged
from campaigns.rules.cards.bases import in_arc
from campaigns.rules.cards.evasion import Evade, KeepCard
from campaigns.rules.cards.orders import Fire, Move, Pass, Withdraw
from campaigns.rules.cards.smoke import Smoke
from tests.card_table import CardBattle
from tests.tabletop import piece, scenario, unit

FAR = [unit("infantry", 35, 35)]


def goal(name, x, y, **more):
    return {"objectives": [{"name": name, "at": [x, y], **more}]}


def play_until(battle, turn, level="regular"):
    """The south plays at that level; the north passes, and keeps its cards."""
    orders, mind = [], None
    while battle.prompt and battle.world.turn < turn:
        if battle.position.chance:
            deals = isinstance(battle.prompt, Deal)
            battle.deal() if deals else battle.play(seeded(battle.prompt, 1))
        elif battle.prompt.side:
            battle.say("done")
        else:
            choice = choose(level, battle.view, battle.prompt, Random(0), mind)
            orders.append(choice.order)
            battle.play(choice.order)
            mind = choice.mind
    return orders


@pytest.mark.parametrize(("firer", "prey"), [("at-gun", "n-t1"), ("mortar", "n-i1")])
def test_it_picks_the_target_that_its_weapon_suits(firer, prey):
    north = [unit("tank", 16, 19, facing=0), unit("infantry", 20, 19, facing=0)]
    friends = [unit("tank", 12, 12), unit("tank", 24, 12)]
    assert CardBattle([unit(firer, 18, 10), *friends], north).deal().choice().order.aim() == prey


def test_it_finishes_a_damaged_unit_before_a_nearer_fresh_one():
    north = [unit("tank", 18, 17), unit("tank", 22, 19)]
    battle = CardBattle([unit("tank", 18, 10)], north).deal().edit("n-t2", strength=3)
    choice = battle.choice()
    assert choice.order == Fire("s-t1", "n-t2")
    assert "at 83%" in choice.reason
    assert "Tank 1" in " ".join(worded(other.label, 0) for other in choice.weighed[1:])
    assert battle.choice("rush").order == battle.choice("hold").order == Fire("s-t1", "n-t1")


def test_it_prefers_a_target_in_the_open():
    north = [unit("infantry", 15, 18), unit("infantry", 22, 19)]
    corn = [piece("field", "Corn", rect=[15, 18, 4, 4])]
    south = [unit("infantry", x, 10) for x in (18, 15, 21)]
    assert CardBattle(south, north, corn).deal().choice().order.aim() == "n-i2"


def shot_at(target, firer):
    south = [unit(target, 18, 14), unit("infantry", 2, 2), unit("tank", 5, 2)]
    battle = CardBattle(south, [unit(firer, 18, 24), *FAR])
    return battle.deal(battle.world.army(1)[0].id).say("fire")


def test_it_evades_when_its_own_shot_would_do_little():
    battle = shot_at("armoured-car", "tank")
    choice = battle.choice()
    assert isinstance(choice.order, Evade)
    battle.play(choice.order).say(1)
    assert battle.world.distance(battle["s-ac1"], battle["n-t1"]) > 13


def test_it_keeps_its_card_when_its_shot_is_worth_more():
    assert shot_at("tank", "armoured-car").choice().order == KeepCard("s-t1")


def test_it_keeps_its_card_for_a_kill_that_it_would_otherwise_evade_from():
    battle = shot_at("armoured-car", "tank").edit("n-t1", strength=1)
    assert battle.choice().order == KeepCard("s-ac1")


def test_rush_never_evades_and_hold_always_does():
    assert shot_at("armoured-car", "tank").choice("rush").order == KeepCard("s-ac1")
    assert isinstance(shot_at("tank", "armoured-car").choice("hold").order, Evade)


def test_it_comes_at_a_gun_from_outside_its_arc():
    north = [unit("at-gun", 18, 22)]
    battle = CardBattle([unit("infantry", 9, 11)], north, **goal("Gun", 18, 22)).deal()
    battle.play(battle.choice().order)
    men, gun = battle["s-i1"], battle["n-at1"]
    assert not in_arc(battle.world.rules, gun, men.at)
    assert in_arc(battle.world.rules, men, gun.at)
    assert battle.world.distance(men, gun) <= 11.5


def test_a_flanked_gun_gets_the_enemy_into_its_arc():
    battle = CardBattle([unit("at-gun", 18, 10)], [unit("tank-destroyer", 27, 10)]).deal()
    battle.play(battle.choice().order).next_turn()
    assert battle.choice().order == Fire("s-at1", "n-td1")


@pytest.mark.parametrize(("kind", "ground"), [("infantry", "building"), ("tank", "hill")])
def test_it_takes_the_cover_that_its_type_can_use(kind, ground):
    terrain = [
        piece("building", "Farm", rect=[15.5, 14, 3, 3]),
        piece("hill", "Rise", rect=[20.5, 14, 3, 3]),
    ]
    battle = CardBattle([unit(kind, 18, 10)], [unit(kind, 18, 28)], terrain, **goal("Lane", 18, 15))
    to = battle.deal().choice().order.to
    assert [feature.kind for feature in battle.world.table.features_at(to)] == [ground]


def test_infantry_goes_forward_to_observe_for_its_guns():
    south = [unit("infantry", 18, 10), unit("artillery", 18, 2), unit("battery")]
    battle = CardBattle(south, [unit("infantry", 18, 26, facing=0)]).deal()
    assert "finds a target" in battle.choice().reason
    assert battle.play(battle.choice().order).choice().order == Fire("s-g1", "n-i1")


def test_a_mortar_that_cannot_hurt_armour_much_screens_its_friend():
    south = [unit("mortar", 18, 2), unit("armoured-car", 18, 16)]
    battle = CardBattle(south, [unit("tank", 17, 26), unit("tank", 19, 26)])
    battle.deal("s-ac1").say("pass")
    assert isinstance(order := battle.choice().order, Smoke)
    battle.play(order).say(4)
    assert not battle.prompt.shots(battle.view)


def test_a_mortar_pauses_to_get_off_a_poor_target():
    south = [unit("mortar", 2, 2), unit("infantry", 18, 16)]
    hill = [piece("hill", "Rise", oval=[14, 26, 4, 4])]
    north = [unit("tank", 14, 26, facing=0), unit("infantry", 22, 26, facing=0)]
    battle = CardBattle(south, north + [unit("tank", x, 35) for x in (2, 28, 31, 34)], hill)
    battle.deal().say("fire xt1", 1).next_turn()
    assert battle.prompt.shots(battle.view) == [Fire("s-m1", "n-t1")]
    assert not isinstance(battle.choice().order, Fire)
    assert battle.next_turn().choice().order == Fire("s-m1", "n-i1")


def test_aircraft_avoid_the_flak():
    north = [unit("tank", 4, 30), unit("aa-gun", 6, 34), unit("tank", 30, 30)]
    battle = CardBattle([unit("aircraft"), unit("infantry", 2, 2)], north).deal()
    assert battle.choice().order == Fire("s-air1", "n-t2")


def test_it_crosses_by_the_bridge_and_then_stays_on_its_objective():
    river = piece("river", "Dives", line=[[0, 12], [36, 12]], width=2)
    terrain = [river, piece("bridge", "Span", rect=[20, 12, 3, 4])]
    battle = CardBattle([unit("tank", 6, 4)], FAR, terrain, **goal("Farm", 6, 20))
    orders = play_until(battle, 10)
    assert battle.world.holders == (0,)
    assert orders[-3:] == [Pass("s-t1")] * 3


def test_an_attack_is_not_frozen_by_one_defender():
    south = [unit("infantry", x, 5) for x in (14, 18, 22)]
    farm = [piece("building", "Farm", rect=[18, 24, 4, 4])]
    battle = CardBattle(
        south, [unit("infantry", 18, 24)], farm, **goal("Farm", 18, 24, held_by="n")
    )
    play_until(battle, 9)
    assert battle.world.result.winner == 0


def test_on_the_last_turn_it_takes_an_objective_rather_than_a_shot():
    battle = CardBattle(
        [unit("tank", 18, 10)], [unit("tank", 26, 14)], turns=1, **goal("Farm", 8, 12)
    )
    play_until(battle, 2)
    assert battle.world.holders == (0,)


def test_a_rearguard_holds_until_its_turn_and_then_leaves():
    sides = ({"exit_turn": 4}, {})
    south = [unit("tank", 18, 10)]
    battle = CardBattle(south, FAR, sides=sides, **goal("Farm", 18, 10, held_by="s"))
    orders = play_until(battle, 6)
    assert orders.index(Withdraw("s-t1")) == 3
    assert battle.world.result.winner == 0


@pytest.mark.parametrize("level", ["regular", "rush", "hold"])
def test_it_does_something_else_when_told_that_it_cant(level):
    for north in ([unit("tank", 18, 19, facing=0)], FAR):
        hill = [piece("hill", "Rise", oval=[8, 14, 6, 6])]
        battle = CardBattle([unit("tank", 18, 10)], north, hill, **goal("Rise", 8, 14)).deal()
        before, order = battle.position, battle.choice(level).order
        battle.events.clear()
        battle.play(order).say(*[1] * isinstance(order, Fire))
        (veto,) = next(event.vetoes for event in battle.events if event.vetoes)
        battle.position = before
        again = battle.overrule(veto).choice(level).order
        assert isinstance(order, Fire | Move)
        assert again != order


@pytest.mark.filterwarnings("error")
def test_it_plays_with_and_against_a_gun_that_a_house_rule_has_dug_in():
    army = [unit("at-gun"), unit("infantry")]
    built = scenario("cards", army, army, turns=3, **goal("Farm", 18, 18))
    tables = merged(built.rules.tables, {"units": {"at-gun": {"move": 0}}})
    built = built.but(rules=built.rules.but(tables=tables))
    assert fight(built, ("regular", "regular"), 1).result
