"""Fire is automatic: every weapon shoots at its named target, or else at the nearest."""

from collections.abc import Iterator, Sequence

from campaigns.engine import (
    Agenda,
    Board,
    Dice,
    Draft,
    Step,
    Throw,
    Unit,
    shot_details,
)
from campaigns.engine.tape import tape
from campaigns.records import Record
from campaigns.rules.pips.combat import NONE, Score, effect, firing, under_fire, worsened
from campaigns.rules.pips.figures import (
    GRENADE,
    SUPPRESSED,
    did,
    groups,
    has_grenade,
    named,
    plays,
    vehicle,
    weapon_named,
    weapons,
)
from campaigns.rules.pips.results import Block
from campaigns.rules.pips.spotting import flash_mark, flash_spot, give_away
from campaigns.rules.pips.targets import can_shoot, cannot_fire, caught, targets
from campaigns.table import Point, wording


class Aim(Record, tag="rules.pips.Aim"):
    """One weapon's target. With no `target` the figure holds its fire.

    Those who fire `together` at one target share throws, with all but the best as supporters.
    """

    unit: str
    target: str = ""
    weapon: str = ""
    together: bool = False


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
            yield Aim(firer.id, chosen.id, weapon.id, bool(order and order.together))
            continue
        for enemy in targets(board, firer, weapon, board.table.slack):
            if not caught(board, weapon, enemy, board.army(firer.side)):
                yield Aim(firer.id, enemy.id, weapon.id)
                break


def teams(bursts: int, firers: int, most: int) -> list[int]:
    """How many supporters each attack on one target has. A burst weapon always throws its own."""
    attacks = max(bursts, -(-firers // (most + 1)))
    return [min(max(firers - attacks - index * most, 0), most) for index in range(attacks)]


class Volley(Step, tag="rules.pips.Volley"):
    """Settles who fires at whom, with the player's tape where a range is close."""

    side: int

    def run(self, world: Draft, dice: Dice) -> Agenda:
        aims = tuple(aim for unit in world.army(self.side) for aim in _aims(world, unit))
        return (Shots(self.side, aims),) if aims else ()


class Shots(Step, tag="rules.pips.Shots"):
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
        # A shot by a hidden figure is known, and disputed, by its target.
        units = tuple(target.id if firer.hidden else firer.id for firer, target in pairs)
        details = shot_details([(f.but(at=_seen_at(world, f)), target) for f, target in pairs])
        block.close(faces=tuple(faces), **details | {"units": units})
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
        """Who makes each attack. Together they go in threes: the best throws, and two support."""
        rules = world.rules

        def rank(aim: Aim) -> tuple[bool, int]:
            weapon, firer = weapon_named(rules, aim.weapon), world.units[aim.unit]
            return not weapon.burst, -firing(rules, firer, weapon, did(world, firer, "moved")).total

        shared: dict[str, list[Aim]] = {}
        for aim in aims:
            shared.setdefault(lots[aim.target][0].id, []).append(aim)
        for lot in shared.values():
            lot.sort(key=rank)
            if plays(rules, "each_figure_fires"):
                yield from ([aim] for aim in lot if not aim.together)
                lot = [aim for aim in lot if aim.together]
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
            unseen = f"Unspotted fire from {wording.where(world.table, flash_spot(world, firer))}"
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


def _seen_at(board: Board, firer: Unit) -> Point:
    return flash_mark(board.table, flash_spot(board, firer)) if firer.hidden else firer.spot


def verdict(defence: Score, face: int, result: str) -> str:
    words = "no effect" if result == NONE else result.replace("-", " ")
    return f"against {defence.words(face)}: {words}."


def _group(unit: Unit, lots: dict[str, list[Unit]]) -> str:
    size = len(lots[unit.id])
    return f"{unit} in a group of {size}" if size > 1 else str(unit)
