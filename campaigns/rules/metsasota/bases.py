"""What a base is, and what its marks mean."""

from campaigns.engine import Board, RuleSet, Unit, stats

PINNED = "pinned"
SHAKEN = "shaken"
PANICKING = "panicking"
IMMOBILISED = "immobilised"
RELOADING = "reloading"
UNDER_FIRE = "under fire"
IN_COMMAND = "in command"


def vehicle(rules: RuleSet, unit: Unit) -> str:
    """ "armoured", "unarmoured", or "" for men. A mounted leader rides in a soft vehicle."""
    return str(stats(rules, unit).get("vehicle", "unarmoured" if "mounted" in unit.traits else ""))


def is_pinned(unit: Unit) -> bool:
    return PINNED in unit.marks or SHAKEN in unit.marks


def leader(board: Board, side: int) -> Unit | None:
    army = board.army(side)
    chiefs = [u for u in army if u.type == "leader"] + [u for u in army if IN_COMMAND in u.marks]
    return chiefs[0] if chiefs else None


def points(board: Board, side: int) -> int:
    """The leader points that a side has left."""
    return int(board.notes.get(f"points{side}", 0))


def spare_moves(board: Board) -> int:
    """Bases that may still move on a point already spent this turn."""
    return int(board.notes.get("spare", 0))


def cost_of(board: Board, order: str) -> int:
    return int(board.rules.tables["command"]["costs"][order])
