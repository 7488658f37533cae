"""A scenario for the table editor: opened as a draft, drawn, and taken up where it stands."""

from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from pydantic import TypeAdapter, ValidationError

from campaigns.collection import Collection
from campaigns.collection.layout import left_out, on_table
from campaigns.engine import Army, Chance, RuleSet, Scenario, Unit, World, listed
from campaigns.errors import Refusal
from campaigns.files.countries import build_countries
from campaigns.files.forces import MOST_UNITS, UnitEntry, enlist
from campaigns.files.reading import validated
from campaigns.files.scenarios import ObjectiveEntry, ScenarioFile, SideEntry
from campaigns.files.tables import PieceEntry, Side, TableEntry, build_table
from campaigns.table import EDGES, Feature, HexBoard, Table
from campaigns.table.countries import LOOKS
from solo.drawing import table_svg
from solo.game.answers import advance, open_battle
from solo.game.run import program_dice
from solo.game.state import Game, Settings
from solo.web.editors.drafts import Data, book_of, faults_in, rows, sound, written
from solo.web.editors.palettes import bare_battle, players_table

_SIZE: TypeAdapter[tuple[float, float]] = TypeAdapter(tuple[Side, Side])


def as_draft(data: Data, name: str) -> Data:
    """The same battle, with everything that can be dragged given a place of its own."""
    file = validated(ScenarioFile, data, name)
    book = book_of({"rules": file.rules})
    table = build_table(book, file.table, "table", [], build_countries(book, file, []))
    if file.table.country and not file.table.terrain:
        file.table = laid(table)
    centres = {feature.name.casefold(): table.centre(feature) for feature in table.features}
    for objective in file.objectives:
        objective.at = objective.at or centres.get(objective.name.casefold())
    for side in file.sides:
        for unit in side.units:
            with suppress(Refusal):
                unit.type = book.type_named(unit.type).id
    return written(file)


def laid(table: Table) -> TableEntry:
    terrain = list(map(_entry, table.features))
    return TableEntry(size=(table.width, table.depth), terrain=terrain, look=table.look or None)


def _entry(feature: Feature) -> PieceEntry:
    shape: Any = feature.points
    if feature.shape in ("rect", "oval"):
        (west, south), (east, north) = feature.points
        box = ((west + east) / 2, (south + north) / 2, east - west, north - south)
        shape = [round(value, 2) for value in box]
    more = {feature.shape: shape, "width": feature.width or None, "facing": feature.facing}
    return PieceEntry(kind=feature.kind, name=feature.name, look=feature.look or None, **more)


def sketch(draft: Data, owned: Collection | None) -> Data:
    """A picture of as much of a draft as makes sense, and its faults."""
    book, faults = book_of(draft), faults_in("scenario", draft)
    table = _table(book, draft.get("table"), faults).but(tape=players_table(book, owned).tape)
    bare = bare_battle(book, table)
    entries: list[Any] = [*rows(draft, "sides", 2), {}, {}]
    sides = tuple(_army(usual, entry) for usual, entry in zip(bare.sides, entries, strict=False))
    units = [u for side in (0, 1) for u in _units(book, table, side, sides[side], entries[side])]
    holders: dict[str | None, int] = {army.id: side for side, army in enumerate(sides)}
    objectives = tuple(
        book.objective(table, entry.name, entry.at, holders.get(entry.held_by))
        for entry in sound(ObjectiveEntry, draft, "objectives", 20).values()
        if entry.at and table.contains(entry.at)
    )
    scenario = bare.but(sides=sides, units=tuple(units), objectives=objectives)
    world = World(scenario, 0, {unit.id: unit for unit in units}, {}, (), (), None, ({}, {}))
    reply: Data = {"svg": table_svg(world), "faults": faults, "extent": (table.width, table.depth)}
    reply["warnings"] = list(_warnings(scenario, owned))
    if isinstance(table, HexBoard):
        reply |= {"extent": table.extent, "cells": [(at, table.xy(at)) for at in table.cells()]}
    return reply


