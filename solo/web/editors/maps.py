"""A campaign for the campaign editor: opened as a draft, drawn, and read from GraphML."""

import tempfile
from contextlib import suppress
from itertools import pairwise
from pathlib import Path

from pydantic import BaseModel

from campaigns.engine import RuleSet
from campaigns.errors import BadFile, Refusal
from campaigns.exchange.graphml import read_graphml
from campaigns.files.reading import Name, Word, validated
from campaigns.theatre import Chart, ChartForce, ChartPlace
from campaigns.theatre.campaign import Road
from campaigns.theatre.loading import place_id
from campaigns.theatre.schema import (
    CampaignFile,
    ForceEntry,
    PlaceEntry,
    ReplacementEntry,
    RoadEntry,
)
from solo.drawing import chart_svg
from solo.drawing.svg import Box
from solo.web.editors.drafts import Data, book_of, countries_in, faults_in, rows, sound, written


class _Side(BaseModel):
    id: Word
    name: Name
    goals: list[Name] = []


class _Force(BaseModel):
    name: Name
    at: Name


def as_draft(data: Data, name: str) -> Data:
    """The same campaign, with a road for each stretch, and each place spelt in one way."""
    file = validated(CampaignFile, data, name)
    book = book_of({"rules": file.rules})
    names = {place_id(place.name): place.name for place in file.places}

    def spelt(place: str) -> str:
        return names.get(place_id(place), place)

    file.roads = [
        road.model_copy(update={"through": list(ends)})
        for road in file.roads
        for ends in pairwise(map(spelt, road.through))
    ]
    for side in file.sides:
        side.goals[:] = map(spelt, side.goals)
        for force in side.forces:
            force.at = spelt(force.at)
        for troop in (*side.replacements, *(t for force in side.forces for t in force.units)):
            with suppress(Refusal):
                troop.type = book.type_named(troop.type).id
    troops: list[ForceEntry | ReplacementEntry] = []
    for side in file.sides:
        troops += [*side.forces, *side.replacements]
    whens = [when for one in troops for when in (one.arrives, one.withdrawn)]
    for when in (*whens, *(event.when for event in file.events or ())):
        if when and when.falls:
            when.falls = spelt(when.falls)
    return written(file)


def sketch(draft: Data, sheet: Box) -> Data:
    """A picture of as much of a draft as makes sense, and its faults."""
    sides = sound(_Side, draft, "sides", 2)
    holders: dict[str | None, int] = {side.id: index for index, side in sides.items()}
    goals = {side.name: set(map(place_id, side.goals)) for side in sides.values()}
    places: dict[str, ChartPlace] = {}
    lands = countries_in(draft)
    for entry in sound(PlaceEntry, draft, "places", 500).values():
        key = place_id(entry.name)
        notes = [f"{name} goal" for name, wanted in goals.items() if key in wanted]
        if entry.supplies in holders:
            notes.append(f"{sides[holders[entry.supplies]].name} supply source")
        holder = holders.get(entry.held_by or entry.supplies)
        look = lands[entry.country].look if entry.country in lands else ""
        places[key] = ChartPlace(key, entry.name, entry.at, holder, entry.value, tuple(notes), look)
    roads = [
        Road(a, b, road.kind)
        for road in sound(RoadEntry, draft, "roads", 2000).values()
        for a, b in pairwise(map(place_id, road.through))
        if a in places and b in places
    ]
    forces = [
        ChartForce(f"{side}-{n}", f"f{n + 1}", force.name, side, place_id(force.at), "", "", 0)
        for side, section in enumerate(rows(draft, "sides", 2))
        for n, force in sound(_Force, section, "forces", 50).items()
        if place_id(force.at) in places
    ]
    chart = Chart(tuple(places.values()), tuple(roads[:2000]), tuple(forces))
    return {"svg": chart_svg(chart, None, sheet=sheet), "faults": faults_in("campaign", draft)}


def from_graphml(raw: bytes, book: RuleSet) -> tuple[Data, list[str]]:
    """A draft, and notes. `book` is for a bare map, which names no rules."""
    with tempfile.TemporaryDirectory() as scratch:
        (path := Path(scratch, "Imported map.graphml")).write_bytes(raw)
        try:
            try:
                data, notes = read_graphml(path, None)
            except BadFile:
                raise
            except Refusal:
                data, notes = read_graphml(path, book)
        except BadFile as bad:
            raise BadFile("The map", bad.faults) from None
    return as_draft(data, "The map"), notes
