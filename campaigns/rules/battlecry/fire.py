"""Who may fire at whom, and with how many dice."""

from campaigns.engine import Agenda, Board, Dice, Draft, Overrule, Unit, see_anyway, shot_details
from campaigns.errors import Illegal
from campaigns.rules.battlecry.card_types import Card
from campaigns.rules.battlecry.dice import Shot, modifiers
from campaigns.rules.battlecry.ground import Cover, Ground, ground
from campaigns.rules.battlecry.hits import strike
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
    outcome = strike(world, dice, target, shot.dice, f"{firer.id}/{key}", text, firer)
    details = shot_details([(firer, target)])
    world.tell(
        "shot",
        outcome.text,
        firer.side,
        faces=outcome.faces,
        wait=True,
        gist=outcome.gist,
        **details,
    )
    return outcome.follows


def return_fire(board: Board, unit: Unit, attacker: Unit) -> Shot | None:
    if unit.status != "table" or not ground(board).in_front(unit):
        return None
    try:
        return aim(ground(board), unit, attacker)
    except Illegal:
        return None
