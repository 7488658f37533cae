"""The rule sets: one folder each, whose `load()` returns it with its shipped tables."""

import importlib
import pkgutil
from functools import cache
from typing import TYPE_CHECKING

from campaigns.errors import Unreadable, suggest

if TYPE_CHECKING:
    from campaigns.engine import RuleSet


def ids() -> list[str]:
    return sorted(folder.name for folder in pkgutil.iter_modules(__path__) if folder.ispkg)


@cache
def get(name: str) -> "RuleSet":
    wanted = name.strip().casefold()
    if wanted not in ids():
        raise Unreadable(f"There is no rule set '{name}'. {suggest(name, ids())}")
    rules: RuleSet = importlib.import_module(f"{__name__}.{wanted}").load()
    return rules
