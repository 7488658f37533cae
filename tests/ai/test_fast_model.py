"""The veteran's fast model says what the engine does."""

import weakref
from functools import cache
from pathlib import Path
from random import Random

import numpy as np
import pytest
from numba import njit

from ai.belief import Belief, Suspicion
from ai.bids import Bid
from ai.context import Context
from ai.damage import expected
from ai.habits import Habits
from ai.mind import Mind
from ai.planner import Planner
from ai.search import arrays, playout, units
from ai.search import cache as compiler_cache
from ai.search.arrays import NO_ORDERS
from ai.search.candidates import Candidates
from ai.search.futures import BATCH, Futures, stratified_dice
from ai.search.model import Compiler, open_view
from ai.search.neurons import WIDTH, dot, neurons
from campaigns import rules
from campaigns.tactics import Manoeuvre, Situation, tactics_for
from tests.self_play import compiled_from, copied, one_turn, real_turns, turn_by_turn
from tests.tabletop import Battle, piece, unit

every_rule_set = pytest.mark.parametrize("name", rules.ids())
MID = [{"name": "Mid", "at": [60, 45]}]
FAR = [unit("leader", 118, 88), unit("tank", 2, 88)]


@cache
def battle_of(name):
    return real_turns(name, 3)


def outlook(battle, samples=20 * BATCH, **habits):
    """The south's chance if it gives no more orders this turn."""
    view, belief = battle.view, Belief(habits=Habits(**habits))
    futures = Futures(view, battle.prompt, Suspicion(view, belief), Random(1), 2)
    return futures.play(NO_ORDERS, np.array([[0, -1]], np.int32), (0, samples))[0] / samples


@every_rule_set
def test_each_shot_has_the_rules_own_range_sight_and_odds(name):
    compared = 0
    for world in battle_of(name)[:-1]:
        view = open_view(world)
        compiler, tactics = Compiler(view), tactics_for(view)
        model, state = compiler.model(moves=False), compiler.state(0)
        fresh = [u for u in view.on_table() if tactics.left(u) == 1 and not u.marks]
        for firer, target in ((a, b) for a in fresh for b in fresh if a.side != b.side):
            rows = [compiler.index[each.id] for each in (firer, target)]
            a, b = (state.units[row] for row in rows)
            if sum(u.cell in (a.cell, b.cell) for u in state.units) > 2 or firer.note("moved"):
                continue  # Two who share a cell share its lines.
            forms = model.forms[rows, arrays.FRESH]
            harm = model.harm[forms[0].weapon, forms[1].body, b.level, model.lines[a.cell, b.cell]]
            far, seen = view.apart(firer, target), tactics.space.sees(firer, target)
            shot = Situation(far, tactics.space.level(target))
            able = seen and far <= tactics.profile(firer).reach
            lost = expected(tactics.attack(firer, target, shot))[0] if able else 0
            assert harm[arrays.LOST] == pytest.approx(lost, abs=1e-5), (firer, target)
            compared += lost > 0
    assert compared


@every_rule_set
def test_a_turn_in_the_model_costs_about_what_it_does_in_the_engine(name):
    real, model = turn_by_turn(battle_of(name), tries=6).mean(axis=0)
    assert real[0] / 3 < model[0] < real[0] * 3
    assert model[2] == pytest.approx(real[2], abs=0.5)
    assert real[3] / 2 < model[3] < real[3] * 2


def test_outdated_tables_of_fire_are_let_go():
    south = [unit("rifles", 3, 2), unit("hmg", 5, 2), unit("officer", 7, 2)]
    battle = Battle("battlecry", south, [unit("rifles", 7, 6)])
    first = weakref.ref(Compiler(battle.view).model(moves=False).harm)
    assert first() is not None
    for host in ((3, 2), (5, 2)):
        Compiler(battle.edit("s-o1", at=host).view).model(moves=False)
    assert first() is None


def test_a_side_breaks_only_at_every_limit_that_the_rules_set():
    south = [unit("sherman", 5, 5), *(unit("rifle", x, 5) for x in range(10, 25, 3))]
    compiler = Compiler(Battle("combat", south, [unit("rifle", 30, 45)]).view)
    model, tank = compiler.model(moves=False), compiler.index["s-t1"]
    men = [compiler.index[f"s-r{number}"] for number in range(1, 6)]

    def is_broken(*lost):
        state = compiler.state(0)
        for row in lost:
            units.remove(model, state, row, arrays.GONE)
        return playout._judge(model, state, False) == 1

    assert is_broken(tank, *men[:2]) and is_broken(*men[:2], tank)
    assert not is_broken(tank, men[0]) and not is_broken(*men)


@pytest.mark.parametrize(("stops", "fires"), [(("move",), True), (("move", "fire"), False)])
def test_a_pin_stops_only_what_the_rulebook_says(stops, fires):
    south, north = [unit("machine-gun", 36, 10)], [unit("infantry", 36, 22)]
    battle = Battle("own", south, north, values={"markers.pinned.stops": stops})
    _, model, start = compiled_from(battle.edit("s-mg1", "pinned").world)
    ends = [one_turn(model, start, seed).units for seed in range(20)]
    assert any(end[1].left < 1 for end in ends) == fires
    assert all(end[0].cell == start.units[0].cell for end in ends)


