"""The replay viewer and the war diary, for the game on the page."""

from urllib.parse import quote

from fastapi import APIRouter
from fastapi.responses import HTMLResponse

from solo.history.chronicle import Chronicle
from solo.history.viewer import policy, viewer_html
from solo.web.shelf import TheShelf

router = APIRouter()


@router.get("/games/{key}/replay")
def replay(key: str, shelf: TheShelf) -> HTMLResponse:
    with shelf.opened(key) as game:
        page = viewer_html(Chronicle(game.session), back=f"/#/game/{quote(key)}")
    headers = {"content-security-policy": f"{policy()}; frame-ancestors 'none'"}
    return HTMLResponse(page, headers=headers)
