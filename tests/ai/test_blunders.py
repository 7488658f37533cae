"""What players of wargame bots complain of, put to every rule set where it can arise.

The tests in positions/ put each rule set's own cases to `regular`. Here the commander is the one
that a player meets: a veteran, or a regular with a personality.
"""

import math
from random import Random

import pytest

from ai.players import choose
from campaigns import rules
from campaigns.engine import Decision, LineUp
from campaigns.engine.dice import seeded
from campaigns.rules.cards.evasion import KeepCard
from campaigns.rules.metsasota.fire_orders import Call, Hold
from tests.ai.positions.test_cards_positions import shot_at
from tests.card_table import CardBattle
from tests.playing import Playing, play
from tests.tabletop import Battle, piece, scenario, unit

FOOT = {"battlecry": "rifles", "cards": "infantry", "combat": "rifle"}
FOOT |= {"metsasota": "rifle", "pips": "rifle"}
TANK = {"battlecry": "sherman", "cards": "tank", "combat": "sherman"}
TANK |= {"metsasota": "tank", "pips": "tank"}
COVER = {"battlecry": "wood", "cards": "wood", "combat": "building"}
COVER |= {"metsasota": "building", "pips": "building"}

every_rule_set = pytest.mark.parametrize("name", list(FOOT))
commanders = pytest.mark.parametrize(
    "player", ["veteran", "regular:bold", "regular:cautious", "regular:cunning"]
)


def spot(name, across, up):
    table = rules.get(name).table(None)
    at = (table.width * across, table.depth * up)
    return list(table.nearest_cell(at) if table.hexes else table.nearest_spot(at))


def foot(name, across, up):
    return unit(FOOT[name], *spot(name, across, up))


def far_off(name):
    """An enemy who never comes."""
    return [unit(FOOT[name], arrives=99)]


def goal(name, across, up, **more):
    return [{"name": "Post", "at": spot(name, across, up), **more}]


def patch(name, kind, title, across, up, wide=0.1, deep=0.1):
    table = rules.get(name).table(None)
    x, y = spot(name, across, up)
    if table.hexes:
        row = [
            at for at in table.cells() if at[1] == y and abs(at[0] - x) <= wide * table.width / 2
        ]
        return piece(kind, title, hexes=row)
    return piece(kind, title, rect=[x, y, table.width * wide, table.depth * deep])


def a_while(battle):
    """Turns enough for all to move: on hexes a card orders only a few."""
    return 9 if battle.world.table.hexes else 3


def gaps(battle, army):
    post = battle.world.scenario.objectives[0].at
    return [battle.world.table.distance(battle[u.id].at, post) for u in army]


@every_rule_set
@pytest.mark.parametrize("player", ["veteran", "regular:cunning"])
def test_it_has_an_aim_before_contact(name, player):
    south = [foot(name, x, 0.12) for x in (0.15, 0.5, 0.85)]
    battle = Battle(name, south, far_off(name), objectives=goal(name, 0.5, 0.6))
    army = battle.world.army(0)
    before = sum(gaps(battle, army))
    play(battle, player, a_while(battle))
    assert sum(gaps(battle, army)) < before * 0.9


@every_rule_set
@pytest.mark.parametrize("player", ["veteran", "regular:cunning"])
def test_it_neither_leaves_its_objective_nor_shuffles_on_it(name, player):
    cover, held = [patch(name, COVER[name], "Keep", 0.5, 0.4)], goal(name, 0.5, 0.4, held_by="s")
    battle = Battle(name, [foot(name, 0.5, 0.4)], [foot(name, 0.97, 0.97)], cover, objectives=held)
    (start,) = battle.world.army(0)
    # One step to a better window is no shuffle.
    play(battle, player, 4)
    assert sum(e.kind == "move" and start.id in e.units for e in battle.events) <= 1
    post = battle.world.scenario.objectives[0]
    assert battle.world.table.distance(battle[start.id].at, post.at) <= post.radius


