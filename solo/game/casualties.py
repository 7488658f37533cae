"""Bringing a casualty back as it was, which only the journal remembers."""

from collections.abc import Iterator

from campaigns.engine import HIDDEN, Step, Unit
from campaigns.engine.corrections import Place, SetState
from campaigns.store import Journal
from solo.game.run import Run


def as_they_were(run: Run, journal: Journal, correction: Step) -> list[Step]:
    """What must follow a correction to give the casualties that it places their old state."""
    units, steps = run.game.position.world.units, list[Step]()
    for leg in correction.legs if isinstance(correction, Place) else ():
        if (lost := units[leg.unit]).status != "lost":
            continue
        was = next((u for u in _earlier(run, journal, lost) if u.status != "lost"), None)
        if was and (was.strength > 1 or was.marks - {HIDDEN}):
            steps.append(SetState(was.id, was.marks - {HIDDEN}, was.strength))
    return steps


def _earlier(run: Run, journal: Journal, unit: Unit) -> Iterator[Unit]:
    """A unit as it stood before each answer that told of it in this battle, latest first."""
    for game in reversed([run.start, *(entry.state for entry in run.entries)]):
        yield game.position.world.units[unit.id]
    for entry in journal.back():
        if entry.parent is None or entry.battle != run.game.number:
            return
        if any(unit.id in (*e.units, e.target) or str(unit) in e.text for e in entry.events):
            battle = journal.state(entry.parent).battle
            yield from [battle.world.units[unit.id]] if battle else []
