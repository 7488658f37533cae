"""All that the page shows of a game, as JSON. It is built from the player's view alone."""

from collections.abc import Sequence
from contextlib import suppress
from typing import Any, Literal

from campaigns.engine import BattleRecord, Event, Unit, View, counted, presenter, rules_of, worded
from campaigns.engine.names import spelt
from campaigns.errors import Illegal
from campaigns.sealed import Question, groups_of, is_sealed
from campaigns.table import HexBoard, Point, Table
from campaigns.theatre import Battle
from campaigns.theatre.chart import chart_of, roster_of, summary_of
from campaigns.theatre.umpire_parsing import enemies_met
from solo.drawing import chart_svg, drawn_at, table_svg
from solo.game.briefing import battle_briefing
from solo.game.disputes import refusable
from solo.game.naming import Naming
from solo.game.prompts import Option, Prompt
from solo.game.reports import detail_text
from solo.game.sealed import with_orders
from solo.game.state import Game
from solo.web.drags import move_verbs
from solo.web.open_games import OpenGame
from solo.web.photographs import of_table

Edge = Literal["south", "west", "north", "east"]
Json = dict[str, Any]
_ARROWS = 10


def describe(opened: OpenGame, bottom: Edge | None) -> Json:
    game, prompt = opened.session.game, opened.prompt
    view, result = game.table_view, game.result
    on_form = prompt is not None and prompt.kind == "form"
    return {
        "step": opened.step,
        "stamp": opened.stamp,
        "name": game.name,
        "rules": game.rules.name,
        "side": game.side,
        "sides": [game.side_name(0), game.side_name(1)],
        "dice": game.settings.dice,
        "result": result and {"winner": result.winner, "reason": worded(result.reason, game.side)},
        "prompt": prompt and _prompt(prompt, view.table if view else None),
        "events": events(_told(opened), game.side, _waiting(opened)),
        "refusals": _refusals(opened, view) if view else [],
        "table": _table(opened, view, bottom) if view and not (on_form and game.war) else None,
        "form": _form(view) if view and on_form else None,
        "sealed": _sealed(game) if game.sealed else None,
        "battles": [_battle(game, record) for record in game.battles if game.war or result],
        "war": _war(game, drawn=view is None or on_form) if game.war else None,
    }


def _battle(game: Game, record: BattleRecord) -> Json:
    """One that was entered on the form had no turns here, and so has no debrief."""
    verdict = "a draw" if record.winner is None else f"{game.side_name(record.winner)} victory"
    title = f"{record.number}. {record.place}"
    return {
        "number": record.number,
        "title": title,
        "verdict": verdict,
        "debrief": record.turns > 0,
    }


def _told(opened: OpenGame) -> list[Event]:
    """The briefing stays for as long as the player is deploying."""
    view, prompt = opened.session.game.table_view, opened.prompt
    if not (view and prompt and prompt.kind in ("battle", "orders") and not view.turn):
        return with_orders(opened.session.game, opened.told)
    briefing, table = battle_briefing(view)
    shown = {event.text.partition("\n")[0] for event in opened.told if event.kind == "briefing"}
    # They have been read once, so they come back closed.
    kept = [_closed(briefing, view.scenario.name)] * (view.scenario.name not in shown)
    kept += [_closed(table, "The table")] * all(e.kind != "table" for e in opened.told)
    return [*kept, *opened.told]


def _closed(event: Event, title: str) -> Event:
    return Event(event.kind, title, parts=(event,))


def _waiting(opened: OpenGame) -> list[Event]:
    """The orders that play has paused on."""
    game = opened.session.game
    return [e for e in opened.told if game.paused and e.wait and e.side != game.side]


