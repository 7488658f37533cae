"""Combat actions: firing, calling for off-board fire, and getting on or off a transport."""

from collections.abc import Iterator
from fractions import Fraction

from campaigns.engine import (
    Agenda,
    Board,
    Dice,
    Draft,
    ForUnit,
    Odds,
    Step,
    Unit,
    View,
    listed,
    no_way,
)
from campaigns.errors import Illegal
from campaigns.rules.battlecry.cards import Card, cannot_order, in_play, leader_of, order
from campaigns.rules.battlecry.dice import Shot, loss_odds, modifiers, symbols, throw
from campaigns.rules.battlecry.fire import (
    Provoke,
    aim,
    check_target,
    cover_of,
    out_of_range,
    shoot,
    shots,
)
from campaigns.rules.battlecry.ground import ground, hexes
from campaigns.rules.battlecry.losses import enter, strike
from campaigns.rules.battlecry.movement import UnitOrder, need_order
from campaigns.rules.battlecry.units import book, kind
from campaigns.table import Point


def spent(card: Card, unit: Unit) -> str:
    """Why a unit has no combat action left, or ""."""
    if not card.shots:
        return f"may not fight on {card.name}"
    return "has acted already" if unit.note("busy") or unit.note("fired", 0) >= card.shots else ""


def cannot_fire(board: Board, card: Card, unit: Unit) -> str:
    if ground(board).aboard(unit):
        return "is aboard its transport"
    if unit.note("entered"):
        return f"has just entered {unit.note('entered')}"
    if unit.note("moved") and kind(board, unit).moves_or_fires:
        return "may move or fire, and has moved"
    return spent(card, unit)


class Action(UnitOrder, ForUnit):
    def actor(self, board: Board, fires: bool) -> Unit:
        """The unit, if it has an order and its combat action."""
        unit, card = board.units[self.unit], in_play(board)
        need_order(board, leader_of(board, unit))
        if why := cannot_fire(board, card, unit) if fires else spent(card, unit):
            raise Illegal(f"{unit} {why}. Choose another unit, or type 'done'.")
        return unit

    def run(self, world: Draft, dice: Dice) -> Agenda:
        # A correction made while the dice were awaited, or an earlier shot, may have ruled it out.
        if not self.allowed(world):
            return ()
        return self.act(world, dice, world.put(world.units[self.unit].noted(bridging=None)))

    def act(self, world: Draft, dice: Dice, unit: Unit) -> Agenda:
        raise NotImplementedError


class Fire(Action):
    target: str

    def aim(self) -> str:
        return self.target

    def say(self, view: View) -> str:
        return f"fire {view.units[self.unit].label} at {view.units[self.target].tag(view.side)}"

    def label(self, view: View) -> str:
        return f"Fire {view.units[self.unit]} at {view.units[self.target]} ({self.shot(view)})"

    def shot(self, board: Board) -> Shot:
        return aim(ground(board), board.units[self.unit], board.units[self.target], in_play(board))

    def odds(self, view: View) -> Odds:
        return loss_odds(book(view), view.units[self.target], self.shot(view).dice)

    def check(self, view: Board) -> None:
        self.actor(view, fires=True)
        self.shot(view)

    def act(self, world: Draft, dice: Dice, unit: Unit) -> Agenda:
        shot, count = self.shot(world), unit.note("fired", 0) + 1
        if any(why == "officer" for why, _ in shot.modifiers):
            # Leading the unit's fire is his combat action.
            officer = ground(world).officer_with(unit)
            assert officer is not None
            world.put(officer.noted(busy=True))
        unit = world.put(unit.noted(fired=count))
        follows = shoot(world, dice, unit, world.units[self.target], shot, f"fire{count}")
        return (*follows, Provoke(self.target, self.unit))


def batteries(board: Board, side: int) -> list[Unit]:
    """The off-board guns that have not fired this turn, the heaviest first."""
    free = [unit for unit in board.army(side, "support") if not unit.note("fired")]
    return sorted(free, key=lambda unit: -kind(board, unit).he[0])


def barrage(board: Board, battery: Unit, target: Unit) -> Shot:
    theirs, cover = kind(board, target), cover_of(ground(board), target, battery)
    changes = tuple(modifiers(book(board), battery, target, cover, False))
    return Shot("AT" if theirs.armour else "HE", kind(board, battery).dice(theirs)[0], changes)


def answered_on(board: Board, caller: Unit, sees: bool) -> tuple[str, ...]:
    """The faces on which a request succeeds."""
    calls = kind(board, caller).calls
    return tuple(board.rules.tables["requests"].get(calls if sees else f"{calls}_blind", ()))


