import pytest

from campaigns.errors import Ambiguous, Illegal, Refusal, Unreadable
from campaigns.theatre import Battle, Directive, Merge
from tests.warroom import Room, force

TANKS = ("rifle", "rifle", "tank")


@pytest.mark.parametrize(
    "line",
    [
        *("move f1 to cedar", "MOVE F1 TO Ced", "move f1 cedar", "move west 1 to cedar"),
        *("move cedar with f1", "move west 1 cedar"),
    ],
)
def test_a_march_is_read_however_it_is_put(line):
    room = Room([force("Birch"), force("Ash")], [force("Elm")])
    assert room.prompt.parse(room.view, line) == Directive(0, "move", ("w:f1",), "cedar")


def test_shorthand():
    room = Room([force("Cedar"), force("Ash")], [force("Dale")])
    read = lambda line: room.prompt.parse(room.view, line)  # noqa: E731
    assert read("attack dale") == read("attack x1") == Directive(0, "attack", ("w:f1",), "dale")
    assert read("dig in all") == read("dig f1, f2") == Directive(0, "dig", ("w:f1", "w:f2"))
    assert read("split f1 r1 r3") == read("split west 1 r1, r3") == read("split f1 rifle 1 and r3")
    assert read("merge f2 into f1") == Merge(0, ("w:f2", "w:f1"))


@pytest.mark.parametrize(
    ("line", "kind", "words"),
    [
        ("move f1 to cedra", Unreadable, "Did you mean 'Cedar'"),
        ("move f9 to cedar", Unreadable, "no force 'f9'"),
        ("move west to cedar", Ambiguous, "West 1 or West 2"),
        ("mvoe f1 to cedar", Unreadable, "Did you mean 'move'"),
        ("move", Unreadable, "Name the place"),
        ("rest", Unreadable, "Yours are f1 and f2"),
        ("move f1 to birch", Illegal, "already"),
        ("attack elm with f1", Illegal, "Move it closer"),
        ("move f1 to fen", Illegal, "split f1 heavy"),
        ("merge f1 f2", Illegal, "same place"),
        ("split f1 r1 r2 t1", Illegal, "Each part"),
        ("split f1 r5", Unreadable, "It has r1, r2 and t1"),
        ("split f2 heavy", Illegal, "no vehicles"),
    ],
)
def test_a_bad_order_is_refused_with_its_remedy(line, kind, words):
    room = Room([force("Birch", *TANKS), force("Ash")], [force("Elm")], fen="bog")
    with pytest.raises(kind, match=words):
        room.say(line)


def test_nobody_orders_the_enemy():
    room = Room([force("Birch")], [force("Elm")])
    for order in (Directive(0, "dig", ("e:f1",)), Directive(1, "dig", ("e:f1",))):
        with pytest.raises(Refusal):
            room.play(order)


def test_an_order_stands_until_it_is_done():
    room = Room([force("Ash")], [force("Elm")]).turn("move f1 to cedar")
    assert room["w:f1"].place == "birch"
    room.turn()
    assert (room["w:f1"].place, room["w:f1"].order) == ("cedar", "hold")


@pytest.mark.parametrize(
    ("kind", "units", "turns"), [("track", (), 1), ("track", TANKS, 2), ("bog", (), 2)]
)
def test_the_kind_of_road_sets_the_pace(kind, units, turns):
    room = Room([force("Birch", *units)], [force("Elm")], fen=kind).turn("move f1 to fen")
    for _ in range(turns - 1):
        assert room["w:f1"].place == "birch"
        room.turn()
    assert room["w:f1"].place == "fen"


def test_a_side_may_be_quicker_in_a_bog():
    quick = {"road_kinds": {"bog": {"foot": 1}}}
    room = Room([force("Birch")], [force("Elm")], fen="bog", sides=(quick, {}))
    assert room.turn("move f1 to fen")["w:f1"].place == "fen"


def test_a_force_sheds_its_tanks_to_cross_a_bog_and_takes_them_back():
    room = Room([force("Birch", *TANKS)], [force("Elm")], fen="bog")
    room.say("split f1 heavy", "move f1 to fen")
    assert room["w-t1"].force == "w:f2"
    room.say("merge f1 f2")
    assert list(room.view.forces) == ["w:f1"]
    assert room["w-t1"].force == "w:f1"
    assert room["w:f1"].size == 3


def test_a_leader_displaced_by_a_merger_takes_the_next_detachment():
    west = [force("Birch", leader={"name": name}) for name in ("Holt", "Lang")]
    room = Room(west, [force("Elm")]).say("merge f1 f2", "split f1")
    assert [force.leader.name for force in room.view.forces.values()] == ["Holt", "Lang"]


def test_orders_are_secret():
    room = Room([force("Birch")], [force("Elm")])
    before = room.war.view(1), room.told(1)
    room.say("split f1", "move f1 to cedar", "dig f2")
    assert (room.war.view(1), room.told(1)) == before


def test_columns_that_cross_fight_at_the_smaller_ones_end():
    room = Room([force("Cedar")], [force("Dale", "rifle", "rifle")])
    room.turn("move f1 to dale", "move f1 to cedar")
    assert isinstance(room.prompt, Battle)
    assert (room.prompt.place, room.scenario.mission) == ("Dale", "meeting")


def test_the_slower_column_is_stopped_even_if_it_is_larger():
    room = Room([force("Fen", *TANKS)], [force("Dale", "rifle")], fen="track")
    room.turn("move f1 to dale").turn(east="move f1 to fen")
    assert room.prompt.place == "Fen"
