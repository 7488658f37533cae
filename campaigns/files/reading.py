"""Reading a TOML file against a pydantic model."""

import codecs
import copy
import re
import tomllib
import unicodedata
from pathlib import Path
from typing import Annotated, Any, TypeVar, get_args

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    ValidationError,
)

from campaigns.errors import ABSENT, BadFile, suggest

MAX_BYTES = 1_000_000
M = TypeVar("M", bound="Section")


def _printable(text: str) -> str:
    # Control and private-use characters could drive a terminal, or pass for a unit's mention.
    if any(unicodedata.category(c) in ("Cc", "Co", "Cs") and c not in "\t\n\r" for c in text):
        raise ValueError("has a control character; use plain text")
    return text


def _folded(value: Any) -> Any:
    return value.strip().casefold() if isinstance(value, str) else value


Text = Annotated[str, Field(max_length=5000), AfterValidator(_printable)]
Name = Annotated[
    str,
    Field(min_length=1, max_length=80),
    AfterValidator(_printable),
    AfterValidator(lambda text: " ".join(text.split())),
]
Word = Annotated[Name, BeforeValidator(_folded)]
Number = Annotated[float, Field(ge=-10_000, le=10_000)]


class Section(BaseModel):
    """A table of a file. A key that it does not know is a fault, never ignored."""

    model_config = ConfigDict(extra="forbid", str_strip_whitespace=True, allow_inf_nan=False)


def read_bytes(path: Path) -> bytes:
    try:
        with path.open("rb") as file:
            raw = file.read(MAX_BYTES + 1)
    except OSError as error:
        raise BadFile(str(path), [f"cannot be read ({error.strerror}). Check the path."]) from None
    if len(raw) > MAX_BYTES:
        raise BadFile(str(path), [f"is over {MAX_BYTES:,} bytes. Check that it is the right file."])
    return raw


def decoded(raw: bytes) -> str:
    """Text, however an editor saved it."""
    encoding = "utf-8-sig"
    if raw.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        encoding = "utf-16"
    elif 0 in raw[:2]:
        encoding = "utf-16-le" if raw[0] else "utf-16-be"
    try:
        text = raw.decode(encoding)
    except UnicodeDecodeError:
        text = raw.decode("cp1252", errors="replace")
    return unicodedata.normalize("NFC", text).replace("\r\n", "\n").replace("\r", "\n")


def read_text(path: Path) -> str:
    return decoded(read_bytes(path))


def read_toml(path: Path) -> dict[str, Any]:
    try:
        return tomllib.loads(read_text(path).replace("\xa0", " "))
    except (ValueError, RecursionError) as error:
        why = "it is nested too deeply" if isinstance(error, RecursionError) else error
        raise BadFile(str(path), [f"is not TOML: {why}. Correct it there."]) from None


def validated(model: type[M], data: Any, name: str, faults: list[str] | None = None) -> M:
    """Given `faults`, a bad key goes there and reading goes on, if the file can be read without it.

    The caller must then refuse the file.
    """
    try:
        return model.model_validate(data)
    except ValidationError as error:
        errors = error.errors()
    found = [_fault(model, each) for each in errors]
    if faults is None:
        raise BadFile(name, found)
    rest = copy.deepcopy(data)
    # First without the bad keys, and then with a stand-in for each that turns out to be needed.
    for stand_in in (None, ABSENT):
        for each in errors:
            _replace(rest, each["loc"], stand_in)
        try:
            file = model.model_validate(rest)
        except ValidationError as error:
            errors = error.errors()
        else:
            faults += found
            return file
    raise BadFile(name, found)


def _replace(data: Any, location: tuple[int | str, ...], value: str | None) -> None:
    """Set the innermost key on the way to a fault, or with None take it out."""
    table: dict[Any, Any] = {}
    key = None
    for part in location:
        if isinstance(data, dict):
            table, key, data = data, part, data.get(part)
        elif isinstance(data, list) and isinstance(part, int) and part < len(data):
            data = data[part]
    table.pop(key, None)
    if value is not None:
        table[key] = value


def key_path(*location: int | str) -> str:
    """A key as "sides[2].units[1].type", counting from 1 as people do."""
    parts = (f"[{part + 1}]" if isinstance(part, int) else f".{part}" for part in location)
    return "".join(parts).lstrip(".")


def _fault(model: type[BaseModel], error: Any) -> str:
    key = key_path(*error["loc"])
    if error["type"] == "extra_forbidden":
        *parents, word = error["loc"]
        return f"{key}: unknown key. {suggest(str(word), _keys(model, parents))}"
    if error["type"] == "missing":
        return f"{key}: missing. Add it."
    return f"{key}: {complaint(error)}."


def complaint(error: Any) -> str:
    """One of pydantic's messages, to follow a key."""
    return re.sub(r"^(Value error, |Input |String )", "", str(error["msg"]))


def _keys(model: type[BaseModel], location: list[int | str]) -> list[str]:
    """The keys that the table at a location may have."""
    for part in location:
        if isinstance(part, str) and part in model.model_fields:
            pending = [model.model_fields[part].annotation]
            for kind in pending:
                if isinstance(kind, type) and issubclass(kind, BaseModel):
                    model = kind
                    break
                pending += get_args(kind)
    return [field.alias or name for name, field in model.model_fields.items()]
