import csv
import io
import zipfile
from pathlib import Path

import pytest
from openpyxl import Workbook

from campaigns import rules
from campaigns.exchange.rosters import read_roster
from campaigns.theatre.chart import roster_of
from solo.game.session import Session
from tests.evening import ask, refusal, run

EXAMPLE = Path(__file__).parents[3] / "docs" / "examples" / "army.csv"
CLEAN = "name,type,count\nJääkärit,smg,2\nMaxim,hmg,1\n"
UNITS = [
    {"name": "Jääkärit", "type": "smg", "count": 2},
    {"name": "Maxim", "type": "hmg", "count": 1},
]


def saved(tmp_path, content, name="army.csv"):
    (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return tmp_path / name


def workbook(tmp_path, rows):
    book = Workbook()
    for row in rows:
        book.active.append(row)
    book.save(tmp_path / "army.xlsx")
    return tmp_path / "army.xlsx"


@pytest.mark.parametrize(
    "content",
    [
        *(
            CLEAN.replace("\n", "\r\n").encode(e)
            for e in ("utf-8-sig", "utf-16", "utf-16-le", "cp1252")
        ),
        CLEAN.replace(",", "\t"),
        "sep=;\nMy army, 1944;;\n\n NAME ; Type;COUNT\n Jääkärit ;SMG;2,0\n;;\nMaxim;Hmg;\n",
        'count,painted,type,name\n"2,0",yes,smg,Jääkärit\n1.0,no,hmg,Maxim\n0,no,tank,T-34\n',
        CLEAN + "Total,,3\n",
        CLEAN.replace("2", "2E+00"),
    ],
)
def test_a_file_as_people_save_it_reads_as_a_clean_one(tmp_path, content):
    assert ask("import", saved(tmp_path, content), "--rules", "metsasota")["units"] == UNITS
    assert [path.name for path in tmp_path.iterdir()] == ["army.csv"]


def test_a_workbook_reads_the_same(tmp_path):
    rows = [["My army"], [], ["Name", "Type", "Count"], ["Jääkärit", "SMG", 2.0], ["Maxim", "hmg"]]
    assert ask("import", workbook(tmp_path, rows), "--rules", "metsasota")["units"] == UNITS


def test_a_type_may_be_its_display_name_and_may_settle_the_rules(tmp_path):
    path = saved(tmp_path, "name,type\nBig cat,panzer iv\n")
    assert ask("import", path)["units"] == [{"name": "Big cat", "type": "panzer-iv", "count": 1}]
    assert "Add --rules" in refusal("import", saved(tmp_path, CLEAN))


@pytest.mark.parametrize(
    "content, message",
    [
        (
            CLEAN.replace("hmg", "hmgg"),
            "line 3: Metsäsota '44 has no unit type 'hmgg'. Did you mean 'hmg'",
        ),
        (CLEAN.replace("count", "cuont"), "line 1: no column 'cuont'. Did you mean 'count'"),
        (CLEAN.replace("2", "2.5"), "line 2: the count '2.5'"),
        (CLEAN.replace("2", "1.000"), "line 2: the count '1.000'"),
        (CLEAN.replace("2", "2,5"), "line 2: more cells than headings"),
        (CLEAN.replace("2", "900"), "line 2: count"),
        ('name,type,note\na,smg,"old guard\nb,smg,\n', "line 2: a quote is never closed"),
        (CLEAN.replace("smg", ""), "line 2: it has no type"),
        ("name,type,type\na,smg,hmg\n", "more than one column is 'type'"),
        ("Jääkärit,smg,2\n", "no header row"),
        (CLEAN + "a,smg,1\n" * 6000, "over 5000 rows"),
        (b"x" * 1_000_001, "is over 1,000,000 bytes"),
        (b"PK\x03\x04 not a workbook", "not a workbook"),
    ],
    ids=range(13),
)
def test_a_wrong_or_ambiguous_file_is_refused_with_its_line(tmp_path, content, message):
    assert message in refusal(
        "import", saved(tmp_path, content), "--rules", "metsasota", "-o", tmp_path / "out.toml"
    )
    assert not (tmp_path / "out.toml").exists()


def test_an_uncalculated_formula_is_not_read_as_an_empty_count(tmp_path):
    path = workbook(tmp_path, [["name", "type", "count"], ["a", "smg", "=1+1"]])
    assert "the count '=1+1'" in refusal("import", path, "--rules", "metsasota")


@pytest.mark.parametrize(
    "header, more",
    [
        ("Unit,Type,Amount", ""),
        ("Name,Unit,Qty", ""),
        ("Names,Types,Units", ""),
        ("Designation,Troop type,No. of units", ""),
        ("name,type,count,Unit,No.", ",JR 8,5"),
    ],
)
def test_the_usual_headings_are_known(tmp_path, header, more):
    text = f"Units\n{header}\nJääkärit,smg,2{more}\nMaxim,hmg,1{more}\n"
    assert ask("import", saved(tmp_path, text), "--rules", "metsasota")["units"] == UNITS


def test_plurals_and_us_spellings_are_types_and_settle_the_rules(tmp_path):
    text = "Unit,Type,Points\nA,Tanks,4\nB,Armored Car,2\nC,Batteries,3\nD,Anti-tank guns,1\n"
    result = ask("import", saved(tmp_path, text))
    assert [(unit["name"], unit["type"]) for unit in result["units"]] == list(
        zip("ABCD", ("tank", "armoured-car", "battery", "at-gun"), strict=True)
    )
    assert "The column 'Unit' was read as 'name'." in result["notes"]
    assert ask("import", saved(tmp_path, "type\nRifles\n"))["units"][0]["type"] == "rifles"


@pytest.mark.parametrize(
    "other, sides", [("soviet", ["finnish", "soviet"]), ("finnish", [None] * 2)]
)
def test_a_doubtful_column_is_used_as_far_as_it_fits(tmp_path, other, sides):
    text = f"Type,Nation,Quality,Squad\nsmg,finnish,Veteran,A\nhmg,{other},Keen,B\n"
    roster = read_roster(saved(tmp_path, text), rules.get("metsasota"))
    assert [line.side for line in roster.lines] == sides
    assert [(line.traits, line.force) for line in roster.lines] == [(["veteran"], "A"), ([], "B")]
    assert "Line 3: there is no experience 'keen', so it is left out." in roster.notes


def test_an_unknown_type_is_reported_once(tmp_path):
    path = saved(tmp_path, "name,type\n" + "a,Hussars\nb,hussars\n" * 20)
    message = refusal("import", path, "--rules", "cards")
    assert message.count("ussars") == 1
    assert "lines 2, 3, 4, 5, 6 and 35 more" in message


@pytest.mark.parametrize(
    "name, page",
    [
        ("Рота", 1251),
        ("Łódź", 1250),
        ("Λόχος πεζικού", 1253),
        ("Möhkö", 1252),
        ("Tromsø à São ½", 1252),
    ],
)
def test_a_windows_code_page_is_read_and_noted(tmp_path, name, page):
    path = saved(tmp_path, f"name,type\n{name},rifle\n".encode(f"cp{page}"))
    result = ask("import", path, "--rules", "metsasota")
    assert result["units"][0]["name"] == name
    assert f"read as Windows-{page}" in result["notes"][0]


def test_a_workbook_that_unpacks_to_too_much_is_refused(tmp_path):
    with zipfile.ZipFile(tmp_path / "big.xlsx", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/worksheets/sheet1.xml", " " * 11_000_000)
    assert "too large once unpacked" in refusal("import", tmp_path / "big.xlsx")


def test_an_imported_roster_fights_a_battle_and_a_campaign(tmp_path, home):
    out = tmp_path / "army.toml"
    assert run("import", EXAMPLE, "--rules", "metsasota", "-o", out).exit_code == 0
    assert "sound roster" in run("check", out).stdout
    run("new", "battle", "--scenario", "utrio", "--roster", out)
    run("new", "war", "--campaign", "ilomantsi", "--roster", EXAMPLE)
    mine = [unit["name"] for unit in ask("show", "battle")["units"] if unit["side"] == "finnish"]
    assert mine == [
        "Company HQ",
        "Jääkärit 1",
        "Jääkärit 2",
        *(f"Section {n}" for n in (1, 2, 3, 4)),
        "Maxim",
    ]
    rows = roster_of(Session.open(home / "war.solo").game.view)
    assert [row.force for row in rows if row.name in mine] == ["21st Brigade"] * 3 + [
        "Cavalry Brigade"
    ] * 5
    assert [row.name for row in rows if "veteran" in row.state] == mine[1:3]


def test_exports_keep_a_formula_as_text_and_the_enemys_roster_secret(tmp_path):
    army = saved(tmp_path, "name,type\n=1+1,leader\n@sum,rifle\n")
    run("new", "g", "--scenario", "utrio", "--roster", army, "--seed", 1)
    run("export", "roster", "g", "-o", tmp_path / "roster.csv")
    rows = list(csv.DictReader(io.StringIO((tmp_path / "roster.csv").read_text("utf-8-sig"))))
    assert [row["name"] for row in rows] == ["'=1+1", "'@sum"]
    again = ask("import", tmp_path / "roster.csv", "--rules", "metsasota")
    assert [unit["name"] for unit in again["units"]] == ["=1+1", "@sum"]
    for line in ("done", "remove hq1", "concede"):
        run("do", "g", line)
    assert "finnish,'=1+1,1,0,lost" in run("export", "losses").stdout
