"""A battle's account: that it is true, that it varies, and that every report has its figures."""

import re
from collections import Counter
from io import BytesIO
from string import Formatter

import pytest
from PIL import Image

from campaigns import rules
from campaigns.engine import worded
from campaigns.files.scenarios import random_scenario
from solo.game import notes
from solo.game.session import Session
from solo.history import phrases
from solo.history.account import account
from solo.history.blocks import Paragraph
from solo.history.chronicle import Chronicle
from tests import warroom
from tests.evening import refusal, run, say, sensible_line, start, to_battle
from tests.solo.history.annals import ambush, markdown, snapshot, under_way, written
from tests.solo.web.tablet import skirmish
from tests.tabletop import scenario, unit


def prose(session, number=1):
    blocks = account(Chronicle(session).battle(number))
    return [block.text for block in blocks if isinstance(block, Paragraph)]


def openers(paragraphs):
    """How many paragraphs each wording of the phrasebook opens."""
    sections = (section for name, section in phrases._phrases().items() if name != "past")
    found = Counter()
    for wording in (one for section in sections for some in section.values() for one in some):
        parts = Formatter().parse(wording)
        pattern = "".join(re.escape(text) + "[^.]*?" * bool(field) for text, field, *_ in parts)
        if wording.endswith((".", "{what}")):
            found[wording] = sum(bool(re.match(pattern, text, re.I)) for text in paragraphs)
    return found


@pytest.mark.parametrize("name", rules.ids())
def test_each_rule_sets_account_tells_what_happened_and_no_wording_opens_four(name, tmp_path):
    battle = skirmish(name)
    names = (unit.but(name=f"U{number:02}") for number, unit in enumerate(battle.units))
    session = start(tmp_path, battle.but(units=tuple(names), turns=3), level="rush")
    list(session.auto())
    for when in notes.moments(session.game, session.journal):
        notes.write(session.journal, "Look", entry=when.entry)
    paragraphs, end = prose(session), session.game.battle.world
    *course, cost = paragraphs
    lost = [unit.name for unit in end.units.values() if unit.status == "lost"]
    assert all(victim in " ".join(course) and victim in cost for victim in lost)
    events = [e for entry in session.journal.forward() for e in entry.events]
    shots = [worded(e.text, None) for e in events if e.kind == "shot" or e.target]
    assert shots and "first shot" in " ".join(course).replace("opened", "first shot")
    whole = re.sub(r"the (Blue|Red) ", "", " ".join(course), flags=re.I)
    claims = re.findall(r"(U\d\d) (?:knocked out|accounted for|put|scored hits on) (U\d\d)", whole)
    claims += [p[::-1] for p in re.findall(r"(U\d\d) (?:fell to|took hits from) (U\d\d)", whole)]
    ids = {unit.name: unit.id for unit in end.units.values()}
    for firer, _ in claims:
        assert any(ids[firer] in e.units for e in events if e.kind == "shot" or e.target)
    assert max(openers(paragraphs).values()) in (1, 2, 3)


def test_a_note_after_every_casualty_still_leaves_no_wording_opening_four(tmp_path):
    south = [unit("rifle", 30 + 3 * n, 40) for n in range(12)]
    south += [unit("tank", 10 + 20 * n, 5) for n in range(5)]
    cross = [{"name": "Cross", "at": [45, 40]}]
    battle = scenario("metsasota", south, [unit("leader", 60, 88)], objectives=cross)
    session = under_way(start(tmp_path, battle, level="hold"))
    for number in range(1, 13):
        say(session, f"remove r{number}", "note Another")
    paragraphs = prose(session)
    assert len(paragraphs) > 12
    assert max(Counter(text.split("Cross")[0] for text in paragraphs).values()) <= 3


def test_a_casualty_that_was_put_back_never_fell(tmp_path):
    session = under_way(ambush(tmp_path))
    say(session, "remove r2")
    assert "Rifle 2 went" in " ".join(prose(session))
    say(session, "place r2 at 65,22")
    assert "Rifle 2" not in " ".join(prose(session))


def test_wounded_are_losses_even_when_they_all_come_back(tmp_path):
    session = start(tmp_path, random_scenario(rules.get("pips"), 2), sealed=True)
    say(session, "done", "note Quiet so far", "end")
    men = [u for u in session.game.view.units.values() if u.side == 0 and u.type != "tank"][:4]
    say(session, f"set {' '.join(man.label for man in men)} wounded", "winner me", "done")
    text = written(session)["diary.md"]
    cost = re.search(r"The fighting cost the Blue side [^.]* wounded\.", text)[0]
    assert all(man.name in cost for man in men) and cost in say(session, "debrief")
    assert text.index("sealed orders") < text.index("> **Turn 1.** Quiet so far") < text.index(cost)

    sides = [warroom.force("Cedar", "infantry")], [warroom.force("Dale", "infantry")]
    campaign = warroom.campaign(*sides, rules="own")
    session = start(tmp_path / "war", campaign, level="hold", dice="all")
    say(session, "attack dale with f1")
    say(to_battle(session), "result")
    hit = next(iter(session.game.view.units.values()))
    say(session, f"set {hit.label} strength {hit.strength - 4}", "done", "6 6 6 6")
    assert f"{hit.name} hit, but with all the wounded back" in written(session)["diary.md"]


def test_one_finished_battle_is_exported_with_pictures_that_a_blog_takes(tmp_path):
    session, file = ambush(tmp_path), tmp_path / "post.html"
    game = session.journal.path
    assert "not over yet" in refusal("replay", game, "--battle", 1, "--html", file)
    say(session, sensible_line(session), "concede")
    notes.write(session.journal, "My table", snapshot())
    run("replay", game, "--battle", 1, "--html", file)
    article = re.search(r"<article>(.*)</article>", file.read_text("utf-8"), re.S)[1]
    tags = set(re.findall(r"<(\w+)", article))
    assert tags == {"h1", "p", "ul", "li", "b", "figure", "img", "figcaption", "blockquote"}
    assert set(re.findall(r'src="data:image/(\w+)', article)) == {"png", "jpeg"}
    files = markdown(Session.open(game), 1, png=True)
    text = files.pop("diary.md")
    assert sorted(re.findall(r"\]\((.*?)\)", text)) == sorted(files)
    drawn = Image.open(BytesIO(files["battle-1-start.png"]))
    assert drawn.width == 1200 and len(drawn.getcolors()) > 20
