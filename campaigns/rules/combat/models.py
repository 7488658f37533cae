"""What a man or a vehicle is, and the state that it is in."""

from collections.abc import Iterable

from campaigns.engine import Board, RuleSet, Unit, listed, stats

LAMED = "lamed"
IMMOBILISED = "immobilised"
DISARMED = "disarmed"
SPENT = "spent"
GREEN, VETERAN = "green", "veteran"
# The status of a passenger. He has no place of his own, and his note "carrier" names his ride.
ABOARD = "aboard"
FATAL = ("dead", "destroyed", "out")


def is_vehicle(rules: RuleSet, unit: Unit) -> bool:
    return "armour" in rules.tables["units"][unit.type]


def body(rules: RuleSet, unit: Unit) -> str:
    """The key of a model's hit locations, cover and going."""
    return "vehicle" if is_vehicle(rules, unit) else "man"


def is_stuck(unit: Unit) -> bool:
    return LAMED in unit.marks or IMMOBILISED in unit.marks


def has_moved(board: Board, unit: Unit) -> bool:
    return unit.id in board.notes.get("moved", ())


def passengers(board: Board, carrier: Unit) -> list[Unit]:
    return [u for u in board.army(carrier.side, ABOARD) if u.note("carrier") == carrier.id]


def free_seats(board: Board, carrier: Unit) -> int:
    return int(stats(board.rules, carrier).get("seats", 0)) - len(passengers(board, carrier))


def parties(board: Board, units: Iterable[Unit]) -> list[list[Unit]]:
    """Models as they are ordered about: each vehicle alone, then the men by squad.

    Men with no squad go with any such man within a move of them.
    """
    vehicles: list[list[Unit]] = []
    squads: dict[str, list[Unit]] = {}
    knots: list[list[Unit]] = []
    for unit in units:
        if is_vehicle(board.rules, unit):
            vehicles.append([unit])
        elif unit.group:
            squads.setdefault(unit.group, []).append(unit)
        elif knot := next((knot for knot in knots if _joins(board, unit, knot)), None):
            knot.append(unit)
        else:
            knots.append([unit])
    return [*vehicles, *squads.values(), *knots]


def _joins(board: Board, unit: Unit, knot: list[Unit]) -> bool:
    if unit.at is None:
        return len(knot) < 6
    near = stats(board.rules, unit)["speed"]
    return len(knot) < 10 and any(u.at and board.distance(unit, u) <= near for u in knot)


def named(board: Board, units: list[Unit]) -> str:
    """A whole squad by its name, which is shorter to read; otherwise each model."""
    first = units[0]
    squad = [u.id for u in board.army(first.side) if first.group and u.group == first.group]
    if len(units) > 2 and sorted(squad) == sorted(unit.id for unit in units):
        return f"all {len(units)} of {first.group}"
    return listed(units)
