"""The terminal's loop: show what happened, ask, answer."""

import re
import sys
import time
from collections.abc import Callable, Sequence

from campaigns.engine import Event
from campaigns.errors import Refusal
from solo.game.prompts import Prompt
from solo.game.recap import previously
from solo.game.run import think_ahead
from solo.game.session import Session
from solo.game.state import Game
from solo.terminal.plain import plain
from solo.terminal.screen import Screen

_OVER = Prompt("over", "The game is over. 'solo replay' tells its story.", (), "quit")
# The seconds in which nobody has read a prompt.
_GLANCE = 0.5
Reader = Callable[[Game, Prompt], str]


def cue(prompt: Prompt) -> str:
    if prompt.kind == "pause":
        refusal = "can't | " * any(option.say == "can't" for option in prompt.options)
        return f"[Enter: done | {refusal}details] "
    if prompt.kind == "measure":
        others = (option.say for option in prompt.options if option.say != prompt.default)
        return f"[Enter: {' | '.join([str(prompt.default), *others])}] "
    if prompt.kind == "call":
        words = (option.say for option in prompt.options if option.say != prompt.default)
        line = re.sub(
            r"\b1 \| (?:\d \| )*(\d) ", r"1-\1 ", " | ".join([str(prompt.default), *words])
        )
        return f"[Enter: {line}] "
    return f"[Enter: {prompt.default}] > " if prompt.default else "> "


def _piped(game: Game, prompt: Prompt) -> str:
    line = sys.stdin.buffer.readline(100_000).decode("utf-8-sig", errors="replace")
    if not line:
        raise EOFError
    print(plain(cue(prompt)) + "".join(filter(str.isprintable, line)))
    return line


def _keyboard() -> Reader:
    from prompt_toolkit import PromptSession

    from solo.terminal.completion import Orders

    typing: PromptSession[str] = PromptSession(
        complete_while_typing=False, reserve_space_for_menu=3
    )
    return lambda game, prompt: typing.prompt(cue(prompt), completer=Orders(game, prompt))


def steadied(read: Reader, screen: Screen, clock: Callable[[], float] = time.monotonic) -> Reader:
    """Ignores an Enter that runs on from the enemy's last order, and would pass a whole turn."""
    hurrying = False

    def steady(game: Game, prompt: Prompt) -> str:
        nonlocal hurrying
        asked, line = clock(), read(game, prompt)
        if hurrying and prompt.kind == "battle" and not line and clock() - asked < _GLANCE:
            screen.say("It is your go now. Press Enter again if you meant that.", "dim")
            line = read(game, prompt)
        hurrying = not line and prompt.kind in ("pause", "dice", "cards", "call")
        return line

    return steady


def present(screen: Screen, session: Session, events: Sequence[Event], fresh: bool) -> Prompt:
    """Show events and the prompt that follows. The map comes unasked where it is sure to help."""
    game, prompt = session.game, session.prompt() or _OVER
    screen.tell(game, events)
    kinds = {event.kind for event in events}
    if not fresh and kinds <= {"reply", "map"} and events:
        return prompt
    deploying = prompt.kind == "battle" and not game.position.world.turn and "deploy" in kinds
    if (
        deploying
        or "table" in kinds
        or (fresh and prompt.kind in ("map", "battle"))
        or (prompt.kind == "map" and kinds & {"turn", "briefing"})
    ):
        screen.draw(game)
    if prompt.kind == "battle" and (fresh or "put back" in kinds):
        screen.status(game)
    screen.ask(prompt)
    return prompt


def _resumed(session: Session) -> list[Event]:
    before = previously(session)
    if any(event.kind == "table" for event in before):
        before.append(Event("briefing", "Where you left off (the list above includes this)"))
    return [*before, *session.recent()]


def play(session: Session, listen: bool = True) -> None:
    """Play until the player quits or the input ends. Every answer is saved already."""
    screen = Screen()
    prompt = present(screen, session, _resumed(session), fresh=True)
    read = steadied(_keyboard(), screen) if sys.stdin.isatty() and sys.stdout.isatty() else _piped
    while listen:
        try:
            think_ahead(session.game)
            line = read(session.game, prompt)
            if (line.strip().casefold() or prompt.default) in ("quit", "exit", "q"):
                break
            asked = session.fingerprint
            prompt = present(screen, session, session.answer(line), fresh=False)
        except (EOFError, KeyboardInterrupt):
            break
        except Refusal as refusal:
            screen.refuse(str(refusal))
            if session.fingerprint != asked:
                prompt = present(screen, session, session.recent(), fresh=True)
    then = "starts a new campaign" if session.game.result else "takes it up again"
    screen.say(f"Saved in {session.journal.path}. 'solo' {then}.", "dim")
