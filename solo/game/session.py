"""One open game. Each line is carried out whole or not at all, and saved before it is shown."""

from collections.abc import Callable, Iterator
from functools import cache, partial
from itertools import groupby, takewhile
from pathlib import Path

from campaigns import theatre
from campaigns.engine import Event, Scenario, View, worded
from campaigns.errors import Illegal, Refusal
from campaigns.store import Journal, Stale, backups
from solo import saves
from solo.game import disputes, ledger, lines, notes, sealed, soundness, umpiring
from solo.game.answers import Correct, open_battle, usual_way
from solo.game.briefing import campaign_briefing
from solo.game.cards import Beat, Table, cards, is_laid, table_of
from solo.game.layout import put_back
from solo.game.prompts import Prompt, prompt_for
from solo.game.queries import query
from solo.game.run import Run
from solo.game.state import Game, Settings
from solo.game.stopping_short import stop_short

MOVED_ON = "The game has moved on since that prompt. Look again, then answer."
_INSISTS = {"range": "in range", "sight": "i can see it"}


class Session:
    def __init__(self, journal: Journal) -> None:
        self.journal = journal
        journal.check_state, journal.check_entry = soundness.check_state, soundness.check_entry
        self.game: Game = journal.state(journal.head)
        # Of the position that `game` is. The journal's differs while its file cannot be read.
        self.fingerprint = journal.fingerprint
        # The last order that the player's tape could overrule, for a following "anyway".
        self.refused: tuple[str, Illegal] | None = None
        # The same for the last line if a move in it was cut short, with the run that it made.
        self.cut: tuple[str, Run] | None = None

    @classmethod
    def create(cls, path: Path, what: Scenario | theatre.Campaign, settings: Settings) -> "Session":
        game = Game(settings.but(collection=settings.collection or saves.collection()))
        if isinstance(what, Scenario):
            game, events = open_battle(game, what, usual_way(game))
        else:
            war = theatre.begin(what, settings.seed)
            game = game.but(war=war.but(events=()))
            events = (campaign_briefing(what, settings.side), *war.events)
        run = Run(None, game)
        run.begin(game, events)
        run.onward()
        rows = ledger.ledger(run.game)
        session = cls(Journal.create(path, game.name, game.rules.id, run.entries, rows))
        # It equals what was read back, and its table has the routes that deploying worked out.
        session.game = run.game
        return session

    @classmethod
    def open(cls, path: Path) -> "Session":
        return cls(Journal.open(path))

    @property
    def step(self) -> int:
        return self.journal.step

    def refresh(self) -> bool:
        """Catch up with whatever another window has answered, or put in the file's place."""
        self.journal.refresh()
        if moved := self.fingerprint != self.journal.fingerprint:
            self.game, self.refused = self.journal.state(self.journal.head), None
            self.fingerprint, self.cut = self.journal.fingerprint, None
        return moved

    def prompt(self, word_moves: bool = True) -> Prompt | None:
        return prompt_for(self.game, disputes.can_refuse(self.game, self.journal), word_moves)

    def recent(self) -> list[Event]:
        """What the player was last shown, to show again when a game is taken up."""
        if notice := self.journal.notice():
            return self._withheld(sealed.with_orders(self.game, notice))
        # While an order waits it stays on show, whatever has been corrected since.
        shown = cards(*self._since(self.journal.head, past_corrections=self.game.paused))
        if self.game.result and not any(event.kind == "result" for event in shown):
            shown[:0] = self._verdict()
        return self._withheld(sealed.with_orders(self.game, shown))[-40:]

    def _since(self, head: int | None, past_corrections: bool = True) -> tuple[Table, list[Beat]]:
        """The table when the player last answered, and what has been told from then to `head`."""

        def table(entry: int | None) -> Table:
            return cache(lambda: table_of(self.journal.state(entry)) if entry else None)

        start, beats = table(None), list[Beat]()
        for entry in self.journal.back(head):
            seen = [event for event in entry.events if event.known_to(self.game.side)]
            beats.insert(0, Beat(seen, table(entry.id), is_laid(entry)))
            start = table(entry.parent)
            passed = past_corrections and entry.kind in ("correction", "setting")
            if (entry.by == "player" and not passed) or (entry.kind == "result" and self.game.war):
                break
        return start, beats

    def _verdict(self) -> list[Event]:
        """The result that the last order or throw brought."""
        passed = ("done", "correction", "setting")
        told = []
        for entry in self.journal.back():
            told += [event for event in entry.events if event.kind == "result"]
            if entry.kind not in passed:
                break
        return told

    def _withheld(self, shown: list[Event]) -> list[Event]:
        """A result is kept until the order that brought it has been carried out."""
        shown = sealed.in_brief(self.game, shown)
        return _folded([e for e in shown if not (self.game.paused and e.kind == "result")])

    def _cards(self, run: Run, resumed: bool) -> list[Event]:
        """What a run tells. If it has `resumed` the enemy's orders, they are all shown again."""
        start, beats = partial(table_of, run.start), run.beats()
        answered = any(e.by == "player" and e.kind in ("done", "order") for e in run.entries)
        if not (resumed and run.game.paused) or answered:
            return cards(start, beats)
        first = list(takewhile(lambda event: event.kind in ("note", "put back"), run.told))
        beats = [b._replace(events=[e for e in b.events if e not in first]) for b in beats]
        earlier, before = self._since(run.base)
        return [*first, *cards(earlier, [*before, *beats])]

    def answer(self, text: str, step: int | None = None, patient: bool = True) -> list[Event]:
        """Carry out a typed line, and return what the player is to read.

        An answer to an earlier `step` is refused. Unless `patient`, enemy orders do not pause.
        """
        try:
            if self.refresh() or step not in (None, self.step):
                raise Stale(MOVED_ON)
            if reply := notes.typed(self.game, self.journal, text):
                return reply
            line = lines.tidy(text)
            if umpiring.has_ruling(self.game, text) and not self.game.result:
                run = Run(self.journal.head, self.game, patient)
                umpiring.give(run, self.journal, text)
                return self._commit(run)
            return self._answer(line, patient)
        except Refusal as refusal:
            refusal.args = (self._worded(refusal),)
            raise

    def _worded(self, refusal: Refusal) -> str:
        message = worded(str(refusal), self.game.side)
        if isinstance(refusal, Illegal) and refusal.fix:
            close = refusal.close and self.game.settings.dice != "program"
            ask = (
                "That is close: does your tape allow it? If so"
                if close
                else "If your tape disagrees"
            )
            return f"{message} {ask}, add 'anyway'."
        return message

    def _answer(self, line: str, patient: bool) -> list[Event]:
        if (reply := query(self.game, self.journal, line)) is not None:
            return reply
        if line == "undo":
            return self.undo()
        if self.game.result:
            raise Illegal("This game is over. Read it with 'solo replay', or 'undo' to go back.")
        line, self.refused = self._insisted(line), None
        run = self._uncut(patient) if line == "anyway" else self._disputed(line, patient)
        if run is None:
            run = Run(self.journal.head, self.game, patient)
            run.told += self._verdict() if self.game.paused else []
            try:
                lines.give(run, self.journal, line)
            except Illegal as illegal:
                self.refused = (line, illegal) if illegal.fix else None
                raise
        run.onward()
        shown = self._commit(run, resumed=self.game.paused)
        self.cut = (line, run) if run.cut else None
        return shown

    def _uncut(self, patient: bool) -> Run | None:
        """The last line over again, with the moves that were cut short made in full."""
        if self.cut is None:
            return None
        line, before = self.cut
        run = Run(before.base, before.start, patient)
        run.told += self._put_back(run.game, unless_pending=True)
        lines.give(run, self.journal, lines.insisting(line, run.game))
        return run

    def _insisted(self, line: str) -> str:
        """The refused line again, with "anyway" on each order, if this line insists on it."""
        if self.refused is None:
            return line
        refused, illegal = self.refused
        if line not in ("anyway", _INSISTS.get(getattr(illegal.fix, "kind", ""))):
            return line
        return lines.insisting(refused, self.game)

    def _disputed(self, line: str, patient: bool) -> Run | None:
        """The run for "can't", or for a ruling on a shot just shown: these go back first."""
        verb, _, rest = line.partition(" ")
        if verb == "can't":
            entry, corrections = disputes.refuse(self.game, self.journal, rest)
        elif dispute := disputes.overrule(self.game, self.journal, line):
            entry, corrections = dispute
        else:
            return None
        run = disputes.going_back(self.game, self.journal, entry, patient)
        if self.game.paused:
            run.laid, earlier = self._since(run.base)
            run.unlaid[:0] = earlier
        run.told += self._put_back(run.game, unless_pending=True)
        for correction in corrections:
            run.apply(Correct(correction), "player")
        if not any(event.kind == "correction" for event in run.told):
            # A ruling about a hidden unit is told only to its own side.
            run.note("That order is taken back.")
        stop_short(run, self.journal, entry, corrections)
        return run

    def _commit(self, run: Run, resumed: bool = False) -> list[Event]:
        """Save a run, and return what the player is to read of it."""
        shown = self._cards(run, resumed)
        rows = ledger.ledger(run.game) if ledger.differs(self.game, run.game) else None
        notice = shown if any(event.kind == "put back" for event in shown) else ()
        self.journal.commit(run.base, run.start, run.entries, rows, notice)
        self.fingerprint, self.cut = self.journal.fingerprint, None
        fought, self.game = len(self.game.battles), run.game
        if len(run.game.battles) > fought:
            try:
                backups.make(self.journal.path, f"battle-{len(run.game.battles)}")
            except Refusal as refusal:
                shown.append(Event("note", f"The game is saved. {refusal}"))
        return self._withheld(shown)

    def undo(self) -> list[Event]:
        """Back to the player's previous prompt, across dice, the enemy's turn and whole battles."""
        entry = next((entry for entry in self.journal.back() if entry.begins_line), None)
        if entry is None or entry.parent is None:
            raise Illegal("There is nothing to undo: you have not answered yet.")
        run = Run(entry.parent, self.journal.state(entry.parent))
        # An order that was refused with "can't" was taken back; the enemy gives it again.
        if not run.awaits_orders:
            run.laid, run.unlaid = self._since(run.base)
            run.onward()
        run.told[:0] = [Event("note", "Undone."), *self._put_back(run.game)]
        self.refused = None
        shown = self._commit(run, resumed=True)
        return self._withheld(sealed.with_orders(self.game, shown))

    def _put_back(self, earlier: Game, unless_pending: bool = False) -> list[Event]:
        now, then = self.game.table_view, earlier.table_view
        if then is None or earlier.on_form:
            return []
        told, lead = [], "If you have changed the table:" if unless_pending else "On the table:"
        if now is None or self.game.number != earlier.number:
            told = [Event("note", f"You are back in {then.scenario.name}. 'setup' lays it out.")]
            now, lead = (
                None if now else self._last_table(),
                "If the table is as the battle left it:",
            )
        undone = sealed.put_back if earlier.sealed else put_back
        changes = undone(now, then) if now and now.scenario.name == then.scenario.name else []
        return told + [Event("put back", "\n  ".join([lead, *changes]))] * bool(changes)

    def _last_table(self) -> View | None:
        end = next((entry for entry in self.journal.back() if entry.kind == "result"), None)
        game: Game | None = self.journal.state(end.parent) if end and end.parent else None
        return game.table_view if game else None

    def auto(
        self, battles: int | None = None, progress: Callable[[Game], None] = lambda game: None
    ) -> Iterator[list[Event]]:
        """The AI takes both sides. Each battle is saved, and then told, as it ends."""
        self.refresh()
        if self.game.result:
            raise Illegal("This game is over. Read it with 'solo replay'.")
        if self.game.on_form:
            raise Illegal("A result form is open. Finish it, or 'solo undo' back out of it.")
        if self.game.sealed:
            raise Illegal(sealed.NO_POSITIONS)
        goal = None if battles is None else len(self.game.battles) + battles
        while not self.game.result and (goal is None or len(self.game.battles) < goal):
            run = Run(self.journal.head, self.game, patient=False)
            run.resolve(1, progress)
            yield self._commit(run)


def _folded(events: list[Event]) -> list[Event]:
    """A note that comes several times running is told once."""
    told = []
    for event, alike in groupby(events):
        if (times := len(list(alike))) > 1 and event.kind == "note":
            told.append(event.but(text=f"{event.text.removesuffix('.')} ({times} times)."))
        else:
            told += [event] * times
    return told
