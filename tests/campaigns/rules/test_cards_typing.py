"""The card rules at the keyboard: deals, short orders, Enter, and corrections."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ai.battles import positions
from campaigns.engine import Decision, Deployment, worded
from campaigns.errors import Illegal, Refusal, Unreadable
from campaigns.files.scenarios import load_scenario
from campaigns.rules.cards.activation import Activation
from campaigns.rules.cards.evasion import KeepCard
from campaigns.rules.cards.orders import Fire, Move, Pass
from tests.card_table import CardBattle
from tests.tabletop import piece, scenario, unit

FARM = piece("building", "North Farm", rect=[10, 22, 4, 4])


def column(*north):
    south = [unit("infantry", 10, 4), unit("infantry", 14, 4), unit("mortar", 20, 2)]
    return CardBattle(south, list(north) or [unit("tank", 34, 34)], [FARM])


def contact():
    north = [unit("tank", 10, 14), unit("infantry", 14, 14), unit("infantry", 34, 34)]
    return column(*north).deal()


@pytest.mark.parametrize(
    "line",
    [
        "ks 10h 2d ac",
        "KS,TH,2D,1C",
        "k♠ 10♥ 2♦ a♣",
        "ks10h2dac",
        "king of spades 10 hearts 2 d ace c",
    ],
)
def test_a_whole_deal_is_typed_on_one_line(line):
    assert column().prompt.parse(line) == ("KS", "10H", "2D", "AC")


def test_the_deal_lists_the_units_in_order_and_may_come_in_parts():
    battle = column()
    assert battle.asked().endswith("(i1), your Infantry 2 (i2), your Mortar 1 (m1), Tank 1 (xt1).")
    battle.say("2s 3s")
    assert battle.asked().endswith("order: your Mortar 1 (m1), Tank 1 (xt1).")
    for line, why in (("3s", "dealt already"), ("4h 4h", "more often"), ("11h", "not a card")):
        with pytest.raises(Unreadable, match=why):
            battle.say(line)
    battle.say("ks qs")
    assert battle.world.rules.presenter.status(battle.view) == [
        "Cards to play: K♠ m1, Q♠ xt1, 3♠ i2, 2♠ i1."
    ]


@pytest.mark.parametrize(
    "line", ["move i1 n 6", "move n 6", "move north", 'move 6" n', "move to 10,10", "move 10,10"]
)
def test_the_unit_that_is_up_need_not_be_named(line):
    assert column().deal().say(line)["s-i1"].at == (10, 10)


@pytest.mark.parametrize("line", ["fire", "fire i1", "fire xi1", "fire i1 xi1", "fire i1 at xi1"])
def test_ways_to_fire(line):
    battle = contact()
    assert battle.prompt.parse(battle.view, line) == Fire("s-i1", "n-i1")


@pytest.mark.parametrize("line", ["fire i2 at xi1", "withdraw i2", "pass m1", "fire i2"])
def test_another_unit_must_wait_for_its_card(line):
    with pytest.raises(Illegal, match="K♥ is up"):
        contact().say(line)


def test_enter_takes_the_best_shot_and_keeps_the_card():
    battle = contact()
    assert battle.prompt.default(battle.view) == Fire("s-i1", "n-i1")
    assert battle.enter().prompt.default(battle.view) == KeepCard("n-i1")


def test_enter_turns_to_an_enemy_on_the_flank():
    battle = CardBattle([unit("at-gun", 10, 10)], [unit("tank", 18, 10)]).deal()
    assert battle.prompt.default(battle.view) == Move("s-at1", (10, 10), (90,))


def test_one_line_sends_several_units_and_enter_takes_them_there():
    battle = column().deal().say("move i1 i2 toward north farm")
    assert (battle["s-i1"].at[1] > 9, battle["s-i2"].at) == (True, (14, 4))
    assert "Waiting" not in battle.told(1)
    assert not battle.world.view(1).secret
    while battle.world.turn < 6:
        battle.deal() if battle.position.chance else battle.enter()
    assert all(battle.world.table.features_at(battle[u].at) for u in ("s-i1", "s-i2"))
    assert battle.deal().prompt.default(battle.view) == Pass("s-i1")


def test_a_march_finds_the_bridge():
    river = piece("river", "Dives", line=[[0, 12], [36, 12]], width=2)
    terrain = [river, piece("bridge", "Span", rect=[26, 12, 3, 4]), FARM]
    battle = CardBattle([unit("tank", 10, 4)], [unit("tank", 34, 34)], terrain)
    battle.deal().say("move toward farm")
    while battle.world.turn < 7:
        battle.deal() if battle.position.chance else battle.enter()
    assert battle.world.table.features_at(battle["s-t1"].at)[0].name == "North Farm"


def test_an_order_for_a_later_card_costs_nothing_and_comes_before_a_shot():
    battle = contact().say("move i2 s 2")
    assert battle.prompt == Activation(0, "s-i1")
    assert battle.say("pass").enter()["s-i2"].at == (14, 2)


def test_a_march_gives_way_to_a_shot_and_a_pass_ends_it():
    battle = column(unit("infantry", 10, 20)).deal().say("move toward 10,34").next_turn()
    assert battle.prompt.default(battle.view) == Fire("s-i1", "n-i1")
    battle.say("pass").correct("place xi1 at 34,34").next_turn()
    assert battle.prompt.default(battle.view) == Pass("s-i1")


def test_a_battery_with_nothing_in_view_is_not_asked():
    battle = CardBattle([unit("battery"), unit("infantry", 2, 2)], [unit("tank", 34, 34)]).deal()
    assert battle.prompt.forced(battle.view) == Pass("s-b1")
    assert battle.say("pass").prompt.forced(battle.view) is None


def test_each_base_can_be_faced_when_deploying_or_correcting():
    built = scenario("cards", [unit("tank")], [unit("tank")])
    position = built.rules.setup(built)
    position = position.play(position.prompt.options(position.world.view(1))[0])
    position = position.play(
        position.prompt.parse(position.world.view(1), "move t1 to a6 facing e/w")
    )
    assert sorted(built.rules.facings(position.world.units["n-t1"])) == [90, 270]
    battle = contact().correct("place i1 at 9,4 facing s/w")
    assert built.rules.facings(battle["s-i1"]) == (180, 270)


@pytest.mark.parametrize("answers", [(), ("evade",)])
@pytest.mark.parametrize("line", ["no sight i1 xi1", "out of range i1 xi1", "remove xi1"])
def test_a_correction_that_stops_a_shot_costs_neither_card(line, answers):
    battle = contact().say("fire xi1", *answers)
    held = battle.world.notes["cards"]
    assert battle.correct(line).prompt == Activation(0, "s-i1")
    assert battle.world.notes == {"cards": held}


def test_a_target_found_to_be_in_cover_keeps_its_card():
    battle = contact().say("fire xi1", "evade").correct("in cover xi1").say(6)
    assert battle.hits("n-i1") == 3
    assert "n-i1" in battle.world.notes["cards"]


def test_a_removed_unit_loses_its_card():
    assert contact().correct("remove i1").prompt == Activation(0, "s-i2")


def test_the_table_can_overrule_an_arc():
    battle = CardBattle([unit("at-gun", 10, 10)], [unit("tank", 18, 16)]).deal()
    with pytest.raises(Illegal, match="in its arc") as refused:
        battle.say("fire xt1")
    assert battle.overrule(refused.value.fix).say("fire xt1", "keep", 2).hits("n-t1") == 3


WORDS = "move fire face smoke withdraw pass evade keep to toward at along facing and / , n ne 6 0"
WORDS += " 999 10,4 10,14 99,1 i1 i2 m1 xt1 xi1 xi9 d4 farm n/e n/e/s - nan"


@given(st.lists(st.sampled_from(WORDS.split()), max_size=5), st.sampled_from(WORDS.split()[:8]))
def test_any_line_is_obeyed_or_refused_in_words(words, verb):
    for battle in (contact(), contact().say("pass", "pass"), contact().say("fire xt1")):
        before = battle.position
        try:
            battle.say(" ".join([verb, *words]))
        except Refusal as refusal:
            assert worded(str(refusal), 0).endswith((".", "?", "xr2"))
            assert battle.position is before


def test_cant_takes_back_a_shelling_or_an_air_attack():
    for firer in ("battery", "aircraft"):
        south = [unit(firer), unit("infantry", 10, 4)]
        battle = CardBattle(south, [unit("infantry", 10, 14)]).deal()
        before = battle.position
        shot = next(e for e in battle.say("fire xi1", 1).events if e.kind == "shot")
        battle.position = before
        assert not battle.overrule(shot.vetoes[0]).prompt.shots(battle.view)


def test_a_shipped_battle_takes_at_most_150_typed_lines():
    """With a line for every order that Enter would not give, and no marches to shorten it."""
    typed = [0, 0]
    played = list(positions(load_scenario("saint-manvieu"), ("regular", "regular"), 1))
    for before, after in zip(played, played[1:], strict=False):
        if isinstance(asked := before.prompt, Decision) and not isinstance(asked, Deployment):
            view = before.world.view(asked.side)
            typed[asked.side] += before.play(asked.default(view)) != after
    assert 0 < max(typed) <= 150
