"""A position: an immutable world and an agenda of small frozen steps."""

from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction
from typing import Any, ClassVar, Generic, Protocol, Self, TypeVar

from campaigns.engine.dice import Chance, Dice, Faces, Odds, Wanted, seeded
from campaigns.engine.events import Event
from campaigns.errors import Illegal, Unreadable, passes, suggest
from campaigns.records import Record
from campaigns.table import Point


class State(Protocol):
    """What a position needs of its world: a battle's, or a campaign's."""

    @property
    def over(self) -> bool: ...

    def draft(self) -> Any:
        """An editable copy, whose `finish()` gives the new world and the events told to it."""

    def view(self, side: int) -> Any: ...


W = TypeVar("W", bound=State)
Agenda = tuple["Step | Decision", ...]


class Step(Record, tag="engine.Step"):
    """A piece of the turn sequence. It may be run again from the start, once for each throw."""

    def run(self, world: Any, dice: Dice) -> Agenda:
        """Edit a draft of the world, and return what follows."""
        raise NotImplementedError


class Order(Step, tag="engine.Order"):
    """A step that answers a decision."""

    # Whether it is the last order of a decision that is otherwise asked again.
    ends_phase: ClassVar[bool] = False

    def check(self, view: Any) -> None:
        """Raise Illegal, with the cause and the remedy, unless the rules allow it."""

    def allowed(self, view: Any) -> bool:
        return passes(self.check, view)

    def suits_any(self, decision: "Decision") -> bool:
        """True for an order that a side may give whatever it is asked, such as conceding."""
        return False

    def say(self, view: Any) -> str:
        """The order as typed. The decision parses it back to an equal order."""
        raise NotImplementedError

    def label(self, view: Any) -> str:
        """The order as a menu shows it."""
        return self.say(view)

    def actors(self) -> tuple[str, ...]:
        """The ids of the units that act."""
        return ()

    def aim(self) -> str | Point | None:
        """The enemy unit or the spot that it attacks."""
        return None

    def rerouted(self, ends: Mapping[str, Point]) -> "Order | None":
        """The same move with some of its units ending elsewhere; None if it is not a move."""
        return None

    def price(self, view: Any) -> str:
        """What it costs, in words, where the rules charge for orders."""
        return ""

    def odds(self, view: Any) -> Odds:
        return {}


class Decision(Record, tag="engine.Decision"):
    """One side's choice. Everything here is built from that side's view."""

    side: int

    # The first word of each typed order, with an example and what it does.
    verbs: ClassVar[dict[str, str]] = {}
    # The verbs that take one unit, so that "hold r1 r2" is read as two orders.
    one_by_one: ClassVar[tuple[str, ...]] = ()

    def text(self, view: Any) -> str:
        raise NotImplementedError

    def options(self, view: Any) -> Sequence[Order]:
        """Legal candidates for menus and bots: at least one, though not every possible move."""
        raise NotImplementedError

    def check(self, view: Any, order: Order) -> None:
        """Raise Illegal, with the cause and the remedy, unless any given order is legal."""
        if order not in self.options(view):
            raise Illegal(f"That is not possible now. {self.remedy(view)}")

    def allows(self, view: Any, order: Order) -> bool:
        return passes(self.check, view, order)

    def read(self, view: Any, verb: str, rest: str) -> Order | None:
        """The order for a line that starts with one of `verbs`; None to match it to an option."""
        return None

    def default(self, view: Any) -> Order | None:
        """What a bare Enter means, where one choice is obvious."""
        return None

    def forced(self, view: Any) -> Order | None:
        """The order to give without asking, where there is no choice."""
        options = self.options(view)
        return options[0] if len(options) == 1 else None

    def then(self, order: Order) -> Agenda:
        """What follows an order and its consequences: this decision, to ask it again."""
        return ()

    def by_staff(self) -> bool:
        """True if the AI drafts this answer even for the player, who amends it afterwards."""
        return False

    def stands(self, world: Any) -> bool:
        """False once events or a correction have made this decision pointless."""
        return True

    def reach(self, view: Any) -> dict[str, Any]:
        """For each unit that "move UNIT to X,Y" could move now, by id: its `Mover`."""
        return {}

    def marchers(self, view: Any, units: Sequence[str]) -> list[Any]:
        """The `Mover`s for those of some units that could move now, as they would march."""
        movers = self.reach(view)
        return [movers[unit] for unit in units if unit in movers]

    def idle(self, view: Any) -> Order | None:
        """The answer of a player who is letting turns pass; None if this needs their own."""
        return None

    def aimed(self, view: Any) -> dict[str, str]:
        """The orders that take any spot, by their labels: each a line with "{}" for the spot."""
        return {}

    def parse(self, view: Any, text: str) -> Order:
        line = " ".join(text.casefold().split())
        verb, _, rest = line.partition(" ")
        if verb in self.verbs and (order := self.read(view, verb, rest)):
            return order
        says = {option.say(view).casefold(): option for option in self.options(view)}
        if line in says:
            return says[line]
        if len(begun := [say for say in says if say.startswith(f"{line} ")]) == 1:
            return says[begun[0]]
        if verb in self.verbs:
            raise Illegal(f"'{line}' is not possible now. {suggest(line, says)}")
        words = dict.fromkeys([*self.verbs, *(say.split()[0] for say in says)])
        raise Unreadable(f"'{verb}' is not an order here. {suggest(verb, words)}")

    def remedy(self, view: Any) -> str:
        says = [f"'{option.say(view)}'" for option in self.options(view)[:4]]
        return f"Try {', '.join(says)}."


