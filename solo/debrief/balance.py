"""The player's chance of winning, turn by turn, and the turns that moved it most."""

from collections.abc import Iterator, Sequence

from campaigns.engine import listed
from solo.debrief.battle_log import BattleLog

TITLE = "Your chance of winning, as estimated after each turn"
_TELLING = 0.08
_ROWS = 10


def chances(log: BattleLog) -> list[float]:
    from ai.search.judgement import winning_chance

    return [winning_chance(world, log.side) for world in log.turns]


def largest_swings(values: Sequence[float]) -> dict[int, str]:
    """The three turns with the largest swings, each with its letter on the chart."""
    swings = {turn: abs(values[turn] - values[turn - 1]) for turn in range(1, len(values))}
    largest = sorted(swings, key=lambda turn: -swings[turn])[:3]
    return dict(zip(sorted(t for t in largest if swings[t] >= _TELLING), "ABC", strict=False))


def text_chart(values: Sequence[float]) -> str:
    letters, width = largest_swings(values), max(1, min(4, 64 // len(values)))
    lines = [TITLE]
    for row in range(_ROWS, -1, -1):
        blank = "-" if row * 2 == _ROWS else " "
        marks = (
            (letters.get(turn, "*") if round(value * _ROWS) == row else blank).rjust(width, blank)
            for turn, value in enumerate(values)
        )
        label = f"{row / _ROWS:.0%}" if row % 5 == 0 else ""
        lines.append(f"{label:>6} |{''.join(marks)}".rstrip())
    every = 1 if width > 2 else 5
    numbers = (str(turn).rjust(width * every) for turn in range(every, len(values), every))
    return "\n".join([*lines, f"  turn  {'0'.rjust(width)}{''.join(numbers)}"])


def told(log: BattleLog, values: Sequence[float]) -> list[str]:
    return [
        f"{letter}. Turn {turn}, from {values[turn - 1]:.0%} to {values[turn]:.0%}: "
        f"{'; '.join(_changes(log, turn)) or 'manoeuvre'}."
        for turn, letter in largest_swings(values).items()
    ] or ["No one turn moved the balance much."]


def _changes(log: BattleLog, turn: int) -> Iterator[str]:
    before, after, player = log.turns[turn - 1], log.turns[turn], log.side
    for side, who in ((player, "you"), (1 - player, "the enemy")):
        pairs = [(u, before.units.get(u.id, u)) for u in after.units.values() if u.side == side]
        if lost := [new.name for new, old in pairs if new.status == "lost" != old.status]:
            yield f"{who} lost {listed(lost)}"
        worth = after.rules.worth
        if hurt := [new.name for new, old in pairs if 0 < worth(new) < worth(old)]:
            yield f"{who} took hits on {listed(hurt)}"
        held = zip(after.scenario.objectives, before.holders, after.holders, strict=True)
        if taken := [objective.name for objective, old, new in held if new == side != old]:
            yield f"{who} took {listed(taken)}"
    if after.result:
        yield after.result.reason
