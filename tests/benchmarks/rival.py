"""Plays OpenSpiel's ISMCTS bot, with the same view and ten times the processor time.

pip install -e '.[rival]'
python -m tests.benchmarks.rival [--player veteran] [--games 6] [--rules cards] [--seed 0]

The bot chooses among `Decision.options`, samples worlds with `RuleSet.guess`, and scores short
rollouts with the veteran's own value. `regular` deploys for it, as it does for a human.
"""

import json
import time
from collections import defaultdict
from multiprocessing import Pool
from random import Random

import click
import numpy as np
import pyspiel
from open_spiel.python.algorithms import ismcts, mcts

from ai.players import choose
from ai.search.judgement import winning_chance
from campaigns import rules
from campaigns.engine import Decision, Position
from campaigns.engine.dice import seeded
from campaigns.files.scenarios import random_scenario
from solo.arena import wilson
from tests.playing import guessed

ROLLOUT = 2
KIND = pyspiel.GameType(
    short_name="solo",
    long_name="A Solo battle",
    dynamics=pyspiel.GameType.Dynamics.SEQUENTIAL,
    chance_mode=pyspiel.GameType.ChanceMode.SAMPLED_STOCHASTIC,
    information=pyspiel.GameType.Information.IMPERFECT_INFORMATION,
    utility=pyspiel.GameType.Utility.ZERO_SUM,
    reward_model=pyspiel.GameType.RewardModel.TERMINAL,
    max_num_players=2,
    min_num_players=2,
    provides_information_state_string=True,
    provides_information_state_tensor=False,
    provides_observation_string=False,
    provides_observation_tensor=False,
)


class Battle(pyspiel.Game):
    """Numbers each order the first time that it is offered."""

    def __init__(self, rng):
        super().__init__(KIND, pyspiel.GameInfo(10**6, 0, 2, -1.0, 1.0, 0.0, 10**5), {})
        self.rng, self.numbers, self.orders, self.menus = rng, {}, [], {}

    def number(self, order):
        if order not in self.numbers:
            self.numbers[order] = len(self.orders)
            self.orders.append(order)
        return self.numbers[order]


class State(pyspiel.State):
    def __init__(self, game, position):
        super().__init__(game)
        self.battle, self.position, self.key = game, position, None

    def clone(self):
        return State(self.battle, self.position)

    def is_terminal(self):
        return self.position.prompt is None

    def current_player(self):
        return pyspiel.PlayerId.TERMINAL if self.is_terminal() else self.position.prompt.side

    def view(self):
        return self.position.world.view(self.position.prompt.side)

    def information_state_string(self, player=None):
        if self.key is None:
            view = self.view()
            known = (view.turn, view.units, view.notes, view.holders, view.secret)
            self.key = repr((self.position.prompt, known))
        return self.key

    def legal_actions(self, player=None):
        menus, key = self.battle.menus, self.information_state_string()
        if key not in menus:
            menus[key] = sorted(
                set(map(self.battle.number, self.position.prompt.options(self.view())))
            )
        return list(menus[key])

    def play(self, order):
        """As `Position.play`, without the time that checking a listed option would take."""
        position = self.position
        agenda = (order, *position.prompt.then(order), *position.agenda[1:])
        self.position = position.begin(position.world, agenda).thrown(self.battle.rng.random())
        self.key = None

    def _apply_action(self, action):
        self.play(self.battle.orders[action])

    def returns(self):
        lead = 2 * winning_chance(self.position.world, 0) - 1
        return [lead, -lead]


class ShortRollout(mcts.Evaluator):
    """The obvious orders, such as opening fire. Random ones cost more and tell it less."""

    def evaluate(self, state):
        state = state.clone()
        for _ in range(ROLLOUT):
            if state.is_terminal() or not (order := state.position.prompt.default(state.view())):
                break
            state.play(order)
        return np.array(state.returns())

    def prior(self, state):
        actions = state.legal_actions()
        return [(action, 1 / len(actions)) for action in actions]


