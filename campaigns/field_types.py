"""Whether a value that was read from a save has the type that its field declares."""

from collections.abc import Callable, Iterable
from functools import cache
from types import NoneType, UnionType
from typing import Any, TypeVar, Union, get_args, get_origin, get_type_hints

Test = Callable[[Any], bool]


def field_tests(kind: type, known: Iterable[type]) -> dict[str, Test]:
    """A test for each field. A name that is imported only for typing is sought among `known`."""
    names: dict[str, Any] = {}
    while True:
        try:
            hints = get_type_hints(kind, localns=names)
        except NameError as error:
            if not error.name or error.name in names:
                raise
            found = [other for other in known if other.__name__ == error.name]
            names[error.name] = found[0] if len(found) == 1 else Any
        else:
            return {name: _test(hint) for name, hint in hints.items()}


@cache
def _test(hint: Any) -> Test:
    """Records in a value were tested as they were read. An unusual annotation admits anything."""
    origin, args = get_origin(hint) or hint, get_args(hint)
    if origin in (Union, UnionType):
        either = [_test(arg) for arg in args]
        return lambda value: any(test(value) for test in either)
    if hint in (int, float, bool):
        # A table's numbers may be whole or not, and flags are counted.
        return lambda value: isinstance(value, (int, float))
    if hint is Any or not isinstance(origin, type):
        return lambda value: True
    if origin is tuple and args and args[-1] is not ...:
        each = [_test(arg) for arg in args]
        return lambda value: (
            isinstance(value, tuple)
            and len(value) == len(each)
            and all(test(item) for test, item in zip(each, value, strict=True))
        )
    if origin in (tuple, frozenset) and args:
        item = _test(args[0])
        return lambda value: isinstance(value, origin) and all(map(item, value))
    if origin is dict and args:
        item = _test(args[1])
        return lambda value: isinstance(value, dict) and all(map(item, value.values()))
    if origin in (str, NoneType, tuple, frozenset, dict) or hasattr(origin, "bulky"):
        # Position[World] is a position whose field of a variable type holds a World.
        given = dict(zip(getattr(origin, "__parameters__", ()), args, strict=False))
        declared = getattr(origin, "__annotations__", {}).items()
        bound = [(f, _test(given[t])) for f, t in declared if isinstance(t, TypeVar) and t in given]
        return lambda value: (
            isinstance(value, origin) and all(test(getattr(value, f)) for f, test in bound)
        )
    return lambda value: True
