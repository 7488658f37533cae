"""A fast estimate of a battle, with terms fitted to battles that the engine fought."""

import math
from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

import numpy as np

from campaigns.engine import Scenario, Unit
from campaigns.theatre.campaign import Campaign


class Forecast(NamedTuple):
    """The attacker's `chance` (a draw counts half), and its power as a `ratio` of the enemy's."""

    chance: float
    ratio: float
    terms: dict[str, Any]

    def loss(self, attacking: bool, won: bool) -> float:
        """The share of its worth that a side can expect to lose on the table."""
        odds = self.ratio if attacking else 1 / self.ratio
        return float(loss_share(self.terms, odds, won))


def log_odds(terms: dict[str, Any], mission: str, ratio: Any, dug: Any, command: int) -> Any:
    """The attacker's log-odds of winning. `ratio` and `dug` may be arrays, for many battles."""
    odds = terms["ratio"] * np.log(ratio) + terms["missions"][mission]
    return odds + terms["dug"] * dug + terms["command"] * command


def loss_share(terms: dict[str, Any], ratio: Any, won: bool) -> Any:
    """`ratio` is a side's power to its enemy's."""
    even = terms["winner_loses" if won else "loser_loses"]
    return np.minimum(even * ratio ** -terms["loss_slope"], 0.9)


def quality(campaign: Campaign, options: Mapping[str, Any]) -> float:
    """What a side's options, such as a better leader die, multiply its power by."""
    usual, rates = campaign.rules.tables["options"], campaign.arms["estimate"].get("options", {})
    return math.exp(sum(rates[k] * (options[k] - usual[k]) for k in rates if k in options))


def power(campaign: Campaign, units: Iterable[Unit]) -> float:
    """What some units are worth in a fight. Latecomers and off-table support count less."""
    terms, total = campaign.arms["estimate"], 0.0
    qualities = [quality(campaign, side.options) for side in campaign.sides]
    for unit in units:
        points = campaign.rules.types[unit.type].points
        share = terms["types"].get(unit.type, 1.0) * points ** (terms["scale"] - 1)
        if unit.status == "support":
            share *= terms["support"]
        elif unit.status == "reserve":
            share *= terms["late"]
        total += campaign.rules.worth(unit) * share * qualities[unit.side]
    return total


def forecast(
    campaign: Campaign, mission: str, attack: float, defence: float, dug: bool, command: int = 0
) -> Forecast:
    """`attack` and `defence` are the sides' power, and `command` the attacker's edge in it."""
    terms = campaign.arms["estimate"]
    ratio = max(attack, 0.01) / max(defence, 0.01)
    odds = log_odds(terms, mission, ratio, dug, command)
    return Forecast(1 / (1 + math.exp(-odds)), ratio, terms)


def forecast_scenario(campaign: Campaign, scenario: Scenario, attacker: int, dug: bool) -> Forecast:
    attack, defence = (
        power(campaign, (unit for unit in scenario.units if unit.side == side))
        for side in (attacker, 1 - attacker)
    )
    command = scenario.option(attacker, "command") - scenario.option(1 - attacker, "command")
    return forecast(campaign, scenario.mission, attack, defence, dug, command)
