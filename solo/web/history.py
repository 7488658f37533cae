"""The replay viewer, the war diary and the debrief's chart, for the game on the page."""

from urllib.parse import quote

from fastapi import APIRouter
from fastapi.responses import HTMLResponse, Response

from campaigns.store import notes
from solo.debrief import chart_svg
from solo.game.session import Session
from solo.game.soundness import diagnosing
from solo.history.chronicle import Chronicle
from solo.history.post import post_html, post_policy
from solo.history.viewer import policy, viewer_html
from solo.web.open_games import TheOpenGames

router = APIRouter()


@router.get("/games/{key}/replay")
def replay(key: str, shelf: TheOpenGames) -> HTMLResponse:
    with shelf.opened(key) as game:
        drawn, path, page = game.fingerprint, game.session.journal.path, game.replay
        written = notes.listed(game.session.journal)
        # A note changes the history, though not the game's step.
        page = page if written == game.replay_notes else ""
    if not page:
        # Drawing takes seconds. A session of its own shares no caches, so play need not wait.
        session = Session.open(path)
        with diagnosing(session.journal):
            page = viewer_html(Chronicle(session), back=f"/#/game/{quote(key)}")
        with shelf.opened(key) as game:
            if game.fingerprint == drawn:
                game.replay, game.replay_notes = page, written
    headers = {"content-security-policy": f"{policy()}; frame-ancestors 'none'"}
    return HTMLResponse(page, headers=headers)


@router.get("/games/{key}/report/{battle}")
def report(key: str, battle: int, shelf: TheOpenGames, download: bool = False) -> HTMLResponse:
    """One finished battle by itself, to paste into a blog or to keep as a file."""
    with shelf.opened(key) as game:
        path = game.session.journal.path
    session, back = Session.open(path), "" if download else f"/games/{quote(key)}/replay#diary"
    with diagnosing(session.journal):
        page = post_html(Chronicle(session), battle, back)
    headers = {"content-security-policy": f"{post_policy()}; frame-ancestors 'none'"}
    if download:
        name = quote(f"{path.stem}-battle-{battle}.html")
        headers["content-disposition"] = f"attachment; filename*=UTF-8''{name}"
    return HTMLResponse(page, headers=headers)


@router.get("/games/{key}/balance/{battle}")
def balance(key: str, battle: int, shelf: TheOpenGames) -> Response:
    with shelf.opened(key) as game:
        chart = chart_svg(game.session.game, game.session.journal, battle)
    return Response(chart, media_type="image/svg+xml", headers={"cache-control": "no-store"})
