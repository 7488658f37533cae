"""The kinds of command card."""

from itertools import permutations
from typing import Any, NamedTuple

from campaigns.engine import Board, Unit, counted, stats
from campaigns.table.hexes import SECTIONS

COUNTER_ATTACK, FIGHT_BACK = "counter-attack", "fight-back"
ALL = 99
_DEEDS = {
    COUNTER_ATTACK: "the enemy's last card, left and right swapped",
    "short-of-supplies": "any one unit returns to its back row",
    "rally": "a die for each card in hand; each matching symbol restores a figure",
    "reinforcements": "one die; its symbol brings on a unit, a figure short",
    "sharpshooter": "one die at an officer in sight; sabres kill",
    FIGHT_BACK: "a response to an attack; played as a turn, it orders nobody",
}
_ARMS = {"infantry": "infantry", "vehicle": "vehicles", "gun": "guns", "": "units"}
# For each order given, the sections that its unit stood in.
Slots = tuple[tuple[str, ...], ...]


class Card(NamedTuple):
    id: str
    name: str
    copies: int
    orders: int = 0
    section: str = ""
    arm: str = ""
    move: int | None = None
    shots: int = 1
    bonus: int = 0
    digs: bool = False
    runs: bool = False

    @property
    def whom(self) -> str:
        if self.section == "each":
            return "one unit in each section"
        if self.arm == "officer":
            return "all officers with their units"
        who = f"all {_ARMS[self.arm]}" if self.orders >= ALL else counted(self.orders, "unit")
        places = {"": "", "one": " in one section", "centre": " in the centre"}
        return who + places.get(self.section, f" on the {self.section}")

    @property
    def effect(self) -> str:
        if not self.orders:
            return _DEEDS[self.id]
        if self.digs:
            return f"{self.whom} dig in"
        extras = [f"+{self.bonus} die"] if self.bonus else []
        if self.shots > 1:
            extras.append(f"fire twice or move {self.move}")
        elif self.move is not None:
            extras.append(f"move {self.move} and fire" if self.move else "no move")
        return ", ".join([self.whom, *extras, *["move, fire, move"] * self.runs])

    def fits(self, slots: Slots) -> bool:
        """Whether the card can give all these orders. A hex on a line is in either section."""
        if len(slots) > self.orders:
            return False
        if self.section == "each":
            ways = permutations(SECTIONS, len(slots))
            return any(all(map(tuple.__contains__, slots, way)) for way in ways)
        named = SECTIONS if self.section == "one" else (self.section,)
        return not self.section or any(all(name in slot for slot in slots) for name in named)

    def pace(self, board: Board, unit: Unit) -> int:
        own: int = stats(board.rules, unit).get("move", 0)
        return own if self.move is None else own and self.move and max(own, self.move)


def read_cards(rows: dict[str, Any]) -> dict[str, Card]:
    cards = []
    for key, row in rows.items():
        name, count = row["name"], row["count"]
        rest = {field: value for field, value in row.items() if field not in ("name", "count")}
        if isinstance(count, int):
            cards.append(Card(key, name, count, **rest))
            continue
        for section, copies in zip(SECTIONS, count, strict=True):
            title = f"{name} {section.title()}"
            cards.append(Card(f"{key}-{section}", title, copies, section=section, **rest))
    return {card.id: card for card in cards}
