"""What the enemy learns of the player, and what it does about it."""

import math
from random import Random
from statistics import fmean

import pytest

from ai.belief import Belief, Suspicion, Trace
from ai.context import Context
from ai.doctrine import doctrine_for
from ai.forecast import next_spot
from ai.habits import Habits, across
from ai.mind import Mind
from ai.players import choose
from ai.strategy.conduct import Conduct, habits_of, marches_seen
from ai.strategy.intelligence import Enemy
from ai.strategy.planner import map_doctrine
from ai.threat_map import EVERYWHERE
from campaigns import rules
from campaigns.engine import Objective, Unit, rules_of
from campaigns.rules.cards.activation import Activation
from tests import tabletop
from tests.benchmarks.learning import fight, staged
from tests.tabletop import unit
from tests.warroom import Room, force

LEFT, RIGHT, CENTRE = (Conduct(0, across=(at,)) for at in (-0.4, 0.4, 0.0))


def seen(south, turn=1, hidden=()):
    world = tabletop.Battle("metsasota", south, [unit("rifle", 60, 85)]).world
    units = {
        key: u.mark("hidden") if key in hidden else u.unmark("hidden")
        for key, u in world.units.items()
    }
    return Conduct(0).after(world.but(units=units, turn=turn).view(1), ["tank"])


def test_conduct_is_judged_from_the_players_own_edge_and_only_by_what_was_seen():
    army = [unit("rifle", 10, 5), unit("rifle", 20, 5), unit("tank", 100, 25)]
    assert (seen(army).flank, seen(army).armour) == (-1, 1)
    assert (seen(army, hidden=("s-r1", "s-r2")).flank, seen(army, hidden=("s-t1",)).armour) == (
        1,
        None,
    )
    assert seen(army, turn=11) == Conduct(0)


@pytest.mark.parametrize(
    ("battles", "flank"),
    [
        ([LEFT], 0),
        ([LEFT, LEFT], -1),
        ([LEFT, Conduct(0), LEFT], -1),
        ([LEFT, RIGHT, LEFT], 0),
        ([RIGHT, CENTRE, RIGHT], 1),
        ([LEFT] * 9 + [RIGHT] * 4, 1),
    ],
)
def test_a_habit_takes_two_battles_and_can_be_unlearnt(battles, flank):
    assert habits_of(battles, (), {}).flank == flank


def before_deploying(name):
    """The enemy is to defend, and has seen nothing of the player's attack."""
    scenario = staged(rules.get(name), 0, 2)
    position = rules_of(scenario).setup(scenario)
    while not hasattr(position.prompt, "options"):
        position = position.play(position.prompt.sample(Random(0)))
    return position.world.view(1), position.prompt


@pytest.mark.parametrize("name", ["cards", "battlecry"])
def test_it_deploys_towards_the_flank_that_the_player_favours(name):
    view, prompt = before_deploying(name)

    def weight(flank):
        mind = Mind(belief=Belief(habits=Habits(flank)))
        choice = choose("regular", view, prompt, Random(0), mind)
        assert Habits(flank).neglected(view).name not in choice.mind.plan.aims
        awaited = Suspicion(view, mind.belief).awaited
        return fmean(across(view, enemy.spot) for enemy, _ in awaited)

    assert weight(-1) < -0.2 < 0.2 < weight(1)


def test_it_believes_its_eyes_before_a_habit():
    battle = tabletop.Battle("cards", [unit("infantry", 30, 3)], [unit("infantry", 18, 33)])
    view = battle.world.view(1)
    assert (Habits(-1).expected(view), Habits(1).expected(view)) == (0, 1)


