"""Chances of winning: in a position, and after an order."""

from random import Random

import numpy as np

from ai.belief import Belief, Suspicion
from ai.mind import Mind
from ai.planner import decide
from ai.search import weights
from ai.search.arrays import NO_ORDERS
from ai.search.futures import BATCH, Futures, horizon
from ai.search.model import Compiler, open_view
from ai.search.rollouts import as_it_stands
from ai.search.value import workspace
from campaigns.engine import Board, Decision, Deployment, LineUp, Order, Position, Ready, World
from campaigns.tactics import SIDES, tactics_for


def winning_chance(board: Board, side: int) -> float:
    """By the network alone, with nothing hidden, as a turn begins."""
    if board.result:
        return 0.5 if board.result.winner is None else float(board.result.winner == side)
    compiler, network = Compiler(open_view(board)), weights.network()
    model, state = compiler.model(moves=False), compiler.state(0)
    work = workspace(state)
    mine, theirs = (as_it_stands(model, state, each, network, work) for each in (side, 1 - side))
    return float(mine + 1 - theirs) / 2


def chance_after(
    position: Position[World], order: Order, seed: int, batches: int, phases: int = 0
) -> float:
    """For the side that gives an order. The engine carries it out, and the model plays on.

    One seed gives the same dice after any order. `phases` are by default those of a search.
    """
    assert isinstance(first := position.prompt, Decision)
    tactics, began = tactics_for(position.world.view(first.side)), position.world.turn
    position = position.play(order).thrown(seed)
    while isinstance(decision := position.prompt, Decision) and not tactics.is_in_turn(decision):
        view, rng = position.world.view(decision.side), Random(seed)
        if isinstance(decision, Deployment) and not isinstance(decision, LineUp):
            order = Ready(decision.side)
        else:
            order = decide(view, decision, Mind().prepared(view, decision, rng), rng).order
        position = position.play(order).thrown(seed)
    if not isinstance(decision, Decision):
        return winning_chance(position.world, first.side)
    view, tempo = position.world.view(decision.side), tactics.tempo()
    passed = decision.side != first.side if tempo.sequence == SIDES else view.turn > began
    whole = open_view(position.world).but(side=view.side)
    phases = phases or max(horizon(tempo) - passed, 1)
    futures = Futures(whole, decision, Suspicion(whole, Belief()), Random(seed), phases)
    futures.play_for(first.side)
    unspent = futures.play_on(tactics_for(view).offers(decision))
    total = futures.play(NO_ORDERS, np.array([[unspent, -1]], np.int32), (0, batches * BATCH))
    chance = float(total[0]) / (batches * BATCH)
    return chance if view.side == first.side else 1 - chance
