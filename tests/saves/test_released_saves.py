"""Every released save must open, replay and play on. Add to these files; never regenerate them."""

import dataclasses
import json
import shutil
from pathlib import Path

import pytest

from campaigns import records, rules
from campaigns.upgrades import DROP, UPGRADES, Upgrade
from solo.game.session import Session
from tests.evening import ask, run, say, sensible_line

HERE = Path(__file__).parent
SAVES = sorted(HERE.glob("format-*/*.solo"))


def test_each_rule_set_has_a_save():
    assert {path.stem for path in SAVES} >= set(rules.published())


@pytest.mark.parametrize("saved", SAVES, ids=lambda path: f"{path.parent.name}/{path.stem}")
def test_a_released_save_opens_replays_and_plays_on(saved, tmp_path):
    path = shutil.copy(saved, tmp_path / saved.name)
    assert ask("show", path)["units"] == json.loads(saved.with_suffix(".json").read_text("utf-8"))
    if saved.stem in rules.ids():
        assert "turn 1" in run("replay", path, "--battle", 1).stdout.casefold()
        assert run("replay", path, "--html", tmp_path / "replay.html").exit_code == 0
    session = Session.open(path)
    if session.game.paused:
        say(session, "all")
    before = session.game
    say(session, sensible_line(session), "undo")
    assert session.game == before
    if session.game.on_form:
        say(session, "done")
    elif saved.stem in rules.ids():
        say(session, "finish")
    else:
        while session.game.position.world.turn == before.position.world.turn:
            say(session, sensible_line(session))
    assert len(session.game.battles) == (saved.stem in (*rules.ids(), "result-form"))
    assert Session.open(path).game == session.game
    assert run("replay", path, "--verify").exit_code == 0


def opened(name, folder):
    return Session.open(shutil.copy(HERE / "format-1" / f"{name}.solo", folder / f"{name}.solo"))


def test_a_released_save_stands_where_it_was_left(tmp_path):
    veteran = opened("veteran-in-mid-plan", tmp_path).game
    assert (veteran.settings.level, veteran.paused) == ("veteran", True)
    assert veteran.settings.personality.name.casefold() == "cunning"
    assert opened("dice-prompt", tmp_path).prompt().kind == "dice"
    form = opened("result-form", tmp_path)
    say(form, "done")
    assert form.game.side_id(form.game.battles[0].winner) == "finnish"
    own = opened("table-and-house-rules", tmp_path).game
    assert own.rules.tables["move"]["free"] == 15
    assert own.settings.collection and own.table_view.table.tape


def test_a_released_save_undoes_and_verifies_with_the_enemys_mind_dropped(tmp_path, monkeypatch):
    monkeypatch.setitem(UPGRADES, "ai.Mind", DROP)
    session = opened("veteran-in-mid-plan", tmp_path)
    say(session, "undo", "undo", "dice mine")
    assert Session.open(session.journal.path).game.battle == session.game.battle
    assert run("replay", session.journal.path, "--verify").exit_code == 0


def lost(tag, released):
    """Why a released record could not be read, given what the upgrades declare."""
    fields, rewritten = set(released), False
    while upgrade := UPGRADES.get(tag):
        fields = {upgrade.renamed.get(name, name) for name in fields - set(upgrade.dropped)}
        rewritten |= upgrade.rewrite is not None
        if not upgrade.becomes:
            break
        tag = upgrade.becomes
    try:
        today = dataclasses.fields(records.record_class(tag))
    except ValueError:
        return None if rewritten else "no class"
    needed = {f.name for f in today if f.default is f.default_factory is dataclasses.MISSING}
    if gone := fields - {field.name for field in today}:
        return f"lost {sorted(gone)}"
    return f"needs {sorted(needed - fields)}" if needed - fields and not rewritten else None


def test_no_released_record_has_lost_its_tag_or_a_field_or_needs_a_new_one():
    released = json.loads((HERE / "format-1" / "records.json").read_text())
    assert {tag: why for tag in released if (why := lost(tag, released[tag]))} == {}


def test_a_loss_is_noticed_unless_an_upgrade_declares_it(monkeypatch):
    assert lost("engine.Outcome", ["victor"]) == "no class"
    monkeypatch.setitem(UPGRADES, "engine.Outcome", Upgrade(becomes="engine.Result"))
    assert lost("engine.Outcome", ["victor", "reason"]) == "lost ['victor']"
    assert lost("engine.Outcome", ["reason"]) == "needs ['winner']"
    declared = Upgrade(becomes="engine.Result", renamed={"victor": "winner"}, dropped=("cheer",))
    monkeypatch.setitem(UPGRADES, "engine.Outcome", declared)
    assert lost("engine.Outcome", ["victor", "reason", "cheer"]) is None
    monkeypatch.setitem(UPGRADES, "engine.Outcome", DROP)
    assert lost("engine.Outcome", ["victor"]) is None