def _refusals(opened: OpenGame, view: View) -> list[Json]:
    """What Can't offers. Those with the same `order` are parts of one."""
    vetoes, offered = refusable(opened.session.game, opened.session.journal), []
    orders = [veto.event for veto in vetoes]
    for veto in vetoes:
        unit, shot = view.units[veto.unit], veto.is_shot
        if shot and unit.side == view.side:
            label = f"The unspotted fire at {unit}"
        else:
            label = f"{unit}: its {veto.deed}"
        both = sum(other.unit == veto.unit for other in vetoes) > 1
        deed = ("fire " if shot else "move ") * both
        say, order = f"can't {deed}{unit.tag(view.side)}", orders.index(veto.event)
        offered.append({"say": say, "label": worded(label, view.side), "order": order})
        with suppress(Illegal):
            if veto.deed == "order" and rules_of(view).correction(
                view, say := f"failed {unit.tag(view.side)}"
            ):
                label = worded(f"{unit}: it failed its order", view.side)
                offered.append({"say": say, "label": label, "order": order})
    return offered


def events(told: Sequence[Event], side: int, waiting: Sequence[Event] = ()) -> list[Json]:
    return [
        {
            "kind": event.kind,
            "text": worded(event.text, side),
            "detail": detail_text(event, side),
            "side": event.side,
            "enemy": event.side == 1 - side,
            "wait": event.wait,
            "waiting": event in waiting,
            "number": event.number,
            "cost": event.cost,
            "why": worded(event.why, side) if event.side != side else "",
            "units": event.units,
            "target": event.target,
            "vetoes": bool(event.vetoes),
        }
        for event in told
    ]


def _prompt(prompt: Prompt, table: Table | None) -> Json:
    return prompt._asdict() | {"options": [_option(option, table) for option in prompt.options]}


def _option(option: Option, table: Table | None) -> Json:
    """`spot` is the words of `say` that name a point, which a tap on the map may replace."""
    aim = option.aim
    words = spelt(aim) if isinstance(aim, tuple) else ""
    return {
        "say": option.say,
        "label": option.label,
        "actors": option.actors,
        "aim": aim if isinstance(aim, str) else None,
        "spot": words if table and f" {words}" in option.say else "",
        "odds": " · ".join(f"{_outcome(k)} {float(p):.0%}" for k, p in (option.odds or {}).items()),
    }


def _outcome(name: str) -> str:
    return counted(int(name), "hit") if name.isdecimal() else name


def _unit(view: View, unit: Unit) -> Json:
    kind = view.rules.types[unit.type]
    return {
        "id": unit.id,
        "tag": unit.tag(view.side),
        "name": unit.name,
        "type": kind.name,
        "mine": unit.side == view.side,
        "group": unit.group,
        "status": unit.status,
        "state": presenter(view).state(unit),
        "marks": sorted(unit.marks),
        "unfit": [state for state in view.rules.states if not view.rules.fits(unit, state)],
        "strength": unit.strength,
        "full": kind.strength,
    }


def _arrows(opened: OpenGame, view: View) -> list[Event]:
    """The order being carried out, or the shot being thrown for, or else what has just moved."""
    game = opened.session.game
    drawn = [part for event in opened.told for part in event.parts or (event,) if part.paths]
    if game.paused:
        # The landmarks that are lit are those that the card names.
        cards = _waiting(opened)
        parts = [p.but(text=card.text) for card in cards for p in card.parts or (card,) if p.wait]
        moves = [part for part in parts if part.kind != "shot"]
        # Many lines of fire would hide the arrows that the player has to follow.
        crowded = any(p.paths for p in moves) and sum(len(p.paths) for p in parts) > _ARROWS
        return moves if crowded else parts
    about = game.position.chance.about if game.position.chance else ()
    line = tuple(unit.at for key in about if (unit := view.units.get(key)) and unit.at)
    if len(line) == 2:
        firer = view.units[about[0]]
        return [Event("shot", "", firer.side, units=about[:1], target=about[1], paths=(line,))]
    return [event for event in drawn if event.kind == "move"] or drawn[-8:]