def test_it_expects_a_march_by_the_usual_road():
    room = Room([force("Birch")], [force("Elm")], layers={"fog": False}, held="ww-eee")
    before = room.war.view(1)
    assert marches_seen(before, room.turn("move f1 to fen").war.view(1)) == ["birch fen"]

    def guesses(roads):
        lures = dict.fromkeys(before.holders, 1.0)
        enemy = Enemy(before, lures, map_doctrine(), Random(0), roads)
        return (enemy.marching["birch", "fen"] > 0).mean()

    assert guesses({"birch fen": 3}) > guesses({}) + 0.15


def watched(*steps, north=5, **more):
    """Three men's conduct, when all take each step between one look and the next."""
    men, conduct = [unit("rifle", x, north) for x in (50, 60, 70)], Conduct(0)
    world = tabletop.Battle("metsasota", men, [unit("rifle", 60, 85)], **more).world
    for turn, (east, up) in enumerate(((0, 0), *steps), 1):
        units = {
            key: u.unmark("hidden").but(at=(u.spot[0] + east, u.spot[1] + up))
            for key, u in world.units.items()
            if not u.side
        }
        world = world.but(units=world.units | units, turn=turn)
        conduct = conduct.after(world.view(1), [])
    return conduct


@pytest.mark.parametrize(
    ("steps", "pace"),
    [
        ([(0, 12)], 1),
        ([(0, 12), (0, -10)], 1),
        ([(0, 12), (12, 0)], 0),
        ([(0, 0)], None),
    ],
    ids=["straight on", "driven back", "sideways", "still"],
)
def test_moves_that_go_straight_for_a_goal_are_rushing(steps, pace):
    assert watched(*steps).pace == pace


@pytest.mark.parametrize(("player", "pace"), [("rush", 1), ("hold", -1)])
def test_a_yardstick_is_seen_to_rush_or_to_wait(player, pace):
    scenario = staged(rules.get("cards"), 0, 0, player)
    assert fight(scenario, 0, player, 0, Mind())[1].pace == pace


@pytest.mark.parametrize(
    ("steps", "pace"),
    [
        ([(0, 0)], -1),
        ([(0, -10), (0, 10)], -1),
        ([(0, 0)] * 8 + [(12, 0)], None),
        ([], None),
    ],
    ids=["still", "driven back and returned", "a late sally", "seen once"],
)
def test_a_defender_who_keeps_his_posts_is_waiting(steps, pace):
    held = [{"name": "Post", "at": [60, 20], "held_by": "s"}]
    assert watched(*steps, north=20, objectives=held).pace == pace


def raced(habits, halted=()):
    """An enemy tank has an objective ahead on each hand, the western one nearer."""
    objectives = (Objective("West", (6.0, 21.0), 3.0), Objective("East", (33.0, 21.0), 3.0))
    battle = tabletop.Battle("cards", [unit("tank", 16, 3)], [unit("infantry", 18, 33)])
    world = battle.world.but(
        scenario=battle.world.scenario.but(objectives=objectives), holders=(None, None)
    )
    view = world.view(1)
    belief = Belief(habits=habits, halted=frozenset(e.id for e in view.enemies if halted))
    return Context(view, Mind(belief=belief)), view.enemies[0]


@pytest.mark.parametrize(("flank", "way"), [(0, -1), (1, 1)])
def test_one_who_rushes_is_expected_a_move_nearer_to_his_goal(flank, way):
    context, tank = raced(Habits(flank, pace=1))
    x, y = next_spot(context.space, context.mind.belief, tank, 10.0)
    assert (x - 16) * way > 2 and y > 8
    assert 8 <= math.dist((x, y), tank.spot) <= 10.5


def test_a_unit_that_has_halted_is_expected_to_stay():
    context, tank = raced(Habits(pace=1), halted=True)
    assert next_spot(context.space, context.mind.belief, tank, 10.0) == tank.spot
    belief = Belief().after(context.view)
    assert (belief.halted, belief.after(context.view).halted) == (set(), {tank.id})


