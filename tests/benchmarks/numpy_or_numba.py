"""Batched numpy beside numba, on the part of a search that takes the most time.

python -m tests.benchmarks.numpy_or_numba [--rules metsasota]

That part is the enemy's reply: the fire that each of his units would give and take after each of
its steps. Both work it out for the same futures, and must agree. A whole future is timed as well.
"""

import time

import click
import numpy as np
from numba import njit

from ai.search import arrays
from ai.search.arrays import CLOSING, DIRECT, DIRECTIONS, NO_ORDERS, SPOTS, Worlds
from ai.search.futures import stratified_dice
from ai.search.policy import DOWN, give_goals, share_menace, survey
from ai.search.rollouts import play_out, restart
from ai.search.steps import exchange, list_spots
from ai.search.value import workspace
from ai.search.weights import network
from tests.self_play import copied, one_turn, opening


@njit
def ready(m, s, start, dice):
    restart(m, s, start, start.units)
    survey(m, s, 1)
    share_menace(m, s, 1)
    give_goals(m, s, 1, dice)


@njit(fastmath=True, _nrt=False)
def with_numba(m, s, futures, totals):
    for number, units in enumerate(futures):
        for row in range(len(units)):
            s.units[row] = units[row]
        for unit in s.units:
            if unit.side == 1 and unit.status == arrays.ON_TABLE:
                spots = s.spots[: list_spots(m, s, unit)]
                exchange(m, s, unit, spots)
                for spot in spots:
                    totals[number] += spot.now + spot.later + spot.drawn


def with_numpy(m, futures):
    """Axes are futures, movers, steps and enemies."""
    movers, enemies = (futures[:, futures["side"][0] == side] for side in (1, 0))
    u = {name: movers[name].astype(np.int32)[:, :, None, None] for name in movers.dtype.names}
    e = {name: enemies[name][:, None, None, :] for name in enemies.dtype.names}
    tried = np.arange(SPOTS - 1)[:, None]
    step = tried + 2 * u["goal"] * (tried >= 2 * DIRECTIONS)
    cell = m.steps[u["going"], u["cell"], step]
    able = (cell >= 0) & (u["stuck"] == 0) & ~(m.tempo[0].slowed & (u["shot_at"] * step % 2 > 0))
    able &= movers["down"][:, :, None, None] < DOWN
    able = np.concatenate([able[:, :, :1] | True, able], 2) & (u["status"] == arrays.ON_TABLE)
    level = np.concatenate([u["level"], m.levels[u["ground"], cell]], 2)
    cell = np.concatenate([u["cell"], np.maximum(cell, 0)], 2)
    line = m.lines.take(e["cell"].astype(np.int32) * len(m.lines) + cell)
    _, bodies, levels, lines, _ = m.harm.shape
    direct, closing = m.harm[..., DIRECT], m.harm[..., CLOSING]
    threats, later = (
        np.maximum(direct, m.policy[1].enemy_closes * closing),
        0.7 * direct + 0.3 * closing,
    )
    theirs = ((e["weapon"] * bodies + u["body"]) * levels * lines + level * lines) + line
    mine = (((u["weapon"] * bodies + e["body"]) * levels + e["level"]) * lines) + line
    there = (e["status"] == arrays.ON_TABLE) & (e["host"] < 0)
    found = (threats.take(theirs) * (e["menace"] * there)).sum(axis=3)
    found += (direct.take(mine) * (e["prize"] * (there & ~e["hidden"]))).max(axis=3)
    found += (later.take(mine) * (e["prize"] * there)).max(axis=3)
    return (found * able[..., 0]).sum(axis=(1, 2))


def fastest(work, count):
    """Microseconds for each future, in the best of five runs."""
    times = []
    for _ in range(5):
        began = time.process_time()
        work()
        times.append(time.process_time() - began)
    return min(times) / count * 1e6


@click.command()
@click.option(
    "--rules", "name", default="metsasota", help="One with alternate turns and no indirect fire."
)
@click.option("--futures", "count", default=2048)
def main(name, count):
    model, start = opening(name, 2)
    dice, state, futures = stratified_dice(np.random.default_rng(1), 2, len(start.units)), None, []
    for seed in range(count):
        state = one_turn(model, one_turn(model, start, seed), seed)
        ready(model, state, copied(state), dice[0, 0])
        futures.append(state.units)
    futures, totals = np.array(futures, arrays.UNIT), np.zeros(count)
    with_numba(model, copied(state), futures, totals)
    np.testing.assert_allclose(with_numpy(model, futures), totals, rtol=1e-3)
    compiled = fastest(lambda: with_numba(model, copied(state), futures, totals), count)
    click.echo(f"The reply with numba: {compiled:.1f} µs")
    for size in (32, 128, 512):
        lots = np.split(futures, count // size)
        batched = fastest(lambda lots=lots: [with_numpy(model, lot) for lot in lots], count)
        click.echo(
            f"With numpy, {size} at a time: {batched:.1f} µs, {batched / compiled:.1f} times"
        )
    worlds, plans = (
        Worlds(state, futures, model.policy[None].copy(), dice),
        np.array([[6, -1]], "i4"),
    )
    given = (worlds, NO_ORDERS, plans, (0, count), 0, network(), workspace(state), totals)
    whole = fastest(lambda: play_out(model, copied(state), *given), count)
    click.echo(f"A whole future with numba: {whole:.1f} µs")


if __name__ == "__main__":
    main()