def _table(opened: OpenGame, view: View, bottom: Edge | None) -> Json:
    table, rules = view.table, rules_of(view)
    edge = bottom or view.scenario.sides[view.side].edge
    shown = _arrows(opened, view)
    movable = move_verbs(opened)
    units = [
        _unit(view, unit)
        | {"at": unit.at and drawn_at(table, unit.at), "spot": unit.at and spelt(unit.at)}
        | {"moves": list(movable.get(unit.id, ())), "faces": bool(rules.facings(unit))}
        for unit in view.units.values()
    ]
    status = () if is_sealed(view) else rules.presenter.status(view)
    cells = table.cells() if isinstance(table, HexBoard) else ()
    return {
        "svg": table_svg(view, arrows=shown, bottom=edge),
        "name": view.scenario.name,
        "turn": view.turn,
        "turns": view.scenario.turns,
        "bottom": edge,
        "extent": table.extent if isinstance(table, HexBoard) else (table.width, table.depth),
        "photograph": of_table(opened.session),
        "pitch": table.spacing,
        "cells": [[*drawn_at(table, at), spelt(at)] for at in cells],
        "units": units,
        "states": rules.states,
        "status": [worded(line, view.side) for line in status],
        "focus": [drawn_at(table, at) for at in _focus(opened, view, shown)],
    }


def _focus(opened: OpenGame, view: View, shown: Sequence[Event]) -> list[Point]:
    """What a small screen closes in on: the arrows, and the units that are to be placed."""
    parts = (part for event in opened.told for part in event.parts or (event,))
    placed = (view.units.get(key) for e in parts if e.kind == "reveal" for key in e.units)
    ends = [at for event in shown for path in event.paths for at in path]
    return ends + [unit.at for unit in placed if unit and unit.at]


def _sealed(game: Game) -> Json:
    """`asides` are the reports that may be made besides the answer to the question."""
    question, view = game.position.prompt, game.view
    asides = question.asides(view) if isinstance(question, Question) else ()
    labels = Naming(view).labels
    return {
        "asides": [{"say": aside.say(view), "label": aside.label(view)} for aside in asides],
        "members": {str(g): labels([view.units[key] for key in g.units]) for g in groups_of(view)},
    }


def _form(view: View) -> Json:
    entered = {unit.id: unit.strength for unit in view.scenario.units}
    fought = (unit for unit in view.units.values() if unit.status != "support")
    return {
        "name": view.scenario.name,
        "winner": view.notes["winner"],
        "lasting": view.rules.lasting,
        "setup": events(battle_briefing(view), view.side),
        "svg": table_svg(view),
        "units": [_unit(view, unit) | {"entered": entered[unit.id]} for unit in fought],
    }


def _umpire(game: Game) -> Json:
    """What the umpire's sheets need beyond the map and the roster."""
    battle, types = (
        game.engagement if isinstance(game.engagement, Battle) else None,
        game.rules.types,
    )
    return {
        "battle": battle is not None,
        "types": [(kind.id, kind.name) for kind in types.values()],
        "enemies": [
            {"id": u.id, "name": u.name, "label": u.tag(game.side), "type": types[u.type].name}
            for u in enemies_met(game.view, battle)
        ],
    }


def _war(game: Game, drawn: bool) -> Json:
    assert game.war is not None
    view = game.war.world.view(game.side)
    known, types = chart_of(view), game.rules.types
    serving = {force.id: view.serving(force) for force in view.army(game.side)}
    battle = getattr(game.engagement, "site", "")
    return {
        "svg": chart_svg(known, game.side, battle) if drawn else None,
        "turn": view.turn,
        "date": view.campaign.date(view.turn),
        "summary": summary_of(view),
        "umpire": _umpire(game) if game.between_battles else None,
        "last": next(({"winner": b.winner, "reason": b.reason} for b in view.battles[-1:]), None),
        "places": [place._asdict() for place in known.places],
        "forces": [
            force._asdict() | {"mine": force.side == game.side, "units": serving.get(force.id, [])}
            for force in known.forces
        ],
        "roster": [
            row._asdict()
            | {"type": types[row.type].name, "full": types[row.type].strength}
            | {"label": view.campaign.units[row.id].label}
            for row in roster_of(view)
        ],
    }