def test_it_fears_the_side_that_a_rush_is_expected_on():
    def leaning(habits):
        context, _ = raced(habits)
        fire = context.threats.incoming(context.view.friends[0], EVERYWHERE).later[0]
        return fire @ context.space.xy[:, 0] / fire.sum()

    assert leaning(Habits(pace=1)) < leaning(Habits()) < leaning(Habits(1, pace=1))


def test_only_a_defender_waits_for_a_rush_and_only_for_half_the_battle():
    view, _ = before_deploying("cards")
    usual = doctrine_for("cards")

    def waits(view):
        return Habits(pace=1).answer(view, usual)["advance"] < usual["advance"]

    late, attacker = view.but(turn=view.scenario.turns // 2 + 1), view.but(side=0)
    assert (waits(view), waits(late), waits(attacker)) == (True, False, False)


def after_taking_west(habits, *moves):
    """Its tasks once it has one of three objectives, and a defender has made some moves."""
    line = [("West", 5), ("Centre", 18), ("East", 31)]
    objectives = [{"name": name, "at": [x, 15], "held_by": "s"} for name, x in line]
    north = [unit("infantry", x, 15) for x in (3, 5, 7)]
    world = tabletop.Battle("cards", [unit("infantry", 18, 15)], north, objectives=objectives).world
    mind, rng = Mind(belief=Belief(habits=habits)), Random(0)
    for turn, at in enumerate(((18.0, 15.0), *moves), 2):
        units = world.units | {u.id: u.but(at=at) for u in world.army(0)}
        view = world.but(units=units, turn=turn, holders=(1, 0, 0)).view(1)
        mind = mind.prepared(view, Activation(1, view.friends[0].id), rng)
    return {task.aim for task in Context(view, mind).tasks.values()}


def test_it_leaves_no_guard_against_one_who_waits_until_he_makes_for_that_objective():
    waits = Habits(pace=-1)
    assert after_taking_west(Habits()) == {"take", "keep"}
    assert after_taking_west(waits) == after_taking_west(waits, (18.0, 9.0)) == {"take"}
    assert after_taking_west(waits, (13.0, 15.0), (13.0, 15.0)) == {"take", "keep"}


def test_it_goes_for_the_objectives_that_one_who_waits_guards_least():
    line = [("West", 20), ("Centre", 60), ("East", 100)]
    objectives = [{"name": name, "at": [x, 30], "held_by": "s"} for name, x in line]
    south = [unit("rifle", x, 30) for x in (56, 60, 64)]
    north = [unit("rifle", x, 85) for x in (56, 60, 64)]
    world = tabletop.Battle("metsasota", south, north, objectives=objectives).world
    seen, hidden = (
        world.but(units=world.units | {u.id: change(u, "hidden") for u in world.army(0)}).view(1)
        for change in (Unit.unmark, Unit.mark)
    )
    mind = Mind(belief=Belief(habits=Habits(pace=-1)).after(seen))
    assert hidden.unseen and not seen.unseen
    for view in (seen, hidden):
        assert mind.opening(view, Random(0)).plan.aims == ("West", "East")
    assert "Centre" in Mind().opening(seen, Random(0)).plan.aims


def test_it_fears_no_move_by_one_who_waits_until_he_has_made_one():
    world = tabletop.Battle("combat", [unit("smg", 30, 8)], [unit("rifle", 30, 40)]).world
    view = world.view(1)

    def fear(habits, came_from):
        belief = Belief({"s-s1": Trace(came_from, 0)}, habits=habits).after(view)
        threats = Context(view, Mind(belief=belief)).threats
        return threats.incoming(view.friends[0], EVERYWHERE).now.sum()

    waits, here, behind = Habits(pace=-1), (30.0, 8.0), (30.0, 3.0)
    assert fear(waits, here) < fear(waits, behind) == fear(Habits(), here)


def test_one_who_waits_is_still_expected_to_come_when_he_attacks():
    view, _ = before_deploying("cards")
    assert Habits(pace=-1).waits(view.but(side=0)) and not Habits(pace=-1).waits(view)
