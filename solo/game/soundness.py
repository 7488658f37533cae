"""What a file must hold to be a game, beyond the types of its records."""

from collections.abc import Iterator
from contextlib import contextmanager

from ai.players import LEVELS
from campaigns.engine import Order
from campaigns.errors import Refusal
from campaigns.records import Unknown
from campaigns.store import Entry, Journal, database
from solo.game.answers import Conclude, Correct, UseDice
from solo.game.run import Reasons
from solo.game.state import Game
from solo.game.verify import verify


def check_state(game: object) -> None:
    if not isinstance(game, Game) or not (game.war or game.battle):
        raise ValueError("not a game")
    if type(game.side) is not int or game.side not in (0, 1):
        raise ValueError("no such side")
    if game.settings.level not in LEVELS:
        raise Unknown("level", game.settings.level)
    if game.settings.dice not in ("program", "mine", "all"):
        raise Unknown("dice setting", game.settings.dice)


def check_entry(entry: Entry) -> None:
    if not isinstance(entry.answer, Order | Correct | UseDice | Conclude | tuple | None):
        raise ValueError("not an answer")
    if not isinstance(entry.reasons, Reasons | None):
        raise ValueError("not the AI's reasons")


@contextmanager
def diagnosing(journal: Journal) -> Iterator[None]:
    """A wrong value of the right type shows only when it is used, as a failure of the program.

    That is called damage only if the file is not what playing its answers would have written.
    """
    try:
        yield
    except database.FAULTS as error:
        if _is_altered(journal):
            raise database.damaged(journal.path) from error
        raise


def _is_altered(journal: Journal) -> bool:
    try:
        verify(journal, [])
    except (Refusal, *database.FAULTS):
        return True
    return journal.has_altered_part()
