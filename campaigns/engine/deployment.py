"""Setting up: a side is lined up for the player, who shifts what they like and says "done"."""

from collections import Counter
from collections.abc import Sequence
from typing import Any, ClassVar

from campaigns.engine.battle_rules import presenter, rules_of
from campaigns.engine.dice import Dice
from campaigns.engine.moves import Leg, Mover, parse_legs
from campaigns.engine.orders import Done, ForLegs, ForSide
from campaigns.engine.position import Agenda, Decision, Order, Step
from campaigns.engine.resiting import no_room
from campaigns.engine.room import check_room, full_places
from campaigns.engine.scenario import Scenario
from campaigns.engine.units import HIDDEN, Unit
from campaigns.engine.world import Board, Draft, View, World
from campaigns.errors import Illegal
from campaigns.table import HAIR, Point, inward, wording


def deployments(scenario: Scenario) -> Agenda:
    """Both sides deploy, the side that moves first going last."""
    sides = (1 - scenario.first, scenario.first)
    if not scenario.under_way:
        return tuple(map(LineUp, sides))
    waiting = {unit.side for unit in scenario.units if unit.status == "waiting" and not unit.at}
    return (TakeUp(), *(LineUp(side) for side in sides if side in waiting))


class TakeUp(Step, tag="engine.TakeUp"):
    """Takes the units as they stand on the real table, with their markers beside them."""

    def run(self, world: Draft, dice: Dice) -> Agenda:
        for unit in world.on_table():
            world.put(unit.unmark(HIDDEN).but(marked=presenter(world).markers(unit)))
        rules_of(world).settle(world)
        return ()


def setting_out(board: Board, units: Sequence[Unit]) -> str:
    """A set-up list: each unit by its distance from two edges."""
    table, rules = board.table, rules_of(board)
    lines = []
    for unit in units:
        kind = rules.types[unit.type].name
        who = f"{unit}" if kind.casefold() in unit.name.casefold() else f"{unit}, {kind}"
        facts = [wording.from_edges(table, unit.spot) + rules.presenter.pose(unit)]
        facts += [piece.name for piece in table.features_at(unit.spot)[:1]] + rules.presenter.state(
            unit
        )
        name = f"{table.square(unit.spot)}, " if table.hexes else ""
        lines.append(f"  {who}: {name}{'; '.join(facts)}")
    return "\n".join(lines)


def zone_placer(board: Board, unit: Unit) -> Mover:
    return rules_of(board).placer(board, unit, board.scenario.sides[unit.side].zone)


def _in_zone(board: Board, unit: Unit) -> bool:
    army = board.scenario.sides[unit.side]
    depth = board.table.from_edge(unit.spot, unit.edge or army.edge)
    return army.zone[0] - HAIR <= depth <= army.zone[1] + HAIR


def line_up(board: Board, units: Sequence[Unit], along: float = 0.5) -> tuple[Leg, ...]:
    """Units side by side at the front of their zone, some way along it."""
    legs: list[Leg] = []
    for unit in units:
        placer = zone_placer(board, unit)
        taken = {leg.to for leg in legs}
        if full := full_places(board, unit.side, (), taken):
            taken |= {spot for spot in placer.spots() if board.table.place_at(spot) in full}
        edge = unit.edge or board.scenario.sides[unit.side].edge
        legs.append(Leg(unit.id, _nearest(board, placer.spots(), taken, edge, along, front=True)))
    return tuple(legs)


def entry_spot(board: Board, unit: Unit) -> Point:
    """Where a reserve comes on: near the middle of its edge, but not on top of an enemy."""
    table, edge = board.table, unit.edge or board.scenario.sides[unit.side].edge
    placer, clear = (
        rules_of(board).placer(board, unit, (0, 1e9)),
        max(table.grid, 2 * table.spacing),
    )
    near = [u.spot for u in board.army(1 - unit.side) if table.from_edge(u.spot, edge) < 2 * clear]
    crowded = {s for s in placer.spots() if any(table.distance(s, at) < clear for at in near)}
    spot = _nearest(board, placer.spots(), crowded, edge, 0.5, front=False)
    if board.rules.tables["battle"].get("reserves_get_out") and (
        better := _better_entries(board, placer, edge, spot)
    ):
        return _nearest(board, better, crowded, edge, 0.5, front=False)
    return spot


def _better_entries(board: Board, placer: Mover, edge: str, spot: Point) -> list[Point]:
    """Free spots by an edge that lead to more objectives than one does, or to more of the table."""
    table, regions = board.table, placer.regions()
    sizes = Counter(regions.values())
    if len(sizes) < 2:
        return []
    goals = Counter(
        region
        for goal in board.scenario.objectives
        for region in {n for at, n in regions.items() if table.distance(at, goal.at) <= goal.radius}
    )

    def prospects(at: Point) -> tuple[int, int]:
        region = regions.get(at, -1)
        return goals[region], 0 if goals[region] else sizes[region]

    # It must still come in over its own edge, and not land beyond what shuts that off.
    rank = min(table.from_edge(at, edge) for at in regions)
    entered = {
        n for at, n in regions.items() if table.from_edge(at, edge) < rank + table.spacing - HAIR
    }
    spots = [
        at
        for at in placer.spots()
        if regions[at] in entered and table.from_edge(at, edge) <= rank + 2 * table.spacing
    ]
    best = max(map(prospects, spots), default=(0, 0))
    return [at for at in spots if prospects(at) == best] if best > prospects(spot) else []


