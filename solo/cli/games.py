"""The commands that start, play and read a game."""

import secrets
from pathlib import Path
from typing import TYPE_CHECKING

import click

from solo.cli.output import echo, house_rules_flag, json_flag, one_of, print_json, progress

if TYPE_CHECKING:
    from campaigns.engine import BattleRules, Event
    from solo.game.session import Session

optional_game = click.argument("game", required=False)


def open_game(name: str | None, playing: bool = False) -> "Session":
    from solo import saves

    path = saves.existing(name)
    from solo.game.session import Session
    from solo.game.soundness import diagnosing

    session = Session.open(path)
    if command := click.get_current_context(silent=True):
        command.with_resource(diagnosing(session.journal))
    if playing:
        saves.remember(path)
    return session


def _report(session: "Session", events: "list[Event]", as_json: bool = False) -> None:
    from solo.game.reports import detail_text, situation
    from solo.terminal.screen import Screen, texts

    if as_json:
        details = [detail_text(event, session.game.side) for event in events]
        print_json(situation(session) | {"events": texts(session.game, events), "details": details})
        return
    screen = Screen()
    screen.tell(session.game, events)
    if prompt := session.prompt():
        screen.ask(prompt)


@click.command()
@click.argument("game")
@click.option("--campaign", metavar="CAMPAIGN", help="A shipped campaign's id, or a file.")
@click.option("--scenario", metavar="SCENARIO", help="A shipped scenario's id, or a file.")
@click.option("--random", metavar="RULES", help="One battle on a generated table.")
@click.option("--random-campaign", metavar="RULES", help="A campaign on a generated map.")
@click.option(
    "--length",
    type=click.Choice(["short", "medium", "long"], case_sensitive=False),
    default="medium",
    help="The size of a generated campaign.",
)
@click.option(
    "--country", metavar="C", default="", help="Where a generated game is set, such as desert."
)
@click.option(
    "--rules", "rulebook", metavar="RULEBOOK", help="Fight it with a starter or a rulebook file."
)
@click.option("--side", metavar="S", help="The side that you play. Default: the first.")
@click.option(
    "--level", metavar="L", default="regular", help="recruit, regular (the default) or veteran."
)
@click.option(
    "--personality",
    metavar="P",
    help="balanced, bold, cautious, cunning or a doctrine file. Default: each commander's own.",
)
@click.option(
    "--dice",
    type=click.Choice(["program", "mine", "all"], case_sensitive=False),
    default="program",
    help="Whose dice you throw yourself: none, your own side's, or all.",
)
@click.option("--seed", type=int, metavar="N", help="The same seed and answers give the same game.")
@click.option("--roster", metavar="FILE", help="Your own armies: a spreadsheet, or its import.")
@click.option("--no-places", is_flag=True, help="Measure to each base, even inside a building.")
@click.option("--orders", is_flag=True, help="Fight by sealed orders, and enter no positions.")
@click.option("--no-learning", is_flag=True, help="The enemy makes no use of your habits.")
@house_rules_flag
def new(
    game: str,
    length: str,
    country: str,
    side: str | None,
    level: str,
    personality: str | None,
    dice: str,
    seed: int | None,
    roster: str | None,
    rulebook: str | None,
    orders: bool,
    no_places: bool,
    no_learning: bool,
    house: "BattleRules | None",
    **what: str | None,
) -> None:
    """Start a game without a question. It never overwrites one."""
    from ai.personalities import load_personality
    from ai.players import check_commander, check_level
    from campaigns.exchange.rosters import read_roster
    from campaigns.files.rulebooks import rules_named
    from solo import saves
    from solo.game import starting
    from solo.game.session import Session
    from solo.game.state import Settings

    (kind, name), path = one_of(**what), saves.new_path(game)
    seed = secrets.randbelow(10**6) if seed is None else seed
    book = rules_named(rulebook) if rulebook is not None else None
    setting = starting.setting_for(kind, name, seed, length, house, not no_places, book, country)
    mine = starting.side_named(setting.start, side)
    if roster:
        setting.bring(read_roster(Path(roster), setting.start.rules), mine)
    start, notes = setting.start, setting.notes
    settings = Settings(mine, check_level(level), seed, dice, sealed=orders, learns=not no_learning)
    if personality is not None:
        check_commander(level)
        settings = settings.but(personality=load_personality(personality))
    Session.create(path, start, settings)
    saves.remember(path)
    for note in notes:
        echo(f"Note: {note}")
    echo(f"Started {start.name} in {path}. You command the {start.sides[mine].name} side.")
    echo("'solo play' takes it up.")


@click.command()
@optional_game
def play(game: str | None) -> None:
    """Play in the terminal. The end of input saves and exits."""
    session = open_game(game, playing=True)
    from solo.terminal import play as terminal

    terminal.play(session)


@click.command()
@optional_game
@json_flag
def show(game: str | None, as_json: bool) -> None:
    """The situation, as the player may know it."""
    session = open_game(game)
    from solo.game.reports import situation

    if as_json:
        print_json(situation(session))
        return
    seen = session.answer("map") + session.answer("units")
    if session.game.paused or session.game.result or session.game.sealed:
        seen += session.recent()
    _report(session, seen)


@click.command(context_settings={"ignore_unknown_options": True})
@click.argument("game")
@click.argument("text")
@json_flag
def do(game: str, text: str, as_json: bool) -> None:
    """Give one answer, as typed in play, and run on to the next prompt."""
    session = open_game(game, playing=True)
    _report(session, session.answer(text, patient=False), as_json)


@click.command()
@optional_game
def undo(game: str | None) -> None:
    """Go back to the player's previous prompt."""
    session = open_game(game, playing=True)
    _report(session, session.undo())


def fight(session: "Session", battles: int | None) -> None:
    """Let the AI take both sides, and show each battle as it ends."""
    from solo.game.state import Game
    from solo.terminal.screen import Screen

    screen = Screen()
    with progress() as say:

        def how_far(game: Game) -> None:
            stage = f"Battle {game.number}" if game.battle else "The campaign"
            say(f"{stage}, turn {game.position.world.turn}")

        for events in session.auto(battles, how_far):
            screen.tell(session.game, events)


@click.command()
@click.argument("game")
@click.option("--battles", type=click.IntRange(min=1), metavar="N", help="Default: to the end.")
def auto(game: str, battles: int | None) -> None:
    """Let the AI take both sides, for N battles or to the end."""
    fight(open_game(game, playing=True), battles)


COMMANDS = (new, play, show, do, undo, auto)
