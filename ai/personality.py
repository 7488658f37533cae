"""A commander's character: how it differs from a rule set's own doctrine."""

from dataclasses import field

from ai.doctrine import Doctrine, scaled, tempered
from campaigns.records import Record


class Personality(Record, tag="ai.Personality"):
    """`traits` multiply families of weights in every rule set, and `weights` single ones in the
    rule set that they are listed under. One that `flanks` masses against one end of the line."""

    name: str = "balanced"
    about: str = ""
    traits: dict[str, float] = field(default_factory=dict)
    weights: dict[str, dict[str, float]] = field(default_factory=dict)
    flanks: bool = False

    def doctrine(self, rules: str) -> Doctrine:
        own = scaled(rules, self.weights.get(rules, {}))
        return tempered(own, tuple(self.traits.items()))
