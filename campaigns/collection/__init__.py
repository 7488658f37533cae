"""What the player owns (a table, terrain and figures), and fitting a battle to it."""

from campaigns.collection.figures import with_figures
from campaigns.collection.layout import on_table
from campaigns.collection.owned import Collection, Piece
from campaigns.engine import Scenario

__all__ = ["Collection", "Piece", "fitted"]


def fitted(scenario: Scenario, collection: Collection) -> Scenario:
    return with_figures(on_table(scenario, collection), collection)
