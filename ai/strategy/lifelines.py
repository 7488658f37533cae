"""A side's supply lines as a graph: the choke points on which each place depends."""

import networkx as nx

from campaigns.theatre import WarView
from campaigns.theatre.routes import supplied, supply_graph

_REAR = ""


class Lifelines:
    def __init__(self, view: WarView, side: int) -> None:
        campaign = view.campaign
        self.fed = supplied(campaign, view.holders, side)
        self._roads = supply_graph(campaign, side)
        self._sources = [place.id for place in campaign.places.values() if place.source == side]
        self._chokes: dict[str, tuple[str, ...]] = dict.fromkeys(self.fed, ())
        self._known: dict[str, tuple[str, ...] | None] = {}
        if campaign.plays("supply"):
            key = ("chokes", side, *self.fed)
            self._chokes = campaign.memo.get(key, self._dominators)

    def _dominators(self) -> dict[str, tuple[str, ...]]:
        flow: nx.DiGraph[str] = nx.DiGraph()
        flow.add_node(_REAR)
        flow.add_edges_from((_REAR, source) for source in self._sources if source in self.fed)
        flow.add_edges_from((a, b) for a in self.fed for b in self._roads[a] if b in self.fed)
        above, chokes = nx.immediate_dominators(flow, _REAR), dict[str, tuple[str, ...]]()
        for place in self.fed:  # Nearest the source first, so each choke point is done already.
            choke = above[place]
            chokes[place] = () if choke == _REAR else (*chokes[choke], choke)
        return chokes

    def chokes(self, place: str) -> tuple[str, ...] | None:
        """The places whose loss alone would cut off a force that stood here; None if it would be
        cut off already."""
        if place not in self._known:
            self._known[place] = self._chokes[place] if place in self.fed else self._beyond(place)
        return self._known[place]

    def _beyond(self, place: str) -> tuple[str, ...] | None:
        if place in self._sources:
            return ()
        ways = [(*self._chokes[near], near) for near in self._roads[place] if near in self.fed]
        return tuple(p for p in ways[0] if all(p in way for way in ways)) if ways else None
