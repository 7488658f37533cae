"""The commands for the player's own files: copy, check, import and export."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from campaigns.errors import Refusal, suggest
from solo.cli.output import echo, house_rules_flag, json_flag, print_file, print_json

if TYPE_CHECKING:
    from campaigns.engine import BattleRules

_FILE = click.Path(path_type=Path)


@click.command(short_help="Copy a shipped file, as a start for your own.")
@click.argument("name")
@click.argument("file", required=False, type=_FILE)
def copy(name: str, file: Path | None) -> None:
    """Copy a shipped file to FILE (default: NAME.toml), as a start for your own.

    NAME is a scenario, a campaign, a personality or a starter rulebook (dice-bag, side-by-side,
    alternating or command-points), or a rule set for a house-rule file.
    """
    from ai import personalities
    from campaigns import library, rules
    from campaigns.files.house_rules import starter
    from campaigns.files.writing import write_new

    wanted = name.strip().casefold()
    shipped = library.shipped("scenarios") | library.shipped("campaigns") | personalities.paths()
    shipped |= rules.starters()
    if wanted not in (*shipped, *rules.ids()):
        raise Refusal(
            f"Nothing shipped is called '{name}'. {suggest(name, [*shipped, *rules.ids()])}"
        )
    text = shipped[wanted].read_text("utf-8") if wanted in shipped else starter(rules.get(wanted))
    write_new(path := file or Path(f"{wanted}.toml"), text)
    echo(f"Wrote {path}. Edit it, then try it with 'solo check {path}'.")


@click.command(short_help="List every fault in a file of your own.")
@click.argument("file", type=_FILE)
@house_rules_flag
def check(file: Path, house: "BattleRules | None") -> None:
    """List every fault in a file of your own.

    It may be a scenario, campaign, rulebook, house-rule, doctrine, roster or my-table file.
    """
    from ai.personalities import build_personality, is_doctrine
    from campaigns.collection.file import load_collection
    from campaigns.exchange.rosters import read_roster
    from campaigns.files.house_rules import load_house_rules
    from campaigns.files.reading import read_toml
    from campaigns.files.rulebooks import build_rulebook, is_rulebook
    from campaigns.files.scenarios import build_scenario
    from campaigns.theatre.loading import build_campaign

    if file.suffix.casefold() in (".csv", ".tsv", ".xlsx", ".m44", ".graphml"):
        raise Refusal(f"{file} is not one of Solo's own files. 'solo import' reads and checks it.")
    notes: list[str] = []
    data = read_toml(file, notes)
    if not data:
        raise Refusal(f"{file} has nothing in it. 'solo copy' writes a file to start from.")
    if "places" in data or "roads" in data:
        what = f"campaign: {build_campaign(data, file, house).name}"
    elif is_rulebook(data):
        what = f"rulebook: {build_rulebook(data, str(file)).name}"
    elif is_doctrine(data):
        what = f"doctrine: {build_personality(data, file).name}"
    elif "roster" in data:
        what = f"roster for {read_roster(file, house).rules}"
    elif (
        "rules" not in data
        and data.keys() & {"table", "terrain", "figures"}
        and "sides" not in data
    ):
        load_collection(file)
        what = "record of your table"
    elif data.keys() & {"sides", "table", "objectives"} or "rules" not in data:
        what = f"scenario: {build_scenario(data, file, house).name}"
    else:
        house = load_house_rules(file)
        what = f"house-rule file for {house.name}"
    for note in notes:
        echo(f"Note: {note}")
    echo(f"{file} is a sound {what}.")
    for remark in house.presenter.remarks() if house else ():
        echo(f"Note: {remark}")


def _converted(
    file: Path, book: "BattleRules | None"
) -> tuple[dict[str, Any], list[Any], list[str]]:
    """What to write, the units in it, and the notes. Nothing unsound is ever written."""
    suffix = file.suffix.casefold()
    if suffix in (".m44", ".json"):
        from campaigns.exchange.m44 import read_m44
        from campaigns.files.scenarios import build_scenario

        data, entries, notes = read_m44(file)
        if book and book.id != data["rules"]:
            raise Refusal(f"A .m44 file is played with {data['rules']}. Leave out --rules.")
        spots = {tuple(entry["at"]) for entry in entries}
        units = [
            (u.name, u.type, 1) for u in build_scenario(data, file, book).units if u.at in spots
        ]
        return data, units, notes
    if suffix in (".graphml", ".xml"):
        from campaigns.exchange.graphml import read_graphml
        from campaigns.theatre.loading import build_campaign

        data, notes = read_graphml(file, book)
        war = build_campaign(data, file, book)
        return data, [(unit.name, unit.type, 1) for unit in war.units.values()], notes
    from campaigns.exchange.rosters import read_roster

    roster = read_roster(file, book)
    return (
        roster.data(),
        [(line.name, line.role or line.type, line.count) for line in roster.lines],
        roster.notes,
    )


@click.command("import", short_help="Read a roster, a Memoir '44 scenario or a map.")
@click.argument("file", type=_FILE)
@click.option(
    "--rules", "name", metavar="RULES", help="The rule set that a roster or a map is for."
)
@house_rules_flag
@click.option("-o", "out", type=_FILE, metavar="OUT", help="Write it as TOML. Never overwrites.")
@json_flag
def import_(
    file: Path, name: str | None, house: "BattleRules | None", out: Path | None, as_json: bool
) -> None:
    """Read a roster (CSV, TSV or XLSX), a Memoir '44 scenario (.m44) or a map (.graphml)."""
    from campaigns.files.rulebooks import rules_named
    from campaigns.files.writing import as_toml, write_new

    data, units, notes = _converted(file, rules_named(name, house) if name else house)
    if out:
        write_new(out, as_toml(data))
    if as_json:
        rows = [dict(zip(("name", "type", "count"), unit, strict=True)) for unit in units]
        print_json({"units": rows, "notes": notes})
        return
    for unit, kind, count in units:
        echo(f"{count:>4}  {kind:<18} {unit}")
    for note in notes:
        echo(f"Note: {note}")
    flag = "roster" if "roster" in data else "campaign" if "places" in data else "scenario"
    echo(f"Wrote {out}, for 'solo new --{flag}'." if out else "Add -o FILE.toml to keep it.")


