"""Off-board fire: an observer's or an officer's request, and the barrage that answers it."""

from fractions import Fraction
from typing import ClassVar

from campaigns.engine import Agenda, AtUnit, Board, Dice, Draft, Odds, Step, Unit, View
from campaigns.errors import Illegal
from campaigns.rules.battlecry.actions import Action
from campaigns.rules.battlecry.dice import Shot, loss_odds, modifiers, symbols, throw
from campaigns.rules.battlecry.fire import check_target, cover_of, out_of_range
from campaigns.rules.battlecry.ground import ground, hexes
from campaigns.rules.battlecry.hits import strike
from campaigns.rules.battlecry.units import book, kind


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


class Call(AtUnit, Action, tag="rules.battlecry.Call"):
    """An observer or an officer asks for off-board fire."""

    verb: ClassVar[str] = "call"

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
            gist=f"{unit} calls {battery}{'' if comes else ': no answer'}.",
            vetoes=(out_of_range(unit, target),),
        )
        return (Barrage(battery.id, target.id),) if comes else ()


class Barrage(Step, tag="rules.battlecry.Barrage"):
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
        outcome = strike(world, dice, target, shot.dice, f"{battery.id}/fire", text)
        world.tell(
            "shot",
            outcome.text,
            battery.side,
            target=target.id,
            faces=outcome.faces,
            wait=True,
            gist=outcome.gist,
        )
        return outcome.follows
