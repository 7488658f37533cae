"""Fire is automatic: every weapon shoots at its named target, or else at the nearest."""

import math
from collections.abc import Iterator, Sequence

from campaigns.engine import (
    Agenda,
    Board,
    Dice,
    Draft,
    Overrule,
    Step,
    Throw,
    Unit,
    no_sight,
    see_anyway,
)
from campaigns.engine.tape import tape
from campaigns.errors import Illegal, passes
from campaigns.records import Record
from campaigns.rules.pips.combat import NONE, Score, effect, firing, under_fire, worsened
from campaigns.rules.pips.figures import (
    GRENADE,
    SUPPRESSED,
    Weapon,
    can_harm,
    did,
    groups,
    has_grenade,
    named,
    opponents,
    vehicle,
    weapon_named,
    weapons,
)
from campaigns.rules.pips.results import Block
from campaigns.rules.pips.spotting import flash_spot, give_away
from campaigns.table import bearing, heading, off_arc


class Aim(Record):
    """One weapon's target. With no `target` the figure holds its fire."""

    unit: str
    target: str = ""
    weapon: str = ""


def cannot_fire(board: Board, unit: Unit) -> str:
    """Why a figure may not fire this turn, or ""."""
    if SUPPRESSED in unit.marks:
        return "is suppressed"
    if not weapons(board.rules, unit):
        return "has no weapon that works"
    return "is in a melee" if opponents(board, unit) else ""


def in_arc(board: Board, firer: Unit, target: Unit) -> bool:
    """A vehicle's weapons turn all round. "I can see it" settles a doubtful arc as well."""
    off = off_arc(firer.facing, bearing(firer.spot, target.spot))
    inside = off <= board.rules.tables["fire"]["arc"] + 0.01
    return bool(inside or vehicle(board.rules, firer) or board.ruling("sight", firer, target))


def in_sight(board: Board, firer: Unit, weapon: Weapon, target: Unit) -> bool:
    """A mortar needs only a friend who can see the target."""
    if not weapon.indirect or board.ruling("sight", firer, target) is not None:
        return tape(board).sees(board, firer, target)
    return any(tape(board).sees(board, friend, target) for friend in board.army(firer.side))


def check_shot(board: Board, firer: Unit, weapon: Weapon, target: Unit) -> None:
    rules, length, pair = tape(board), board.table.length, (firer.id, target.id)
    if not can_harm(rules, weapon, target):
        raise Illegal(f"The {weapon.name} of {firer} cannot harm {target}. Choose another target.")
    distance = rules.range(board, firer, target, weapon.range)
    if distance > weapon.range or (
        distance < weapon.least and not board.ruled("range", firer, target)
    ):
        least = f"from {length(weapon.least)} to " if weapon.least else ""
        raise Illegal(
            f"The {weapon.name} of {firer} reaches {least}{length(weapon.range)}; {target} is "
            f"{board.table.beyond(distance, weapon.range)} away. Move, or choose another target.",
            Overrule("range", pair, (True, None)),
            close=weapon.range < distance <= weapon.range + board.table.slack,
        )
    if not in_arc(board, firer, target):
        way = heading(bearing(firer.spot, target.spot))
        raise Illegal(
            f"{firer} faces {heading(firer.facing)}, and {target} is outside its arc. "
            f"'turn {firer.label} {way}' first.",
            see_anyway(firer, target),
        )
    if not in_sight(board, firer, weapon, target):
        seen = see_anyway(firer, target)
        raise Illegal(f"{firer} cannot see {target}. Choose another target.", seen)
    if opponents(board, target):
        raise Illegal(f"{target} is in a melee with your own men. Choose another target.")


def can_shoot(board: Board, firer: Unit, weapon: Weapon, target: Unit) -> bool:
    return passes(check_shot, board, firer, weapon, target)


