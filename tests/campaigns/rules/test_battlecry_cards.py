"""The deck, each card, and what a player types."""

from collections import Counter
from random import Random

import pytest

from campaigns.engine import Deal, Position
from campaigns.errors import Illegal, Refusal
from campaigns.rules.battlecry.cards import deck
from campaigns.rules.battlecry.fight_back import Response
from tests.hexboard import HexBattle
from tests.playing import guessed
from tests.tabletop import Battle, unit

LINE = "rifles a3, rifles b3, rifles c3, rifles d3, rifles d2, rifles g3, sherman h3, pak-36 l3"


def playing(card, south=LINE, north="rifles a9", **more):
    return HexBattle(south, north, **more).turn(card)


def movers(battle):
    return [battle[name].label for name in battle.prompt.reach(battle.view)]


def test_the_deck_has_43_order_cards_and_17_special_ones_besides_fight_back():
    world = HexBattle("rifles g3", "rifles g7", options=({"fight_back": False}, {})).world
    plain = ("skirmish", "probe", "attack", "assault", "coordinated", "all-out")
    assert Counter(card.startswith(plain) for card in deck(world, 0).elements()) == {1: 43, 0: 17}
    assert deck(world, 1) - deck(world, 0) == {"fight-back": 2}


@pytest.mark.parametrize(("options", "size"), [({}, 5), ({"hand": 3, "command": -1}, 2)])
def test_hands_are_dealt_in_secret(options, size):
    battle = Battle("battlecry", [unit("rifles")], [unit("rifles")], options=(options, {}))
    deal = battle.prompt
    assert (type(deal), deal.count, deal.seen_by, len(deal.bag)) == (Deal, size, 0, 62)
    battle.play(("bombard", "bombard", "rally", "leadership", "leadership")[:size])
    assert "Bombard" in battle.told(0)
    assert "Bombard" not in battle.told(1) + repr(battle.world.view(1).secret)


def test_a_side_draws_after_its_turn_and_reshuffles_when_the_deck_is_out():
    battle = HexBattle("rifles g3", "rifles g7", hand="rally bombard bombard leadership leadership")
    rest = deck(battle.world, 0) - Counter(battle.world.secrets[0]["hand"])
    battle.change(lambda draft: draft.notes.update(discards0=tuple(rest.elements())))
    battle.say("bombard", "done")
    assert (len(battle.world.secrets[0]["hand"]), battle.world.notes["discards0"]) == (5, ())


def test_a_guessed_hand_fits_the_discards():
    battle = HexBattle("rifles g3", "rifles a9").turn("all-out-offensive", "done")
    view = battle.world.view(1)
    hands = [guessed(view, Random(seed)).secrets[0]["hand"] for seed in range(40)]
    assert {len(hand) for hand in hands} == {5}
    assert len(set(hands)) > 30
    assert not any("all-out-offensive" in hand for hand in hands)


def test_only_a_card_in_hand_is_played_unless_the_cards_are_real():
    with pytest.raises(Refusal, match="no card in your hand"):
        HexBattle("rifles g3", "rifles g7", hand="rally").say("play bombard")
    real = Battle("battlecry", [unit("hmg")], [unit("hmg")], options=({"real_cards": True}, {}))
    assert real.prompt.seen_by == 1
    real.play(real.prompt.sample(Random(1))).say("play probe right", "done")
    assert "Draw a card." in real.told(0)


@pytest.mark.parametrize("typed", ["play probe-left", "Probe Left", "probe l", "pl", "play pl"])
def test_ways_to_name_a_card(typed):
    battle = HexBattle(LINE, "rifles a9", hand="probe-left probe-right rally").say(typed)
    assert battle.world.notes["card"] == "probe-left"


@pytest.mark.parametrize(("card", "most"), [("skirmish", 1), ("probe", 2), ("attack", 3)])
def test_a_section_card_orders_so_many_units(card, most):
    battle = playing(f"{card}-left")
    assert movers(battle) == ["r1", "r2", "r3", "r4", "r5"]
    with pytest.raises(Illegal, match="none is left"):
        battle.say(f"order r1-r{most + 1}")
    with pytest.raises(Illegal, match="in your centre"):
        battle.say("move r6 to g4")
    assert len(movers(battle.say(f"order r1-r{most}"))) == most


