"""Runs a game's recorded answers through today's rules, to find where they would differ."""

from itertools import zip_longest

from campaigns.engine import worded
from campaigns.errors import Refusal
from campaigns.store import Entry, Journal
from campaigns.store.changes import changes
from solo.game.answers import advance
from solo.game.state import Game


def verify(journal: Journal) -> int:
    """How many answers agree. Raises at the first that does not."""
    entries = journal.forward()
    game, count = next(entries).state, 0
    for count, entry in enumerate(entries, 1):
        if difference := _difference(game, entry):
            where = f"battle {entry.battle}, turn {entry.turn}" if entry.battle else "on the map"
            raise Refusal(
                f"Answer {count} ({where}) differs: {worded(difference, game.side)} "
                "The saved game is unharmed, and plays on from what was recorded."
            )
        game = entry.state
    return count


def _difference(before: Game, entry: Entry) -> str:
    """In words that keep the enemy's secrets."""
    try:
        after, events = advance(before, entry.answer)
    except Refusal as refusal:
        return f"the rules now refuse it{f' ({refusal})' if entry.by == 'player' else ''}."
    told = ([e.text for e in lot if e.known_to(before.side)] for lot in (entry.events, events))
    for recorded, now in zip_longest(*told, fillvalue="nothing"):
        if recorded != now:
            return f'the record says "{recorded}", and the rules now say "{now}".'
    for part in ("war", "battle"):
        if edits := changes(getattr(entry.state, part), getattr(after, part), lambda record: ""):
            field = ".".join(map(str, [part, *edits[0][0][:2]]))
            return f"the rules now leave another value at {field}."
    return ""
