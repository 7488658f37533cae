"""The tables of a game file. docs/saves.md describes them."""

from sqlmodel import Field, SQLModel


class GameRow(SQLModel, table=True):
    """The one row that says where the game stands. `step` grows with every change."""

    __tablename__ = "game"

    id: int = Field(default=1, primary_key=True)
    name: str
    rules: str
    head: int
    step: int


class JournalRow(SQLModel, table=True):
    """One answer. Rows are never changed or deleted: undo only moves the head."""

    __tablename__ = "journal"

    id: int = Field(primary_key=True)
    parent: int | None
    depth: int
    kind: str
    by: str
    begins_line: bool
    battle: int
    turn: int
    body: bytes
    snapshot: bytes | None = None


class PartRow(SQLModel, table=True):
    """A bulky record, such as a scenario, kept once under the hash of its JSON."""

    __tablename__ = "part"

    key: str = Field(primary_key=True)
    body: bytes


class NoticeRow(SQLModel, table=True):
    """What the player was told on going back, which no answer holds. It stands for one `step`."""

    __tablename__ = "notice"

    step: int = Field(primary_key=True)
    body: bytes


class PhotographRow(SQLModel, table=True):
    """The picture comes last, so that a list of them reads none."""

    __tablename__ = "photograph"

    id: int | None = Field(default=None, primary_key=True)
    key: str
    entry: int
    subject: str
    jpeg: bytes


class NoteRow(SQLModel, table=True):
    """The player's own words, after the journal's `entry`. `photograph` is a key, or ""."""

    __tablename__ = "note"

    id: int | None = Field(default=None, primary_key=True)
    key: str
    entry: int
    text: str
    photograph: str


class RosterRow(SQLModel, table=True):
    __tablename__ = "roster"

    id: str = Field(primary_key=True)
    side: str
    type: str
    name: str
    force: str
    strength: int
    state: str


class BattleRow(SQLModel, table=True):
    __tablename__ = "battle"

    number: int = Field(primary_key=True)
    place: str
    rules: str
    winner: str | None
    reason: str
    turns: int


class LossRow(SQLModel, table=True):
    """One unit in one battle, whether or not it was hurt."""

    __tablename__ = "loss"

    battle: int = Field(primary_key=True, foreign_key="battle.number")
    unit: str = Field(primary_key=True)
    side: str
    name: str
    before: int
    after: int
    fate: str
