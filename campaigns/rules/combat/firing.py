"""A side's decision in the fire phase: name any targets, then fire everything."""

from collections.abc import Iterator, Sequence
from typing import ClassVar

from campaigns.engine import (
    Agenda,
    Board,
    Dice,
    Done,
    Draft,
    ForSide,
    ForUnits,
    Odds,
    Order,
    Phase,
    View,
    World,
    counted,
    listed,
    rules_of,
)
from campaigns.engine.names import on_table
from campaigns.errors import Illegal, Unreadable
from campaigns.rules.combat.models import is_vehicle
from campaigns.rules.combat.parsing import find_models, read_shots
from campaigns.rules.combat.targets import (
    Fireplan,
    Pair,
    Weapon,
    check_shot,
    in_order,
    reach,
    slot,
    targets,
    weapons,
)
from campaigns.rules.combat.volley import EndVolley, Fire

_SHOWN = 8


def unordered(board: Board, side: int) -> list[Weapon]:
    """The weapons that have been told neither a target nor to hold."""
    aimed = {slot(board, pair) for pair in board.notes.get("aims", ())}
    free = (unit for unit in board.army(side) if unit.id not in board.notes.get("held", ()))
    return [w for w in weapons(board, free) if (w.firer.id, w.armour) not in aimed]


def planned(board: Board, side: int) -> tuple[Pair, ...]:
    """The shots that "done" fires: those named, and the best of what is left for the rest."""
    plan = Fireplan(board)
    lapsed = []
    for pair in board.notes.get("aims", ()):
        firer, target = (board.units[unit] for unit in pair)
        weapon = Weapon(firer, is_vehicle(board.rules, target))
        if firer.status != "table":
            continue
        if target in (seen := targets(board, weapon)):
            plan.add(weapon, target, seen)
        else:
            lapsed.append(weapon)
    return in_order(board, plan.share(lapsed + unordered(board, side)))


def _say(view: View, pairs: Sequence[Pair]) -> str:
    units = view.units
    return " and ".join(f"{units[a].label} at {units[b].tag(view.side)}" for a, b in pairs)


def _fire(world: Draft, side: int, pairs: Sequence[Pair]) -> Agenda:
    world.notes.update(aims=(), held=())
    return (*(Fire(*pair) for pair in pairs), EndVolley(side))


class OpenFire(Done, tag="rules.combat.OpenFire"):
    caption: ClassVar[str] = "Fire: whoever has no order takes his best target"

    def run(self, world: Draft, dice: Dice) -> Agenda:
        return _fire(world, self.side, planned(world, self.side))


class Aim(ForSide, tag="rules.combat.Aim"):
    """Names targets. Nothing is thrown until the side is done."""

    pairs: tuple[Pair, ...]

    def actors(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(firer for firer, _ in self.pairs))

    def aim(self) -> str | None:
        return self.pairs[0][1] if self.pairs else None

    def say(self, view: View) -> str:
        return f"fire {_say(view, self.pairs)}"

    def label(self, view: View) -> str:
        return "; ".join(f"{view.units[a]} fires at {view.units[b]}" for a, b in self.pairs)

    def odds(self, view: View) -> Odds:
        if len(self.pairs) != 1:
            return {}
        return rules_of(view).odds_now(view, *(view.units[unit] for unit in self.pairs[0]))

    def check(self, view: View) -> None:
        used = set()
        for pair in self.pairs:
            if pair[1] not in view.units or view.units[pair[1]].side == self.side:
                raise Illegal("Name one of your models, then an enemy: 'fire r1 at xr2'.")
            check_shot(view, firer := view.units[pair[0]], view.units[pair[1]])
            if slot(view, pair) in used:
                raise Illegal(f"{firer} has two targets for one weapon. Leave one out.")
            used.add(slot(view, pair))

    def run(self, world: Draft, dice: Dice) -> Agenda:
        aims = {slot(world, pair): pair for pair in (*world.notes.get("aims", ()), *self.pairs)}
        held = tuple(unit for unit in world.notes.get("held", ()) if unit not in self.actors())
        world.notes.update(aims=tuple(aims.values()), held=held)
        return ()


