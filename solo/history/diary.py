"""The war diary. Until the war is over it has only what the player knows."""

from collections import Counter
from collections.abc import Iterator
from itertools import groupby

from campaigns.engine import Event, listed
from campaigns.sealed import is_sealed
from campaigns.theatre import War, WarView
from campaigns.theatre.chart import chart_of, points_of_force, roster_of
from campaigns.theatre.war import LOST
from solo.drawing import chart_svg
from solo.drawing.strength import Series, strength_svg
from solo.game import notes
from solo.history import map_turns
from solo.history.account import account, heading
from solo.history.blocks import Block, Figure, Grid, Heading, Items, Paragraph
from solo.history.chronicle import Chronicle
from solo.history.course import aside
from solo.history.fought import MapMoment, heard
from solo.history.honours import deeds
from solo.history.in_the_war import verdict
from solo.history.phrases import Phrasebook, capital, joined, of_side, spelt
from solo.history.turning_points import scenes


def diary(chronicle: Chronicle) -> Iterator[Block]:
    game = chronicle.game
    yield Heading(1, game.name)
    setting = game.war.world.campaign if game.war else chronicle.battles[0].scenario
    if setting.briefing:
        yield Paragraph(setting.briefing)
    yield Paragraph(f"{game.rules.credit}.", "Rules")
    if not game.result:
        player = game.side_name(game.side)
        yield Paragraph(f"The game is not over: what is secret from the {player} side is left out.")
    if game.war:
        yield from _war(chronicle)
    else:
        yield heading(chronicle.battles[0], 2)
        yield from account(chronicle.battles[0])
    yield from _fallen(chronicle)


def _war(chronicle: Chronicle) -> Iterator[Block]:
    viewer, start, end = chronicle.viewers[0], chronicle.war[0], chronicle.war[-1]
    yield Paragraph(joined(_commands(start.front(viewer))))
    yield _map("map-start", "The front at the start.", start, viewer)
    closes, drawn, book = [start], start, Phrasebook(0)
    for turn, group in groupby(chronicle.war, key=lambda moment: moment.war.turn):
        moments = list(group)
        yield Heading(2, f"Campaign turn {turn}{end.war.campaign.dated(turn)}")
        yield from list(_map_turn(chronicle, turn, book)) or [Paragraph("Nothing to report.")]
        # The entry that ends a turn runs on to the orders of the next.
        close = next((m for m in chronicle.war if m.war.turn > turn), moments[-1])
        closes.append(close)
        if close.war.holders != drawn.war.holders:
            yield _map(f"map-turn-{turn}", f"The front after turn {turn}.", close, viewer)
            drawn = close
    yield Heading(2, "How it ended" if end.war.result else "The war so far")
    yield Paragraph(joined([*_outcome(end.war), _honours(chronicle, book)]))
    fronts = [moment.front(viewer) for moment in closes]
    series = [_strength(fronts, side) for side in (0, 1)]
    chart = strength_svg(series, range(len(fronts)), "")
    yield Figure("strength", "Points in the field after each campaign turn.", [chart])
    yield from _service(chronicle, end.front(viewer))


def _commands(front: War | WarView) -> Iterator[str]:
    for side, faction in enumerate(front.campaign.sides):
        forces = [
            f"{force.name}{f' under {force.leader.name}' if force.leader else ''}"
            f" at {front.place_name(force.place)}"
            for force in front.army(side)
        ]
        if forces:
            yield f"The {faction.name} side began with {listed(forces)}."
        if faction.goals:
            aims = listed(map(front.place_name, faction.goals))
            yield f"{'It' if forces else f'The {faction.name} side'} would win by holding {aims}."


def _outcome(war: War) -> Iterator[str]:
    if war.result:
        yield verdict(war)
    winners = [battle.winner for battle in war.battles]
    fought = f"{spelt(len(winners), 'battle')} in {spelt(war.turn, 'turn')}"
    wins = [
        f"the {war.name(side)} side won {spelt(winners.count(side))}"
        for side in (0, 1)
        if side in winners
    ]
    if drawn := winners.count(None):
        wins.append(f"{spelt(drawn)} ended in a draw")
    yield capital(f"of {fought}, {listed(wins)}." if wins else "no battle was fought.")


