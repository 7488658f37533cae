"""What a throw does: hits, then retreats, and any mines that those lead into, which throw again."""

from collections.abc import Iterator, Sequence
from typing import Any, ClassVar, NamedTuple

from campaigns.engine import (
    Agenda,
    Board,
    Decision,
    Dice,
    Draft,
    Faces,
    ForUnit,
    Judge,
    Order,
    Step,
    Unit,
    View,
    World,
    counted,
    listed,
    no_way,
)
from campaigns.engine.moves import parse_legs
from campaigns.errors import Illegal
from campaigns.rules.battlecry.dice import hit_by, symbols, tally, throw
from campaigns.rules.battlecry.ground import edge, ground, hexes, known_mines, tiles
from campaigns.rules.battlecry.losses import remove_figures
from campaigns.rules.battlecry.movers import Choices
from campaigns.rules.battlecry.units import book, kind
from campaigns.table import Point, wording


def ignored_flags(board: Board, unit: Unit, at: Point) -> Iterator[tuple[str, int]]:
    if count := tiles(board)[at].ignores:
        yield "fieldwork", count
    if "veteran" in unit.traits:
        yield "veteran", board.rules.tables["fire"]["veteran_ignores"]


def added_flags(board: Board, unit: Unit) -> int:
    """How much further than others a unit goes, once it retreats at all."""
    return int(board.rules.tables["fire"].get("green_adds", 0)) * ("green" in unit.traits)


class Outcome(NamedTuple):
    text: str
    faces: Faces
    follows: Agenda
    gist: str | None = None


def strike(
    world: Draft,
    dice: Dice,
    target: Unit,
    count: int,
    key: str,
    text: str,
    firer: Unit | None = None,
) -> Outcome:
    """Throw at a target, and take off what is hit. `text` says what the dice are for."""
    rules, arm = book(world), kind(world, target).arm
    text = f"{text}, hitting on {' or '.join(hit_by(rules, arm))}."
    ask = throw(rules, f"{world.turn}/{key}", text, 1 - target.side, count)
    faces = dice.take(ask.but(about=(firer.id, target.id)) if firer else ask)
    hits, flags = tally(rules, arm, faces)
    lines = [f"Rolled {', '.join(symbols(rules, faces))}{'.' if hits or flags else ': no effect.'}"]
    if hits:
        lines.append(remove_figures(world, target, hits))
    if hits >= target.strength:
        return Outcome(f"{text}\n{' '.join(lines)}", faces, (Judge(),))
    for why, ignored in ignored_flags(world, target, target.spot):
        if ignored := min(ignored, flags):
            lines.append(f"It ignores {counted(ignored, 'flag')} ({why}).")
            flags -= ignored
    if flags and (added := added_flags(world, target)):
        lines.append(f"It adds {counted(added, 'flag')} (green).")
        flags += added
    lines += [f"{counted(flags, 'flag')} to retreat."] if flags else []
    outcome = Outcome(f"{text}\n{' '.join(lines)}", faces, ())
    if not flags:
        return outcome
    gist = f"{target}: {counted(flags, 'flag')}."
    return outcome._replace(follows=(Flags(target.id, flags),), gist=gist)


def enter(world: Draft, unit: Unit, path: Sequence[Point]) -> tuple[tuple[Point, ...], Agenda]:
    """Take a unit and its party along a path, as far as the first mines."""
    mined = (*known_mines(world, 0), *known_mines(world, 1))
    stop = next((index for index, at in enumerate(path, 1) if at in mined), len(path))
    for member in ground(world).party(unit):
        world.put(member.but(at=path[stop - 1]))
    return tuple(path[:stop]), (Mines(unit.id),) if path[stop - 1] in mined else ()


def forget_mines(world: Draft, at: Point) -> None:
    world.notes["mines"] = tuple(spot for spot in world.notes.get("mines", ()) if spot != at)
    for side in (0, 1):
        hidden = world.secrets[side].get("mines", ())
        if at in hidden:
            world.keep_secret(side, mines=tuple(spot for spot in hidden if spot != at))
            world.notes[f"hidden{side}"] = len(hidden) - 1


class Mines(Step, tag="rules.battlecry.Mines"):
    """Mines attack whoever enters their hex, and stay there for the next."""

    unit: str

    def run(self, world: Draft, dice: Dice) -> Agenda:
        unit = world.units[self.unit]
        if unit.status != "table":
            return ()
        at, count = unit.spot, world.rules.tables["mines"]["dice"]
        name = hexes(world).square(at)
        mark = "" if at in world.notes.get("mines", ()) else " Mark the hex as mined."
        forget_mines(world, at)
        world.notes["mines"] += (at,)
        world.put(unit.noted(halted=True))
        unit = ground(world).stack(unit).front
        text = f"Mines in {name} stop {unit}.{mark} {counted(count, 'die', 'dice')}"
        outcome = strike(world, dice, unit, count, f"{unit.id}/mines/{name}", text)
        gist = f"Mines stop {unit}. {outcome.gist or ''}".strip()
        world.tell(
            "shot",
            outcome.text,
            unit.side,
            target=unit.id,
            faces=outcome.faces,
            wait=True,
            gist=gist,
        )
        return outcome.follows


class Way(NamedTuple):
    """One way to retreat: the hexes entered, then the flags that are `blocked` or take it `off`."""

    path: tuple[Point, ...]
    blocked: int = 0
    off: bool = False


