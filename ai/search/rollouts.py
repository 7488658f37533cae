"""The compiled model's two entrances: a position's value, and that of each of some plans."""

from ai.search.arrays import UNDECIDED, Array, Model, Orders, State, Worlds
from ai.search.command import give
from ai.search.compiled import compiled, inner
from ai.search.playout import open_phase, play_phase
from ai.search.units import refresh
from ai.search.value import Network, winning


@inner
def restart(m: Model, s: State, start: State, units: Array) -> None:
    for row in range(len(units)):
        s.units[row] = units[row]
        refresh(m, s, row)
    for side in range(2):
        s.sides[side] = start.sides[side]
    for goal in range(len(s.holders)):
        s.holders[goal] = start.holders[goal]
    s.clock[0] = start.clock[0]


@compiled
def as_it_stands(m: Model, s: State, side: int, network: Network, work: Array) -> float:
    for row in range(len(s.units)):
        refresh(m, s, row)
    return winning(m, s, side, network, work)


@compiled
def play_out(
    m: Model,
    s: State,
    worlds: Worlds,
    orders: Orders,
    plans: Array,
    samples: tuple[int, int],
    side: int,
    network: Network,
    work: Array,
    totals: Array,
) -> None:
    """Adds up a side's chances of winning. A plan is its unspent budget, and then its orders."""
    for number, plan in enumerate(plans):
        for sample in range(samples[0], samples[1]):
            throws = worlds.dice[sample % len(worlds.dice)]
            restart(m, s, worlds.start, worlds.units[sample % len(worlds.units)])
            for each in range(2):
                m.policy[each] = worlds.policies[sample % len(worlds.policies), each]
            give(m, s, orders, plan[1:])
            s.clock[0].budget = plan[0]
            for phase, dice in enumerate(throws):
                if phase:
                    open_phase(m, s, dice)
                play_phase(m, s, orders, dice)
                if s.clock[0].winner != UNDECIDED:
                    break
            totals[number] += winning(m, s, side, network, work)
