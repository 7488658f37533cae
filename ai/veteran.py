"""`veteran`: `regular` proposes the turn, and a search of its futures improves on it."""

from random import Random

from ai.choice import Choice
from ai.mind import Mind
from ai.planner import decide
from campaigns.engine import Agenda, Decision, View
from campaigns.tactics import tactics_for


def veteran(
    view: View, decision: Decision, mind: Mind, rng: Random, rest: Agenda, live: bool = False
) -> Choice:
    from ai.search.deliberation import Deliberation

    mind, tactics = mind.prepared(view, decision, rng), tactics_for(view)
    if not (view.turn and isinstance(decision, tactics.own_turn + tactics.follow_ups)):
        return decide(view, decision, mind, rng)
    search = Deliberation(rest, Random(rng.random()))
    choice = decide(view, decision, mind, rng, search)
    assert choice.mind
    mind = choice.mind.but(futures=mind.futures + search.futures, stance=search.stance or mind.stance)
    return choice.but(mind=mind, weighed=(*choice.weighed, *search.weighed))
