"""Units, and how text names them."""

import re
import unicodedata
from typing import Any

from campaigns.records import Record
from campaigns.table import Point

HIDDEN = "hidden"
_MENTION = re.compile("\ue000([01])\ue001([^\ue001]*)\ue001([^\ue002]*)\ue002")


class UnitType(Record, tag="engine.UnitType"):
    """`letter` starts the labels of its units. `support` units stay off the table."""

    id: str
    name: str
    letter: str
    points: int
    strength: int = 1
    support: bool = False


class Unit(Record, tag="engine.Unit"):
    """One base, figure or vehicle.

    `id` lasts for the campaign. `label` is what the player types, such as "r1", and is unique on
    its side. `status` is "waiting" (to deploy), "reserve" (until the turn it `arrives`, by its
    `edge`), "table", "support", "withdrawn" (on the turn it `left`) or "lost". `marks` are states
    that players mark on the table, `marked` the markers they were last told to have there, and
    `notes` the rule set's own bookkeeping.
    """

    id: str
    side: int
    type: str
    name: str
    label: str
    strength: int = 1
    status: str = "waiting"
    at: Point | None = None
    facing: float = 0.0
    marks: frozenset[str] = frozenset()
    marked: tuple[str, ...] = ()
    traits: frozenset[str] = frozenset()
    group: str = ""
    arrives: int = 0
    edge: str = ""
    left: int = 0
    notes: dict[str, Any] | None = None

    def __str__(self) -> str:
        """A mention, which `worded` turns into "your Rifle 1 (r1)" or "Rifle 1 (xr1)"."""
        return f"\ue000{self.side}\ue001{self.name}\ue001{self.label}\ue002"

    @property
    def spot(self) -> Point:
        """Where a unit on the table stands."""
        assert self.at is not None, f"{self.id} is not on the table"
        return self.at

    @property
    def hidden(self) -> bool:
        return HIDDEN in self.marks

    @property
    def seen_by(self) -> int | None:
        """The one side that may hear of this unit, or None for both."""
        return self.side if HIDDEN in self.marks else None

    def tag(self, viewer: int | None) -> str:
        """The label as one side types it: the enemy's start with x."""
        return self.label if viewer in (None, self.side) else f"x{self.label}"

    def mark(self, *marks: str) -> "Unit":
        return self.but(marks=self.marks.union(marks))

    def unmark(self, *marks: str) -> "Unit":
        return self.but(marks=self.marks.difference(marks))

    def note(self, key: str, default: Any = None) -> Any:
        return self.notes.get(key, default) if self.notes else default

    def noted(self, **notes: Any) -> "Unit":
        return self.but(notes=(self.notes or {}) | notes)


def worded(text: str, viewer: int | None) -> str:
    """Text as one side reads it, or as an onlooker does."""

    def name(match: re.Match[str]) -> str:
        if viewer is None:
            return match[2]
        if int(match[1]) != viewer:
            return f"{match[2]} (x{match[3]})"
        opens = re.search(r"(^|[.!?] |\n)\s*$", text[: match.start()])
        return f"{'Your' if opens else 'your'} {match[2]} ({match[3]})"

    return _MENTION.sub(name, text)


def labelled(text: str, viewer: int) -> str:
    """Text with each unit by its label alone."""
    return _MENTION.sub(lambda match: "x" * (int(match[1]) != viewer) + match[3], text)


def listed(items: Any) -> str:
    """Items as a sentence lists them: a, b and c."""
    words = [str(item) for item in items]
    return " and ".join(filter(None, [", ".join(words[:-1]), *words[-1:]]))


def counted(number: float, noun: str, plural: str = "") -> str:
    return f"{number:g} {noun if number == 1 else plural or noun + 's'}"


def plain(text: str) -> str:
    """Text as it is compared: nobody should have to type the ä in Metsäsota."""
    letters = unicodedata.normalize("NFKD", text.casefold().replace("’", "'"))
    words = "".join(c for c in letters if not unicodedata.combining(c)).replace("-", " ").split()
    return " ".join(words[1:] if words[:1] == ["the"] and words[1:] else words)


def stem(text: str) -> str:
    """A kind of unit as it is compared: "Armored Cars" is an armoured-car."""
    word = re.sub(r"[\W_]", "", plain(text))
    for long, short in (("armour", "armor"), ("antitank", "at"), ("antiaircraft", "aa")):
        word = word.replace(long, short)
    return re.sub(r"ies$", "y", word).removesuffix("s")
