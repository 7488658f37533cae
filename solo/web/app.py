"""The application: the static page, and one router for each screen."""

import mimetypes
from collections.abc import Collection
from pathlib import Path

from fastapi import FastAPI, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import FileResponse, JSONResponse
from fastapi.staticfiles import StaticFiles
from starlette.exceptions import HTTPException

from campaigns.errors import Refusal, failure
from solo.web import (
    armies,
    choices,
    editors,
    games,
    history,
    house_rules,
    my_table,
    notes,
    photographs,
    play,
    rulebooks,
    start,
)
from solo.web.guard import LOOPBACK, Guard
from solo.web.open_games import OpenGames

STATIC = Path(__file__).parent / "static"
ROUTERS = (
    start.router,
    choices.router,
    games.router,
    my_table.router,
    house_rules.router,
    armies.router,
    play.router,
    history.router,
    notes.router,
    photographs.router,
    rulebooks.router,
    editors.router,
)

# Windows may know .js as plain text, which no browser runs as a module.
mimetypes.add_type("text/javascript", ".js")


def create_app(
    shelf: OpenGames, hosts: Collection[str] = LOOPBACK, token: str | None = None
) -> Guard:
    app = FastAPI(openapi_url=None)
    app.state.shelf = shelf
    for router in ROUTERS:
        app.include_router(router)
    app.mount("/static", StaticFiles(directory=STATIC))

    @app.get("/")
    def page() -> FileResponse:
        return FileResponse(STATIC / "index.html")

    @app.exception_handler(Refusal)
    def refused(request: Request, refusal: Refusal) -> JSONResponse:
        return JSONResponse({"refusal": str(refusal)}, 400)

    @app.exception_handler(OSError)
    def unusable(request: Request, error: OSError) -> JSONResponse:
        return refused(request, failure(error))

    @app.exception_handler(HTTPException)
    def failed(request: Request, error: HTTPException) -> JSONResponse:
        return JSONResponse({"refusal": error.detail}, error.status_code)

    @app.exception_handler(RequestValidationError)
    def malformed(request: Request, error: RequestValidationError) -> JSONResponse:
        faults = "; ".join(
            f"{'.'.join(map(str, fault['loc']))}: {fault['msg']}" for fault in error.errors()[:5]
        )
        return JSONResponse({"refusal": f"Malformed request ({faults}). Reload the page."}, 422)

    return Guard(app, hosts, token)