def _honours(chronicle: Chronicle, book: Phrasebook) -> str:
    """Of the battles whose course is known, if there was more than one."""
    merit, kills = Counter[tuple[int, str]](), Counter[tuple[int, str]]()
    known = [b for b in chronicle.battles if b.record and not b.on_form]
    known = [battle for battle in known if not is_sealed(battle.moments[0].world)]
    for one in (one for battle in known for one in deeds(scenes(battle))):
        merit[one.unit.side, one.unit.name] += round(100 * one.merit)
        kills[one.unit.side, one.unit.name] += len(one.alone) + len(one.shared)
    best = max(merit, key=merit.__getitem__, default=None)
    if len(known) < 2 or best is None or not kills[best]:
        return ""
    unit = of_side(chronicle.game.side_name(best[0]), best[1])
    return book.say("honours.war", unit=unit, count=spelt(kills[best], "enemy unit"))


def _map(name: str, caption: str, moment: MapMoment, viewer: int | None) -> Figure:
    return Figure(name, caption, [chart_svg(chart_of(moment.front(viewer)), viewer)])


def _map_turn(chronicle: Chronicle, turn: int, book: Phrasebook) -> Iterator[Block]:
    """What happened on the map, with each battle and each note in its place."""
    viewer, news, war = chronicle.viewers[0], list[Event](), chronicle.war[0].war
    battles = {id(battle.before): battle for battle in chronicle.battles}
    # A battle's account says who has the place afterwards.
    prizes = {id(b.after): f" takes {b.record.place}." for b in chronicle.battles if b.record}

    def so_far() -> Iterator[Block]:
        yield from map_turns.paragraphs(war, news, book)
        news.clear()

    for moment in chronicle.war:
        for event in (e for e in heard(moment.events, viewer) if e.turn == turn):
            war, prize = moment.war, prizes.get(id(moment))
            if event.kind == notes.KIND:
                yield from so_far()
                yield aside(event)
            elif map_turns.is_news(event) and not (prize and event.text.endswith(prize)):
                news.append(event)
        if (battle := battles.get(id(moment))) and moment.war.turn == turn:
            yield from so_far()
            yield heading(battle, 3)
            yield from account(battle)
    yield from so_far()


def _strength(fronts: list[War | WarView], side: int) -> Series:
    """A side's points on the roster, or for an enemy behind the fog, in the reports of it."""
    name = fronts[0].name(side)
    views = [front for front in fronts if isinstance(front, WarView) and front.side != side]
    if views:
        return Series(f"{name}, as reported", [sum(s.points for s in v.sightings) for v in views])
    return Series(name, [sum(points_of_force(f, one) for one in f.army(side)) for f in fronts])


def _service(chronicle: Chronicle, front: War | WarView) -> Iterator[Block]:
    yield Heading(2, "Service records")
    roster, types = roster_of(front), chronicle.game.rules.types
    for side in (0, 1):
        rows = [
            (
                row.name
                if types[row.type].name in row.name
                else f"{row.name} ({types[row.type].name})",
                ", ".join(filter(None, [row.force, *row.state])),
                "\n".join(row.record) or "Saw no fighting.",
            )
            for row in roster
            if row.side == side
        ]
        if rows:
            yield Heading(3, front.name(side))
            yield Grid(("Unit", "Now", "Record"), rows)


def _fallen(chronicle: Chronicle) -> Iterator[Block]:
    game = chronicle.game
    fallen = {
        service.unit: (
            service.side,
            service.name,
            _where(battle.number, battle.place, service.fate),
        )
        for battle in game.battles
        for service in battle.units
        if not service.after
    }
    if chronicle.war:
        front = chronicle.war[-1].front(chronicle.viewers[0])
        for key, member in front.members.items():
            if member.state == LOST and key not in fallen:
                unit = front.campaign.units[key]
                fallen[key] = (unit.side, unit.name, member.log[-1][1] if member.log else "Lost.")
    if game.battles or fallen:
        yield Heading(2, "The roll of the fallen")
        for side in (0, 1):
            yield Heading(3, game.side_name(side))
            names = [(name, where) for whose, name, where in fallen.values() if whose == side]
            together = groupby(names, key=lambda pair: pair[1])
            lines = [Paragraph(where, listed(n for n, _ in group)) for where, group in together]
            yield Items(lines) if lines else Paragraph("None.")


def _where(number: int, place: str, fate: str) -> str:
    how = fate.replace("gone for good", "").strip(", ")
    return f"{place}, battle {number}{f': {how}' if how not in ('', 'lost') else ''}."
