"""Fuel, for the forces that need it: a road burns one point, and a halt in supply fills up."""

from campaigns.theatre.war import WarDraft


def refuel(war: WarDraft, side: int) -> None:
    """At the end of a turn, once supply has been traced."""
    for force in war.army(side):
        halted = not (force.came or force.progress)
        at_source = war.campaign.places[force.place].source == side
        if force.fuel < force.tank and not force.cut and (halted or at_source):
            war.change(force, fuel=force.tank)
            war.confide("note", f"{force.name} fills up with fuel.", side)


def drain(war: WarDraft, side: int, points: int) -> None:
    for force in war.army(side):
        if force.fuel:
            left = war.change(force, fuel=max(force.fuel - points, 0)).fuel
            war.confide("note", f"{force.name} is down to fuel {left} of {force.tank}.", side)


def halt_dry(war: WarDraft) -> None:
    """At the start of a turn. A dry force with no vehicles or guns can still walk."""
    for force in list(war.forces.values()):
        if force.is_dry and war.is_heavy(force):
            war.change(force, delayed=True)
            remedy = "It fills up if it is still in supply tonight"
            if force.cut:
                remedy = "Reopen its supply, or split off those who can walk"
            text = f"{force.name} ({force.label}) has no fuel, and cannot march. {remedy}."
            war.confide("note", text, force.side)
