"""What a battle starts from."""

from dataclasses import field
from typing import Any, ClassVar

from campaigns.engine.ruleset import Objective, RuleSet
from campaigns.engine.units import Unit
from campaigns.records import Record
from campaigns.table import Table


class Army(Record, tag="engine.Army"):
    """One side. It deploys between the two `zone` distances from its own `edge`.

    With an `exit_turn` it is a rearguard: it wins by taking half its points off its own edge on
    that turn or later, and loses if every objective falls sooner. `options` belong to the rule set.
    One that is not `expendable` is wanted for later battles, and may do well to give this one up.
    """

    id: str
    name: str
    edge: str
    zone: tuple[float, float]
    briefing: str = ""
    exit_turn: int = 0
    options: dict[str, Any] = field(default_factory=dict)
    expendable: bool = True


class Scenario(Record, tag="engine.Scenario"):
    """`first` deploys last and moves first. `mission` is a word for the briefing and the AI."""

    id: str
    name: str
    rules: RuleSet
    table: Table
    sides: tuple[Army, Army]
    units: tuple[Unit, ...]
    objectives: tuple[Objective, ...]
    turns: int
    first: int = 0
    mission: str = "meeting"
    briefing: str = ""
    # Its units come from a campaign's roster, so the rules may not invent another.
    rostered: bool = False
    # The most units of a type that a side has figures for, by "SIDE/TYPE", where that binds.
    figures: dict[str, int] = field(default_factory=dict)
    # Taken up from the real table: a unit that has a place is neither deployed nor hidden.
    under_way: bool = False
    # What the campaign's earlier battles have taught the rules: see `Board.learned`.
    learned: dict[str, Any] = field(default_factory=dict)

    bulky: ClassVar[bool] = True

    def option(self, side: int, name: str) -> Any:
        return self.sides[side].options.get(name, self.rules.tables["options"][name])
