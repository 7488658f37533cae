"""What the game loop tells a player who fights by sealed orders."""

from collections.abc import Iterator

from campaigns.engine import Event, View
from campaigns.errors import Unreadable
from campaigns.sealed import Question, groups_of
from campaigns.sealed.groups import standing_orders
from campaigns.sealed.sequence import set_up_list
from campaigns.store import Journal
from solo.game.changes import lots
from solo.game.naming import Naming
from solo.game.prompts import Prompt
from solo.game.state import Game

UNPLACED = "Under sealed orders the program does not know where anyone stands."
NO_POSITIONS = f"{UNPLACED} Play on, or type 'end' for the result form."


def with_orders(game: Game, told: list[Event]) -> list[Event]:
    """With the set-up list or this turn's orders, unless they have just been told."""
    if not isinstance(game.position.prompt, Question):
        return told
    if not (view := game.view).turn:
        listed = Event("deploy", set_up_list(view), 1 - game.side)
        return told + [listed] * all(event.kind != "deploy" for event in told)
    if any(event.kind == "turn" for event in told):
        return told
    return [
        event for event in told if event.kind not in ("intention", "standing")
    ] + standing_orders(view)


def in_brief(game: Game, told: list[Event]) -> list[Event]:
    """The briefing and the set-up list by place, with their measurements left for the asking."""
    if not game.sealed or game.position.world.turn:
        return told

    def brief(event: Event) -> Event:
        gist = event.gist
        if event.kind == "deploy" and not event.parts:
            gist = set_up_list(game.view, list(_by_place(game.view)))
        return event.but(text=gist, gist=None, parts=(event,)) if gist else event

    return [brief(event) for event in told]


def _by_place(view: View) -> Iterator[str]:
    place, naming = view.viewpoint.place, Naming(view)
    for group in groups_of(view):
        units = [view.units[unit] for unit in group.units]
        where = lots(units, lambda unit: place(unit.at) if unit.at else "off the table")
        stands = "; ".join(f"{naming.labels(lot)} {at}" for at, lot in where.items())
        spot, square = place(group.at), view.table.square(group.at)
        yield f"  {group}: {stands or spot + f' ({square})' * (square not in spot)}"


def menu(prompt: Prompt) -> Iterator[str]:
    """A question's answers by number, a line for each group or objective."""
    rows: dict[str, list[str]] = {}
    reports = (option for option in prompt.options if " " in option.say)
    for number, option in enumerate(reports, 1):
        subject, _, answer = option.label.rpartition(": ")
        if option.say.startswith("press "):
            subject, answer = "", option.label
        rows.setdefault(subject and f"{subject}: ", []).append(f"[{number}] {answer}")
    yield from (f"  {subject}{'  '.join(answers)}" for subject, answers in rows.items())
    if prompt.text.startswith("After turn 1:"):
        yield "  At any question: 'spot d' for a blind, 'next' for the next turn, 'end' to finish."


def put_back(now: View, then: View) -> list[str]:
    """The blinds and the reserves that going back takes out of play again."""
    earlier, later = ({group.letter: group for group in groups_of(view)} for view in (then, now))
    if "winner" in now.notes:
        return []
    lines = [f"Take {group} off the table." for key, group in later.items() if key not in earlier]
    for key, group in earlier.items():
        if group.blind and later.get(key) != group:
            lines.append(
                f"Put {group} back {then.viewpoint.place(group.at)}, in place of its units."
            )
    return lines


def why(game: Game, journal: Journal, text: str) -> Iterator[str]:
    """The new orders of one turn, by default the last that had any."""
    turn = text.removeprefix("turn ")
    if turn and not (turn.isdecimal() and len(turn) < 5):
        raise Unreadable("Type 'why' for the enemy's last orders, or 'why 3' for those of turn 3.")
    entries = [entry for entry in journal.back() if entry.battle == game.number][::-1]
    orders = [e for entry in entries for e in entry.events if e.kind == "intention"]
    orders = [order for order in orders if order.known_to(game.side)]
    wanted = int(turn) if turn else max((order.turn for order in orders), default=0)
    for order in (orders := [order for order in orders if order.turn == wanted]):
        yield f"Turn {wanted}: {order.text} Why: {order.why or 'it is part of its plan'}."
    if not orders:
        yield "The enemy gave no new order then."
