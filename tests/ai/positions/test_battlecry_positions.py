"""Positions for what the command-card opponent must weigh."""

from random import Random

import pytest

from ai.battles import positions
from campaigns import rules
from campaigns.engine import no_sight, no_way
from campaigns.rules.battlecry.actions import Fire
from campaigns.rules.battlecry.calls import Call
from campaigns.rules.battlecry.fight_back import Decline, FightBack
from campaigns.rules.battlecry.movement import Move
from tests.hexboard import HexBattle, at
from tests.tabletop import scenario, unit


def card(*args, **more):
    return HexBattle(*args, **more).choice().order.card


def goal(name, holder=None):
    return {"objectives": [{"name": "Post", "at": at(name), "held_by": holder}]}


def fired(orders):
    return [(order.unit, order.target) for order in orders if isinstance(order, Fire | Call)]


def test_it_plays_the_card_for_the_section_with_the_fighting():
    south = "rifles a2, rifles b2, rifles c2, hmg l4"
    assert card(south, "rifles l5", hand="attack-left skirmish-right") == "skirmish-right"


def test_it_keeps_the_big_card_when_a_small_one_does_the_job():
    south = "hmg g4, flak-88 e3, flak-88 i3"
    hand = "assault-centre skirmish-centre"
    assert card(south, "rifles g5", "wood f3 h3 e4 h4", hand=hand) == "skirmish-centre"
    assert card("hmg g4, hmg f4, hmg h5", "rifles g5", hand=hand) == "assault-centre"


def test_with_nothing_to_do_it_sheds_a_useless_card():
    assert card("flak-88 g3", "rifles a9", hand="probe-centre hit-and-run") == "hit-and-run"


def test_its_reasons_never_name_a_card_that_it_keeps():
    choice = HexBattle("hmg g4", "rifles g5", hand="probe-centre bombard rally").choice()
    (shown,) = [s.label for s in choice.weighed if not s.secret]
    assert shown.startswith("Probe Centre")
    assert len(choice.weighed) == 3


@pytest.mark.parametrize(
    ("last", "played"),
    [("assault-centre", "counter-attack"), ("skirmish-centre", "skirmish-centre")],
)
def test_it_spends_counter_attack_only_on_a_card_worth_copying(last, played):
    battle = HexBattle("hmg g4, hmg f4, hmg h5", "rifles g5", hand="counter-attack skirmish-centre")
    assert battle.change(lambda draft: draft.notes.update(last1=last)).choice().order.card == played


@pytest.mark.parametrize(("gap", "answer"), [("g3", FightBack), ("c3", Decline)])
def test_it_spends_fight_back_only_on_a_good_shot(gap, answer):
    battle = HexBattle(f"rifles {gap}", "rifles h3" if gap == "g3" else "rifles g3")
    battle.deal(1, "fight-back").say("all-out").fire("fire r1 at xr1", "")
    choice = battle.choice()
    assert isinstance(choice.order, answer)
    assert bool(choice.reason) == (answer is FightBack)


def test_it_orders_the_unit_with_the_best_shot():
    orders = HexBattle(
        "rifles e1, hmg g4, rifles i2", "rifles g5", hand="skirmish-centre"
    ).ai_orders()
    assert fired(orders) == [("s-mg1", "n-r1")]


def test_it_finishes_off_a_weak_unit_rather_than_wound_a_nearer_one():
    battle = HexBattle("gun-heavy g3", "rifles e3, rifles j3").edit("n-r2", strength=1)
    assert fired(battle.ai_orders()) == [("s-fg1", "n-r2")]


def test_it_prefers_a_target_that_cannot_retreat():
    assert fired(HexBattle("gun-heavy g7", "rifles e7, rifles g9").ai_orders())[0][1] == "n-r2"


def test_it_retreats_into_cover():
    battle = HexBattle("rifles g4", "rifles g5", "building g6").say("all-out")
    assert battle.fire("fire r1 at xr1", "flag").choice().order.path == (at("g6"),)


def test_it_pulls_a_last_figure_out_of_the_fire():
    battle = HexBattle("rifles g4, rifles a1", "tiger g7, hmg m9", "building g3").edit(
        "s-r1", strength=1
    )
    battle.ai_orders()
    assert battle.hex("s-r1") == "g3"


def test_it_advances_before_contact_and_stays_on_an_objective_that_it_holds():
    marching = HexBattle("rifles g2", "rifles a9", **goal("g5"))
    marching.ai_orders()
    assert marching["s-r1"].at[1] == 2
    holding = HexBattle("rifles g5", "rifles a9", **goal("g5", "s"))
    assert not any(isinstance(order, Move) for order in holding.ai_orders())


