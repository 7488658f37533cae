"""What self-play has taught: the network, and the model's players' weights."""

from collections.abc import Mapping
from functools import cache
from importlib.resources import files

import numpy as np

from ai.doctrine import doctrine_for
from ai.search.arrays import Array
from ai.search.value import Network

# A rule set that has no weights of its own takes those that were fitted to all.
ANY = "any"


@cache
def _fitted() -> Mapping[str, Array]:
    with files(__package__).joinpath("weights.npz").open("rb") as file:
        return dict(np.load(file))


def network_for(rules: str) -> Network:
    name = rules if f"{rules}/first" in _fitted() else ANY
    return Network(*(_fitted()[f"{name}/{layer}"] for layer in Network._fields))


@cache
def policy_for(rules: str) -> Mapping[str, float]:
    """`regular`'s doctrine, as it was tuned in the model."""
    tuned = _fitted().get(f"{rules}/policy", np.zeros(0, [("whim", "f4")]))
    return {**doctrine_for(rules), **{n: float(row[n]) for row in tuned for n in row.dtype.names}}
