"""Battle Cry WWII as the engine sees it."""

from random import Random
from typing import Any, ClassVar

from campaigns.engine import (
    Agenda,
    Board,
    Draft,
    Mover,
    Objective,
    Odds,
    Position,
    Presenter,
    Result,
    Scenario,
    Unit,
    World,
    counted,
    deployments,
)
from campaigns.engine.scoring import by_ground
from campaigns.rules.battlecry.cards import Draw
from campaigns.rules.battlecry.dice import loss_odds
from campaigns.rules.battlecry.fire import return_fire
from campaigns.rules.battlecry.ground import ground, hexes
from campaigns.rules.battlecry.losses import flags_needed, flags_won
from campaigns.rules.battlecry.minefield import Minefield, lay_openly
from campaigns.rules.battlecry.movers import Placer
from campaigns.rules.battlecry.presentation import BattleCryPresenter
from campaigns.rules.battlecry.sequence import Turn
from campaigns.rules.battlecry.units import HexRules
from campaigns.table import Country, Feature, HexBoard, Point, Table, wording
from campaigns.table.hex_generator import lay_hexes


class BattleCry(HexRules, tag="rules.battlecry.BattleCry"):
    id: ClassVar[str] = "battlecry"
    name: ClassVar[str] = "Battle Cry WWII"
    credit: ClassVar[str] = "Battle Cry WWII, a fan's draft, after Richard Borg's Battle Cry"
    presenter_type: ClassVar[type[Presenter]] = BattleCryPresenter
    traits: ClassVar[tuple[str, ...]] = ("green", "veteran")
    calls_up_reserves: ClassVar[bool] = True
    terrain: ClassVar[tuple[str, ...]] = (
        *("wood", "building", "orchard", "field", "hill", "river", "bridge", "fence", "rough"),
        *("trench", "swamp", "lake", "road"),
    )

    def table(self, size: Point | None, features: tuple[Feature, ...] = ()) -> HexBoard:
        width, depth = size or self.tables["battle"]["table"]
        bare = HexBoard(int(width), int(depth), "hex")
        whole = (f.but(points=tuple(map(bare.nearest_cell, f.points))) for f in features)
        return bare.but(features=tuple(whole))

    def lay_table(self, rng: Random, country: str | Country) -> Table:
        most = self.tables["battle"].get("most_pieces", 0)
        return lay_hexes(rng, self.table(None), country, self.terrain, most)

    def objective(self, table: Table, name: str, at: Point, holder: int | None) -> Objective:
        return Objective(name, (int(at[0]), int(at[1])), 0.0, holder)

    def muster(self, rng: Random) -> list[dict[str, Any]]:
        army = self.tables["army"]
        force = [*army["core"], *map(rng.choice, army["lots"])]
        return [{"type": kind} for kind in sorted(force, key=list(self.types).index)]

    def placer(self, board: Board, unit: Unit, zone: tuple[float, float] | None) -> Mover:
        return Placer(board, unit, zone)

    def setup(self, scenario: Scenario) -> Position[World]:
        units = (u.but(at=(int(u.at[0]), int(u.at[1]))) if u.at else u for u in scenario.units)
        return super().setup(scenario.but(units=tuple(units)))

    def opening(self, scenario: Scenario) -> Agenda:
        return (*deployments(scenario), Minefield(0), Minefield(1), Draw(0), Draw(1), Turn())

    def settle(self, world: Draft) -> None:
        """Two units never share a hex, whatever a file or a correction says."""
        for unit in world.on_table():
            world.put(unit.but(at=hexes(world).nearest_cell(unit.spot)))
        for _ in world.on_table():
            here = ground(world)
            stuck = here.crowded + [u for u in world.on_table() if here.tiles[u.spot].barred]
            to = stuck and here.nearest_room(stuck[0], list(here.tiles), stuck[0].spot)
            if not to:
                return
            unit = world.put(stuck[0].but(at=to))
            text = f"There is no room for {unit} there. Put it in {wording.where(here.table, to)}."
            world.tell("deploy", text, unit.side, units=(unit.id,), wait=True)

    def judge(self, world: Draft, at_limit: bool) -> Result | None:
        won = [flags_won(world, side) for side in (0, 1)]
        for side in (0, 1):
            if won[side] >= flags_needed(world, side):
                return Result(side, f"{counted(won[side], 'flag')} to {won[1 - side]}")
        result = by_ground(world, at_limit)
        guarded = any(army.exit_turn for army in world.scenario.sides)
        even = world.holders.count(0) == world.holders.count(1)
        if at_limit and even and won[0] != won[1] and not guarded and all(map(world.army, (0, 1))):
            flags = counted(max(won), "flag")
            reason = f"time is up with the objectives even, at {flags} to {min(won)}"
            return Result(int(won[1] > won[0]), reason)
        return result

    def sees(self, board: Board, a: Unit, b: Unit) -> bool:
        return ground(board).sees(a, b)

    def prepare_openly(self, world: Draft, side: int) -> None:
        lay_openly(world, side)

    def stuck(self, unit: Unit) -> bool:
        return not self.kinds[unit.type].move

    def claims(self, unit: Unit) -> bool:
        return self.kinds[unit.type].armed

    def odds_now(self, board: Board, firer: Unit, target: Unit) -> Odds:
        shot = return_fire(board, firer, target) if firer.side != target.side else None
        return loss_odds(self, target, shot.dice) if shot else {}
