"""Builds small campaigns for tests, and plays them as a player would type them."""

from pathlib import Path
from random import Random

from ai.players import choose
from campaigns.engine import Chance, Report
from campaigns.theatre import Battle, MapOrders, begin
from campaigns.theatre.chart import roster_of
from campaigns.theatre.loading import build_campaign
from tests.playing import Playing

SIDES = ("w", "e")
# Ash - Birch - Cedar - Dale - Elm runs from west to east. Fen lies north of Cedar.
PLACES = {"Ash": (0, 0), "Birch": (10, 0), "Cedar": (20, 0), "Dale": (30, 0), "Elm": (40, 0)}
PLACES["Fen"] = (20, 10)


def force(at, *types, **more):
    """`types` default to four rifles."""
    units = [{"type": kind} for kind in types or ("rifle",) * 4]
    return {"at": at, "units": units} | more


def file(west, east, fen="road", held="wwweew", sides=({}, {}), layers=(), **more):
    """`held` has the holder of each place. Fen joins Birch, Cedar and Dale by a `fen` road."""
    places = [
        {"name": name, "at": at, "table": {}} | ({"held_by": holder} if holder != "-" else {})
        for (name, at), holder in zip(PLACES.items(), held, strict=True)
    ]
    places[0]["supplies"], places[4]["supplies"] = SIDES
    roads = [{"through": list(PLACES)[:5]}]
    roads += [{"through": ["Fen", end], "kind": fen} for end in ("Birch", "Cedar", "Dale")]
    armies = [
        {"id": name[0].lower(), "name": name}
        | {"forces": [{"name": f"{name} {n}"} | entry for n, entry in enumerate(forces, 1)]}
        | extra
        for name, forces, extra in zip(("West", "East"), (west, east), sides, strict=True)
    ]
    data = {"name": "Test", "rules": "metsasota", "turns": 20, "places": places, "roads": roads}
    return data | {"sides": armies, "layers": {"events": False} | dict(layers)} | more


def campaign(*args, **more):
    return build_campaign(file(*args, **more), Path("test.toml"))


class Room(Playing):
    """A war under way. Forces are "w:f1", "e:f1" and so on, and units "w-r1"."""

    def __init__(self, *args, seed=0, **more):
        position = begin(campaign(*args, **more), seed)
        super().__init__(position, position.events)

    war = Playing.world

    @property
    def scenario(self):
        assert isinstance(self.prompt, Battle), "no battle is waiting"
        return self.prompt.scenario

    def __getitem__(self, key):
        return (self.war.forces if ":" in key else self.war.members)[key]

    def turn(self, west="", east=""):
        """Both sides' orders, each a line of them joined by ";"."""
        for side, line in enumerate((west, east)):
            assert self.prompt == MapOrders(side)
            self.say(*filter(None, line.split(";")), "done")
        return self

    def result(self, winner, lost=(), rolls=(), **changed):
        """Settle the waiting battle. `changed` has new fields by unit, such as w_r1."""
        units = [
            unit.but(status="lost") if unit.id in lost else unit for unit in self.scenario.units
        ]
        units = [unit.but(**changed.get(unit.id.replace("-", "_"), {})) for unit in units]
        self.play(self.prompt.settle(Report(winner, "a test", 0, tuple(units))))
        for face in rolls:
            self.play((face,))
        assert not isinstance(self.prompt, Chance), self.prompt.text
        return self

    def edit(self, key, **fields):
        """Put a force or a unit in a state without playing it there."""
        which, changed = "forces" if ":" in key else "members", {key: self[key].but(**fields)}
        return self.change(lambda draft: getattr(draft, which).update(changed))

    def fielded(self, side):
        return [unit.id for unit in self.scenario.units if unit.side == side]

    def row(self, unit):
        return next(row for row in roster_of(self.war) if row.id == unit)

    def ai_orders(self, level="regular", seed=0):
        """Let the AI give the waiting side's orders, and return them as typed."""
        side, rng, said = self.prompt.side, Random(seed), []
        while self.prompt == MapOrders(side) and "done" not in said:
            order = choose(level, self.view, self.prompt, rng).order
            said.append(order.say(self.view))
            self.play(order)
        return said[:-1]
