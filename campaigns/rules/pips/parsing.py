"""Orders as players type them."""

import re
from collections.abc import Callable, Sequence

from campaigns.engine import Leg, Order, Unit, View
from campaigns.engine.moves import clauses, destination, facings_at, parse_facings
from campaigns.engine.names import find_spot, find_unit, find_units, on_table, split_at
from campaigns.errors import Illegal, Unreadable
from campaigns.rules.pips.assault import Assault
from campaigns.rules.pips.combat import searching
from campaigns.rules.pips.figures import (
    ABANDONED,
    GRENADE,
    SUPPRESSED,
    facing_for,
    group_of,
    groups,
    has_grenade,
    weapon_named,
    weapons,
)
from campaigns.rules.pips.fire_orders import Direct, OpenFire
from campaigns.rules.pips.marches import can_move, cannot_move
from campaigns.rules.pips.move_orders import Face, Move, Withdraw, group_move
from campaigns.rules.pips.movement import March, marching
from campaigns.rules.pips.orders import Rally, Spot, can_spot
from campaigns.rules.pips.spotting import flash_mark, flashes, overlooked
from campaigns.rules.pips.squads import purse
from campaigns.rules.pips.targets import can_shoot, cannot_fire
from campaigns.rules.pips.volley import Aim
from campaigns.table import Point, wording
from campaigns.table.compass import parse_heading


def figures(view: View, text: str, able: Callable[[Unit], bool] = lambda unit: True) -> list[Unit]:
    """The figures named. "r1+" adds those that touch r1.

    "all", a squad or a range such as r1-r9 stands for those of them that are `able`.
    """
    text = re.sub(
        r"(?:\bgroup (?=\S+\d\b)|(?=\b[a-z]+\d+\+))([a-z]+\d+)\+?",
        lambda m: " ".join(
            u.label for u in group_of(view, on_table(find_unit(view, m[1], view.side)))
        ),
        text.strip(),
    )
    everyone = text in ("all", "everyone", "squad")
    units = view.friends if everyone else find_units(view, text, view.side)
    spelt_out = all(re.search(rf"(?<![\w-]){unit.label}(?![\w-])", text) for unit in units)
    if not spelt_out:
        units = [unit for unit in units if unit.at and able(unit)] or units
    if not units:
        raise Illegal("You have nobody on the table. Type 'done'.")
    return [on_table(unit) for unit in units]


def _movers(view: View, text: str) -> list[Unit]:
    units = figures(view, text, lambda unit: not cannot_move(view, unit))
    return [can_move(view, unit) for unit in units]


def _ids(units: Sequence[Unit]) -> tuple[str, ...]:
    return tuple(unit.id for unit in units)


def read_move(view: View, text: str, apart: bool = False) -> Order:
    """Those named who touch each other keep their formation, unless told to go `apart`."""
    legs: dict[str, Leg] = {}
    for who, where, facing in clauses(text):
        units = _movers(view, who)
        lots = [[unit] for unit in units] if apart else groups(view.rules, units)
        for lot in lots:
            taken = [leg.to for leg in legs.values()]
            mover = marching(view, lot)
            to = destination(view, mover, where, taken, alone=len(lots) == 1 and not apart)
            facings = facings_at(view, to, facing)[:1]
            legs |= {leg.unit: leg for leg in group_move(lot, to, facings).legs}
    return Move(tuple(legs.values()))


def read_spread(view: View, text: str) -> Order:
    """Opening out: to a place, or with none, every other figure a short step from where it is."""
    if re.search(r" (to|into|towards?) ", text):
        return read_move(view, text, apart=True)
    legs: list[Leg] = []
    for lot in groups(view.rules, _movers(view, text)):
        staying: list[Unit] = []
        for unit in lot:
            if len(groups(view.rules, [*staying, unit])) > len(staying):
                staying.append(unit)
                continue
            stride = March(view, unit)
            scores = -stride.effort() + 3 * stride.easy()
            if to := stride.best(scores, stride.free([leg.to for leg in legs])):
                legs.append(Leg(unit.id, to, (unit.facing,)))
    if not legs:
        raise Illegal("None of those touch each other. Name a group, such as 'spread r1+'.")
    return Move(tuple(legs))


def read_turn(view: View, text: str) -> Order:
    who, way = split_at(text, ["to face", "facing", "towards?", "to", "at"])
    if not re.search(r" (to|facing|towards?|at) ", text):
        who, _, way = text.rpartition(" ")
    if not who or not way:
        raise Unreadable("Say who turns which way, such as 'turn r1 ne' or 'turn r1 to xr2'.")
    units = _movers(view, who)
    if parse_heading(way) is not None or re.fullmatch(r"[\d.]+", way):
        return Face(_ids(units), parse_facings(way)[0])
    return Face(_ids(units), facing_for(view.rules, units[0].spot, find_spot(view, way)))


def _who_and_whom(text: str, example: str) -> tuple[str, str]:
    if " with " in text:
        whom, _, who = text.partition(" with ")
    elif re.search(r"(^| )(at|on) ", text):
        who, whom = split_at(text, ["at", "on"])
    else:
        who, _, whom = text.rpartition(" ")
    if not whom.strip():
        raise Unreadable(f"Say who and at whom, such as '{example}'.")
    return who.strip(), whom.strip()


