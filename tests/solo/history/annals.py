"""Small games with a history, and a reader for the viewer's file."""

import base64
import gzip
import json
import re

from campaigns import theatre
from solo.history.chronicle import Chronicle
from solo.history.viewer import viewer_html
from tests.evening import say, start, to_battle
from tests.tabletop import piece, scenario, unit

NASTY = "<img src=x onerror=alert(1)>*a|b*</script>"


def ambush(folder, hiding=50):
    """Two rifles face one in the open, with an enemy mortar hidden far off in a wood."""
    south = [unit("leader", 60, 10), unit("rifle", 55, 22, name=NASTY), unit("rifle", 65, 22)]
    north = [unit("rifle", 60, 50), unit("rifle", 66, 50), unit("smg", hiding, 82)]
    wood = piece("wood", "Far Wood", rect=[60, 80, 50, 18])
    return start(folder, scenario("metsasota", south, north, [wood], name=f"Ambush {NASTY}"))


def short_war(folder):
    """Ilomantsi cut to two turns, on the eve of its first battle."""
    return to_battle(start(folder, theatre.load_campaign("ilomantsi").but(turns=2)))


def by_form(session):
    """End the war with every battle entered on the form."""
    while not session.game.result:
        say(session, *(("result", "winner me", "done") if session.game.engagement else ("done",)))
    return session


def unpacked(session):
    """The viewer's page without its packed data, and that data."""
    before, packed, after = re.split(r'id="data">([^<]*)', viewer_html(Chronicle(session)))
    return before + after, json.loads(gzip.decompress(base64.b64decode(packed)))
