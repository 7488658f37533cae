"""The routes of the form for the player's table, terrain and figures."""

from collections import Counter
from functools import cache
from typing import Any

from fastapi import APIRouter
from pydantic import BaseModel

from campaigns import library, rules
from campaigns.collection import Collection
from campaigns.collection.file import load_collection
from campaigns.errors import Refusal
from campaigns.files.reading import read_toml
from campaigns.table import KINDS
from solo import saves
from solo.web import kept_files
from solo.web.open_games import TheOpenGames

router = APIRouter(prefix="/api/my-table")


class Recording(BaseModel):
    """`file` is what my-table.toml is to hold. An empty one forgets the record."""

    file: dict[str, Any]


def _as_file(owned: Collection) -> dict[str, Any]:
    """In the one spelling that the form knows, however the file was written."""
    table = {"unit": owned.unit, "size": owned.size, "scale": owned.scale, "base": owned.base}
    terrain = [
        {"kind": p.kind, "count": count, p.shape: p.size[0] if p.shape == "hexes" else p.size}
        for p, count in Counter(owned.pieces).items()
    ]
    return {
        "table": {key: value for key, value in table.items() if value},
        "terrain": terrain,
        "figures": owned.figures,
        "stand_ins": owned.stand_ins,
    }


@cache
def _sides() -> dict[str, dict[str, str]]:
    """By rule set, the names of the sides in its shipped battles and campaigns."""
    sides: dict[str, dict[str, str]] = {}
    for kind in ("campaigns", "scenarios"):
        for file in map(read_toml, library.shipped(kind).values()):
            sides.setdefault(file["rules"], {}).update({s["id"]: s["name"] for s in file["sides"]})
    return sides


@router.get("")
def look(shelf: TheOpenGames) -> dict[str, Any]:
    with shelf.lock:
        owned, fault = None, ""
        try:
            owned = saves.collection()
        except Refusal as refusal:
            fault = str(refusal)
        books = [
            {
                "id": book.id,
                "name": book.name if book.id in rules.published() else "Your own rulebook",
                "types": [(kind.id, kind.name) for kind in book.types.values() if not kind.support],
                "sides": _sides().get(book.id, {}),
            }
            for book in map(rules.get, rules.ids())
        ]
    file = _as_file(owned or Collection())
    return {"file": file, "fault": fault, "kinds": KINDS, "rules": books}


@router.post("")
def record(given: Recording, shelf: TheOpenGames) -> dict[str, bool]:
    with shelf.lock:
        if given.file:
            kept_files.keep(saves.collection_path(), given.file, "Your table", load_collection)
        else:
            kept_files.forget(saves.collection_path())
    return {"saved": True}
