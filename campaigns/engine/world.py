"""A battle's state: whole (World), being edited (Draft), or as one side knows it (View)."""

from collections.abc import Callable, Hashable, Sequence
from functools import cached_property
from typing import Any

from campaigns.engine.events import Event
from campaigns.engine.ruleset import RuleSet
from campaigns.engine.scenario import Scenario
from campaigns.engine.units import HIDDEN, Unit
from campaigns.memo import Memo, T
from campaigns.records import Record
from campaigns.table import Point, Table
from campaigns.table.viewpoint import STANDING, Viewpoint


class Result(Record, tag="engine.Result"):
    winner: int | None
    reason: str


class Ruling(Record, tag="engine.Ruling"):
    """The player's word on the real table, which overrules the program's geometry.

    It holds while its units stay on their `spots`, and if it has a `turn`, only for that turn.
    """

    kind: str
    units: tuple[str, ...]
    value: Any
    spots: tuple[Point | None, ...]
    turn: int | None = None


class Board(Record, tag="engine.Board"):
    """What rules read. `notes` is the rule set's public bookkeeping; `holders` has the side that
    holds each objective."""

    scenario: Scenario
    turn: int
    units: dict[str, Unit]
    notes: dict[str, Any]
    holders: tuple[int | None, ...]
    rulings: tuple[Ruling, ...]
    result: Result | None

    @property
    def table(self) -> Table:
        return self.scenario.table

    @property
    def rules(self) -> RuleSet:
        return self.scenario.rules

    @property
    def over(self) -> bool:
        return self.result is not None

    @property
    def learned(self) -> dict[str, Any]:
        """What a rule set has gathered from the player's reports. A campaign hands it on."""
        found: dict[str, Any] = self.notes.get("learned", self.scenario.learned)
        return found

    def kept(self, key: Hashable, find: Callable[[], T]) -> T:
        """Something that follows from the board alone. A view, which never changes, keeps it."""
        return find()

    def name(self, side: int) -> str:
        return self.scenario.sides[side].name

    def army(self, side: int, status: str = "table") -> list[Unit]:
        return [u for u in self.units.values() if u.side == side and u.status == status]

    def on_table(self) -> list[Unit]:
        return [unit for unit in self.units.values() if unit.status == "table"]

    def distance(self, a: Unit, b: Unit) -> float:
        return self.scenario.table.separation(a.spot, b.spot)

    def apart(self, a: Unit, b: Unit) -> float:
        """The range between two units, as the player measures ranges."""
        return max(self.distance(a, b) - self.scenario.table.gap, 0.0)

    def rulings_on(self, unit: Unit | None) -> Sequence[Ruling]:
        """Those that name a unit, whether they still hold or not. With None, all of them."""
        return self.rulings if unit is None else [r for r in self.rulings if unit.id in r.units]

    def ruled(self, kind: str, *units: Unit) -> list[Any]:
        """The values of the rulings of one kind that still hold for these units, oldest first."""
        if not self.rulings or not (named := self.rulings_on(units[0] if units else None)):
            return []
        spots = {unit.id: unit.at for unit in units}
        return [
            ruling.value
            for ruling in named
            if ruling.kind == kind
            and ruling.turn in (None, self.turn)
            and dict(zip(ruling.units, ruling.spots, strict=True)) == spots
        ]

    def ruling(self, kind: str, *units: Unit) -> Any:
        """The latest such ruling, or None."""
        return next(reversed(self.ruled(kind, *units)), None) if self.rulings else None


class View(Board, tag="engine.View"):
    """One side's knowledge. `unseen` are the enemy's hidden units, as they entered the battle."""

    side: int
    secret: dict[str, Any]
    unseen: tuple[Unit, ...]

    @cached_property
    def _memo(self) -> Memo:
        return Memo(1_000)

    def kept(self, key: Hashable, find: Callable[[], T]) -> T:
        return self._memo.get(key, find)

    @cached_property
    def _rulings(self) -> dict[str, list[Ruling]]:
        found: dict[str, list[Ruling]] = {}
        for ruling in self.rulings:
            for key in set(ruling.units):
                found.setdefault(key, []).append(ruling)
        return found

    def rulings_on(self, unit: Unit | None) -> Sequence[Ruling]:
        return self.rulings if unit is None else self._rulings.get(unit.id, ())

    @property
    def viewpoint(self) -> Viewpoint:
        return Viewpoint(self.table, STANDING.get() or self.scenario.sides[self.side].edge)

    @cached_property
    def friends(self) -> list[Unit]:
        return self.army(self.side)

    @cached_property
    def enemies(self) -> list[Unit]:
        return self.army(1 - self.side)

    def as_world(self, theirs: dict[str, Any]) -> "World":
        """The world in which this is all that there is, but for the enemy's secrets."""
        secrets = (theirs, self.secret) if self.side else (self.secret, theirs)
        return World(**{name: getattr(self, name) for name in Board._fields}, secrets=secrets)


class World(Board, tag="engine.World"):
    """Everything, with each side's `secrets`: its hand, its mines, its plans."""

    secrets: tuple[dict[str, Any], dict[str, Any]]

    def draft(self) -> "Draft":
        draft = object.__new__(Draft)
        draft.__dict__.update({name: self.__dict__[name] for name in World._fields})
        draft.__dict__.update(units=dict(self.units), notes=dict(self.notes), _told=[])
        return draft

    def view(self, side: int) -> View:
        gone = {u.id for u in self.units.values() if u.side != side and HIDDEN in u.marks}
        return View(
            self.scenario,
            self.turn,
            {key: unit for key, unit in self.units.items() if key not in gone},
            self.notes,
            self.holders,
            tuple(ruling for ruling in self.rulings if gone.isdisjoint(ruling.units)),
            self.result,
            side,
            self.secrets[side],
            tuple(unit for unit in self.scenario.units if unit.id in gone) if gone else (),
        )


class Draft(World, tag="engine.Draft"):
    """A world that one step is editing. Values in `notes` must be replaced, never changed."""

    def set(self, **fields: Any) -> None:
        self.__dict__.update(fields)

    def put(self, unit: Unit) -> Unit:
        self.units[unit.id] = unit
        return unit

    def keep_secret(self, side: int, **notes: Any) -> None:
        self.set(secrets=tuple(s | notes if i == side else s for i, s in enumerate(self.secrets)))

    def tell(self, kind: str, text: str, side: int | None = None, **details: Any) -> None:
        self.__dict__["_told"].append(Event(kind, text, side, turn=self.turn, **details))

    def rule(self, kind: str, value: Any, *units: Unit, this_turn: bool = False) -> None:
        ids, spots = tuple(u.id for u in units), tuple(u.at for u in units)
        ruling = Ruling(kind, ids, value, spots, self.turn if this_turn else None)
        live = (old for old in self.rulings if old.turn in (None, self.turn))
        self.set(rulings=(*live, ruling))

    def lose(self, unit: Unit) -> Unit:
        """Take a casualty off the table. Its last place stays in the note "fell"."""
        return self.put(unit.noted(fell=unit.at).but(status="lost", at=None, marks=frozenset()))

    def withdraw(self, unit: Unit) -> Unit:
        return self.put(unit.unmark(HIDDEN).but(status="withdrawn", at=None, left=self.turn))

    def finish(self) -> tuple[World, list[Event]]:
        world = object.__new__(World)
        world.__dict__.update({name: self.__dict__[name] for name in World._fields})
        return world, self.__dict__["_told"]
