"""The map as a graph: how long a march takes, the way there, and where supply reaches."""

from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING

from campaigns.theatre.campaign import Campaign
from campaigns.theatre.war import Force, Front

if TYPE_CHECKING:
    import networkx as nx


def _graph(campaign: Campaign, key: object, weigh: Callable[[str], int]) -> "nx.Graph[str]":
    """The roads to which `weigh` gives any turns."""

    def build() -> "nx.Graph[str]":
        import networkx as nx

        graph: nx.Graph[str] = nx.Graph()
        graph.add_nodes_from(campaign.places)
        weighed = ((road.a, road.b, weigh(road.kind)) for road in campaign.roads)
        graph.add_weighted_edges_from(edge for edge in weighed if edge[2])
        return graph

    return campaign.memo.get(("graph", key), build)


def march_graph(campaign: Campaign, side: int, heavy: bool) -> "nx.Graph[str]":
    column = "heavy" if heavy else "foot"
    return _graph(campaign, (side, heavy), lambda kind: campaign.going(side, kind)[column])


def supply_graph(campaign: Campaign, side: int) -> "nx.Graph[str]":
    return _graph(campaign, side, lambda kind: int(campaign.going(side, kind)["supply"]))


def turns_to(campaign: Campaign, side: int, heavy: bool, place: str) -> dict[str, int]:
    """The turns of marching to a place in fair weather, from each place that has a way there."""

    def measure() -> dict[str, int]:
        import networkx as nx

        graph = march_graph(campaign, side, heavy)
        found = nx.single_source_dijkstra_path_length(graph, place)
        return {key: int(turns) for key, turns in found.items()}

    return campaign.memo.get(("turns", side, heavy, place), measure)


def within(campaign: Campaign, place: str, roads: int) -> list[str]:
    """The places at most some roads away, of whatever kind, nearest first."""

    def search() -> list[str]:
        import networkx as nx

        graph = _graph(campaign, "all", lambda kind: 1)
        return list(nx.single_source_shortest_path_length(graph, place, roads))

    return campaign.memo.get(("within", place, roads), search)


def crossing(front: Front, side: int, heavy: bool, a: str, b: str) -> int:
    """The turns that the road between two neighbours takes in this weather; 0 if it is barred."""
    campaign = front.campaign
    kind = campaign.links[a][b]
    turns = int(campaign.going(side, kind)["heavy" if heavy else "foot"])
    slowed = front.weather is not None and kind in front.weather.slows
    return turns + (turns > 0 and slowed and campaign.plays("road_kinds"))


def next_stop(front: Front, force: Force, target: str) -> str | None:
    """The first place on the quickest way, by friendly ground where that is as quick."""
    campaign, heavy = front.campaign, front.is_heavy(force)
    away = turns_to(campaign, force.side, heavy, target)
    if force.place == target or force.place not in away:
        return None
    roads = march_graph(campaign, force.side, heavy)[force.place]
    if target in roads:
        return target
    return min(roads, key=lambda p: (roads[p]["weight"] + away[p], front.holders[p] != force.side))


def supplied(campaign: Campaign, holders: Mapping[str, int | None], side: int) -> dict[str, None]:
    """The places that supply reaches from a side's sources, over ground that the enemy lacks."""
    if not campaign.plays("supply"):
        return dict.fromkeys(campaign.places)
    # The map's AI asks this of every plan that it weighs, and a graph view is ten times slower.
    roads, sources = campaign.memo.get(("supply", side), lambda: _supply_roads(campaign, side))
    queue = [place for place in sources if holders[place] != 1 - side]
    reached = dict.fromkeys(queue)
    for place in queue:
        for beyond in roads[place]:
            if beyond not in reached and holders[beyond] != 1 - side:
                reached[beyond] = None
                queue.append(beyond)
    return reached


def _supply_roads(campaign: Campaign, side: int) -> tuple[dict[str, list[str]], list[str]]:
    graph = supply_graph(campaign, side)
    sources = [place.id for place in campaign.places.values() if place.source == side]
    return {place: list(graph[place]) for place in graph}, sources