def targets(board: Board, firer: Unit, weapon: Weapon, slack: float = 0.0) -> Iterator[Unit]:
    """The spotted enemies that a weapon can fire at, nearest first."""
    rules, spot, reach = tape(board), firer.spot, weapon.range + slack
    enemies = [enemy for enemy in board.army(1 - firer.side) if not enemy.hidden]
    for enemy in sorted(enemies, key=lambda enemy: math.dist(spot, enemy.spot)):
        distance = rules.range(board, firer, enemy, weapon.range)
        if board.rulings and board.ruled("range", firer, enemy):
            near = distance <= weapon.range
        else:
            near = weapon.least <= distance <= reach
        if (
            near
            and can_harm(rules, weapon, enemy)
            and in_arc(board, firer, enemy)
            and in_sight(board, firer, weapon, enemy)
            and not opponents(board, enemy)
        ):
            yield enemy


def caught(board: Board, weapon: Weapon, target: Unit, others: Sequence[Unit]) -> list[Unit]:
    """Those of some figures that are in a weapon's burst area, centred on its target."""
    radius, spot = weapon.burst / 2 + 0.01, target.spot
    near = [unit for unit in others if math.dist(unit.spot, spot) <= radius] if weapon.burst else []
    return [unit for unit in near if can_harm(board.rules, weapon, unit)]


def ordered_aim(board: Board, unit: Unit) -> Aim | None:
    aim: Aim | None = unit.note("aim") if did(board, unit, "aimed") else None
    return aim


def _aims(board: Board, firer: Unit) -> Iterator[Aim]:
    rules, order = board.rules, ordered_aim(board, firer)
    if cannot_fire(board, firer) or (order and not order.target):
        return
    chosen = board.units[order.target] if order else None
    chosen = chosen if chosen and chosen.at and not chosen.hidden else None
    throws = order and order.weapon == GRENADE and has_grenade(rules, firer)
    if chosen and throws and can_shoot(board, firer, weapon_named(rules, GRENADE), chosen):
        yield Aim(firer.id, chosen.id, GRENADE)
        return
    for weapon in weapons(rules, firer):
        if chosen and can_shoot(board, firer, weapon, chosen):
            yield Aim(firer.id, chosen.id, weapon.id)
            continue
        for enemy in targets(board, firer, weapon, board.table.slack):
            if not caught(board, weapon, enemy, board.army(firer.side)):
                yield Aim(firer.id, enemy.id, weapon.id)
                break


