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
from campaigns.tactics.tempo import SIDES, TOGETHER, UNITS, Drill, Tempo

__all__ = [
    "DESTROYED",
    "SIDES",
    "TOGETHER",
    "UNITS",
    "Action",
    "Attack",
    "Budget",
    "Cells",
    "Clue",
    "Drill",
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
    "Tempo",
    "Victory",
    "Work",
    "effects_of",
    "maybe",
    "tactics_for",
]
