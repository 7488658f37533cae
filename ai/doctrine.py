"""A doctrine: the weights that considerations are added by."""

import tomllib
from collections.abc import Mapping
from functools import cache
from importlib.resources import files
from statistics import geometric_mean
from typing import Any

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


def _read(name: str) -> dict[str, Any]:
    file = files(__package__).joinpath("doctrines", f"{name}.toml")
    return tomllib.loads(file.read_text("utf-8")) if file.is_file() else {}


@cache
def doctrine_for(rules: str) -> Doctrine:
    """The common weights, with any that have been tuned for a rule set."""
    return _read("common") | _read(rules)


@cache
def former_names(rules: str) -> dict[str, str]:
    """Today's name for each weight that an earlier version had; "" if it has none."""
    names = _read("former_names")
    common = {old: new for old, new in names.items() if isinstance(new, str)}
    return {**common, **names.get(rules, {})}


def scaled(rules: str, factors: Mapping[str, float]) -> Doctrine:
    """A rule set's doctrine with single weights multiplied. Where several former names have
    become one, their multipliers are averaged."""
    found: dict[str, list[float]] = {}
    for name, factor in factors.items():
        found.setdefault(former_names(rules).get(name, name), []).append(factor)
    weights = doctrine_for(rules).items()
    return {
        name: value * geometric_mean(found[name]) if name in found else value
        for name, value in weights
    }


def tempered(doctrine: Doctrine, traits: Factors) -> Doctrine:
    """Whole families of weights multiplied."""
    weights = dict(doctrine)
    for trait, factor in traits:
        for name in TRAITS.get(trait, ()):
            weights[name] *= factor
    return weights
