"""Compiles the search, by playing a turn that needs all of it."""

from ai.battles import positions
from ai.search.cache import folder
from ai.search.judgement import winning_chance
from campaigns.files.scenarios import random_battle

try:
    played = positions(random_battle("battlecry", 0), ("veteran", "veteran"), 0)
    winning_chance(next(position for position in played if position.world.turn > 1).world, 0)
finally:
    # Even after a fault, so that nobody waits for it: the search then reports its own.
    folder().mkdir(parents=True, exist_ok=True)
    (folder() / "done").touch()
