"""`veteran`: `regular` proposes each turn, and a search of its futures improves on it.

The search is imported only when it is needed, since that loads numba.
"""

import logging
import threading
from random import Random

from ai.choice import Choice
from ai.mind import Mind
from ai.planner import decide
from ai.search.cache import is_compiling
from campaigns.engine import Agenda, Decision, LineUp, View
from campaigns.records import decode, encode
from campaigns.tactics import tactics_for

_log = logging.getLogger(__name__)


def veteran(
    view: View, decision: Decision, mind: Mind, rng: Random, rest: Agenda, live: bool = False
) -> Choice:
    """`rest` is the turn sequence after this decision. In `live` play nothing stops the game."""
    mind, opens = mind.prepared(view, decision, rng), isinstance(decision, LineUp)
    searched = opens or (view.turn and tactics_for(view).is_in_turn(decision))
    if not searched or (live and is_compiling()):
        return decide(view, decision, mind, rng)
    try:
        from ai.search.deliberation import Deliberation
        from ai.search.opening import line_up

        if opens:
            return line_up(view, decision, mind, rest, rng.getrandbits(32))
        search = Deliberation(rest, Random(rng.random()))
        return search.noted(decide(view, decision, mind, rng, search))
    except Exception:
        if not live:
            raise
        _log.warning("The search failed, on turn %d.", view.turn, exc_info=True)
        return decide(view, decision, mind, rng)


def handicap() -> str:
    """Why it cannot search as it should just now, if it cannot."""
    if is_compiling():
        return (
            "The veteran's search is being compiled, which takes under a minute and is done once. "
            "Until then it thinks as a regular."
        )
    from ai.search.compiled import FAULT

    remedy = "Reinstalling it with 'pip install --force-reinstall numba' may help."
    return FAULT and f"The veteran searches far less, since numba did not load ({FAULT}). {remedy}"


def get_ready(view: View) -> threading.Thread:
    """Loads the search and builds a battle's tables in another thread, once for each table."""

    def build(copy: View) -> None:
        from ai.search.futures import warm_up

        try:
            warm_up(copy, view.table, loads=not is_compiling())
        except Exception:
            _log.warning("The search could not be made ready.", exc_info=True)

    def start() -> threading.Thread:
        # The rules' caches are not made for threads, so it works on a copy.
        thread = threading.Thread(target=build, args=(decode(encode(view)),))
        thread.start()
        return thread

    return view.table.kept.get("getting ready", start)
