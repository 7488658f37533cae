"""The player's dossier on the enemy's commanders, and what the enemy has learnt in return."""

from collections.abc import Iterator

from ai.habits import Habits
from ai.strategy.conduct import Conduct, habits_of
from campaigns.engine import BattleRecord, counted, listed
from campaigns.errors import Illegal
from solo.game.intelligence import Meeting
from solo.game.state import Game
from solo.game.watching import learns, learnt

_FLANKS = {-1: "left", 1: "right"}


def dossier(game: Game) -> Iterator[str]:
    """Only of battles that are over, and of commanders who have been met or surely reported."""
    if game.war is None:
        raise Illegal("A dossier is kept in a campaign. 'debrief' tells of a lone battle's enemy.")
    files: dict[str, list[tuple[BattleRecord, Meeting]]] = {}
    for battle in game.battles:
        met = game.intelligence.meetings.get(str(battle.number))
        if met and met.enemy.side != game.side:
            files.setdefault(met.name, []).append((battle, met))
    for name, meetings in files.items():
        yield f"{name}, of {meetings[-1][1].force}:"
        yield from (f"  {line}" for line in _file(game, meetings))
    reports = game.war.world.view(game.side).sightings
    unmet = {seen.leader: seen.name for seen in reports if seen.leader not in ("", *files)}
    if game.opponent and game.opponent.name not in files:
        unmet.setdefault(game.opponent.name, "the force before you")
    yield from (f"{name}, of {force}: not yet fought." for name, force in unmet.items())
    if not (files or unmet):
        yield "Nothing is known of the enemy's commanders yet. Scout them, or fight them."


def _file(game: Game, meetings: list[tuple[BattleRecord, Meeting]]) -> Iterator[str]:
    if who := next((met.personality for _, met in reversed(meetings) if met.personality), ""):
        yield f"He is {who}."
    usual = habits_of([met.enemy for _, met in meetings], ["armour"], {})
    habits = {
        f"favours his {_FLANKS.get(usual.flank)}": usual.flank,
        "rushes" if usual.pace > 0 else "bides his time": usual.pace,
        "leads with his armour": usual.armour,
    }
    if any(habits.values()):
        yield f"As a rule he {listed(words for words, true in habits.items() if true)}."
    for battle, met in meetings:
        result = {None: "drew", met.enemy.side: "won"}.get(battle.winner, "lost")
        deeds = ["attacked" if met.attacked else "was attacked", *_deeds(met.enemy), result]
        yield f"Battle {battle.number}, {battle.place}: he {listed(deeds)}."


def _deeds(seen: Conduct) -> Iterator[str]:
    if seen.flank:
        yield f"massed on his {_FLANKS[seen.flank]}"
    if seen.pace:
        yield "rushed forward" if seen.pace > 0 else "hung back"
    if seen.armour:
        yield "led with his armour" if seen.armour > 0 else "kept his armour behind"


def lessons(game: Game, battles: int) -> list[str]:
    """What the enemy had learnt of the player after so many battles, and does about it."""
    if not (game.war and learns(game)):
        return []
    habits = learnt(game, battles)
    if battles < game.fought:
        habits = habits.but(roads={})
    return list(_lessons(game, habits)) or ["He has found no habit of yours so far."]


def _lessons(game: Game, habits: Habits) -> Iterator[str]:
    assert game.war
    if habits.flank:
        yield (
            f"He has learnt that you favour your {_FLANKS[habits.flank]}: he will face that way, "
            f"and leave little on your {_FLANKS[-habits.flank]}."
        )
    if habits.pace > 0:
        yield "He has learnt that you rush: he will cover the ground that you are making for."
    if habits.pace < 0:
        yield "He has learnt that you wait: he will go for your weak points, and guard little."
    if habits.armour:
        yield "He has learnt that you lead with armour: he will site his guns for that."
    roads = [
        f"{' to '.join(map(game.war.world.place_name, road.split()))} ({counted(times, 'time')})"
        for road, times in sorted(habits.roads.items(), key=lambda item: -item[1])[:3]
    ]
    if roads:
        yield f"He has seen you march from {listed(roads)}, and expects that again."
