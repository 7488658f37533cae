"""Shooting: direct, indirect and from the air."""

from typing import Any, NamedTuple

from campaigns.engine import (
    Agenda,
    Board,
    Dice,
    Draft,
    Judge,
    Overrule,
    Step,
    Throw,
    Unit,
    counted,
    no_sight,
    see_anyway,
    shot_details,
    stats,
)
from campaigns.engine.marches import halt
from campaigns.engine.tape import tape
from campaigns.errors import Illegal
from campaigns.rules.cards.bases import EVADING, class_of, facings, is_whole, pose
from campaigns.rules.cards.deck import cards, shown, spend_card
from campaigns.rules.cards.hits import Shot, aim, reach
from campaigns.rules.cards.movement import travel
from campaigns.rules.cards.observation import (
    blind,
    has_flak,
    is_roofed,
    protection,
    sight_range,
    spotters,
    wrecks,
)
from campaigns.table import bearing, off_arc


class Attack(NamedTuple):
    """An attack that the rules allow. `spotter` is the firer itself for direct fire, and None
    for an aircraft."""

    firer: Unit
    target: Unit
    spotter: Unit | None

    @property
    def direct(self) -> bool:
        return self.spotter is self.firer

    def cover(self, board: Board) -> str:
        return protection(board, self.target, self.firer.at if self.direct else None)

    def shot(self, board: Board, evading: bool = False) -> Shot:
        flak = self.spotter is None and has_flak(board, self.target)
        cover = self.cover(board) or EVADING * evading
        return aim(board.rules, self.firer, self.target, cover, flak)

    def words(self, board: Board) -> str:
        firer, target, spotter = self
        if spotter is None:
            return f"{firer} attacks {target}."
        away = board.table.length(board.apart(spotter, target))
        if self.direct:
            return f"{firer} fires at {target}, {away} away."
        return f"{firer} shells {target}, which {spotter} sees {away} away."

    def details(self) -> dict[str, Any]:
        """For an event. Whoever sees the target comes first, so "no sight" is about that unit."""
        firer, target, spotter = self
        units = [firer] if spotter is None or self.direct else [spotter, firer]
        vetoes = (no_sight(units[0], target),) * len(units)
        return shot_details([(unit, target) for unit in units]) | {"vetoes": vetoes}


def laid_on(board: Board, firer: Unit) -> str:
    """The unit that it shelled last turn, and so the only one that it may shell in this."""
    target, turn = firer.note("shelled", ("", 0))
    return str(target) if turn == board.turn - 1 else ""


def attack_on(board: Board, firer: Unit, target: Unit) -> Attack | None:
    rules = tape(board)
    if target.status != "table" or firer.status not in ("table", "support"):
        return None
    if "flies" in stats(rules, firer):
        return None if is_roofed(board, firer, target) else Attack(firer, target, None)
    if firer.at and rules.range(board, firer, target, limit := reach(rules, firer)) > limit:
        return None
    if firer.at and not blind(board, firer, target):
        return Attack(firer, target, firer)
    if "indirect" not in stats(rules, firer) or laid_on(board, firer) not in ("", target.id):
        return None
    able = [unit for unit in spotters(board, firer) if not blind(board, unit, target)]
    spotter = min(able, key=lambda unit: board.distance(unit, target), default=None)
    return Attack(firer, target, spotter) if spotter else None


def attacks(board: Board, firer: Unit) -> list[Attack]:
    """Every attack open to a unit, the nearest target first."""
    enemies = board.army(1 - firer.side)
    if "flies" not in stats(board.rules, firer):
        # The opponent asks this of every unit at every card, and most enemies are far away.
        eyes, apart = [unit.spot for unit in spotters(board, firer)], board.table.separation
        near = sight_range(board) + board.table.gap + 1
        enemies = [
            e
            for e in enemies
            if board.rulings_on(e) or any(apart(e.spot, eye) <= near for eye in eyes)
        ]
    found = [attack for enemy in enemies if (attack := attack_on(board, firer, enemy))]

    def away(attack: Attack) -> float:
        friends = [firer] if firer.at else board.army(firer.side)
        return min((board.distance(unit, attack.target) for unit in friends), default=0.0)

    return sorted(found, key=away)


