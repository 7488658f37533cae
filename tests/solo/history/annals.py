"""Small games with a history, and a reader for the viewer's file."""

import base64
import gzip
import json
import re
from io import BytesIO

from PIL import Image

from campaigns import theatre
from solo.history.chronicle import Chronicle
from solo.history.diary import diary
from solo.history.markdown import markdown_files
from solo.history.post import post
from solo.history.viewer import viewer_html
from tests.evening import say, sensible_line, start, to_battle
from tests.tabletop import piece, scenario, unit

NASTY = "<img src=x onerror=alert(1)>*a|b*</script>"


def ambush(folder, hiding=50):
    """Two rifles face one in the open, with an enemy mortar hidden far off in a wood."""
    south = [unit("leader", 60, 10), unit("rifle", 55, 22, name=NASTY), unit("rifle", 65, 22)]
    north = [unit("rifle", 60, 50), unit("rifle", 66, 50), unit("smg", hiding, 82)]
    wood = piece("wood", "Far Wood", rect=[60, 80, 50, 18])
    return start(folder, scenario("metsasota", south, north, [wood], name=f"Ambush {NASTY}"))


def under_way(session):
    while not session.game.view.turn:
        say(session, sensible_line(session))
    return session


def short_war(folder):
    """Ilomantsi cut to two turns, on the eve of its first battle."""
    return to_battle(start(folder, theatre.load_campaign("ilomantsi").but(turns=2)))


def by_form(session):
    """End the war with every battle entered on the form, and a casualty on each side."""
    while not session.game.result:
        if session.game.engagement:
            say(session, "result")
            tags = [u.tag(0) for u in session.game.view.units.values() if u.type == "rifle"]
            say(session, f"lost {tags[0]} {tags[-1]}", "winner me")
        say(session, "done")
    return session


def unpacked(session):
    """The viewer's page without its packed data, and that data."""
    before, packed, after = re.split(r'id="data">([^<]*)', viewer_html(Chronicle(session)))
    return before + after, json.loads(gzip.decompress(base64.b64decode(packed)))


def written(session):
    """The files of the whole diary."""
    chronicle = Chronicle(session)
    return markdown_files(diary(chronicle), chronicle.photograph)


def markdown(session, battle, png=False):
    """The files of one battle's report."""
    chronicle = Chronicle(session)
    return markdown_files(post(chronicle, battle), chronicle.photograph, png)


def snapshot(size=(40, 30)):
    """A JPEG from a phone that was held on its side, and knew where it was."""
    exif = Image.Exif()
    exif[0x0112], exif[0x8825] = 6, {1: "N"}
    Image.new("RGB", size, "olive").save(data := BytesIO(), "JPEG", exif=exif)
    return data.getvalue()
