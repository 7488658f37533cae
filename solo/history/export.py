"""Writing a history to disk: whole or not at all, and never over a game."""

import os
import tempfile
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

from campaigns.errors import Refusal


@contextmanager
def _writing(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise Refusal(
            f"{path} cannot be written ({error.strerror}). Choose another place."
        ) from None


def check_target(path: Path) -> None:
    """Refuse, before any long work, a file that cannot or must not be written."""
    with _writing(path):
        if path.is_dir():
            raise Refusal(f"{path} is a folder. Name a file, such as {path / 'replay.html'}.")
        if path.exists() and not path.is_file():
            raise Refusal(f"{path} is not an ordinary file. Name one, such as replay.html.")
        if path.suffix.casefold() == ".solo" or _is_database(path):
            raise Refusal(f"{path} would replace a saved game. Name a file such as replay.html.")
        tempfile.TemporaryFile(dir=path.parent).close()


def _is_database(path: Path) -> bool:
    if not path.exists():
        return False
    with path.open("rb") as file:
        return file.read(6) == b"SQLite"


def write_file(path: Path, content: str | bytes) -> None:
    check_target(path)
    with _writing(path), tempfile.TemporaryDirectory(dir=path.parent, prefix=".new-") as folder:
        draft = Path(folder, "draft")
        draft.write_bytes(
            content.encode("utf-8", "replace") if isinstance(content, str) else content
        )
        os.replace(draft, path)


def write_folder(folder: Path, files: Mapping[str, str | bytes]) -> None:
    with _writing(folder):
        if folder.exists() and not folder.is_dir():
            raise Refusal(f"{folder} is a file. Name a folder, which need not exist yet.")
        folder.mkdir(parents=True, exist_ok=True)
    for name, content in files.items():
        write_file(folder / name, content)
