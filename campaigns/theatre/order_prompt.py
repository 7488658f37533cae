"""The prompt for a side's map orders: what it may give, and how a typed one is read."""

import re
from collections.abc import Iterator, Sequence
from itertools import combinations
from typing import ClassVar

from campaigns.engine import Agenda, Decision, Order, listed
from campaigns.engine.names import pick
from campaigns.engine.units import plain
from campaigns.errors import Illegal, Refusal, Unreadable, suggest
from campaigns.theatre.orders import Directive, EndOrders, MapOrder, Merge, Split
from campaigns.theatre.war import MARCHES, Force, War, WarView


class MapOrders(Decision, tag="theatre.MapOrders"):
    verbs: ClassVar[dict[str, str]] = {
        "move": "move f1 f2 to hullari: march, for as many turns as it takes",
        "attack": "attack hullari with f1 f2: a prepared attack on a neighbouring place",
        "dig": "dig f1: dig in, for trenches from next turn on",
        "rest": "rest f1: shed fatigue, mend damage and draw replacements",
        "scout": "scout f1: stay, and learn the truth of the places nearby",
        "hold": "hold f1: stay, ready to march to a battle next door",
        "split": "split f1 | split f1 heavy | split f1 maxim, rifle 2: detach half, or those units",
        "merge": "merge f1 f2: join forces that are in one place",
        "done": "done: finish; a force without a new order keeps its last",
    }

    def text(self, view: WarView) -> str:
        idle = [f.label for f in view.forces.values() if f.order == "hold" and not f.ordered]
        waiting = f" Holding unless ordered: {listed(idle)}." if idle else ""
        return f"{view.name(self.side)} orders for turn {view.turn}.{waiting}"

    def options(self, view: WarView) -> Sequence[Order]:
        return [EndOrders(self.side), *(o for o in self._candidates(view) if o.allowed(view))]

    def _candidates(self, view: WarView) -> Iterator[MapOrder]:
        side, reported = self.side, {sighting.place for sighting in view.sightings}
        for force in view.forces.values():
            for place in view.campaign.links[force.place]:
                if place in reported:
                    yield Directive(side, "attack", (force.id,), place)
                yield Directive(side, "move", (force.id,), place)
                if place not in reported and view.holders[place] == 1 - side:
                    yield Directive(side, "attack", (force.id,), place)
            for verb in ("dig", "rest", "scout", "hold"):
                yield Directive(side, verb, (force.id,))
            for units in dict.fromkeys((half(view, force), heavy_part(view, force))):
                yield Split(side, force.id, units)
        for a, b in combinations(view.forces, 2):
            yield Merge(side, (a, b))

    def then(self, order: Order) -> Agenda:
        return () if order.ends_phase else (self,)

    def stands(self, world: War) -> bool:
        return bool(world.army(self.side))

    def default(self, view: WarView) -> Order | None:
        return EndOrders(self.side)

    def forced(self, view: WarView) -> Order | None:
        return None

    def check(self, view: WarView, order: Order) -> None:
        if not isinstance(order, MapOrder) or order.side != self.side:
            raise Illegal(f"That is not an order on the map. {self.remedy(view)}")
        order.check(view)

    def read(self, view: WarView, verb: str, rest: str) -> Order | None:
        if verb == "done":
            return None
        if verb in MARCHES:
            return self._march(view, verb, rest)
        if verb == "split":
            return self._split(view, rest)
        if verb == "merge":
            return Merge(self.side, find_forces(view, re.sub(r" (with|into) ", " and ", rest)))
        who = re.sub(r"^in\b|\bin$", "", rest) if verb == "dig" else rest
        return Directive(self.side, verb, find_forces(view, who))

    def _march(self, view: WarView, verb: str, rest: str) -> Order:
        """Reads "PLACE with FORCES", "FORCES to PLACE", or either without its joining word."""
        words = rest.split()
        cuts = [(words[:i], words[i:]) for i in range(len(words))]
        for i, word in enumerate(words):
            if word == "with":
                cuts.insert(0, (words[i + 1 :], words[:i]))
            elif word in ("to", "at", "on"):
                cuts.insert(0, (words[:i], words[i + 1 :]))
        if len(cuts) == len(words):
            # The likeliest reading goes first, because its refusal is the one that is shown.
            labels = re.match(r"(?:(?:f\d+,?|all|and)(?: |$))*", rest)
            assert labels is not None
            cuts.insert(0, (labels[0].split(), rest[labels.end() :].split()))
        refusals = []
        for who, where in cuts:
            try:
                place = find_place(view, " ".join(where))
                near = [f.id for f in view.forces.values() if place in view.campaign.links[f.place]]
                alone = not who and verb == "attack" and len(near) == 1
                forces = tuple(near) if alone else find_forces(view, " ".join(who))
                return Directive(self.side, verb, forces, place)
            except Refusal as refusal:
                refusals.append(refusal)
        raise refusals[0]

    def _split(self, view: WarView, rest: str) -> Order:
        """Reads a force, and then "half", "heavy", or units by label or name."""
        found = re.fullmatch(r"(f\d+)\b,? ?(.*)", rest) or re.fullmatch(
            r"(.*?) ?\b((?:heavy|half|[a-z]{1,3}\d+)\b.*|)", rest
        )
        first, *others = find_forces(view, found[1] if found else rest)
        if others:
            raise Illegal("Only one force splits at a time. Name one.")
        force, who = view.forces[first], found[2] if found else ""
        if who in ("", "half"):
            return Split(self.side, first, half(view, force))
        if who == "heavy":
            if not view.is_heavy(force):
                raise Illegal(f"{force.name} has no vehicles or guns. Name the units to detach.")
            return Split(self.side, first, heavy_part(view, force))
        return Split(self.side, first, _find_units(view, force, who))


