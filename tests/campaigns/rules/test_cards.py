"""Each rule of the card rules, in the order that their author gives them."""

from fractions import Fraction

import pytest

from campaigns import rules
from campaigns.engine import Measure, Throw
from campaigns.errors import Illegal
from campaigns.rules.cards.activation import Activation
from campaigns.rules.cards.bases import class_of
from campaigns.rules.cards.evasion import Response
from tests.card_table import CardBattle
from tests.tabletop import piece, unit

BOOK = rules.get("cards")
FAR = [unit("infantry", 34, 34)]
RESERVE = [unit("tank", 34, 34), unit("tank", 30, 34)]


def duel(firer, target, terrain=(), at=(18, 20), **more):
    """The south's first unit is up, 10" from a target whose card is still to come."""
    north = [unit(target, *at, **more), *RESERVE]
    return CardBattle([unit(firer, 18, 10)], north, terrain).deal()


def hits(battle, face=6):
    """What the unit that is up scores on the north's first unit, which keeps its card."""
    target = battle.world.army(1)[0]
    battle.say(f"fire x{target.label}")
    if isinstance(battle.prompt, Response):
        battle.say("keep")
    return target.strength - battle.say(face)[target.id].strength


def sixths(*results):
    return {str(n): Fraction(results.count(n), 6) for n in results}


# Odds


@pytest.mark.parametrize(
    ("attack", "results"),
    [
        (("tank", "tank", 10), (2, 3, 5, 6, 8, 9)),
        (("mortar", "infantry", 30, ["cover"]), (1, 2, 3, 3, 4, 5)),
        (("tank", "tank", 10, ["hull-down", "evading"]), (1, 2, 3, 3, 4, 5)),
        (("aircraft", "tank", 99, ["hull-down", "aa"]), (1, 1, 2, 2, 2, 3)),
        (("infantry", "armoured-infantry", 12), (1, 1, 2, 2, 3, 3)),
        (("battery", "at-gun", 200), (1, 2, 3, 4, 5, 6)),
    ],
)
def test_worked_odds(attack, results):
    assert BOOK.odds(*attack) == sixths(*results)


@pytest.mark.parametrize(
    ("firers", "sixes"),
    [
        (("infantry", "armoured-infantry", "armoured-car", "aa-gun"), [6, 6, 3]),
        (("mortar", "artillery", "battery"), [9, 6, 3]),
        (("at-gun", "tank-destroyer", "aircraft"), [3, 3, 9]),
        (("tank",), [6, 6, 9]),
    ],
)
def test_the_firing_table(firers, sixes):
    for firer in firers:
        odds = (BOOK.odds(firer, target, 12) for target in ("infantry", "mortar", "tank"))
        assert [max(map(int, outcomes)) for outcomes in odds] == sixes


@pytest.mark.parametrize(
    ("attack", "why"),
    [
        (("tank", "tank", 12.5), 'reaches 12"'),
        (("mortar", "tank", 49), 'reaches 48"'),
        (("tank", "battery", 5), "off the table"),
        (("tank", "tank-destroyer", 5, ["hull-down"]), "Only a tank"),
        (("tank", "tank", 5, ["aa"]), "only hinders aircraft"),
        (("aircraft", "tank", 5, ["cover"]), "behind a wreck"),
    ],
)
def test_odds_refuse_what_cannot_happen(attack, why):
    with pytest.raises(Illegal, match=why):
        BOOK.odds(*attack)


# Units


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


# Sequence of play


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


# Movement and terrain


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
    battle = mover("tank", piece(kind, "Farm", rect=[10, 11, 4, 4]))
    with pytest.raises(Illegal, match='6" into Farm'):
        battle.say("move n 7")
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


# Observation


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


# Indirect fire


def shelling(firer, observer="infantry", **more):
    south = [unit(firer) if firer == "battery" else unit(firer, 2, 2, facing=180)]
    north = [unit("infantry", 18, 30), unit("infantry", 22, 30), *RESERVE]
    return CardBattle([*south, unit(observer, 18, 20, **more)], north).deal()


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


# Shooting and evading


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


# Elimination


def test_seven_hits_take_a_base_and_fourteen_the_unit():
    battle = duel("infantry", "infantry")
    hits(battle, 6)
    assert BOOK.state(battle["n-i1"]) == ["6 hits"]
    hits(battle.next_turn(), 1)
    assert BOOK.state(battle["n-i1"]) == ["one base"]
    hits(battle.next_turn(), 6)
    assert BOOK.state(battle["n-i1"]) == ["one base", "6 hits"]
    hits(battle.next_turn(), 1)
    assert battle["n-i1"].status == "lost"


def test_the_battle_ends_as_soon_as_half_a_sides_points_are_lost():
    battle = CardBattle([unit("tank", 18, 10)], [unit("infantry", 18, 20), *FAR]).deal()
    hits(battle.edit("n-i1", strength=1))
    assert battle.world.result.winner == 0


def test_a_unit_withdraws_by_its_own_edge():
    battle = CardBattle([unit("infantry", 5, 7), unit("tank", 9, 7)], FAR).deal()
    with pytest.raises(Illegal, match="cannot reach the south edge"):
        battle.say("withdraw")
    assert battle.say("pass", "withdraw t1")["s-t1"].status == "withdrawn"


# Optional rules


@pytest.mark.parametrize(("face", "laid"), [(3, False), (4, True)])
def test_smoke_is_laid_on_a_four_and_blocks_sight_until_the_next_turn(face, laid):
    battle = shelling("mortar").say("smoke xi1", face)
    assert [(f.kind, f.points) for f in BOOK.litter(battle.world)] == laid * [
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


def test_a_wreck_gives_cover_to_whoever_is_behind_it_and_blocks_no_sight():
    battle = duel("tank", "tank")
    hits(battle.edit("n-t1", strength=8), 1)
    assert [(f.kind, f.centre) for f in BOOK.litter(battle.world)] == [("wreck", (18, 20))]
    assert hits(battle.next_turn(), 1) == 2
    battle.say("move n 2").next_turn().say("fire xt1", "yes", 1)
    assert "-50% behind a wreck. Rolled 1: 1 hit." in battle.told(0)


def test_only_armour_leaves_a_wreck():
    battle = duel("tank", "at-gun").edit("n-at1", strength=1)
    hits(battle)
    assert not BOOK.litter(battle.world)
