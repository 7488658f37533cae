"""Leader points spent on fire: targets, holding, bursts and missions."""

from collections.abc import Sequence
from typing import ClassVar

from campaigns.engine import (
    AtSpot,
    AtUnit,
    Board,
    Dice,
    Draft,
    Odds,
    Overrule,
    Unit,
    View,
    enemy_on_table,
    stats,
)
from campaigns.engine.events import spot_mention
from campaigns.engine.names import on_table, spelt
from campaigns.engine.tape import tape
from campaigns.errors import Illegal
from campaigns.rules.metsasota.bases import PINNED, cost_of
from campaigns.rules.metsasota.fire import reach
from campaigns.rules.metsasota.missions import Mission, is_spotted
from campaigns.rules.metsasota.orders import BaseOrder, priced
from campaigns.rules.metsasota.volley import cannot_fire, shot_at, targets
from campaigns.table import heading, wording


def _can_fire(view: View, unit: Unit, pinned_too: bool = True) -> None:
    if why := cannot_fire(view, on_table(unit), pinned_too):
        raise Illegal(f"{unit} {why}, so it has no shot this turn. Choose another base.")


class Hold(BaseOrder, tag="rules.metsasota.Hold"):
    verb: ClassVar[str] = "hold"
    wording: ClassVar[str] = "{} holds its fire"

    def check(self, view: View) -> None:
        _can_fire(view, unit := view.units[self.unit])
        if unit.note("holds") or not targets(view, unit):
            raise Illegal(f"{unit} will not fire as things stand. Keep the point.")

    def carry_out(self, world: Draft, dice: Dice, cost: str) -> None:
        unit = world.put(world.units[self.unit].noted(holds=True))
        self.announce(world, f"{self.wording.format(unit)}.", cost)


class Burst(BaseOrder, tag="rules.metsasota.Burst"):
    verb: ClassVar[str] = "burst"
    wording: ClassVar[str] = "{} fires a burst: two dice, and none next turn"

    def cost(self, board: Board) -> int:
        return 0

    def check(self, view: View) -> None:
        _can_fire(view, unit := view.units[self.unit])
        if "burst" not in stats(view.rules, unit):
            raise Illegal(f"{unit} has no machine gun. Only an LMG, an HMG or a tank fires bursts.")
        if unit.note("burst"):
            raise Illegal(f"{unit} has that order already. Type 'done' to fire.")
        if not targets(view, unit, burst=True):
            raise Illegal(f"{unit} has no target for a burst. Move it first, or keep its fire.")

    def carry_out(self, world: Draft, dice: Dice, cost: str) -> None:
        unit = world.put(world.units[self.unit].noted(burst=True, holds=False))
        text = f"{unit} will fire a burst."
        world.tell("order", text, unit.side, seen_by=unit.side, units=(unit.id,), gist="")


class Target(AtUnit, BaseOrder, tag="rules.metsasota.Target"):
    """Names a base's target. The nearest is free, and a pinned base pays to fire at all."""

    verb: ClassVar[str] = "fire"

    def label(self, view: View) -> str:
        return priced(self, view, f"{view.units[self.unit]} fires at {view.units[self.target]}")

    def odds(self, view: View) -> Odds:
        firer, target = view.units[self.unit], view.units[self.target]
        burst = bool(firer.note("burst"))
        distance = tape(view).range(view, firer, target, reach(view.rules, firer, target, burst))
        return shot_at(view, firer, target, distance, burst).odds(view.rules)

    def _is_nearest(self, board: Board) -> bool:
        return [u.id for u in targets(board, board.units[self.unit], most=1)] == [self.target]

    def cost(self, board: Board) -> int:
        unit = board.units[self.unit]
        rising = PINNED in unit.marks and not unit.note("rises")
        return cost_of(board, "shoot") * rising + cost_of(board, "target") * (
            not self._is_nearest(board)
        )

    def check(self, view: View) -> None:
        rules, firer = tape(view), view.units[self.unit]
        _can_fire(view, firer, pinned_too=False)
        stray = "That is not an enemy in sight. Name one, such as xr1."
        target = enemy_on_table(view, self.target, stray)
        rules.check_shot(view, firer, target, reach(rules, firer, target))

    def carry_out(self, world: Draft, dice: Dice, cost: str) -> None:
        unit = world.units[self.unit]
        named = None if self._is_nearest(world) else self.target
        unit = unit.noted(target=named, holds=False, aimed=True, rises=PINNED in unit.marks)
        world.put(unit)
        pinned = ", though pinned," if PINNED in unit.marks else ""
        self.announce(world, f"{unit}{pinned} will fire at {world.units[self.target]}.", cost)


class Call(AtSpot, BaseOrder, tag="rules.metsasota.Call"):
    """Artillery, or with `run_in` an air strike.

    By the author's letter, a spot estimated `by_eye` does not scatter.
    """

    by_eye: bool = False
    run_in: float | None = None

    def cost(self, board: Board) -> int:
        return cost_of(board, "shell" if self.run_in is None else "air")

    def say(self, view: View) -> str:
        at = f"{'' if self.by_eye else 'near '}{spelt(self.at)}"
        firer = f"with {view.units[self.unit].label}"
        if self.run_in is None:
            return f"shell {at} {firer}"
        return f"air {at} heading {self.run_in:g} {firer}"

    def label(self, view: View) -> str:
        there = [str(u) for u in view.enemies if u.at == self.at]
        there.append(f"the ground {view.viewpoint.place(self.at)}")
        verb = "shells" if self.run_in is None else f"flies {heading(self.run_in)} over"
        return priced(self, view, f"{view.units[self.unit]} {verb} {there[0]}")

    def check(self, view: View) -> None:
        firer = view.units[self.unit]
        weapon = stats(view.rules, firer).get("weapon")
        if weapon != ("gun" if self.run_in is None else "aircraft"):
            raise Illegal(f"{firer} cannot make that attack. Leave out 'with' to use what can.")
        if weapon == "aircraft" and not view.scenario.option(view.side, "soviet"):
            raise Illegal("Only a Soviet side calls air strikes. Try 'shell'.")
        if firer.status != "support":
            _can_fire(view, firer)
        elif firer.note("busy"):
            raise Illegal(f"{firer} {firer.note('busy')}. It can fire again next turn.")
        if view.ruling("spotted", firer) != self.at and not is_spotted(view, view.side, self.at):
            near = view.table.length(view.rules.tables["missions"]["spotter"])
            raise Illegal(
                f"No base within {near} of your leader can see that spot. Move one first.",
                Overrule("spotted", (firer.id,), self.at, "a spotter can see that spot"),
            )

    def carry_out(self, world: Draft, dice: Dice, cost: str) -> None:
        unit = world.put(world.units[self.unit].noted(busy="has a fire mission", has_moved=True))
        mission = Mission(unit.id, self.at, self.by_eye, self.run_in)
        called = world.secrets[unit.side].get("missions", ())
        world.keep_secret(unit.side, missions=(*called, mission))
        what = "artillery" if self.run_in is None else "an air strike"
        text = f"The leader calls {what} on {wording.where(world.table, self.at)}."
        self.announce(world, text, cost, f"The leader calls {what} {spot_mention(self.at)}.")


def callers(view: View, weapon: str) -> Sequence[Unit]:
    """Who could fire a mission now: off-table support first, which gives nothing away."""
    able = [unit for unit in view.army(view.side, "support") if not unit.note("busy")]
    able += [unit for unit in view.friends if not cannot_fire(view, unit)]
    return [unit for unit in able if stats(view.rules, unit).get("weapon") == weapon]
