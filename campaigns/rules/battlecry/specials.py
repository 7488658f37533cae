"""The four cards that order nobody: Short of Supplies, Rally, Reinforcements and Sharpshooter."""

from collections import Counter
from collections.abc import Sequence
from typing import ClassVar

from campaigns.engine import (
    Agenda,
    Board,
    Decision,
    Dice,
    Draft,
    Judge,
    Order,
    Step,
    Unit,
    View,
    World,
    counted,
    listed,
    no_sight,
)
from campaigns.engine.corrections import no_rally
from campaigns.engine.names import find_unit
from campaigns.engine.resiting import no_room
from campaigns.rules.battlecry.cards import hand_size
from campaigns.rules.battlecry.dice import symbols, throw
from campaigns.rules.battlecry.ground import edge, forward, ground, hexes
from campaigns.rules.battlecry.hits import enter
from campaigns.rules.battlecry.losses import remove_figures
from campaigns.rules.battlecry.units import book, kind
from campaigns.table import Point, wording

_BACK_ROW = (0.0, 0.0)


class OnUnit(Order, tag="rules.battlecry.OnUnit"):
    """An answer that is one unit, or nobody."""

    unit: str

    verb: ClassVar[str]

    def say(self, view: View) -> str:
        return f"{self.verb} {view.units[self.unit].tag(view.side)}" if self.unit else "done"


class PickUnit(Decision, tag="rules.battlecry.PickUnit"):
    answer: ClassVar[type[OnUnit]]

    def units(self, board: Board) -> list[Unit]:
        """Those that may be picked, the likeliest first."""
        raise NotImplementedError

    def stands(self, world: World) -> bool:
        return bool(self.units(world))

    def options(self, view: View) -> Sequence[Order]:
        return [self.answer(unit.id) for unit in self.units(view)]

    def default(self, view: View) -> Order | None:
        return self.options(view)[0]

    def read(self, view: View, verb: str, rest: str) -> Order | None:
        return self.answer(find_unit(view, rest.removeprefix("at ")).id)


def back_row(board: Board, side: int) -> list[Point]:
    table = hexes(board)
    return [at for at in table.cells() if not table.from_edge(at, edge(board, side))]


def supply_hex(board: Board, unit: Unit) -> Point | None:
    """The free hex of its back row that is straight behind a unit, or nearest to that."""
    row = back_row(board, unit.side)
    behind = hexes(board).on_edge(unit.spot, edge(board, unit.side))
    return None if unit.at in row else ground(board).nearest_room(unit, row, behind)


class SendBack(OnUnit, tag="rules.battlecry.SendBack"):
    verb: ClassVar[str] = "send"

    def aim(self) -> str | None:
        return self.unit or None

    def label(self, view: View) -> str:
        return f"Send {view.units[self.unit]} to its back row" if self.unit else "Send nobody"

    def run(self, world: Draft, dice: Dice) -> Agenda:
        if not self.unit or (to := supply_hex(world, unit := world.units[self.unit])) is None:
            return ()
        text = (
            f"Move {listed(ground(world).party(unit))} back to {wording.where(hexes(world), to)}."
        )
        _, mines = enter(world, unit, (to,))
        side, paths = world.notes["active"], ((unit.spot, to),)
        vetoes = no_room([world.units[unit.id]], _BACK_ROW)
        world.tell("move", text, side, units=(unit.id,), paths=paths, wait=True, vetoes=vetoes)
        return mines


class Shortage(PickUnit, tag="rules.battlecry.Shortage"):
    answer: ClassVar[type[OnUnit]] = SendBack
    verbs: ClassVar[dict[str, str]] = {"send": "send xt1: it returns to its back row"}

    def text(self, view: View) -> str:
        return "Which unit, of either side, returns to its back row?"

    def units(self, board: Board) -> list[Unit]:
        here = ground(board)
        units = [u for side in (0, 1) for u in here.fronts(side) if supply_hex(board, u)]
        return sorted(units, key=lambda u: (u.side == self.side, -board.rules.worth(u)))

    def options(self, view: View) -> Sequence[Order]:
        ideas = [*super().options(view), SendBack("")]
        return ideas[::-1] if self.units(view)[0].side == self.side else ideas


def spotter(board: Board, officer: Unit) -> Unit | None:
    here = ground(board)
    return next((u for u in here.fronts(1 - officer.side) if here.sees(u, officer)), None)


class Snipe(OnUnit, tag="rules.battlecry.Snipe"):
    verb: ClassVar[str] = "fire at"

    def aim(self) -> str:
        return self.unit

    def label(self, view: View) -> str:
        return f"Shoot at {view.units[self.unit]}"

    def run(self, world: Draft, dice: Dice) -> Agenda:
        officer, rules = world.units[self.unit], book(world)
        if officer.status != "table" or (eyes := spotter(world, officer)) is None:
            return ()
        text = f"A sharpshooter with {eyes} fires at {officer}. One die: sabres kill."
        faces = dice.take(throw(rules, f"{world.turn}/{eyes.side}/snipe", text, eyes.side))
        shown = symbols(rules, faces)[0]
        result = remove_figures(world, officer, 1) if shown == "sabres" else "A miss."
        world.tell(
            "shot",
            f"{text}\nRolled {shown}. {result}",
            eyes.side,
            units=(eyes.id,),
            target=officer.id,
            faces=faces,
            wait=True,
            vetoes=(no_sight(eyes, officer),),
        )
        return (Judge(),)


