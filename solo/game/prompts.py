"""What the player is being asked, as plain data for the terminal, the page and scripts."""

from typing import NamedTuple

from campaigns.engine import (
    Call,
    Chance,
    Deal,
    Measure,
    Odds,
    Order,
    ResultForm,
    Throw,
    counted,
    worded,
)
from campaigns.sealed import Question
from campaigns.table import Point
from solo.game import moving
from solo.game.answers import HowToFight, decision_for_player
from solo.game.state import Game


class Option(NamedTuple):
    say: str
    label: str
    actors: tuple[str, ...] = ()
    aim: str | Point | None = None
    odds: Odds | None = None


class Prompt(NamedTuple):
    """`kind` is "pause", "dice", "cards", "measure", "call", "fight", "form", "orders", "map"
    or "battle".

    `default` is what a bare Enter says. A throw or a deal takes `wanted` of its `faces`,
    and `slots` says whom each is for. `aimed` has the orders that take any spot.
    """

    kind: str
    text: str
    options: tuple[Option, ...]
    default: str | None = None
    verbs: dict[str, str] | None = None
    faces: tuple[str, ...] = ()
    wanted: int = 0
    slots: tuple[str, ...] = ()
    aimed: dict[str, str] | None = None
    can_wait: bool = False


_PAUSE = Prompt(
    "pause",
    "Carry that out on the table.",
    (Option("done", "Done"), Option("all", "Done, and go on without another stop")),
    "done",
    {
        "done": "done: it is carried out",
        "can't": "can't | can't xr2: the real table does not allow it; the enemy thinks again",
        "details": "details: every throw, reason and measurement",
        "all": "all: it is carried out; go on to your next orders without another stop",
    },
)


def prompt_for(game: Game, can_refuse: bool = False, word_moves: bool = True) -> Prompt | None:
    """`can_refuse` says whether there is an enemy order that "can't" would refer to.

    Routes are slow to put into words, so without `word_moves` a move on the table is labelled as
    it is typed, unless it is the default.
    """
    prompt, side = game.position.prompt, game.side
    if game.paused:
        cant = (Option("can't", "Can't: the table does not allow it"),) * can_refuse
        return _PAUSE._replace(options=(_PAUSE.options[0], *cant, *_PAUSE.options[1:]))
    if prompt is None:
        return None
    if isinstance(prompt, Chance):
        return _chance(prompt, side)
    decision, view = decision_for_player(game, prompt), game.view
    default = decision.default(view)

    def option(order: Order) -> Option:
        say = order.say(view)
        bare = not word_moves and game.battle and say.startswith("move ") and order != default
        label = say if bare else worded(order.label(view), side)
        return Option(say, label, order.actors(), order.aim(), order.odds(view))

    options = tuple(map(option, decision.options(view)))
    kinds = {HowToFight: "fight", ResultForm: "form", Question: "orders"}
    kind = kinds.get(type(decision), "battle" if game.battle else "map")
    text = worded(decision.text(view), side)
    obvious = default.say(view) if default else None
    if kind == "battle" and (leg := moving.offered(decision, view)):
        who = [view.units[unit] for unit in leg.order.actors()]
        names = " ".join(unit.label for unit in who) if len(who) < 5 else counted(len(who), "unit")
        price = f" ({cost})" if (cost := leg.order.price(view)) else ""
        options, obvious = (Option("march", f"March on: {names}{price}"), *options), "march"
    aimed, can_wait = decision.aimed(view), decision.idle(view) is not None
    return Prompt(kind, text, options, obvious, decision.verbs, aimed=aimed, can_wait=can_wait)


def _chance(chance: Chance, side: int) -> Prompt:
    text, faces = worded(chance.text, side), tuple(chance.choices())
    if isinstance(chance, Measure):
        options = tuple(Option(face, face.capitalize()) for face in faces)
        return Prompt("measure", text, options, chance.expected)
    if isinstance(chance, Call):
        options = (*(Option(*answer) for answer in chance.answers), Option("roll", "Roll for me"))
        verbs = {"roll": "roll: let the program settle it this time"}
        return Prompt("call", text, options, chance.obvious or "roll", verbs)
    if isinstance(chance, Deal):
        kind, ask, let = "cards", f"Type {counted(chance.count, 'card')}.", "deal"
    else:
        assert isinstance(chance, Throw)
        more = ", or several throws at once" if chance.volley else ""
        kind, ask, let = "dice", f"Type {counted(chance.count, 'die', 'dice')}{more}.", "throw"
    singles = [Option(face, face) for face in faces] if chance.count == 1 else []
    options = (Option("roll", f"Let the program {let}"), *singles)
    verbs = {"roll": f"roll: let the program {let} this time, or after some faces the rest"}
    slots = tuple(worded(taker, side) for taker in getattr(chance, "takers", ()))
    return Prompt(kind, f"{text} {ask}".strip(), options, "roll", verbs, faces, chance.count, slots)
