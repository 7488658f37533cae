"""What the player may ask at any prompt. None of it changes the game."""

import re
from collections.abc import Callable, Iterator
from random import Random

from ai.choice import Choice
from ai.mind import Mind, checksum
from ai.players import choose
from campaigns.engine import (
    Decision,
    Engagement,
    Event,
    Odds,
    ResultForm,
    View,
    presenter,
    rules_of,
)
from campaigns.engine.correction_parsing import CORRECTIONS
from campaigns.engine.names import find_unit, on_table, split_at
from campaigns.errors import Illegal, Unreadable
from campaigns.records import encode
from campaigns.sealed import Question
from campaigns.sealed.sequence import group_lines
from campaigns.store import Journal
from campaigns.table import wording
from campaigns.theatre.chart import roster_of, summary_of
from campaigns.theatre.umpire_parsing import RULINGS
from solo.game import sealed
from solo.game.briefing import aims, forces_briefing
from solo.game.closing_up import CLOSE_UP
from solo.game.disputes import can_refuse
from solo.game.dossier import dossier
from solo.game.layout import setup_sheet
from solo.game.moving import MARCH_HELP
from solo.game.prompts import prompt_for
from solo.game.run import ai_choice
from solo.game.state import Game
from solo.game.waiting import WAIT_HELP
from solo.game.why import why

_ANYTIME = {
    "map": "map: the table, or the campaign map",
    "units": "units: every unit that you know of",
    "roster": "roster: your troops in the campaign, and their records",
    "dossier": "dossier: the enemy's commanders, and what you have seen each do",
    "options": "options: some orders that you could give now",
    "odds": "odds | odds r1 | odds r1 xr2: the exact odds of shots",
    "hint": "hint: what the AI would do in your place",
    "follow": "follow: give the order that 'hint' shows",
    "why": "why | why 3: what the enemy weighed for its last order, or in turn 3",
    "debrief": "debrief | debrief 2: the enemy's plan, your mistakes and the luck, after a battle",
    "note": "note TEXT: your own words, for the replay and the diary",
    "notes": "notes | notes edit 2 TEXT | notes delete 2: list your notes, or change one",
    "undo": "undo: back to your last prompt; the same shot throws the same dice",
    "dice": "dice program | dice mine | dice all: whose dice you throw yourself",
    "finish": "finish: let the program fight the rest of this battle",
    "setup": "setup: how to lay out the table as it stands",
    "rules": "rules: a quick reference, and what wins",
    "details": "details: every throw, reason and measurement of what you have just read",
    "log": "log: what has happened in this turn and the last",
    "help": "help | help move: this list, or one line of it",
    "quit": "quit: the game is saved after every answer",
}
_DISPUTES = {
    "can't": "can't | can't xr2 | can't move xr2: take back the enemy's last order, or one unit's",
    "anyway": "anyway: give the order that was just refused; your tape is right",
}


def anytime(game: Game) -> dict[str, str]:
    """The words that every prompt takes, less those with nothing to act on."""
    idle: tuple[str, ...] = () if game.battle else ("units", "odds", "finish", "setup")
    idle += ("odds", "hint", "follow", "finish") if game.sealed else ()
    idle += () if game.war else ("roster", "dossier")
    return {word: text for word, text in _ANYTIME.items() if word not in idle}


def query(game: Game, journal: Journal, line: str) -> list[Event] | None:
    """The reply to a question; None if the line is not one."""
    verb, _, rest = line.partition(" ")
    if line == "map":
        return [Event("map", "")]
    if verb == "debrief":
        return _debrief(game, journal, rest.removeprefix("battle "))
    if line == "log":
        return _log(game, journal)
    if line == "details":
        return _details(game, journal)
    if line == "hint":
        return [Event("reply", "\n".join(_hint(game))), Event("reply", "  Or just: follow")]
    asked: dict[str, Callable[[], Iterator[str]]] = {
        "help": lambda: _help(game, rest),
        "?": lambda: _help(game, rest),
        "units": lambda: _units(game),
        "roster": lambda: _roster(game),
        "dossier": lambda: dossier(game),
        "options": lambda: _options(game, journal),
        "setup": lambda: iter([setup_sheet(_table(game))]),
        "rules": lambda: _rules(game),
        "odds": lambda: _odds(_table(game), rest),
        "why": lambda: why(game, journal, rest),
    }
    if verb not in asked or (rest and verb not in ("odds", "why", "help", "?")):
        return None
    if game.sealed and verb == "odds":
        raise Illegal(f"{sealed.UNPLACED} 'solo odds' gives the odds of any shot.")
    if game.sealed and verb == "why":
        return [Event("reply", "\n".join(sealed.why(game, journal, rest)))]
    return [Event("reply", "\n".join(asked[verb]()))]


def _debrief(game: Game, journal: Journal, number: str) -> list[Event]:
    from solo.debrief import debrief

    if number and not (number.isdecimal() and len(number) < 5):
        raise Unreadable("Type 'debrief' for the last battle, or 'debrief 2' for the second.")
    return debrief(game, journal, int(number) if number else None)


def _log(game: Game, journal: Journal) -> list[Event]:
    entries = journal.back()
    seen = (e for entry in entries for e in reversed(entry.events) if e.known_to(game.side))
    lately, turns = [], 0
    for event in seen:
        lately.append(event)
        turns += event.kind == "turn"
        if turns == 2:
            break
    return lately[::-1]


