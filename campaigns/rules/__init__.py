"""The rule sets: one folder each, whose `load()` returns it with its shipped tables."""

import importlib
import pkgutil
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

from campaigns.errors import Refusal, Unreadable, suggest

if TYPE_CHECKING:
    from campaigns.engine import BattleRules, RuleSet

Rules = TypeVar("Rules", bound="RuleSet")


def ids() -> list[str]:
    return sorted(folder.name for folder in pkgutil.iter_modules(__path__) if folder.ispkg)


def starters() -> dict[str, Path]:
    """The shipped rulebook files by id. Each is in the folder of the rule set that reads it."""
    return {path.stem: path for path in sorted(Path(__file__).parent.glob("*/starters/*.toml"))}


def published() -> list[str]:
    """The ids of those that are one author's rules, and not set by a rulebook file."""
    return sorted(set(ids()) - {path.parts[-3] for path in starters().values()})


@cache
def get(name: str) -> "BattleRules":
    wanted = name.strip().casefold().replace("ä", "a")
    if wanted not in (known := [*ids(), *starters()]):
        remedy = suggest(name, known)
        if remedy.startswith("Choose"):
            remedy += " For any other rulebook, 'solo copy dice-bag' writes a file to fit to it."
        raise Unreadable(f"There is no rule set '{name}'. {remedy}")
    folder, given = (wanted, ()) if wanted in ids() else (starters()[wanted].parts[-3], (wanted,))
    rules: BattleRules = importlib.import_module(f"{__name__}.{folder}").load(*given)
    return rules


def changed(name: str, house: "Rules | None") -> "Rules | BattleRules":
    """The rule set that a file or a flag names, with the player's house rules if they gave any."""
    book = get(name)
    if house and house.id != book.id:
        raise Refusal(f"Those house rules are for {house.id}, not {book.id}. Name another file.")
    return house or book
