"""Remakes ai/search/weights.npz.

pip install -e '.[fit]'
python -m tests.benchmarks.fit_value

1. `regular` fights real battles, and the model's player is fitted to its moves.
2. A copy of that player practises in the model. From the turns of those battles it tries several
   sets of moves with the same dice, and leans towards those that the value rates best.
3. The value is fitted all the while to whole battles between the two players.

One of each network serves all the rule sets: one for each did no better on real battles.
"""

from concurrent.futures import ThreadPoolExecutor
from copy import deepcopy
from multiprocessing import Pool
from pathlib import Path

import click
import numpy as np
import torch
from torch.nn.functional import binary_cross_entropy_with_logits

from ai.search import arrays
from campaigns import rules
from tests.fitting.lessons import keenness, watched
from tests.fitting.networks import Player, Value
from tests.fitting.practice import moves_from, positions_from
from tests.self_play import battle, varied

WEIGHTS = Path(arrays.__file__).with_name("weights.npz")
# Far from the arena's battles, so that nothing is measured on what was fitted on.
FIRST_BATTLE = 2 * 10**12
# The rounds of practice that the value is fitted to at once, and that it has before it is heeded.
MEMORY, WARM_UP = 40, 200
# The chance of winning that it pays for each nat by which it departs from `regular`'s ways.
# With no such pull it soon stops trying other moves, and then gets worse.
PULL = 0.001


def imitate(battles, epochs=12, batch=256):
    """A rule set with more lessons counts for more, but not in proportion."""
    lots = [[row for lessons, _ in each for row in lessons] for each in battles.values()]
    columns = zip(*(row for lot in lots for row in lot), strict=True)
    desks, offered, taken = (torch.from_numpy(np.array(column)) for column in columns)
    weights = torch.cat([torch.full((len(lot), 1), len(lot) ** -0.5) for lot in lots])
    taken, player, steps = taken * weights / weights.mean(), Player(), len(taken) // batch
    optimiser = torch.optim.AdamW(player.parameters(), weight_decay=0.02, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, 0.03, total_steps=epochs * steps)
    for _ in range(epochs):
        for rows in torch.randperm(len(taken))[: steps * batch].view(steps, batch):
            descend(optimiser, -(player(desks[rows], offered[rows]) * taken[rows]).sum(1).mean())
            schedule.step()
    loss = -(player(desks, offered) * taken).sum(1).mean().item()
    click.echo(f"The player's log loss is {loss:.2f} on {len(taken)} real choices")
    return player


def descend(optimiser, loss):
    optimiser.zero_grad()
    loss.backward()
    optimiser.step()


def starts_from(turns, lot):
    """One battle's opening, as it was and in other missions, and some of its later turns."""
    starts = [turn[:2] for turn in turns]
    later = [starts[turn] for turn in lot.integers(len(starts), size=12)]
    return [*starts[:1] * 4, *(varied(*starts[0], lot) for _ in range(10)), *later]


def improve(starts, imitator, rounds):
    """The value, and the practised player. Two threads play while this one learns."""
    value, player, memory, put = Value(), deepcopy(imitator), None, 0
    judge = torch.optim.AdamW(value.parameters(), weight_decay=0.02, fused=True)
    coach = torch.optim.Adam(player.parameters())
    with ThreadPoolExecutor(2) as threads:

        def play(number):
            given = (starts, value.weights(), np.stack([imitator.weights(), player.weights()]))
            lots = np.random.default_rng(number).spawn(2)
            jobs = zip((positions_from, moves_from), lots, strict=True)
            return [threads.submit(job, *given, lot) for job, lot in jobs]

        playing = play(0)
        for number in range(1, rounds):
            pace = min(1, 2 * (1 - number / rounds), number / 20)
            judge.param_groups[0]["lr"], coach.param_groups[0]["lr"] = 0.003 * pace, 0.004 * pace
            positions, moves = ([*map(torch.from_numpy, job.result())] for job in playing)
            playing, count = play(number), len(positions[0])
            memory = memory or [torch.zeros(MEMORY * count, *each.shape[1:]) for each in positions]
            for kept, column in zip(memory, positions, strict=True):
                kept[(put + torch.arange(count)) % len(kept)] = column
            put += count
            for _ in range(3):
                rows = torch.randint(min(put, len(memory[0])), (1024,))
                armies, features, targets = (kept[rows] for kept in memory)
                descend(judge, binary_cross_entropy_with_logits(value(armies, features), targets))
            if number > WARM_UP:
                descend(coach, regret(player, imitator, *moves))
    click.echo(f"The value was fitted to {put} positions")
    return value, player


def regret(player, imitator, desks, offered, picked, credit, temper):
    given = (desks, offered, temper[:, :1], temper[:, 1:])
    with torch.no_grad():
        usual = imitator(*given)
    chances = player(*given)
    departure = (chances.exp() * (chances - usual)).sum()
    return PULL * departure - (chances[torch.arange(len(picked)), picked.long()] * credit).sum()


def practised(model, start, players, lot):
    """Its score against the imitator, from both sides of a battle."""
    model, scores = model._replace(players=players, policy=model.policy.copy()), []
    for side in (0, 1) * 20:
        model.policy["skill"] = np.arange(2) == side
        scores.append(battle(model, start, lot, side))
    return np.mean(scores)


@click.command()
@click.option("--tables", default=54, help="Real battles of each rule set.")
@click.option("--rounds", default=5000, help="Of practice, with about 3,000 positions in each.")
def main(tables, rounds):
    seeds = range(FIRST_BATTLE, FIRST_BATTLE + tables)
    watched("battlecry", 0)  # Compiled once, and not by each worker.
    with Pool(2) as pool:
        battles = {n: pool.starmap(watched, [(n, seed) for seed in seeds], 1) for n in rules.ids()}
    torch.set_num_threads(1)
    torch.manual_seed(1)
    imitator, lot, starts, keen = imitate(battles), np.random.default_rng(1), [], {}
    for name, fought in battles.items():
        turns = [turn for _, each in fought for turn in each]
        keen[name] = keenness(turns, np.stack([imitator.weights()] * 2))
        for model, *_ in turns:
            model.policy["keen"] = keen[name]
        starts += [start for _, each in fought if each for start in starts_from(each, lot)]
    value, player = improve(starts, imitator, rounds)
    players = np.stack([imitator.weights(), player.weights()])
    np.savez_compressed(WEIGHTS, players=players, **value.weights()._asdict(), **keen)
    for name, fought in battles.items():
        score = np.mean([practised(*each[0][:2], players, lot) for _, each in fought if each])
        click.echo(
            f"{name}: in the model, the practised player scores {score:.2f} against the other"
        )


if __name__ == "__main__":
    main()
