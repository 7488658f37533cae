"""The pre-game rolls, for a battle that no scenario or campaign has set up."""

from collections.abc import Sequence
from typing import ClassVar

from campaigns.engine import Agenda, Decision, Dice, Draft, Order, Step, Throw, View, deployments
from campaigns.rules.pips.figures import plays
from campaigns.table import EDGES, opposite

_STANCES = {
    "attack": "Attack: an extra point on each die, against a hidden enemy",
    "defend": "Defend: deploy hidden, and give the enemy an extra point on each die",
    "meet": "Meet on the move: neither side defends",
}


class RollOff(Step, tag="rules.pips.RollOff"):
    """The winner has the choice of ground and role, deploys last and moves first."""

    ties: int = 0

    def run(self, world: Draft, dice: Dice) -> Agenda:
        faces = tuple(
            dice.take(Throw(f"pregame/{self.ties}/{side}", text, side, volley="pregame"))[0]
            for side in (0, 1)
            for text in [f"Pre-game roll for {world.name(side)}: one D6, and the higher wins."]
        )
        rolled = f"Pre-game roll: {world.name(0)} {faces[0]}, {world.name(1)} {faces[1]}."
        if faces[0] == faces[1]:
            world.tell("note", f"{rolled} A tie: roll again.", faces=faces)
            return (RollOff(self.ties + 1),)
        winner = int(faces[1] > faces[0])
        world.set(scenario=world.scenario.but(first=winner))
        text = f"{rolled} {world.name(winner)} wins: the terrain is laid for it, as listed."
        world.tell("note", text, winner, faces=faces)
        return (Stance(winner), Edges(1 - winner))


class TakeStance(Order, tag="rules.pips.TakeStance"):
    side: int
    stance: str

    def say(self, view: View) -> str:
        return self.stance

    def label(self, view: View) -> str:
        return _STANCES[self.stance]

    def run(self, world: Draft, dice: Dice) -> Agenda:
        hider = {"attack": 1 - self.side, "defend": self.side, "meet": None}[self.stance]
        world.notes["defender"] = hider
        text = "Both sides are on the move, and nobody deploys hidden."
        if hider is not None:
            text = (
                f"{world.name(1 - hider)} attacks. {world.name(hider)} defends, and deploys hidden."
            )
        elif plays(world.rules, "all_hide"):
            text = "Both sides are on the move. Only those who deploy in cover are hidden."
        world.tell("note", text, self.side)
        return ()


class Stance(Decision, tag="rules.pips.Stance"):
    verbs: ClassVar[dict[str, str]] = _STANCES

    def text(self, view: View) -> str:
        return "You won the pre-game roll. Attack, defend, or meet on the move?"

    def options(self, view: View) -> Sequence[Order]:
        return [TakeStance(self.side, stance) for stance in _STANCES]

    def default(self, view: View) -> Order | None:
        return TakeStance(self.side, "meet")


class Favour(Order, tag="rules.pips.Favour"):
    """Numbers two adjacent edges 5 and 6, and rolls for the loser's edge."""

    side: int
    edges: tuple[str, str]

    def say(self, view: View) -> str:
        return f"favour {' '.join(self.edges)}"

    def label(self, view: View) -> str:
        return f"Number the {self.edges[0]} edge 5 and the {self.edges[1]} edge 6"

    def run(self, world: Draft, dice: Dice) -> Agenda:
        numbered, name = (*EDGES, *self.edges), world.name(self.side)
        key = ", ".join(f"{number} {edge}" for number, edge in enumerate(numbered, 1))
        (face,) = dice.take(Throw("pregame/edge", f"The {name} edge: {key}.", self.side))
        mine, theirs = numbered[face - 1], opposite(numbered[face - 1])
        first, second = (
            army.but(edge=mine if side == self.side else theirs)
            for side, army in enumerate(world.scenario.sides)
        )
        world.set(scenario=world.scenario.but(sides=(first, second)))
        text = (
            f"{name} rolls for its edge ({key}): {face}. It deploys first, from the {mine} edge. "
            f"{world.name(1 - self.side)} has the {theirs} edge, and moves first."
        )
        world.tell("note", text, self.side, faces=(face,))
        return deployments(world.scenario)


class Edges(Decision, tag="rules.pips.Edges"):
    verbs: ClassVar[dict[str, str]] = {
        "favour": "favour south west: two adjacent edges, each twice as likely to be yours"
    }

    def text(self, view: View) -> str:
        return "You lost the pre-game roll, and dice for your edge. Which two do you favour?"

    def options(self, view: View) -> Sequence[Order]:
        pairs = ((a, b) for a in ("south", "north") for b in ("west", "east"))
        return [Favour(self.side, pair) for pair in pairs]

    def read(self, view: View, verb: str, rest: str) -> Order | None:
        wanted = sorted(word[0] for word in rest.replace("-", " ").split() if word != "and")
        pairs = (o for o in self.options(view) if isinstance(o, Favour))
        return next((o for o in pairs if sorted(edge[0] for edge in o.edges) == wanted), None)

    def default(self, view: View) -> Order | None:
        own = view.scenario.sides[self.side].edge
        return next(o for o in self.options(view) if isinstance(o, Favour) and own in o.edges)
