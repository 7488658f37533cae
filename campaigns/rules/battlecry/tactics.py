"""Battle Cry WWII as the AI sees it. A card's orders are its budget, by section."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction
from functools import cached_property, partial
from random import Random
from typing import Any, ClassVar

import numpy as np

from campaigns.engine import Decision, Leg, Order, Unit, View
from campaigns.engine.deployment import zone_placer
from campaigns.rules.battlecry import cards, specials
from campaigns.rules.battlecry.actions import Declare, Fire, cannot_fire
from campaigns.rules.battlecry.attacks import attacks
from campaigns.rules.battlecry.calls import Call, answered_on, request_odds
from campaigns.rules.battlecry.card_options import (
    KEPT,
    Harm,
    play_option,
    playable,
    special_options,
)
from campaigns.rules.battlecry.card_types import Card
from campaigns.rules.battlecry.dice import modifiers, tallies
from campaigns.rules.battlecry.engineering import Bridge, Clear, Dig, Mine
from campaigns.rules.battlecry.fight_back import Decline, FightBack, Response
from campaigns.rules.battlecry.fighting import Fight
from campaigns.rules.battlecry.ground import edge, ground, known_mines
from campaigns.rules.battlecry.hex_space import COVERED, ROOMS, STEP, HexSpace, Room
from campaigns.rules.battlecry.hits import Retreat, added_flags, ignored_flags
from campaigns.rules.battlecry.losses import flags_needed, flags_won
from campaigns.rules.battlecry.minefield import Minefield, Sow, minable
from campaigns.rules.battlecry.movement import Move, Name, Withdraw, cannot_move
from campaigns.rules.battlecry.movers import Steps
from campaigns.rules.battlecry.ordering import Orders
from campaigns.rules.battlecry.sequence import Lead
from campaigns.rules.battlecry.transports import Load, Unload, exits, transfers
from campaigns.rules.battlecry.units import book, kind
from campaigns.table import Point
from campaigns.table.hexes import SECTIONS
from campaigns.table.lattice import Row
from campaigns.tactics import (
    DESTROYED,
    Action,
    Attack,
    Budget,
    Cells,
    Drill,
    Effect,
    Effects,
    Leave,
    Manoeuvre,
    Offer,
    Pick,
    Profile,
    Ride,
    Situation,
    Tactics,
    Tempo,
    Victory,
    Work,
    effects_of,
    maybe,
)


class BattleCryTactics(Tactics, rules="battlecry"):
    own_turn: ClassVar[tuple[type[Decision], ...]] = (Lead,)
    follow_ups: ClassVar[tuple[type[Decision], ...]] = (Orders, Fight)

    def __init__(self, view: View) -> None:
        super().__init__(view)
        self.rules, self.here = book(view), ground(view)

    @cached_property
    def space(self) -> HexSpace:
        return HexSpace(self.view)

    def _guns(self, unit: Unit) -> Unit | None:
        """The battery that an observer would call."""
        view = self.view
        guns = view.army(unit.side, "support") if kind(view, unit).calls == "observer" else []
        return max(guns, key=lambda gun: kind(view, gun).he[0], default=None)

    def _led(self, unit: Unit) -> bool:
        return unit.at is not None and self.here.officer_with(unit) is not None

    def profile(self, unit: Unit) -> Profile:
        view, its, guns = self.view, kind(self.view, unit), self._guns(unit)
        stack = self.here.stacks.get(unit.at) if unit.at else None
        aboard = stack is not None and self.here.aboard(unit)
        riders = (stack.passenger,) if stack and stack.passenger and its.carries else ()
        acting = unit.note("ordered") and "card" in view.notes and not view.notes.get("named")
        # A card orders only a few units, and an off-board gun fires only when it is called.
        rate = 0.0 if aboard or its.arm == "support" else 0.6
        return Profile(
            weapon=(unit.type, self._led(unit), guns and guns.type),
            body=(its.arm, its.armour, unit.strength, unit.traits),
            role="support" if its.arm == "gun" else self._role(unit),
            pace=its.move,
            reach=self.space.bands[-1] if guns else len(its.he),
            closes=0 if its.moves_or_fires else its.move,
            readiness=rate * self._has_turn_left(unit),
            rate=rate,
            fires=bool(acting and unit.at) and not cannot_fire(view, cards.in_play(view), unit),
            seats=int(its.carries and not riders),
            riders=riders,
            carrier=stack.front if stack and aboard else None,
        )

    def _hits(self, target: Unit, dice: int, room: Room, ignores: int) -> Effects:
        arm, figures = kind(self.view, target).arm, target.strength
        adds = added_flags(self.view, target)

        def effect(tally: tuple[int, int]) -> Effect:
            hits, flags = tally[0], max(tally[1] - ignores, 0)
            flags += adds * (flags > 0)
            over = max(flags - room.steps, 0)
            if hits + over >= figures or (over and room.off):
                return DESTROYED
            return Effect((hits + over) / figures, pushed=min(flags - over, 2))

        key = ("hits", arm, figures, dice, room, ignores, adds)
        return self.rules.memo.get(key, lambda: effects_of(tallies(self.rules, arm, dice), effect))

    def attack(self, firer: Unit, target: Unit, situation: Situation) -> Effects:
        view, guns = self.view, self._guns(firer)
        row = kind(view, guns or firer).dice(kind(view, target))
        if situation.ground == COVERED or (situation.range > len(row) and not guns):
            return {}
        room, cover = divmod(situation.ground, STEP)
        changes = modifiers(self.rules, guns or firer, target, None, self._led(firer))
        dice = row[0 if guns else int(situation.range) - 1] + sum(n for _, n in changes) - cover
        ignores = self.rules.tables["fire"]["veteran_ignores"] * ("veteran" in target.traits)
        effects = self._hits(target, max(dice, 0), ROOMS[room], ignores)
        return (
            maybe(request_odds(view, answered_on(view, firer, True)), effects) if guns else effects
        )

    def victory(self) -> Victory:
        view = self.view
        south, north = (flags_needed(view, 1 - s) - flags_won(view, 1 - s) for s in (0, 1))
        return Victory(
            {key: u.status != "support" for key, u in view.units.items()}, (south, north)
        )

    def tempo(self) -> Tempo:
        """A hand seldom leaves only a card that orders one unit, and few sections have over 5."""
        view, table = self.view, self.here.table
        dealt = (self.rules.cards[name].orders for name in cards.deck(view, view.side).elements())
        orders = [min(count, 5) for count in dealt if count > 1]
        lie = [table.sections(at, "south") for at in self.space.points]
        return Tempo(
            orders=(orders, orders),
            sections=[np.array([name in each for each in lie]) for name in SECTIONS],
            no_fire=self.space.survey.no_fire,
            push=1,
        )

    def drill(self, unit: Unit) -> Drill:
        its = kind(self.view, unit)
        return (
            super()
            .drill(unit)
            ._replace(
                closes=0 if its.moves_or_fires else its.move,
                fire_cost=1,
                calls=float(its.indirect),
                observes=its.arm == "infantry",
            )
        )

    def deploy(self, unit: Unit, at: Point, placed: Sequence[Leg]) -> Leg | None:
        """An officer or an observer starts with a unit."""
        view = self.view
        there = [kind(view, view.units[leg.unit]) for leg in placed if leg.to == at]
        if not kind(view, unit).calls or not placed:
            return super().deploy(unit, at, placed)
        joins = len(there) == 1 and there[0].armed and zone_placer(view, unit).allows(at)
        return Leg(unit.id, at) if joins else None

    def preferences(self, unit: Unit) -> Mapping[str, Row]:
        view, space = self.view, self.space
        # One flag destroys a unit there, and it may be turns before a card gets it away.
        found = {"the back row": -0.05 * (space.from_edge(edge(view, unit.side)) == 0)}
        if kind(view, unit).calls:
            found["company"] = row = np.zeros(len(space.points))
            for at, (host, _, figure) in self.here.stacks.items():
                if host and host.side == unit.side and figure in (None, unit):
                    row[space.cell(at)] = 0.1 + 0.1 * kind(view, host).armed * (host.strength > 1)
        return found

    def guess_secrets(self, rng: Random) -> dict[str, Any]:
        view, enemy, guess = self.view, 1 - self.view.side, {}
        if view.turn and not cards.real_cards(view, enemy):
            unseen = cards.deck(view, enemy) - Counter(cards.discards(view, enemy))
            # A side draws again at the end of its turn.
            size = cards.hand_size(view, enemy)
            size -= "card" in view.notes and view.notes["active"] == enemy
            held = rng.sample(list(unseen.elements()), min(size, unseen.total()))
            guess["hand"] = tuple(sorted(held, key=list(self.rules.cards).index))
        free = [at for at in minable(view, enemy) if at not in view.notes.get("mines", ())]
        mines = rng.sample(free, min(view.notes.get(f"hidden{enemy}", 0), len(free)))
        return guess | {"mines": tuple(sorted(mines))}

    def offers(self, decision: Decision) -> Iterator[Offer]:
        view = self.view
        match decision:
            case Lead():
                plays = [play_option(view, name, self._orders_in) for name in playable(view)]
                yield Offer(plays, must=True)
            case Orders():
                yield self._orders()
            case Fight():
                yield Offer([*self._attacks()])
            case Response() if not cards.real_cards(view, view.side):
                back = FightBack(decision.unit, decision.attacker)
                harm = self._harm(back.attacker, back.shot(view).dice)
                answer = partial(Attack, units=(view.units[back.unit],), spends=KEPT["fight-back"])
                yield Offer([answer(kind="fight back", order=back, effects=harm)])
            case Retreat():
                yield Offer([*self._retreats(decision)], must=True)
            case Minefield():
                sow = partial(
                    Work, kind="mine", cells=self._cells(minable(view, view.side)), cost=1
                )
                mines = [sow(order=self._sow, delay=1.0) for _ in range(decision.count(view))]
                yield Offer(mines, Budget([{"": len(mines)}]))
            case specials.PickUnit():
                yield Offer([*special_options(view, decision)], must=True)

    def order(self, decision: Decision, picks: Sequence[Pick]) -> Order:
        view = self.view
        if isinstance(decision, Minefield):
            return Sow(view.side, tuple(pick.spot for pick in picks if pick.spot))
        if isinstance(decision, Response) and not picks:
            return Decline()
        if isinstance(decision, Fight) and picks:
            # The farthest fire first, since a retreat would leave them idle.
            def away(pick: Pick) -> float:
                return view.distance(pick.action.units[0], pick.action.effects[0][0])

            return max(picks, key=lambda pick: (pick.action.kind == "fire", away(pick))).order
        return super().order(decision, picks)

    def _sow(self, at: Point) -> Order:
        return Sow(self.view.side, (at,))

    def _cells(self, spots: Sequence[Point]) -> Cells:
        mined = known_mines(self.view, self.view.side)
        return np.array([self.space.cell(at) for at in spots if at not in mined], dtype=np.intp)

    def _harm(self, key: str, dice: int) -> Harm:
        target = self.view.units[key]
        room = ROOMS[self.space.room_at(target.spot, target.side)]
        ignores = sum(count for _, count in ignored_flags(self.view, target, target.spot))
        return ((target, self._hits(target, dice, room, ignores)),)

    def _attacks(self) -> Iterator[Action]:
        view = self.view
        ideas = [attack for unit in view.friends for attack in attacks(view, unit)]
        shots = [(view.units[a.unit], a.shot(view), a) for a in ideas]
        # An officer's die is worth more to his unit than his slim chance of a barrage.
        leading = {
            u.at for u, shot, _ in shots if any(why == "officer" for why, _ in shot.modifiers)
        }
        for unit, shot, attack in shots:
            ((target, effects),) = harm = self._harm(attack.target, shot.dice)
            if isinstance(attack, Fire):
                yield Attack(kind="fire", order=attack, units=(unit,), effects=harm)
            elif isinstance(attack, Call) and not (unit.type == "officer" and unit.at in leading):
                harm = ((target, maybe(request_odds(view, attack.wanted(view)), effects)),)
                yield Attack(kind="call", order=attack, units=(unit,), effects=harm)

    def _retreats(self, decision: Retreat) -> Iterator[Action]:
        view, unit = self.view, self.view.units[decision.unit]
        for way in decision.options(view):
            lost = 1.0 if way.off else min(way.blocked / unit.strength, 1.0)
            mined = any(at in known_mines(view, view.side) for at in way.path)
            effects = ((unit, {Effect(max(lost, 0.4 * mined)): Fraction(1)}),)
            cells = np.array([self.space.cell(way.path[-1])]) if way.path and not way.off else None
            yield Manoeuvre(kind="retreat", order=way, units=(unit,), cells=cells, effects=effects)

    # Whom to order.

    def _orders_in(self, view: View) -> Offer:
        played = BattleCryTactics(view)
        played.space = self.space
        return played._orders()

    def _orders(self) -> Offer:
        view, card, given = self.view, cards.in_play(self.view), cards.slots(self.view)
        left = card.orders - len(given)
        sections = [name for name in SECTIONS if card.fits((*given, (name,)))]
        pools = [{"": left}]
        if card.section == "each":
            pools = [dict.fromkeys(sections, 1)]
        elif card.section == "one":
            pools = [{name: left} for name in sections] or [{}]
        able = (unit for unit in view.friends if not cards.cannot_order(view, card, unit))
        return Offer([action for unit in able for action in self._uses(unit, card)], Budget(pools))

    def _uses(self, unit: Unit, card: Card) -> Iterator[Action]:
        """What one order could do for one unit."""
        view, here, its = self.view, self.here, kind(self.view, unit)
        ordered, over = unit.note("ordered"), view.notes.get("named")
        paid: dict[str, Any] = {"cost": 0 if ordered else 1, "units": (unit,)}
        paid["pools"] = cards.sections(view, unit) if card.section in ("each", "one") else ("",)
        dice = 0.0 if over or cannot_fire(view, card, unit) else 1 + card.bonus / 3
        waits = any(
            getattr(plan, "transport", "") == unit.id for plan in view.notes.get("plans", ())
        )
        if waits or (its.calls and not here.in_front(unit)):
            return
        if not cannot_move(view, card, unit):
            steps = Steps(view, unit, card.pace(view, unit))
            cells = self._cells(steps.spots())
            fires = dice * ~self.space.survey.no_fire[cells] * (not its.moves_or_fires)
            yield Manoeuvre(
                kind="move", order=partial(_move, unit), cells=cells, fires=fires, **paid
            )
            if view.scenario.sides[unit.side].exit_turn and steps.way_off is not None:
                yield Leave(kind="withdraw", order=Withdraw((unit.id,)), **paid)
        if ordered or over:
            return
        if dice:
            party = tuple(u for u in here.party(unit) if not here.aboard(u))
            stand = partial(Manoeuvre, kind="stand", fires=dice * card.shots, **paid)
            yield stand(order=Name((unit.id,)), units=party)
        yield from self._rides(unit, paid)
        if card.digs or its.builds:
            yield from self._works(unit, paid)

    def _rides(self, unit: Unit, paid: Mapping[str, Any]) -> Iterator[Action]:
        view = self.view
        found = list(transfers(view, unit)) if kind(view, unit).rides else []
        for load in (load for load in found if isinstance(load, Load)):
            both = {"units": (unit, view.units[load.transport])}
            yield Ride(kind="load", order=Declare(load), **{**paid, **both})
        if any(isinstance(idea, Unload) for idea in found):
            cells = self._cells(exits(view, unit))
            order = partial(_unload, unit)
            yield Manoeuvre(kind="unload", order=order, cells=cells, **paid)

    def _works(self, unit: Unit, paid: Mapping[str, Any]) -> Iterator[Action]:
        view, cover = self.view, self.rules.tables["terrain"]["trench"]["cover"]
        if (dig := Dig(unit.id, unit.spot)).allowed(view):
            level = min(cover, STEP - 1)
            yield Manoeuvre(kind="dig", order=dig, ground=level, lasting=True, **paid)
        # A half-built bridge is lost unless the next order finishes it.
        bridging = 3.0 if unit.note("bridging") else 1.0
        near = (unit.spot, *self.here.table.neighbours(unit.spot))
        for task, delay in ((Bridge, -bridging), (Mine, 1.0), (Clear, -2.0)):
            sites = [at for at in near if task is not Clear or at in view.notes.get("mines", ())]
            sites = [
                at for at in sites if task is not Bridge or unit.note("bridging") in (None, at)
            ]
            cells = np.array(
                [self.space.cell(at) for at in sites if task(unit.id, at).allowed(view)]
            )
            if len(cells):
                order = partial(task, unit.id)
                yield Work(kind=task.verb, order=order, cells=cells, delay=delay, **paid)


def _move(unit: Unit, to: Point) -> Order:
    return Move((Leg(unit.id, to),))


def _unload(unit: Unit, to: Point) -> Order:
    return Declare(Unload(unit.id, to))
