"""One finished battle, read back from the journal."""

from functools import cached_property
from typing import NamedTuple

from ai.mind import Mind
from campaigns.engine import Position, ResultForm, World, counted
from campaigns.errors import Illegal
from campaigns.store import Entry, Journal
from solo.game.state import Game
from solo.history.fought import Fought, Moment


class Move(NamedTuple):
    """One answer, with the positions before and after it, and the enemy's mind after it."""

    entry: Entry
    before: Position[World]
    after: Position[World]
    mind: Mind | None


class BattleLog:
    """`side` is the player's, and `commander` the name of the enemy's, if he has one."""

    commander = ""

    def __init__(self, number: int, side: int, level: str, moves: list[Move]) -> None:
        self.number, self.side, self.level, self.moves = number, side, level, moves
        self.end = moves[-1].after.world

    @cached_property
    def fought(self) -> Fought:
        """As the diary reads it."""
        moments = [Moment(self.moves[0].before.world, ())]
        moments += [Moment(move.after.world, move.entry.events) for move in self.moves]
        return Fought(self.number, None, False, moments, viewers=(None,))

    @cached_property
    def turns(self) -> list[World]:
        """The battle once both sides had deployed, and then after each turn."""
        worlds = [self.moves[0].before.world, *(move.after.world for move in self.moves)]
        begun = (next(w for w in worlds if w.turn > turn) for turn in range(self.end.turn))
        return [*begun, self.end] if self.end.turn else [worlds[0], self.end]


def read_battle_log(game: Game, journal: Journal, number: int | None) -> BattleLog:
    over = game.fought
    if not over:
        raise Illegal("No battle is over yet, and a debrief tells secrets. Ask again afterwards.")
    number = over if number is None else number
    if not 1 <= number <= over:
        raise Illegal(
            f"There is no debrief of battle {number}: this game has finished "
            f"{counted(over, 'battle')}. Name one of those."
        )
    moves: list[Move] = []
    before: Position[World] | None = None
    # The player may have swapped sides since.
    side = game.side
    for entry in journal.forward():
        state: Game = entry.state
        if state.battle and state.number == number:
            moves += [Move(entry, before, state.battle, state.mind)] if before else []
            before, side = state.battle, state.side
        elif before:
            break
    if not moves or isinstance(moves[0].before.prompt, ResultForm):
        raise Illegal(
            f"Battle {number} was not fought with the program, so only its result is known. "
            "'solo replay' shows that."
        )
    log = BattleLog(number, side, game.settings.level, moves)
    if met := game.intelligence.meetings.get(str(number)):
        log.commander = met.name
    return log
