"""The routes of the player's own notes and photographs."""

from typing import Any

from fastapi import APIRouter
from pydantic import Base64Bytes, BaseModel

from campaigns.errors import Refusal
from campaigns.store import notes as stored
from solo import pictures
from solo.game import notes
from solo.game.session import Session
from solo.web.open_games import TheOpenGames

router = APIRouter()


class Written(BaseModel):
    """With a `key` it changes that note, which is left `bare` of its photograph if asked."""

    text: str = ""
    picture: Base64Bytes | None = None
    entry: int | None = None
    key: str | None = None
    bare: bool = False


class Named(BaseModel):
    key: str


def _notebook(session: Session) -> dict[str, Any]:
    game, journal = session.game, session.journal
    return {
        "notes": [
            {"key": note.key, "text": note.text, "photograph": note.photograph, "when": str(when)}
            for note, when in notes.placed(game, journal)
        ],
        "moments": [[when.entry, str(when)] for when in notes.moments(game, journal)],
        "largest": pictures.LARGEST,
        "too_large": pictures.TOO_LARGE,
    }


@router.get("/api/games/{key}/notes")
def look(key: str, shelf: TheOpenGames) -> dict[str, Any]:
    with shelf.opened(key) as game:
        return _notebook(game.session)


@router.post("/api/games/{key}/notes")
def write(key: str, given: Written, shelf: TheOpenGames) -> dict[str, Any]:
    with shelf.opened(key) as game:
        journal = game.session.journal
        old = next((note for note in stored.listed(journal) if note.key == given.key), None)
        if given.key and not old:
            raise Refusal("That note has been deleted. Write it as a new one.")
        over = old._replace(photograph="") if old and given.bare else old
        notes.write(journal, given.text, given.picture, given.entry, over)
        return _notebook(game.session)


@router.post("/api/games/{key}/notes/delete")
def delete(key: str, given: Named, shelf: TheOpenGames) -> dict[str, Any]:
    with shelf.opened(key) as game:
        stored.remove(game.session.journal, given.key)
        return _notebook(game.session)
