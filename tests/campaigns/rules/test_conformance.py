"""What every rule set must do. A new folder under campaigns/rules/ is picked up by itself."""

import json
from functools import cache
from itertools import islice, product
from random import Random
from unittest.mock import patch

import pytest

from ai.battles import positions
from ai.players import choose
from campaigns import library, rules
from campaigns.engine import Deal, Decision, worded
from campaigns.engine.deployment import entry_spot
from campaigns.errors import Refusal
from campaigns.files.scenarios import load_scenario, random_scenario
from campaigns.records import decode, encode
from tests.playing import guessed

SCENARIOS = library.catalogue("scenarios")
every_rule_set = pytest.mark.parametrize("name", [*rules.published(), *rules.starters()])
PLATOON = [{"type": kind} for kind in ("infantry", "infantry", "mortar", "tank")]


@cache
def generated(name, seed):
    """The starters share their code, so each plays a small battle."""
    if name in rules.starters():
        return random_scenario(rules.get(name), seed, PLATOON).but(turns=3)
    return random_scenario(rules.get(name), seed)


@cache
def game(name, levels=("random", "regular"), seed=1):
    return list(islice(positions(generated(name, seed), levels, seed), 20_000))


@cache
def shipped_attack(name):
    """Where the defender has the most to hide; None for a rule set that ships no attack."""
    ids = (s["id"] for s in SCENARIOS if s["rules"] == name)
    return next((key for key in ids if load_scenario(key).mission == "attack"), None)


@cache
def fought(shipped):
    """Every position of a shipped battle, and each choice with the view that it was made on."""
    made = []

    def noting(level, view, *rest):
        made.append((view, choose(level, view, *rest)))
        return made[-1][1]

    with patch("ai.battles.choose", noting):
        return list(positions(load_scenario(shipped), ("regular", "regular"), 1)), made


def choices(name):
    if shipped := shipped_attack(name):
        return fought(shipped)[1][4:]
    asked = ((p.world.view(p.prompt.side), p.prompt) for p in decisions(attack(name), 20)[4:])
    return [(view, choose("regular", view, decision, Random(1))) for view, decision in asked]


@cache
def attack(name):
    if shipped := shipped_attack(name):
        return fought(shipped)[0]
    scenario = generated(name, 1)
    sides = (scenario.sides[0], scenario.sides[1].but(zone=(0.0, 30.0)))
    played = list(positions(scenario.but(sides=sides), ("rush", "hold"), 1))
    assert any(unit.hidden and p.world.turn for p in played for unit in p.world.on_table())
    return played


def decisions(played, most):
    asked = [position for position in played if isinstance(position.prompt, Decision)]
    return asked[:4] + asked[4 :: max(1, len(asked) // most)]


@every_rule_set
@pytest.mark.parametrize("levels", [("random", "random"), ("rush", "hold")])
def test_seeded_games_end(name, levels):
    last = game(name, levels, 1 if name in rules.starters() else 2)[-1]
    assert last.prompt is None
    assert last.world.result.reason
    assert last.world.turn <= last.world.scenario.turns


@pytest.mark.parametrize(("shipped", "name"), [(s["id"], s["rules"]) for s in SCENARIOS])
def test_every_shipped_scenario_starts(shipped, name):
    played = positions(load_scenario(shipped), ("regular", "regular"), 1)
    played = attack(name) if shipped == shipped_attack(name) else played
    assert any(position.world.turn == 2 for position in played)


@every_rule_set
def test_a_reserve_does_not_come_on_beside_an_enemy(name):
    world = next(position.world for position in game(name) if position.world.turn).draft()
    late, enemy = world.army(0)[0], world.army(1)[0]
    late = world.put(late.but(status="reserve", at=None))
    usual = entry_spot(world, late)
    world.put(enemy.but(at=usual))
    assert world.table.distance(entry_spot(world, late), usual) >= max(world.table.grid, 2)


@every_rule_set
def test_a_seed_repeats(name):
    again = positions(generated(name, 1), ("random", "regular"), 1)
    assert list(islice(again, 40)) == game(name)[:40]


@every_rule_set
def test_every_position_survives_saving(name):
    played = game(name)
    scenario = played[-1].world.scenario
    assert decode(json.loads(json.dumps(encode(scenario)))) == scenario
    parts = {}

    def share(record):
        parts[str(id(record))] = record
        return str(id(record))

    for position in played:
        saved = json.dumps(encode(position, share), allow_nan=False)
        assert decode(json.loads(saved), parts.get) == position


@every_rule_set
def test_the_outcomes_of_a_throw_sum_to_one(name):
    thrown = [
        p for p in game(name) if p.chance and (p.chance.count <= 3 or isinstance(p.chance, Deal))
    ]
    assert thrown
    for position in thrown[:: max(1, len(thrown) // 15)]:
        assert sum(odds for odds, _ in position.outcomes()) == 1


@every_rule_set
def test_the_odds_of_every_attack_sum_to_one(name):
    book, allowed = rules.get(name), 0
    for firer, target, distance in product(book.types, book.types, (1, 4, 12)):
        try:
            odds = book.presenter.odds(firer, target, distance)
        except Refusal:
            continue
        allowed += 1
        assert sum(odds.values()) == 1
        assert all(odds.values())
    assert allowed


@every_rule_set
def test_options_are_legal_and_read_back_as_typed(name):
    for position in decisions(game(name), 15):
        decision = position.prompt
        view = position.world.view(decision.side)
        options = decision.options(view)
        assert options
        assert decision.text(view)
        for option in options[:: max(1, len(options) // 12)]:
            decision.check(view, option)
            assert option.label(view)
            assert decision.parse(view, option.say(view).upper()) == option


@every_rule_set
def test_secrets_change_neither_the_choice_nor_what_is_shown(name):
    book = rules.get(name)
    for position in decisions(attack(name), 6):
        decision, world = position.prompt, position.world
        view = world.view(decision.side)
        other = guessed(view, Random(5))
        if any(unit.hidden for unit in world.army(1 - decision.side)):
            assert other != world
        other_view = other.view(decision.side)
        assert other_view == view
        assert decision.options(other_view) == decision.options(view)
        assert book.presenter.status(other_view) == book.presenter.status(view)
        choices = [choose("regular", v, decision, Random(1)) for v in (view, other_view)]
        assert choices[0] == choices[1]


@every_rule_set
def test_nothing_shown_names_a_unit_that_is_still_hidden(name):
    played = attack(name)
    for before, after in zip(played, played[1:], strict=False):
        hidden = [u for u in after.world.on_table() if u.hidden and before.world.units[u.id].hidden]
        for unit, event in product(hidden, after.events):
            if event.known_to(1 - unit.side):
                assert str(unit) not in event.text
                assert unit.id not in (*event.units, event.target)


@every_rule_set
def test_the_opponent_gives_a_reason_that_keeps_its_secrets(name):
    for view, choice in choices(name):
        hidden = [unit for unit in view.friends if unit.hidden]
        assert "\n" not in choice.reason
        if not any(unit.id in choice.order.actors() for unit in hidden):
            shown = choice.reason + "".join(s.label for s in choice.weighed if not s.secret)
            assert not [unit for unit in hidden if str(unit) in shown]
            assert "\ue000" not in worded(shown, 1 - view.side)
