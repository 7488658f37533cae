"""A doctrine: the weights that considerations are added by."""

import tomllib
from collections.abc import Mapping
from functools import cache
from importlib.resources import files

Doctrine = Mapping[str, float]
# Names, each with the number that it is multiplied by.
Factors = tuple[tuple[str, float], ...]

# The weights that each trait multiplies.
TRAITS = {
    "caution": ("harm_risked", "exposure"),
    "aggression": ("harm_dealt", "field_of_fire"),
    "drive": ("advance", "objective_take"),
    "tenacity": ("objective_keep", "claim"),
    "cover": ("cover",),
    "thrift": ("bank", "thrift"),
    "ambush": ("ambush", "overwatch", "works"),
    "spread": ("spread",),
}


def _read(name: str) -> dict[str, float]:
    file = files(__package__).joinpath("doctrines", f"{name}.toml")
    return tomllib.loads(file.read_text("utf-8")) if file.is_file() else {}


@cache
def doctrine_for(rules: str) -> Doctrine:
    """The common weights, with any that have been tuned for a rule set."""
    return _read("common") | _read(rules)


def scaled(doctrine: Doctrine, factors: Mapping[str, float]) -> Doctrine:
    """Single weights multiplied. One that a later version has dropped is passed over."""
    return {name: value * factors.get(name, 1) for name, value in doctrine.items()}


def tempered(doctrine: Doctrine, traits: Factors) -> Doctrine:
    """Whole families of weights multiplied."""
    weights = dict(doctrine)
    for trait, factor in traits:
        for name in TRAITS.get(trait, ()):
            weights[name] *= factor
    return weights
