"""Dice, cards and tape calls. Rules never roll: a step that lacks a face stops and prompts."""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from fractions import Fraction
from itertools import combinations_with_replacement, product
from math import factorial, prod
from random import Random
from typing import Any, Self, TypeVar

from campaigns.errors import Refusal, Unreadable, suggest
from campaigns.records import Record

T = TypeVar("T")
Faces = tuple[Any, ...]
Odds = dict[str, Fraction]
ROLLED = "~"


class Chance(Record, tag="engine.Chance"):
    """A prompt that nobody decides.

    `key` names the turn, unit and purpose, and seeds the program's dice. `side` is whose hand
    throws. With `seen_by`, only that side may know of it. Prompts that share a `volley` may be
    answered on one line. `about` is the firer and the target, if the throw is a shot.
    """

    key: str = ""
    text: str = ""
    side: int | None = None
    count: int = 1
    seen_by: int | None = None
    volley: str = ""
    about: tuple[str, ...] = ()

    def sample(self, rng: Random) -> Faces:
        raise NotImplementedError

    def branches(self) -> Iterator[tuple[Fraction, Faces]]:
        raise NotImplementedError

    def choices(self) -> Sequence[str]:
        """What one face may be, as typed."""
        raise NotImplementedError

    def parse(self, text: str) -> Faces:
        """Every face on a line, however many."""
        raise NotImplementedError

    def allows(self, faces: Faces) -> bool:
        return 0 < len(faces) <= self.count and self.parse(" ".join(map(str, faces))) == faces

    def rest(self, given: Faces) -> "Chance":
        """What is still wanted once some of the faces are in."""
        return self.but(count=self.count - len(given), key=f"{self.key}+{len(given)}")


