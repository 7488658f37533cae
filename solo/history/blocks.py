"""The parts that a diary is made of. All their words are plain text, never markup."""

from collections.abc import Sequence
from typing import NamedTuple


class Heading(NamedTuple):
    """`battle` is the number of the battle that it heads, if that can be watched, and `post` the
    same if it is over."""

    level: int
    text: str
    battle: int = 0
    post: int = 0


class Paragraph(NamedTuple):
    text: str
    lead: str = ""


class Items(NamedTuple):
    items: Sequence[Paragraph]


class Grid(NamedTuple):
    head: Sequence[str]
    rows: Sequence[Sequence[str]]


class Figure(NamedTuple):
    """`name` is fit for a file. The `pieces` join to make one SVG, and figures may share some."""

    name: str
    caption: str
    pieces: Sequence[str]


class Aside(NamedTuple):
    """The player's own note. Its `photograph` is a key or "", and `when` may name its turn."""

    text: str
    photograph: str
    when: str = ""

    @property
    def paragraphs(self) -> list[str]:
        return [part.strip("\n") for part in self.text.split("\n\n") if part.strip()]


Block = Heading | Paragraph | Items | Grid | Figure | Aside
