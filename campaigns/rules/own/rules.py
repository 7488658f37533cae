"""A rulebook as the engine sees it."""

import re
from collections.abc import Mapping
from random import Random
from typing import Any, ClassVar, Self

from campaigns.engine import (
    Agenda,
    Board,
    Draft,
    Odds,
    Presenter,
    Rulebook,
    Scenario,
    Step,
    Stride,
    Unit,
    View,
    deployments,
    reveal,
    stats,
)
from campaigns.engine.corrections import SetState
from campaigns.engine.names import find_unit, on_table
from campaigns.engine.scoring import by_ground, by_losses, fielded, points
from campaigns.engine.world import Result
from campaigns.errors import Illegal
from campaigns.rules.own import markers
from campaigns.rules.own.acting import open_orders, stride_for
from campaigns.rules.own.estimates import Shot
from campaigns.rules.own.fire import aim
from campaigns.rules.own.orders import Failed
from campaigns.rules.own.presentation import OwnPresenter
from campaigns.rules.own.roles import guess_role
from campaigns.rules.own.rulebook import defaults, slug, tables_for, unit_row
from campaigns.rules.own.sequence import Turn
from campaigns.table.routes import Going


class Own(Rulebook, tag="rules.own.Own"):
    id: ClassVar[str] = "own"
    presenter_type: ClassVar[type[Presenter]] = OwnPresenter
    traits: ClassVar[tuple[str, ...]] = ("green", "veteran")
    terrain: ClassVar[tuple[str, ...]] = tuple(defaults()["terrain"])
    roles: ClassVar[tuple[str, ...]] = tuple(defaults()["roles"])

    @classmethod
    def of(cls, file: Mapping[str, Any]) -> Self:
        return cls(tables_for(file))

    # What other rule sets fix, a rulebook says for itself.

    @property
    def name(self) -> str:  # type: ignore[override]
        return str(self.tables["book"]["name"])

    @property
    def credit(self) -> str:  # type: ignore[override]
        return f"{self.name}, resolved by your own rulebook"

    @property
    def unit(self) -> str:  # type: ignore[override]
        return str(self.tables["book"]["unit"])

    @property
    def states(self) -> tuple[str, ...]:  # type: ignore[override]
        return tuple(markers.states(self))

    def guess_role(self, words: str) -> str:
        return guess_role(words)

    def with_type(self, like: str, entry: Mapping[str, Any]) -> tuple[Self, str]:
        units = self.tables["units"]
        row = unit_row(units[like], entry)
        if same := next((kind for kind, other in units.items() if other == row), None):
            return self, same
        stem = slug(row["name"]) or like
        kind = next(
            k for k in (stem, *(f"{stem}-{n + 2}" for n in range(len(units)))) if k not in units
        )
        return self.but(tables=self.tables | {"units": units | {kind: row}}), kind

    def muster(self, rng: Random) -> list[dict[str, Any]]:
        """Drawn by role, at the roles' usual points, from any types of the rulebook's own."""
        usual, army = defaults()["roles"], self.tables["army"]
        force, left = list[str](), army["points"]
        for role in (*army["core"], *rng.sample(army["draw"], len(army["draw"]))):
            if usual[role]["points"] <= left or not force:
                kinds = [kind for kind, row in self.tables["units"].items() if row["like"] == role]
                force.append(rng.choice([kind for kind in kinds if kind != role] or kinds))
                left -= usual[role]["points"]
        return [{"type": kind} for kind in sorted(force, key=list(self.types).index)]

    def opening(self, scenario: Scenario) -> Agenda:
        return (*deployments(scenario), Turn())

    def going(self, unit: Unit) -> Going:
        kind = "vehicles" if stats(self, unit)["vehicle"] else "foot"

        def find() -> Going:
            speeds = {piece: row[kind] for piece, row in self.tables["terrain"].items()}
            slow = tuple((piece, 1 / speed) for piece, speed in speeds.items() if 0 < speed < 1)
            barred = tuple(piece for piece, speed in speeds.items() if not speed)
            return Going(slow, barred, tuple(p for p in Going().paved if speeds[p] == 1))

        return self.memo.get(("going", kind), find)

    def stride(self, board: Board, unit: Unit) -> Stride:
        return stride_for(board, unit, open_orders(board, unit, "move"))

    def pace(self, unit: Unit) -> float:
        found = markers.borne(self, unit)
        if any("move" in row["stops"] and row["ends"] == "never" for _, row, _ in found):
            return 0.0
        most = max(row["move"] for row in self.tables["orders"].values())
        return float(stats(self, unit)["move"] * most)

    def shelter(self, unit: Unit) -> Mapping[str, str]:
        def find() -> dict[str, str]:
            rows = self.tables["terrain"].items()
            return {kind: c for c in ("hard", "soft") for kind, row in rows if row["cover"] == c}

        return self.memo.get("shelter", find)

    def cover(self, board: Board, unit: Unit) -> str:
        """An order to take cover makes it one step better."""
        found = super().cover(board, unit)
        return ("hard" if found else "soft") if markers.has_stance(self, unit, "cover") else found

    def bands(self, firer: Unit, target: Unit) -> tuple[float, ...]:
        reach = float(stats(self, firer)["range"])
        return (reach / 2, reach) if reach else ()

    def shot_odds(self, firer: Unit, target: Unit, distance: float, cover: str) -> Odds:
        reaches = distance <= stats(self, firer)["range"]
        return Shot(self, {}, firer, target, distance, cover).odds() if reaches else {}

    def odds_now(self, board: Board, firer: Unit, target: Unit) -> Odds:
        return super().odds_now(board, firer, target) and aim(board, firer, target).odds()

    def fits(self, unit: Unit, state: str) -> bool:
        row = self.tables["markers"].get(state.partition(" ")[0], {})
        return bool(stats(self, unit)["vehicle"] or not row.get("vehicles"))

    def stuck(self, unit: Unit) -> bool:
        return bool(markers.stopped_by(self, unit, "move"))

    def claims(self, unit: Unit) -> bool:
        return bool(stats(self, unit)["like"] != "transport")

    def hides(self, board: Board, unit: Unit) -> bool:
        return bool(self.tables["book"]["hidden"] and self.cover(board, unit))

    @property
    def finds_within(self) -> float:
        return float(self.tables["book"]["spotting"])

    def settle(self, world: Draft) -> None:
        """A unit stays hidden until it fires, an enemy comes close, or one sees it in the open."""
        for unit in [unit for unit in world.on_table() if unit.hidden]:
            enemies = world.army(1 - unit.side)
            if any(world.apart(unit, enemy) <= self.finds_within for enemy in enemies):
                reveal(world, unit, "is found at close range")
            elif not self.cover(world, unit) and any(self.sees(world, e, unit) for e in enemies):
                reveal(world, unit, "is seen in the open")

    def margin(self, board: Board, side: int) -> float:
        """The points that a side can still lose before it is beaten."""
        limit = fielded(board, side) * self.tables["book"]["breaks_at"] / 100
        return float(limit - points(board, board.army(side, "lost")))

    def judge(self, world: Draft, at_limit: bool) -> Result | None:
        book, broken = self.tables["book"], [s for s in (0, 1) if self.margin(world, s) <= 0]
        if len(broken) == 1:
            lost = f"the {world.name(broken[0])} side has lost {book['breaks_at']}% of its points"
            return Result(1 - broken[0], lost)
        rearguard = any(army.exit_turn for army in world.scenario.sides)
        if broken or (at_limit and book["victory"] == "losses" and not rearguard):
            return by_losses(world, "both sides are broken" if broken else "time is up")
        return by_ground(world, at_limit)

    def correction(self, view: View, line: str) -> Step | None:
        verb, _, who = line.partition(" ")
        if verb == "failed":
            unit = find_unit(view, who) if who else view.units.get(view.notes.get("moved", ""))
            if (
                not unit
                or unit.note("acted") != view.turn
                or on_table(unit).at == unit.note("came_from")
            ):
                raise Illegal(
                    "There is no such move to take back. Name a unit that moved this turn."
                )
            return Failed(unit.id)
        found = re.fullmatch(r"set (\S+) (?:is |to )?(\D+?)s? (\d{1,4})", line)
        row = self.tables["markers"].get(key := found[2].replace(" ", "-")) if found else None
        if not (found and row):
            return None
        if int(found[3]) > (most := row["most"] if row["counted"] else 1):
            raise Illegal(f"A unit has at most {most} of '{key}'. Give fewer.")
        unit = markers.with_count(self, on_table(find_unit(view, found[1])), key, int(found[3]))
        return SetState(unit.id, unit.marks, unit.strength)
