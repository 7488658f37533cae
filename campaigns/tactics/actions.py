"""What a side may do at a decision, what each thing costs, and what it changes."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from campaigns.engine import Order, Unit
from campaigns.table import Point
from campaigns.table.lattice import Row
from campaigns.tactics.effects import Effects
from campaigns.tactics.space import Cells


@dataclass(frozen=True, eq=False, kw_only=True)
class Action:
    """`kind` is the rule set's word for it. Two actions that share any of `units` are rivals.

    `order` is a function where the action needs a spot. `cost` is paid from one of `pools`.
    `effects` fall at once, on friend or foe. `spends` is what else it uses up, such as a card or a
    grenade, counted in the orders to one unit that this would be worth later.
    """

    kind: str
    order: Order | Callable[[Point], Order]
    units: tuple[Unit, ...] = ()
    cost: int = 0
    pools: tuple[str, ...] = ("",)
    effects: tuple[tuple[Unit, Effects], ...] = ()
    spends: float = 0.0


@dataclass(frozen=True, eq=False, kw_only=True)
class Manoeuvre(Action):
    """Units move as one, or stay and change. `units` are as they will be, but for their places.

    `cells` are where the first may end, or None to stay. `fires` is the share of an ordinary
    attack that they still make this turn, from each of those. `ground` is a level that they gain
    there by the action itself, for good if it is `lasting`.
    """

    cells: Cells | None = None
    fires: Row | float = 0.0
    ground: int | None = None
    lasting: bool = False


@dataclass(frozen=True, eq=False, kw_only=True)
class Attack(Action):
    """The first of `effects` is on its target; with none, it is an order to hold fire.

    A firer makes one attack with each `weapon`. The `default` is made unless another is ordered.
    One that `reveals` ends the firer's hiding. `turns` is how many turns of its fire it takes.
    """

    weapon: str = ""
    default: bool = False
    reveals: bool = False
    turns: int = 1


@dataclass(frozen=True, eq=False, kw_only=True)
class Search(Action):
    """A look for hidden enemies round a spot. `finds` gives its chance in each cell."""

    finds: Callable[[Point], Row]


@dataclass(frozen=True, eq=False, kw_only=True)
class Screen(Action):
    """With some `chance`, it stops the fire of the units `waiting` along each line it `blocks`."""

    blocks: Callable[[Point, Point], bool]
    waiting: frozenset[str]
    chance: float


@dataclass(frozen=True, eq=False, kw_only=True)
class Work(Action):
    """Engineering in one of `cells`, which adds so many turns of `delay` to a way through it."""

    cells: Cells
    delay: float


@dataclass(frozen=True, eq=False, kw_only=True)
class Ride(Action):
    """The last of `units` takes the others aboard."""


@dataclass(frozen=True, eq=False, kw_only=True)
class Leave(Action):
    """Units leave the table by their own edge."""


@dataclass(frozen=True, eq=False, kw_only=True)
class Option(Action):
    """A choice that moves nobody. `unlocks` gives what may be done because of it.

    `merit` is for what nothing else here can say, by name, in units of average worth.
    """

    unlocks: Callable[[], "Offer"] | None = None
    merit: Mapping[str, float] = field(default_factory=dict)


class Budget(NamedTuple):
    """`pools` are alternatives, each with so much under each name. What is left is kept for later
    turns in lots of `saves`, unless that is 0."""

    pools: Sequence[Mapping[str, int]] = ({"": 0},)
    saves: int = 0

    def covers(self, action: Action) -> bool:
        return any(
            pools.get(name, 0) >= action.cost for pools in self.pools for name in action.pools
        )


class Offer(NamedTuple):
    """Actions to choose a set from. With `must`, exactly one is chosen, however poor."""

    actions: Sequence[Action]
    budget: Budget = Budget()
    must: bool = False


class Pick(NamedTuple):
    """An action that has been chosen, and where."""

    action: Action
    spot: Point | None = None

    @property
    def order(self) -> Order:
        order = self.action.order
        if isinstance(order, Order):
            return order
        assert self.spot is not None, f"to {self.action.kind} needs a spot"
        return order(self.spot)
