"""The card rules: indirect fire, smoke and aircraft."""

import pytest

from campaigns.engine import Throw
from campaigns.errors import Illegal
from tests.card_table import BOOK, RESERVE, CardBattle, duel, hits, shelling
from tests.tabletop import piece, unit


@pytest.mark.parametrize("firer", ["mortar", "artillery", "battery"])
@pytest.mark.parametrize("observer", ["infantry", "armoured-car"])
def test_indirect_fire_needs_no_arc_and_cannot_be_evaded(firer, observer):
    battle = shelling(firer, observer).say("fire xi1")
    assert isinstance(battle.prompt, Throw)
    assert battle.say(3).hits("n-i1") == 5


def test_indirect_fire_needs_an_observer_with_the_target_in_its_arc():
    with pytest.raises(Illegal, match="needs infantry or an armoured car"):
        shelling("battery", "tank").say("fire xi1")
    with pytest.raises(Illegal, match="No observer.*arc"):
        shelling("mortar", facing=180).say("fire xi1")


def test_a_new_target_takes_a_turns_pause():
    battle = shelling("mortar").say("fire xi1", 1).next_turn()
    with pytest.raises(Illegal, match="a turn's pause"):
        battle.say("fire xi2")
    battle.say("fire xi1", 1).next_turn().next_turn()
    assert battle.say("fire xi2", 1).hits("n-i2") == 2


def test_a_mortar_firing_directly_needs_no_observer_and_no_pause():
    north = [unit("infantry", 18, 20), unit("infantry", 21, 20)]
    battle = CardBattle([unit("mortar", 18, 10)], north).deal().say("fire xi1", "keep", 1)
    assert battle.next_turn().say("fire xi2", "keep", 1).hits("n-i2") == 2


@pytest.mark.parametrize(("face", "laid"), [(3, False), (4, True)])
def test_smoke_is_laid_on_a_four_and_blocks_sight_until_the_next_turn(face, laid):
    battle = shelling("mortar").say("smoke xi1", face)
    assert [(f.kind, f.points) for f in BOOK.presenter.litter(battle.world)] == laid * [
        ("smoke", ((15, 25), (21, 25)))
    ]
    assert BOOK.sees(battle.world, battle["s-i1"], battle["n-i1"]) != laid
    battle.next_turn()
    assert BOOK.sees(battle.world, battle["s-i1"], battle["n-i1"])


def test_smoke_needs_a_mortar_or_artillery_and_an_observed_spot():
    with pytest.raises(Illegal, match="has no smoke"):
        duel("tank", "tank").say("smoke 18,15")
    with pytest.raises(Illegal, match="has that spot in view"):
        shelling("mortar").say("smoke 34,10")


def sortie(*north, terrain=()):
    south = [unit("aircraft"), unit("infantry", 2, 2)]
    return CardBattle(south, [*north, *RESERVE], terrain).deal()


def test_aircraft_attack_as_at_guns_anywhere_but_in_woods_and_buildings():
    assert hits(sortie(unit("tank", 18, 30))) == 9
    for kind in ("wood", "building"):
        battle = sortie(unit("infantry", 18, 30), terrain=[piece(kind, "It", rect=[18, 30, 4, 4])])
        with pytest.raises(Illegal, match="woods or buildings"):
            battle.say("fire xi1")


def test_an_aa_gun_within_twelve_inches_halves_an_air_attack():
    scored = [hits(sortie(unit("tank", 18, 30), unit("aa-gun", x, 30))) for x in (6, 5)]
    assert scored == [5, 9]
