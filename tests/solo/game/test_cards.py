"""What the player reads at the table: short, from their own edge, and with nothing left out."""

import re
from collections import Counter
from random import Random

import pytest

from campaigns import rules
from campaigns.engine import Event, presenter, worded
from campaigns.errors import Unreadable
from campaigns.table import Feature, Table
from campaigns.table.viewpoint import Viewpoint
from solo.game.cards import Beat, cards, fired_at
from solo.game.changes import Changes
from solo.game.session import Session
from solo.terminal.screen import texts
from tests.evening import in_full, say, start, until
from tests.solo.game import disputed
from tests.solo.web.tablet import skirmish
from tests.tabletop import Battle, piece, scenario, unit

COMPASS = re.compile(r"\b(north|south|east|west)\b(?! edge)")


def mentions(line, one, side):
    """Whether a line names a unit: by its label, in a run of labels, or with its squad."""
    line = re.sub(r"\(by [^)]*\)", "", line)
    line = re.sub(
        r"\b([a-z]+)(\d+)-\1(\d+)",
        lambda m: " ".join(f"{m[1]}{n}" for n in range(int(m[2]), int(m[3]) + 1)),
        line,
    )
    label = rf"\b{one.tag(side)}\b"
    if re.search(rf"\(not [^)]*{label}", line):
        return bool(re.search(label, re.sub(r"\(not [^)]*\)", "", line)))
    squad = r"\bSquad\b" if one.group == "Squad" else f"{one.group} squad"
    return bool(re.search(label, line) or one.group and re.search(squad, line))


def owed(before, after):
    """Each change to a figure on the table, with a pattern for the words that must tell of it."""
    shown, places = presenter(after), "|".join(re.escape(f.name) for f in after.table.features)
    place = rf"\b[A-Z]\d+\b|{places or 'nowhere'}"
    for key, one in (before.units | after.units).items():
        old, new = (view.units.get(key) for view in (before, after))
        old, new = (u if u and u.at else None for u in (old, new))
        if old and not new:
            yield "off", one, "take off|lay down|wrecked|aboard"
        elif new and not old:
            yield "on", one, place
        elif new and old.at != new.at:
            yield "move", one, place
        elif new and abs(old.facing - new.facing) % 360 >= 45:
            yield "turn", one, "fac(e|ing) "
        if new:
            had, has = set(shown.markers(old) if old else ()), set(shown.markers(new))
            yield from (("marker", one, f"(?<!clear ){marker}") for marker in has - had)
            yield from (("marker", one, f"clear {m}") for m in had - has if not m[0].isdigit())
            if old and shown.figures(old) != shown.figures(new):
                yield "figures", one, shown.figures(new)


def battle_for(name, seed):
    """In range at once, with woods to hide in."""
    battle = skirmish(name, seed)
    if (table := battle.table).hexes:
        return battle
    x, y = table.width / 10, table.depth / 10
    woods = tuple(
        Feature("wood", called, "rect", ((4 * x, low * y), (5.5 * x, (low + 1) * y)))
        for called, low in (("Ash Wood", 3.4), ("Elm Wood", 5.6))
    )
    return battle.but(table=table.but(features=woods))


@pytest.mark.parametrize("name", rules.ids())
def test_every_change_to_the_table_is_named_in_the_words_shown(tmp_path, name):
    kinds = Counter()
    for seed, dice in ((1, "program"), (2, "mine")):
        (folder := tmp_path / dice).mkdir()
        session = start(folder, battle_for(name, seed), seed=seed, level="rush", dice=dice)
        rng = Random(seed)
        for _ in range(22):
            if not (prompt := session.prompt(word_moves=False)):
                break
            before = session.game.view
            line = "done" if prompt.kind == "pause" else rng.choice(prompt.options).say
            told, after = session.answer(line), session.game.view
            lines = [text for e in told for text in worded(e.text, 0).split("\n")]
            for kind, one, words in owed(before, after):
                kinds[kind] += 1
                said = [text for text in lines if mentions(text, one, 0)]
                assert any(re.search(words, text) for text in said), (kind, one.id, lines)
            for added in set(presenter(after).litter(after)) - set(
                presenter(before).litter(before)
            ):
                assert added.kind == "flash" or added.name.lower() in " ".join(lines).lower()
            assert not any(COMPASS.search(e.text) for e in told if e.parts), lines
            assert not session.game.paused or any(e.wait and e.side == 1 for e in told)
    assert kinds["move"] and kinds["marker"] + kinds["figures"] + kinds["off"], kinds


