"""Setting up: the pre-game choices, and a line-up in teams."""

from collections.abc import Sequence
from random import Random

import numpy as np

from ai.choice import Choice, scored
from ai.planners.squad_points.appraisal import Skirmish
from ai.planners.squad_points.picture import protection
from campaigns.engine import Deploy, Leg, Unit
from campaigns.rules.pips.figures import troop
from campaigns.rules.pips.movement import Stand, good_ground
from campaigns.rules.pips.pregame import Favour, TakeStance
from campaigns.rules.pips.spotting import defender
from campaigns.table import EDGES, Point, inward, opposite, step
from campaigns.table.lattice import Row
from campaigns.table.waypoints import distances, from_edge


def _cover_near(field: Skirmish, edge: str) -> float:
    """The share of the front of a deployment zone that is cover."""
    depth, zone = from_edge(field.table, edge), field.view.scenario.sides[field.view.side].zone
    return float(field.covered[(depth >= zone[1] / 2) & (depth <= zone[1] * 1.5)].mean())


def choose_stance(field: Skirmish, options: Sequence[TakeStance]) -> Choice:
    """Hiding is worth more than extra points only where there is cover to hide in."""
    cover = float(np.mean([_cover_near(field, edge) for edge in EDGES]))
    hiding, points = field.doctrine["hiding"] * cover, field.doctrine["impetus"]
    terms = {
        "defend": {"deploys hidden": hiding, "the enemy's extra points": -points},
        "attack": {"a hidden enemy": -hiding, "extra points": points},
        "meet": {},
    }
    weighed = {option: scored(option.label(field.view), terms[option.stance]) for option in options}
    best = max(weighed, key=lambda option: weighed[option].score)
    reason = "there is cover to hide in" if best.stance == "defend" else "speed will count for more"
    return Choice(best, reason, tuple(weighed.values()))


def choose_edges(field: Skirmish, options: Sequence[Favour]) -> Choice:
    def lead(edge: str) -> float:
        gaps = [field.table.from_edge(o.at, edge) for o in field.view.scenario.objectives]
        return _cover_near(field, edge) - sum(gaps) / (len(gaps) or 1) / field.table.depth

    weighed = {
        option: scored(
            option.label(field.view), {e: lead(e) - lead(opposite(e)) for e in option.edges}
        )
        for option in options
    }
    best = max(weighed, key=lambda option: weighed[option].score)
    return Choice(best, "those edges have the better ground", tuple(weighed.values()))


