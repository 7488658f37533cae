"""The campaign map drawn in characters, with the forces that the player knows of."""

import textwrap
from itertools import cycle

from rich.text import Text

from campaigns.engine import listed, worded
from campaigns.theatre.chart import chart_of, own_kinds, summary_of
from solo.game.state import Game
from solo.terminal.canvas import Canvas

_ROADS = {
    "road": ("=", "white"),
    "bridge": ("#", "cyan"),
    "bog": (",", "cyan"),
    "track": (".", "yellow"),
}
_OWN_ROADS = "+~:*%"


def campaign_map(game: Game, columns: int) -> Text:
    assert game.war is not None
    view = game.war.world.view(game.side)
    chart, side = chart_of(view), game.side
    styles = {side: "bold blue", 1 - side: "bold red", None: "bold"}
    canvas = Canvas(min(columns, 100) - 1, min(30, 7 + len(chart.places)))
    xs, ys = ([place.at[axis] for place in chart.places] for axis in (0, 1))
    cells = {
        place.id: (
            round(6 + (place.at[0] - min(xs)) / (max(xs) - min(xs) or 1) * (canvas.columns - 13)),
            round((max(ys) - place.at[1]) / (max(ys) - min(ys) or 1) * (canvas.lines - 2)),
        )
        for place in chart.places
    }
    roads = _ROADS | {k: (g, "magenta") for k, g in zip(own_kinds(chart), cycle(_OWN_ROADS))}
    for road in chart.roads:
        (x0, y0), (x1, y1) = cells[road.a], cells[road.b]
        steps = max(abs(x1 - x0) // 2, abs(y1 - y0), 1)
        for i in range(steps + 1):
            cell = round(x0 + (x1 - x0) * i / steps), round(y0 + (y1 - y0) * i / steps)
            canvas.paint(*cell, *roads[road.kind])
    for place in chart.places:
        brackets = {side: "[{}]", 1 - side: "<{}>", None: "({})"}[place.holder]
        canvas.write(*cells[place.id], brackets.format(place.name), styles[place.holder])

    def wrapped(line: str) -> Text:
        return Text(textwrap.fill(line, max(columns, 30), subsequent_indent="    "))

    names = {place.id: place.name for place in chart.places}
    listing = []
    for force in sorted(chart.forces, key=lambda force: force.side != side):
        column, line = cells[force.place]
        canvas.write(column, line + 1, force.label, f"{styles[force.side]} reverse")
        words = worded("; ".join(filter(None, [force.text, force.order])), side)
        row = wrapped(f"{force.label} {force.name} at {names[force.place]}: {words}")
        row.stylize(styles[force.side], 0, len(force.label))
        listing.append(row)
    kinds = dict.fromkeys(road.kind for road in chart.roads)
    key = "  ".join(["[yours]  <enemy's>", *(f"{roads[k][0]} {k}" for k in kinds)])
    lands = [
        wrapped(f"{look.title()}: {listed(p.name for p in chart.places if p.look == look)}.")
        for look in dict.fromkeys(p.look for p in chart.places if p.look not in ("", "grass"))
    ]
    summary = (wrapped(worded(line, side)) for line in summary_of(view))
    lines = [*map(canvas.line, range(canvas.lines)), Text(key, "dim"), *lands, *listing, *summary]
    for line_of_text in lines:
        line_of_text.rstrip()
    return Text("\n").join(lines)
