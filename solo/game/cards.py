"""A battle's events as the player reads them: a card for a side's moves, and one for its fire.

A card's words come from comparing the table before and after, so no rule can leave a change
untold. The events themselves, with every throw and measurement, are the card's `parts`.
"""

import re
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from campaigns.engine import Event, Overrule, Unit, View, counted, presenter
from campaigns.engine.events import spots_worded
from campaigns.engine.resiting import Resite
from campaigns.engine.units import labelled
from campaigns.store import Entry
from campaigns.table import wording
from solo.game.changes import Changes, bare, lots
from solo.game.state import Game

_DEEDS = ("deploy", "move", "order", "shot", "loss", "reveal", "markers")
Table = Callable[[], View | None]


class Beat(NamedTuple):
    """What one answer told the player, and how to get their view of the table after it.

    A correction is `laid` already: it was the real table that changed first.
    """

    events: Sequence[Event]
    table: Table
    laid: bool = False


def is_laid(entry: Entry) -> bool:
    """Whether it tells of the real table. The enemy's new spot for a unit is yet to be laid."""
    return entry.kind == "correction" and not isinstance(entry.answer.step, Resite)


def table_of(game: Game) -> View | None:
    return game.table_view if game.has_positions else None


def cards(start: Table, beats: Sequence[Beat]) -> list[Event]:
    """What to show for some answers, given the table before them."""
    shown: list[Event] = []
    for run in _runs(beats):
        events = [event for beat in run for event in beat.events]
        before, after = start(), run[-1].table()
        start = run[-1].table
        if after is None:
            shown += events
        else:
            same = before and before.scenario.units == after.scenario.units
            shown += _Spell(before if before and same else bare(after), after, run).cards()
    return _numbered(_tucked(shown))


def _actor(beat: Beat) -> int | None:
    """The side whose orders an answer carries out. Being driven back is part of the shot."""
    deeds = (e for e in beat.events if e.kind in ("deploy", "move", "order", "shot"))
    return next((e.side for e in deeds if e.gist != "back"), None)


def _runs(beats: Sequence[Beat]) -> Iterator[list[Beat]]:
    """Answers in runs by one side. A new turn, a correction or a battle's end parts them."""
    run: list[Beat] = []
    side, closed = None, False
    for beat in beats:
        actor, kinds = _actor(beat), {event.kind for event in beat.events}
        parted = beat.laid or bool(kinds & {"briefing", "battle", "put back"})
        opens = bool(beat.events) and beat.events[0].kind == "turn"
        # What changed untold, as in turns that were waited out, is no part of the next order.
        # A line-up, though, is in view before it is announced.
        untold = not any(event.kind in _DEEDS for told in run for event in told.events)
        opens |= untold and actor is not None and "deploy" not in kinds
        if run and (closed or parted or opens or (None not in (side, actor) and side != actor)):
            yield run
            run, side = [], None
        run.append(beat)
        side = side if actor is None else actor
        closed = (
            parted or "result" in kinds or any(event.kind == "turn" for event in beat.events[1:])
        )
    if run:
        yield run


def fired_at(shot: Event) -> list[tuple[str, ...]]:
    """Each firer and its target. A whole volley may be one event, with a veto for each shot."""
    pairs: list[tuple[str, ...]] = [
        v.units for v in shot.vetoes if isinstance(v, Overrule) and len(v.units) == 2
    ]
    if pairs or not shot.target:
        return pairs
    return [(shot.units[0] if shot.units else "", shot.target)]


