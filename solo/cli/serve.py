"""The command that serves the page."""

import os
import sys

import click

from solo.cli.games import optional_game


def has_desktop() -> bool:
    """Whether a browser could open in front of whoever typed the command."""
    if "SSH_CONNECTION" in os.environ:
        return False
    if sys.platform in ("win32", "darwin"):
        return True
    import webbrowser

    try:
        webbrowser.get()
    except webbrowser.Error:
        return False
    return bool(os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY"))


@click.command()
@optional_game
@click.option(
    "--port", type=click.IntRange(0, 65535), metavar="N", help="Default: 8044, or the next free."
)
@click.option("--lan", is_flag=True, help="Let a phone join, by a QR code with a secret token.")
@click.option("--no-browser", is_flag=True, help="Only print the address.")
def serve(game: str | None, port: int | None, lan: bool, no_browser: bool) -> None:
    """Play on the page, in a browser."""
    from solo import saves

    path = saves.last_played() if game is None else saves.existing(game)
    from solo.web import server

    server.serve(path, port, lan, browser=not no_browser and has_desktop())
