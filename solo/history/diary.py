"""The war diary. Until the war is over it has only what the player knows."""

import re
from collections.abc import Iterator
from itertools import groupby

from campaigns.engine import counted, listed
from campaigns.theatre import War, WarView
from campaigns.theatre.chart import chart_of, roster_of
from campaigns.theatre.war import LOST
from solo.drawing import chart_svg
from solo.drawing.strength import Series, strength_svg
from solo.history.account import account
from solo.history.blocks import Block, Figure, Grid, Heading, Items, Paragraph
from solo.history.chronicle import Chronicle, MapMoment, heard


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
        yield from account(chronicle.battles[0])
    yield from _fallen(chronicle)


def _war(chronicle: Chronicle) -> Iterator[Block]:
    viewer, start, end = chronicle.viewers[0], chronicle.war[0], chronicle.war[-1]
    yield Paragraph(_outcome(end.war), "In short")
    yield _map("map-start", "The front at the start.", start, viewer)
    closes, drawn = [start], start
    for turn, group in groupby(chronicle.war, key=lambda moment: moment.war.turn):
        moments = list(group)
        yield Heading(2, f"Campaign turn {turn}{start.war.campaign.dated(turn)}")
        yield from _map_turn(chronicle, turn)
        # The entry that ends a turn runs on to the orders of the next.
        close = next((m for m in chronicle.war if m.war.turn > turn), moments[-1])
        closes.append(close)
        if close.war.holders != drawn.war.holders:
            yield _map(f"map-turn-{turn}", f"The front after turn {turn}.", close, viewer)
            drawn = close
    yield Heading(2, "Strength")
    fronts = [moment.front(viewer) for moment in closes]
    series = [_strength(fronts, side) for side in (0, 1)]
    chart = strength_svg(series, range(len(fronts)), "")
    yield Figure("strength", "Points in the field after each campaign turn.", [chart])
    yield from _service(chronicle, end.front(viewer))


def _outcome(war: War) -> str:
    winners = [battle.winner for battle in war.battles]
    wins = [f"{war.name(side)} {winners.count(side)}" for side in (0, 1)]
    wins += [f"drawn {winners.count(None)}"] * (None in winners)
    tally = f"{counted(len(winners), 'battle')} in {counted(war.turn, 'turn')}"
    tally += f" ({', '.join(wins)})." if winners else "."
    if war.result is None:
        return f"So far, {tally}"
    winner = war.result.winner
    who = "The war was drawn" if winner is None else f"The {war.name(winner)} side won the war"
    return f"{who}: {war.result.reason}. There {'was' if len(winners) == 1 else 'were'} {tally}"


def _map(name: str, caption: str, moment: MapMoment, viewer: int | None) -> Figure:
    return Figure(name, caption, [chart_svg(chart_of(moment.front(viewer)), viewer)])


def _map_turn(chronicle: Chronicle, turn: int) -> Iterator[Block]:
    """What happened on the map, with each battle told in its place."""
    viewer, lines, told = chronicle.viewers[0], [], False
    battles = {id(battle.before): battle for battle in chronicle.battles}
    for moment in chronicle.war:
        for event in heard(moment.events, viewer):
            # Rolls and lists are for the replay; an account has the battle's result and cost.
            detail = event.faces or "\n" in event.text or event.kind in ("turn", "order")
            heading = re.match(r"Battle \d+[:,]", event.text)
            if event.turn == turn and not (detail or heading):
                whose = event.side if viewer is None and event.seen_by is not None else None
                lines.append(Paragraph(event.text, "" if whose is None else moment.war.name(whose)))
        if (battle := battles.get(id(moment))) and moment.war.turn == turn:
            yield from [Items(lines)] if lines else []
            yield from account(battle)
            lines, told = [], True
    if lines:
        yield Items(lines)
    elif not told:
        yield Paragraph("Nothing to report.")


def _strength(fronts: list[War | WarView], side: int) -> Series:
    """A side's points on the roster, or for an enemy behind the fog, in the reports of it."""
    name, worth = fronts[0].name(side), fronts[0].campaign.rules.worth
    views = [front for front in fronts if isinstance(front, WarView) and front.side != side]
    if views:
        return Series(f"{name}, as reported", [sum(s.points for s in v.sightings) for v in views])
    rosters = ([f.unit(key) for force in f.army(side) for key in f.serving(force)] for f in fronts)
    return Series(name, [sum(map(worth, units)) for units in rosters])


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
