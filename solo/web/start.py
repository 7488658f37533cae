"""The routes of the first screen: the games there are, and starting another."""

from typing import Any, Literal

from fastapi import APIRouter, HTTPException

from campaigns import library, rules
from campaigns.errors import Refusal
from campaigns.store import Journal
from solo.game.starting import load_start
from solo.web.choices import OFFERED_LEVELS, Choices
from solo.web.editors import folder
from solo.web.open_games import OpenGames, TheOpenGames
from solo.web.rulebooks import kept_rulebooks

router = APIRouter(prefix="/api")
Kind = Literal["campaign", "scenario", "random", "random_campaign"]


class NewGame(Choices):
    kind: Kind
    id: str
    places: bool = True


def _offered(kind: Kind) -> list[dict[str, str]]:
    if kind in ("campaign", "scenario"):
        return [*folder.catalogue(kind), *library.catalogue(f"{kind}s")]
    return [{"id": key, "name": rules.get(key).name, "rules": key} for key in rules.published()]


def _shipped(kind: Kind, key: str) -> str:
    """The loaders also take a path, which a request must not be able to give."""
    if all(key != row["id"] for row in _offered(kind)):
        raise HTTPException(404, "There is no such game to start. Choose one from the list.")
    return str(folder.find(kind, key)) if key.startswith(folder.OWN) else key


def _saved(shelf: OpenGames) -> list[dict[str, Any]]:
    rows: list[dict[str, Any]] = []
    for key, path in shelf.paths().items():
        row = {"key": key, "file": path.stem, "played": path.stat().st_mtime}
        try:
            journal = Journal.open(path)
        except Refusal as refusal:
            rows.append(row | {"name": path.stem, "fault": str(refusal)})
        else:
            rows.append(row | {"name": journal.name, "rules": journal.rules})
    return sorted(rows, key=lambda row: row["played"], reverse=True)


@router.get("/start")
def catalogue(shelf: TheOpenGames) -> dict[str, Any]:
    with shelf.lock:
        return {
            "games": _saved(shelf),
            "rules": {key: rules.get(key).name for key in rules.ids()},
            "campaign": sorted(
                _offered("campaign"), key=lambda c: c["id"] != library.FIRST_CAMPAIGN
            ),
            "scenario": _offered("scenario"),
            "random": _offered("random"),
            "rulebooks": kept_rulebooks(),
            "levels": OFFERED_LEVELS,
        }


@router.get("/start/{kind}/{key}")
def preview(kind: Kind, key: str, shelf: TheOpenGames) -> dict[str, Any]:
    with shelf.lock:
        start = load_start(kind, _shipped(kind, key), 0, "medium", None)
    return {
        "briefing": "" if kind.startswith("random") else start.briefing,
        "places": "places" in start.rules.tables,
        "credit": start.rules.credit,
        "sides": [start.sides[side].name for side in (0, 1)],
    }


@router.post("/games")
def create(wanted: NewGame, shelf: TheOpenGames) -> dict[str, str]:
    settings = wanted.settings()
    with shelf.lock:
        source = _shipped(wanted.kind, wanted.id)
        start = load_start(wanted.kind, source, settings.seed, "medium", None, wanted.places)
        return {"key": shelf.create(wanted.id.removeprefix(folder.OWN), start, settings)}
