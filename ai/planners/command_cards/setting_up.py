"""Deploying across the three sections, and hiding mines."""

from collections.abc import Callable
from random import Random

from ai.choice import Choice
from ai.doctrine import Doctrine
from campaigns.engine import Decision, Deploy, Leg, Order, Unit, View
from campaigns.engine.deployment import zone_placer
from campaigns.rules.battlecry.ground import edge, ground
from campaigns.rules.battlecry.minefield import Minefield, Sow, minable
from campaigns.rules.battlecry.units import kind
from campaigns.table import Point

# What a hex is worth to a unit, given its post and the hexes already taken.
Liking = Callable[[Unit, Point, Point, list[Point]], float]


def posts(view: View) -> list[Point]:
    table = view.table
    spread = [table.nearest_spot((table.width * x, table.depth / 2)) for x in (0.5, 0.2, 0.8)]
    return [objective.at for objective in view.scenario.objectives] or spread


def line_up(view: View, decision: Decision, places: list[Point], liking: Liking) -> Order:
    """Units share the posts in turn. Officers go with the best of them, and observers next."""
    waiting = view.army(view.side, "waiting")
    if not waiting:
        return decision.options(view)[0]
    spots: dict[str, Point] = {}
    units = [unit for unit in waiting if not kind(view, unit).calls]
    units.sort(key=lambda unit: (kind(view, unit).moves_or_fires, not kind(view, unit).armed))
    hosts = sorted(
        (unit for unit in units if kind(view, unit).armed),
        key=lambda u: (kind(view, u).moves_or_fires, -view.rules.worth(u)),
    )
    figures = [unit for unit in waiting if kind(view, unit).calls]
    figures.sort(key=lambda unit: unit.type != "officer")
    for number, unit in enumerate(units + figures):
        if unit in figures and hosts:
            spots[unit.id] = spots[hosts.pop(0).id]
            continue
        taken, post = list(spots.values()), places[number % len(places)]
        free = [at for at in zone_placer(view, unit).spots() if at not in taken] or taken
        spots[unit.id] = max(free, key=lambda at: liking(unit, at, post, taken))
    return Deploy(view.side, tuple(Leg(unit.id, spots[unit.id]) for unit in waiting))


def deploy(view: View, decision: Decision, doctrine: Doctrine, rng: Random) -> Choice:
    here, side = ground(view), view.side
    table, places = here.table, posts(view)
    rng.shuffle(places)
    enemy_reach = [(e.spot, len(kind(view, e).he)) for e in view.enemies]

    def liking(unit: Unit, at: Point, post: Point, taken: list[Point]) -> float:
        its, cover, behind = kind(view, unit), here.cover(at, side, None), here.behind(at, side)
        gap = abs(table.distance(at, post) - doctrine.standoff.get(unit.type, 0))
        score = -0.6 * gap + (cover.dice if cover else 0) + here.tiles[at].fires
        score += 1.5 * (at == post and view.rules.claims(unit))
        # One flag destroys a unit on the back row, and a friend close behind blocks a retreat.
        score -= 3 * (not behind) + 0.6 * (table.from_edge(at, edge(view, side)) == 1)
        score -= 0.5 * sum(other in behind or at in here.behind(other, side) for other in taken)
        if its.arm == "gun":
            ahead = [
                to
                for to in table.cells()
                if table.distance(at, to) <= 4
                and table.from_edge(to, edge(view, side)) > table.from_edge(at, edge(view, side))
            ]
            score += 2 * sum(here.clear(at, to) for to in ahead) / 26
        exposed = sum(table.distance(at, e) < far and here.clear(at, e) for e, far in enemy_reach)
        return score - 0.3 * exposed * (not cover)

    return Choice(line_up(view, decision, places, liking), "covers the objectives")


def hide_mines(view: View, decision: Minefield, rng: Random) -> Choice:
    """On the way to its positions, by lot, but not where its own units would retreat."""
    here, side = ground(view), view.side
    table, home = here.table, edge(view, side)
    ways_back = {at for unit in view.friends for at in here.behind(unit.spot, side)}
    guarded = [*posts(view), *(unit.spot for unit in view.friends)]

    def liking(at: Point) -> float:
        row = table.from_edge(at, home)
        ahead = sum(table.distance(at, p) == 1 and table.from_edge(p, home) <= row for p in guarded)
        lure = min(ahead, 2) + bool(here.tiles[at].covers)
        return 1.5 * row + lure - 4 * (at in ways_back or at in posts(view)) + 2 * rng.random()

    chosen = sorted(minable(view, side), key=liking, reverse=True)[: decision.count(view)]
    return Choice(Sow(side, tuple(chosen)))
