"""The replay and the diary as one HTML file that needs nothing else."""

import gzip
import hashlib
import json
from base64 import b64encode
from collections.abc import Sequence
from functools import cache
from importlib.resources import files
from urllib.parse import quote

from markupsafe import Markup

from solo.drawing.pages import templates
from solo.history.blocks import Aside, Block, Figure
from solo.history.chronicle import Chronicle
from solo.history.diary import diary
from solo.history.frames import Pool, chapters


@cache
def asset(name: str) -> str:
    return files(__package__).joinpath("templates", name).read_text("utf-8")


def policy(script_name: str = "viewer.js") -> str:
    """The file's Content-Security-Policy: its own script and styles, and nothing from elsewhere."""
    script, style = (
        b64encode(hashlib.sha256(asset(name).encode()).digest()).decode()
        for name in (script_name, "viewer.css")
    )
    return (
        f"default-src 'none'; script-src 'sha256-{script}'; style-src 'sha256-{style}'; "
        "img-src 'self' data:; base-uri 'none'"
    )


def data_url(kind: str, data: bytes) -> str:
    return f"data:{kind};base64,{b64encode(data).decode()}"


def photographs_in(chronicle: Chronicle, blocks: Sequence[Block], game: str = "") -> dict[str, str]:
    """The address of each by its key: under that of the `game`, or else the picture itself."""
    keys = [block.photograph for block in blocks if isinstance(block, Aside) and block.photograph]
    if game:
        return {key: f"{game}/photographs/{quote(key, safe='')}" for key in keys}
    found = ((key, chronicle.photograph(key)) for key in keys)
    return {key: data_url("image/jpeg", jpeg) for key, jpeg in found if jpeg}


def viewer_html(chronicle: Chronicle, back: str = "") -> str:
    """`back` is the address of the game, "/#/game/KEY", when this is served from its page."""
    served = back and f"/games/{back.rpartition('/')[2]}"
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
        photographs=photographs_in(chronicle, blocks, served),
        drawings={},
        game=served,
        back=back,
        policy=policy(),
        data=Markup(b64encode(packed).decode()),
        script=Markup(asset("viewer.js")),
        style=Markup(asset("viewer.css")),
    )
