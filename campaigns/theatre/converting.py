"""A campaign or a scenario of one rule set, fought with a rulebook: units convert by role."""

import math
from typing import Any, ClassVar

from campaigns.engine import Rulebook, RuleSet, listed
from campaigns.files.countries import build_countries
from campaigns.files.reading import Section
from campaigns.files.scenarios import ScenarioFile, middle_objectives
from campaigns.files.tables import TableEntry, build_table
from campaigns.table.terrain import CM
from campaigns.theatre.campaign import arms_of
from campaigns.theatre.schema import CampaignFile

Data = dict[str, Any]
_LENGTHS = ("size", "rect", "oval", "line", "polygon", "width")
# A unit's starting damage, which is in its own rule set's terms.
_HARM = ("strength", "state")


class Conversion:
    """`data` is a sound campaign file's, for `source`. Afterwards it is for `book`."""

    _schema: ClassVar[type[Section]] = CampaignFile

    def __init__(self, data: Data, source: RuleSet, book: Rulebook) -> None:
        self.source, self.book, self._arms = source, book, arms_of(source)
        self._dropped: set[str] = set()
        self.data = self._schema.model_validate(data).model_dump(exclude_unset=True)
        self.data["rules"] = book.id
        for side in self.data["sides"]:
            options = side.get("options", {}).items()
            side["options"] = {
                key: value for key, value in options if key in book.tables["options"]
            }
        self._convert()

    def _convert(self) -> None:
        for place in self.data["places"]:
            if place.get("table"):
                place["table"] = self._table(place["table"])
        for side in self.data["sides"]:
            side["replacements"] = self._troops(side.get("replacements", []), "Replacements")
            for force in side["forces"]:
                force["units"] = self._troops(force["units"], force["name"])

    @property
    def notes(self) -> list[str]:
        left_out = (
            f"A rulebook has no aircraft, so these are left out: {listed(sorted(self._dropped))}."
        )
        return [left_out] * bool(self._dropped)

    def _table(self, table: Data) -> Data | None:
        """In the rulebook's unit. A board of hexes is laid afresh for the place's country."""
        old = self.source.table(None)
        if table.get("country") or old.hexes:
            return table if table.get("country") else None
        table.setdefault("size", (old.width, old.depth))
        for row in (table, *table.get("terrain", ())):
            row |= {key: self._scaled(row[key]) for key in _LENGTHS if row.get(key)}
        return table

    def _scaled(self, value: Any) -> Any:
        if isinstance(value, list | tuple):
            return [*map(self._scaled, value)]
        return round(value * CM[self.source.table(None).unit] / CM[self.book.table(None).unit], 2)

    def _role(self, kind: str) -> str:
        source, row = self.source, self.source.tables["units"][kind]
        if isinstance(source, Rulebook):
            return source.role(kind)
        if row.get("support"):
            return "mortar"
        return self.book.guess_role(row.get("symbol", "")) or "infantry"

    def _troops(self, entries: list[Data], force: str) -> list[Data]:
        troops, squads = [], dict[str, tuple[str, Data, int]]()
        for entry in entries:
            kind = self.source.type_named(entry["type"])
            traits = [trait for trait in entry.get("traits", ()) if trait in self.book.traits]
            if kind.id in self._arms["aircraft"]:
                self._dropped.add(entry.get("name") or kind.name)
            elif (role := self._role(kind.id)) == "infantry" and self._arms["men"]:
                men = len(entry.get("names", ())) or entry.get("count", 1)
                # Men who come and go together, and are as green, make up teams together.
                alike: Data = {key: entry[key] for key in ("arrives", "withdrawn") if key in entry}
                alike |= {"traits": ["green"]} if "green" in traits else {}
                name = entry.get("group") or force
                key = f"{name}/{alike}"
                squads[key] = (name, alike, men + squads.get(key, ("", {}, 0))[2])
            else:
                named = {} if entry.get("names") else {"name": entry.get("name") or kind.name}
                troops.append(entry | named | {"type": self.book.type_for(role), "traits": traits})
        teams: list[Data] = []
        for name, alike, men in squads.values():
            first = sum(team["name"][:-2] == name[:70] for team in teams)
            teams += [team | alike for team in self._teams(name, men, first)]
        return [*teams, *troops]

    def _teams(self, name: str, men: int, first: int) -> list[Data]:
        """Single figures as teams of about five, so that a squad is more than one piece."""
        count, teams = math.ceil(men / 5), []
        for number in range(count):
            size = men // count + (number < men % count)
            entry = {"name": "Rifle Team", "men": size}
            self.book, kind = self.book.with_type(self.book.type_for("infantry"), entry)
            letter = chr(ord("A") + (first + number) % 26)
            teams.append({"type": kind, "name": f"{name[:70]} {letter}"})
        return teams


class ScenarioConversion(Conversion):
    """The same for a scenario file. On a table that is laid afresh, nothing keeps its place."""

    _schema = ScenarioFile

    def _convert(self) -> None:
        data, table = self.data, self._table(self.data["table"])
        afresh = table is None or bool(table.get("country"))
        data["table"] = table or {"country": "farmland"}
        for side in data["sides"]:
            troops = self._troops(side["units"], side["name"])
            side["units"] = [{k: v for k, v in u.items() if k not in _HARM} for u in troops]
            for row in (side, *side["units"]):
                for key in row.keys() & {"at", "deploy"}:
                    if (value := row.pop(key)) and not afresh:
                        row[key] = self._scaled(value)
        if afresh:
            self._choose_objectives()
        for objective in () if afresh else data.get("objectives", ()):
            objective["at"] = objective.get("at") and self._scaled(objective["at"])

    def _choose_objectives(self) -> None:
        """Three pieces, which lie nearer to any side that held all of the old ones."""
        data, old = self.data, self.data.get("objectives", ())
        known = build_countries(self.book, ScenarioFile.model_validate(data), [])
        table = build_table(self.book, TableEntry(**data["table"]), "table", [], known)
        holders = {objective.get("held_by") for objective in old}
        holder = holders.pop() if len(holders) == 1 else None
        edge = next((side["edge"] for side in data["sides"] if side["id"] == holder), "")
        new = middle_objectives(self.book, table, {"south": 0.36, "north": 0.64}.get(edge, 0.5))
        data["objectives"] = [{"name": o.name, "at": o.at, "held_by": holder} for o in new if old]
