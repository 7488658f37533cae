"""An army list for a rulebook, whose rows bring their own unit types: men, points and a role."""

import re
from collections.abc import Mapping
from contextlib import suppress
from statistics import median
from typing import Any

from campaigns.engine import Rulebook
from campaigns.errors import Refusal, Unreadable, suggest

HEADINGS = {
    "men": ("men", "figures", "figs", "models", "size", "strength", "crew"),
    "points": ("points", "pts", "cost", "points cost", "point", "value"),
    "role": ("role",),
}
_QUALITIES = {
    "green": r"inexp\w*|conscript\w*|raw|militia|recruits?|poor|untrained|novice",
    "veteran": r"vets?|veterans|elite|crack|experienced|hardened",
    "regular": r"regs?|regulars|line|standard|normal",
}


def quality(word: str) -> str:
    """Green, regular or veteran, from the usual words for them."""
    return next((k for k, words in _QUALITIES.items() if re.fullmatch(words, word)), word)


def number(row: Mapping[str, str], column: str) -> int | None:
    if row.get(column, "") in ("", "-"):
        return None
    # Three noughts could be a thousand.
    written = r"(\+?\d{1,6}(?:[.,]\d{0,2})?|\d[.,]?\d*e\+?0?[0-5])\s?(?:pts?|points|men)?"
    found = re.fullmatch(written, row[column].casefold())
    if not found or (value := round(float(found[1].replace(",", ".")), 6)) % 1:
        raise Refusal(f"the {column} '{row[column]}' is not a whole number. Write it as 10.")
    return int(value)


class ArmyList:
    """Adds each row's type to `book`. `answers` are the player's own roles, by type."""

    def __init__(self, book: Rulebook, answers: Mapping[str, str] | None = None) -> None:
        self.book, self._start, self._answers = book, book, answers or {}
        # The role of each type, or "" if it has none yet; and those of them that are guesses.
        self.roles: dict[str, str] = {}
        self._guessed: dict[str, str] = {}
        self._prices: dict[str, float] = {}
        self._crews: set[str] = set()

    def place(
        self, words: str, name: str, given: str | None, men: int | None, points: int | None
    ) -> tuple[str, str]:
        """A row's type and its role."""
        start, like = self._start, ""
        with suppress(Unreadable):
            like = start.type_named(words).id
        if given := self._answers.get(words) or given:
            if not (role := start.guess_role(given)):
                raise Unreadable(f"there is no role '{given}'. {suggest(given, start.roles)}")
        elif like:
            role = start.role(like)
        elif role := start.guess_role(words) or start.guess_role(name):
            self._guessed[words] = role
        self.roles[words] = role
        if not role:
            roles = ", ".join(start.roles)
            raise Refusal(f"'{words}' names no role that Solo knows. Give it a 'role': {roles}.")
        entry: dict[str, Any] = {} if like and start.role(like) == role else {"name": words}
        like = start.type_for(role) if entry else like
        if men and men > 1 and start.tables["units"][like]["vehicle"]:
            self._crews.add(words)
        elif men:
            entry["men"] = men
        if points:
            entry["points"] = points
        self.book, kind = self.book.with_type(like, entry)
        if points:
            self._prices[kind] = points / start.types[like].points
        return kind, role

    def finish(self) -> tuple[Rulebook, list[str]]:
        """The rules, with their other points on the list's scale if that is far off; and notes."""
        notes = [f"'{words}' is taken as {role}." for words, role in self._guessed.items()]
        notes += ["To correct a role, give that row one in a column 'role'."] * bool(notes)
        notes += [
            f"'{words}' is one vehicle, so its men are not counted."
            for words in sorted(self._crews)
        ]
        if not self._prices or 0.5 <= (scale := median(self._prices.values())) <= 2:
            return self.book, notes
        units = {
            kind: row | {"points": max(round(row["points"] * scale), 1)}
            for kind, row in self.book.tables["units"].items()
            if kind not in self._prices
        }
        tables = self.book.tables | {"units": self.book.tables["units"] | units}
        return self.book.but(tables=tables), notes
