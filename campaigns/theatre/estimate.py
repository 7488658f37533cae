"""A fast estimate of a battle, with terms fitted to battles that the engine fought."""

import math
from collections.abc import Iterable
from typing import Any, NamedTuple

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
        even = self.terms["winner_loses" if won else "loser_loses"]
        return float(min(even * odds ** -self.terms["loss_slope"], 0.9))


def power(campaign: Campaign, units: Iterable[Unit]) -> float:
    """What some units are worth in a fight. Latecomers and off-table support count less."""
    terms, total = campaign.arms["estimate"], 0.0
    for unit in units:
        share = terms["types"].get(unit.type, 1.0)
        if unit.status == "support":
            share *= terms["support"]
        elif unit.status == "reserve":
            share *= terms["late"]
        total += campaign.rules.worth(unit) * share
    return total


def forecast(
    campaign: Campaign, mission: str, attack: float, defence: float, dug: bool, command: int = 0
) -> Forecast:
    """`attack` and `defence` are the sides' power, and `command` the attacker's edge in it."""
    terms = campaign.arms["estimate"]
    ratio = max(attack, 0.01) / max(defence, 0.01)
    odds = terms["ratio"] * math.log(ratio) + terms["missions"][mission]
    odds += terms["dug"] * dug + terms["command"] * command
    return Forecast(1 / (1 + math.exp(-odds)), ratio, terms)


def forecast_scenario(campaign: Campaign, scenario: Scenario, attacker: int, dug: bool) -> Forecast:
    attack, defence = (
        power(campaign, (unit for unit in scenario.units if unit.side == side))
        for side in (attacker, 1 - attacker)
    )
    command = scenario.option(attacker, "command") - scenario.option(1 - attacker, "command")
    return forecast(campaign, scenario.mission, attack, defence, dug, command)
