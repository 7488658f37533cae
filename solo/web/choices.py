"""What the player chooses on starting a game, from the first screen or from an editor."""

import secrets
from typing import Literal

from pydantic import BaseModel, Field

from ai.players import check_level
from solo.game.state import Settings

# Weakest first. The yardsticks are left off the page, where "Random" would read as "any of these".
OFFERED_LEVELS = ("recruit", "regular", "veteran")


class Choices(BaseModel):
    side: int = Field(0, ge=0, le=1)
    level: str = Field("regular", max_length=40, pattern=r"^\w+$")
    dice: Literal["program", "mine", "all"] = "program"
    sealed: bool = False
    learns: bool = True

    def settings(self) -> Settings:
        """With a fresh seed."""
        level, seed = check_level(self.level), secrets.randbelow(10**6)
        return Settings(self.side, level, seed, self.dice, sealed=self.sealed, learns=self.learns)
