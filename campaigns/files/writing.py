"""Writing the files that people go on to edit."""

import re
from pathlib import Path
from typing import Any

import tomli_w

from campaigns.errors import Refusal


def as_toml(data: dict[str, Any]) -> str:
    """TOML with each list of numbers on one line, as a person would write a point."""
    text = tomli_w.dumps(data)
    numbers = re.compile(r"\[\n((?: +(?:-?[\d.e+-]+|\[[-\d., e+]*\]),\n)+) *\]")
    while (shorter := numbers.sub(_one_line, text)) != text:
        text = shorter
    return text


def _one_line(match: re.Match[str]) -> str:
    return f"[{', '.join(line.strip(' ,') for line in match[1].splitlines())}]"


def write_new(path: Path, text: str, encoding: str = "utf-8") -> None:
    """Write a file that does not exist yet: nobody's work is ever overwritten."""
    try:
        with path.open("x", encoding=encoding) as file:
            file.write(text)
    except FileExistsError:
        raise Refusal(f"{path} exists already. Choose another name.") from None
    except OSError as error:
        raise Refusal(
            f"{path} cannot be written ({error.strerror}). Choose another place."
        ) from None
