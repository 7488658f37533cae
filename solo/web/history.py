"""The replay viewer, the war diary and the debrief's chart, for the game on the page."""

from urllib.parse import quote

from fastapi import APIRouter
from fastapi.responses import HTMLResponse, Response

from solo.debrief import chart_svg
from solo.game.session import Session
from solo.game.soundness import diagnosing
from solo.history.chronicle import Chronicle
from solo.history.viewer import policy, viewer_html
from solo.web.open_games import TheOpenGames

router = APIRouter()


@router.get("/games/{key}/replay")
def replay(key: str, shelf: TheOpenGames) -> HTMLResponse:
    with shelf.opened(key) as game:
        drawn, path, page = game.fingerprint, game.session.journal.path, game.replay
    if not page:
        # Drawing takes seconds. A session of its own shares no caches, so play need not wait.
        session = Session.open(path)
        with diagnosing(session.journal):
            page = viewer_html(Chronicle(session), back=f"/#/game/{quote(key)}")
        with shelf.opened(key) as game:
            if game.fingerprint == drawn:
                game.replay = page
    headers = {"content-security-policy": f"{policy()}; frame-ancestors 'none'"}
    return HTMLResponse(page, headers=headers)


@router.get("/games/{key}/balance/{battle}")
def balance(key: str, battle: int, shelf: TheOpenGames) -> Response:
    with shelf.opened(key) as game:
        chart = chart_svg(game.session.game, game.session.journal, battle)
    return Response(chart, media_type="image/svg+xml", headers={"cache-control": "no-store"})
