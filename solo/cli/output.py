"""What the commands share: JSON, progress and choosing one of several flags."""

import json
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

import click

from campaigns.errors import Refusal

json_flag = click.option("--json", "as_json", is_flag=True, help="Print one JSON value.")


def print_json(value: Any) -> None:
    click.echo(json.dumps(value))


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
        yield lambda text: None
        return
    with console.status("") as status:
        yield lambda text: status.update(Text(text))
