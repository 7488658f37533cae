"""What a new game is played with: a battle or a campaign, with the player's own changes."""

from random import Random
from typing import cast

from campaigns import library, rules, theatre
from campaigns.engine import BattleRules, Rulebook, RuleSet, Scenario
from campaigns.engine.names import pick
from campaigns.errors import Refusal
from campaigns.exchange.mustering import in_battle, in_campaign, matched
from campaigns.exchange.rosters import Roster
from campaigns.files.reading import read_toml
from campaigns.files.rulebooks import rules_named
from campaigns.files.scenarios import build_scenario, random_scenario
from campaigns.theatre.converting import Conversion, ScenarioConversion
from campaigns.theatre.generator import generated, shape_of
from campaigns.theatre.loading import build_campaign

Start = Scenario | theatre.Campaign


class Setting:
    """A `start`, with what it was built from, so that a roster can take its troops' place.

    A `rulebook` stands in for the rules that a scenario or a campaign was written for.
    """

    start: Start

    def __init__(
        self,
        kind: str,
        name: str,
        seed: int,
        length: str = "medium",
        house: BattleRules | None = None,
        rulebook: BattleRules | None = None,
        country: str = "",
    ) -> None:
        if country and kind in ("scenario", "campaign"):
            raise Refusal("--country is for what is generated. Name the country in the file.")
        self.kind, self.seed, self.notes = kind, seed, list[str]()
        if kind == "scenario":
            self._path = library.find("scenarios", name)
            self._data = read_toml(self._path)
            self.start = build_scenario(self._data, self._path, house)
            if rulebook:
                self._convert(rulebook)
        elif kind == "campaign":
            self._path = library.find("campaigns", name)
            self._data = read_toml(self._path)
            self.start = build_campaign(self._data, self._path, house)
            if rulebook:
                self._convert(rulebook)
        elif kind == "random":
            self.start = random_scenario(
                rulebook or rules_named(name, house), seed, country=country
            )
        else:
            book = rulebook or rules_named(name, house)
            self._data, self._path = generated(book, seed, shape_of(length), country)
            self.start = build_campaign(self._data, self._path, book)

    def _convert(self, book: BattleRules) -> None:
        if isinstance(book, Rulebook):
            lone = isinstance(self.start, Scenario)
            done = (ScenarioConversion if lone else Conversion)(self._data, self.start.rules, book)
            self._data, self.notes = done.data, done.notes
            self.start = (build_scenario if lone else build_campaign)(
                done.data, self._path, done.book
            )
        elif book.id != self.start.rules.id:
            raise Refusal(
                f"{self.start.name} is for {self.start.rules.id}, and converts only to a rulebook. "
                f"Give a rulebook file, or one of: {', '.join(rules.starters())}."
            )

    def bring(self, troops: Roster, side: int) -> None:
        self.notes += troops.notes
        if not isinstance(self.start, Scenario):
            data = in_campaign(self._data, troops, side)
            self.start = build_campaign(data, self._path, troops.book or self.start.rules)
            return
        usual, self.start = self.start.rules, in_battle(self.start, troops, side)
        # An army list is any size, so a generated enemy is made to match it.
        if troops.book and self.kind == "random" and not any(line.side for line in troops.lines):
            self.start = matched(self.start, side, usual, Random(self.seed))


def setting_for(
    kind: str,
    name: str,
    seed: int,
    length: str,
    house: BattleRules | None,
    places: bool = True,
    rulebook: BattleRules | None = None,
    country: str = "",
) -> Setting:
    setting = Setting(kind, name, seed, length, house, rulebook, country)
    if places or "places" not in setting.start.rules.tables:
        return setting
    if isinstance(rulebook, Rulebook):
        rulebook = without_places(rulebook)
    elif kind in ("scenario", "campaign"):
        house = without_places(setting.start.rules)
    else:
        rulebook = without_places(setting.start.rules)
    return Setting(kind, name, seed, length, house, rulebook, country)


def load_start(
    kind: str, name: str, seed: int, length: str, house: BattleRules | None, places: bool = True
) -> Start:
    return setting_for(kind, name, seed, length, house, places).start


def without_places(book: RuleSet) -> BattleRules:
    """The same rules, with every unit on a spot of its own wherever it stands."""
    off = {"places": book.tables["places"] | {"on": False}}
    return cast(BattleRules, book.but(tables=book.tables | off))


def side_named(start: Start, side: str | None) -> int:
    names = [(army.id, army.name) for army in (start.sides[0], start.sides[1])]
    sides = {word: index for index, words in enumerate(names) for word in words}
    return pick(side, sides, "side") if side else 0