@every_rule_set
def test_a_strong_attack_is_not_frozen_by_the_fire_of_a_few(name):
    south = [foot(name, x / 10, 0.25) for x in range(2, 9)]
    north = [foot(name, x, 0.7) for x in (0.45, 0.55)]
    battle = Battle(name, south, north, objectives=goal(name, 0.5, 0.7, held_by="n"), turns=12)
    before = {u.id: u.at[1] for u in battle.world.army(0)}
    play(battle, "regular:cautious", a_while(battle))
    forward = [u for u in battle.world.army(0) if u.at[1] > before.get(u.id, 999)]
    assert len(forward) >= 2


@every_rule_set
def test_it_goes_round_by_the_bridge(name):
    table, y = rules.get(name).table(None), spot(name, 0.7, 0.4)[1]
    line = piece("river", "River", line=[[0, y], [table.width, y]], width=table.depth / 16)
    river = patch(name, "river", "River", 0.5, 0.4, wide=2) if table.hexes else line
    terrain = [river, patch(name, "bridge", "Span", 0.7, 0.4, 0.09, 0.12)]
    south = [unit(TANK[name], *spot(name, 0.45, 0.28))]
    battle = Battle(name, south, far_off(name), terrain, objectives=goal(name, 0.45, 0.7))
    play(battle, "veteran", 2 * a_while(battle) + 1)
    assert battle.world.army(0)[0].at[1] > y


def forest(south, north, terrain=(), points=3):
    north = [*north, unit("leader", 118, 88), unit("truck", 114, 88)]
    cross = [{"name": "Cross", "at": [60, 45]}]
    return Battle("metsasota", south, north, terrain, objectives=cross).say(points)


def cluster(points, *friends):
    south = [unit("leader", 60, 5), unit("battery"), *friends]
    north = [unit("hmg", x, y) for x, y in ((57, 80), (60, 80), (63, 80), (60, 83))]
    battle = forest(south, north, points=points)
    for each in battle.world.army(0) + battle.world.army(1):
        battle.edit(each.id, *["immobilised"] * (each.at[1] != 6))
    return battle


@commanders
def test_it_saves_its_points_to_shell_a_cluster(player):
    battle = cluster(2, unit("rifle", 5, 6))
    assert not [order for order in play(battle, player) if order.actors()]
    assert [order for order in play(battle, player) if isinstance(order, Call)]


@commanders
def test_it_does_not_shell_its_own_men(player):
    battle = cluster(3, *(unit("rifle", x, 77) for x in (57, 60, 63)))
    calls = [order for order in play(battle, player) if isinstance(order, Call)]
    assert all(battle.world.table.distance(call.at, (60, 77)) > 15 for call in calls)


@commanders
def test_a_mortar_does_not_shell_its_own_men(player):
    def fires(*friends):
        south = [unit("mortar", 24, 4), unit("pistol", 24, 14), *friends]
        battle = Battle("pips", south, [unit("rifle", 24, 30)]).say(1)
        for each in battle.world.army(0)[1:]:
            battle.edit(each.id, "suppressed" if each.type == "rifle" else "")
        play(battle, player)
        return any(e.kind == "shot" and "s-m1" in e.units for e in battle.events)

    assert fires()
    assert not fires(unit("rifle", 22.7, 30), unit("rifle", 25.3, 30))


@commanders
def test_it_pins_and_then_closes_in(player):
    wood = [piece("wood", "Mill Wood", rect=[60, 55, 20, 20])]
    south = [unit("hmg", 70, 20), unit("rifle", 60, 35), unit("leader", 60, 5)]
    battle = forest(south, [unit("rifle", 60, 47)], wood)
    play(battle.edit("n-r1", marks=frozenset({"pinned"})), player)
    assert battle["n-r1"].status == "lost"


@commanders
def test_the_leader_is_not_lured_forward(player):
    south = [unit("leader", 60, 22), unit("rifle", 55, 25), unit("rifle", 65, 25)]
    battle = forest(south, [unit("rifle", 60, 55)], points=6)
    play(battle, player)
    assert battle["s-hq1"].at[1] < max(u.at[1] for u in battle.world.army(0) if u.type == "rifle")


@commanders
def test_a_squad_leader_is_not_the_one_sent_into_the_open(player):
    south = [unit("rifle", 22, 8), unit("rifle", 26, 8)]
    post, wood = [{"name": "Post", "at": [24, 18]}], [piece("wood", "Wood", rect=[24, 8, 12, 8])]
    battle = Battle("pips", south, [unit("lmg", 24, 34)], wood, objectives=post, turns=2).say(1)
    (leader,) = [u.id for u in battle.world.army(0) if u.note("leads")]
    assert leader not in [key for order in play(battle, player) for key in order.actors()]


