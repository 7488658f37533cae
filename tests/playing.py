"""A position that a test plays on, keeping all that is told."""

from random import Random

from ai.belief import Belief, Suspicion
from ai.players import choose
from campaigns.engine import Decision, Position, worded
from campaigns.engine.dice import seeded


class Playing:
    def __init__(self, position, events=()):
        self.position, self.events = position, list(events)

    @property
    def world(self):
        return self.position.world

    @property
    def prompt(self):
        return self.position.prompt

    @property
    def view(self):
        return self.world.view(self.prompt.side)

    def play(self, answer):
        self.position = self.position.play(answer)
        self.events += self.position.events
        return self

    def say(self, *lines):
        """Answer each prompt in turn with a typed line: an order, dice or cards."""
        for line in lines:
            prompt, text = self.prompt, str(line)
            decides = isinstance(prompt, Decision)
            self.play(prompt.parse(self.view, text) if decides else prompt.parse(text))
        return self

    def change(self, edit):
        """Let `edit` alter a draft of the world, without playing it there."""
        draft = self.world.draft()
        edit(draft)
        self.position = Position.begin(draft.finish()[0], self.position.agenda)
        return self

    def told(self, side):
        """Everything that one side has read so far."""
        return "\n".join(worded(e.text, side) for e in self.events if e.known_to(side))


def guessed(view, rng):
    """A world that a side could not tell from the real one."""
    return Suspicion(view, Belief()).guess(rng)


def play(battle, player, turns=1, seed=1):
    """The south's orders over some turns, against an enemy that holds."""
    end, rng, mind, orders = max(battle.world.turn, 1) + turns, Random(seed), None, []
    while (prompt := battle.prompt) and battle.world.turn < end:
        if not isinstance(prompt, Decision):
            battle.play(seeded(prompt, seed))
        elif prompt.side:
            battle.play(choose("hold", battle.view, prompt, rng).order)
        else:
            choice = choose(player, battle.view, prompt, rng, mind, battle.position.agenda[1:])
            mind = choice.mind
            orders.append(choice.order)
            battle.play(choice.order)
    return orders
