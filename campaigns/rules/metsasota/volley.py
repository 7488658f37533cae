"""Direct fire: each base shoots at the nearest enemy unless a leader point says otherwise."""

from collections.abc import Iterator
from itertools import islice

from campaigns.engine import (
    Agenda,
    Board,
    Dice,
    Draft,
    Step,
    Throw,
    Unit,
    reveal,
    shot_details,
    stats,
)
from campaigns.engine.tape import tape
from campaigns.rules.metsasota.bases import PANICKING, PINNED, RELOADING
from campaigns.rules.metsasota.fire import Shot, aim, attack, reach
from campaigns.rules.metsasota.hiding import note_fire
from campaigns.table import HAIR


def cannot_fire(board: Board, unit: Unit, pinned_too: bool = True) -> str:
    """Why a base may not fire this turn, or ""."""
    limit = board.rules.tables["move"]["and_fire"]
    if "range" not in stats(board.rules, unit):
        return "does not fire"
    if PANICKING in unit.marks:
        return "is panicking"
    if RELOADING in unit.marks:
        return "fired a burst last turn"
    if unit.note("busy"):
        return str(unit.note("busy"))
    if unit.note("moved", 0) > limit + HAIR:
        return f"has moved more than {board.table.length(limit)}"
    if pinned_too and PINNED in unit.marks and not unit.note("rises"):
        return "is pinned"
    return ""


def targets(
    board: Board, firer: Unit, burst: bool = False, slack: float = 0.0, most: int | None = None
) -> list[Unit]:
    """The enemies that a base can see and reach, nearest first; or only the `most` nearest."""
    return list(islice(_sighted(board, firer, burst, slack), most))


def _sighted(board: Board, firer: Unit, burst: bool, slack: float) -> Iterator[Unit]:
    rules, side, here = tape(board), 1 - firer.side, firer.spot
    enemies = board.kept(("in view", side), lambda: [u for u in board.army(side) if not u.hidden])
    taped = any(ruling.kind == "range" for ruling in board.rulings_on(firer))

    def distance(enemy: Unit) -> float:
        return rules.range(board, firer, enemy, reach(rules, firer, enemy, burst))

    furthest = stats(rules, firer).get("burst" if burst else "range", 0) + slack
    for enemy in sorted(
        enemies, key=distance if taped else lambda u: board.table.separation(here, u.spot)
    ):
        limit = reach(rules, firer, enemy, burst)
        if (away := rules.range(board, firer, enemy, limit)) > furthest:
            return
        if limit and away <= limit + slack and rules.sees(board, firer, enemy):
            yield enemy


def shot_at(board: Board, firer: Unit, target: Unit, distance: float, burst: bool) -> Shot:
    rules = tape(board)
    piece = board.table.feature_at(target.spot, rules.shelter(target))
    where = f"{'on' if piece.kind == 'hill' else 'in'} {piece.name}" if piece else ""
    return aim(rules, firer, target, distance, rules.cover(board, target), burst, where)


class Volley(Step, tag="rules.metsasota.Volley"):
    """The farthest fire first, so that those who have closed in find the enemy pinned."""

    side: int

    def run(self, world: Draft, dice: Dice) -> Agenda:
        firers = []
        for unit in world.army(self.side):
            if not cannot_fire(world, unit) and not unit.note("holds"):
                seen = targets(world, unit, slack=world.table.slack, most=1)
                firers += [(world.distance(unit, seen[0]), unit.id)] if seen else []
        return tuple(Fire(unit) for _, unit in sorted(firers, key=lambda pair: -pair[0]))


class Fire(Step, tag="rules.metsasota.Fire"):
    unit: str

    def run(self, world: Draft, dice: Dice) -> Agenda:
        rules, firer = tape(world), world.units[self.unit]
        if firer.status != "table" or cannot_fire(world, firer):
            return ()
        burst = bool(firer.note("burst"))
        target = self._target(world, dice, firer, burst)
        if target is None and burst:
            burst, target = False, self._target(world, dice, firer, False)
        if target is None:
            return ()
        if firer.hidden:
            reveal(world, firer, "opens fire")
            return (self,)
        firer = note_fire(world, firer)
        distance = self._range(world, dice, firer, target, burst)
        shot = shot_at(world, firer, target, distance, burst)
        # A burst that can do nothing is not worth a turn's silence.
        burst = burst and not shot.certain
        away = world.table.length(distance)
        text = f"{firer} fires {'a burst ' if burst else ''}at {target}, {away} away."
        key = f"{world.turn}/{firer.id}/fire"
        volley = f"{world.turn}/{firer.side}"
        throw = Throw(key, text, firer.side, volley=volley, about=(firer.id, target.id))
        named = target.id == firer.note("target")
        why = "the leader named this target" if named else "the nearest enemy that it can see"
        result, faces = attack(world, dice, shot, target, throw)
        if burst:
            world.put(firer.mark(RELOADING).noted(burst_fired=True))
        harms = shot.certain != "none"
        details = shot_details([(firer, target)]) | {"wait": harms, "why": why if harms else ""}
        world.tell("shot", f"{text}\n{result}", firer.side, faces=faces, **details)
        if world.units[target.id].status == "lost":
            rules.settle(world)
        return ()

    def _target(self, world: Draft, dice: Dice, firer: Unit, burst: bool) -> Unit | None:
        seen = targets(world, firer, burst, world.table.slack)
        seen.sort(key=lambda enemy: enemy.id != firer.note("target"))
        for enemy in seen:
            limit = reach(world.rules, firer, enemy, burst)
            if tape(world).measure(world, dice, firer, enemy, limit):
                return enemy
        return None

    def _range(self, world: Draft, dice: Dice, firer: Unit, target: Unit, burst: bool) -> float:
        """The distance, once the tape has settled any close call that would change the shot."""
        rules = tape(world)
        distance = rules.range(world, firer, target, reach(rules, firer, target, burst))
        for limit in rules.bands(firer, target)[:-1]:
            near, far = (shot_at(world, firer, target, d, burst) for d in (limit, limit + 0.1))
            if near.effects != far.effects:
                if rules.measure(world, dice, firer, target, limit):
                    return min(distance, limit)
                distance = max(distance, limit + 0.1)
        return distance
