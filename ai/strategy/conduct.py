"""How the other side fought, judged from one side's view alone, and the habits that shows."""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import field
from statistics import fmean, median

from ai.habits import STRAIGHT, Habits, across, defends, goals, is_straight
from campaigns.engine import View
from campaigns.records import Record
from campaigns.table import Point
from campaigns.theatre import WarView

# How far off centre a force must be to favour a flank, and its armour ahead of its men to lead.
_OFF_CENTRE, _AHEAD = 0.1, 0.05
# The share of the way to the objectives, by a quarter of the battle, that is waiting or rushing.
_WAITS, _RUSHES = 0.3, 1.0
# So many moves, with this share of them straight for a goal, are rushing as well.
_MOVES, _HEADLONG = 3, 0.75
# A defender waits if so many units were watched, and no more than this share left their posts.
_WATCHED, _SALLIED = 3, 0.2
# A habit is judged on the last so many battles, so that one who changes his ways is believed.
_RECENT = 5


class Conduct(Record, tag="ai.Conduct"):
    """What was seen of one `side` in one battle. Each measure has a value for each look at it:
    its place `across` the table, its share of the `way` to the objectives, and how far its
    vehicles were `ahead` of the rest. `headlong` has a verdict on each move that was seen, and
    `stood` and `goals` are from the last look. A defender's `posts` are where his units were first
    seen, and `sallied` has whether each that was seen again had left its post."""

    side: int
    across: tuple[float, ...] = ()
    way: tuple[float, ...] = ()
    ahead: tuple[float, ...] = ()
    headlong: tuple[bool, ...] = ()
    stood: dict[str, Point] = field(default_factory=dict)
    goals: tuple[Point, ...] = ()
    posts: dict[str, Point] = field(default_factory=dict)
    sallied: dict[str, bool] = field(default_factory=dict)

    def after(self, view: View, vehicles: Collection[str]) -> "Conduct":
        """With a look at the start of a turn."""
        return self._opening(view, vehicles)._defending(view)

    def _defending(self, view: View) -> "Conduct":
        """A post is left by going over half a square from it, but not by being driven back."""
        table, home = view.table, view.scenario.sides[self.side].edge
        if not defends(view, self.side):
            return self
        sallied = dict(self.sallied)
        for unit in (unit for unit in view.enemies if unit.id in self.posts):
            post = self.posts[unit.id]
            back = table.from_edge(unit.spot, home) < table.from_edge(post, home)
            gone = table.distance(post, unit.spot) > table.grid / 2 and not back
            sallied[unit.id] = gone or sallied.get(unit.id, False)
        return self.but(posts={u.id: u.spot for u in view.enemies} | self.posts, sallied=sallied)

    def _opening(self, view: View, vehicles: Collection[str]) -> "Conduct":
        """Later on, the battle and not habit places a force."""
        scenario, seen = view.scenario, view.enemies
        if not seen or view.turn > scenario.turns / 2:
            return self
        army, headlong = scenario.sides[self.side], (*self.headlong, *self._moves(view))
        depths = {unit.id: view.table.from_edge(unit.spot, army.edge) for unit in seen}
        # Everyone makes for the objectives, so it is measured from the middle of those.
        middle = fmean([across(view, objective.at) for objective in scenario.objectives] or [0])
        found = {"across": median(across(view, unit.spot) for unit in seen) - middle}
        line = [view.table.from_edge(o.at, army.edge) - o.radius for o in scenario.objectives]
        march = fmean(line or [0]) - army.zone[1]
        due = scenario.turns // 4 + 1
        # One who moves headlong is not waiting, though few orders may leave most of his men behind.
        untold = not (self.way or _is_headlong(headlong))
        if march > view.table.grid / 2 and due <= view.turn <= due + 1 and untold:
            found["way"] = (fmean(depths.values()) - army.zone[1]) / march
        armour = [depths.pop(unit.id) for unit in seen if unit.type in vehicles]
        if armour and depths:
            found["ahead"] = (fmean(armour) - fmean(depths.values())) / view.table.depth
        return self.but(
            **{k: (*getattr(self, k), round(v, 2)) for k, v in found.items()},
            headlong=headlong,
            stood={unit.id: unit.spot for unit in seen},
            goals=tuple(goals(view)),
        )

    def _moves(self, view: View) -> Iterator[bool]:
        """Whether each move since the last look was headlong. Being driven back is not a move."""
        far, home = view.table.distance, view.scenario.sides[self.side].edge
        for unit in view.enemies:
            if (was := self.stood.get(unit.id, unit.spot)) != unit.spot and self.goals:
                gain = max(far(was, goal) - far(unit.spot, goal) for goal in self.goals)
                back = view.table.from_edge(was, home) - view.table.from_edge(unit.spot, home)
                if gain > 0 or back < far(was, unit.spot) * STRAIGHT:
                    yield is_straight(view, was, unit.spot, self.goals)

    @property
    def flank(self) -> int | None:
        return _verdict(self.across, -_OFF_CENTRE, _OFF_CENTRE)

    @property
    def pace(self) -> int | None:
        if len(self.sallied) >= _WATCHED and fmean(self.sallied.values()) <= _SALLIED:
            return -1
        way = _verdict(self.way, _WAITS, _RUSHES)
        return way if way or len(self.headlong) < _MOVES else int(_is_headlong(self.headlong))

    @property
    def armour(self) -> int | None:
        return _verdict(self.ahead, -_AHEAD, _AHEAD)


def _is_headlong(moves: Sequence[bool]) -> bool:
    return len(moves) >= _MOVES and fmean(moves) >= _HEADLONG


def _verdict(looks: Sequence[float], low: float, high: float) -> int | None:
    """-1, 0 or 1; None if there was nothing to see."""
    return (fmean(looks) >= high) - (fmean(looks) <= low) if looks else None


def _usual(verdicts: Iterable[int | None]) -> int:
    """Twice at least, and in most of the battles."""
    recent = [verdict for verdict in verdicts if verdict is not None][-_RECENT:]
    net = sum(recent)
    return (net > 0) - (net < 0) if abs(net) >= max(2, len(recent) * 0.6) else 0


def habits_of(
    seen: Sequence[Conduct], vehicles: Collection[str], roads: Mapping[str, int]
) -> Habits:
    return Habits(
        _usual(conduct.flank for conduct in seen),
        _usual(conduct.pace for conduct in seen),
        tuple(vehicles) if _usual(conduct.armour for conduct in seen) > 0 else (),
        {road: marches for road, marches in roads.items() if marches > 1},
    )


def marches_seen(before: WarView, after: WarView) -> list[str]:
    """The roads that the enemy must have come by in a turn, going by two turns' reports."""
    was = {seen.place for seen in before.sightings}
    taken = {p for p, holder in after.holders.items() if before.holders[p] != holder != after.side}
    fresh = {seen.place for seen in after.sightings if seen.turn >= before.turn}
    roads = []
    for place in sorted(taken | (fresh - was)):
        near = after.campaign.links[place]
        held = [p for p in near if before.holders[p] == 1 - after.side]
        if len(origins := [p for p in held if p in was] or held) == 1:
            roads.append(f"{origins[0]} {place}")
    return roads
