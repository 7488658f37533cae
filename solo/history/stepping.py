"""Stepping through one battle in the terminal, as the player saw it."""

import sys

from campaigns.engine import View
from solo.game.notes import spelt_out
from solo.history.chronicle import Chronicle
from solo.history.fought import Moment
from solo.terminal.screen import Screen
from solo.terminal.table_map import table_map

_KEYS = "Enter: next | b: back | t: next turn | t N: turn N | m: map | q: quit"


def step_through(chronicle: Chronicle, number: int) -> None:
    game, screen = chronicle.game, Screen()
    steps = chronicle.battle(number).steps(game.side)

    def draw(view: View) -> None:
        screen.console.print(table_map(view, screen.console.width), soft_wrap=True)

    screen.say(_KEYS, "dim")
    at, shown = 0, None
    while True:
        if at != shown:
            screen.tell(game, map(spelt_out, steps[at].events))
            if shown is None or steps[shown].world.turn != steps[at].world.turn:
                draw(steps[at].world.view(game.side))
            shown = at
        end = ", the last" if at == len(steps) - 1 else ""
        line = _ask(f"[step {at + 1} of {len(steps)}{end}] ")
        if line in ("q", "quit", "exit") or (end and not line):
            return
        if line in ("m", "map"):
            draw(steps[at].world.view(game.side))
        elif (goal := _goal(steps, at, line)) is None:
            screen.refuse(f"That is not a step to take. {_KEYS}")
        else:
            at = goal


def _ask(cue: str) -> str:
    print(cue, end="", flush=True)
    try:
        line = sys.stdin.buffer.readline(1000).decode("utf-8-sig", errors="replace")
    except KeyboardInterrupt:
        line = ""
    if not line or not sys.stdin.isatty():
        print()
    return line.strip().casefold() if line else "quit"


def _goal(steps: list[Moment], at: int, line: str) -> int | None:
    match line.split():
        case [] | ["n" | "next"]:
            return min(at + 1, len(steps) - 1)
        case ["b" | "back"]:
            return max(at - 1, 0)
        case ["t" | "turn"]:
            turn = steps[at].world.turn + 1
        case ["t" | "turn", wanted] if wanted.isdecimal():
            turn = int(wanted)
        case _:
            return None
    return next((n for n, step in enumerate(steps) if step.world.turn >= turn), len(steps) - 1)
