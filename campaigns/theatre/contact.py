"""Where forces share a place, the war waits for a battle."""

from collections.abc import Sequence
from functools import cached_property

from campaigns.engine import Agenda, Dice, Engagement, Order, Report, Step
from campaigns.errors import Illegal
from campaigns.table import opposite
from campaigns.theatre.aftermath import Settle
from campaigns.theatre.battle_setup import clash_at, dug_site, stage
from campaigns.theatre.campaign import Leader
from campaigns.theatre.commanders import appoint, in_command
from campaigns.theatre.estimate import Forecast, forecast
from campaigns.theatre.war import War, WarDraft, WarView


class Battle(Engagement, tag="theatre.Battle"):
    """`place` is the place's name and `site` its id. `dug` says that the defender has trenches."""

    site: str = ""
    attacker: int = 0
    dug: bool = False

    def settle(self, report: Report) -> Order:
        return Settle(self.site, tuple(unit.id for unit in self.scenario.units), report)

    @cached_property
    def forecast(self) -> Forecast:
        return forecast(self.scenario, self.attacker, self.dug)

    def chance(self, side: int) -> float:
        attacker = min(max(round(self.forecast.chance, 2), 0.01), 0.99)
        return attacker if side == self.attacker else 1 - attacker

    def commander(self, war: War, side: int) -> Leader | None:
        return in_command(war, self.site, side)

    def text(self, view: WarView) -> str:
        return f"Battle {self.number}: {self.scenario.name}."

    def options(self, view: WarView) -> Sequence[Order]:
        """Results in which nobody is hurt. Any other report of the same units will do as well."""
        units = self.scenario.units
        return [self.settle(Report(side, "by agreement", 0, units)) for side in (0, 1, None)]

    def forced(self, view: WarView) -> Order | None:
        return None

    def check(self, view: WarView, order: Order) -> None:
        if not isinstance(order, Settle) or order.site != self.site:
            raise Illegal(f"The battle at {self.place} comes first. Fight it, or give its result.")
        reported = {unit.id for unit in order.report.units}
        if order.report.winner not in (0, 1, None) or any(
            unit.id not in reported for unit in self.scenario.units
        ):
            raise Illegal("That result is of another battle. Give one with this battle's units.")


class Contact(Step, tag="theatre.Contact"):
    """Finds the next battle of the turn. Each is staged only once the last has been settled."""

    def run(self, world: WarDraft, dice: Dice) -> Agenda:
        contested = (f.place for f in world.army(0) if world.at(f.place, 1))
        if (place := next(contested, None)) is None:
            return ()
        # A force may have been formed since the turn began.
        appoint(world)
        clash = clash_at(world, place)
        scenario, attacker = stage(world, clash), clash.attacker
        dug = opposite(clash.edge) in dug_site(world, clash).trenches
        number, name = len(world.battles) + 1, world.place_name(place)
        world.tell("note", f"Battle {number}: {scenario.name}. {scenario.briefing}")
        battle = Battle(attacker, scenario, number, name, place, attacker, dug)
        return (battle, self)
