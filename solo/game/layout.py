"""What to put on the real table: to lay it, to rebuild it, or to take it back a step."""

from collections.abc import Iterator
from itertools import groupby

from campaigns.engine import Event, Unit, View, listed, presenter
from campaigns.engine.deployment import setting_out
from campaigns.sealed import is_sealed
from campaigns.sealed.sequence import group_lines
from campaigns.table import KINDS, Feature, Table, heading, wording
from solo.game.changes import Changes, bare


def terrain(view: View) -> Event:
    """The pieces by square, to lay from the picture. Their measurements are there on request."""
    table = view.table
    size = wording.size(table, "x")
    squares = "" if table.hexes else f", in {table.length(table.grid)} squares"
    corner = {"south": "near left", "west": "near right", "north": "far right", "east": "far left"}
    lines = [f"Lay the table from the picture: {size}{squares}, A1 {corner[view.viewpoint.edge]}."]
    lines += wording.measuring(table)
    for piece in sorted(table.features, key=lambda feature: KINDS.index(feature.kind)):
        lines.append(f"  {wording.titled(piece)}: {_squares(table, piece)}")
    return Event("table", terrain_list(view), gist="\n".join(lines))


def _squares(table: Table, piece: Feature) -> str:
    if piece.shape == "hexes":
        facing = "" if piece.facing is None else f", facing {heading(piece.facing)}"
        return ", ".join(map(table.square, piece.points)) + facing
    if piece.shape == "line":
        return "-".join(square for square, _ in groupby(map(table.square, piece.points)))
    west, south, east, north = piece.area.bounds
    across, deep = (table.length(side).removesuffix(" cm") for side in (east - west, north - south))
    return f"{table.square(piece.centre)}, {across.removesuffix(chr(34))}x{deep}"


def terrain_list(view: View) -> str:
    table = view.table
    size = f"{table.length(table.width)} west to east by {table.length(table.depth)} south to north"
    pieces = sorted(table.features, key=lambda feature: KINDS.index(feature.kind))
    lines = []
    for piece in pieces:
        lines.append(f"  {wording.titled(piece)}: {wording.placing(table, piece)}")
    size += "" if table.hexes else ". Sizes are west-east x south-north"
    return "\n".join([f"Lay the table, {size}.", *wording.measuring(table), *lines])


def setup_sheet(view: View) -> str:
    """Everything needed to rebuild the table as it stands."""
    lines = [terrain_list(view)]
    if is_sealed(view):
        return "\n".join([*lines, f"{view.name(1 - view.side)} groups:", *group_lines(view)])
    lines += [
        f"  {piece.name}: {wording.placing(view.table, piece)}"
        for piece in presenter(view).litter(view)
    ]
    for side, units in ((view.side, view.friends), (1 - view.side, view.enemies)):
        lines += [f"{view.name(side)} units:", setting_out(view, units)] if units else []
    return "\n".join(lines)


def standing(view: View) -> Event:
    """The table as it stands, by place, with the whole set-up sheet on request."""
    if is_sealed(view):
        return Event("table", "\n".join([str(terrain(view).gist), *group_lines(view)]))
    changes = Changes(bare(view), view)
    lines = [str(terrain(view).gist), *changes.placings(changes.units, {})]
    lines += [*changes.outcomes(view.on_table(), {}), *changes.litter()]
    return Event("table", "\n".join(lines), parts=(Event("table", setup_sheet(view)),))


def put_back(now: View, then: View) -> list[str]:
    """What to change on the table to go back from one view of a battle to an earlier one."""
    lines: list[str] = []
    for key in then.units | now.units:
        lines += _unit_back(then, now.units.get(key), then.units.get(key))
    # Where fire came from is marked on the map alone.
    lying, lay = ([p for p in presenter(v).litter(v) if p.kind != "flash"] for v in (now, then))
    lines += [
        f"Take away {p.name}: {wording.placing(now.table, p)}." for p in lying if p not in lay
    ]
    lines += [
        f"Put back {p.name}: {wording.placing(then.table, p)}." for p in lay if p not in lying
    ]
    for objective, holds, held in zip(
        then.scenario.objectives, now.holders, then.holders, strict=False
    ):
        if holds != held:
            holder = "nobody" if held is None else f"the {then.name(held)} side"
            lines.append(f"{objective.name} is held by {holder} again.")
    return lines


def _unit_back(then: View, new: Unit | None, old: Unit | None) -> Iterator[str]:
    rules, shown, table = then.rules, presenter(then), then.table
    if not (old and old.at):
        aboard = old and old.status == "aboard"
        if new and new.at:
            yield f"Take {new} off the table{', and put it back aboard' if aboard else ''}."
        elif new and aboard and new.status != "aboard":
            yield f"Put {old} back aboard."
        return
    standing = new if new and new.at else None
    if not standing or (standing.at, rules.facings(standing)) != (old.at, rules.facings(old)):
        place = f"{then.viewpoint.place(old.at)}; {wording.from_edges(table, old.at)}"
        yield f"Put {old} back {place}{shown.pose(old)}."
    if (figures := shown.figures(old)) != (shown.figures(standing) if standing else ""):
        yield f"{old} has {figures} again."
    if (markers := shown.markers(old)) != (shown.markers(standing) if standing else ()):
        yield f"Markers on {old}: {listed(markers) or 'none'}."
