"""A game's journal and notes sorted into battles and map turns, and who may see what of it."""

from collections import deque
from collections.abc import Sequence

from campaigns.engine import Event, counted
from campaigns.errors import Refusal
from campaigns.store import photographs
from solo.game import notes
from solo.game.session import Session
from solo.game.state import Game
from solo.history.fought import Fought, MapMoment, Moment, heard


class Chronicle:
    """While a battle lasts only the player's view of it is open, and so too for the war."""

    def __init__(self, session: Session) -> None:
        self.war: list[MapMoment] = []
        self.battles: list[Fought] = []
        self.game = game = session.game
        self.journal = session.journal
        self.viewers = self._viewers(game.result is not None)
        written = deque(notes.placed(game, session.journal))
        for entry in session.journal.forward():
            self._add(entry.state, entry.events)
            # A note from the eve of a battle waits for it to begin.
            while written and written[0].when.entry <= entry.id:
                if written[0].when.battle > len(self.battles):
                    break
                self._annotate(written.popleft())
        records = {record.number: record for record in game.battles}
        for battle in self.battles:
            battle.record = records.get(battle.number)
            battle.viewers = self._viewers(battle.record is not None)
            battle.player, battle.war_is_over = game.side, game.result is not None

    def _add(self, game: Game, events: tuple[Event, ...]) -> None:
        battle = self.battles[-1] if self.battles else None
        if game.battle:
            if battle is None or battle.number != game.number:
                before = self.war[-1] if self.war else None
                battle = Fought(game.number, before, game.on_form, previous=battle)
                battle.enemy = 1 - game.side
                self.battles.append(battle)
            battle.moments.append(Moment(game.battle.world, events))
            last = battle.plans[-1][1] if battle.plans else None
            if game.mind and game.mind.plan and game.mind.plan != last:
                battle.plans.append((game.mind.turn, game.mind.plan))
        elif game.war:
            war, site = game.war.world, getattr(game.engagement, "site", "")
            self.war.append(MapMoment(war, events, game.number, site))
            if battle and not battle.after and len(war.battles) >= battle.number:
                battle.after = self.war[-1]

    def _annotate(self, placed: notes.Placed) -> None:
        """A note is a moment of its own, at which nothing else happens."""
        if placed.when.battle:
            moments = self.battles[placed.when.battle - 1].moments
            world = moments[-1].world
            moments.append(Moment(world, (placed.event.but(turn=world.turn),)))
        else:
            last = self.war[-1]
            self.war.append(last._replace(events=(placed.event.but(turn=last.war.turn),)))

    def photograph(self, key: str) -> bytes | None:
        return photographs.read(self.journal, key)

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
