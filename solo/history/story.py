"""The history of a game in the terminal, from its stored events. What is still secret stays so."""

from collections.abc import Iterable, Iterator

from campaigns.engine import BattleRecord, Event, World, counted
from campaigns.errors import Refusal
from campaigns.store import Entry
from solo.game import notes
from solo.game.session import Session
from solo.history.tally import size, tally


def _summary(end: World, battle: BattleRecord) -> Event:
    who = "a draw" if battle.winner is None else f"{end.name(battle.winner)} victory"
    turns = f" after {counted(battle.turns, 'turn')}" if battle.turns else ""
    lines = [f"Battle {battle.number}, {battle.place}: {who}{turns}; {battle.reason}."]
    for own in (tally(end, battle, side) for side in (0, 1)):
        lines.append(f"  {own.side}: {size(own.units, own.points)}. {own.cost}")
    return Event("battle", "\n".join(lines))


def _concluded(session: Session, entry: Entry) -> Iterator[Event]:
    """The summary of a campaign's battle, at the entry that hands it on, once it is settled."""
    for battle in session.game.battles[entry.battle - 1 : entry.battle]:
        assert entry.parent
        yield _summary(session.journal.state(entry.parent).battle.world, battle)


def battle_summaries(session: Session) -> list[Event]:
    game = session.game
    if not game.war:
        return [_summary(game.position.world, battle) for battle in game.battles]
    results = [entry for entry in session.journal.back() if entry.kind == "result"]
    return [summary for entry in reversed(results) for summary in _concluded(session, entry)]


def _notes_after(entry: Entry, written: Iterable[notes.Placed]) -> Iterator[Event]:
    return (notes.spelt_out(one.event) for one in written if one.when.entry == entry.id)


def war_story(session: Session) -> Iterator[Event]:
    """The campaign as the player saw it, with each battle in a few lines."""
    game = session.game
    written = notes.placed(game, session.journal)
    yield Event("briefing", game.name)
    for entry in reversed(list(session.journal.back())) if game.war or written else ():
        if entry.kind == "result":
            yield from _concluded(session, entry)
        if game.war and (entry.kind == "result" or not entry.battle):
            told = (event for event in entry.events if event.known_to(game.side))
            yield from (event for event in told if event.kind not in ("briefing", "aftermath"))
        yield from _notes_after(entry, written)
    if not game.war:
        yield from battle_summaries(session)
    if not game.result:
        yield Event("note", "The game is not over yet.")


def battle_story(session: Session, number: int) -> Iterator[Event]:
    """Every event of one battle that the player saw."""
    game, line = session.game, list(session.journal.back())
    own = {entry.id for entry in line if entry.battle == number or not game.war}
    if not own or not 1 <= number <= len(game.battles) + 1 or (not game.war and number > 1):
        fought = counted(len(game.battles), "battle")
        raise Refusal(
            f"There is no battle {number}: this game has had {fought}. Name an earlier one."
        )
    written = [one for one in notes.placed(game, session.journal) if one.when.battle == number]
    for entry in reversed(line):
        if entry.id in own:
            yield from (event for event in entry.events if event.known_to(game.side))
        yield from _notes_after(entry, written)