def test_the_vector_instructions_do_the_same_sums_as_numpy():
    def work(weights, x, bias, out):
        neurons(weights, x, bias, 0.0, out)
        return dot(out, bias)

    lot, outs = np.random.default_rng(1), np.zeros((2, WIDTH + 1), np.float32)
    given = [lot.standard_normal(shape, np.float32) for shape in ((7, WIDTH), 9, WIDTH)]
    assert njit(work)(*given, outs[0]) == pytest.approx(work(*given, outs[1]), rel=1e-4)
    assert outs[0] == pytest.approx(outs[1], abs=1e-5)
    assert 1 < (outs[0] == 0).sum() < WIDTH


def test_a_house_rule_reaches_the_model_with_no_code():
    def losses(**more):
        south, north = [unit("rifle", 60, 30), unit("leader", 2, 2)], [unit("rifle", 60, 60), *FAR]
        battle = Battle("metsasota", south, north, **more).say(1)
        return Compiler(battle.view).model(moves=False).harm[..., arrays.LOST].sum()

    assert losses(values={"effects.men": ("none",) * 6}) < losses()


@pytest.mark.parametrize("cover", [(), [piece("trench", "Ditch", rect=[60, 60, 10, 6])]])
def test_a_volley_wins_as_often_as_in_the_engine(cover):
    south = [unit("rifle", 60, 52), unit("rifle", 64, 52), unit("leader", 2, 2)]
    held = [{"name": "Home", "at": [110, 80], "held_by": "n"}]
    north = [unit("rifle", 60, 60), unit("commissar", 110, 80)]
    battle = Battle("metsasota", south, north, cover, objectives=held, turns=1).say(1)
    firing = battle.position.play(battle.prompt.default(battle.view))
    won = np.mean([firing.thrown(seed).world.over for seed in range(300)])
    assert outlook(battle) == pytest.approx(won, abs=0.06)
    assert bool(won) != bool(cover)


@pytest.mark.parametrize(
    ("south", "north", "chance"), [(45, 88, 1), (5, 45, 0), (5, 88, 0.5)], ids=str
)
def test_the_last_turn_is_judged_as_the_rules_judge_it(south, north, chance):
    battle = Battle(
        "metsasota",
        [unit("leader", 60, south)],
        [unit("leader", 60, north)],
        objectives=MID,
        turns=1,
    )
    assert outlook(battle.say(1)) == chance


def test_one_who_is_known_to_wait_is_not_expected_to_walk_onto_an_objective():
    north = [unit("leader", 60, 56)]
    battle = Battle("metsasota", [unit("leader", 60, 5)], north, objectives=MID, turns=1).say(1)
    assert (outlook(battle), outlook(battle, pace=-1)) == (0, 0.5)


def test_a_unit_that_steps_back_is_not_screened_by_the_hex_that_it_left():
    battle = Battle("battlecry", [unit("rifles", 5, 4)], [unit("rifles", 7, 4)])
    context = Context(battle.view, Mind())
    futures = Futures(battle.view, battle.prompt, context.suspicion, Random(1))
    lines, bands = futures.model.lines, len(futures.compiler.terrain.bands)
    pair = context.space.cell((4, 4)), context.space.cell((7, 4))
    assert lines[pair] >= bands
    move = Manoeuvre(kind="move", order=None, units=battle.view.friends, cells=np.array(pair[:1]))
    Candidates(Planner(context, battle.prompt), futures, []).candidate(Bid(move, {}, (4, 4)))
    assert lines[pair] == lines[pair[::-1]] < bands


def test_cover_counts_when_no_enemy_is_in_sight():
    woods = [piece("wood", name, rect=[24, y, 12, 8]) for name, y in (("Near", 8), ("Far", 42))]
    view = Battle("pips", [unit("rifle", 24, 8)], [unit("rifle", 24, 42)], woods).say(1).view
    compiler = Compiler(view)
    ground, own = compiler.forms[0, 0]["ground"], view.friends[0]
    assert not view.enemies
    level = compiler.model().levels[ground, compiler.space.cell(own.spot)]
    assert level == compiler.space.level(own) > 0


def test_a_rearguard_wins_by_getting_half_away():
    battle = Battle("metsasota", [unit("leader", 60, 5)], FAR).say(1)
    compiler = Compiler(battle.view)
    model, state = compiler.model(moves=False), compiler.state(0)
    state.sides[0].exit_turn = 1
    assert playout._judge(model, state, False) == arrays.UNDECIDED
    assert playout._judge(model, state, True) == 1
    units.remove(model, gone := copied(state), compiler.index["s-hq1"], arrays.AWAY)
    assert playout._judge(model, gone, False) == 0


def test_every_batch_of_dice_shows_each_face_equally_often():
    dice = stratified_dice(np.random.default_rng(1), 2, 5)
    faces = np.sort((dice * 6).astype(int).reshape(-1, BATCH, dice[0].size), axis=1)
    assert (faces == np.arange(6).repeat(BATCH // 6)[:, None]).mean() > 0.9999
    assert (dice[:BATCH, 0, 0, 0] != dice[:BATCH, 0, 1, 0]).all()


def test_a_change_to_any_compiled_file_compiles_them_all_again():
    files = Path(arrays.__file__).parent.glob("*.py")
    compiled = {file.stem for file in files if "ai.search.compiled import" in file.read_text()}
    assert compiled | {"neurons"} <= set(compiler_cache._COMPILED)
