"""One battle in the diary: what was at stake, how it went, where it turned and what it cost."""

from collections import Counter
from collections.abc import Iterator

from campaigns.engine import BattleRecord, Board, Event, Unit, counted, listed, worded
from campaigns.engine.scoring import fielded, losses
from campaigns.sealed import is_sealed
from campaigns.table import Point
from solo.drawing.strength import Series, strength_svg
from solo.drawing.table import table_pieces
from solo.history.blocks import Block, Figure, Heading, Items, Paragraph
from solo.history.chronicle import Fought
from solo.history.turning_points import Scene, by_turn, scenes, turning_point

# The edge at the bottom of every picture, so that tables lie as the campaign map does.
NORTH_UP = "south"


def account(battle: Fought) -> Iterator[Block]:
    scenario, record = battle.scenario, battle.record
    title = f"Battle {battle.number}: {scenario.name}" if battle.before else "The battle"
    yield Heading(3 if battle.before else 2, title, 0 if battle.on_form else battle.number)
    if battle.before:
        yield Paragraph(scenario.briefing)
    yield Paragraph(" ".join(_stakes(battle)), "At stake")
    yield Paragraph(" ".join(_forces(battle)), "The forces")
    if battle.on_form:
        yield Paragraph("It was fought away from the program, so only its result is known.")
    elif is_sealed(battle.moments[0].world):
        yield from _sealed_course(battle)
    else:
        yield from _course(battle)
    if record:
        after = f" after {counted(record.turns, 'turn')}" if record.turns else ""
        result = battle.verdict
        yield Paragraph(f"{result[0].upper()}{result[1:]}{after}: {record.reason}.", "The result")
        yield Paragraph(" ".join(_cost(battle, record, side) for side in (0, 1)), "The cost")
    else:
        yield Paragraph("The battle is not over yet.")


def _stakes(battle: Fought) -> Iterator[str]:
    scenario = battle.scenario
    if battle.before:
        war, site = battle.before.war, battle.before.site
        place, holder = war.campaign.places[site], war.holders[site]
        held = "nobody" if holder is None else f"the {war.name(holder)} side"
        yield f"{place.name}, worth {counted(place.value, 'point')}, was held by {held}."
        for side, faction in enumerate(war.campaign.sides):
            if site in faction.goals:
                yield f"The {faction.name} side needed it to win the war."
            if place.source == side:
                yield f"{faction.name} supplies came through it."
    for army in scenario.sides:
        if army.exit_turn:
            yield f"The {army.name} rearguard had to last until turn {army.exit_turn} and get away."
    if scenario.objectives:
        yield f"The fight was for {listed(objective.name for objective in scenario.objectives)}."
    else:
        yield "There was no ground to win, only the enemy to beat."


def _forces(battle: Fought) -> Iterator[str]:
    scenario, board = battle.scenario, battle.moments[0].world
    for side, army in enumerate(scenario.sides):
        kinds = Counter(scenario.rules.types[u.type].name for u in scenario.units if u.side == side)
        order = listed(f"{count} {kind}" for kind, count in kinds.most_common())
        points = counted(fielded(board, side), "point")
        yield f"{army.name}, from the {army.edge}: {order} ({points})."


def _sealed_course(battle: Fought) -> Iterator[Block]:
    """All that is known of a battle by sealed orders: each new order, and what was reported."""
    yield Paragraph("It was fought by sealed orders.")
    turns: dict[int, list[str]] = {}
    for step in battle.steps(battle.viewers[0]):
        for event in step.events:
            if event.turn and event.kind in ("intention", "reveal", "objective", "loss"):
                turns.setdefault(event.turn, []).append(worded(event.text, None))
    if turns:
        yield Items([Paragraph(" ".join(told), f"Turn {turn}") for turn, told in turns.items()])


def _course(battle: Fought) -> Iterator[Block]:
    told, name = scenes(battle), f"battle-{battle.number}"
    if not (started := [scene for scene in told if scene.board.turn]):
        return
    yield Figure(f"{name}-start", "At the start.", table_pieces(started[0].board, (), NORTH_UP))
    turns, lines, contact = by_turn(told), [], False
    # Reserves come as a turn begins, which may be in the last scene of the turn before.
    arrivals = {(e.turn, e.side) for scene in told for e in scene.events if e.kind == "deploy"}
    for turn, happened in turns.items():
        sentences = list(_turn(happened, [side for side in (0, 1) if (turn, side) in arrivals]))
        if not contact and (first := _first_shot(happened)):
            sentences, contact = [first, *sentences], True
        if sentences:
            lines.append(Paragraph(" ".join(sentences), f"Turn {turn}"))
    yield Items(lines) if lines else Paragraph("Neither side came to grips with the other.")
    if battle.record and (point := turning_point(told, battle.record.winner)):
        happened = turns[max(point.turn, 1)]
        yield Paragraph(_turning(point, happened, told), "The turning point")
        arrows = [event for event in point.events if event.paths]
        pieces = table_pieces(point.board, arrows, NORTH_UP)
        yield Figure(f"{name}-turning-point", f"The turning point, on turn {point.turn}.", pieces)
    boards = [started[0].board, *(happened[-1].board for happened in turns.values())]
    series = [
        Series(boards[0].name(side), [100 * (1 - losses(board, side)) for board in boards])
        for side in (0, 1)
    ]
    chart = strength_svg(series, [0, *turns], "%")
    yield Figure(f"{name}-strength", "Strength left after each turn.", [chart])


