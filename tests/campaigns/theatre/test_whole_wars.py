"""Properties of every step of whole wars, played at random with any layers."""

import json
from collections import Counter
from functools import cache
from itertools import combinations, product
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ai.players import choose
from ai.strategy.wars import positions
from campaigns import library, rules
from campaigns.records import decode, encode
from campaigns.table import EDGES
from campaigns.theatre import Battle, MapOrders, load_campaign, random_campaign
from campaigns.theatre.campaign import default_tables
from campaigns.theatre.chart import roster_of
from campaigns.theatre.ground import bare_table, objectives

SHIPPED = list(library.shipped("campaigns"))
LAYERS = list(default_tables()["layers"])


@cache
def campaign_of(name):
    return load_campaign(name) if name in SHIPPED else random_campaign(rules.get(name), 1, "short")


@settings(max_examples=15)
@given(
    name=st.sampled_from(SHIPPED + rules.ids()),
    levels=st.sampled_from([("rush", "rush"), ("random", "rush"), ("rush", "hold")]),
    off=st.sets(st.sampled_from(LAYERS), max_size=4),
    seed=st.integers(0, 999),
)
def test_every_unit_is_accounted_for_after_every_step(name, levels, off, seed):
    campaign = campaign_of(name)
    layers = {layer: layer not in off for layer in LAYERS}
    campaign = campaign.but(tables=campaign.tables | {"layers": layers})
    lost, most = set(), campaign.rules.tables["battle"]["most_units"]
    for position in positions(campaign, levels, seed):
        war = position.world
        roster = roster_of(war)
        for side, faction in enumerate(campaign.sides):
            done = [one for one in campaign.calendar if one.side == side and one.key in war.passed]
            started = sum(len(formation.units) for formation in faction.formations)
            started += sum(len(one.units) for one in done if not one.leaves)
            drawn = len(faction.pool) - len(war.pool(side))
            states = Counter(row.state[0] for row in roster if row.side == side)
            in_forces = sum(len(war.serving(force)) for force in war.army(side))
            assert started + drawn == states.total()
            assert in_forces == states["present"] + states["recovering"]
        assert lost <= (lost := {row.id for row in roster if row.state[0] == "lost"})
        assert lost == {row.id for row in roster if not row.strength}
        if isinstance(position.prompt, Battle):
            units = position.prompt.scenario.units
            assert all(war.members[unit.id].state == "present" for unit in units)
            assert all(war.members[unit.id].strength == unit.strength for unit in units)
            assert all(0 < sum(unit.side == side for unit in units) <= most for side in (0, 1))
    assert war.over


@pytest.mark.parametrize("name", SHIPPED)
def test_positions_save_options_parse_back_and_battles_deploy(name):
    campaign, seen = campaign_of(name), set()
    share, fetch = (lambda part: str(id(parts.setdefault(str(id(part)), part)))), (parts := {}).get
    for position in positions(campaign, ("rush", "random"), 3):
        assert decode(json.loads(json.dumps(encode(position, share))), fetch) == position
        prompt, war = position.prompt, position.world
        if isinstance(prompt, MapOrders) and (war.turn, prompt.side) not in seen and war.turn < 4:
            seen.add((war.turn, prompt.side))
            view = war.view(prompt.side)
            for option in prompt.options(view):
                assert prompt.parse(view, option.say(view)) == option
        if isinstance(prompt, Battle) and prompt.scenario.mission not in seen:
            seen.add(prompt.scenario.mission)
            battle = campaign.rules.setup(prompt.scenario)
            view = battle.world.view(battle.prompt.side)
            assert battle.play(battle.prompt.options(view)[0]).world.on_table()
    for part in parts.values():
        assert decode(json.loads(json.dumps(encode(part)))) == part


@pytest.mark.parametrize("name", SHIPPED)
def test_no_two_objectives_of_a_place_are_in_a_huddle(name):
    campaign = campaign_of(name)
    for place, mission in product(campaign.places, ("meeting", "attack")):
        table = bare_table(campaign, place)
        for edge in ("north", "south") if table.hexes else EDGES:
            pairs = combinations(objectives(campaign, place, edge, mission, None), 2)
            assert min(table.distance(a.at, b.at) for a, b in pairs) >= table.depth / 5


def test_the_enemys_secrets_change_neither_what_is_shown_nor_what_is_chosen():
    asked = (p for p in positions(campaign_of("ilomantsi"), ("rush", "rush"), 5))
    position = next(p for p in asked if p.world.turn == 2 and p.prompt == MapOrders(1))
    war, other = position.world, position.world.draft()
    for force in other.army(0):
        other.change(force, place="ilomantsi", order="dig", target="", fatigue=5)
        other.lose(other.serving(force)[0])
    other.set(seed="another", sightings=((), tuple(s.but(force="") for s in war.sightings[1])))
    views = war.view(1), other.finish()[0].view(1)
    assert views[0] == views[1]
    assert len({choose("regular", view, position.prompt, Random(0)) for view in views}) == 1
