"""Finding the enemy order that the player disputes, so that it can be taken back."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from campaigns.engine import Event, Overrule, Step
from campaigns.engine.names import find_unit
from campaigns.errors import Illegal
from campaigns.store import Entry
from solo.game.state import Game


class Dispute(NamedTuple):
    """Go back to the journal entry `before` (None: stay), then make these corrections."""

    before: int | None
    corrections: tuple[Step, ...]


def since_last_order(entries: Iterable[Entry], side: int) -> Iterator[tuple[Entry, Event]]:
    """What the player has seen since they last decided anything, latest first."""
    for entry in entries:
        if entry.kind in ("start", "result") or (entry.kind, entry.by) == ("order", "player"):
            return
        yield from ((entry, event) for event in reversed(entry.events) if event.known_to(side))


def last_shot(game: Game, entries: Iterable[Entry]) -> tuple[str, ...]:
    """The firer and the target that a bare "no sight" is about."""
    chance = game.position.chance
    if chance and chance.about and not game.paused:
        return chance.about
    shots = (event for _, event in since_last_order(entries, game.side) if event.target)
    return next(((*event.units[:1], event.target) for event in shots), ())


def refuse(game: Game, entries: Iterable[Entry], name: str) -> Dispute:
    """What "can't" means: for the enemy's last order, or for its last order to one unit."""
    view, chance = game.table_view, game.position.chance
    unit = find_unit(view, name, 1 - game.side).id if name and view else None
    if chance and chance.about and not game.paused and unit in (None, chance.about[0]):
        return Dispute(None, (Overrule("sight", chance.about, False),))
    for entry, event in since_last_order(entries, game.side):
        if event.vetoes and event.side != game.side and unit in (None, *event.units):
            vetoes = zip(event.units, event.vetoes, strict=False)
            return Dispute(entry.parent, tuple(veto for who, veto in vetoes if unit in (None, who)))
        if event.wait and event.side != game.side and unit is None:
            break
    raise Illegal(
        "There is no enemy order here to take back. To move a unit to where it really stands, "
        "type 'place xr1 at 42,30'."
    )


def overrule(game: Game, entries: Iterable[Entry], correction: Step) -> Dispute:
    """A ruling on a shot that is still being carried out takes that shot back."""
    before = None
    if isinstance(correction, Overrule) and (game.paused or game.position.chance):
        disputed = None
        for entry, event in since_last_order(entries, game.side):
            shot = (*event.units[:1], event.target)
            # A whole volley may be one event, with a veto for each firer and its target.
            pairs = [shot, *(v.units for v in event.vetoes if isinstance(v, Overrule))]
            about = [set(pair[1:] if correction.kind == "cover" else pair) for pair in pairs]
            if event.target and set(correction.units) in about and disputed in (None, shot):
                before, disputed = entry.parent, shot
            elif event.wait:
                break
    return Dispute(before if game.paused else None, (correction,))
