"""The player's own scenarios and campaigns, which lie in the games folder under plain names."""

import re
import tempfile
from contextlib import suppress
from pathlib import Path

from fastapi import HTTPException

from campaigns import library
from campaigns.errors import BadFile, Refusal
from campaigns.files.reading import read_toml, validated
from campaigns.files.scenarios import ScenarioFile
from campaigns.files.writing import as_toml
from campaigns.theatre.schema import CampaignFile
from solo import saves
from solo.web.editors.drafts import BUILDERS, Data, written

# Starts the id of a file of the player's, so that it never stands in for a shipped one.
OWN = "~"
_PLAIN = re.compile(r"\w(?:[\w -]{0,48}\w)?")
_DEVICE = re.compile(r"con|prn|aux|nul|(com|lpt)\d", re.IGNORECASE)


def _home(kind: str) -> Path:
    return saves.home() / f"{kind}s"


def _own(kind: str) -> dict[str, Path]:
    paths = sorted(_home(kind).glob("*.toml"))
    return {
        f"{OWN}{path.stem}": path
        for path in paths
        if _PLAIN.fullmatch(path.stem) and path.is_file() and not path.is_symlink()
    }


def catalogue(kind: str) -> list[dict[str, str]]:
    """A file that cannot be read is listed too: choosing it says what is wrong."""
    listed = []
    for key, path in _own(kind).items():
        data = {}
        with suppress(BadFile):
            data = read_toml(path)
        name, rules = str(data.get("name", path.stem))[:80], str(data.get("rules", ""))[:80]
        listed.append({"id": key, "name": name, "rules": rules, "file": path.name})
    return listed


def find(kind: str, key: str) -> Path:
    if path := (library.shipped(f"{kind}s") | _own(kind)).get(key):
        return path
    raise HTTPException(404, f"There is no such {kind}. Choose one from the list.")


def save(kind: str, name: str, draft: Data, replace: bool) -> Path | None:
    """Write a sound draft, whole or not at all. None if the name is taken and may not be."""
    if not _PLAIN.fullmatch(name) or _DEVICE.fullmatch(name):
        raise Refusal(
            "That cannot name a file. Use up to 50 letters and digits, with spaces or hyphens."
        )
    path = _home(kind) / f"{name}.toml"
    model = ScenarioFile if kind == "scenario" else CampaignFile
    text = as_toml(written(validated(model, draft, path.name)))
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=path.parent) as scratch:
            (fresh := Path(scratch, path.name)).write_text(text, "utf-8")
            BUILDERS[kind](read_toml(fresh), Path(path.name))
            if not replace and (path.exists() or path.is_symlink()):
                return None
            fresh.replace(path)
    except OSError as error:
        raise Refusal(
            f"{path} cannot be written ({error.strerror}). Check the games folder, and save again."
        ) from None
    return path
