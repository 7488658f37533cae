"""Reading a rule set's numbers from its tables.toml."""

import tomllib
from collections.abc import Mapping
from importlib.resources import files
from typing import Any

from campaigns.records import decode


def merged(base: Mapping[str, Any], over: Mapping[str, Any]) -> dict[str, Any]:
    both = dict(base)
    for key, value in over.items():
        both[key] = merged(base[key], value) if isinstance(base.get(key), dict) else value
    return both


def marked_tables(package: str) -> dict[str, Any]:
    """A rule set's tables.toml: what its author wrote under [source], with ours under [house]."""
    return tomllib.loads(files(package).joinpath("tables.toml").read_text("utf-8"))


def read_tables(package: str) -> dict[str, Any]:
    data = marked_tables(package)
    return merged(decode(data["source"]), decode(data["house"]))
