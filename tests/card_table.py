"""A small battle under the card rules, with the deal in the test's hands."""

from campaigns import rules
from campaigns.engine import worded
from campaigns.engine.correction_parsing import parse_correction
from campaigns.rules.cards.evasion import Response
from tests.tabletop import Battle, unit

BOOK = rules.get("cards")
FAR = [unit("infantry", 34, 34)]
RESERVE = [unit("tank", 34, 34), unit("tank", 30, 34)]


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


def duel(firer, target, terrain=(), at=(18, 20), **more):
    """The south's first unit is up, 10" from a target whose card is still to come."""
    north = [unit(target, *at, **more), *RESERVE]
    return CardBattle([unit(firer, 18, 10)], north, terrain).deal()


def hits(battle, face=6):
    """What the unit that is up scores on the north's first unit, which keeps its card."""
    target = battle.world.army(1)[0]
    battle.say(f"fire x{target.label}")
    if isinstance(battle.prompt, Response):
        battle.say("keep")
    return target.strength - battle.say(face)[target.id].strength


def shelling(firer, observer="infantry", **more):
    south = [unit(firer) if firer == "battery" else unit(firer, 2, 2, facing=180)]
    north = [unit("infantry", 18, 30), unit("infantry", 22, 30), *RESERVE]
    return CardBattle([*south, unit(observer, 18, 20, **more)], north).deal()
