"""A side's figures in one battle. The diary, the replay and the debrief all tell these."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from campaigns.engine import BattleRecord, Board, Unit, counted, listed


def strength(board: Board, side: int) -> int:
    """A side's points as things stand. A unit that the viewer cannot see counts as it began."""
    own = (unit for unit in board.scenario.units if unit.side == side)
    return board.rules.points_of(board.units.get(unit.id, unit) for unit in own)


@dataclass
class Tally:
    """What a side brought, and the names of those who came to harm, each in one list only.

    The `gone` and the `captured` never return. Those `back` were knocked out, and do. The `hurt`
    each have the state that they stay in, and the `mended` had their losses made good at once.
    The `overtaken` came through the fighting, and each met its fate in the retreat.
    """

    side: str
    units: int
    points: int
    points_left: int
    in_a_war: bool
    # The second side's cost is worded otherwise, since it follows the first's.
    second: bool
    # The points of support, which a verdict of "half its points" leaves out.
    off_table: int = 0
    gone: list[str] = field(default_factory=list)
    captured: list[str] = field(default_factory=list)
    back: list[str] = field(default_factory=list)
    hurt: list[tuple[str, str]] = field(default_factory=list)
    mended: list[str] = field(default_factory=list)
    overtaken: list[tuple[str, str]] = field(default_factory=list)

    @property
    def cost(self) -> str:
        if not (parts := list(self._losses())):
            return f"The {self.side} side had no losses."
        brought = f"its {counted(self.points, 'point')}"
        brought += f" (a total that counts {self.off_table} for support)" * bool(self.off_table)
        brought += ", damage included" * bool(self.hurt or self.mended)
        spent = self.points - self.points_left
        lead = f"The {self.side} side did not go unscathed"
        if spent > 0:
            lead = (
                f"The {self.side} side paid with {spent} of {brought}"
                if self.second
                else f"The fighting cost the {self.side} side {spent} of {brought}"
            )
        return f"{lead}: {'; '.join(parts)}."

    def _losses(self) -> Iterator[str]:
        if self.gone:
            yield f"{listed(self.gone)} {'gone for good' if self.in_a_war else 'lost'}"
        if self.captured:
            yield f"{listed(self.captured)} taken prisoner"
        if self.back:
            yield f"{listed(self.back)} knocked out, but able to fight again"
        yield from _by_state(self.hurt)
        if self.mended:
            yield f"{listed(self.mended)} hit, but with all the wounded back"
        yield from _by_state(self.overtaken)


def _by_state(units: list[tuple[str, str]]) -> Iterator[str]:
    for state in dict.fromkeys(state for _, state in units):
        yield f"{listed(name for name, own in units if own == state)} {state}"


def brought(board: Board, side: int) -> list[Unit]:
    return [unit for unit in board.scenario.units if unit.side == side]


def size(units: int, points: int) -> str:
    return f"{counted(units, 'unit')}, {counted(points, 'point')}"


def tally(end: Board, record: BattleRecord, side: int) -> Tally:
    """`end` is the table as the battle left it, and `record` has its casualties settled."""
    rules, units = end.rules, brought(end, side)
    points, left = rules.points_of(units), strength(end, side)
    found = Tally(end.name(side), len(units), points, left, end.scenario.rostered, side == 1)
    found.off_table = rules.points_of(unit for unit in units if rules.types[unit.type].support)
    starts = {unit.id: unit for unit in units}
    for service in (service for service in record.units if service.unit in starts):
        start, now = starts[service.unit], end.units[service.unit]
        harm = sorted((now.marks - start.marks).intersection(rules.lasting))
        if service.after < service.before:
            harm.insert(0, f"down to {service.after} of {rules.types[start.type].strength}")
        if not service.after and now.status != "lost":
            fate = "taken prisoner" if "prisoner" in service.fate else "lost"
            found.overtaken.append((service.name, f"{fate} in the retreat"))
        elif not service.after:
            (found.captured if "prisoner" in service.fate else found.gone).append(service.name)
        elif now.status == "lost":
            found.back.append(service.name)
        elif harm:
            found.hurt.append((service.name, listed(harm)))
        elif now.strength < start.strength:
            found.mended.append(service.name)
    return found
