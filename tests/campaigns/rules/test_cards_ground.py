"""The card rules: cover, sight and arcs."""

import pytest

from campaigns.engine import Measure
from campaigns.errors import Illegal
from campaigns.rules.cards.activation import Activation
from campaigns.table import Tape
from tests.card_table import BOOK, CardBattle, duel, hits
from tests.tabletop import piece, unit


@pytest.mark.parametrize("kind", ["wood", "building", "field", "orchard", "hedge", "wall"])
def test_only_infantry_claims_cover(kind):
    cover = [piece(kind, "Cover", rect=[18, 20, 4, 4])]
    assert hits(duel("infantry", "infantry", cover), 5) == 3
    assert hits(duel("infantry", "at-gun", cover), 5) == 5
    assert hits(duel("at-gun", "tank", cover), 4) == 6


def test_a_trench_covers_guns_too():
    trench = [piece("trench", "Pits", rect=[18, 20, 4, 2])]
    assert [hits(duel("tank", kind, trench), 4) for kind in ("infantry", "mortar", "tank")] == [
        2,
        2,
        6,
    ]


def test_only_tanks_are_hull_down_on_a_hill():
    hill = [piece("hill", "Rise", oval=[18, 20, 6, 6])]
    assert hits(duel("tank", "tank", hill)) == 5
    assert hits(duel("tank", "tank-destroyer", hill)) == 9
    assert hits(duel("tank", "infantry", hill)) == 6


@pytest.mark.parametrize("kind", ["hill", "wood", "building"])
def test_terrain_blocks_sight(kind):
    with pytest.raises(Illegal, match="cannot see"):
        duel("tank", "infantry", [piece(kind, "It", rect=[18, 15, 4, 2])]).say("fire xi1")


@pytest.mark.parametrize("kind", ["river", "field", "lake"])
def test_flat_terrain_does_not(kind):
    assert hits(duel("tank", "infantry", [piece(kind, "It", rect=[18, 15, 4, 2])])) == 6


def test_a_unit_sees_twelve_inches_and_a_close_call_goes_to_the_tape():
    with pytest.raises(Illegal, match='reaches 12"') as refused:
        duel("tank", "infantry", at=(18, 22.5)).say("fire xi1")
    assert refused.value.close
    battle = duel("tank", "infantry", at=(18, 21.5)).say("fire xi1")
    assert isinstance(battle.prompt, Measure)
    assert battle.say("no").prompt == Activation(0, "s-t1")
    assert not battle.prompt.shots(battle.view)


def test_each_base_has_its_own_arc():
    around = [unit("infantry", *at) for at in ((18, 26), (26, 18), (18, 10), (10, 18))]

    def targets(facing):
        battle = CardBattle([unit("tank", 18, 18)], around).deal().say(f"face {facing}")
        battle.next_turn()
        return sorted(shot.target for shot in battle.prompt.shots(battle.view))

    assert targets("n/n") == ["n-i1"]
    assert targets("n/e") == targets("ne") == ["n-i1", "n-i2"]
    assert targets("e/w") == ["n-i2", "n-i4"]


def test_losing_a_base_leaves_the_arc_that_faces_the_firer():
    battle = duel("tank", "tank", at=(14, 18))
    assert BOOK.facings(battle["n-t1"]) == (135, 225)
    hits(battle, 5)
    assert BOOK.facings(battle["n-t1"]) == (135,)


def test_a_shot_is_offered_out_to_twelve_inches_between_base_edges():
    battle = duel("tank", "infantry", at=(18, 23.5))
    built = battle.world.scenario
    view = battle.view.but(scenario=built.but(table=built.table.but(tape=Tape("in", edges=2))))
    assert not battle.prompt.shots(battle.view)
    assert [shot.target for shot in battle.prompt.shots(view)] == ["n-i1"]
