"""Taking back an order or a shot that the player disputes, and going on from before it."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import takewhile
from typing import NamedTuple

from campaigns.engine import Event, Overrule, Step, View
from campaigns.engine.correction_parsing import parse_correction
from campaigns.engine.names import find_unit
from campaigns.engine.resiting import Resite
from campaigns.errors import Illegal, Refusal
from campaigns.store import Entry, Journal
from solo.game.answers import advance
from solo.game.cards import fired_at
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


class Veto(NamedTuple):
    """What "can't" stands for, for one unit's part in the order that an event tells of."""

    unit: str
    step: Step
    event: Event
    entry: Entry | None

    @property
    def is_shot(self) -> bool:
        aimed = getattr(self.step, "kind", "") in ("sight", "range")
        return aimed or (self.event.kind == "shot" and not self.is_spot)

    @property
    def is_spot(self) -> bool:
        """Whether it is about where the rules stood a unit, which takes no order back."""
        return isinstance(self.step, Resite)

    @property
    def deed(self) -> str:
        if isinstance(self.step, Resite):
            return "retreat" if self.step.driven else "place"
        named = {"contact": "melee", "no rally": "rally"}.get(getattr(self.step, "kind", ""))
        return named or ("shot" if self.is_shot else "order")


def _vetoes(game: Game, seen: Iterator[tuple[Entry, Event]]) -> Iterator[Veto]:
    """Those of the enemy's orders, latest first. A unit that shows itself was moving or firing."""
    about = game.position.chance.about if game.position.chance else ()
    next_shot = Overrule("sight", about, False)
    if about and not game.paused and game.position.world.units[about[0]].side != game.side:
        yield Veto(about[0], next_shot, Event("shot", "", wait=True), None)
    for entry, event in seen:
        yield from _orders(game, entry, event) if event.side != game.side else ()
        if game.paused and event.side != game.side and event.kind == "reveal" and about:
            yield from [Veto(about[0], next_shot, event, entry)] * (event.units == about[:1])
        yield from _spots(game, entry, event)


def _orders(game: Game, entry: Entry, event: Event) -> Iterator[Veto]:
    unseen = [e for e in entry.events if event.kind == "reveal" and not e.known_to(game.side)]
    for source in (event, *unseen):
        steps = (step for step in source.vetoes if not isinstance(step, Resite))
        pairs = zip(source.units, steps, strict=False)
        yield from (Veto(u, step, event, entry) for u, step in pairs if u in event.units)


def _spots(game: Game, entry: Entry, event: Event) -> Iterator[Veto]:
    """Units in view that still stand where the enemy's order, or the player's fire, put them."""
    world = game.position.world
    for step in () if world.over else event.vetoes:
        unit = world.units.get(step.unit) if isinstance(step, Resite) else None
        if unit and unit.at == step.refused[-1] and unit.seen_by in (None, game.side):
            yield from [Veto(unit.id, step, event, entry)] * (
                {unit.side, event.side} != {game.side}
            )


def refusable(game: Game, journal: Journal) -> list[Veto]:
    """What the player has just been shown and may refuse: each unit's last move and last shot."""
    view, last = game.table_view, dict[tuple[str, bool], Veto]()
    for veto in _vetoes(game, _just_shown(journal, game.side)) if view else ():
        if view and veto.unit in view.units and veto.event.wait:
            last.setdefault((veto.unit, veto.is_shot), veto)
    return list(last.values())


def _last_order(game: Game, journal: Journal) -> Iterator[tuple[Entry, Event]]:
    """Events back to the latest answer that needed the player's hands, with all of that one's."""
    found = None
    for entry, event in _seen(journal, game.side, ("order",)):
        if found and entry is not found:
            return
        if event.wait and event.side != game.side:
            found = entry
        if event.wait or not game.paused:
            yield entry, event


def _named(view: View, name: str, vetoes: list[Veto]) -> str:
    """An enemy, or the player's own unit where an order is known by its target."""
    with suppress(Refusal):
        if (unit := find_unit(view, name).id) in (veto.unit for veto in vetoes):
            return unit
    return find_unit(view, name, 1 - view.side).id


