"""The tables for a rulebook: what its file says, over the defaults in tables.toml."""

import re
from collections.abc import Mapping
from typing import Any

from campaigns.engine import read_tables
from campaigns.engine.units import plain
from campaigns.records import decode

_ORDER = {"move": 0.0, "fire": 0.0} | dict.fromkeys(("assault", "rally", "cover", "ambush"), False)
_MARKER = {"stops": (), "stops_at": 1, "most": 6, "ends": "rally"}
_MARKER |= dict.fromkeys(("counted", "with_losses", "test", "vehicles"), False)
_TYPE = {"quality": "regular", "armour": 0.0}
_TYPE |= dict.fromkeys(("indirect", "spots", "vehicle"), False)
_USUAL_ORDERS = (
    {"name": "Fire", "fire": 1},
    {"name": "Advance", "move": 1, "fire": 0.5, "assault": True},
    {"name": "Run", "move": 2},
    {"name": "Rally", "rally": True},
)
_USUAL_MARKERS = ({"name": "pinned", "stops": ("move",)},)
_CM = 2.5


def slug(name: str) -> str:
    return re.sub(r"[\W_]+", "-", plain(name)).strip("-")


def defaults() -> dict[str, Any]:
    return read_tables(__package__)


def tables_for(file: Mapping[str, Any]) -> dict[str, Any]:
    """`file` is a sound rulebook file's data, with a role for each unit type."""
    file, tables = decode(dict(file)), defaults()
    if file.get("unit") == "cm":
        _to_centimetres(tables)
    for section in ("book", "battle"):
        tables[section] |= {key: file[key] for key in tables[section] if key in file}
    if "zone" not in file:
        tables["battle"]["zone"] = min(tables["battle"]["zone"], tables["battle"]["table"][1] / 4)
    for kind, row in file.get("terrain", {}).items():
        tables["terrain"][kind] |= row
    tables["sight"] = {k: row["sight"] for k, row in tables["terrain"].items() if row["sight"] >= 0}
    for key, usual, row in (
        ("orders", _USUAL_ORDERS, _ORDER),
        ("markers", _USUAL_MARKERS, _MARKER),
    ):
        tables[key] = {slug(entry["name"]): {**row, **entry} for entry in file.get(key, usual)}
    roles = tables.pop("roles")
    for key, given in (("move", "foot_move"), ("range", "rifle_range")):
        scale = file.get(given, roles["infantry"][key]) / roles["infantry"][key]
        for role in roles.values():
            role[key] = round(role[key] * scale, 1)
    tables["units"] = {role: _row(_TYPE | row | {"like": role}) for role, row in roles.items()}
    written = {
        slug(entry["name"]): unit_row(tables["units"][entry["role"]], entry)
        for entry in file.get("units", ())
    }
    # The rulebook's own types come first, and so are the ones that stand for their roles.
    tables["units"] = written | {k: row for k, row in tables["units"].items() if k not in written}
    return tables


def _to_centimetres(tables: dict[str, Any]) -> None:
    lengths = ("move", "range", "sight", "spotting", "zone", "base", "objective_radius", "wood")
    battle, places = tables["battle"], tables["places"]
    rows = (tables["book"], battle, places, *tables["roles"].values(), *tables["terrain"].values())
    for row in rows:
        row |= {key: row[key] * _CM for key in lengths if key in row}
    places["ground"] *= _CM**2
    battle["table"] = tuple(side * _CM for side in battle["table"])


def _row(row: dict[str, Any]) -> dict[str, Any]:
    row["strength"] = row.pop("men")
    return row


def unit_row(usual: dict[str, Any], entry: Mapping[str, Any]) -> dict[str, Any]:
    """A unit type, with another's numbers for those left out. More riflemen have more punch."""
    row = usual | {"men": usual["strength"]}
    if row["like"] == "infantry" and (share := entry.get("men", row["men"]) / row["men"]) != 1:
        row |= {"vs_men": row["vs_men"] * share, "points": max(round(row["points"] * share), 1)}
    return _row(row | {key: value for key, value in entry.items() if key != "role"})