def _find_units(view: WarView, force: Force, text: str) -> tuple[str, ...]:
    units = list(map(view.unit, view.serving(force)))
    labels, found = {unit.label: unit.id for unit in units}, []
    for part in filter(None, map(str.strip, re.split(r",|\band\b", text))):
        if squad := [unit.id for unit in units if plain(unit.group) == plain(part)]:
            found += squad
        elif not re.fullmatch(r"([a-z]{1,3}\d+ ?)+", part):
            found.append(
                pick(part, [(u.name, u.id) for u in units], f"unit of {force.name} called")
            )
        elif unknown := [word for word in part.split() if word not in labels]:
            raise Unreadable(f"{force.name} has no unit '{unknown[0]}'. It has {listed(labels)}.")
        else:
            found += [labels[word] for word in part.split()]
    return tuple(dict.fromkeys(found))


def half(view: WarView, force: Force) -> tuple[str, ...]:
    """Half of a force's fit units: whole squads where it has several, else every other unit."""
    units = view.fighters(force)
    groups = list(dict.fromkeys(group for unit in units if (group := view.unit(unit).group)))
    if len(groups) > 1:
        return tuple(unit for unit in units if view.unit(unit).group in groups[1::2])
    return tuple(units[1::2])


def heavy_part(view: WarView, force: Force) -> tuple[str, ...]:
    return tuple(filter(view.campaign.is_heavy, view.serving(force)))


def find_forces(view: WarView, text: str) -> tuple[str, ...]:
    """Forces from "f1 f2", "f1 and cavalry" or "all". A side with one force need not name it."""
    labels = {force.label: force.id for force in view.forces.values()}
    names = [(force.name, force.id) for force in view.forces.values()]
    if text.strip() == "all" or (not text.strip() and len(labels) == 1):
        return tuple(view.forces)
    found = []
    for part in filter(str.strip, re.split(r",|\band\b", text)):
        if not all(re.fullmatch(r"[fx]\d+", word) for word in part.split()):
            found.append(pick(part.strip(), names, "force of yours called"))
            continue
        for word in part.split():
            if word not in labels:
                raise Unreadable(f"You have no force '{word}'. {suggest(word, labels)}")
            found.append(labels[word])
    if not found:
        raise Unreadable(f"Name a force by its label. Yours are {listed(labels)}.")
    return tuple(dict.fromkeys(found))


def find_place(view: WarView, text: str) -> str:
    """A place by its name, or by the label of a force or a report there."""
    places = view.campaign.places
    labels = {force.label: force.place for force in view.forces.values()}
    labels |= {sighting.label: sighting.place for sighting in view.sightings}
    if text in places:
        return text
    return labels.get(plain(text)) or pick(text, [(p.name, p.id) for p in places.values()], "place")
