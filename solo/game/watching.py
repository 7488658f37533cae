"""Each side watches the other, through its own view, and the enemy learns from what it sees."""

from collections import Counter

from ai.habits import Habits
from ai.strategy.conduct import Conduct, habits_of, marches_seen
from campaigns.theatre import Battle, MapOrders
from campaigns.theatre.battle_setup import clash_at
from solo.game.intelligence import Meeting
from solo.game.state import Game


def learns(game: Game) -> bool:
    """A war saved without the layer has an enemy who does not."""
    layers = game.war.world.campaign.tables["layers"] if game.war else {}
    return bool(game.settings.learns and layers.get("learning"))


def learnt(game: Game, battles: int) -> Habits:
    """The player's habits, as the enemy knew them after so many battles."""
    if not (game.war and learns(game)):
        return Habits()
    known = game.intelligence
    seen = [met.player for key, met in known.meetings.items() if int(key) <= battles]
    # After a swap, it has not seen what he did with the side that is now its own.
    seen = [conduct for conduct in seen if conduct.side == game.side]
    roads = known.roads.get(str(game.side), {})
    return habits_of(seen, game.war.world.campaign.arms["vehicles"], roads)


def watched(before: Game, game: Game, attended: bool) -> Game:
    """The game with whatever one answer showed. Only the player's own play shows his habits."""
    if not (game.war and before.war):
        return game
    if game.battle:
        return _on_table(before, game, attended)
    if before.battle or not attended:
        return game
    return _on_map(before, game)


def _on_table(before: Game, game: Game, attended: bool) -> Game:
    assert game.war and game.battle
    known, key, world = game.intelligence, str(game.number), game.battle.world
    met = old = known.meetings.get(key)
    met = met or _meeting(game)
    if game.mind and not met.personality:
        met = met.but(personality=game.mind.personality.name)
    if attended and before.battle and before.battle.world.turn != world.turn and game.has_positions:
        vehicles = game.war.world.campaign.arms["vehicles"]
        player = met.player.after(world.view(1 - game.side), vehicles)
        met = met.but(player=player, enemy=met.enemy.after(world.view(game.side), vehicles))
    if met is old:
        return game
    return game.but(intelligence=known.but(meetings=known.meetings | {key: met}))


def _meeting(game: Game) -> Meeting:
    battle, enemy, leader = game.engagement, 1 - game.side, game.opponent
    assert game.war and isinstance(battle, Battle)
    force = clash_at(game.war.world, battle.site).forces[enemy][0]
    name = leader.name if leader else f"The commander of {force.name}"
    return Meeting(name, force.name, battle.attacker == enemy, Conduct(game.side), Conduct(enemy))


def _on_map(before: Game, game: Game) -> Game:
    """Once both sides' orders are in, the marches show: in the reports, or by a battle."""
    assert before.war and game.war
    old, war, side = before.war.world, game.war.world, game.side
    if not isinstance(before.war.prompt, MapOrders):
        return game
    if isinstance(game.war.prompt, MapOrders) and war.turn == old.turn:
        return game
    met = (f for f in war.army(side) if f.came and war.at(f.place, 1 - side))
    roads = {f"{force.came} {force.place}" for force in met}
    roads.update(marches_seen(old.view(1 - side), war.view(1 - side)))
    known = game.intelligence
    counts = dict(Counter(known.roads.get(str(side))) + Counter(sorted(roads)))
    return game.but(intelligence=known.but(roads=known.roads | {str(side): counts}))
