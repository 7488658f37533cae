"""A doctrine: the planner for a rule set, and the weights that it adds its considerations by."""

import tomllib
from dataclasses import dataclass, field
from functools import cache
from importlib.resources import files


@dataclass(frozen=True, eq=False)
class Doctrine:
    """`harm` is the share of a target's worth that each outcome takes. `worth` scales a unit
    type's points, and `standoff` is how far from its objective a type is content to stay."""

    planner: str
    weights: dict[str, float]
    harm: dict[str, float] = field(default_factory=dict)
    worth: dict[str, float] = field(default_factory=dict)
    standoff: dict[str, float] = field(default_factory=dict)

    def __getitem__(self, weight: str) -> float:
        return self.weights[weight]


@cache
def doctrine_for(rules: str) -> Doctrine:
    text = files(__package__).joinpath("doctrines", f"{rules}.toml").read_text("utf-8")
    return Doctrine(**tomllib.loads(text))
