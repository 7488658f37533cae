"""Better spots for a line-up: each party tries some for each objective, a few at a time."""

from collections.abc import Iterator, Sequence
from functools import cache
from itertools import islice
from typing import NamedTuple

import numpy as np

from ai.search.arrays import UNTHROWN, Array
from ai.search.futures import Futures
from ai.search.trials import Alternatives, Trials
from campaigns.engine import Leg, View, rules_of
from campaigns.engine.deployment import zone_placer
from campaigns.table import Point
from campaigns.tactics import tactics_for

_ROUNDS, _SAMPLES = 5, 1000
# The spots that a party tries in each round, and the chance of winning that one must gain.
_SPOTS, _LEAST = 6, 0.001
# Spots are drawn by lot. These favour cover, a turn's less march, and the rules' own preferences.
_COVER, _NEARER, _PREFERRED = 3, 3, 40


class Post(NamedTuple):
    """Where a unit sets out, and the number of its objective or -1."""

    leg: Leg
    goal: int


Posts = dict[str, Post]


class Placing:
    def __init__(self, view: View, futures: Futures) -> None:
        self.view, self.tactics, self.futures = view, tactics_for(view), futures
        self.model, self.index = futures.model, futures.compiler.index
        self.trials = Trials(futures, UNTHROWN, _SAMPLES)
        self._fields, self._zone = cache(self._fields_at), cache(self._zone_of)

    def compared(self, line_ups: Sequence[Posts]) -> Array:
        """What each of the others gains over the first."""
        rivals = self._alternatives(line_ups)
        return self.trials.gains([rivals])[0] if rivals.others else np.zeros(0)

    def improved(self, posts: Posts, aims: Sequence[int]) -> Posts:
        """A party keeps its shape, so that it can still be moved with one order."""
        found: dict[Point, list[str]] = {}
        for party in self.tactics.parties([self.view.units[key] for key in posts]):
            found.setdefault(posts[party[0].id].leg.to, []).extend(unit.id for unit in party)
        parties = [*found.values()]
        for _ in range(_ROUNDS):
            rivals = [[*self._rivals(posts, party, aims)] for party in parties]
            for n, pick in self.trials.best([*map(self._alternatives, rivals)], _LEAST):
                leg, goal = rivals[n][pick][parties[n][0]]
                # Another may since have taken the spot.
                posts = posts | self._shifted(posts, parties[n], leg.to, goal)
        return posts

    def _rivals(self, posts: Posts, party: Sequence[str], aims: Sequence[int]) -> Iterator[Posts]:
        """A party as it is, and then elsewhere."""
        yield {key: posts[key] for key in party}
        model, points, lot = self.model, self.tactics.space.points, self.futures.lot
        form, cells = model.forms[self.index[party[0]], 0], self._zone(party[0])
        liking = _COVER * model.shelter[form["ground"], cells]
        for row in self.tactics.preferences(self.view.units[party[0]]).values():
            liking = liking + _PREFERRED * row[cells]
        for goal in lot.permutation(aims)[:_SPOTS].tolist():
            merit = liking - _NEARER * model.ways[form["going"], goal, cells]
            drawn = cells[np.argsort(-merit - lot.gumbel(size=len(cells)))[:10]]
            shifted = (self._shifted(posts, party, points[cell], goal) for cell in drawn)
            yield from islice(filter(None, shifted), max(_SPOTS // len(aims), 1))

    def _shifted(self, posts: Posts, party: Sequence[str], to: Point, goal: int) -> Posts:
        """With its first unit at a spot. Empty if there is no room for them all."""
        placed, moved = [post.leg for key, post in posts.items() if key not in party], {}
        x, y = posts[party[0]].leg.to
        for key in party:
            was = posts[key].leg.to
            at = (
                to
                if was == (x, y)
                else (round(was[0] + to[0] - x, 2), round(was[1] + to[1] - y, 2))
            )
            if not (leg := self.tactics.deploy(self.view.units[key], at, placed)):
                return {}
            placed.append(leg)
            moved[key] = Post(leg, goal)
        return moved

    def _zone_of(self, key: str) -> Array:
        spots = zone_placer(self.view, self.view.units[key]).spots()
        return np.array([*map(self.tactics.space.cell, spots)], np.intp)

    def _alternatives(self, rivals: Sequence[Posts]) -> Alternatives:
        table = np.array([[self._fields(posts[key]) for key in rivals[0]] for posts in rivals])
        fields = zip(
            ("cell", "on", "level", "hidden", "goal"), table.transpose(2, 0, 1), strict=True
        )
        return Alternatives([self.index[key] for key in rivals[0]], dict(fields))

    def _fields_at(self, post: Post) -> tuple[int, ...]:
        model, view, row = self.model, self.view, self.index[post.leg.unit]
        cell, now = self.tactics.space.cell(post.leg.to), self.futures.worlds.units[0, row]
        level = (
            model.levels[model.forms[row, 0]["ground"], cell] if now["host"] < 0 else now["level"]
        )
        unit = view.units[post.leg.unit].but(status="table", at=post.leg.to)
        return cell, model.objective[cell], level, rules_of(view).hides(view, unit), post.goal
