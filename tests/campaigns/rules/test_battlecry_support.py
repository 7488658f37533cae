"""Officers, observers, off-board guns, transports, engineers and mines."""

from fractions import Fraction

import pytest

from campaigns.errors import Illegal
from tests.hexboard import HexBattle, at, ordered


def test_an_officer_goes_with_his_unit_on_one_order_and_adds_a_die():
    battle = HexBattle("rifles g3, officer g3", "rifles g6").turn(
        "skirmish-centre", "move r1 to g4"
    )
    assert battle.hex("s-o1") == "g4"
    assert battle.dice_for("fire r1 at xr1") == 4


@pytest.mark.parametrize(
    ("south", "order", "dice"),
    [("rifles g3, observer g3", "r1", 3), ("gun-medium g3, officer g3", "fg1", 4)],
)
def test_an_observer_adds_no_die_and_a_gun_takes_none(south, order, dice):
    assert ordered(south, "rifles g5").dice_for(f"fire {order} at xr1") == dice


def test_an_officer_moves_to_join_a_unit_which_then_stays():
    battle = ordered("rifles g3, officer d3", "rifles g5").say("move o1 to g3")
    with pytest.raises(Illegal, match="just been joined"):
        battle.say("move r1 to g4")
    assert battle.dice_for("fire r1 at xr1") == 4


@pytest.mark.parametrize(("kind", "label"), [("officer", "o1"), ("observer", "fo1")])
def test_an_attached_figure_cannot_be_hit_and_outlives_its_unit(kind, label):
    battle = ordered("hmg g4", f"hmg g5, {kind} g5")
    with pytest.raises(Illegal, match="cannot be hit"):
        battle.say(f"fire mg1 at x{label}")
    assert battle.fire("fire mg1 at xmg1", "s s s s s").hex(f"n-{label}") == "g5"


def test_an_attached_figure_retreats_with_its_unit():
    battle = ordered("rifles g4", "rifles g5, officer g5").fire("fire r1 at xr1", "flag").say("f6")
    assert battle.hex("n-o1") == "f6"


@pytest.mark.parametrize(("kind", "status"), [("officer", "table"), ("observer", "lost")])
def test_alone_an_observer_is_infantry_but_an_officer_needs_sabres(kind, status):
    battle = ordered("rifles g4", f"{kind} g5, rifles a9").fire("fire r1 at g5", "i i i i")
    assert list(battle.world.units.values())[1].status == status


@pytest.mark.parametrize(
    ("caller", "terrain", "face", "comes"),
    [
        ("observer", "", "flag", True),
        ("observer", "", "sabres", True),
        ("observer", "", "artillery", False),
        ("observer", "wood d3", "flag", False),
        ("observer", "wood d3", "sabres", True),
        ("officer", "", "flag", False),
        ("officer", "", "sabres", True),
    ],
)
def test_requests_for_off_board_fire(caller, terrain, face, comes):
    battle = ordered(f"{caller} a3, battery-heavy", "rifles k3", terrain)
    battle.say(f"call {'fo1' if caller == 'observer' else 'o1'} at xr1", "done", face)
    assert (battle.position.chance is not None) == comes
    if comes:
        assert battle.prompt.count == 5
        assert battle.throw("infantry")["n-r1"].strength == 3


def test_the_odds_of_a_call_count_the_request():
    battle = ordered("observer a3, battery-light", "rifles k3")
    odds = battle.prompt.parse(battle.view, "call fo1 at xr1").odds(battle.view)
    assert (odds["3"], sum(odds.values())) == (Fraction(1, 3) / 8, 1)


def test_an_officer_must_see_the_target_and_a_call_needs_guns():
    with pytest.raises(Illegal, match="an officer must"):
        ordered("officer a3, battery-light", "rifles k3", "wood d3").say("call o1 at xr1")
    with pytest.raises(Illegal, match="no off-board guns"):
        ordered("observer a3", "rifles k3").say("call fo1 at xr1")


def test_a_battery_fires_once_a_turn():
    battle = ordered("observer a3, observer a5, battery-light", "rifles k3")
    battle.say("call fo1 fo2 at xr1", "done", "sabres").throw("")
    assert battle.prompt.side == 1


def test_an_officer_who_calls_gives_no_die():
    battle = ordered("rifles g3, officer g3, battery-light", "rifles g5")
    assert battle.say("call o1 at xr1", "done", "flag").dice_for("fire r1 at xr1") == 3


