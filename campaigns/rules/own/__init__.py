"""Any rulebook: the program decides, and the player's own rules resolve."""

import tomllib
from importlib.resources import files

from campaigns.rules.own import tactics as tactics
from campaigns.rules.own.rules import Own


def load(starter: str = "") -> Own:
    if not starter:
        return Own.of({})
    text = files(__name__).joinpath("starters", f"{starter}.toml").read_text("utf-8")
    return Own.of(tomllib.loads(text))