class Position(Record, Generic[W], tag="engine.Position"):
    """Always waiting for a decision, waiting for dice or a card, or over.

    `faces` are those already thrown for the first step, and `events` came of the last answer.
    """

    world: W
    agenda: Agenda
    faces: Faces = ()
    chance: Chance | None = None
    events: tuple[Event, ...] = ()

    @classmethod
    def begin(cls, world: W, agenda: Agenda, faces: Faces = ()) -> Self:
        """Run the agenda up to its first prompt."""
        events: list[Event] = []
        while agenda and not world.over:
            first = agenda[0]
            if isinstance(first, Decision):
                if first.stands(world):
                    return cls(world, agenda, events=tuple(events))
                agenda = agenda[1:]
                continue
            draft = world.draft()
            try:
                agenda = first.run(draft, Dice(faces)) + agenda[1:]
            except Wanted as wanted:
                return cls(world, agenda, faces, wanted.chance, tuple(events))
            world, told = draft.finish()
            events += told
            faces = ()
        assert world.over, "the agenda ran out before the game ended"
        return cls(world, (), events=tuple(events))

    @property
    def prompt(self) -> Decision | Chance | None:
        first = self.agenda[0] if self.agenda else None
        return first if isinstance(first, Decision) else self.chance

    def play(self, answer: Order | Faces) -> Self:
        """The position after an order, or after the faces thrown. Refuses an illegal one."""
        prompt = self.prompt
        if isinstance(prompt, Decision) and isinstance(answer, Order):
            if not answer.suits_any(prompt):
                prompt.check(self.world.view(prompt.side), answer)
            return self.begin(self.world, (answer, *prompt.then(answer), *self.agenda[1:]))
        if isinstance(prompt, Chance) and isinstance(answer, tuple) and prompt.allows(answer):
            return self.begin(self.world, self.agenda, self.faces + answer)
        raise Illegal("That does not answer the prompt. Look at it again with 'show'.")

    def thrown(self, seed: object) -> Self:
        """On to the next decision, with the program's dice."""
        position = self
        while position.chance:
            faces = position.faces + seeded(position.chance, seed)
            position = position.begin(position.world, position.agenda, faces)
        return position

    def correct(self, correction: Step) -> Self:
        """Run a correction first. A step that was waiting for dice starts again."""
        return self.begin(self.world, (correction, *self.agenda))

    def outcomes(self) -> Iterator[tuple[Fraction, Self]]:
        """Each result of the waiting throw, or of the next card."""
        assert self.chance is not None, "only dice and cards have outcomes"
        for odds, faces in self.chance.branches():
            yield odds, self.begin(self.world, self.agenda, self.faces + faces)
