"""House-rule files: any value of a rule set's tables changed, and new unit types added.

A rule set declares no schema. A value is checked against the shipped ones in its place, and then
the changed rules are tried out.
"""

import copy
import json
import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import permutations, product
from pathlib import Path
from random import Random
from typing import Any

from campaigns import rules
from campaigns.engine import BattleRules, Decision, RuleSet
from campaigns.engine.dice import seeded
from campaigns.engine.tables import marked_tables
from campaigns.errors import BadFile, Refusal, suggest
from campaigns.files.reading import read_toml
from campaigns.files.scenarios import random_scenario
from campaigns.records import decode, encode
from campaigns.table import KINDS
from campaigns.table.countries import TEMPERATE

MOST_ROWS = 100
_PATTERNS = {"name": r"(?=.*[^\W_])\S.{0,39}", "letter": r"(?!x)[a-z]{1,3}"}


def load_house_rules(path: Path) -> BattleRules:
    data = read_toml(path)
    try:
        base = rules.get(str(data.pop("rules", "")))
    except Refusal as refusal:
        raise BadFile(str(path), [f"rules: {refusal}"]) from None
    changes = _Changes(base)
    tables = changes.table(copy.deepcopy(base.tables), data, "", [])
    if changes.faults:
        raise BadFile(str(path), changes.faults)
    book = base.but(tables=tables)
    try:
        _try_out(
            book,
            [
                kind
                for kind, row in tables["units"].items()
                if row != base.tables["units"].get(kind)
            ],
        )
    except Exception:  # Any failure at all means that these values cannot be played.
        keys = ", ".join(changes.keys[:10])
        fault = f"a trial battle cannot be played with these values. Check each of: {keys}."
        raise BadFile(str(path), [fault]) from None
    sizes = [key for key in changes.keys if key.startswith("battle.")]
    if sizes and (kind := _too_narrow(book)):
        fault = f"a {kind} would be too narrow to lay with a tape. Raise {' or '.join(sizes)}."
        raise BadFile(str(path), [fault])
    return book


def _too_narrow(book: RuleSet) -> str:
    """A kind of terrain whose width rounds to nothing. The trial's one table may have none."""
    for country in TEMPERATE:
        table = book.lay_table(Random(0), country)
        for piece in table.features:
            if piece.shape == "line" and table.length(piece.width) == table.length(0):
                return piece.kind
    return ""


def _try_out(book: BattleRules, changed: list[str]) -> None:
    muster = book.muster(Random(0)) + [{"type": kind} for kind in changed[:6]]
    position, rng = book.setup(random_scenario(book, 0, muster)), Random(0)
    for _ in range(40):
        if isinstance(prompt := position.prompt, Decision):
            position = position.play(rng.choice(prompt.options(position.world.view(prompt.side))))
        elif prompt:
            position = position.play(seeded(prompt))
    world, near = position.world, position.world.on_table()[0]
    for one, other in product(book.types.values(), changed or list(book.types)[:1]):
        for a, b in permutations((one, book.types[other])):
            for tags in ((), *((tag,) for tag in book.presenter.odds_tags)):
                with suppress(Refusal):
                    book.presenter.odds(a.id, b.id, 2, tags)
            if not (a.support or b.support):
                firer = near.but(type=a.id, strength=a.strength)
                book.odds_now(
                    world, firer, near.but(type=b.id, strength=b.strength, side=1 - near.side)
                )


