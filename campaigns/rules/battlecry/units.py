"""What each type of unit is, the dice that it throws, and what it costs."""

from functools import cached_property
from typing import Any, NamedTuple, cast

from campaigns.engine import BattleRules, Board, Unit
from campaigns.rules.battlecry.card_types import Card, read_cards

# Off-board guns reach every hex.
ANY_RANGE = 99


class Kind:
    """A unit type. `at` and `he` are its dice from 1 hex outwards, before any modifier."""

    def __init__(self, tables: dict[str, Any], kind: str) -> None:
        row = self._row = tables["units"][kind]
        self._tables = tables
        self.arm: str = row["arm"]
        self.move: int = row.get("move", 0)
        self.armour: str = row.get("armour", "")
        self.indirect = "indirect" in row
        self.carries: bool = row.get("carries", False)
        self.builds: bool = row.get("builds", False)
        # Officers and observers: they call for off-board fire, and may share a unit's hex.
        self.calls: str = row.get("calls", "")
        self.at, self.he = self._dice("at"), self._dice("he")
        self.armed = bool(self.he)
        self.moves_or_fires = self.arm == "gun" or self.indirect
        self.rides = self.arm == "infantry" and not self.calls

    def _dice(self, fire: str) -> tuple[int, ...]:
        row, tables = self._row, self._tables
        if self.indirect:
            count: int = tables["indirect"][row["indirect"]][fire]
            return (count,) * int(row.get("range", ANY_RANGE))
        weapon = tables["weapons"].get(row.get("weapon"), {})
        calibre = tables["fire"]["calibre"][row.get("calibre", "medium")]
        # A heavy weapon's extra hex starts from no dice.
        dice = (*weapon.get(fire, ()), *(0,) * (calibre > 0))
        return tuple(count + calibre - weapon.get("less", {}).get(fire, 0) for count in dice)

    def dice(self, target: "Kind", on_hill: bool = False) -> tuple[int, ...]:
        """The row for a target: AT against armour, HE against anything else."""
        row = self.at if target.armour else self.he
        if on_hill and self.arm == "gun":
            return (*(count for count in row if count > 0), self._tables["fire"]["gun_on_hill"])
        return row

    @cached_property
    def cost(self) -> int:
        if "points" in self._row:
            return int(self._row["points"])
        rows = (enumerate(row, 1) for row in (self.at, self.he))
        firepower = sum(hexes * max(count, 0) for row in rows for hexes, count in row)
        armour = -self._tables["fire"]["armour"].get(self.armour, 0)
        return int((firepower + armour) * max(self.move, 1) * self._row["strength"])


class HexRules(BattleRules, tag="rules.battlecry.HexRules"):
    """The tables, read into unit kinds and cards."""

    @cached_property
    def kinds(self) -> dict[str, Kind]:
        return {kind: Kind(self.tables, kind) for kind in self.tables["units"]}

    @cached_property
    def cards(self) -> dict[str, Card]:
        return read_cards(self.tables["cards"])

    def price(self, kind: str) -> int:
        return self.kinds[kind].cost


def book(board: Board) -> HexRules:
    return cast(HexRules, board.scenario.rules)


def kind(board: Board, unit: Unit) -> Kind:
    return book(board).kinds[unit.type]


class Stack(NamedTuple):
    """Who is in one hex: a unit, the infantry that it carries, and an officer or observer."""

    unit: Unit | None = None
    passenger: Unit | None = None
    figure: Unit | None = None

    @property
    def front(self) -> Unit:
        """The one that can be fired at."""
        front = self.unit or self.figure
        assert front is not None
        return front

    @property
    def members(self) -> list[Unit]:
        return [unit for unit in self if unit]

    def joined(self, board: Board, unit: Unit, boarding: bool = True) -> "Stack | None":
        """The stack with one more in it, or None if there is no room."""
        if self != NOBODY and self.front.side != unit.side:
            return None
        its = kind(board, unit)
        if its.calls:
            return None if self.figure else self._replace(figure=unit)
        if self.unit is None:
            return self._replace(unit=unit)
        if boarding and self.passenger is None:
            if its.rides and kind(board, self.unit).carries:
                return self._replace(passenger=unit)
            if its.carries and kind(board, self.unit).rides:
                return self._replace(unit=unit, passenger=self.unit)
        return None


NOBODY = Stack()
