"""The turn: each side in its turn rolls its points, spends them, and fires."""

from collections.abc import Iterator

from campaigns.engine import (
    Agenda,
    Board,
    Dice,
    Draft,
    EndTurn,
    Judge,
    Markers,
    Step,
    Throw,
    begin_turn,
    counted,
)
from campaigns.rules.metsasota.bases import (
    IN_COMMAND,
    PANICKING,
    PINNED,
    RELOADING,
    SHAKEN,
    UNDER_FIRE,
    is_pinned,
    leader,
    points,
)
from campaigns.rules.metsasota.command import Command
from campaigns.rules.metsasota.hiding import hide_bases


class Turn(Step, tag="rules.metsasota.Turn"):
    def run(self, world: Draft, dice: Dice) -> Agenda:
        begin_turn(world)
        first, second = world.scenario.first, 1 - world.scenario.first
        return (
            *(RollPoints(first), Command(first), Recover(first), Markers(), Judge()),
            *(RollPoints(second), Command(second), Recover(second), EndTurn()),
            Turn(),
        )


def _penalties(board: Board, side: int) -> Iterator[tuple[str, int]]:
    command, chief = board.rules.tables["command"], leader(board, side)
    if change := board.scenario.option(side, "command"):
        yield "command", change
    if chief is None or chief.type != "leader":
        yield "no leader", command["lost_leader"]
    if chief and (is_pinned(chief) or PANICKING in chief.marks):
        yield "leader pinned", command["pinned"]
    elif chief and UNDER_FIRE in chief.marks:
        yield "leader under fire", command["under_fire"]


class RollPoints(Step, tag="rules.metsasota.RollPoints"):
    side: int

    def run(self, world: Draft, dice: Dice) -> Agenda:
        side, saved = self.side, points(world, self.side)
        title = f"{world.name(side)} turn {world.turn} of {world.scenario.turns}."
        world.notes["spare"] = 0
        began_led = any(u.type == "leader" for u in world.army(side, "lost"))
        was_led = world.notes.get(f"led{side}", began_led)
        fallen = leader(world, side) is None and was_led
        heir = None
        if leader(world, side) is None and (army := world.army(side)):
            heir = world.put(army[0].mark(IN_COMMAND))
        world.notes[f"led{side}"] = True
        # After a shelling, the working would tell the enemy whether it had found a hidden leader.
        chief, shelled = leader(world, side), world.notes.pop(f"shelled{side}", False)
        secret = side if shelled and chief and chief.hidden else None
        if fallen:
            working = bare = f"The leader is gone: no new points, {saved} saved."
        else:
            working = self._roll(world, dice, secret)
            total = points(world, side)
            bare = f"Leader points: {total} to spend, thrown out of your sight."
        world.tell("turn", f"{title} {working}", side, seen_by=secret, gist=title)
        if secret is not None:
            world.tell("turn", f"{title} {bare}", side, seen_by=1 - side, gist=title)
        if heir:
            world.tell("note", f"{heir} takes command.", side, seen_by=heir.seen_by)
        return ()

    def _roll(self, world: Draft, dice: Dice, seen_by: int | None) -> str:
        side, saved = self.side, points(world, self.side)
        sides = world.scenario.option(side, "leader_die")
        ask = f"{world.name(side)} leader points: one D{sides}."
        throw = Throw(f"{world.turn}/{side}/points", ask, side, seen_by=seen_by, sides=sides)
        (face,) = dice.take(throw)
        penalties = list(_penalties(world, side))
        total = saved + max(face + sum(value for _, value in penalties), 0)
        world.notes[f"points{side}"] = total
        parts = [f"rolled {face}", *(f"{value:+d} {why}" for why, value in penalties)]
        parts += [f"{saved} saved"] if saved else []
        return f"Leader points: {', '.join(parts)}, {total} to spend."


class Recover(Step, tag="rules.metsasota.Recover"):
    """Quiet bases hide, orders lapse, and enemy pins that the side did not keep up lift."""

    side: int

    def run(self, world: Draft, dice: Dice) -> Agenda:
        hide_bases(world, self.side)
        for unit in world.army(self.side) + world.army(self.side, "support"):
            lapsed = [UNDER_FIRE] if unit.note("burst_fired") else [UNDER_FIRE, RELOADING]
            world.put(unit.unmark(*lapsed).but(notes=None))
        for unit in world.army(1 - self.side):
            if is_pinned(unit) and UNDER_FIRE not in unit.marks:
                world.put(unit.unmark(PINNED, SHAKEN))
        world.notes["spare"] = 0
        if left := points(world, self.side):
            world.tell("note", f"Keeps {counted(left, 'point')}.", self.side, gist="")
        return ()
