"""An order, with the reasons for it."""

from ai.mind import Mind
from ai.scored import Scored
from campaigns.engine import Order
from campaigns.records import Record


class Choice(Record, tag="ai.Choice"):
    """`reason` follows "Why:" and is read by the enemy, so it must give no secret away.

    `mind` is what the commander takes to its next decision.
    """

    order: Order
    reason: str = ""
    weighed: tuple[Scored, ...] = ()
    mind: Mind | None = None
