"""`rush` and `hold`, for any rule set. They are fixed: never weaken them."""

from collections.abc import Callable, Iterator, Sequence

import numpy as np

from ai.routes import way_to
from campaigns.engine import Decision, Deploy, Leg, LineUp, Order, Unit, View
from campaigns.engine.deployment import zone_placer
from campaigns.table import Point
from campaigns.table.lattice import Row
from campaigns.tactics import (
    Action,
    Attack,
    Manoeuvre,
    Offer,
    Option,
    Pick,
    Search,
    Situation,
    tactics_for,
)


class Yardstick:
    """Fires at the nearest enemy whenever it may, and moves whoever has somewhere to go. With
    what is left it turns to face, rallies and looks. It plays the card that orders most units."""

    evades: bool

    def __init__(self, view: View, decision: Decision) -> None:
        self.view, self.decision, self.tactics = view, decision, tactics_for(view)
        self.space, self._taken = self.tactics.space, list[Point]()

    def way(self, unit: Unit) -> Row | None:
        """How far each cell is from where a unit wants to be. None if it is there."""
        raise NotImplementedError

    def liking(self, unit: Unit, post: Point) -> Row:
        """For deploying."""
        return -self.space.distances(post)

    def order(self) -> Order:
        if isinstance(self.decision, LineUp):
            return self._line_up() or self.decision.options(self.view)[0]
        looks: Sequence[Action] = ()
        for offer in self.tactics.offers(self.decision):
            # It looks with the points that its moves leave, so it takes the two together.
            if offer.actions and all(isinstance(action, Search) for action in offer.actions):
                looks = offer.actions
                continue
            offer, looks = offer._replace(actions=[*offer.actions, *looks]), ()
            if picks := self._must(offer) if offer.must else self._picks(offer):
                return self.tactics.order(self.decision, picks)
        return self.tactics.order(self.decision, [])

    def _line_up(self) -> Order | None:
        view, table = self.view, self.view.table
        posts = [objective.at for objective in view.scenario.objectives]
        posts = posts or [(table.width / 2, table.depth / 2)]
        waiting, legs = view.army(view.side, "waiting"), dict[str, Leg]()
        ranked = sorted(waiting, key=lambda unit: self.tactics.profile(unit).role == "leader")
        for number, unit in enumerate(ranked):
            liking, spots = (
                self.liking(unit, posts[number % len(posts)]),
                zone_placer(view, unit).spots(),
            )
            best = sorted(spots, key=lambda at: -liking[self.space.cell(at)])
            apart = (self.tactics.deploy(unit, at, list(legs.values())) for at in best)
            if (leg := next(filter(None, apart), None)) is None:
                return None
            legs[unit.id] = leg
        return Deploy(view.side, tuple(legs[unit.id] for unit in waiting)) if legs else None

    def _must(self, offer: Offer) -> list[Pick]:
        def rank(action: Action) -> tuple[float, ...]:
            wanted = action.kind in (("evade", "defend") if self.evades else ("keep", "attack"))
            ordered = 0
            if isinstance(action, Option) and action.unlocks and not action.units:
                actions, budget, _ = action.unlocks()
                ordered = max(
                    sum(
                        min(len({a.units[0].id for a in actions if name in a.pools}), size)
                        for name, size in pools.items()
                    )
                    for pools in budget.pools
                )
            return (wanted, ordered)

        best = max(offer.actions, key=rank)
        if isinstance(best, Manoeuvre) and best.cells is not None:
            home = self.space.from_edge(self.view.scenario.sides[self.view.side].edge)
            near = self.space.distances(best.units[0].spot) + home / 4
            return [pick] if (pick := self._move(best, near, np.inf)) else []
        return [Pick(best)]

    def _picks(self, offer: Offer) -> list[Pick]:
        actions = [*filter(offer.budget.covers, offer.actions)]
        shots = self._shots([a for a in actions if isinstance(a, Attack)])
        # Where a shot takes the unit's whole turn, it comes first.
        if paid := [pick for pick in shots if pick.action.cost and not offer.budget.saves]:
            return paid
        stages: Sequence[Callable[[Sequence[Action]], Iterator[Pick]]]
        stages = (self._first_look, self._moves, self._recoveries, self._looks)
        # Where moving costs nothing, each goes his own way, and all in one order.
        free = [a for a in actions if a.kind == "move" and not a.cost and not a.units[1:]]
        if moves := list(self._moves(free)):
            return moves
        first = next((pick for stage in stages for pick in stage(actions)), None)
        return [first] if first else shots

    def _shots(self, attacks: Sequence[Attack]) -> list[Pick]:
        """Each weapon at its nearest target. It buys a shot only for one that would have none."""
        view, best = self.view, dict[tuple[str, str], Attack]()

        def away(attack: Attack) -> tuple[bool, float]:
            firers = attack.units[:1] if attack.units[0].at else view.friends
            gaps = (view.distance(firer, attack.effects[0][0]) for firer in firers)
            return (not attack.default, min(gaps, default=0.0))

        plain = (a for a in attacks if a.effects and a.turns == 1)
        aimed = (a for a in plain if not isinstance(Pick(a).order.aim(), tuple))
        safe = (a for a in aimed if all(unit.side != view.side for unit, _ in a.effects))
        for attack in sorted((a for a in safe if a.kind != "grenade"), key=away):
            best.setdefault((attack.units[0].id, attack.weapon), attack)
        return [Pick(attack) for attack in best.values() if not attack.default]

    def _has_target(self, unit: Unit) -> bool:
        space, tactics, view = self.space, self.tactics, self.view
        spotted, arc = space.spotted(unit), space.arc(unit)
        return any(
            (
                (space.sees(unit, enemy) and (arc is None or arc[space.cell(enemy.spot)] == 1))
                or (spotted is not None and spotted[space.cell(enemy.spot)])
            )
            and tactics.attack(unit, enemy, Situation(view.apart(unit, enemy), space.level(enemy)))
            for enemy in view.enemies
            if view.apart(unit, enemy) <= tactics.profile(unit).reach
        )

    def _move(self, action: Manoeuvre, way: Row, least: float) -> Pick | None:
        """To the cell that is nearest by a way, if any is nearer than `least`."""
        assert action.cells is not None
        cells = action.cells
        for spot in self._taken:
            cells = cells[self.space.distances(spot)[cells] >= self.space.room]
        for cell in cells[np.argsort(way[cells], kind="stable")[:12]].tolist():
            pick = Pick(action, self.space.points[cell])
            if way[cell] < least and self.decision.allows(self.view, pick.order):
                self._taken.append(self.space.points[cell])
                return pick
        return None

    def _moves(self, actions: Sequence[Action]) -> Iterator[Pick]:
        """Those with a target come first, and go no further than they can fire."""
        view = self.view
        moves = [
            a for a in actions if isinstance(a, Manoeuvre) and a.kind in ("move", "stand", "dig")
        ]
        armed = {key: self._has_target(view.units[key]) for key in {a.units[0].id for a in moves}}
        ordered = any(action.kind == "stand" for action in moves)

        def rank(action: Manoeuvre) -> tuple[float, ...]:
            unit = action.units[0]
            gap = min((view.distance(unit, enemy) for enemy in view.enemies), default=0)
            urgent = (not armed[unit.id], gap) if ordered else ()
            return (*urgent, action.cells is None, -len(action.units), action.cost)

        for action in sorted(moves, key=rank):
            unit = action.units[0]
            if action.cells is None:
                if armed[unit.id] or action.kind == "dig":
                    yield Pick(action)
            elif (way := self.way(unit)) is not None:
                here = way[self.space.cell(unit.spot)]
                if armed[unit.id]:
                    silent = np.broadcast_to(action.fires, action.cells.shape) == 0
                    way = way.copy()
                    way[action.cells[silent]] = np.inf
                if pick := self._move(action, way, here):
                    yield pick

    def _recoveries(self, actions: Sequence[Action]) -> Iterator[Pick]:
        for action in (action for action in actions if isinstance(action, Manoeuvre)):
            unit, before = action.units[0], self.view.units[action.units[0].id]
            turns = action.kind == "turn" and not self._has_target(before)
            if action.kind == "rally" or (turns and self._has_target(unit)):
                yield Pick(action)
            way = self.way(unit) if action.kind == "advance" else None
            if way is not None and (
                pick := self._move(action, way, way[self.space.cell(unit.spot)])
            ):
                yield pick

    def _first_look(self, actions: Sequence[Action]) -> Iterator[Pick]:
        """One look a turn comes before its moves."""
        if not any(unit.note("searched") == self.view.turn for unit in self.view.friends):
            yield from self._looks(actions)

    def _looks(self, actions: Sequence[Action]) -> Iterator[Pick]:
        """Those with no target search where fire last came from, or the objectives."""
        view, looks = self.view, [action for action in actions if isinstance(action, Search)]
        held = zip(view.scenario.objectives, view.holders, strict=True)
        spots = [clue.at for clue in reversed(self.tactics.hiding().clues)][:3] if looks else []
        for at in spots + [objective.at for objective, by in held if by != view.side]:
            for look in sorted(looks, key=lambda look: -look.finds(at).sum()):
                pick = Pick(look, at)
                idle = not any(self._has_target(view.units[key]) for key in pick.order.actors())
                if idle and self.decision.allows(view, pick.order):
                    yield pick