@click.command(short_help="Write a roster, losses or a map for another program.")
@click.argument("what", type=click.Choice(["roster", "losses", "map"], case_sensitive=False))
@click.argument("source", metavar="[GAME | CAMPAIGN]", required=False)
@click.option("-o", "out", type=_FILE, metavar="OUT", help="Default: print it. Never overwrites.")
def export(what: str, source: str | None, out: Path | None) -> None:
    """Write a game's roster or losses as CSV, or a campaign's map as GraphML."""
    from campaigns.files.writing import write_new

    if what == "map":
        from campaigns import library
        from campaigns.exchange.graphml import as_graphml
        from campaigns.files.reading import read_toml
        from campaigns.theatre.loading import build_campaign

        if source is None:
            raise Refusal("Name the campaign: a shipped id, or a file.")
        data = read_toml(path := library.find("campaigns", source))
        build_campaign(data, path)
        text = as_graphml(data)
    else:
        from campaigns.exchange.spreadsheets import as_csv
        from solo.cli.games import open_game
        from solo.game.sheets import loss_rows, roster_rows

        text = as_csv((roster_rows if what == "roster" else loss_rows)(open_game(source).game))
    if out:
        # Excel reads a CSV as UTF-8 only if it has a byte-order mark.
        write_new(out, text, "utf-8" if what == "map" else "utf-8-sig")
        echo(f"Wrote {out}.")
    else:
        print_file(text.rstrip("\n") + "\n")


COMMANDS = (copy, check, import_, export)
