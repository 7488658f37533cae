"""The map as one side reads it: what each place is worth, and what a fight there costs."""

from collections.abc import Mapping, Sequence
from functools import cache
from random import Random
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ai.doctrine import Doctrine
from ai.strategy.intelligence import GUESSES, Enemy, Guesses
from ai.strategy.lifelines import Lifelines
from campaigns.theatre import WarView
from campaigns.theatre.battle_setup import stragglers
from campaigns.theatre.estimate import SHARES, advantages, log_odds, loss_share, ratio_of, terms_for
from campaigns.theatre.firepower import Firepower
from campaigns.theatre.routes import crossing, supplied, turns_to
from campaigns.theatre.war import PRESENT, Force, Site


class Intent(NamedTuple):
    """An order for one force, and where it would `end` the turn."""

    force: str
    verb: str
    target: str
    end: str


class Outcome(NamedTuple):
    """The chances that a place ends the turn ours and theirs, and the expected losses there.

    `contact` is the chance of a battle. `overrun` is the chance, for each place that our forces
    came from, that they are met and beaten there instead.
    """

    ours: float
    theirs: float
    dealt: float = 0.0
    risked: float = 0.0
    contact: float = 0.0
    overrun: tuple[tuple[str, float], ...] = ()


class Situation:
    """Strengths are counted in typical forces, so that one doctrine suits every rule set."""

    def __init__(
        self, view: WarView, weight: Doctrine, rng: Random, roads: Mapping[str, int]
    ) -> None:
        campaign, side = view.campaign, view.side
        self.view, self.weight, self.side = view, weight, side
        self.terms, self._fire = terms_for(campaign.rules.id), Firepower(campaign.rules)
        formations = [force for faction in campaign.sides for force in faction.formations]
        starting = [campaign.units[unit] for force in formations for unit in force.units]
        self.points = sum(map(campaign.rules.worth, starting)) / len(formations)
        self.tableful = (
            campaign.rules.tables["battle"]["most_units"] / len(starting) * len(formations)
        )
        self._theirs = [unit for unit in starting if unit.side != side]
        self.per_point = 1 / self.points
        self.heavy = {key: view.is_heavy(force) for key, force in view.forces.items()}
        self.strength = {
            key: self._power(view.serving(force, PRESENT)) for key, force in view.forces.items()
        }
        self.support = {
            key: 1 - self._power(view.fighters(force)) / self.strength[key]
            for key, force in view.forces.items()
        }
        self.marching = {
            key: self.strength[key] * (1 - stragglers(view, force) / len(view.fighters(force)))
            for key, force in view.forces.items()
        }
        self.turns_left = campaign.turns - view.turn if campaign.turns else 99
        self.own_lines, self.enemy_lines = Lifelines(view, side), Lifelines(view, 1 - side)
        self.ground = {place: self._ground(place) for place in campaign.places}
        self.enemy = Enemy(view, self._lures(), weight, rng, roads)
        self.against = {p: points * self.per_point for p, points in self.enemy.now.items()}
        self.outcome, self.cut_off = cache(self._outcome), cache(self._cut_off)

    def _power(self, units: Sequence[str]) -> float:
        """Against the kind of army that the enemy began with, whose own power is its points."""
        campaign, ours = self.view.campaign, tuple(map(self.view.unit, units))

        def weigh() -> float:
            ratio = float(ratio_of(self.terms, advantages(self._fire, ours, self._theirs)))
            worths = (SHARES.get(u.status, 1) * campaign.rules.worth(u) for u in self._theirs)
            return ratio * sum(worths) * self.per_point

        key = ((u.side, u.type, u.strength, u.traits, u.marks) for u in ours)
        return campaign.memo.get(("power", *key), weigh)

    def _ground(self, place: str) -> float:
        """What holding a place is worth, supply aside."""
        campaign, weight = self.view.campaign, self.weight
        goals = sum(1 / len(side.goals) for side in campaign.sides if place in side.goals)
        return weight["ground"] * campaign.places[place].value + weight["goal"] * goals

    def lead_at(self, place: str) -> int:
        holder = self.view.holders[place]
        return 0 if holder is None else 1 if holder == self.side else -1

    def untouched(self, place: str) -> Outcome:
        """A place that nobody marches to."""
        return Outcome(float(self.lead_at(place) > 0), float(self.lead_at(place) < 0))

    def turns_to(self, force: str, place: str) -> dict[str, int]:
        view = self.view
        return turns_to(
            view.campaign, self.side, self.heavy[force], place, view.forces[force].motorised
        )

    def _lures(self) -> dict[str, float]:
        """How strongly each place draws the enemy: 1 for an ordinary one."""
        ordinary = sum(self.ground.values()) / len(self.ground) or 1.0
        lures = {place: 0.5 + 0.5 * worth / ordinary for place, worth in self.ground.items()}
        for force in self.view.forces.values():
            lures[force.place] *= 0.6 if force.dug else 0.85
            for choke in self.own_lines.chokes(force.place) or ():
                lures[choke] *= 1.2
        return lures

    def _cut_off(self, taken: tuple[str, ...]) -> tuple[float, float]:
        """Were these places ours: the enemy's strength newly cut off, and our own relieved."""
        view = self.view
        holders = view.holders | dict.fromkeys(taken, self.side)
        theirs, ours = (supplied(view.campaign, holders, s) for s in (1 - self.side, self.side))
        cut = sum(
            strength
            for place, strength in self.against.items()
            if place in self.enemy_lines.fed and place not in theirs and place not in taken
        )
        relieved = sum(
            self.strength[key]
            for key, force in view.forces.items()
            if force.place in ours and force.place not in self.own_lines.fed
        )
        return cut, relieved

    def command(self, force: Force, trait: str) -> int:
        view = self.view
        return max(view.has_trait(force, trait) - (force.cut > 0) - view.is_worn(force), -1)

    def is_trapped(self, place: str, side: int, attacked_from: Sequence[str] = ()) -> bool:
        view = self.view
        return not any(
            view.holders[near] != 1 - side
            and near not in attacked_from
            and crossing(view, side, False, place, near)
            for near in view.campaign.links[place]
        )

    def _outcome(
        self, place: str, present: tuple[Intent, ...], blocked: tuple[str, ...], helpers: float
    ) -> Outcome:
        """One place over all the guesses. `blocked` are the roads that our forces leave it by."""
        view, enemy, holder = self.view, self.enemy, self.view.holders[place]
        origins = [view.forces[intent.force].place for intent in present]
        roads = [road for road in enemy.marching if road[1] == place and road[0] not in blocked]
        roads += [(place, origin) for origin in dict.fromkeys(origins) if origin != place]
        marching = sum((enemy.marching[r] for r in roads if r in enemy.marching), np.zeros(GUESSES))
        staying = enemy.staying[place]
        met = (marching + staying) > 0
        contact = float(met.sum()) / GUESSES
        if not present:
            ours, theirs = (1 - contact) * (holder == self.side), holder == 1 - self.side
            return Outcome(ours, 1.0 if theirs else contact)
        if not contact:
            return Outcome(1.0, 0.0)
        against = np.minimum((marching + staying)[met] * self.per_point, self.tableful)
        arriving = map(self._brings, present)
        own = min(sum(arriving) + helpers, self.tableful)
        ratio = max(own, 0.01) / against
        standing = [view.forces[i.force] for i in present if view.forces[i.force].place == place]
        if standing:
            dug = any(force.dug for force in standing) and any(i.target == "" for i in present)
            resting = all(intent.verb == "rest" for intent in present)
            command = resting - self.command(standing[0], "stubborn")
            odds = -log_odds(self.terms, "raid" if resting else "attack", 1 / ratio, dug, command)
        else:
            odds = self._attack_odds(place, present, ratio, met)
        wins = 1 / (1 + np.exp(-odds))
        dealt, risked = self.exchange(wins, ratio)
        if self.is_trapped(place, 1 - self.side, origins):
            dealt = dealt + self.weight["trapped"] * wins * (staying[met] > 0)
        if standing and self.is_trapped(place, self.side):
            risked = risked + self.weight["trapped"] * (1 - wins)
        lost = float((1 - wins).sum()) / GUESSES
        harm = (float((dealt * against).sum()), float(risked.sum()) * own)
        overrun = []
        for origin in dict.fromkeys(origins):
            if (place, origin) in enemy.marching:
                # Columns that cross fight at the smaller one's end of the road.
                stopped = enemy.marching[place, origin][met] * self.per_point > own - helpers
                overrun.append((origin, float((1 - wins)[stopped].sum()) / GUESSES))
                lost += float(wins[stopped].sum()) / GUESSES / len(set(origins))
        tiring = self.weight["fatigue"] / self.weight["harm_risked"] * contact
        tiring *= sum(
            0.4 if i.end == o else 1 + (i.verb == "move")
            for i, o in zip(present, origins, strict=True)
        )
        return Outcome(
            1 - lost, lost, harm[0] / GUESSES, harm[1] / GUESSES + tiring, contact, tuple(overrun)
        )

    def _brings(self, intent: Intent) -> float:
        """A force's strength in a battle, less stragglers and the support that it would lack."""
        force = self.view.forces[intent.force]
        unsupported = force.cut or intent.verb == "rest"
        share = 1 - self.support[force.id] * (1.0 if unsupported else 0.5 * (intent.verb == "move"))
        return share * (self.strength if force.place == intent.end else self.marching)[force.id]

    def _attack_odds(
        self, place: str, present: tuple[Intent, ...], ratio: Guesses, met: NDArray[np.bool_]
    ) -> Guesses:
        view = self.view
        lead = view.forces[max(present, key=lambda intent: self.strength[intent.force]).force]
        prepared = any(intent.verb == "attack" for intent in present)
        kind = view.campaign.links[lead.place].get(place, "road")
        covert = view.campaign.going(self.side, kind)["covert"]
        reported = any(sighting.place == place for sighting in view.sightings)
        mission = "raid" if prepared and covert else "attack" if prepared or reported else "ambush"
        command = self.command(lead, "bold")
        surprise = (mission == "raid") - (not prepared)
        dug = (self.enemy.dug[place][met] > 0) | bool(view.sites.get(place, Site()).trenches)
        assault = log_odds(self.terms, mission, ratio, dug, command + surprise)
        meeting = log_odds(self.terms, "meeting", ratio, False, command)
        odds: Guesses = np.where(self.enemy.staying[place][met] > 0, assault, meeting)
        return odds

    def exchange(self, wins: Guesses, ratio: Guesses) -> tuple[Guesses, Guesses]:
        """The shares of the enemy's strength and of ours that a battle should cost."""

        def share(odds: Guesses, chance: Guesses) -> Guesses:
            won, beaten = (loss_share(self.terms, odds, won) for won in (True, False))
            # The winner gets more of its casualties back.
            mixed: Guesses = chance * won * 0.7 + (1 - chance) * beaten
            return mixed

        return share(1 / ratio, 1 - wins), share(ratio, wins)