class Sharpshooter(PickUnit, tag="rules.battlecry.Sharpshooter"):
    answer: ClassVar[type[OnUnit]] = Snipe
    verbs: ClassVar[dict[str, str]] = {"fire": "fire at xo1: one die, and sabres kill"}

    def text(self, view: View) -> str:
        return "Which officer does the sharpshooter fire at?"

    def units(self, board: Board) -> list[Unit]:
        officers = (u for u in board.army(1 - self.side) if kind(board, u).arm == "officer")
        return [officer for officer in officers if spotter(board, officer)]


def arm_shown(board: Board, symbol: str) -> str:
    hits = board.rules.tables["die"]["hits"]
    return next((arm for arm in hits if hits[arm] == symbol and arm != "officer"), "")


def missing(board: Board, unit: Unit) -> int:
    """The figures lost in this battle. A Rally cannot bring back those lost in an earlier one."""
    began = next((u.strength for u in board.scenario.units if u.id == unit.id), None)
    return (began or board.rules.types[unit.type].strength) - unit.strength


class Restore(OnUnit, tag="rules.battlecry.Restore"):
    verb: ClassVar[str] = "rally"

    def actors(self) -> tuple[str, ...]:
        return (self.unit,)

    def label(self, view: View) -> str:
        return f"Add a figure to {view.units[self.unit]}"

    def run(self, world: Draft, dice: Dice) -> Agenda:
        unit = world.units[self.unit]
        world.put(unit.but(strength=unit.strength + 1))
        text = f"Add a figure to {unit}, making {unit.strength + 1}."
        vetoes = (no_rally(unit),)
        world.tell("order", text, unit.side, units=(unit.id,), wait=True, gist="", vetoes=vetoes)
        return ()


class Recovery(PickUnit, tag="rules.battlecry.Recovery"):
    arm: str

    answer: ClassVar[type[OnUnit]] = Restore
    verbs: ClassVar[dict[str, str]] = {"rally": "rally r1: it gets a figure back"}

    def text(self, view: View) -> str:
        return f"Which {self.arm} unit gets a figure back?"

    def units(self, board: Board) -> list[Unit]:
        army = (u for u in board.army(self.side) if kind(board, u).arm == self.arm)
        weak = (u for u in army if missing(board, u) > 0 and not board.ruling("no rally", u))
        return sorted(weak, key=lambda u: u.strength)


class Rally(Step, tag="rules.battlecry.Rally"):
    side: int

    def run(self, world: Draft, dice: Dice) -> Agenda:
        rules, count = book(world), hand_size(world, self.side)
        text = f"Rally: {counted(count, 'die', 'dice')}, and each symbol restores one of its arm."
        faces = dice.take(throw(rules, f"{world.turn}/{self.side}/rally", text, self.side, count))
        shown = symbols(rules, faces)
        world.tell("note", f"{text} Rolled {', '.join(shown)}.", self.side, faces=faces)
        return tuple(Recovery(self.side, arm) for s in shown if (arm := arm_shown(world, s)))


def newcomer(board: Board, side: int, arm: str) -> Unit | None:
    """A reserve of that arm, or failing that a new unit of the side's commonest type."""
    rules = book(board)

    def fits(unit: Unit) -> bool:
        its = kind(board, unit)
        return unit.side == side and its.arm == arm and not its.calls

    if reserve := next(filter(fits, board.army(side, "reserve")), None):
        return reserve
    if board.scenario.rostered:
        return None
    common = Counter(unit.type for unit in board.scenario.units if fits(unit)).most_common(1)
    made = rules.types[common[0][0] if common else rules.tables["reinforcements"][arm]]
    labels = {unit.label for unit in board.units.values() if unit.side == side}
    number = next(n for n in range(1, len(labels) + 2) if f"{made.letter}{n}" not in labels)
    label, owner = f"{made.letter}{number}", board.scenario.sides[side].id
    return Unit(f"{owner}-{label}", side, made.id, f"{made.name} {number}", label, made.strength)


class Reinforce(Step, tag="rules.battlecry.Reinforce"):
    side: int

    def run(self, world: Draft, dice: Dice) -> Agenda:
        side, rules, table = self.side, book(world), hexes(world)
        text = "Reinforcements: one die, and its symbol brings on a unit."
        faces = dice.take(throw(rules, f"{world.turn}/{side}/reinforce", text, side))
        text += f" Rolled {(shown := symbols(rules, faces)[0])}"
        unit = newcomer(world, side, arm) if (arm := arm_shown(world, shown)) else None
        columns = sorted(int(u.spot[0]) for u in world.army(side)) or [int(table.width) // 2]
        behind = table.on_edge((columns[len(columns) // 2], 0), edge(world, side))
        to = unit and ground(world).nearest_room(unit, back_row(world, side), behind)
        if not (unit and to):
            world.tell("note", f"{text}: nobody comes.", side, faces=faces)
            return ()
        strength = max(min(unit.strength, rules.types[unit.type].strength - 1), 1)
        world.put(unit.but(status="table", at=to, strength=strength, facing=forward(world, side)))
        text += f". Put {unit} in {table.square(to)}, with {counted(strength, 'figure')}."
        vetoes = no_room([world.units[unit.id]], _BACK_ROW)
        world.tell("deploy", text, side, units=(unit.id,), faces=faces, wait=True, vetoes=vetoes)
        return ()


SPECIALS: dict[str, type[Shortage | Rally | Reinforce | Sharpshooter]] = {
    "short-of-supplies": Shortage,
    "rally": Rally,
    "reinforcements": Reinforce,
    "sharpshooter": Sharpshooter,
}
