"""A unit's two bases: its class, its pace and its arcs."""

from collections.abc import Sequence

from campaigns.engine import Board, RuleSet, Unit, listed, stats
from campaigns.table import EDGES, Point, bearing, compass_point, heading, off_arc

EVADING = "evading"
CLASSES = ("infantry", "gun", "armoured")


def is_whole(rules: RuleSet, unit: Unit) -> bool:
    """Whether it still has both bases."""
    return bool(unit.strength > rules.tables["bases"]["hits"])


def class_of(rules: RuleSet, unit: Unit) -> str:
    """One of CLASSES, or "" off the table."""
    row = stats(rules, unit)
    on_foot = "on_foot" in row and not is_whole(rules, unit)
    return str(row["on_foot"] if on_foot else row.get("class", ""))


def is_observer(rules: RuleSet, unit: Unit) -> bool:
    return class_of(rules, unit) == "infantry" or "observer" in stats(rules, unit)


def arcs(rules: RuleSet, unit: Unit) -> int:
    """A gun's second base is its transport, which has no arc."""
    return 2 if is_whole(rules, unit) and class_of(rules, unit) != "gun" else 1


def facings(rules: RuleSet, unit: Unit) -> tuple[float, ...]:
    """`Unit.facing` is its front. Two bases are angled "spread" to either side of that."""
    if arcs(rules, unit) == 1:
        return (unit.facing,)
    spread = unit.note("spread", rules.tables["bases"]["arc"] / 2)
    return ((unit.facing - spread) % 360, (unit.facing + spread) % 360)


def faced(rules: RuleSet, unit: Unit, ways: Sequence[float]) -> Unit:
    """One facing names its front, with the bases' arcs side by side. Two name each base's own."""
    if len(ways) == 1 or arcs(rules, unit) == 1:
        return unit.but(facing=ways[0] % 360).noted(spread=rules.tables["bases"]["arc"] / 2)
    spread = ((ways[1] - ways[0] + 180) % 360 - 180) / 2
    return unit.but(facing=(ways[0] + spread) % 360).noted(spread=abs(spread))


def pose(rules: RuleSet, unit: Unit) -> str:
    ways = listed(dict.fromkeys(heading(way, 16) for way in facings(rules, unit)))
    return f", {'bases ' if arcs(rules, unit) == 2 else ''}facing {ways}"


def in_arc(rules: RuleSet, unit: Unit, spot: Point) -> bool:
    way, half = bearing(unit.spot, spot), rules.tables["bases"]["arc"] / 2
    return any(off_arc(facing, way) <= half + 0.5 for facing in facings(rules, unit))


def front(board: Board, unit: Unit, at: Point) -> float:
    """Where a unit faces if its order does not say: the nearest enemy, or the enemy's edge."""
    if enemies := board.army(1 - unit.side):
        return compass_point(at, min((e.spot for e in enemies), key=lambda s: _gap(s, at)))
    return EDGES[board.scenario.sides[1 - unit.side].edge]


def _gap(a: Point, b: Point) -> float:
    return (a[0] - b[0]) ** 2 + (a[1] - b[1]) ** 2
