"""Every way that a game moves on. `advance` is pure: the journal's answers rebuild the game."""

from collections.abc import Sequence
from typing import Any, ClassVar

from campaigns.collection import fitted
from campaigns.engine import (
    Decision,
    Engagement,
    Event,
    Order,
    Position,
    Report,
    Scenario,
    Step,
    result_form,
    rules_of,
)
from campaigns.errors import Illegal
from campaigns.records import Record
from campaigns.sealed import sealed_battle
from campaigns.theatre import War
from campaigns.theatre.umpire import Ruling, SwapSides, ruled
from solo.game.briefing import battle_briefing, campaign_briefing, forces_briefing
from solo.game.state import Game

Told = tuple[Event, ...]


class Correct(Record, tag="solo.game.Correct"):
    step: Step


class UseDice(Record, tag="solo.game.UseDice"):
    dice: str


class Conclude(Record, tag="solo.game.Conclude"):
    """Hands a finished battle to the campaign: the one path for a result, however it came."""


class CarriedOut(Order, tag="solo.game.CarriedOut"):
    """The player has carried out the enemy's order on the table."""

    def say(self, view: Any) -> str:
        return "done"


class Fight(Order, tag="solo.game.Fight"):
    """`way` is one of `labels`."""

    way: str

    labels: ClassVar[dict[str, str]] = {
        "fight": "Fight it on the table against the AI",
        "result": "Fight it away from the program, and enter the result",
        "auto": "Let the program resolve it",
        "orders": "Fight it by sealed orders, and enter no positions",
    }

    def say(self, view: Any) -> str:
        return self.way

    def label(self, view: Any) -> str:
        return self.labels[self.way]


class HowToFight(Decision, tag="solo.game.HowToFight"):
    """`chance` is the player's chance of winning, where the campaign has estimated it, and `usual`
    the way that they fight."""

    place: str
    chance: float | None = None
    usual: str = "fight"

    verbs: ClassVar[dict[str, str]] = {way: f"{way}: {text}" for way, text in Fight.labels.items()}

    @property
    def walkover(self) -> bool:
        return self.chance is not None and abs(self.chance - 0.5) >= 0.4

    def text(self, view: Any) -> str:
        odds = "" if self.chance is None else f" Your chance of winning is about {self.chance:.0%}."
        advice = " That is hardly worth setting up a table for." if self.walkover else ""
        return f"Battle at {self.place}.{odds}{advice} How will you fight it?"

    def options(self, view: Any) -> Sequence[Order]:
        return [Fight(way) for way in Fight.labels]

    def default(self, view: Any) -> Order | None:
        return Fight("auto" if self.walkover else self.usual)


def usual_way(game: Game) -> str:
    return "orders" if game.settings.sealed else "fight"


def decision_for_player(game: Game, decision: Decision) -> Decision:
    if not isinstance(decision, Engagement):
        return decision
    return HowToFight(game.side, decision.place, decision.chance(game.side), usual_way(game))


def open_battle(game: Game, scenario: Scenario, way: str = "fight") -> tuple[Game, Told]:
    """Brief the player, and run the battle to its first prompt."""
    # Nobody lays a table for a battle that the program resolves.
    if way != "auto" and game.settings.collection:
        scenario = fitted(scenario, game.settings.collection)
    truths = {"real_cards": game.settings.dice != "program", "at_table": way != "auto"}
    if given := {k: True for k in scenario.rules.tables["options"] if truths.get(k)}:
        sides = list(scenario.sides)
        mine = sides[game.side]
        sides[game.side] = mine.but(options=mine.options | given)
        scenario = scenario.but(sides=tuple(sides))
    sealed = way == "orders"
    battle = sealed_battle(scenario, game.side) if sealed else rules_of(scenario).setup(scenario)
    game, told = _moved(game, "battle", battle)
    return game, (*battle_briefing(battle.world.view(game.side)), *told)


def advance(game: Game, answer: Any) -> tuple[Game, Told]:
    """The game after one answer, and its events. Refuses an illegal answer."""
    if isinstance(answer, CarriedOut):
        return game.but(paused=False), ()
    if isinstance(answer, UseDice):
        return game.but(settings=game.settings.but(dice=answer.dice)), ()
    game = game.but(answers=game.answers + 1)
    engagement = game.engagement
    if isinstance(answer, Fight) and engagement and not game.battle:
        if answer.way != "result":
            return open_battle(game, engagement.scenario, answer.way)
        owned, scenario = game.settings.collection, engagement.scenario
        form = result_form(fitted(scenario, owned) if owned else scenario, game.side)
        view = form.world.view(game.side)
        return game.but(battle=form), (*battle_briefing(view), forces_briefing(view))
    if isinstance(answer, Conclude) and game.war and game.battle and engagement:
        settled = game.war.play(engagement.settle(Report.of(game.battle.world)))
        return _moved(game.but(battle=None), "war", settled)
    if isinstance(answer, Correct) and isinstance(answer.step, Ruling) and game.war:
        return _umpired(game, game.war, answer.step)
    if isinstance(answer, Correct) and game.battle and not game.battle.world.over:
        return _moved(game, "battle", game.battle.correct(answer.step))
    if isinstance(answer, Order | tuple):
        return _moved(game, "battle" if game.battle else "war", game.position.play(answer))
    raise Illegal("No battle is being fought now. 'undo' goes back into the last one.")


def _umpired(game: Game, war: Position[War], ruling: Ruling) -> tuple[Game, Told]:
    game, told = _moved(game, "war", ruled(war, ruling))
    if not isinstance(ruling, SwapSides):
        return game, told
    game = game.but(settings=game.settings.but(side=1 - ruling.side))
    return game, (*told, campaign_briefing(war.world.campaign, game.side))


def _moved(game: Game, which: str, position: Position[Any]) -> tuple[Game, Told]:
    # The journal keeps the events, so the state need not.
    return game.but(**{which: position.but(events=())}), position.events


def announce(game: Game, events: Told) -> tuple[Game, Told]:
    """Number the enemy's orders as the player will read them, and give each its reason."""
    orders, reason, stamped = game.orders, game.reason, []
    for event in events:
        if event.kind == "turn":
            orders = 0
        enemy = event.side == 1 - game.side and event.kind in ("move", "order", "shot", "loss")
        if enemy and event.known_to(game.side):
            if event.kind != "loss" and (event.wait or event.cost or event.kind == "order"):
                orders += 1
                event = event.but(number=orders)
            general = reason and not reason[1] and event.kind == "order" and not event.why
            if reason and (general or set(reason[1]) & set(event.units)):
                event, reason = event.but(why=reason[0]), None
        stamped.append(event)
    return game.but(orders=orders, reason=reason), tuple(stamped)
