"""Frozen records, and the JSON that they are saved as."""

import dataclasses
import importlib
import re
from collections.abc import Callable
from contextlib import suppress
from typing import Any, ClassVar, Self, dataclass_transform

_KINDS: dict[str, type["Record"]] = {}


@dataclass_transform(frozen_default=True, field_specifiers=(dataclasses.field,))
class Record:
    """A frozen dataclass that survives saving.

    Fields hold None, numbers, text, tuples, frozensets of text, dicts keyed by text, and records.
    A record is saved under its `tag`, which never changes, so the class may be renamed or moved.
    A field added after a release needs a default, which older saves then take.
    """

    _tag: ClassVar[str]
    _fields: ClassVar[tuple[str, ...]]
    # Large and seldom changed: the store keeps one copy, however many snapshots refer to it.
    bulky: ClassVar[bool] = False

    def __init_subclass__(cls, *, tag: str) -> None:
        super().__init_subclass__()
        made: Any = dataclasses.dataclass(frozen=True)(cls)
        cls._fields = tuple(field.name for field in dataclasses.fields(made))
        cls._tag = tag
        if _KINDS.setdefault(tag, cls) is not cls:
            raise TypeError(f"two records are saved as {tag}; give one another tag")

    def but(self, **changes: Any) -> Self:
        """A copy with some fields changed. Several times faster than dataclasses.replace."""
        copy = object.__new__(type(self))
        mine, fields = self.__dict__, self._fields
        # Anything beyond the fields is a cached property, which the change may outdate.
        copy.__dict__.update(mine if len(mine) == len(fields) else {f: mine[f] for f in fields})
        copy.__dict__.update(changes)
        if len(copy.__dict__) != len(fields):
            raise TypeError(f"{type(self).__name__} has no field {set(changes) - set(fields)}")
        return copy


def encode(value: Any, share: Callable[[Record], str] | None = None) -> Any:
    """Plain JSON data for a value. `share` files each bulky record in it, and returns its key."""
    if value is None or isinstance(value, str | int | float):
        return value
    match value:
        case Record():
            if share and value.bulky:
                return {"$": "part", "key": share(value)}
            return encode_fields(value, share)
        case tuple():
            return [encode(item, share) for item in value]
        case frozenset():
            return {"$": "set", "items": sorted(value)}
        case dict() if all(isinstance(key, str) for key in value):
            items = {key: encode(item, share) for key, item in value.items()}
            return {"$": "dict", "items": items} if "$" in items else items
    raise TypeError(f"cannot save {value!r}")


def fields_of(record: Record) -> dict[str, Any]:
    return {name: record.__dict__[name] for name in record._fields}


def encode_fields(record: Record, share: Callable[[Record], str] | None) -> dict[str, Any]:
    """A record written out, even if it is bulky itself."""
    fields = fields_of(record)
    return {"$": record._tag} | {name: encode(item, share) for name, item in fields.items()}


def decode(data: Any, fetch: Callable[[str], Any] | None = None) -> Any:
    """The value that `encode` was given. Lists, as TOML also yields them, become tuples."""
    if isinstance(data, list):
        return tuple(decode(item, fetch) for item in data)
    if not isinstance(data, dict):
        return data
    tag = data.get("$")
    if tag == "part" and fetch:
        return fetch(data["key"])
    if tag == "set":
        return frozenset(data["items"])
    if tag == "dict":
        return {key: decode(item, fetch) for key, item in data["items"].items()}
    fields = {key: decode(item, fetch) for key, item in data.items() if key != "$"}
    return fields if tag is None else _kind(tag)(**fields)


def _kind(tag: str) -> type[Record]:
    if tag not in _KINDS and re.fullmatch(r"([a-z]+\.)+\w+", tag):
        with suppress(ImportError):
            importlib.import_module("campaigns." + tag.rpartition(".")[0])
    if tag not in _KINDS:
        raise ValueError(f"unknown record {tag}")
    return _KINDS[tag]
