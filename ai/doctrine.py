"""A doctrine: the planner for a rule set, and the weights that it adds its considerations by."""

import importlib
import tomllib
from dataclasses import dataclass, field, replace
from functools import cache, lru_cache
from importlib.resources import files
from types import ModuleType

# Names, each with the number that it is multiplied by.
Factors = tuple[tuple[str, float], ...]

# The weights that each trait multiplies, where a rule set has them. A name that planners use in
# different senses is given as "planner.weight". None of these may change what a shot is worth.
TRAITS = {
    "caution": ("harm_risked",),
    "aggression": ("harm_dealt", "field_of_fire"),
    "drive": ("advance", "objective_take"),
    "tenacity": ("objective_keep", "objective", "objective_last", "claim", "guard"),
    "cover": ("cover", "deploy_cover", "fieldwork"),
    "thrift": ("bank", "keep_order"),
    "ambush": ("leader_points.hidden", "gives_away", "hiding", "mines", "deploy_sight"),
    "spread": ("spread",),
}


@dataclass(frozen=True, eq=False)
class Doctrine:
    """`harm` is the share of a target's worth that each outcome takes. `worth` scales a unit
    type's points, and `standoff` is how far from its objective a type is content to stay."""

    planner: str
    weights: dict[str, float]
    harm: dict[str, float] = field(default_factory=dict)
    worth: dict[str, float] = field(default_factory=dict)
    standoff: dict[str, float] = field(default_factory=dict)
    origin: "Doctrine | None" = None

    def __getitem__(self, weight: str) -> float:
        return self.weights[weight]

    @property
    def basis(self) -> "Doctrine":
        """The doctrine before any trait. Those that share one share their cached odds."""
        return self.origin or self

    @property
    def module(self) -> ModuleType:
        return importlib.import_module(f"ai.planners.{self.planner}")


@cache
def doctrine_for(rules: str) -> Doctrine:
    text = files(__package__).joinpath("doctrines", f"{rules}.toml").read_text("utf-8")
    return Doctrine(**tomllib.loads(text))


@lru_cache(maxsize=64)
def scaled(doctrine: Doctrine, factors: Factors) -> Doctrine:
    """Single weights multiplied. One that a later version has dropped is passed over."""
    if not factors:
        return doctrine
    by = dict(factors)
    weights = {name: value * by.get(name, 1) for name, value in doctrine.weights.items()}
    return replace(doctrine, weights=weights, origin=None)


@lru_cache(maxsize=256)
def tempered(doctrine: Doctrine, traits: Factors) -> Doctrine:
    """Whole families of weights multiplied."""
    if not traits:
        return doctrine
    weights = dict(doctrine.weights)
    for trait, factor in traits:
        for name in TRAITS.get(trait, ()):
            if (name := name.removeprefix(f"{doctrine.planner}.")) in weights:
                weights[name] *= factor
    return replace(doctrine, weights=weights, origin=doctrine.basis)
