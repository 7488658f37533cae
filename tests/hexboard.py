"""Builds small Battle Cry positions for tests, with hexes named as players name them."""

from campaigns.engine import Deal, Decision
from campaigns.engine.dice import seeded
from tests.tabletop import Battle, piece, unit

# Dice that do nothing to infantry or to vehicles.
MISS = "artillery"


def at(name):
    return (ord(name[0]) - ord("a"), int(name[1:]) - 1)


def army(text):
    """Units from "rifles g3, officer g3, battery-light"."""
    entries = (entry.split() for entry in text.split(",")) if isinstance(text, str) else ()
    return [unit(kind, *(at(rest[0]) if rest else ())) for kind, *rest in entries] or text


class HexBattle(Battle):
    """South is about to play. Each side holds just the cards given, and draws by itself."""

    def __init__(self, south, north, terrain="", hand="all-out-offensive", theirs="rally", **more):
        pieces = [
            piece(kind, f"{kind.title()} {names[0]}", hexes=[at(name) for name in names])
            for kind, *names in (entry.split() for entry in terrain.split(",") if entry)
        ]
        super().__init__("battlecry", army(south), army(north), pieces, **more)
        if self.world.turn:
            self.deal(0, hand).deal(1, theirs)

    def play(self, answer):
        super().play(answer)
        return self.play(seeded(self.prompt, 1)) if isinstance(self.prompt, Deal) else self

    def deal(self, side, cards):
        return self.change(lambda draft: draft.keep_secret(side, hand=tuple(cards.split())))

    def turn(self, card, *lines):
        """Play a card, held or not, and then these lines."""
        return self.deal(self.prompt.side, card).say(card, *lines)

    def skip(self):
        """Let the side to play do nothing."""
        return self.turn("fight-back")

    def dice_for(self, order):
        """The dice that an attack would throw, once a card is in play."""
        assert isinstance(self.prompt, Decision)
        declared = self.prompt.parse(self.view, order)
        self.prompt.check(self.view, declared)
        return getattr(declared, "action", declared).shot(self.view).dice

    def fire(self, order, faces):
        """Declare one attack, hold everyone else, and throw."""
        self.say(order, "done")
        return self.throw(faces)

    def throw(self, faces):
        faces = faces.split()
        return self.say(" ".join(faces + [MISS] * (self.prompt.count - len(faces))))

    def hex(self, unit_id):
        return self.world.table.square(self[unit_id].at).lower()

    def reach(self, unit_id):
        spots = self.prompt.reach(self.view)[unit_id].spots()
        return {self.world.table.square(spot).lower() for spot in spots}


def ordered(*args, **more):
    return HexBattle(*args, **more).say("all-out")
