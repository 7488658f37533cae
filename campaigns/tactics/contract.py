"""What each rule set tells the AI, for one side's view of one moment."""

from collections.abc import Hashable, Iterator, Mapping, Sequence
from functools import cached_property
from random import Random
from typing import Any, ClassVar, NamedTuple

import numpy as np

from campaigns.engine import Decision, ForLegs, ForUnits, Leg, Order, Unit, View, stats
from campaigns.engine.deployment import zone_placer
from campaigns.engine.room import full_places
from campaigns.engine.scoring import fielded, points
from campaigns.table import Point
from campaigns.table.lattice import Row
from campaigns.tactics.actions import Attack, Offer, Pick
from campaigns.tactics.effects import Effects, Situation
from campaigns.tactics.space import Space
from campaigns.tactics.tempo import Drill, Tempo

# The part that each map symbol plays, where it is not in the "line".
_ROLES = dict.fromkeys(("hmg", "mortar", "gun", "at-gun", "aa-gun"), "support")
_ROLES |= dict.fromkeys(("leader", "commissar", "observer"), "leader")
_ROLES |= dict.fromkeys(("truck", "jeep"), "transport")


class Profile(NamedTuple):
    """One unit as it is now. Two with the same `weapon` have the same odds against the same
    `body`, wherever they stand."""

    weapon: Hashable
    body: Hashable
    # "line", "support", "leader" or "transport".
    role: str
    # Its move in a turn over open ground, and its longest range.
    pace: float
    reach: float
    # How far it can move and still attack before the other side next acts.
    closes: float = 0.0
    # The attacks to expect of it before the other side next acts, and in each turn after that.
    readiness: float = 1.0
    rate: float = 1.0
    # Whether it will attack this turn from where it stands, with no other action.
    fires: bool = False
    # Whether it will move again before any attack made on it now is resolved.
    moves_first: bool = False
    # The turns of action that it has lost, and whether firing would end its hiding.
    suppressed: float = 0.0
    shows: bool = True
    # Units in different lanes are fired at by different weapons, so neither shields the other.
    lane: int = 0
    # Its empty seats, those who ride in it, and what it rides in.
    seats: int = 0
    riders: tuple[Unit, ...] = ()
    carrier: Unit | None = None
    # The guns that can fire on what it sees.
    spots_for: tuple[Unit, ...] = ()
    # How far apart its party stands when it marches as one.
    spacing: float = 0.0


class Victory(NamedTuple):
    """How a side is broken: by losing units whose `stakes`, by id, add up to its `margin`.

    Where it breaks only at two `limits` together, the stakes and margins are a blend of those.
    Objectives, exits and the turn limit are the scenario's, and the same in every rule set.
    """

    stakes: Mapping[str, float]
    margins: tuple[float, float]
    limits: tuple["Victory", ...] = ()


class Clue(NamedTuple):
    """A sign of one hidden unit, known by its id or only by its type."""

    at: Point
    turn: int
    of: str


class Hiding(NamedTuple):
    """What is known of hidden enemies: how well each cell would suit one, from 0 to 1, the signs
    that they have given, and how surely each cell has been found empty."""

    places: Row
    clues: Sequence[Clue] = ()
    cleared: Row | float = 0.0


_KINDS: dict[str, type["Tactics"]] = {}


