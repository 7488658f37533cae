"""Carrying out the results of a volley or a melee, and telling them as one block."""

import math
from collections.abc import Sequence
from typing import Any

from campaigns.engine import Draft, Unit, listed, rules_of
from campaigns.engine.resiting import Resite
from campaigns.engine.tape import tape
from campaigns.rules.pips.combat import DESTROYED, NONE, PUSHED_BACK, worsened
from campaigns.rules.pips.figures import (
    ABANDONED,
    SUPPRESSED,
    allowance,
    contact,
    groups,
    middle,
    named,
    plays,
    shifted,
    troop,
    vehicle,
)
from campaigns.rules.pips.movement import good_ground, open_ground
from campaigns.rules.pips.spotting import show
from campaigns.table import Point, bearing, step, wording


def fall_back(world: Draft, lot: Sequence[Unit], source: Point) -> Point:
    """Where a group's middle figure ends: a full move straight back, if the way is clear.

    Without the author's full push-back, it stops at the first new cover.
    """
    rules, table, centre = tape(world), world.table, middle(lot)
    easy, full = good_ground(world, centre), plays(rules, "full_push_back")
    going = "good" if easy.passable(centre.spot) else "bad"
    in_bad = min(allowance(rules, unit, "bad") for unit in lot)
    away = round(bearing(source, centre.spot) / 22.5) * 22.5
    ground, shelter, ids = open_ground(world, centre), rules.shelter(centre), {u.id for u in lot}
    others = [unit.spot for unit in world.on_table() if unit.id not in ids]
    left, end, near = table.feature_at(centre.spot, shelter), centre.spot, contact(rules)
    for inches in range(1, min(allowance(rules, unit, going) for unit in lot) + 1):
        spots = shifted(lot, to := step(centre.spot, away, inches))
        if not all(map(ground.passable, spots)):
            break
        if full and inches > in_bad and easy.straight(centre.spot, to) == math.inf:
            break
        if any(math.dist(spot, other) <= near for spot in spots for other in others):
            continue
        end = to
        if not full and table.feature_at(to, shelter) not in (None, left):
            break
    return end


def _abandoning(crew: Unit) -> Unit:
    marked = tuple(sorted({*crew.marked, ABANDONED}))
    return crew.mark(ABANDONED).noted(weapon_at=crew.at).but(marked=marked)


class Block:
    """Gathers throws and their results. Nothing changes until `close`: they are simultaneous."""

    def __init__(self, world: Draft, side: int, title: str) -> None:
        self.world, self.side = world, side
        self.lines: tuple[list[str], list[str]] = ([title], [title])
        self.staying: list[Unit] = []
        self.driven: list[Resite] = []
        self.hits: list[tuple[Sequence[Unit], str, Point, bool]] = []

    def say(self, line: str, only: int | None = None) -> None:
        for side in (0, 1):
            if only in (None, side):
                self.lines[side].append(line)

    def hit(self, lot: Sequence[Unit], result: str, source: Point, melee: bool = False) -> None:
        if result != NONE:
            self.hits.append((lot, result, source, melee))

    def close(self, **details: Any) -> None:
        world = self.world
        for side in (0, 1):
            struck = {u.id: u for lot, *_ in self.hits for u in lot if u.side == side}
            show(world, list(struck.values()), "Hit while hiding")
        self._mark()
        pushed: set[str] = set()
        for lot, result, source, melee in self.hits:
            alive = [world.units[u.id] for u in lot if world.units[u.id].at and u.id not in pushed]
            if result in (PUSHED_BACK, SUPPRESSED):
                pushed.update(unit.id for unit in alive)
                for part in groups(world.rules, alive):
                    self._push(part, source, melee)
        if self.staying:
            why = "Hemmed in" if plays(world.rules, "full_push_back") else "In cover or hemmed in"
            self.say(f"{why}, so not pushed back: {listed(self.staying)}.")
        if plays(world.rules, "crews_always_abandon"):
            self._abandon_in_place()
        details["vetoes"] = (*details.get("vetoes", ()), *self.driven)
        told = ["\n".join(lines) for lines in self.lines]
        for reader in (None,) if told[0] == told[1] else (0, 1):
            world.tell("shot", told[reader or 0], self.side, seen_by=reader, wait=True, **details)
        rules_of(world).settle(world)

    def _mark(self) -> None:
        world = self.world
        results: dict[str, list[str]] = {}
        for lot, result, *_ in self.hits:
            for unit in (world.units[u.id] for u in lot):
                if unit.at is None or result == PUSHED_BACK:
                    continue
                if (outcome := worsened(unit, result)) == DESTROYED:
                    world.lose(unit)
                    results[unit.id] = ["wreck" if vehicle(world.rules, unit) else outcome]
                    continue
                results.setdefault(unit.id, []).append(outcome)
                unit = unit.noted(lost_turn=False) if outcome == SUPPRESSED else unit
                unit = unit.mark(outcome)
                # The block names the marker, so the list at the turn's end need not.
                world.put(unit.but(marked=tuple(sorted({*unit.marked, outcome}))))
        for outcome, words in _HANDS.items():
            if ids := [unit for unit, suffered in results.items() if outcome in suffered]:
                self.say(words.format(listed(world.units[unit] for unit in ids)))

    def _abandon_in_place(self) -> None:
        """A crew that was hit but not moved leaves its weapon too."""
        world = self.world
        struck = {unit.id: world.units[unit.id] for lot, *_ in self.hits for unit in lot}
        crews = [u for u in struck.values() if u.at and troop(world.rules, u) == "crew"]
        for crew in crews:
            world.put(_abandoning(crew))
        if crews:
            self.say(f"Mark the weapon of {listed(crews)} abandoned; the crew stays beside it.")

    def _push(self, lot: Sequence[Unit], source: Point, melee: bool) -> None:
        world, centre = self.world, middle(lot)
        crews = [unit for unit in lot if troop(world.rules, unit) == "crew"]
        stays = tape(world).cover(world, centre) and not melee and not crews
        stays = stays and not plays(world.rules, "full_push_back")
        if stays or (end := fall_back(world, lot, source)) == centre.spot:
            self.staying += lot
            return
        for unit, spot in zip(lot, shifted(lot, end), strict=True):
            left = _abandoning(unit) if unit in crews else unit
            marked = tuple(sorted({*left.marked, *left.marks & {ABANDONED}}))
            world.put(left.but(at=spot, marked=marked))
            self.driven.append(Resite(unit.id, (spot,), driven=unit.spot))
        weapon = " The crew goes; leave its weapon, marked abandoned." if crews else ""
        way = wording.route_words(world.table, (centre.spot, end))
        self.say(f"Push {named(lot)} back {way}.{weapon}")


_HANDS = {
    DESTROYED: "Lay down {}.",
    "wreck": "Mark {} as wrecked.",
    "wounded": "Mark {} wounded (red).",
    "damaged": "Mark {} damaged: it cannot move or use its main weapon.",
    SUPPRESSED: "Mark {} suppressed (yellow).",
}
