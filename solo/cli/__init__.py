"""The `solo` command. Each command imports what it uses when it runs, so that all start fast."""

import io
import os
import sys
from contextlib import suppress
from typing import Any

import click

from campaigns.errors import Refusal, failure
from solo.cli import debrief, games, history, material, my_table, note, saves, serve, tools, tune
from solo.cli.output import echo


class Solo(click.Group):
    def main(self, *args: Any, **options: Any) -> Any:
        try:
            return super().main(*args, **options)
        except (Refusal, OSError) as error:
            with suppress(OSError):
                echo(str(failure(error) if isinstance(error, OSError) else error), err=True)
            sys.exit(1)


@click.group(cls=Solo, invoke_without_command=True, context_settings={"max_content_width": 100})
@click.version_option(package_name="solo-wargame")
@click.pass_context
def solo(ctx: click.Context) -> None:
    """An AI opponent and campaign manager for solo WWII miniatures wargames.

    With no command: continue the last game, or offer the shipped campaigns and start one.
    On a desktop this opens the page; elsewhere it plays in the terminal.
    """
    if ctx.invoked_subcommand is None:
        from solo.cli.welcome import welcome

        welcome()


for command in (
    *games.COMMANDS,
    serve.serve,
    *history.COMMANDS,
    debrief.debrief,
    note.note,
    *saves.COMMANDS,
    *material.COMMANDS,
    my_table.my_table,
    *tools.COMMANDS,
    tune.tune,
):
    solo.add_command(command)


def main() -> None:
    # The arrays are small, so threads only get in each other's way.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    for name, mode in (("stdin", "r"), ("stdout", "w"), ("stderr", "w")):
        # Python gives None for a stream that was closed.
        if getattr(sys, name) is None:
            setattr(sys, name, open(os.devnull, mode))  # noqa: SIM115
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="replace")
    try:
        solo(prog_name="solo")
    finally:
        _flush_output()


def _flush_output() -> None:
    """Python would try again as it exits to write what could not be written, and complain."""
    try:
        sys.stdout.flush()
    except OSError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
