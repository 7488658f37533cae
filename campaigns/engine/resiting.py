"""What "can't" means for a unit that the rules have stood somewhere: it stands somewhere else."""

from collections.abc import Iterator, Sequence

from campaigns.engine.battle_rules import rules_of
from campaigns.engine.dice import Dice
from campaigns.engine.events import spot_mention
from campaigns.engine.position import Agenda, Step
from campaigns.engine.units import Unit
from campaigns.engine.world import Draft, View
from campaigns.table import Point, wording
from campaigns.table.sight import along

ANYWHERE = (0.0, 1e9)
# The shares of a forced move that are tried, once it has been refused.
_SHARES = (0.7, 0.6, 0.5, 0.4, 0.3)


class Resite(Step, tag="engine.Resite"):
    """A unit cannot stand on the `refused` spots, the last of which is where it is now.

    It takes the nearest other spot in its `zone`, with cover if it had any. If it was `driven`
    there from somewhere, it goes as far as it can instead, and at a second refusal not at all.
    """

    unit: str
    refused: tuple[Point, ...]
    zone: tuple[float, float] = ANYWHERE
    driven: Point | None = None

    def run(self, world: Draft, dice: Dice) -> Agenda:
        unit, table = world.units[self.unit], world.table
        # From its side's view, or the spot chosen would point to a hidden enemy.
        view = world.view(unit.side)
        ways = self._short(view, unit, self.driven) if self.driven else self._nearby(view, unit)
        if (to := next(ways, None)) is None:
            text = f"{unit} has nowhere else to go. Stand it where you can, and 'place' it there."
            world.tell("correction", text, units=(unit.id,))
            return ()
        # An officer goes where his unit does.
        for member in (friend for friend in view.friends if friend.at == unit.at):
            world.put(member.but(at=to))
        text = f"Corrected: {unit} cannot {'get' if self.driven else 'stand'} there, and is "
        gist = f"{text}{spot_mention(to)}."
        text += f"moved to {wording.where(table, to)}."
        world.tell("correction", text, units=(unit.id,), gist=gist)
        again = () if to == self.driven else (self.but(refused=(*self.refused, to)),)
        text = f"{unit}: {wording.from_edges(table, to)}."
        world.tell("deploy", text, unit.side, units=(unit.id,), wait=True, vetoes=again)
        rules_of(world).settle(world)
        return ()

    def _short(self, view: View, unit: Unit, start: Point) -> Iterator[Point]:
        table, rules = view.table, rules_of(view)
        others = [other.spot for other in view.on_table() if other.id != unit.id]
        room, placer = rules.tables["battle"]["base"], rules.placer(view, unit, ANYWHERE)
        for share in () if self.refused[1:] else _SHARES:
            x, y = along(start, unit.spot, table.distance(start, unit.spot) * share)
            to = (round(x, 2), round(y, 2))
            if placer.allows(to) and all(table.distance(to, at) > room for at in others):
                yield to
        yield start

    def _nearby(self, view: View, unit: Unit) -> Iterator[Point]:
        table, rules = view.table, rules_of(view)
        placer, clear = rules.placer(view, unit, self.zone), max(table.slack * 2, 1)
        free = (
            to
            for to in placer.spots()
            if all(table.separation(to, at) >= clear for at in self.refused)
        )

        def kinds(at: Point) -> set[str]:
            return {piece.kind for piece in table.features_at(at)} - {"road"}

        ground = kinds(self.refused[0])
        near = sorted(free, key=lambda to: table.distance(to, self.refused[0]))
        alike = [to for to in near[:30] if ground and kinds(to) == ground]
        return filter(placer.allows, [*alike, *near])


def no_room(units: Sequence[Unit], zone: tuple[float, float] = ANYWHERE) -> tuple[Resite, ...]:
    """The vetoes for units that have just been stood on the table."""
    return tuple(Resite(unit.id, (unit.spot,), zone) for unit in units)
