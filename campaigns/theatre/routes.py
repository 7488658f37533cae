"""The map as a graph: how long a march takes, the way there, and where supply reaches."""

from collections.abc import Callable, Mapping
from itertools import pairwise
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


def drives(campaign: Campaign, side: int, place: str) -> list[tuple[str, str]]:
    """Each two roads that a motorised force covers in a fair turn, by the places they lead to."""

    def search() -> list[tuple[str, str]]:
        def quick(start: str) -> list[str]:
            roads = campaign.links[start].items()
            goings = ((end, campaign.going(side, kind)) for end, kind in roads)
            return [end for end, going in goings if going["foot"] == going["heavy"] == 1]

        return [(via, end) for via in quick(place) for end in quick(via) if end != place]

    return campaign.memo.get(("drives", side, place), search)


def _motor_graph(campaign: Campaign, side: int, heavy: bool) -> "nx.Graph[str]":
    def build() -> "nx.Graph[str]":
        graph = march_graph(campaign, side, heavy).copy()
        for place in campaign.places:
            graph.add_weighted_edges_from((place, b, 1) for _, b in drives(campaign, side, place))
        return graph

    return campaign.memo.get(("motor graph", side, heavy), build)


def turns_to(
    campaign: Campaign, side: int, heavy: bool, place: str, motorised: bool = False
) -> dict[str, int]:
    """The turns of marching to a place in fair weather, from each place that has a way there."""

    def measure() -> dict[str, int]:
        import networkx as nx

        graph = (_motor_graph if motorised else march_graph)(campaign, side, heavy)
        found = nx.single_source_dijkstra_path_length(graph, place)
        return {key: int(turns) for key, turns in found.items()}

    return campaign.memo.get(("turns", side, heavy, place, motorised), measure)


def roads_to(campaign: Campaign, side: int, place: str) -> dict[str, int]:
    """The fewest roads, however slow, by which a side could come to a place from each other."""

    def count() -> dict[str, int]:
        import networkx as nx

        graph = march_graph(campaign, side, heavy=False)
        return dict(nx.single_source_shortest_path_length(graph, place))

    return campaign.memo.get(("roads", side, place), count)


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
    return next(iter(stops(front, force, target)), None)


def stops(front: Front, force: Force, target: str) -> tuple[str, ...]:
    """The next place on the way to a target, and a second if the force can drive on that turn."""
    campaign, side, heavy = front.campaign, force.side, front.is_heavy(force)
    walk = turns_to(campaign, side, heavy, target)
    if force.place == target or force.place not in walk:
        return ()
    roads = march_graph(campaign, side, heavy)[force.place]
    if target in roads:
        return (target,)
    if not force.drives:
        return (min(roads, key=lambda p: (roads[p]["weight"] + walk[p], front.holders[p] != side)),)
    away = turns_to(campaign, side, heavy, target, motorised=True)

    def drawbacks(way: tuple[str, ...]) -> tuple[int, int, int, bool]:
        first, last = roads[way[0]]["weight"], way[-1]
        return first + away[last], first + walk[last], len(way), front.holders[way[0]] != side

    way = min([*((p,) for p in roads), *drives(campaign, side, force.place)], key=drawbacks)
    legs = pairwise((force.place, *way))
    return way if all(crossing(front, side, heavy, *leg) == 1 for leg in legs) else way[:1]


def march_turns(front: Front, force: Force, target: str) -> int:
    """The turns until a force would reach a place that it has a way to, with halts for fuel."""
    heavy = front.is_heavy(force)
    if force.is_dry and heavy:
        force = force.but(fuel=force.tank)
    way = stops(front, force, target)
    onward = force.target and next_stop(front, force, force.target) == way[0]
    first = crossing(front, force.side, heavy, force.place, way[0])
    turns = max(first - (force.progress if onward else 0), 1) + force.delayed
    if not force.tank:
        return turns + turns_to(front.campaign, force.side, heavy, target, force.drives)[way[-1]]
    fair, fuel = front.but(weather=None), force.fuel
    while (place := way[-1]) != target:
        fuel = max(fuel - len(way), 0)
        if front.campaign.places[place].source == force.side:
            fuel = force.tank
        elif heavy and not fuel:
            turns, fuel = turns + 1, force.tank
        way = stops(fair, force.but(place=place, fuel=fuel), target)
        turns += crossing(fair, force.side, heavy, place, way[0])
    return turns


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