def ways_back(board: Board, unit: Unit, flags: int) -> list[Way]:
    """Each different end to a retreat, the least costly first."""
    here, barred = ground(board), board.ruled("barred", unit)
    mined = known_mines(board, unit.side)

    def onward(at: Point, path: tuple[Point, ...]) -> Iterator[Way]:
        if len(path) == flags:
            yield Way(path)
        elif not (behind := here.behind(at, unit.side)):
            yield Way(path, off=True)
        elif free := [to for to in behind if here.has_room(unit, to) and to not in barred]:
            for to in free:
                yield from onward(to, (*path, to))
        else:
            yield Way(path, flags - len(path))

    def cost(way: Way) -> tuple[int, ...]:
        end = way.path[-1] if way.path else unit.spot
        cover = here.cover(end, unit.side, None)
        mines = sum(at in mined for at in way.path)
        return (way.off, mines, way.blocked, -cover.dice if cover else 0, -here.tiles[end].fires)

    ends: dict[tuple[Point, ...], Way] = {}
    for way in sorted(onward(unit.spot, ()), key=cost):
        ends.setdefault(() if way.off else way.path[-1:], way)
    return list(ends.values())


class Flags(Step, tag="rules.battlecry.Flags"):
    unit: str
    flags: int

    def run(self, world: Draft, dice: Dice) -> Agenda:
        unit = world.units[self.unit]
        if unit.status != "table":
            return ()
        ways = ways_back(world, unit, self.flags)
        if len(ways) > 1:
            return (Retreat(unit.side, unit.id, self.flags),)
        return (FallBack(unit.id, *ways[0]),)


class FallBack(ForUnit, tag="rules.battlecry.FallBack"):
    path: tuple[Point, ...]
    blocked: int = 0
    off: bool = False

    def say(self, view: View) -> str:
        end = "off" if self.off or not self.path else f"to {hexes(view).square(self.path[-1])}"
        return f"retreat {view.units[self.unit].label} {end.lower()}"

    def label(self, view: View) -> str:
        if self.off or not self.path:
            return "Retreat off the board, and be lost"
        cost = f", losing {counted(self.blocked, 'figure')}" if self.blocked else ""
        return f"Retreat {view.viewpoint.move(None, self.path[-1])}{cost}"

    def run(self, world: Draft, dice: Dice) -> Agenda:
        unit, lines = world.units[self.unit], []
        went: tuple[Point, ...] = ()
        mines: Agenda = ()
        if self.path:
            party = listed(ground(world).party(unit))
            went, mines = enter(world, unit, self.path)
            lines.append(f"Retreat {party} to {wording.where(hexes(world), went[-1])}.")
        now = world.put(world.units[unit.id].noted(fled=bool(went), bridging=None))
        if self.off and not mines:
            lines.append(f"{unit} is driven off the {edge(world, unit.side)} edge.")
            figure = ground(world).stack(now).figure
            lines.append(remove_figures(world, now, now.strength))
            if figure and figure.id != now.id:
                if world.rules.tables["fire"].get("attached_survive"):
                    lines.append(f"{figure} stays in {hexes(world).square(figure.spot)}.")
                else:
                    lines.append(remove_figures(world, figure, figure.strength))
        elif self.blocked and not mines:
            lines += [f"The way back for {unit} is blocked."]
            lines += [remove_figures(world, now, self.blocked)]
        chose = went and len(went) == len(self.path) and world.units[unit.id].at
        world.tell(
            "move" if world.units[unit.id].at else "loss",
            " ".join(lines),
            unit.side,
            units=(unit.id,),
            paths=((unit.spot, *went),) if went else (),
            wait=True,
            gist="back" if world.units[unit.id].at else None,
            vetoes=(no_way(unit, went[-1]),) if chose else (),
        )
        return (*mines, Judge())


class Retreat(Decision, tag="rules.battlecry.Retreat"):
    """The owner chooses the way back."""

    unit: str
    flags: int

    verbs: ClassVar[dict[str, str]] = {
        "retreat": "retreat r1 to d3: one hex towards your edge for each flag",
        "move": "move r1 to d3: the same",
    }

    def text(self, view: View) -> str:
        far = hexes(view).length(self.flags)
        return f"{view.units[self.unit]} must retreat {far}. Where to?"

    def stands(self, world: World) -> bool:
        return world.units[self.unit].status == "table"

    def options(self, view: View) -> list[FallBack]:
        ways = ways_back(view, view.units[self.unit], self.flags)
        return [FallBack(self.unit, *way) for way in ways]

    def default(self, view: View) -> Order | None:
        return self.options(view)[0]

    def reach(self, view: View) -> dict[str, Any]:
        ends = [way.path[-1] for way in self.options(view) if way.path and not way.off]
        return {self.unit: Choices(view, view.units[self.unit], ends)}

    def parse(self, view: View, text: str) -> Order:
        """A hex's name alone is enough."""
        named = hexes(view).parse_square(text.strip())
        return super().parse(view, f"retreat to {text}" if named else text)

    def read(self, view: View, verb: str, rest: str) -> Order | None:
        unit = view.units[self.unit]
        if not rest:
            return self.default(view)
        if rest.endswith("off"):
            return None
        rest = rest.removeprefix(f"{unit.label} ")
        rest = f"to {rest}" if hexes(view).parse_square(rest) else rest
        rest = rest if rest.split()[1:2] == ["to"] else f"{unit.label} {rest}"
        legs = parse_legs(view, rest, lambda _: self.reach(view)[unit.id], self.side)
        for way in self.options(view):
            if [(unit.id, *way.path[-1:])] == [(leg.unit, leg.to) for leg in legs] and not way.off:
                return way
        raise Illegal(f"That is not a way back for {unit}. {self.remedy(view)}")
