"""The shortest way to name some units that still finds them on the table."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby

from campaigns.engine import Unit, View, listed

# A group's name that needs no "squad" after it.
_SAYS_WHAT = re.compile(r" |^(squad|section|platoon|team)$", re.IGNORECASE)


class Naming:
    def __init__(self, view: View) -> None:
        self.view = view

    def of(self, units: Sequence[Unit], named: bool = True, yours: bool = False) -> str:
        """A squad by its name, one or two units by theirs if `named`, and others by label."""
        parts, rest = [], list(units)
        for side, group in dict.fromkeys((unit.side, unit.group) for unit in units if unit.group):
            men = [unit for unit in rest if (unit.side, unit.group) == (side, group)]
            if squad := self.squad(men):
                parts.append(squad)
                rest = [unit for unit in rest if unit not in men]
        if named and len(units) <= 2:
            return listed(self._name(unit, yours) for unit in units)
        return listed([*parts, *[self.labels(rest)] * bool(rest)])

    def squad(self, men: Sequence[Unit]) -> str:
        """Their name if they are most of one squad: "Able squad (not xr4)"."""
        (side, group), *strangers = {(unit.side, unit.group) for unit in men}
        ids = {unit.id for unit in men}
        others = [u for u in self.view.army(side) if u.group == group and u.id not in ids]
        most = len(men) >= 3 and len(others) <= min(len(men) // 3, 2)
        if strangers or not (group and most and all(unit.at for unit in men)):
            return ""
        but = f" (not {self.labels(others)})" if others else ""
        name = group if _SAYS_WHAT.search(group) else f"{group} squad"
        return f"{'your ' * (side == self.view.side)}{name}{but}"

    def _name(self, unit: Unit, yours: bool) -> str:
        whose = "your " * (yours and unit.side == self.view.side)
        return f"{whose}{unit.name} ({unit.tag(self.view.side)})"

    def labels(self, units: Sequence[Unit]) -> str:
        """As they are typed: "h1, r1-r4"."""
        return ", ".join(_runs([unit.tag(self.view.side) for unit in units]))


def _runs(tags: Sequence[str]) -> Iterator[str]:
    numbered = sorted(
        (match[1], int(match[2])) for tag in tags if (match := re.fullmatch(r"(\D+)(\d+)", tag))
    )
    for _, run in groupby(enumerate(numbered), lambda item: (item[1][0], item[1][1] - item[0])):
        labels = [f"{letters}{number}" for _, (letters, number) in run]
        yield from [f"{labels[0]}-{labels[-1]}"] if labels[2:] else labels
    yield from (tag for tag in tags if not re.fullmatch(r"\D+\d+", tag))
