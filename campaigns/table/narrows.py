"""Finds the bridges, fords and gaps that are too narrow for a grid of waypoints to pass."""

from collections.abc import Iterator, Sequence
from itertools import accumulate

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from campaigns.table.compass import Point
from campaigns.table.pieces import Feature

PAVED = ("road", "bridge", "ford")
# All units share the waypoints. Each lot stops some unit that those before it do not.
_OBSTACLES = (("lake",), ("river", "swamp"), ("wood",), ("building", "bunker", "rocks"))
# A way keeps this far from its sides, so that it is still clear once rounded.
_CLEAR = 0.03


def ways_through(
    features: Sequence[Feature], width: float, depth: float, pitch: float
) -> Iterator[list[Point]]:
    """For each narrow passage, spots from mouth to mouth, at most a pitch apart."""

    def union(kinds: tuple[str, ...]) -> BaseGeometry:
        return shapely.union_all([f.area for f in features if f.kind in kinds])

    present, paved = {feature.kind for feature in features}, union(PAVED)
    found: list[BaseGeometry] = []
    for kinds in accumulate(lot for lot in _OBSTACLES if present.intersection(lot)):
        free = shapely.box(0, 0, width, depth).difference(union(kinds).difference(paved))
        # A passage that is wider than this has an unbroken chain of waypoints in it.
        wide = free.buffer(-pitch * 0.6, quad_segs=3).buffer(pitch * 0.6 + _CLEAR, quad_segs=3)
        safe = free.buffer(-_CLEAR, join_style="mitre")
        for passage in shapely.get_parts(safe.difference(wide)):
            ends = shapely.get_parts(passage.buffer(_CLEAR / 3, quad_segs=1).intersection(wide))
            if len(ends) < 2 or any(passage.equals_exact(old, 1e-6) for old in found):
                continue
            found.append(passage)
            mouths = [_middle(end, safe) for end in ends]
            for way in _joining(mouths, passage, free.buffer(-_CLEAR / 2, join_style="mitre")):
                spots = shapely.get_coordinates(way.segmentize(pitch)).round(2)
                yield [(x, y) for x, y in spots.tolist()]


def _middle(mouth: BaseGeometry, safe: BaseGeometry) -> Point:
    spot = mouth.centroid if safe.contains(mouth.centroid) else mouth.point_on_surface()
    return spot.x, spot.y


def _joining(
    mouths: list[Point], passage: BaseGeometry, free: BaseGeometry
) -> Iterator[BaseGeometry]:
    """The shortest line from the first mouth to each of the others."""
    if len(mouths) == 2 and free.contains(line := shapely.LineString(mouths)):
        yield line
        return
    from scipy.sparse.csgraph import dijkstra  # slow to import, and often not needed

    spots = np.concatenate([mouths, np.unique(shapely.get_coordinates(passage), axis=0)])
    a, b = np.triu_indices(len(spots), 1)
    lines = shapely.linestrings(np.stack([spots[a], spots[b]], axis=1))
    shapely.prepare(free)
    costs = np.zeros((len(spots),) * 2)
    # Each bend takes up a waypoint, so it has a price.
    costs[a, b] = np.where(shapely.contains(free, lines), shapely.length(lines) + 1, 0)
    previous = dijkstra(costs, directed=False, indices=0, return_predecessors=True)[1]
    for mouth in range(1, len(mouths)):
        stops = [mouth]
        while previous[stops[-1]] >= 0:
            stops.append(previous[stops[-1]])
        if len(stops) > 1:
            yield shapely.LineString(spots[stops])
