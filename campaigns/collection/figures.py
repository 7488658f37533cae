"""Keeps a battle within the figures that the player owns."""

from collections import Counter
from typing import Any

from campaigns.collection.owned import Collection
from campaigns.engine import Scenario, Unit, listed


def with_figures(scenario: Scenario, collection: Collection) -> Scenario:
    """Units without a figure use a stand-in, or wait in reserve until a casualty frees one."""
    owned = collection.figures.get(scenario.rules.id, {})
    stand_ins = collection.stand_ins.get(scenario.rules.id, {})
    types, units = scenario.rules.types, {unit.id: unit for unit in scenario.units}
    wanted = Counter((u.side, u.type) for u in scenario.units if u.status != "support")
    spare = _Box(scenario, owned)
    # Everyone is served from their own box before anyone borrows from it.
    allowed = {key: spare.take(*key, count, wanted) for key, count in sorted(wanted.items())}
    limits, notes = {}, []
    for (side, kind), count in sorted(wanted.items()):
        alike = [u for u in scenario.units if (u.side, u.type) == (side, kind)]
        # Leaders and other marked men are the last to be left out, and reserves the first.
        alike.sort(key=lambda unit: (unit.status == "reserve", not unit.traits))
        short, instead = alike[allowed[side, kind] :], stand_ins.get(kind, "")
        lent = spare.take(side, instead, len(short), Counter()) if instead else 0
        if not lent and not allowed[side, kind]:
            lent, instead = len(short), "any spare figure or a counter"
        if lent:
            what = f"a spare {types[instead].name}" if instead in types else instead
            notes.append(f"Stand-in for {listed(short[:lent])}: {what}.")
        if waiting := short[lent:]:
            limits[f"{side}/{kind}"] = count - len(waiting)
            units |= {unit.id: _in_reserve(unit) for unit in waiting}
            notes.append(f"In reserve until a figure is free: {listed(waiting)}.")
    briefing = "\n".join(filter(None, [scenario.briefing, *notes]))
    return scenario.but(units=tuple(units.values()), figures=limits, briefing=briefing)


def _in_reserve(unit: Unit) -> Unit:
    return unit.but(status="reserve", at=None, arrives=max(unit.arrives, 1))


class _Box:
    """The figures not yet given out."""

    def __init__(self, scenario: Scenario, owned: dict[str, Any]) -> None:
        self._ids = [army.id for army in scenario.sides]
        self._left = {
            k: dict(count) if isinstance(count, dict) else count for k, count in owned.items()
        }

    def take(self, side: int, kind: str, count: int, wanted: Counter[tuple[int, str]]) -> int:
        """Up to `count` figures. From a shared box the first side leaves the second its share."""
        left = self._left.get(kind)
        if isinstance(left, int):
            rival = wanted[1, kind] if side == 0 else 0
            given = min(count, round(left * count / (count + rival or 1)))
            if rival and count and left > 1:
                given = min(max(given, 1), left - 1)
            self._left[kind] = left - given
            return given
        if left is None or self._ids[side] not in left:
            return count
        given = min(count, left[self._ids[side]])
        left[self._ids[side]] -= given
        return int(given)
