"""Reading a TOML file against a pydantic model."""

import copy
import re
import unicodedata
from typing import Annotated, Any, TypeVar, get_args

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field, ValidationError

from campaigns.errors import ABSENT, BadFile, suggest
from campaigns.files.text import read_toml as read_toml
from campaigns.table.compass import parse_heading

M = TypeVar("M", bound="Section")


def _printable(text: str) -> str:
    # Control and private-use characters could drive a terminal, or pass for a unit's mention.
    if any(unicodedata.category(c) in ("Cc", "Co", "Cs") and c not in "\t\n\r" for c in text):
        raise ValueError("has a control character; use plain text")
    return text


def _folded(value: Any) -> Any:
    return value.strip().casefold() if isinstance(value, str) else value


def _degrees(value: Any) -> Any:
    if not isinstance(value, str) or re.search(r"\d", value):
        return value
    if (degrees := parse_heading(value)) is None:
        raise ValueError('should be a compass point such as "ne", or degrees from north')
    return degrees


Text = Annotated[str, Field(max_length=5000), AfterValidator(_printable)]
Name = Annotated[
    str,
    Field(min_length=1, max_length=80),
    AfterValidator(_printable),
    AfterValidator(lambda text: " ".join(text.split())),
]
Word = Annotated[Name, BeforeValidator(_folded)]
Number = Annotated[float, Field(ge=-10_000, le=10_000)]
Facing = Annotated[float, Field(ge=0, le=360), BeforeValidator(_degrees)]


class Section(BaseModel):
    """A table of a file. A key that it does not know is a fault, never ignored."""

    model_config = ConfigDict(extra="forbid", str_strip_whitespace=True, allow_inf_nan=False)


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


def faulty(faults: list[str], *keys: str) -> bool:
    """Whether any of these keys was wrong or misspelt, so that reading went on without it.

    What follows from its absence is no fault of the file's. "[*]" stands for any entry of a list.
    """
    patterns = []
    for key in keys:
        table, dot, word = re.escape(key).replace(r"\*", r"\d+").rpartition(r"\.")
        misspelt = rf"[^.]+: unknown key\. Did you mean '{word}'"
        patterns.append(rf"{table}{dot}(?:{word}(?:\[\d+\])*:|{misspelt})")
    return any(map(re.compile("|".join(patterns)).match, faults))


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
    said = r"^(Value error, |Input |String |List |Tuple )| after validation"
    return re.sub(said, "", str(error["msg"]))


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
