"""One battle in the diary: who commanded, what they tried, how it went and what came of it."""

from collections import Counter
from collections.abc import Iterator
from itertools import groupby

from campaigns.engine import BattleRecord, counted, listed, worded
from campaigns.sealed import is_sealed
from campaigns.theatre.chart import size_of_force
from solo.drawing.strength import Series, strength_svg
from solo.drawing.table import table_pieces
from solo.game import notes
from solo.history.blocks import Block, Figure, Heading, Items, Paragraph
from solo.history.course import Course, aside, is_note
from solo.history.fought import Fought
from solo.history.honours import deeds
from solo.history.in_the_war import consequences, encounter
from solo.history.phrases import capital, joined, past
from solo.history.tally import brought, size, tally
from solo.history.turning_points import (
    Scene,
    by_turn,
    is_rout,
    named,
    nearest_objectives,
    scenes,
    strengths,
    turning_point,
    turning_words,
)
from solo.history.voice import Voice

# The edge at the bottom of every picture, so that tables lie as the campaign map does.
NORTH_UP = "south"


def account(battle: Fought) -> Iterator[Block]:
    """All but its heading."""
    voice, record = Voice(battle), battle.record
    placed = not (battle.on_form or is_sealed(battle.moments[0].world))
    told = scenes(battle) if placed else []
    yield Paragraph(joined(encounter(battle, voice) if battle.before else _sides(battle, voice)))
    yield Items([_force(battle, side) for side in (0, 1)])
    yield Paragraph(joined([*_aims(battle, voice), *_plans(battle, voice, told)]))
    yield from map(aside, battle.notes_before)
    if battle.on_form:
        if not (battle.notes_before or battle.notes_after):
            yield Paragraph("It was fought away from the program, so only its result is known.")
        yield from map(aside, battle.notes_after)
    elif placed:
        yield from _course(battle, voice, told)
    else:
        yield from _sealed_course(battle)
    if record:
        yield Paragraph(joined(_result(battle, record, voice, told)))
        yield Paragraph(joined(tally(battle.end, record, side).cost for side in (0, 1)))
        if text := joined(consequences(battle, voice)):
            yield Paragraph(text)
    else:
        yield Paragraph("The battle is not over yet.")
    yield from map(aside, () if battle.on_form else battle.notes_after)


def heading(battle: Fought, level: int) -> Heading:
    title = f"Battle {battle.number}: {battle.scenario.name}" if battle.before else "The battle"
    number = battle.number
    return Heading(level, title, 0 if battle.on_form else number, number if battle.record else 0)


def _sides(battle: Fought, voice: Voice) -> Iterator[str]:
    for army, chief in zip(battle.end.scenario.sides, voice.chiefs, strict=True):
        key = "opening.led" if chief else "opening.unled"
        yield voice.say(key, chief=chief, side=army.name, edge=army.edge)


def _force(battle: Fought, side: int) -> Paragraph:
    """The figures are the campaign map's, so any difference from those is accounted for."""
    board, units = battle.end, brought(battle.end, side)
    rules, fielded = board.rules, size(len(units), board.rules.points_of(units))
    kinds = Counter(rules.types[unit.type] for unit in units)
    order = listed(
        f"{count} {kind.name}"
        + f" off the table ({counted(count * kind.points, 'point')})" * kind.support
        for kind, count in sorted(kinds.most_common(), key=lambda pair: pair[0].support)
    )
    text = f"{fielded}: {order}."
    # The true size of an enemy force is a secret of the map.
    if battle.before and (battle.war_is_over or side == battle.player):
        war = battle.before.war
        forces = [war.forces[key] for key in dict.fromkeys(war.members[u.id].force for u in units)]
        if [size_of_force(war, force) for force in forces] != [fielded]:
            whole = (f"{force.name} ({size_of_force(war, force)})" for force in forces)
            text += f" They came from {listed(whole)}."
    return Paragraph(text, board.name(side))


def _aims(battle: Fought, voice: Voice) -> Iterator[str]:
    scenario = battle.end.scenario
    places, holders = (
        listed(o.name for o in scenario.objectives),
        {goal.holder for goal in scenario.objectives},
    )
    if not places:
        yield voice.say("aims.none")
    elif len(holders) == 1 and (holder := holders.pop()) is not None:
        yield voice.of(holder, "aims.held", places=places)
    else:
        yield voice.say("aims.open", places=places)
    for side, army in enumerate(scenario.sides):
        if army.exit_turn:
            yield voice.of(side, "aims.rearguard", turn=army.exit_turn, edge=army.edge)


