"""Finding a roster's header row, and what each of its columns holds."""

import re
from collections.abc import Iterator, Mapping, Sequence
from difflib import get_close_matches

from campaigns.engine.units import plain
from campaigns.exchange.spreadsheets import Row

COLUMNS = ("name", "type", "count", "side", "force", "experience")
_EXACT = {word: word for word in COLUMNS} | {"unit name": "name", "unit type": "type"}
_EXACT |= dict.fromkeys(("qty", "quantity", "number"), "count")
# Words that may mean something else, so each stands in only for a column that is missing.
# "No." and "#" are not among them: they as often number the rows.
_USUAL = {
    "type": "type, unit type, troop type, type of unit, kind, class, category, troop, unit",
    "count": "count, amount, num, how many, number of unit, no of unit, unit count, unit",
    "name": "name, unit name, unit, title, designation",
    "side": "side, faction, army, nation, nationality",
    "force": "force, formation, group, squad, platoon, company",
    "experience": "experience, exp, quality, grade, training, trait",
}


def _word(heading: str) -> str:
    return plain(heading.replace("_", " ")).strip(":*. ")


def _usual(heading: str) -> str:
    return _word(heading).replace(".", "").replace("(s)", "").removesuffix("s")


def _words(column: str) -> list[str]:
    return [_usual(word) for word in _USUAL[column].split(",")]


def headers(rows: list[Row]) -> Iterator[tuple[int, int]]:
    """Each row that may be the header, as how much doubt there is and its index."""
    usual = {word for column in COLUMNS for word in _words(column)}
    for index, (_, cells) in enumerate(rows):
        exact = {_EXACT.get(_word(cell)) for cell in cells} - {None}
        known = set(map(_usual, cells)) & usual
        if len(exact) >= 2 or (exact == {"type"} and sum(map(bool, cells)) == 1):
            yield 0, index
        elif known & set(_words("type")) and (len(known) >= 2 or "type" in known):
            yield 1 if len(known) >= 2 else 2, index


def columns_of(
    headings: list[str], rows: list[Row], more: Mapping[str, Sequence[str]]
) -> list[str | None]:
    """`more` has further columns, each with its headings, the surest first."""
    columns = [_EXACT.get(_word(heading)) for heading in headings]
    given = list(map(_word, headings))
    for column, names in more.items():
        for name in [name for name in names if name in given][:1]:
            columns[given.index(name)] = column
    words = list(map(_usual, headings))
    for column in _USUAL:
        for word in (word for word in _words(column) if word in words):
            index = words.index(word)
            values = {cell for _, cells in rows for cell in cells[index : index + 1] if cell}
            if not (column in columns or columns[index]) and _fits(column, word, values):
                columns[index] = column
    return columns


def _fits(column: str, word: str, values: set[str]) -> bool:
    numbers = sum(bool(re.fullmatch(r"[\d.,]+", value)) for value in values)
    if column == "side" and word not in ("side", "faction"):
        # A list of one army is the player's own, whatever its nation.
        return len(values) > 1
    if word == "unit" or column == "experience":
        return (column == "count") == (numbers > len(values) / 2)
    return True


def is_exact(heading: str) -> bool:
    return _word(heading) in _EXACT


def misspelt(heading: str, missing: list[str]) -> list[str]:
    """The columns that a heading may be a slip for. "size" is no slip for the optional "side"."""
    needed = [word for word in missing if word in ("name", "type", "count")]
    jumbled = [word for word in missing if sorted(word) == sorted(heading)]
    close = get_close_matches(heading, needed, 1, 0.75) + get_close_matches(
        heading, missing, 1, 0.85
    )
    return jumbled + close
