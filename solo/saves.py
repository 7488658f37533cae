"""Where games are kept, and which was played last."""

import os
import re
from contextlib import suppress
from itertools import count
from pathlib import Path
from typing import TYPE_CHECKING

from platformdirs import user_data_path

from campaigns.errors import Refusal, suggest

if TYPE_CHECKING:
    from campaigns.collection import Collection

SUFFIX = ".solo"
_SUFFIXES = re.compile(r"(\.solo|[. ])+$", re.IGNORECASE)
_UNUSABLE, _LONGEST = '/\\:*?"<>|', 80
# Windows takes these for devices, whatever follows a dot.
_DEVICE = re.compile(r"(con|prn|aux|nul|conin\$|conout\$|(com|lpt)[0-9¹²³]) *(\.|$)", re.IGNORECASE)


def _expanded(path: str | Path) -> Path:
    try:
        return Path(path).expanduser()
    except RuntimeError:
        raise Refusal(
            f"{path} cannot be found: {Path(path).parts[0]} is nobody's home folder. "
            "Give the whole path."
        ) from None


def home() -> Path:
    return _expanded(os.environ.get("SOLO_HOME") or user_data_path("solo", appauthor=False))


def collection_path() -> Path:
    return home() / "my-table.toml"


def collection() -> "Collection | None":
    """The player's table, terrain and figures, if they have recorded them."""
    if not collection_path().exists():
        return None
    from campaigns.collection.file import load_collection

    return load_collection(collection_path())


def games() -> list[Path]:
    # Unlike a glob, this does not take a folder that cannot be read for an empty one.
    kept = home().iterdir() if home().is_dir() else ()
    return sorted(path for path in kept if path.match(f"*{SUFFIX}") and path.is_file())


def path_of(name: str) -> Path:
    """A path that ends in .solo is taken as it is; a bare name lives in the games folder."""
    usable = name.isprintable() and 0 < len(Path(name).name.encode()) <= 200
    if usable and name.casefold().endswith(SUFFIX):
        return _expanded(name)
    if not usable or not name.strip(". ") or any(character in name for character in _UNUSABLE):
        raise Refusal(
            f"{name[:80]!r} cannot name a game. Use a plain name, or a path ending in {SUFFIX}."
        )
    return home() / f"{name}{SUFFIX}"


def new_path(name: str) -> Path:
    """For a game that is being made, which must be able to move to any system."""
    path = path_of(name)
    if _DEVICE.match(path.name):
        raise Refusal(
            f"{name!r} cannot name a game: Windows keeps it for a device. Choose another."
        )
    return path


def named(name: str, what: str = "a game") -> Path:
    """For a name that is typed on the page, which is never taken for a path."""
    name = _SUFFIXES.sub("", name.strip()[:1000])
    if name != plain(name):
        raise Refusal(
            f"That cannot name {what}. Use up to {_LONGEST} letters, digits, spaces and hyphens."
        )
    return new_path(name)


def plain(name: str) -> str:
    """The nearest to a file's name that can name a game."""
    kept = "".join(c if c.isprintable() and c not in _UNUSABLE else "-" for c in name)
    short = _SUFFIXES.sub("", kept)[:_LONGEST].encode()[:180].decode(errors="ignore")
    return _SUFFIXES.sub("", short).lstrip(". ") or "game"


def is_at_home(path: Path) -> bool:
    return path.parent.resolve() == home().resolve() and path.suffix == SUFFIX


def unused(name: str) -> Path:
    name = f"game-{name}" if _DEVICE.match(name) else name
    names = (name if number == 1 else f"{name}-{number}" for number in count(1))
    return next(path for path in map(path_of, names) if not path.exists())


def last_played() -> Path | None:
    with suppress(OSError, ValueError):
        path = Path((home() / "last").read_text("utf-8"))
        if path.is_file():
            return path
    return max(games(), key=lambda path: path.stat().st_mtime, default=None)


def remember(path: Path) -> None:
    # Only a convenience: a game kept elsewhere must play even if this folder cannot be written.
    with suppress(OSError):
        home().mkdir(parents=True, exist_ok=True)
        (home() / "last").write_text(str(path.resolve()), "utf-8")


def existing(name: str | None) -> Path:
    """The game of that name, or the one played last."""
    path = last_played() if name is None else path_of(name)
    if path is None:
        raise Refusal("There is no game yet. Start one with 'solo', or with 'solo new'.")
    if not path.is_file():
        known = [game.stem for game in games()]
        remedy = suggest(path.stem, known) if known else "Start one with 'solo new'."
        raise Refusal(f"There is no game '{name}'. {remedy}")
    return path
