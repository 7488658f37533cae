"""The considerations by which a plan for all of a side's forces is scored."""

import math
from collections.abc import Mapping
from functools import cache

import numpy as np

from ai.strategy.ending import Ending
from ai.strategy.situation import Intent, Outcome, Situation
from campaigns.theatre.estimate import SHARES, log_odds
from campaigns.theatre.routes import crossing, turns_to, within
from campaigns.theatre.timetable import expected
from campaigns.theatre.war import RECOVERING

Plan = Mapping[str, Intent]
_FAR = 99


class Appraisal:
    def __init__(self, situation: Situation) -> None:
        self.situation, self.view, self.weight = situation, situation.view, situation.weight
        view, side = self.view, situation.side
        self.threatened = list(dict.fromkeys(end for _, end in situation.enemy.marching))
        # Near the end there is less left to save an army for.
        self.future = min(situation.turns_left / 3 + 0.15, 1.0)
        self.prizes = {p: self._prize(p) for p, holder in view.holders.items() if holder != side}
        self.ending = Ending(situation)
        # A side that is winning has less use for more, and one that is losing less to lose.
        ahead = 2 * self.ending.chance - 1
        ahead *= self.weight["content"] if situation.turns_left else 1
        self.greed, self.fear = 1 - max(ahead, 0), 1 + min(ahead, 0)
        # The fewer battles there have been, the more it seeks one, unless waiting wins.
        overdue = min(max((view.turn - 1) / 2 - len(view.battles), 0) / 2, 1)
        self.impatience = overdue * min(2 - 2 * self.ending.chance, 1)
        self.quarry = [goal for goal in view.campaign.sides[side].goals if goal in self.prizes]
        self.quarry = self.quarry or [p for p, enemy in situation.against.items() if enemy > 0.1]
        self.vital = self._vital()
        self.duty, self.prospect = cache(self._duty), cache(self._prospect)
        self.cover, self.distance = cache(self._cover), cache(self._distance)
        self.assault, self.quick = cache(self._assault), cache(self._quick)

    def terms(self, plan: Plan) -> dict[str, float]:
        weight, ground = self.weight, self.situation.ground
        outcomes = self._outcomes(plan)
        terms = {
            "ground": sum(
                ground[place] * (o.ours - o.theirs - self.situation.lead_at(place)) / 2
                for place, o in outcomes.items()
            ),
            **{name: weight["war"] * x for name, x in self.ending.worth(plan, outcomes).items()},
            "decision": self._decision(plan, outcomes),
            "harm dealt": weight["harm_dealt"] * sum(o.dealt for o in outcomes.values()),
            "harm risked": -weight["harm_risked"] * sum(o.risked for o in outcomes.values()),
            **self._supply(plan, outcomes),
            "advance": weight["advance"] * self._advance(plan, outcomes),
            "mass": weight["mass"] * self._mass(plan, outcomes),
            "guard": -weight["guard"] * self._unguarded(plan),
        }
        for name in ("ground", "harm dealt", "harm risked", "own supply", "enemy supply"):
            terms[name] *= self.future
        for name in ("ground", "harm dealt", "enemy supply", "advance", "mass"):
            terms[name] *= self.greed
        terms["harm risked"] *= self.fear
        for intent in plan.values():
            name, value = self.duty(intent)
            if intent.verb in ("rest", "scout"):
                value = value * (1 - outcomes[intent.end].contact) - 1e-3
            terms[name] = terms.get(name, 0.0) + value * self.future
        terms["character"] = self.future * sum(map(self._liking, plan.values()))
        return terms

    def _quick(self, force: str, a: str, b: str) -> bool:
        """Whether a force could get from one place to another within a turn."""
        heavy, near = self.situation.heavy[force], b in self.view.campaign.links[a]
        return near and crossing(self.view, self.view.side, heavy, a, b) == 1

    def _outcomes(self, plan: Plan) -> dict[str, Outcome]:
        situation, forces = self.situation, self.view.forces
        present: dict[str, tuple[Intent, ...]] = dict.fromkeys(self.threatened, ())
        leaving: dict[str, tuple[str, ...]] = {}
        for intent in plan.values():
            present[intent.end] = (*present.get(intent.end, ()), intent)
            if (start := forces[intent.force].place) != intent.end:
                leaving[start] = (*leaving.get(start, ()), intent.end)
        ready = [i for i in plan.values() if i.verb == "hold"]
        if not self.view.campaign.plays("neighbours"):
            ready = []
        outcomes = {}
        for place, there in present.items():
            # A neighbour may have a battle of its own to fight.
            helpers = there and [i for i in ready if self.quick(i.force, i.end, place)]
            late = sum(situation.marching[i.force] for i in helpers) * SHARES["reserve"] * 0.7
            outcomes[place] = situation.outcome(place, there, leaving.get(place, ()), late)
        for outcome in list(outcomes.values()):
            for place, chance in outcome.overrun:
                old = outcomes[place]
                falls = old.ours * chance * (0.4 if present[place] else 1)
                outcomes[place] = old._replace(ours=old.ours - falls, theirs=old.theirs + falls)
        return outcomes

    def _decision(self, plan: Plan, outcomes: Mapping[str, Outcome]) -> float:
        """Closing on its goals, or else on the enemy, however far off, and then winning a fight."""
        situation, forces = self.situation, self.view.forces
        if not (self.impatience and situation.turns_left):
            return 0.0
        nearer = sum(
            (self.distance(key, forces[key].place) - self.distance(key, intent.target))
            * max(2 * outcomes[intent.end].ours - 1, 0)
            for key, intent in plan.items()
            if intent.target in self.view.campaign.links[forces[key].place]
        )
        attacked = {i.end for i in plan.values() if i.end != forces[i.force].place}
        wins = max((outcomes[p].contact * (2 * outcomes[p].ours - 1) for p in attacked), default=0)
        return self.impatience * (
            self.weight["closing"] * nearer + self.weight["battle"] * max(wins, 0)
        )

    def _distance(self, force: str, place: str) -> int:
        away = self.situation.turns_to(force, place)
        return min((away[p] for p in self.quarry if p in away), default=0)

    def _supply(self, plan: Plan, outcomes: Mapping[str, Outcome]) -> dict[str, float]:
        situation, weight = self.situation, self.weight
        exposed = 0.0
        for key, intent in plan.items():
            chokes = situation.own_lines.chokes(intent.end)
            kept = math.prod(1 - outcomes[p].theirs for p in chokes or () if p in outcomes)
            hunger = 1 + self.view.forces[key].cut
            exposed += situation.strength[key] * (hunger if chokes is None else 1 - kept)
        taken = tuple(sorted({i.end for i in plan.values() if i.end in self.prizes}))
        each = [(outcomes[place].ours, situation.cut_off((place,))) for place in taken]
        cut, relieved = (sum(chance * gain[i] for chance, gain in each) for i in (0, 1))
        if len(taken) > 1:
            # Two places may close a pocket that neither closes alone.
            pincer = situation.cut_off(taken)[0] - sum(gain[0] for _, gain in each)
            cut += max(pincer, 0) * math.prod(chance for chance, _ in each)
        return {
            "own supply": weight["own_supply"] * (relieved - exposed),
            "enemy supply": weight["enemy_supply"] * cut,
        }

    def _prize(self, place: str) -> float:
        """What taking a place would bring: itself, the enemy that it cuts off, and the war."""
        situation, view, weight = self.situation, self.view, self.weight
        cut = sum(
            strength
            for at, strength in situation.against.items()
            if place in (situation.enemy_lines.chokes(at) or ())
        )
        wanted = [g for g in view.campaign.sides[view.side].goals if view.holders[g] != view.side]
        ending = weight["war"] * 0.15 * (wanted == [place])
        starving = any(force.place not in situation.own_lines.fed for force in view.forces.values())
        relief = situation.cut_off((place,))[1] if starving else 0.0
        supply = weight["enemy_supply"] * cut + weight["own_supply"] * relief
        return situation.ground[place] + supply * self.future + ending

    def _assault(self, place: str, strength: float) -> float:
        """What attacking a place with some strength should gain, on what is known now."""
        situation = self.situation
        against = min(situation.against.get(place, 0.0), situation.tableful)
        if against < 0.1:
            return self.prizes[place]
        strength = min(max(strength, 0.01), situation.tableful)
        ratio = np.array([strength / against])
        dug = any(body.dug_at == place for body in situation.enemy.bodies)
        wins = 1 / (1 + np.exp(-log_odds(situation.terms, "attack", ratio, dug, 0)))
        dealt, risked = situation.exchange(wins, ratio)
        harm = self.weight["harm_dealt"] * dealt * against
        harm -= self.weight["harm_risked"] * risked * strength
        return max(float((wins * self.prizes[place] + harm * self.future)[0]), 0.0)

    def _prospect(self, force: str, place: str) -> list[tuple[float, str]]:
        """The best places for a force to march on from a place, each less for being far off."""
        situation = self.situation
        away = self.situation.turns_to(force, place)
        friends = sorted((s for key, s in situation.strength.items() if key != force), reverse=True)
        strength = round(situation.strength[force] + sum(friends[:1]) / 2, 1)
        pulls = [
            (self.assault(p, strength) * self.weight["distance"] ** (away[p] - 1), p)
            for p in [p for p in away if p in self.prizes and p != place][:12]
            if away[p] <= situation.turns_left
        ]
        return sorted(pulls, reverse=True)[:3]

    def _advance(self, plan: Plan, outcomes: Mapping[str, Outcome]) -> float:
        """Each force is drawn to a place; one that another is making for draws it less."""
        claimed = {i.end: 1 - outcomes[i.end].ours for i in plan.values()}
        total = 0.0
        for key, intent in plan.items():
            force = self.view.forces[key]
            # A beaten force ends where it began; one on a slow road is part of the way along it.
            onward, share = intent.end, outcomes[intent.end].ours
            if intent.target and intent.end == force.place:
                heavy = self.situation.heavy[key]
                turns = crossing(self.view, force.side, heavy, force.place, intent.target)
                onward, share = intent.target, (force.progress + 1) / turns
            best = []
            for place in (force.place, onward):
                pulls = self.prospect(key, place)
                best.append(max(((v * claimed.get(p, 1), p) for v, p in pulls), default=(0, "")))
            value = best[0][0] * (1 - share) + best[1][0] * share
            if onward != intent.end and onward in self.prizes and self.situation.turns_left:
                value += self.assault(onward, round(self.situation.strength[key], 1)) * share / 2
            total += value
            claimed[best[1][1]] = claimed.get(best[1][1], 1) * 0.6
        return total

    def _mass(self, plan: Plan, outcomes: Mapping[str, Outcome]) -> float:
        """The best attack that several forces could make together next turn."""
        situation, links = self.situation, self.view.campaign.links
        poised: dict[str, list[float]] = {}
        for key, intent in plan.items():
            for place in links[intent.end]:
                if situation.against.get(place, 0) > 0.3 and self.quick(key, intent.end, place):
                    strength = situation.strength[key] * outcomes[intent.end].ours
                    poised.setdefault(place, []).append(strength)
        gains = (
            self.assault(place, round(sum(strengths), 1))
            * (outcomes.get(place) or situation.untouched(place)).theirs
            for place, strengths in poised.items()
            if len(strengths) > 1
        )
        return max(gains, default=0.0) * (situation.turns_left > 0)

    def _vital(self) -> list[tuple[str, int, float, float]]:
        """Places that must not fall: the turns and the strength that the enemy has to get
        there, and what is at stake."""
        situation, view, campaign = self.situation, self.view, self.view.campaign
        needed = [
            g for g in campaign.sides[1 - view.side].goals if view.holders[g] != 1 - view.side
        ]
        stakes = {goal: 1 / len(needed) ** 2 for goal in needed}
        for key, force in view.forces.items():
            for choke in situation.own_lines.chokes(force.place) or ():
                stakes[choke] = (
                    stakes.get(choke, 0) + self.weight["guard_supply"] * situation.strength[key]
                )
        vital = []
        for place, stake in stakes.items():
            threats = self._threats(place)
            # A goal is guarded from the moment that an enemy is on his way, however far off.
            first = min((away for away, strength in threats if strength > 0.05), default=_FAR)
            first = max(first, 2) if place in needed else 2
            for turns in range(first, min(first + 2, situation.turns_left + 2)):
                near = sum(strength for away, strength in threats if away <= turns)
                if near > 0.05:
                    vital.append(
                        (
                            place,
                            turns,
                            min(near, 2),
                            stake / (turns - 1) ** (1 if place in needed else 2),
                        )
                    )
        return vital

    def _threats(self, place: str) -> list[tuple[int, float]]:
        """The turns and the strength with which each enemy, on the map or due, could be there."""
        view, campaign, per_point = self.view, self.view.campaign, self.situation.per_point

        def away(start: str, motorised: bool) -> int:
            return turns_to(campaign, 1 - view.side, False, place, motorised).get(start, _FAR)

        threats = [
            (away(start, body.motorised), body.points * chance * per_point)
            for body in self.situation.enemy.bodies
            for start, chance in body.places.items()
        ]
        for turn, due in expected(view, 1 - view.side):
            points = sum(campaign.rules.worth(campaign.units[unit]) for unit in due.units)
            threats.append((turn - view.turn + away(due.place, due.motorised), points * per_point))
        return threats

    def _unguarded(self, plan: Plan) -> float:
        guards = [self.cover(intent.force, intent.end) for intent in plan.values()]
        return sum(
            stake * min(max(threat - sum(near), 0), 1)
            for (_, _, threat, stake), *near in zip(self.vital, *guards, strict=True)
        )

    def _cover(self, force: str, end: str) -> list[float]:
        """The strength that a force could bring to each vital place before the enemy got there."""
        situation, view = self.situation, self.view
        # A force that attacks the threat still covers what lies behind it.
        posts = [end, view.forces[force].place][: 1 + (situation.against.get(end, 0) > 0.3)]
        ways = [self.situation.turns_to(force, post) for post in posts]
        return [
            situation.strength[force] * any(way.get(place, _FAR) < turns for way in ways)
            for place, turns, _, _ in self.vital
        ]

    def _liking(self, intent: Intent) -> float:
        """A commander's personality tips a close choice."""
        leader = self.view.forces[intent.force].leader
        return self.weight.get(f"{leader.personality}_{intent.verb}", 0.0) if leader else 0.0

    def _duty(self, intent: Intent) -> tuple[str, float]:
        """What an order does for the force itself."""
        situation, view, weight = self.situation, self.view, self.weight
        campaign, force = view.campaign, view.forces[intent.force]
        nearby = within(campaign, force.place, 2)
        if intent.verb == "rest":
            units = view.serving(force)
            whole = sum(campaign.rules.worth(campaign.units[unit]) for unit in units)
            hurt = whole - sum(campaign.rules.worth(view.unit(unit)) for unit in units)
            hurt += sum(campaign.rules.worth(view.unit(u)) for u in view.serving(force, RECOVERING))
            hurt += whole / len(units) * sum(bool(view.members[unit].marks) for unit in units) / 2
            tired = weight["fatigue"] * (force.fatigue + 2 * view.is_worn(force))
            return "rest", weight["mend"] * hurt / situation.points + tired
        if intent.verb == "dig":
            pressure = min(sum(situation.against.get(place, 0) for place in nearby), 1)
            return "trenches", weight["trenches"] * pressure * (not force.dug) - 1e-3
        if intent.verb == "scout":
            doubt = sum(
                body.points * situation.per_point * chance * (1.1 - chance) * 4
                for body in situation.enemy.bodies
                for place, chance in body.places.items()
                if place in nearby
            )
            return "news", weight["news"] * min(doubt, 2)
        if intent.verb == "hold":
            return "effort", 0.0
        tiring = intent.verb == "attack" and not view.has_trait(force, "tireless")
        return "effort", -weight["fatigue"] * (tiring + 0.1) - weight["trenches"] * force.dug / 2