class Bot(ismcts.ISMCTSBot):
    def run_simulation(self, state):
        """As OpenSpiel's, but a new leaf's options are not listed until they are needed."""
        if state.is_terminal() or self.lookup_node(state):
            return super().run_simulation(state)
        node = self.create_new_node(state)
        node.total_visits, node.prior_map = 0, defaultdict(lambda: 1.0)
        return self._evaluator.evaluate(state)


class TimeUp(Exception):
    pass


def search(view, agenda, seconds, rng):
    """The bot's order, and how many simulations it had time for."""
    game, end, simulations = Battle(rng), time.process_time() + seconds, 0
    root = State(game, Position(guessed(view, rng), agenda))

    def resample(state, player):
        nonlocal simulations
        if simulations > 2 and time.process_time() > end:
            raise TimeUp
        simulations += 1
        sample = State(game, Position(guessed(view, rng), agenda))
        sample.key = state.information_state_string()
        return sample

    # With so few simulations most options are visited once, so their values decide.
    bot = Bot(
        game,
        ShortRollout(),
        uct_c=0.2,
        max_simulations=10**9,
        random_state=np.random.RandomState(rng.randrange(2**32)),
        final_policy_type=ismcts.ISMCTSFinalPolicyType.MAX_VALUE,
        child_selection_policy=ismcts.ChildSelectionPolicy.UCT,
    )
    bot.set_resampler(resample)
    try:
        policy = bot.run_search(root)
    except TimeUp:
        policy = bot.get_final_policy(root, bot.lookup_node(root))
    return game.orders[max(policy, key=lambda pair: pair[1])[0]], simulations


def bout(name, number, player, side, seed, times):
    """The player's score, each side's seconds, and the bot's simulations for each decision."""
    scenario = random_scenario(rules.get(name), number)
    position, rng, mind = scenario.rules.setup(scenario), Random(f"{seed}/players"), None
    mine, theirs, counts = 0.0, 0.0, []
    while (prompt := position.prompt) is not None:
        if not isinstance(prompt, Decision):
            position = position.play(seeded(prompt, seed))
            continue
        view, began = position.world.view(prompt.side), time.process_time()
        if prompt.side == side:
            choice = choose(player, view, prompt, rng, mind, position.agenda[1:])
            order, mind = choice.order, choice.mind
            mine += time.process_time() - began
        elif not view.turn:
            order = choose("regular", view, prompt, rng).order
        else:
            # A third of what it has in hand, which includes a turn's thinking in advance.
            earned = times * mine * (1 + 1 / view.turn)
            order, count = search(view, position.agenda, (earned - theirs) / 3, rng)
            theirs += time.process_time() - began
            counts += [count] if count else []
        position = position.play(order)
    winner = position.world.result.winner
    return 0.5 if winner is None else float(winner == side), mine, theirs, counts


@click.command()
@click.option("--player", default="veteran")
@click.option("--rules", "names", multiple=True, default=rules.ids())
@click.option("--games", default=6)
@click.option("--seed", default=0)
@click.option(
    "--times", default=10.0, help="The bot's thinking time, as a multiple of the player's."
)
@click.option("--jobs", default=2)
def main(player, names, games, seed, times, jobs):
    everything = []
    for name in names:
        fixtures = [
            (name, seed * 100_000 + pair, player, side, f"{seed}/{pair}/{side}", times)
            for pair, side in (divmod(game, 2) for game in range(games))
        ]
        with Pool(jobs) as pool:
            bouts = pool.starmap(bout, fixtures, 1)
        everything += bouts
        report(name, bouts)
    report("all", everything)


def report(name, bouts):
    scores, mine, theirs, counts = zip(*bouts, strict=True)
    score = float(np.mean(scores))
    figures = {"rules": name, "games": len(bouts), "score": round(score, 3)}
    figures["interval"] = wilson(score, len(bouts))
    figures["seconds"] = [round(sum(mine), 1), round(sum(theirs), 1)]
    figures["simulations"] = float(np.median([count for lot in counts for count in lot]))
    click.echo(json.dumps(figures))


if __name__ == "__main__":
    main()
