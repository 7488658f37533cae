"""A small battle under the card rules, with the deal in the test's hands."""

from campaigns.engine import worded
from campaigns.engine.correction_words import parse_correction
from tests.tabletop import Battle


class CardBattle(Battle):
    def __init__(self, south, north, terrain=(), **more):
        super().__init__("cards", south, north, terrain, **more)

    def deal(self, *first, suit="h"):
        """Deal so that these units act first, in this order, and then the rest as listed."""
        units = [u.id for u in self.world.units.values() if u.status in ("table", "support")]
        order = [*first, *(unit for unit in units if unit not in first)]
        ranks = ["k", "q", "j", *range(10, 1, -1)]
        return self.say(" ".join(f"{ranks[order.index(unit)]}{suit}" for unit in units))

    def next_turn(self, *first):
        """Pass with every card that is left, and deal again."""
        while not self.position.chance:
            self.say("done")
        return self.deal(*first)

    def correct(self, line, side=0):
        return self.overrule(parse_correction(self.world.view(side), line))

    def overrule(self, correction):
        self.position = self.position.correct(correction)
        self.events += self.position.events
        return self

    def enter(self):
        return self.play(self.prompt.default(self.view))

    def hits(self, unit_id):
        return 14 - self[unit_id].strength

    def asked(self):
        return worded(self.position.chance.text, 0)