def _warnings(scenario: Scenario, owned: Collection | None) -> Iterator[str]:
    """What may be played as it is, but is unlikely to be what was meant."""
    table = scenario.table
    spots = [(u.name, u.spot) for u in scenario.units] + [
        (o.name, o.at) for o in scenario.objectives
    ]
    for name, at in spots:
        for piece in table.features_at(at)[:1]:
            if piece.kind == "lake":
                yield f"{name} is in {piece.name}, which nobody can enter. Move one of them."
    if owned and (dropped := left_out(table, on_table(scenario, owned).table)):
        yield (
            f"Your recorded terrain has nothing to lay for {listed(f.name for f in dropped)}. "
            "Set up afresh, the battle is played without."
        )


def _table(book: RuleSet, section: Any, faults: list[str]) -> Table:
    size = None
    with suppress(ValidationError, AttributeError):
        size = _SIZE.validate_python(section.get("size"))
    pieces, found = sound(PieceEntry, section, "terrain", 200), list[str]()
    look = section.get("look") if isinstance(section, dict) else None
    entry = TableEntry(
        size=size, terrain=list(pieces.values()), look=look if look in LOOKS else None
    )
    table = build_table(book, entry, "table", found)
    # The check stops at a side that has no units yet, and these should not wait for that.
    if len(pieces) == len(rows(section, "terrain", 200)):
        faults += [fault for fault in found if fault not in faults]
    return table


def _army(usual: Army, side: Any) -> Army:
    try:
        entry = SideEntry.model_validate(side | {"units": [{"type": "any"}]})
    except (ValidationError, TypeError):
        return usual
    edge = entry.edge if entry.edge in EDGES else usual.edge
    return Army(entry.id, entry.name, edge, entry.deploy or usual.zone)


def _units(book: RuleSet, table: Table, side: int, army: Army, section: Any) -> list[Unit]:
    """Those on the table. A unit's id is its side and its entry's place in the list."""
    known = sound(UnitEntry, section, "units", MOST_UNITS)
    entries = {index: entry for index, entry in known.items() if entry.type in book.types}
    owners = [(index, entry) for index, entry in entries.items() for _ in range(entry.count)]
    units = enlist(book, side, army.id, list(entries.values()), "", [])
    forward = (EDGES[army.edge] + 180) % 360
    return [
        unit.but(
            id=f"{side}-{index}",
            status="table",
            facing=forward if entry.facing is None else entry.facing,
            marks=unit.marks & frozenset(book.states),
        )
        for unit, (index, entry) in zip(units, owners, strict=False)
        if unit.at and unit.status == "waiting" and entry.count == 1 and table.contains(unit.at)
    ]


def as_drawn(scenario: Scenario, settings: Settings, owned: Collection | None) -> Settings:
    """A table that fits the player's at the editor's scale is set up at that scale."""
    whole, table = players_table(scenario.rules, owned), scenario.table
    if owned and whole.tape and table.width <= whole.width and table.depth <= whole.depth:
        return settings.but(collection=owned.but(scale=whole.tape.scale))
    return settings


def taken_up(
    scenario: Scenario, settings: Settings, owned: Collection | None
) -> tuple[Scenario, Settings]:
    """A battle that is on the real table already, in which `scenario.first` is to move."""
    scenario = scenario.but(under_way=True)
    if owned:
        # The editor showed distances at this scale, which may have been chosen to fit.
        tape = players_table(scenario.rules, owned).tape
        settings = settings.but(collection=owned.as_laid().but(scale=tape and tape.scale))
    # Where dice or cards say who moves first, they have spoken already on the real table.
    for seed in range(settings.seed, settings.seed + 100):
        settings = settings.but(seed=seed)
        if _first_to_act(scenario, settings) in (scenario.first, None):
            break
    return scenario, settings


def _first_to_act(scenario: Scenario, settings: Settings) -> int | None:
    game, _ = open_battle(Game(settings), scenario)
    while prompt := game.position.prompt:
        if isinstance(prompt, Chance):
            game, _ = advance(game, program_dice(game, prompt))
        elif game.position.world.turn:
            return prompt.side
        else:
            view = game.position.world.view(prompt.side)
            game, _ = advance(game, prompt.default(view) or prompt.options(view)[0])
    return None
