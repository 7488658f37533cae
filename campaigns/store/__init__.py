"""One SQLite file for each game: its journal, and plain tables of rosters, battles and losses."""

from campaigns.store.database import FORMAT
from campaigns.store.journal import Entry, Journal, Ledger, Stale
from campaigns.store.schema import BattleRow, LossRow, RosterRow

__all__ = ["FORMAT", "BattleRow", "Entry", "Journal", "Ledger", "LossRow", "RosterRow", "Stale"]
