"""What a rule set shows the player. Nothing here changes a battle."""

from collections.abc import Collection, Sequence
from typing import ClassVar

from campaigns.engine.dice import Odds
from campaigns.engine.ruleset import RuleSet
from campaigns.engine.units import HIDDEN, Unit, counted
from campaigns.engine.world import Board, View
from campaigns.errors import Unreadable, suggest
from campaigns.table import Feature


class Presenter:
    """A rule set's markers, words and odds for the player."""

    # A few lines for the player at the table.
    reference: ClassVar[str]
    odds_tags: ClassVar[tuple[str, ...]]

    def __init__(self, rules: RuleSet) -> None:
        self.rules = rules

    def attack_odds(self, firer: Unit, target: Unit, distance: float, tags: set[str]) -> Odds:
        """The odds for `solo odds`. Raises Illegal for an attack or a tag that cannot apply."""
        raise NotImplementedError

    def remarks(self) -> Sequence[str]:
        """Where these tables play otherwise than the reference, or their own numbers, suggest."""
        return ()

    def victory(self, board: Board) -> str:
        """How the battle is won, for the briefing."""
        return "A side that loses half its points is beaten. Otherwise objectives decide."

    def markers(self, unit: Unit) -> tuple[str, ...]:
        """The markers that should lie beside a unit."""
        return tuple(sorted(unit.marks - {HIDDEN}))

    def figures(self, unit: Unit) -> str:
        """What stands on the table for a unit whose losses are taken off it: "3 figures"."""
        return counted(unit.strength, "figure") if self.rules.types[unit.type].strength > 1 else ""

    def changes(self, old: Unit | None, new: Unit) -> list[str]:
        """What to do to a unit's figures and markers. `old` is None if it is being put down."""
        whole = new.but(strength=self.rules.types[new.type].strength)
        words = [self.figures(new)] * (self.figures(new) != self.figures(old or whole))
        had, has = self.markers(old) if old else (), self.markers(new)
        words += [marker for marker in has if marker not in had]
        if old and words and (words[0] not in has or words[0][0].isdigit()):
            words[0] = f"now {words[0]}"
        # A count replaces the last one.
        recounted = any(marker[0].isdigit() for marker in has)
        gone = (m for m in had if m not in has and not (recounted and m[0].isdigit()))
        return words + [f"clear {marker}" for marker in gone]

    def casualty(self, unit: Unit) -> str:
        """What to do with a unit that is lost."""
        return "lost, take off"

    def tally(self, board: Board) -> str:
        """A running score, which is told whenever it changes."""
        return ""

    def pose(self, unit: Unit) -> str:
        """How a unit is stood, to follow its place: ", facing north"."""
        return ""

    def litter(self, view: Board) -> Sequence[Feature]:
        """What the battle has left on the table, to draw: smoke, wrecks, known mines."""
        return ()

    def status(self, view: View) -> Sequence[str]:
        """Short lines that stay on show: points saved, cards in hand."""
        return ()

    def state(self, unit: Unit) -> list[str]:
        """A unit's state in words."""
        if unit.status in ("lost", "withdrawn"):
            return [unit.status]
        where = [] if unit.status == "table" else [unit.status]
        return [*where, *self.markers(unit), *([HIDDEN] if unit.hidden else [])]

    def odds(self, firer: str, target: str, distance: float, tags: Collection[str] = ()) -> Odds:
        """Exact odds between two fresh units."""
        for tag in tags:
            if tag not in self.odds_tags:
                raise Unreadable(
                    f"{self.rules.name} has no tag '{tag}'. {suggest(tag, self.odds_tags)}"
                )
        a, b = (
            Unit(kind.id, side, kind.id, kind.name, kind.letter, kind.strength)
            for side, kind in enumerate(map(self.rules.type_named, (firer, target)))
        )
        return self.attack_odds(a, b, distance, set(tags))
