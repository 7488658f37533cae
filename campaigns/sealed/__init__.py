"""Sealed orders: a battle for which the player enters no positions.

The enemy fights in groups, each with an intention in terms of places. The player carries those out
on the table, answers a few questions a turn, and ends on the result form.
"""

from campaigns.sealed.groups import Group, Intention, groups_of, is_sealed
from campaigns.sealed.questions import Question
from campaigns.sealed.sequence import Dispose, EnemyOrders, Issue, sealed_battle

__all__ = [
    "Dispose",
    "EnemyOrders",
    "Group",
    "Intention",
    "Issue",
    "Question",
    "groups_of",
    "is_sealed",
    "sealed_battle",
]