def _nearest(
    board: Board, free: Sequence[Point], taken: set[Point], edge: str, along: float, front: bool
) -> Point:
    table = board.table
    anchor = table.on_edge((table.width * along, table.depth * along), edge)
    lean = -1.0 if front else 4.0
    spots = [spot for spot in free if spot not in taken] or free or [anchor]
    return min(spots, key=lambda s: table.distance(s, anchor) + lean * table.from_edge(s, edge))


class Deploy(ForLegs, ForSide, tag="engine.Deploy"):
    def label(self, view: View) -> str:
        squares = dict.fromkeys(view.table.square(leg.to) for leg in self.legs)
        return f"Deploy in {', '.join(squares)}"

    def run(self, world: Draft, dice: Dice) -> Agenda:
        facing = inward(world.scenario.sides[self.side].edge)
        placed = []
        for leg in self.legs:
            unit = world.units[leg.unit].unmark(HIDDEN).but(status="table", at=leg.to)
            unit = world.rules.faced(unit, leg.facings or (facing,))
            placed.append(
                world.put(unit.mark(HIDDEN) if rules_of(world).hides(world, unit) else unit)
            )
        text = f"Set out your units:\n{setting_out(world, placed)}"
        world.tell("deploy", text, self.side, seen_by=self.side, units=self.actors())
        return (Deployment(self.side),)


class Ready(Done, tag="engine.Ready"):
    caption: ClassVar[str] = "Finish deploying"

    def run(self, world: Draft, dice: Dice) -> Agenda:
        army = world.army(self.side)
        seen = [unit for unit in army if not unit.hidden]
        lines = [f"Set out the {world.name(self.side)} units:", setting_out(world, seen)]
        gist = None
        if len(seen) < len(army):
            gist = f"{'Some' if seen else 'All'} {world.name(self.side)} units are hidden."
            lines = lines if seen else []
            lines.append(
                f"Keep {'the other' if seen else 'all'} {world.name(self.side)} units off the "
                "table: they are hidden until you are told to place them."
            )
        ids = tuple(unit.id for unit in seen)
        zone = world.scenario.sides[self.side].zone
        # One that the scenario has stood outside its zone keeps to that part of the table.
        vetoes = tuple(
            veto.but(zone=zone) if _in_zone(world, unit) else veto
            for unit, veto in zip(seen, no_room(seen), strict=True)
        )
        details = {"seen_by": 1 - self.side, "units": ids, "wait": bool(seen), "vetoes": vetoes}
        world.tell("deploy", "\n".join(lines), self.side, gist=gist, **details)
        for unit in army:
            world.put(unit.but(marked=presenter(world).markers(unit)))
        rules_of(world).settle(world)
        return ()


class Deployment(Decision, tag="engine.Deployment"):
    """The player's chance to shift a line-up."""

    verbs: ClassVar[dict[str, str]] = {
        "move": "move r1 r2 to mill wood | move h1 to d1 | move r1 to 42,10: shift units, for free",
        "done": "done: finish deploying",
    }

    def text(self, view: View) -> str:
        army, table = view.scenario.sides[self.side], view.table
        zone = wording.zone(table, *army.zone)
        return f"Deploy {zone} the {army.edge} edge. Move any unit, or keep this line-up."

    def options(self, view: View) -> Sequence[Order]:
        return [Ready(self.side)]

    def default(self, view: View) -> Order | None:
        return Ready(self.side)

    def forced(self, view: View) -> Order | None:
        return None

    def reach(self, view: View) -> dict[str, Any]:
        return {unit.id: zone_placer(view, unit) for unit in view.friends}

    def read(self, view: View, verb: str, rest: str) -> Order | None:
        if verb != "move":
            return None
        return Deploy(self.side, parse_legs(view, rest, lambda u: zone_placer(view, u), self.side))

    def check(self, view: View, order: Order) -> None:
        if not isinstance(order, Deploy) or order.side != self.side:
            super().check(view, order)
            return
        for leg in order.legs:
            unit = view.units[leg.unit]
            if unit.side != self.side or unit.status not in ("waiting", "table"):
                raise Illegal(f"{unit} does not deploy now ({unit.status}). Choose another unit.")
            zone_placer(view, unit).check(leg.to)
        check_room(view, {leg.unit: leg.to for leg in order.legs})


class LineUp(Deployment, tag="engine.LineUp"):
    """Places every waiting unit at once."""

    def by_staff(self) -> bool:
        return True

    def default(self, view: View) -> Order | None:
        return None

    def options(self, view: View) -> Sequence[Order]:
        if not (waiting := view.army(self.side, "waiting")):
            return [Deploy(self.side, tuple(Leg(u.id, u.spot, (u.facing,)) for u in view.friends))]
        return [Deploy(self.side, line_up(view, waiting, along)) for along in (0.5, 0.25, 0.75)]

    def stands(self, world: World) -> bool:
        return bool(world.army(self.side, "waiting") or world.army(self.side))

    def check(self, view: View, order: Order) -> None:
        waiting = view.army(self.side, "waiting")
        if not waiting and order in self.options(view):
            return
        if not isinstance(order, Deploy) or any(u.id not in order.actors() for u in waiting):
            raise Illegal("Every unit needs a place. Deploy them all in one order.")
        super().check(view, order)