class _Spell:
    """One side's run of orders and fire."""

    def __init__(self, before: View, after: View, beats: Sequence[Beat]) -> None:
        self.view, self.beats, self.changes = after, beats, Changes(before, after)
        self.events = [event for beat in beats for event in beat.events]
        deeds = [event for event in self.events if event.kind in _DEEDS]
        actors = [*map(_actor, beats), *(event.side for event in deeds)]
        self.side = next((side for side in actors if side is not None), None)
        self.shots = [event for event in deeds if event.kind == "shot"]
        ordered = [e for e in deeds if e.kind in ("deploy", "move", "order") and e.gist != "back"]
        self.orders = ordered if self.shots else deeds
        self.fire = [event for event in deeds if event not in self.orders]

    def cards(self) -> Iterator[Event]:
        made = [] if self.beats[0].laid and not (self.orders or self.fire) else list(self._made())
        deeds = [n for n, event in enumerate(self.events) if event.kind in _DEEDS]
        for index, event in enumerate(self.events):
            if event.kind not in _DEEDS:
                yield self._short(event)
            elif index == deeds[0]:
                yield from made
        if not deeds:
            yield from made

    def _gist(self, event: Event) -> str:
        text = event.text if event.gist is None else event.gist
        return labelled(spots_worded(text, self.view.viewpoint), self.view.side)

    def _short(self, event: Event) -> Event:
        if event.gist is None:
            return event
        return event.but(text=self._gist(event), gist=None, parts=(event,))

    def _made(self) -> Iterator[Event]:
        changes, units = self.changes, self.changes.units
        moves = [event for event in self.events if event.kind == "move"]
        moved = {key for e in self.orders if e.kind != "order" or e.wait for key in e.units}
        # An officer or a passenger goes where his unit does.
        ends = {unit.at for unit in units if unit.id in moved and unit.at}
        moved |= {unit.id for unit in units if unit.at in ends}
        manners = {key: e.gist for e in moves if e.gist for key in e.units}
        movers = [unit for unit in units if unit.id in moved or not self.shots]
        others = [unit for unit in units if unit.id not in moved and self.shots]

        lying = list(changes.litter(flashes=self.side != self.view.side))
        aside = [*self._glimpses(moves), *self._tally()]

        said = [self._gist(event) for event in self.orders if self._is_news(event)]
        # A unit that leaves the table by an order does so before the shooting.
        left = [u for u in movers if not self.shots or u.status in ("withdrawn", "aboard")]
        hands = changes.placings(movers, manners)
        hands += [*changes.outcomes(left, {}), *([] if self.shots else lying)]
        if self.orders or hands:
            kinds = {event.kind for event in self.orders}
            kind = next((kind for kind in _DEEDS if kind in kinds), "markers")
            lines = [*said, *hands, *([] if self.shots else aside)]
            yield self._card(kind, lines, self.orders, movers, bool(hands))
        if self.shots:
            driven = dict.fromkeys((unit.id for unit in others), "back") | manners
            hands = changes.outcomes([unit for unit in units if unit not in left], self._causes())
            hands += changes.placings(others, driven, named=False)
            lines = self._volley([*hands, *lying], aside)
            yield self._card("shot", lines, self.fire, others, bool(hands or lying))

    def _is_news(self, event: Event) -> bool:
        """An enemy's throw that comes to nothing, such as a search, can wait to be asked for."""
        futile = event.side != self.view.side and event.faces and not event.wait
        return not futile and (event.kind == "order" or self._remark(event))

    @staticmethod
    def _remark(event: Event) -> bool:
        """Whether it has something to say that the table does not show."""
        return bool(event.gist) and event.kind != "move"

    def _tally(self) -> list[str]:
        before, after = map(presenter(self.view).tally, (self.changes.before, self.view))
        return [after] * (before != after and self.view.turn > 0)

    def _glimpses(self, moves: Sequence[Event]) -> Iterator[str]:
        """Enemies that were seen somewhere new, and are hidden by now."""
        ends = {key: path[-1] for e in moves for key, path in zip(e.units, e.paths, strict=False)}
        shown = {key for event in self.events if event.kind == "reveal" for key in event.units}
        last: dict[str, str] = {}
        for unit in self.view.unseen:
            at, old = ends.get(unit.id), self.changes.before.units.get(unit.id)
            if at is None and old is None and unit.id in shown:
                views = (beat.table() for beat in reversed(self.beats))
                at = next((v.units[unit.id].at for v in views if v and unit.id in v.units), None)
            last[unit.id] = self.view.viewpoint.place(at) if at else ""
        for place, lot in lots(self.view.unseen, lambda unit: last[unit.id]).items():
            yield f"{self.changes.naming.labels(lot)} last seen {place}."

    def _known(self, keys: Sequence[str]) -> list[Unit]:
        """Those of some firers that the player has seen fire."""
        told = {key for shot in self.shots for key in shot.units}
        return [unit for unit in self.changes.units if unit.id in keys and unit.id in told]

    def _causes(self) -> dict[str, str]:
        """Who fired at each target, so that a shot can be disputed without opening the card."""
        pairs = [pair for shot in self.shots for pair in fired_at(shot)]
        firers = {
            target: self._known([firer for firer, other in pairs if other == target])
            for _, target in pairs
        }
        naming = self.changes.naming
        return {key: naming.labels(lot) if len(lot) <= 3 else "" for key, lot in firers.items()}

    def _volley(self, hands: Sequence[str], aside: Sequence[str]) -> list[str]:
        changes, title = self.changes, f"{self.view.name(self.side or 0)} fire"
        hurt = {u.id for u in changes.units if changes.is_hurt(u) or changes.is_shifted(u)}
        idle = sum(
            target not in hurt
            for shot in self.shots
            if not shot.gist
            for _, target in fired_at(shot)
        )
        # A shot whose effect is on the table by now needs no remark.
        pending = (e for e in self.fire if hurt.isdisjoint(target for _, target in fired_at(e)))
        said = (self._gist(event) for event in pending if self._remark(event))
        struck = idle < sum(len(fired_at(shot)) for shot in self.shots)
        lines = [line for line in dict.fromkeys([*hands, *said, *aside]) if line]
        if not lines:
            return [f"{title}: {counted(idle, 'shot')}, no effect."]
        if idle:
            lines.append(f"{counted(idle, 'other shot' if struck else 'shot')} did nothing.")
        return [f"{title}: {lines[0]}"] if len(lines) == 1 else [f"{title}:", *lines]

    def _card(
        self,
        kind: str,
        lines: Sequence[str],
        parts: Sequence[Event],
        placed: Sequence[Unit],
        hands: bool,
    ) -> Event:
        enemy = 1 - self.view.side
        costs = [event.cost for event in parts if event.kind in ("move", "order")]
        text = "\n".join(_opened(line) for line in lines if line)
        # The player has made their own moves already, but not what came of them.
        follows = self.side == self.view.side and kind in ("shot", "markers")
        return Event(
            kind,
            text,
            self.side,
            units=tuple(dict.fromkeys(key for event in parts for key in event.units)),
            target=next((event.target for event in parts if event.target), ""),
            cost=costs[0] if len(costs) == 1 else "",
            wait=hands and (follows or any(event.wait for event in self.events)),
            vetoes=tuple(veto for event in parts for veto in event.vetoes),
            turn=self.view.turn,
            why=self._why(parts) if kind != "shot" and self.side == enemy and text else "",
            parts=(*parts, *self._measured(placed)),
        )

    def _why(self, parts: Sequence[Event]) -> str:
        """The first reason for a move. The others are with their orders."""
        reasoned = [event for event in parts if event.why and event.kind == "move"]
        if not reasoned:
            return ""
        first, *others = reasoned
        why, *more = labelled(first.why, self.view.side).split("; ")
        units = [unit for unit in self.changes.units if unit.id in first.units]
        if not more and units and any(event.why != first.why for event in others):
            return f"{self.changes.naming.of(units, named=False)} {why}"
        # One of several reasons starts with whom it is for, by name, and the card has labels.
        whom, to, rest = why.partition(" to ")
        named = [unit for unit in self.changes.units if unit.name in whom.split(" and ")]
        named = [unit for unit in named if unit.side == first.side]
        return f"{self.changes.naming.labels(named)}{to}{rest}" if more and named and to else why

    def _measured(self, units: Sequence[Unit]) -> Iterator[Event]:
        """Where moved units end, for a tape. A deployment has its own list."""
        listed = {key for e in self.events if e.kind in ("deploy", "reveal") for key in e.units}
        moved = [u for u in units if self.changes.is_shifted(u) and u.id not in listed]
        spots = lots(moved, lambda unit: wording.from_edges(self.view.table, unit.spot))
        if spots:
            lines = (f"  {unit}: {spot}" for spot, lot in spots.items() for unit in lot)
            yield Event("note", "\n".join(["By the tape:", *lines]))


