"""The player as umpire: each ruling is a logged step, loses nobody and gives no secret away."""

import pytest

from ai.strategy.conduct import Conduct
from campaigns import rules
from campaigns.errors import Refusal
from campaigns.theatre import MapOrders
from campaigns.theatre.chart import roster_of
from campaigns.theatre.timetable import timetable
from campaigns.theatre.umpire import ruled
from campaigns.theatre.umpire_parsing import parse_ruling
from solo.game.intelligence import Intelligence, Meeting
from solo.game.session import Session
from solo.game.verify import verify
from solo.game.watching import learnt
from tests.evening import say, start
from tests.solo.history.annals import written
from tests.warroom import Room, campaign, force


def rule(room, *lines):
    for line in lines:
        battle = None if isinstance(room.prompt, MapOrders) else room.prompt
        room.position = ruled(room.position, parse_ruling(room.war.view(0), battle, line))
        room.events += room.position.events
    return room


def two_a_side(**more):
    return Room([force("Cedar"), force("Birch")], [force("Dale"), force("Elm")], **more)


@pytest.mark.parametrize("book", [*rules.published(), "own"])
def test_every_ruling_is_saved_verified_told_in_the_diary_and_undone(tmp_path, book):
    kind = next(kind for kind in rules.get(book).types.values() if not kind.support)
    west, east = ([force(place, *[kind.id] * 3)] for place in ("Birch", "Dale"))
    session = start(tmp_path, campaign(west, east, rules=book), level="hold")
    first, second = (unit.label for unit in list(session.game.view.campaign.units.values())[:2])
    lines = [
        'Rename f1 to "Größe; then Move" ; rename ' + f"unit {first} to McKay's Own",
        f"add 2 {kind.id} to f1 called Draft; add {kind.name} to x1",
        f"add force Late Comers at Ash with 2 {kind.id}; add enemy force at Elm with {kind.id}",
        f"remove unit {second}; place McKay's Own in Late Comers; place f1 at Cedar",
        "give Fen to enemy; remove x2",
        "swap sides",
    ]
    games = [session.game]
    for line in lines:
        assert say(session, line).startswith("Umpire: ")
        games.append(session.game)
    war = session.game.war.world
    rows = {row.id: row for row in roster_of(war)}
    assert set(rows) == set(war.campaign.units) and len(rows) == 12
    assert [(row.name, row.force) for row in rows.values() if row.id == f"w-{first}"] == [
        ("McKay's Own", "Late Comers")
    ]
    assert [row.id for row in rows.values() if not row.force][0] == f"w-{second}"
    assert [row.state for row in rows.values() if not row.force] == [("removed",)] * 2
    assert (war.forces["w:f1"].name, war.forces["w:f1"].place) == ("Größe; then Move", "cedar")
    assert (war.holders["fen"], session.game.side) == (1, 1)
    assert "East orders" in session.prompt().text

    session = Session.open(session.journal.path)
    assert session.game == games[-1] and verify(session.journal)
    told = "".join(map(str, written(session).values()))
    assert told.count("Umpire: ") == 12
    for earlier in reversed(games[:-1]):
        session.undo()
        assert session.game == earlier

    say(
        session,
        f"add {kind.id} to f1 called Newcomer; place f1 at cedar; attack dale; done",
        "fight",
    )
    assert "Newcomer" in [unit.name for unit in session.game.view.units.values()]
    with pytest.raises(Refusal, match="between battles"):
        session.answer("rename f1 to Too Late")


def test_whoever_swaps_from_the_second_side_still_orders_the_first_this_turn(tmp_path):
    session = start(tmp_path, campaign([force("Ash")], [force("Elm")]), side=1, level="hold")
    assert "You command the West side" in say(session, "swap sides")
    assert "West orders for turn 1" in session.prompt().text
    say(session, "move f1 to birch", "done")
    assert session.game.view.forces["w:f1"].place == "birch"
    assert verify(session.journal)


def test_after_a_swap_the_enemy_knows_only_what_its_own_side_saw(tmp_path):
    game = start(tmp_path, campaign([force("Ash")], [force("Elm")]), level="hold").game
    met = Meeting("Orlov", "Elm", False, Conduct(0, across=(-0.4,)), Conduct(1))
    game = game.but(intelligence=Intelligence({"1": met, "2": met}))
    assert learnt(game, 2).flank == -1
    assert learnt(game.but(settings=game.settings.but(side=1)), 2).flank == 0


