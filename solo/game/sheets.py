"""A game's roster and losses, as rows for a spreadsheet."""

from collections.abc import Iterator, Sequence

from solo.game.ledger import ledger
from solo.game.state import Game

Row = Sequence[str | int]


def roster_rows(game: Game) -> Iterator[Row]:
    """The player's own, until the game is over. `solo import` reads it back, less the lost."""
    yield ("name", "type", "count", "side", "force", "experience", "strength", "state")
    for row in ledger(game).roster:
        if game.result or row.side == game.side_id(game.side):
            experience = next((word for word in ("veteran", "green") if word in row.state), "")
            count = int(row.strength > 0)
            who = (row.name, row.type, count, row.side, row.force)
            yield (*who, experience, row.strength, row.state)


def loss_rows(game: Game) -> Iterator[Row]:
    yield ("battle", "place", "side", "name", "before", "after", "fate")
    for battle in game.battles:
        for unit in battle.units:
            if unit.after < unit.before or unit.fate not in ("", "came through"):
                who = (str(game.side_id(unit.side)), unit.name)
                yield (battle.number, battle.place, *who, unit.before, unit.after, unit.fate)
