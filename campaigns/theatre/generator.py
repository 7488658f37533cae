"""A campaign from a seed. The map is its own half-turn image, and so is fair to both sides."""

import math
import tomllib
from collections.abc import Iterator
from importlib.resources import files
from itertools import product
from pathlib import Path
from random import Random
from typing import Any, NamedTuple

import networkx as nx

from campaigns.engine import RuleSet
from campaigns.errors import Unreadable, suggest
from campaigns.table.countries import TEMPERATE, country_of
from campaigns.theatre.campaign import Campaign, arms_of, default_tables
from campaigns.theatre.loading import build_campaign

Cell = tuple[int, int]


class Shape(NamedTuple):
    """The places from west to east and from south to north, each side's forces, and the turns."""

    columns: int
    rows: int
    forces: int
    turns: int


_SHAPES = {"short": Shape(4, 3, 2, 6), "medium": Shape(5, 3, 3, 10), "long": Shape(6, 4, 4, 15)}
_SIDES = (("blue", "Blue"), ("red", "Red"))


def shape_of(length: str) -> Shape:
    if (wanted := length.strip().casefold()) not in _SHAPES:
        raise Unreadable(f"There is no campaign length '{length}'. {suggest(length, _SHAPES)}")
    return _SHAPES[wanted]


def generate(rules: RuleSet, seed: int, shape: Shape) -> Campaign:
    return build_campaign(*generated(rules, seed, shape), rules)


def generated(
    rules: RuleSet, seed: int, shape: Shape, country: str = ""
) -> tuple[dict[str, Any], Path]:
    """A campaign file's data, and the name that it goes by. Every place is in any `country`."""
    maker = _Maker(rules, Random(f"campaign/{rules.id}/{seed}/{tuple(shape)}"), shape)
    if country:
        maker.set_in(country)
    armies = [maker.army() for _ in range(shape.forces)]
    data = {
        "name": f"The {maker.names[shape.columns // 2, shape.rows // 2]} Front",
        "rules": rules.id,
        "briefing": "Two even armies face each other across country that neither knows.",
        "turns": shape.turns,
        "numbers": {"most_forces": max(shape.forces * 2, 6)},
        "places": maker.places(),
        "roads": maker.roads(),
        "sides": [maker.side(side, armies) for side in (0, 1)],
    }
    return data, Path(f"random-{seed}.toml")


