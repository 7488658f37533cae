"""Games with some history, made without waiting for the AI."""

from campaigns import theatre
from tests.evening import say, until
from tests.solo.web.tablet import new_game
from tests.tabletop import scenario, unit


def duel(name="game", turns=4, **settings):
    """Two leaders far apart, at the player's first orders."""
    battle = scenario("metsasota", [unit("leader", 20, 10)], [unit("leader", 100, 75)], turns=turns)
    session = new_game(battle, name, **{"level": "hold"} | settings)
    return until(session, lambda game: game.position.world.turn and not game.paused)


def to_turn(session, turn):
    while session.game.position.world.turn < turn and not session.game.result:
        say(session, "done")
    return session


def war(name="game"):
    """On the eve of its first battle."""
    return to_eve(new_game(theatre.load_campaign("ilomantsi"), name, level="rush"))


def to_eve(session):
    return until(session, lambda game: game.engagement and not game.battle)


def by_form(session):
    say(session, "result", "done")
    return session
