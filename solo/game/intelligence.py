"""What each side has seen of the other over a whole war."""

from dataclasses import field

from ai.strategy.conduct import Conduct
from campaigns.records import Record


class Meeting(Record, tag="solo.game.Meeting"):
    """A battle against one of the enemy's commanders. `player` is the player's conduct as the
    enemy saw it, and `enemy` the commander's as the player saw it."""

    name: str
    force: str
    attacked: bool
    player: Conduct
    enemy: Conduct
    personality: str = ""


class Intelligence(Record, tag="solo.game.Intelligence"):
    """`meetings` are by the battle's number. `roads` counts, for the side that he had, the
    player's marches that the enemy knows of."""

    meetings: dict[str, Meeting] = field(default_factory=dict)
    roads: dict[str, dict[str, int]] = field(default_factory=dict)
