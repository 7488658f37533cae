"""A few lines on where things stand, for a player who comes back after a week."""

from campaigns.engine import Event, View, counted, listed
from solo.game.layout import standing
from solo.game.session import Session


def previously(session: Session) -> list[Event]:
    """Nothing for a game that has only just begun, whose briefing says it all."""
    game = session.game
    if not any(entry.begins_line for entry in session.journal.back()):
        return []
    lines = [f"Previously, in {game.name}"]
    if game.war:
        won = sum(battle.winner == game.side for battle in game.battles)
        record = f"You have won {won} of {counted(len(game.battles), 'battle')}."
        war = game.war.world
        turn = f"Campaign turn {war.turn}{war.campaign.dated(war.turn)}."
        lines.append(f"{turn} {record}" if game.battles else turn)
        for battle in game.battles[-1:]:
            outcome = {game.side: "won", None: "drew"}.get(battle.winner, "lost")
            gone = [s.name for s in battle.units if s.side == game.side and not s.after]
            lines.append(
                f"You last {outcome} at {battle.place}, losing {listed(gone) or 'nobody'}."
            )
    view = game.table_view
    if view is None or view.over or game.on_form:
        return [Event("briefing", "\n".join([*lines, "Nothing needs to be on the table."]))]
    return [
        Event("briefing", "\n".join([*lines, _score(view)])),
        standing(view),
    ]


def _score(view: View) -> str:
    stage = f"turn {view.turn} of {view.scenario.turns}" if view.turn else "deploying"
    mine, theirs = (len(view.army(side, "lost")) for side in (view.side, 1 - view.side))
    held = view.holders.count(view.side), view.holders.count(1 - view.side)
    parts = [f"{view.scenario.name}, {stage}."]
    if mine or theirs:
        parts.append(f"You have lost {counted(mine, 'unit')}, the enemy {theirs}.")
    if any(held):
        parts.append(f"You hold {counted(held[0], 'objective')}, the enemy {held[1]}.")
    return " ".join(parts)
