"""The player's orders that cost the most, judged only by what the player could know."""

from collections import Counter
from collections.abc import Iterator
from random import Random
from statistics import fmean
from typing import NamedTuple

from ai.belief import Belief, Suspicion
from ai.choice import Choice
from ai.lookahead import Lookahead, after, judged, typical
from ai.objectives import logistic
from ai.players import choose
from campaigns.engine import Decision, Order, Position, View, World
from campaigns.engine.victory import Concede
from campaigns.errors import Refusal
from solo.debrief.battle_log import BattleLog

# A glance at every order picks this many, at most two a turn, to be played out in some worlds.
_STUDIED, _WORLDS = 7, 2
# A smaller share of the chance of winning than this is not worth telling.
_TELLING = 0.006


class SuspectOrder(NamedTuple):
    """An order that the AI would not have given."""

    position: Position[World]
    view: View
    given: Order
    better: Choice

    def guessed(self, seed: int) -> Position[World]:
        return self.position.but(world=Suspicion(self.view, Belief()).guess(Random(seed)))

    def glance(self) -> float:
        """What the other order gains at once."""
        position, side = self.guessed(0), self.view.side

        def value(order: Order) -> float:
            result, owed = typical(after(position, order), side, 0)
            return logistic(judged(result.world, side) + owed)

        return value(self.better.order) - value(self.given)

    def cost(self) -> float:
        """The chance of winning that it gains after the rest of the turn and the enemy's reply."""
        count = _WORLDS * (2 if self.view.unseen else 1)
        worlds = (Lookahead(self.guessed(n), self.view.side, n) for n in range(1, count + 1))
        return fmean(
            logistic(ahead.value(ahead.sensible, self.better.order))
            - logistic(ahead.value(ahead.sensible, self.given))
            for ahead in worlds
        )


def _suspect_orders(log: BattleLog) -> Iterator[SuspectOrder]:
    for entry, before, _, _ in log.moves:
        decision = before.prompt
        if (entry.kind, entry.by) != ("order", "player") or isinstance(entry.answer, Concede):
            continue
        if isinstance(decision, Decision) and before.world.turn:
            view = before.world.view(log.side)
            better = choose("regular", view, decision, Random(0))
            if better.order != entry.answer and not isinstance(better.order, Concede):
                yield SuspectOrder(before, view, entry.answer, better)


def _costliest(log: BattleLog) -> list[tuple[float, SuspectOrder]]:
    studied, turns = list[tuple[float, SuspectOrder]](), Counter[int]()
    for doubt in sorted(_suspect_orders(log), key=lambda doubt: -doubt.glance()):
        turns[doubt.view.turn] += 1
        if turns[doubt.view.turn] <= 2 and len(studied) < _STUDIED:
            studied.append((doubt.cost(), doubt))
    studied.sort(key=lambda pair: -pair[0])
    # A chance that was missed turn after turn is one lesson.
    lessons: list[tuple[float, SuspectOrder]] = []
    for cost, doubt in studied:
        if cost >= _TELLING and all(doubt.better.order != d.better.order for _, d in lessons):
            lessons.append((cost, doubt))
    return lessons[:3]


def told(log: BattleLog) -> list[str]:
    if not any(m.entry.by == "player" and m.before.world.turn for m in log.moves):
        return ["You gave no orders in this battle."]
    try:
        costliest = _costliest(log)
    except Refusal:
        return ["The rules have changed since this battle, so its orders cannot be tried again."]
    lines = []
    for number, (cost, (_, view, given, better)) in enumerate(costliest, 1):
        why = f" Why: {better.reason}." if better.reason else ""
        instead = better.order.label(view).rstrip(".")
        lines += [
            f"{number}. Turn {view.turn}: {given.label(view).rstrip('.')}.",
            f"   Better, adding about {cost:.0%} to your chance: {instead}.{why}",
        ]
    return lines or ["The AI finds no order of yours that it could clearly have bettered."]
