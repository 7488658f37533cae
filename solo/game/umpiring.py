"""Lines with the umpire's rulings in them. These keep their capitals, for the sake of names."""

import re

from campaigns.engine import Decision
from campaigns.engine.correction_parsing import CORRECTIONS
from campaigns.errors import Illegal
from campaigns.store import Journal
from campaigns.theatre import Battle
from campaigns.theatre.umpire_parsing import RULINGS, parse_ruling
from solo.game import lines
from solo.game.answers import Correct
from solo.game.run import Run
from solo.game.state import Game


def _parts(text: str) -> list[str]:
    """A ";" inside double quotes is part of a name."""
    line = " ".join("".join(c if c.isprintable() else " " for c in text).split())
    return [part.strip() for part in re.findall(r'(?:"[^"]*"|[^;])+', line) if part.strip()]


def _is_ruling(game: Game, part: str) -> bool:
    """In a battle, its own words come first."""
    verb, prompt = part.partition(" ")[0].casefold(), game.position.prompt
    if game.battle and (not isinstance(prompt, Decision) or verb in (*CORRECTIONS, *prompt.verbs)):
        return False
    return game.war is not None and verb in RULINGS


def has_ruling(game: Game, text: str) -> bool:
    return any(_is_ruling(game, part) for part in _parts(text))


def give(run: Run, journal: Journal, text: str) -> None:
    for part in _parts(text):
        game = run.game
        if not _is_ruling(game, part):
            lines.give(run, journal, lines.tidy(part))
        elif not game.between_battles:
            raise Illegal("The umpire rules between battles. Finish this one first, or 'undo'.")
        else:
            battle = game.engagement if isinstance(game.engagement, Battle) else None
            run.apply(Correct(parse_ruling(game.view, battle, part)), "player")
        run.onward()
