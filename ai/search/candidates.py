"""The real orders that a search chooses among, each as `regular` rates it and as the model plays it."""

from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from ai.bids import Bid, bid_at
from ai.budget import needs
from ai.planner import Planner
from ai.scoring import Terms, total
from ai.search.arrays import ORDER, Orders, filled
from ai.search.model import Compiler
from ai.search.odds import OUTCOMES, throw
from campaigns.engine import Unit
from campaigns.tactics import Action, Attack, Leave, Manoeuvre

# The turn's variations on `regular`'s, by the terms that each counts differently.
STANCES: dict[str, dict[str, float]] = {
    "press on": {"advance": 2, "way ahead": 1.5, "claim": 2, "harm risked": 0.4, "exposure": 0.4},
    "keep out of fire": {"harm risked": 2.5, "exposure": 2.5, "cover": 2, "advance": 0.6},
    "seek a firefight": {"harm dealt": 2.5, "field of fire": 1.5, "harm risked": 0.7},
}
# What the model and its value judge for themselves. Any other term is taken at `regular`'s word.
_MODELLED = frozenset(
    {"harm dealt", "harm risked", "harm done", "losses", "field of fire", "exposure", "cover"}
    | {"claim", "objective", "advance", "way ahead", "overwatch", "observation", "ambush"}
    | {"spacing", "leader safety", "back in hand", "gets away"}
)
_HANDS = ("effort", "the only way on")
# How much `regular`'s opinion of those still counts, and how much the player's hands do.
import os
TRUST, HANDS = float(os.environ.get("TRUST", 0.3)), float(os.environ.get("HANDS", 0.5))
# The most spots that are tried for one move, and targets for one weapon.
_SPOTS, _TARGETS = 9, 4


@dataclass(frozen=True, eq=False)
class Candidate:
    """`rows` are its parts among the model's orders, and `prior` is in units of average worth."""

    bid: Bid
    rows: tuple[int, ...]
    prior: float
    needs: frozenset[Hashable]


def prior(bid: Bid) -> float:
    return sum(
        gain * (TRUST if name in _MODELLED else HANDS if name in _HANDS else 1.0)
        for name, gain in bid.terms.items()
    )


def tempered(bid: Bid, stance: str) -> Bid:
    terms = {name: gain * STANCES[stance].get(name, 1) for name, gain in bid.terms.items()}
    return bid._replace(terms=terms)


