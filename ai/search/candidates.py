"""The real orders that a search chooses among: as `regular` rates them, and in the model."""

from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from ai.bids import Bid, bid_at
from ai.budget import needs
from ai.planner import Planner
from ai.scoring import Terms, total
from ai.search.arrays import ORDER, Orders, filled
from ai.search.futures import Futures
from ai.search.odds import OUTCOMES, throw
from ai.search.terrain import ground_levels
from campaigns.table.lattice import Row
from campaigns.tactics import Action, Attack, Leave, Manoeuvre

# The turn's variations on `regular`'s, by the terms that each counts differently.
STANCES: dict[str, dict[str, float]] = {
    "press on": {"advance": 2, "way ahead": 1.5, "claim": 2, "harm risked": 0.4, "exposure": 0.4},
    "keep out of fire": {"harm risked": 2.5, "exposure": 2.5, "cover": 2, "advance": 0.6},
    "seek a firefight": {"harm dealt": 2.5, "field of fire": 1.5, "harm risked": 0.7},
}
# The most spots that are tried for one move, and targets for one weapon.
_SPOTS, _TARGETS = 9, 4


@dataclass(frozen=True, eq=False)
class Candidate:
    """`rows` are its parts among the model's orders, and `prior` is `regular`'s score for it."""

    bid: Bid
    rows: tuple[int, ...]
    prior: float
    needs: frozenset[Hashable]


def _at_stake(bid: Bid) -> float:
    return sum(map(abs, bid.terms.values()))


def tempered(bid: Bid, stance: str) -> Bid:
    terms = {name: gain * STANCES[stance].get(name, 1) for name, gain in bid.terms.items()}
    return bid._replace(terms=terms)


class Candidates:
    """`chosen` is what `regular` would do."""

    def __init__(self, planner: Planner, futures: Futures, chosen: Sequence[Bid]) -> None:
        self.bidder, self.context, self.chosen = planner.bidder, planner.context, chosen
        self.compiler, self._lines = futures.compiler, futures.model.lines
        self._rows: list[dict[str, Any]] = []
        self._strikes: list[list[tuple[int, Any]]] = []
        self._joint = self._thrown_together([bid.action for bid in chosen])

    def _thrown_together(self, actions: Sequence[Action]) -> set[Attack]:
        """Attacks that support one another. The model would throw for each, and see no gain."""
        lots: dict[str, list[Attack]] = {}
        for attack in (a for a in actions if isinstance(a, Attack) and a.effects):
            lots.setdefault(attack.effects[0][0].id, []).append(attack)
        throws = self.context.tactics.throws
        joint = (lot for lot in lots.values() if len(throws(lot, lot[0].effects[0][0])) < len(lot))
        return {attack for lot in joint for attack in lot}

    def is_modelled(self, action: Action) -> bool:
        """The rest are left to `regular`: it knows what they mean for later turns."""
        if isinstance(action, Attack):
            return bool(action.effects) and action.turns == 1 and action not in self._joint
        if not isinstance(action, Manoeuvre):
            return isinstance(action, Leave)
        unit, before = action.units[0], self.context.view.units[action.units[0].id]
        now, was = self.context.profile(unit), self.context.profile(before)
        if unit.facing != before.facing or action.lasting or now.carrier or now.riders:
            return False
        moves = action.cells is not None or action.ground is not None
        return moves or now.suppressed < was.suppressed or bool(np.any(action.fires))

    def slots(
        self, bids: Sequence[Bid], most: int
    ) -> tuple[list[Candidate], list[list[Candidate]]]:
        """`regular`'s choices, and the rivals for each unit or weapon: for the `most` of them that
        have the most at stake. Each is rated with the rest of those choices made."""
        chosen = self.chosen
        kept = [bid for bid in chosen if not self.is_modelled(bid.action)]
        taken, lots = frozenset().union(*map(needs, kept)), dict[Hashable, list[Bid]]()
        for bid in bids:
            if self.is_modelled(bid.action) and taken.isdisjoint(needs(bid)):
                lots.setdefault(needs(bid), []).append(bid)
        plan, slots = {needs(bid): self.candidate(bid) for bid in chosen}, []
        for bid in chosen:
            self.bidder.place(bid)
        for lot in sorted(lots.values(), key=lambda lot: -max(map(_at_stake, lot)))[:most]:
            need = needs(lot[0])
            own = [bid for bid in chosen if needs(bid) & need]
            for bid in own:
                self.bidder.lift(bid)
            mine = [plan[need]] if need in plan else []
            rivals = self._rivals([bid.action for bid in lot], mine[0].bid if mine else None)
            slots.append([*mine, *map(self.candidate, rivals)])
            for bid in own:
                self.bidder.place(bid)
        for bid in chosen:
            self.bidder.lift(bid)
        return [*plan.values()], [slot for slot in slots if slot]

    def _rivals(self, actions: Sequence[Action], mine: Bid | None) -> Iterator[Bid]:
        attacks = []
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
        gaps = space.distances(mine.spot)[cells] if mine and mine.spot else cells + np.inf
        apart = max(space.distances(action.units[0].spot)[cells].max() / 3, space.room)
        rounds = [(_weighted(terms, stance), space.room) for stance in STANCES.values()]
        for scores, least in (rounds + [(total(terms), apart)] * _SPOTS)[:_SPOTS]:
            if (able := free & (gaps >= least)).any():
                index = int(np.where(able, scores, -np.inf).argmax())
                spot = space.points[cells[index]]
                gaps = np.minimum(gaps, space.distances(spot)[cells])
                yield bid_at(action, terms, index, spot)

    def candidate(self, bid: Bid) -> Candidate:
        first, preferences = len(self._rows), self.context.tactics.preferences
        self._rows += self._parts(bid)
        # What the model cannot see counts twice, since all else is counted by both.
        unseen = ["worth keeping", *(n for unit in bid.action.units[:1] for n in preferences(unit))]
        prior = bid.gain + sum(bid.terms.get(name, 0.0) for name in unseen)
        return Candidate(bid, tuple(range(first, len(self._rows))), prior, needs(bid))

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
                if not context.space.alike:
                    self.compiler.vacate(self._lines, unit, bid.spot)
                    levels = ground_levels(context.space, unit, context.view.enemies)
                    row["level"] = levels[int(row["cell"])]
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


def _weighted(terms: Terms, factors: dict[str, float]) -> Row:
    return total({name: row * factors.get(name, 1) for name, row in terms.items()})
