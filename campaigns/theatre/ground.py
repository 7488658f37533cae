"""A place's table, with its objectives and what the war has left on it."""

from itertools import combinations, permutations
from random import Random

from campaigns.engine import Objective
from campaigns.table import EDGES, Feature, Point, Table, bearing, heading, opposite, step
from campaigns.table.countries import landmark
from campaigns.theatre.campaign import Campaign
from campaigns.theatre.war import Site

_WORTHY = ("building", "hill", "bridge", "wood", "orchard", "field", "rocks")


def bare_table(campaign: Campaign, place: str) -> Table:
    """The table as it was before the war."""
    at = campaign.places[place]
    country = campaign.countries.get(at.country, at.country)
    return at.table or campaign.memo.get(
        ("table", place), lambda: campaign.rules.lay_table(Random(at.seed), country)
    )


def edge_towards(campaign: Campaign, place: str, other: str) -> str:
    """The edge of a place's table that faces another place. A hex board has only two."""
    here, there = campaign.places[place].at, campaign.places[other].at
    if bare_table(campaign, place).hexes:
        return "north" if there[::-1] > here[::-1] else "south"
    return heading(bearing(here, there), 4)


def across(table: Table, edge: str) -> float:
    return table.width if edge in ("west", "east") else table.depth


def _point(table: Table, edge: str, inward: float, along: float) -> Point:
    share = inward if edge in ("west", "south") else 1 - inward
    x, y = (share, along) if edge in ("west", "east") else (along, share)
    return table.nearest_spot((table.width * x, table.depth * y))


def objectives(
    campaign: Campaign, place: str, edge: str, mission: str, holder: int | None
) -> tuple[Objective, ...]:
    """Pieces near the mission's line, which is measured from the defender's edge."""
    table, row = bare_table(campaign, place), campaign.tables["missions"][mission]
    flanks = ("South", "North") if edge in ("west", "east") else ("West", "East")
    posts = ((0.5, "Centre"), (0.25, flanks[0]), (0.75, flanks[1]))[: row["objectives"]]
    spots = {flank: _point(table, edge, row["line"], along) for along, flank in posts}
    # A war saved without this number keeps the tables that it has fought on.
    apart = table.depth * campaign.tables["numbers"].get("objectives_apart", 0) / 100
    if campaign.rules.tables["battle"].get("most_pieces"):
        on_pieces = _on_pieces(table, edge, list(spots.values()), apart)
        if len(on_pieces) == len(spots):
            return tuple(campaign.rules.objective(table, n, at, holder) for n, at in on_pieces)
    chosen: dict[str, Point] = {}
    for flank, wanted in spots.items():
        depth = table.from_edge(wanted, edge)
        others = [at for other, at in spots.items() if other != flank]
        near = [
            (table.distance(at, wanted) + 2 * abs(table.from_edge(at, edge) - depth), f.name, at)
            for f in table.features
            if f.kind in _WORTHY and f.name not in chosen
            for at in [table.centre(f)]
            if all(table.distance(at, other) >= apart for other in others)
        ]
        gap, name, at = min(near, default=(table.width, "", wanted))
        if gap > table.depth * 0.3:
            name, at = f"{flank} Ground", wanted
            if country := campaign.countries.get(campaign.places[place].country):
                taken = [*chosen, *(piece.name for piece in table.features)]
                name = landmark(country.region, (place, wanted), taken)
        chosen[name] = spots[flank] = at
    return tuple(campaign.rules.objective(table, n, at, holder) for n, at in chosen.items())


def _on_pieces(
    table: Table, edge: str, wanted: list[Point], apart: float
) -> list[tuple[str, Point]]:
    """Where pieces are few: the set of them, well apart, that best stands in for some spots."""
    depth, leeway = table.from_edge(wanted[0], edge), across(table, edge) * 0.22
    pieces = [(f.name, table.centre(f)) for f in table.features if f.kind in _WORTHY]
    pieces = [(name, at) for name, at in pieces if abs(table.from_edge(at, edge) - depth) <= leeway]
    pieces.sort(key=lambda piece: min(table.distance(piece[1], at) for at in wanted))
    spread = (
        list(some)
        for some in permutations(pieces[:8], len(wanted))
        if all(table.distance(a[1], b[1]) >= apart for a, b in combinations(some, 2))
    )

    def misfit(some: list[tuple[str, Point]]) -> float:
        return sum(map(table.distance, (at for _, at in some), wanted))

    return min(spread, key=misfit, default=[])


def scarred_table(campaign: Campaign, place: str, site: Site) -> Table:
    """The table with its trenches and wrecks."""
    table, kind = bare_table(campaign, place), campaign.arms["wreck"]
    scars = [piece for edge in site.trenches for piece in _trenches(campaign, place, edge)]
    if kind in campaign.rules.terrain:
        scars += [_piece(table, kind, name, at, (1.4, 1.4)) for name, at in site.wrecks]
    return table.but(features=(*table.features, *scars)) if scars else table


def _trenches(campaign: Campaign, place: str, edge: str) -> list[Feature]:
    """One trench on the enemy's side of each objective that a defender of this edge holds."""
    table, front = bare_table(campaign, place), EDGES[opposite(edge)]
    size = (2.0, 4.5) if edge in ("west", "east") else (4.5, 2.0)
    pieces = []
    for number, post in enumerate(objectives(campaign, place, edge, "attack", None), 1):
        ahead = 0 if table.hexes else post.radius / 2
        if held := table.place_at(post.at):
            west, south, east, north = held.area.bounds
            ahead = (east - west if edge in ("west", "east") else north - south) / 2 + table.spacing
        at = table.nearest_spot(step(post.at, front, ahead))
        piece = _piece(table, "trench", f"{edge.title()} Trench {number}", at, size)
        pieces.append(piece.but(facing=front))
    return pieces


def _piece(table: Table, kind: str, name: str, at: Point, size: Point) -> Feature:
    """A small piece; `size` is in waypoints, so that someone can always stand in it."""
    if table.hexes:
        return Feature(kind, name, "hexes", (at,))
    x, y = (float(round(value)) for value in at)
    rx, ry = (max(round(side * table.spacing), 1) / 2 for side in size)
    return Feature(kind, name, "rect", ((x - rx, y - ry), (x + rx, y + ry)))
