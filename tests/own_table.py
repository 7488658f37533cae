"""Small battles by a rulebook, with the south as the player's side."""

from pathlib import Path

from campaigns import rules
from campaigns.engine import Deployment
from campaigns.files.reading import read_toml
from campaigns.files.rulebooks import build_rulebook
from campaigns.files.scenarios import build_scenario
from tests.playing import Playing

ARMY = """name,type,men,points,quality
Able,Rifle squad,10,118,Regular
Browning,HMG team,4,60,Regular
Betty,Medium tank,1,195,Veteran
Zook,Bazooka team,2,48,Inexperienced
"""


def rulebook(**changes):
    """The dice bag's orders and markers, played side by side with nobody hidden."""
    data = read_toml(rules.starters()["dice-bag"]) | {"activation": "sides", "hidden": False}
    return build_rulebook(data | changes, "test")


def scenario(book, south, north, terrain=(), **more):
    sides = [
        {"id": edge[0], "name": edge.title(), "edge": edge, "units": units}
        for edge, units in (("south", south), ("north", north))
    ]
    data = {"name": "Test", "rules": "own", "table": {"terrain": list(terrain)}, "sides": sides}
    return build_scenario(data | more, Path("test"), book)


def battle(book, south, north, terrain=(), learned=None, **more):
    made = scenario(book, south, north, terrain, **more)
    sides = (made.sides[0].but(options={"at_table": True}), made.sides[1])
    game = Playing(book.setup(made.but(sides=sides, learned=learned or {})))
    while isinstance(game.prompt, Deployment):
        game.play(game.prompt.options(game.view)[0])
    return game
