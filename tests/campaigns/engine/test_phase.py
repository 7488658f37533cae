import pytest

from campaigns import rules
from campaigns.engine import Leg, Phase
from campaigns.errors import Illegal
from campaigns.files.scenarios import random_scenario
from campaigns.records import decode, encode
from campaigns.rules.metsasota.command import Command
from campaigns.rules.metsasota.move_orders import Urge
from campaigns.rules.pips import command as pips
from campaigns.rules.pips.orders import Spot


def first_phase(name):
    scenario = random_scenario(rules.get(name), 1)
    position = scenario.rules.setup(scenario)
    while not isinstance(prompt := position.prompt, Phase):
        if position.chance:
            position = list(position.outcomes())[-1 if position.faces else 0][1]
        else:
            position = position.play(prompt.options(position.world.view(prompt.side))[0])
    return position, prompt, position.world.view(prompt.side)


@pytest.mark.parametrize("name", ["combat", "metsasota", "pips"])
def test_a_phase_is_asked_again_until_done_and_only_for_its_own_units(name):
    position, phase, view = first_phase(name)
    move = next(order for order in phase.options(view) if order.say(view).startswith("move"))
    assert position.play(move).agenda == position.agenda
    assert phase.parse(view, "done") == phase.default(view) == phase.finish()
    assert position.play(phase.finish()).prompt != phase
    enemy = position.world.army(1 - phase.side)[0]
    for unit in (enemy.id, "nobody"):
        with pytest.raises(Illegal, match="That is not"):
            position.play(move.but(legs=(Leg(unit, enemy.spot),)))


@pytest.mark.parametrize(
    ("name", "command", "order"),
    [
        ("metsasota", Command, lambda unit: Urge(unit.id, unit.spot)),
        ("pips", pips.Command, lambda unit: Spot((unit.id,), unit.spot)),
    ],
)
def test_an_order_saved_waiting_for_dice_without_its_decision_gets_it_back(name, command, order):
    position, phase, view = first_phase(name)
    waiting, rest = order(view.friends[0]), position.agenda[1:]
    today = position.but(agenda=(waiting, command(phase.side), *rest))
    assert decode(encode(position.but(agenda=(waiting, *rest)))) == today
    assert decode(encode(today)) == today
