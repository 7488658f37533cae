"""What a side knows of the calendar: in words for the player, and in units for the opponent."""

from campaigns.engine import counted, listed
from campaigns.theatre.campaign import Fixture, Formation
from campaigns.theatre.war import PRESENT, RECOVERING, Front, WarView


def pending(front: Front) -> list[Fixture]:
    """What has yet to happen. A view's calendar has only what its side was told."""
    return [fixture for fixture in front.campaign.calendar if fixture.key not in front.passed]


def due_turn(front: Front, fixture: Fixture) -> int | None:
    """The turn for which something is set, or None while it hangs on a condition."""
    when = fixture.when
    if fixture.key in front.met:
        return max(front.met[fixture.key] + when.delay, front.turn + 1)
    timed = not (when.falls or when.battles) and when.cut_off is None
    return when.turn + when.delay if timed else None


def expected(view: WarView, side: int) -> list[tuple[int, Formation]]:
    """The forces that are known to be on their way to a side, each with the turn that it is due."""
    return [
        (turn, fixture.formation)
        for fixture in pending(view)
        if fixture.side == side and fixture.formation and (turn := due_turn(view, fixture))
    ]


def enemy_units(view: WarView) -> list[str]:
    """The units that the enemy is known to have brought to the war, less those known to have left.

    Replacements are not among them. A secret arrival counts once it has been met in battle.
    """
    campaign, enemy = view.campaign, view.campaign.sides[1 - view.side]
    units = [unit for force in enemy.formations for unit in force.units]
    units += [s.unit for battle in view.battles for s in battle.units if s.side != view.side]
    done = [f for f in campaign.calendar if f.side == 1 - view.side and f.key in view.passed]
    units += [unit for fixture in done if fixture.formation for unit in fixture.units]
    gone = {unit for f in done if not f.formation for unit in f.units}.union(enemy.pool)
    return [unit for unit in dict.fromkeys(units) if unit not in gone]


def timetable(view: WarView) -> list[str]:
    """A line for each thing to come, the soonest first."""
    coming = sorted(pending(view), key=lambda fixture: due_turn(view, fixture) or 999)
    return [f"{_when(view, one)}: {_what(view, one)}." for one in coming if not _is_moot(view, one)]


def _is_moot(view: WarView, fixture: Fixture) -> bool:
    """Whether it withdraws units of this side's that are all out of the war already."""
    gone = {key for key, m in view.members.items() if m.state not in (PRESENT, RECOVERING)}
    return fixture.kind == "withdrawal" and gone.issuperset(fixture.units)


def _when(view: WarView, fixture: Fixture) -> str:
    when = fixture.when
    if turn := due_turn(view, fixture):
        return f"Turn {turn}{view.campaign.dated(turn)}"
    parts = []
    if when.falls:
        to = "" if when.to is None else f" to the {view.name(when.to)} side"
        parts.append(f"{view.place_name(when.falls)} falls{to}")
    if when.cut_off is not None:
        parts.append(f"any {view.name(when.cut_off)} force is cut off")
    if when.battles:
        parts.append(f"battle {when.battles} has been fought")
    later = f"{counted(when.delay + 1, 'turn')} after" if when.delay else "Once"
    return f"{later} {listed(parts)}" + (f", from turn {when.turn}" if when.turn else "")


def _what(view: WarView, fixture: Fixture) -> str:
    whose = "" if fixture.side in (None, view.side) else "the enemy's "
    size = counted(len(fixture.units), "unit")
    if fixture.formation:
        return (
            f"{whose}{fixture.name} arrives at {view.place_name(fixture.formation.place)} ({size})"
        )
    if fixture.card:
        return fixture.name + (f", for {fixture.lasts} turns" if fixture.lasts > 1 else "")
    if fixture.kind == "withdrawal":
        return f"{whose}{fixture.name} is withdrawn"
    return f"{whose}replacements {'are sent elsewhere' if fixture.leaves else 'arrive'} ({size})"
