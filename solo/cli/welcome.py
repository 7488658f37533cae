"""A bare `solo`: take up the last game, or start a campaign with as few keys as can be."""

import secrets
import sys
from collections.abc import Sequence

import click

from campaigns import library, rules, theatre
from campaigns.engine.names import pick
from campaigns.errors import Refusal
from solo import saves
from solo.cli.games import open_game
from solo.cli.output import echo
from solo.cli.serve import has_desktop
from solo.game.session import Session
from solo.game.state import Settings
from solo.terminal.play import play


def welcome() -> None:
    at_terminal = sys.stdin.isatty()
    last = saves.last_played()
    session = open_game(None) if last else None
    if at_terminal and has_desktop():
        from solo.web.server import serve

        going = session is not None and not session.game.result
        serve(last if going else None, port=None, lan=False, browser=True)
        return
    if session is None or session.game.result:
        session = _start(at_terminal)
    saves.remember(session.journal.path)
    play(session, listen=at_terminal)


def _start(at_terminal: bool) -> Session:
    shipped = sorted(
        library.catalogue("campaigns"), key=lambda c: c["id"] != library.FIRST_CAMPAIGN
    )
    names = [f"{entry['name']} ({rules.get(entry['rules']).name})" for entry in shipped]
    campaign = theatre.load_campaign(shipped[_ask("campaign", names, at_terminal)]["id"])
    side = _ask("side", [side.name for side in campaign.sides], at_terminal)
    settings = Settings(side, seed=secrets.randbelow(10**6))
    return Session.create(saves.unused(campaign.id), campaign, settings)


def _ask(what: str, names: Sequence[str], at_terminal: bool) -> int:
    """The index of the one chosen. Enter, or having no terminal, takes the first."""
    if not at_terminal:
        return 0
    for number, name in enumerate(names, 1):
        echo(f"  {number}. {name}")
    choices = {word: i for i, name in enumerate(names) for word in (str(i + 1), name)}
    while True:
        word = click.prompt(f"Which {what}?", default="1", prompt_suffix=" ")
        try:
            return pick(word, choices, what)
        except Refusal:
            echo(f"'{word}' does not pick one. Type 1 to {len(names)}.", err=True)
