"""Reading a draft, which may be unfinished or wrong anywhere."""

from collections.abc import Callable, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any, TypeVar

from pydantic import BaseModel, ValidationError

from campaigns import rules, theatre
from campaigns.engine import RuleSet, Scenario
from campaigns.errors import BadFile
from campaigns.files.countries import Lands, build_countries
from campaigns.files.scenarios import build_scenario
from campaigns.table.countries import Country, countries
from campaigns.theatre.loading import build_campaign

Data = dict[str, Any]
M = TypeVar("M", bound=BaseModel)

# What `solo check` runs.
BUILDERS: dict[str, Callable[[Data, Path], Scenario | theatre.Campaign]] = {
    "scenario": build_scenario,
    "campaign": build_campaign,
}


def faults_in(kind: str, draft: Data) -> list[str]:
    try:
        BUILDERS[kind](draft, Path(kind))
    except BadFile as bad:
        return list(bad.faults)
    return []


def book_of(draft: Data) -> RuleSet:
    return rules.changed(str(draft.get("rules"))[:80], None)


def countries_in(draft: Data) -> Mapping[str, Country]:
    """Those that a draft may name; only the shipped ones while its own cannot be read."""
    with suppress(ValidationError):
        lands = Lands.model_validate(
            {key: draft[key] for key in Lands.model_fields if key in draft}
        )
        return build_countries(book_of(draft), lands, [])
    return countries()


def rows(section: Any, key: str, most: int) -> list[Any]:
    found = section.get(key) if isinstance(section, dict) else None
    return found[:most] if isinstance(found, list) else []


def sound(model: type[M], section: Any, key: str, most: int) -> dict[int, M]:
    """The entries of a list that can be read, by their place in it."""
    entries = {}
    for index, row in enumerate(rows(section, key, most)):
        with suppress(ValidationError):
            entries[index] = model.model_validate(row)
    return entries


def written(model: BaseModel) -> Data:
    """What was given, as a person would write it."""
    data: Data = _whole(model.model_dump(exclude_unset=True, exclude_none=True))
    return data


def _whole(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _whole(inner) for key, inner in value.items()}
    if isinstance(value, list | tuple):
        return [_whole(inner) for inner in value]
    return int(value) if isinstance(value, float) and value.is_integer() else value
