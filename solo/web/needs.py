"""What a battle or a campaign asks of its player: figures, a table and time."""

from collections import Counter
from collections.abc import Iterable
from typing import Any

from campaigns import theatre
from campaigns.collection import Collection, fitted
from campaigns.engine import RuleSet, Scenario, Unit, counted, rules_of
from campaigns.table import Table
from campaigns.theatre.chart import chart_of
from solo.drawing import chart_svg
from solo.drawing.table import CLOSING, layers, opening
from solo.game.starting import Start

# docs/page.md gives the method. The two times are our guesses, and no player has been timed.
SETTING_UP_MINUTES, UNIT_TURN_SECONDS = 15, 15
BATTLES_A_TURN = 1.35


def minutes(units: int, turns: int) -> int:
    """For a battle that goes to its last turn, to the nearest quarter of an hour."""
    return 15 * round((SETTING_UP_MINUTES + units * turns * UNIT_TURN_SECONDS / 60) / 15)


def _time(whole: int) -> str:
    hours, quarters = divmod(whole // 15, 4)
    return f"{hours}{('', '¼', '½', '¾')[quarters]} h" if hours else f"{whole} min"


def _size(table: Table) -> str:
    if table.hexes:
        return f"{table.width:g} × {table.depth:g} hexes"
    across = table.length(table.width).removesuffix(" cm").removesuffix('"')
    return f"{across} × {table.length(table.depth)}"


def _figures(book: RuleSet, units: Iterable[Unit], side: int) -> Counter[str]:
    """Support that stays off the table needs no figure."""
    kinds = (book.types[unit.type] for unit in units if unit.side == side)
    return Counter(kind.name for kind in kinds if not kind.support)


def needs(start: Start) -> dict[str, Any]:
    """A campaign's `armies` are all that may ever serve, and no battle has them all."""
    book = start.rules
    if isinstance(start, Scenario):
        armies = [_figures(book, start.units, side) for side in (0, 1)]
        one, other = (army.total() for army in armies)
        figures, table = f"{counted(one, 'unit')} against {other}", start.table
        time = f"About {_time(minutes(one + other, start.turns))}"
    else:
        armies = [_figures(book, start.units.values(), side) for side in (0, 1)]
        most = min(book.tables["battle"]["most_units"], max(army.total() for army in armies))
        figures, table = f"Up to {counted(most, 'unit')} a side", book.table(None)
        forces = [len(force.units) for side in start.sides for force in side.formations]
        usual = 2 * min(round(sum(forces) / max(len(forces), 1)), most)
        each = _time(minutes(usual, book.tables["battle"]["turns"]))
        battles = counted(round(start.turns * BATTLES_A_TURN), "battle") if start.turns else ""
        time = f"About {battles} of {each}" if battles else f"Battles of about {each}, no limit"
    return {
        "figures": figures,
        "table": _size(table),
        "time": time,
        "armies": [", ".join(f"{count} {kind}" for kind, count in a.items()) for a in armies],
    }


def on_my_table(start: Start, owned: Collection | None) -> list[str]:
    """How a battle comes out with what the player has recorded."""
    if owned is None:
        return []
    if not isinstance(start, Scenario):
        return ["Each battle is fitted to your table and figures."]
    mine = fitted(start, owned)
    notes = mine.briefing.removeprefix(start.briefing).strip().splitlines()
    return [f"Fitted to your table: {_size(mine.table)}.", *notes]


def picture(start: Start) -> str:
    """The ground alone, since the player has yet to choose whose secrets they may know."""
    if isinstance(start, Scenario):
        board = rules_of(start).setup(start).world
        return opening(board, "south") + layers(board.view(0), (), "south").marks + CLOSING
    chart = chart_of(theatre.begin(start, 0).world.view(0))
    return chart_svg(chart._replace(forces=()), None)
