"""The fighting in prose: the first moves, then each named place as it came to be fought for.

The player's notes cut it into stretches, so that each stands after all that came before it.
"""

from collections.abc import Hashable, Iterator
from itertools import groupby
from typing import NamedTuple

from campaigns.engine import Board, Event, Unit, listed
from solo.game import notes
from solo.history.blocks import Aside, Block, Paragraph
from solo.history.phrases import capital, joined, spelt
from solo.history.turning_points import Blow, Scene, is_rout, landmark, named, objective_near
from solo.history.voice import Voice


class Incident(NamedTuple):
    """Units that "fell" or were "hurt" together, or an objective "taken" by `side`.

    `place` is the objective that it belongs to, or "" for anywhere else. Hits may
    go on `until` a later turn.
    """

    kind: str
    turn: int
    place: str
    side: int
    blows: tuple[Blow, ...] = ()
    until: int = 0


def aside(event: Event, when: str = "") -> Aside:
    return Aside(event.text, event.target, when)


class Course:
    def __init__(self, voice: Voice, told: list[Scene]) -> None:
        self.voice, self.told, self.board = voice, told, told[-1].board
        goals = self.board.scenario.objectives
        # Each objective's holders so far, the present one last.
        self.holders = {goal.name: [goal.holder] for goal in goals}
        self.fought_for: set[str] = set()
        # A unit that falls is told of then, and one that is hurt only the first time.
        self.mentioned = {blow.unit.id for scene in told for blow in scene.fallen}
        self.has_fired, self.arrivals = False, set[int | None]()

    def blocks(self) -> Iterator[Block]:
        stretches = [list(run) for _, run in groupby(self.told, key=is_note)]
        incidents = [list(self._incidents(stretch)) for stretch in stretches]
        last = {one.place: index for index, some in enumerate(incidents) for one in some}
        for index, stretch in enumerate(stretches):
            if is_note(stretch[0]):
                yield from (aside(e, f"Turn {e.turn}") for s in stretch for e in s.events if e.turn)
            else:
                ending = {place for place, at in last.items() if at == index and self.board.over}
                yield from map(Paragraph, self._stretch(stretch, incidents[index], ending))
        if self.board.over and not (self.has_fired or any(incidents)):
            yield Paragraph(self.voice.say("start.quiet"))

    def _incidents(self, stretch: list[Scene]) -> Iterator[Incident]:
        for scene in (scene for scene in stretch if not any(map(is_rout, scene.events))):
            turn, hurt = max(scene.turn, 1), []
            for blow in scene.hurt:
                hurt += [blow] * (blow.unit.id not in self.mentioned)
                self.mentioned.add(blow.unit.id)
            for kind, blows in (("hurt", hurt), ("fell", list(scene.fallen))):
                for blow in blows:
                    at = blow.unit.at
                    place = objective_near(scene.board, at) if at else ""
                    yield Incident(kind, turn, place, 1 - blow.unit.side, (blow,))
            yield from (Incident("taken", turn, name, side) for name, side in scene.taken)

    def _stretch(
        self, stretch: list[Scene], incidents: list[Incident], ending: set[str]
    ) -> list[str]:
        """A paragraph for each place. Those where little happened share one."""
        contact = next((one.turn for one in incidents if one.kind != "taken"), None)
        places: dict[str, list[Incident]] = {}
        walkovers = []
        for one in incidents:
            early = one.place not in places and (contact is None or one.turn <= contact)
            if one.kind == "taken" and early and self.holders[one.place] == [None]:
                walkovers.append(one)
                self.holders[one.place].append(one.side)
            else:
                places.setdefault(one.place, []).append(one)
        moves = list(self._first_moves(stretch, walkovers))
        paragraphs, shared = [joined(moves)], len(moves) < 2
        for place, there in places.items():
            there = list(_merged(there, all_hurt=bool(place)))
            fighting = [one for one in there if one.kind != "taken"]
            if len(there) > 1 and fighting and (opening := self._opening(place)):
                clauses = self._fight(there, "the position", place in ending)
                paragraphs.append(joined([opening, *map(capital, clauses)]))
                shared = False
            else:
                first, *rest = self._fight(there, place, ending=False)
                if place and there[0].kind != "taken":
                    first = self.voice.clause("place.aside", place=place, what=first)
                paragraphs += [] if shared else [""]
                shared = True
                paragraphs[-1] = joined([paragraphs[-1], *map(capital, (first, *rest))])
            self.fought_for |= {place} if fighting else set()
        return list(filter(None, paragraphs))

    def _first_moves(self, stretch: list[Scene], walkovers: list[Incident]) -> Iterator[str]:
        """The first shot, the ground that was taken without a fight, and the reserves."""
        facts: list[tuple[int, str, int | None, dict[str, object]]] = []
        for board, event in ((scene.board, event) for scene in stretch for event in scene.events):
            firer = next((board.units[key] for key in event.units if key in board.units), None)
            shot = event.kind == "shot" and (event.target or event.paths)
            if event.kind == "deploy" and event.turn and event.side not in self.arrivals:
                self.arrivals.add(event.side)
                facts.append((event.turn, "start.reserves", event.side, {}))
            elif shot and firer and not self.has_fired:
                self.has_fired = True
                facts.append((max(event.turn, 1), *_first_shot(board, firer, event)))
        for turn, side in dict.fromkeys((one.turn, one.side) for one in walkovers):
            names = listed(one.place for one in walkovers if (one.turn, one.side) == (turn, side))
            facts.append((turn, "start.occupied", side, {"places": names}))
        previous = None
        for turn, key, who, fields in sorted(facts, key=lambda fact: fact[0]):
            yield self.voice.of(who or 0, key, when=self._when(turn, previous), **fields)
            previous = turn

    def _when(self, turn: int, previous: int | None) -> str:
        if previous is None or turn - previous not in (0, 1):
            return f"on turn {turn}"
        return self.voice.clause("when.same" if turn == previous else "when.next")

    def _opening(self, place: str) -> str:
        if not place:
            return self.voice.opening("place.elsewhere") if self.fought_for - {""} else ""
        key = "again" if place in self.fought_for else "next" if self.fought_for else "first"
        key = "only" if len(self.holders) == 1 and key != "again" else key
        return self.voice.opening(f"place.{key}", place=place)

    def _fight(self, there: list[Incident], called: str, ending: bool) -> Iterator[str]:
        """What happened at one place, which is `called` by its name or by some other word."""
        previous: int | None = None
        killing: Incident | None = None
        for one in there:
            when = self._when(one.turn, previous)
            previous = one.turn if one.until == one.turn else None
            if one.kind == "taken":
                holders = self.holders[one.place]
                key = "taken" if holders[-1] is None else "won"
                key = "retaken" if one.side in holders else key
                holders.append(one.side)
                killing = None
                yield self.voice.about(one.side, f"blow.{key}", place=called, when=when)
            else:
                yield self._blow(one, killing, when)
                killing = one if one.kind == "fell" and one.blows[0].by else None
        last = there[-1]
        if ending and last.place and killing is last:
            holder = self.holders[last.place][-1]
            if holder is not None and holder != last.side:
                yield self.voice.about(holder, "place.kept")

    def _blow(self, one: Incident, last: Incident | None, when: str) -> str:
        board, (victim, by, _, turns, fled) = self.board, one.blows[0]
        if one.kind == "hurt":
            key = "struck" if by and all(_ids(b.by) == _ids(by) for b in one.blows) else "hit"
            key = "hurt" if one.until > one.turn else key
        elif not by:
            key = "fled" if fled else "lost"
        elif len(by) > 1:
            key = "shared"
        elif last and _ids(last.blows[0].by) == _ids(by):
            key = "same"
        elif last and victim.id in _ids(last.blows[0].by):
            key = "avenged"
        else:
            key = "reply" if last and last.side != one.side else "kill"
        spots = {landmark(board, b.unit.at) if b.unit.at else "" for b in one.blows}
        near = f" near {spot}" if len(spots) == 1 and (spot := spots.pop()) else ""
        alone = len(one.blows) == 1
        measured = alone and one.place and len(by) == 1 and by[0].at and victim.at
        apart = board.apart(by[0], victim) if measured else 0
        return self.voice.about(
            one.side,
            f"blow.{key}",
            victims=named(board, [blow.unit for blow in one.blows]),
            by=self.voice.attackers(by),
            when=when,
            turn=one.turn,
            until=one.until,
            near="" if one.place else near,
            range=board.table.length(apart) if apart >= 1 else None,
            spell=spelt(turns - 1, "turn") if alone and turns > 2 else None,
        )


