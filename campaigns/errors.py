"""Refusals: each is one message that gives the cause and the remedy."""

import math
import re
from collections.abc import Callable, Iterable
from difflib import get_close_matches
from typing import Any, TypeVarTuple

Ts = TypeVarTuple("Ts")


class Refusal(Exception):
    """Input that changes nothing."""


class Unreadable(Refusal):
    """Not an order, a die or a name that the program knows."""


class Ambiguous(Refusal):
    """Could mean more than one thing."""


class Illegal(Refusal):
    """Understood, but against the rules.

    `fix` is the correction that "anyway" stands for when the player's tape disagrees.
    `close` says that the measurement was within a tape's error of its limit.
    """

    def __init__(self, message: str, fix: Any = None, close: bool = False) -> None:
        super().__init__(message)
        self.fix = fix
        self.close = close


class TooFar(Illegal):
    """A move that is longer than its limit by the share `over`: infinite if there is no way."""

    def __init__(
        self, message: str, fix: Any = None, close: bool = False, over: float = math.inf
    ) -> None:
        super().__init__(message, fix, close)
        self.over = over


# Stands in for a word that a file lacks, so that the rest of the file can still be checked.
ABSENT = "\u2205absent"


class BadFile(Refusal):
    """A file that cannot be used, with every fault in it but those that follow from ABSENT."""

    def __init__(self, name: str, faults: Iterable[str]) -> None:
        # A fault quotes the file, whose control characters could drive a terminal.
        self.faults = tuple(
            re.sub(r"[\x00-\x1f\x7f-\x9f]", lambda found: ascii(found[0])[1:-1], fault)
            for fault in faults
            if ABSENT not in fault
        )
        if len(self.faults) == 1:
            super().__init__(f"{name}: {self.faults[0]}")
        else:
            listed = "".join(f"\n  {fault}" for fault in self.faults)
            super().__init__(f"{name} has {len(self.faults)} faults:{listed}")


def failure(error: OSError) -> Refusal:
    """For an error of the system's that no nearer code has put into words."""
    cause = error.strerror or error
    if error.filename:
        return Refusal(
            f"{error.filename} cannot be used ({cause}). Check the path and your rights."
        )
    return Refusal(
        f"Input or output failed ({cause}). Check where it goes. Every answer taken is saved."
    )


def passes(check: Callable[[*Ts], object], *args: *Ts) -> bool:
    """Whether a check that raises Illegal lets something through."""
    try:
        check(*args)
    except Illegal:
        return False
    return True


def suggest(word: str, known: Iterable[str]) -> str:
    """The remedy for a mistyped name: the nearest one, or failing that the list."""
    names = {name.casefold(): name for name in known}
    # Players type one word of a name, so a typo may be near only that word.
    words = {part: name for key, name in reversed(names.items()) for part in key.split()} | names
    if near := get_close_matches(word.casefold(), words, n=1):
        return f"Did you mean '{words[near[0]]}'?"
    if not names:
        return "There is none to choose from; leave it out."
    shown = list(names.values())
    return f"Choose from: {', '.join(shown[:20])}{', ...' if len(shown) > 20 else '.'}"
