"""The shipped scenarios and campaigns."""

import os
import tomllib
from pathlib import Path

from campaigns.errors import Unreadable, suggest

_HERE = Path(__file__).parent
# The one that a new player is offered first.
FIRST_CAMPAIGN = "ilomantsi"


def shipped(kind: str) -> dict[str, Path]:
    """The "scenarios" or the "campaigns", by id."""
    return {path.stem: path for path in sorted((_HERE / kind).glob("*.toml"))}


def catalogue(kind: str) -> list[dict[str, str]]:
    files = {key: tomllib.loads(path.read_text("utf-8")) for key, path in shipped(kind).items()}
    return [
        {"id": key, "name": file["name"], "rules": file["rules"]} for key, file in files.items()
    ]


def find(kind: str, name: str) -> Path:
    """A shipped file by its id, or anyone's by its path."""
    if path := shipped(kind).get(name.strip().casefold()):
        return path
    if Path(name).suffix or len(Path(name).parts) > 1 or os.path.isfile(name):
        return Path(name)
    raise Unreadable(f"There is no {kind[:-1]} '{name}'. {suggest(name, shipped(kind))}")