def read_assault(view: View, text: str) -> Order:
    who, whom = _who_and_whom(text, "assault r1 r2 at xr3")
    return Assault(_ids(_movers(view, who)), find_unit(view, whom, 1 - view.side).id)


def lookout(view: View, at: Point, among: Sequence[Unit]) -> list[Unit]:
    """The figure or group best placed to search an area, of those that have a point to spend."""
    able = [unit for unit in among if can_spot(view, unit) and purse(view, view.side, unit.group)]

    def merit(lot: list[Unit]) -> float:
        seen = max(int(overlooked(view, unit.spot, at).sum()) for unit in lot)
        scores = [searching(view, unit, len(lot) - 1) for unit in lot]
        return seen * 1.3 ** max(mine.total - theirs.total for mine, theirs in scores)

    best = max(groups(view.rules, able), key=merit, default=[])
    return best if best and merit(best) else []


def read_spot(view: View, text: str) -> Order:
    """With nobody named the best lookout searches; with no place, where fire last came from."""
    both = re.search(r"(^| )(at|on|with) ", text)
    who, where = _who_and_whom(text, "spot r1 at mill wood") if both else ("", text)
    if not where and not (known := flashes(view, 1 - view.side)):
        raise Unreadable("Say where to search, such as 'spot mill wood' or 'spot r1 at d4'.")
    at = find_spot(view, where) if where else flash_mark(view.table, known[-1].at)
    if who:
        return Spot(_ids(figures(view, who, lambda unit: can_spot(view, unit))), at)
    if not (lot := lookout(view, at, view.friends)):
        raise Illegal(
            f"Nobody with a point to spend can search {wording.where(view.table, at)}. "
            "Move someone to where he can see it, or search next turn."
        )
    return Spot(_ids(lot), at)


def read_rally(view: View, text: str) -> Order:
    """A figure's suppressed neighbours come with it, for the same two points."""
    down = [unit for unit in view.friends if SUPPRESSED in unit.marks]
    units = figures(view, text or "all", lambda unit: unit in down)
    lots = [lot for lot in groups(view.rules, down) if any(unit in units for unit in lot)]
    return Rally(tuple(dict.fromkeys(_ids([*units, *(unit for lot in lots for unit in lot)]))))


def read_man(view: View, text: str) -> Order:
    crew = can_move(view, find_unit(view, text, view.side))
    if ABANDONED not in crew.marks:
        raise Illegal(f"{crew} has not abandoned a weapon. Name a crew that has.")
    stride, at = March(view, crew), crew.note("weapon_at", crew.spot)
    at = (at[0], at[1] + 0.1) if at == crew.at else at
    return Move((Leg(crew.id, at if stride.allows(at) else stride.toward(at, ())),))


def _aims(view: View, text: str, thrown: bool = False) -> tuple[Aim, ...]:
    aims: dict[str, Aim] = {}
    for clause in re.split(r"(?:,| and) (?=.* at )", text) if text.count(" at ") > 1 else [text]:
        clause, together = re.subn(r" together(?= at |$)", "", clause)
        weapon = GRENADE if thrown or re.search(r" with (a )?grenades?$", clause) else ""
        clause = re.sub(r" with (a )?grenades?$", "", clause)
        who, whom = _who_and_whom(clause, "fire r1 r2 at xr3")
        if not who and not whom.startswith("x") and " at " not in f" {clause}":
            raise Unreadable("Say at whom, such as 'fire r1 at xr3'. 'done' fires at the nearest.")
        for aim in _aim(view, who or "all", whom, weapon):
            aims[aim.unit] = aim.but(together=bool(together and aim.target))
    return tuple(aims.values())


def _aim(view: View, who: str, whom: str, weapon: str) -> list[Aim]:
    if whom == "nobody":
        return [Aim(unit.id) for unit in figures(view, who)]
    rules, target = view.rules, on_table(find_unit(view, whom, 1 - view.side))

    def able(unit: Unit) -> bool:
        arms = weapons(rules, unit)
        if weapon:
            arms = [weapon_named(rules, GRENADE)] if has_grenade(rules, unit) else []
        return not cannot_fire(view, unit) and any(can_shoot(view, unit, w, target) for w in arms)

    return [Aim(unit.id, target.id, weapon) for unit in figures(view, who, able)]


def read_order(view: View, verb: str, text: str) -> Order:
    side = view.side
    if verb == "volley":
        return OpenFire(side, _aims(view, text) if text else ())
    if verb in ("fire", "throw"):
        return Direct(side, _aims(view, text, thrown=verb == "throw"))
    if verb == "hold":
        return Direct(side, tuple(Aim(unit.id) for unit in figures(view, text or "all")))
    if verb == "withdraw":
        return Withdraw(_ids(_movers(view, text)))
    readers: dict[str, Callable[[View, str], Order]] = {
        "move": read_move,
        "spread": read_spread,
        "turn": read_turn,
        "assault": read_assault,
        "spot": read_spot,
        "rally": read_rally,
        "man": read_man,
    }
    return readers[verb](view, text)