def request_odds(board: Board, wanted: tuple[str, ...]) -> Fraction:
    faces = board.rules.tables["die"]["faces"]
    return Fraction(sum(face in wanted for face in faces), len(faces))


class Call(Action):
    """An observer or an officer asks for off-board fire."""

    target: str

    def aim(self) -> str:
        return self.target

    def say(self, view: View) -> str:
        return f"call {view.units[self.unit].label} at {view.units[self.target].tag(view.side)}"

    def label(self, view: View) -> str:
        who, whom = view.units[self.unit], view.units[self.target]
        return f"Have {who} call fire on {whom} (needs {' or '.join(self.wanted(view))})"

    def wanted(self, board: Board) -> tuple[str, ...]:
        caller = board.units[self.unit]
        return answered_on(board, caller, ground(board).sees(caller, board.units[self.target]))

    def shot(self, board: Board) -> Shot:
        target = board.units[self.target]
        return barrage(board, batteries(board, 1 - target.side)[0], target)

    def odds(self, view: View) -> Odds:
        comes = request_odds(view, self.wanted(view))
        lands = loss_odds(book(view), view.units[self.target], self.shot(view).dice)
        return {lost: p * comes + (1 - comes) * (lost == "0") for lost, p in lands.items()}

    def check(self, view: Board) -> None:
        caller, target = self.actor(view, fires=True), view.units[self.target]
        if not kind(view, caller).calls:
            raise Illegal(f"{caller} is no observer or officer. Use 'fire' for a unit's own guns.")
        if not batteries(view, caller.side):
            raise Illegal("You have no off-board guns free this turn. Choose another order.")
        check_target(ground(view), target)
        if (view.ruling("range", caller, target) or (True,))[0] is False:
            raise Illegal(f"{target} is out of reach of {caller}. Choose another target.")
        if not self.wanted(view):
            raise Illegal(f"{caller} cannot see {target}, and an officer must. Choose another.")
        if not self.shot(view).dice:
            raise Illegal(f"The guns have no dice left against {target}. Choose another target.")

    def act(self, world: Draft, dice: Dice, unit: Unit) -> Agenda:
        rules, target, wanted = book(world), world.units[self.target], self.wanted(world)
        battery = batteries(world, unit.side)[0]
        text = f"{unit} calls {battery} onto {target}. One die: needs {' or '.join(wanted)}."
        faces = dice.take(throw(rules, f"{world.turn}/{unit.id}/call", text, unit.side))
        world.put(unit.noted(busy=True, called=True))
        comes = (shown := symbols(rules, faces)[0]) in wanted
        world.tell(
            "order",
            f"{text} Rolled {shown}: {'on its way' if comes else 'no answer'}.",
            unit.side,
            units=(unit.id,),
            target=target.id,
            faces=faces,
            wait=comes,
            vetoes=(out_of_range(unit, target),),
        )
        return (Barrage(battery.id, target.id),) if comes else ()


class Barrage(Step):
    battery: str
    target: str

    def run(self, world: Draft, dice: Dice) -> Agenda:
        battery, target = (
            world.put(world.units[self.battery].noted(fired=1)),
            world.units[self.target],
        )
        if target.status != "table" or not (shot := barrage(world, battery, target)).dice:
            return ()
        text = f"{battery} strikes {target} in {hexes(world).square(target.spot)}.\n{shot}"
        blow = strike(world, dice, target, shot.dice, f"{battery.id}/fire", text)
        world.tell("shot", blow.text, battery.side, target=target.id, faces=blow.faces, wait=True)
        return blow.follows


class Load(Action):
    transport: str

    def say(self, view: View) -> str:
        return f"load {view.units[self.unit].label} on {view.units[self.transport].label}"

    def label(self, view: View) -> str:
        return f"Load {view.units[self.unit]} on {view.units[self.transport]}"

    def check(self, view: Board) -> None:
        unit, transport, here = self.actor(view, False), view.units[self.transport], ground(view)
        if not (kind(view, unit).rides and kind(view, transport).carries):
            raise Illegal("Only infantry loads, on a truck or a half-track. Type 'load r1 on v1'.")
        near = transport.at and view.distance(unit, transport) == 1 and not here.aboard(unit)
        if not near or transport.side != unit.side or transport.at in view.ruled("barred", unit):
            raise Illegal(f"{unit} is not on foot next to {transport}. Bring them together first.")
        if not all(here.stack(transport).joined(view, member) for member in here.party(unit)):
            raise Illegal(f"{transport} has no room. Unload it first.")

    def act(self, world: Draft, dice: Dice, unit: Unit) -> Agenda:
        transport = world.units[self.transport]
        unit = world.put(unit.noted(busy=True))
        party = ground(world).party(unit)
        for member in party:
            world.put(member.but(at=transport.at))
        text = f"Load {listed(party)} on {transport} in {hexes(world).square(transport.spot)}."
        paths, vetoes = ((unit.spot, transport.spot),), (no_way(unit, transport.spot),)
        world.tell("move", text, unit.side, units=(unit.id,), paths=paths, wait=True, vetoes=vetoes)
        return ()