class _Maker:
    def __init__(self, rules: RuleSet, rng: Random, shape: Shape) -> None:
        self.rules, self.rng, self.shape, self.arms = rules, rng, shape, arms_of(rules)
        self.words = tomllib.loads(files(__package__).joinpath("names.toml").read_text("utf-8"))
        self.cells = list(product(range(shape.columns), range(shape.rows)))
        stems, endings = (self._shuffled(key) for key in ("stems", "endings"))
        # Each stem is used once before any is used twice, so a few letters tell places apart.
        self.names = {
            cell: stems[i % len(stems)] + endings[(i % len(stems) + i // len(stems)) % len(endings)]
            for i, cell in enumerate(self.cells)
        }
        self.base = (0, rng.randrange(shape.rows))
        self.prize = (shape.columns // 2 - 1, rng.randrange(shape.rows))
        self.surnames, self.country = self._surnames(), ""

    def set_in(self, country: str) -> None:
        land, self.country = country_of(country), country.strip().casefold()
        if land.look:
            names = Random(str(self.names)).sample(land.region.names, len(self.cells))
            self.names = dict(zip(self.cells, names, strict=True))

    def _shuffled(self, key: str) -> list[str]:
        return self.rng.sample(self.words[key], len(self.words[key]))

    def _surnames(self) -> Iterator[str]:
        names = self._shuffled("surnames")
        yield from names
        for initial in "ABCDEFGHJKLMNPRSTW":
            yield from (f"{initial}. {name}" for name in names)

    def twin(self, cell: Cell) -> Cell:
        return (self.shape.columns - 1 - cell[0], self.shape.rows - 1 - cell[1])

    def places(self) -> list[dict[str, Any]]:
        rng, made = self.rng, {}
        for cell in self.cells:
            if cell in made:
                continue
            dx, dy = (
                (0.0, 0.0) if cell == self.twin(cell) else (rng.uniform(-2.5, 2.5) for _ in "xy")
            )
            value = 3 if cell in (self.base, self.prize) else rng.choice((1, 1, 2))
            drawn = rng.choice(TEMPERATE)
            country = self.country or drawn
            for side, own, sign in ((0, cell, 1), (1, self.twin(cell), -1)):
                at = [round(own[0] * 10 + dx * sign, 1), round(own[1] * 10 + dy * sign, 1)]
                made[own] = {"name": self.names[own], "at": at, "value": value, "country": country}
                if cell[0] != self.twin(cell)[0]:
                    made[own]["held_by"] = _SIDES[side][0]
                if cell == self.base:
                    made[own]["supplies"] = _SIDES[side][0]
        return [made[cell] for cell in self.cells]

    def roads(self) -> list[dict[str, Any]]:
        """A spanning tree that vehicles and supply can follow, then short cuts of any kind."""
        rng = self.rng
        graph: nx.Graph[Cell] = nx.Graph()
        links = [((x, y), (x + dx, y + dy)) for x, y in self.cells for dx, dy in ((1, 0), (0, 1))]
        links += [((x, y), (x + 1, y + 1)) for x, y in self.cells if rng.random() < 0.2]
        for a, b in links:
            if b in self.names:
                graph.add_edge(a, b, weight=rng.random() + 0.4 * (a[0] == b[0]))
        tree, kinds = nx.minimum_spanning_tree(graph), dict[tuple[Cell, Cell], str]()
        for a, b in sorted(map(sorted, graph.edges), key=lambda ends: not tree.has_edge(*ends)):
            choices = ("road", "road", "road", "track", "bridge")
            spare = ("road", "track", "track", "bog", "bog", "bridge", "")
            kind = rng.choice(choices if tree.has_edge(a, b) else spare)
            if kind and (a, b) not in kinds:
                kinds[a, b] = kinds[self.twin(b), self.twin(a)] = kind
        return [
            {"through": [self.names[a], self.names[b]], "kind": k} for (a, b), k in kinds.items()
        ]

    def army(self) -> list[dict[str, Any]]:
        """About half of a full table's worth, so that two forces together fill one."""
        units = [
            entry | {"count": 1}
            for entry in self.rules.muster(self.rng)
            for _ in range(entry.get("count", 1))
        ]
        keys = ("type", "traits", "group")
        units = [{key: unit[key] for key in keys if unit.get(key)} for unit in units]
        groups = list(dict.fromkeys(unit["group"] for unit in units if "group" in unit))
        if len(groups) > 1:
            largest = max(groups, key=lambda name: sum(u.get("group") == name for u in units))
            loose = [unit for unit in units if "group" not in unit]
            squad = [unit for unit in units if unit.get("group") == largest]
            return squad + self.rng.sample(loose, math.ceil(len(loose) / 2))
        chiefs = [unit for unit in units if self._leads(unit)][:1]
        others = [unit for unit in units if not self._leads(unit)]
        size = max(math.ceil(len(units) * 0.55) - len(chiefs), min(3, len(others)))
        return chiefs + [others[i] for i in sorted(self.rng.sample(range(len(others)), size))]

    def _leads(self, unit: dict[str, Any]) -> bool:
        return not {unit["type"], *unit.get("traits", ())}.isdisjoint(self.arms["leaders"])

    def _named(self, unit: dict[str, Any], force: int | None = None) -> dict[str, Any]:
        machine = unit["type"] in self.arms["vehicles"] + self.arms["guns"]
        if not self.arms["men"] or machine or self.rules.types[unit["type"]].support:
            return unit
        if force is not None:
            squads = self.words["squads"]
            unit = unit | {"group": squads[force % len(squads)]}
        return unit | {"name": f"{'Sgt' if self._leads(unit) else 'Pte'} {next(self.surnames)}"}

    def side(self, side: int, armies: list[list[dict[str, Any]]]) -> dict[str, Any]:
        def name(cell: Cell) -> str:
            return self.names[self.twin(cell) if side else cell]

        # Both sides draw the same posts and traits.
        rng = Random(str(self.names))
        front = max((self.shape.columns - 3) // 2, 0)
        posts = [
            (x, y)
            for x in range(front, -1, -1)
            for y in rng.sample(range(self.shape.rows), self.shape.rows)
        ]
        forces = []
        for number, units in enumerate(armies):
            surname, trait = next(self.surnames), rng.choice(list(default_tables()["traits"]))
            leader = {"name": f"{rng.choice(self.words['ranks'])} {surname}", "trait": trait}
            force = {"name": f"Group {surname}", "at": name(posts[number % len(posts)])}
            forces.append(
                force | {"leader": leader, "units": [self._named(u, number) for u in units]}
            )
        line = [u["type"] for units in armies for u in units if not self._leads(u)]
        pool = [kind for kind in line if not self.rules.types[kind].support][::3]
        goals = [name(self.twin(cell)) for cell in (self.prize, self.base)]
        return {
            "id": _SIDES[side][0],
            "name": _SIDES[side][1],
            "briefing": f"Take {goals[0]} and {goals[1]}, and keep the road to {name(self.base)}.",
            "goals": goals,
            "forces": forces,
            "replacements": [self._named({"type": kind}) for kind in pool],
        }
