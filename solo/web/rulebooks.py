"""The routes that make a rulebook from a few answers, read an army list, and start a game."""

import tomllib
from contextlib import suppress
from itertools import count
from pathlib import Path
from typing import Annotated, Any, Literal

from fastapi import APIRouter, HTTPException
from pydantic import BaseModel, Field

from campaigns import library, rules
from campaigns.engine import Rulebook
from campaigns.errors import BadFile, Refusal
from campaigns.exchange.army_lists import ArmyList
from campaigns.files.reading import read_toml
from campaigns.files.rulebooks import build_rulebook, file_stem
from campaigns.files.writing import as_toml, write_new
from solo import saves
from solo.game.starting import Setting
from solo.web.armies import read_upload
from solo.web.choices import Choices
from solo.web.editors import folder
from solo.web.kept_files import Upload
from solo.web.open_games import TheOpenGames

# Under the editors' prefix, where a request may be as large as a file.
router = APIRouter(prefix="/api/editors/rulebooks")

_STARTERS = {"sides": "side-by-side", "bag": "dice-bag", "points": "command-points"}
_MARKERS = {"pins": "dice-bag", "pinned": "side-by-side", "suppressed": "alternating"}
_CM = 2.5


class Answers(BaseModel):
    """`move` and `range` are a rifleman's, in inches, whatever the `unit`."""

    name: str = Field(default="", max_length=200)
    activation: Literal["sides", "alternating", "bag", "points", "table"] = "bag"
    unit: Literal["in", "cm"] = "in"
    move: int = 6
    range: int = 24
    marker: Literal["pins", "pinned", "suppressed", "none"] = "pins"

    def file(self) -> dict[str, Any]:
        """The starter that is nearest, changed to fit."""
        data, scale = _starter(_STARTERS.get(self.activation, "alternating")), 1.0
        if self.unit == "cm":
            scale, data["table"] = _CM, [180, 120]
        data["markers"] = (
            _starter(_MARKERS[self.marker])["markers"] if self.marker != "none" else []
        )
        lengths = {"foot_move": self.move * scale, "rifle_range": self.range * scale}
        name = self.name.strip() or "My rulebook"
        return data | {"name": name, "activation": self.activation, "unit": self.unit} | lengths


class ArmyUpload(Upload):
    """`roles` are the player's corrections, by type."""

    roles: Annotated[dict[str, str], Field(max_length=1000)] = {}


class Wanted(Choices):
    """`kept` names a rulebook in the player's folder; without it, the `answers` make one.

    `play` is "random", "random_campaign" or a campaign's id.
    """

    kept: str = ""
    answers: Answers = Answers()
    army: ArmyUpload | None = None
    play: str = "random"

    def rulebook(self) -> tuple[dict[str, Any], Rulebook]:
        if self.kept and self.kept not in _paths():
            raise HTTPException(404, "There is no such rulebook. Choose one from the list.")
        data = read_toml(_paths()[self.kept]) if self.kept else self.answers.file()
        return data, build_rulebook(data, self.kept or "The rulebook")


def _starter(name: str) -> dict[str, Any]:
    return tomllib.loads(rules.starters()[name].read_text("utf-8"))


def _paths() -> dict[str, Path]:
    return {path.name: path for path in sorted((saves.home() / "rulebooks").glob("*.toml"))}


def kept_rulebooks() -> list[dict[str, str]]:
    rows = []
    for key, path in _paths().items():
        rows.append({"id": key, "name": path.stem})
        with suppress(Refusal):
            rows[-1]["name"] = str(read_toml(path).get("name", path.stem))[:80]
    return rows


def _keep(data: dict[str, Any]) -> None:
    """Under a name that is free, unless the same rulebook is there already."""
    text, stem, home = as_toml(data), file_stem(data["name"]), saves.home() / "rulebooks"
    home.mkdir(parents=True, exist_ok=True)
    paths = (home / f"{stem}{f'-{n}' * (n > 1)}.toml" for n in count(1))
    path = next(p for p in paths if not p.exists() or p.read_text("utf-8", "replace") == text)
    if not path.exists():
        write_new(path, text)


@router.post("/army")
def army_list(wanted: Wanted, shelf: TheOpenGames) -> dict[str, Any]:
    """The role of each type in an army list, to be corrected; "" for one that it must be told."""
    with shelf.lock:
        army = ArmyList(wanted.rulebook()[1], wanted.army.roles if wanted.army else {})
        fault = ""
        try:
            if wanted.army:
                read_upload(wanted.army, army.book, army)
        except BadFile as bad:
            fault = "" if len(bad.faults) == [*army.roles.values()].count("") else str(bad)
        return {"types": list(army.roles.items()), "roles": army.book.roles, "fault": fault}


@router.post("/games")
def create(wanted: Wanted, shelf: TheOpenGames) -> dict[str, str]:
    settings, kind, source = wanted.settings(), wanted.play, ""
    with shelf.lock:
        data, book = wanted.rulebook()
        if kind in library.shipped("campaigns"):
            kind, source = "campaign", wanted.play
        elif any(kind == row["id"] for row in folder.catalogue("campaign")):
            kind, source = "campaign", str(folder.find("campaign", wanted.play))
        elif kind not in ("random", "random_campaign"):
            raise HTTPException(404, "There is no such game to start. Choose one from the list.")
        setting = Setting(kind, source, settings.seed, rulebook=book)
        if wanted.army:
            assert isinstance(extended := setting.start.rules, Rulebook)
            army = ArmyList(extended, wanted.army.roles)
            setting.bring(read_upload(wanted.army, army.book, army), settings.side)
        if not wanted.kept:
            _keep(data)
        return {"key": shelf.create(file_stem(book.name), setting.start, settings)}
