"""How one battle's account names its sides, their commanders and their units."""

from collections import Counter
from collections.abc import Sequence

from campaigns.engine import Unit, listed
from campaigns.engine.ruleset import stats
from campaigns.theatre.commanders import in_command
from solo.history.fought import Fought
from solo.history.phrases import Phrasebook, capital, is_numbered
from solo.history.turning_points import named


def commander(battle: Fought, side: int) -> str | None:
    """In a campaign, whoever led the leading force; in a lone battle, its commander unit."""
    if battle.before:
        leader = in_command(battle.before.war, battle.before.site, side)
        return leader.name if leader else None
    scenario = battle.end.scenario

    def rank(unit: Unit) -> int:
        leads = "leader" in unit.traits or stats(scenario.rules, unit).get("symbol") == "leader"
        return 2 if "commander" in unit.traits else leads

    first = max((unit for unit in scenario.units if unit.side == side), key=rank, default=None)
    return first.name if first and rank(first) else None


class Voice(Phrasebook):
    def __init__(self, battle: Fought) -> None:
        super().__init__(battle.number)
        self.board = battle.end
        self.chiefs = [commander(battle, side) for side in (0, 1)]
        # "Leader 1's men" is nobody's way of speaking.
        self._owners = self.chiefs if battle.before else [None, None]
        self._names = Counter(unit.name for unit in self.board.scenario.units)
        self._mentions = [0, 0]

    def about(self, side: int, key: str, **fields: object) -> str:
        """A clause about a side, whose wording may name the `side`, its `chief` or its `men`."""
        name, owner = self.board.name(side), self._owners[side]
        men = f"{owner}'s men" if owner and self._mentions[side] % 2 == 0 else f"the {name} troops"
        clause = self.clause(key, side=name, chief=owner, men=men, **fields)
        self._mentions[side] += men in clause
        return clause

    def of(self, side: int, key: str, **fields: object) -> str:
        return capital(self.about(side, key, **fields))

    def attackers(self, units: Sequence[Unit]) -> str:
        """Their victim's side is told, so a name such as Rifle 1 needs none, if it is unique."""
        if all(self._names[u.name] == 1 and is_numbered(u.name) for u in units):
            return listed(unit.name for unit in units)
        return named(self.board, list(units))
