"""What self-play has taught: the network, and the weights of the model's players."""

from collections.abc import Mapping
from functools import cache
from importlib.resources import files

import numpy as np

from ai.doctrine import doctrine_for
from ai.search.arrays import Array
from ai.search.value import Network

WOBBLE = 0.15


@cache
def _fitted() -> Mapping[str, Array]:
    with files(__package__).joinpath("weights.npz").open("rb") as file:
        return dict(np.load(file))


def network() -> Network:
    return Network(*(_fitted()[layer] for layer in Network._fields))


@cache
def policy_for(rules: str) -> Mapping[str, float]:
    """`regular`'s doctrine, as it was tuned in the model if this rule set's has been."""
    tuned = {name: float(row[name]) for row in _fitted().get(rules, ()) for name in row.dtype.names}
    return {**doctrine_for(rules), "wobble": WOBBLE, **tuned}
