"""Both sides' forces move together."""

from itertools import product

from campaigns.engine import Agenda, Dice, Step
from campaigns.theatre.routes import crossing, next_stop, stops
from campaigns.theatre.war import MARCHES, Force, War, WarDraft


class March(Step, tag="theatre.March"):
    def run(self, world: WarDraft, dice: Dice) -> Agenda:
        steps = {f.id: stop for f in list(world.forces.values()) if (stop := _set_out(world, f))}
        ways = {key: stops(world, world.forces[key], world.forces[key].target) for key in steps}
        _stop_crossings(world, steps)
        _catch_leavers(world, steps)
        _advance(world, steps, "marches")
        # The motorised go a second road, unless the first has brought them to the enemy.
        onward = {
            key: ways[key][1]
            for key, force in world.forces.items()
            if key in steps and ways[key][1:] and not world.at(force.place, 1 - force.side)
        }
        _stop_crossings(world, onward)
        _advance(world, onward, "drives on")
        return ()


def _advance(war: WarDraft, steps: dict[str, str], verb: str) -> None:
    for key, stop in steps.items():
        force = war.forces[key]
        fuel = max(force.fuel - 1, 0)
        war.change(force, place=stop, came=force.place, progress=0, dug=False, fuel=fuel)
        way = f"from {war.place_name(force.place)} to {war.place_name(stop)}"
        war.confide("move", f"{force.name} {verb} {way}.", force.side)
    for force in war.forces.values():
        if not war.at(force.place, 1 - force.side):
            take(war, force.place, force.side)


def take(war: WarDraft, place: str, side: int) -> None:
    if war.holders[place] != side:
        war.holders[place] = side
        war.tell("objective", f"The {war.name(side)} side takes {war.place_name(place)}.", side)


def _set_out(war: WarDraft, force: Force) -> str | None:
    """The place that a force will reach this turn, if any."""
    if force.order not in MARCHES or force.delayed:
        return None
    if (stop := next_stop(war, force, force.target)) is None:
        war.change(force, order="hold", target="", progress=0)
        war.confide("move", f"{force.name} has no way on, and halts.", force.side)
        return None
    if force.progress + 1 >= crossing(war, force.side, war.is_heavy(force), force.place, stop):
        return stop
    war.change(force, progress=force.progress + 1, dug=False)
    war.confide("move", f"{force.name} is still on its way to {war.place_name(stop)}.", force.side)
    return None


def _stop_crossings(war: WarDraft, steps: dict[str, str]) -> None:
    """Of two columns that meet on a road, the slower or else the smaller is stopped at its end."""
    for a, b in product(war.army(0), war.army(1)):
        if steps.get(a.id) == b.place and steps.get(b.id) == a.place:
            columns = [
                [f for f in war.at(one.place, one.side) if steps.get(f.id) == other.place]
                for one, other in ((a, b), (b, a))
            ]
            # Turn about settles a dead heat, so that it favours neither side.
            ranked = columns if war.turn % 2 else columns[::-1]
            for force in min(ranked, key=lambda column: _drive(war, column, steps)):
                war.change(force, caught="crossing")
                del steps[force.id]


def _drive(war: War, column: list[Force], steps: dict[str, str]) -> tuple[int, int]:
    turns = max(crossing(war, f.side, war.is_heavy(f), f.place, steps[f.id]) for f in column)
    return -turns, sum(len(war.fighters(force)) for force in column)


def _catch_leavers(war: WarDraft, steps: dict[str, str]) -> None:
    """An attack catches those who are giving up its target, and they fight as a rearguard."""
    if not war.campaign.plays("missions"):
        return
    for attacker in [f for f in war.forces.values() if f.order == "attack" and f.id in steps]:
        place, side = steps[attacker.id], 1 - attacker.side
        if any(steps.get(force.id, force.place) == place for force in war.army(side)):
            continue
        for force in war.at(place, side):
            if force.order == "move" and war.holders[steps[force.id]] == side:
                war.change(force, caught="leaving")
                del steps[force.id]
