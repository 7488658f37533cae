"""What the enemy weighed for its orders, as far as the player may know it."""

from collections.abc import Iterator

from campaigns.errors import Unreadable
from campaigns.store import Entry, Journal
from solo.game.run import Reasons
from solo.game.state import Game


def why(game: Game, journal: Journal, text: str) -> Iterator[str]:
    """For one turn, or else for the last order that the player saw anything of."""
    turn = text.removeprefix("turn ")
    if turn and not (turn.isdecimal() and len(turn) < 5):
        raise Unreadable("Type 'why' for the enemy's last order, or 'why 3' for all of turn 3.")
    fighting = game.battle is not None and not game.battle.world.over
    orders = [pair for pair in _orders(game, journal) if not (fighting and pair[0].reasons.secret)]
    if turn:
        found = [entry for entry, _ in reversed(orders) if str(entry.turn) == turn]
    else:
        found = ([entry for entry, seen in orders if seen] or [entry for entry, _ in orders])[:1]
    for entry in found:
        yield from _explained(entry, secrets=not fighting)
    if not found:
        yield "The enemy has given no order that it can explain yet."
    elif fighting:
        yield "Scores are in points of worth. Anything secret is withheld until the battle is over."


def _orders(game: Game, journal: Journal) -> Iterator[tuple[Entry, bool]]:
    """The enemy's in the latest battle, last first, and whether the player saw each take effect."""
    battle, seen = game.number if game.battle else len(game.battles), False
    for entry in journal.back() if battle else ():
        if 0 < entry.battle < battle:
            return
        # A shot is told with its dice, which come after the order.
        if entry.kind in ("order", "dice"):
            seen = seen or any(event.known_to(game.side) for event in entry.events)
        if entry.kind == "order":
            reasons = entry.reasons
            if entry.battle == battle and reasons and reasons.side != game.side and reasons.weighed:
                yield entry, seen
            seen = False


def _explained(entry: Entry, secrets: bool) -> Iterator[str]:
    reasons: Reasons = entry.reasons
    yield f"Turn {entry.turn}: {reasons.label}. Why: {reasons.reason}."
    for option in reasons.weighed:
        if secrets or not option.secret:
            yield f"  {option.score:+.2f}  {option.label}"
            if terms := ", ".join(f"{name} {value:+.2f}" for name, value in option.terms):
                yield f"         {terms}"
