"""What the player is shown of these rules: the reference, unit states and odds."""

from collections.abc import Sequence
from typing import ClassVar

from campaigns.engine import Board, Odds, Presenter, Unit, View, counted, listed
from campaigns.errors import Illegal
from campaigns.rules.battlecry import cards
from campaigns.rules.battlecry.dice import Shot, loss_odds, modifiers
from campaigns.rules.battlecry.ground import built, ground, hexes, known_mines, tile_of
from campaigns.rules.battlecry.losses import flags_needed
from campaigns.rules.battlecry.sequence import score
from campaigns.rules.battlecry.units import ANY_RANGE, HexRules
from campaigns.table import Feature

_COVER_TAGS = {"woods": "wood", "hill": "hill", "building": "building"}


class BattleCryPresenter(Presenter):
    rules: HexRules

    odds_tags: ClassVar[tuple[str, ...]] = (*_COVER_TAGS, "officer")
    reference: ClassVar[str] = """\
Each turn: play a card, order units and move them all, fight one at a time, draw.
Move: infantry 1, guns and mortars 1 or fire, vehicles 1 to 3, officers and observers 3.
  Woods and buildings stop a move, with no fire that turn. Rivers stop it, and fire is at -1.
Dice by range: rifles 4 3 2 1, HMG 5 4 2 1, tanks 4 3 2 1, field guns 5 4 3 2 1, AT guns 4 3 2 1
  against armour and 3 2 1 against the rest. Infantry hits armour only from the next hex.
Light weapon -1; heavy +1, and one hex more. Light armour +1, heavy -1. Officer +1.
Cover: woods, orchard, field -1; hill -1 from below; building -2; fence -1 and fieldwork -2 from
  the front. Only the best counts.
The die, or a D6: 1-2 infantry, 3 cavalry (vehicles), 4 artillery, 5 sabres (any), 6 flag.
Each flag is a retreat of one hex. Blocked, it costs a figure; off the back row, the unit.
A unit next to an enemy must fire at an adjacent one. Each unit destroyed wins a flag."""

    def victory(self, board: Board) -> str:
        needs = listed(f"{flags_needed(board, s)} for the {board.name(s)} side" for s in (0, 1))
        return (
            f"Each unit or officer destroyed is a flag, and flags win: {needs}. "
            "At the turn limit, objectives decide."
        )

    def tally(self, board: Board) -> str:
        return score(board)

    def state(self, unit: Unit) -> list[str]:
        words = super().state(unit)
        if unit.status == "table" and self.rules.types[unit.type].strength > 1:
            words.append(counted(unit.strength, "figure"))
        return words + ["ordered"] * bool(unit.at and unit.note("ordered"))

    def litter(self, view: Board) -> Sequence[Feature]:
        mined = known_mines(view, view.side) if isinstance(view, View) else view.notes.get("mines")
        mines = (Feature("mines", "Mines", "hexes", (at,)) for at in mined or ())
        return (*built(view), *mines)

    def status(self, view: View) -> Sequence[str]:
        lines, square = [score(view)], hexes(view).square
        if not cards.real_cards(view, view.side) and (held := cards.hand(view, view.side)):
            lines.append(f"Hand: {', '.join(self.rules.cards[card].name for card in held)}.")
        if change := view.scenario.option(view.side, "command"):
            lines.append(f"Command {change:+d}: a hand of {cards.hand_size(view, view.side)}.")
        if mined := known_mines(view, view.side):
            lines.append(f"Mines: {', '.join(map(square, mined))}.")
        together = [
            f"{member.tag(view.side)} {word} {stack.unit.tag(view.side)}"
            for stack in ground(view).stacks.values()
            for member, word in ((stack.passenger, "aboard"), (stack.figure, "with"))
            if member and stack.unit
        ]
        return lines + ([f"Together: {', '.join(together)}."] if together else [])

    def attack_odds(self, firer: Unit, target: Unit, distance: float, tags: set[str]) -> Odds:
        mine, theirs = self.rules.kinds[firer.type], self.rules.kinds[target.type]
        if theirs.arm == "support":
            raise Illegal(f"{target.name} is off the board. Choose a target that is on it.")
        if not (row := mine.dice(theirs)):
            lacks = "has no AT fire for armour" if mine.armed else "does not fire"
            raise Illegal(f"{firer.name} {lacks}. Choose another firer.")
        if not 1 <= distance <= ANY_RANGE or distance != int(distance):
            raise Illegal(f"{distance:g} is not a range in hexes. Give a whole number from 1.")
        if distance > len(row):
            raise Illegal(
                f"{firer.name} reaches {counted(len(row), 'hex', 'hexes')} against "
                f"{target.name}; that is {distance:g}. Give a shorter range."
            )
        if "officer" in tags and mine.arm not in ("infantry", "vehicle"):
            raise Illegal("An officer adds a die only to infantry and vehicles. Leave him out.")
        pieces = [Feature(k, tag, "hexes", ()) for tag, k in _COVER_TAGS.items() if tag in tags]
        cover = next(iter(tile_of(self.rules.tables["terrain"], pieces).covers), None)
        changes = tuple(modifiers(self.rules, firer, target, cover, "officer" in tags))
        shot = Shot("AT" if theirs.armour else "HE", row[int(distance) - 1], changes)
        if not shot.dice:
            raise Illegal(f"{firer.name} has no dice left ({shot}). Get closer, or change firer.")
        return loss_odds(self.rules, target, shot.dice)
