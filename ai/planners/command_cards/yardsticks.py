"""`rush` and `hold` with command cards. They are fixed: never weaken them."""

from collections.abc import Callable

from ai.planners.command_cards.hand import held, orders_given
from ai.planners.command_cards.setting_up import line_up, posts
from ai.yardsticks import rush_goal
from campaigns.engine import Decision, Leg, LineUp, Order, Unit, View
from campaigns.rules.battlecry.attacks import attacks
from campaigns.rules.battlecry.calls import Call
from campaigns.rules.battlecry.cards import acts_as, in_play, real_cards
from campaigns.rules.battlecry.engineering import Dig
from campaigns.rules.battlecry.fight_back import Response
from campaigns.rules.battlecry.fighting import Fight
from campaigns.rules.battlecry.ground import ground, known_mines
from campaigns.rules.battlecry.movement import Move, Name
from campaigns.rules.battlecry.movers import Steps, marches
from campaigns.rules.battlecry.ordering import Orders
from campaigns.rules.battlecry.sequence import Lead, Play
from campaigns.rules.battlecry.units import kind
from campaigns.table import Point

# Where a unit would go, given whether it has a target where it stands.
Walk = Callable[[View, Steps, bool], Point | None]


def _nearer(view: View, mover: Steps, goal: list[Point], spots: list[Point]) -> Point | None:
    way, mined = marches(view, goal), known_mines(view, view.side)
    safe = [at for at in spots if at not in mined]
    best = min([mover.unit.spot, *safe], key=lambda at: way.get(at, 1e9))
    return None if best == mover.unit.spot else best


def _charge(view: View, mover: Steps, has_target: bool) -> Point | None:
    unit, tiles = mover.unit, mover.ground.tiles
    if has_target and kind(view, unit).moves_or_fires:
        return None
    spots = [at for at in mover.spots() if not (has_target and tiles[at].no_fire)]
    return _nearer(view, mover, [rush_goal(view, unit)], spots)


def _to_cover(view: View, mover: Steps, has_target: bool) -> Point | None:
    here, unit = mover.ground, mover.unit
    cover = [at for at, tile in here.tiles.items() if tile.covers and at not in here.stacks]
    if here.tiles[unit.spot].covers or not cover:
        return None
    fires = not kind(view, unit).moves_or_fires
    spots = [at for at in mover.spots() if not has_target or (fires and not here.tiles[at].no_fire)]
    return _nearer(view, mover, cover, spots)


def _orders(view: View, decision: Orders, walk: Walk) -> Order:
    """Units with a target are ordered first, the nearest to the enemy before the rest."""
    here, movers = ground(view), decision.reach(view)

    def rank(unit: Unit) -> tuple[bool, float]:
        gap = min((view.distance(unit, enemy) for enemy in view.enemies), default=0)
        return (not attacks(view, unit), gap)

    for unit in sorted(here.fronts(view.side), key=rank):
        armed = bool(attacks(view, unit))
        if unit.id in movers and (to := walk(view, movers[unit.id], armed)):
            return Move((Leg(unit.id, to),))
        if armed and not unit.note("ordered") and not view.notes.get("named"):
            return Name((unit.id,))
        if in_play(view).digs and (dig := Dig(unit.id, unit.spot)).allowed(view):
            return dig
    return decision.finish()


def _answer(view: View, decision: Decision, walk: Walk) -> Order:
    if isinstance(decision, Lead):
        plays = {card: acts_as(view, view.side, card) for card in held(view)}
        return Play(view.side, max(plays, key=lambda card: orders_given(view, plays[card])))
    if isinstance(decision, Orders):
        return _orders(view, decision, walk)
    if isinstance(decision, Fight):
        return min(
            (attack for unit in view.friends for attack in attacks(view, unit)),
            key=lambda a: (
                isinstance(a, Call),
                view.distance(view.units[a.unit], view.units[a.target]),
            ),
            default=decision.finish(),
        )
    if isinstance(decision, Response) and not real_cards(view, view.side):
        return decision.options(view)[-1]
    return decision.default(view) or decision.options(view)[0]


def rush(view: View, decision: Decision) -> Order:
    def liking(unit: Unit, at: Point, post: Point, taken: list[Point]) -> float:
        return -view.table.distance(at, post)

    if isinstance(decision, LineUp):
        return line_up(view, decision, posts(view), liking)
    return _answer(view, decision, _charge)


def hold(view: View, decision: Decision) -> Order:
    def liking(unit: Unit, at: Point, post: Point, taken: list[Point]) -> float:
        return 100 * bool(ground(view).tiles[at].covers) - view.table.distance(at, post)

    if isinstance(decision, LineUp):
        return line_up(view, decision, posts(view), liking)
    return _answer(view, decision, _to_cover)
