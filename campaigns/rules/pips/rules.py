"""Nick Nascati's rules as the engine sees them."""

from collections.abc import Mapping
from random import Random
from typing import Any, ClassVar

from campaigns.engine import (
    Agenda,
    Board,
    Draft,
    Odds,
    Presenter,
    Scenario,
    Stride,
    TapeRules,
    Unit,
    deployments,
    stats,
)
from campaigns.engine.tape_moves import Placer
from campaigns.rules.pips.combat import chances, defending, fire_odds, firing
from campaigns.rules.pips.figures import (
    ABANDONED,
    DAMAGED,
    SUPPRESSED,
    WOUNDED,
    allowance,
    groups,
    in_teams,
    plays,
    troop,
    vehicle,
    weapon_against,
)
from campaigns.rules.pips.movement import March, Stand, terrain_for
from campaigns.rules.pips.pregame import RollOff
from campaigns.rules.pips.presentation import PipsPresenter
from campaigns.rules.pips.sequence import Turn
from campaigns.rules.pips.spotting import defender, find_close
from campaigns.rules.pips.squads import Appoint
from campaigns.table.routes import Going


class Pips(TapeRules, tag="rules.pips.Pips"):
    id: ClassVar[str] = "pips"
    name: ClassVar[str] = "DBA-style Skirmish"
    credit: ClassVar[str] = "Nick Nascati's WWII skirmish rules, after DBA"
    presenter_type: ClassVar[type[Presenter]] = PipsPresenter
    unit: ClassVar[str] = "in"
    states: ClassVar[tuple[str, ...]] = (SUPPRESSED, WOUNDED, DAMAGED, ABANDONED)
    lasting: ClassVar[tuple[str, ...]] = (WOUNDED, DAMAGED)
    traits: ClassVar[tuple[str, ...]] = (
        *("leader", "commander", "mounted"),
        *("regular", "elite", "militia", "green", "veteran"),
    )
    terrain: ClassVar[tuple[str, ...]] = (
        *("wood", "building", "hill", "rocks", "swamp", "lake", "field", "orchard"),
        *("river", "road", "bridge", "ford", "hedge", "wall", "fence", "trench", "bunker"),
    )

    def opening(self, scenario: Scenario) -> Agenda:
        diced = not scenario.under_way and any(scenario.option(s, "pregame") for s in (0, 1))
        return (*((RollOff(),) if diced else deployments(scenario)), Appoint(), Turn())

    def muster(self, rng: Random) -> list[dict[str, Any]]:
        """One squad: each special weapon takes the place of a rifleman while the points last."""
        army, types = self.tables["army"], self.types
        men = list(army["core"])
        rest = types[army["rest"]].points
        spare = army["points"] - army["figures"] * rest
        spare -= sum(types[kind].points - rest for kind in (army["leader"], *men))
        for kind in rng.sample(army["draw"], len(army["draw"]) // 2):
            if (extra := types[kind].points - rest) <= spare:
                men.append(kind)
                spare -= extra
        men += [army["rest"]] * (army["figures"] - 1 - len(men))
        leader = {"type": army["leader"], "name": "Sergeant", "traits": ["leader"]}
        squad = [leader, *({"type": kind} for kind in sorted(men, key=list(types).index))]
        return [entry | {"group": "Squad"} for entry in squad]

    def going(self, unit: Unit) -> Going:
        """For choosing a route. The move itself is all good going or all bad: see `March`."""
        bad, barred = terrain_for(self, unit)
        return Going(tuple((kind, 2.0) for kind in bad), barred)

    def stride(self, board: Board, unit: Unit) -> Stride:
        return March(board, unit)

    def placer(self, board: Board, unit: Unit, zone: tuple[float, float] | None) -> Placer:
        return Stand(board, unit, zone)

    def pace(self, unit: Unit) -> float:
        return float(allowance(self, unit, "good"))

    def shelter(self, unit: Unit) -> Mapping[str, str]:
        kinds: Mapping[str, str] = self.tables["shelter"]
        return kinds

    def bands(self, firer: Unit, target: Unit) -> tuple[float, ...]:
        if (weapon := weapon_against(self, firer, target)) is None:
            return ()
        return (weapon.least - 0.01, weapon.range) if weapon.least else (weapon.range,)

    def shot_odds(self, firer: Unit, target: Unit, distance: float, cover: str) -> Odds:
        weapon = weapon_against(self, firer, target)
        if weapon is None or not weapon.least <= distance <= weapon.range:
            return {}
        attack, defence = firing(self, firer, weapon), defending(self, target, cover)
        return chances(self, attack.total, defence.total, target)

    def odds_now(self, board: Board, firer: Unit, target: Unit) -> Odds:
        weapon = weapon_against(self, firer, target)
        if weapon is None or not super().odds_now(board, firer, target):
            return {}
        return fire_odds(board, firer, weapon, target)

    def hides(self, board: Board, unit: Unit) -> bool:
        in_cover = plays(self, "all_hide") and bool(self.cover(board, unit))
        return in_cover or unit.side == defender(board)

    @property
    def finds_within(self) -> float:
        return float(self.tables["spotting"]["found"])

    def settle(self, world: Draft) -> None:
        find_close(world)

    def fits(self, unit: Unit, state: str) -> bool:
        return state != (WOUNDED if vehicle(self, unit) else DAMAGED)

    def teams(self, board: Board, side: int) -> list[list[Unit]]:
        """Each squad's single men, with their neighbours."""
        alone = [lot[0] for lot in groups(self, board.army(side)) if not lot[1:]]
        found = []
        for squad in dict.fromkeys(man.group for man in alone):
            men = [u for u in alone if u.group == squad and troop(self, u) == "infantry"]
            found += in_teams(sorted(men, key=lambda man: man.spot))
        return found

    def stuck(self, unit: Unit) -> bool:
        return bool(unit.marks & {SUPPRESSED, DAMAGED})

    def claims(self, unit: Unit) -> bool:
        return SUPPRESSED not in unit.marks and bool(stats(self, unit)["weapons"])

    def worth(self, unit: Unit) -> float:
        return super().worth(unit) / (2 if unit.marks & {WOUNDED, DAMAGED} else 1)

    def facings(self, unit: Unit) -> tuple[float, ...]:
        return (unit.facing,)
