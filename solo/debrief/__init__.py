"""After a battle: the enemy's secrets, where it turned, what went wrong, and the dice."""

from campaigns.engine import Event
from campaigns.errors import Illegal
from campaigns.sealed import is_sealed
from campaigns.store import Journal
from solo.debrief import balance, enemy, luck, mistakes
from solo.debrief.battle_log import BattleLog, read_battle_log
from solo.game.dossier import lessons
from solo.game.state import Game
from solo.history.tally import tally
from solo.history.turning_points import scenes, turning_point, turning_words


def debrief(game: Game, journal: Journal, number: int | None = None) -> list[Event]:
    """Of one finished battle, by default the last. The chart's `target` is its number."""
    log = read_battle_log(game, journal, number)
    learnt = lessons(game, log.number)
    cost = _cost(game, log)
    if is_sealed(log.end):
        told = enemy.told_if_sealed(log) + learnt
        return [Event("battle", _heading(log)), _section("The enemy", told), *cost]
    chances = balance.chances(log)
    return [
        Event("battle", _heading(log)),
        _section("The enemy", enemy.told(log) + learnt),
        *_turning_point(log),
        *cost,
        Event("chart", balance.text_chart(chances), target=str(log.number)),
        _section("Swings in that estimate", balance.told(log, chances)),
        _section("Your costliest decisions", mistakes.told(log)),
        _section("Luck", luck.told(log)),
    ]


def chart_svg(game: Game, journal: Journal, number: int) -> str:
    from solo.debrief.balance_chart import balance_svg

    if is_sealed((log := read_battle_log(game, journal, number)).end):
        raise Illegal("A battle by sealed orders has no chart. 'debrief' tells the enemy's plan.")
    return balance_svg(balance.chances(log))


def _heading(log: BattleLog) -> str:
    end = log.end
    assert end.result is not None
    outcome = {log.side: "You won", None: "A draw"}.get(end.result.winner, "You lost")
    return f"Debrief: {end.scenario.name}\n{outcome} on turn {end.turn}: {end.result.reason}."


def _turning_point(log: BattleLog) -> list[Event]:
    told, result = scenes(log.fought), log.end.result
    point = turning_point(told, result.winner if result else None)
    return [_section("Where it turned", [turning_words(log.fought, told, point)])] if point else []


def _cost(game: Game, log: BattleLog) -> list[Event]:
    """None until the casualty dice have been thrown."""
    return [
        _section("The cost", [tally(log.end, record, side).cost for side in (0, 1)])
        for record in game.battles[log.number - 1 : log.number]
    ]


def _section(title: str, lines: list[str]) -> Event:
    return Event("battle", "\n  ".join([title, *lines]))
