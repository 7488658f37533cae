"""The routes of the first screen: what there is to play, and starting it."""

from contextlib import suppress
from functools import lru_cache
from pathlib import Path
from typing import Any, Literal

from fastapi import APIRouter, HTTPException
from fastapi.responses import Response

from campaigns import library, rules
from campaigns.errors import Refusal
from solo import saves
from solo.game.starting import Start, load_start, setting_for
from solo.web import armies, games, house_rules, needs
from solo.web.choices import OFFERED_LEVELS, Choices
from solo.web.editors import folder
from solo.web.open_games import TheOpenGames
from solo.web.rulebooks import kept_rulebooks

router = APIRouter(prefix="/api")
Kind = Literal["campaign", "scenario", "random", "random_campaign"]
Length = Literal["short", "medium", "long"]
# The games that the first screen may offer to continue.
LATEST = 4


class NewGame(Choices):
    """`army` is one of the player's army lists, and `house` asks for their house rules."""

    kind: Kind
    id: str
    places: bool = True
    length: Length = "medium"
    house: bool = False
    army: str = ""


def _offered(kind: Kind) -> list[dict[str, str]]:
    if kind in ("campaign", "scenario"):
        return [*folder.catalogue(kind), *library.catalogue(f"{kind}s")]
    return [{"id": key, "name": rules.get(key).name, "rules": key} for key in rules.published()]


def _source(kind: Kind, key: str) -> str:
    """The loaders also take a path, which a request must not be able to give."""
    if kind in ("campaign", "scenario"):
        with suppress(HTTPException):
            return str(folder.find(kind, key))
    elif key in rules.published():
        return key
    raise HTTPException(404, "There is no such game to start. Choose one from the list.")


@lru_cache(maxsize=200)
def _sample(kind: Kind, source: str, length: Length, version: int) -> dict[str, Any]:
    start = load_start(kind, source, 0, length, None)
    return {"start": start, "needs": needs.needs(start)}


def _sampled(kind: Kind, key: str, length: Length = "medium") -> dict[str, Any]:
    """What would be played, or an example of what is generated, kept until its file changes."""
    source = _source(kind, key)
    version = 0 if kind.startswith("random") else Path(source).stat().st_mtime_ns
    return _sample(kind, source, length, version)


@router.get("/start")
def catalogue(shelf: TheOpenGames) -> dict[str, Any]:
    with shelf.lock:
        return {
            "games": games.listed(shelf, LATEST),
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
def preview(kind: Kind, key: str, shelf: TheOpenGames, length: Length = "medium") -> dict[str, Any]:
    with shelf.lock:
        sample = _sampled(kind, key, length)
        start, generated = sample["start"], kind.startswith("random")
        return {
            "briefing": "" if generated else start.briefing,
            "places": "places" in start.rules.tables,
            "credit": start.rules.credit,
            "sides": [start.sides[side].name for side in (0, 1)],
            "needs": sample["needs"],
            "mine": [] if generated else _on_my_table(start),
            "rules": start.rules.id,
            "house": house_rules.path_of(start.rules.id).is_file(),
            "armies": [row for row in armies.listed() if row["rules"] == start.rules.id],
        }


def _on_my_table(start: Start) -> list[str]:
    try:
        return needs.on_my_table(start, saves.collection())
    except Refusal as refusal:
        return [str(refusal)]


@router.get("/start/{kind}/{key}/needs")
def needs_of(kind: Kind, key: str, shelf: TheOpenGames) -> dict[str, Any]:
    """Asked for each tile as it comes into view, so that the first screen waits for none."""
    with shelf.lock:
        try:
            sample = _sampled(kind, key)
        except Refusal as refusal:
            return {"fault": str(refusal)}
        return {"needs": sample["needs"]}


@router.get("/start/{kind}/{key}/picture")
def picture(kind: Kind, key: str, shelf: TheOpenGames) -> Response:
    with shelf.lock:
        if "picture" not in (sample := _sampled(kind, key)):
            sample["picture"] = needs.picture(sample["start"])
    return Response(sample["picture"], media_type="image/svg+xml")


@router.post("/games")
def create(wanted: NewGame, shelf: TheOpenGames) -> dict[str, str]:
    settings, kind = wanted.settings(), wanted.kind
    with shelf.lock:
        source, house = _source(kind, wanted.id), None
        if wanted.house:
            house = house_rules.kept(_sampled(kind, wanted.id)["start"].rules.id)
        setting = setting_for(kind, source, settings.seed, wanted.length, house, wanted.places)
        if wanted.army:
            setting.bring(armies.read(wanted.army, setting.start.rules), settings.side)
        return {"key": shelf.create(wanted.id.removeprefix(folder.OWN), setting.start, settings)}
