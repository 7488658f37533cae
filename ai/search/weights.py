"""What fitting has taught: the value's network, and how the model's players move."""

from collections.abc import Mapping
from functools import cache
from importlib.resources import files

import numpy as np

from ai.doctrine import doctrine_for
from ai.search.arrays import Array
from ai.search.value import Network

# At 1 they would vary by all that the network cannot foresee of `regular`, which is too careless.
_WOBBLE = 0.7


@cache
def _fitted() -> Mapping[str, Array]:
    with files(__package__).joinpath("weights.npz").open("rb") as file:
        return dict(np.load(file))


def network() -> Network:
    return Network(*(_fitted()[layer] for layer in Network._fields))


def players() -> Array:
    """The one that imitates `regular`, and the one that has practised."""
    return _fitted()["players"]


@cache
def policy_for(rules: str) -> Mapping[str, float]:
    """`regular`'s doctrine, and what makes the model's players move as often as it does."""
    return {**doctrine_for(rules), "wobble": _WOBBLE, "keen": float(_fitted().get(rules, 1.0))}