def _opened(line: str) -> str:
    """With a capital, unless it starts with a label."""
    return line if re.match(r"[a-z]+\d", line) else line[:1].upper() + line[1:]


def _tucked(shown: Sequence[Event]) -> list[Event]:
    """What has nothing to show, such as a unit that stays put, joins the parts of its neighbour."""
    kept: list[Event] = []
    loose: tuple[Event, ...] = ()
    for event in shown:
        if event.parts and not event.text:
            loose += event.parts
        elif loose:
            kept.append(event.but(parts=(*loose, *(event.parts or (event,)))))
            loose = ()
        else:
            kept.append(event)
    if all(event.kind == "correction" for event in kept):
        # An order that changes nothing yet still gets its answer.
        return [*kept, *(event for event in loose if event.kind == "order" or not kept)]
    if loose:
        kept[-1] = kept[-1].but(parts=(*(kept[-1].parts or kept[-1:]), *loose))
    return kept


def _numbered(shown: Sequence[Event]) -> list[Event]:
    """The enemy's cards are counted, where the rules counted its orders."""
    numbered, count = [], 0
    for event in shown:
        ordered = event.kind in _DEEDS and any(
            p.number and p.side == event.side for p in event.parts
        )
        count += ordered
        numbered.append(event.but(number=count) if ordered else event)
    return numbered