class Tactics:
    """A rule set's subclass names it: `class PipsTactics(TapeTactics, rules="pips")`."""

    # The decisions of a side's own turn, as against its answers to the enemy.
    own_turn: ClassVar[tuple[type[Decision], ...]]
    # Those that follow from one of these, and are still a part of its own turn.
    follow_ups: ClassVar[tuple[type[Decision], ...]] = ()
    space_type: ClassVar[type[Space]]

    def __init_subclass__(cls, rules: str = "") -> None:
        if rules:
            _KINDS[rules] = cls

    def __init__(self, view: View) -> None:
        self.view = view

    @cached_property
    def space(self) -> Space:
        return self.space_type(self.view)

    # What each rule set must supply.

    def profile(self, unit: Unit) -> Profile:
        raise NotImplementedError

    def attack(self, firer: Unit, target: Unit, situation: Situation) -> Effects:
        """A turn's ordinary fire, from the code that resolves it; empty if there is none."""
        raise NotImplementedError

    def offers(self, decision: Decision) -> Iterator[Offer]:
        """What may be done, stage by stage. The first stage with anything worth doing is used."""
        raise NotImplementedError

    # What a rule set may change.

    def order(self, decision: Decision, picks: Sequence[Pick]) -> Order:
        """The first pick's order, with as many of the others as the same order can give."""
        if not picks:
            return decision.default(self.view) or decision.options(self.view)[0]
        first, *others = picks
        order, hidden = first.order, [unit.hidden for unit in first.action.units[:1]]
        alike = [
            pick.order
            for pick in others
            if pick.action.kind == first.action.kind
            and [unit.hidden for unit in pick.action.units[:1]] == hidden
        ]
        if (joined := _joined(order, alike)) is order or decision.allows(self.view, joined):
            return joined
        for other in alike:
            order = more if decision.allows(self.view, more := _joined(order, [other])) else order
        return order

    def throws(self, attacks: Sequence[Attack], unit: Unit) -> list[Effects]:
        """The separate throws that several attacks make at a unit, where firers may combine."""
        return [each for attack in attacks for on, each in attack.effects if on.id == unit.id]

    def victory(self) -> Victory:
        view = self.view
        stakes = {unit.id: points(view, [unit]) for unit in (*view.units.values(), *view.unseen)}
        south, north = (fielded(view, s) / 2 - points(view, view.army(s, "lost")) for s in (0, 1))
        return Victory(stakes, (south, north))

    def parties(self, units: Sequence[Unit]) -> list[list[Unit]]:
        """Units as they are given tasks and are deployed: each party has one task."""
        return [[unit] for unit in units]

    def deploy(self, unit: Unit, at: Point, placed: Sequence[Leg]) -> Leg | None:
        """A unit's part of a line-up, if it may stand there beside those `placed`."""
        clear = all(self.view.table.distance(at, leg.to) >= self.space.room for leg in placed)
        clear = clear and self.has_room(at, placed)
        return Leg(unit.id, at) if clear and zone_placer(self.view, unit).allows(at) else None

    def has_room(self, at: Point, placed: Sequence[Leg]) -> bool:
        """Whether a spot is outside every place that a line-up has filled."""
        view = self.view
        place = view.table.place_at(at)
        return not place or place not in full_places(
            view, view.side, (), (leg.to for leg in placed)
        )

    def preferences(self, unit: Unit) -> Mapping[str, Row]:
        """The rule set's own considerations: each cell's merit, in units of average worth."""
        return {}

    def hiding(self) -> Hiding:
        return Hiding(np.ones(len(self.space.points)))

    def guess_secrets(self, rng: Random) -> dict[str, Any]:
        """What the enemy's entry in `World.secrets` could be."""
        return {}

    def saved(self, side: int) -> int:
        """The points that a side has kept for later turns."""
        return 0

    # What a search of later turns needs, where a rule set is not the plainest kind.

    def is_in_turn(self, decision: Decision) -> bool:
        return isinstance(decision, self.own_turn + self.follow_ups)

    def tempo(self) -> Tempo:
        return Tempo()

    def drill(self, unit: Unit) -> Drill:
        fresh = unit.but(strength=self.view.rules.types[unit.type].strength, marks=frozenset())
        return Drill(fresh.but(notes=None))

    def left(self, unit: Unit) -> float:
        """The share of a unit that attacks have yet to take."""
        whole = self.view.rules.types[unit.type]
        return self.view.rules.worth(unit) / whole.points if whole.points else 1.0

    def to_act(self, decision: Decision) -> Mapping[str, int]:
        """The units that will act after this decision, and before a new turn or a new side's.

        Each has its place in the queue. Those with the same place may act in any order.
        """
        return {}

    def _role(self, unit: Unit) -> str:
        return _ROLES.get(stats(self.view.rules, unit).get("symbol", ""), "line")

    def _has_turn_left(self, unit: Unit) -> bool:
        """Where the sides take turns: whether a unit's will come again."""
        view = self.view
        return view.turn < view.scenario.turns or view.side in (view.scenario.first, unit.side)


def _joined(order: Order, others: Sequence[Order]) -> Order:
    """One order for many, where they differ only in whom they are for."""
    if isinstance(order, ForLegs):
        legs = [leg for other in others if isinstance(other, ForLegs) for leg in other.legs]
        return order.but(legs=(*order.legs, *legs)) if legs else order
    if isinstance(order, ForUnits):
        same = (other for other in others if other.but(units=order.units) == order)
        units = [unit for other in same for unit in other.actors()]
        return order.but(units=(*order.units, *units)) if units else order
    return order


def tactics_for(view: View) -> Tactics:
    return view.kept("tactics", lambda: _KINDS[view.rules.id](view))
