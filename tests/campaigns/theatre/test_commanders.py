"""Each force's named commander."""

import pytest

from ai.personalities import shipped
from campaigns.errors import BadFile
from campaigns.theatre.campaign import Leader, default_tables
from campaigns.theatre.chart import chart_of
from tests.warroom import Room, campaign, force

HOLT = {"name": "Major Holt", "personality": "cunning"}


def test_every_force_has_a_commander_who_lasts_the_war():
    room = Room([force("Birch"), force("Ash")], [force("Dale", leader=HOLT)])
    first = {key: f.leader for key, f in room.war.forces.items()}
    assert first["e:f1"] == Leader("Major Holt", personality="cunning")
    assert len({leader.name for leader in first.values()}) == 3
    assert all(leader.personality in shipped() for leader in first.values())
    room.turn("move f1 to cedar").turn("attack dale with f1")
    assert room.prompt.commander(room.war, 1) == first["e:f1"]
    room.result(0)
    assert {key: f.leader for key, f in room.war.forces.items()} == first


@pytest.mark.parametrize(("side", "nation"), [("Soviet", "soviet"), ("New Zealand", "british")])
def test_a_commander_has_a_surname_of_his_nation(side, nation):
    room = Room([force("Birch"), force("Ash")], [force("Dale")], sides=({"name": side}, {}))
    words = default_tables()["commanders"]
    *own, other = (f.leader.name.split()[-1] for f in room.war.forces.values())
    assert set(own) < set(words["nations"][nation]["surnames"]) and other in words["surnames"]


def test_a_detachment_has_a_commander_by_its_first_battle():
    room = Room([force("Cedar")], [force("Dale")]).turn("split f1;attack dale with f2")
    leader = room.prompt.commander(room.war, 0)
    assert leader.personality
    assert leader.name != room["w:f1"].leader.name


def test_the_personalities_are_the_shipped_ones():
    assert list(default_tables()["commanders"]["personalities"]) == list(shipped())
    with pytest.raises(BadFile, match=r"leader.personality: there is no personality 'cuning'"):
        campaign([force("Ash")], [force("Dale", leader=HOLT | {"personality": "cuning"})])


def test_only_a_sure_report_names_the_commander():
    room = Room([force("Birch")], [force("Dale", leader=HOLT)])
    assert "Holt" not in chart_of(room.view).forces[-1].text
    reports = chart_of(room.turn("scout f1").view).forces
    assert any(report.text.endswith("; Major Holt") for report in reports)
