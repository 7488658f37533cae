"""The one place that says how a record saved by an earlier version is read today.

Upgrades work on the saved JSON, before any class is looked for, so what they drop needs no code.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any

# Stands for a record that is read as absent.
NOTHING: Any = object()


@dataclass(frozen=True, kw_only=True)
class Upgrade:
    """What to do with a record that is saved under an old tag, or that has old fields.

    `rewrite` runs first. It takes the saved JSON object, which it must not alter, and returns
    another, or NOTHING. If the tag stays in use and no field is `renamed` or `dropped`, it is also
    given today's records, and must return them as they are.
    """

    rewrite: Callable[[dict[str, Any]], Any] | None = None
    renamed: Mapping[str, str] = field(default_factory=dict)
    dropped: tuple[str, ...] = ()
    # The tag of today's class, of which the old tag is then an alias.
    becomes: str | None = None

    def __call__(self, saved: dict[str, Any]) -> Any:
        old_fields = {*self.renamed, *self.dropped}
        if old_fields and not self.becomes and old_fields.isdisjoint(saved):
            return saved
        data = self.rewrite(saved) if self.rewrite else saved
        if not isinstance(data, dict) or data.get("$") != saved["$"]:
            return data
        kept = {self.renamed.get(k, k): item for k, item in data.items() if k not in self.dropped}
        return kept | {"$": self.becomes or saved["$"]}


# The field that held the record takes its default, and a tuple or a dict loses the item.
DROP = Upgrade(rewrite=lambda saved: NOTHING)


def _asked_again(position: dict[str, Any]) -> dict[str, Any]:
    """An order that waits for dice is followed by its decision, which it once added itself."""
    agenda = position["agenda"]
    if not agenda or agenda[0]["$"] not in ("rules.metsasota.Urge", "rules.pips.Spot"):
        return position
    order, *rest = agenda
    unit = position["world"]["units"][order["unit"] if "unit" in order else order["units"][0]]
    command = {"$": f"{order['$'].rpartition('.')[0]}.Command", "side": unit["side"]}
    return position if rest[:1] == [command] else position | {"agenda": [order, command, *rest]}


# By saved tag. docs/saves.md has an example of each kind.
UPGRADES: dict[str, Upgrade] = {
    "engine.Position": Upgrade(rewrite=_asked_again),
    "engine.Engagement": Upgrade(dropped=("chances",)),
    "theatre.Battle": Upgrade(dropped=("chances",)),
    "ai.Plan": Upgrade(dropped=("fire_base", "reserve")),
}


def upgraded(data: Any) -> Any:
    """A saved JSON object in today's form, or NOTHING. The same object if it needs no upgrade."""
    while isinstance(data, dict) and (upgrade := UPGRADES.get(data.get("$", ""))):
        before, data = data, upgrade(data)
        if isinstance(data, dict) and data.get("$") == before["$"]:
            return before if data == before else data
    return data
