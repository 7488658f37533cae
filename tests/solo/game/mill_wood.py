"""A small metsasota battle, stopped at the player's first orders."""

from solo.game.session import Session
from tests.evening import in_full, say, start
from tests.tabletop import piece, scenario, unit

TERRAIN = [
    piece("wood", "Mill Wood", rect=[30, 28, 20, 12]),
    piece("building", "Möhkö Farm", rect=[100, 70, 10, 10]),
]


SOUTH = [unit("rifle", 30, 12), unit("rifle", 36, 12), unit("hmg", 60, 10), unit("leader", 50, 3)]


_SAVES = {}


def skirmish(folder, north=()):
    """The player's first orders, with eight points. Each line-up is played this far only once."""
    path, key = folder / "game.solo", repr(north)
    if key in _SAVES:
        path.write_bytes(_SAVES[key])
        return Session.open(path)
    north = [*north, unit("leader", 116, 86), unit("truck", 110, 86), unit("commissar", 100, 70)]
    battle = scenario(
        "metsasota",
        SOUTH,
        north,
        TERRAIN,
        ({"leader_die": 8}, {}),
        objectives=[{"name": "Cross", "at": [60, 45]}],
    )
    session = start(folder, battle, dice="mine")
    while session.prompt().kind != "dice":
        say(session, "")
    say(session, "8", "dice program")
    _SAVES[key] = path.read_bytes()
    return session


def at(session, unit_id):
    return session.game.battle.world.units[unit_id].at


def under(session, unit_id):
    return [f.name for f in session.game.view.table.features_at(at(session, unit_id))]


def shot_at(tmp_path):
    """Just after the enemy's shot at the HMG."""
    session = skirmish(tmp_path, [unit("rifle", 60, 45)])
    say(session, "set xr1 immobilised", "hold h1")
    while "(xr1) fires" not in in_full(session, "", patient=True):
        pass
    return session


def volley(tmp_path):
    session = skirmish(tmp_path, [unit("rifle", 55, 35), unit("tank", 5, 88)])
    say(session, "dice mine", "done")
    return session
