import gc
import os
import runpy
import shutil

import pytest
from hypothesis import settings

# As the commands do: the arrays are small, and idle BLAS threads spin on the other workers' cores.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
# Compiled code checks its indices only here, since that takes a quarter longer.
os.environ.setdefault("NUMBA_BOUNDSCHECK", "1")
# Cached games make the heap large, and the default would sweep it far too often.
gc.set_threshold(100_000, 50, 100)
# Every answer is flushed to disk before it is shown, and in memory that costs no wait.
if os.access("/dev/shm", os.W_OK) and shutil.disk_usage("/dev/shm").free > 2e9:
    os.environ.setdefault("PYTEST_DEBUG_TEMPROOT", "/dev/shm")

settings.register_profile("seeded", derandomize=True, max_examples=40, deadline=None, database=None)
settings.load_profile("seeded")


def pytest_addoption(parser):
    parser.addoption("--veteran", action="store_true", help="Put ai/positions/ to the veteran.")


def pytest_configure():
    """Otherwise a veteran would think as a regular until its search had been compiled."""
    from ai.search import cache

    if not (cache.folder() / "done").exists():
        runpy.run_module("ai.search")


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    """No test touches the games of whoever runs it."""
    monkeypatch.setenv("SOLO_HOME", str(tmp_path / "home"))
    return tmp_path / "home"
