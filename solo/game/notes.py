"""The player's own notes and photographs, and the moment of the game that each belongs to."""

import re
import unicodedata
from bisect import bisect
from collections.abc import Sequence
from typing import NamedTuple

from campaigns.engine import Event, counted
from campaigns.errors import Refusal, Unreadable
from campaigns.store import Journal, notes
from campaigns.store.journal import Outline
from solo import pictures
from solo.game.state import Game

LONGEST = 10_000
# Wider than any blog's column, and fifty of them still make a file that can be sent.
_LONGEST_SIDE = 1600
_USAGE = "Type 'note TEXT', 'notes', 'notes edit 2 TEXT' or 'notes delete 2'."
KIND = "annotation"


class When(NamedTuple):
    """`battle` is 0 on the campaign map, and `turn` is None once the battle is over."""

    entry: int
    battle: int
    turn: int | None

    def __str__(self) -> str:
        if not self.battle:
            return f"Campaign turn {self.turn}"
        if self.turn is None:
            return f"After battle {self.battle}"
        return f"Battle {self.battle}, {f'turn {self.turn}' if self.turn else 'at the start'}"


class Placed(NamedTuple):
    note: notes.Note
    when: When

    @property
    def event(self) -> Event:
        """As the history tells it. Its `target` is the key of its photograph."""
        return Event(KIND, self.note.text, target=self.note.photograph, turn=self.when.turn or 0)

    def __str__(self) -> str:
        return f"{self.when}: {spelt_out(self.event).text.removeprefix('Note: ')}"


def spelt_out(event: Event) -> Event:
    """A note as the terminal shows it. Any other event stays as it is."""
    if event.kind != KIND:
        return event
    words = " ".join(filter(None, ["Note:", event.text, "[photograph]" * bool(event.target)]))
    return Event(KIND, words)


def timeline(game: Game, journal: Journal) -> list[When]:
    """The moment after each answer. A battle has its eve, and the map until the next order."""
    line, world, found, ended = journal.outline(), game.position.world, [], 0
    # An entry's columns tell of the game before it, so the last needs one to follow it.
    over = game.battle is not None and world.over
    now = Outline(0, "result" * over, False, game.number * bool(game.battle), world.turn)
    for entry, following in zip(line, [*line[1:], now], strict=True):
        if entry.kind == "result":
            ended = entry.battle
        elif entry.battle or (entry.begins_line and entry.kind not in ("dice", "setting")):
            ended = 0
        if ended or following.kind == "result":
            found.append(When(entry.id, ended or following.battle, None))
        else:
            found.append(When(entry.id, following.battle, following.turn))
    return found


def placed(game: Game, journal: Journal) -> list[Placed]:
    """In the order of the game. One whose moment was undone goes to the last that stands."""
    if not (written := notes.listed(journal)):
        return []
    moments = timeline(game, journal)
    entries = [moment.entry for moment in moments]
    found = (Placed(note, moments[max(bisect(entries, note.entry) - 1, 0)]) for note in written)
    return sorted(found, key=lambda one: one.when.entry)


def moments(game: Game, journal: Journal) -> list[When]:
    """Those that a note can be put at, in order: the last answer of each turn."""
    last = {when[1:]: when for when in timeline(game, journal)}
    return sorted(last.values(), key=lambda when: when.entry)


def moment_of(game: Game, journal: Journal, battle: int | None, turn: int | None) -> int:
    """The entry for a battle's turn, for the end of a battle, or for a campaign turn."""
    number = battle if battle is not None else int(game.war is None)
    fits = [w for w in moments(game, journal) if w.battle == number and turn in (None, w.turn)]
    if not fits:
        raise Refusal(
            "The game has no such moment. 'solo replay' shows its battles and their turns."
        )
    return fits[-1].entry


def write(
    journal: Journal,
    text: str,
    picture: bytes | None = None,
    entry: int | None = None,
    over: notes.Note | None = None,
) -> None:
    """Add a note, by default at this moment, or write `over` an older one."""
    text = _tidied(text)
    jpeg = None if picture is None else pictures.as_jpeg(picture, _LONGEST_SIDE)
    if not (text or jpeg or (over and over.photograph)):
        raise Refusal("The note is empty. Give it some words or a photograph.")
    if entry is not None and not 0 < entry <= journal.head:
        raise Refusal("That moment is no longer part of the game. Choose another.")
    if over:
        notes.change(journal, over._replace(text=text, entry=entry or over.entry), jpeg)
    else:
        notes.add(journal, entry or journal.head, text, jpeg)


def _tidied(text: str) -> str:
    """Line breaks stay. Control and private characters go: events use the latter as markup."""
    if len(text) > LONGEST:
        raise Refusal(f"That note is over {LONGEST:,} characters. Make it two notes.")
    kept = (
        "".join(c for c in line if unicodedata.category(c) not in ("Cc", "Cs", "Co")).rstrip()
        for line in text.replace("\t", " ").splitlines()
    )
    return "\n".join(kept).strip()


def numbered(written: Sequence[Placed], number: int) -> Placed:
    if not 1 <= number <= len(written):
        has = counted(len(written), "note")
        raise Refusal(f"There is no note {number}: this game has {has}. Name one of those.")
    return written[number - 1]


def listing(game: Game, journal: Journal) -> str:
    lines = (f"{number}. {one}" for number, one in enumerate(placed(game, journal), 1))
    return "\n".join(lines) or "There are no notes yet."


def delete(game: Game, journal: Journal, number: int) -> str:
    one = numbered(placed(game, journal), number)
    notes.remove(journal, one.note.key)
    return f"Deleted. {one}"


def typed(game: Game, journal: Journal, line: str) -> list[Event] | None:
    """The reply to a line about notes, taken as it was typed; None if it is about anything else."""
    if not (said := re.fullmatch(r"\s*(notes?)(?:[:\s]\s*(.*))?", line, re.I | re.S)):
        return None
    rest = (said[2] or "").strip()
    if said[1].casefold() == "note":
        if not rest:
            raise Unreadable(f"There is nothing to note. {_USAGE}")
        write(journal, rest)
        reply = "Noted, for the replay and the diary."
    elif not rest:
        reply = listing(game, journal)
    elif asked := re.fullmatch(r"delete\s+(\d{1,5})", rest, re.I):
        reply = delete(game, journal, int(asked[1]))
    elif asked := re.fullmatch(r"edit\s+(\d{1,5})\s+(.*)", rest, re.I | re.S):
        write(journal, asked[2], over=numbered(placed(game, journal), int(asked[1])).note)
        reply = "The note is changed."
    else:
        raise Unreadable(f"That is nothing to do with notes. {_USAGE}")
    return [Event("reply", reply)]