@pytest.mark.parametrize("player", ["veteran", "regular:cautious", "regular:cunning"])
def test_it_does_not_give_a_hidden_base_away_for_a_poor_shot(player):
    terrain = [piece("wood", "Near", rect=[60, 43, 12, 8])]
    terrain += [piece("trench", "Pits", rect=[60, 77, 60, 6])]
    north = [unit("hmg", x, 77) for x in (45, 55, 65, 75)]
    battle = forest([unit("lmg", 61.5, 43.5), unit("leader", 2, 2)], north, terrain, 2)
    for number in range(1, 5):
        battle.edit(f"n-h{number}", marks=frozenset())
    assert Hold("s-l1") in play(battle.edit("s-l1", "immobilised"), player)


@pytest.mark.parametrize("player", ["regular", "veteran", "regular:cautious", "regular:cunning"])
def test_a_hidden_rifleman_lets_a_poor_shot_go(player):
    def fires(*marks):
        terrain = [piece("wood", "Wood", rect=[24, 12, 3, 3])]
        terrain += [piece("building", "Mill", rect=[24, 28, 6, 4])]
        post = [{"name": "Wood", "held_by": "s"}]
        battle = Battle(
            "pips", [unit("rifle", 24, 12)], [unit("rifle", 24, 28)], terrain, objectives=post
        )
        battle.say(1).edit("s-r1", marks=frozenset(marks), notes={"ordered": 1})
        battle.edit("n-r1", marks=frozenset())
        return any(aim.target for aim in battle.choice(player).order.aims)

    assert fires()
    assert not fires("hidden")


@pytest.mark.parametrize("name", ["metsasota", "pips"])
def test_it_does_not_find_hidden_units_by_knowing_where_they_are(name):
    def first_order(across):
        woods = [patch(name, "wood", f"Wood {x}", x, 0.6, 0.15, 0.15) for x in (0.3, 0.7)]
        north = [foot(name, across, 0.6)]
        battle = Battle(name, [foot(name, 0.5, 0.2)], north, woods, objectives=goal(name, 0.5, 0.6))
        battle.edit("n-r1", "hidden").say(3)
        rest = battle.position.agenda[1:]
        return choose("veteran", battle.view, battle.prompt, Random(1), None, rest)

    assert first_order(0.3) == first_order(0.7)


@commanders
def test_it_keeps_a_card_that_is_worth_more_than_the_evasion(player):
    assert shot_at("tank", "armoured-car").choice(player).order == KeepCard("s-t1")


@pytest.mark.parametrize("name", ["combat", "metsasota", "pips"])
@pytest.mark.parametrize("width", [0.02, 0.045, 0.08])
def test_infantry_wades_a_brook_with_no_bridge(name, width):
    table = rules.get(name).table(None)
    y = table.depth * 0.41
    brook = [piece("river", "Brook", line=[[0, y], [table.width, y]], width=table.depth * width)]
    south = [foot(name, 0.5, 0.3), *[unit("leader", 5, 5)] * (name == "metsasota")]
    battle = Battle(name, south, far_off(name), brook, objectives=goal(name, 0.5, 0.55), turns=20)
    play(battle, "regular", 9)
    assert battle.world.holders == (0,)


def test_it_wades_on_under_fire_though_a_move_reaches_no_waypoint():
    brook = [piece("river", "Brook", line=[[0, 30], [120, 30]], width=9)]
    battle = forest([unit("rifle", 61.5, 28.5), unit("leader", 2, 2)], [], brook)
    battle.edit("s-r1", "under fire").ai_orders()
    assert battle["s-r1"].at[1] > 30


@every_rule_set
def test_with_no_objective_it_hunts(name):
    south = [foot(name, x, 0.1) for x in (0.2, 0.3, 0.4)]
    wood = [patch(name, "wood", "Lair", 0.8, 0.8, 0.2, 0.2)]
    battle = Battle(name, south, [foot(name, 0.8, 0.8)], wood, turns=30)
    (prey,), before = battle.world.army(1), battle.world.army(0)
    play(battle, "regular", a_while(battle) + 1)
    after = battle.world.army(0)
    near = [min(battle.world.distance(unit, prey) for unit in army) for army in (before, after)]
    assert near[1] < near[0] * 0.85