def _plans(battle: Fought, voice: Voice, told: list[Scene]) -> Iterator[str]:
    """The enemy's as it made them, once the battle is over. Otherwise, where the units went."""
    if len(battle.end.holders) < 2:
        return
    turns = by_turn(told)
    for side in (0, 1):
        plans = battle.plans if battle.record and side == battle.enemy else []
        if plans:
            opening = [plan for turn, plan in plans if turn <= 1] or [plans[0][1]]
            first, last = opening[-1], plans[-1][1]
            key = "aims.plan" if len(first.aims) > 1 else "aims.one_aim"
            yield voice.of(side, key, aims=listed(first.aims), effort=first.effort)
            if last.effort != first.effort:
                runs = [list(run) for _, run in groupby(plans, key=lambda pair: pair[1].effort)]
                yield voice.say("aims.shift", turn=runs[-1][0][0], effort=last.effort)
        elif battle.record and (turn := (battle.end.turn + 1) // 2) in turns:
            near = nearest_objectives(turns[turn][-1].board, side)
            if near:
                ((place, most),) = near.most_common(1)
                key = "aims.weight" if 2 * most > near.total() else "aims.spread"
                yield voice.of(side, key, turn=turn, place=place, places=listed(near))


def _sealed_course(battle: Fought) -> Iterator[Block]:
    """All that is known of a battle by sealed orders: each new order, and what was reported."""
    yield Paragraph("It was fought by sealed orders. These are the enemy's, with the reports.")
    kinds = ("intention", "reveal", "objective", "loss", notes.KIND)
    steps = battle.steps(battle.viewers[0])
    told = [e for step in steps if not step.world.over for e in step.events if e.kind in kinds]
    for own, run in groupby((e for e in told if e.turn), key=lambda e: e.kind == notes.KIND):
        if own:
            yield from (aside(event, f"Turn {event.turn}") for event in run)
            continue
        turns = groupby(run, key=lambda event: event.turn)
        lines = ((turn, joined(worded(e.text, None) for e in some)) for turn, some in turns)
        yield Items([Paragraph(text, f"Turn {turn}") for turn, text in lines])


def _ground_held(battle: Fought) -> Iterator[str]:
    board = battle.end
    for side in (0, 1):
        held = zip(board.scenario.objectives, board.holders, strict=False)
        if places := listed(goal.name for goal, holder in held if holder == side):
            yield f"the {board.name(side)} side held {places}"


def _course(battle: Fought, voice: Voice, told: list[Scene]) -> Iterator[Block]:
    name = f"battle-{battle.number}"
    if not (started := [scene for scene in told if scene.board.turn]):
        return
    yield Figure(f"{name}-start", "At the start.", table_pieces(started[0].board, (), NORTH_UP))
    # The notes from after the end have a place of their own.
    fighting = [scene for scene in told if not (scene.board.over and is_note(scene))]
    yield from Course(voice, fighting).blocks()
    if battle.record and (point := turning_point(told, battle.record.winner)):
        yield Paragraph(joined([turning_words(battle, told, point), _honours(voice, told)]))
        arrows = [event for event in point.events if event.paths]
        pieces = table_pieces(point.board, arrows, NORTH_UP)
        yield Figure(f"{name}-turning-point", f"Turn {max(point.turn, 1)}.", pieces)
    elif battle.record and (honours := _honours(voice, told)):
        yield Paragraph(honours)
    points = [strengths(told, side) for side in (0, 1)]
    if any(len(set(own.values())) > 1 for own in points):
        series = [Series(battle.end.name(side), list(points[side].values())) for side in (0, 1)]
        chart = strength_svg(series, list(points[0]), "")
        yield Figure(f"{name}-strength", "Points left after each turn.", [chart])


def _honours(voice: Voice, told: list[Scene]) -> str:
    if not (done := deeds(told)):
        return ""
    best, board = done[0], told[-1].board
    text = voice.say("honours.battle", unit=named(board, [best.unit]), deeds=best)
    fell = (s.turn for s in told for blow in s.fallen if blow.unit.id == best.unit.id)
    turn = next(fell, None)
    return f"{text[:-1]}, before going down on turn {turn}." if turn else text


def _result(battle: Fought, record: BattleRecord, voice: Voice, told: list[Scene]) -> Iterator[str]:
    board, winner = battle.end, record.winner
    fields = {"turn": record.turns, "reason": past(record.reason, map(board.name, (0, 1)))}
    if told and record.turns:
        yield voice.of(winner or 0, f"result.{'drawn' if winner is None else 'won'}", **fields)
    else:
        sentence = voice.of(winner or 0, f"result.reported{'_draw' * (winner is None)}")
        if told:
            sentence = f"{sentence[:-1]}: {fields['reason']}."
        yield sentence
        if record.turns:
            yield capital(f"the battle had lasted {counted(record.turns, 'turn')}.")
    if held := list(_ground_held(battle)):
        yield voice.say("result.ground", held=", and ".join(held))
    if left := [unit for unit in board.units.values() if unit.status == "withdrawn"]:
        yield voice.say("result.left", units=named(board, left))
    routed = (scene for scene in told if any(map(is_rout, scene.events)))
    if caught := [blow.unit for scene in routed for blow in scene.fallen]:
        yield voice.say("result.caught", units=named(board, caught))
