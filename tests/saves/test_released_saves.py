"""Every released save must open, replay and play on. Add to these files; never regenerate them."""

import dataclasses
import importlib
import json
import pkgutil
import shutil
from pathlib import Path

import pytest

import ai
import campaigns
import solo
from campaigns import records, rules
from solo.game.session import Session
from tests.evening import ask, run, say, sensible_line

HERE = Path(__file__).parent
SAVES = sorted(HERE.glob("format-*/*.solo"))


def test_each_rule_set_has_a_save():
    assert {path.stem for path in SAVES} == set(rules.ids())


@pytest.mark.parametrize("saved", SAVES, ids=lambda path: f"{path.parent.name}/{path.stem}")
def test_a_released_save_opens_replays_and_plays_on(saved, tmp_path):
    path = shutil.copy(saved, tmp_path / saved.name)
    assert ask("show", path)["units"] == json.loads(saved.with_suffix(".json").read_text("utf-8"))
    assert "turn 1" in run("replay", path, "--battle", 1).stdout.casefold()
    assert run("replay", path, "--html", tmp_path / "replay.html").exit_code == 0
    assert run("replay", path, "--verify").exit_code == 0
    session = Session.open(path)
    before = session.game
    say(session, sensible_line(session), "undo")
    assert session.game == before
    say(session, "finish")
    assert len(session.game.battles) == 1


def saved_records():
    for package in (ai, campaigns, solo):
        for module in pkgutil.walk_packages(package.__path__, f"{package.__name__}."):
            if not module.name.endswith("__main__"):
                importlib.import_module(module.name)
    return {tag: kind for tag, kind in records._KINDS.items() if not tag.startswith("tests.")}


def test_no_released_record_has_lost_its_name_or_a_field_or_needs_a_new_one():
    known = saved_records()
    for tag, released in json.loads((HERE / "format-1" / "records.json").read_text()).items():
        fields = dataclasses.fields(known[tag])
        needed = {f.name for f in fields if f.default is f.default_factory is dataclasses.MISSING}
        assert needed <= set(released) <= {field.name for field in fields}, tag
