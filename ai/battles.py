"""Playing a battle out with no human at the table."""

import time
from collections import defaultdict
from collections.abc import Iterator, Sequence
from random import Random

from ai.choice import Choice
from ai.mind import Mind
from ai.players import choose
from campaigns.engine import Decision, Position, Scenario, World, rules_of
from campaigns.engine.dice import seeded


def positions(
    scenario: Scenario,
    levels: Sequence[str],
    seed: object,
    thinking: Sequence[defaultdict[int, float]] = (),
    minds: Sequence[Mind | None] = (None, None),
    choices: list[Choice] | None = None,
) -> Iterator[Position[World]]:
    """Every position of a battle. `thinking` gathers each side's seconds, turn by turn, and
    `choices` what the players chose."""
    position = rules_of(scenario).setup(scenario)
    rng, minds = Random(f"{seed}/players"), list(minds)
    yield position
    while (prompt := position.prompt) is not None:
        if isinstance(prompt, Decision):
            side, started = prompt.side, time.perf_counter()
            view, rest = position.world.view(side), position.agenda[1:]
            choice = choose(levels[side], view, prompt, rng, minds[side], rest)
            minds[side] = choice.mind
            if choices is not None:
                choices.append(choice)
            if thinking:
                thinking[side][position.world.turn] += time.perf_counter() - started
            position = position.play(choice.order)
        else:
            position = position.play(seeded(prompt, seed))
        yield position


def fight(
    scenario: Scenario,
    levels: Sequence[str],
    seed: object,
    thinking: Sequence[defaultdict[int, float]] = (),
    minds: Sequence[Mind | None] = (None, None),
) -> World:
    """The world at the end of a battle."""
    for position in positions(scenario, levels, seed, thinking, minds):
        world = position.world
    return world