def is_note(scene: Scene) -> bool:
    return any(event.kind == notes.KIND for event in scene.events)


def _ids(units: tuple[Unit, ...]) -> set[str]:
    return {unit.id for unit in units}


def _merged(incidents: list[Incident], all_hurt: bool) -> Iterator[Incident]:
    """Those who came to the same harm in one turn, from the same attackers, are one incident.

    With `all_hurt`, so are all of a side who were only hurt, in whatever turn.
    """

    def alike(one: Incident) -> Hashable:
        if one.kind == "hurt":
            return one.side, None if all_hurt else one.turn
        by = (frozenset(_ids(one.blows[0].by)), one.blows[0].fled) if one.blows else None
        return one.turn, one.side, by

    lots: dict[Hashable, list[Incident]] = {}
    for one in incidents:
        lots.setdefault(alike(one), []).append(one)
    for lot in lots.values():
        blows = tuple(blow for one in lot for blow in one.blows)
        yield lot[0]._replace(blows=blows, until=lot[-1].turn)


def _first_shot(board: Board, firer: Unit, event: Event) -> tuple[str, int, dict[str, object]]:
    fields: dict[str, object] = {"firer": named(board, [firer])}
    if (target := board.units.get(event.target)) is None:
        return "start.barrage", firer.side, fields
    path = event.paths[0] if event.paths else ()
    apart = board.table.distance(path[0], path[-1]) if path else 0
    far = board.table.length(apart) if apart >= 1 else None
    return "start.shot", firer.side, fields | {"target": target.name, "range": far}
