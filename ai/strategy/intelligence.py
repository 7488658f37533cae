"""Where the enemy may be, and where it may go, from one side's reports alone."""

from collections import defaultdict
from collections.abc import Mapping
from random import Random
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ai.doctrine import Doctrine
from campaigns.theatre import WarView
from campaigns.theatre.routes import crossing, drives, within
from campaigns.theatre.timetable import enemy_units

GUESSES = 128
# One number for each guess at the enemy's positions and orders.
Guesses = NDArray[np.float64]
# The chance that a force is still where it was a turn ago.
_LINGERS = 0.6


class Body(NamedTuple):
    """An enemy force that may exist: its points, and its chance of being at each place."""

    points: float
    places: dict[str, float]
    dug_at: str = ""
    motorised: bool = False


def enemy_total(view: WarView) -> float:
    """The enemy's points as far as known, less those seen to fall, plus likely replacements."""
    campaign, enemy = view.campaign, view.campaign.sides[1 - view.side]

    def points(unit: str) -> float:
        return campaign.rules.worth(campaign.units[unit])

    start = sum(map(points, enemy_units(view)))
    latest = {s.unit: s for b in view.battles for s in b.units if s.side != view.side}
    fallen = sum(points(u) * (1 - s.after / campaign.units[u].strength) for u, s in latest.items())
    pool = sum(map(points, enemy.pool)) * campaign.plays("replacements")
    return start - fallen + min(pool, fallen * 0.7)


def bodies(view: WarView) -> list[Body]:
    """The reports, spread by their age and discounted if they add up to more than can exist."""
    campaign, enemy = view.campaign, 1 - view.side
    theirs = [place for place, holder in view.holders.items() if holder == enemy]
    total = enemy_total(view)
    sure = sum(seen.points for seen in view.sightings if seen.sure)
    rough = sum(seen.points for seen in view.sightings if not seen.sure)
    credence = min(max((total * 1.15 - sure) / rough, 0.3), 1.0) if rough else 1.0
    found = []
    for seen in view.sightings:
        age, real = max(view.turn - 1 - seen.turn, 0), 1.0 if seen.sure else credence
        # The enemy holds every place where it stands.
        roads = age * (1 + seen.motorised)
        reach = [p for p in within(campaign, seen.place, roads) if view.holders[p] == enemy]
        stays = (0.85 if seen.dug else _LINGERS) ** age * (seen.place in reach)
        places = {p: real * ((1 - stays) / len(reach) + stays * (p == seen.place)) for p in reach}
        if places:
            found.append(Body(seen.points, places, seen.place if seen.dug else "", seen.motorised))
    typical = total / len(campaign.sides[enemy].formations)
    missing = total - sum(body.points * sum(body.places.values()) for body in found)
    if theirs and (count := round(missing / typical)) > 0:
        found += [Body(missing / count, dict.fromkeys(theirs, 1 / len(theirs)))] * count
    return found


class Enemy:
    """Guesses at the enemy's turn. `staying` and `dug` are by place, `marching` by its two ends.

    `now` is the expected points at each place before anyone moves.
    """

    def __init__(
        self,
        view: WarView,
        lure: dict[str, float],
        weight: Doctrine,
        rng: Random,
        roads: Mapping[str, int],
    ) -> None:
        self.bodies = bodies(view)
        self.now: defaultdict[str, float] = defaultdict(float)
        self.staying: defaultdict[str, Guesses] = defaultdict(lambda: np.zeros(GUESSES))
        self.dug: defaultdict[str, Guesses] = defaultdict(lambda: np.zeros(GUESSES))
        self.marching: dict[tuple[str, str], Guesses] = {}
        draw = np.random.default_rng(rng.getrandbits(64))
        # Forces that share a whim converge on one place, as an enemy with a plan would have them.
        whims: defaultdict[str, Guesses] = defaultdict(lambda: draw.gumbel(size=GUESSES))
        for body in self.bodies:
            spots = np.searchsorted(
                np.cumsum(list(body.places.values())), draw.permutation(GUESSES) / GUESSES, "right"
            )
            joins = draw.random(GUESSES) < weight["converges"]
            for spot, (place, chance) in enumerate(body.places.items()):
                self.now[place] += body.points * chance
                if not (there := spots == spot).any():
                    continue
                urges = _urges(view, body, place, lure, weight)
                for to in urges:
                    urges[to] *= 1 + weight["habit"] * min(roads.get(f"{place} {to}", 0), 4)
                own = draw.gumbel(size=(len(urges), GUESSES))
                noise = np.where(joins, [whims[to] for to in urges], own)
                picks = (np.log(list(urges.values()))[:, None] + noise).argmax(axis=0)
                for pick, to in enumerate(urges):
                    self._add(body, place, to, there & (picks == pick))

    def _add(self, body: Body, place: str, to: str, guessed: NDArray[np.bool_]) -> None:
        if to == place:
            self.staying[place] += body.points * guessed
            self.dug[place] += guessed * (place == body.dug_at)
        elif guessed.any():
            self.marching[place, to] = self.marching.get((place, to), 0) + body.points * guessed


def _temper(view: WarView) -> float:
    """How eager the enemy has shown itself: 1 for an army that attacks with a third of its forces
    each turn, which is what is assumed of one not yet met."""
    enemy = 1 - view.side
    chances = len(view.campaign.sides[enemy].formations) * (view.turn - 1)
    return ((view.assaults[enemy] + 1) / (chances + 3) * 3) ** 3


def _urges(
    view: WarView, body: Body, place: str, lure: dict[str, float], weight: Doctrine
) -> dict[str, float]:
    """How much a force would like to end its turn at each place."""
    enemy, dug = 1 - view.side, place == body.dug_at
    held, temper = {force.place for force in view.forces.values()}, _temper(view)

    def urge(to: str) -> float:
        # One who shuns battle may still walk into an empty place, unless he has dug in.
        eager = temper if dug or to in held else max(temper, 1.0)
        return (
            weight["shifts"] if view.holders[to] == enemy else weight["presses"] * eager * lure[to]
        )

    urges = {place: weight["stays_dug" if dug else "stays"] * lure[place]}
    for near in view.campaign.links[place]:
        quick = [crossing(view, enemy, heavy, place, near) == 1 for heavy in (False, True)]
        urges[near] = urge(near) * sum(quick) / 2
    for via, end in drives(view.campaign, enemy, place) if body.motorised else ():
        legs = (crossing(view, enemy, True, *leg) for leg in ((place, via), (via, end)))
        if via not in held and end not in urges and max(legs) == 1:
            urges[end] = urge(end)
    return {to: liking for to, liking in urges.items() if liking}
