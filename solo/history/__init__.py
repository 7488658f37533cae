"""The history of a game: as text, as a war diary, and as a replay to watch."""
