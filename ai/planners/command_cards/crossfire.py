"""The dice that a unit would throw, and have thrown at it, in each hex that it could stand in."""

from functools import cached_property
from typing import NamedTuple

import numpy as np

from ai.doctrine import Doctrine
from ai.planners.command_cards.stakes import MOST_DICE, SHUT, Stakes
from ai.planners.command_cards.survey import FAR, Array, survey
from campaigns.engine import Unit, View
from campaigns.rules.battlecry.calls import answered_on, barrage, batteries, request_odds
from campaigns.rules.battlecry.dice import modifiers
from campaigns.rules.battlecry.ground import ground
from campaigns.rules.battlecry.movers import Steps
from campaigns.rules.battlecry.units import book, kind
from campaigns.table import Point

NO_SHOT = -20
# How likely the enemy's best shot at a unit is to be ordered, then its second best, and so on.
_ORDERED = np.array([1.0, 0.7, 0.4, 0.2])


class Posts(NamedTuple):
    """Each hex that some enemy could fire from next turn, grouped by enemy from `starts`."""

    cells: Array
    owner: Array
    starts: Array
    moved: Array
    indirect: Array


class Crossfire(Stakes):
    def __init__(self, view: View, doctrine: Doctrine) -> None:
        super().__init__(view, doctrine)
        self.survey, self.side = survey(view), view.side
        self.enemies = ground(view).fronts(1 - view.side)
        self.enemy_cells = self.cells([enemy.spot for enemy in self.enemies])
        self.each = np.arange(len(self.enemies))
        mine = [unit.spot for unit in self.ground.fronts(self.side)]
        self._screens = self.survey.blocked(self.survey.terrain, mine)
        self._obstacles = self.survey.blocked(self._screens, (e.spot for e in self.enemies))

    def cells(self, spots: list[Point]) -> Array:
        return np.array([self.survey.index[at] for at in spots], dtype=np.intp)

    def _rows(self, firer: Unit, target: Unit) -> Array:
        """The rules' dice at each range, on the flat and from a hill, before cover and officer."""
        rules = book(self.view)

        def read() -> Array:
            rows = np.full((2, FAR + 2), NO_SHOT)
            armour = sum(value for _, value in modifiers(rules, firer, target, None, False))
            for hill in (0, 1):
                row = rules.kinds[firer.type].dice(rules.kinds[target.type], bool(hill))[:FAR]
                rows[hill, 1 : len(row) + 1] = [count + armour for count in row]
            return rows

        return rules.memo.get(("rows", firer.type, rules.kinds[target.type].armour), read)

    def leads(self, officer: Unit | None, unit: Unit) -> int:
        """The dice that an officer adds to a unit."""
        if officer is None or officer.type != "officer" or not kind(self.view, unit).armed:
            return 0
        return dict(modifiers(book(self.view), unit, unit, None, True)).get("officer", 0)

    # What a unit can do to the enemy.

    @cached_property
    def tables(self) -> Array:
        """The worth of dice on each enemy: `[0]` with a way back, `[1]` with that blocked."""
        rows = np.zeros((2, len(self.enemies), MOST_DICE + 1))
        for number, enemy in enumerate(self.enemies):
            behind = self.ground.behind(enemy.spot, enemy.side)
            room = self.room(enemy.spot, enemy.side, behind)
            rows[0, number] = self.harm(enemy, enemy.spot, room)
            rows[1, number] = self.harm(enemy, enemy.spot, SHUT if behind else room)
        return rows

    @cached_property
    def _exits(self) -> list[tuple[list[Point], list[Point]]]:
        """The hexes behind each enemy that it might enter, and those of them that are free."""
        here = self.ground
        ways = (here.behind(enemy.spot, enemy.side) for enemy in self.enemies)
        passable = ([at for at in way if not here.tiles[at].barred] for way in ways)
        return [(way, [at for at in way if at not in here.stacks]) for way in passable]

    def shut(self, unit: Unit, spots: list[Point]) -> Array:
        """For each of a unit's hexes, the enemies that then have no way back."""
        shut = np.zeros((len(spots), len(self.enemies)), dtype=np.intp)
        for number, (way, free) in enumerate(self._exits):
            if unit.spot in way and self.ground.in_front(unit):
                free = [*free, unit.spot]
            if not free:
                shut[:, number] = 1
            elif len(free) == 1 and free[0] in spots:
                shut[spots.index(free[0]), number] = 1
        return shut

    def _without(self, counts: Array, unit: Unit) -> Array:
        gone = [unit.spot] if self.ground.in_front(unit) else []
        return self.survey.sight(self.survey.blocked(counts, gone, -1))

    @cached_property
    def _spotted(self) -> Array:
        view, here = self.view, self.ground
        eyes = [u for u in view.friends if kind(view, u).arm == "infantry" and not here.aboard(u)]
        sight = self.survey.sight(self._obstacles)[self.cells([unit.spot for unit in eyes])]
        return np.asarray(sight[:, self.enemy_cells].any(axis=0))

    def sees(self, unit: Unit, cells: Array) -> Array:
        seen: Array = self._without(self._obstacles, unit)[cells[:, None], self.enemy_cells]
        if kind(self.view, unit).indirect:
            seen = seen | self._spotted
        for number, enemy in enumerate(self.enemies if self.view.rulings else ()):
            # The player's word holds for the hex that the unit is in.
            if (ruled := self.view.ruling("sight", unit, enemy)) is not None:
                seen[0, number] = ruled
            if not (self.view.ruling("range", unit, enemy) or (True,))[0]:
                seen[0, number] = False
        return seen

    def dice(self, unit: Unit, spots: list[Point], cells: Array) -> Array:
        """The dice from each hex at each enemy. Far below 0 where no bonus would make a shot."""
        land, pairs = self.survey, (cells[:, None], self.enemy_cells)
        if not (self.enemies and kind(self.view, unit).armed):
            return np.full((len(cells), len(self.enemies)), NO_SHOT)
        far = np.minimum(land.distance[pairs], FAR + 1)
        rows = np.array([self._rows(unit, enemy) for enemy in self.enemies])
        dice = rows[self.each, land.hill[cells, None].astype(np.intp), far]
        with_it = self.ground.officer_with(unit)
        officers = (with_it or self.ground.stacks.get(at, (None,) * 3)[2] for at in spots)
        bonus = land.fires[cells] + [self.leads(officer, unit) for officer in officers]
        free = (far == 1) | ~(far == 1).any(axis=1, keepdims=True)
        dice = dice + bonus[:, None] - land.cover[1 - self.side][pairs]
        return np.where(self.sees(unit, cells) & free, dice, NO_SHOT)

    @cached_property
    def _barrage(self) -> Array | None:
        if not (guns := batteries(self.view, self.side)) or not self.enemies:
            return None
        dice = [barrage(self.view, guns[0], enemy).dice for enemy in self.enemies]
        worth: Array = self.tables[0, self.each, dice]
        return worth

    def calls(self, unit: Unit, cells: Array) -> Array:
        """What a call for off-board fire is worth from each hex, by the unit's attached figure."""
        caller = self.ground.stack(unit).figure if not self.ground.aboard(unit) else None
        if caller is None or caller.note("busy") or self._barrage is None:
            return np.zeros(len(cells))
        odds = (request_odds(self.view, answered_on(self.view, caller, s)) for s in (True, False))
        comes = np.where(self.sees(unit, cells), *map(float, odds))
        best: Array = (comes * self._barrage).max(axis=1)
        return best

    # What the enemy can do to it.

    @cached_property
    def _posts(self) -> Posts:
        spots: list[Point] = []
        owner, starts, moved = [], [], []
        for number, enemy in enumerate(self.enemies):
            its, onward = kind(self.view, enemy), []
            if its.armed and its.move and not its.moves_or_fires:
                reach = Steps(self.view, enemy, its.move).spots()
                onward = [at for at in reach if not self.ground.tiles[at].no_fire]
            starts.append(len(spots))
            spots += [enemy.spot, *onward]
            owner += [number] * (1 + len(onward))
            moved += [False] + [True] * len(onward)
        indirect = np.array([kind(self.view, enemy).indirect for enemy in self.enemies])
        return Posts(
            self.cells(spots), np.array(owner), np.array(starts), np.array(moved), indirect[owner]
        )

    @cached_property
    def _enemy_bonus(self) -> Array:
        posts = self._posts
        led = np.array([self.leads(self.ground.officer_with(e), e) for e in self.enemies])
        bonus: Array = led[posts.owner] + self.survey.fires[posts.cells]
        return bonus[:, None]

    @cached_property
    def _attention(self) -> Array:
        """The share of each enemy's fire that one unit may expect, given the others near it."""
        mine = self.cells([unit.spot for unit in self.ground.fronts(self.side)])
        near = self.survey.distance[self.enemy_cells[:, None], mine] <= 3
        share: Array = 1 / (1 + self.doctrine["fire_shared"] * np.maximum(near.sum(axis=1) - 1, 0))
        return share[:, None]

    def risk(self, unit: Unit, spots: list[Point], cells: Array, cover: int = 0) -> Array:
        """The harm to expect in each hex by the next turn, with at least `cover` dice off."""
        if not self.enemies:
            return np.zeros(len(cells))
        land, posts = self.survey, self._posts
        pairs = (posts.cells[:, None], cells)
        rows = np.array([self._rows(enemy, unit) for enemy in self.enemies])
        far = np.minimum(land.distance[pairs], FAR + 1)
        dice = rows[posts.owner[:, None], land.hill[posts.cells, None].astype(np.intp), far]
        dice = dice + self._enemy_bonus - np.maximum(land.cover[self.side][pairs], cover)
        seen = self._without(self._screens, unit)[pairs] | posts.indirect[:, None]
        own, left = (unit.spot,), self.left(unit)
        tables = np.array(
            [self.harm(unit, at, self.room(at, self.side, own), left) for at in spots]
        )
        harm = tables[np.arange(len(cells)), np.maximum(dice, 0) * seen]
        harm[posts.moved] *= self.doctrine["enemy_closes"]
        worst = -np.sort(-np.maximum.reduceat(harm, posts.starts) * self._attention, axis=0)
        total: Array = _ORDERED[: len(worst)] @ worst[: len(_ORDERED)]
        return np.minimum(total, left)
