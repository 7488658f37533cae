"""A game in the forms that scripts read, and its events as plain text."""

from typing import Any

from campaigns.engine import Event, presenter, worded
from campaigns.theatre.chart import roster_of
from solo.game.session import Session
from solo.game.state import Game


def event_text(event: Event, side: int | None) -> str:
    """An event as one side reads it: an enemy order has its number, its cost and its reason."""
    lines = worded(event.text, side).split("\n")
    if event.cost:
        lines[0] += f"   [{event.cost}]"
    if event.why and event.side != side:
        lines.append(worded(f"Why: {event.why}.", side))
    if not event.number:
        # The dice go under their shot, as they do under a number.
        return ("\n  " if event.faces or event.target else "\n").join(lines)
    number = f"{event.number}. "
    return number + f"\n{' ' * len(number)}".join(lines)


def detail_text(event: Event, side: int | None) -> str:
    """All that a card leaves for the asking: each order, throw, reason and measurement."""
    return "\n".join(event_text(part.but(number=0), side) for part in event.parts)


def known_units(game: Game) -> list[dict[str, Any]]:
    """Those of the battle, hidden enemies left out; between battles, the player's roster."""
    if (view := game.table_view) is None:
        return [
            {"id": row.id, "side": game.side_id(row.side), "type": row.type, "at": None}
            | {"state": list(row.state), "name": row.name, "strength": row.strength}
            for row in roster_of(game.view)
        ]
    return [
        {"id": unit.id, "side": game.side_id(unit.side), "type": unit.type}
        | {"at": list(unit.at) if unit.at else None, "state": presenter(view).state(unit)}
        | {"name": unit.name, "strength": unit.strength, "label": unit.tag(game.side)}
        for unit in view.units.values()
    ]


def situation(session: Session) -> dict[str, Any]:
    game, prompt = session.game, session.prompt()
    asked = None
    if prompt:
        options = [{"say": option.say, "label": option.label} for option in prompt.options]
        asked = {"text": prompt.text, "options": options, "kind": prompt.kind}
    return {
        "step": session.step,
        "over": game.result is not None,
        "winner": _winner(game),
        "side": game.side_id(game.side),
        "prompt": asked,
        "units": known_units(game),
    }


def history(game: Game) -> dict[str, Any]:
    battles = [
        {
            "place": battle.place,
            "rules": game.rules.id,
            "winner": game.side_id(battle.winner),
            "turns": battle.turns,
            "units": [
                {"id": s.unit, "side": game.side_id(s.side), "before": s.before, "after": s.after}
                for s in battle.units
            ],
        }
        for battle in game.battles
    ]
    return {"winner": _winner(game), "battles": battles}


def _winner(game: Game) -> str | None:
    return game.side_id(game.result.winner) if game.result else None
