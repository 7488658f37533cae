"""The author's rules that a table value chooses, and how a table without the value plays."""

from collections import Counter
from fractions import Fraction
from itertools import product

import pytest

from campaigns.errors import Illegal
from tests.campaigns.rules.test_pips_combat import HOUSE, battle, defence, duel, enemy
from tests.tabletop import piece, unit

OLDER = {"values": {"play": None, "arc": None, "fire.arc_in_bases": None}}


def squad(size=3, y=10, **more):
    south = [unit("rifle", 21 + 3 * n, y) for n in range(size)]
    return battle(south, [unit("rifle", 24, 25)], **more)


def last_shot(game):
    return [event for event in game.events if event.kind == "shot"][-1]


def test_each_figure_throws_at_a_shared_target():
    game = squad().say("done", 1, 6, 1, 6, 6, 1)
    assert "support" not in game.told(0)
    assert (len(last_shot(game).faces), enemy(game).status) == (6, "lost")


@pytest.mark.parametrize("line", ["volley r1 r2 at xr1 together", "volley r1 r2 together at xr1"])
def test_those_who_choose_to_fire_together_share_a_throw(line):
    game = squad()
    order = game.prompt.parse(game.view, line)
    assert game.prompt.parse(game.view, order.say(game.view)) == order
    game.say(line, 1, 6, 1, 6)
    assert len(last_shot(game).faces) == 4
    assert game.told(0).count("-1 support") == 1


def test_an_older_table_fires_in_threes():
    assert defence(squad(**OLDER)) == "+3 rifle -2 support"


def charge(size=3, **more):
    return squad(size, y=18, **more).say("assault all at xr1", "done")


def test_each_combatant_throws_one_die_and_each_pair_is_compared():
    game = charge().say(3, 3, 1, 4)
    assert last_shot(game).faces == (3, 3, 1, 4)
    assert "suppressed" in game["s-r2"].marks
    assert not game["s-r1"].marks | game["s-r3"].marks
    assert "Push Rifle 1 (xr1) back" in game.told(0)


def test_a_man_who_is_beset_in_his_own_turn_also_throws_once():
    game = charge().say(3, 3, 3, 3, 1, "done", 2, 2, 2, 2)
    assert last_shot(game).faces == (2, 2, 2, 2)


def test_an_older_table_throws_one_die_a_side():
    game = charge(**OLDER).say(1, 3)
    assert last_shot(game).faces == (1, 3)
    assert "-2 support" in game.told(0)


def test_the_odds_of_an_assault_are_those_of_its_melee():
    game = squad(2, y=18)
    odds = game.prompt.parse(game.view, "assault all at xr1").odds(game.view)
    start, fates = game.say("assault all at xr1", "done").position, Counter()
    for faces in product(range(1, 7), repeat=3):
        game.position = start
        man = enemy(game.say(*faces))
        marked = [mark for mark in ("wounded", "suppressed") if mark in man.marks]
        moved = "none" if man.at == (24, 25) else "pushed-back"
        fates[(marked or [moved])[0] if man.at else "destroyed"] += Fraction(1, 216)
    assert odds == fates


@pytest.mark.parametrize(
    ("y", "dice", "now", "older"),
    [(25, (6, 2), 31, 25), (20, (4, 3), 26, 24), (15, (4, 3), 23, 24)],
)
def test_a_push_back_is_a_full_move_out_of_cover_or_through_it(y, dice, now, older):
    assert enemy(duel(y=y, terrain=[HOUSE]).say("done", *dice)).at == (24, now)
    assert enemy(duel(y=y, terrain=[HOUSE], **OLDER).say("done", *dice)).at == (24, older)


@pytest.mark.parametrize(
    ("y", "dice", "mark"), [(25, (6, 1), "wounded"), (48, (3, 1), "suppressed")]
)
def test_a_crew_abandons_its_weapon_even_where_it_is_not_moved(y, dice, mark):
    game = duel("hmg", "hmg", y).say("done", *dice)
    assert (enemy(game).at, enemy(game).marks) == ((24, y), {mark, "weapon abandoned"})
    assert enemy(duel("hmg", "hmg", y, **OLDER).say("done", *dice)).marks == {mark}


def test_a_crew_beside_its_weapon_mans_it_again():
    game = duel("lmg", "hmg").say("done", 6, 1, 6, "man h1")
    assert enemy(game).marks == {"wounded"}


def test_anyone_who_starts_in_cover_must_be_spotted():
    def sides(**more):
        wood = piece("wood", "Copse", rect=[24, 10, 4, 4])
        south = [unit("rifle", 24, 10), unit("rifle", 34, 10)]
        game = battle(south, [unit("rifle", 24, 25)], terrain=[wood, HOUSE], **more)
        return [game[man].hidden for man in ("s-r1", "s-r2", "n-r1")]

    assert sides() == sides(mission="attack") == [True, False, True]
    assert sides(**OLDER) == [False, False, False]
    assert sides(mission="attack", **OLDER) == [False, False, True]


def test_a_man_who_reaches_cover_unseen_must_be_spotted():
    def creeps(start, **more):
        wood = piece("wood", "Copse", rect=[24, 14, 10, 4])
        game = battle([unit("rifle", *start)], [unit("rifle", 24, 30)], terrain=[wood], **more)
        return game.say("move r1 to 24,15")["s-r1"].hidden

    assert creeps((24, 11))
    assert not creeps((24, 19))
    assert not creeps((24, 11), **OLDER)


def test_a_wound_halves_neither_defence_nor_melee():
    def wounded(**more):
        return duel(**more).edit("n-r1", "wounded")

    assert defence(wounded()) == "+3 rifle"
    assert defence(wounded().say("assault r1 at xr1")) == "+4 infantry"
    assert defence(wounded(**OLDER)) == "+2 rifle, halved"
    assert defence(wounded(**OLDER).say("assault r1 at xr1")) == "+2 infantry, halved"


def test_the_authors_arc_is_one_base_either_way():
    def aside(x, **more):
        return battle([unit("rifle", 24, 10)], [unit("rifle", x, 30)], **more)

    strip = {"values": {"fire.arc_in_bases": True}}
    assert aside(25.5, **strip).say("done").prompt.about == ("s-r1", "n-r1")
    with pytest.raises(Illegal, match="outside its arc. 'turn r1 to xr1'"):
        aside(26, **strip).say("fire r1 at xr1")
    for game in (aside(30, **strip).say("turn r1 to xr1"), aside(30), aside(30, **OLDER)):
        assert game.say("done").prompt.about == ("s-r1", "n-r1")