def teams(bursts: int, firers: int, most: int) -> list[int]:
    """How many supporters each attack on one target has. A burst weapon always throws its own."""
    attacks = max(bursts, -(-firers // (most + 1)))
    return [min(max(firers - attacks - index * most, 0), most) for index in range(attacks)]


class Volley(Step):
    """Settles who fires at whom, with the player's tape where a range is close."""

    side: int

    def run(self, world: Draft, dice: Dice) -> Agenda:
        aims = tuple(aim for unit in world.army(self.side) for aim in _aims(world, unit))
        return (Shots(self.side, aims),) if aims else ()


class Shots(Step):
    """Throws for a whole volley, then carries out its results together."""

    side: int
    aims: tuple[Aim, ...]

    def run(self, world: Draft, dice: Dice) -> Agenda:
        aims = [aim for aim in self.aims if self._stands(world, dice, aim)]
        if not aims:
            return ()
        lots = {
            unit.id: lot
            for side in (0, 1)
            for lot in groups(world.rules, world.army(side))
            for unit in lot
        }
        block, faces = Block(world, self.side, f"{world.name(self.side)} fire:"), []
        for number, team in enumerate(self._teams(world, aims, lots), 1):
            faces += self._attack(world, dice, block, number, team, lots)
        pairs = [(world.units[aim.unit], world.units[aim.target]) for aim in aims]
        for aim in aims:
            firer = world.units[aim.unit].noted(fired=world.turn)
            world.put(firer.noted(thrown=True) if aim.weapon == GRENADE else firer)
            if firer.hidden:
                give_away(world, firer, aim.weapon)
        block.close(
            # A shot by a hidden figure is known, and disputed, by its target.
            units=tuple(target.id if firer.hidden else firer.id for firer, target in pairs),
            target=aims[0].target,
            paths=tuple((flash_spot(world, f) if f.hidden else f.spot, t.spot) for f, t in pairs),
            faces=tuple(faces),
            vetoes=tuple(no_sight(firer, target) for firer, target in pairs),
        )
        return ()

    def _stands(self, world: Draft, dice: Dice, aim: Aim) -> bool:
        """A correction may have come between the aiming and the dice."""
        firer, target = world.units[aim.unit], world.units[aim.target]
        if not firer.at or not target.at or SUPPRESSED in firer.marks:
            return False
        reach = weapon_named(world.rules, aim.weapon).range
        seen = world.ruling("sight", firer, target) is not False
        return seen and tape(world).measure(world, dice, firer, target, reach)

    def _teams(
        self, world: Draft, aims: Sequence[Aim], lots: dict[str, list[Unit]]
    ) -> Iterator[list[Aim]]:
        """Those who share a target, in threes: the best weapon throws and the others support it."""
        rules = world.rules

        def rank(aim: Aim) -> tuple[bool, int]:
            weapon, firer = weapon_named(rules, aim.weapon), world.units[aim.unit]
            return not weapon.burst, -firing(rules, firer, weapon, did(world, firer, "moved")).total

        shared: dict[str, list[Aim]] = {}
        for aim in aims:
            shared.setdefault(lots[aim.target][0].id, []).append(aim)
        for lot in shared.values():
            lot.sort(key=rank)
            bursts = sum(bool(weapon_named(rules, aim.weapon).burst) for aim in lot)
            sizes = teams(bursts, len(lot), rules.tables["fire"]["supporters"])
            helpers = iter(lot[len(sizes) :])
            for lead, size in zip(lot, sizes, strict=False):
                yield [lead, *(next(helpers) for _ in range(size))]

    def _attack(
        self,
        world: Draft,
        dice: Dice,
        block: Block,
        number: int,
        team: Sequence[Aim],
        lots: dict[str, list[Unit]],
    ) -> list[int]:
        rules, side, aim = world.rules, self.side, team[0]
        firers, target = [world.units[a.unit] for a in team], world.units[aim.target]
        firer, weapon = firers[0], weapon_named(rules, aim.weapon)
        attack = firing(rules, firer, weapon, did(world, firer, "moved"))
        away = world.table.length(world.apart(firer, target))
        known = public = f"{named(firers)} at {_group(target, lots)}, {away}"
        if any(unit.hidden for unit in firers):
            unseen = f"Unspotted fire from {world.table.where(flash_spot(world, firer))}"
            who = unseen if firer.hidden else f"{firer}, with support,"
            public = f"{who} at {_group(target, lots)}"
        key, volley = f"{world.turn}/{firer.id}/{weapon.id}", f"{world.turn}/{side}/fire"
        about, text = () if firer.hidden else (firer.id, target.id), f"{public}: {attack.words()}."
        faces = list(dice.take(Throw(key, text, side, volley=volley, about=about)))
        struck = {lots[target.id][0].id: target}
        for unit in caught(world, weapon, target, world.on_table()):
            struck.setdefault(lots[unit.id][0].id, unit)
        for unit in struck.values():
            helpers = len(team) - 1 if unit is target else 0
            defence = under_fire(world, unit, firer, weapon, helpers)
            ask = f"{_group(unit, lots)} under fire: {defence.words()}."
            throw = Throw(f"{key}/{unit.id}", ask, unit.side, seen_by=unit.seen_by, volley=volley)
            (face,) = dice.take(throw)
            machine = bool(vehicle(rules, unit))
            result = effect(rules, faces[0] + attack.total, face + defence.total, machine)
            block.hit(lots[unit.id], result, firer.spot)
            against = verdict(defence, face, worsened(unit, result))
            if unit is target:
                for reader, who in ((side, known), (1 - side, public)):
                    block.say(f"  {number}. {who}: {attack.words(faces[0])} {against}", reader)
            else:
                only = unit.seen_by if result == NONE else None
                block.say(f"     The burst takes in {_group(unit, lots)}: {against}", only)
            faces += [] if unit.hidden else [face]
        return faces


def verdict(defence: Score, face: int, result: str) -> str:
    words = "no effect" if result == NONE else result.replace("-", " ")
    return f"against {defence.words(face)}: {words}."


def _group(unit: Unit, lots: dict[str, list[Unit]]) -> str:
    size = len(lots[unit.id])
    return f"{unit} in a group of {size}" if size > 1 else str(unit)
