"""The orders that a side gives on the map. Each is secret until the forces march."""

from campaigns.engine import Agenda, Dice, Done, ForSide, counted, listed
from campaigns.errors import Illegal
from campaigns.theatre.routes import march_turns, next_stop
from campaigns.theatre.war import MARCHES, Force, Front, WarDraft, WarView

_WORDS = {
    "move": "move to {place}",
    "attack": "attack {place}",
    "dig": "dig in",
    "rest": "rest",
    "scout": "scout",
    "hold": "hold",
}


def _needs(view: WarView, layer: str, verb: str) -> None:
    if not view.campaign.plays(layer):
        raise Illegal(
            f"This campaign is played without {layer}, so '{verb}' is no order in it. Give another."
        )


def _own(view: WarView, ids: tuple[str, ...]) -> list[Force]:
    if not ids or len(set(ids)) < len(ids) or any(key not in view.forces for key in ids):
        labels = listed(force.label for force in view.forces.values())
        raise Illegal(f"Name each force once, and only your own: {labels}.")
    return [view.forces[key] for key in ids]


class MapOrder(ForSide, tag="theatre.MapOrder"):
    """An order on the map."""


class Directive(MapOrder, tag="theatre.Directive"):
    """What some forces will do this turn: one of `_WORDS`, with a `place` if it is a march."""

    verb: str
    forces: tuple[str, ...]
    place: str = ""

    def say(self, view: WarView) -> str:
        labels = " ".join(view.forces[key].label for key in self.forces)
        if not self.place:
            return f"{self.verb} {labels}"
        name = view.place_name(self.place)
        return f"move {labels} to {name}" if self.verb == "move" else f"attack {name} with {labels}"

    def label(self, view: Front) -> str:
        forces = [view.forces[key] for key in self.forces]
        what = _WORDS[self.verb].format(place=self.place and view.place_name(self.place))
        turns = max(march_turns(view, force, self.place) for force in forces) if self.place else 1
        names = listed(f"{force.name} ({force.label})" for force in forces)
        return f"{names}: {what}" + (f" ({counted(turns, 'turn')})" if turns > 1 else "")

    def actors(self) -> tuple[str, ...]:
        return self.forces

    def aim(self) -> str | None:
        return self.place or None

    def check(self, view: WarView) -> None:
        forces, marches = _own(view, self.forces), self.verb in MARCHES
        if self.verb not in _WORDS or (self.place in view.campaign.places) != marches:
            raise Illegal("That is not an order on this map. Type 'help' for those that are.")
        if layer := {"dig": "fieldworks", "scout": "fog"}.get(self.verb):
            _needs(view, layer, self.verb)
        for force in forces:
            if marches:
                self._vet_march(view, force)
            elif self.verb == "rest" and force.cut:
                raise Illegal(f"{force.name} is cut off, and cannot rest. Reopen its supply first.")

    def _vet_march(self, view: WarView, force: Force) -> None:
        there, near = view.place_name(self.place), view.campaign.links[force.place]
        if force.place == self.place:
            raise Illegal(f"{force.name} is at {there} already. To stay, 'hold {force.label}'.")
        stop = next_stop(view, force, self.place)
        if self.verb == "attack" and self.place not in near:
            raise Illegal(
                f"{force.name} can attack only next to {view.place_name(force.place)}: "
                f"{listed(map(view.place_name, near))}. Move it closer first."
            )
        if stop is None or (self.verb == "attack" and stop != self.place):
            if view.is_heavy(force):
                raise Illegal(
                    f"{force.name} has vehicles or guns, which cannot go that way to {there}. "
                    f"Leave them behind with 'split {force.label} heavy', or go elsewhere."
                )
            raise Illegal(f"{force.name} cannot go that way to {there}. Choose another place.")

    def run(self, world: WarDraft, dice: Dice) -> Agenda:
        world.confide("order", f"{self.label(world)}.", self.side)
        for force in map(world.forces.__getitem__, self.forces):
            stops = [
                place and next_stop(world, force, place) for place in (force.target, self.place)
            ]
            progress = force.progress if stops[0] == stops[1] else 0
            world.change(force, order=self.verb, target=self.place, progress=progress, ordered=True)
        return ()


