"""What the enemy asks after each turn. One answer settles a question."""

import re
from collections.abc import Sequence
from typing import ClassVar

from campaigns.engine import (
    Agenda,
    Board,
    Decision,
    Dice,
    Draft,
    ForSide,
    Order,
    ResultForm,
    Step,
    View,
)
from campaigns.engine.names import pick
from campaigns.errors import Illegal, Unreadable
from campaigns.sealed.blinds import lift
from campaigns.sealed.groups import groups_of, order_events, put_groups, tell_all, true_groups
from campaigns.sealed.places import fronts
from campaigns.table import wording

TOPICS = ("holders", "losses", "pressing")
# Each verb's topic, and what it says of its subject.
_VERBS = {
    "mine": ("holders", "yours"),
    "theirs": ("holders", "the enemy's"),
    "half": ("losses", "at half"),
    "gone": ("losses", "wiped out"),
    "press": ("pressing", ""),
    "spot": ("blinds", "spotted"),
}
_PLAIN = {
    "done": "Both sides are set out",
    "same": "No change",
    "next": "Nothing more this turn",
    "end": "The battle is over",
    "concede": "Concede",
}
NOWHERE = "nowhere"


def open_form(world: Draft, side: int, winner: int | None) -> Agenda:
    """The result form, filled in as far as the answers go."""
    gone = {unit for g in true_groups(world.view(1 - side)) if not g.left for unit in g.units}
    for unit in world.scenario.units:
        world.put(unit.but(status="lost") if unit.id in gone else unit)
    world.notes.update(winner=winner, sealed_groups=())
    return (ResultForm(side),)


def leader(board: Board) -> int | None:
    """The side that holds more objectives, unless a rearguard's escape is what counts."""
    south, north = (board.holders.count(side) for side in (0, 1))
    unknown = south == north or any(army.exit_turn for army in board.scenario.sides)
    return None if unknown else int(north > south)


class Answer(ForSide, tag="sealed.Answer"):
    """`subject` is a place's name or a group's letter."""

    verb: str
    subject: str = ""

    @property
    def topic(self) -> str:
        return _VERBS[self.verb][0] if self.subject else ""

    def say(self, view: View) -> str:
        return f"{self.verb} {self.subject}".strip().casefold()

    def label(self, view: View) -> str:
        if not self.subject:
            return _PLAIN[self.verb]
        noun = {"losses": "Group ", "blinds": "Blind "}.get(self.topic, "")
        return f"{noun}{self.subject}: {_VERBS[self.verb][1]}".removesuffix(": ")

    def run(self, world: Draft, dice: Dice) -> Agenda:
        enemy = 1 - self.side
        group = {g.letter: g for g in true_groups(world.view(enemy))}.get(self.subject)
        if self.verb in ("end", "concede"):
            return open_form(world, self.side, leader(world) if self.verb == "end" else enemy)
        if self.topic == "holders":
            taker = self.side if self.verb == "mine" else enemy
            held = zip(world.scenario.objectives, world.holders, strict=True)
            world.set(holders=tuple(taker if o.name == self.subject else h for o, h in held))
            world.tell("objective", f"The {world.name(taker)} side takes {self.subject}.", taker)
        elif self.topic == "pressing":
            world.notes["pressing"] = "" if self.subject == NOWHERE else self.subject
        elif group and self.topic == "losses":
            put_groups(world, enemy, [group.but(left=0.5 * (self.verb == "half"))])
            fate = "at half strength" if self.verb == "half" else "wiped out"
            world.tell("loss", f"{group} is {fate}.", enemy)
        elif group and (shown := lift(world, enemy, group, "Spotted.")).left:
            tell_all(world, order_events(world, enemy, [shown], new=True))
        return ()


