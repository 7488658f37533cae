"""What the player is told before a campaign or a battle, and how to lay the table."""

from collections import Counter
from collections.abc import Iterator

from campaigns.engine import Event, View, counted, listed
from campaigns.engine.deployment import setting_out
from campaigns.engine.victory import fielded
from campaigns.table import KINDS, Table
from campaigns.theatre import Campaign


def campaign_briefing(campaign: Campaign, side: int) -> Event:
    mine = campaign.sides[side]
    lines = [campaign.name, campaign.briefing, f"You command the {mine.name} side. {mine.briefing}"]
    lines.append(f"Rules: {campaign.rules.credit}.")
    return Event("briefing", "\n".join(filter(None, lines)).strip())


def battle_briefing(view: View) -> tuple[Event, Event]:
    scenario, mine = view.scenario, view.scenario.sides[view.side]
    lines = [
        scenario.name,
        scenario.briefing,
        f"You command the {mine.name} side, from the {mine.edge} edge. {mine.briefing}".strip(),
        *aims(view),
        f"Your figures: {_figures(view, view.side)}.",
        f"Enemy figures to have at hand: {_figures(view, 1 - view.side)}.",
    ]
    return Event("briefing", "\n".join(filter(None, lines))), Event("table", terrain_list(view))


def forces_briefing(view: View) -> Event:
    """Both sides by label, for a battle fought away from the program."""
    lines = ["The units, with the labels to type:"]
    for unit in view.units.values():
        kind = view.rules.types[unit.type]
        worn = [f"strength {unit.strength}"] * (unit.strength < kind.strength) + sorted(unit.marks)
        lines.append(f"  {unit}: {', '.join([kind.name, *worn])}")
    return Event("note", "\n".join(lines))


def aims(view: View) -> list[str]:
    scenario, table = view.scenario, view.table
    lines = [
        f"The battle lasts up to {counted(scenario.turns, 'turn')}. {view.rules.victory(view)}"
    ]
    for objective, holder in zip(scenario.objectives, view.holders or [None] * 99, strict=False):
        held = "" if holder is None else f", held by the {view.name(holder)} side"
        spot = f"{table.square(objective.at)}, {table.from_edges(objective.at)}"
        within = f"; within {table.length(objective.radius)}" if objective.radius else ""
        lines.append(f"  Objective: {objective.name} ({spot}{within}){held}")
    for side, army in enumerate(scenario.sides):
        if army.exit_turn:
            lines.append(
                f"The {army.name} rearguard wins by taking half its {fielded(view, side)} points "
                f"off the {army.edge} edge from turn {army.exit_turn} on. It loses if every "
                "objective falls before then."
            )
    return lines


def _figures(view: View, side: int) -> str:
    units = [unit for unit in view.scenario.units if unit.side == side]
    kinds = Counter(view.rules.types[unit.type] for unit in units)
    return listed(
        f"{count} {kind.name}{' (off the table)' if kind.support else ''}"
        for kind, count in kinds.items()
    )


def terrain_list(view: View) -> str:
    table = view.table
    size = f"{table.length(table.width)} west to east by {table.length(table.depth)} south to north"
    pieces = sorted(table.features, key=lambda feature: KINDS.index(feature.kind))
    lines = []
    for piece in pieces:
        kind = "" if piece.kind in piece.name.casefold() else f" ({piece.kind})"
        lines.append(f"  {piece.name}{kind}: {table.placing(piece)}")
    return "\n".join([f"Lay the table, {size}.", *_measuring(table), *lines])


def _measuring(table: Table) -> Iterator[str]:
    if table.hexes:
        return
    yield f"Sizes are west-east x south-north. Measure ranges between {table.ranged}."
    if table.from_tape(1) != 1:
        unit = table.tape.unit if table.tape else table.unit
        yield (
            f"Distances are given for your tape: 100 {table.unit} in the rules is "
            f"{table.length(100)} on your table. Type coordinates with the unit: 12,8 {unit}."
        )


def setup_sheet(view: View) -> str:
    """Everything needed to rebuild the table as it stands."""
    lines = [terrain_list(view)]
    lines += [f"  {piece.name}: {view.table.placing(piece)}" for piece in view.rules.litter(view)]
    for side, units in ((view.side, view.friends), (1 - view.side, view.enemies)):
        lines += [f"{view.name(side)} units:", setting_out(view, units)] if units else []
    return "\n".join(lines)


def put_back(now: View, then: View) -> list[str]:
    """What to change on the table to go back from one view of a battle to an earlier one."""
    lines = []
    for unit_id in then.units | now.units:
        old, new = then.units.get(unit_id), now.units.get(unit_id)
        was, stands = (unit.at if unit else None for unit in (old, new))
        if new and stands and not was:
            lines.append(f"Take {new} off the table.")
        if not old or not was:
            continue
        markers = then.rules.markers(old)
        if was != stands or (new and then.rules.facings(new) != then.rules.facings(old)):
            place = f"{then.table.where(was)}: {then.table.from_edges(was)}{then.rules.pose(old)}"
            lines.append(f"Put {old} back at {place}.")
        if markers != (now.rules.markers(new) if new and stands else ()):
            lines.append(f"{old} has {listed(markers) or 'no markers'}.")
    return lines
