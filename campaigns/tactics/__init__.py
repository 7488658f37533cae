"""The contract through which a rule set describes itself to the AI."""

from campaigns.tactics.actions import (
    Action,
    Attack,
    Budget,
    Leave,
    Manoeuvre,
    Offer,
    Option,
    Pick,
    Ride,
    Screen,
    Search,
    Work,
)
from campaigns.tactics.contract import Clue, Hiding, Profile, Tactics, Victory, tactics_for
from campaigns.tactics.effects import DESTROYED, Effect, Effects, Situation, effects_of, maybe
from campaigns.tactics.space import Cells, Space
from campaigns.tactics.tape import TapeSpace, TapeTactics

__all__ = [
    "DESTROYED",
    "Action",
    "Attack",
    "Budget",
    "Cells",
    "Clue",
    "Effect",
    "Effects",
    "Hiding",
    "Leave",
    "Manoeuvre",
    "Offer",
    "Option",
    "Pick",
    "Profile",
    "Ride",
    "Screen",
    "Search",
    "Situation",
    "Space",
    "Tactics",
    "TapeSpace",
    "TapeTactics",
    "Victory",
    "Work",
    "effects_of",
    "maybe",
    "tactics_for",
]
