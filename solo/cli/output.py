"""What the commands share: JSON, progress and choosing one of several flags."""

import json
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import click

from campaigns.errors import Refusal
from solo.terminal.plain import plain

_LOG_EVERY = 5

json_flag = click.option("--json", "as_json", is_flag=True, help="Print one JSON value.")


def _house_rules(ctx: click.Context, option: click.Parameter, path: str | None) -> Any:
    if path is None:
        return None
    from campaigns.files.house_rules import load_house_rules

    return load_house_rules(Path(path))


house_rules_flag = click.option(
    "--house-rules",
    "house",
    metavar="FILE",
    callback=_house_rules,
    help="Your changes to the rules.",
)


def echo(text: str, err: bool = False) -> None:
    """The way that a command prints, since its words may come from a save or a file."""
    click.echo(plain(text), err=err)  # noqa: TID251


def print_json(value: Any) -> None:
    echo(json.dumps(value))


def print_file(text: str) -> None:
    """A file's content. Redirected, it is UTF-8, whatever the system's own encoding is."""
    click.echo(plain(text) if sys.stdout.isatty() else text.encode(), nl=False)  # noqa: TID251


def one_of(**flags: str | None) -> tuple[str, str]:
    """The one flag that was given, and its value."""
    given = [(name, value) for name, value in flags.items() if value is not None]
    if len(given) != 1:
        names = ", ".join(f"--{name.replace('_', '-')}" for name in flags)
        raise Refusal(f"Give exactly one of {names}. 'solo list' shows what there is.")
    return given[0]


@contextmanager
def progress() -> Iterator[Callable[[str], None]]:
    """A line on standard error that says how far a long run has got."""
    from rich.console import Console
    from rich.text import Text

    console = Console(stderr=True)
    if not console.is_terminal:
        due = time.monotonic() + _LOG_EVERY

        def log(text: str) -> None:
            nonlocal due
            if time.monotonic() > due:
                due = time.monotonic() + _LOG_EVERY
                echo(text, err=True)

        yield log
        return
    with console.status("") as status:
        yield lambda text: status.update(Text(plain(text)))
