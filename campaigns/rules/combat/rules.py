"""COMBAT! as the engine sees it."""

from collections.abc import Hashable, Mapping, Sequence
from random import Random
from typing import Any, ClassVar

from campaigns.engine import (
    Agenda,
    Board,
    Draft,
    Odds,
    Scenario,
    Stride,
    TapeRules,
    Unit,
    View,
    counted,
    deployments,
    stats,
)
from campaigns.errors import Illegal
from campaigns.rules.combat import passengers, shots
from campaigns.rules.combat.models import (
    DISARMED,
    IMMOBILISED,
    LAMED,
    SPENT,
    VETERAN,
    body,
    is_stuck,
    is_vehicle,
)
from campaigns.rules.combat.models import passengers as aboard
from campaigns.rules.combat.sequence import Turn
from campaigns.rules.combat.targets import no_weapon
from campaigns.table import Table
from campaigns.table.routes import Going


class Combat(TapeRules, tag="rules.combat.Combat"):
    id: ClassVar[str] = "combat"
    name: ClassVar[str] = "COMBAT!"
    credit: ClassVar[str] = "The two-page COMBAT!, in MWAN 92 (1998, © Hal Thinglum)"
    unit: ClassVar[str] = "in"
    states: ClassVar[tuple[str, ...]] = (LAMED, IMMOBILISED, DISARMED, SPENT)
    lasting: ClassVar[tuple[str, ...]] = (LAMED, IMMOBILISED, DISARMED)
    traits: ClassVar[tuple[str, ...]] = (VETERAN,)
    terrain: ClassVar[tuple[str, ...]] = (
        *("wood", "building", "hill", "rocks", "orchard", "field", "hedge", "wall", "trench"),
        *("swamp", "lake", "river", "road", "bridge", "ford"),
    )
    odds_tags: ClassVar[tuple[str, ...]] = ("high-cover", "low-cover", "hull-down")
    reference: ClassVar[str] = """\
Each turn: the lower roll moves first, both move, both fire, then all losses come off together.
Men move 5". Panzer III 15; Sherman, Panther and 251 18; Stuart 21; M3 half-track 28.
Small arms hit on 1-5 to 5", 1-4 to 10", 1-3 to 25" (the SMG's limit), 1-2 to 50" (the rifle's),
  1 to 75". An SMG fires two shots and an MG three, at men within 2" of each other.
Where: 1 head, 3 chest: dead. 2 shoulders, 4 stomach: out. 5 thigh, 6 leg: lamed; twice is out.
High cover (building, wall, trench) saves 3-6. Low (wood, hedge, rocks, orchard, hill) saves 4-6.
Guns hit on 1-5 to 10", 1-4 to 25", 1-3 to 50", 1-2 to 75"; a Panther's one better beyond 10".
A bazooka hits on 1-4 to 5", 1-2 to 10". A Panzerfaust hits on 1-3 to 5", once.
Where: 1-2 turret: disarmed; 3-5 hull: destroyed; both only if pierced. 6 track: immobilised.
Hull-down (hill, wall, hedge, trench) saves 3-6. Small arms do not harm armour.
A half-track carries ten men, who neither fire nor are fired at."""

    def opening(self, scenario: Scenario) -> Agenda:
        return (*deployments(scenario), Turn())

    def lay_table(self, rng: Random, country: str) -> Table:
        table, width = super().lay_table(rng, country), float(self.tables["battle"]["lining"])
        pieces = (f.but(width=width) if f.kind in ("hedge", "wall") else f for f in table.features)
        return table.but(features=tuple(pieces))

    def muster(self, rng: Random) -> list[dict[str, Any]]:
        army = self.tables["army"]
        squads = zip(army["squads"].items(), rng.choice(army["extras"]), strict=True)
        men = [
            {"type": kind, "group": squad}
            for (squad, kinds), extra in squads
            for kind in (*kinds, extra)
        ]
        return men + [{"type": kind} for kind in rng.choice(army["vehicles"])]

    def going(self, unit: Unit) -> Going:
        going = self.tables["going"][body(self, unit)]
        return Going(tuple(going["slow"].items()), going["barred"])

    def stride(self, board: Board, unit: Unit) -> Stride:
        base = self.tables["battle"]["vehicle_base"] if is_vehicle(self, unit) else self.base
        return Stride(board, unit, self.going(unit), base, stats(self, unit)["speed"])

    def pace(self, unit: Unit) -> float:
        return 0.0 if is_stuck(unit) else float(stats(self, unit)["speed"])

    def shelter(self, unit: Unit) -> Mapping[str, str]:
        kinds: Mapping[str, str] = self.tables["shelter"][body(self, unit)]
        return kinds

    def bands(self, firer: Unit, target: Unit) -> tuple[float, ...]:
        return shots.bands(self, shots.weapon_for(self, firer, is_vehicle(self, target)))

    def shot_odds(self, firer: Unit, target: Unit, distance: float, cover: str) -> Odds:
        shot = shots.shot_at(self, firer, target, distance)
        return shots.odds(self, shot, target, cover) if shot else {}

    def attack_odds(self, firer: Unit, target: Unit, distance: float, tags: set[str]) -> Odds:
        if not (limits := self.bands(firer, target)):
            raise Illegal(no_weapon(firer, f"The {firer.name}", is_vehicle(self, target)))
        if distance > limits[-1]:
            raise Illegal(
                f'The {firer.name} reaches {limits[-1]:g}" against that target, not {distance:g}". '
                "Give a shorter range."
            )
        covers = list(dict.fromkeys(self.shelter(target).values()))
        if wrong := sorted(tags.difference(covers)):
            raise Illegal(
                f"'{wrong[0]}' does not apply to a {body(self, target)}. "
                f"Use {' or '.join(covers)}, or leave it out."
            )
        cover = next((cover for cover in covers if cover in tags), "")
        return dict(self.shot_odds(firer, target, distance, cover))

    def settle(self, world: Draft) -> None:
        passengers.settle(world)

    def fights_on(self, board: Board, side: int) -> bool:
        """A tank may be half a side's points, and one die should not end the battle."""
        fielded = sum(unit.side == side for unit in board.scenario.units)
        return bool(len(board.army(side, "lost")) < fielded * self.tables["battle"]["breaks_at"])

    def victory(self, board: Board) -> str:
        breaks_at = self.tables["battle"]["breaks_at"]
        share = "half" if breaks_at == 0.5 else f"{breaks_at:.0%} of"
        return (
            f"A side that loses half its points and {share} its models is beaten. "
            "Otherwise objectives decide."
        )

    def stuck(self, unit: Unit) -> bool:
        return is_stuck(unit)

    def carried(self, board: Board, unit: Unit) -> list[Unit]:
        return aboard(board, unit)

    def claims(self, unit: Unit) -> bool:
        return DISARMED not in unit.marks

    def worth(self, unit: Unit) -> float:
        worth = super().worth(unit)
        for mark, share in self.tables["damage"].items():
            worth *= 1 - share * (mark in unit.marks)
        return worth

    def profile(self, unit: Unit) -> Hashable:
        return (unit.type, unit.marks, unit.traits)

    def status(self, view: View) -> Sequence[str]:
        lines = []
        for carrier in (unit for unit in view.on_table() if "seats" in stats(self, unit)):
            if men := aboard(view, carrier):
                labels = " ".join(man.tag(view.side) for man in men)
                lines.append(f"{carrier} carries {counted(len(men), 'man', 'men')}: {labels}.")
        return lines