class Unload(Action):
    to: Point

    def say(self, view: View) -> str:
        return f"unload {view.units[self.unit].label} to {hexes(view).square(self.to).lower()}"

    def label(self, view: View) -> str:
        return f"Unload {view.units[self.unit]} to {hexes(view).where(self.to)}"

    def check(self, view: Board) -> None:
        unit = self.actor(view, False)
        if not ground(view).aboard(unit):
            raise Illegal(f"{unit} is not aboard a transport. Use 'move'.")
        if self.to not in exits(view, unit):
            raise Illegal(f"{unit} unloads into a free hex next to its transport. Choose one.")

    def act(self, world: Draft, dice: Dice, unit: Unit) -> Agenda:
        _, mines = enter(world, world.put(unit.noted(busy=True)), (self.to,))
        text = f"Unload {unit} to {hexes(world).where(self.to)}."
        paths, vetoes = ((unit.spot, self.to),), (no_way(unit, self.to),)
        world.tell("move", text, unit.side, units=(unit.id,), paths=paths, wait=True, vetoes=vetoes)
        return mines


def exits(board: Board, unit: Unit) -> list[Point]:
    here, barred = ground(board), board.ruled("barred", unit)
    around = here.table.neighbours(unit.spot)
    return [at for at in around if here.has_room(unit, at) and at not in barred]


def attacks(board: Board, unit: Unit) -> list[Fire | Call]:
    """Every attack that a unit could make now, given an order."""
    card, here = in_play(board), ground(board)
    if cannot_order(board, card, leader_of(board, unit)) or cannot_fire(board, card, unit):
        return []
    if not kind(board, unit).calls:
        return [Fire(unit.id, target.id) for target, _ in shots(here, unit, card)]
    targets = here.fronts(1 - unit.side) if batteries(board, unit.side) else []
    return [call for target in targets if (call := Call(unit.id, target.id)).allowed(board)]


def transfers(board: Board, unit: Unit) -> Iterator[Load | Unload]:
    here = ground(board)
    ideas: list[Load | Unload] = []
    if here.aboard(unit):
        ideas += [Unload(unit.id, to) for to in exits(board, unit)]
    elif kind(board, unit).rides:
        ideas += [Load(unit.id, u.id) for u in here.fronts(unit.side) if kind(board, u).carries]
    return (idea for idea in ideas if idea.allowed(board))


def promise(board: Board, attack: Fire | Call) -> float:
    """How much of its target an attack should take, with a kill counting twice."""
    target = board.units[attack.target]
    odds = loss_odds(book(board), target, attack.shot(board).dice)
    share = sum(int(lost) * float(p) for lost, p in odds.items()) / target.strength
    comes = request_odds(board, attack.wanted(board)) if isinstance(attack, Call) else 1
    return float(comes) * (share + float(odds.get(str(target.strength), 0)))


class Declare(UnitOrder):
    """Orders a unit, and names the combat action that it is to take once all have moved."""

    action: Action

    def actors(self) -> tuple[str, ...]:
        return self.action.actors()

    def aim(self) -> str | Point | None:
        return self.action.aim()

    def say(self, view: View) -> str:
        return self.action.say(view)

    def label(self, view: View) -> str:
        return self.action.label(view)

    def odds(self, view: View) -> Odds:
        return self.action.odds(view)

    def check(self, view: Board) -> None:
        self.action.check(view)
        unit = view.units[self.action.unit]
        if unit.note("declared", 0) >= in_play(view).shots:
            raise Illegal(f"{unit} has its order already. Type 'done' to carry it out.")

    def run(self, world: Draft, dice: Dice) -> Agenda:
        order(world, leader_of(world, world.units[self.action.unit]))
        unit = world.units[self.action.unit]
        world.put(unit.noted(declared=unit.note("declared", 0) + 1))
        world.notes["plans"] = (*world.notes.get("plans", ()), self.action)
        text = f"{unit} is ordered, and acts once all have moved."
        world.tell("order", text, unit.side, units=(unit.id,))
        return ()
