"""Scenario files, and battles made from a seed."""

from collections.abc import Iterator
from pathlib import Path
from random import Random
from typing import Annotated, Any

from pydantic import AfterValidator, Field

from campaigns import library, rules
from campaigns.engine import (
    Army,
    BattleRules,
    Objective,
    RuleSet,
    Scenario,
    TapeRules,
    Unit,
    listed,
)
from campaigns.errors import BadFile, Refusal, suggest
from campaigns.files.countries import Lands, build_countries
from campaigns.files.forces import UnitEntry, check_army, check_options, enlist
from campaigns.files.reading import Name, Number, Section, Text, Word, faulty, read_toml, validated
from campaigns.files.rulebooks import rules_named, written_rules
from campaigns.files.tables import TableEntry, build_table
from campaigns.files.themes import themed
from campaigns.table import EDGES, Table
from campaigns.table.compass import parse_heading
from campaigns.table.countries import TEMPERATE, USUAL_REGION, Region, country_of, landmark, regions
from campaigns.table.routes import ground

MISSIONS = ("attack", "meeting", "withdrawal")
Turns = Annotated[int, Field(ge=1, le=100)]


def _edge(word: str) -> str:
    return next((edge for edge, degrees in EDGES.items() if degrees == parse_heading(word)), word)


class ObjectiveEntry(Section):
    """Without `at`, it lies in the middle of the terrain piece of that name."""

    name: Name
    at: tuple[Number, Number] | None = None
    held_by: Word | None = None


class SideEntry(Section):
    id: Word
    name: Name
    edge: Annotated[Word, AfterValidator(_edge)]
    deploy: tuple[Number, Number] | None = None
    briefing: Text = ""
    exit_turn: Turns | None = None
    options: dict[Word, bool | int | Name] = {}
    units: Annotated[list[UnitEntry], Field(min_length=1, max_length=200)]


class ScenarioFile(Lands):
    name: Name
    rules: Word
    mission: Word = "meeting"
    briefing: Text = ""
    turns: Turns | None = None
    first: Word | None = None
    table: TableEntry
    objectives: Annotated[list[ObjectiveEntry], Field(max_length=20)] = []
    sides: tuple[SideEntry, SideEntry]


def load_scenario(name: str, house: BattleRules | None = None) -> Scenario:
    """A shipped scenario by id, or a file by its path."""
    path = library.find("scenarios", name)
    return build_scenario(read_toml(path), path, house)


def build_scenario(data: dict[str, Any], path: Path, house: BattleRules | None = None) -> Scenario:
    faults: list[str] = []
    file = validated(ScenarioFile, data, str(path), faults)
    try:
        book = rules_named(written_rules(data, file.rules), house, path)
    except Refusal as refusal:
        raise BadFile(str(path), [*faults, f"rules: {refusal}"]) from None
    table = build_table(book, file.table, "table", faults, build_countries(book, file, faults))
    ids = [side.id for side in file.sides]

    def side_of(word: str | None, key: str) -> int | None:
        if word is not None and word not in ids and not faulty(faults, "sides[*].id"):
            faults.append(f"{key}: there is no side '{word}'. {suggest(word, ids)}")
        return ids.index(word) if word in ids else None

    if ids[0] == ids[1] or file.sides[0].edge == file.sides[1].edge:
        faults.append("sides: the two need different ids and different edges. Change one.")
    sides = [_side(book, table, entry, index, faults) for index, entry in enumerate(file.sides)]
    objectives = []
    pieces = {feature.name.casefold(): feature for feature in table.features}
    written = {piece.name.casefold() for piece in file.table.terrain}
    for number, entry in enumerate(file.objectives, 1):
        piece, key = pieces.get(entry.name.casefold()), f"objectives[{number}]"
        at = entry.at or (table.centre(piece) if piece else None)
        holder = side_of(entry.held_by, f"{key}.held_by")
        if at is None:
            # A piece with a fault of its own is not on the table, but it is no fault to name it.
            lost = (f"{key}.at", "table.terrain", "table.terrain[*].name", "table.country")
            if entry.name.casefold() not in written and not faulty(faults, *lost):
                near = suggest(entry.name, (feature.name for feature in table.features))
                faults.append(f"{key}: no piece is '{entry.name}'. Give 'at', or name one. {near}")
        elif not table.contains(at):
            faults.append(f"{key}.at: {list(at)} is off the table. Move it onto the table.")
        else:
            objectives.append(book.objective(table, entry.name, at, holder))
    first = side_of(file.first, "first") or 0
    turns = file.turns or book.tables["battle"]["turns"]
    if file.mission not in MISSIONS:
        faults.append(f"mission: there is no '{file.mission}'. {suggest(file.mission, MISSIONS)}")
    for number, side in enumerate(() if faulty(faults, "turns") else file.sides, 1):
        if (side.exit_turn or 0) > turns:
            faults.append(f"sides[{number}].exit_turn: the last turn is {turns}. Lower it.")
        late = [u.name for u in sides[number - 1][1] if u.status == "reserve" and u.arrives > turns]
        if late and not book.calls_up_reserves:
            faults.append(
                f"sides[{number}].units: {listed(late)} would arrive after the last turn, {turns}. "
                "Lower 'arrives', or raise 'turns'."
            )
    if faults:
        raise BadFile(str(path), faults)
    scenario = Scenario(
        path.stem,
        file.name,
        book,
        table,
        (sides[0][0], sides[1][0]),
        (*sides[0][1], *sides[1][1]),
        tuple(objectives),
        turns,
        first,
        file.mission,
        file.briefing,
    )
    if faults := list(_stranded(scenario)):
        raise BadFile(str(path), faults)
    return scenario