def refusal(board: Board, firer: Unit, target: Unit) -> Illegal:
    """Why `attack_on` found no attack."""
    rules = tape(board)
    if "flies" in stats(rules, firer):
        return Illegal(
            f"Aircraft cannot attack {target} in woods or buildings. Choose another target.",
            see_anyway(firer, target),
        )
    if firer.at and rules.range(board, firer, target, limit := reach(rules, firer)) > limit:
        return _too_far(board, firer, target, limit, "reaches")
    if "indirect" in stats(rules, firer) and laid_on(board, firer) not in ("", target.id):
        return Illegal(
            f"{firer} shelled {board.units[laid_on(board, firer)]} last turn, and needs a turn's "
            "pause before a new target. Keep to that one, or 'pass'."
        )
    eyes = min(spotters(board, firer), key=lambda u: board.distance(u, target), default=None)
    if eyes is None:
        return Illegal(f"{firer} needs infantry or an armoured car to observe for it. Type 'pass'.")
    why, pair = blind(board, eyes, target), (eyes.id, target.id)
    if why == "range":
        fault = _too_far(board, eyes, target, sight_range(board), "sees")
    elif why == "sight":
        text = f"{eyes} cannot see {target}. Choose another target."
        fault = Illegal(text, see_anyway(eyes, target))
    else:
        text = f"{eyes} does not have {target} in its arc. Turning to 'face' it takes a card."
        fault = Illegal(text, Overrule("arc", pair, eyes.id, f"{eyes} has {target} in its arc"))
    if "indirect" not in stats(rules, firer):
        return fault
    return Illegal(f"No observer has that target in view. {fault}", fault.fix, fault.close)


def _too_far(board: Board, unit: Unit, target: Unit, limit: float, verb: str) -> Illegal:
    distance = tape(board).range(board, unit, target, limit)
    return Illegal(
        f"{unit} {verb} {board.table.length(limit)}; {target} is "
        f"{board.table.beyond(distance, limit)} away. Move closer first.",
        Overrule("range", (unit.id, target.id), (True, None)),
        close=distance <= limit + board.table.slack,
    )


class Shoot(Step, tag="rules.cards.Shoot"):
    """Throws the die, once the target has had its chance to evade.

    Both cards are spent only here, so a correction that stops the shot costs neither side one.
    """

    firer: str
    target: str

    def run(self, world: Draft, dice: Dice) -> Agenda:
        firer, target = world.units[self.firer], world.units[self.target]
        evasion = world.notes.pop("evasion", None)
        if (attack := attack_on(world, firer, target)) is None:
            world.tell("note", f"{firer} has no shot at {target} after all.", firer.side)
            return ()
        evasion = None if attack.cover(world) else evasion
        shot = attack.shot(world, evading=evasion is not None)
        text = f"{shown(cards(world)[firer.id])} {attack.words(world)}"
        key, ask = f"{world.turn}/{firer.id}/fire", f"{text} {shot.needs()}"
        pair = ((attack.spotter or firer).id, target.id)
        (face,) = dice.take(Throw(key, ask, firer.side, about=pair))
        spend_card(world, firer)
        if attack.spotter and not attack.direct:
            world.put(firer.noted(shelled=(target.id, world.turn)))
        if evasion:
            spend_card(world, target)
            halt(world, target.side, target.id)
            target = world.put(target.mark(EVADING))
        hits = shot.hits(face)
        result = suffer(world, target, hits, firer)
        text += f"\n{shot.needs()} Rolled {face}: {counted(hits, 'hit')}. {result}"
        world.tell("shot", text, firer.side, faces=(face,), wait=True, **attack.details())
        if (target := world.units[target.id]).status == "lost":
            return (Judge(),)
        if evasion and evasion.to != target.at:
            travel(world, target, evasion, f"{target} retires", "back")
        return ()


def suffer(world: Draft, target: Unit, hits: int, firer: Unit) -> str:
    """Mark the hits, and say what to do on the table."""
    rules, row = world.rules, stats(world.rules, target)
    hurt = target.but(strength=max(target.strength - hits, 0))
    broken = is_whole(rules, target) and not is_whole(rules, hurt)
    burns = (broken or not hurt.strength) and class_of(rules, target) == "armoured"
    if burns and target.spot not in wrecks(world):
        world.notes["wrecks"] = (*wrecks(world), target.spot)
    if not hurt.strength:
        world.lose(hurt)
        return f"Eliminated: {'leave it there as a wreck' if burns else 'take it off'}."
    if not broken:
        return f"It has {damage(world.put(hurt), world)}."
    way = bearing(target.spot, firer.spot) if firer.at else target.facing
    hurt = world.put(hurt.but(facing=min(facings(rules, target), key=lambda f: off_arc(f, way))))
    base = f"the {row['carried']}" if "carried" in row else "one base"
    gone = f"Leave {base} there as a wreck" if burns else f"Take off {base}"
    return f"{gone}. It has {damage(hurt, world)}{pose(rules, hurt)}."


def damage(unit: Unit, board: Board) -> str:
    """The hits that its marker die should show."""
    taken = board.rules.types[unit.type].strength - unit.strength
    if is_whole(board.rules, unit):
        return counted(taken, "hit")
    taken = board.rules.tables["bases"]["hits"] - unit.strength
    return f"{counted(taken, 'hit') if taken else 'no hits'} on its last base"
