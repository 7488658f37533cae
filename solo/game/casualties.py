"""Bringing a casualty back as it was, which only the journal remembers."""

from collections.abc import Iterator

from campaigns.engine import HIDDEN, Step, Unit, World, rules_of
from campaigns.engine.corrections import Place, SetState
from campaigns.store import Journal
from solo.game.run import Run


def as_they_were(run: Run, journal: Journal, correction: Step) -> list[Step]:
    """What must follow a correction to give the casualties that it places their old state."""
    world, steps = run.game.position.world, list[Step]()
    for leg in correction.legs if isinstance(correction, Place) else ():
        if (lost := world.units[leg.unit]).status != "lost":
            continue
        standing = (w for w in _earlier(run, journal, lost) if w.units[lost.id].status != "lost")
        if (before := next(standing, None)) is None:
            continue
        if (was := before.units[lost.id]).strength > 1 or was.marks - {HIDDEN}:
            steps.append(SetState(was.id, was.marks - {HIDDEN}, was.strength))
        steps += rules_of(world).revived(before, world, lost)
    return steps


def _earlier(run: Run, journal: Journal, unit: Unit) -> Iterator[World]:
    """The world before each answer that told of a unit in this battle, latest first."""
    for game in reversed([run.start, *(entry.state for entry in run.entries)]):
        yield game.position.world
    for entry in journal.back():
        if entry.parent is None or entry.battle != run.game.number:
            return
        if any(unit.id in (*e.units, e.target) or str(unit) in e.text for e in entry.events):
            battle = journal.state(entry.parent).battle
            yield from [battle.world] if battle else []
