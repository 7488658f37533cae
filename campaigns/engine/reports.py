"""A battle's outcome, in the one form that a campaign takes it in however it was fought."""

from dataclasses import field
from typing import Any, ClassVar

from campaigns.engine.position import Decision, Order
from campaigns.engine.scenario import Scenario
from campaigns.engine.units import Unit
from campaigns.engine.world import World
from campaigns.records import Record


class Report(Record, tag="engine.Report"):
    """`units` are all of the scenario's, as they ended. `turns` is 0 if nobody counted them."""

    winner: int | None
    reason: str
    turns: int
    units: tuple[Unit, ...]
    learned: dict[str, Any] = field(default_factory=dict)

    @classmethod
    def of(cls, world: World) -> "Report":
        assert world.result is not None
        units = tuple(world.units.values())
        return cls(world.result.winner, world.result.reason, world.turn, units, world.learned)


class Service(Record, tag="engine.Service"):
    """One unit in one battle: its strength on entering, and once casualties were settled."""

    unit: str
    side: int
    name: str
    before: int
    after: int
    fate: str = ""


class BattleRecord(Record, tag="engine.BattleRecord"):
    number: int
    place: str
    winner: int | None
    reason: str
    turns: int
    units: tuple[Service, ...]

    bulky: ClassVar[bool] = True


class Engagement(Decision, tag="engine.Engagement"):
    """A campaign waiting for a battle to be fought. `number` counts its battles from 1."""

    scenario: Scenario
    number: int
    place: str

    def chance(self, side: int) -> float | None:
        """A side's estimated chance of winning, where the campaign has one."""
        return None

    def settle(self, report: Report) -> Order:
        """The answer to this decision."""
        raise NotImplementedError
