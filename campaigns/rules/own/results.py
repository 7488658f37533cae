"""What a shot did, as the player reports it: "nothing", "2", "pinned", "destroyed" or "failed"."""

import re
from typing import NamedTuple

from campaigns.engine import Call, Faces, Odds, RuleSet, Unit, counted
from campaigns.engine.units import plain
from campaigns.errors import Illegal, Unreadable, suggest

_NOTHING = ("nothing", "none", "no", "n", "miss", "missed", "no effect")
_DESTROYED = ("destroyed", "dead", "killed", "wiped out", "knocked out", "ko", "routed")
_FILLERS = ("and", "a", "an", "it", "is", "its", "order", "lost", "loses")
_MEN = (
    "men",
    "man",
    "dead",
    "killed",
    "hit",
    "hits",
    "casualty",
    "casualties",
    "figures",
    "figure",
)


class Harm(NamedTuple):
    men: int = 0
    markers: tuple[tuple[str, int], ...] = ()
    failed: bool = False

    def say(self, left: int) -> str:
        """For a target that had so many men `left`."""
        if self.failed or self.men == left:
            return "failed" if self.failed else "destroyed"
        parts = [counted(self.men, "man", "men")] * bool(self.men)
        parts += [key if number == 1 else f"{number} {key}" for key, number in self.markers]
        return ", ".join(parts) or "nothing"


FAILED = Harm(failed=True)


class Outcome(Call, tag="rules.own.Outcome"):
    """`markers` has each one's id, and the most of it that a unit can have."""

    left: int = 1
    markers: tuple[tuple[str, int], ...] = ()

    @classmethod
    def of(cls, rules: RuleSet, target: Unit, odds: Odds, may_fail: bool) -> "Outcome":
        rows, left = rules.tables["markers"], target.strength
        answers = [
            ("nothing", "Nothing"),
            *((k, row["name"].capitalize()) for k, row in rows.items() if rules.fits(target, k)),
        ]
        answers += [(str(men), counted(men, "man", "men")) for men in range(1, min(left, 10))]
        answers += [("destroyed", "Destroyed"), *[("failed", "It failed its order")] * may_fail]
        call = cls(answers=tuple(answers), obvious="nothing", left=left, markers=limits(rules))
        return call.weighted(odds or {"nothing": 1})

    def parse(self, text: str) -> Faces:
        return (read_harm(text, self.left, self.markers).say(self.left),)


def limits(rules: RuleSet) -> tuple[tuple[str, int], ...]:
    rows = rules.tables["markers"].items()
    return tuple((key, row["most"] if row["counted"] else 1) for key, row in rows)


def read_harm(text: str, left: int, markers: tuple[tuple[str, int], ...]) -> Harm:
    """A number counts men, unless a counted marker follows it."""
    if re.search(r"(^|\s)[-−]\d|\d[.,]\d", text):
        raise Unreadable(f"'{text}' is not a number of men. Give a whole number, such as 2.")
    line, most = plain(text.replace(",", " ").replace("+", " ").rstrip(".!")), dict(markers)
    for key in most:
        line = line.replace(key.replace("-", " "), key)
    words = [word for word in line.split() if word not in _FILLERS or word in most]
    if " ".join(words) in ("failed", "fail", "fails", "f"):
        return FAILED
    if (line := " ".join(words)) not in most and line in (*_NOTHING, *_DESTROYED):
        return Harm(left * (line in _DESTROYED))
    men, number, found = 0, None, dict[str, int]()
    for word in words or [text]:
        if word.isdecimal() and len(word) < 7:
            men, number = men + (number or 0), int(word)
        elif word in _MEN and word not in most and word.removesuffix("s") not in most:
            men, number = men + (1 if number is None else number), None
        elif key := _marker(word, most):
            counts = most[key] > 1 and number is not None
            found[key] = found.get(key, 0) + (number or 0 if counts else 1)
            men, number = men + (0 if counts else number or 0), None
        else:
            known = ["nothing", *most, "destroyed", "failed"]
            raise Unreadable(f"'{word}' is not a result or a number of men. {suggest(word, known)}")
    if (men := men + (number or 0)) > left:
        has = counted(left, "man", "men")
        raise Illegal(f"It has only {has}, so it cannot lose {men}. Give fewer, or 'destroyed'.")
    for key in (key for key in found if found[key] > most[key]):
        raise Illegal(f"A unit has at most {most[key]} of '{key}'. Give fewer.")
    return Harm(men, tuple((key, n) for key, n in found.items() if n))


def _marker(word: str, known: dict[str, int]) -> str:
    """The one that a word is, begins ("supp") or is a form of ("pins", "pinned")."""
    near = [key for key in known if key.startswith(word) or word.startswith(key)]
    return word if word in known else near[0] if len(near) == 1 else ""
