"""The difference between two states, so that any point of a game is rebuilt without the rules."""

from collections.abc import Callable
from typing import Any

from campaigns.records import Record, encode, fields_of


def changes(old: Any, new: Any, share: Callable[[Record], str]) -> list[list[Any]]:
    """Each [path, value] that turns `old` into `new`. A path is a list of fields and keys."""
    if old is new:
        return []
    if isinstance(new, Record) and type(old) is type(new) and not new.bulky:
        before, after = fields_of(old), fields_of(new)
    elif isinstance(new, dict) and isinstance(old, dict) and list(old) == list(new):
        before, after = old, new
    elif isinstance(new, tuple) and isinstance(old, tuple) and _mostly_shared(old, new):
        before, after = dict(enumerate(old)), dict(enumerate(new))  # type: ignore[arg-type]
    else:
        return [] if type(old) is type(new) and old == new else [[[], encode(new, share)]]
    return [
        [[key, *path], value]
        for key, item in after.items()
        if before[key] is not item
        for path, value in changes(before[key], item, share)
    ]


def _mostly_shared(old: tuple[Any, ...], new: tuple[Any, ...]) -> bool:
    return len(old) == len(new) and 2 * sum(a is b for a, b in zip(old, new, strict=True)) >= len(
        new
    )


def changed(saved: Any, edits: list[list[Any]]) -> Any:
    """A state's JSON after some changes. Paths name fields as they were saved, before upgrades."""
    for path, value in edits:
        saved = _with(saved, path, value)
    return saved


def _with(saved: Any, path: list[Any], value: Any) -> Any:
    if not path:
        return value
    if isinstance(saved, dict) and saved.get("$") == "dict":
        return saved | {"items": _with_item(saved["items"], path, value)}
    return _with_item(saved, path, value)


def _with_item(saved: Any, path: list[Any], value: Any) -> Any:
    key, *rest = path
    copy = saved.copy()
    copy[key] = _with(saved[key], rest, value)
    return copy
