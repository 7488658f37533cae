"""Who the enemy commander was, what it meant to do, and what it had hidden."""

from collections import Counter
from collections.abc import Iterator

from ai.plans import in_words
from campaigns.engine import counted, listed, presenter
from solo.debrief.course import Course


def told(course: Course) -> list[str]:
    return [*_commander(course), *_plans(course), *_weight(course), *_hidden(course)]


def _commander(course: Course) -> Iterator[str]:
    if (mind := course.moves[-1].mind) is None:
        yield f"It played as '{course.level}'."
        return
    who = mind.personality
    yield f"Its commander was {who.name}, at the {course.level} level. {who.about}".strip()


def _plans(course: Course) -> Iterator[str]:
    said, stances = "", dict[int, str]()
    for move in course.moves:
        if (mind := move.mind) is None:
            continue
        if mind.stance:
            stances[mind.turn] = mind.stance
        if mind.plan and (words := in_words(move.after.world, mind.plan)) != said:
            when = f"From turn {mind.turn}" if mind.turn else "At the start"
            yield f"{when} it meant to {words}."
            said = words
    if stances:
        turns = {s: [t for t in stances if stances[t] == s] for s in stances.values()}
        parts = (f"{s} (turn{'s' * (len(on) > 1)} {listed(on)})" for s, on in turns.items())
        yield f"Its stance: {'; '.join(parts)}."


def _weight(course: Course) -> Iterator[str]:
    turn = len(course.turns) // 2
    world = course.turns[turn]
    army, objectives = world.army(1 - course.side), world.scenario.objectives
    if army and objectives:
        nearest = Counter(
            min(objectives, key=lambda o: world.table.distance(unit.spot, o.at)).name
            for unit in army
        )
        shares = (
            f"{counted(count, 'unit')} nearest to {name}" for name, count in nearest.most_common()
        )
        yield f"After turn {turn} it had {listed(shares)}."


def _hidden(course: Course) -> Iterator[str]:
    start, table = course.turns[0], course.end.table
    hidden = [unit for unit in start.army(1 - course.side) if unit.hidden]
    theirs, known = (presenter(start).litter(start.view(s)) for s in (1 - course.side, course.side))
    lines = []
    for unit in hidden:
        never = "; you never found it" if course.end.units[unit.id].hidden else ""
        lines.append(f"  {unit}: {table.where(unit.spot)}{never}")
    lines += [f"  {piece.name}: {table.placing(piece)}" for piece in theirs if piece not in known]
    yield from (
        ["It began with these hidden:", *lines] if lines else ["It began with nothing hidden."]
    )
