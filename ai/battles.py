"""Playing a battle out with no human at the table."""

import time
from collections import defaultdict
from collections.abc import Iterator, Sequence
from random import Random

from ai.players import choose
from campaigns.engine import Decision, Position, Scenario, World
from campaigns.engine.dice import seeded


def positions(
    scenario: Scenario,
    levels: Sequence[str],
    seed: object,
    thinking: Sequence[defaultdict[int, float]] = (),
) -> Iterator[Position[World]]:
    """Every position of a battle. `thinking` gathers each side's seconds, turn by turn."""
    position = scenario.rules.setup(scenario)
    rng = Random(f"{seed}/players")
    yield position
    while (prompt := position.prompt) is not None:
        if isinstance(prompt, Decision):
            started = time.perf_counter()
            choice = choose(levels[prompt.side], position.world.view(prompt.side), prompt, rng)
            if thinking:
                thinking[prompt.side][position.world.turn] += time.perf_counter() - started
            position = position.play(choice.order)
        else:
            position = position.play(seeded(prompt, seed))
        yield position


def fight(
    scenario: Scenario,
    levels: Sequence[str],
    seed: object,
    thinking: Sequence[defaultdict[int, float]] = (),
) -> World:
    """The world at the end of a battle."""
    for position in positions(scenario, levels, seed, thinking):
        world = position.world
    return world
