"""Whether `regular` can be walked round on the map, and whether it fights on an imported one.

    python -m tests.benchmarks.open_door dash [--maps 40] [--seed 0]
    python -m tests.benchmarks.open_door imported [--maps 12] [--seed 0]

`dash` sends one weak force, in plain view, for its goals by whatever way avoids a battle. On each
generated map it tries one goal and both, against one force and against all. Battles are drawn from
the estimate, and a dash ends at its first.
"""

import argparse
import tempfile
from collections import Counter
from itertools import product
from pathlib import Path
from random import Random
from statistics import median

import networkx as nx

from ai.players import choose
from ai.strategy.wars import wage
from campaigns import rules
from campaigns.engine.dice import seeded
from campaigns.exchange.graphml import read_graphml
from campaigns.theatre import LENGTHS, Battle, Directive, EndOrders, MapOrders, begin
from campaigns.theatre.generator import generated, shape_of
from campaigns.theatre.loading import build_campaign
from campaigns.theatre.routes import march_graph


def dash(view, rng):
    """By the quickest way to a goal that it lacks, keeping clear of the enemy where it can."""
    force = next(iter(view.forces.values()))
    goals = [
        goal for goal in view.campaign.sides[view.side].goals if view.holders[goal] != view.side
    ]
    if force.ordered or force.progress or not goals:
        return EndOrders(view.side)
    enemies = {seen.place for seen in view.sightings}
    beside = {near for place in enemies for near in view.campaign.links[place]}
    graph = march_graph(view.campaign, view.side, view.is_heavy(force))
    tolls = {p: 20 * (p in enemies) + 0.6 * (p in beside) + rng.random() / 10 for p in graph}
    costs, ways = nx.single_source_dijkstra(
        graph, force.place, weight=lambda _, to, road: road["weight"] + tolls[to]
    )
    stop = ways[min(goals, key=costs.get)][1]
    verb, place = ("hold", "") if stop in enemies else ("move", stop)
    return Directive(view.side, verb, (force.id,), place)


def dashing_war(seed, both_goals, all_forces):
    """The first side dashes, with two of its units. The other has no goal, so cannot outrun it."""
    book = rules.get(rules.ids()[seed % len(rules.ids())])
    data, path = generated(book, seed, shape_of(LENGTHS[seed // 2 % len(LENGTHS)]))
    runner, keeper = data["sides"]
    on_foot = [u for u in runner["forces"][0]["units"] if not book.types[u["type"]].support]
    runner["forces"] = [runner["forces"][0] | {"units": on_foot[:2]}]
    runner["goals"] = runner["goals"][not both_goals :]
    keeper |= {"goals": [], "forces": keeper["forces"][: None if all_forces else 1]}
    return build_campaign(data | {"layers": {"fog": False}}, path, book)


def run_dash(campaign, seed):
    """How it ends: "battle", "walked round", or another result with no battle."""
    position, rng = begin(campaign, seed), Random(seed)
    while (prompt := position.prompt) is not None:
        if isinstance(prompt, Battle):
            return "battle"
        if isinstance(prompt, MapOrders):
            view = position.world.view(prompt.side)
            answer = choose("regular", view, prompt, rng).order if prompt.side else dash(view, rng)
        else:
            answer = seeded(prompt, seed)
        position = position.play(answer)
    result = position.world.result
    if result.winner != 0:
        return "kept out"
    return "walked round" if result.reason.startswith("it holds") else "lost on points"


def dashes(args):
    ends = Counter()
    for seed in range(args.seed, args.seed + args.maps):
        for kind in product((False, True), repeat=2):
            ends[end := run_dash(dashing_war(seed, *kind), seed)] += 1
            if end not in ("battle", "kept out"):
                print(f"Map {seed}, both goals {kind[0]}, all forces {kind[1]}: {end}", flush=True)
    print(f"{ends.total()} dashes on {args.maps} maps: {dict(ends)}")


def bare_map(seed, folder):
    """A road net of 8 to 60 places, as a graph editor would save it."""
    size = (8, 14, 24, 40, 60)[seed % 5]
    graph = nx.connected_watts_strogatz_graph(size, 4, 0.05, seed=seed)
    if seed % 2:
        graph = nx.convert_node_labels_to_integers(nx.grid_2d_graph(size // 4, 4))
    nx.write_graphml(
        nx.relabel_nodes(graph, lambda n: f"Place {n}"), path := folder / "map.graphml"
    )
    book = rules.get(rules.ids()[seed % len(rules.ids())])
    return build_campaign(read_graphml(path, book)[0], path, book)


def imported(args):
    battles = []
    for seed in range(args.seed, args.seed + args.maps):
        with tempfile.TemporaryDirectory() as folder:
            campaign = bare_map(seed, Path(folder))
        war = wage(campaign, ("regular", "regular"), seed)
        battles.append(len(war.battles))
        print(
            f"{len(campaign.places)} places, {len(campaign.sides[0].formations)} forces a side: "
            f"{battles[-1]} battles in {war.turn} turns of {campaign.turns}; {war.result.reason}",
            flush=True,
        )
    print(f"{battles.count(0)} of {args.maps} had no battle. The median was {median(battles):g}.")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("job", choices=("dash", "imported"))
    parser.add_argument("--maps", type=int)
    parser.add_argument("--seed", type=int, default=0)
    args = parser.parse_args()
    args.maps = args.maps or {"dash": 40, "imported": 12}[args.job]
    {"dash": dashes, "imported": imported}[args.job](args)


if __name__ == "__main__":
    main()
