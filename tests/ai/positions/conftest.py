import pytest

from ai import players, veteran


@pytest.fixture(autouse=True)
def level(request, monkeypatch):
    """With --veteran, it answers for `regular`. Each table then takes a second to compile."""
    if request.config.getoption("--veteran"):
        monkeypatch.setattr(players, "decide", lambda *given: veteran.veteran(*given, rest=()))
