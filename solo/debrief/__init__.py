"""After a battle: the enemy's secrets, where it turned, what went wrong, and the dice."""

from campaigns.engine import Event
from campaigns.store import Journal
from solo.debrief import balance, enemy, luck, mistakes
from solo.debrief.course import Course, course_of
from solo.game.state import Game


def debrief(game: Game, journal: Journal, number: int | None = None) -> list[Event]:
    """Of one finished battle, by default the last. The chart's `target` is its number."""
    course = course_of(game, journal, number)
    chances = balance.chances(course)
    return [
        Event("battle", _heading(course)),
        _section("The enemy", enemy.told(course)),
        Event("chart", balance.text_chart(chances), target=str(course.number)),
        _section("Turning points", balance.told(course, chances)),
        _section("Your costliest decisions", mistakes.told(course)),
        _section("Luck", luck.told(course)),
    ]


def chart_svg(game: Game, journal: Journal, number: int) -> str:
    from solo.debrief.balance_chart import balance_svg

    return balance_svg(balance.chances(course_of(game, journal, number)))


def _heading(course: Course) -> str:
    end = course.end
    assert end.result is not None
    outcome = {course.side: "You won", None: "A draw"}.get(end.result.winner, "You lost")
    return f"Debrief: {end.scenario.name}\n{outcome} on turn {end.turn}: {end.result.reason}."


def _section(title: str, lines: list[str]) -> Event:
    return Event("battle", "\n  ".join([title, *lines]))
