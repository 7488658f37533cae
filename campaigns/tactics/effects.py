"""What an attack does, in terms that mean the same in every rule set."""

from collections.abc import Callable, Mapping
from fractions import Fraction
from typing import NamedTuple

from campaigns.memo import T


class Effect(NamedTuple):
    """`lost` is the share of what a unit has left: 1 destroys it, and below 0 restores it.

    `suppressed` is the turns of action that it loses, and `pushed` the moves of ground.
    """

    lost: float = 0.0
    suppressed: float = 0.0
    pushed: float = 0.0


DESTROYED = Effect(1.0)

# Exact odds. Those left out of the sum of 1 are of no effect.
Effects = Mapping[Effect, Fraction]


class Situation(NamedTuple):
    """All that the two units' places add to an attack. `ground` is one of the space's levels."""

    range: float
    ground: int = 0


def effects_of(odds: Mapping[T, Fraction], effect: Callable[[T], Effect]) -> Effects:
    """A rule's own outcomes as effects."""
    found: dict[Effect, Fraction] = {}
    for outcome, chance in odds.items():
        if any(does := effect(outcome)):
            found[does] = found[does] + chance if does in found else chance
    return found


def maybe(chance: Fraction, effects: Effects) -> Effects:
    """Effects that come only if something else happens first."""
    return {effect: odds * chance for effect, odds in effects.items()}
