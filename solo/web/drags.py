"""A drag on the map, as the line that a player would have typed."""

import math
from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import Any

from campaigns.engine import Decision, Mover, Stride, TapeRules, Unit, View, rules_of
from campaigns.engine.moves import Reading
from campaigns.engine.names import spelt
from campaigns.errors import Illegal, Refusal
from campaigns.table import Point, wording
from solo.drawing import drawn_at
from solo.game.closing_up import close_up
from solo.web.open_games import OpenGame
from solo.web.snapping import at_limit, into_cover, spot_under

# In widths of a finger: how near a drag must come to be pulled into cover, or back to the limit.
COVER_PULL, LIMIT_PULL = 0.2, 1.0


def _decision(opened: OpenGame) -> Decision | None:
    prompt = opened.session.game.position.prompt
    ordering = opened.prompt is not None and opened.prompt.kind == "battle"
    return prompt if ordering and isinstance(prompt, Decision) else None


def move_verbs(opened: OpenGame) -> dict[str, list[str]]:
    """The units that a drag can move, each with the verbs to try: a pinned one has no "move"."""
    decision, view = _decision(opened), opened.session.game.table_view
    if decision is None or view is None or opened.prompt is None:
        return {}
    free, others = decision.reach(view), set()
    for option in opened.prompt.options if isinstance(view.rules, TapeRules) else ():
        verb, _, rest = option.say.partition(" ")
        unit = view.units.get(option.actors[0]) if len(option.actors) == 1 else None
        if unit and unit.at and rest.startswith(f"{unit.label} to "):
            others.add((unit.id, verb))
    # In the order that the rules list them, which puts the cheaper first.
    verbs = {unit: [v for v in decision.verbs if (unit, v) in others] for unit in view.units}
    return {unit: verbs[unit] for unit in verbs if verbs[unit]} | {unit: ["move"] for unit in free}


def _movers(opened: OpenGame, units: Sequence[str]) -> dict[str, Mover]:
    decision, view = _decision(opened), opened.session.game.table_view
    if decision is None or view is None:
        return {}
    movers, verbs = decision.reach(view), move_verbs(opened)
    if isinstance(rules := view.rules, TapeRules):
        movers |= {u: rules.stride(view, view.units[u]) for u in verbs if u not in movers}
    return {unit: movers[unit] for unit in units if unit in movers}


def spots(opened: OpenGame, units: Sequence[str]) -> list[Point]:
    movers = _movers(opened, units).values()
    return list(dict.fromkeys(drawn_at(m.board.table, at) for m in movers for at in m.spots()))


def _table(opened: OpenGame, units: Sequence[str]) -> View:
    view = opened.session.game.table_view
    if view is None or any(unit not in view.units for unit in units):
        raise Illegal("That unit is not on this table. Reload the page.")
    return view


def _priced(view: View, decision: Decision | None, line: str) -> dict[str, Any]:
    """A line, its `cost` in words, and whether it is `legal` as a whole."""
    priced = {"line": line, "cost": "", "legal": decision is None}
    with suppress(Refusal):
        if decision:
            order = decision.parse(view, line)
            priced |= {"cost": order.price(view), "legal": decision.allows(view, order)}
    return priced


def closing(opened: OpenGame, units: Sequence[str]) -> dict[str, Any]:
    view, decision = _table(opened, units), _decision(opened)
    if decision is None:
        raise Illegal("Units close up when they may move. Answer this prompt first.")
    return _priced(view, decision, close_up(view, decision, [view.units[u] for u in units]))


def _boarding(view: View, decision: Decision, men: list[Unit], carrier: Unit) -> dict[str, Any]:
    """The plan for a drag that ends on a vehicle that takes passengers; otherwise nothing."""
    lines = [f"load {man.label} into {carrier.label}" for man in men]
    able = [line for line in lines if _priced(view, decision, line)["legal"]]
    if not able and not (rules_of(view).carried(view, carrier) and lines):
        return {}
    riders = [man for man, line in zip(men, lines, strict=True) if line in able] or men[:1]
    table, line = view.table, f"load {' '.join(m.label for m in riders)} into {carrier.label}"
    return _priced(view, decision, line) | {
        "verb": "board",
        "paths": [[drawn_at(table, u.spot) for u in (man, carrier)] for man in riders],
        "distance": table.length(view.distance(riders[0], carrier)),
        "where": carrier.name,
    }