def _named(board: Board, unit: Unit) -> str:
    return f"{unit.name} ({board.name(unit.side)})"


def _first_shot(happened: list[Scene]) -> str:
    shots = ((s.board, e) for s in happened for e in s.events if e.kind == "shot" and e.units)
    for board, event in shots:
        if (firer := board.units.get(event.units[0])) and (event.target or event.paths):
            target = board.units.get(event.target)
            aim = f" on {target.name}" if target else ""
            return f"{_named(board, firer)} opened fire{aim}{_range(board, event)}."
    return ""


def _range(board: Board, event: Event) -> str:
    if not event.target or not event.paths or event.paths[0][0] == event.paths[0][-1]:
        return ""
    path = event.paths[0]
    return f" at {board.table.length(board.table.distance(path[0], path[-1]))}"


def _turn(happened: list[Scene], reinforced: list[int]) -> Iterator[str]:
    board = happened[-1].board
    for side in (0, 1):
        if side in reinforced:
            yield f"{board.name(side)} reserves came up."
        fallen: dict[str, list[str]] = {}
        for unit, by in (pair for scene in happened for pair in scene.fallen):
            if unit.side == side:
                fallen.setdefault(f" to {by.name}" if by else "", []).append(unit.name)
        if fallen:
            clauses = [f"{listed(names)}{by}" for by, names in fallen.items()]
            yield f"The {board.name(side)} side lost {'; '.join(clauses)}."
    hurt = {key for scene in happened for key in scene.hurt}
    if standing := [_named(board, unit) for unit in board.on_table() if unit.id in hurt]:
        yield f"{listed(standing)} took hits."
    for side in (0, 1):
        if taken := [name for scene in happened for name, new in scene.taken if new == side]:
            yield f"The {board.name(side)} side took {listed(taken)}."


def _turning(point: Scene, happened: list[Scene], told: list[Scene]) -> str:
    board, gainer = point.board, int(point.swing < 0)
    if victims := [pair for pair in point.fallen if pair[0].side != gainer]:
        unit, by = max(victims, key=lambda pair: board.rules.worth(pair[0]))
        blow = f"{_named(board, unit)} {f'fell to {by.name}' if by else 'was lost'}"
        blow += f" near {_landmark(board, unit.at)}" if unit.at else ""
    elif point.taken:
        blow = f"the {board.name(gainer)} side took {listed(name for name, _ in point.taken)}"
    elif hit := next(
        (board.units[e.target] for e in point.events if e.target in board.units), None
    ):
        blow = f"{_named(board, hit)} was badly hit"
    else:
        blow = f"the {board.name(gainer)} side struck hardest"
    first = next(index for index, scene in enumerate(told) if scene is happened[0])
    start, end = told[max(first - 1, 0)].board, happened[-1].board
    own, other = (losses(end, side) - losses(start, side) for side in (gainer, 1 - gainer))
    toll = ""
    if other > 0:
        price = f"{own:.0%} of their own" if own > 0 else "no loss"
        toll = (
            f" In that one turn the {board.name(gainer)} troops destroyed {other:.0%} of the "
            f"enemy's strength, for {price}."
        )
    return f"On turn {point.turn}, {blow}.{toll}"


def _landmark(board: Board, at: Point) -> str:
    table = board.table
    pieces = table.features_at(at) or sorted(
        (piece for piece in table.features if piece.shape != "line"),
        key=lambda piece: table.distance(at, table.centre(piece)),
    )
    return f"{pieces[0].name} ({table.square(at)})" if pieces else table.square(at)


def _cost(battle: Fought, record: BattleRecord, side: int) -> str:
    units, name = [s for s in record.units if s.side == side], battle.scenario.sides[side].name
    ended = battle.moments[-1].world.units
    gone = [s.name for s in units if not s.after]
    back = [s for s in units if s.after and ended[s.unit].status == "lost"]
    hurt = [s.name for s in units if 0 < s.after < s.before and s not in back]
    parts = [f"{listed(gone)} gone for good"] * bool(gone)
    parts += [f"{listed(s.name for s in back)} knocked out but not lost"] * bool(back)
    parts += [f"{listed(hurt)} damaged"] * bool(hurt)
    return f"{name}, of {counted(len(units), 'unit')}: {'; '.join(parts) or 'no losses'}."
