"""Frozen records, and the JSON that they are saved as."""

import dataclasses
import importlib
import pkgutil
import re
from collections.abc import Callable, Iterator
from functools import cache
from typing import Any, ClassVar, Self, dataclass_transform

from campaigns.field_types import Test, field_tests
from campaigns.upgrades import NOTHING, upgraded

_KINDS: dict[str, type["Record"]] = {}
_PACKAGES = ("campaigns", "ai", "solo")


class Unknown(ValueError):
    """A name in a save that a later version might know."""

    def __init__(self, what: str, name: str) -> None:
        super().__init__(f"the {what} {name[:60]!r}")


@dataclass_transform(frozen_default=True, field_specifiers=(dataclasses.field,))
class Record:
    """A frozen dataclass that survives saving.

    Fields hold None, numbers, text, tuples, frozensets of text, dicts keyed by text, and records.
    A record is saved under its `tag`, which never changes, so the class may be renamed or moved.
    A field added after a release needs a default, which older saves then take. Any other
    change needs a line in `campaigns.upgrades`.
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
    return Decoder(fetch).decode(data)


class Decoder:
    """Gives the same value for the same JSON object, so successive states share what is unchanged.

    `outdated` is set once anything was saved in another form than `encode` would give it today.
    """

    def __init__(self, fetch: Callable[[str], Any] | None = None) -> None:
        self._fetch = fetch
        # Holding the JSON keeps its id from being used again.
        self._known: dict[int, tuple[Any, Any]] = {}
        self.outdated = False

    def decode(self, data: Any) -> Any:
        value = self._value(data)
        return None if value is NOTHING else value

    def _value(self, data: Any) -> Any:
        if not isinstance(data, (list, dict)):
            return data
        if id(data) not in self._known:
            if isinstance(data, list):
                value = tuple([item for item in map(self._value, data) if item is not NOTHING])
            else:
                value = self._object(data)
            self._known[id(data)] = (data, value)
        return self._known[id(data)][1]

    def _items(self, data: dict[str, Any]) -> dict[str, Any]:
        return {k: value for k, item in data.items() if (value := self._value(item)) is not NOTHING}

    def _object(self, saved: dict[str, Any]) -> Any:
        data = upgraded(saved)
        self.outdated |= data is not saved
        if not isinstance(data, dict):
            return self._value(data)
        tag = data.get("$")
        if tag == "part" and self._fetch:
            part = self._fetch(data["key"])
            self.outdated |= part is None or not part.bulky
            return NOTHING if part is None else part
        if tag == "set":
            return frozenset(self._value(data["items"]))
        if tag == "dict":
            return self._items(data["items"])
        fields = self._items(data)
        if tag is None:
            return fields
        del fields["$"]
        kind = record_class(tag)
        self.outdated |= len(fields) != len(kind._fields)
        tests = _field_tests(tag)
        for name, value in fields.items():
            if name not in tests:
                raise Unknown("field", f"{tag}.{name}")
            if not tests[name](value):
                raise TypeError(f"{tag}.{name} cannot hold this {type(value).__name__}")
        return kind(**fields)


@cache
def _field_tests(tag: str) -> dict[str, Test]:
    kind = _KINDS[tag]
    tests = field_tests(kind, _KINDS.values())
    return {name: tests[name] for name in kind._fields}


def record_class(tag: str) -> type[Record]:
    """The class of a tag, wherever it lives. Modules are imported only until it is found."""
    if tag not in _KINDS and re.fullmatch(r"([a-z]+\.)+\w+", tag):
        # The package that the tag names is only the likeliest place.
        likeliest = tag.rpartition(".")[0]
        if likeliest.partition(".")[0] not in _PACKAGES:
            likeliest = f"campaigns.{likeliest}"
        for package in (likeliest, *_PACKAGES):
            if any(tag in _KINDS for _ in _importing(package)):
                break
    if tag not in _KINDS:
        raise Unknown("record", tag)
    return _KINDS[tag]


def _importing(name: str) -> Iterator[None]:
    """Imports a package and then each module below it, pausing after each."""
    try:
        module = importlib.import_module(name)
    except ImportError:
        return
    yield
    for below in pkgutil.iter_modules(getattr(module, "__path__", ())):
        if below.name != "__main__":
            yield from _importing(f"{name}.{below.name}")