class LineUpPlan:
    """Shares teams among the objectives. A team starts with bases touching only if it has far to
    go and a start that the enemy cannot shoot at; otherwise its men spread out in cover."""

    def __init__(self, field: Skirmish, rng: Random) -> None:
        self.field, self.view, self.table = field, field.view, field.table
        self.army = self.view.scenario.sides[self.view.side]
        self.posts = [(o.at, o.radius) for o in self.view.scenario.objectives]
        self.posts = self.posts or [((self.table.width / 2, self.table.depth / 2), self.table.grid)]
        rng.shuffle(self.posts)
        self.posts.sort(key=lambda post: self.table.from_edge(post[0], self.army.edge) // 8)
        self.spots: dict[str, Point] = {}
        self.crowd = np.zeros(len(field.lattice))
        self.exposure = self._exposure()

    def _exposure(self) -> Row:
        """The share of the enemy, or of the places where it may deploy, that bears on each spot."""
        field, enemy = self.field, self.view.scenario.sides[1 - self.view.side]
        spots = [unit.spot for unit in field.enemy.sources]
        if not spots:
            corners = ((self.table.width * n / 6, self.table.depth * n / 6) for n in range(1, 6))
            ahead = inward(enemy.edge)
            spots = [step(self.table.on_edge(c, enemy.edge), ahead, enemy.zone[1]) for c in corners]
        rows = [
            field.sight.row(at) * np.clip((40 - distances(self.table, at)) / 12, 0, 1)
            for at in spots
        ]
        return np.asarray(np.mean(rows, axis=0))

    def _scores(self, unit: Unit, at: Point, radius: float, bunched: bool) -> Row:
        field, weight = self.field, self.field.doctrine
        way = np.maximum(field.way(unit, at, radius) - weight.standoff.get(unit.type, 0), 0)
        scores: Row = -weight["advance"] * 2 * way / (field.rules.pace(unit) or self.table.grid)
        scores += weight["objective_keep"] * 2 * (way == 0) - weight["deploy_cover"] * self.crowd
        if bunched:
            return scores - self.exposure - ~good_ground(self.view, unit).open
        hides = defender(self.view) == self.view.side
        shelter = np.minimum(protection(self.view)[1], 2) / 2
        scores += weight["deploy_cover"] * shelter * np.maximum(self.exposure, float(hides))
        scores -= weight["deploy_cover"] * self.exposure * (1 - shelter)
        far = self.table.on_edge(at, self.view.scenario.sides[1 - self.view.side].edge)
        for share in (0.25, 0.5):
            approach = (at[0] + (far[0] - at[0]) * share, at[1] + (far[1] - at[1]) * share)
            scores += weight["deploy_sight"] * field.sight.row(self.table.nearest_spot(approach))
        return scores

    def _stand(self, unit: Unit, spot: Point) -> None:
        self.spots[unit.id] = spot
        self.crowd += distances(self.table, spot) < self.field.rules.base * 2.05

    def _bunch(self, team: Sequence[Unit], at: Point, radius: float) -> bool:
        field, placer = self.field, Stand(self.view, team[0], self.army.zone)
        scores, taken = self._scores(team[0], at, radius, True), list(self.spots.values())
        across, good = EDGES[self.army.edge] + 90, good_ground(self.view, team[0])
        for cell in np.argsort(-np.where(placer.reach, scores, -np.inf), kind="stable")[:12]:
            far = field.way(team[0], at, radius)[cell] >= field.doctrine["far"]
            if not far or self.exposure[cell] > field.doctrine["bunch_exposure"]:
                return False
            first = field.lattice.points[cell]
            row = [
                step(first, across, (n - len(team) // 2) * field.rules.base)
                for n in range(len(team))
            ]
            if all(placer.allows(spot) and good.passable(spot) for spot in row) and all(
                self.table.distance(spot, other) > 1.4 for spot in row for other in taken
            ):
                for unit, spot in zip(team, row, strict=True):
                    self._stand(unit, spot)
                return True
        return False

    def place(self, team: Sequence[Unit], at: Point, radius: float) -> None:
        rules = self.field.rules
        walkers = [
            unit for unit in team if troop(rules, unit) == troop(rules, team[0]) and not unit.marks
        ]
        if walkers[1:] and troop(rules, team[0]) in ("infantry", "cavalry"):
            self._bunch(walkers, at, radius)
        for unit in team:
            if unit.id not in self.spots:
                placer = Stand(self.view, unit, self.army.zone)
                scores = self._scores(unit, at, radius, False)
                free = placer.free(list(self.spots.values()))
                if spot := placer.best(scores, free) or placer.best(scores):
                    self._stand(unit, spot)


def deploy(field: Skirmish, rng: Random) -> Choice | None:
    """None when every figure has its place already."""
    waiting, plan = field.view.army(field.view.side, "waiting"), LineUpPlan(field, rng)
    squads: dict[str, list[Unit]] = {}
    for unit in waiting:
        squads.setdefault(unit.group, []).append(unit)
    posts, size, turn = plan.posts, int(field.doctrine["team"]), 0
    for number, men in enumerate(sorted(squads.values(), key=lambda men: -len(men))):
        # Squads enough for every objective keep together; a lone squad splits between them.
        whole = len(squads) >= len(posts)
        men = sorted(men, key=lambda unit: troop(field.rules, unit) != "infantry")
        count = -(-len(men) // size)
        for index in range(count):
            team = men[index * len(men) // count : (index + 1) * len(men) // count]
            plan.place(team, *posts[(number if whole else turn) % len(posts)])
            turn += 1
    if not waiting or len(plan.spots) < len(waiting):
        return None
    legs = tuple(Leg(unit.id, plan.spots[unit.id]) for unit in waiting)
    return Choice(Deploy(field.view.side, legs), "covers the objectives")