def test_an_assault_orders_a_whole_section_and_the_far_side_has_its_own_left():
    battle = playing("assault-left", north="rifles a9, hmg m9").say("order r1-r5", "done")
    assert movers(battle.turn("assault-left")) == ["mg1"]


def test_coordinated_attack_orders_one_in_each_section():
    battle = playing("coordinated-attack").say("order r5 r1")
    assert movers(battle) == ["r1", "r5", "p1"]


def test_all_move_before_any_fights_and_only_the_ordered_fight():
    battle = playing("skirmish-centre", "rifles g4, rifles f4", "rifles g5").say("order r1", "done")
    for line in ("move r1 to g3", "fire r2 at xr1"):
        with pytest.raises(Refusal):
            battle.say(line)
    assert battle.say("fire r1").prompt.count == 4


def test_enter_gives_spare_orders_to_the_best_shots_and_fires_them():
    battle = playing("probe-centre", "rifles g1, rifles g4, hmg f4", "rifles g5")
    for _ in range(2):
        battle.play(battle.prompt.default(battle.view))
    assert battle.prompt.count == 5
    assert battle.throw("").prompt.count == 4
    assert battle.throw("").prompt.side == 1


def test_bombard_fires_twice_or_moves_three():
    battle = playing("bombard", "gun-medium g3, pak-36 a3, rifles m1", "rifles g6")
    assert movers(battle) == ["fg1", "p1"]
    battle.say("move p1 to d3", "done", "done").throw("infantry").throw("infantry")
    assert (battle["n-r1"].strength, battle.prompt.side) == (2, 1)


def test_counter_attack_copies_the_last_card_with_left_and_right_swapped():
    battle = playing("probe-left", north="rifles a9, hmg m9").say("done")
    assert movers(battle.turn("counter-attack")) == ["r1"]
    assert "Counter-Attack, as Probe Right" in battle.told(0)


def test_forced_march_moves_one_sections_infantry_two_hexes_and_fires():
    battle = playing("forced-march", north="rifles a7").say("move r1 to a5")
    assert movers(battle) == ["r2", "r3", "r4", "r5"]
    assert battle.dice_for("fire r1 at xr1") == 3


def test_fire_and_hold_adds_a_die_and_allows_no_move():
    battle = playing("fire-and-hold", north="rifles g5")
    assert (movers(battle), battle.dice_for("fire r6 at xr1")) == ([], 4)
    with pytest.raises(Illegal, match="not among them"):
        battle.say("fire t1 at xr1")


def test_leadership_orders_officers_with_their_units_and_adds_a_die():
    battle = playing("leadership", "rifles g3, officer g3, rifles a3", "rifles g5")
    assert (movers(battle), battle.dice_for("fire r1 at xr1")) == (["r1", "o1"], 5)


def test_construct_fieldworks_digs_in_three_units_instead_of_acting():
    battle = playing("construct-fieldworks", north="rifles g5")
    for line in ("fire r6 at xr1", "move r1 to a4", "dig r1 r2 r3 r6"):
        with pytest.raises(Illegal):
            battle.say(line)
    battle.say("dig r1 t1 r6", "done").turn("all-out-offensive")
    assert battle.dice_for("fire r1 at xr6") == 1


def test_hit_and_run_moves_fires_and_moves():
    battle = playing("hit-and-run", "sherman g3, rifles a1", "rifles g7")
    battle.say("move t1 to g5").fire("fire t1 at xr1", "infantry")
    with pytest.raises(Illegal):
        battle.say("fire t1 at xr1")
    assert battle.say("move t1 to g3", "done").hex("s-t1") == "g3"
    assert battle.prompt.side == 1


def test_short_of_supplies_sends_a_unit_to_its_back_row():
    battle = playing("short-of-supplies", north="tiger g5, officer g5").say("send xt1")
    assert battle.hex("n-t1") == battle.hex("n-o1") == "g9"


