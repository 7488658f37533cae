"""The moments of one battle and of the campaign map, and who heard what of them."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from ai.plan import Plan
from campaigns.engine import BattleRecord, Board, Event, Scenario, World
from campaigns.theatre import War, WarView
from solo.game import notes

# Instructions for the player's hands, which a picture makes needless.
_CHORES = ("briefing", "table", "markers")


class Moment(NamedTuple):
    world: World
    events: tuple[Event, ...]

    def board(self, viewer: int | None) -> Board:
        return self.world if viewer is None else self.world.view(viewer)


class MapMoment(NamedTuple):
    """`battle` is the number of the battle that the war is waiting for at `site`, or 0."""

    war: War
    events: tuple[Event, ...]
    battle: int
    site: str

    def front(self, viewer: int | None) -> War | WarView:
        return self.war if viewer is None else self.war.view(viewer)


@dataclass
class Fought:
    """One battle. `viewers` may watch it: a side, or None for an onlooker who sees everything.

    Of one that was fought away from the program, and entered `on_form`, only the result is known.
    In a campaign it has the map `before` and `after` it, and the `previous` battle. `plans` are
    those that the `enemy` made, each with its turn. The `player` is whose side reads it now.
    """

    number: int
    before: MapMoment | None
    on_form: bool
    moments: list[Moment] = field(default_factory=list)
    record: BattleRecord | None = None
    viewers: Sequence[int | None] = ()
    player: int = 0
    enemy: int = 1
    plans: list[tuple[int, Plan]] = field(default_factory=list)
    after: MapMoment | None = None
    previous: "Fought | None" = None
    # Whether the campaign map is open to an onlooker.
    war_is_over: bool = False

    @property
    def end(self) -> World:
        return self.moments[-1].world

    @property
    def notes_before(self) -> list[Event]:
        """The player's notes from before the first turn."""
        return [note for world, note in self._notes() if not (world.turn or world.over)]

    @property
    def notes_after(self) -> list[Event]:
        return [note for world, note in self._notes() if world.over]

    def _notes(self) -> Iterator[tuple[World, Event]]:
        return ((w, e) for w, events in self.moments for e in events if e.kind == notes.KIND)

    def earlier(self) -> Iterator["Fought"]:
        """The battles before it, the latest first."""
        battle = self.previous
        while battle:
            yield battle
            battle = battle.previous

    @property
    def scenario(self) -> Scenario:
        return self.moments[0].world.scenario

    @property
    def verdict(self) -> str:
        if self.record is None:
            return "still being fought"
        winner = self.record.winner
        return "a draw" if winner is None else f"{self.scenario.sides[winner].name} victory"

    def steps(self, viewer: int | None) -> list[Moment]:
        """The moments at which one viewer heard something. A secret order leaves no gap."""
        assert viewer in self.viewers
        opening = Event("briefing", f"{self.scenario.name}\n{self.scenario.briefing}".strip())
        steps = [Moment(self.moments[0].world, (opening,))]
        for world, events in self.moments:
            told = tuple(_plain(world, event) for event in heard(events, viewer))
            if told and (told != steps[-1].events or world.turn):
                steps.append(Moment(world, told))
            elif told:
                steps[-1] = Moment(world, told)
        steps[-1] = Moment(self.moments[-1].world, steps[-1].events)
        return steps


def heard(events: Iterable[Event], viewer: int | None) -> list[Event]:
    """An onlooker hears each thing once, as the side that did it was told."""
    return [
        event
        for event in events
        if event.kind not in _CHORES
        and (event.known_to(viewer) or (viewer is None and event.side in (None, event.seen_by)))
    ]


def _plain(world: World, event: Event) -> Event:
    if event.kind == "deploy" and not event.turn and event.side is not None:
        return Event("deploy", f"The {world.name(event.side)} side deploys.", event.side)
    return event
