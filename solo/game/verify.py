"""Runs a game's recorded answers through today's rules, to find where they would differ."""

from itertools import zip_longest

from campaigns.engine import worded
from campaigns.errors import Refusal
from campaigns.store import Entry, Journal
from campaigns.store.changes import changes
from solo.game.answers import advance
from solo.game.state import Game


def verify(journal: Journal, reworded: list[str] | None = None) -> int:
    """How many answers agree. Raises at the first that does not.

    Given `reworded`, an answer with the same outcome in other words is noted there, and agrees.
    """
    entries = journal.forward()
    game, count = next(entries).state, 0
    for count, entry in enumerate(entries, 1):
        words, outcome = _differences(game, entry)
        if words or outcome:
            where = f"battle {entry.battle}, turn {entry.turn}" if entry.battle else "on the map"
            told = f"Answer {count} ({where}) differs: {worded(words or outcome, game.side)}"
            if outcome or reworded is None:
                raise Refusal(
                    f"{told} The saved game is unharmed, and plays on from what was recorded."
                )
            reworded.append(told)
        game = entry.state
    return count


def _differences(before: Game, entry: Entry) -> tuple[str, str]:
    """The first in what is told, and the first in the outcome. Both keep the enemy's secrets."""
    try:
        after, events = advance(before, entry.answer)
    except Refusal as refusal:
        return "", f"the rules now refuse it{f' ({refusal})' if entry.by == 'player' else ''}."
    told = (
        [line for event in lot if event.known_to(before.side) for line in event.text.split("\n")]
        for lot in (entry.events, events)
    )
    words = (
        f'the record says "{recorded}", and the rules now say "{now}".'
        for recorded, now in zip_longest(*told, fillvalue="nothing")
        if recorded != now
    )
    outcomes = (
        f"the rules now leave another value at {'.'.join(map(str, [part, *path[:2]]))}."
        for part in ("war", "battle")
        for path, _ in changes(getattr(entry.state, part), getattr(after, part), lambda record: "")
        # The reason for a result is wording, which its event has told already.
        if path != ["world", "result", "reason"]
    )
    return next(words, ""), next(outcomes, "")
