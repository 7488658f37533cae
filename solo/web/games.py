"""The routes that look after saved games: the list, names, backups, copies and what-ifs."""

from functools import lru_cache
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated, Any
from urllib.parse import quote

from fastapi import APIRouter, HTTPException, Query, Request
from fastapi.concurrency import run_in_threadpool
from fastapi.responses import Response
from pydantic import BaseModel, Field
from starlette.requests import ClientDisconnect

from campaigns.errors import Refusal
from campaigns.store import Journal, backups
from solo import game_files, saves
from solo.game.branching import branch
from solo.game.session import Session
from solo.game.soundness import diagnosing
from solo.game.state import Game
from solo.web.open_games import OpenGames, TheOpenGames

router = APIRouter()
Json = dict[str, Any]


class Renaming(BaseModel):
    name: str


class Restoring(BaseModel):
    backup: str


class WhatIf(BaseModel):
    """As `solo branch`. With no `name`, the new game is named after the old."""

    battle: int | None = Field(None, ge=1)
    turn: int | None = Field(None, ge=0)
    name: str = ""


def _standing(game: Game) -> str:
    if result := game.result:
        verdicts = {game.side: "you won", None: "a draw"}
        return f"Over: {verdicts.get(result.winner, 'you lost')}"
    turn = game.position.world.turn
    if not game.war:
        return f"Turn {turn} of {game.position.world.scenario.turns}" if turn else "Setting up"
    war = f"Campaign turn {game.war.world.turn}"
    if not game.number:
        return war
    return f"{war}, battle {game.number}" + (f", turn {turn}" if game.battle and turn else "")


@lru_cache(maxsize=1000)
def _summary(path: Path, version: object) -> Json:
    """Reading a game's position is slow, so it is done once for each `version` of its file."""
    session = Session.open(path)
    with diagnosing(session.journal):
        game = session.game
        return {
            "name": session.journal.name,
            "rules": session.journal.rules,
            "side": game.side_name(game.side),
            "standing": _standing(game),
            "over": game.result is not None,
        }


def _described(path: Path, in_full: bool = True) -> Json:
    row = {"file": path.stem, "played": path.lstat().st_mtime}
    try:
        journal = Journal.open(path)
        row["played"] = path.stat().st_mtime
        more = _summary(path, journal.fingerprint) if in_full else {}
        return row | {"name": journal.name, "rules": journal.rules} | more
    except Refusal as refusal:
        return row | {"name": path.stem, "fault": str(refusal)}


def listed(shelf: OpenGames, in_full: int | None = None) -> list[Json]:
    """Latest first. Only the first `in_full` say how they stand."""
    games = sorted(shelf.paths().items(), key=lambda game: -game[1].stat().st_mtime)
    return [
        {"key": key, "elsewhere": not saves.is_at_home(path)}
        | _described(path, in_full is None or place < in_full)
        for place, (key, path) in enumerate(games)
    ]


@router.get("/api/games")
def every_game(shelf: TheOpenGames) -> Json:
    with shelf.lock:
        deleted = [{"id": key} | _described(path) for key, path in game_files.deleted().items()]
        return {"games": listed(shelf), "deleted": deleted, "largest": game_files.LARGEST}


def _at_home(shelf: OpenGames, key: str) -> Path:
    if not saves.is_at_home(path := shelf.path(key)):
        raise Refusal(f"That game is kept outside the games folder, as {path}. Change it there.")
    return path


@router.post("/api/games/{key}/rename")
def rename(key: str, given: Renaming, shelf: TheOpenGames) -> Json:
    with shelf.lock:
        path, target = _at_home(shelf, key), saves.named(given.name)
        if target.name != path.name:
            was_last = saves.last_played()
            was_last = was_last if was_last and was_last.samefile(path) else None
            backups.move(path, target)
            shelf.moved(path, target)
            if was_last:
                saves.remember(target)
        return {"key": shelf.key(target)}


@router.post("/api/games/{key}/delete")
def delete(key: str, shelf: TheOpenGames) -> Json:
    with shelf.lock:
        game_files.delete(path := _at_home(shelf, key))
        shelf.moved(path, None)
        return {"deleted": next(iter(game_files.deleted()))}


@router.post("/api/deleted/{number}/bring-back")
def bring_back(number: str, shelf: TheOpenGames) -> Json:
    with shelf.lock:
        if (path := game_files.deleted().get(number)) is None:
            raise HTTPException(404, "There is no such deleted game. Choose one from the list.")
        return {"key": shelf.key(game_files.bring_back(path))}


@router.get("/api/games/{key}/backups")
def backups_of(key: str, shelf: TheOpenGames) -> Json:
    with shelf.lock:
        copies = backups.listed(shelf.path(key))
        return {"backups": [{"id": c.stem, "occasion": c.stem[5:]} | _described(c) for c in copies]}


@router.post("/api/games/{key}/restore")
def restore(key: str, given: Restoring, shelf: TheOpenGames) -> Json:
    with shelf.lock:
        path = shelf.path(key)
        if not (chosen := {copy.stem: copy for copy in backups.listed(path)}.get(given.backup)):
            raise HTTPException(404, "There is no such backup. Choose one from the list.")
        Session.open(chosen)  # A backup that cannot be read replaces nothing.
        backups.restore(path, chosen)
        return {"key": shelf.key(path)}


@router.post("/api/games/{key}/what-if")
def what_if(key: str, given: WhatIf, shelf: TheOpenGames) -> Json:
    with shelf.opened(key) as game:
        usual = saves.plain(f"{game.session.journal.path.stem[:40]}-what-if")
        path = saves.named(given.name) if given.name.strip() else saves.unused(usual)
        branch(game.session, path, given.battle, given.turn, None)
        saves.remember(path)
        return {"key": shelf.key(path)}


@router.get("/games/{key}/file")
def download(key: str, shelf: TheOpenGames) -> Response:
    with shelf.lock:
        path = shelf.path(key)
        whole = backups.contents(path)
    name = f"attachment; filename*=UTF-8''{quote(path.stem + saves.SUFFIX, safe='')}"
    headers = {"content-disposition": name, "cache-control": "no-store"}
    return Response(whole, media_type="application/octet-stream", headers=headers)


@router.put("/api/upload")
async def upload(
    request: Request, shelf: TheOpenGames, name: Annotated[str, Query(max_length=255)] = "game.solo"
) -> Json:
    """The body is the file itself."""

    def take_in(file: Path) -> str:
        with shelf.lock:
            return shelf.key(game_files.take_in(file, name))

    saves.home().mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(dir=saves.home(), prefix=".new-") as folder:
        with (file := Path(folder, "upload.solo")).open("wb") as written:
            try:
                async for chunk in request.stream():
                    written.write(chunk)
            except ClientDisconnect:
                raise Refusal("The file did not arrive whole. Choose it again.") from None
        return {"key": await run_in_threadpool(take_in, file)}
