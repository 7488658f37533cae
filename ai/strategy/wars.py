"""Playing a war out with no human, its battles fought by the engine or drawn from the estimate."""

import time
from collections import defaultdict
from collections.abc import Iterator, Sequence
from random import Random

from ai.battles import fight
from ai.players import choose
from campaigns.engine import Decision, Position, Report
from campaigns.engine.dice import seeded
from campaigns.theatre import Battle, Campaign, War, begin


def estimated(war: War, battle: Battle, rng: Random) -> Report:
    """A result drawn from the fast estimate, for balancing a campaign without fighting it."""
    forecast, rules = battle.forecast, war.campaign.rules
    winner = battle.attacker if rng.random() < forecast.chance else 1 - battle.attacker
    units = {unit.id: unit for unit in battle.scenario.units}
    for side in (0, 1):
        line = [u for u in units.values() if u.side == side and u.status != "support"]
        share = forecast.loss(side == battle.attacker, side == winner) * rng.uniform(0.5, 1.5)
        owed = share * sum(map(rules.worth, line))
        for unit in rng.sample(line, len(line)):
            each = rules.worth(unit) / unit.strength
            hits = min(int(owed / each + rng.random()), rng.randint(1, unit.strength * 2))
            left = max(unit.strength - max(hits, 0), 0)
            owed -= each * (unit.strength - left)
            units[unit.id] = unit.but(strength=left, status=unit.status if left else "lost")
    return Report(winner, "by the estimate", 0, tuple(units.values()))


def positions(
    campaign: Campaign,
    levels: Sequence[str],
    seed: object,
    tactics: Sequence[str] | None = None,
    thinking: Sequence[defaultdict[int, float]] = (),
) -> Iterator[Position[War]]:
    """Every position of a war. `levels` play the map, and `tactics` the battles.

    With no tactics, each battle is drawn from the estimate. `thinking` gathers each side's
    seconds on the map, turn by turn.
    """
    position, rng = begin(campaign, seed), Random(f"{seed}/players")
    yield position
    while (prompt := position.prompt) is not None:
        war = position.world
        if isinstance(prompt, Battle):
            dice = f"{seed}/{prompt.number}"
            if tactics:
                report = Report.of(fight(prompt.scenario, tactics, dice))
            else:
                report = estimated(war, prompt, Random(dice))
            position = position.play(prompt.settle(report))
        elif isinstance(prompt, Decision):
            started = time.perf_counter()
            choice = choose(levels[prompt.side], war.view(prompt.side), prompt, rng)
            if thinking:
                thinking[prompt.side][war.turn] += time.perf_counter() - started
            position = position.play(choice.order)
        else:
            position = position.play(seeded(prompt, seed))
        yield position


def wage(
    campaign: Campaign,
    levels: Sequence[str],
    seed: object,
    tactics: Sequence[str] | None = None,
    thinking: Sequence[defaultdict[int, float]] = (),
) -> War:
    """The war at its end."""
    for position in positions(campaign, levels, seed, tactics, thinking):
        war = position.world
    return war
