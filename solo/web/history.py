"""The replay viewer, the war diary and the debrief's chart, for the game on the page."""

from urllib.parse import quote

from fastapi import APIRouter
from fastapi.responses import HTMLResponse, Response

from solo.debrief import chart_svg
from solo.game.session import Session
from solo.history.chronicle import Chronicle
from solo.history.viewer import policy, viewer_html
from solo.web.open_games import TheOpenGames

router = APIRouter()


@router.get("/games/{key}/replay")
def replay(key: str, shelf: TheOpenGames) -> HTMLResponse:
    with shelf.opened(key) as game:
        step, path, page = game.step, game.session.journal.path, game.replay
    if not page:
        # Drawing takes seconds. A session of its own shares no caches, so play need not wait.
        page = viewer_html(Chronicle(Session.open(path)), back=f"/#/game/{quote(key)}")
        with shelf.opened(key) as game:
            if game.step == step:
                game.replay = page
    headers = {"content-security-policy": f"{policy()}; frame-ancestors 'none'"}
    return HTMLResponse(page, headers=headers)


@router.get("/games/{key}/balance/{battle}")
def balance(key: str, battle: int, shelf: TheOpenGames) -> Response:
    with shelf.opened(key) as game:
        chart = chart_svg(game.session.game, game.session.journal, battle)
    return Response(chart, media_type="image/svg+xml", headers={"cache-control": "no-store"})
