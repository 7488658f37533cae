"""The history of a game, read from its stored events. What is still secret stays so."""

from collections.abc import Iterator

from campaigns.engine import BattleRecord, Event, counted, listed
from campaigns.errors import Refusal
from solo.game.session import Session
from solo.game.state import Game


def battle_summary(game: Game, battle: BattleRecord) -> Event:
    who = "a draw" if battle.winner is None else f"{game.side_name(battle.winner)} victory"
    turns = f" after {counted(battle.turns, 'turn')}" if battle.turns else ""
    lines = [f"Battle {battle.number}, {battle.place}: {who}{turns}; {battle.reason}."]
    for side in (0, 1):
        units = [service for service in battle.units if service.side == side]
        gone = [s.name for s in units if not s.after]
        hurt = [f"{s.name} ({s.before} to {s.after})" for s in units if 0 < s.after < s.before]
        parts = [f"{counted(len(units), 'unit')}", f"gone for good: {listed(gone) or 'none'}"]
        parts += [f"damaged: {listed(hurt)}"] if hurt else []
        lines.append(f"  {game.side_name(side)}: {'; '.join(parts)}.")
    return Event("battle", "\n".join(lines))


def war_story(session: Session) -> Iterator[Event]:
    """The campaign as the player saw it, with each battle in a few lines."""
    game = session.game
    yield Event("briefing", game.name)
    for entry in reversed(list(session.journal.back())) if game.war else ():
        if entry.kind == "result":
            yield battle_summary(game, game.battles[entry.battle - 1])
        if entry.kind == "result" or not entry.battle:
            told = (event for event in entry.events if event.known_to(game.side))
            yield from (event for event in told if event.kind not in ("briefing", "aftermath"))
    if not game.war:
        yield from (battle_summary(game, battle) for battle in game.battles)
    if not game.result:
        yield Event("note", "The game is not over yet.")


def battle_story(session: Session, number: int) -> Iterator[Event]:
    """Every event of one battle that the player saw."""
    game = session.game
    entries = [entry for entry in session.journal.back() if entry.battle == number or not game.war]
    if not entries or not 1 <= number <= len(game.battles) + 1 or (not game.war and number > 1):
        fought = counted(len(game.battles), "battle")
        raise Refusal(
            f"There is no battle {number}: this game has had {fought}. Name an earlier one."
        )
    for entry in reversed(entries):
        yield from (event for event in entry.events if event.known_to(game.side))
