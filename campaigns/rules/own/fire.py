"""Shots and assaults: the program names them, and the player says what they did."""

from campaigns.engine import (
    Agenda,
    Board,
    Dice,
    Draft,
    Judge,
    Step,
    Unit,
    counted,
    listed,
    reveal,
    rules_of,
    shot_details,
    stats,
)
from campaigns.engine.corrections import no_contact
from campaigns.engine.dice import ROLLED
from campaigns.engine.tape import tape
from campaigns.rules.own.acting import at_table, order_name, spend
from campaigns.rules.own.estimates import ASSAULT, Shot
from campaigns.rules.own.markers import (
    count,
    failure,
    has_stance,
    hindrance,
    stances,
    stopped_by,
    with_count,
)
from campaigns.rules.own.results import Harm, Outcome, read_harm


def spotters(board: Board, firer: Unit) -> list[Unit]:
    """Those whose sight a unit may fire by, besides its own."""
    if not stats(board.rules, firer)["indirect"]:
        return []
    return [unit for unit in board.army(firer.side) if stats(board.rules, unit)["spots"]]


def has_shot(board: Board, firer: Unit, target: Unit) -> bool:
    rules, limit = tape(board), stats(board.rules, firer)["range"]
    if not (firer.at and target.at and limit) or target.hidden or stopped_by(rules, firer, "fire"):
        return False
    if rules.range(board, firer, target, limit) > limit:
        return False
    if (ruled := board.ruling("sight", firer, target)) is not None:
        return bool(ruled)
    return any(rules.sees(board, eye, target) for eye in (firer, *spotters(board, firer)))


def aim(board: Board, firer: Unit, target: Unit, share: float = 1.0, close: bool = False) -> Shot:
    cover = ASSAULT if close else tape(board).cover(board, target)
    return Shot(board.rules, board.learned, firer, target, board.apart(firer, target), cover, share)


def defence(board: Board, unit: Unit) -> float:
    """The share of its strength with which a unit fights back. Markers weaken it."""
    return 1 / (1 + hindrance(board.rules, unit))


def targets(board: Board, firer: Unit) -> list[Unit]:
    """Those that it can fire at, nearest first. The player's rules may hurt more than ours do."""
    found = [enemy for enemy in board.army(1 - firer.side) if has_shot(board, firer, enemy)]
    if not at_table(board, firer.side):
        found = [enemy for enemy in found if aim(board, firer, enemy).odds()]
    return sorted(found, key=lambda enemy: board.distance(firer, enemy))


def put_back(world: Draft, unit: Unit) -> str:
    """Undo the move of a unit that failed its order, and say so."""
    start = unit.note("came_from") if unit.note("acted") == world.turn else unit.at
    world.put(unit.but(at=start).noted(shot=0))
    return f"{unit} failed its order{'' if start == unit.at else ', and goes back'}."


class Shoot(Step, tag="rules.own.Shoot"):
    """`how` is "order" (the unit's whole order), "moved", "ambush", "assault" or "defence".

    Nothing is spent until the result is in, so a correction that stops the shot costs nothing.
    `said` is the result, if it came with the order.
    """

    firer: str
    target: str
    how: str
    order: str = ""
    said: str = ""

    def run(self, world: Draft, dice: Dice) -> Agenda:
        firer, target = world.units[self.firer], world.units[self.target]
        close, rules = self.how in (ASSAULT, "defence"), world.rules
        if not (firer.at and target.at and (close or has_shot(world, firer, target))):
            return ()
        if close and world.ruling("contact", firer, target) is False:
            return ()
        mine = at_table(world, firer.side)
        shares = {"moved": firer.note("shot"), "defence": defence(world, firer)}
        share = rules.tables["orders"][self.order]["fire"] if self.how == "order" else 1.0
        shot = aim(world, firer, target, shares.get(self.how, share), close)
        odds = shot.odds(failure(rules, firer) if self.how == "order" else 0.0)
        text = self._words(world, firer, target)
        call = Outcome.of(rules, target, odds, not mine and self.how not in ("ambush", "defence"))
        key = f"{world.turn}/{firer.id}/{self.how}/{target.id}"
        about = () if close else (firer.id, target.id)
        call = call.but(key=key, text=f"{text} What does it do?", side=firer.side, about=about)
        face = self.said or dice.take(call)[0]
        harm = read_harm(face.removeprefix(ROLLED), call.left, call.markers)
        if not (rolled := face.startswith(ROLLED)):
            world.notes["learned"] = shot.taught(
                harm, only_hits=mine and self.how in ("order", "moved")
            )
        if self.how == "order":
            firer = spend(world, firer, self.order)
        firer = world.put(firer.noted(shot=0).unmark(*stances(rules) * (self.how == "ambush")))
        result = put_back(world, firer) if harm.failed else _suffer(world, target, harm)
        details = shot_details([(firer, target)])
        details |= {"vetoes": (no_contact(firer, target),)} if close else {}
        gist = result if harm.failed else None
        world.tell("shot", f"{text} {result}", firer.side, wait=rolled, gist=gist, **details)
        rules_of(world).settle(world)
        answered = self.how == ASSAULT and not harm.failed
        return (*[Shoot(target.id, firer.id, "defence")] * answered, Judge())

    def _words(self, board: Board, firer: Unit, target: Unit) -> str:
        if self.how == "defence":
            return f"{firer} fights back against {target}."
        piece = board.table.feature_at(target.spot, tape(board).shelter(target))
        covered = tape(board).cover(board, target)
        place = "in the open" if not covered else f"in {piece.name}" if piece else "in cover"
        name = order_name(board, self.order)
        if self.how == ASSAULT:
            return f"{firer}: {name}, and assault {target}, {place}."
        deed = name if name.casefold().endswith(("fire", "shoot")) else f"{name}, firing"
        away = board.table.length(board.apart(firer, target))
        return f"{firer}: {deed} at {target}, {place}, {away} away."


def _suffer(world: Draft, target: Unit, harm: Harm) -> str:
    rules, rows = world.rules, world.rules.tables["markers"]
    if harm.men == target.strength:
        world.lose(target.but(strength=0))
        return "Destroyed."
    markers = {key: 1 for key, row in rows.items() if harm.men and row["with_losses"]}
    markers |= dict(harm.markers)
    for key, number in markers.items():
        target = with_count(rules, target, key, count(target, key) + number)
    world.put(target.but(strength=target.strength - harm.men))
    done = [f"loses {counted(harm.men, 'man', 'men')}"] * bool(harm.men)
    done += [f"is marked {listed(rows[key]['name'] for key in markers)}"] * bool(markers)
    return f"It {listed(done)}." if done else "No effect."


class Spring(Step, tag="rules.own.Spring"):
    """Those in ambush fire, one by one, at a unit that has moved into their sight."""

    target: str
    passed: tuple[str, ...] = ()

    def run(self, world: Draft, dice: Dice) -> Agenda:
        target, orders = world.units[self.target], world.rules.tables["orders"]
        for unit in world.army(1 - target.side):
            waits = has_stance(world.rules, unit, "ambush") and unit.id not in self.passed
            if (
                waits
                and has_shot(world, unit, target)
                and aim(world, unit, target).means()[0] > 0.1
            ):
                reveal(world, unit, "fires from ambush")
                order = min(unit.marks.intersection(orders))
                rest = self.but(passed=(*self.passed, unit.id))
                return (Shoot(unit.id, target.id, "ambush", order), rest)
        return ()
