"""What to put on the real table: to lay it, to rebuild it, or to take it back a step."""

from collections.abc import Iterator

from campaigns.engine import View, listed, presenter
from campaigns.engine.deployment import setting_out
from campaigns.table import KINDS, Table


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
        hundred = '100"' if table.unit == "in" else f"100 {table.unit}"
        yield (
            f"Distances are given for your tape: {hundred} in the rules is "
            f"{table.length(100)} on your table. Type coordinates with the unit: 12,8 {unit}."
        )


def setup_sheet(view: View) -> str:
    """Everything needed to rebuild the table as it stands."""
    lines = [terrain_list(view)]
    lines += [
        f"  {piece.name}: {view.table.placing(piece)}" for piece in presenter(view).litter(view)
    ]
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
        markers = presenter(then).markers(old)
        if was != stands or (new and then.rules.facings(new) != then.rules.facings(old)):
            place = (
                f"{then.table.where(was)}; {then.table.from_edges(was)}{presenter(then).pose(old)}"
            )
            lines.append(f"Put {old} back: {place}.")
        if markers != (presenter(now).markers(new) if new and stands else ()):
            lines.append(f"Markers on {old}: {listed(markers) or 'none'}.")
    return lines
