"""The card rules: direct fire, evading, lost bases and wrecks."""

import pytest

from campaigns.engine import Throw
from campaigns.errors import Illegal
from campaigns.rules.cards.bases import class_of
from campaigns.rules.cards.evasion import Response
from tests.card_table import BOOK, FAR, CardBattle, duel, hits
from tests.tabletop import piece, unit


def test_armoured_infantry_is_armour_until_its_half_track_goes():
    battle = duel("tank", "armoured-infantry")
    assert (class_of(BOOK, battle["n-h1"]), BOOK.pace(battle["n-h1"])) == ("armoured", 12)
    assert hits(battle, 5) == 8
    assert "Leave the half-track there as a wreck" in battle.told(0)
    assert (class_of(BOOK, battle["n-h1"]), BOOK.pace(battle["n-h1"])) == ("infantry", 6)
    assert hits(battle.next_turn(), 4) == 4


@pytest.mark.parametrize("gun", ["mortar", "at-gun", "artillery", "aa-gun"])
def test_a_gun_has_one_arc_and_loses_its_transport_first(gun):
    battle = duel("tank", gun)
    whole = battle.world.army(1)[0]
    assert (BOOK.facings(whole), BOOK.pace(whole)) == ((180,), 12)
    hits(battle.edit(whole.id, strength=8), 1)
    assert "Take off the transport" in battle.told(0)
    assert (BOOK.facings(battle[whole.id]), BOOK.pace(battle[whole.id])) == ((180,), 6)


def test_infantry_behind_its_own_armour_has_cover():
    def behind(kind, x):
        north = [unit("infantry", 18, 20), unit(kind, x, 18)]
        return hits(CardBattle([unit("tank", 18, 10)], north).deal())

    assert (behind("tank", 18), behind("tank", 21), behind("at-gun", 18)) == (3, 6, 6)


def test_infantry_goes_to_ground_for_its_card_and_stays_there_all_turn():
    south = [unit("tank", 18, 10), unit("tank", 21, 10)]
    battle = CardBattle(south, [unit("infantry", 18, 20)]).deal().say("fire xi1")
    assert battle.prompt == Response(1, "s-t1", "n-i1")
    battle.say("evade", 5, "fire xi1", 4)
    assert (battle.hits("n-i1"), battle["n-i1"].at) == (5, (18, 20))
    assert battle.world.turn == 2
    assert hits(battle.deal(), 4) == 4


def test_other_units_retire_out_of_range():
    battle = duel("tank", "tank").say("fire xt1")
    with pytest.raises(Illegal, match='must retire over 12"'):
        battle.say("evade n 1")
    battle.say("evade", 6)
    assert battle.hits("n-t1") == 5
    assert 13 < battle.world.distance(battle["s-t1"], battle["n-t1"]) < 15
    assert battle.prompt.unit == "n-t2"
    assert duel("tank", "tank").say("fire xt1", "evade ne 9", 1)["n-t1"].at == (24.36, 26.36)


def test_an_evader_that_cannot_get_out_of_range_goes_as_far_as_it_can():
    battle = duel("tank", "at-gun", at=(18, 14)).edit("n-at1", strength=7)
    battle.say("fire xat1", "evade", 1)
    assert 9 < battle.world.distance(battle["s-t1"], battle["n-at1"]) <= 10


def test_no_evading_in_cover_from_the_flank_or_after_acting():
    field = [piece("field", "Corn", rect=[18, 20, 4, 4])]
    acted = CardBattle([unit("tank", 18, 10)], [unit("infantry", 18, 20)]).deal("n-i1").say("pass")
    for battle in (duel("tank", "infantry", field), duel("tank", "infantry", facing=0), acted):
        assert isinstance(battle.say("fire xi1").prompt, Throw)


def test_a_veterans_one_counts_as_two():
    south = [unit("infantry", 18, 10, traits=["veteran"])]
    scored = [hits(CardBattle(south, [unit("infantry", 18, 20)]).deal(), n) for n in (1, 2, 3)]
    assert scored == [2, 2, 3]


def test_a_green_units_five_or_six_counts_as_four():
    south = [unit("infantry", 18, 10, traits=["green"])]
    scored = [hits(CardBattle(south, [unit("infantry", 18, 20)]).deal(), n) for n in (3, 5, 6)]
    assert scored == [3, 4, 4]


def test_seven_hits_take_a_base_and_fourteen_the_unit():
    battle = duel("infantry", "infantry")
    hits(battle, 6)
    assert BOOK.presenter.state(battle["n-i1"]) == ["6 hits"]
    hits(battle.next_turn(), 1)
    assert BOOK.presenter.state(battle["n-i1"]) == ["one base"]
    hits(battle.next_turn(), 6)
    assert BOOK.presenter.state(battle["n-i1"]) == ["one base", "6 hits"]
    hits(battle.next_turn(), 1)
    assert battle["n-i1"].status == "lost"


def test_the_battle_ends_as_soon_as_half_a_sides_points_are_lost():
    battle = CardBattle([unit("tank", 18, 10)], [unit("infantry", 18, 20), *FAR]).deal()
    hits(battle.edit("n-i1", strength=1))
    assert battle.world.result.winner == 0


def test_a_wreck_gives_cover_to_whoever_is_behind_it_and_blocks_no_sight():
    battle = duel("tank", "tank")
    hits(battle.edit("n-t1", strength=8), 1)
    assert [(f.kind, f.centre) for f in BOOK.presenter.litter(battle.world)] == [
        ("wreck", (18, 20))
    ]
    assert hits(battle.next_turn(), 1) == 2
    battle.say("move n 2").next_turn().say("fire xt1", "yes", 1)
    assert "-50% behind a wreck. Rolled 1: 1 hit." in battle.told(0)


def test_only_armour_leaves_a_wreck():
    battle = duel("tank", "at-gun").edit("n-at1", strength=1)
    hits(battle)
    assert not BOOK.presenter.litter(battle.world)