@pytest.mark.parametrize(
    ("edge", "words"),
    [
        ("south", ["behind Barn", "left of Barn", "20 cm toward you and right (G2)"]),
        ("north", ["in front of Barn", "right of Barn", "20 cm away and left (G2)"]),
        ("west", ["left of Barn", "in front of Barn", "20 cm away and right (G2)"]),
    ],
)
def test_places_and_ways_are_told_from_the_players_edge(edge, words):
    barn = Feature("building", "Barn", "rect", ((55, 40), (65, 50)))
    seen = Viewpoint(Table(120, 90, "cm", (barn,)), edge)
    assert [seen.move((90, 30), to) for to in ((60, 53), (52, 45), (104, 16))] == words
    assert seen.move((90, 30), (60, 45)) == "into Barn"


def farm(folder, side=0):
    barn = piece("building", "Hay Barn", rect=[60, 45, 8, 8])
    armies = [[unit("rifle", 60, y), unit("leader", 10, y)] for y in (36, 54)]
    armies[1 - side] = [unit("leader", 115, 5 if side else 85)]
    battle = scenario("metsasota", *armies, [barn], first="sn"[side]).but(under_way=True)
    session = start(folder, battle, level="hold", side=side)
    return until(session, lambda game: game.view.turn and not game.paused)


@pytest.mark.parametrize("side", [0, 1])
@pytest.mark.parametrize(
    ("line", "told"),
    [
        ("rifle 1 into hay barn", "into Hay Barn"),
        ("move r1 left of the hay barn", "left of Hay Barn"),
        ("r1 to the right of hay barn", "right of Hay Barn"),
        ("move r1 15 cm left", "15 cm left"),
        ("move r1 toward me 12", "12 cm toward you"),
        ("r1 18 cm away and right", "18 cm away and right"),
    ],
)
def test_the_player_may_type_what_a_card_would_say(tmp_path, side, line, told):
    assert f"Rifle 1 (r1) {told}" in say(farm(tmp_path, side), line)


def test_a_line_that_is_no_order_is_refused_in_its_own_words(tmp_path):
    with pytest.raises(Unreadable, match="'dance' is not an order"):
        farm(tmp_path).answer("dance left")
    with pytest.raises(Unreadable, match="no place 'mill'"):
        Session.open(tmp_path / "game.solo").answer("move r1 behind mill")


def test_a_volley_is_one_card_that_leads_with_the_harm_and_keeps_every_throw(tmp_path):
    session = disputed.until_shot(start(tmp_path, disputed.ambush(), level="hold"))
    (card,) = (event for event in session.recent() if event.kind == "shot")
    assert card.text.startswith("North fire:\nYour Rifle 2 (r2): panicking (by ")
    assert "Rolled" not in card.text
    assert say(session, "details").count("Rolled") == len(fired_at(card)) == 2


def test_futile_fire_is_one_line_and_no_stop(tmp_path):
    south, north = [unit("leader", 60, 12)], [unit("rifle", x, 45) for x in (55, 65)]
    battle = scenario("metsasota", south, [*north, unit("leader", 60, 85)]).but(under_way=True)
    session = until(start(tmp_path, battle, level="hold", dice="all"), disputed.aiming)
    assert "North fire: 2 shots, no effect." in say(session, "1 1", patient=True)
    assert not session.game.paused
    assert "cannot see" in say(session, "can't xr1", patient=True)


