"""The routes of the form for army lists, which are roster files in the games folder."""

from contextlib import suppress
from pathlib import Path
from typing import Any

from fastapi import APIRouter, HTTPException
from pydantic import BaseModel

from campaigns import rules
from campaigns.engine import RuleSet
from campaigns.errors import Refusal
from campaigns.exchange.army_lists import ArmyList
from campaigns.exchange.rosters import Roster, read_roster
from campaigns.files.reading import read_toml
from solo import saves
from solo.web import house_rules, kept_files
from solo.web.open_games import TheOpenGames

# Under the editors' prefix, where a request may be as large as a file.
router = APIRouter(prefix="/api/editors/armies")


class Importing(kept_files.Upload):
    rules: str


class Listing(BaseModel):
    """`was` is the name under which the list was opened, or "" for a new one."""

    name: str
    was: str = ""
    rules: str
    roster: list[dict[str, Any]]


def _paths() -> dict[str, Path]:
    return {path.stem: path for path in sorted((saves.home() / "armies").glob("*.toml"))}


def _path(name: str) -> Path:
    if name not in _paths():
        raise HTTPException(404, "There is no such army list. Choose one from the list.")
    return _paths()[name]


def _book(key: str) -> RuleSet:
    """With the player's house rules if they are sound, since those may add unit types."""
    if key not in rules.published():
        raise Refusal(f"An army list here is for one of: {', '.join(rules.published())}.")
    with suppress(Refusal):
        return house_rules.kept(key)
    return rules.get(key)


def listed() -> list[dict[str, str]]:
    rows = []
    for name, path in _paths().items():
        rows.append({"name": name, "rules": ""})
        with suppress(Refusal):
            rows[-1]["rules"] = str(read_toml(path).get("rules", ""))[:80]
    return rows


def read(name: str, book: RuleSet) -> Roster:
    return read_roster(_path(name), book)


def read_upload(upload: kept_files.Upload, book: RuleSet, army: ArmyList | None = None) -> Roster:
    suffix = Path(upload.name).suffix.casefold()
    with upload.as_file(suffix if suffix in (".tsv", ".xlsx", ".toml") else ".csv") as path:
        return read_roster(path, book, army)


@router.get("")
def every_list(shelf: TheOpenGames) -> dict[str, Any]:
    with shelf.lock:
        books = [
            {
                "id": book.id,
                "name": book.name,
                "types": [(kind.id, kind.name, kind.points) for kind in book.types.values()],
                "traits": book.traits,
            }
            for book in map(_book, rules.published())
        ]
        return {"armies": listed(), "rules": books}


@router.get("/lists/{name}")
def look(name: str, shelf: TheOpenGames) -> dict[str, Any]:
    with shelf.lock:
        return read(name, _book(str(read_toml(_path(name)).get("rules")))).data()


@router.post("/read")
def spreadsheet(given: Importing, shelf: TheOpenGames) -> dict[str, Any]:
    """The lines of a spreadsheet. It keeps nothing."""
    with shelf.lock:
        roster = read_upload(given, _book(given.rules))
    return roster.data() | {"notes": roster.notes}


@router.post("/lists")
def save(given: Listing, shelf: TheOpenGames) -> dict[str, str]:
    with shelf.lock:
        name, book = saves.named(given.name, "an army list").stem, _book(given.rules)
        path = saves.home() / "armies" / f"{name}.toml"
        if name != given.was and path.exists():
            raise Refusal(f"You have an army list called {name} already. Choose another name.")
        data = {"rules": book.id, "roster": given.roster}
        kept_files.keep(path, data, name, lambda fresh: read_roster(fresh, book))
        if name != given.was and given.was in _paths():
            kept_files.forget(_path(given.was))
    return {"name": name}


@router.post("/lists/{name}/delete")
def delete(name: str, shelf: TheOpenGames) -> dict[str, bool]:
    with shelf.lock:
        kept_files.forget(_path(name))
    return {"deleted": True}
