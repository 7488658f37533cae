"""Remakes ai/search/weights.npz by self-play in the veteran's fast model.

pip install -e '.[fit]'
python -m tests.benchmarks.fit_value

For each rule set, CMA-ES tunes the model's players, who then fight the battles that the network is
fitted to. One network serves all the rule sets: one for each did no better on real battles.
"""

import warnings
from functools import partial
from multiprocessing import Pool
from pathlib import Path

import click
import numpy as np

from ai.doctrine import doctrine_for
from ai.search import arrays
from ai.search.value import FEATURES, Network
from ai.search.weights import WOBBLE
from campaigns import rules
from tests.self_play import battle, opening, varied

WEIGHTS = Path(arrays.__file__).with_name("weights.npz")
# Far from the arena's battles, so that nothing is measured on what was fitted on.
FIRST_BATTLE = 2 * 10**12
LAYERS = (48, 16)
# The rest describe the rules or the player's hands, and are not for tuning.
FIXED = ("effort", "hidden_risk", "suppression", "loyalty", "wobble", "whim")
TUNED = [name for name in arrays.POLICY.names if name not in FIXED]
# How far a later position's value stands in for the result: TD(lambda).
LAMBDA = 0.75


def policy(name, logs, whim=0.0):
    weights = {**doctrine_for(name), "wobble": WOBBLE, "whim": whim}
    weights |= {key: weights[key] * np.exp(x) for key, x in zip(TUNED, logs, strict=True)}
    weights["effort"] += weights["settled"] / 2
    return np.array([tuple(weights[key] for key in arrays.POLICY.names)], arrays.POLICY)


def duel(games, one, other, count):
    """The score of one policy against another, from both sides of each battle."""
    total = 0.0
    for number, (model, state) in enumerate(games):
        for side, pair in enumerate(((one, other), (other, one))):
            seated = model._replace(policy=np.concatenate(pair))
            lots = (np.random.default_rng([number, game]) for game in range(count))
            total += sum(battle(seated, state, lot, side)[0] for lot in lots)
    return total / len(games) / count / 2


def tune(name, openings, generations, lot):
    """The logarithms of the factors on the doctrine's weights."""
    with warnings.catch_warnings(action="ignore"):
        import cma
    options = {"popsize": 12, "verbose": -9, "seed": 1, "CMA_diagonal": True}
    search, path = cma.CMAEvolutionStrategy(np.zeros(len(TUNED)), 0.5, options), []
    for _ in range(generations):
        games = [varied(*each, lot) for each in openings]
        points, middle = search.ask(), policy(name, search.mean)
        scores = [duel(games, policy(name, point), middle, 3) for point in points]
        # The pull towards the doctrine keeps it from feeding on what the model leaves out.
        search.tell(points, [0.004 * p @ p - s for p, s in zip(points, scores, strict=True)])
        path.append(search.mean.copy())
    logs = np.mean(path[len(path) // 2 :], axis=0)
    gain = duel(openings, policy(name, logs), policy(name, logs * 0), 10)
    factors = ", ".join(f"{key} {np.exp(x):.2f}" for key, x in zip(TUNED, logs, strict=True))
    click.echo(f"{name}: the tuned players score {gain:.2f} in the model, with {factors}")
    return logs


def self_play(name, tables, generations, positions):
    """The tuned policy, and each position's features, its game's result and whether it is last.

    Each game has players of its own temper, who sometimes move at random, so that the network also
    sees what comes of play that the tuned ones would avoid.
    """
    lot = np.random.default_rng(1)
    openings = [opening(name, FIRST_BATTLE + number) for number in range(tables)]
    logs, lots, count = tune(name, openings, generations, lot), [], 0
    while count < positions:
        model, state = varied(*openings[lot.integers(tables)], lot)
        tempers = [logs + lot.normal(0, 0.3, len(logs)) for _ in range(2)]
        players = [policy(name, temper, lot.choice([0, 0.03, 0.1])) for temper in tempers]
        model = model._replace(policy=np.concatenate(players))
        for side in (0, 1, 0, 1):
            score, seen = battle(model, state, lot, side, watch=True)
            last = np.arange(len(seen)) == len(seen) - 1
            lots.append((seen.astype(np.float16), np.full(len(seen), score, np.float32), last))
            count += len(seen)
    return policy(name, logs), *map(np.concatenate, zip(*lots, strict=True))


def returns(values, results, last):
    """Each position's target: the values of those after it, and less and less the result."""
    targets = results.copy()
    rows = np.flatnonzero(last)
    while len(rows := rows[(rows > 0) & ~last[rows - 1]] - 1):
        targets[rows] = LAMBDA * targets[rows + 1] + (1 - LAMBDA) * values[rows + 1]
    return targets


def train(net, seen, results, last, epochs, rate=0.008):
    import torch

    x, batch = torch.from_numpy(seen), 1024
    optimiser = torch.optim.AdamW(net.parameters(), rate, weight_decay=0.05, fused=True)
    steps = len(x) // batch
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, rate, total_steps=epochs * steps)

    def values():
        with torch.no_grad():
            return torch.cat([net(lot.float()) for lot in x.split(50_000)]).sigmoid()[:, 0].numpy()

    for epoch in range(epochs):
        y = torch.from_numpy(returns(values(), results, last) if epoch else results)
        for rows in torch.randperm(len(x))[: steps * batch].view(steps, batch):
            lead = net(x[rows].float())[:, 0]
            optimiser.zero_grad()
            torch.nn.functional.binary_cross_entropy_with_logits(lead, y[rows]).backward()
            optimiser.step()
            schedule.step()
    return float(((values() - results) ** 2).mean())


@click.command()
@click.option("--tables", default=50, help="Generated battles of each rule set.")
@click.option("--generations", default=14)
@click.option("--positions", default=700_000, help="In each rule set.")
@click.option("--epochs", default=5)
def main(tables, generations, positions, epochs):
    battle(
        *opening("battlecry", 0), np.random.default_rng(0)
    )  # Compiled once, and not by each worker.
    play = partial(self_play, tables=tables, generations=generations, positions=positions)
    with Pool(2) as pool:
        played = dict(zip(rules.ids(), pool.map(play, rules.ids(), 1), strict=True))

    import torch
    from torch.nn import Linear, ReLU, Sequential

    torch.manual_seed(1)
    net = Sequential(
        Linear(FEATURES, LAYERS[0]), ReLU(), Linear(*LAYERS), ReLU(), Linear(LAYERS[1], 1)
    )
    mixed = (np.concatenate(rows) for rows in list(zip(*played.values(), strict=True))[1:])
    click.echo(f"Brier score {train(net, *mixed, epochs):.3f} on what it was fitted to")
    weights = {name: rows[0] for name, rows in played.items()} | {
        key: np.vstack([layer.weight.detach().T, layer.bias.detach()])
        for key, layer in zip(Network._fields, net[::2], strict=True)
    }
    np.savez_compressed(WEIGHTS, **{k: np.ascontiguousarray(v) for k, v in weights.items()})


if __name__ == "__main__":
    main()
