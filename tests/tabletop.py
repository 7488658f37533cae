"""Builds small battles for tests, and plays them as a player would type them."""

import copy
from functools import lru_cache, reduce
from pathlib import Path
from random import Random

from ai.players import choose
from campaigns.engine import Decision, Deployment
from campaigns.engine.dice import seeded
from campaigns.files.scenarios import build_scenario
from campaigns.rules import get
from tests.playing import Playing

# For a test of a rule that measures inside a piece.
NO_PLACES = {"places.on": False}


def unit(kind, x=None, y=None, **more):
    return {"type": kind, **({} if x is None else {"at": [x, y]}), **more}


def piece(kind, name, **shape):
    return {"kind": kind, "name": name, **shape}


def with_values(rules, values):
    """A rule set with values changed, by dotted key. None takes one out, as in an older save."""
    tables = copy.deepcopy(rules.tables)
    for key, value in values.items():
        *path, last = key.split(".")
        table = reduce(dict.__getitem__, path, tables)
        del table[last]
        table.update({} if value is None else {last: value})
    return rules.but(tables=tables)


@lru_cache(maxsize=16)
def _first_seen(table):
    """Tests on equal tables share one, and so its routes and sight lines."""
    return table


def scenario(
    rules, south, north, terrain=(), options=({}, {}), sides=({}, {}), values=None, **more
):
    """Side "s" on the south edge moves first; side "n" is on the north."""
    armies = [
        {"id": edge[0], "name": edge.title(), "edge": edge, "units": units, "options": own} | extra
        for edge, units, own, extra in zip(
            ("south", "north"), (south, north), options, sides, strict=True
        )
    ]
    data = {"name": "Test", "rules": rules, "table": {"terrain": list(terrain)}, "sides": armies}
    # A test may keep a reserve off the table to the end, which a file may not.
    house = with_values(get(rules), values) if values else None
    built = build_scenario(data | more | {"turns": 100}, Path("test.toml"), house)
    turns = more.get("turns", built.rules.tables["battle"]["turns"])
    return built.but(turns=turns, table=_first_seen(built.table))


class Battle(Playing):
    """A position past deployment. Units are "s-r1", "n-h1" and so on."""

    def __init__(self, *args, **more):
        built = scenario(*args, **more)
        super().__init__(built.rules.setup(built))
        while isinstance(self.prompt, Deployment):
            self.play(self.prompt.options(self.view)[0])

    def __getitem__(self, unit_id):
        return self.world.units[unit_id]

    def edit(self, unit_id, *marks, **fields):
        """Put a unit in a state without playing it there."""
        return self.change(lambda draft: draft.put(self[unit_id].mark(*marks).but(**fields)))

    def choice(self, level="regular", seed=0):
        return choose(level, self.view, self.prompt, Random(seed))

    def ai_orders(self, level="regular", seed=0):
        """Let the AI answer, with program dice, until the other side must decide."""
        side, orders = self.prompt.side, []
        while self.prompt and not (isinstance(self.prompt, Decision) and self.prompt.side != side):
            if isinstance(self.prompt, Decision):
                orders.append(self.choice(level, seed).order)
                self.play(orders[-1])
            else:
                self.play(seeded(self.prompt, seed))
        return orders
