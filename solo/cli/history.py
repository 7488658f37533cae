"""The commands that read a game's history."""

import tempfile
from pathlib import Path
from typing import TYPE_CHECKING

import click

from solo.cli.games import fight, open_game, optional_game
from solo.cli.output import json_flag, print_json

if TYPE_CHECKING:
    from solo.game.session import Session


def _tell_story(session: "Session", battle: int | None = None) -> None:
    from solo.history.story import battle_story, war_story
    from solo.terminal.screen import Screen

    story = war_story(session) if battle is None else battle_story(session, battle)
    Screen().tell(session.game, list(story))


@click.command()
@optional_game
@click.option("--battle", type=int, metavar="N", help="Every order and throw of one battle.")
@click.option("--verify", is_flag=True, help="Run the recorded answers through the rules again.")
@json_flag
def replay(game: str | None, battle: int | None, verify: bool, as_json: bool) -> None:
    """Read the history of a game."""
    session = open_game(game)
    from solo.game.reports import history

    if verify:
        from solo.game import verify as again

        click.echo(f"All {again.verify(session.journal)} answers give what was recorded.")
    elif as_json:
        print_json(history(session.game))
    else:
        _tell_story(session, battle)


@click.command()
@click.option("--campaign", metavar="CAMPAIGN", default="ilomantsi", help="Default: ilomantsi.")
@click.option("--seed", type=int, metavar="N", default=1944, help="Another seed, another war.")
def demo(campaign: str, seed: int) -> None:
    """Watch the AI fight a whole campaign against itself, then read its history."""
    from campaigns import theatre
    from solo.game.session import Session
    from solo.game.state import Settings
    from solo.history.story import battle_summary
    from solo.terminal.screen import Screen

    screen, war = Screen(), theatre.load_campaign(campaign)
    with tempfile.TemporaryDirectory() as folder:
        session = Session.create(Path(folder, "demo.solo"), war, Settings(seed=seed))
        screen.tell(session.game, session.recent())
        screen.draw(session.game)
        fight(session, None)
        screen.draw(session.game)
        screen.say("\nThe history of the war", "bold")
        game = session.game
        screen.tell(game, [battle_summary(game, battle) for battle in game.battles])
        screen.tell(game, [event for event in session.recent() if event.kind == "result"][-1:])


COMMANDS = (replay, demo)
