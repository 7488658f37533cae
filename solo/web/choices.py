"""What the player chooses on starting a game, from the first screen or from an editor."""

import secrets
from pathlib import Path
from typing import Any, Literal

from fastapi import APIRouter
from pydantic import BaseModel, Field

from ai import personalities
from ai.doctrine import TRAITS
from ai.personality import Personality
from ai.players import check_commander, check_level
from campaigns.engine.names import pick
from solo.game.state import Settings

router = APIRouter()
# Weakest first. The yardsticks are left off the page, where "Random" would read as "any of these".
OFFERED_LEVELS = ("recruit", "regular", "veteran")


class Choices(BaseModel):
    """`personality` is a shipped one's name, or a doctrine file's contents. "" keeps it secret."""

    side: int = Field(0, ge=0, le=1)
    level: str = Field("regular", max_length=40, pattern=r"^\w+$")
    dice: Literal["program", "mine", "all"] = "program"
    sealed: bool = False
    learns: bool = True
    personality: str | dict[str, Any] = ""

    def settings(self) -> Settings:
        """With a fresh seed."""
        level, seed = check_level(self.level), secrets.randbelow(10**6)
        enemy = self._personality() if self.personality and check_commander(level) else None
        return Settings(
            self.side,
            level,
            seed,
            self.dice,
            personality=enemy,
            sealed=self.sealed,
            learns=self.learns,
        )

    def _personality(self) -> Personality:
        if isinstance(self.personality, str):
            shipped = personalities.shipped()
            return shipped[pick(self.personality, {name: name for name in shipped}, "personality")]
        return personalities.build_personality(self.personality, Path("The personality"))


@router.get("/api/personalities")
def offered() -> dict[str, Any]:
    return {
        "shipped": {name: each.about for name, each in personalities.shipped().items()},
        "traits": list(TRAITS),
        "limits": (personalities.LEAST, personalities.MOST),
    }
