"""Files of the player's that a form on the page writes, or that come as an upload."""

import binascii
from base64 import b64decode
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from shutil import copyfile
from tempfile import TemporaryDirectory
from typing import Any

from pydantic import BaseModel, Field

from campaigns.errors import BadFile, Refusal
from campaigns.files.writing import as_toml


class Upload(BaseModel):
    """`content` is in base 64."""

    name: str = Field(max_length=255)
    content: str

    @contextmanager
    def as_file(self, suffix: str) -> Iterator[Path]:
        try:
            content = b64decode(self.content, validate=True)
        except (binascii.Error, ValueError):
            raise Refusal("The file did not arrive whole. Choose it again.") from None
        with _scratch(content, " ".join(self.name.split()), suffix) as path:
            yield path


@contextmanager
def _scratch(content: bytes, title: str, suffix: str, beside: Path | None = None) -> Iterator[Path]:
    """A file for the readers, whose faults are told under a `title` that the player knows."""
    with TemporaryDirectory(dir=beside, prefix=".new-") as folder:
        (path := Path(folder, f"file{suffix}")).write_bytes(content)
        try:
            yield path
        except BadFile as bad:
            raise BadFile(title, bad.faults) from None


def keep(path: Path, data: dict[str, Any], title: str, check: Callable[[Path], object]) -> None:
    """Write a file that passes its `check`, whole or not at all. The last is kept as NAME.old."""
    try:
        content = as_toml(data).encode()
    except (TypeError, ValueError, RecursionError):
        raise Refusal(f"{title}: a value is neither text nor a number. Fill it in.") from None
    path.parent.mkdir(parents=True, exist_ok=True)
    with _scratch(content, title, ".toml", path.parent) as fresh:
        check(fresh)
        if path.is_file() and path.read_bytes() != content:
            copyfile(path, path.with_suffix(".old"))
        fresh.replace(path)


def forget(path: Path) -> None:
    if path.is_file():
        path.replace(path.with_suffix(".old"))
