"""The routes of the photograph that lies under a battle's map."""

from fastapi import APIRouter, HTTPException
from fastapi.responses import Response
from pydantic import Base64Bytes, BaseModel

from campaigns.errors import Illegal
from campaigns.store import photographs
from solo import pictures
from solo.game.session import Session
from solo.web.open_games import TheOpenGames

router = APIRouter()


class Taken(BaseModel):
    """The table from above, with north at the top. With none, the photograph is taken away."""

    picture: Base64Bytes | None


def _of_table(session: Session) -> tuple[str, list[str]]:
    """The subject that stands for this battle's table, and the keys of its photographs."""
    if (view := session.game.table_view) is None:
        raise Illegal("No battle is on the table. Start one, then photograph it.")
    # After an undo, another battle may be fought under the same number.
    subject = f"table {session.game.number}: {view.scenario.name}"
    return subject, [p.key for p in photographs.listed(session.journal) if p.subject == subject]


def of_table(session: Session) -> str | None:
    return next(reversed(_of_table(session)[1]), None)


@router.post("/api/games/{key}/photograph")
def lay(key: str, given: Taken, shelf: TheOpenGames) -> dict[str, str | None]:
    jpeg = None if given.picture is None else pictures.as_jpeg(given.picture)
    with shelf.opened(key) as game:
        journal, (subject, older) = game.session.journal, _of_table(game.session)
        added = photographs.add(journal, jpeg, subject) if jpeg else None
        for old in older:
            photographs.remove(journal, old)
    return {"photograph": added}


@router.get("/games/{key}/photographs/{photograph}")
def look(key: str, photograph: str, shelf: TheOpenGames) -> Response:
    with shelf.opened(key) as game:
        jpeg = photographs.read(game.session.journal, photograph)
    if jpeg is None:
        raise HTTPException(404, "This game has no such photograph. Reload the page.")
    headers = {"cache-control": "private, max-age=31536000, immutable"}
    return Response(jpeg, media_type="image/jpeg", headers=headers)
