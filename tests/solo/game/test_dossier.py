"""The enemy's commanders through the game loop: the dossier, and what they learn."""

import pytest

from ai.strategy.conduct import Conduct
from campaigns.errors import Illegal
from campaigns.files.scenarios import load_scenario
from solo.game.dossier import dossier, lessons
from solo.game.run import commander
from solo.game.verify import verify
from tests.evening import say, start, until
from tests.warroom import campaign, force

HOLT = {"name": "Major Holt", "personality": "cautious"}


def war(**layers):
    east = [force("Dale", leader=HOLT, dug_in=True)]
    return campaign(
        [force("Cedar", "leader", "rifle", "rifle")], east, layers={"fog": False} | layers
    )


def with_habit(game):
    """As if the first battle had been fought twice, on the player's left."""
    met = game.intelligence.meetings["1"]
    met = met.but(player=Conduct(0, across=(-0.5,)), enemy=Conduct(1, across=(0.5,)))
    return game.but(intelligence=game.intelligence.but(meetings={"0": met, "1": met}))


@pytest.fixture(scope="module")
def fought(tmp_path_factory):
    session = start(tmp_path_factory.mktemp("war"), war(), level="recruit")
    assert say(session, "dossier") == "Major Holt, of East 1: not yet fought."
    while not session.game.engagement:
        say(session, "attack dale with f1", "done")
    say(session, "fight")
    until(session, lambda game: game.battle.world.turn == 3 and not game.paused)
    assert session.game.mind.personality.name == "cautious"
    assert "cautious" not in say(session, "dossier")
    assert "The enemy commander, Major Holt, was cautious." in say(session, "concede")
    return session


def test_the_dossier_fills_with_what_was_seen(fought):
    assert fought.game.intelligence.meetings["1"].player.across
    told = say(fought, "dossier")
    assert "Major Holt, of East 1:\n  He is cautious.\n  Battle 1, " in told
    assert told.endswith("won.")
    assert "massed on his right" in "".join(dossier(with_habit(fought.game)))
    assert verify(fought.journal)


def test_the_debrief_says_what_he_has_learnt(fought):
    told = say(fought, "debrief")
    assert "Major Holt was cautious" in told
    assert "He has found no habit of yours so far." in told
    game = with_habit(fought.game)
    assert "you favour your left" in lessons(game, 1)[0]
    assert commander(game).belief.habits.flank == -1


def test_learning_can_be_switched_off(fought):
    game = with_habit(fought.game)
    world = game.war.world.but(campaign=war(learning=False))
    for off in (
        game.but(settings=game.settings.but(learns=False)),
        game.but(war=game.war.but(world=world)),
    ):
        assert (commander(off).belief.habits.flank, lessons(off, 1)) == (0, [])


def test_a_lone_battle_has_no_dossier(tmp_path):
    with pytest.raises(Illegal, match="kept in a campaign"):
        say(start(tmp_path, load_scenario("utrio"), level="hold"), "dossier")
