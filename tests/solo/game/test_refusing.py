"""Can't, for what is no plain move or shot: a set-up, a reserve, a rally, a melee, a retreat."""

import math

import pytest

from ai.choice import Choice
from campaigns import rules
from campaigns.engine.resiting import Resite
from campaigns.errors import Illegal
from solo.game import run
from solo.game.disputes import refusable
from solo.game.session import Session
from solo.game.verify import verify
from solo.terminal.screen import texts
from tests import own_table
from tests.evening import in_full, say, start, until
from tests.hexboard import HexBattle
from tests.solo.web.tablet import skirmish
from tests.tabletop import Battle, piece, scenario, unit


def units(session):
    return session.game.position.world.units


def offered(session):
    return {(veto.unit, veto.deed) for veto in refusable(session.game, session.journal)}


def until_offered(session, key, deed):
    return until(session, lambda game: (key, deed) in offered(session))


@pytest.mark.parametrize("name", rules.published())
def test_one_unit_of_a_set_up_is_stood_elsewhere_in_its_zone_as_often_as_need_be(tmp_path, name):
    session = start(tmp_path, skirmish(name).but(mission="meeting"), level="hold")
    until(session, lambda game: game.view.enemies)
    view = session.game.view
    table, army, one = view.table, view.scenario.sides[1], view.enemies[0]
    spots = [one.at]
    for _ in range(2):
        assert (one.id, "place") in offered(session)
        told = say(session, f"can't {one.tag(0)}", patient=True)
        assert "cannot stand there" in told and session.game.paused
        now = units(session)[one.id].at
        assert all(table.separation(now, spot) >= max(table.slack, 1) for spot in spots)
        assert army.zone[0] <= table.from_edge(now, army.edge) <= army.zone[1]
        spots.append(now)
    rest = [enemy for enemy in view.on_table() if enemy.at != one.at]
    assert rest and all(units(session)[enemy.id].at == enemy.at for enemy in rest)
    again = Session.open(session.journal.path)
    assert session.game.view.viewpoint.place(now) in "\n".join(texts(again.game, again.recent()))
    assert verify(session.journal)
    say(session, "undo")
    assert units(session)[one.id].at == spots[1]


def test_a_unit_that_is_refused_its_spot_keeps_its_cover():
    wood = piece("wood", "Big Wood", rect=[60, 80, 40, 16])
    battle = Battle("metsasota", [unit("leader", 5, 5)], [unit("rifle", 41, 73)], [wood])
    moved = battle.position.correct(Resite("n-r1", ((41, 73),))).world.units["n-r1"]
    assert moved.at != (41, 73) and battle.world.table.features_at(moved.at)


def test_a_reserve_comes_on_elsewhere_by_its_edge_and_the_players_order_stands(tmp_path):
    north = [unit("tank", 5, 33), unit("tank", arrives=2)]
    battle = scenario("cards", [unit("infantry", 30, 2)], north)
    session = until_offered(start(tmp_path, battle, level="hold"), "n-t2", "place")
    first, table = units(session)["n-t2"].at, session.game.view.table
    orders = [e.id for e in session.journal.back() if e.by == "player" and e.kind == "order"]
    assert "cannot stand there" in say(session, "can't xt2", patient=True)
    now = next(
        state.position.world.units["n-t2"].at
        for e in session.journal.back()
        if e.kind == "correction" and (state := session.journal.state(e.id))
    )
    assert math.dist(first, now) >= 2 and table.from_edge(now, "north") <= 2
    assert set(orders) <= {entry.id for entry in session.journal.back()}
    assert verify(session.journal)


@pytest.mark.parametrize(
    ("name", "mark", "north"),
    [
        ("pips", "suppressed", [unit("rifle", 30, 45)]),
        ("metsasota", "panicking", [unit("rifle", 60, 60), unit("leader", 65, 60)]),
    ],
)
def test_a_rally_that_is_refused_is_not_given_again_that_turn(name, mark, north):
    battle = Battle(name, [unit("rifle", 3, 3)], north, mission="meeting", first="n")
    while battle.position.chance:
        battle.say(6)
    before = battle.edit("n-r1", mark).position
    rally = before.prompt.parse(battle.view, "rally r1")
    (veto,) = next(event for event in before.play(rally).events if event.wait).vetoes
    assert rally in battle.ai_orders()
    battle.position = before.correct(veto)
    with pytest.raises(Illegal, match="does not let"):
        battle.play(rally)
    assert rally not in battle.ai_orders()


def brawl(folder):
    south, north = [unit("rifle", 20, 20), unit("rifle", 5, 3)], [unit("rifle", 20, 21)]
    battle = scenario("pips", south, [*north, unit("rifle", 40, 47)], mission="meeting", first="n")
    session = start(folder, battle.but(under_way=True), level="hold", dice="all")
    return until(session, lambda game: "in melee" in getattr(game.position.chance, "text", ""))


def test_a_melee_is_refused_as_out_of_contact(tmp_path):
    session = brawl(tmp_path)
    say(session, "6 1", patient=True)
    assert ("n-r1", "melee") in offered(session) and units(session)["s-r1"].at != (20, 20)
    told = in_full(session, "can't xr1", patient=True)
    assert "is not in contact with" in told and "Melee" not in told
    assert units(session)["s-r1"].at == (20, 20)