def _details(game: Game, journal: Journal) -> list[Event]:
    """All that has happened since the player's last order, in full."""
    told: list[Event] = []
    for entry in journal.back():
        told[:0] = [event.but(number=0) for event in entry.events if event.known_to(game.side)]
        if told and (entry.kind == "result" or (entry.begins_line and entry.kind != "correction")):
            break
    return told


def _table(game: Game) -> View:
    if game.table_view is None:
        raise Illegal("No battle is on the table. 'map' shows the campaign.")
    return game.table_view


def _help(game: Game, topic: str) -> Iterator[str]:
    prompt = prompt_for(game)
    sections = {"Now:": (prompt and prompt.verbs) or {}, "At any time:": anytime(game)}
    if game.battle and "move" in sections["Now:"] and not game.view.table.hexes:
        sections["Now:"] = sections["Now:"] | CLOSE_UP
    if prompt and prompt.can_wait:
        marching = MARCH_HELP if "move" in sections["Now:"] else {}
        sections["Now:"] = sections["Now:"] | marching | WAIT_HELP
    if game.has_positions:
        sections["When the real table disagrees:"] = CORRECTIONS | _DISPUTES
    if game.between_battles:
        sections["As the umpire:"] = RULINGS
    every = [(verb, text) for verbs in sections.values() for verb, text in verbs.items()]
    if topic and (asked := [f"  {text}" for verb, text in every if verb.startswith(topic)]):
        yield from asked
        return
    for title, verbs in sections.items():
        if verbs:
            yield title
            yield from (f"  {text}" for text in verbs.values())
    yield "Put several orders on one line with ';'. Enemy labels start with x. Tab completes."


def _rules(game: Game) -> Iterator[str]:
    yield f"{game.rules.credit}."
    # The screen breaks long lines for itself. A line with gaps in it is a row of a chart.
    yield re.sub(r"\n  (?!.*   )", " ", presenter(game).reference)
    yield from presenter(game).remarks()
    yield from aims(game.view) if game.battle else summary_of(game.view)


def _units(game: Game) -> Iterator[str]:
    if (view := game.table_view) is None:
        yield from _roster(game)
    elif game.on_form or (game.sealed and view.over):
        yield forces_briefing(view).text
    elif game.sealed:
        yield from group_lines(view)
    else:
        for unit in sorted(view.units.values(), key=lambda unit: unit.side != view.side):
            place = (
                [wording.where(view.table, unit.at) + presenter(view).pose(unit)] if unit.at else []
            )
            words = [view.rules.types[unit.type].name, *place, *presenter(view).state(unit)]
            yield f"  {unit}: {'; '.join(words)}"
        yield from presenter(view).status(view)


def _roster(game: Game) -> Iterator[str]:
    if game.war is None:
        raise Illegal("A lone battle has no roster. 'units' lists who is in it.")
    rows = roster_of(game.war.world.view(game.side))
    for force in dict.fromkeys(row.force for row in rows):
        yield f"{force or 'Out of the line'}:"
        for row in (row for row in rows if row.force == force):
            kind = game.rules.types[row.type]
            strength = [f"{row.strength} of {kind.strength}"] * (kind.strength > 1)
            label = game.war.world.campaign.units[row.id].label
            yield f"  {row.name} ({label}): {', '.join([kind.name, *strength, *row.state])}"
            yield from (f"      {line}" for line in row.record[-2:])


def _options(game: Game, journal: Journal) -> Iterator[str]:
    prompt = prompt_for(game, can_refuse(game, journal))
    for option in prompt.options if prompt else ():
        odds = f" [{odds_words(option.odds)}]" if option.odds else ""
        yield f"  {option.say}: {option.label}{odds}"
    if prompt is None:
        yield "The game is over."


def hinted(game: Game) -> Choice:
    """What the AI would do in the player's place."""
    decision = game.position.prompt
    if (
        game.paused
        or not isinstance(decision, Decision)
        or isinstance(decision, Engagement | ResultForm | Question)
    ):
        raise Illegal("A hint is for your own orders. Answer this prompt first.")
    if not game.battle or game.sealed:
        return ai_choice(game, decision)
    view: View = game.view
    rest, seed = game.position.agenda[1:], f"{game.settings.seed}/{game.answers}"
    # It is kept, so that 'follow' gives the very order that was shown, and at once.
    return view.table.rows.get(
        ("hint", seed, checksum(encode((view, decision), lambda part: ""))),
        lambda: choose("veteran", view, decision, Random(seed), Mind(steady=True), rest, live=True),
    )


def _hint(game: Game) -> Iterator[str]:
    choice, view = hinted(game), game.view
    yield f"Hint: {choice.order.label(view)}."
    if choice.reason:
        yield f"  Why: {choice.reason}."
    yield f"  Type: {choice.order.say(view)}"


def odds_words(odds: Odds) -> str:
    return ", ".join(f"{outcome} {float(chance):.0%}" for outcome, chance in odds.items())


def _odds(view: View, text: str) -> Iterator[str]:
    first, second = split_at(text, ["at", "on", "v"])
    firers = [on_table(find_unit(view, first))] if first else view.friends
    found = False
    for firer in firers:
        named = [on_table(find_unit(view, second, 1 - firer.side))] if second else []
        for target in named or view.army(1 - firer.side):
            blind = not rules_of(view).sees(view, firer, target)
            if (odds := rules_of(view).odds_now(view, firer, target)) and (named or not blind):
                away = view.table.length(view.apart(firer, target))
                found = True
                yield f"  {firer} at {target}, {away}{', no sight' * blind}: {odds_words(odds)}"
    if not found:
        yield "No shot is in range and in sight."
