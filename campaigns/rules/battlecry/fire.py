"""Who may fire at whom, with how many dice, and the Fight Back that may answer it."""

from collections.abc import Sequence
from typing import ClassVar

from campaigns.engine import (
    Agenda,
    Board,
    Decision,
    Dice,
    Draft,
    ForUnit,
    Odds,
    Order,
    Overrule,
    Step,
    Unit,
    View,
    World,
    no_sight,
    see_anyway,
)
from campaigns.errors import Illegal
from campaigns.rules.battlecry.cards import FIGHT_BACK, Card, Draw, hand, spend
from campaigns.rules.battlecry.dice import Shot, loss_odds, modifiers
from campaigns.rules.battlecry.ground import Cover, Ground, ground
from campaigns.rules.battlecry.losses import strike
from campaigns.rules.battlecry.units import book, kind


def cover_of(here: Ground, target: Unit, firer: Unit) -> Cover | None:
    cover = here.cover(target.spot, target.side, firer.at)
    ruled = here.board.ruling("cover", target)
    return cover if ruled is None else (cover or Cover(1, "in cover")) if ruled else None


def out_of_range(firer: Unit, target: Unit) -> Overrule:
    """What "can't" means for fire that needs no sight."""
    return Overrule("range", (firer.id, target.id), (False, None))


def spotted(here: Ground, mortar: Unit, target: Unit) -> bool:
    """A mortar fires at any hex that one of its side's infantry units can see."""
    if (ruled := here.board.ruling("sight", mortar, target)) is not None:
        return bool(ruled)
    eyes = (u for u in here.board.army(mortar.side) if kind(here.board, u).arm == "infantry")
    return any(here.sees(unit, target) for unit in eyes if not here.aboard(unit))


def check_target(here: Ground, target: Unit) -> None:
    if target.status != "table":
        raise Illegal(f"{target} is not on the board ({target.status}). Choose another target.")
    if not here.in_front(target):
        front = here.stack(target).front
        raise Illegal(f"{target} cannot be hit while with {front}. Fire at that.")


def aim(here: Ground, firer: Unit, target: Unit, card: Card | None = None) -> Shot:
    """The shot as the two stand. Raises Illegal if there is none."""
    board, table = here.board, here.table
    check_target(here, target)
    mine, theirs = kind(board, firer), kind(board, target)
    tile, far = here.tiles[firer.spot], table.distance(firer.spot, target.spot)
    row = mine.dice(theirs, "hill" in tile.kinds)
    if not row:
        lacks = "has no AT fire" if mine.armed else "has no weapon"
        raise Illegal(f"{firer} {lacks}, so it cannot harm {target}. Choose another.")
    if ruled := board.ruling("range", firer, target):
        far = min(far, len(row)) if ruled[0] else max(far, len(row) + 1)
    if far > len(row):
        raise Illegal(
            f"{target} is out of range: {firer} reaches {table.length(len(row))} against it. "
            "Choose a nearer target."
        )
    if far > 1:
        for at in table.neighbours(firer.spot):
            if at in here.stacks and (near := here.stacks[at].front).side != firer.side:
                raise Illegal(f"{firer} is next to {near}, so it must fire at an adjacent enemy.")
    if not (spotted(here, firer, target) if mine.indirect else here.sees(firer, target)):
        who = f"None of the infantry with {firer} can" if mine.indirect else f"{firer} cannot"
        fix = see_anyway(firer, target)
        raise Illegal(f"{who} see {target}. Choose another target.", fix)
    officer = here.officer_with(firer)
    led = officer is not None and not officer.note("called")
    changes = list(modifiers(book(board), firer, target, cover_of(here, target, firer), led))
    changes += [(f"firing from {tile.name}", tile.fires)] if tile.fires else []
    if card and card.bonus and (officer or card.arm != "officer"):
        changes.append((card.name, card.bonus))
    shot = Shot("AT" if theirs.armour else "HE", row[far - 1], tuple(changes))
    if not shot.dice:
        raise Illegal(f"{firer} has no dice left against {target} ({shot}). Get closer.")
    return shot