class _Changes:
    def __init__(self, base: RuleSet) -> None:
        self.faults: list[str] = []
        self.keys: list[str] = []
        self._ids = {word for table in base.tables.values() for word in table}

    def table(self, old: dict[str, Any], given: dict[str, Any], path: str, kin: list[Any]) -> Any:
        """`kin` are the tables beside this one, whose keys it may borrow: other units, say."""
        rows = [row for row in old.values() if isinstance(row, dict)]
        rows = rows if len(rows) == len(old) and path else []
        if len(given) > MOST_ROWS:
            self.faults.append(f"{path or 'the file'}: over {MOST_ROWS} keys. Keep fewer.")
            return old
        for word, value in given.items():
            key = word if word in old else word.strip().casefold()
            here = f"{path}.{key}".lstrip(".")
            if rows and key not in old and isinstance(value, dict) and "like" in value:
                value = dict(value)
                if not self._new_row(old, key, str(value.pop("like")).casefold(), here):
                    continue
            samples = [row[key] for row in (old, *kin) if key in row]
            if not samples and key in KINDS and old and set(old) <= set(KINDS):
                samples = list(old.values())
            if not samples:
                known = dict.fromkeys(name for row in (old, *kin) for name in row)
                add = ' To add one, give it like = "an existing one".' * bool(rows)
                self.faults.append(f"{here}: unknown key. {suggest(key, known)}{add}")
            elif isinstance(samples[0], dict) and isinstance(value, dict):
                old[key] = self.table(old.get(key, {}), value, here, rows)
            elif fault := self._fault(key, value, samples, old):
                self.faults.append(f"{here}: {fault}")
            else:
                old[key] = decode(value)
                self.keys.append(here)
        return old

    def _new_row(self, rows: dict[str, Any], key: str, like: str, here: str) -> bool:
        if not re.fullmatch(r"[a-z0-9][a-z0-9-]{0,29}", key):
            self.faults.append(f"{here}: an id has only a-z, digits and '-'. Rename it.")
        elif like not in rows:
            self.faults.append(f"{here}.like: there is no '{like}'. {suggest(like, rows)}")
        else:
            rows[key] = copy.deepcopy(rows[like])
            if "letter" in rows[key]:
                rows[key] |= {"name": key.replace("-", " ").title(), "like": like}
            self._ids.add(key)
        return key in rows

    def _fault(self, key: str, value: Any, samples: list[Any], table: dict[str, Any]) -> str:
        """What is wrong with a value, judged by the shipped ones in its place."""
        like = f"should be a value like {json.dumps(encode(samples[0]), ensure_ascii=False)}."
        if isinstance(value, list):
            lists = [sample for sample in samples if isinstance(sample, tuple)]
            items = [item for sample in lists for item in sample] or [""]
            charted = len({len(sample) for sample in lists}) == 1 and not set(items) <= self._names
            if not lists or len(value) > MOST_ROWS or (charted and len(value) != len(lists[0])):
                return like
            return next(filter(None, (self._fault("", item, items, table) for item in value)), "")
        kinds = {type(sample) for sample in samples}
        if type(value) not in kinds and not (type(value) is int and float in kinds):
            return "should be a whole number." if type(value) is float and int in kinds else like
        if isinstance(value, str):
            if key in _PATTERNS:
                return "" if value.isprintable() and re.fullmatch(_PATTERNS[key], value) else like
            words = [*samples, *_words(table)]
            words += sorted(self._names) if set(samples) <= self._names | {""} else []
            return "" if value in words else f"there is no '{value}'. {suggest(value, words)}"
        if isinstance(value, bool):
            return ""
        numbers = [abs(sample) for sample in samples if type(sample) in (int, float)]
        most = max(10, 4 * max(numbers))
        least = (
            -most
            if any(isinstance(n, int | float) and n < 0 for n in (*samples, *table.values()))
            else 0
        )
        least = 1 if "dice" in key else least
        return "" if least <= value <= most else f"should be from {least:g} to {most:g}."

    @property
    def _names(self) -> set[str]:
        """What a value may refer to: units, weapons, terrain and the like."""
        return self._ids | set(KINDS)


def _words(table: dict[str, Any]) -> Iterator[str]:
    for value in table.values():
        yield from (
            (word for word in value if isinstance(word, str)) if isinstance(value, tuple) else ()
        )


def starter(book: RuleSet) -> str:
    """A house-rule file that changes nothing, with every value there to uncomment."""
    lines = [
        f"# House rules for {book.name}. Uncomment a line and change its value.",
        '# To add a unit type, copy one: units.my-unit.like = "ID", and then give what differs.',
        f'rules = "{book.id}"',
    ]
    section = ""
    for path, value, origin in shipped_values(book):
        lines += [""] * (path[0] != section)
        key = ".".join(part if re.fullmatch(r"[\w-]+", part) else f'"{part}"' for part in path)
        lines.append(f"# {key} = {json.dumps(value, ensure_ascii=False)}  # {origin}")
        section = path[0]
    return "\n".join(lines) + "\n"


def shipped_values(book: RuleSet) -> Iterator[tuple[tuple[str, ...], Any, str]]:
    """Each value with its keys, and whether it is "the author's" or "ours"."""
    marked = marked_tables(type(book).__module__.rpartition(".")[0])
    source = {path for path, _ in leaves(marked["source"])}
    for path, value in leaves(book.tables):
        yield path, encode(value), "the author's" if path in source else "ours"


def leaves(
    table: dict[str, Any], path: tuple[str, ...] = ()
) -> Iterator[tuple[tuple[str, ...], Any]]:
    for key, value in table.items():
        yield from (
            leaves(value, (*path, key)) if isinstance(value, dict) else [((*path, key), value)]
        )
