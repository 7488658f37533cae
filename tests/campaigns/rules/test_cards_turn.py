"""The card rules: the order of play, moving, and leaving the table."""

import pytest

from campaigns.errors import Illegal
from campaigns.rules.cards.activation import Activation
from tests.card_table import FAR, CardBattle, duel, hits
from tests.tabletop import piece, unit


def order_of_play(battle):
    order = []
    while isinstance(battle.prompt, Activation):
        order.append(battle.prompt.unit)
        battle.say("pass")
    return order


def test_cards_play_from_king_to_ace_and_suits_break_ties():
    south = [unit("infantry", x, 2) for x in (5, 10, 15)]
    north = [unit("infantry", x, 34) for x in (5, 10, 15)]
    battle = CardBattle(south, north).say("as 9d 9s kc 9c 9h")
    assert order_of_play(battle) == ["n-i1", "s-i3", "n-i3", "s-i2", "n-i2", "s-i1"]
    assert len(battle.prompt.bag) == 52


def test_a_unit_moves_or_shoots_and_never_both():
    battle = duel("tank", "infantry").say("move n 2")
    assert battle.prompt.unit == "n-i1"
    battle = duel("tank", "infantry")
    hits(battle)
    assert battle.prompt.unit == "n-i1"


@pytest.mark.parametrize("kind", ["battery", "aircraft"])
def test_off_table_support_acts_only_on_a_red_card(kind):
    def sides(card):
        battle = CardBattle([unit(kind), unit("infantry", 2, 2)], FAR).say(f"{card} 3s 2s")
        return len(order_of_play(battle))

    assert [sides(card) for card in ("kh", "kd", "ks", "kc")] == [3, 3, 2, 2]


def test_command_shifts_a_sides_cards_by_a_rank():
    def first(command):
        options = ({"command": command}, {})
        return CardBattle([unit("tank", 2, 2)], FAR, options=options).say("8s 9c").prompt.side

    assert (first(0), first(1)) == (1, 0)


def test_reserves_come_on_in_time_for_the_deal():
    battle = CardBattle([unit("tank", 2, 2), unit("infantry", arrives=2)], FAR).deal()
    assert order_of_play(battle) == ["s-t1", "n-i1"]
    assert battle.prompt.count == 3
    assert [(e.kind, e.turn) for e in battle.position.events][-2:] == [("turn", 2), ("deploy", 2)]


def mover(kind, *terrain):
    return CardBattle([unit(kind, 10, 4)], FAR, terrain).deal()


@pytest.mark.parametrize(("kind", "move"), [("infantry", 6), ("tank", 12), ("armoured-car", 18)])
def test_each_type_has_its_move_and_roads_add_nothing(kind, move):
    battle = mover(kind, piece("road", "Lane", line=[[10, 0], [10, 36]]))
    with pytest.raises(Illegal, match=f'can move {move}"'):
        battle.say(f"move n {move + 0.5}")
    assert battle.say("move n").world.army(0)[0].at == (10, 4 + move)


@pytest.mark.parametrize("kind", ["building", "field"])
def test_a_move_into_cover_is_at_most_six_inches(kind):
    battle = mover("tank", piece(kind, "Farm", rect=[10, 13, 4, 4]))
    with pytest.raises(Illegal, match='6" into Farm'):
        battle.say("move n 7.5")
    battle = mover("tank", piece(kind, "Farm", rect=[10, 11, 4, 4]))
    assert battle.say("move n 6")["s-t1"].at == (10, 10)


def test_only_infantry_enters_woods():
    wood = piece("wood", "Copse", rect=[10, 9, 4, 4])
    assert mover("infantry", wood).say("move n 5")["s-i1"].at == (10, 9)
    with pytest.raises(Illegal, match="cannot enter Copse"):
        mover("tank", wood).say("move n 5")


@pytest.mark.parametrize("kind", ["swamp", "lake"])
def test_marsh_and_lakes_are_impassable_and_a_move_cannot_bend_round_them(kind):
    battle = mover("infantry", piece(kind, "Mere", rect=[10, 6, 1, 1]))
    with pytest.raises(Illegal, match="cannot enter Mere"):
        battle.say("move n 2")
    with pytest.raises(Illegal, match="no clear straight line"):
        battle.say("move n 4")


@pytest.mark.parametrize("kind", ["bridge", "ford"])
def test_a_river_is_crossed_only_at_a_bridge_or_a_ford(kind):
    river = piece("river", "Dives", line=[[0, 8], [36, 8]], width=2)
    with pytest.raises(Illegal, match="no clear straight line"):
        mover("tank", river).say("move n 8")
    crossing = piece(kind, "Crossing", rect=[10, 8, 3, 4])
    assert mover("tank", river, crossing).say("move n 8")["s-t1"].at == (10, 12)


def test_a_unit_withdraws_by_its_own_edge():
    battle = CardBattle([unit("infantry", 5, 7), unit("tank", 9, 7)], FAR).deal()
    with pytest.raises(Illegal, match="cannot reach the south edge"):
        battle.say("withdraw")
    assert battle.say("pass", "withdraw t1")["s-t1"].status == "withdrawn"