def refuse(game: Game, journal: Journal, name: str = "") -> Dispute:
    """What "can't" means: for the enemy's last order, or for its last order to one unit."""
    view, chance = game.table_view, game.position.chance
    if chance and chance.about and not game.paused and not name:
        return None, (Overrule("sight", chance.about, False),)
    if view and name:
        vetoes = list(_vetoes(game, _seen(journal, game.side, ("order",))))
        deed, _, rest = name.partition(" ")
        fired = {"move": False, "fire": True}.get(deed) if rest else None
        unit = _named(view, name if fired is None else rest, vetoes)
        vetoes = [veto for veto in vetoes if veto.unit == unit and fired in (None, veto.is_shot)]
    else:
        vetoes = list(_vetoes(game, _last_order(game, journal)))
        vetoes.sort(key=lambda veto: (veto.is_spot, veto.event.kind == "reveal"))
        vetoes = vetoes or refusable(game, journal)
    if not vetoes:
        raise Illegal(
            "There is no enemy order here to take back. To move a unit to where it really stands, "
            "type 'place xr1 at 42,30'."
        )
    first = vetoes[0]
    steps = tuple(v.step for v in vetoes if v.event is first.event and v.is_spot == first.is_spot)
    if not first.is_spot:
        return _with_reveal(journal, first), steps
    # Before the first turn nothing has followed from a set-up but the player's own line-up.
    return _following(journal, first) if game.position.world.turn else None, steps


def _following(journal: Journal, veto: Veto) -> Entry | None:
    """The answer after the one that stood a unit there. That one holds, with all else in it."""
    placed = veto.entry.id if veto.entry else journal.head
    later = takewhile(lambda entry: entry.id != placed, journal.back())
    return min(later, key=lambda entry: entry.id, default=None)


def _with_reveal(journal: Journal, veto: Veto) -> Entry | None:
    """A unit that showed itself only to fire is hidden again when its shot is taken back."""
    if not (veto.entry and veto.entry.parent and veto.event.kind == "shot"):
        return veto.entry
    before = next(journal.back(veto.entry.parent))
    kinds = [event.kind for event in before.events if veto.unit in event.units]
    opened = set(kinds) == {"reveal"} and before.events[-1].units == (veto.unit,)
    return before if opened and before.parent else veto.entry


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
    # Both sides' fire may be on show. A ruling is about the shot that it names, if there was one.
    shots = (pair for _, event in _just_shown(journal, game.side) for pair in fired_at(event))
    exact = ruling.units in shots
    for entry, event in _just_shown(journal, game.side):
        shot = (*event.units[:1], event.target)
        pairs = [pair for pair in fired_at(event) if not exact or pair == ruling.units]
        if event.target and any(map(concerns, pairs)) and last in (None, shot):
            disputed, last = entry, shot
        elif event.kind == "move" and not game.paused and set(event.units) & set(ruling.units):
            break
    return (disputed, (ruling,)) if disputed else None


def going_back(game: Game, journal: Journal, entry: Entry | None, patient: bool) -> Run:
    """A run from before an entry. The player's corrections and real dice since then are kept."""
    base, then, undone = journal.head, game, []
    for later in journal.back():
        # A correction starts a step again, so go back past the dice already thrown for it.
        if later.parent is None or not ((entry and later.id >= entry.id) or then.position.faces):
            break
        undone.append(later)
        base = later.parent
        if not entry or later.id <= entry.id:
            then = journal.state(base)
    run = Run(base, then, patient)
    for later in reversed(undone):
        if later.by == "player" and later.kind == "dice" and then.position.chance:
            run.thrown[then.position.chance.key] = later.answer
        elif later.by == "player" and later.kind in ("correction", "setting"):
            run.apply(later.answer, "player")
        then = advance(then, later.answer)[0]
    run.told.clear()
    return run