def test_machine_guns_with_a_shot_stay_in_their_buildings():
    houses = [piece("building", f"House {x}", rect=[x, 10, 4, 3]) for x in (22, 38)]
    south = [unit("mg", x, 10.5) for x in (22, 38)] + [unit("rifle", x, 16) for x in (27, 33)]
    north = [unit("rifle", x, 33) for x in range(22, 39, 4)]
    held = goal("combat", 0.5, 0.75, held_by="n")
    battle = Battle("combat", south, north, houses, objectives=held)
    *moves, volley = play(battle, "regular")
    assert not {"s-m1", "s-m2"} & {key for order in moves for key in order.actors()}
    assert {"s-m1", "s-m2"} <= set(volley.actors())


@commanders
def test_it_does_not_move_under_its_own_fire_mission(player):
    south = [unit("leader", 60, 30), unit("battery"), *(unit("smg", x, 46) for x in (54, 60, 66))]
    battle = forest(south, [unit("hmg", x, 62) for x in (57, 60, 63)], points=6)
    calls = [order for order in play(battle, player) if isinstance(order, Call)]
    gaps = [math.dist(call.at, base.at) for call in calls for base in battle.world.army(0)]
    assert min(gaps, default=99) > 12
    assert calls or battle["s-s1"].at != (54, 46)


def test_tanks_keep_under_their_flak():
    south = [unit("tank", 18, 20), unit("aa-gun", 18, 7.8)]
    battle = CardBattle(south, [unit("aircraft"), unit("infantry", 35, 35)]).deal()
    for _ in range(2):
        battle.play(battle.choice().order)
    assert battle.world.distance(battle["s-t1"], battle["s-aa1"]) < 12


@every_rule_set
def test_a_defender_is_set_out_where_it_means_to_stay(name):
    cover = [patch(name, COVER[name], "Keep", 0.5, 0.1, 0.2)]
    held = goal(name, 0.5, 0.1, held_by="s")
    built = scenario(name, [unit(FOOT[name])] * 2, [foot(name, 0.9, 0.97)], cover, objectives=held)
    battle = Playing(built.rules.setup(built))
    play(battle, "regular", 2)
    assert not [event for event in battle.events if event.kind == "move" and event.side == 0]


@every_rule_set
def test_it_remembers_where_a_unit_was_set_out(name):
    built = scenario(name, [unit(FOOT[name])], [foot(name, 0.9, 0.97)])
    battle = Playing(built.rules.setup(built))
    while not isinstance(battle.prompt, LineUp):
        battle.play(battle.prompt.options(battle.view)[0])
    choice = choose("regular", battle.view, battle.prompt, Random(0))
    assert {key: trail.at for key, trail in choice.mind.trails.items()} == {
        leg.unit: leg.to for leg in choice.order.legs
    }


def test_outgunned_tanks_go_in_together():
    woods = [piece("wood", f"Wood {x}", rect=[x, 21.6, 9.6, 6.7]) for x in (9, 51)]
    terrain = [piece("hill", "Post", rect=[30, 36, 8, 6]), *woods]
    south = [unit("sherman", 11.25, 17.25), unit("sherman", 56.25, 23.25)]
    held = [{"name": "Post", "held_by": "n"}]
    battle = Battle("combat", south, [unit("panther", 30, 36)], terrain, objectives=held)

    def exposed():
        world = battle.world
        return [u for u in world.army(0) if world.rules.sees(world, u, battle["n-t1"])]

    mind, rng = None, Random(1)
    assert not exposed()
    while battle.prompt and not exposed():
        if not isinstance(battle.prompt, Decision):
            battle.play(seeded(battle.prompt, 1))
        elif battle.prompt.side:
            battle.play(battle.prompt.default(battle.view))
        else:
            choice = choose("regular", battle.view, battle.prompt, rng, mind)
            mind = choice.mind
            battle.play(choice.order)
    assert len(exposed()) > 1
