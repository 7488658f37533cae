"""The rows of a game file's plain tables."""

from campaigns.store import BattleRow, Ledger, LossRow, RosterRow
from campaigns.theatre.chart import roster_of
from solo.game.state import Game


def ledger(game: Game) -> Ledger:
    def side(number: int) -> str:
        return str(game.side_id(number))

    if game.war:
        units = [
            (r.id, r.side, r.type, r.name, r.force, r.strength, r.state)
            for r in roster_of(game.war.world)
        ]
    else:
        # A lone battle's roster is as it began until the battle is over: it tells no secret.
        world = game.position.world
        listed = world.units.values() if world.over else world.scenario.units
        units = [
            (u.id, u.side, u.type, u.name, u.group, 0, ("lost",))
            if u.status == "lost"
            else (u.id, u.side, u.type, u.name, u.group, u.strength, ("present",))
            for u in listed
        ]
    roster = [
        RosterRow(
            id=key,
            side=side(own),
            type=kind,
            name=name,
            force=force,
            strength=strength,
            state=", ".join(state),
        )
        for key, own, kind, name, force, strength, state in units
    ]
    battles = [
        BattleRow(
            number=b.number,
            place=b.place,
            rules=game.rules.id,
            winner=game.side_id(b.winner),
            reason=b.reason,
            turns=b.turns,
        )
        for b in game.battles
    ]
    losses = [
        LossRow(
            battle=b.number,
            unit=s.unit,
            side=side(s.side),
            name=s.name,
            before=s.before,
            after=s.after,
            fate=s.fate,
        )
        for b in game.battles
        for s in b.units
    ]
    return Ledger(roster, battles, losses)


def differs(old: Game, new: Game) -> bool:
    """Whether the plain tables may need writing again."""
    return old.war is not new.war or old.position.world.over != new.position.world.over