def shots(here: Ground, firer: Unit, card: Card | None = None) -> list[tuple[Unit, Shot]]:
    """Every enemy that a unit could fire at from where it stands."""
    found, board = [], here.board
    reach = 1e9 if board.rulings else len(kind(board, firer).he) + 1
    for target in here.fronts(1 - firer.side):
        if here.table.distance(firer.spot, target.spot) <= reach:
            try:
                found.append((target, aim(here, firer, target, card)))
            except Illegal:
                continue
    return found


def shoot(world: Draft, dice: Dice, firer: Unit, target: Unit, shot: Shot, key: str) -> Agenda:
    far = world.table.length(world.distance(firer, target))
    text = f"{firer} fires at {target} in {world.table.square(target.spot)}, {far} away.\n{shot}"
    target = world.put(target.noted(fled=False))
    blow = strike(world, dice, target, shot.dice, f"{firer.id}/{key}", text, firer)
    world.tell(
        "shot",
        blow.text,
        firer.side,
        units=(firer.id,),
        target=target.id,
        paths=((firer.spot, target.spot),),
        faces=blow.faces,
        wait=True,
        vetoes=(no_sight(firer, target),),
    )
    return blow.follows


def return_fire(board: Board, unit: Unit, attacker: Unit) -> Shot | None:
    if unit.status != "table" or not ground(board).in_front(unit):
        return None
    try:
        return aim(ground(board), unit, attacker)
    except Illegal:
        return None


class Provoke(Step):
    """A unit that has survived an attack in place may fight back."""

    unit: str
    attacker: str

    def run(self, world: Draft, dice: Dice) -> Agenda:
        unit = world.units[self.unit]
        return () if unit.note("fled") else (Response(unit.side, self.unit, self.attacker),)


class FightBack(ForUnit):
    attacker: str

    def aim(self) -> str:
        return self.attacker

    def say(self, view: View) -> str:
        return "play fight-back"

    def shot(self, board: Board) -> Shot:
        return aim(ground(board), board.units[self.unit], board.units[self.attacker])

    def label(self, view: View) -> str:
        return f"Play Fight Back ({self.shot(view)})"

    def odds(self, view: View) -> Odds:
        return loss_odds(book(view), view.units[self.attacker], self.shot(view).dice)

    def run(self, world: Draft, dice: Dice) -> Agenda:
        side = world.units[self.unit].side
        spend(world, side, FIGHT_BACK)
        world.tell("order", f"The {world.name(side)} side plays Fight Back.", side)
        return (ReturnFire(self.unit, self.attacker), Draw(side, f"/{self.attacker}"))


class ReturnFire(Step):
    unit: str
    attacker: str

    def run(self, world: Draft, dice: Dice) -> Agenda:
        unit, attacker = world.units[self.unit], world.units[self.attacker]
        if shot := return_fire(world, unit, attacker):
            key = f"back/{attacker.id}/{attacker.note('fired')}"
            return shoot(world, dice, unit, attacker, shot, key)
        return ()


class Decline(Order):
    """Tells nothing, since even being asked shows that the card is held."""

    def say(self, view: View) -> str:
        return "done"

    def label(self, view: View) -> str:
        return "Do not fight back"

    def run(self, world: Draft, dice: Dice) -> Agenda:
        return ()


class Response(Decision):
    unit: str
    attacker: str

    verbs: ClassVar[dict[str, str]] = {
        "play": "play fight-back | yes: the unit fires back, and you draw at once",
        "fire": "fire: the same",
        "done": "done | no: do not",
    }

    def stands(self, world: World) -> bool:
        unit, attacker = world.units[self.unit], world.units[self.attacker]
        return FIGHT_BACK in hand(world, self.side) and bool(return_fire(world, unit, attacker))

    def text(self, view: View) -> str:
        unit, attacker = view.units[self.unit], view.units[self.attacker]
        return f"{unit} stands its ground. Play Fight Back at {attacker}?"

    def options(self, view: View) -> Sequence[Order]:
        return [Decline(), FightBack(self.unit, self.attacker)]

    def default(self, view: View) -> Order | None:
        return Decline()

    def parse(self, view: View, text: str) -> Order:
        line = " ".join(text.casefold().replace("-", " ").split())
        if line in ("y", "yes", "fight", "fight back", "play fight back"):
            return self.options(view)[1]
        return Decline() if line in ("n", "no") else super().parse(view, text)

    def read(self, view: View, verb: str, rest: str) -> Order | None:
        return self.options(view)[1] if verb == "fire" else None
