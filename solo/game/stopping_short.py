"""The first answer to "can't": the enemy's same move, as far as it can go."""

from collections.abc import Sequence
from itertools import product

import shapely

from campaigns.engine import Decision, Order, Overrule, Step, View
from campaigns.store import Entry, Journal
from campaigns.table import Point, Table
from solo.game.run import Run

# The shares of a refused move that are tried in its place.
_SHARES = (0.8, 0.7, 0.6, 0.5, 0.4, 0.3)


def stop_short(run: Run, journal: Journal, entry: Entry | None, vetoes: Sequence[Step]) -> None:
    """Give an order again, with the refused moves shortened, unless they have been already.

    `run` stands before the order's `entry`, with the `vetoes` made. Otherwise the enemy replans.
    """
    decision, order = run.game.position.prompt, entry and entry.answer
    if not (entry and isinstance(order, Order) and isinstance(decision, Decision)):
        return
    view = run.game.position.world.view(decision.side)
    refused = {v.units[0] for v in vetoes if isinstance(v, Overrule) and v.kind == "barred"}
    if "forgive" not in view.rules.tables["battle"] or entry.by != "ai" or not refused:
        return
    if any(len(view.ruled("barred", view.units[unit])) > 1 for unit in refused):
        return
    paths = {
        unit: path
        for event in entry.events
        if event.kind == "move" and refused & set(event.units)
        for unit, path in zip(event.units, event.paths, strict=False)
    }
    # Those who moved in the same breath may have to keep together.
    for units, share in product((refused & set(paths), set(paths)), _SHARES):
        ends = {unit: _part_way(view.table, paths[unit], share) for unit in units}
        clear = ends and all(_is_clear(view, unit, paths[unit], ends) for unit in ends)
        if clear and (shorter := order.rerouted(ends)) and decision.allows(view, shorter):
            run.note("It goes as far as it can. If even that is impossible, say so again.")
            run.apply(shorter, "ai", entry.reasons, journal.state(entry.id).mind)
            return


def _part_way(table: Table, path: Sequence[Point], share: float) -> Point:
    if table.hexes:
        return path[int((len(path) - 1) * share)]
    spot = shapely.LineString(path).interpolate(share, normalized=True)
    return (round(spot.x, 2), round(spot.y, 2))


def _is_clear(view: View, unit: str, path: Sequence[Point], ends: dict[str, Point]) -> bool:
    """Whether it is a real move, plainly short of the refused one, and onto nobody's base."""
    table, end = view.table, ends[unit]
    if table.hexes:
        return end != path[0]
    others = [ends.get(other.id, other.spot) for other in view.on_table() if other.id != unit]
    room = view.rules.tables["battle"]["base"] * 0.9
    apart = all(table.distance(end, spot) >= room for spot in others)
    return apart and min(table.separation(end, at) for at in (path[0], path[-1])) >= table.slack
