"""Battle Cry WWII as the engine sees it."""

from collections import Counter
from collections.abc import Sequence
from functools import cached_property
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
    Result,
    RuleSet,
    Scenario,
    Unit,
    View,
    World,
    counted,
    deployments,
    listed,
)
from campaigns.engine.victory import by_ground
from campaigns.errors import Illegal
from campaigns.rules.battlecry import cards
from campaigns.rules.battlecry.cards import Card, Draw
from campaigns.rules.battlecry.dice import Shot, loss_odds, modifiers
from campaigns.rules.battlecry.fire import return_fire
from campaigns.rules.battlecry.ground import built, ground, hexes, known_mines, tile_of
from campaigns.rules.battlecry.losses import flags_needed, flags_won
from campaigns.rules.battlecry.minefield import Minefield, minable
from campaigns.rules.battlecry.movers import Placer
from campaigns.rules.battlecry.sequence import Turn, score
from campaigns.rules.battlecry.units import ANY_RANGE, Kind
from campaigns.table import Feature, HexBoard, Point, Table
from campaigns.table.hex_generator import lay_hexes

_COVER_TAGS = {"woods": "wood", "hill": "hill", "building": "building"}


class BattleCry(RuleSet, tag="rules.battlecry.BattleCry"):
    id: ClassVar[str] = "battlecry"
    name: ClassVar[str] = "Battle Cry WWII"
    credit: ClassVar[str] = "Battle Cry WWII, a fan's draft, after Richard Borg's Battle Cry"
    traits: ClassVar[tuple[str, ...]] = ("veteran",)
    calls_up_reserves: ClassVar[bool] = True
    terrain: ClassVar[tuple[str, ...]] = (
        *("wood", "building", "orchard", "field", "hill", "river", "bridge", "fence", "rough"),
        *("trench", "swamp", "lake", "road"),
    )
    odds_tags: ClassVar[tuple[str, ...]] = (*_COVER_TAGS, "officer")
    reference: ClassVar[str] = """\
Each turn: play a card, order units and move them all, fight one at a time, draw.
Move: infantry 1, guns and mortars 1 or fire, vehicles 1 to 3, officers and observers 3.
  Woods and buildings stop a move, with no fire that turn. Rivers stop it, and fire is at -1.
Dice by range: rifles 4 3 2 1, HMG 5 4 2 1, tanks 4 3 2 1, field guns 5 4 3 2 1, AT guns 4 3 2 1
  against armour and 3 2 1 against the rest. Infantry hits armour only from the next hex.
Light weapon -1; heavy +1, and one hex more. Light armour +1, heavy -1. Officer +1.
Cover: woods, orchard, field -1; hill -1 from below; building -2; fence -1 and fieldwork -2 from
  the front. Only the best counts.
The die, or a D6: 1-2 infantry, 3 cavalry (vehicles), 4 artillery, 5 sabres (any), 6 flag.
Each flag is a retreat of one hex. Blocked, it costs a figure; off the back row, the unit.
A unit next to an enemy must fire at an adjacent one. Each unit destroyed wins a flag."""

    @cached_property
    def kinds(self) -> dict[str, Kind]:
        return {kind: Kind(self.tables, kind) for kind in self.tables["units"]}

    @cached_property
    def cards(self) -> dict[str, Card]:
        return cards.read_cards(self.tables["cards"])

    def price(self, kind: str) -> int:
        return self.kinds[kind].cost

    def table(self, size: Point | None, features: tuple[Feature, ...] = ()) -> HexBoard:
        width, depth = size or self.tables["battle"]["table"]
        bare = HexBoard(int(width), int(depth), "hex")
        whole = (f.but(points=tuple(map(bare.nearest_cell, f.points))) for f in features)
        return bare.but(features=tuple(whole))

    def lay_table(self, rng: Random, country: str) -> Table:
        return lay_hexes(rng, self.table(None), country, self.terrain)

    def objective(self, table: Table, name: str, at: Point, holder: int | None) -> Objective:
        return Objective(name, (int(at[0]), int(at[1])), 0.0, holder)

    def muster(self, rng: Random) -> list[dict[str, Any]]:
        army = self.tables["army"]
        force = [*army["core"], *map(rng.choice, army["lots"])]
        return [{"type": kind} for kind in sorted(force, key=list(self.types).index)]

    def placer(self, board: Board, unit: Unit, zone: tuple[float, float] | None) -> Mover:
        return Placer(board, unit, zone)

    def hiding_place(self, view: View, unit: Unit, rng: Random) -> Point:
        return rng.choice(Placer(view, unit, view.scenario.sides[unit.side].zone).spots())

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
            text = f"There is no room for {unit} there. Put it in {here.table.where(to)}."
            world.tell("deploy", text, unit.side, units=(unit.id,), wait=True)

    def guess_secret(self, view: View, rng: Random) -> dict[str, Any]:
        enemy, guess = 1 - view.side, {}
        if view.turn and not cards.real_cards(view, enemy):
            unseen = cards.deck(view, enemy) - Counter(cards.discards(view, enemy))
            # A side draws again at the end of its turn.
            size = cards.hand_size(view, enemy)
            size -= "card" in view.notes and view.notes["active"] == enemy
            held = rng.sample(list(unseen.elements()), min(size, unseen.total()))
            guess["hand"] = tuple(sorted(held, key=list(self.cards).index))
        free = [at for at in minable(view, enemy) if at not in view.notes.get("mines", ())]
        mines = rng.sample(free, min(view.notes.get(f"hidden{enemy}", 0), len(free)))
        return guess | {"mines": tuple(sorted(mines))}

    def judge(self, world: Draft, at_limit: bool) -> Result | None:
        won = [flags_won(world, side) for side in (0, 1)]
        for side in (0, 1):
            if won[side] >= flags_needed(world, side):
                return Result(side, f"{counted(won[side], 'flag')} to {won[1 - side]}")
        result = by_ground(world, at_limit)
        guarded = any(army.exit_turn for army in world.scenario.sides)
        even = world.holders.count(0) == world.holders.count(1)
        if at_limit and even and won[0] != won[1] and not guarded and all(map(world.army, (0, 1))):
            reason = f"time is up with the objectives even, at {max(won)} flags to {min(won)}"
            return Result(int(won[1] > won[0]), reason)
        return result

    def victory(self, board: Board) -> str:
        needs = listed(f"{flags_needed(board, s)} for the {board.name(s)} side" for s in (0, 1))
        return (
            f"Each unit or officer destroyed is a flag, and flags win: {needs}. "
            "At the turn limit, objectives decide."
        )

    def sees(self, board: Board, a: Unit, b: Unit) -> bool:
        return ground(board).sees(a, b)

    def stuck(self, unit: Unit) -> bool:
        return not self.kinds[unit.type].move

    def claims(self, unit: Unit) -> bool:
        return self.kinds[unit.type].armed

    def state(self, unit: Unit) -> list[str]:
        words = super().state(unit)
        if unit.status == "table" and self.types[unit.type].strength > 1:
            words.append(counted(unit.strength, "figure"))
        return words + ["ordered"] * bool(unit.at and unit.note("ordered"))

    def litter(self, view: Board) -> Sequence[Feature]:
        mined = known_mines(view, view.side) if isinstance(view, View) else view.notes.get("mines")
        mines = (Feature("mines", "Mines", "hexes", (at,)) for at in mined or ())
        return (*built(view), *mines)

    def status(self, view: View) -> Sequence[str]:
        lines, square = [score(view)], hexes(view).square
        if not cards.real_cards(view, view.side) and (held := cards.hand(view, view.side)):
            lines.append(f"Hand: {', '.join(self.cards[card].name for card in held)}.")
        if change := view.scenario.option(view.side, "command"):
            lines.append(f"Command {change:+d}: a hand of {cards.hand_size(view, view.side)}.")
        if mined := known_mines(view, view.side):
            lines.append(f"Mines: {', '.join(map(square, mined))}.")
        together = [
            f"{member.tag(view.side)} {word} {stack.unit.tag(view.side)}"
            for stack in ground(view).stacks.values()
            for member, word in ((stack.passenger, "aboard"), (stack.figure, "with"))
            if member and stack.unit
        ]
        return lines + ([f"Together: {', '.join(together)}."] if together else [])

    def odds_now(self, board: Board, firer: Unit, target: Unit) -> Odds:
        shot = return_fire(board, firer, target) if firer.side != target.side else None
        return loss_odds(self, target, shot.dice) if shot else {}

    def attack_odds(self, firer: Unit, target: Unit, distance: float, tags: set[str]) -> Odds:
        mine, theirs = self.kinds[firer.type], self.kinds[target.type]
        if theirs.arm == "support":
            raise Illegal(f"{target.name} is off the board. Choose a target that is on it.")
        if not (row := mine.dice(theirs)):
            lacks = "has no AT fire for armour" if mine.armed else "does not fire"
            raise Illegal(f"{firer.name} {lacks}. Choose another firer.")
        if not 1 <= distance <= ANY_RANGE or distance != int(distance):
            raise Illegal(f"{distance:g} is not a range in hexes. Give a whole number from 1.")
        if distance > len(row):
            raise Illegal(
                f"{firer.name} reaches {counted(len(row), 'hex', 'hexes')} against "
                f"{target.name}; that is {distance:g}. Give a shorter range."
            )
        if "officer" in tags and mine.arm not in ("infantry", "vehicle"):
            raise Illegal("An officer adds a die only to infantry and vehicles. Leave him out.")
        pieces = [Feature(k, tag, "hexes", ()) for tag, k in _COVER_TAGS.items() if tag in tags]
        cover = next(iter(tile_of(self.tables["terrain"], pieces).covers), None)
        changes = tuple(modifiers(self, firer, target, cover, "officer" in tags))
        shot = Shot("AT" if theirs.armour else "HE", row[int(distance) - 1], changes)
        if not shot.dice:
            raise Illegal(f"{firer.name} has no dice left ({shot}). Get closer, or change firer.")
        return loss_odds(self, target, shot.dice)
