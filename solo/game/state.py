"""A whole game at one moment: a campaign, a battle, or a campaign waiting on a battle."""

from dataclasses import field
from typing import Any

from ai.mind import Mind
from ai.personality import Personality
from campaigns.collection import Collection
from campaigns.engine import (
    BattleRecord,
    Call,
    Chance,
    Decision,
    Engagement,
    Measure,
    Position,
    Result,
    ResultForm,
    RuleSet,
    Service,
    View,
    World,
)
from campaigns.records import Record
from campaigns.sealed import is_sealed
from campaigns.theatre import Battle, War
from campaigns.theatre.aftermath import Settle
from campaigns.theatre.campaign import Leader
from solo.game.intelligence import Intelligence


class Settings(Record, tag="solo.game.Settings"):
    """`side` is the player's. `dice` is whose throws they make: "program" (none), "mine" or "all".

    `collection` is the game's own copy of the player's table, terrain and figures, and
    `personality` of the enemy's doctrine file. Without one, each commander draws its own.
    With `sealed`, a lone battle is fought by sealed orders, and a campaign's are by default.
    Unless it `learns`, the enemy makes no use of the player's habits.
    """

    side: int = 0
    level: str = "regular"
    seed: int = 0
    dice: str = "program"
    collection: Collection | None = None
    personality: Personality | None = None
    sealed: bool = False
    learns: bool = True


class Game(Record, tag="solo.game.Game"):
    """`paused` while the player carries out an enemy order. `answers` seeds the AI's choices.

    `orders` counts the enemy's orders this turn. `reason` is the AI's reason for an order, with
    the units that it concerns, kept until that order has something to show. `mind` is what
    the enemy commander remembers in this battle, and is secret until the battle is over.
    """

    settings: Settings
    war: Position[War] | None = None
    battle: Position[World] | None = None
    paused: bool = False
    answers: int = 0
    orders: int = 0
    reason: tuple[str, tuple[str, ...]] | None = None
    mind: Mind | None = None
    intelligence: Intelligence = field(default_factory=Intelligence)

    @property
    def position(self) -> Position[Any]:
        """The one that takes the next answer."""
        position = self.battle or self.war
        assert position is not None
        return position

    @property
    def side(self) -> int:
        return self.settings.side

    @property
    def view(self) -> Any:
        """What the player knows of the battle, or between battles of the campaign."""
        return self.position.world.view(self.side)

    @property
    def table_view(self) -> View | None:
        return self.battle.world.view(self.side) if self.battle else None

    @property
    def engagement(self) -> Engagement | None:
        prompt = self.war.prompt if self.war else None
        return prompt if isinstance(prompt, Engagement) else None

    @property
    def opponent(self) -> Leader | None:
        """The enemy's commander in the campaign's battle, if he has a name."""
        battle = self.engagement
        if not (self.war and isinstance(battle, Battle)):
            return None
        return battle.commander(self.war.world, 1 - self.side)

    @property
    def between_battles(self) -> bool:
        """Whether a campaign is waiting for orders, or to be told how a battle will be fought."""
        return not self.battle and isinstance(self.position.prompt, Decision)

    @property
    def on_form(self) -> bool:
        """Whether the battle is being entered on the result form, and so is not on the table."""
        return isinstance(self.position.prompt, ResultForm)

    @property
    def sealed(self) -> bool:
        """Whether the battle is by sealed orders, or was until its result form."""
        return self.battle is not None and is_sealed(self.battle.world)

    @property
    def has_positions(self) -> bool:
        """Whether there is a battle in which the program knows where the units stand."""
        return self.battle is not None and not self.on_form and not self.sealed

    @property
    def number(self) -> int:
        """Which battle is being fought or is about to be; 0 on the map."""
        return self.engagement.number if self.engagement else int(self.war is None)

    @property
    def result(self) -> Result | None:
        result: Result | None = (self.war or self.position).world.result
        return None if self.paused else result

    @property
    def _setting(self) -> Any:
        return self.war.world.campaign if self.war else self.position.world.scenario

    @property
    def name(self) -> str:
        return str(self._setting.name)

    @property
    def rules(self) -> RuleSet:
        rules: RuleSet = self._setting.rules
        return rules

    def side_id(self, side: int | None) -> str | None:
        return None if side is None else str(self._setting.sides[side].id)

    def side_name(self, side: int) -> str:
        return str(self._setting.sides[side].name)

    @property
    def battles(self) -> tuple[BattleRecord, ...]:
        """Those that are over. A lone battle has no aftermath, so its casualties are all lost."""
        if self.war:
            return self.war.world.battles
        world = self.position.world
        if world.result is None:
            return ()
        services = []
        for start in world.scenario.units:
            lost = (end := world.units[start.id]).status == "lost"
            after, fate = (0, "lost") if lost else (end.strength, "")
            services.append(Service(start.id, start.side, start.name, start.strength, after, fate))
        winner, reason = world.result.winner, world.result.reason
        return (BattleRecord(1, self.name, winner, reason, world.turn, tuple(services)),)

    @property
    def fought(self) -> int:
        """How many battles are over, with one whose casualties are still being rolled."""
        pending = self.war.agenda[:1] if self.war else ()
        return len(self.battles) + any(isinstance(step, Settle) for step in pending)

    def throws(self, chance: Chance) -> bool:
        """Whether the player answers this prompt, rather than the program."""
        dice, always = self.settings.dice, isinstance(chance, Call) and chance.always
        if (dice == "program" and not always) or chance.seen_by not in (None, self.side):
            return False
        return (
            dice == "all" or isinstance(chance, Measure | Call) or chance.side in (None, self.side)
        )
