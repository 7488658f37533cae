"""Runs a game on from an answer to the player's next prompt, in memory, until it is committed."""

from collections import deque
from collections.abc import Callable, Sequence
from functools import partial
from random import Random
from typing import Any

from ai import veteran
from ai.belief import Belief
from ai.choice import Choice
from ai.mind import Mind
from ai.personalities import draw_personality, shipped
from ai.players import COMMANDERS, choose
from ai.scored import Scored
from ai.search.cache import is_compiling
from campaigns.engine import (
    Call,
    Chance,
    Deal,
    Decision,
    Deploy,
    Deployment,
    Engagement,
    Event,
    Faces,
    Order,
)
from campaigns.engine.dice import seeded
from campaigns.records import Record
from campaigns.sealed import EnemyOrders
from campaigns.store import Entry
from campaigns.table.viewpoint import standing_at
from solo.game.answers import (
    CarriedOut,
    Conclude,
    Correct,
    Fight,
    UseDice,
    advance,
    announce,
)
from solo.game.cards import Beat, Table, cards, is_laid, table_of
from solo.game.closing_up import closed_up
from solo.game.state import Game
from solo.game.watching import learnt, watched

_KINDS = {CarriedOut: "done", Correct: "correction", UseDice: "setting", Conclude: "result"}


class Reasons(Record, tag="solo.game.Reasons"):
    """Why the AI gave an order. A `secret` order is not explained until its battle is over."""

    side: int
    label: str
    reason: str
    weighed: tuple[Scored, ...]
    secret: bool


def commander(game: Game) -> Mind | None:
    """The enemy's mind. A commander with no personality of his own draws one for each battle."""
    settings = game.settings
    if game.mind or settings.level not in COMMANDERS:
        return game.mind
    belief = Belief(habits=learnt(game, game.fought))
    if not game.battle:
        return Mind(belief=belief)
    lot = Random(f"{settings.seed}/{game.number}/personality")
    own = shipped().get(leader.personality) if (leader := game.opponent) else None
    return Mind(settings.personality or own or draw_personality(lot), belief=belief)


def ai_choice(game: Game, decision: Decision, live: bool = False) -> Choice:
    """The enemy plays at the game's level; the player's own staff is always `regular`."""
    rng = Random(f"{game.settings.seed}/{game.answers}")
    view, rest = game.position.world.view(decision.side), game.position.agenda[1:]
    if decision.side == game.side:
        return choose("regular", view, decision, rng).but(mind=None)
    if isinstance(decision, EnemyOrders):
        from ai.strategy.sealed import command

        return command(view, commander(game) or Mind(), rng, game.settings.level)
    return choose(game.settings.level, view, decision, rng, commander(game), rest, live)


def _is_veterans_first(game: Game, choice: Choice) -> bool:
    """Whether a veteran is beginning its first turn of a battle."""
    begins = choice.mind and choice.mind.turn == 1 and not (game.mind and game.mind.turn)
    return bool(begins and game.battle and game.settings.level == "veteran")


def think_ahead(game: Game) -> None:
    """For a front end that is about to wait for the player: gets the search ready meanwhile."""
    if game.battle and not (game.sealed or game.battle.world.over):
        # Hints and the debrief search too, at any level.
        is_compiling()
        if game.settings.level == "veteran":
            veteran.get_ready(game.battle.world.view(1 - game.side))


def program_dice(game: Game, chance: Chance) -> Faces:
    return seeded(chance, game.settings.seed, game.number if game.battle else 0)


def _fire_goes_on(game: Game, seen: Sequence[Event]) -> bool:
    """Whether only shots wait, and the player has the next die to throw, which is pause enough."""
    chance = game.position.chance
    waiting = (e for e in seen if e.wait and e.side != game.side)
    # A unit that moves and then calls for its result has given one order.
    firer = chance.about[:1] if isinstance(chance, Call) else None
    firing = all(e.kind in ("shot", "reveal") or e.units == firer for e in waiting)
    same_turn = all(event.kind != "turn" for event in seen)
    throws = chance is not None and not isinstance(chance, Deal) and game.throws(chance)
    return firing and same_turn and throws


