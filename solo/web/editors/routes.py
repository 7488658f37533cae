"""The editors' routes. Only saving a file and starting a game change anything."""

import json
import re
from pathlib import Path
from random import Random
from typing import Annotated, Literal

from fastapi import APIRouter
from pydantic import Base64Bytes, BaseModel, Field, field_validator

from campaigns import library, rules
from campaigns.engine import Scenario
from campaigns.engine.names import pick
from campaigns.engine.units import plain
from campaigns.exchange.graphml import as_graphml
from campaigns.files.reading import read_toml
from campaigns.table.countries import countries
from solo import saves
from solo.web.choices import OFFERED_LEVELS, Choices
from solo.web.editors import folder, maps, tables
from solo.web.editors.drafts import BUILDERS, Data, written
from solo.web.editors.palettes import palette, sized_for
from solo.web.open_games import TheOpenGames

router = APIRouter(prefix="/api/editors")
Kind = Literal["scenario", "campaign"]
Edge = Annotated[float, Field(ge=-1e5, le=1e5)]


class Draft(BaseModel):
    draft: Data

    @field_validator("draft")
    @classmethod
    def _writable(cls, draft: Data) -> Data:
        try:
            json.dumps(draft, ensure_ascii=False, allow_nan=False).encode()
        except (ValueError, RecursionError):
            raise ValueError("it holds something that is neither text nor a number") from None
        return draft


class MapDraft(Draft):
    """`sheet` is the west, south, east and north edges of what is drawn."""

    sheet: tuple[Edge, Edge, Edge, Edge]

    @field_validator("sheet")
    @classmethod
    def _drawable(cls, sheet: tuple[float, ...]) -> tuple[float, ...]:
        across, deep = sheet[2] - sheet[0], sheet[3] - sheet[1]
        if not (across >= 1e-4 and 0.1 <= deep / across <= 10):
            raise ValueError("it is too thin to draw on")
        return sheet


class Filing(Draft):
    name: str
    replace: bool = False


class Starting(Draft, Choices):
    under_way: bool = False


class Upload(BaseModel):
    content: Base64Bytes
    rules: str = Field(max_length=80, pattern=r"^\w+$")


@router.get("/rules/{key}")
def offer(key: str, shelf: TheOpenGames) -> Data:
    with shelf.lock:
        return palette(rules.get(key), saves.collection()) | {"levels": OFFERED_LEVELS}


@router.get("/rules/{key}/tables/{country}")
def lay(key: str, country: str, shelf: TheOpenGames) -> Data:
    """A generated table, to go on from."""
    country = pick(country, {name: name for name in countries()}, "country")
    with shelf.lock:
        book = sized_for(rules.get(key), saves.collection())
        return {"table": written(tables.laid(book.lay_table(Random(), country)))}


@router.get("/{kind}/files")
def files(kind: Kind, shelf: TheOpenGames) -> Data:
    with shelf.lock:
        return {
            "own": folder.catalogue(kind),
            "shipped": library.catalogue(f"{kind}s"),
            "rules": {key: rules.get(key).name for key in rules.ids()},
        }


@router.get("/{kind}/files/{key}")
def open_file(kind: Kind, key: str, shelf: TheOpenGames) -> Data:
    as_draft = tables.as_draft if kind == "scenario" else maps.as_draft
    with shelf.lock:
        path = folder.find(kind, key)
        return {"draft": as_draft(read_toml(path), path.name)}


@router.post("/{kind}/files")
def save(kind: Kind, given: Filing, shelf: TheOpenGames) -> Data:
    with shelf.lock:
        path = folder.save(kind, given.name, given.draft, given.replace)
    return {"path": str(path)} if path else {"taken": True}


@router.post("/scenario/sketch")
def sketch_table(given: Draft, shelf: TheOpenGames) -> Data:
    with shelf.lock:
        return tables.sketch(given.draft, saves.collection())


@router.post("/campaign/sketch")
def sketch_map(given: MapDraft, shelf: TheOpenGames) -> Data:
    with shelf.lock:
        return maps.sketch(given.draft, given.sheet)


@router.post("/{kind}/games")
def start(kind: Kind, given: Starting, shelf: TheOpenGames) -> Data:
    settings = given.settings()
    name = "-".join(re.findall(r"\w+", plain(str(given.draft.get("name"))[:40]))) or kind
    with shelf.lock:
        what = BUILDERS[kind](given.draft, Path(name))
        if given.under_way and isinstance(what, Scenario):
            what, settings = tables.taken_up(what, settings, saves.collection())
        elif isinstance(what, Scenario):
            settings = tables.as_drawn(what, settings, saves.collection())
        return {"key": shelf.create(name, what, settings)}


@router.post("/campaign/export")
def export_map(given: Draft, shelf: TheOpenGames) -> Data:
    with shelf.lock:
        BUILDERS["campaign"](given.draft, Path("The campaign"))
        return {"graphml": as_graphml(maps.as_draft(given.draft, "The campaign"))}


@router.post("/campaign/import")
def import_map(given: Upload, shelf: TheOpenGames) -> Data:
    with shelf.lock:
        draft, notes = maps.from_graphml(given.content, rules.get(given.rules))
    return {"draft": draft, "notes": notes}
