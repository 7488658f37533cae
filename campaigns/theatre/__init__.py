"""The campaign: a map of places and roads, forces, supply, and what a battle leaves behind.

Importing this package makes every record in it known, so that a save can be read. pydantic and
networkx are imported only by what uses them.
"""

from campaigns.engine import RuleSet
from campaigns.theatre.campaign import Campaign
from campaigns.theatre.chart import Chart, ChartForce, ChartPlace, RosterRow
from campaigns.theatre.contact import Battle
from campaigns.theatre.order_prompt import MapOrders
from campaigns.theatre.orders import Directive, EndOrders, Merge, Split
from campaigns.theatre.sequence import begin
from campaigns.theatre.war import War, WarView

__all__ = [
    "LENGTHS",
    "Battle",
    "Campaign",
    "Chart",
    "ChartForce",
    "ChartPlace",
    "Directive",
    "EndOrders",
    "MapOrders",
    "Merge",
    "RosterRow",
    "Split",
    "War",
    "WarView",
    "begin",
    "load_campaign",
    "random_campaign",
]

LENGTHS = ("short", "medium", "long")


def load_campaign(name_or_path: str) -> Campaign:
    """A shipped campaign by id, or a file by its path. Raises BadFile with every fault."""
    from campaigns import library
    from campaigns.files.reading import read_toml
    from campaigns.theatre.loading import build_campaign

    path = library.find("campaigns", str(name_or_path))
    return build_campaign(read_toml(path), path)


def random_campaign(rules: RuleSet, seed: int, length: str = "medium") -> Campaign:
    """A map and two even sides from a seed. `length` is one of LENGTHS."""
    from campaigns.theatre.generator import generate, shape_of

    return generate(rules, seed, shape_of(length))