class Candidates:
    def __init__(self, planner: Planner, compiler: Compiler) -> None:
        self.bidder, self.context, self.compiler = planner.bidder, planner.context, compiler
        self._rows: list[dict[str, Any]] = []
        self._strikes: list[list[tuple[int, Any]]] = []

    def is_modelled(self, action: Action) -> bool:
        """Riding, engineering, smoke and searches are left to `regular`."""
        if not isinstance(action, Manoeuvre):
            return isinstance(action, Attack | Leave)
        on_foot = self.context.profile(action.units[0]).carrier is None
        stays = action.cells is None and action.units[0].facing != self._now(action.units[0]).facing
        return on_foot and not action.lasting and not stays and action.kind != "turn"

    def _now(self, unit: Unit) -> Unit:
        return self.context.view.units[unit.id]

    def slots(
        self, bids: Sequence[Bid], chosen: Sequence[Bid]
    ) -> tuple[list[Candidate], list[list[Candidate]]]:
        """`regular`'s choices, and the rivals for each unit or weapon. Each is rated with the rest
        of those choices made."""
        lots: dict[Hashable, list[Action]] = {}
        kept = [bid for bid in chosen if not self.is_modelled(bid.action)]
        taken = frozenset().union(*map(needs, kept))
        for bid in bids:
            if self.is_modelled(bid.action) and taken.isdisjoint(needs(bid)):
                lots.setdefault(needs(bid), []).append(bid.action)
        plan, slots = [self.candidate(bid) for bid in kept], []
        for bid in chosen:
            self.bidder.place(bid)
        for need, actions in lots.items():
            own = [bid for bid in chosen if needs(bid) & need]
            for bid in own:
                self.bidder.lift(bid)
            mine = next((bid for bid in own if needs(bid) == need), None)
            found = [*map(self.candidate, self._rivals(actions, mine))]
            plan += found[:1] if mine else []
            slots.append(found)
            for bid in own:
                self.bidder.place(bid)
        for bid in chosen:
            self.bidder.lift(bid)
        return plan, [slot for slot in slots if slot]

    def _rivals(self, actions: Sequence[Action], mine: Bid | None) -> Iterator[Bid]:
        """`regular`'s own comes first."""
        attacks = []
        yield from [mine] if mine else []
        for action in actions:
            if isinstance(action, Manoeuvre) and action.cells is not None:
                yield from self._moves(action, mine if mine and mine.action is action else None)
            elif not (mine and mine.action is action) and (bid := self.bidder.bid(action)):
                if isinstance(action, Attack):
                    attacks.append(bid)
                else:
                    yield bid
        yield from sorted(attacks, key=lambda bid: -bid.gain)[:_TARGETS]

    def _moves(self, action: Manoeuvre, mine: Bid | None) -> Iterator[Bid]:
        """The best spot for each stance, and then the best that are well apart from those."""
        space, cells, terms = self.context.space, action.cells, self.bidder.rated(action)
        assert cells is not None
        # However much a nudge or a move back might gain, it is not worth the player's hands.
        free = np.zeros(len(cells)) + terms["nudge"] + terms["second thoughts"] == 0
        gaps = np.full(len(cells), np.inf) if not mine else space.distances(mine.spot)[cells]
        apart = max(space.distances(action.units[0].spot)[cells].max() / 3, space.room)
        rounds = [(_weighted(terms, stance), space.room) for stance in STANCES.values()]
        for scores, least in (rounds + [(total(terms), apart)] * _SPOTS)[:_SPOTS]:
            if (able := free & (gaps >= least)).any():
                index = int(np.where(able, scores, -np.inf).argmax())
                spot = space.points[cells[index]]
                gaps = np.minimum(gaps, space.distances(spot)[cells])
                yield bid_at(action, terms, index, spot)

    def candidate(self, bid: Bid) -> Candidate:
        first = len(self._rows)
        self._rows += self._parts(bid)
        return Candidate(bid, tuple(range(first, len(self._rows))), prior(bid), needs(bid))

    def _parts(self, bid: Bid) -> Iterator[dict[str, Any]]:
        action, context, index = bid.action, self.context, self.compiler.index
        strike, lane = -1, 0
        if action.effects:
            strike, left = len(self._strikes), context.tactics.left
            self._strikes.append([(index[u.id], throw(e, left(u))) for u, e in action.effects])
            lane = context.profile(action.effects[0][0]).lane
        moves = isinstance(action, Manoeuvre) and bid.spot and self.is_modelled(action)
        for number, unit in enumerate(action.units):
            row = {"unit": index[unit.id], "cell": -1, "level": -1, "fires": bid.fires}
            row |= {"strike": -1 if number else strike, "lane": lane}
            row |= {"down": context.profile(unit).suppressed, "leaves": isinstance(action, Leave)}
            if moves and bid.spot:
                to = np.add(bid.spot, np.subtract(unit.spot, action.units[0].spot)).tolist()
                row["cell"] = context.space.cell((to[0], to[1]) if number else bid.spot)
            if isinstance(action, Manoeuvre) and action.ground is not None:
                row["level"] = action.ground
            yield row

    def orders(self) -> Orders:
        most = max(map(len, self._strikes), default=1)
        targets = np.full((len(self._strikes), most), -1, np.int16)
        throws = np.zeros((len(self._strikes), most, OUTCOMES, 4), np.float32)
        for row, strike in enumerate(self._strikes):
            targets[row, : len(strike)], throws[row, : len(strike)] = zip(*strike, strict=True)
        return Orders(filled(ORDER, self._rows), targets, throws)


def _weighted(terms: Terms, factors: dict[str, float]) -> Any:
    return total({name: row * factors.get(name, 1) for name, row in terms.items()})
