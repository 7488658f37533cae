"""The command reference. To renew it: python -m tests.solo.cli.test_reference"""

from pathlib import Path

import click

from solo.cli import solo

PAGE = Path(__file__).parents[3] / "docs" / "commands.md"
MARK = "<!-- What follows is generated from --help. -->\n"


def current():
    root = click.Context(solo, info_name="solo", terminal_width=100, max_content_width=100)
    contexts = [root, *(click.Context(c, root, name) for name, c in sorted(solo.commands.items()))]
    sections = (f"\n## {c.command_path}\n\n```\n{c.get_help()}\n```\n" for c in contexts)
    return PAGE.read_text("utf-8").partition(MARK)[0] + MARK + "".join(sections)


def test_the_command_reference_is_not_stale():
    assert PAGE.read_text("utf-8") == current()


if __name__ == "__main__":
    PAGE.write_text(current(), "utf-8")
