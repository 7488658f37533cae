"""The routes of a game. A line that the game refuses is a normal reply, not an HTTP error."""

from collections.abc import Callable
from typing import Annotated, Any

from fastapi import APIRouter, HTTPException, Query
from fastapi.responses import HTMLResponse, JSONResponse, Response
from pydantic import BaseModel, Field

from campaigns.engine import worded
from campaigns.errors import Illegal, Refusal
from campaigns.store import Stale
from solo import saves
from solo.drawing import setup_sheet
from solo.game.session import MOVED_ON
from solo.web import drags, situation
from solo.web.open_games import OpenGame, TheOpenGames
from solo.web.situation import Edge

router = APIRouter()
Length = Annotated[float, Field(ge=-1e5, le=1e5, allow_inf_nan=False)]


class Answer(BaseModel):
    text: str
    step: int
    stamp: str | None = None
    bottom: Edge | None = None


class Group(BaseModel):
    units: list[str] = Field(min_length=1, max_length=200)


class Drag(Group):
    """The first of `units` is dragged `to` a point of the drawing, and the others keep station.

    `finger` is the width of what points at it, in drawing units. `correct` makes it a correction.
    `onto` is a friend whose counter it is over, and which may carry it.
    """

    to: tuple[Length, Length]
    finger: Length = Field(0, ge=0)
    facing: int | None = Field(None, ge=0, lt=360)
    correct: bool = False
    onto: str | None = None


@router.get("/api/games/{key}")
def look(
    key: str,
    shelf: TheOpenGames,
    bottom: Edge | None = None,
    since: int = -1,
    stamp: str | None = None,
) -> Response:
    """The whole situation, or nothing if the game is still at the step `since`."""
    with shelf.opened(key) as game:
        if game.is_at(since, stamp):
            return Response(status_code=204)
        with game.seen_from(bottom):
            return JSONResponse({"state": _described(game, bottom)})


@router.post("/api/games/{key}/answer")
def answer(key: str, given: Answer, shelf: TheOpenGames) -> Response:
    with shelf.opened(key) as game, game.seen_from(given.bottom):
        return JSONResponse(_answer(game, given))


def _described(game: OpenGame, bottom: Edge | None) -> dict[str, Any]:
    game.described[game.step] = game.fingerprint
    return situation.describe(game, bottom)


def _answer(game: OpenGame, given: Answer) -> dict[str, Any]:
    session = game.session
    try:
        if not game.is_at(given.step, given.stamp):
            raise Stale(MOVED_ON)
        told = session.answer(given.text)
    except Refusal as refusal:
        game.catch_up()
        if not game.is_at(given.step, given.stamp):
            return {"refusal": str(refusal), "state": _described(game, given.bottom)}
        return {
            "refusal": str(refusal),
            "anyway": isinstance(refusal, Illegal) and bool(refusal.fix),
        }
    if session.step == game.step:
        return {"reply": situation.events(told, session.game.side)}
    game.show(told)
    saves.remember(session.journal.path)
    return {"state": _described(game, given.bottom)}


@router.get("/api/games/{key}/reach")
def reach(key: str, shelf: TheOpenGames, unit: Annotated[list[str], Query()]) -> Response:
    """Where some units can go, to shade."""
    with shelf.opened(key) as game:
        return JSONResponse({"spots": drags.spots(game, unit)})


@router.post("/api/games/{key}/drag")
def drag(key: str, given: Drag, shelf: TheOpenGames) -> Response:
    """What a drag would do. It changes nothing: the page answers with the line that it returns."""
    with shelf.opened(key) as game:
        how = (given.to, given.finger, given.facing, given.correct, given.onto)
        return _planned(game, lambda: drags.plan(game, given.units, *how))


@router.post("/api/games/{key}/close-up")
def close_up(key: str, given: Group, shelf: TheOpenGames) -> Response:
    """The line that would close some units up, and its cost. It changes nothing."""
    with shelf.opened(key) as game:
        return _planned(game, lambda: drags.closing(game, given.units))


def _planned(game: OpenGame, plan: Callable[[], dict[str, Any]]) -> Response:
    try:
        return JSONResponse({"plan": plan()})
    except Refusal as refusal:
        return JSONResponse({"refusal": worded(str(refusal), game.session.game.side)})


@router.get("/games/{key}/sheet")
def sheet(key: str, shelf: TheOpenGames) -> HTMLResponse:
    with shelf.opened(key) as game:
        if (view := game.session.game.table_view) is None:
            raise HTTPException(404, "No battle is on the table. Start one, then print its sheet.")
        return HTMLResponse(setup_sheet(view))
