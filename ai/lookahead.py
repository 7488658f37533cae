"""Playing a turn and the enemy's reply out in the mind, with the luck of the dice taken out."""

import math
from collections.abc import Callable
from dataclasses import dataclass, field
from random import Random
from statistics import fmean

from ai.evaluation import WON, edge, tally
from ai.mind import Mind
from ai.planner import decide
from campaigns.engine import Decision, Order, Position, View, World
from campaigns.engine.dice import seeded
from campaigns.tactics import tactics_for

Policy = Callable[[View, Decision], Order]

_THROWS = 5
# A decision with this many units on the table is one node. Larger battles cost more.
_UNITS = 24


def after(position: Position[World], order: Order) -> Position[World]:
    """As `Position.play`, for an order that is known to be legal."""
    assert isinstance(decision := position.prompt, Decision)
    return position.begin(position.world, (order, *decision.then(order), *position.agenda[1:]))


def thrown(position: Position[World], seed: object) -> Position[World]:
    """On to the next decision."""
    while position.chance:
        faces = position.faces + seeded(position.chance, seed)
        position = position.begin(position.world, position.agenda, faces)
    return position


def _shooting(position: Position[World], seed: object) -> Position[World] | None:
    """The position after the last shot before the next decision; None if nobody fires."""
    last = None
    while position.chance:
        faces = position.faces + seeded(position.chance, seed)
        position = position.begin(position.world, position.agenda, faces)
        if any(event.kind in ("shot", "loss") for event in position.events):
            last = position
    return last


def typical(position: Position[World], side: int, seed: object) -> tuple[Position[World], float]:
    """Throws the shots several times and goes on from the most ordinary result. With it comes
    what that result is short of the average for a side."""
    if (first := _shooting(position, f"{seed}/0")) is None:
        return thrown(position, seed), 0.0
    results = [first, *(_shooting(position, f"{seed}/{n}") or first for n in range(1, _THROWS))]
    values = [tally(result.world, side) for result in results]
    mean = fmean(values)
    index = min(range(_THROWS), key=lambda n: abs(values[n] - mean))
    # Points and cards come from the one seed, so that every plan meets the same ones.
    return thrown(results[index], seed), mean - values[index]


def judged(world: World, side: int) -> float:
    """Clamps an estimate below the value of a won battle."""
    return tally(world, side) if world.over else WON * math.tanh(edge(world, side) / WON)


@dataclass
class Node:
    """Plans that begin alike share their nodes, and so the enemy's thinking."""

    position: Position[World]
    owed: float = 0.0
    children: list[tuple[Order, "Node"]] = field(default_factory=list)
    value: float | None = None


class Lookahead:
    """One guessed world and one run of dice, in which several ways to play a turn are tried."""

    def __init__(self, position: Position[World], side: int, seed: object) -> None:
        self.root, self.side, self.seed = Node(position), side, seed
        self.own_turn = tactics_for(position.world.view(side)).own_turn
        self.size = max(len(position.world.on_table()) / _UNITS, 0.5)
        self.nodes = 0.0

    def sensible(self, view: View, decision: Decision) -> Order:
        """What `regular` would do: the model of the enemy."""
        mind = Mind(steady=True).prepared(view, decision, Random(0))
        return decide(view, decision, mind, Random(0), explain=False).order

    def value(self, policy: Policy, first: Order | None = None) -> float:
        """The log-odds of winning after a turn played by a policy, and the enemy's reply.

        With `first`, the turn goes on from that order.
        """
        node = self._child(self.root, first) if first else self.root
        start = self.root.position.world.turn
        replied = None
        while isinstance(decision := node.position.prompt, Decision):
            world, mine = node.position.world, decision.side == self.side
            if isinstance(decision, self.own_turn):
                if world.turn > start and (mine or replied == start):
                    break
                replied = replied if mine or replied is not None else world.turn
            if mine or not node.children:
                self.nodes += self.size
                order = (policy if mine else self.sensible)(world.view(decision.side), decision)
                node = self._child(node, order)
            else:
                node = node.children[0][1]
        if node.value is None:
            node.value = judged(node.position.world, self.side) + node.owed
        return node.value

    def _child(self, node: Node, order: Order) -> Node:
        for given, child in node.children:
            if given == order:
                return child
        position, owed = typical(after(node.position, order), self.side, self.seed)
        node.children.append((order, child := Node(position, node.owed + owed)))
        return child