class Volley(Aim, tag="rules.combat.Volley"):
    """These shots and no others, at once."""

    ends_phase: ClassVar[bool] = True

    def say(self, view: View) -> str:
        return f"volley {_say(view, self.pairs)}".strip()

    def label(self, view: View) -> str:
        return f"Fire {counted(len(self.pairs), 'weapon')}" if self.pairs else "Hold all fire"

    def run(self, world: Draft, dice: Dice) -> Agenda:
        return _fire(world, self.side, self.pairs)


class HoldFire(ForUnits, ForSide, tag="rules.combat.HoldFire"):
    verb: ClassVar[str] = "hold"

    def label(self, view: View) -> str:
        return f"No fire from {listed(self.members(view))}"

    def run(self, world: Draft, dice: Dice) -> Agenda:
        aims = tuple(pair for pair in world.notes.get("aims", ()) if pair[0] not in self.units)
        world.notes.update(aims=aims, held=(*world.notes.get("held", ()), *self.units))
        return ()


class Firing(Phase, tag="rules.combat.Firing"):
    verbs: ClassVar[dict[str, str]] = {
        "fire": "fire r1 at xr2 | fire able at xm1 xr1-xr4: name targets; the rest pick their own",
        "hold": "hold p1 | hold able: they do not fire this turn",
        "volley": "volley r1 at xr2 and t1 at xt1: fire these shots now, and no others",
        "done": "done: fire; whoever has no order takes his best target",
    }

    takes: ClassVar[tuple[type[Order], ...]] = (Aim, HoldFire)
    refusal: ClassVar[str] = "That is not an order to fire."

    def finish(self) -> Order:
        return OpenFire(self.side)

    def text(self, view: View) -> str:
        if not (pairs := planned(view, self.side)):
            return "Nobody is set to fire. Name a shot, or press Enter."
        firers: dict[str, list[str]] = {}
        for firer, target in pairs:
            firers.setdefault(view.units[target].tag(view.side), []).append(view.units[firer].label)
        shots = [f"{' '.join(labels)} at {target}" for target, labels in firers.items()]
        if len(shots) > _SHOWN:
            shots[_SHOWN - 1 :] = [f"and at {len(shots) - _SHOWN + 1} more"]
        return f"Your fire: {'; '.join(shots)}. Enter fires, or name other targets first."

    def stands(self, world: World) -> bool:
        return bool(world.army(self.side) or world.notes.get("aims") or world.notes.get("held"))

    def forced(self, view: View) -> Order | None:
        """Skipped only when nothing is in range: the player may see what the program does not."""
        in_range = any(
            is_vehicle(view.rules, enemy) == weapon.armour
            and view.apart(weapon.firer, enemy) <= reach(view, weapon) + view.table.slack
            for weapon in weapons(view, view.friends)
            for enemy in view.enemies
        )
        return None if in_range else OpenFire(self.side)

    def ideas(self, view: View) -> Iterator[Order]:
        pairs = [(w.firer.id, t.id) for w in unordered(view, self.side) for t in targets(view, w)]
        yield from (Aim(self.side, (pair,)) for pair in pairs)
        yield from (HoldFire(self.side, (unit,)) for unit in dict.fromkeys(a for a, _ in pairs))

    def read_order(self, view: View, verb: str, rest: str) -> Order:
        if verb == "hold":
            held = find_models(view, rest.removeprefix("fire").strip() or "all", self.side)
            return HoldFire(self.side, tuple(on_table(unit).id for unit in held))
        pairs = read_shots(view, rest)
        if verb == "fire" and not pairs:
            raise Unreadable("Say who fires at whom, such as 'fire r1 at xr2'.")
        return (Aim if verb == "fire" else Volley)(self.side, tuple(pairs))
