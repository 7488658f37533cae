"""The player's orders that cost the most, judged only by what the player could know."""

from collections import Counter
from collections.abc import Iterator
from random import Random
from statistics import fmean, stdev
from typing import NamedTuple

from ai.belief import Belief, Suspicion
from ai.choice import Choice
from ai.players import choose
from campaigns.engine import Decision, Order, Position, View, World
from campaigns.engine.victory import Concede
from campaigns.errors import Refusal
from solo.debrief.battle_log import BattleLog

# A glance at every order picks this many, at most two a turn, to be played out in some worlds.
_STUDIED, _WORLDS = 6, 8
# A smaller share of the chance of winning than this is not worth telling.
_TELLING = 0.006


class SuspectOrder(NamedTuple):
    """An order that the AI would not have given."""

    position: Position[World]
    view: View
    given: Order
    better: Choice

    def gain(self, seed: int) -> float:
        """What the other order adds to the chance of winning, in one guessed world."""
        from ai.search.judgement import chance_after

        guessed = self.position.but(world=Suspicion(self.view, Belief()).guess(Random(seed)))
        better, given = (chance_after(guessed, o, seed, 4) for o in (self.better.order, self.given))
        return better - given

    def cost(self) -> float:
        """The mean gain, or none if luck alone could explain it."""
        gains = [self.gain(seed) for seed in range(1, _WORLDS + 1)]
        return fmean(gains) if fmean(gains) > stdev(gains) / _WORLDS**0.5 else 0.0


def _suspect(level: str, position: Position[World], given: Order) -> SuspectOrder | None:
    assert isinstance(decision := position.prompt, Decision)
    view = position.world.view(decision.side)
    better = choose(level, view, decision, Random(0), None, position.agenda[1:])
    differs = better.order != given and not isinstance(better.order, Concede)
    return SuspectOrder(position, view, given, better) if differs else None


def _suspect_orders(log: BattleLog) -> Iterator[SuspectOrder]:
    """By `regular`, which is quick enough to look at every order."""
    for entry, before, _, _ in log.moves:
        if (entry.kind, entry.by) != ("order", "player") or isinstance(entry.answer, Concede):
            continue
        if isinstance(before.prompt, Decision) and before.world.turn:
            yield from filter(None, [_suspect("regular", before, entry.answer)])


def _costliest(log: BattleLog) -> list[tuple[float, SuspectOrder]]:
    studied, turns = list[tuple[float, SuspectOrder]](), Counter[int]()
    for doubt in sorted(_suspect_orders(log), key=lambda doubt: -doubt.gain(0)):
        turns[doubt.view.turn] += 1
        if turns[doubt.view.turn] <= 2 and len(studied) < _STUDIED:
            searched = _suspect("veteran", doubt.position, doubt.given)
            studied.append((searched.cost(), searched) if searched else (0.0, doubt))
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
