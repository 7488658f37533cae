"""Corrections as players type them."""

import re

from campaigns.engine.battle_rules import rules_of
from campaigns.engine.corrections import Overrule, Place, SetState
from campaigns.engine.moves import parse_legs
from campaigns.engine.names import find_unit, on_table, pick, split_at
from campaigns.engine.position import Step
from campaigns.engine.units import HIDDEN, Unit
from campaigns.engine.victory import Concede
from campaigns.engine.world import View
from campaigns.errors import Illegal, Unreadable

CORRECTIONS = {
    "place": "place r1 in mill wood | place xr2 at 42,30: where a unit really stands",
    "set": "set r1 STATE | set r1 not STATE | set r1 ok | set r1 strength 3: its real state",
    "remove": "remove xr2: it is a casualty",
    "no sight": "no sight r1 xr2: they cannot see each other",
    "i can see": "i can see xr2 from r1: they can see each other",
    "in range": "in range r1 xr2 | out of range r1 xr2: what your tape says",
    "in cover": "in cover r1 | no cover xr2: what the terrain really gives",
    "concede": "concede: give up the field",
}
_PHRASES = {
    "no sight": ("sight", False),
    "i can see it": ("sight", True),
    "i can see": ("sight", True),
    "sight": ("sight", True),
    "in range": ("range", (True, None)),
    "out of range": ("range", (False, None)),
    "in cover": ("cover", True),
    "no cover": ("cover", False),
    "not in cover": ("cover", False),
}


def parse_correction(
    view: View, line: str, about: tuple[str, ...] = (), fallen_too: bool = False
) -> Step | None:
    """The correction that a line makes, if it is one.

    `about` is the firer and the target last spoken of, which a bare "no sight" refers to.
    With `fallen_too` a ruling may name a casualty, whose shot is about to be taken back.
    """
    verb, _, rest = line.partition(" ")
    if step := rules_of(view).correction(view, line):
        return step
    if line == "concede":
        return Concede(view.side)
    if verb == "place":
        return _place(view, rest)
    if verb == "remove":
        return SetState(on_table(find_unit(view, rest)).id, frozenset(), 0)
    if verb == "set":
        name, state = split_at(rest, ["is", "to"])
        return parse_state(view, on_table(find_unit(view, name)), state, view.rules.states)
    for phrase, (kind, value) in _PHRASES.items():
        if line == phrase or line.startswith(f"{phrase} "):
            units = _units(view, line.removeprefix(phrase), about, phrase, kind)
            return Overrule(
                kind, tuple((u if fallen_too else on_table(u)).id for u in units), value
            )
    return None


def _units(view: View, text: str, about: tuple[str, ...], phrase: str, kind: str) -> list[Unit]:
    wanted = 1 if kind == "cover" else 2
    if not text.strip():
        units = [view.units[unit] for unit in about[-wanted:] if unit in view.units]
    elif wanted == 1:
        units = [find_unit(view, text)]
    else:
        names = split_at(text, ["from", "to", "of", "and", "at"])
        units = [find_unit(view, name) for name in names if name]
        units = units[::-1] if " from " in text else units
    if len(units) != wanted or len({unit.side for unit in units}) != wanted:
        whom = "the unit: " if wanted == 1 else "one unit from each side: "
        raise Unreadable(f"Name {whom}'{phrase} {' '.join(['r1', 'xr2'][:wanted])}'.")
    return units


def _place(view: View, text: str) -> Place:
    legs = parse_legs(view, text, lambda unit: rules_of(view).placer(view, unit, None), None)
    for leg in legs:
        unit = view.units[leg.unit]
        if unit.status in ("support", "waiting"):
            raise Illegal(f"{unit} is not a unit on the table ({unit.status}). Choose another.")
        rules_of(view).placer(view, unit, None).check(leg.to)
    return Place(legs)


def parse_state(view: View, unit: Unit, state: str, allowed: tuple[str, ...]) -> SetState:
    """Read "hits 5", "strength 2", "ok", "lost", or one of the `allowed` marks, or "not" one."""
    full = view.rules.types[unit.type].strength
    if match := re.fullmatch(r"(strength|hits|figures) (\d{1,4})", state):
        if int(match[2]) > full:
            raise Illegal(f"{unit} has a full strength of {full}. Give a number from 0 to {full}.")
        strength = full - int(match[2]) if match[1] == "hits" else int(match[2])
        return SetState(unit.id, unit.marks, strength)
    word = state.removeprefix("not ")
    states = {"ok": "ok", "lost": "lost", "seen": "seen"} | {s: s for s in allowed}
    word = pick(word, states, "state")
    undone = state.startswith("not ")
    if word == "lost":
        return (
            SetState(unit.id, unit.marks, unit.strength)
            if undone
            else SetState(unit.id, frozenset(), 0)
        )
    if word == "ok":
        marks = unit.marks.difference(allowed)
    elif word == "seen":
        marks = unit.marks - {HIDDEN}
    else:
        marks = unit.marks - {word} if undone else unit.marks | {word}
    return SetState(unit.id, marks, unit.strength)