def test_one_move_or_one_shot_of_a_whole_turn_is_refused_and_the_rest_stays_on_show(tmp_path):
    session = start(tmp_path, skirmish("metsasota"), level="rush")

    def moved_and_fired(game):
        return game.paused and {"move", "shot"} <= {e.kind for e in session.recent() if e.side == 1}

    for _ in range(40):
        if moved_and_fired(session.game):
            break
        session.answer("done")
    shots = [p for e in session.recent() if e.side == 1 for p in fired_at(e)]
    moves = next(e for e in session.recent() if e.kind == "move" and e.side == 1)
    key = next(firer for firer, _ in shots if firer in moves.units)
    tag, spot = (one := session.game.view.units[key]).tag(0), one.at
    told = session.answer(f"can't fire {tag}")
    assert any(moves.text in event.text for event in told)
    assert session.game.view.units[key].at == spot
    assert texts(session.game, Session.open(session.journal.path).recent()) == texts(
        session.game, told
    )
    assert "cannot go there" in in_full(session, f"can't move {tag}", patient=True)
    assert session.game.view.units[key].at != spot


def test_the_table_is_laid_by_square_and_measured_on_request(tmp_path):
    battle = scenario(
        "metsasota",
        [unit("rifle", 60, 12)],
        [unit("rifle", 60, 80)],
        [piece("wood", "Mill Wood", rect=[40, 50, 20, 12])],
    )
    session = start(tmp_path, battle, level="hold")
    shown = "\n".join(texts(session.game, session.recent()))
    assert "Mill Wood: C4, 20x12" in shown and "from west" not in shown
    assert "centre 40 cm from west, 40 from north" in say(session, "setup")


@pytest.mark.parametrize("side", (0, 1))
@pytest.mark.parametrize("name", ("battlecry", "cards", "combat", "metsasota", "own"))
def test_the_enemys_line_up_is_an_order_that_waits_whoever_sets_out_first(tmp_path, name, side):
    session = start(tmp_path, skirmish(name), side=side, level="hold")
    shown = list(session.recent())
    while not session.game.position.world.turn:
        prompt = session.prompt(word_moves=False)
        shown += session.answer(prompt.default or prompt.options[0].say)
    (card,) = (card for card in shown if re.search(r"^Place (the enemy|.*\bx[a-z]+\d)", card.text))
    assert (card.kind, card.side, card.wait) == ("deploy", 1 - side, True)


def test_a_marker_that_follows_from_the_players_own_fire_needs_their_hands():
    before = Battle("metsasota", [unit("rifle", 1, 1)], [unit("rifle", 10, 44)]).world.view(0)
    after = before.but(units=before.units | {"s-r1": before.units["s-r1"].mark("pinned")})
    (card,) = cards(lambda: before, [Beat([Event("shot", "", 0)], lambda: after)])
    assert "r1: pinned" in card.text and card.wait


def test_a_squad_that_goes_in_and_round_one_piece_gets_one_line():
    able = [unit("rifle", 10 + 2 * n, 44, group="Able") for n in range(5)]
    manor = piece("building", "Manor", rect=[30, 30, 6, 4])
    before = Battle("combat", [unit("rifle", 1, 1)], able, [manor]).world.view(0)

    def told(*spots):
        men = zip(before.enemies, spots, strict=False)
        after = before.but(units=before.units | {man.id: man.but(at=at) for man, at in men})
        changes = Changes(before, after)
        return changes.placings(changes.units, {})

    behind = [(28 + n, 34) for n in range(4)]
    assert told(*behind, (30, 30)) == ["Able squad behind Manor, but xr5 into it."]
    assert told((29, 30), (31, 30), (25, 30)) == ["xr1, xr2 into Manor; xr3 left of it."]
    assert len(told(*behind, (45, 10))) == 2


def test_a_reason_names_units_as_its_order_does():
    north = [unit("rifle", 10, 44, name="Pfc Olsen"), unit("rifle", 30, 44)]
    before = Battle("combat", [unit("rifle", 1, 1)], north).world.view(0)
    after = before.but(units=before.units | {u.id: u.but(at=(u.at[0], 38)) for u in before.enemies})
    why = "Pfc Olsen to hold Manor; Rifle 2 to take Barn"
    order = Event("move", "", 1, units=("n-r1", "n-r2"), why=why)
    (card,) = cards(lambda: before, [Beat([order], lambda: after)])
    assert card.why == "xr1 to hold Manor"
