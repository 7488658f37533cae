"""What a new game is played with: a battle or a campaign, with the player's own changes."""

from typing import cast

from campaigns import library, rules, theatre
from campaigns.engine import BattleRules, RuleSet, Scenario
from campaigns.engine.names import pick
from campaigns.errors import Refusal
from campaigns.exchange.mustering import in_battle, in_campaign
from campaigns.exchange.rosters import Roster
from campaigns.files.reading import read_toml
from campaigns.files.scenarios import load_scenario, random_scenario
from campaigns.theatre.loading import build_campaign

Start = Scenario | theatre.Campaign


def load_start(
    kind: str, name: str, seed: int, length: str, house: BattleRules | None, places: bool = True
) -> Start:
    if not places:
        house = without_places(load_start(kind, name, seed, length, house).rules)
    if kind == "campaign":
        path = library.find("campaigns", name)
        return build_campaign(read_toml(path), path, house)
    if kind == "scenario":
        return load_scenario(name, house)
    book = rules.changed(name, house)
    return (
        random_scenario(book, seed)
        if kind == "random"
        else theatre.random_campaign(book, seed, length)
    )


def without_places(book: RuleSet) -> BattleRules:
    """The same rules, with every unit on a spot of its own wherever it stands."""
    off = {"places": book.tables["places"] | {"on": False}} if "places" in book.tables else {}
    return cast(BattleRules, book.but(tables=book.tables | off))


def side_named(start: Start, side: str | None) -> int:
    names = [(army.id, army.name) for army in (start.sides[0], start.sides[1])]
    sides = {word: index for index, words in enumerate(names) for word in words}
    return pick(side, sides, "side") if side else 0


def with_roster(start: Start, kind: str, name: str, troops: Roster, side: int) -> Start:
    if isinstance(start, Scenario):
        return in_battle(start, troops, side)
    if kind != "campaign":
        raise Refusal("A generated campaign raises its own forces. Give --roster with --campaign.")
    path = library.find("campaigns", name)
    return build_campaign(in_campaign(read_toml(path), troops, side), path, start.rules)
