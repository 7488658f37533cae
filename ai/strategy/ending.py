"""How a plan bears on who wins the war: by the goals, now or later, or on points at its end."""

import math
from collections.abc import Mapping
from functools import cache

from ai.strategy.intelligence import Body
from ai.strategy.situation import Intent, Outcome, Situation
from campaigns.theatre.routes import crossing, roads_to

_FAR = 99
Roads = frozenset[tuple[str, str]]


class Ending:
    """`chance` is that of winning on points, as things stand."""

    def __init__(self, situation: Situation) -> None:
        self.situation, self.view, self.weight = situation, situation.view, situation.weight
        view, enemy = self.view, 1 - situation.side
        self.goals = view.campaign.sides[enemy].goals
        self.needed = [goal for goal in self.goals if view.holders[goal] != enemy]
        # The stronger side can expect to gain ground in the turns that are left.
        edge = sum(situation.strength.values()) - sum(situation.against.values())
        self.lead = view.score(view.side) - view.score(enemy)
        self.promise = self.weight["sway"] * edge * min(situation.turns_left, 6)
        self.chance = self._on_points({})
        self.reach, self.arrives = cache(self._reach), cache(self._arrives)

    def worth(
        self, plan: Mapping[str, Intent], outcomes: Mapping[str, Outcome]
    ) -> dict[str, float]:
        """Each term is a chance of winning the war, less that of losing it."""
        won, lost = (self._outright(own, outcomes) for own in (True, False))
        on_points = 2 * self._on_points(outcomes) - 1
        on_points /= 1 + self.weight["patience"] * self.situation.turns_left
        goes_on = 1 - max(won, lost)
        return {
            "the war": won - lost + goes_on * on_points,
            "open door": -self.weight["open_door"] * (1 - won) * self._walked_round(plan),
        }

    def _outright(self, own: bool, outcomes: Mapping[str, Outcome]) -> float:
        situation, side = self.situation, self.view.side if own else 1 - self.view.side
        goals = self.view.campaign.sides[side].goals
        lines = situation.own_lines if own else situation.enemy_lines
        chances = (outcomes.get(goal) or situation.untouched(goal) for goal in goals)
        held = math.prod(chance.ours if own else chance.theirs for chance in chances)
        return held * min((0.3 if lines.chokes(g) is None else 1.0 for g in goals), default=0)

    def _on_points(self, outcomes: Mapping[str, Outcome]) -> float:
        """A lead counts against its spread, so the side that is behind gambles, and the other
        does not."""
        situation, places = self.situation, self.view.campaign.places
        lead, spread = self.lead + self.promise, 0.1
        spread += self.weight["drift"] * situation.turns_left * len(self.view.forces)
        for place, outcome in outcomes.items():
            value, share = places[place].value, outcome.ours - outcome.theirs
            lead += value * (share - situation.lead_at(place))
            spread += value**2 * max(outcome.ours + outcome.theirs - share**2, 0)
        return (1 + math.erf(lead / math.sqrt(2 * spread))) / 2

    def _walked_round(self, plan: Mapping[str, Intent]) -> float:
        """The chance that the enemy could have all his goals before any force was at one."""
        if not self.needed or not plan:
            return 0.0
        turns = min(map(self.reach, plan.values()))
        # He cannot leave by a road on which he would meet a force that is coming for him.
        coming = (i for i in plan.values() if i.target and self.situation.against.get(i.target))
        barred = frozenset((i.target, self.view.forces[i.force].place) for i in coming)
        # Rain or a lost order may cost a turn on the way.
        margin = 0.3 * (turns > 0 and bool(self.view.campaign.plays("events")))
        shares = {turns - 1: 0.1, turns: 0.9 - margin, turns + 1: margin}
        return sum(share * self.arrives(by, barred) for by, share in shares.items())

    def _reach(self, intent: Intent) -> int:
        """The turns after this one that a force would need to be at one of the enemy's goals."""
        view, force = self.view, self.view.forces[intent.force]
        starts = {intent.end: 0}
        if intent.target in view.campaign.links[force.place] and intent.end == force.place:
            heavy = self.situation.heavy[force.id]
            turns = crossing(view, force.side, heavy, force.place, intent.target)
            spent = force.progress * (force.target == intent.target) + (not force.delayed)
            starts[intent.target] = turns - spent
        return min(
            first + self.situation.turns_to(force.id, goal).get(start, _FAR)
            for start, first in starts.items()
            for goal in self.goals
        )

    def _arrives(self, turns: int, barred: Roads) -> float:
        """The chance that the enemy can be at every goal that he lacks within so many turns,
        this one included. It is squared, so that a mere guess ties nobody down."""
        turns = min(turns, self.situation.turns_left + 1)
        bodies = self.situation.enemy.bodies
        # Several forces can take a goal each, and a lone one must go round them.
        errands = [[goal] for goal in self.needed] if len(bodies) > 1 else [self.needed]

        def misses(body: Body, goals: list[str]) -> float:
            far, places = turns * (1 + body.motorised), body.places
            return 1 - sum(places[at] for at in places if self._tour(at, goals, barred) <= far)

        return math.prod(1 - math.prod(misses(b, goals) for b in bodies) for goals in errands) ** 2

    def _tour(self, place: str, goals: list[str], barred: Roads) -> int:
        """No more roads than he needs to pass through them all."""
        campaign, enemy = self.view.campaign, 1 - self.view.side
        return min(
            self._away(place, first, barred)
            + max(roads_to(campaign, enemy, first).get(goal, _FAR) for goal in goals)
            for first in goals
        )

    def _away(self, place: str, goal: str, barred: Roads) -> int:
        """In roads, since a force may be most of the way along a slow one without that showing."""
        campaign = self.view.campaign
        roads = roads_to(campaign, 1 - self.view.side, goal)
        exits = (near for near in campaign.links[place] if (place, near) not in barred)
        return max(
            1 + min((roads.get(n, _FAR) for n in exits), default=_FAR), roads.get(place, _FAR)
        )