def plan(
    opened: OpenGame,
    units: Sequence[str],
    point: Point,
    finger: float,
    facing: int | None = None,
    correct: bool = False,
    onto: str | None = None,
) -> dict[str, Any]:
    """The `line` to send, and what to draw. One that goes too far has a shorter `instead`."""
    view = _table(opened, [*units, *filter(None, [onto])])
    decision = None if correct else _decision(opened)
    if onto and view.units[onto].at and decision and "load" in decision.verbs:
        men = [view.units[unit] for unit in units if view.units[unit].at]
        if boarding := _boarding(view, decision, men, view.units[onto]):
            return boarding
    if correct:
        movers = {unit: rules_of(view).placer(view, view.units[unit], None) for unit in units}
    else:
        movers = _movers(opened, units)
    if units[0] not in movers:
        raise Illegal(
            f"{view.units[units[0]]} cannot move now. If it stands elsewhere, use Correct."
        )
    verbs = ["place"] if correct else move_verbs(opened)[units[0]]
    drag = _Drag(view, decision, movers, verbs, facing)
    wanted = spot_under(view.table, point)
    to = drag.snapped(wanted, finger)
    if drag.verb_for(to):
        return drag.described(to)
    nearest = at_limit(drag.lead, lambda at: bool(drag.verb_for(at)), wanted, ())
    pull = 0 if view.table.hexes else finger * LIMIT_PULL
    if nearest and math.dist(nearest, wanted) <= pull:
        return drag.described(nearest) | {"limit": True}
    instead = nearest and drag.described(nearest)["line"]
    return drag.described(wanted) | {"legal": False, "instead": instead} | drag.sent(wanted)


class _Drag:
    def __init__(
        self,
        view: View,
        decision: Decision | None,
        movers: Mapping[str, Mover],
        verbs: Sequence[str],
        facing: int | None,
    ) -> None:
        self.view, self.decision, self.verbs, self.facing = view, decision, verbs, facing
        self.lead, *others = movers.values()
        together = verbs in (["move"], ["place"]) and self.lead.unit.at
        self.others = [mover for mover in others if together and mover.unit.at]

    def verb_for(self, to: Point) -> str:
        """The first verb that takes the leading unit there, and a group in its shape, or ""."""
        legs = [(self.lead, to)] if self.view.table.hexes else self._legs(to)
        if not all(mover.allows(at) for mover, at in legs):
            return ""
        if self.decision is None or self.verbs in (["move"], ["place"]):
            return self.verbs[0]
        for verb in self.verbs:
            if _priced(self.view, self.decision, self._line(verb, [(self.lead, to)]))["legal"]:
                return verb
        return ""

    def snapped(self, spot: Point, finger: float) -> Point:
        covers = into_cover(self.view, self.lead.unit, spot, finger * COVER_PULL)
        return next((at for at in covers if self.verb_for(at)), spot)

    def _legs(self, to: Point) -> list[tuple[Mover, Point]]:
        """The others keep their places around the leading unit; on hexes, as nearly as they can."""
        table, legs = self.view.table, [(self.lead, to)]
        for mover in self.others:
            points = (drawn_at(table, at) for at in (mover.unit.spot, self.lead.unit.spot, to))
            x, y = (own - start + end for own, start, end in zip(*points, strict=True))
            spot: Point | None = (round(x, 2), round(y, 2))
            if table.hexes:
                spot, taken = spot_under(table, (x, y)), [at for _, at in legs]
                if spot in taken or not mover.allows(spot):
                    spot = at_limit(mover, mover.allows, spot, taken)
            if spot and spot != mover.unit.at:
                legs.append((mover, spot))
        return legs

    def _line(self, verb: str, legs: Sequence[tuple[Mover, Point]]) -> str:
        facing = "" if self.facing is None else f" facing {self.facing}"
        goes = (f"{mover.unit.tag(self.view.side)} to {spelt(to)}{facing}" for mover, to in legs)
        return f"{verb} {' and '.join(goes)}"

    def _path(self, mover: Mover, to: Point) -> Sequence[Point]:
        if isinstance(mover, Stride) and mover.allows(to):
            return mover.route(to).points
        return (mover.unit.at or to, to)

    def sent(self, to: Point) -> dict[str, Any]:
        """If the spot is only too far: the line that sends them there, a move at a time."""
        who = " ".join(mover.unit.label for mover in (self.lead, *self.others))
        line, reading = f"{self.verbs[-1]} {who} to {spelt(to)}", Reading.of(self.view, cuts=True)
        with suppress(Refusal):
            if self.decision:
                self.decision.check(self.view, self.decision.parse(reading, line))
                return {"line": line, "far": True} if reading.cut else {}
        return {}

    def described(self, to: Point) -> dict[str, Any]:
        table, legs, verb = self.view.table, self._legs(to), self.verb_for(to) or self.verbs[-1]
        paths = [self._path(mover, at) for mover, at in legs]
        length = sum(map(table.separation, paths[0], paths[0][1:]))
        return _priced(self.view, self.decision, self._line(verb, legs)) | {
            "verb": verb,
            "paths": [[drawn_at(table, at) for at in path] for path in paths],
            "distance": table.length(length),
            "where": wording.where(table, to),
        }
