"""Where the compiled model is kept, and having it compiled while the player does something else."""

import os
import subprocess
import sys
import time
import zlib
from functools import cache
from importlib import metadata
from pathlib import Path

import platformdirs

_COMPILED: tuple[str, ...] = ("arrays", "compiled", "policy", "value", "rollouts")
_COMPILED += ("playout", "command", "fire", "units", "steps", "moves", "neurons")
# After so many seconds, a compiler that has not finished is taken to have been stopped.
_PATIENCE = 180


@cache
def folder() -> Path:
    """Numba notices a change only in a function's own file, and not in those of what it calls."""
    sources = b"".join(Path(__file__).with_name(f"{name}.py").read_bytes() for name in _COMPILED)
    numba = [found.version for found in metadata.distributions(name="numba")]
    checks = os.environ.get("NUMBA_BOUNDSCHECK")
    stamp = zlib.crc32(sources + f"{numba}{checks}{sys.version}{__file__}".encode())
    return platformdirs.user_cache_path("solo") / f"search-{stamp:08x}"


def is_compiling() -> bool:
    """Whether a search would have to wait. Starts the compiler, in another process, if need be."""
    begun = folder() / "begun"
    try:
        if (folder() / "done").exists():
            return False
        if not begun.exists() or abs(time.time() - begun.stat().st_mtime) > _PATIENCE:
            folder().mkdir(parents=True, exist_ok=True)
            begun.touch()
            none, home = subprocess.DEVNULL, Path(__file__).parents[2]
            command = [sys.executable, "-m", __package__]
            # In a session of its own, so that Ctrl-C in the game does not stop it.
            subprocess.Popen(
                command, stdin=none, stdout=none, stderr=none, cwd=home, start_new_session=True
            )
    except OSError:
        return False  # With nowhere to keep it, each run compiles its own.
    return True
