"""Tasks last, reasons are true, and a force gets wherever it legally can."""

import math
from itertools import islice
from random import Random

import pytest

from ai.context import Context
from ai.mind import Mind
from ai.players import choose
from ai.tasks import Task
from campaigns import rules
from campaigns.engine import Decision
from campaigns.engine.dice import seeded
from campaigns.engine.tape import tape
from campaigns.files.scenarios import middle_objectives, random_scenario
from campaigns.table.countries import countries
from campaigns.table.routes import ground
from tests.tabletop import Battle, scenario, unit

TWO = [{"name": "West", "at": [30, 45]}, {"name": "East", "at": [90, 45]}]
TROOPS = {"battlecry": ("rifles", "sherman"), "cards": ("infantry", "tank")}
TROOPS |= {
    "combat": ("rifle", "sherman"),
    "metsasota": ("rifle", "tank"),
    "own": ("infantry", "tank"),
    "pips": ("rifle", "tank"),
}


@pytest.mark.parametrize(("x", "task"), [(66, "West"), (100, "East")])
def test_a_unit_keeps_its_task_until_another_is_clearly_better(x, task):
    south = [unit("rifle", x, 30), unit("leader", 2, 2)]
    battle = Battle("metsasota", south, [unit("leader", 60, 88)], objectives=TWO)
    mind = Mind(tasks={"s-r1": Task("take", "West", (30.0, 45.0))})
    assert Context(battle.say(1).view, mind).tasks["s-r1"].name == task


def choices(built, seed=1):
    """The south's choices with the view of each, against a side that holds."""
    position, mind = built.rules.setup(built), None
    while prompt := position.prompt:
        if isinstance(prompt, Decision):
            view = position.world.view(prompt.side)
            choice = choose("hold" if prompt.side else "regular", view, prompt, Random(seed), mind)
            if not prompt.side:
                mind = choice.mind
                yield view, choice
        position = position.play(
            choice.order if isinstance(prompt, Decision) else seeded(prompt, seed)
        )


@pytest.mark.parametrize("name", rules.ids())
def test_a_move_names_its_task_and_any_enemy_that_it_claims_to_bear_on_is_in_range(name):
    moves = 0
    for view, choice in islice(choices(random_scenario(rules.get(name), 2)), 14):
        if view.turn and choice.order.say(view).startswith("move "):
            moves += 1
            legs, reason = getattr(choice.order, "legs", [choice.order]), choice.reason
            leg = legs[0]
            assert choice.mind.tasks[leg.unit].name in reason
            for enemy in (e for e in view.enemies if f"bears on {e}" in reason):
                reach = Context(view, choice.mind).profile(view.units[leg.unit]).reach
                if len(legs) == 1:
                    assert view.table.distance(leg.to, enemy.spot) <= reach + view.table.gap
    assert moves


def can_reach(view, mover, post):
    if view.table.hexes:
        return True
    costs = ground(view.table, tape(view).going(mover)).costs(mover.spot)
    near = [
        math.dist(at, post.at) < post.radius - view.table.slack for at in view.table.lattice.points
    ]
    return costs[near].min(initial=math.inf) < math.inf


@pytest.mark.parametrize("country", sorted(countries()))
@pytest.mark.parametrize("name", TROOPS)
def test_an_unopposed_force_reaches_any_objective_that_it_legally_can(name, country):
    rng = Random(f"{name}/{country}")
    book, kind = rules.get(name), rng.choice(TROOPS[name])
    table = book.lay_table(rng, country)
    post = rng.choice(middle_objectives(book, table))
    army = [unit(kind), *[unit("leader")] * (name == "metsasota")]
    built = scenario(name, army, [unit(TROOPS[name][0], arrives=99)], turns=60)
    built = built.but(table=table, objectives=(post,))
    for view, _ in choices(built):
        mover = view.units[built.units[0].id]
        if view.holders == (0,) or (mover.at and not can_reach(view, mover, post)):
            return
    pytest.fail(f"{kind} never reached {post.name}")
