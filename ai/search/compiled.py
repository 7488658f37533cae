"""Compiling the model with numba, where numba loads. Otherwise it runs as it is, slowly."""

import zlib
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any, TypeVar, cast

import platformdirs

F = TypeVar("F", bound=Callable[..., Any])
# The model allocates no array, and is far quicker for not counting references to those it is given.
_OPTIONS: dict[str, Any] = {"fastmath": True, "error_model": "numpy", "_nrt": False}
_COMPILED = ("arrays", "compiled", "policy", "playout", "value", "rollouts")

try:
    import numba
    from numba.extending import register_jitable
except Exception as error:  # A numba that does not suit numpy or the machine fails in many ways.
    FAULT = f"{type(error).__name__}: {error}"
else:
    FAULT = ""
    # Numba notices a change only in a function's own file, and not in those of what it calls.
    _files = (Path(__file__).with_name(f"{name}.py") for name in _COMPILED)
    _sources = b"".join(file.read_bytes() for file in _files)
    _cache = platformdirs.user_cache_path("solo") / f"search-{zlib.crc32(_sources):08x}"
    numba.config.CACHE_DIR = numba.config.CACHE_DIR or str(_cache)


def compiled(function: F) -> F:
    """A function that Python calls."""
    if FAULT:
        return function
    jit = numba.njit(nogil=True, **_OPTIONS)(function)
    # With no folder to write to, it is compiled once in each run.
    with suppress(RuntimeError):
        jit.enable_caching()
    return cast(F, jit)


def inner(function: F) -> F:
    """One that only compiled functions call, which is much quicker to compile."""
    return function if FAULT else cast(F, register_jitable(**_OPTIONS)(function))
