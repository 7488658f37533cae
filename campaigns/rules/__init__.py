"""The rule sets: one folder each, whose `load()` returns it with its shipped tables."""

import importlib
import pkgutil
from functools import cache
from typing import TYPE_CHECKING, TypeVar

from campaigns.errors import Refusal, Unreadable, suggest

if TYPE_CHECKING:
    from campaigns.engine import BattleRules, RuleSet

Rules = TypeVar("Rules", bound="RuleSet")


def ids() -> list[str]:
    return sorted(folder.name for folder in pkgutil.iter_modules(__path__) if folder.ispkg)


@cache
def get(name: str) -> "BattleRules":
    wanted = name.strip().casefold().replace("ä", "a")
    if wanted not in ids():
        raise Unreadable(f"There is no rule set '{name}'. {suggest(name, ids())}")
    rules: BattleRules = importlib.import_module(f"{__name__}.{wanted}").load()
    return rules


def changed(name: str, house: "Rules | None") -> "Rules | BattleRules":
    """The rule set that a file or a flag names, with the player's house rules if they gave any."""
    book = get(name)
    if house and house.id != book.id:
        raise Refusal(f"Those house rules are for {house.id}, not {book.id}. Name another file.")
    return house or book