class Question(Decision, tag="sealed.Question"):
    """`topic` is one of `TOPICS`, or "ready" before the first turn.

    Any report may be made at any question. One for an earlier topic leaves the question open.
    """

    topic: str

    verbs: ClassVar[dict[str, str]] = {
        "same": "same: no change; a number gives that answer of the list",
        "mine": "mine mill wood: you have taken that objective",
        "theirs": "theirs mill wood: the enemy has taken it",
        "half": "half a: enemy group A is down to half its strength",
        "gone": "gone a: it is wiped out",
        "press": "press mill wood | press nowhere: where your main effort is; it ends the turn",
        "spot": "spot d: you have spotted blind D, by your rules",
        "next": "next: nothing more to report this turn",
        "end": "end: the battle is over; go to the result form",
        "concede": "concede: give up the field",
    }

    def text(self, view: View) -> str:
        army = view.scenario.sides[self.side]
        zone = wording.zone(view.table, *army.zone)
        return {
            "ready": f"Set out the enemy, and your own units {zone} the {army.edge} edge.",
            "holders": f"After turn {view.turn}: has an objective changed hands?",
            "losses": "Is an enemy group newly at half strength, or wiped out?",
            "pressing": "Where are you pressing?",
        }[self.topic]

    def reports(self, view: View, topic: str) -> list[Answer]:
        """All that could be news on one topic."""
        groups, pairs = groups_of(view), list[tuple[str, str]]()
        if topic == "holders":
            for objective, holder in zip(view.scenario.objectives, view.holders, strict=True):
                takers = (("mine", self.side), ("theirs", 1 - self.side))
                pairs += [(verb, objective.name) for verb, side in takers if side != holder]
        elif topic == "losses":
            for group in (g for g in groups if not g.blind and g.role != "guns"):
                pairs += [("half", group.letter)] * (group.left == 1) + [("gone", group.letter)]
        elif topic == "pressing":
            pairs = [("press", name) for name in (*fronts(view), NOWHERE)]
        elif topic == "blinds":
            pairs = [("spot", group.letter) for group in groups if group.blind]
        return [Answer(self.side, *pair) for pair in pairs]

    def asides(self, view: View) -> list[Answer]:
        """The reports that leave this question open."""
        topics = ("blinds", *TOPICS[: TOPICS.index(self.topic)]) if view.turn else ()
        return [answer for topic in topics for answer in self.reports(view, topic)]

    def options(self, view: View) -> Sequence[Order]:
        if self.topic == "ready":
            return [Answer(self.side, "done")]
        plain = (Answer(self.side, verb) for verb in ("same", "next", "end"))
        return [*self.reports(view, self.topic), *plain]

    def default(self, view: View) -> Order | None:
        if self.topic == "pressing":
            return Answer(self.side, "press", view.notes.get("pressing") or NOWHERE)
        return Answer(self.side, "done" if self.topic == "ready" else "same")

    def forced(self, view: View) -> Order | None:
        return None

    def parse(self, view: View, text: str) -> Order:
        verb, _, rest = text.partition(" ")
        listed = self.reports(view, self.topic)
        if re.fullmatch(r"\d{1,3}", text, re.ASCII) and listed:
            if not 1 <= int(text) <= len(listed):
                raise Unreadable(f"There is no answer {text}. Type 1 to {len(listed)}.")
            return listed[int(text) - 1]
        if verb in _VERBS and view.turn:
            open_now = [a for a in self.reports(view, _VERBS[verb][0]) if a.verb == verb]
            if not open_now:
                raise Illegal(f"There is nothing left to report with '{verb}'. {self.remedy(view)}")
            name = re.sub(r"^(group|blind|at) ", "", rest)
            return pick(name, {a.subject: a for a in open_now}, f"answer to '{verb}' called")
        if text in ("concede", "done"):
            return Answer(self.side, "next" if view.turn and text == "done" else text)
        return super().parse(view, text)

    def check(self, view: View, order: Order) -> None:
        reports = [a for topic in (*TOPICS, "blinds") for a in self.reports(view, topic)]
        if order not in (*(reports if view.turn else ()), Answer(self.side, "concede")):
            super().check(view, order)

    def then(self, order: Order) -> Agenda:
        assert isinstance(order, Answer)
        if order.verb in ("done", "next", "end", "concede"):
            return ()
        topic, now = order.topic or self.topic, TOPICS.index(self.topic)
        return (Ask(self.side, now if topic == "blinds" else max(TOPICS.index(topic) + 1, now)),)


class Ask(Step, tag="sealed.Ask"):
    """Puts the next question that has an answer. After the last turn nobody is pressing."""

    side: int
    first: int

    def run(self, world: Draft, dice: Dice) -> Agenda:
        view = world.view(self.side)
        topics = TOPICS[self.first : -1 if world.turn >= world.scenario.turns else None]
        asked = (Question(self.side, topic) for topic in topics)
        return tuple(question for question in asked if question.reports(view, question.topic))[:1]
