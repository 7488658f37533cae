"""Positions, steps, decisions, dice, views and events.

Importing this package makes every record in it known, so that a save can be read.
"""

from campaigns.engine.battle_rules import BattleRules, presenter, rules_of
from campaigns.engine.corrections import Overrule, go_anyway, no_exit, no_sight, no_way, see_anyway
from campaigns.engine.deployment import Deploy, Deployment, LineUp, Ready, deployments
from campaigns.engine.dice import (
    Call,
    Chance,
    Deal,
    Dice,
    Faces,
    Measure,
    Odds,
    Throw,
    enumerate_odds,
)
from campaigns.engine.events import Event
from campaigns.engine.form import ResultForm, result_form
from campaigns.engine.hiding import hide, reveal
from campaigns.engine.moves import Leg, Mover, check_legs
from campaigns.engine.order_events import shot_details, tell_move, withdraw
from campaigns.engine.orders import (
    AtSpot,
    AtUnit,
    Done,
    ForLegs,
    ForSide,
    ForUnit,
    ForUnits,
    enemy_on_table,
)
from campaigns.engine.phase import Phase
from campaigns.engine.position import Agenda, Decision, Order, Position, Step
from campaigns.engine.presentation import Presenter
from campaigns.engine.reports import BattleRecord, Engagement, Report, Service
from campaigns.engine.rulebook import Rulebook
from campaigns.engine.ruleset import Objective, RuleSet, stats
from campaigns.engine.scenario import Army, Scenario
from campaigns.engine.tables import read_tables
from campaigns.engine.tape import TapeRules
from campaigns.engine.tape_moves import Stride
from campaigns.engine.turns import EndTurn, Markers, begin_turn, bring_on_reserves
from campaigns.engine.units import HIDDEN, Unit, UnitType, counted, listed, worded
from campaigns.engine.victory import Judge
from campaigns.engine.world import Board, Draft, Result, View, World

__all__ = [
    "HIDDEN",
    "Agenda",
    "Army",
    "AtSpot",
    "AtUnit",
    "BattleRecord",
    "BattleRules",
    "Board",
    "Call",
    "Chance",
    "Deal",
    "Decision",
    "Deploy",
    "Deployment",
    "Dice",
    "Done",
    "Draft",
    "EndTurn",
    "Engagement",
    "Event",
    "Faces",
    "ForLegs",
    "ForSide",
    "ForUnit",
    "ForUnits",
    "Judge",
    "Leg",
    "LineUp",
    "Markers",
    "Measure",
    "Mover",
    "Objective",
    "Odds",
    "Order",
    "Overrule",
    "Phase",
    "Position",
    "Presenter",
    "Ready",
    "Report",
    "Result",
    "ResultForm",
    "RuleSet",
    "Rulebook",
    "Scenario",
    "Service",
    "Step",
    "Stride",
    "TapeRules",
    "Throw",
    "Unit",
    "UnitType",
    "View",
    "World",
    "begin_turn",
    "bring_on_reserves",
    "check_legs",
    "counted",
    "deployments",
    "enemy_on_table",
    "enumerate_odds",
    "go_anyway",
    "hide",
    "listed",
    "no_exit",
    "no_sight",
    "no_way",
    "presenter",
    "read_tables",
    "result_form",
    "reveal",
    "rules_of",
    "see_anyway",
    "shot_details",
    "stats",
    "tell_move",
    "withdraw",
    "worded",
]
