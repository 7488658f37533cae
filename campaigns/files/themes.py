"""Themes, which give some random battles the troops that the usual draw leaves out."""

from random import Random
from typing import Any

from campaigns.engine import RuleSet

Entries = list[dict[str, Any]]


def themed(book: RuleSet, force: Entries, rng: Random) -> tuple[Entries, dict[str, Any]]:
    """A force with at most one of `army.themes` applied, and the options that the theme sets.

    A theme comes `chance` times in a hundred. It `drops` some types and `adds` others, which take
    its `traits`. It is passed over if the force has not got what it drops.
    """
    roll = rng.randrange(100)
    for theme in book.tables["army"].get("themes", {}).values():
        if (roll := roll - theme["chance"]) < 0:
            return _swapped(force, theme)
    return force, {}


def _swapped(force: Entries, theme: dict[str, Any]) -> tuple[Entries, dict[str, Any]]:
    kept, like = list(force), {}
    for kind in theme["drops"]:
        plain = [entry for entry in kept if entry["type"] == kind and "traits" not in entry]
        if not plain:
            return force, {}
        kept.remove(like := plain[0])
    # Newcomers join the squad of those whom they replace.
    added = [like | {"type": kind, "traits": theme.get("traits", ())} for kind in theme["adds"]]
    return kept + added, theme.get("options", {})