class Split(MapOrder, tag="theatre.Split"):
    """Some units leave a force, and form a new one in the same place."""

    force: str
    units: tuple[str, ...]

    def say(self, view: WarView) -> str:
        labels = " ".join(view.campaign.units[unit].label for unit in self.units)
        return f"split {view.forces[self.force].label} {labels}"

    def label(self, view: WarView) -> str:
        force = view.forces[self.force]
        return f"{force.name} ({force.label}): detach {listed(view.campaign.named(self.units))}"

    def actors(self) -> tuple[str, ...]:
        return (self.force,)

    def check(self, view: WarView) -> None:
        _needs(view, "regrouping", "split")
        (force,) = _own(view, (self.force,))
        if len(view.forces) >= (most := view.campaign.number("most_forces")):
            raise Illegal(f"A side may have {counted(most, 'force')}. Merge two of yours first.")
        if len(set(self.units)) < len(self.units) or not set(self.units) <= set(
            view.serving(force)
        ):
            raise Illegal(f"Only the units of {force.name} can leave it. Name each of them once.")
        leaving = [unit in self.units for unit in view.fighters(force)]
        if all(leaving) or not any(leaving):
            raise Illegal("Each part needs a unit that is fit to fight. Split it differently.")

    def run(self, world: WarDraft, dice: Dice) -> Agenda:
        old, side = world.forces[self.force], self.side
        world.set(raised=tuple(n + (s == side) for s, n in enumerate(world.raised)))
        number = world.raised[side]
        key, name = f"{world.campaign.sides[side].id}:f{number}", f"Detachment {number}"
        new = old.but(id=key, label=f"f{number}", name=name, size=len(self.units), deputies=())
        new = new.but(leader=next(iter(old.deputies), None))
        world.forces[key] = new.but(order="hold", target="", progress=0, ordered=False)
        world.change(old, size=old.size - new.size, deputies=old.deputies[1:])
        for unit in self.units:
            world.amend(unit, force=key)
        units = listed(world.campaign.named(self.units))
        world.confide("order", f"{name} ({new.label}) is formed from {old.name}: {units}.", side)
        return ()


class Merge(MapOrder, tag="theatre.Merge"):
    """Forces in one place join the first of them, which takes on the worst of their state."""

    forces: tuple[str, ...]

    def say(self, view: WarView) -> str:
        return "merge " + " ".join(view.forces[key].label for key in self.forces)

    def label(self, view: Front) -> str:
        first, *others = (view.forces[key] for key in self.forces)
        return f"{first.name} ({first.label}): take in {listed(force.name for force in others)}"

    def actors(self) -> tuple[str, ...]:
        return self.forces

    def check(self, view: WarView) -> None:
        _needs(view, "regrouping", "merge")
        forces = _own(view, self.forces)
        if len(forces) < 2 or len({force.place for force in forces}) > 1:
            raise Illegal("Merging takes two forces in the same place. Move them together first.")

    def run(self, world: WarDraft, dice: Dice) -> Agenda:
        world.confide("order", f"{self.label(world)}.", self.side)
        forces = [world.forces[key] for key in self.forces]
        leaders = [one for force in forces for one in (force.leader, *force.deputies) if one]
        first = world.change(
            forces[0],
            size=sum(force.size for force in forces),
            leader=next(iter(leaders), None),
            deputies=tuple(leaders[1:]),
            fatigue=max(force.fatigue for force in forces),
            cut=max(force.cut for force in forces),
            dug=any(force.dug for force in forces),
            delayed=any(force.delayed for force in forces),
            motorised=all(force.motorised for force in forces),
            tank=min((force.tank for force in forces if force.tank), default=0),
            fuel=min((force.fuel for force in forces if force.tank), default=0),
            progress=0,
        )
        for force in forces[1:]:
            for unit in world.serving(force):
                world.amend(unit, force=first.id)
            del world.forces[force.id]
        return ()


class EndOrders(Done, MapOrder, tag="theatre.EndOrders"):
    def label(self, view: WarView) -> str:
        return "Finish giving orders"

    def run(self, world: WarDraft, dice: Dice) -> Agenda:
        return ()
