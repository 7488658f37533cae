"""A bounded cache that lives and dies with its owner, such as one table."""

from collections.abc import Callable, Hashable
from functools import partial
from typing import Any, TypeVar

T = TypeVar("T")
K = TypeVar("K", bound=Hashable)


class Memo:
    def __init__(self, size: int) -> None:
        self._size = size
        self._kept: dict[Hashable, Any] = {}

    def make_room(self, size: int) -> None:
        self._size = max(self._size, size)

    def of(self, find: Callable[[K], T], key: K) -> T:
        """`find(key)`, in a memo that serves one function. A hit costs half of what `get` does."""
        found: T | Memo = self._kept.get(key, self)
        return self.get(key, partial(find, key)) if isinstance(found, Memo) else found

    def get(self, key: Hashable, make: Callable[[], T]) -> T:
        found: T
        try:
            found = self._kept[key]
        except KeyError:
            if len(self._kept) >= self._size:
                self._kept = dict(list(self._kept.items())[self._size // 2 :])
            found = self._kept[key] = make()
        return found