def test_a_man_who_is_pushed_back_goes_as_far_as_he_can_and_then_not_at_all(tmp_path):
    session = brawl(tmp_path)
    say(session, "4 5", patient=True)
    full = math.dist(units(session)["n-r1"].at, (20, 21))
    assert ("n-r1", "retreat") in offered(session)
    assert "cannot get there" in say(session, "can't move xr1", patient=True)
    assert 0 < math.dist(units(session)["n-r1"].at, (20, 21)) <= full * 0.75
    say(session, "can't", patient=True)
    assert units(session)["n-r1"].at == (20, 21)
    assert verify(session.journal)


def test_an_assault_that_is_refused_cannot_be_made_again_that_turn():
    battle = Battle("pips", [unit("rifle", 20, 20)], [unit("rifle", 20, 26)], mission="meeting")
    before = battle.say(6).position
    assault = before.prompt.parse(battle.view, "assault r1 at xr1")
    (veto,) = next(event for event in before.play(assault).events if event.wait).vetoes
    with pytest.raises(Illegal, match="table has stopped"):
        before.correct(veto).play(assault)


@pytest.fixture
def resume(tmp_path, monkeypatch):
    """Opens a session at a test's position. The enemy gives the `orders`, and then holds."""

    def opened(battle, *orders, **settings):
        script, choose, position = list(orders), run.ai_choice, battle.position.but(events=())

        def scripted(game, decision, live=False):
            if not script:
                return choose(game, decision, live)
            return Choice(decision.parse(game.position.world.view(1), script.pop(0)))

        monkeypatch.setattr(run, "ai_choice", scripted)
        monkeypatch.setattr(
            "solo.game.session.open_battle", lambda game, *_: (game.but(battle=position), ())
        )
        return start(tmp_path, battle.world.scenario, level="hold", **settings)

    return opened


@pytest.mark.parametrize(
    ("orders", "key"),
    [(["reinforcements"], "n-r2"), (["short-of-supplies", "send xr1"], "s-r1")],
)
def test_a_unit_that_a_card_puts_on_a_back_row_takes_another_hex_of_it(resume, orders, key):
    battle = HexBattle("rifles g4", "rifles g7", theirs=orders[0]).skip()
    if not orders[1:]:
        session = resume(battle, *orders, dice="all")
        say(session, "infantry", patient=True)
    else:
        session = resume(battle, *orders)
    first = units(session)[key].at
    assert (key, "place") in offered(session)
    assert "cannot stand there" in say(session, "can't", patient=True)
    now = units(session)[key].at
    assert now != first and now[1] == first[1] and session.game.paused


def test_a_figure_that_a_rally_card_gave_back_is_taken_off_again(resume):
    battle = HexBattle("rifles g3", "rifles g7").edit("n-r1", strength=1).skip()
    session = resume(battle, "rally", "rally r1", dice="all")
    say(
        session,
        " ".join(["infantry", *["flag"] * (session.game.position.chance.count - 1)]),
        patient=True,
    )
    assert ("n-r1", "rally") in offered(session) and units(session)["n-r1"].strength == 2
    say(session, "can't", patient=True)
    assert units(session)["n-r1"].strength == 1


def test_a_base_that_cannot_flee_off_the_table_is_not_lost(resume):
    north = [unit("rifle", 60, 85), unit("leader", 100, 80)]
    battle = Battle("metsasota", [unit("leader", 5, 5)], north, mission="meeting")
    session = resume(battle.say(1).edit("n-r1", "panicking"), "done", "done")
    until(session, lambda game: units(session)["n-r1"].status == "lost")
    assert ("n-r1", "order") in offered(session)
    assert "cannot reach its edge" in say(session, "can't xr1", patient=True)
    assert units(session)["n-r1"].status == "table"


def test_a_man_who_bails_out_is_stood_elsewhere_and_the_wreck_stays(resume):
    north = [unit("rifle", 28, 30), unit("m3-halftrack", 29, 30), unit("rifle", 58, 46)]
    battle = Battle("combat", [unit("panther", 30, 12)], north).say(6, 1, "load r1")
    session = resume(battle.say("done", "done", "volley", "done"), dice="all")
    say(session, "1", "3", "6 6 6", "6", patient=True)
    first = units(session)["n-r1"].at
    assert ("n-r1", "place") in offered(session)
    assert "cannot stand there" in say(session, "can't xr1", patient=True)
    assert 0 < math.dist(units(session)["n-r1"].at, first) < 4
    assert units(session)["n-v1"].status == "lost"


def test_an_assault_by_a_rulebook_is_refused_as_out_of_contact(resume):
    south, north = [unit("infantry", 20, 18)], [unit("infantry", 20, 26)]
    battle = own_table.battle(own_table.rulebook(), south, north).say("done")
    session = resume(battle, "assault i1 at xi1")
    say(session, "", "roll", patient=True)
    fought = [one.strength for one in units(session).values()]
    assert ("n-i1", "melee") in offered(session)
    assert "is not in contact with" in say(session, "can't", patient=True)
    assert [one.strength for one in units(session).values()] == [10, 10] != fought