def test_rally_restores_a_figure_for_each_matching_symbol():
    battle = HexBattle("rifles g3, sherman h3", "rifles g9").edit("s-r1", strength=1)
    battle.turn("rally", "infantry infantry cavalry sabres flag", "rally r1", "rally r1")
    assert (battle["s-r1"].strength, battle["s-t1"].strength, battle.prompt.side) == (3, 3, 1)


def test_reinforcements_bring_on_a_unit_a_figure_short():
    battle = playing("reinforcements").say("cavalry")
    new = battle["s-t2"]
    assert (new.type, new.strength, new.at[1]) == ("sherman", 2, 0)
    assert len(playing("reinforcements").say("flag").world.army(0)) == 8


def test_in_a_campaign_reinforcements_come_only_from_the_roster():
    def after(face):
        battle = HexBattle([unit("rifles", 6, 2), unit("sherman", arrives=9)], "rifles a9")
        world = battle.world.but(scenario=battle.world.scenario.but(rostered=True))
        battle.position = Position.begin(world, battle.position.agenda)
        return [unit.label for unit in battle.turn("reinforcements", face).world.army(0)]

    assert (after("cavalry"), after("infantry")) == (["r1", "t1"], ["r1"])


@pytest.mark.parametrize(("face", "status"), [("sabres", "lost"), ("infantry", "table")])
def test_a_sharpshooter_kills_an_officer_on_sabres(face, status):
    battle = playing("sharpshooter", "rifles a3", "rifles k3, officer k3").say("fire at xo1", face)
    assert battle["n-o1"].status == status


def test_a_sharpshooter_needs_sight():
    battle = playing("sharpshooter", "rifles a3", "officer k3", terrain="wood d3")
    assert battle.prompt.side == 1


def attacked(faces, theirs="fight-back"):
    battle = HexBattle("rifles g4", "hmg g5", theirs=theirs).say("all-out")
    return battle.fire("fire r1 at xmg1", faces)


def test_fight_back_answers_an_attack_out_of_turn_and_draws_at_once():
    battle = attacked("infantry").say("yes")
    assert (battle.prompt.side, battle.prompt.count) == (1, 5)
    battle.throw("infantry infantry")
    assert (battle["s-r1"].strength, len(battle.world.secrets[1]["hand"])) == (2, 5)


def test_fight_back_needs_the_card_and_a_unit_still_in_place():
    assert not isinstance(attacked("", theirs="rally").prompt, Response)
    assert not isinstance(attacked("flag").say("g6").prompt, Response)


def test_declining_to_fight_back_shows_the_enemy_nothing():
    assert attacked("").say("no").told(0) == attacked("", theirs="rally").told(0)


@pytest.mark.parametrize(
    ("line", "end"),
    [
        ("move t1 to g5", "g5"),
        ("move t1 to 6,4", "g5"),
        ("move t1 to wood", "g4"),
        ("move t1 n 2", "g5"),
        ("move t1 east", "i3"),
        ("move t1 toward xr1", "e3"),
    ],
)
def test_ways_to_type_a_move(line, end):
    battle = playing("all-out-offensive", "sherman g3", "rifles a3", terrain="wood g4")
    assert battle.say(line).hex("s-t1") == end


def test_no_line_gives_anything_but_an_order_or_a_refusal():
    south = "rifles g3, truck g3, officer g3, engineers f3, observer a1, battery-light, hmg h3"
    battle = HexBattle(south, "rifles g5, officer a9", "river f4")
    words = "r1 v1 o1 s1 fo1 ar1 mg1 xr1 xo1 to at on with f4 g4 z9 n 2 3,3 2.5,1 and off toward"
    rng, prompts = Random(1), [battle.position]
    prompts += [battle.say("all-out").position, battle.say("done").position]
    prompts += [battle.say("fire mg1 at xr1").throw("flag").position]
    understood = 0
    for position in prompts * 600:
        decision = position.prompt
        tail = rng.choices(words.split(), k=rng.randrange(5))
        line = " ".join([rng.choice(list(decision.verbs)), *tail])
        try:
            position.play(decision.parse(position.world.view(decision.side), line))
        except Refusal:
            continue
        understood += 1
    assert 50 < understood < 2000
