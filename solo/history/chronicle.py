"""A game's journal sorted into battles and map turns, and who may see what of it."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from campaigns.engine import BattleRecord, Board, Event, Scenario, World, counted
from campaigns.engine.form import ResultForm
from campaigns.errors import Refusal
from campaigns.theatre import War, WarView
from solo.game.session import Session
from solo.game.state import Game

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
    """

    number: int
    before: MapMoment | None
    on_form: bool
    moments: list[Moment] = field(default_factory=list)
    record: BattleRecord | None = None
    viewers: Sequence[int | None] = ()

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


class Chronicle:
    """While a battle lasts only the player's view of it is open, and so too for the war."""

    def __init__(self, session: Session) -> None:
        self.war: list[MapMoment] = []
        self.battles: list[Fought] = []
        game: Game
        for entry in session.journal.forward():
            game = entry.state
            if game.battle:
                if not self.battles or self.battles[-1].number != game.number:
                    before = self.war[-1] if self.war else None
                    on_form = isinstance(game.battle.prompt, ResultForm)
                    self.battles.append(Fought(game.number, before, on_form))
                self.battles[-1].moments.append(Moment(game.battle.world, entry.events))
            elif game.war:
                site = getattr(game.engagement, "site", "")
                self.war.append(MapMoment(game.war.world, entry.events, game.number, site))
        self.game = game
        self.viewers = self._viewers(game.result is not None)
        records = {record.number: record for record in game.battles}
        for battle in self.battles:
            battle.record = records.get(battle.number)
            battle.viewers = self._viewers(battle.record is not None)

    def _viewers(self, over: bool) -> Sequence[int | None]:
        """The fullest first."""
        return (None, 0, 1) if over else (self.game.side,)

    def battle(self, number: int) -> Fought:
        if not 1 <= number <= len(self.battles):
            begun = counted(len(self.battles), "battle")
            raise Refusal(
                f"There is no battle {number}: this game has had {begun}. Name one of those."
            )
        return self.battles[number - 1]

    def map_steps(self, viewer: int | None) -> list[MapMoment]:
        """The war as one viewer heard of it, with each turn's orders as one step."""
        assert viewer in self.viewers
        steps: list[MapMoment] = []
        ordering = False
        for moment in self.war:
            told = tuple(heard(moment.events, viewer))
            if not told and steps:
                continue
            orders = all(event.kind == "order" for event in told)
            if orders and ordering:
                told = steps.pop().events + told
            steps.append(moment._replace(events=told))
            ordering = orders
        return steps
