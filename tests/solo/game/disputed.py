"""Small battles that soon bring an enemy order worth disputing."""

from campaigns.engine import Deal
from tests.evening import until
from tests.tabletop import piece, scenario, unit


def ambush(south=(), far=False):
    """Two hidden bases open fire, one after the other."""
    y = 80 if far else 45
    south = [unit("rifle", 55, 12), unit("rifle", 65, 14), unit("leader", 50, 3), *south]
    north = [unit("rifle", 55, y), unit("rifle", 65, y), unit("leader", 60, y + 4)]
    wood = piece("wood", "Owl Wood", rect=[60, y + 3, 30, 8])
    return scenario("metsasota", south, north, [wood], mission="attack", first="s" if far else "n")


def sniper():
    """A hidden man fires from the south-west corner of a square."""
    south, north = [unit("rifle", 14, 3), unit("rifle", 20, 3)], [unit("rifle", 13, 13, facing=180)]
    return scenario("pips", south, north, mission="attack")


def last_stand():
    """The enemy's one shot is the last thing in the battle."""
    south = [unit("leader", 60, 12)]
    north = [unit("rifle", 60, 45), unit("leader", 60, 85)]
    return scenario("metsasota", south, north, turns=1)


def duel(*more):
    return scenario("cards", [unit("tank", 10, 3), *more], [unit("tank", 25, 33)])


def aiming(game):
    chance = game.position.chance
    return not game.paused and chance and chance.about and chance.side != game.side


def dealing(game):
    return not game.paused and isinstance(game.position.chance, Deal)


def until_shot(session):
    def shot(game):
        return any(e.kind == "shot" and e.side == 1 for e in session.recent())

    return until(session, shot)
