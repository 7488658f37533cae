"""The replay and the diary as one HTML file that needs nothing else."""

import gzip
import hashlib
import json
from base64 import b64encode
from functools import cache
from importlib.resources import files

from markupsafe import Markup

from solo.drawing.pages import templates
from solo.history.blocks import Figure
from solo.history.chronicle import Chronicle
from solo.history.diary import diary
from solo.history.frames import Pool, chapters


@cache
def _asset(name: str) -> str:
    return files(__package__).joinpath("templates", name).read_text("utf-8")


def policy() -> str:
    """The file's Content-Security-Policy: its own script and styles, and nothing from anywhere."""
    script, style = (
        b64encode(hashlib.sha256(_asset(name).encode()).digest()).decode()
        for name in ("viewer.js", "viewer.css")
    )
    return (
        f"default-src 'none'; script-src 'sha256-{script}'; style-src 'sha256-{style}'; "
        "img-src data:; base-uri 'none'"
    )


def viewer_html(chronicle: Chronicle, back: str = "") -> str:
    """`back` is the address of the game, when this is served from its page."""
    game, pool, blocks = chronicle.game, Pool(), list(diary(chronicle))
    reels = chapters(chronicle, pool)
    figures = {b.name: list(map(pool, b.pieces)) for b in blocks if isinstance(b, Figure)}
    data = {"chapters": reels, "figures": figures, "pool": list(pool.numbers)}
    packed = gzip.compress(json.dumps(data, separators=(",", ":")).encode(), 6, mtime=0)
    page = templates(__package__).get_template("viewer.html")
    return page.render(
        name=game.name,
        sides=[game.side_name(side) for side in (0, 1)],
        blocks=[(type(block).__name__, block) for block in blocks],
        back=back,
        policy=policy(),
        data=Markup(b64encode(packed).decode()),
        script=Markup(_asset("viewer.js")),
        style=Markup(_asset("viewer.css")),
    )