def _stranded(scenario: Scenario) -> Iterator[str]:
    """A unit may start on ground that it cannot enter, so long as one move gets it out.

    On hexes the rules themselves shift such a unit to the nearest free hex.
    """
    book, table = scenario.rules, scenario.table
    if not isinstance(book, TapeRules):
        return
    for unit in (unit for unit in scenario.units if unit.at and book.pace(unit)):
        going = book.going(unit)
        if ground(table, going).passable(unit.spot):
            continue
        stride = book.stride(book.setup(scenario).world, unit)
        piece = table.feature_at(unit.spot, going.barred)
        if piece and not (stride.within() & stride.ground.open).any():
            yield (
                f"sides[{unit.side + 1}].units: {unit.name} could never leave {piece.name}, which "
                "is impassable to it. Place it on other ground."
            )


def _side(
    book: RuleSet, table: Table, entry: SideEntry, side: int, faults: list[str]
) -> tuple[Army, list[Unit]]:
    key = f"sides[{side + 1}]"
    if entry.edge not in EDGES:
        faults.append(f"{key}.edge: no edge '{entry.edge}'. {suggest(entry.edge, EDGES)}")
    elif table.hexes and entry.edge in ("west", "east"):
        faults.append(f"{key}.edge: on hexes the armies sit south and north. Use one of those.")
    zone = entry.deploy or (0.0, float(book.tables["battle"]["zone"]))
    across = table.width if entry.edge in ("west", "east") else table.depth
    cramped = zone[1] - zone[0] < table.spacing and not faulty(faults, "table.size")
    if cramped or not 0 <= zone[0] <= zone[1] <= across:
        faults.append(f"{key}.deploy: give [near, far] from its own edge, with room between them.")
    check_options(book, entry.options, f"{key}.options", faults)
    units = enlist(book, side, entry.id, entry.units, f"{key}.units", faults)
    check_army(units, f"{key}.units", faults)
    for unit in units:
        if unit.at and not table.contains(unit.at):
            faults.append(f"{key}.units: {unit.name} is off the table. Move it onto the table.")
    forward = (EDGES.get(entry.edge, 0) + 180) % 360
    units = [unit.but(facing=forward) if unit.facing is None else unit for unit in units]
    options = dict(entry.options)
    army = Army(
        entry.id, entry.name, entry.edge, zone, entry.briefing, entry.exit_turn or 0, options
    )
    return army, units


def middle_objectives(
    book: RuleSet, table: Table, line: float = 0.5, region: Region | None = None
) -> tuple[Objective, ...]:
    """Three pieces, left, centre and right, near a line that share of the way north."""
    worthy = ("building", "hill", "bridge", "wood", "orchard", "field", "rocks")
    chosen: dict[str, Objective] = {}
    few = book.tables["battle"].get("most_pieces")
    for share in (0.5, 0.2, 0.8):
        wanted = table.nearest_spot((table.width * share, table.depth * line))
        near = [
            (table.distance(at, wanted) + 2 * abs(at[1] - wanted[1]), piece.name, at)
            for piece in table.features
            if piece.kind in worthy and piece.name not in chosen
            for at in [table.centre(piece)]
        ]
        gap, piece_name, at = min(near, default=(table.width, "", wanted))
        # A table of few pieces is laid with three near its middle.
        if not piece_name or (gap > table.depth * 0.3 and not few):
            taken = [*chosen, *(piece.name for piece in table.features)]
            piece_name, at = landmark(region or regions()[USUAL_REGION], wanted, taken), wanted
        chosen[piece_name] = book.objective(table, piece_name, at, None)
    return tuple(chosen.values())


def random_scenario(
    book: RuleSet, seed: int, muster: list[dict[str, Any]] | None = None, country: str = ""
) -> Scenario:
    """A meeting of two equal forces on a generated table. Both take any `army.options`."""
    rng = Random(f"scenario/{book.id}/{seed}")
    drawn = rng.choice(TEMPERATE)
    land = country_of(country or drawn)
    table = book.lay_table(rng, land)
    options = book.tables["army"].get("options", {})
    if not muster:
        muster, more = themed(book, book.muster(rng), Random(f"theme/{book.id}/{seed}"))
        options = options | more
    force = [UnitEntry.model_validate(entry) for entry in muster]
    zone = (0.0, float(book.tables["battle"]["zone"]))
    sides = (
        Army("blue", "Blue", "south", zone, options=options),
        Army("red", "Red", "north", zone, options=options),
    )
    units = [u for i, army in enumerate(sides) for u in enlist(book, i, army.id, force, "", [])]
    objectives = middle_objectives(book, table, region=land.region)
    return Scenario(
        f"random-{seed}",
        f"Meeting at {objectives[0].name}",
        book,
        table,
        sides,
        tuple(units),
        objectives,
        book.tables["battle"]["turns"],
        first=rng.randrange(2),
        briefing="Two equal forces run into each other.",
    )


def rule_set_ids() -> list[str]:
    return rules.ids()


def random_battle(rules_id: str, seed: int) -> Scenario:
    """For those who know a rule set only by its id."""
    return random_scenario(rules.get(rules_id), seed)
