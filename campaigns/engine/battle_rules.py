"""How a rule set runs a battle."""

from functools import cached_property
from typing import ClassVar, Protocol, cast

from campaigns.engine.dice import Odds
from campaigns.engine.moves import Mover
from campaigns.engine.position import Agenda, Position, Step
from campaigns.engine.presentation import Presenter
from campaigns.engine.ruleset import RuleSet
from campaigns.engine.scenario import Scenario
from campaigns.engine.scoring import judge
from campaigns.engine.units import HIDDEN, Unit
from campaigns.engine.world import Board, Draft, Result, View, World


class BattleRules(RuleSet, tag="engine.BattleRules"):
    """The rules that read or change a battle. Every rule set is one of these."""

    presenter_type: ClassVar[type[Presenter]]

    @cached_property
    def presenter(self) -> Presenter:
        return self.presenter_type(self)

    def opening(self, scenario: Scenario) -> Agenda:
        """The first steps of a battle, deployment included."""
        raise NotImplementedError

    def odds_now(self, board: Board, firer: Unit, target: Unit) -> Odds:
        """The odds as the two units stand; empty if one cannot harm the other from there."""
        raise NotImplementedError

    def placer(self, board: Board, unit: Unit, zone: tuple[float, float] | None) -> Mover:
        """Where a unit may be stood: within a zone measured from its edge, or anywhere."""
        raise NotImplementedError

    def setup(self, scenario: Scenario) -> Position[World]:
        # Views share the scenario, so it must not say where anyone started.
        listed = tuple(unit.but(at=None, facing=0.0) for unit in scenario.units)
        units = {unit.id: unit for unit in scenario.units}
        holders = tuple(objective.holder for objective in scenario.objectives)
        world = World(scenario.but(units=listed), 0, units, {}, holders, (), None, ({}, {}))
        for unit in scenario.units:
            if unit.at is not None:
                unit = unit.but(status="table")
                units[unit.id] = unit.mark(HIDDEN) if self.hides(world, unit) else unit
        return Position.begin(world, self.opening(scenario))

    def hides(self, board: Board, unit: Unit) -> bool:
        """Whether a unit deployed where it stands starts hidden."""
        return False

    def settle(self, world: Draft) -> None:
        """Bring the world in line after a deployment or a correction, such as by spotting."""

    def prepare_openly(self, world: Draft, side: int) -> None:
        """What a deployed side would do in secret, for a battle in which no move is entered."""

    def correction(self, view: View, line: str) -> Step | None:
        """The correction that a typed line makes, if it is one that only these rules have."""
        return None

    def revived(self, before: Board, now: Board, unit: Unit) -> list[Step]:
        """The corrections that clear away what a casualty left, when it is put back on the table.

        `before` is the board on which it last stood.
        """
        return []

    def teams(self, board: Board, side: int) -> list[list[Unit]]:
        """Those of a line-up that should stand base to base, so as to move as one."""
        return []

    def judge(self, world: Draft, at_limit: bool) -> Result | None:
        """The result if the battle is over."""
        return judge(world, at_limit, lambda side: self.fights_on(world, side))

    def fights_on(self, board: Board, side: int) -> bool:
        """Whether a side that has lost half its points stays in the battle all the same."""
        return False

    def sees(self, board: Board, a: Unit, b: Unit) -> bool:
        """Whether there is a sight line between two units."""
        return True

    def carried(self, board: Board, unit: Unit) -> list[Unit]:
        """Those who ride in a unit without standing on the table, and so share its capture."""
        return []


class HasRules(Protocol):
    """A board, a scenario, a campaign or a game."""

    @property
    def rules(self) -> RuleSet: ...


def rules_of(holder: HasRules) -> BattleRules:
    """A board lies below the rules that read it, so its own `rules` is typed as the lower half."""
    return cast(BattleRules, holder.rules)


def presenter(holder: HasRules) -> Presenter:
    return rules_of(holder).presenter