@pytest.mark.parametrize(
    "line",
    [
        "rename x1 to Ghost",
        "remove x1",
        "place x1 at Fen",
        "add 2 tanks to x1",
        "add enemy force at Dale with tank",
        "add force at Dale with tank",
        "give Dale to me",
        "place f1 at Dale",
    ],
)
def test_a_ruling_reads_the_same_whatever_is_behind_the_fog(line):
    true, false = two_a_side(), two_a_side()
    reports = false.war.sightings
    false.edit("e:f1", place="elm").edit("e-r1", state="lost")
    hollow = (tuple(seen.but(force="") for seen in reports[0]), reports[1])
    false.change(lambda war: war.set(sightings=hollow))
    rule(true, line), rule(false, line)
    assert true.told(0) == false.told(0)
    assert true.war.view(0) == false.war.view(0)
    assert "East 1" not in true.told(0)
    assert not any(true.war.at(f.place, 1) for f in true.war.army(0))


def test_an_enemy_unit_can_be_named_only_once_it_has_been_met():
    room = two_a_side(layers={"neighbours": False})
    for label in ("xr1", "xr99"):
        with pytest.raises(Refusal, match=f"You know of no unit or force '{label}'"):
            rule(room, f"remove {label}")
    rule(
        room.turn("attack dale with f1"), "remove xr1 xr2", "rename xr3 to Sniper", "add tank to f1"
    )
    assert room.fielded(1) == ["e-r3", "e-r4"] and "w-t1" in room.fielded(0)
    assert room.scenario.units[-2].name == "Sniper"
    with pytest.raises(Refusal, match="until the battle at Dale is over"):
        rule(room, "place f1 at Ash")
    rule(room, "remove xr3 xr4")
    assert (room.war.turn, room.war.battles, list(room.war.view(1).forces)) == (2, (), ["e:f2"])
    assert room.war.holders["dale"] == 0


def test_a_lost_unit_is_brought_back_and_a_removed_one_is_not_replaced():
    room = two_a_side(sides=({"replacements": [{"type": "rifle", "count": 3}]}, {}))
    rule(room, "remove r5").turn()
    assert len(room.war.pool(0)) == 3
    room.change(lambda war: war.lose("w-r1", prisoner=True))
    rule(room, "place r1 r5 at Ash")
    assert [room.row(key).state for key in ("w-r1", "w-r5")] == [("present",)] * 2
    assert (room["w:f3"].place, room["w:f3"].size) == ("ash", 2)
    assert room.row("w-r1").record[-1] == "Turn 2: brought back into Detachment 3 by the umpire."


def test_a_war_ends_with_the_turn_in_which_the_enemys_last_force_is_removed(tmp_path):
    session = start(tmp_path, campaign([force("Ash")], [force("Elm")]))
    assert "has no force left" in say(session, "remove x1", "done")


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("rename f1", "lacks a part"),
        ("rename f1 to west 2", "already"),
        ("rename f1 to " + "x" * 81, "80 at most"),
        ("rename r1 r2 to Twins", "one at a time"),
        ("add 0 rifles to f1", "1 to 200"),
        ("add 2 dragons to f1", "no unit type"),
        ("add rifle to r1", "join a force"),
        ("add force at Atlantis with rifle", "no place"),
        ("remove", "Name the unit or force"),
        ("remove f1 r5", "one force"),
        ("remove r1 r2 r3 r4 r5 r6 r7 r8", "nobody fit"),
        ("place r1 in x1", "own side"),
        ("give Ash to me", "already"),
        ("give Elm to nobody", "last place"),
        ("swap", "secrets"),
    ],
)
def test_a_bad_ruling_is_refused_with_its_cause(line, cause):
    room = Room([force("Cedar"), force("Birch")], [force("Elm")], held="wwwwew")
    with pytest.raises(Refusal, match=cause):
        rule(room, line)


def with_calendar():
    guards = force("Cedar", name="Guards Armoured", withdrawn=3)
    return Room([guards, force("Birch"), force("Ash", name="Guards", arrives=3)], [force("Elm")])


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("remove Guards", "yet to arrive"),
        ("place r5 in guards", "yet to arrive"),
        ("rename f2 to Guards", "on its way"),
    ],
)
def test_a_force_that_has_yet_to_arrive_is_not_taken_for_another(line, cause):
    with pytest.raises(Refusal, match=cause):
        rule(with_calendar(), line)


def test_the_calendar_follows_a_force_that_is_renamed_or_removed():
    room = rule(with_calendar(), "rename f1 to Old Hands")
    assert "Turn 3: Old Hands is withdrawn." in timetable(room.war.view(0))
    assert "Old Hands is withdrawn: " in room.turn().turn().told(0)
    room = rule(with_calendar(), "remove f1")
    assert timetable(room.war.view(0)) == ["Turn 3: Guards arrives at Ash (4 units)."]
