"""What the enemy weighed for its orders, as far as the player may know it."""

from collections.abc import Iterator

from campaigns.engine import Event
from campaigns.errors import Unreadable
from campaigns.store import Entry, Journal
from solo.game.run import Reasons
from solo.game.state import Game

_DEEDS = ("deploy", "move", "order", "shot", "reveal")


def why(game: Game, journal: Journal, text: str) -> Iterator[str]:
    """For one turn, or else for the last order that the player saw anything of."""
    turn = text.removeprefix("turn ")
    if turn and not (turn.isdecimal() and len(turn) < 5):
        raise Unreadable("Type 'why' for the enemy's last order, or 'why 3' for all of turn 3.")
    fighting = game.battle is not None and not game.battle.world.over
    orders = list(_orders(game, journal))
    found = [
        entry
        for entry, _ in orders
        if entry.reasons
        and entry.reasons.side != game.side
        and entry.reasons.weighed
        and not (fighting and entry.reasons.secret)
    ]
    if turn:
        found = [entry for entry in reversed(found) if str(entry.turn) == turn]
    elif last := next(((entry, seen) for entry, seen in orders if seen), None):
        if last[0] not in found:
            yield _unweighed(game, *last)
            return
        found = [last[0]]
    for entry in found if turn else found[:1]:
        yield from _explained(entry, secrets=not fighting)
    if not found:
        yield "The enemy has given no order that it can explain yet."
    elif fighting:
        yield "Scores are in points of worth. Anything secret is withheld until the battle is over."


def _orders(game: Game, journal: Journal) -> Iterator[tuple[Entry, Event | None]]:
    """Those of the latest battle, last first, each with the last enemy deed that it led to."""
    battle, seen = game.number if game.battle else len(game.battles), None
    for entry in journal.back() if battle else ():
        if 0 < entry.battle < battle:
            return
        if entry.battle != battle or entry.kind not in ("order", "dice"):
            continue
        # A shot is told with its dice, which come after the order.
        theirs = (e for e in reversed(entry.events) if e.side == 1 - game.side)
        deeds = (e for e in theirs if e.known_to(game.side) and e.kind in _DEEDS)
        seen = seen or min(deeds, key=lambda deed: deed.kind == "reveal", default=None)
        if entry.kind == "order":
            yield entry, seen
            seen = None


def _unweighed(game: Game, entry: Entry, event: Event) -> str:
    """The reason for a deed that came with no list of options to show."""
    reasons = entry.reasons if entry.reasons and entry.reasons.side != game.side else None
    if event.why:
        because = event.why
    elif reasons and reasons.secret and game.battle and not game.battle.world.over:
        because = "that is the enemy's secret until the battle is over"
    else:
        because = (reasons and reasons.reason) or "it follows from the rules"
    deed = event.text.partition("\n")[0].rstrip(".:")
    return f"Turn {entry.turn}: {deed}. Why: {because}."


def _explained(entry: Entry, secrets: bool) -> Iterator[str]:
    reasons: Reasons = entry.reasons
    yield f"Turn {entry.turn}: {reasons.label}. Why: {reasons.reason}."
    for option in reasons.weighed:
        if secrets or not option.secret:
            yield f"  {option.score:+.2f}  {option.label}"
            if terms := ", ".join(f"{name} {value:+.2f}" for name, value in option.terms):
                yield f"         {terms}"
