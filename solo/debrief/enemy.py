"""Who the enemy commander was, what it meant to do, and what it had hidden."""

from collections.abc import Iterator

from campaigns.engine import counted, listed, presenter
from campaigns.sealed.groups import members, true_groups
from campaigns.table import wording
from solo.debrief.battle_log import BattleLog
from solo.history.turning_points import nearest_objectives


def told(log: BattleLog) -> list[str]:
    return [*_commander(log), *_plans(log), *_weight(log), *_hidden(log)]


def told_if_sealed(log: BattleLog) -> list[str]:
    """With no positions known, there is only the plan and what each blind was."""
    start = log.moves[0].after.world
    blinds = (group for group in true_groups(start.view(1 - log.side)) if group.blind)
    hid = (f"{group} hid {members(start, group) or 'nothing'}." for group in blinds)
    return [*_commander(log), *_plans(log), *hid]


def _he(log: BattleLog) -> str:
    return "he" if log.commander else "it"


def _commander(log: BattleLog) -> Iterator[str]:
    if (mind := log.moves[-1].mind) is None:
        yield f"It played as '{log.level}'."
        return
    who, name = mind.personality, log.commander or "Its commander"
    yield f"{name} was {who.name}, at the {log.level} level. {who.about}".strip()


def _plans(log: BattleLog) -> Iterator[str]:
    said, stances = "", dict[int, str]()
    for move in log.moves:
        if (mind := move.mind) is None:
            continue
        if mind.stance:
            stances[mind.turn] = mind.stance
        if mind.plan and (words := str(mind.plan)) != said:
            when = f"From turn {mind.turn}" if mind.turn else "At the start"
            yield f"{when} {_he(log)} meant to {words}."
            said = words
    if stances:
        turns = {s: [t for t in stances if stances[t] == s] for s in stances.values()}
        parts = (f"{s} (turn{'s' * (len(on) > 1)} {listed(on)})" for s, on in turns.items())
        yield f"{'His' if log.commander else 'Its'} stance: {'; '.join(parts)}."


def _weight(log: BattleLog) -> Iterator[str]:
    turn = len(log.turns) // 2
    if nearest := nearest_objectives(log.turns[turn], 1 - log.side):
        shares = (
            f"{counted(count, 'unit')} nearest to {name}" for name, count in nearest.most_common()
        )
        yield f"After turn {turn} {_he(log)} had {listed(shares)}."


def _hidden(log: BattleLog) -> Iterator[str]:
    start, table = log.turns[0], log.end.table
    hidden = [unit for unit in start.army(1 - log.side) if unit.hidden]
    theirs, known = (presenter(start).litter(start.view(s)) for s in (1 - log.side, log.side))
    lines = []
    for unit in hidden:
        never = "; you never found it" if log.end.units[unit.id].hidden else ""
        lines.append(f"  {unit}: {wording.where(table, unit.spot)}{never}")
    lines += [
        f"  {piece.name}: {wording.placing(table, piece)}" for piece in theirs if piece not in known
    ]
    began = f"{_he(log).capitalize()} began with"
    yield from [f"{began} these hidden:", *lines] if lines else [f"{began} nothing hidden."]
