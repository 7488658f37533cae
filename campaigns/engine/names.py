"""Finding the unit or the place that a player typed."""

import re
from collections.abc import Iterable, Mapping, Sequence
from typing import TypeVar

from campaigns.engine.units import Unit, listed, plain
from campaigns.engine.world import View
from campaigns.errors import Ambiguous, Illegal, Unreadable, suggest
from campaigns.table import Feature, Point

T = TypeVar("T")
_NUMBER = r"-?\d{1,6}(?:\.\d+)?"


def pick(text: str, named: Mapping[str, T] | Iterable[tuple[str, T]], what: str) -> T:
    """The one thing that a name, the start of it or one of its words stands for."""
    pairs = list(named.items() if isinstance(named, Mapping) else named)
    wanted = plain(text)
    if not wanted:
        raise Unreadable(f"Name the {what}. {suggest('', (name for name, _ in pairs))}")
    tests = (str.__eq__, str.startswith, lambda name, start: f" {start}" in name)
    for fits in tests:
        found = [(name, item) for name, item in pairs if fits(plain(name), wanted)]
        if found and all(item == found[0][1] for _, item in found):
            return found[0][1]
        if found:
            names = " or ".join(name for name, _ in found[:6])
            raise Ambiguous(f"'{text}' could be {names}. Type more of the name.")
    raise Unreadable(f"There is no {what} '{text}'. {suggest(text, (name for name, _ in pairs))}")


def find_unit(view: View, text: str, side: int | None = None) -> Unit:
    """A known unit by label, id or name. With no side, "r1" is one's own and "xr1" the enemy's."""
    wanted = plain(text)
    units = [unit for unit in view.units.values() if side in (None, unit.side)]
    for unit in units:
        if wanted in (unit.tag(view.side), plain(unit.id)):
            return unit
    if side is not None and (bare := [unit for unit in units if unit.label == wanted]):
        return bare[0]
    if re.fullmatch(r"[a-z]{1,4}\d+", wanted):
        tags = [unit.tag(view.side) for unit in units if unit.status != "lost"]
        whose = "You have no unit" if side == view.side else "You know of no unit"
        raise Unreadable(f"{whose} '{text}'. {suggest(text, tags)}")
    mine = [unit for unit in units if unit.side == view.side and plain(unit.name) == wanted]
    return mine[0] if len(mine) == 1 else pick(text, ((u.name, u) for u in units), "unit")


def _run(a: int, b: int) -> range:
    return range(min(a, b), max(a, b) + 1)


def find_units(view: View, text: str, side: int | None = None) -> list[Unit]:
    """Units from "r1 r2", "r1, r2 and h1", "r1-r4", a group's name or one unit's."""
    text = re.sub(
        r"\b([a-z]+)(\d{1,3})-\1?(\d{1,3})\b",
        lambda m: " ".join(f"{m[1]}{n}" for n in _run(int(m[2]), int(m[3]))),
        text.casefold(),
    )
    found: list[Unit] = []
    for part in filter(str.strip, re.split(r",|\band\b", text)):
        words = part.split()
        names = (plain(part), re.sub(r"^(?:your|my) | squad$", "", plain(part)))
        if group := [u for u in view.friends if u.group and plain(u.group) in names]:
            found += group
        elif all(re.fullmatch(r"[a-z]{1,4}\d+", word) for word in words):
            found += [find_unit(view, word, side) for word in words]
        else:
            found.append(find_unit(view, part.strip(), side))
    if not found:
        labels = listed(
            unit.label
            for unit in list(view.units.values())
            if unit.side == view.side and unit.status != "lost"
        )
        raise Unreadable(f"Name a unit by its label. Yours are {labels}.")
    return list({unit.id: unit for unit in found}.values())


def on_table(unit: Unit) -> Unit:
    if unit.status != "table":
        raise Illegal(f"{unit} is not on the table ({unit.status}). Choose another unit.")
    return unit


def tape_unit(word: str | None) -> str | None:
    return word and ("cm" if word == "cm" else "in")


def find_place(view: View, text: str, unit_first: bool = False) -> Feature | Point:
    """Coordinates, a grid square, a terrain piece, an objective, or where a unit stands.

    "h1" may be a square or a label: it is the square, unless `unit_first`.
    """
    table, text = view.table, text.strip()
    if match := re.fullmatch(rf"({_NUMBER})\s*[,@ ]\s*({_NUMBER}) ?(cm|in|inches|\")?", text):
        # Bare coordinates are the rules' own, as in the JSON; with a unit they are off the tape.
        each = table.from_tape(1, tape_unit(match[3])) if match[3] else 1
        point = (round(float(match[1]) * each, 2), round(float(match[2]) * each, 2))
        if not table.contains(point):
            raise Illegal(
                f"{spelt(point)} is off the table, which is {table.width:g} east by "
                f"{table.depth:g} north. Measure from the south-west corner."
            )
        return point
    tagged = {unit.tag(view.side): unit.spot for unit in view.on_table()}
    if unit_first and plain(text) in tagged:
        return tagged[plain(text)]
    if square := table.parse_square(text):
        return square
    named: dict[str, Feature | Point] = {o.name: o.at for o in view.scenario.objectives}
    named |= {feature.name: feature for feature in table.features}
    for unit in view.on_table():
        if plain(text) == unit.tag(view.side) or (plain(text) == plain(unit.name)):
            return named.get(text, unit.spot)
    if re.fullmatch(r"[a-z]\d+", text.casefold()):
        last = table.square((table.width, table.depth))
        raise Unreadable(f"There is no square {text.upper()}. They run from A1 to {last}.")
    return pick(text, named, "place")


def find_spot(view: View, text: str) -> Point:
    place = find_place(view, text)
    return view.table.centre(place) if isinstance(place, Feature) else place


def spelt(point: Point) -> str:
    return f"{point[0]:g},{point[1]:g}"


def split_at(text: str, words: Sequence[str]) -> tuple[str, str]:
    """The text before and after the first of some words; failing them, after its first word."""
    if match := re.search(rf"(?:^|\s)(?:{'|'.join(words)})(?:\s|$)", text):
        return text[: match.start()].strip(), text[match.end() :].strip()
    first, _, rest = text.strip().partition(" ")
    return first, rest
