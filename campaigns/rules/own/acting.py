"""Who may still act, and which of the rulebook's orders are open to a unit.

The note "orders" counts those that the active side may still give. A unit notes the turn on which
it `acted`, its `order`, where it `came_from`, and the share of a `shot` that it has yet to take.
"""

from typing import Any

from campaigns.engine import Board, Draft, Stride, Unit, stats
from campaigns.engine.tape import tape
from campaigns.errors import Illegal
from campaigns.rules.own.markers import stances, stopped_by
from campaigns.table import HAIR, Point

Orders = dict[str, dict[str, Any]]
_DEEDS = {"cover": "take cover", "ambush": "wait in ambush"}


def ready(board: Board, side: int) -> list[Unit]:
    return [unit for unit in board.army(side) if unit.note("acted") != board.turn]


def at_table(board: Board, side: int) -> bool:
    """Whether a side is the player's."""
    return bool(board.scenario.option(side, "at_table"))


def open_orders(board: Board, unit: Unit, deed: str) -> Orders:
    """Those that "move", "fire", "assault", "rally", take "cover" or "ambush", for one unit."""
    needs = {"assault": ("assault", "move"), "ambush": ("fire",)}.get(deed, (deed,))
    if any(stopped_by(board.rules, unit, need) for need in needs):
        return {}
    return {key: row for key, row in board.rules.tables["orders"].items() if row[deed]}


def check_open(board: Board, unit: Unit, deed: str, named: str = "") -> Orders:
    """Refuses a unit that has acted, or that has no order for a deed."""
    if unit.note("acted") == board.turn or not board.notes["orders"]:
        raise Illegal(f"{unit} has no order left this turn. Choose another unit, or type 'done'.")
    rows = open_orders(board, unit, deed)
    if rows := {key: row for key, row in rows.items() if named in ("", key)}:
        return rows
    words = _DEEDS.get(deed, deed)
    if any(row[deed] for row in board.rules.tables["orders"].values()) and unit.marks and not named:
        raise Illegal(
            f"{unit} cannot {words} with its markers. Rally it, or type 'set {unit.label} ok'."
        )
    raise Illegal(f"That order does not let {unit} {words}. 'rules' lists the orders.")


def stride_for(board: Board, unit: Unit, orders: Orders) -> Stride:
    rules, most = tape(board), max((row["move"] for row in orders.values()), default=0)
    return Stride(board, unit, rules.going(unit), rules.base, stats(rules, unit)["move"] * most)


def best_first(orders: Orders) -> list[str]:
    """For a move: those that do the most besides come first, and then the shortest."""

    def rank(key: str) -> tuple[float, ...]:
        row = orders[key]
        return (
            -row["fire"],
            -(row["cover"] + row["ambush"] + row["rally"]),
            row["assault"],
            row["move"],
        )

    return sorted(orders, key=rank)


def order_for(board: Board, unit: Unit, to: Point, orders: Orders) -> str:
    """The best order that takes a unit so far."""
    far = stride_for(board, unit, orders).route(to).cost - HAIR
    spare = 1 + board.rules.tables["battle"]["forgive"] * at_table(board, unit.side)
    pace = stats(board.rules, unit)["move"] * spare
    longest = max(orders, key=lambda key: orders[key]["move"])
    return next((key for key in best_first(orders) if orders[key]["move"] * pace >= far), longest)


def spend(world: Draft, unit: Unit, order: str = "") -> Unit:
    """A unit takes an order, which ends any that it was keeping."""
    world.notes["orders"] = max(world.notes["orders"] - 1, 0)
    lasting = stances(world.rules)
    unit = unit.unmark(*lasting).mark(*[order] * (order in lasting))
    return world.put(unit.noted(acted=world.turn, order=order, came_from=unit.at, shot=0))


def order_name(board: Board, order: str) -> str:
    return str(board.rules.tables["orders"][order]["name"])
