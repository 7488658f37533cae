"""Prints events, maps and prompts. Everything goes out as plain text, never as markup."""

import re
import textwrap
from collections.abc import Iterable
from typing import Any

from rich.console import Console
from rich.text import Text

from campaigns.engine import Event, presenter, worded
from solo.game.prompts import Prompt
from solo.game.reports import event_text
from solo.game.sealed import menu
from solo.game.state import Game
from solo.terminal.campaign_map import campaign_map
from solo.terminal.plain import plain
from solo.terminal.table_map import table_map

_STYLES = {
    "turn": "bold",
    "result": "bold magenta",
    "reveal": "bold yellow",
    "markers": "cyan",
    "objective": "magenta",
    "correction": "green",
    "umpire": "green",
}
_SPACED = ("turn", "briefing", "result", "battle", "table", "chart")
# Longer menus than this are left to the 'options' command.
_MENU = 6
# A line never breaks before a label or a square, inside a length, or inside a cost.
_UNBROKEN = re.compile(r"(?: \d+)? \(\w+\)|\d cm\b|\[[^][]{1,20}\]")


def map_of(game: Game, columns: int) -> Text:
    view = game.table_view
    return table_map(view, columns) if view else campaign_map(game, columns)


def texts(game: Game, events: Iterable[Event]) -> list[str]:
    return [
        map_of(game, 80).plain if event.kind == "map" else event_text(event, game.side)
        for event in events
    ]


class PlainConsole(Console):
    """The only escapes that it writes are those of its own styles."""

    def print(self, *texts: Any, **options: Any) -> None:
        for text in texts:
            text.plain = plain(text.plain)
        super().print(*texts, **options)


class Screen:
    def __init__(self) -> None:
        self.console = PlainConsole(markup=False, highlight=False, emoji=False)
        # The verbs are listed when they change, not at every prompt.
        self._reminded: dict[str, str] | None = None

    def say(self, text: str, style: str = "", hang: bool = False) -> None:
        for line in text.split("\n"):
            look = "dim" if line.lstrip().startswith("Why: ") else style
            self.console.print(Text(self._wrapped(line, hang), look), soft_wrap=True)

    def _wrapped(self, line: str, hang: bool = False) -> str:
        """A long line hangs under its indent or its number, and with `hang` under its start."""
        lead = re.match(r"\d+\. | +", line)
        indent = " " * (lead.end() + 2 if lead else 4 * hang)
        width = max(min(self.console.width, 110), 30)
        line = _UNBROKEN.sub(lambda kept: kept[0].replace(" ", "\xa0"), line)
        lines = textwrap.fill(line, width, subsequent_indent=indent, break_on_hyphens=False)
        return lines.replace("\xa0", " ")

    def draw(self, game: Game) -> None:
        self.console.print(map_of(game, self.console.width), soft_wrap=True)

    def tell(self, game: Game, events: Iterable[Event]) -> None:
        for event in events:
            if event.kind in _SPACED:
                self.console.print()
            if event.kind == "map":
                self.draw(game)
                continue
            text = event_text(event, game.side)
            if event.kind in ("briefing", "battle"):
                title, _, text = text.partition("\n")
                self.say(title, "bold")
            if text:
                self.say(text, _STYLES.get(event.kind, ""), hang=event.kind not in _SPACED)

    def status(self, game: Game) -> None:
        view = game.table_view
        for line in presenter(view).status(view) if view and view.turn else ():
            self.say(worded(line, game.side), "dim")

    def ask(self, prompt: Prompt) -> None:
        if prompt.kind == "pause":
            return
        self.say(prompt.text, "bold green")
        if prompt.kind in ("dice", "cards", "measure", "call"):
            return
        if prompt.kind == "orders":
            for line in menu(prompt):
                self.say(line)
        elif len(prompt.options) <= _MENU:
            for option in prompt.options:
                self.say(f"  {option.say}: {option.label}")
        elif prompt.verbs and prompt.verbs != self._reminded:
            self._reminded = prompt.verbs
            self.say(f"  {', '.join(prompt.verbs)}; or help, map, options, hint", "dim")

    def refuse(self, message: str) -> None:
        errors = PlainConsole(stderr=True)
        text = self._wrapped(message) if errors.is_terminal else message
        errors.print(Text(text, "yellow"), soft_wrap=True)
