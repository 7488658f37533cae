"""`veteran`: utility scoring proposes ways to play the turn, and lookahead picks one."""

import logging
import time
from collections.abc import Iterator
from random import Random
from statistics import fmean

from ai.belief import Suspicion
from ai.choice import Choice
from ai.doctrine import Factors
from ai.lookahead import Lookahead
from ai.mind import Mind
from ai.objectives import logistic, turns_left, turns_to
from ai.planner import decide
from ai.scored import Scored
from campaigns.engine import Agenda, Decision, Order, Position, View
from campaigns.errors import Refusal

_log = logging.getLogger(__name__)

# Whatever its personality, it has learnt to respect fire. Each stance starts from this.
TEMPER: Factors = (("caution", 1.15), ("cover", 1.5), ("thrift", 1.4))
STANCES: dict[str, Factors] = {
    "keep to the plan": (),
    "press on": (("caution", 0.5), ("drive", 1.5), ("cover", 0.6)),
    "keep out of fire": (("caution", 1.8), ("cover", 1.3)),
    "seek a firefight": (("aggression", 2.0), ("drive", 0.5)),
    "seize the ground": (("drive", 2.5), ("tenacity", 3.0), ("thrift", 0.3)),
    "work through cover": (("cover", 3.0), ("drive", 0.6), ("tenacity", 0.6)),
}
# The decisions that it may think through in a turn. The last two turns get half as many again.
NODES = 64
# In log-odds: what another stance must gain over the first before it is believed.
_DOUBT = 0.02
# Live play only: the processor time after which it settles for the best so far.
_SECONDS = 3.0


def veteran(
    view: View, decision: Decision, mind: Mind, rng: Random, rest: Agenda, live: bool = False
) -> Choice:
    """`rest` is the turn sequence after this decision. Without it there is no lookahead."""
    stale, mind = mind.is_stale(view, decision), mind.prepared(view, decision, rng)
    weighed: tuple[Scored, ...] = ()
    if stale:
        mind = mind.but(stance=next(iter(STANCES)), mood=mind.mood + TEMPER)
        if rest and _is_in_contact(view):
            mind, weighed = _deliberate(view, (decision, *rest), mind, rng, live)
    choice = decide(view, decision, mind, rng)
    return choice.but(weighed=choice.weighed + weighed) if choice.weighed else choice


def _is_in_contact(view: View) -> bool:
    """Until the armies are within a few moves of each other, one stance is as good as another."""
    reach = view.table.grid * 3
    return bool(view.unseen or turns_left(view) <= 2) or any(
        turns_to(view, unit, view.distance(unit, enemy) - reach) <= 2
        for unit in view.friends
        for enemy in view.enemies
    )


def _proposals(mind: Mind, rng: Random) -> list[Mind]:
    """The first is the one to beat. The others come in any order, since not all may be tried."""
    others = [
        mind.but(stance=stance, mood=mind.mood + mood) for stance, mood in STANCES.items() if mood
    ]
    if mind.plan:
        others.append(mind.but(stance="stake all on the plan", plan=mind.plan.but(all_in=True)))
    return [mind, *rng.sample(others, len(others))]


def _trials(
    view: View, agenda: Agenda, mind: Mind, proposals: list[Mind], rng: Random
) -> Iterator[tuple[int, float]]:
    """A proposal's index with its gain over the first, in one guessed world after another."""
    budget = NODES * (1.5 if turns_left(view) <= 2 else 1)
    suspicion = Suspicion(view, mind.belief)
    gains = dict.fromkeys(range(1, len(proposals)), 0.0)
    while gains and budget > 0:
        world = suspicion.guess(rng)
        ahead = Lookahead(Position(world, agenda), view.side, rng.random())
        base = _tried(ahead, proposals[0])
        yield 0, base
        each = ahead.nodes
        for count, index in enumerate(list(gains)):
            if count and ahead.nodes + each / 2 > budget:
                return
            gain = _tried(ahead, proposals[index]) - base
            gains[index] += gain
            yield index, gain
        # What is left goes on a second look at whatever seemed better.
        budget -= ahead.nodes + each
        gains = {i: gains[i] for i in sorted(gains, key=lambda i: -gains[i])[:2] if gains[i] > 0}


def _tried(ahead: Lookahead, proposal: Mind) -> float:
    def policy(view: View, decision: Decision) -> Order:
        return decide(view, decision, proposal, Random(0), explain=False).order

    return ahead.value(policy)


def _deliberate(
    view: View, agenda: Agenda, mind: Mind, rng: Random, live: bool
) -> tuple[Mind, tuple[Scored, ...]]:
    proposals, began = _proposals(mind, rng), time.thread_time()
    results: dict[int, list[float]] = {}
    try:
        for index, value in _trials(view, agenda, mind, proposals, Random(rng.random())):
            results.setdefault(index, []).append(value)
            if live and time.thread_time() - began > _SECONDS:
                break
    except Exception as error:
        # A guess can be a world that no game reaches. That must not stop a player's evening.
        if not (live or isinstance(error, Refusal)):
            raise
        _log.warning("The lookahead stopped early, on turn %d.", view.turn, exc_info=True)
    if not results:
        return mind, ()
    base = fmean(results.pop(0))
    gains = {0: 0.0} | {index: fmean(found) for index, found in results.items()}
    ranked = sorted(gains, key=lambda index: _DOUBT * bool(index) - gains[index])
    weighed = tuple(
        Scored(f"Chance of winning if it were to {proposals[i].stance}", chance, secret=True)
        for i in ranked
        for chance in [round(logistic(base + gains[i]), 2)]
    )
    return proposals[ranked[0]], weighed