def test_it_goes_round_by_the_bridge():
    river = "river a4 b4 c4 d4 e4 f4 g4 h4 i4 j4 k4 l4, bridge h4"
    battle = HexBattle("panther g3", "rifles g9", river, **goal("i8"))
    battle.ai_orders()
    assert battle["s-t1"].at[1] > 3


def test_a_lone_officer_joins_a_unit_and_is_not_lured_forward():
    battle = HexBattle("officer e2, flak-88 a1, rifles g3", "rifles g9", hand="skirmish-centre")
    battle.ai_orders()
    assert battle.hex("s-o1") == battle.hex("s-r1")


def test_an_observer_calls_for_fire():
    orders = HexBattle("observer g2, battery-heavy", "rifles g8").ai_orders()
    assert fired(orders) == [("s-fo1", "n-r1")]


def test_infantry_rides_to_a_far_objective_and_gets_out():
    battle = HexBattle("rifles b2, truck c2", "flak-88 a9, tiger b9", "wood a8 b8 c9", **goal("l7"))
    for _ in range(7):
        battle.deal(0, "all-out-offensive").ai_orders()
        battle.skip()
    assert "Load" in battle.told(0)
    assert battle.world.table.distance(battle["s-r1"].at, at("l7")) <= 1
    assert battle.hex("s-r1") != battle.hex("s-v1")


def test_engineers_dig_in_on_ground_that_they_keep():
    battle = HexBattle("engineers g5", "tiger g9", **goal("g5", "s"))
    battle.ai_orders()
    assert "digs in" in battle.told(0)


def test_engineers_bridge_a_river_that_their_tanks_must_cross():
    river = "river a5 b5 c5 d5 e5 f5 g5 h5 i5 j5 k5 l5 m5"
    south = "engineers g4, sherman f1, sherman g1, sherman h1, sherman i1"
    battle = HexBattle(south, "flak-88 a9", river, **goal("g8"))
    for _ in range(2):
        battle.deal(0, "all-out-offensive").ai_orders()
        battle.skip()
    assert [piece.kind for piece in battle.world.notes["built"]] == ["bridge"]


def test_engineers_clear_mines_that_bar_the_way():
    battle = HexBattle("engineers g4", "rifles a9", **goal("g5"))
    battle.change(lambda draft: draft.notes.update(mines=(at("g5"),))).ai_orders()
    assert battle.world.notes["mines"] == ()


def test_a_rearguard_leaves_on_its_turn_and_not_before():
    def leaves(turn):
        battle = HexBattle("sherman g2", "rifles a9", sides=({"exit_turn": turn}, {}))
        battle.ai_orders()
        return battle["s-t1"].status == "withdrawn"

    assert (leaves(1), leaves(2)) == (True, False)


def test_it_plans_again_around_the_players_word():
    battle = HexBattle("rifles g2", "rifles a9", **goal("g5")).say("all-out")
    first = battle.choice().order.legs[0].to
    battle.position = battle.position.correct(no_way(battle["s-r1"], first))
    assert battle.choice().order.legs[0].to != first
    battle = HexBattle("gun-heavy g3", "rifles e3, rifles k3")
    battle.position = battle.position.correct(no_sight(battle["s-fg1"], battle["n-r1"]))
    assert fired(battle.ai_orders()) == [("s-fg1", "n-r2")]


def test_it_does_not_know_where_hidden_mines_are():
    def orders(mines):
        battle = HexBattle("panther g5", "rifles g9", options=({}, {"mines": 3}))
        return battle.say(mines).turn("all-out-offensive").choice()

    assert orders("mine f7 g7 h7") == orders("mine a7 b7 c7")


def test_rush_and_hold_play_the_card_that_orders_most():
    battle = HexBattle("rifles a2, rifles b2, hmg l4", "rifles l5", hand="attack-right probe-left")
    assert {battle.choice(level).order.card for level in ("rush", "hold")} == {"probe-left"}


def test_any_mix_of_units_fights_to_a_result():
    book, rng = rules.get("battlecry"), Random(1)
    for seed, levels in enumerate([("regular", "regular"), ("regular", "random")]):
        armies = [
            [unit("truck"), *map(unit, rng.sample(list(book.types), 5)), unit("hmg", arrives=2)]
            for _ in range(2)
        ]
        built = scenario("battlecry", *armies, options=({"mines": 4},) * 2, turns=8)
        assert list(positions(built, levels, seed))[-1].world.result
