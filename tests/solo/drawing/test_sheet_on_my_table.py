"""The set-up sheet says what the briefing says, on a recorded table and in every rule set."""

import html
import re
from collections import Counter

import pytest

from campaigns import rules
from campaigns.collection import fitted
from campaigns.collection.file import EXAMPLE, load_collection
from campaigns.engine import worded
from campaigns.files.scenarios import random_scenario
from solo.drawing import setup_sheet
from solo.game.briefing import battle_briefing
from solo.web.editors.palettes import palette


@pytest.mark.parametrize("name", rules.ids())
def test_the_sheet_has_the_briefings_size_scale_stand_ins_and_reserves(name):
    book = rules.get(name)
    battle = random_scenario(book, 1, country="mountain")
    mine = Counter(u.type for u in battle.units if (u.side, u.status) == (0, "waiting"))
    (common, count), (rare, _), *_ = mine.most_common()
    figures = {name: {common: {"blue": count - 1}, rare: 0}}
    battle = fitted(battle, load_collection(EXAMPLE).but(figures=figures, stand_ins={}))
    view = book.setup(battle).world.view(0)
    briefing, table = battle_briefing(view)
    sheet = html.unescape(setup_sheet(view))

    across, deep = re.search(r"picture: (\S+) x ([^,]+),", table.gist).groups()
    assert f"The table is {across} by {deep}." in sheet
    told = worded(f"{briefing.text}\n{table.text}", 0).splitlines()
    notes = [line for line in told if line.startswith(("Stand-in", "In res", "Meas", "Distances"))]
    assert len(notes) >= (2 if view.table.hexes else 4) and all(note in sheet for note in notes)
    assert sheet.count("use a spare") == table.text.count("use a spare")
    assert "<td>in reserve until a figure is free</td>" in sheet
    assert "arrives on turn 1<" not in sheet


@pytest.mark.parametrize("name", rules.ids())
def test_the_editors_new_table_is_the_recorded_size(name):
    offered = palette(rules.get(name), load_collection(EXAMPLE))
    shown = [side / offered["tape"]["per"] for side in offered["size"]]
    assert shown == pytest.approx([13, 9] if offered["hexes"] else [36, 24], abs=0.01)
