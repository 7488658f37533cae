"""Taking back an order or a shot that the player disputes, and going on from before it."""

from collections.abc import Iterator

from campaigns.engine import Event, Overrule, Step
from campaigns.engine.correction_parsing import parse_correction
from campaigns.engine.names import find_unit
from campaigns.errors import Illegal
from campaigns.store import Entry, Journal
from solo.game.answers import advance
from solo.game.run import Run
from solo.game.state import Game

# The entry to go back before (None: stay), and the corrections to make there.
Dispute = tuple[Entry | None, tuple[Step, ...]]


def _seen(journal: Journal, side: int, since: tuple[str, ...]) -> Iterator[tuple[Entry, Event]]:
    """Events back to the player's last answer of these kinds, latest first."""
    for entry in journal.back():
        if entry.kind in ("start", "result"):
            return
        yield from ((entry, event) for event in reversed(entry.events) if event.known_to(side))
        if (
            entry.by == "player"
            and entry.kind in since
            and (entry.begins_line or entry.kind == "done")
        ):
            return


def _just_shown(journal: Journal, side: int) -> Iterator[tuple[Entry, Event]]:
    return _seen(journal, side, ("order", "dice", "done"))


def last_shot(game: Game, journal: Journal) -> tuple[str, ...]:
    """The firer and the target that a bare "no sight" is about."""
    chance = game.position.chance
    if chance and chance.about and not game.paused:
        return chance.about
    shots = (event for _, event in _seen(journal, game.side, ("order",)) if event.target)
    return next(((*event.units[:1], event.target) for event in shots), ())


def refuse(game: Game, journal: Journal, name: str = "") -> Dispute:
    """What "can't" means: for the enemy's last order, or for its last order to one unit."""
    view, chance = game.table_view, game.position.chance
    unit = find_unit(view, name, 1 - game.side).id if name and view else None
    if chance and chance.about and not game.paused and unit in (None, chance.about[0]):
        return None, (Overrule("sight", chance.about, False),)
    for entry, event in _seen(journal, game.side, ("order",)):
        if event.vetoes and event.side != game.side and unit in (None, *event.units):
            vetoes = zip(event.units, event.vetoes, strict=False)
            return entry, tuple(veto for who, veto in vetoes if unit in (None, who))
        if event.wait and event.side != game.side and unit is None:
            break
    raise Illegal(
        "There is no enemy order here to take back. To move a unit to where it really stands, "
        "type 'place xr1 at 42,30'."
    )


def can_refuse(game: Game, journal: Journal) -> bool:
    """Whether play has paused on an enemy order that "can't" would take back."""
    try:
        return game.paused and bool(refuse(game, journal))
    except Illegal:
        return False


def overrule(game: Game, journal: Journal, line: str) -> Dispute | None:
    """The dispute, if a line is a ruling that would have changed a shot just shown."""
    view, chance = game.table_view, game.position.chance
    if view is None or not view.turn or ";" in line or not line.startswith(("no", "in ", "out ")):
        return None
    ruling = parse_correction(view, line, last_shot(game, journal), fallen_too=True)
    if not isinstance(ruling, Overrule) or ruling.value == (True, None):
        return None

    def concerns(pair: tuple[str, ...]) -> bool:
        return set(ruling.units) == set(pair[1:] if ruling.kind == "cover" else pair)

    if chance and not game.paused and concerns(chance.about):
        return None
    disputed, last = None, None
    for entry, event in _just_shown(journal, game.side):
        shot = (*event.units[:1], event.target)
        # A whole volley may be one event, with a veto for each firer and its target.
        pairs = [shot, *(veto.units for veto in event.vetoes if isinstance(veto, Overrule))]
        if event.target and any(map(concerns, pairs)) and last in (None, shot):
            disputed, last = entry, shot
        elif event.kind == "move" and set(event.units) & set(ruling.units):
            break
    return (disputed, (ruling,)) if disputed else None


def going_back(game: Game, journal: Journal, entry: Entry | None, patient: bool) -> Run:
    """A run from before an entry. The player's corrections and real dice since then are kept."""
    if entry is None or entry.parent is None:
        return Run(journal.head, game, patient)
    undone = []
    for later in journal.back():
        undone.append(later)
        if later.id == entry.id:
            break
    run = Run(entry.parent, then := journal.state(entry.parent), patient)
    for later in reversed(undone):
        if later.by == "player" and later.kind == "dice" and then.position.chance:
            run.thrown[then.position.chance.key] = later.answer
        elif later.by == "player" and later.kind in ("correction", "setting"):
            run.apply(later.answer, "player")
        then = advance(then, later.answer)[0]
    run.told.clear()
    return run
