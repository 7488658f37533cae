"""The games that the page may open: those in the games folder, and the one being served."""

import hashlib
import json
import threading
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext, suppress
from pathlib import Path
from typing import Annotated

from fastapi import Depends, HTTPException, Request

from campaigns.engine import Event, Scenario
from campaigns.records import encode
from campaigns.store.notes import Note
from campaigns.table.viewpoint import standing_at
from campaigns.theatre import Campaign
from solo import saves
from solo.game.prompts import Prompt
from solo.game.recap import previously
from solo.game.run import think_ahead
from solo.game.session import Session
from solo.game.soundness import diagnosing
from solo.game.state import Settings


class OpenGame:
    """A session, with what the player was last told and asked, so that a reload shows the same."""

    def __init__(self, session: Session) -> None:
        self.session = session
        # The fingerprint that each step had when it was last described to a client.
        self.described: dict[int, str] = {}
        # The edge that the map was last turned to, from which `told` and `prompt` are worded.
        self.edge: str | None = None
        self.show([*previously(session), *session.recent()])

    @contextmanager
    def seen_from(self, edge: str | None) -> Iterator[None]:
        with standing_at(edge):
            if edge != self.edge:
                self.edge = edge
                self.show(self.session.recent())
            yield

    def show(self, told: list[Event]) -> None:
        self.told = told
        self.prompt: Prompt | None = self.session.prompt(word_moves=False)
        self.step, self.fingerprint = self.session.step, self.session.fingerprint
        self.stamp = _stamp(self.session)
        # The viewer's page, once it has been drawn at this step, and the notes that it has.
        self.replay, self.replay_notes = "", list[Note]()
        think_ahead(self.session.game)

    def catch_up(self) -> None:
        self.session.refresh()
        if self.session.fingerprint != self.fingerprint:
            with standing_at(self.edge):
                self.show(self.session.recent())

    def is_at(self, step: int, stamp: str | None) -> bool:
        """Whether a client is looking at this position, and not another game's of the same step."""
        same_file = self.described.get(step, self.fingerprint) == self.fingerprint
        return step == self.step and stamp in (None, self.stamp) and same_file


def _stamp(session: Session) -> str:
    """Names a position by what the player knows of it. A fingerprint would give secrets away."""
    game = session.game
    known = (session.step, game.name, game.rules.id, game.settings.level, game.view)
    return hashlib.sha256(json.dumps(encode(known, lambda part: "")).encode()).hexdigest()[:16]


class OpenGames:
    """A request names a game by a key that is looked up here, and never by a path."""

    def __init__(self, served: Path | None = None) -> None:
        self.served = served
        # The rules' caches are not made for threads, and there is only one player.
        self.lock = threading.RLock()
        self._open: dict[Path, OpenGame] = {}
        # The present key of each game that was renamed, so that its open pages play on.
        self._renamed: dict[str, str] = {}

    def key(self, path: Path) -> str:
        if saves.is_at_home(path):
            return path.stem
        return f"{path.stem}~{hashlib.sha256(bytes(path.resolve())).hexdigest()[:8]}"

    def paths(self) -> dict[str, Path]:
        served = [self.served] if self.served and self.served.is_file() else []
        # A game kept elsewhere plays even if the games folder cannot be read.
        with suppress(OSError) if served else nullcontext():
            served += saves.games()
        return {self.key(path): path for path in served}

    def path(self, key: str) -> Path:
        paths = self.paths()
        if (path := paths.get(key) or paths.get(self._renamed.get(key, ""))) is None:
            raise HTTPException(404, "There is no such game. Choose one from the list.")
        return path

    def moved(self, old: Path, new: Path | None) -> None:
        """A game has been renamed, or with no `new` path deleted."""
        self._open.pop(old, None)
        was, now = self.key(old), self.key(new) if new else ""
        self._renamed = {key: now if at == was else at for key, at in self._renamed.items()}
        self._renamed[was] = now

    @contextmanager
    def opened(self, key: str) -> Iterator[OpenGame]:
        with self.lock:
            path = self.path(key)
            session = self._open[path].session if path in self._open else Session.open(path)
            with diagnosing(session.journal):
                if path in self._open:
                    self._open[path].catch_up()
                else:
                    self._open[path] = OpenGame(session)
                yield self._open[path]

    def create(self, name: str, what: Scenario | Campaign, settings: Settings) -> str:
        """Start a game under that name, or the next that is free, and give its key."""
        path = saves.unused(name)
        self._open[path] = OpenGame(Session.create(path, what, settings))
        saves.remember(path)
        return self.key(path)


async def _shelf(request: Request) -> OpenGames:
    shelf: OpenGames = request.app.state.shelf
    return shelf


TheOpenGames = Annotated[OpenGames, Depends(_shelf)]
