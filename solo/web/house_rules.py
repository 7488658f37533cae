"""The routes of the form for house rules: one file for each rule set, in the games folder."""

from pathlib import Path
from typing import Any

from fastapi import APIRouter, HTTPException
from pydantic import BaseModel

from campaigns import rules
from campaigns.engine import BattleRules
from campaigns.errors import Refusal
from campaigns.files.house_rules import leaves, load_house_rules, shipped_values
from campaigns.files.text import read_bytes, read_toml
from solo import saves
from solo.web import kept_files
from solo.web.open_games import TheOpenGames

# Under the editors' prefix, where a request may be as large as a file.
router = APIRouter(prefix="/api/editors/house-rules")
_tried: dict[bytes, BattleRules] = {}


class Changing(BaseModel):
    """`changes` are the tables of a house-rule file. With none, the rules are as shipped."""

    changes: dict[str, Any]


def path_of(key: str) -> Path:
    return saves.home() / "house-rules" / f"{key}.toml"


def kept(key: str) -> BattleRules:
    if not path_of(key).is_file():
        raise Refusal("You have no house rules for this rule set. Set some, or play as shipped.")
    return _loaded(path_of(key))


def _loaded(path: Path) -> BattleRules:
    """Loading fights a trial battle, so the last few files are remembered by their contents."""
    if (content := read_bytes(path)) not in _tried:
        if len(_tried) >= 10:
            _tried.clear()
        _tried[content] = load_house_rules(path)
    return _tried[content]


def _book(key: str) -> BattleRules:
    if key not in rules.published():
        raise HTTPException(404, "There is no such rule set. Choose one from the list.")
    return rules.get(key)


def _changes(path: Path, book: BattleRules) -> list[tuple[tuple[str, ...], Any]]:
    """Each under the key that the rule set has for it, whatever its letter case in the file."""
    data = read_toml(path)
    rules.changed(book.id, _loaded(path))
    known = {tuple(map(str.casefold, keys)): keys for keys, _, _ in shipped_values(book)}
    folded = ((tuple(key.strip().casefold() for key in keys), v) for keys, v in leaves(data))
    return [(known.get(keys, keys), value) for keys, value in folded if keys != ("rules",)]


@router.get("")
def rule_sets(shelf: TheOpenGames) -> dict[str, Any]:
    with shelf.lock:
        books = map(rules.get, rules.published())
        return {
            "rules": [
                {"id": b.id, "name": b.name, "changed": path_of(b.id).is_file()} for b in books
            ]
        }


@router.get("/{key}")
def look(key: str, shelf: TheOpenGames) -> dict[str, Any]:
    with shelf.lock:
        book, changes, fault = _book(key), [], ""
        try:
            changes = _changes(path_of(key), book) if path_of(key).is_file() else []
        except Refusal as refusal:
            fault = str(refusal)
    values = list(shipped_values(book))
    return {"name": book.name, "values": values, "changes": changes, "fault": fault}


@router.post("/{key}/read")
def read(key: str, given: kept_files.Upload, shelf: TheOpenGames) -> dict[str, Any]:
    """The changes in a house-rule file. It keeps nothing."""
    with shelf.lock, given.as_file(".toml") as path:
        return {"changes": _changes(path, _book(key))}


@router.post("/{key}")
def change(key: str, given: Changing, shelf: TheOpenGames) -> dict[str, Any]:
    with shelf.lock:
        data = given.changes | {"rules": _book(key).id}
        if not given.changes:
            kept_files.forget(path_of(key))
            return {"saved": True, "remarks": []}
        kept_files.keep(path_of(key), data, "Your house rules", _loaded)
        return {"saved": True, "remarks": list(kept(key).presenter.remarks())}
