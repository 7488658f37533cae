"""The commands that read a game's history."""

import tempfile
from pathlib import Path
from typing import TYPE_CHECKING

import click

from campaigns.errors import Refusal
from solo.cli.games import fight, open_game, optional_game
from solo.cli.output import echo, json_flag, print_json, progress

if TYPE_CHECKING:
    from solo.game.session import Session

html_option = click.option(
    "--html", type=Path, metavar="FILE", help="Write the replay and the war diary as one file."
)


def _tell_story(session: "Session", battle: int | None = None) -> None:
    from solo.history.story import battle_story, war_story
    from solo.terminal.screen import Screen

    story = war_story(session) if battle is None else battle_story(session, battle)
    Screen().tell(session.game, list(story))


def _write_html(session: "Session", file: Path, battle: int | None = None) -> None:
    from solo.history.chronicle import Chronicle
    from solo.history.export import write_file
    from solo.history.post import post_html
    from solo.history.viewer import viewer_html

    with progress() as say:
        say("Drawing the replay")
        chronicle = Chronicle(session)
        write_file(file, viewer_html(chronicle) if battle is None else post_html(chronicle, battle))
    echo(f"Wrote {file}. Open it in a browser: it needs no other file and no internet.")


def _write_markdown(session: "Session", folder: Path, battle: int | None) -> None:
    from solo.history.chronicle import Chronicle
    from solo.history.diary import diary
    from solo.history.export import write_folder
    from solo.history.markdown import DIARY, markdown_files
    from solo.history.post import post

    chronicle = Chronicle(session)
    blocks = diary(chronicle) if battle is None else post(chronicle, battle)
    write_folder(folder, markdown_files(blocks, chronicle.photograph, png=battle is not None))
    echo(f"Wrote {folder / DIARY}, with its pictures beside it.")


def _verify(session: "Session") -> None:
    from solo.game.verify import verify

    reworded: list[str] = []
    count = verify(session.journal, reworded)
    echo(
        f"{'The 1 answer gives' if count == 1 else f'All {count} answers give'} what was recorded."
    )
    if reworded:
        echo(f"Only the wording has changed, in {len(reworded)}. {reworded[0]}")


def _step(session: "Session", battle: int | None) -> None:
    from solo.history.chronicle import Chronicle
    from solo.history.stepping import step_through

    chronicle = Chronicle(session)
    step_through(chronicle, len(chronicle.battles) or 1 if battle is None else battle)


@click.command()
@optional_game
@click.option(
    "--battle",
    type=int,
    metavar="N",
    help="Every order and throw of one battle. With --html or --markdown, its report for a blog.",
)
@click.option("--step", is_flag=True, help="One order at a time. Default: the latest battle.")
@html_option
@click.option(
    "--markdown", type=Path, metavar="FOLDER", help="Write the war diary, with its pictures."
)
@click.option("--verify", is_flag=True, help="Run the recorded answers through the rules again.")
@json_flag
def replay(
    game: str | None,
    battle: int | None,
    step: bool,
    html: Path | None,
    markdown: Path | None,
    verify: bool,
    as_json: bool,
) -> None:
    """Read the history of a game."""
    forms: dict[str, object] = {
        "--step" if step else "--battle": step or (battle is not None and not (html or markdown)),
        "--html": html,
    }
    forms |= {"--markdown": markdown, "--verify": verify, "--json": as_json}
    if len(asked := [flag for flag, given in forms.items() if given]) > 1:
        raise Refusal(f"{asked[0]} and {asked[1]} do not go together. Give one at a time.")
    session = open_game(game)
    from solo.game.reports import history

    if verify:
        _verify(session)
    elif as_json:
        print_json(history(session.game))
    elif html:
        _write_html(session, html, battle)
    elif markdown:
        _write_markdown(session, markdown, battle)
    elif step:
        _step(session, battle)
    else:
        _tell_story(session, battle)


@click.command(short_help="Watch the AI fight a whole campaign against itself.")
@click.option("--campaign", metavar="CAMPAIGN", default="ilomantsi", help="Default: ilomantsi.")
@click.option("--seed", type=int, metavar="N", default=1944, help="Another seed, another war.")
@html_option
def demo(campaign: str, seed: int, html: Path | None) -> None:
    """Watch the AI fight a whole campaign against itself, then read its history."""
    from campaigns import theatre
    from solo.game.session import Session
    from solo.game.state import Settings
    from solo.history.export import check_target
    from solo.history.story import battle_summaries
    from solo.terminal.screen import Screen

    if html:
        check_target(html)
    screen, war = Screen(), theatre.load_campaign(campaign)
    with tempfile.TemporaryDirectory() as folder:
        session = Session.create(Path(folder, "demo.solo"), war, Settings(seed=seed))
        screen.tell(session.game, session.recent())
        screen.draw(session.game)
        fight(session, None)
        screen.draw(session.game)
        screen.say("\nThe history of the war", "bold")
        game = session.game
        screen.tell(game, battle_summaries(session))
        screen.tell(game, [event for event in session.recent() if event.kind == "result"][-1:])
        if html:
            _write_html(session, html)


COMMANDS = (replay, demo)