def test_loading_and_unloading_take_the_combat_action():
    battle = ordered("rifles g2, truck g3", "rifles g5").say("load r1 on v1", "done")
    assert (battle.hex("s-r1"), battle.prompt.side) == ("g3", 1)
    battle.skip().turn("probe-centre", "move v1 to e4")
    assert battle.hex("s-r1") == "e4"
    for line in ("fire r1 at xr1", "move r1 to e5", "unload r1 to a1"):
        with pytest.raises(Illegal):
            battle.say(line)
    battle.say("unload r1 to f5", "done")
    assert (battle.hex("s-r1"), battle.hex("s-v1"), battle.prompt.side) == ("f5", "e4", 1)


def test_only_infantry_rides_and_one_unit_at_a_time():
    battle = ordered("rifles g3, truck g3, hmg g2, pak-36 f3", "rifles a9")
    for line, why in (("load mg1 on v1", "no room"), ("load p1 on v1", "Only infantry")):
        with pytest.raises(Illegal, match=why):
            battle.say(line)


def test_passengers_are_destroyed_with_their_transport():
    battle = ordered("hmg g4", "rifles g5, truck g5, hmg a9").fire("fire mg1 at g5", "c c c")
    assert battle["n-r1"].status == battle["n-v1"].status == "lost"
    assert "South flags: 2 of 3" in battle.told(0)


def test_engineers_dig_with_their_whole_turn():
    battle = ordered("engineers g4, rifles a1", "rifles g5")
    with pytest.raises(Illegal, match="Only engineers"):
        battle.say("dig r1")
    with pytest.raises(Illegal, match="acted already"):
        battle.say("dig s1", "fire s1 at xr1")
    assert battle.say("done").turn("all-out-offensive").dice_for("fire r1 at xs1") == 2


def test_engineers_who_have_moved_do_no_task():
    with pytest.raises(Illegal, match="whole turn"):
        ordered("engineers g3", "rifles a9").say("move s1 to g4", "dig s1")


@pytest.mark.parametrize(("between", "bridged"), [((), True), (("dig s1",), False)])
def test_a_bridge_takes_two_orders_running(between, bridged):
    battle = HexBattle("engineers b4, sherman a3", "rifles m9", "river b3")
    for line in ("bridge b3", *between, "bridge b3 with s1"):
        battle.turn("all-out-offensive", line, "done").skip()
    assert ("c3" in battle.turn("all-out-offensive").reach("s-t1")) == bridged


def test_engineers_lay_mines_that_stay_until_cleared():
    battle = ordered("engineers g4", "sherman g6, engineers f6").say("mine g5", "done")
    assert [piece.points for piece in battle.world.rules.presenter.litter(battle.view)] == [
        (at("g5"),)
    ]
    battle.turn("all-out-offensive", "move t1 to g5")
    assert battle.prompt.count == 3
    assert battle.throw("cavalry sabres")["n-t1"].strength == 1
    assert battle.world.notes["mines"] == (at("g5"),)
    assert battle.say("clear g5").world.notes["mines"] == ()


def mined(south="sherman c7", *lines):
    battle = HexBattle(south, "rifles m9", options=({}, {"mines": 2}))
    return battle.say(*lines)


@pytest.mark.parametrize("line", ["mine g6", "mine m9", "mine a7 b7 d7"])
def test_hidden_mines_go_in_empty_hexes_of_the_first_three_rows(line):
    with pytest.raises(Illegal):
        mined("sherman c7", line)


def test_hidden_mines_cut_a_move_short_and_never_refuse_it():
    battle = mined("sherman c7", "mine d7 k7").turn("all-out-offensive")
    view = battle.view
    assert "D7" not in battle.told(0) + " ".join(view.rules.presenter.status(view))
    assert not view.rules.presenter.litter(view)
    battle.say("move t1 to e7").throw("cavalry")
    assert (battle.hex("s-t1"), battle["s-t1"].strength) == ("d7", 2)
    assert "Mines: D7." in view.rules.presenter.status(battle.world.view(0))
    assert "K7" not in battle.told(0)


def test_engineers_sweep_a_suspected_hex():
    battle = mined("engineers c7", "mine d7").turn("all-out-offensive", "clear d7")
    assert battle.world.secrets[1]["mines"] == ()
    assert "clears the mines from D7" in battle.told(0)


def test_a_retreat_into_mines_sets_them_off():
    battle = HexBattle("rifles g5", "rifles g6", options=({}, {"mines": 2})).say("mine g7 h7")
    battle.turn("all-out-offensive").fire("fire r1 at xr1", "flag").say("g7").throw("infantry")
    assert battle["n-r1"].strength == 3