class Run:
    """`base` is the journal entry that it starts from, and `start` the game there."""

    def __init__(self, base: int | None, start: Game, patient: bool = True) -> None:
        self.base, self.start, self.game = base, start, start
        # Without patience, the enemy's orders do not wait for "done".
        self.patient = patient
        self.entries: list[Entry] = []
        self.told: list[Event] = []
        # While the AI has both sides nobody is at the table, so only results are told.
        self.unattended = self.resolved = False
        # Real dice already thrown, by key, for a throw that is being taken again.
        self.thrown: dict[str, Faces] = {}
        # Whether a move of the player's was cut short, which "anyway" would take back.
        self.cut = False
        self._begun = False
        # What the real table shows, and the answers that it has yet to catch up with.
        self.laid: Table = partial(table_of, start)
        self.unlaid: list[Beat] = []

    @property
    def awaits_orders(self) -> bool:
        prompt = self.game.position.prompt
        mine = (
            isinstance(prompt, Decision) and prompt.side == self.game.side and not prompt.by_staff()
        )
        return mine and not self.game.paused

    def note(self, text: str) -> None:
        """Something for the player to read now, which is no part of the history."""
        self.told.append(Event("note", text))

    def begin(self, game: Game, events: tuple[Event, ...]) -> None:
        self._record(Entry("start", "program", None, events), game)

    def apply(
        self, answer: Any, by: str, reasons: Reasons | None = None, mind: Mind | None = None
    ) -> None:
        before = self.game
        game, events = advance(before, answer)
        game = game.but(mind=(mind or game.mind) if game.battle else None)
        game = watched(before, game, not self.unattended)
        kind = _KINDS.get(type(answer), "order" if isinstance(answer, Order) else "dice")
        if kind == "order":
            public = reasons and reasons.side != game.side and reasons.reason and not reasons.secret
            game = game.but(
                reason=(reasons.reason, answer.actors()) if reasons and public else None
            )
        entry = Entry(kind, by, answer, events, reasons=reasons)
        entry.battle = before.number if game.battle or kind == "result" else 0
        entry.turn = before.position.world.turn if bool(before.battle) == bool(game.battle) else 0
        asked = self.unattended or (by == "player" and kind != "done")
        entry.begins_line = asked and not self._begun
        self._begun |= entry.begins_line
        self._record(entry, game)
        over = game.battle and game.battle.world.over and not (self.game.paused or self._halt())
        ended = over and (before.paused or not before.position.world.over)
        if ended and game.mind and (self.patient or not self.unattended):
            who = game.mind.personality.name
            name = leader.name if (leader := game.opponent) else ""
            was = f", {name}, was" if name else " was"
            self.note(f"The enemy commander{was} {who}. 'debrief' goes over the battle.")

    def _record(self, entry: Entry, game: Game) -> None:
        game, entry.events = announce(game, entry.events)
        seen = [event for event in entry.events if event.known_to(game.side)]
        if self.unattended and (game.battle or entry.kind != "result"):
            seen = [event for event in seen if event.kind == "result" or not game.battle]
        elif entry.kind == "correction" and game.position.world.over:
            game = game.but(paused=False)
        self.game = entry.state = game
        self.entries.append(entry)
        self.told += seen
        self.unlaid.append(Beat(seen, partial(table_of, game), is_laid(entry)))
        if entry.kind in ("done", "result") or self.unattended or not self.patient:
            self.laid, self.unlaid = partial(table_of, game), []

    def _halt(self) -> bool:
        """Pause before the player is asked anything, if the enemy has changed the table."""
        game, seen = self.game, [event for beat in self.unlaid for event in beat.events]
        waits = any(event.wait and event.side != game.side for event in seen)
        if not (waits and game.battle and self.entries) or _fire_goes_on(game, seen):
            return False
        if any(card.wait and card.side != game.side for card in cards(self.laid, self.unlaid)):
            self.game = self.entries[-1].state = game.but(paused=True)
        return self.game.paused

    def beats(self) -> list[Beat]:
        """What has been told, answer by answer, with the notes in their places."""
        if self.resolved:
            # Nobody follows a battle on the table while the program fights it out.
            return [Beat(self.told, lambda: None)]
        told, recorded = deque(self.told), {id(e) for entry in self.entries for e in entry.events}
        beats, table = [], partial(table_of, self.start)

        def take(wanted: Callable[[int], bool]) -> list[Event]:
            taken = []
            while told and wanted(id(told[0])):
                taken.append(told.popleft())
            return taken

        for entry in self.entries:
            beats.append(Beat(take(lambda key: key not in recorded), table))
            table, own = partial(table_of, entry.state), set(map(id, entry.events))
            beats.append(Beat(take(own.__contains__), table, is_laid(entry)))
        return [*beats, Beat(list(told), table)]

    def think(self, decision: Decision) -> None:
        view = self.game.position.world.view(decision.side)
        table = self.game.table_view
        # Left and right in the enemy's reasons are the player's, who is to read them.
        with standing_at(table.viewpoint.edge if table else None):
            choice = ai_choice(self.game, decision, live=not self.unattended)
            label = choice.order.label(view) if choice.weighed else ""
        if _is_veterans_first(self.game, choice) and (handicap := veteran.handicap()):
            self.note(handicap)
        if isinstance(choice.order, Deploy) and decision.side == self.game.side:
            drafted = (
                choice.order if self.unattended else closed_up(self.game.position, choice.order)
            )
            choice = choice.but(order=drafted)
        secret = not self.game.battle or isinstance(decision, Deployment)
        secret = secret or any(
            view.units[unit].hidden for unit in choice.order.actors() if unit in view.units
        )
        reasons = Reasons(decision.side, label, choice.reason, choice.weighed, secret)
        self.apply(choice.order, "ai", reasons, choice.mind)

    def step(self, hurried: bool = False) -> bool:
        """Give one answer that is not the player's to give. False if there is none.

        `hurried` is for the middle of a typed line, where only dice may come between its orders.
        """
        game = self.game
        prompt = game.position.prompt
        if game.paused:
            if self.patient and not self.unattended:
                return False
            self.apply(CarriedOut(), "program")
        elif isinstance(prompt, Chance):
            if prompt.key and prompt.allows(faces := self.thrown.pop(prompt.key, ())):
                self.apply(faces, "player")
            elif game.throws(prompt) and not self.unattended:
                self._halt()
                return False
            else:
                self.apply(program_dice(game, prompt), "program")
        elif hurried or (prompt is None and not (game.war and game.battle)):
            return False
        elif prompt is None:
            self.apply(Conclude(), "program")
        elif isinstance(prompt, Engagement):
            if not self.unattended:
                return False
            self.apply(Fight("auto"), "program")
        elif self.unattended or prompt.side != game.side or prompt.by_staff():
            self.think(prompt)
        elif (order := prompt.forced(game.view)) is not None and not self._nothing_asked():
            self.apply(order, "program")
        else:
            self._halt()
            return False
        return True

    def _nothing_asked(self) -> bool:
        """A correction may be the first of several, so the turn does not run on without leave."""
        return any(entry.kind == "correction" for entry in self.entries[-1:])

    def onward(self, hurried: bool = False) -> None:
        while self.step(hurried):
            pass

    def resolve(self, battles: int, progress: Callable[[Game], None] = lambda game: None) -> None:
        """The AI takes both sides until that many more battles are over and settled."""
        goal = len(self.game.battles) + battles
        self.unattended = self.resolved = True
        while (len(self.game.battles) < goal or self.game.position.chance) and self.step():
            progress(self.game)
        self.unattended = False
        self.onward()