class Throw(Chance, tag="engine.Throw"):
    """Dice. `symbols` names the faces of a symbol die; `ordered` if each die has its own job."""

    sides: int = 6
    symbols: tuple[str, ...] = ()
    ordered: bool = False

    def sample(self, rng: Random) -> Faces:
        return tuple(rng.randint(1, self.sides) for _ in range(self.count))

    def branches(self) -> Iterator[tuple[Fraction, Faces]]:
        faces, each = range(1, self.sides + 1), Fraction(1, self.sides**self.count)
        if self.ordered:
            yield from ((each, thrown) for thrown in product(faces, repeat=self.count))
            return
        for thrown in combinations_with_replacement(faces, self.count):
            repeats = prod(factorial(n) for n in Counter(thrown).values())
            yield each * (factorial(self.count) // repeats), thrown

    def choices(self) -> Sequence[str]:
        numbers = [str(face) for face in range(1, self.sides + 1)]
        return list(dict.fromkeys(self.symbols)) or numbers

    def parse(self, text: str) -> Faces:
        words = re.findall(r"[^\s,;]+", text.casefold())
        if self.sides < 10:
            words = [part for word in words for part in (word if word.isdecimal() else [word])]
        return tuple(self._face(word) for word in words)

    def _face(self, word: str) -> int:
        if word.isdecimal() and len(word) < 4 and 1 <= int(word) <= self.sides:
            return int(word)
        if len(named := {s for s in self.symbols if s.startswith(word)}) == 1:
            return self.symbols.index(named.pop()) + 1
        shows = ", ".join(self.choices()) + " or " if self.symbols else ""
        raise Unreadable(
            f"A D{self.sides} cannot show '{word}'. Type {shows}1 to {self.sides} for each die, "
            "or 'roll' to let the program throw."
        )


class Deal(Chance, tag="engine.Deal"):
    """Cards from an unordered bag."""

    bag: tuple[str, ...] = ()

    def sample(self, rng: Random) -> Faces:
        return tuple(rng.sample(sorted(self.bag), self.count))

    def branches(self) -> Iterator[tuple[Fraction, Faces]]:
        for card, copies in Counter(self.bag).items():
            yield Fraction(copies, len(self.bag)), (card,)

    def choices(self) -> Sequence[str]:
        return list(dict.fromkeys(self.bag))

    def parse(self, text: str) -> Faces:
        names = {card.casefold(): card for card in self.bag}
        left, cards = Counter(self.bag), []
        for word in re.findall(r"[^\s,;]+", text):
            if (card := names.get(word.casefold())) is None:
                raise Unreadable(f"'{word}' is not in the deck. {suggest(word, self.bag)}")
            if not left[card]:
                raise Unreadable(f"{card} is typed more often than the deck holds it. Check again.")
            left[card] -= 1
            cards.append(card)
        return tuple(cards)

    def rest(self, given: Faces) -> Chance:
        return super().rest(given).but(bag=tuple((Counter(self.bag) - Counter(given)).elements()))


class Measure(Chance, tag="engine.Measure"):
    """A range so near its limit that the tape decides. `expected` is the program's own answer."""

    expected: str = "yes"

    def sample(self, rng: Random) -> Faces:
        return (self.expected,)

    def branches(self) -> Iterator[tuple[Fraction, Faces]]:
        yield Fraction(1), (self.expected,)

    def choices(self) -> Sequence[str]:
        return sorted(("yes", "no"), key=lambda word: word != self.expected)

    def parse(self, text: str) -> Faces:
        for word in ("yes", "no"):
            if text.strip().casefold() in (word, word[0]):
                return (word,)
        raise Unreadable(f"'{text.strip()}' does not answer that. Measure, then type yes or no.")


class Call(Chance, tag="engine.Call"):
    """Something that the player's own rules settle, and that they report with one tap or word.

    `answers` are those words with their labels, and Enter gives the `obvious` one. Unless it is
    `always` asked, it is thrown like dice. The program picks by `weights`, and its face starts
    with ROLLED, so that the rules can tell it from a report.
    """

    answers: tuple[tuple[str, str], ...] = ()
    weights: tuple[tuple[str, int], ...] = ()
    obvious: str = ""
    always: bool = True

    def weighted(self, chances: Mapping[str, Fraction | float]) -> Self:
        weights = ((face, round(chance * 10_000)) for face, chance in chances.items())
        return self.but(weights=tuple((ROLLED + face, n) for face, n in weights if n))

    def sample(self, rng: Random) -> Faces:
        faces, weights = zip(*self.weights, strict=True)
        return tuple(rng.choices(faces, weights))

    def branches(self) -> Iterator[tuple[Fraction, Faces]]:
        total = sum(weight for _, weight in self.weights)
        return ((Fraction(weight, total), (face,)) for face, weight in self.weights)

    def choices(self) -> Sequence[str]:
        return [word for word, _ in self.answers]

    def parse(self, text: str) -> Faces:
        said = text.strip().casefold()
        exact = [word for word, label in self.answers if said in (word, label.casefold())]
        begun = [word for word, _ in self.answers if word.startswith(said)]
        if not exact and len(begun) != 1:
            raise Unreadable(f"'{said}' does not answer that. {suggest(said, self.choices())}")
        return ((exact or begun)[0],)

    def allows(self, faces: Faces) -> bool:
        try:
            return any(faces == (face,) for face, _ in self.weights) or super().allows(faces)
        except Refusal:
            return False


class Wanted(Exception):
    """Stops a step until the faces are in."""

    def __init__(self, chance: Chance) -> None:
        self.chance = chance


class Dice:
    """Hands a step the faces thrown for it so far, in order."""

    def __init__(self, faces: Faces = ()) -> None:
        self._faces, self._used = faces, 0

    def take(self, chance: Chance) -> Faces:
        given = self._faces[self._used : self._used + chance.count]
        if len(given) < chance.count:
            raise Wanted(chance.rest(given) if given else chance)
        self._used += chance.count
        return given


def enumerate_odds(resolve: Callable[[Dice], T]) -> dict[T, Fraction]:
    """The exact odds of whatever `resolve` returns, by running it with every throw it asks for."""
    odds: dict[T, Fraction] = {}
    waiting: list[tuple[Fraction, Faces]] = [(Fraction(1), ())]
    for weight, faces in waiting:
        try:
            outcome = resolve(Dice(faces))
        except Wanted as wanted:
            waiting.extend((weight * p, faces + more) for p, more in wanted.chance.branches())
        else:
            odds[outcome] = odds.get(outcome, Fraction(0)) + weight
    return odds


def seeded(chance: Chance, *seed: object) -> Faces:
    """The program's throw: the same for one seed and key, whatever came before it."""
    return chance.sample(Random("/".join(map(str, (*seed, chance.key)))))
