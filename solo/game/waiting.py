"""Passing turns until something needs the player."""

from typing import Any

from campaigns.engine import Decision, Event, View, counted, presenter
from campaigns.engine.marches import marches
from campaigns.errors import Illegal
from solo.game import moving
from solo.game.run import Run

WAIT_HELP = {"wait": "wait: pass turns, keeping to standing orders, until something needs you"}


def wait(run: Run, decision: Decision) -> None:
    """Turns in which units only moved are told as one list of where they now stand."""
    if not run.game.battle or decision.idle(start := run.game.view) is None:
        raise Illegal("This needs your own answer. Give it, and then type 'wait'.")
    quiet, first, by = start, len(run.told), "player"
    patient, run.patient = run.patient, False
    while True:
        told = len(run.told)
        if leg := moving.offered(decision, quiet):
            moving.march(run, quiet, leg, by)
        else:
            run.apply(decision.idle(quiet), by)
        run.onward()
        view, prompt = run.game.table_view, run.game.position.prompt
        if not (view and isinstance(prompt, Decision) and prompt.idle(view)):
            break
        if _news(view) != _news(quiet) or any(event.kind == "deploy" for event in run.told[told:]):
            break
        decision, quiet, by = prompt, view, "program"
    run.patient = patient
    if quiet.turn > start.turn:
        # What has moved meanwhile makes a card of itself, like any change that no event tells of.
        lead = f"You wait {counted(quiet.turn - start.turn, 'turn')}."
        run.told[first:told] = [Event("note", lead)]


def _news(view: View) -> Any:
    """All that the player knows of the table, but for where units stand."""
    shown = presenter(view)
    units = [(u.id, u.status, u.strength, u.hidden, shown.markers(u)) for u in view.units.values()]
    return units, view.holders, shown.litter(view), set(marches(view))
