"""Puts a player's roster in place of a battle's or a campaign's own troops."""

from collections.abc import Sequence
from random import Random
from typing import Any

from campaigns.engine import RuleSet, Scenario, Unit
from campaigns.engine.names import pick
from campaigns.engine.units import plain
from campaigns.errors import BadFile
from campaigns.exchange.rosters import Line, Roster
from campaigns.files.forces import MOST_UNITS, UnitEntry, check_army, enlist


def _by_side(roster: Roster, sides: Sequence[tuple[str, str]], mine: int) -> dict[int, list[Line]]:
    """A line that names no side is the player's."""
    names = {word: index for index, words in enumerate(sides) for word in words}
    lines: dict[int, list[Line]] = {}
    for line in roster.lines:
        lines.setdefault(pick(line.side, names, "side") if line.side else mine, []).append(line)
    return lines


def _entry(line: Line) -> dict[str, Any]:
    return line.model_dump(include={"type", "name", "count", "traits"})


def in_battle(scenario: Scenario, roster: Roster, mine: int) -> Scenario:
    """A force in the roster is a squad on the table."""
    scenario = scenario.but(rules=roster.book or scenario.rules)
    given = _by_side(roster, [(army.id, army.name) for army in scenario.sides], mine)
    units: list[Unit] = []
    faults: list[str] = []
    for side, army in enumerate(scenario.sides):
        entries = [UnitEntry(**_entry(line), group=line.force) for line in given.get(side, [])]
        theirs = enlist(scenario.rules, side, army.id, entries, army.name, faults)
        check_army(theirs, army.name, faults)
        units += theirs or [unit for unit in scenario.units if unit.side == side]
    if faults:
        raise BadFile("The roster", faults)
    return scenario.but(units=tuple(units))


def matched(scenario: Scenario, mine: int, usual: RuleSet, rng: Random) -> Scenario:
    """With a new enemy, drawn from the forces of the `usual` rules to about the player's points."""
    book, entries = scenario.rules, list[UnitEntry]()
    left = whole = sum(book.types[unit.type].points for unit in scenario.units if unit.side == mine)
    while left > 0 and len(entries) < MOST_UNITS:
        drawn, before = usual.muster(rng), left
        # A line unit first, so that even a small force can hold ground.
        for entry in [drawn[0], *rng.sample(drawn[1:], len(drawn) - 1)]:
            if (points := book.types[entry["type"]].points) <= min(
                left * 1.25, whole / 2
            ) or not entries:
                entries.append(UnitEntry(**entry))
                left -= points
        left *= left != before
    theirs = enlist(book, 1 - mine, scenario.sides[1 - mine].id, entries, "", [])
    units = [*(unit for unit in scenario.units if unit.side == mine), *theirs]
    return scenario.but(units=tuple(sorted(units, key=lambda unit: unit.side)))


def in_campaign(data: dict[str, Any], roster: Roster, mine: int) -> dict[str, Any]:
    """A sound campaign file's data, with the forces of each side in the roster replaced.

    A force takes the place and the leader of the one with its name, or else of the next one free.
    Those that start on the map are taken before those that arrive later.
    """
    sides = [dict(side) for side in data["sides"]]
    for side, lines in _by_side(roster, [(s["id"], s["name"]) for s in sides], mine).items():
        old = sides[side]["forces"]
        names = list(dict.fromkeys(line.force for line in lines if line.force))
        names = names or [force["name"] for force in old]
        troops: dict[str, list[dict[str, Any]]] = {name: [] for name in names}
        for line in lines:
            for entry in (
                [_entry(line)] if line.force else [_entry(line) | {"count": 1}] * line.count
            ):
                # Whoever has no force joins the smallest.
                smallest = min(names, key=lambda name: sum(e["count"] for e in troops[name]))
                troops[line.force or smallest].append(entry)
        namesakes = {plain(force["name"]): force for force in old}
        ranked = sorted(old, key=lambda force: "arrives" in force)
        free = [force for force in ranked if plain(force["name"]) not in map(plain, names)]
        sides[side]["forces"] = [
            (namesakes.get(plain(name)) or (free.pop(0) if free else {"at": ranked[0]["at"]}))
            | {"name": name, "units": units}
            for name, units in troops.items()
            if units
        ]
    return data | {"sides": sides}
