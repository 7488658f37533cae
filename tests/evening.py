"""Games as a player meets them: through a session or the command line."""

import json

from click.testing import CliRunner

from campaigns.engine import Decision, Engagement, ResultForm
from solo.cli import solo
from solo.game.run import ai_choice
from solo.game.session import Session
from solo.game.state import Settings
from solo.terminal.screen import texts


def run(*words, typed=None):
    return CliRunner().invoke(solo, [str(word) for word in words], typed, catch_exceptions=False)


def ask(*words):
    result = run(*words, "--json")
    assert result.exit_code == 0, result.output
    return json.loads(result.stdout)


def refusal(*words):
    """The one message of a command that must be refused."""
    result = run(*words)
    assert result.exit_code != 0
    assert result.stdout == ""
    return result.stderr


def start(folder, what, **settings):
    return Session.create(folder / "game.solo", what, Settings(**{"seed": 1} | settings))


def say(session, *lines, patient=False):
    """Answer, and return all that the player read."""
    told = [event for line in lines for event in session.answer(line, patient=patient)]
    return "\n".join(texts(session.game, told))


def in_full(session, *lines, patient=False):
    """Answer, and return all that the player would read by opening every card."""
    told = [event for line in lines for event in session.answer(line, patient=patient)]
    return "\n".join(texts(session.game, (p for event in told for p in event.parts or [event])))


def sensible_line(session):
    """What a player who follows the hints types: "" where Enter is enough."""
    game, decision = session.game, session.game.position.prompt
    if game.paused or not isinstance(decision, Decision):
        return ""
    if isinstance(decision, Engagement | ResultForm):
        return "fight" if isinstance(decision, Engagement) else "done"
    order, view = ai_choice(game, decision).order, game.view
    return "" if order == decision.default(view) else order.say(view)


def to_battle(session):
    while not session.game.engagement:
        say(session, sensible_line(session))
    return session


def until(session, reached):
    """Take the obvious choice at each prompt, pausing at the enemy's orders, up to some point."""
    for _ in range(200):
        if reached(session.game):
            return session
        prompt = session.prompt(word_moves=False)
        assert prompt, "the game ended first"
        session.answer(prompt.default or prompt.options[0].say)
    raise AssertionError("the game never got there")