class Rush(Yardstick):
    """Moves on the nearest objective that it lacks, else the nearest enemy, and never evades."""

    evades = False

    def way(self, unit: Unit) -> Row | None:
        view, table = self.view, self.view.table
        lacking = zip(view.scenario.objectives, view.holders, strict=True)
        spots = [objective.at for objective, holder in lacking if holder != view.side]
        spots = spots or [enemy.spot for enemy in view.enemies]
        spots = spots or [table.on_edge(unit.spot, view.scenario.sides[1 - view.side].edge)]
        goal = min(spots, key=lambda spot: table.distance(unit.spot, spot))
        return way_to(self.space, unit, goal, 0.0)


class Hold(Yardstick):
    """Takes the nearest cover, stays there, and always evades."""

    evades = True

    def way(self, unit: Unit) -> Row | None:
        space, shelter = self.space, self.space.shelter(unit) > 0
        here = space.cell(unit.spot)
        if shelter[here] or not shelter.any():
            return None
        for other in self.view.on_table():
            shelter &= space.distances(other.spot) >= space.room
        way = np.where(shelter, way_to(space, unit, space.points[here], 0.0), np.inf)
        nearest = way_to(space, unit, space.points[int(way.argmin())], 0.0)
        return np.where(shelter, -1 / (1 + way), nearest)

    def liking(self, unit: Unit, post: Point) -> Row:
        row: Row = 1e4 * (self.space.shelter(unit) > 0) - self.space.distances(post)
        return row


YARDSTICKS = {"rush": Rush, "hold": Hold}
