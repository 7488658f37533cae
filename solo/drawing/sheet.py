"""A page to print, from which a position can be set up again."""

from typing import Any

from markupsafe import Markup

from campaigns.engine import Unit, View, presenter, rules_of, worded
from campaigns.sealed import is_sealed
from campaigns.sealed.groups import IN_PLAY
from campaigns.sealed.sequence import group_lines
from campaigns.table import KINDS, Feature, wording
from solo.drawing import svg
from solo.drawing.counters import face, symbol_of
from solo.drawing.pages import templates
from solo.drawing.table import table_svg


def setup_sheet(view: View) -> str:
    """The map, each piece and unit measured from the edges, and labels to stick on the bases."""
    table, scenario = view.table, view.scenario
    pieces = sorted(table.features, key=lambda feature: KINDS.index(feature.kind))
    armies = [
        (scenario.sides[side], [_unit(view, u) for u in view.units.values() if u.side == side])
        for side in (view.side, 1 - view.side)
    ]
    # The scenario's briefing ends with the stand-ins, and who waits for a figure.
    notes = [*wording.measuring(table), *scenario.briefing.splitlines()]
    status = group_lines(view) if is_sealed(view) else presenter(view).status(view)
    return (
        templates(__package__)
        .get_template("sheet.html")
        .render(
            view=view,
            scenario=scenario,
            size=wording.size(table, "by"),
            from_edges=wording.from_edges,
            picture=Markup(table_svg(view, bottom=scenario.sides[view.side].edge)),
            pieces=[_piece(view, feature) for feature in (*pieces, *presenter(view).litter(view))],
            objectives=zip(scenario.objectives, view.holders, strict=True),
            armies=armies,
            status=[worded(line, view.side) for line in (*notes, *status)],
            # The labels come from the order of battle, which says nothing of who is hidden where.
            labels=[_label(view, unit) for unit in scenario.units if unit.status != "support"],
        )
    )


def _piece(view: View, feature: Feature) -> tuple[str, str, str, str]:
    table = view.table
    return (
        feature.name,
        wording.counts_as(feature),
        table.square(table.centre(feature)),
        wording.placing(table, feature),
    )


def _unit(view: View, unit: Unit) -> dict[str, Any]:
    rules, table = rules_of(view), view.table
    if unit.at is not None:
        place = f"{table.square(unit.at)}: {wording.from_edges(table, unit.at)}"
        place += rules.presenter.pose(unit)
    elif unit.status == "reserve":
        place = _arrival(view, unit) if unit.side == view.side else "not yet arrived"
    elif unit.status == IN_PLAY:
        place = "on the table"
    else:
        place = "to deploy" if unit.status == "waiting" else "off the table"
    state = [word for word in rules.presenter.state(unit) if word not in ("waiting", "reserve")]
    kind = rules.types[unit.type].name
    return {
        "tag": unit.tag(view.side),
        "name": unit.name,
        "kind": kind,
        "place": place,
        "state": state,
    }


def _arrival(view: View, unit: Unit) -> str:
    """A reserve that has no figure waits for one, whatever turn it is due."""
    due = f"arrives on turn {unit.arrives}"
    if not unit.arrives:
        return "in reserve"
    if (figures := view.scenario.figures.get(f"{unit.side}/{unit.type}")) is None:
        return due
    alike = [u for u in view.units.values() if (u.side, u.type) == (unit.side, unit.type)]
    queue = sorted((u for u in alike if u.status == "reserve"), key=lambda u: u.arrives)
    out = sum(u.status in ("waiting", "table", "aboard", IN_PLAY) for u in alike)
    if out + queue.index(unit) < figures and unit.arrives > view.turn:
        return due
    later = f", from turn {unit.arrives}" * (unit.arrives > view.turn + 1)
    return f"in reserve until a figure is free{later}"


def _label(view: View, unit: Unit) -> tuple[Unit, Markup]:
    counter = face(unit.side, symbol_of(view, unit), unit.tag(view.side))
    return unit, Markup(svg.picture((-27, -27, 29, 29), unit.tag(view.side), counter))
