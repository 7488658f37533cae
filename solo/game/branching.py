"""What if: a new game from a point in another's history."""

import math
from bisect import bisect
from pathlib import Path

from campaigns.engine import counted
from campaigns.errors import Refusal
from campaigns.store import Entry, Journal, notes, photographs
from solo.game.ledger import ledger
from solo.game.run import Run
from solo.game.session import Session
from solo.game.state import Game


def _has_reached(game: Game, battle: int | None, turn: int | None) -> bool:
    if battle is None and game.war:
        return game.war.world.turn >= (turn or 0)
    return game.number == (battle or 1) and (
        turn is None or (game.battle is not None and game.battle.world.turn >= turn)
    )


def branch(
    source: Session, path: Path, battle: int | None, turn: int | None, answer: int | None
) -> Session:
    """Copy a game up to the start of a battle or a turn, or up to one answer; else all of it."""
    kept: list[Entry] = []
    whole = (battle, turn, answer) == (None, None, None)
    for count, entry in enumerate(source.journal.forward()):
        kept.append(entry)
        if not whole and (
            _has_reached(entry.state, battle, turn) if answer is None else count == answer
        ):
            break
    else:
        if not whole:
            raise Refusal(
                f"The game has not got that far: it has {counted(len(kept) - 1, 'answer')} and "
                f"{counted(len(source.game.battles), 'finished battle')}. "
                "'solo replay' shows its history."
            )
    run = Run(None, kept[-1].state)
    run.onward()
    game = run.game
    ids = [entry.id for entry in kept]
    following = next((e.id for e in source.journal.outline() if e.id > ids[-1]), math.inf)
    journal = Journal.create(path, game.name, game.rules.id, kept + run.entries, ledger(game))

    def entry_there(old: int) -> int | None:
        """Entries are numbered afresh. What followed one that was undone goes to the one before."""
        return kept[bisect(ids, old) - 1].id if old < following else None

    photographs.copy(source.journal, journal, entry_there)
    notes.copy(source.journal, journal, entry_there)
    return Session(journal)
