"""What the rule sets played with a tape have in common, and what their opponent asks of them."""

from collections.abc import Mapping
from random import Random
from typing import ClassVar, cast

from campaigns.engine.battle_rules import BattleRules
from campaigns.engine.corrections import Overrule, see_anyway
from campaigns.engine.dice import Dice, Measure, Odds
from campaigns.engine.ruleset import Objective
from campaigns.engine.tape_moves import Placer, Stride
from campaigns.engine.units import Unit
from campaigns.engine.world import Board, Draft
from campaigns.errors import Illegal
from campaigns.table import HAIR, Country, Feature, PlaceRule, Point, Table
from campaigns.table.generator import lay_table
from campaigns.table.routes import Going
from campaigns.table.sight import Sight


class TapeRules(BattleRules, tag="engine.TapeRules"):
    """Also reads the tables `sight` (see Sight), `places` and `battle` (base, objective_radius)."""

    unit: ClassVar[str]

    def going(self, unit: Unit) -> Going:
        raise NotImplementedError

    def stride(self, board: Board, unit: Unit) -> Stride:
        """The unit's ordinary move, were it ordered to."""
        raise NotImplementedError

    def pace(self, unit: Unit) -> float:
        """About how far it moves in a turn over open ground; 0 if it never will."""
        raise NotImplementedError

    def shelter(self, unit: Unit) -> Mapping[str, str]:
        """The cover that each kind of terrain gives this unit, best first."""
        raise NotImplementedError

    def bands(self, firer: Unit, target: Unit) -> tuple[float, ...]:
        """The ranges up to which the odds stay the same, ascending; the last is its reach."""
        raise NotImplementedError

    def shot_odds(self, firer: Unit, target: Unit, distance: float, cover: str) -> Odds:
        """The odds of one ordinary attack, from the code that resolves it; empty if it cannot."""
        raise NotImplementedError

    @property
    def base(self) -> float:
        return float(self.tables["battle"]["base"])

    def table(self, size: Point | None, features: tuple[Feature, ...] = ()) -> Table:
        width, depth = size or self.tables["battle"]["table"]
        exact = self.tables["battle"].get("exact_routes", False)
        table = Table(float(width), float(depth), self.unit, features, exact_routes=exact)
        if not (places := self.tables.get("places", {})).get("on"):
            return table
        return table.but(place_rule=PlaceRule(float(places["wood"]), float(places["ground"])))

    def lay_table(self, rng: Random, country: str | Country) -> Table:
        battle = self.tables["battle"]
        density, most = battle.get("density", 1.0), battle.get("most_pieces", 0)
        return lay_table(rng, self.table(None), country, self.terrain, density, most)

    def objective(self, table: Table, name: str, at: Point, holder: int | None) -> Objective:
        radius = self.tables["battle"]["objective_radius"]
        if table.place_at(at):
            radius = self.tables["places"]["objective_radius"]
        return Objective(name, at, float(radius), holder)

    def placer(self, board: Board, unit: Unit, zone: tuple[float, float] | None) -> Placer:
        return Placer(board, unit, self.going(unit), self.base, zone)

    def sight(self, table: Table) -> Sight:
        return table.kept.get("sight", lambda: Sight(table, self.tables["sight"]))

    def sees(self, board: Board, a: Unit, b: Unit) -> bool:
        """Whether there is a sight line between two units. The player's word comes first."""
        ruled = board.ruling("sight", a, b)
        return self.clear(board, a.spot, b.spot) if ruled is None else bool(ruled)

    def clear(self, board: Board, a: Point, b: Point) -> bool:
        """Sight between two spots. Extend it for smoke or vehicles."""
        return self.sight(board.table).clear(a, b)

    def cover(self, board: Board, unit: Unit) -> str:
        """The best cover that a unit has where it stands, or ""."""
        shelter = self.shelter(unit)
        under = {feature.kind for feature in board.table.features_at(unit.spot)}
        found = next((cover for kind, cover in shelter.items() if kind in under), "")
        ruled = board.ruling("cover", unit)
        if ruled is None:
            return found
        return (found or next(reversed(list(shelter.values())), "")) if ruled else ""

    def range(self, board: Board, firer: Unit, target: Unit, limit: float) -> float:
        """The distance between two units, put inside or outside a limit if the player said so."""
        distance = board.apart(firer, target)
        for inside_it, ruled_limit in reversed(board.ruled("range", firer, target)):
            if ruled_limit in (None, limit):
                return min(distance, limit) if inside_it else max(distance, limit + 0.1)
        return limit if limit < distance <= limit + HAIR else distance

    def measure(self, world: Draft, dice: Dice, firer: Unit, target: Unit, limit: float) -> bool:
        """Whether a target is within a limit. A close call is put to the player's tape."""
        within = self.range(world, firer, target, limit) <= limit
        close = abs(world.apart(firer, target) - limit) <= world.table.slack
        called = any(ruled in (None, limit) for _, ruled in world.ruled("range", firer, target))
        if not close or called or firer.hidden or target.hidden:
            return within
        between = f"between {world.table.ranged}"
        text = f"Is {firer} within {world.table.length(limit)} of {target}, {between}?"
        (answer,) = dice.take(Measure(text=text, expected="yes" if within else "no"))
        world.rule("range", (answer == "yes", limit), firer, target)
        return bool(answer == "yes")

    def check_shot(self, board: Board, firer: Unit, target: Unit, limit: float) -> None:
        """Refuse a shot that is out of range or sight, in a way that the tape may overrule."""
        table, pair = board.table, (firer.id, target.id)
        if (distance := self.range(board, firer, target, limit)) > limit:
            raise Illegal(
                f"{firer} reaches {table.length(limit)}; {target} is "
                f"{table.beyond(distance, limit)} away. Choose a nearer target.",
                Overrule("range", pair, (True, limit)),
                close=distance <= limit + table.slack,
            )
        if not self.sees(board, firer, target):
            unseen = f"{firer} cannot see {target}. Choose another target."
            raise Illegal(unseen, see_anyway(firer, target))

    def odds_now(self, board: Board, firer: Unit, target: Unit) -> Odds:
        if not (bands := self.bands(firer, target)):
            return {}
        distance = self.range(board, firer, target, bands[-1])
        return self.shot_odds(firer, target, distance, self.cover(board, target))

    @property
    def finds_within(self) -> float:
        """How near an enemy must come to find a hidden unit without looking for it."""
        return 0.0

    def watched(self, board: Board, spot: Point, side: int) -> bool:
        """Whether any enemy of a side has a sight line to a spot."""
        return any(self.clear(board, enemy.spot, spot) for enemy in board.army(1 - side))


def tape(board: Board) -> TapeRules:
    return cast(TapeRules, board.scenario.rules)
