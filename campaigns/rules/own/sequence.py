"""The turn, and the five ways of deciding who acts next."""

from campaigns.engine import (
    Agenda,
    Board,
    Call,
    Dice,
    Draft,
    EndTurn,
    Step,
    Throw,
    bring_on_reserves,
    counted,
)
from campaigns.engine.dice import ROLLED
from campaigns.rules.own.acting import at_table, ready
from campaigns.rules.own.activation import Activation
from campaigns.rules.own.markers import borne, with_count


def tokens(board: Board, side: int) -> int:
    """How many of a side's units have yet to act."""
    return int(max(len(ready(board, side)) - board.notes["passes"][side], 0))


class Turn(Step, tag="rules.own.Turn"):
    def run(self, world: Draft, dice: Dice) -> Agenda:
        world.set(turn=world.turn + 1)
        world.notes.update(passes=(0, 0), orders=0, moved="")
        world.tell("turn", f"Turn {world.turn} of {world.scenario.turns}.")
        bring_on_reserves(world)
        first = world.scenario.first
        by_side = world.rules.tables["book"]["activation"] in ("sides", "points")
        play = (SideActs(first), SideActs(1 - first)) if by_side else (NextUnit(first),)
        return (*play, Recover(), EndTurn(), self)


def _activate(world: Draft, side: int, orders: int, unit: str = "") -> Agenda:
    world.notes["orders"] = orders
    return (Activation(side, unit), Close())


class Close(Step, tag="rules.own.Close"):
    """A shot that was not taken after a move is lost."""

    def run(self, world: Draft, dice: Dice) -> Agenda:
        for unit in [unit for unit in world.units.values() if unit.note("shot")]:
            world.put(unit.noted(shot=0))
        return ()


class SideActs(Step, tag="rules.own.SideActs"):
    side: int

    def run(self, world: Draft, dice: Dice) -> Agenda:
        book, side = world.rules.tables["book"], self.side
        if book["activation"] == "sides":
            return _activate(world, side, len(world.units))
        ask = f"{world.name(side)} command points: one D{book['command_die']}."
        throw = Throw(f"{world.turn}/{side}/points", ask, side, sides=book["command_die"])
        (face,) = dice.take(throw)
        points = max(face + book["command_bonus"] + world.scenario.option(side, "command"), 1)
        world.tell("note", f"{world.name(side)}: {counted(points, 'point')}.", side, faces=(face,))
        return _activate(world, side, points)


class NextUnit(Step, tag="rules.own.NextUnit"):
    """`side` is the one that is due, where they take turns. `number` counts the turn's draws."""

    side: int
    number: int = 0

    def run(self, world: Draft, dice: Dice) -> Agenda:
        way, left = world.rules.tables["book"]["activation"], [tokens(world, s) for s in (0, 1)]
        side, unit = self.side if left[self.side] else 1 - self.side, ""
        if not any(left):
            return ()
        if way == "table" or (way == "bag" and all(left)):
            call, meanings = self._call(world, left, way == "table")
            if (word := dice.take(call)[0].removeprefix(ROLLED)) not in meanings:
                return ()
            side, unit = meanings[word]
        if unit:
            world.put(world.units[unit].noted(acted=0))
        return (*_activate(world, side, 1, unit), NextUnit(1 - side, self.number + 1))

    def _call(
        self, world: Draft, left: list[int], says: bool
    ) -> tuple[Call, dict[str, tuple[int, str]]]:
        """The question, and the side and any unit that each answer means."""
        mine = int(at_table(world, 1))
        sides = {"mine": mine, "enemy": 1 - mine}
        meanings = {word: (side, "") for word, side in sides.items() if left[side]}
        answers = [(word, world.name(side)) for word, (side, _) in meanings.items()]
        weights = {word: left[side] for word, (side, _) in meanings.items()}
        if says:
            # The table may call on a unit again.
            units = [unit for unit in world.on_table() if unit.seen_by in (None, mine)]
            meanings |= {unit.tag(mine): (unit.side, unit.id) for unit in units}
            answers += [("end", "The turn ends"), *((u.tag(mine), u.tag(mine)) for u in units)]
        text = "Who acts next?" if says else "Draw a token from the bag. Whose is it?"
        call = Call(f"{world.turn}/draw/{self.number}", text, answers=tuple(answers), always=says)
        return call.weighted(weights), meanings


class Recover(Step, tag="rules.own.Recover"):
    """A marker that ends by itself comes off once a unit has had it for a whole turn."""

    def run(self, world: Draft, dice: Dice) -> Agenda:
        for unit in world.on_table():
            passing = [key for key, row, _ in borne(world.rules, unit) if row["ends"] == "turn"]
            old = unit.note("had", ())
            for key in set(old).intersection(passing):
                unit = with_count(world.rules, unit, key, 0)
            if passing or old:
                world.put(unit.noted(had=tuple(key for key in passing if key not in old)))
        return ()
