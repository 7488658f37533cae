"""The diary's sentences, from phrases.toml, and the names and tenses that go into them."""

import re
import tomllib
from collections import Counter
from collections.abc import Iterable
from functools import cache
from importlib.resources import files
from string import Formatter
from typing import Any

_NUMBERS = "no one two three four five six seven eight nine ten eleven twelve".split()  # noqa: SIM905
_ORDINALS = "first second third fourth fifth sixth seventh eighth ninth tenth".split()  # noqa: SIM905
# No wording opens more paragraphs of one battle than this.
_OPENINGS = 3


@cache
def _phrases() -> dict[str, Any]:
    return tomllib.loads(files(__package__).joinpath("phrases.toml").read_text("utf-8"))


class Phrasebook:
    """Gives each fact its least used wording. Another `seed` starts from other wordings."""

    def __init__(self, seed: int) -> None:
        self.seed, self.used = seed, Counter[str]()

    def _wording(self, key: str, fields: dict[str, object]) -> str:
        section, _, name = key.partition(".")
        wordings: list[str] = _phrases()[section][name]
        first = self.seed % len(wordings)
        fitting = (
            wording
            for wording in (*wordings[first:], *wordings[:first])
            if all(fields[f] is not None for _, f, _, _ in Formatter().parse(wording) if f)
        )
        return min(fitting, key=self.used.__getitem__)

    def clause(self, key: str, **fields: object) -> str:
        wording = self._wording(key, fields)
        self.used[wording] += 1
        return wording.format(**fields)

    def say(self, key: str, **fields: object) -> str:
        return capital(self.clause(key, **fields))

    def opening(self, key: str, **fields: object) -> str:
        """A sentence to open a paragraph, or "" once every wording has opened enough."""
        return self.say(key, **fields) if self.used[self._wording(key, fields)] < _OPENINGS else ""


def capital(text: str) -> str:
    return text[:1].upper() + text[1:]


def joined(sentences: Iterable[str]) -> str:
    return " ".join(filter(None, sentences))


def spelt(number: int, noun: str = "") -> str:
    """ "three units", as prose has small numbers."""
    word = _NUMBERS[number] if 0 <= number < len(_NUMBERS) else str(number)
    return f"{word} {noun}{'s' * (number != 1)}" if noun else word


def ordinal(number: int) -> str | None:
    return _ORDINALS[number - 1] if 0 < number <= len(_ORDINALS) else None


def of_side(side: str, name: str) -> str:
    """ "the Soviet T-34": both sides may have a Rifle 1."""
    name = re.sub(r"^the ", "", name, flags=re.I)
    return f"the {name}" if name.startswith(f"{side} ") else f"the {side} {name}"


def is_numbered(name: str) -> bool:
    """Such a name, as Rifle 1, reads well with no article."""
    return re.search(r" \d+$", name) is not None


def past(text: str, names: Iterable[str] = ()) -> str:
    """An event's words in the past tense. The `names` in it stay as they are."""
    tenses: dict[str, str] = _phrases()["past"]
    kept = [re.escape(name) for name in sorted(names, key=len, reverse=True) if name in text]
    pattern = "|".join([*kept, *(rf"\b{word}\b" for word in tenses)])
    return re.sub(pattern, lambda found: tenses.get(found[0], found[0]), text)
