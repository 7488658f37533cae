"""Compiling the model with numba, where numba loads. Otherwise it runs as it is, slowly."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any, TypeVar, cast

from ai.search.cache import folder

F = TypeVar("F", bound=Callable[..., Any])
# The model allocates no array, and is far quicker for not counting references to those it is given.
_OPTIONS: dict[str, Any] = {"fastmath": True, "error_model": "numpy", "_nrt": False}

try:
    import numba
    from numba.extending import register_jitable
except Exception as error:  # A numba that does not suit numpy or the machine fails in many ways.
    FAULT = f"{type(error).__name__}: {error}"
else:
    FAULT = ""
    vars(numba.config)["CACHE_DIR"] = str(folder())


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
    return function if FAULT else register_jitable(**_OPTIONS)(function)


def inline(function: F) -> F:
    """A small inner one. Handing over all the model's arrays would take longer than it does."""
    return function if FAULT else register_jitable(forceinline=True, **_OPTIONS)(function)
