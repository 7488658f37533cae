"""What the player is told before a campaign or a battle."""

from collections.abc import Iterator

from campaigns.engine import Event, Scenario, View, counted, listed, presenter
from campaigns.engine.scoring import fielded
from campaigns.engine.units import Unit, UnitType
from campaigns.sealed import is_sealed
from campaigns.table import wording
from campaigns.theatre import Campaign
from solo.game.layout import terrain
from solo.game.naming import Naming

_SEALED = (
    "Sealed orders: you play each enemy group by the rules, as its order says. "
    "It keeps to cover, and fires on the nearest unit that it can harm."
)


def campaign_briefing(campaign: Campaign, side: int) -> Event:
    mine = campaign.sides[side]
    lines = [campaign.name, campaign.briefing, f"You command the {mine.name} side. {mine.briefing}"]
    lines.append(f"Rules: {campaign.rules.credit}.")
    return Event("briefing", "\n".join(filter(None, lines)).strip())


def battle_briefing(view: View) -> tuple[Event, Event]:
    scenario, mine = view.scenario, view.scenario.sides[view.side]
    edge = "; the edges are diced for" if _diced(scenario) else f", from the {mine.edge} edge"
    lines = [
        scenario.name,
        scenario.briefing,
        f"You command the {mine.name} side{edge}. {mine.briefing}".strip(),
        *aims(view),
        f"Your figures: {_figures(view, view.side)}.",
        f"Enemy figures to have at hand: {_figures(view, 1 - view.side)}.",
    ]
    gist = [
        scenario.name,
        *lines[1:3],
        f"{counted(scenario.turns, 'turn')}. {presenter(view).victory(view)}",
        _objectives(view),
        *_rearguards(view),
        f"Yours: {_figures(view, view.side, labels=True)}.",
        f"Enemy: {_figures(view, 1 - view.side, labels=True)}.",
    ]
    how = _SEALED * is_sealed(view)
    whole, short = ("\n".join(filter(None, [*part, how])) for part in (lines, gist))
    return Event("briefing", whole, gist=short), terrain(view)


def _objectives(view: View) -> str:
    names: dict[int | None, list[str]] = {}
    pieces = {piece.name for piece in view.table.features}
    for goal, holder in zip(view.scenario.objectives, view.holders or [None] * 99, strict=False):
        square = "" if goal.name in pieces else f" ({view.table.square(goal.at)})"
        names.setdefault(holder, []).append(goal.name + square)
    held = {None: "", view.side: " (yours)", 1 - view.side: " (enemy-held)"}
    lots = "; ".join(listed(lot) + held[holder] for holder, lot in names.items())
    return lots and f"Objectives: {lots}."


def _diced(scenario: Scenario) -> bool:
    """Whether a roll before the battle will settle who has which edge."""
    offered = "pregame" in scenario.rules.tables["options"] and not scenario.under_way
    return offered and any(scenario.option(side, "pregame") for side in (0, 1))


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
        f"The battle lasts up to {counted(scenario.turns, 'turn')}. {presenter(view).victory(view)}"
    ]
    for objective, holder in zip(scenario.objectives, view.holders or [None] * 99, strict=False):
        held = "" if holder is None else f", held by the {view.name(holder)} side"
        spot = f"{table.square(objective.at)}, {wording.from_edges(table, objective.at)}"
        within = f"; within {table.length(objective.radius)}" if objective.radius else ""
        lines.append(f"  Objective: {objective.name} ({spot}{within}){held}")
    return [*lines, *_rearguards(view)]


def _rearguards(view: View) -> Iterator[str]:
    for side, army in enumerate(view.scenario.sides):
        if army.exit_turn:
            points = counted(fielded(view, side), "point")
            yield (
                f"The {army.name} rearguard wins by taking half its {points} "
                f"off the {army.edge} edge from turn {army.exit_turn} on. It loses if every "
                "objective falls before then."
            )


def _figures(view: View, side: int, labels: bool = False) -> str:
    """How many of each kind, or with `labels` which, to match them to the map's counters."""
    kinds: dict[UnitType, list[Unit]] = {}
    for unit in view.scenario.units:
        if unit.side == side:
            kinds.setdefault(view.rules.types[unit.type], []).append(unit)
    return listed(
        (f"{kind.name} {Naming(view).labels(lot)}" if labels else f"{len(lot)} {kind.name}")
        + " (off the table)" * kind.support
        for kind, lot in kinds.items()
    )
